#include "db/index/column_draft.h"

#include <stdlib.h>

#include "base/jobs.h"

enum {
    RESULT_COLUMN = 0,
    NO_COLUMN = UINT8_MAX,
    TEXT_OVERHEAD = 64, /* bytes that a Dictionary takes for each, at worst */
    TEXTS_ALWAYS_KEPT = 8192,
    COLUMN_SIZE_LIMIT = 256 << 20,
};

static_assert(COLUMN_LIMIT <= (int)NO_COLUMN, "a byte names a column");

/* One group. Until its end, a cell holds a number in a Dictionary plus one, or 0 for no text. */

void group_columns_free(GroupColumns *columns) {
    for (size_t i = 0; i < COLUMN_LIMIT; i++) {
        buffer_free(&columns->items[i].room);
        buffer_free(&columns->items[i].texts);
    }
    dictionary_free(&columns->values);
    buffer_free(&columns->column_of_name);
    buffer_free(&columns->numbers);
}

static uint32_t *zeroed_numbers(Buffer *room, size_t count) {
    void *numbers = buffer_room(room, count * sizeof(uint32_t));
    return numbers ? memset(numbers, 0, count * sizeof(uint32_t)) : NULL;
}

static bool open_column(GroupColumns *columns, Text tag) {
    GroupColumn *column = &columns->items[columns->count++];
    column->tag = tag;
    column->is_ambiguous = false;
    return (column->cells = zeroed_numbers(&column->room, columns->games)) != NULL;
}

bool group_columns_begin(GroupColumns *columns, size_t games, size_t stored_values) {
    columns->games = games;
    columns->count = columns->next_game = 0;
    columns->lacks_tags = false;
    dictionary_clear(&columns->values);
    buffer_clear(&columns->column_of_name);
    while (columns->count < 1 + stored_values)
        if (!open_column(columns, (Text){0}))
            return false;
    return true;
}

/* Of a tag that pgnq knows, the first counts in any spelling. Of any other, the one spelled as in
 * the question does. */
static bool place_name(GroupColumns *columns, Text name) {
    size_t place = 0;
    while (place < columns->count && !text_equal_nocase(columns->items[place].tag, name))
        place++;
    if (name.size == 0 || place == COLUMN_LIMIT) {
        place = NO_COLUMN;
        columns->lacks_tags |= name.size > 0;
    } else if (place < columns->count) {
        columns->items[place].is_ambiguous |= tag_id(name) == TAG_OTHER;
    } else if (!open_column(columns, name)) {
        return false;
    }
    buffer_add_char(&columns->column_of_name, (char)place);
    return !columns->column_of_name.failed;
}

bool group_columns_add(GroupColumns *columns, const Record *record, const TagWriter *tags) {
    size_t game = columns->next_game++;
    assert(game < columns->games);
    columns->items[RESULT_COLUMN].cells[game] = record->facts.result + 1U;
    Cursor in = cursor_of(record->fields[RECORD_VALUES]);
    for (GroupColumn *column = &columns->items[RESULT_COLUMN + 1]; cursor_left(&in); column++) {
        assert(column < columns->items + columns->count && column->tag.size == 0);
        Text value = take_text(&in);
        /* Most values are rarely other than false, or missing. */
        size_t number = game > 0 ? (size_t)column->cells[game - 1] - 1 : SIZE_MAX;
        bool is_same =
            number < columns->values.count && keys_equal(columns->values.keys[number], value);
        if (value.size && !is_same && !dictionary_add(&columns->values, value, &number))
            return false;
        column->cells[game] = value.size ? (uint32_t)number + 1 : 0;
    }
    while (columns->column_of_name.size < tags->names.count)
        if (!place_name(columns, tags->names.keys[columns->column_of_name.size]))
            return false;
    /* Backwards, so that the first of two counts. */
    const TagCell *cells = (const void *)tags->cells.data;
    const uint8_t *column_of_name = (const uint8_t *)columns->column_of_name.data;
    for (size_t i = tags->cells.size / sizeof *cells; i-- > 0;)
        if (column_of_name[cells[i].name] != NO_COLUMN)
            columns->items[column_of_name[cells[i].name]].cells[game] = cells[i].value + 1;
    return true;
}

