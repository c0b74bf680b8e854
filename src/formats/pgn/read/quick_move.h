/* The moves of the fast path (quick.h): words of standard SAN that are parsed once, and then played
 * in game after game. */
#ifndef PGNQ_FORMATS_PGN_READ_QUICK_MOVE_H
#define PGNQ_FORMATS_PGN_READ_QUICK_MOVE_H

#include "base/simd.h"
#include "chess/language.h"
#include "chess/moves.h"
#include "game/game.h"

typedef enum QuickForm {
    QUICK_PLAIN,
    QUICK_BY_FILE, /* it names the file that its piece leaves */
    QUICK_BY_RANK,
    QUICK_CASTLING,
    QUICK_PROMOTION,
    QUICK_END, /* no piece can make it: it stands after the last move of a batch */
} QuickForm;

/* An ordinary move, worked out ahead as far as it can be without a position. It fills one cache
 * line. */
typedef struct QuickMove {
    uint64_t key; /* the word, for whoever keeps it */
    /* Where the piece could stand, on an empty board. */
    Bitboard origins[COLOR_COUNT];
    Bitboard target;
    Bitboard captured;       /* the target, if it is written as a capture */
    const Sightlines *lines; /* from the target */
    const Bitboard *passes;  /* passes_from the target */
    Square to;
    int8_t clock_mask; /* all ones unless it resets the halfmove clock */
    uint8_t piece;     /* a PieceType */
    uint8_t form;      /* a QuickForm */
    uint8_t which;     /* the CastlingSide, or the PieceType of a promotion */
    bool checks;
} QuickMove;

/* False for a word that is no ordinary move: a mate, or anything not standard. */
bool quick_move_parse(Text word, const Language *language, QuickMove *move);

/* Only from the usual squares. Chess960 has others, which are left to the tolerant path. */
static inline Move quick_castling(const QuickMove *move, Color turn) {
    unsigned rank = turn == WHITE ? 0 : 7;
    return (Move){square_at(4, rank), square_at(move->which == CASTLING_SHORT ? 7 : 0, rank), EMPTY,
                  MOVE_CASTLING};
}

/* squares_between the move's target and the first of the pieces, with the target's part done. */
static inline Bitboard quick_way(const QuickMove *move, Bitboard pieces) {
    return rotate_left(move->passes[wide_square(first_square(pieces))], move->to);
}

/* Of two pieces that could make a plain move on an empty board, the one that is not blocked. Where
 * a pin or a third piece has a say, it is 0, and the move is left to the tolerant path. */
static inline Bitboard quick_unblocked_mover(const QuickMove *move, Bitboard pieces,
                                             Bitboard occupied) {
    Bitboard second = pieces & (pieces - 1);
    if (!second || has_several(second))
        return 0;
    bool first_is_clear = !(quick_way(move, pieces) & occupied);
    bool second_is_clear = !(quick_way(move, second) & occupied);
    Bitboard mover = second ^ (pieces & (0 - (Bitboard)first_is_clear));
    return first_is_clear == second_is_clear ? 0 : mover;
}

/* For a move that names the file or rank of `mover`: the one other of the `pieces` of its kind that
 * makes SAN name just that, unless it is pinned; or 0. */
static inline Bitboard quick_named_rival(const QuickMove *move, Bitboard mover, Bitboard pieces,
                                         Bitboard occupied) {
    Bitboard rival = (move->lines->reach[WHITE][move->piece] & pieces) ^ mover;
    if (has_several(mover) || !rival || has_several(rival))
        return 0;
    bool share_file = file_of(first_square(mover)) == file_of(first_square(rival));
    bool is_named = share_file == (move->form == QUICK_BY_RANK);
    return is_named && !(quick_way(move, rival) & occupied) ? rival : 0;
}

/* Plays the moves on the main line for as long as each is legal and is written exactly as SAN
 * writes it, and returns how many that was. It leaves the sources in the trace alone. A QUICK_END
 * follows the moves, and the game has room for them all. */
size_t quick_moves_play(Simd simd, Game *game, const QuickMove *const *moves);

#endif
