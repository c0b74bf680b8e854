/* A board of 64 bytes in one AVX-512 register. One permutation lays out the eight rays from a
 * square, a word for each, and one subtraction finds the first piece on all of them. */
#ifndef PGNQ_CHESS_MAILBOX_H
#define PGNQ_CHESS_MAILBOX_H

#include "base/simd_mask.h"
#include "chess/position.h"

#ifdef SIMD_HAS_AVX512
/* A byte for each square: its PieceType, plus MAILBOX_BLACK for a piece of Black's. */
typedef __m512i Mailbox;
enum { MAILBOX_BLACK = 8 };

/* The `rays` of a square's Sightlines. */
typedef __m512i Rays;

SIMD_AVX512_INLINE Rays rays_from(Square square) {
    return _mm512_load_si512(sightlines_from(square)->rays);
}

SIMD_AVX512_INLINE Mailbox mailbox_of(const Position *position) {
    __m512i types = _mm512_loadu_si512(position->types);
    return _mm512_mask_add_epi8(types, position->by_color[BLACK], types,
                                _mm512_set1_epi8(MAILBOX_BLACK));
}

/* Sets the position's `types` and `by_type`. */
SIMD_AVX512_INLINE void mailbox_copy_types(Mailbox board, Position *position) {
    __m512i types = _mm512_andnot_si512(_mm512_set1_epi8(MAILBOX_BLACK), board);
    _mm512_storeu_si512(position->types, types);
    for (PieceType type = EMPTY; type <= KING; type++)
        position->by_type[type] = _mm512_cmpeq_epi8_mask(types, _mm512_set1_epi8((char)type));
}

/* A piece, as the functions below take it: on every square. */
SIMD_AVX512_INLINE Mailbox mailbox_piece(Color color, uint8_t type) {
    Mailbox white = _mm512_set1_epi8((char)type);
    return color == WHITE ? white : _mm512_or_si512(white, _mm512_set1_epi8(MAILBOX_BLACK));
}

/* Those of the squares on which the piece stands. */
SIMD_AVX512_INLINE Bitboard mailbox_find(Mailbox board, Mailbox piece, Bitboard squares) {
    return _mm512_mask_cmpeq_epi8_mask(squares, board, piece);
}

/* The board after the piece has gone from `origin` to `target`. */
SIMD_AVX512_INLINE Mailbox mailbox_move(Mailbox board, Mailbox piece, Bitboard origin,
                                        Bitboard target) {
    return _mm512_mask_mov_epi8(_mm512_maskz_mov_epi8(~origin, board), target, piece);
}

/* The same from wherever mailbox_find sees the piece among `squares`. The next board then need not
 * wait for that origin to reach a general register and come back. */
SIMD_AVX512_INLINE Mailbox mailbox_move_found(Mailbox board, Mailbox piece, Bitboard squares,
                                              Bitboard target) {
    Mailbox leaving = _mm512_maskz_mov_epi8(squares, piece);
    Mailbox staying = _mm512_maskz_mov_epi8(_mm512_cmpneq_epi8_mask(board, leaving), board);
    return _mm512_mask_mov_epi8(staying, target, piece);
}

/* The rays from a side's king after `piece` has moved to the square that has these `lines`. A
 * masked load chooses, as no predictor knows when a king moves. */
SIMD_AVX512_INLINE Rays rays_follow_king(Rays rays, Color color, Mailbox piece,
                                         const Sightlines *lines) {
    __mmask8 is_king = _mm512_cmpeq_epi64_mask(piece, mailbox_piece(color, KING));
    return _mm512_mask_load_epi64(rays, is_king, lines->rays);
}

/* Each type of attacker has a bit of a byte, and that of EMPTY is for the pieces that only stand in
 * the way. Bit 0 stays clear, for a borrow to pass. */
static inline uint64_t attacker_bit(PieceType type) {
    return UINT64_C(2) << type;
}

/* The attackers that count in each byte of a ray: a knight, then one step, then six more. */
static inline int64_t ray_attackers(PieceType slider, bool has_pawn) {
    uint64_t far = attacker_bit(slider) | attacker_bit(QUEEN);
    uint64_t near = far | attacker_bit(KING) | (has_pawn ? attacker_bit(PAWN) : 0);
    return (int64_t)(attacker_bit(KNIGHT) | near << 8 | far * UINT64_C(0x0101010101010000));
}

/* Whether a side attacks the square that has these rays. No piece of its own stands there. */
SIMD_AVX512_INLINE bool mailbox_attacks(Mailbox board, Color color, Rays rays) {
    uint64_t own = 0;
    uint64_t other = 0;
    for (PieceType type = PAWN; type <= KING; type++) {
        own |= attacker_bit(type) << 8 * type;
        other |= attacker_bit(EMPTY) << 8 * type;
    }
    int64_t white = (int64_t)(color == WHITE ? own : other);
    int64_t black = (int64_t)(color == WHITE ? other : own);
    __m512i seen = _mm512_shuffle_epi8(_mm512_set4_epi64(black, white, black, white),
                                       _mm512_permutexvar_epi8(rays, board));
    /* A borrow clears the lowest bit of the knight's byte, and the lowest of the bytes after it. */
    __m512i firsts = _mm512_andnot_si512(_mm512_sub_epi64(seen, _mm512_set1_epi64(0x0101)), seen);
    int64_t straight = ray_attackers(ROOK, false);
    int64_t up = ray_attackers(BISHOP, color == BLACK);
    int64_t down = ray_attackers(BISHOP, color == WHITE);
    __m512i attackers =
        _mm512_setr_epi64(straight, straight, straight, straight, up, down, up, down);
    return _mm512_test_epi64_mask(firsts, attackers) != 0;
}
#endif

#endif
