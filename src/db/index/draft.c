#include "db/index/draft.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/jobs.h"

bool draft_add(SegmentDraft *draft, const Record *record, Error *error) {
    const IndexedGame **games =
        array_grow(draft->games, &draft->capacity, draft->count + 1, sizeof(void *));
    if (!games)
        return error_memory(error);
    draft->games = games;
    Text line = record->fields[RECORD_LINE];
    IndexedGame *game = arena_take(&draft->arena, sizeof *game + line.size, alignof(IndexedGame));
    if (!game)
        return error_memory(error);
    game->facts = record->facts;
    game->line_size = (uint32_t)line.size;
    memcpy(game->line, line.data, line.size);
    games[draft->count++] = game;
    draft->line_bytes += line.size;
    return true;
}

void draft_clear(SegmentDraft *draft) {
    posting_runs_empty(draft->positions);
    posting_runs_empty(draft->material);
    arena_free(&draft->arena);
    column_drafts_free(&draft->columns);
    free(draft->games);
    free(draft->filter.bits);
    free(draft->filter.reach);
    *draft = (SegmentDraft){.thresholds = draft->thresholds, .threads = draft->threads};
}

typedef struct ReplayScratch {
    RunKeys keys;
    RunKeys material;
} ReplayScratch;

static void close_scratch(void *context, void *state) {
    (void)context;
    ReplayScratch *scratch = state;
    free(scratch->keys.items);
    free(scratch->material.items);
}

/* Room for a key at each position of the line, and one more. */
static PostingKey *make_room(RunKeys *keys, StoredLine line) {
    PostingKey *items =
        array_grow(keys->items, &keys->capacity, keys->count + line.rest.size + 2, sizeof *items);
    if (!items)
        return NULL;
    keys->items = items;
    return items + keys->count;
}

static void end_game(RunKeys *keys, size_t added) {
    keys->count += added;
    keys->ends[keys->games++] = (uint32_t)keys->count;
}

/* A game's keys so far. The one at `last` is that of the current position. */
typedef struct Trail {
    PostingKey *keys;
    size_t last;
} Trail;

typedef struct Structures {
    KeyReplay replay;
    unsigned reach;
    Trail pawns;
    Trail material;
} Structures;

/* Each position is written down, and the next overwrites it unless it differs: no branch could
 * guess. False at the end of the line. */
static inline bool follow_structures(KeyBoard *board, const KeyTables *tables, Structures *seen,
                                     Color turn) {
    seen->reach += seen->reach < REACH_ALL;
    seen->pawns.keys[seen->pawns.last] = key_with_reach(pawns_key(seen->replay.keys), seen->reach);
    seen->material.keys[seen->material.last] = seen->replay.material;
    if (!cursor_left(&seen->replay.in))
        return false;
    KeyChange change = key_board_play(board, tables, &seen->replay, turn);
    seen->pawns.last += pawns_key(change.keys) != 0;
    seen->material.last += change.material != 0;
    return true;
}

/* A move adds one piece at most, so a count is too high before it can run over. */
static bool is_always_known(const PostingKey *material, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!material_code_is_known(material_code_of_key(material[i])))
            return false;
    return true;
}

static bool collect_game(const KeyTables *tables, ReplayScratch *scratch, StoredLine line) {
    PostingKey *pawns = make_room(&scratch->keys, line);
    PostingKey *material = make_room(&scratch->material, line);
    if (!pawns || !material)
        return false;
    size_t structures = 0;
    size_t balances = 0;
    if (!line_has(line, LINE_NO_START)) {
        KeyBoard board;
        Structures seen = {key_board_open(&board, tables, line), 0, {pawns, 0}, {material, 0}};
        bool going =
            seen.replay.first_turn == WHITE || follow_structures(&board, tables, &seen, BLACK);
        while (going && follow_structures(&board, tables, &seen, WHITE))
            going = follow_structures(&board, tables, &seen, BLACK);
        structures = seen.pawns.last + 1;
        balances = seen.material.last + 1;
        if ((board.has_promoted || line_has(line, LINE_OWN_START)) &&
            !is_always_known(material, balances))
            balances = 0;
    }
    if (balances == 0)
        material[balances++] = material_code_key(MATERIAL_CODE_UNKNOWN);
    end_game(&scratch->keys, structures);
    end_game(&scratch->material, balances);
    return true;
}