/* Numbers the texts that this column has, in the order they come. */
static bool renumber(GroupColumns *columns, GroupColumn *column, const Text *all, size_t count) {
    uint32_t *numbers = zeroed_numbers(&columns->numbers, count + 1);
    Text *texts = (void *)buffer_room(&column->texts, (columns->games + 2) * sizeof *texts);
    if (!numbers || !texts)
        return false;
    uint32_t *cells = column->cells;
    uint32_t distinct = numbers[0] = 1;
    texts[0] = (Text){0};
    for (size_t game = 0, games = columns->games; game < games; game++) {
        uint32_t cell = cells[game];
        if (!numbers[cell]) {
            texts[distinct] = all[cell - 1];
            numbers[cell] = ++distinct;
        }
        cells[game] = numbers[cell] - 1;
    }
    column->texts.size = distinct * sizeof *texts;
    return true;
}

bool group_columns_end(GroupColumns *columns, const TagWriter *tags) {
    assert(columns->next_game == columns->games);
    Text results[RESULT_ABSENT];
    for (Result result = RESULT_UNKNOWN; result < RESULT_ABSENT; result++)
        results[result] = text_of(result_text(result));
    for (size_t i = 0; i < columns->count; i++) {
        GroupColumn *column = &columns->items[i];
        const Dictionary *set = column->tag.size ? &tags->values : &columns->values;
        buffer_clear(&column->texts);
        if (i == RESULT_COLUMN ? !renumber(columns, column, results, COUNT_OF(results))
                               : !renumber(columns, column, set->keys, set->count))
            return false;
    }
    return true;
}

/* The segment. */

static void drop(ColumnDraft *draft) {
    dictionary_free(&draft->texts);
    for (size_t i = 0; i < COUNT_OF(draft->planes); i++)
        buffer_free(&draft->planes[i]);
    *draft = (ColumnDraft){.tag = draft->tag, .is_dropped = true};
}

void column_drafts_free(ColumnDrafts *drafts) {
    for (size_t i = 0; i < drafts->count; i++)
        drop(&drafts->items[i]);
    dictionary_free(&drafts->tag_names);
    buffer_free(&drafts->cell_of);
    *drafts = (ColumnDrafts){0};
}

/* Games that were not added have the empty text, which is number 0. */
static void pad_planes(ColumnDraft *draft, size_t games) {
    for (size_t byte = 0; byte < column_cell_size(draft->texts.count); byte++)
        buffer_add_repeated(&draft->planes[byte], '\0', games - draft->planes[byte].size);
}

static bool add_cells(ColumnDrafts *drafts, ColumnDraft *draft, const GroupColumn *column,
                      size_t games) {
    size_t count = column->texts.size / sizeof(Text);
    size_t *cell_of = (void *)buffer_room(&drafts->cell_of, count * sizeof *cell_of);
    size_t known = draft->texts.count;
    const Text *texts = (const void *)column->texts.data;
    if (!cell_of || !dictionary_add_all(&draft->texts, texts, count, cell_of))
        return false;
    for (; known < draft->texts.count; known++)
        draft->size += draft->texts.keys[known].size;
    pad_planes(draft, drafts->games);
    const uint32_t *cells = column->cells;
    for (size_t byte = 0; byte < column_cell_size(draft->texts.count); byte++) {
        char *room = buffer_room(&draft->planes[byte], games);
        if (!room || draft->planes[byte].failed)
            return false;
        for (size_t game = 0; game < games; game++)
            room[game] = (char)(cell_of[cells[game]] >> (8 * byte));
        draft->planes[byte].size += games;
    }
    return true;
}

/* NULL for a tag that gets no column. */
static ColumnDraft *draft_for(ColumnDrafts *drafts, size_t place, Text tag) {
    if (tag.size) {
        for (place = 0; place < drafts->count; place++)
            if (text_equal_nocase(drafts->items[place].tag, tag))
                return &drafts->items[place];
        drafts->is_closed |= place == COLUMN_LIMIT;
        size_t number = 0;
        if (drafts->is_closed || !dictionary_find(&drafts->tag_names, tag, &number))
            return NULL;
        drafts->items[place].tag = drafts->tag_names.keys[number];
    }
    drafts->count = max_size(drafts->count, place + 1);
    return &drafts->items[place];
}

static bool add_tag_names(ColumnDrafts *drafts, const Dictionary *names) {
    for (size_t i = 0, number = 0; i < names->count; i++) {
        size_t known = drafts->tag_names.count;
        if (!dictionary_add(&drafts->tag_names, names->keys[i], &number))
            return false;
        drafts->tag_name_memory += number == known ? names->keys[i].size + TEXT_OVERHEAD : 0;
    }
    return true;
}

