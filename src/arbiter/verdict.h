/* What the Laws of its day make of a valid game. */
#ifndef PGNQ_ARBITER_VERDICT_H
#define PGNQ_ARBITER_VERDICT_H

#include "arbiter/laws.h"
#include "chess/ending.h"

/* A position that ends the game with no claim needed. */
typedef struct Stop {
    Ending ending; /* ENDING_NONE where there is no such position */
    size_t ply;
} Stop;

typedef struct Verdict {
    Stop first;      /* the first stop; moves may follow it */
    Ending last;     /* how the final position ends the game, or ENDING_NONE */
    bool cannot_win; /* the game is not over, and its win is one that the Laws make a draw */
    Result result;   /* what is proven, or else the game's own */
} Verdict;

Verdict verdict_of(Game *game);

#endif
