/* A database as a source of games. A part is what a search leaves of one group. */
#include <stdlib.h>

#include "base/array.h"
#include "db/search/search.h"
#include "scan/source.h"

typedef struct DatabaseSource {
    Database database;
    Search *search;
    uint64_t size;       /* on disk */
    bool counts_partial; /* one shard speaks for all its invalid games */
    bool is_slow;        /* a part is one game, dealt from `waiting` */
    Picks waiting;
    size_t dealt;
    const Task *task;
    Buffer made; /* by the task, of stored tallies, for the next part */
} DatabaseSource;

typedef struct DatabasePart {
    Picks picks;
    Buffer made;
} DatabasePart;

static void close_database(void *state) {
    DatabaseSource *source = state;
    search_close(source->search);
    database_close(&source->database);
    free(source->waiting.items);
    buffer_free(&source->made);
    free(source);
}

/* Whether the scan itself has to look at each game that the task gets. */
static bool sees_every_game(const Scan *scan) {
    return scan->limit != UINT64_MAX || scan->invalid != INVALID_KEEP;
}

static bool take_tally(void *state, const MoveTally *tally, Error *error) {
    DatabaseSource *source = state;
    return source->task->tally(source->task->context, tally, &source->made, error) &&
           buffer_check(&source->made, error);
}

static bool start_search(DatabaseSource *source, const Scan *scan, const Task *task,
                         Stretch stretch, Error *error) {
    uint64_t games = source->database.catalog.numbers;
    SearchOptions options = {
        .query = scan->query,
        .hints = scan->hints,
        .begin = stretch.begin ? share_of(games, stretch.begin, stretch.size) : 0,
        .end = share_of(games, stretch.end, stretch.size),
        .wants_strays = task->stray != NULL,
        .cuts_games = scan->invalid == INVALID_TRUNCATE,
        .tallies = {sees_every_game(scan) || scan->query ? NULL : task->tally_position, take_tally,
                    source},
    };
    if (!sees_every_game(scan))
        options.columns = task->columns;
    if (!shortcuts_without(getenv("PGNQ_NO_INDEX"), &options.shortcuts, error))
        return error_prefix(error, "PGNQ_NO_INDEX");
    source->task = task;
    source->counts_partial = stretch.begin == 0 && scan_reads_in_part(scan, task);
    source->size = stretch.size;
    source->is_slow = task->slow && !task->stray;
    source->search = search_open(&source->database, &options, error);
    return source->search != NULL;
}

static void *open_database(const Scan *scan, const Task *task, const Input *input, Stretch stretch,
                           Error *error) {
    DatabaseSource *source = calloc(1, sizeof *source);
    if (!source) {
        error_memory(error);
        return NULL;
    }
    if (database_open(&source->database, input->database_path, input->name, error) &&
        start_search(source, scan, task, stretch, error))
        return source;
    close_database(source);
    return NULL;
}

static Step deal_game(DatabaseSource *source, Picks *picks, Error *error) {
    Picks *waiting = &source->waiting;
    while (source->dealt == waiting->count) {
        Step step = search_next(source->search, waiting, error);
        if (step != STEP_GO_ON)
            return step;
        source->dealt = 0;
    }
    Pick *items = array_grow(picks->items, &picks->capacity, 1, sizeof *items);
    if (!items) {
        error_memory(error);
        return STEP_FAILED;
    }
    items[0] = waiting->items[source->dealt++];
    *picks =
        (Picks){.group = waiting->group, .items = items, .count = 1, .capacity = picks->capacity};
    return STEP_GO_ON;
}

static Step take_group(void *state, void **taken, uint64_t *done, Error *error) {
    DatabaseSource *source = state;
    if (!provide(taken, sizeof(DatabasePart), error))
        return STEP_FAILED;
    DatabasePart *part = *taken;
    Picks *picks = &part->picks;
    Step step = source->is_slow ? deal_game(source, picks, error)
                                : search_next(source->search, picks, error);
    uint64_t numbers = source->database.catalog.numbers;
    uint64_t behind =
        step == STEP_GO_ON ? segment_number(picks->group.segment, picks->group.index) - 1 : numbers;
    *done = share_of(source->size, behind, numbers);
    buffer_free(&part->made);
    part->made = source->made;
    source->made = (Buffer){0};
    if (step != STEP_END || part->made.size == 0)
        return step;
    picks->count = 0;
    picks->has_strays = false;
    return STEP_GO_ON;
}

static bool has_few_picks(const void *state, const void *part) {
    enum { FEW_PICKS = 128 };
    const DatabaseSource *source = state;
    return !source->is_slow && ((const DatabasePart *)part)->picks.count <= FEW_PICKS;
}

static Text made_of_tallies(const void *part) {
    return buffer_text(&((const DatabasePart *)part)->made);
}

static bool prepare_group(void *state, void *part, void **thread, size_t *count, Error *error) {
    const DatabaseSource *source = state;
    Picks *picks = &((DatabasePart *)part)->picks;
    bool prepared = provide(thread, sizeof(GameReader), error) &&
                    search_refine(source->search, picks, *thread, error);
    *count = prepared ? picks->count : 0;
    return prepared;
}

static ItemKind pick_item(void *state, void *part, void *thread, size_t index, Game *game) {
    (void)state;
    const Picks *picks = &((const DatabasePart *)part)->picks;
    PickKind kind = picks->items[index].kind;
    picks_load(picks, index, thread, game);
    return kind == PICK_STRAY ? ITEM_STRAY : kind == PICK_MATCH ? ITEM_MATCH : ITEM_GAME;
}

static void add_stored(const void *state, ScanTotals *totals) {
    const DatabaseSource *source = state;
    totals->stored += source->database.catalog.totals.games;
    totals->partial += source->counts_partial ? source->database.catalog.totals.invalid : 0;
}

static void free_part(void *state) {
    DatabasePart *part = state;
    if (!part)
        return;
    free(part->picks.items);
    buffer_free(&part->made);
    free(part);
}

static void free_reader(void *thread) {
    if (thread)
        game_reader_free(thread);
    free(thread);
}

const SourceKind database_source = {
    .open = open_database,
    .take = take_group,
    .is_light = has_few_picks,
    .prepare = prepare_group,
    .made = made_of_tallies,
    .item = pick_item,
    .add_unseen = add_stored,
    .close = close_database,
    .free_part = free_part,
    .free_thread = free_reader,
};
