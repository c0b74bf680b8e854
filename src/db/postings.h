/* An index from keys to the games of a segment that have them. Keys are 32 evenly spread bits, of
 * which it may keep only the top ones: then a list can hold a few games too many, never too few.
 * The topmost bits choose a block, so a look-up reads one.
 *
 * A list names bundles of 2 to the `bundle_bits` games in a row. Each such bit saves one in every
 * posting, and replaying a bundle costs less than fetching its group does. */
#ifndef PGNQ_DB_POSTINGS_H
#define PGNQ_DB_POSTINGS_H

#include "db/bits.h"
#include "db/catalog.h"
#include "db/game_set.h"

typedef uint32_t Key;

enum {
    KEY_BITS = 32,
    PARTITION_BITS = 8, /* of a key; no fewer are kept */
    PARTITION_COUNT = 1 << PARTITION_BITS,
    LONG_LIST = 32, /* from so many bundles on, a list starts with its size, and can be skipped */
    BUNDLE_BITS_LIMIT = 6, /* so that one fits in a GameWord */
};

/* From the top: a key, a game, and the ply from which on the game no longer has the key. */
typedef uint64_t Posting;
enum {
    POSTING_GAME_SHIFT = KEY_BITS - SEGMENT_GAME_BITS,
    POSTING_LAST_PLY = (1 << POSTING_GAME_SHIFT) - 1, /* stands for the end of any game */
};

static inline Posting posting_of(Key key, size_t game, size_t last_ply) {
    return (Posting)key << KEY_BITS | game << POSTING_GAME_SHIFT |
           min_size(last_ply + 1, POSTING_LAST_PLY);
}

static inline size_t bundle_count(size_t games, unsigned bundle_bits) {
    return ((games - 1) >> bundle_bits) + 1;
}

/* The postings of some games in a row, by partition. */
typedef struct PostingRun {
    Posting *postings;
    uint32_t starts[PARTITION_COUNT + 1];
} PostingRun;

/* Copies postings that are in the order of their games and plies. */
bool posting_run_fill(PostingRun *run, const Posting *postings, size_t count, Error *error);

typedef struct KeyCount {
    Key key; /* with zeros for the bits that are not kept */
    uint32_t games;
} KeyCount;

/* What writing an index finds out about its keys. Free both. */
typedef struct CommonKeys {
    Buffer keys;     /* KeyCount, in order */
    uint16_t *reach; /* by game: from this ply on it has none of these keys. NULL with whole keys */
    unsigned key_bits;
} CommonKeys;

typedef struct PostingsPlan {
    const char *section;
    size_t games;
    size_t block_postings; /* about how many to a block */
    uint32_t common;       /* from so many games on, a key is common */
    unsigned bundle_bits;
    bool whole_keys;
    size_t threads;
} PostingsPlan;

/* Writes the runs as one section, and frees their postings. */
bool postings_write(SegmentWriter *writer, const PostingsPlan *plan, PostingRun *runs,
                    size_t run_count, CommonKeys *common, Error *error);

/* Reads one section. Zero it, open it, and free `block` at the end. */
typedef struct Postings {
    Store *store;
    BlockId first;
    size_t bundles;
    unsigned key_bits;
    unsigned block_bits;
    unsigned bundle_bits;
    uint64_t common;
    Buffer block;
    BlockId held; /* which one that is; 0 for none */
} Postings;

/* The section must be there. */
bool postings_open(Postings *postings, Store *store, const Segment *segment, Section section,
                   Error *error);

/* Good until the next look-up. */
typedef struct PostingList {
    size_t count; /* of bundles */
    BitReader bits;
} PostingList;

bool postings_find(Postings *postings, Key key, PostingList *list, Error *error);
/* With a NULL set, it only reads the list. */
bool postings_add_to(const Postings *postings, PostingList list, GameWord *set, Error *error);
/* Reads every list of the block with this index. */
bool postings_verify(Postings *postings, size_t block, Error *error);

#endif
