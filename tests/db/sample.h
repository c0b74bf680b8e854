/* Small databases that have every kind of index, and games to fill them. */
#ifndef PGNQ_TESTS_DB_SAMPLE_H
#define PGNQ_TESTS_DB_SAMPLE_H

#include "db/update.h"
#include "support/test.h"

/* Appends random games. Many share their first moves, and a few are invalid or have odd pieces. */
void sample_games(Random *random, size_t count, Buffer *pgn);
/* With such small groups and thresholds that a few dozen games meet all of them. */
void sample_index(const char *path, UpdateMode mode, Text pgn);

#endif
