/* The standard types and the few compiler hints that every file uses. */
#ifndef PGNQ_BASE_COMMON_H
#define PGNQ_BASE_COMMON_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* Asks for a conditional move in place of a branch. */
#define UNPREDICTABLE(condition) __builtin_expect_with_probability(!!(condition), 1, 0.5)
/* For a rare path that a hot function calls. */
#define NOT_INLINED __attribute__((noinline))
/* For a function that sound input seldom reaches: the paths to it are laid out apart. */
#define RARELY_CALLED __attribute__((cold))
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

/* The place of the highest bit. The number is not 0. */
static inline unsigned floor_log2(uint64_t number) {
    return 63U - (unsigned)__builtin_clzll(number);
}

/* Eight bytes from any address, the first in the lowest bits on every machine. */
static inline uint64_t load_word(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

static inline void store_word(void *bytes, uint64_t word) {
    word = load_word(&word);
    memcpy(bytes, &word, sizeof word);
}

/* A number of `count` bytes, up to 8, that has its lowest byte first. */
static inline uint64_t load_little_endian(const void *bytes, size_t count) {
    assert(count <= 8);
    uint8_t padded[8] = {0};
    memcpy(padded, bytes, count);
    return load_word(padded);
}

/* The first `count` bytes of a loaded word, from 1 to 8. */
static inline uint64_t word_prefix(uint64_t word, size_t count) {
    return word & (UINT64_MAX >> (64 - 8 * count));
}

#endif
