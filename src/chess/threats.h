/* Whether a square is attacked, asked of four lines at once and with no branch. That is cheap
 * enough to ask of both kings after every move, so pins and discovered checks are no special cases.
 */
#ifndef PGNQ_CHESS_THREATS_H
#define PGNQ_CHESS_THREATS_H

#include "base/simd_mask.h"
#include "chess/position.h"

/* One side's pieces, in the lanes that Sightlines has for them. */
typedef struct Army {
    Lanes sliders; /* straight, straight, diagonal, diagonal */
    Lanes leapers; /* pawns, knights, the king */
} Army;

static inline void army_of(const Position *position, Color color, Army *army) {
    Bitboard straight = position_straight_sliders(position);
    Bitboard diagonal = position_diagonal_sliders(position);
    const Bitboard *type = position->by_type;
    army->sliders = (Lanes){straight, straight, diagonal, diagonal} & position->by_color[color];
    army->leapers = (Lanes){type[PAWN], type[KNIGHT], type[KING]} & position->by_color[color];
}

/* A piece goes from one square of `path` to the other. */
static inline void army_move(Army *army, size_t type, Bitboard path) {
    static const Army members[PIECE_TYPE_COUNT] = {
        [PAWN] = {.leapers = {UINT64_MAX}},
        [KNIGHT] = {.leapers = {0, UINT64_MAX}},
        [BISHOP] = {.sliders = {0, 0, UINT64_MAX, UINT64_MAX}},
        [ROOK] = {.sliders = {UINT64_MAX, UINT64_MAX}},
        [QUEEN] = {.sliders = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}},
        [KING] = {.leapers = {0, 0, UINT64_MAX}},
    };
    army->sliders ^= members[type].sliders & path;
    army->leapers ^= members[type].leapers & path;
}

static inline void army_remove(Army *army, Bitboard squares) {
    army->sliders ^= army->sliders & squares;
    army->leapers ^= army->leapers & squares;
}

/* `occupied` holds the army. */
static inline bool army_attacks(Simd simd, const Army *army, Color color, size_t square,
                                Bitboard occupied) {
    const Sightlines *lines = &attack_tables.sightlines[square];
    /* On a ray that rises, the nearest piece is the lowest. On one that falls, it is the highest,
     * and so a slider if the sliders make a greater number than the others. Neither has h8, so
     * the top bit of their difference tells. */
    Lanes rising = lines->rising & occupied;
    Lanes sliders = lines->falling & army->sliders;
    Lanes others = (lines->falling & occupied) - sliders;
    Lanes attackers = (rising & -rising & army->sliders) | (others - sliders) >> 63 |
                      (lines->leaps[color] & army->leapers);
    return simd_any(simd, &attackers);
}

#endif
