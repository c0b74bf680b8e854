/* What a builder keeps in memory of a segment's games, for the indexes to be made from. */
#ifndef PGNQ_DB_INDEX_DRAFT_H
#define PGNQ_DB_INDEX_DRAFT_H

#include "db/index/column_draft.h"
#include "db/index/keys.h"
#include "db/index/postings_write.h"

typedef struct IndexedGame {
    GameFacts facts;
    uint32_t line_size;
    char line[];
} IndexedGame;

/* None of these is part of the format: a reader takes what it finds. */
typedef struct Thresholds {
    uint32_t common_pawns; /* from so many games of a segment on, placements are posted */
    uint32_t popular;      /* and from so many, no fewer, a position keeps its move statistics */
    unsigned bundle_bits;  /* of the lists of pawns and placements */
} Thresholds;

/* Tells the common keys of an index from most others. */
typedef struct CommonFilter {
    GameWord *bits;
    unsigned shift;
    Reach *reach; /* by game: past it, none of its keys is common */
} CommonFilter;

static inline bool filter_passes(const CommonFilter *filter, PostingKey key) {
    return game_set_has(filter->bits, key >> filter->shift);
}

/* Zero all but the first two. */
typedef struct SegmentDraft {
    Thresholds thresholds;
    size_t threads;

    const IndexedGame **games;
    size_t count;
    size_t capacity;
    size_t line_bytes;
    Arena arena;
    ColumnDrafts columns;

    /* From draft_replay on. */
    KeyTables *tables;
    PostingRuns positions; /* of pawns, and later of placements */
    PostingRuns material;
    CommonFilter filter; /* of the positions that were posted last */
} SegmentDraft;

bool draft_add(SegmentDraft *draft, const Record *record, Error *error);
/* Leaves it ready for the next segment. */
void draft_clear(SegmentDraft *draft);

/* For a pass over the games in their order: it prefetches a later one. */
static inline const IndexedGame *draft_game(const SegmentDraft *draft, size_t game) {
    enum { AHEAD = 16, CACHE_LINE = 64 };
    const char *later = (const char *)draft->games[min_size(game + AHEAD, draft->count - 1)];
    __builtin_prefetch(later);
    __builtin_prefetch(later + CACHE_LINE);
    return draft->games[game];
}

static inline StoredLine draft_line(const SegmentDraft *draft, size_t game) {
    const IndexedGame *indexed = draft_game(draft, game);
    return line_of((Text){indexed->line, indexed->line_size});
}

/* Posts each game under its pawn structures and its balances of material, unless that has been
 * done. One replay serves both. */
bool draft_replay(SegmentDraft *draft, Error *error);
/* Posts each game anew, under the placements whose pawns pass the filter. */
bool draft_replay_placements(SegmentDraft *draft, Error *error);

#endif
