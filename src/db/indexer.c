#include "db/indexer.h"

#include <stdlib.h>

#include "base/array.h"
#include "db/jobs.h"
#include "db/popular.h"

enum {
    RUN_GAMES = 4096,
    FILTER_SPARE_BITS = 6, /* one key in 64 passes by chance, and the filter stays in the cache */
    BLOCK_POSTINGS = 4096,
    MATERIAL_BLOCK_POSTINGS = 16384, /* these lists are long, and a search wants many */
};

typedef struct Indexer {
    SegmentWriter *writer;
    const IndexedGames *games;
    size_t threads;
    size_t run_count;
    PostingRun *runs;          /* of pawns, and then of placements */
    PostingRun *material_runs; /* in the same allocation */
    PieceKeys keys;
    CommonFilter filter;
} Indexer;

typedef struct Collected {
    Posting *items;
    size_t count;
    size_t capacity;
} Collected;

typedef struct Scratch {
    Collected postings;
    Collected material;
} Scratch;

static void free_scratch(void *state) {
    Scratch *scratch = state;
    free(scratch->postings.items);
    free(scratch->material.items);
}

/* Room for a posting at each position of the line, and one more. */
static bool make_room(Collected *collected, StoredLine line) {
    Posting *items = array_grow(collected->items, &collected->capacity,
                                collected->count + line.rest.size + 2, sizeof *items);
    if (items)
        collected->items = items;
    return items != NULL;
}

/* Each ply is written down, and the next overwrites it unless it differs: no branch could guess. */
static void collect_changes(const PieceKeys *table, Scratch *scratch, StoredLine line,
                            size_t game) {
    Position start;
    Board board;
    Cursor in = board_open(&board, line, &start);
    Posting *pawns = scratch->postings.items + scratch->postings.count;
    Posting *first = scratch->material.items + scratch->material.count;
    Posting *material = first;
    KeyPair keys = keys_at_start(table, line, &start);
    Census census = line_has(line, LINE_OWN_START) ? census_of(&start) : CENSUS_AT_START;
    bool is_known = census != CENSUS_UNKNOWN;
    Color turn = start.turn;
    for (size_t ply = 0;; ply++, turn = opposite(turn)) {
        *pawns = posting_of(pawns_key(keys), game, ply);
        *material = posting_of(census_key(census), game, 0);
        if (!cursor_left(&in))
            break;
        Change change;
        KeyPair difference = keys_play(table, &board, &in, turn, &change);
        keys ^= difference;
        pawns += pawns_key(difference) != 0;
        Census before = census;
        census -= census_unit(opposite(turn), change.taken);
        if (UNLIKELY(change.placed != change.moved)) {
            census += census_unit(turn, change.placed) - census_unit(turn, change.moved);
            is_known &= !census_overflows(census, turn, change.placed);
        }
        material += census != before;
    }
    if (!is_known) {
        material = first;
        *material = posting_of(census_key(CENSUS_UNKNOWN), game, 0);
    }
    scratch->material.count = (size_t)(material - scratch->material.items) + 1;
    scratch->postings.count = (size_t)(pawns - scratch->postings.items) + 1;
}

static bool collect_game(const PieceKeys *table, Scratch *scratch, StoredLine line, size_t game) {
    if (!make_room(&scratch->postings, line) || !make_room(&scratch->material, line))
        return false;
    if (line_has(line, LINE_NO_START))
        scratch->material.items[scratch->material.count++] =
            posting_of(census_key(CENSUS_UNKNOWN), game, 0);
    else
        collect_changes(table, scratch, line, game);
    return true;
}

static size_t run_end(const Indexer *indexer, size_t run) {
    return min_size((run + 1) * RUN_GAMES, indexer->games->count);
}

static bool fill_run(PostingRun *run, Collected *collected, Error *error) {
    size_t count = collected->count;
    collected->count = 0;
    return posting_run_fill(run, collected->items, count, error);
}

static bool collect_structures(void *context, size_t run, void *state, Buffer *out, Error *error) {
    (void)out;
    const Indexer *indexer = context;
    Scratch *scratch = state;
    for (size_t game = run * RUN_GAMES; game < run_end(indexer, run); game++)
        if (!collect_game(&indexer->keys, scratch, indexed_line(indexer->games, game), game))
            return error_memory(error);
    return fill_run(&indexer->runs[run], &scratch->postings, error) &&
           fill_run(&indexer->material_runs[run], &scratch->material, error);
}

static void collect_common(const Indexer *indexer, Collected *collected, StoredLine line,
                           size_t game) {
    Position start;
    Board board;
    Cursor in = board_open(&board, line, &start);
    CommonFilter filter = indexer->filter;
    KeyPair keys = keys_at_start(&indexer->keys, line, &start);
    Posting *posting = collected->items + collected->count;
    Color turn = start.turn;
    for (size_t ply = 0, reach = filter.reach[game]; ply < reach; ply++, turn = opposite(turn)) {
        *posting = posting_of(placement_key(keys), game, ply);
        posting += filter_passes(&filter, pawns_key(keys));
        if (!cursor_left(&in))
            break;
        Change change;
        keys ^= keys_play(&indexer->keys, &board, &in, turn, &change);
    }
    collected->count = (size_t)(posting - collected->items);
}

