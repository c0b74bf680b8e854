/* Whether a square is attacked, asked of four lines at once and with no branch. That is cheap
 * enough to ask of both kings after every move, so pins and discovered checks are no special cases.
 */
#ifndef PGNQ_CHESS_THREATS_H
#define PGNQ_CHESS_THREATS_H

#include "base/simd_mask.h"
#include "chess/position.h"

/* One side's pieces, in the lanes that Sightlines has for them, and as plain bitboards for portable
 * code. The compiler drops the form that a function does not read. */
typedef struct Army {
    Lanes sliders; /* straight, straight, diagonal, diagonal */
    Lanes leapers; /* pawns, knights, the king */
    Bitboard straight;
    Bitboard diagonal;
    Bitboard pawns;
    Bitboard knights;
    Bitboard king;
} Army;

static inline void army_of(const Position *position, Color color, Army *army) {
    Bitboard straight = position_straight_sliders(position);
    Bitboard diagonal = position_diagonal_sliders(position);
    const Bitboard *type = position->by_type;
    army->sliders = (Lanes){straight, straight, diagonal, diagonal} & position->by_color[color];
    army->leapers = (Lanes){type[PAWN], type[KNIGHT], type[KING]} & position->by_color[color];
    army->straight = straight & position->by_color[color];
    army->diagonal = diagonal & position->by_color[color];
    army->pawns = position_pieces(position, color, PAWN);
    army->knights = position_pieces(position, color, KNIGHT);
    army->king = position_pieces(position, color, KING);
}

/* A piece goes from one square of `path` to the other. */
static inline void army_move(Army *army, size_t type, Bitboard path) {
    static const struct {
        Lanes sliders;
        Lanes leapers;
    } members[PIECE_TYPE_COUNT] = {
        [PAWN] = {.leapers = {UINT64_MAX}},
        [KNIGHT] = {.leapers = {0, UINT64_MAX}},
        [BISHOP] = {.sliders = {0, 0, UINT64_MAX, UINT64_MAX}},
        [ROOK] = {.sliders = {UINT64_MAX, UINT64_MAX}},
        [QUEEN] = {.sliders = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}},
        [KING] = {.leapers = {0, 0, UINT64_MAX}},
    };
    army->sliders ^= members[type].sliders & path;
    army->leapers ^= members[type].leapers & path;
    army->straight ^= members[type].sliders[0] & path;
    army->diagonal ^= members[type].sliders[2] & path;
    army->pawns ^= members[type].leapers[0] & path;
    army->knights ^= members[type].leapers[1] & path;
    army->king ^= members[type].leapers[2] & path;
}

static inline void army_remove(Army *army, Bitboard squares) {
    army->sliders &= ~squares;
    army->leapers &= ~squares;
    army->straight &= ~squares;
    army->diagonal &= ~squares;
    army->pawns &= ~squares;
    army->knights &= ~squares;
}

/* Mostly one slider at most stands on a line to the square, and it is tried with no branch. Where
 * there is none, h8 stands in for it. */
static inline bool army_attacks_portably(const Army *army, Color color, const Sightlines *lines,
                                         Bitboard occupied) {
    Square square = (Square)(lines - attack_tables.sightlines);
    Bitboard attackers = (lines->leaps[color][0] & army->pawns) |
                         (lines->leaps[color][1] & army->knights) |
                         (lines->leaps[color][2] & army->king);
    Bitboard snipers = (lines->reach[color][ROOK] & army->straight) |
                       (lines->reach[color][BISHOP] & army->diagonal);
    do {
        Square sniper = first_square(snipers | square_bit(SQUARE_COUNT - 1));
        attackers |= snipers & (0 - (Bitboard) !(squares_between(square, sniper) & occupied));
        snipers &= snipers - 1;
    } while (UNLIKELY(snipers));
    return attackers != 0;
}

/* Both sides' pieces. */
typedef struct Armies {
    Simd simd;
    Army sides[COLOR_COUNT];
    Lanes empty;
    Bitboard occupied; /* for portable code */
} Armies;

static inline void armies_of(Simd simd, const Position *position, Armies *armies) {
    armies->simd = simd;
    army_of(position, WHITE, &armies->sides[WHITE]);
    army_of(position, BLACK, &armies->sides[BLACK]);
    Bitboard empty = position->by_type[EMPTY];
    armies->empty = (Lanes){empty, empty, empty, empty};
    armies->occupied = position_occupied(position);
}

/* A piece goes from one square of `path` to the other, the `target`, and takes what it finds. */
static inline void armies_move(Armies *armies, Color color, size_t type, Bitboard path,
                               Bitboard target) {
    army_move(&armies->sides[color], type, path);
    army_remove(&armies->sides[opposite(color)], target);
    armies->empty = (armies->empty | path) & ~target;
    armies->occupied = (armies->occupied & ~path) | target;
}

/* The pawn on this square becomes another piece. */
static inline void armies_promote(Armies *armies, Color color, size_t type, Bitboard square) {
    army_move(&armies->sides[color], PAWN, square);
    army_move(&armies->sides[color], type, square);
}

/* Whether a side attacks the square that has these sightlines. No piece of its own stands there,
 * but another does. */
static inline bool armies_attack(const Armies *armies, Color color, const Sightlines *lines) {
    const Army *army = &armies->sides[color];
    if (armies->simd == SIMD_PORTABLE)
        return army_attacks_portably(army, color, lines, armies->occupied);
    /* A carry runs up each line, from the square and from each slider below it, to the next piece.
     * It is an attack if one reaches the square, or a slider above it. */
    Lanes ends = army->sliders | lines->self;
    Lanes starts = ends & lines->lower;
    Lanes reached = (lines->aside | armies->empty) + (starts + starts);
    Lanes attackers = (reached & ends & lines->upper) | (lines->leaps[color] & army->leapers);
    return simd_any(armies->simd, &attackers);
}

#endif
