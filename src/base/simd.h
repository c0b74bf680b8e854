/* Tests on 64 bytes at once. Each gives a mask whose bit n stands for byte n.
 *
 * Write a hot function once, as an inline with a Simd parameter. Then wrap it twice, with
 * SIMD_VECTOR under SIMD_VECTOR_FUNCTION and with SIMD_PORTABLE, and let simd_choose pick. */
#ifndef PGNQ_BASE_SIMD_H
#define PGNQ_BASE_SIMD_H

#include "base/common.h"

typedef enum Simd { SIMD_PORTABLE, SIMD_VECTOR } Simd;

/* Text that is scanned needs SIMD_PADDING readable bytes after its end. */
enum { SIMD_BLOCK = 64, SIMD_PADDING = 2 * SIMD_BLOCK };

/* SIMD_VECTOR if the processor has AVX2 and BMI2, or NEON, unless PGNQ_SIMD is "off". */
Simd simd_choose(void);

/* Some ASCII bytes, and every byte past ASCII. Bit h of rows[l] stands for the byte 16 * h + l. */
typedef struct ByteSet {
    uint8_t rows[16];
} ByteSet;

ByteSet byte_set_of(const char *members);
ByteSet byte_set_without(const char *others);

#if defined(__x86_64__)
#include "base/simd_avx2.h"
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#include "base/simd_neon.h"
#else
#define SIMD_PORTABLE_ONLY
#define SIMD_VECTOR_FUNCTION
#endif

static inline uint64_t simd_equal(Simd simd, const char *at, char c) {
#ifndef SIMD_PORTABLE_ONLY
    if (simd == SIMD_VECTOR)
        return vector_equal(at, c);
#endif
    (void)simd;
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t mask = 0;
    for (unsigned i = 0; i < SIMD_BLOCK; i += 8) {
        uint64_t word = load_word(at + i) ^ (ones * (uint8_t)c);
        uint64_t zeros = ~(((word & ones * 0x7F) + ones * 0x7F) | word) >> 7 & ones;
        mask |= (zeros * UINT64_C(0x0102040810204080)) >> 56 << i;
    }
    return mask;
}

static inline uint64_t simd_in_set(Simd simd, const char *at, const ByteSet *set) {
#ifndef SIMD_PORTABLE_ONLY
    if (simd == SIMD_VECTOR)
        return vector_in_set(at, set->rows);
#endif
    (void)simd;
    uint64_t mask = 0;
    for (unsigned i = 0; i < SIMD_BLOCK; i++) {
        unsigned byte = (uint8_t)at[i];
        mask |= (uint64_t)((set->rows[byte & 15] | 0xFF00U) >> (byte >> 4) & 1) << i;
    }
    return mask;
}

static inline uint64_t simd_past_ascii(Simd simd, const char *at) {
#ifdef __x86_64__
    if (simd == SIMD_VECTOR)
        return vector_past_ascii(at);
#endif
    return simd_in_set(simd, at, &(const ByteSet){0});
}

/* The mask must not be 0. */
static inline unsigned mask_first(uint64_t mask) {
    return (unsigned)__builtin_ctzll(mask);
}

static inline unsigned mask_count(uint64_t mask) {
    return (unsigned)__builtin_popcountll(mask);
}

/* The first `count` bytes, or the whole block. */
static inline uint64_t mask_prefix(size_t count) {
    return count < SIMD_BLOCK ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* The spans from each opening byte to the next closing one, both included. `open` carries a span
 * from block to block. An addition does it: the carry runs from an opener to the first closer. */
static inline uint64_t mask_spans(uint64_t openers, uint64_t closers, bool *open) {
    uint64_t sum;
    bool carry = __builtin_add_overflow(~closers, openers, &sum);
    carry |= __builtin_add_overflow(sum, (uint64_t)*open, &sum);
    *open = carry;
    return (sum ^ ~closers) | openers;
}

#endif
