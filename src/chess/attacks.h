/* Which squares a piece attacks. The tables are small, so that they fill in microseconds at
 * start-up and leave the cache to the games. */
#ifndef PGNQ_CHESS_ATTACKS_H
#define PGNQ_CHESS_ATTACKS_H

#include "base/simd.h"
#include "chess/bitboard.h"

/* The board as seen from one square. */
typedef struct Sightlines {
    /* On an empty board, by PieceType. In place of EMPTY, where the other side's pawns step from.
     */
    Bitboard reach[COLOR_COUNT][PIECE_TYPE_COUNT];
    Bitboard diagonal;
    Bitboard antidiagonal;
    Lanes self;               /* the square itself */
    Lanes lower;              /* its rank, its file and its two diagonals, up to it */
    Lanes upper;              /* the same from it on */
    Lanes aside;              /* all that is off each line */
    Lanes leaps[COLOR_COUNT]; /* from where that side's pawns, knights and king attack it */
    /* For chess/mailbox.h, a row for each direction: a knight's square, and then the ray, nearest
     * first. The square itself stands for those that are off the board. */
    _Alignas(SIMD_BLOCK) Square rays[8][8];
    Bitboard beyond[SQUARE_COUNT];
} Sightlines;

enum { STEP_COUNT = 239 };

/* A square's number on a board 16 files wide, where a difference names one step alone. */
static inline unsigned wide_square(unsigned square) {
    return square + (square & 56);
}

/* By 0 to 63. */
static inline Bitboard rotate_left(Bitboard set, unsigned count) {
    return set << count | set >> (-count & 63);
}

typedef struct AttackTables {
    Sightlines sightlines[SQUARE_COUNT];
    /* By the difference of two wide squares: the squares that such a step passes, turned so that
     * it starts on a1. A table by both squares is slower, for its size. */
    Bitboard passes[STEP_COUNT];
    /* By the slider's place on its line and by the six inner squares of that line. */
    Bitboard across[8][64]; /* the attacked files, on every rank */
    Bitboard along[8][64];  /* the attacked ranks, on the a-file */
} AttackTables;

/* Filled before main, and constant from then on. */
extern AttackTables attack_tables __attribute__((visibility("hidden")));

static inline const Sightlines *sightlines_from(Square square) {
    return &attack_tables.sightlines[square];
}

/* What the piece attacks on an empty board. */
static inline Bitboard piece_reach(Color color, PieceType type, Square square) {
    return sightlines_from(square)->reach[color][type];
}

/* The one or two squares from which a pawn steps straight to `square`. */
static inline Bitboard pawn_step_origins(Color color, Square square) {
    return sightlines_from(square)->reach[opposite(color)][EMPTY];
}

static inline Bitboard pawn_attacks(Color color, Square square) {
    return piece_reach(color, PAWN, square);
}

static inline Bitboard knight_attacks(Square square) {
    return piece_reach(WHITE, KNIGHT, square);
}

static inline Bitboard king_attacks(Square square) {
    return piece_reach(WHITE, KING, square);
}

/* Its part of `passes`, by the wide square that a step ends on. */
static inline Bitboard *passes_from(Square from) {
    return &attack_tables.passes[STEP_COUNT / 2 - wide_square(from)];
}

/* The squares strictly between two on one line; none for two that share no line. */
static inline Bitboard squares_between(Square a, Square b) {
    return rotate_left(passes_from(a)[wide_square(b)], a);
}

/* The squares past `b`, looking from `a`; none for two that share no line. */
static inline Bitboard squares_beyond(Square a, Square b) {
    return sightlines_from(a)->beyond[b];
}

/* A line with one square on each file: a multiplication stacks its inner squares in the top bits
 * ("kindergarten" bitboards). */
static inline Bitboard line_attacks(Square square, Bitboard line, Bitboard occupied) {
    return attack_tables.across[file_of(square)][((occupied & line) * (FILE_A << 1)) >> 58] & line;
}

/* Turns the inner squares of the a-file into six bits. */
static inline unsigned file_index(Bitboard on_file_a) {
    return (unsigned)((on_file_a * UINT64_C(0x0004081020408000)) >> 58);
}

static inline Bitboard bishop_attacks(Square square, Bitboard occupied) {
    return line_attacks(square, sightlines_from(square)->diagonal, occupied) |
           line_attacks(square, sightlines_from(square)->antidiagonal, occupied);
}

static inline Bitboard rook_attacks(Square square, Bitboard occupied) {
    unsigned file = file_of(square);
    unsigned rank = rank_of(square);
    Bitboard across = attack_tables.across[file][(occupied >> (8 * rank + 1)) & 63];
    Bitboard along = attack_tables.along[rank][file_index((occupied >> file) & FILE_A)];
    return (across & rank_squares(rank)) | (along << file);
}

static inline Bitboard piece_attacks(Color color, PieceType type, Square square,
                                     Bitboard occupied) {
    switch (type) {
    case BISHOP:
        return bishop_attacks(square, occupied);
    case ROOK:
        return rook_attacks(square, occupied);
    case QUEEN:
        return bishop_attacks(square, occupied) | rook_attacks(square, occupied);
    default:
        return piece_reach(color, type, square);
    }
}

#endif
