#include "db/search/search.h"

#include "base/array.h"
#include "db/index/columns.h"
#include "db/index/index_table.h"
#include "db/search/board_filter.h"
#include "db/search/hash_filter.h"
#include "db/search/move_filter.h"
#include "query/hints.h"

/* The cheapest first. */
static const GameFilter *const filters[] = {&home_pawn_filter, &move_filter, &board_filter,
                                            &hash_filter};

enum { FIRST_FILTER_BIT = 16 };

Shortcuts shortcut_named(Text name) {
    for (size_t i = 0; index_at(i); i++)
        if (text_is(name, index_at(i)->name))
            return 1U << i;
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        if (text_is(name, filters[i]->name))
            return 1U << (FIRST_FILTER_BIT + i);
    return 0;
}

bool shortcuts_without(const char *list, Shortcuts *shortcuts, Error *error) {
    *shortcuts = list && strcmp(list, "all") == 0 ? 0 : ALL_SHORTCUTS;
    Text rest = text_of(list && *shortcuts ? list : "");
    for (Text name; text_next_field(&rest, ',', &name);) {
        if (!shortcut_named(name))
            return error_set(error, ERROR_USAGE, "no index is called \"%.*s\"; see pgnq-db(5)",
                             TEXT_ARGS(name));
        *shortcuts &= ~shortcut_named(name);
    }
    return true;
}

/* What is left to read of one segment. */
typedef struct Selection {
    const Segment *segment;
    Candidates candidates;
    size_t first; /* the games whose numbers the search is for */
    size_t end;
    bool is_counted; /* its stored tallies have stood in for all of them */
} Selection;

struct Search {
    const Database *database;
    SearchOptions options;
    Matcher *matcher;
    void *filter_states[COUNT_OF(filters)]; /* NULL for those of no use */
    unsigned unfiltered; /* LineFlag bits of the games that no prefilter can judge */
    bool has_filters;

    bool has_begun;
    Picks patched; /* from all patches, by number */
    size_t next_patched;
    size_t next_segment;
    Selection selection; /* whose groups are being gone through */
    size_t next_group;
};

static bool compile_filters(Search *search, Error *error) {
    const Query *query = search->options.query;
    search->unfiltered = LINE_NO_START | (query_options(query)->variations ? LINE_VARIATIONS : 0);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (!(search->options.shortcuts >> (FIRST_FILTER_BIT + i) & 1))
            continue;
        void *state = calloc(1, filters[i]->state_size);
        if (!state)
            return error_memory(error);
        if (filters[i]->compile(state, query_root(query)))
            search->filter_states[i] = state;
        else
            free(state);
        search->has_filters |= search->filter_states[i] != NULL;
    }
    return true;
}

Search *search_open(const Database *database, const SearchOptions *options, Error *error) {
    Search *search = calloc(1, sizeof *search);
    if (!search) {
        error_memory(error);
        return NULL;
    }
    search->database = database;
    search->options = *options;
    if (!options->query)
        return search;
    if (query_options(options->query)->unplanned)
        search->options.shortcuts = 0;
    if (compile_filters(search, error) && (search->matcher = matcher_create(options->query, error)))
        return search;
    search_close(search);
    return NULL;
}

void search_close(Search *search) {
    if (!search)
        return;
    matcher_free(search->matcher);
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        free(search->filter_states[i]);
    free(search->patched.items);
    candidates_free(&search->selection.candidates);
    free(search);
}

/* Selecting the games of a segment. */

static bool may_use(const Search *search, const IndexKind *index) {
    return search->options.shortcuts & shortcut_named(text_of(index->name));
}

static bool is_possible(const Selection *selection, size_t game) {
    return game >= selection->first && game < selection->end &&
           !segment_has_lost(selection->segment, game) &&
           (!selection->candidates.possible || game_set_has(selection->candidates.possible, game));
}

/* Of the word's games, those from `game` on. */
static GameWord word_from(size_t word, size_t game) {
    return game <= 64 * word ? UINT64_MAX : game < 64 * word + 64 ? UINT64_MAX << game % 64 : 0;
}

