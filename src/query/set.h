/* Sets of pieces on squares, written as in CQL ("Pd4", "[Qq]", "kg-h8"), and what is counted of
 * them. */
#ifndef PGNQ_QUERY_SET_H
#define PGNQ_QUERY_SET_H

#include "base/error.h"
#include "base/text.h"
#include "chess/position.h"

typedef struct PieceSet {
    Bitboard squares;
    uint8_t types[COLOR_COUNT]; /* bit n for PieceType n, from PAWN to KING */
    bool empty;                 /* the empty squares belong to it */
} PieceSet;

enum { ANY_PIECE = (1 << PIECE_TYPE_COUNT) - (1 << PAWN) };

/* Takes one set off the start of `rest`. Squares alone stand for whatever is on them, and are read
 * only if `bare_squares`. After a failure, `rest` starts at the fault, and the error holds only the
 * reason. */
bool set_parse(Text *rest, bool bare_squares, PieceSet *set, Error *error);
PieceSet set_flipped(PieceSet set);

/* Where its members stand. */
static inline Bitboard set_members(const PieceSet *set, const Position *position) {
    Bitboard members = set->empty ? position->by_type[EMPTY] : 0;
    for (Color color = WHITE; color <= BLACK; color++)
        for (Bitboard types = set->types[color]; types;)
            members |= position_pieces(position, color, pop_square(&types));
    return members & set->squares;
}

typedef enum Measure {
    MEASURE_COUNT,
    MEASURE_PINNED,
    MEASURE_PASSED,
    MEASURE_ISOLATED,
    MEASURE_DOUBLED,
    MEASURE_ATTACKS,
} Measure;

/* The members that a measure counts. `attackers` is used by MEASURE_ATTACKS alone. */
Bitboard set_measure(Measure measure, const PieceSet *set, const PieceSet *attackers,
                     const Position *position);

#endif
