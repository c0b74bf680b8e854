/* The fast path through a main line. It plays ordinary moves in standard SAN, passes their numbers,
 * and stops at anything else, for the replay to read with the lexer. It takes only what the replay
 * would take without a finding, so where it stops never shows. */
#ifndef PGNQ_PGN_QUICK_H
#define PGNQ_PGN_QUICK_H

#include "base/simd.h"
#include "pgn/game.h"
#include "pgn/lexer.h"

/* An ordinary move as it is written. */
typedef struct QuickMove {
    uint8_t piece;  /* a PieceType; EMPTY if this is no ordinary move */
    uint8_t reach;  /* its row in the table of attacks: EMPTY for a pawn's step */
    uint8_t origin; /* an index in `origins` */
    Square to;      /* for castling, a CastlingSide */
    bool captures;
    bool checks;
    bool names_origin; /* to tell two pieces apart */
    bool castles;
} QuickMove;

/* A few thousand words make up nearly all moves, so each is parsed once. */
typedef struct QuickWord {
    uint64_t key;
    QuickMove move;
} QuickWord;

enum { QUICK_WORD_BITS = 13, QUICK_NUMBERS = 512, QUICK_ORIGINS = 18 };

typedef struct Quick {
    Simd simd;
    ByteSet word_bytes;
    Bitboard origins[QUICK_ORIGINS]; /* each file, each rank, the whole board, and none */
    uint64_t numbers[QUICK_NUMBERS]; /* the key of each move number */
    QuickWord words[1 << QUICK_WORD_BITS];
} Quick;

/* `quick` must be zeroed. */
void quick_init(Quick *quick);

typedef struct QuickRun {
    size_t horizon;       /* it may stop once the main line is this long */
    bool skips_comments;  /* else it stops at them */
    bool skipped;         /* set when it has skipped one */
    int64_t number_shift; /* how far the written numbers are from the true ones */
} QuickRun;

/* Reads on from `lexer->at`, which lies in `game->text` and has SIMD_PADDING after it. */
void quick_play(Quick *quick, Game *game, Lexer *lexer, QuickRun *run);

#endif
