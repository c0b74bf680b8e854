/* The vector half of base/simd_mask.h on 64-bit Arm. */
#ifndef PGNQ_BASE_SIMD_NEON_H
#define PGNQ_BASE_SIMD_NEON_H

#include <arm_neon.h>
#include <stdint.h>

#define SIMD_VECTOR_FUNCTION __attribute__((flatten))

/* NEON has no instruction that gathers a bit from each byte, so weigh the bytes and add pairs. */
static inline uint64_t vector_mask(uint8x16x4_t tests) {
    uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201)));
    uint8x16_t low = vpaddq_u8(vandq_u8(tests.val[0], weights), vandq_u8(tests.val[1], weights));
    uint8x16_t high = vpaddq_u8(vandq_u8(tests.val[2], weights), vandq_u8(tests.val[3], weights));
    uint8x16_t sums = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static inline uint64_t vector_equal(const char *at, char c) {
    uint8x16x4_t tests;
    for (int i = 0; i < 4; i++)
        tests.val[i] = vceqq_u8(vld1q_u8((const uint8_t *)at + 16 * i), vdupq_n_u8((uint8_t)c));
    return vector_mask(tests);
}

static inline uint64_t vector_in_set(const char *at, const uint8_t *rows) {
    uint8x16_t table = vld1q_u8(rows);
    uint8x16x4_t tests;
    for (int i = 0; i < 4; i++) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)at + 16 * i);
        /* A byte past ASCII shifts its bit out, and so has none to miss. */
        uint8x16_t bits = vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u8(vshrq_n_u8(bytes, 4)));
        uint8x16_t row = vqtbl1q_u8(table, vandq_u8(bytes, vdupq_n_u8(15)));
        tests.val[i] = vceqq_u8(vandq_u8(row, bits), bits);
    }
    return vector_mask(tests);
}

#endif
