#include "db/builder.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/array.h"
#include "db/column.h"
#include "db/group.h"
#include "db/jobs.h"

enum {
    GROUP_SIZE = 2 << 20, /* bytes of records, past which a group ends early */
    BATCH_SIZE_LIMIT = 64 << 20,
    SEGMENT_LINES_LIMIT = 1 << 28, /* bytes; keeps every count of postings within 32 bits */
    MEMORY_A_PLY = 9,              /* a posting, and room to sort it */
    MEMORY_A_GAME = 48,
    MEMORY_A_NAME = 64,
};

struct Builder {
    BuildOptions options;
    SegmentWriter writer;
    Totals added;

    /* Records wait here until there are enough groups for every thread. */
    Buffer batch;
    size_t *group_ends;
    size_t group_count;
    size_t group_capacity;
    size_t open_games; /* in the group after those */

    /* Of the segment. */
    Totals totals;
    Buffer group_sizes;
    IndexedGames games;
    Columns columns;
    Dictionary tag_names;
    size_t column_memory;
    size_t tag_name_memory;
};

/* Each stage frees what the next one needs. Handing it back to the system in between would mean
 * having every page cleared again. */
static void keep_freed_memory(uint64_t memory) {
#ifdef __GLIBC__
    (void)mallopt(M_MMAP_THRESHOLD, (int)min_size(memory / 256, 32 << 20));
    (void)mallopt(M_TRIM_THRESHOLD, (int)min_size(memory / 4, 1 << 30));
#endif
    (void)memory;
}

Builder *builder_create(Store *store, Text catalog, const BuildOptions *options, Error *error) {
    Builder *builder = calloc(1, sizeof *builder);
    if (!builder) {
        error_memory(error);
        return NULL;
    }
    keep_freed_memory(options->memory);
    builder->options = *options;
    builder->writer.store = store;
    buffer_add_text(&builder->writer.catalog, catalog);
    return builder;
}

void builder_free(Builder *builder) {
    if (!builder)
        return;
    buffer_free(&builder->writer.catalog);
    buffer_free(&builder->writer.sections);
    buffer_free(&builder->batch);
    free(builder->group_ends);
    buffer_free(&builder->group_sizes);
    buffer_free(&builder->games.lines);
    free(builder->games.items);
    columns_free(&builder->columns);
    dictionary_free(&builder->tag_names);
    free(builder);
}

static size_t group_start(const Builder *builder, size_t group) {
    return group ? builder->group_ends[group - 1] : 0;
}

static bool pack_group(void *context, size_t group, void *scratch, Buffer *out, Error *error) {
    const Builder *builder = context;
    GroupWriter *writer = scratch;
    const char *batch = builder->batch.data;
    Text records =
        text_between(batch + group_start(builder, group), batch + builder->group_ends[group]);
    if (!group_write(writer, records, out, error))
        return false;
    for (size_t i = 0; i < writer->tags.names.count; i++)
        put_text(out, writer->tags.names.keys[i]);
    return true;
}

static bool store_group(void *context, Text out, Error *error) {
    Builder *builder = context;
    Cursor in = cursor_of(out);
    for (size_t layer = 0; layer < LAYER_COUNT; layer++)
        if (!segment_add_block(&builder->writer, take_text(&in), error))
            return false;
    while (cursor_left(&in)) {
        Text name = take_text(&in);
        size_t known = builder->tag_names.count;
        size_t number = 0;
        if (!dictionary_add(&builder->tag_names, name, &number))
            return error_memory(error);
        builder->tag_name_memory += number == known ? name.size + MEMORY_A_NAME : 0;
    }
    return true;
}

static void free_group_writer(void *scratch) {
    group_writer_free(scratch);
}

/* No group is open. */
static bool write_batch(Builder *builder, Error *error) {
    Jobs jobs = {builder,           builder->group_count, sizeof(GroupWriter),
                 free_group_writer, pack_group,           store_group};
    bool written = buffer_check(&builder->batch, error) &&
                   jobs_run(&jobs, builder->options.threads, error) &&
                   columns_settle(&builder->columns, builder->options.threads, error);
    builder->column_memory = columns_memory(&builder->columns);
    builder->group_count = 0;
    buffer_clear(&builder->batch);
    return written;
}

static bool end_group(Builder *builder, Error *error) {
    size_t *ends = array_grow(builder->group_ends, &builder->group_capacity,
                              builder->group_count + 1, sizeof *ends);
    if (!ends)
        return error_memory(error);
    builder->group_ends = ends;
    ends[builder->group_count++] = builder->batch.size;
    put_number(&builder->group_sizes, builder->open_games);
    builder->open_games = 0;
    return true;
}

