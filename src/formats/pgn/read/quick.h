/* The fast path through a main line. It plays ordinary moves in standard SAN, passes their numbers
 * and comments, and stops at anything else, for the replay to read with the lexer. It takes only
 * what the replay would take without a finding, so where it stops never shows. */
#ifndef PGNQ_FORMATS_PGN_READ_QUICK_H
#define PGNQ_FORMATS_PGN_READ_QUICK_H

#include "formats/pgn/read/lexer.h"
#include "formats/pgn/read/quick_move.h"

enum { QUICK_HOME_BITS = 13, QUICK_MOVES = 8192, QUICK_NUMBERS = 512, QUICK_BATCH = 256 };

/* A few thousand words make up nearly all moves, so each is parsed once. */
typedef struct Quick {
    Simd simd;
    ByteSet word_bytes;
    uint64_t fillers[SIMD_BLOCK]; /* by a word's size: what makes a key of it */
    /* The key of each move number, once for each side, and then a batch's worth of none. */
    uint64_t numbers[COLOR_COUNT * QUICK_NUMBERS + QUICK_BATCH];
    uint16_t homes[1 << QUICK_HOME_BITS]; /* by a key's hash: its index in `moves`, or 0 */
    uint16_t spare_slots[QUICK_MOVES];    /* the same for those whose home was taken */
    QuickMove *moves;                     /* in `room`, where none lies across two cache lines */
    size_t move_count;
    char room[(QUICK_MOVES + 1) * sizeof(QuickMove)];
} Quick;

/* `quick` must be zeroed, and stay where it is. */
void quick_init(Quick *quick);

typedef struct QuickRun {
    size_t horizon;       /* it may stop once the main line is this long */
    bool skipped;         /* set when it may have passed a comment */
    int64_t number_shift; /* how far the written numbers are from the true ones */
} QuickRun;

/* Reads on from `lexer->at`, which lies in `game->text` and has SIMD_PADDING after it. */
void quick_play(Quick *quick, Game *game, Lexer *lexer, QuickRun *run);

#endif