/* Offers the known matches to the taker of columns. Those that it takes are no candidates. */
static bool offer_columns(const Search *search, const Planner *planner, Selection *selection) {
    const Segment *segment = selection->segment;
    Candidates *candidates = &selection->candidates;
    GameWord *games = NULL;
    if (search->options.query && !candidates->certain)
        return true;
    if (!planner_make_set(planner, &games))
        return false;
    size_t words = game_set_words(segment_games(segment));
    for (size_t i = 0; i < words; i++)
        games[i] = word_from(i, selection->first) & ~word_from(i, selection->end) &
                   (search->options.query ? candidates->certain[i] : UINT64_MAX) &
                   (segment->gone ? ~segment->gone[i] : UINT64_MAX);
    const ColumnTaker *taker = &search->options.columns;
    bool taken = false;
    bool done = taker->take(taker->context, &(ColumnBatch){segment, games, !planner->cuts_games},
                            &taken, planner->error);
    for (size_t i = 0; taken && i < words; i++)
        games[i] = ~games[i] & (candidates->possible ? candidates->possible[i] : UINT64_MAX);
    free(taken ? candidates->possible : games);
    candidates->possible = taken ? games : candidates->possible;
    return done;
}

static bool select_games(const Search *search, const Segment *segment, Selection *selection,
                         Error *error) {
    const SearchOptions *options = &search->options;
    const Query *query = options->query;
    candidates_free(&selection->candidates);
    *selection =
        (Selection){.segment = segment,
                    .first = segment_seek(segment, options->begin + 1),
                    .end = options->end == UINT64_MAX ? segment_games(segment)
                                                      : segment_seek(segment, options->end + 1)};
    if (selection->first >= selection->end)
        return true;
    if (options->tallies.position && may_use(search, &move_stats_index) &&
        selection->end - selection->first == segment_games(segment) &&
        !move_stats_find(segment, &options->tallies, &selection->is_counted, error))
        return false;
    if (selection->is_counted)
        return true;
    Planner planner = {segment, query ? query_options(query) : NULL, search->matcher,
                       options->cuts_games, error};
    /* The hints are to tell of a tag that no game has, though they see only some games. */
    if (hints_want_tags(options->hints) && !column_index_note_tags(segment, options->hints, error))
        return false;
    return (!query || plan_condition(&planner, options->shortcuts, query_root(query),
                                     &selection->candidates)) &&
           (!options->columns.take || !may_use(search, &column_index) ||
            offer_columns(search, &planner, selection));
}

/* Picking them in order. */

static bool reserve(Picks *picks, size_t count, Error *error) {
    Pick *items = array_grow(picks->items, &picks->capacity, count, sizeof *items);
    if (items)
        picks->items = items;
    return items || error_memory(error);
}

/* Appends what the selection has from `game` up to `end`. */
static bool pick_games(const Selection *selection, size_t game, size_t end, Picks *picks,
                       Error *error) {
    const Candidates *candidates = &selection->candidates;
    if (!reserve(picks, picks->count + (end - game), error))
        return false;
    for (; !selection->is_counted && game < end; game++) {
        if (candidates->possible && (game = game_set_next(candidates->possible, game, end)) >= end)
            break;
        bool is_certain = candidates->certain && game_set_has(candidates->certain, game);
        if (is_possible(selection, game))
            picks->items[picks->count++] = (Pick){selection->segment, (uint32_t)game,
                                                  is_certain ? PICK_MATCH : PICK_CANDIDATE};
    }
    return true;
}

static uint64_t number_of(const Pick *pick) {
    return segment_number(pick->segment, pick->index);
}

static int compare_numbers(const void *a, const void *b) {
    return (number_of(a) > number_of(b)) - (number_of(a) < number_of(b));
}

static bool pick_from_patches(Search *search, Error *error) {
    const Catalog *catalog = &search->database->catalog;
    Selection selection = {0};
    size_t patches = 0;
    bool picked = true;
    for (size_t i = 0; picked && i < catalog->count; i++) {
        const Segment *segment = &catalog->segments[i];
        patches += segment->numbers != NULL;
        picked = !segment->numbers ||
                 (select_games(search, segment, &selection, error) &&
                  pick_games(&selection, 0, segment_games(segment), &search->patched, error));
    }
    candidates_free(&selection.candidates);
    if (picked && patches > 1)
        qsort(search->patched.items, search->patched.count, sizeof(Pick), compare_numbers);
    return picked;
}

/* Merges in from the back the patches' games up to this number. */
static bool add_patched(Search *search, uint64_t last, Picks *picks, Error *error) {
    size_t first = search->next_patched;
    const Pick *patched = search->patched.items;
    while (search->next_patched < search->patched.count &&
           number_of(&patched[search->next_patched]) <= last)
        search->next_patched++;
    size_t own = picks->count;
    picks->count += search->next_patched - first;
    if (!reserve(picks, picks->count, error))
        return false;
    for (size_t next = search->next_patched, to = picks->count; next-- > first;) {
        while (own && number_of(&picks->items[own - 1]) > number_of(&patched[next]))
            picks->items[--to] = picks->items[--own];
        picks->items[--to] = patched[next];
    }
    return true;
}