static size_t run_end(const SegmentDraft *draft, size_t run) {
    return min_size((run + 1) * RUN_GAMES, draft->count);
}

static bool collect_structures(void *context, size_t run, void *state, Buffer *out, Error *error) {
    (void)out;
    SegmentDraft *draft = context;
    ReplayScratch *scratch = state;
    scratch->keys.count = scratch->keys.games = 0;
    scratch->material.count = scratch->material.games = 0;
    for (size_t game = run * RUN_GAMES; game < run_end(draft, run); game++)
        if (!collect_game(draft->tables, scratch, draft_line(draft, game)))
            return error_memory(error);
    return (posting_runs_put(draft->positions, run, &scratch->keys) &&
            posting_runs_put(draft->material, run, &scratch->material)) ||
           error_memory(error);
}

typedef struct Placements {
    KeyReplay replay;
    unsigned reach;
    Trail trail;
} Placements;

/* As above, but a position stays where its pawns are common. */
static inline bool follow_placements(KeyBoard *board, const KeyTables *tables,
                                     const CommonFilter *filter, Placements *seen, Color turn) {
    seen->reach += seen->reach < REACH_ALL;
    seen->trail.keys[seen->trail.last] =
        key_with_reach(placement_key(seen->replay.keys), seen->reach);
    seen->trail.last += filter_passes(filter, pawns_key(seen->replay.keys));
    if (!cursor_left(&seen->replay.in))
        return false;
    (void)key_board_play(board, tables, &seen->replay, turn);
    return true;
}

/* Returns how many keys it wrote. */
static size_t collect_common(const SegmentDraft *draft, StoredLine line, size_t positions,
                             PostingKey *keys) {
    const KeyTables *tables = draft->tables;
    CommonFilter filter = draft->filter;
    KeyBoard board;
    Placements seen = {key_board_open(&board, tables, line), 0, {keys, 0}};
    bool going =
        seen.replay.first_turn == WHITE || follow_placements(&board, tables, &filter, &seen, BLACK);
    while (going && seen.reach < positions &&
           follow_placements(&board, tables, &filter, &seen, WHITE))
        going = follow_placements(&board, tables, &filter, &seen, BLACK);
    return seen.trail.last;
}

static bool collect_placements(void *context, size_t run, void *state, Buffer *out, Error *error) {
    (void)out;
    SegmentDraft *draft = context;
    ReplayScratch *scratch = state;
    scratch->keys.count = scratch->keys.games = 0;
    for (size_t game = run * RUN_GAMES; game < run_end(draft, run); game++) {
        StoredLine line = draft_line(draft, game);
        size_t positions = reach_positions(draft->filter.reach[game]);
        PostingKey *keys = make_room(&scratch->keys, line);
        if (!keys)
            return error_memory(error);
        end_game(&scratch->keys, positions ? collect_common(draft, line, positions, keys) : 0);
    }
    return posting_runs_put(draft->positions, run, &scratch->keys) || error_memory(error);
}

static bool replay_all(SegmentDraft *draft,
                       bool (*collect)(void *, size_t, void *, Buffer *, Error *), Error *error) {
    Jobs jobs = {.context = draft,
                 .count = draft->positions.count,
                 .scratch_size = sizeof(ReplayScratch),
                 .close_scratch = close_scratch,
                 .work = collect};
    return jobs_run(&jobs, draft->threads, error);
}

bool draft_replay(SegmentDraft *draft, Error *error) {
    if (draft->tables)
        return true;
    size_t count = (draft->count + RUN_GAMES - 1) / RUN_GAMES;
    PostingRun **runs = arena_allocate(&draft->arena, 2 * count * sizeof(void *));
    if (!runs || !(draft->tables = arena_allocate(&draft->arena, sizeof *draft->tables)))
        return error_memory(error);
    key_tables_fill(draft->tables);
    draft->positions = (PostingRuns){runs, count};
    draft->material = (PostingRuns){runs + count, count};
    return replay_all(draft, collect_structures, error);
}

bool draft_replay_placements(SegmentDraft *draft, Error *error) {
    assert(draft->tables && draft->filter.bits);
    return replay_all(draft, collect_placements, error);
}