static bool collect_placements(void *context, size_t run, void *state, Buffer *out, Error *error) {
    (void)out;
    const Indexer *indexer = context;
    Scratch *scratch = state;
    for (size_t game = run * RUN_GAMES; game < run_end(indexer, run); game++) {
        StoredLine line = indexed_line(indexer->games, game);
        if (!make_room(&scratch->postings, line))
            return error_memory(error);
        collect_common(indexer, &scratch->postings, line, game);
    }
    return fill_run(&indexer->runs[run], &scratch->postings, error);
}

static void free_filter(CommonFilter *filter) {
    free(filter->bits);
    free(filter->reach);
}

/* Writes `runs`, and leaves the filter of their common keys. */
static bool write_hashed(Indexer *indexer, const char *section, uint32_t threshold,
                         unsigned bundle_bits, Error *error) {
    PostingsPlan plan = {.section = section,
                         .games = indexer->games->count,
                         .block_postings = BLOCK_POSTINGS,
                         .common = threshold,
                         .bundle_bits = bundle_bits,
                         .threads = indexer->threads};
    CommonKeys common;
    bool written =
        postings_write(indexer->writer, &plan, indexer->runs, indexer->run_count, &common, error);
    size_t count = common.keys.size / sizeof(KeyCount);
    unsigned bits = (unsigned)min_size(common.key_bits, floor_log2(count + 1) + FILTER_SPARE_BITS);
    CommonFilter *filter = &indexer->filter;
    free_filter(filter);
    *filter = (CommonFilter){calloc(game_set_words((size_t)1 << bits), sizeof(GameWord)),
                             KEY_BITS - bits, common.reach};
    const KeyCount *keys = (const void *)common.keys.data;
    for (size_t i = 0; filter->bits && i < count; i++)
        game_set_add(filter->bits, keys[i].key >> filter->shift);
    buffer_free(&common.keys);
    return written && (filter->bits || error_memory(error));
}

static bool write_material(const Indexer *indexer, Error *error) {
    PostingsPlan plan = {.section = SECTION_MATERIAL,
                         .games = indexer->games->count,
                         .block_postings = MATERIAL_BLOCK_POSTINGS,
                         .common = 1,
                         .whole_keys = true,
                         .threads = indexer->threads};
    CommonKeys common;
    bool written = postings_write(indexer->writer, &plan, indexer->material_runs,
                                  indexer->run_count, &common, error);
    Buffer block = {0};
    const KeyCount *keys = (const void *)common.keys.data;
    for (size_t i = 0; i < common.keys.size / sizeof *keys; i++) {
        put_number(&block, keys[i].key - (i ? keys[i - 1].key : 0));
        put_number(&block, keys[i].games);
    }
    written = written && buffer_check(&block, error) &&
              segment_add_block(indexer->writer, buffer_text(&block), error);
    segment_end_section(indexer->writer, SECTION_MATERIAL_KEYS, 0);
    buffer_free(&block);
    buffer_free(&common.keys);
    return written;
}

static bool write_all(Indexer *indexer, Thresholds thresholds, Error *error) {
    Jobs jobs = {indexer,      indexer->run_count, sizeof(Scratch),
                 free_scratch, collect_structures, NULL};
    if (!jobs_run(&jobs, indexer->threads, error) || !write_material(indexer, error) ||
        !write_hashed(indexer, SECTION_PAWNS, thresholds.common_pawns, thresholds.bundle_bits,
                      error))
        return false;
    jobs.work = collect_placements;
    return jobs_run(&jobs, indexer->threads, error) &&
           write_hashed(indexer, SECTION_PLACEMENTS, thresholds.popular, thresholds.bundle_bits,
                        error) &&
           popular_write(indexer->writer, indexer->games, &indexer->keys, &indexer->filter,
                         thresholds.popular, indexer->threads, error);
}

static void fill_key_table(PieceKeys *table) {
    for (Color color = WHITE; color <= BLACK; color++)
        for (PieceType type = PAWN; type <= KING; type++)
            for (unsigned square = 0; square < SQUARE_COUNT; square++)
                table->pieces[color][type][square] = piece_keys(color, type, (Square)square);
    table->at_start = position_keys(position_start());
}

bool indexer_write(SegmentWriter *writer, const IndexedGames *games, Thresholds thresholds,
                   size_t threads, Error *error) {
    Indexer indexer = {.writer = writer, .games = games, .threads = threads};
    fill_key_table(&indexer.keys);
    indexer.run_count = (games->count + RUN_GAMES - 1) / RUN_GAMES;
    indexer.runs = calloc(2 * indexer.run_count, sizeof *indexer.runs);
    if (!indexer.runs)
        return error_memory(error);
    indexer.material_runs = indexer.runs + indexer.run_count;
    bool written = write_all(&indexer, thresholds, error);
    for (size_t i = 0; i < 2 * indexer.run_count; i++)
        free(indexer.runs[i].postings);
    free(indexer.runs);
    free_filter(&indexer.filter);
    return written;
}
