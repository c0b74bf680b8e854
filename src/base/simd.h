/* The choice between vector and portable code, and the types that both share. The operations are in
 * base/simd_mask.h: keep that out of widely used headers, as its intrinsics are slow to compile. */
#ifndef PGNQ_BASE_SIMD_H
#define PGNQ_BASE_SIMD_H

#include "base/common.h"

/* A processor that has one has all before it. */
typedef enum Simd {
    SIMD_PORTABLE,
    SIMD_VECTOR, /* AVX2 and BMI2, or NEON */
    SIMD_AVX512, /* with VBMI2. Only the fast path through movetext has code of its own for it */
} Simd;

/* Text that is scanned needs SIMD_PADDING readable bytes after its end. */
enum { SIMD_BLOCK = 64, SIMD_PADDING = 2 * SIMD_BLOCK };

/* The best that the processor has, or less if PGNQ_SIMD is "off" or "avx2". */
Simd simd_choose(void);

/* Some ASCII bytes, and every byte past ASCII. Bit h of rows[l] stands for the byte 16 * h + l. */
typedef struct ByteSet {
    uint8_t rows[16];
    uint8_t has[256]; /* the same as 0 or 1 for each byte, for portable code */
} ByteSet;

ByteSet byte_set_of(const char *members);
ByteSet byte_set_without(const char *others);

/* Four words that the usual operators work on side by side. Hand them on by pointer: by value, that
 * would depend on which instructions each function may use. */
typedef uint64_t Lanes __attribute__((vector_size(32), aligned(32)));

#endif