static bool pick_group(Search *search, Picks *picks, Error *error) {
    const Selection *selection = &search->selection;
    const Segment *segment = selection->segment;
    size_t first = segment->group_starts[search->next_group++];
    size_t end = segment->group_starts[search->next_group];
    picks->group = (GamePlace){segment, first};
    picks->count = 0;
    picks->has_strays = search->options.wants_strays && segment->totals.strays &&
                        first < selection->end && end > selection->first;
    return pick_games(selection, first, end, picks, error) &&
           add_patched(search, segment_number(segment, end - 1), picks, error);
}

static Step next_picks(Search *search, Picks *picks, Error *error) {
    const Catalog *catalog = &search->database->catalog;
    if (!search->has_begun && !pick_from_patches(search, error))
        return STEP_FAILED;
    search->has_begun = true;
    for (;;) {
        while (search->selection.segment &&
               search->next_group < search->selection.segment->group_count) {
            if (!pick_group(search, picks, error))
                return STEP_FAILED;
            if (picks->count || picks->has_strays)
                return STEP_GO_ON;
        }
        if (search->next_segment == catalog->count)
            return STEP_END;
        const Segment *segment = &catalog->segments[search->next_segment++];
        if (segment->numbers)
            continue;
        search->next_group = 0;
        if (!select_games(search, segment, &search->selection, error))
            return STEP_FAILED;
    }
}

Step search_next(Search *search, Picks *picks, Error *error) {
    Step step = next_picks(search, picks, error);
    if (step == STEP_FAILED)
        error_format_prefix(error, "%s", search->database->name);
    return step;
}

/* Refining them. */

static Answer judge(const Search *search, StoredLine line) {
    Answer answer = ANSWER_MAYBE;
    for (size_t i = 0; i < COUNT_OF(filters) && answer == ANSWER_MAYBE; i++)
        if (search->filter_states[i])
            answer = filters[i]->judge(search->filter_states[i], line);
    return answer;
}

static bool apply_filters(const Search *search, Picks *picks, GameReader *reader, Error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < picks->count; i++) {
        Pick pick = picks->items[i];
        if (pick.kind == PICK_CANDIDATE) {
            StoredLine line;
            if (!game_reader_line(reader, (GamePlace){pick.segment, pick.index}, &line, error))
                return false;
            Answer answer = line_has(line, search->unfiltered) ? ANSWER_MAYBE : judge(search, line);
            if (answer == ANSWER_NO)
                continue;
            pick.kind = answer == ANSWER_YES ? PICK_MATCH : PICK_CANDIDATE;
        }
        picks->items[kept++] = pick;
    }
    picks->count = kept;
    return true;
}

/* A stray goes with the game after it, or at the end of a group with the last one. */
static bool takes_stray(const Search *search, const Group *group, size_t index) {
    size_t game = group->first + min_size(group->strays[index].games_before, group->games - 1);
    uint64_t number = segment_number(group->segment, game);
    return number > search->options.begin && number <= search->options.end;
}

/* Merges them in from the back. */
static bool add_strays(const Search *search, Picks *picks, Group *group, Error *error) {
    if (!group_need(group, LAYER_FINDINGS, error))
        return false;
    size_t games = picks->count;
    for (size_t i = 0; i < group->stray_count; i++)
        picks->count += takes_stray(search, group, i);
    if (!reserve(picks, picks->count, error))
        return false;
    uint64_t first = segment_number(group->segment, group->first);
    for (size_t stray = group->stray_count, to = picks->count; stray-- > 0;) {
        if (!takes_stray(search, group, stray))
            continue;
        while (games &&
               number_of(&picks->items[games - 1]) >= first + group->strays[stray].games_before)
            picks->items[--to] = picks->items[--games];
        picks->items[--to] = (Pick){group->segment, (uint32_t)stray, PICK_STRAY};
    }
    return true;
}

bool search_refine(const Search *search, Picks *picks, GameReader *reader, Error *error) {
    return ((!search->has_filters || apply_filters(search, picks, reader, error)) &&
            (!picks->has_strays ||
             add_strays(search, picks, game_reader_group(reader, picks->group), error))) ||
           error_prefix(error, "%s", search->database->name);
}

void picks_load(const Picks *picks, size_t index, GameReader *reader, Game *game) {
    Pick pick = picks->items[index];
    if (pick.kind == PICK_STRAY)
        group_stray(game_reader_group(reader, picks->group), pick.index, game);
    else
        game_reader_load(reader, (GamePlace){pick.segment, pick.index}, game);
}
