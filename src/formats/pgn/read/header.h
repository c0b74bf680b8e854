/* What a game's tags mean for its replay, and what is wrong with them as PGN. */
#ifndef PGNQ_FORMATS_PGN_READ_HEADER_H
#define PGNQ_FORMATS_PGN_READ_HEADER_H

#include "game/game.h"

typedef struct Setup {
    Position start;
    const char *hint; /* why a move may fail for want of a FEN, or NULL */
} Setup;

/* Reads Variant, FEN and SetUp. False, after a finding, if there is no position to start from. */
bool header_read_setup(Game *game, Setup *setup);

/* Reports the roster's missing tags. */
void header_check_roster(Game *game);
/* Reports known tags that are given again with another value. */
void header_check_repeats(Game *game);
/* Reports a result that is missing, oddly spelled, or given in two ways. */
void header_check_result(Game *game);

/* Whether a Variant tag names Chess960, in any spelling. */
bool variant_is_chess960(Text value);

#endif
