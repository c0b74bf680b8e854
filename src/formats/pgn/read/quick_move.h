/* The moves of the fast path (quick.h): words of standard SAN that are parsed once, and then played
 * in game after game. */
#ifndef PGNQ_FORMATS_PGN_READ_QUICK_MOVE_H
#define PGNQ_FORMATS_PGN_READ_QUICK_MOVE_H

#include "base/simd.h"
#include "chess/language.h"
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

/* Plays the moves on the main line for as long as each is legal and is written exactly as SAN
 * writes it, and returns how many that was. It leaves the sources in the trace alone. `moves` has
 * room for one more, and the game for them all. */
size_t quick_moves_play(Simd simd, Game *game, const QuickMove **moves, size_t count);

#endif
