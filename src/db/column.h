/* One tag of all a segment's games: its distinct values, and which of them each game has. A test of
 * that tag then runs once for each value, and reads no game. */
#ifndef PGNQ_DB_COLUMN_H
#define PGNQ_DB_COLUMN_H

#include "base/dictionary.h"
#include "db/catalog.h"
#include "db/game_set.h"
#include "db/pack.h"
#include "pgn/game.h"

enum { COLUMN_COUNT = 9 };

/* A game's value for each column, for columns_add. */
void put_column_values(Buffer *out, Game *game);

typedef struct ColumnDraft {
    Buffer waiting; /* the values of the games after `count`, as texts */
    Dictionary values;
    uint32_t *cells; /* by game */
    size_t count;
    size_t capacity;
    size_t size;  /* of the values, in bytes */
    bool dropped; /* nearly every game has a value of its own, so it would spare nothing */
} ColumnDraft;

/* A zeroed one is empty and ready. */
typedef struct Columns {
    ColumnDraft drafts[COLUMN_COUNT];
} Columns;

void columns_free(Columns *columns);
void columns_add(Columns *columns, Text values);
/* Looks up the values that were added: column by column, which keeps each one in the cache. */
bool columns_settle(Columns *columns, size_t threads, Error *error);
/* These two go by the games that are settled. The memory is in bytes, roughly. */
size_t columns_memory(const Columns *columns);
bool columns_write(const Columns *columns, SegmentWriter *writer, size_t threads, Error *error);

/* It has no blocks if the segment has no column for this tag. */
Section column_section(const Segment *segment, TagId tag);

typedef enum Answer { ANSWER_NO, ANSWER_MAYBE, ANSWER_YES } Answer;

typedef struct ColumnTest {
    /* The value is empty for games without the tag. */
    bool (*ask)(void *context, Text value, Answer *answer, Error *error);
    void *context;
} ColumnTest;

/* Fills `possible` with the games whose answer is not no, and `certain` with those whose answer is
 * yes. Both start empty. */
bool column_select(Store *store, const Segment *segment, Section section, ColumnTest test,
                   GameWord *possible, GameWord *certain, Error *error);

#endif
