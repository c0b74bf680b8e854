/* The tag section of export format. */
#ifndef PGNQ_PGN_WRITE_TAGS_H
#define PGNQ_PGN_WRITE_TAGS_H

#include "pgn/writer.h"

/* Appends the roster and then the other tags, and a blank line if there was any. */
void write_tags(Game *game, const WriteStyle *style, Buffer *out);

#endif
