/* The tags of a block's games. Each distinct name and value is stored once, and games refer to
 * them.
 */
#ifndef PGNQ_DB_TAG_CODE_H
#define PGNQ_DB_TAG_CODE_H

#include "base/dictionary.h"
#include "db/pack.h"
#include "pgn/game.h"

/* A game's tags and results by themselves, for tag_writer_add. */
void put_tags(Buffer *out, const Game *game);

typedef struct NameState NameState;

/* A zeroed one is ready. */
typedef struct TagWriter {
    Dictionary names; /* of the block that is being written, or was last */
    Dictionary values;
    NameState *states; /* by name */
    size_t capacity;
    size_t games;
    Buffer shapes;
    Buffer references;
    Buffer texts;
} TagWriter;

void tag_writer_free(TagWriter *writer);
bool tag_writer_add(TagWriter *writer, Text tags, Error *error);
/* Appends the block. The next game starts another. */
void tag_writer_finish(TagWriter *writer, Packer *packer, Buffer *out);

typedef struct TagName TagName;
typedef struct TagCell TagCell;
typedef struct TagRow TagRow;

/* A block's tags, unpacked. A zeroed one is ready. */
typedef struct TagTable {
    Buffer shapes;
    Buffer references;
    Buffer texts;
    Buffer room; /* for these four */
    TagName *names;
    Text *values;
    TagCell *cells;
    TagRow *rows; /* by game, and one more */
} TagTable;

void tag_table_free(TagTable *table);
bool tag_table_read(TagTable *table, Packer *packer, Text block, size_t games, Error *error);
/* The game borrows from the table. */
bool tag_table_load(const TagTable *table, size_t index, Game *game, Error *error);

#endif