bool column_drafts_add(ColumnDrafts *drafts, const GroupColumns *group, const Dictionary *tag_names,
                       Error *error) {
    if (!add_tag_names(drafts, tag_names))
        return error_memory(error);
    size_t games = drafts->games + group->games;
    for (size_t i = 0; i < group->count; i++) {
        const GroupColumn *column = &group->items[i];
        ColumnDraft *draft = draft_for(drafts, i, column->tag);
        if (!draft || draft->is_dropped)
            continue;
        if (!add_cells(drafts, draft, column, group->games))
            return error_memory(error);
        if (column->is_ambiguous || draft->texts.count > TEXTS_ALWAYS_KEPT + games / 4 * 3 ||
            draft->size > COLUMN_SIZE_LIMIT)
            drop(draft);
    }
    drafts->is_closed |= group->lacks_tags;
    for (size_t i = 0; group->lacks_tags && i < drafts->count; i++)
        if (drafts->items[i].planes[0].size < games)
            drop(&drafts->items[i]);
    drafts->games = games;
    return true;
}

size_t column_drafts_memory(const ColumnDrafts *drafts) {
    size_t memory = drafts->tag_name_memory;
    for (const ColumnDraft *draft = drafts->items; draft < drafts->items + drafts->count; draft++)
        if (!draft->is_dropped)
            memory += drafts->games * column_cell_size(draft->texts.count) + draft->size +
                      draft->texts.count * TEXT_OVERHEAD;
    return memory;
}

typedef struct ColumnWriter {
    ColumnDrafts *drafts;
    SegmentWriter *writer;
    StoredValues values;
    size_t finished;
    Buffer name;
} ColumnWriter;

typedef struct ColumnPacker {
    Packer packer;
    Buffer plain;
    Buffer block;
} ColumnPacker;

static void close_packer(void *context, void *state) {
    (void)context;
    ColumnPacker *scratch = state;
    packer_free(&scratch->packer);
    buffer_free(&scratch->plain);
    buffer_free(&scratch->block);
}

static bool pack_column(void *context, size_t job, void *state, Buffer *out, Error *error) {
    (void)error;
    ColumnDrafts *drafts = ((ColumnWriter *)context)->drafts;
    ColumnDraft *draft = &drafts->items[job];
    ColumnPacker *scratch = state;
    if (draft->is_dropped)
        return true;
    put_number(&scratch->plain, draft->texts.count);
    for (size_t i = 0; i < draft->texts.count; i++)
        put_text(&scratch->plain, draft->texts.keys[i]);
    buffer_clear(&scratch->block);
    put_packed(&scratch->packer, &scratch->block, &scratch->plain, PACK_TEXT);
    put_buffer(out, &scratch->block);

    pad_planes(draft, drafts->games);
    buffer_clear(&scratch->block);
    for (size_t byte = 0; byte < column_cell_size(draft->texts.count); byte++)
        put_packed(&scratch->packer, &scratch->block, &draft->planes[byte], PACK_NUMBERS);
    put_buffer(out, &scratch->block);
    return true;
}

static bool store_column(void *context, Text out, Error *error) {
    ColumnWriter *columns = context;
    size_t place = columns->finished++;
    Text tag = columns->drafts->items[place].tag;
    bool is_value = place != RESULT_COLUMN && tag.size == 0;
    if (out.size == 0)
        return true;
    buffer_clear(&columns->name);
    buffer_add(&columns->name, is_value   ? SECTION_VALUE_COLUMN
                               : tag.size ? SECTION_TAG_COLUMN
                                          : SECTION_RESULT_COLUMN);
    buffer_add_text(&columns->name,
                    is_value ? text_of(columns->values.items[place - 1]->name) : tag);
    bool stored = segment_add_blocks(columns->writer, out, error);
    segment_end_section(columns->writer, buffer_string(&columns->name),
                        is_value ? stored_values_version() : 0);
    return stored && buffer_check(&columns->name, error);
}

bool column_drafts_write(ColumnDrafts *drafts, SegmentWriter *writer, size_t threads,
                         Error *error) {
    Buffer names = {0};
    for (size_t i = 0; i < drafts->tag_names.count; i++)
        put_text(&names, drafts->tag_names.keys[i]);
    ColumnWriter columns = {.drafts = drafts, .writer = writer, .values = stored_values()};
    Jobs jobs = {&columns,     drafts->count, sizeof(ColumnPacker),
                 close_packer, pack_column,   store_column};
    bool written = segment_add_section(writer, SECTION_TAG_NAMES, &names, error) &&
                   jobs_run(&jobs, threads, error);
    buffer_free(&names);
    buffer_free(&columns.name);
    return written;
}
