/* Where a scan's games come from. A source cuts one input into parts, which threads then read side
 * by side. There is a kind of source for each InputKind. */
#ifndef PGNQ_SCAN_SOURCE_H
#define PGNQ_SCAN_SOURCE_H

#include <stdlib.h>

#include "scan/task.h"

/* The stretch of an input that a shard takes, in the input's bytes on disk: the games from `begin`
 * up to `end` of `size`. Stretches that touch share no game and miss none. */
typedef struct Stretch {
    uint64_t begin;
    uint64_t end;
    uint64_t size;
} Stretch;

static inline bool stretch_reaches(const Stretch *stretch, uint64_t offset) {
    return offset < stretch->end || stretch->end == stretch->size;
}

static inline bool stretch_holds(const Stretch *stretch, uint64_t offset) {
    return offset >= stretch->begin && stretch_reaches(stretch, offset);
}

/* `part` of `whole` is this much of `amount`. */
static inline uint64_t share_of(uint64_t amount, uint64_t part, uint64_t whole) {
    __extension__ typedef unsigned __int128 Product;
    return part < whole ? (uint64_t)((Product)amount * part / whole) : amount;
}

/* Gives `*state` its zeroed bytes the first time. */
static inline bool provide(void **state, size_t size, Error *error) {
    if (!*state)
        *state = calloc(1, size);
    return *state || error_memory(error);
}

/* Items are games, and in text also the passages between them. */
typedef enum ItemKind {
    ITEM_GAME,    /* the query decides */
    ITEM_MATCH,   /* a game that is known to pass the query */
    ITEM_STRAY,   /* text between games */
    ITEM_FOREIGN, /* belongs to another shard */
} ItemKind;

/* Sources, parts and threads each have state of the kind's own. A part's and a thread's state
 * start as NULL, are made by the first call that needs them, and then serve part after part, of any
 * input of this kind. */
typedef struct SourceKind {
    /* These two come one at a time. `input` is borrowed only for the call. `take` returns STEP_END
     * when no part is left, and sets `done` to how many bytes on disk lie behind. */
    void *(*open)(const Scan *scan, const Task *task, const Input *input, Stretch stretch,
                  Error *error);
    Step (*take)(void *source, void **part, uint64_t *done, Error *error);
    /* Optional. Whether a part that was just taken is too little work to start a thread for. */
    bool (*is_light)(const void *source, const void *part);

    /* Side by side. `prepare` does the heavy reading and counts the part's items. */
    bool (*prepare)(void *source, void *part, void **thread, size_t *count, Error *error);
    /* Optional. What the task has made already, in place of games. */
    Text (*made)(const void *part);
    /* Optional. One part at a time and in order, after `prepare`: for running totals. */
    void (*number)(void *source, void *part);
    /* Side by side. Resets `game` to be this item, with its `number`. Indexes rise, but may start
     * over. */
    ItemKind (*item)(void *source, void *part, void *thread, size_t index, Game *game);

    /* Optional. One part at a time and in order, once its games have been visited. */
    void (*finish)(void *source, const void *part);
    /* Optional. After the last part that is finished: appends lines for standard error. */
    void (*conclude)(const void *source, Buffer *messages);
    /* Optional. After the last part is finished: fails if the input as a whole was no good. */
    bool (*verify)(void *source, Error *error);
    /* Optional. After the last part is finished: the games and lines before the anchor of the
     * stretch's end. */
    Numbers (*reached)(const void *source);
    /* Optional, for a source that spares the scan some of its games: adds to `totals` what it knows
     * of them all. */
    void (*add_unseen)(const void *source, ScanTotals *totals);
    /* After the last of its parts is finished or dropped. */
    void (*close)(void *source);
    void (*free_part)(void *part);
    void (*free_thread)(void *thread);
} SourceKind;

extern const SourceKind text_source;
extern const SourceKind database_source;
extern const SourceKind list_source;
extern const SourceKind foreign_source;

#endif
