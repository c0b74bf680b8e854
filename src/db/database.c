#include "db/database.h"

#include "base/jobs.h"
#include "db/index/columns.h"
#include "db/index/index_table.h"

bool database_open(Database *database, const char *path, const char *name, Error *error) {
    *database = (Database){.name = strdup(name)};
    if (!database->name)
        return error_memory(error);
    database->store = store_open(path, error);
    return (database->store && catalog_read(&database->catalog, database->store, CATALOG_BLOCK,
                                            database->name, error)) ||
           error_prefix(error, "%s", name);
}

void database_close(Database *database) {
    store_close(database->store);
    catalog_free(&database->catalog);
    free(database->name);
    *database = (Database){0};
}

bool database_check_undo(const Database *database, Error *error) {
    return database->catalog.previous ||
           error_set(error, ERROR_FAILED, "%s: there is no change to take back", database->name);
}

DatabaseSummary database_summarize(const Database *database) {
    const Catalog *catalog = &database->catalog;
    DatabaseSummary summary = {.deleted = catalog->numbers - catalog->totals.games};
    for (size_t index = 0; index < catalog->count; index++) {
        const Segment *segment = &catalog->segments[index];
        for (size_t i = 0; i < segment->section_count; i++) {
            Section section = segment->sections[i];
            *(text_is(section.name, SECTION_GAMES) ? &summary.game_bytes : &summary.index_bytes) +=
                section.size;
        }
        if (column_index_is_stale(segment))
            summary.stale_games += segment->totals.games - segment->gone_totals.games;
    }
    return summary;
}

/* Checks one segment: a job for each section, and then one for each group. */
typedef struct Verifier {
    const Segment *segment;
    Totals found[2]; /* of all games, and of those that are gone */
} Verifier;

typedef struct VerifierThread {
    GameReader reader;
    Game game;
    Buffer block;
} VerifierThread;

static void close_thread(void *context, void *state) {
    (void)context;
    VerifierThread *thread = state;
    game_reader_free(&thread->reader);
    game_free(&thread->game);
    buffer_free(&thread->block);
}

static bool verify_section(const Segment *segment, Section section, Buffer *block, Error *error) {
    const IndexKind *index = index_of_section(section.name);
    for (size_t i = 0; !text_is(section.name, SECTION_GAMES) && i < section.blocks; i++)
        if (!store_read(segment->store, section.first + i, block, error))
            return false;
    return !index || index->verify(segment, section, error);
}

/* A game's failure names the database, as the caller will again. */
static bool load_whole(Game *game, Error *error) {
    game_need(game, GAME_CONTENT | GAME_FINDINGS | GAME_TEXT);
    Text cause = text_of(game->failure.message);
    return game->failure.kind == ERROR_NONE ||
           error_set(
               error, game->failure.kind, "%.*s",
               TEXT_ARGS(text_take(&cause, game->file) ? text_skip(cause, strlen(": ")) : cause));
}

static bool verify_group(const Segment *segment, size_t number, VerifierThread *thread,
                         Totals found[2], Error *error) {
    GamePlace place = {segment, segment->group_starts[number]};
    Group *group = game_reader_group(&thread->reader, place);
    Game *game = &thread->game;
    for (Layer layer = LAYER_LINES; layer < LAYER_COUNT; layer++)
        if (!group_need(group, layer, error))
            return false;
    for (; place.index < segment->group_starts[number + 1]; place.index++) {
        game_reader_load(&thread->reader, place, game);
        if (!load_whole(game, error))
            return false;
        Totals own = {1, !game->valid, game->plies, 0};
        totals_add(&found[0], own);
        if (segment_has_lost(segment, place.index))
            totals_add(&found[1], own);
    }
    for (; found[0].strays < group->stray_count; found[0].strays++) {
        group_stray(group, (size_t)found[0].strays, game);
        if (!load_whole(game, error))
            return false;
    }
    return true;
}

static bool verify_part(void *context, size_t job, void *state, Buffer *out, Error *error) {
    const Segment *segment = ((const Verifier *)context)->segment;
    VerifierThread *thread = state;
    Totals found[2] = {{0}, {0}};
    bool sound = job < segment->section_count
                     ? verify_section(segment, segment->sections[job], &thread->block, error)
                     : verify_group(segment, job - segment->section_count, thread, found, error);
    buffer_add_bytes(out, found, sizeof found);
    return sound;
}

static bool add_totals(void *context, Text out, Error *error) {
    (void)error;
    Totals found[2];
    memcpy(found, out.data, sizeof found);
    for (size_t i = 0; i < COUNT_OF(found); i++)
        totals_add(&((Verifier *)context)->found[i], found[i]);
    return true;
}

/* No earlier segment has a game under a number that a patch has in use. */
static bool verify_numbers(const Catalog *catalog, const Segment *segment, Error *error) {
    for (size_t game = 0; segment->numbers && game < segment_games(segment); game++) {
        GamePlace place;
        if (!segment_has_lost(segment, game) &&
            !(catalog_find(catalog, segment->numbers[game], &place) && place.segment == segment))
            return error_damaged(error, "two games have one number");
    }
    return true;
}

static bool verify_segment(const Segment *segment, size_t threads, Error *error) {
    Verifier verifier = {.segment = segment};
    Jobs jobs = {&verifier,
                 segment->section_count + segment->group_count,
                 sizeof(VerifierThread),
                 close_thread,
                 verify_part,
                 add_totals};
    const Totals stored[] = {segment->totals, segment->gone_totals};
    return jobs_run(&jobs, threads, error) &&
           (memcmp(verifier.found, stored, sizeof stored) == 0 ||
            error_damaged(error, "a segment's games do not add up to its totals"));
}

bool database_verify(const Database *database, size_t threads, Error *error) {
    const Catalog *catalog = &database->catalog;
    bool sound = true;
    for (size_t i = 0; sound && i < catalog->count; i++)
        sound = verify_segment(&catalog->segments[i], threads, error) &&
                verify_numbers(catalog, &catalog->segments[i], error);
    return (sound && store_check(database->store, error)) ||
           error_prefix(error, "%s", database->name);
}
