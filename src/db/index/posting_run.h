/* Postings on their way into an index. Those of a few thousand games make a run, which is put in
 * the order of its keys' top bits while it is in the cache. One such partition of every run then
 * fits in the cache again, and is sorted by the rest. */
#ifndef PGNQ_DB_INDEX_POSTING_RUN_H
#define PGNQ_DB_INDEX_POSTING_RUN_H

#include "db/index/postings.h"

enum {
    PARTITION_BITS = 11,
    PARTITION_COUNT = 1 << PARTITION_BITS,
    RUN_GAMES = 1 << PARTITION_BITS,
};

/* A key under the bits that its partition stands for, then a game of the run. */
typedef uint32_t RunPosting;

typedef struct PostingRun {
    uint32_t starts[PARTITION_COUNT + 1];
    RunPosting postings[];
} PostingRun;

/* The keys of a run's games, one game after the other. */
typedef struct RunKeys {
    PostingKey *items;
    size_t count;
    size_t capacity;
    size_t games;
    uint32_t ends[RUN_GAMES]; /* by game */
} RunKeys;

/* A key, then a game of the segment. */
typedef uint64_t Posting;

static inline PostingKey posting_key(Posting posting) {
    return (PostingKey)(posting >> KEY_BITS);
}

static inline uint32_t posting_game(Posting posting) {
    return (uint32_t)posting;
}

/* The runs of a segment, in the order of their games. */
typedef struct PostingRuns {
    PostingRun **items;
    size_t count;
} PostingRuns;

/* Makes a run, in place of any that has this number, whose memory then serves again. Threads may
 * make different ones side by side. False when memory runs out. */
bool posting_runs_put(PostingRuns runs, size_t number, const RunKeys *keys);
/* Frees each run, and leaves NULL in its place. */
void posting_runs_empty(PostingRuns runs);
size_t posting_runs_total(PostingRuns runs);

/* A zeroed one is empty and ready. */
typedef struct SortedPostings {
    Posting *items;
    size_t count;
    size_t capacity;
    Buffer spare;
} SortedPostings;

void sorted_postings_free(SortedPostings *sorted);
/* Appends a partition, in the order of the top `key_bits` of its keys and then in that of the runs.
 * Those are PARTITION_BITS at least. False when memory runs out. */
bool sorted_postings_add(SortedPostings *sorted, PostingRuns runs, size_t partition,
                         unsigned key_bits);

#endif
