/* Seeded random queries, and annotated games on which they often match. */
#ifndef PGNQ_TESTS_SUPPORT_RANDOM_QUERY_H
#define PGNQ_TESTS_SUPPORT_RANDOM_QUERY_H

#include "base/buffer.h"
#include "support/test.h"

/* Appends a query whose conditions nest up to `depth` deep. */
void random_query(Random *random, size_t depth, Buffer *out);

/* Appends a game with tags, comments, NAGs, null moves and variations. From one state, `mirrored`
 * gives the same game with colours swapped. */
void random_annotated_game(Random *random, bool mirrored, Buffer *out);

#endif
