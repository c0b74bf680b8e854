/* Tests on 64 bytes at once. Each gives a mask whose bit n stands for byte n.
 *
 * Write a hot function once, as an inline with a Simd parameter. Then wrap it twice, with
 * SIMD_VECTOR under SIMD_VECTOR_FUNCTION and with SIMD_PORTABLE under SIMD_PORTABLE_FUNCTION, and
 * let simd_choose pick. A wrapper inlines all that it calls, across files too, so mark rare paths
 * NOT_INLINED: otherwise it grows to hundreds of kilobytes and takes a minute to link. */
#ifndef PGNQ_BASE_SIMD_MASK_H
#define PGNQ_BASE_SIMD_MASK_H

#include "base/simd.h"

#if defined(__x86_64__)
#include "base/simd_avx2.h"
#include "base/simd_avx512.h"
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#include "base/simd_neon.h"
#else
#define SIMD_PORTABLE_ONLY
#define SIMD_VECTOR_FUNCTION
#endif

#define SIMD_PORTABLE_FUNCTION __attribute__((flatten, noinline))

/* Bit n is the top bit of byte n. */
static inline uint64_t top_bits(uint64_t word) {
    return (word & UINT64_C(0x8080808080808080)) * UINT64_C(0x0002040810204081) >> 56;
}

static inline uint64_t simd_equal(Simd simd, const char *at, char c) {
#ifndef SIMD_PORTABLE_ONLY
    if (simd >= SIMD_VECTOR)
        return vector_equal(at, c);
#endif
    (void)simd;
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t mask = 0;
    for (unsigned i = 0; i < SIMD_BLOCK; i += 8) {
        uint64_t word = load_word(at + i) ^ (ones * (uint8_t)c);
        mask |= top_bits(~(((word & ones * 0x7F) + ones * 0x7F) | word)) << i;
    }
    return mask;
}

static inline uint64_t simd_in_set(Simd simd, const char *at, const ByteSet *set) {
#ifndef SIMD_PORTABLE_ONLY
    if (simd >= SIMD_VECTOR)
        return vector_in_set(at, set->rows);
#endif
    (void)simd;
    uint64_t mask = 0;
    for (unsigned i = 0; i < SIMD_BLOCK; i += 8) {
        unsigned bits = 0;
        for (unsigned j = 8; j-- > 0;)
            bits = 2 * bits + set->has[(uint8_t)at[i + j]];
        mask |= (uint64_t)bits << i;
    }
    return mask;
}

static inline uint64_t simd_past_ascii(Simd simd, const char *at) {
#ifdef __x86_64__
    if (simd >= SIMD_VECTOR)
        return vector_past_ascii(at);
#endif
    (void)simd;
    uint64_t mask = 0;
    for (unsigned i = 0; i < SIMD_BLOCK; i += 8)
        mask |= top_bits(load_word(at + i)) << i;
    return mask;
}

/* Whether any bit is set. */
static inline bool simd_any(Simd simd, const Lanes *lanes) {
#ifdef __x86_64__
    if (simd >= SIMD_VECTOR)
        return vector_any(lanes);
#endif
    (void)simd;
    return ((*lanes)[0] | (*lanes)[1] | (*lanes)[2] | (*lanes)[3]) != 0;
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
