/* The vector half of base/simd_mask.h on x86-64. */
#ifndef PGNQ_BASE_SIMD_AVX2_H
#define PGNQ_BASE_SIMD_AVX2_H

#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define SIMD_TARGET __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define SIMD_VECTOR_FUNCTION SIMD_TARGET __attribute__((flatten))

SIMD_TARGET static inline __m256i vector_load(const void *at) {
    return _mm256_loadu_si256(at);
}

SIMD_TARGET static inline uint64_t vector_mask(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

SIMD_TARGET static inline uint64_t vector_equal(const char *at, char c) {
    __m256i wanted = _mm256_set1_epi8(c);
    return vector_mask(_mm256_cmpeq_epi8(vector_load(at), wanted),
                       _mm256_cmpeq_epi8(vector_load(at + 32), wanted));
}

SIMD_TARGET static inline uint64_t vector_past_ascii(const char *at) {
    return vector_mask(vector_load(at), vector_load(at + 32));
}

SIMD_TARGET static inline bool vector_any(const void *at) {
    return !_mm256_testz_si256(vector_load(at), vector_load(at));
}

/* A byte past ASCII looks up row 0, and has no bit to miss there. */
SIMD_TARGET static inline __m256i vector_members(__m256i bytes, __m256i rows) {
    __m256i powers = _mm256_set_epi64x(0, (int64_t)UINT64_C(0x8040201008040201), 0,
                                       (int64_t)UINT64_C(0x8040201008040201));
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(15));
    __m256i bits = _mm256_shuffle_epi8(powers, high);
    return _mm256_cmpeq_epi8(_mm256_and_si256(_mm256_shuffle_epi8(rows, bytes), bits), bits);
}

SIMD_TARGET static inline uint64_t vector_in_set(const char *at, const void *rows) {
    __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128(rows));
    return vector_mask(vector_members(vector_load(at), table),
                       vector_members(vector_load(at + 32), table));
}

#endif
