/* What AVX-512 adds to base/simd_mask.h: it can pick many pieces out of a block at once. For the
 * tests that give masks it is no quicker than AVX2. */
#ifndef PGNQ_BASE_SIMD_AVX512_H
#define PGNQ_BASE_SIMD_AVX512_H

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#define SIMD_HAS_AVX512
#define SIMD_AVX512_TARGET                                                                         \
    __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt,avx512bw,avx512dq,avx512vbmi,avx512vbmi2")))
/* A call would put its vectors in memory, and Clang does not flatten deeply. */
#define SIMD_AVX512_INLINE SIMD_AVX512_TARGET __attribute__((always_inline)) static inline
#define SIMD_AVX512_FUNCTION SIMD_AVX512_TARGET __attribute__((flatten))

/* Pieces of a block. Byte n of each tells of the nth piece. */
typedef struct BlockPieces {
    __m512i starts;
    __m512i sizes;
} BlockPieces;

/* Each byte of word n is n. */
SIMD_AVX512_INLINE __m512i word_numbers(void) {
    const int64_t ones = 0x0101010101010101;
    return _mm512_set_epi64(7 * ones, 6 * ones, 5 * ones, 4 * ones, 3 * ones, 2 * ones, ones, 0);
}

/* Byte n of each word is n. */
SIMD_AVX512_INLINE __m512i places_in_word(void) {
    return _mm512_set1_epi64(0x0706050403020100);
}

/* The pieces from each bit of `starts` to just before the next bit of `ends`. One of eight bytes
 * or more is given the size 0. */
SIMD_AVX512_INLINE BlockPieces block_pieces(uint64_t starts, uint64_t ends) {
    __m512i places = _mm512_or_si512(_mm512_slli_epi64(word_numbers(), 3), places_in_word());
    __m512i firsts = _mm512_maskz_compress_epi8(starts, places);
    __m512i sizes = _mm512_sub_epi8(_mm512_maskz_compress_epi8(ends, places), firsts);
    __mmask64 are_short = _mm512_cmplt_epu8_mask(sizes, _mm512_set1_epi8(8));
    return (BlockPieces){firsts, _mm512_maskz_mov_epi8(are_short, sizes)};
}

/* Stores a word for each of eight pieces from `first` on: its bytes, and then 0xFF. */
SIMD_AVX512_INLINE void pieces_store_words(const BlockPieces *pieces, const char *block,
                                           size_t first, uint64_t *words) {
    __m512i piece = _mm512_add_epi8(word_numbers(), _mm512_set1_epi8((char)first));
    __m512i from =
        _mm512_add_epi8(_mm512_permutexvar_epi8(piece, pieces->starts), places_in_word());
    __mmask64 inside =
        _mm512_cmplt_epu8_mask(places_in_word(), _mm512_permutexvar_epi8(piece, pieces->sizes));
    _mm512_storeu_si512(words + first,
                        _mm512_mask_permutexvar_epi8(_mm512_set1_epi8(-1), inside, from,
                                                     _mm512_loadu_si512(block)));
}

/* Stores `offset + start + (size << shift)` in 32 bits for each of the first 32 pieces. */
SIMD_AVX512_INLINE void pieces_store_places(BlockPieces pieces, uint32_t offset, unsigned shift,
                                            void *places) {
    for (size_t half = 0; half < 2; half++) {
        __m512i starts = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(pieces.starts));
        __m512i sizes = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(pieces.sizes));
        __m512i offsets = _mm512_add_epi32(starts, _mm512_set1_epi32((int)offset));
        _mm512_storeu_si512((__m512i *)places + half,
                            _mm512_add_epi32(offsets, _mm512_slli_epi32(sizes, shift)));
        pieces.starts = _mm512_alignr_epi64(pieces.starts, pieces.starts, 2);
        pieces.sizes = _mm512_alignr_epi64(pieces.sizes, pieces.sizes, 2);
    }
}

#endif