/* Writes a section of one block, and empties that. */
static bool write_single(Builder *builder, const char *name, Buffer *block, Error *error) {
    bool written = buffer_check(block, error) &&
                   segment_add_block(&builder->writer, buffer_text(block), error);
    segment_end_section(&builder->writer, name, 0);
    buffer_clear(block);
    return written;
}

static bool end_segment(Builder *builder, Error *error) {
    if (!write_batch(builder, error))
        return false;
    SegmentWriter *writer = &builder->writer;
    const BuildOptions *options = &builder->options;
    segment_end_section(writer, SECTION_GAMES, 0);
    for (size_t i = 0; i < builder->tag_names.count; i++)
        put_text(&builder->batch, builder->tag_names.keys[i]);
    bool written = write_single(builder, SECTION_GROUPS, &builder->group_sizes, error) &&
                   write_single(builder, SECTION_TAG_NAMES, &builder->batch, error) &&
                   columns_write(&builder->columns, writer, options->threads, error);
    columns_free(&builder->columns);
    dictionary_free(&builder->tag_names);
    builder->column_memory = builder->tag_name_memory = 0;
    written =
        written &&
        indexer_write(writer, &builder->games, options->thresholds, options->threads, error) &&
        segment_end(writer, builder->totals, error);
    buffer_clear(&builder->games.lines);
    builder->games.count = 0;
    totals_add(&builder->added, builder->totals);
    builder->totals = (Totals){0};
    return written;
}

/* A quarter of the memory is left for the batch, the reading of the input and the allocator. */
static bool segment_is_full(const Builder *builder) {
    uint64_t memory = builder->games.lines.size + builder->totals.plies * MEMORY_A_PLY +
                      builder->totals.games * MEMORY_A_GAME + builder->column_memory +
                      builder->tag_name_memory;
    return memory >= builder->options.memory / 4 * 3 ||
           builder->totals.games == SEGMENT_GAME_LIMIT ||
           builder->games.lines.size + builder->tag_name_memory >= SEGMENT_LINES_LIMIT;
}

/* A group ends only when a game is about to start the next, so that none is without games. */
static bool make_room_for_game(Builder *builder, Error *error) {
    const BuildOptions *options = &builder->options;
    if (builder->open_games == 0)
        return true;
    if (segment_is_full(builder))
        return end_group(builder, error) && end_segment(builder, error);
    if (builder->open_games < options->group_games &&
        builder->batch.size - group_start(builder, builder->group_count) < GROUP_SIZE)
        return true;
    /* By memory alone, so that the file is the same at any thread count. */
    bool batch_is_full = builder->batch.size >= min_size(options->memory / 128, BATCH_SIZE_LIMIT);
    return end_group(builder, error) && (!batch_is_full || write_batch(builder, error));
}

static bool add_game(Builder *builder, const Record *record, Error *error) {
    IndexedGames *games = &builder->games;
    IndexedGame *items =
        array_grow(games->items, &games->capacity, games->count + 1, sizeof *items);
    if (!items)
        return error_memory(error);
    games->items = items;
    buffer_add_text(&games->lines, record->fields[RECORD_LINE]);
    items[games->count++] = (IndexedGame){(uint32_t)games->lines.size, record->outcome};
    builder->open_games++;
    builder->totals.games++;
    builder->totals.plies += record->plies;
    builder->totals.invalid += line_has(line_of(record->fields[RECORD_LINE]), LINE_INVALID);
    columns_add(&builder->columns, record->fields[RECORD_COLUMNS]);
    return buffer_check(&games->lines, error);
}

bool builder_add(Builder *builder, Text records, Error *error) {
    for (Record record; record_next(&records, &record);) {
        if (!record.is_game)
            builder->totals.strays++;
        else if (!make_room_for_game(builder, error) || !add_game(builder, &record, error))
            return false;
        buffer_add_text(&builder->batch, record.whole);
    }
    return buffer_check(&builder->batch, error);
}

bool builder_finish(Builder *builder, Error *error) {
    if (builder->open_games && !(end_group(builder, error) && end_segment(builder, error)))
        return false;
    return buffer_check(&builder->writer.catalog, error) &&
           store_publish(builder->writer.store, buffer_text(&builder->writer.catalog), error);
}

Totals builder_added(const Builder *builder) {
    return builder->added;
}
