#include "db/column.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/utf8.h"
#include "db/jobs.h"

static const struct {
    TagId tag;
    const char *section;
} kinds[COLUMN_COUNT] = {
    {TAG_EVENT, "tag:Event"},        {TAG_SITE, "tag:Site"},   {TAG_DATE, "tag:Date"},
    {TAG_WHITE, "tag:White"},        {TAG_BLACK, "tag:Black"}, {TAG_WHITE_ELO, "tag:WhiteElo"},
    {TAG_BLACK_ELO, "tag:BlackElo"}, {TAG_ECO, "tag:ECO"},     {TAG_RESULT, "tag:Result"},
};

enum { VALUES_BLOCK, CELLS_BLOCK, COLUMN_BLOCKS };

enum {
    VALUE_OVERHEAD = 64, /* bytes that a Dictionary takes for each, at worst */
    VALUES_ALWAYS_KEPT = 8192,
    COLUMN_SIZE_LIMIT = 256 << 20,
};

void put_column_values(Buffer *out, Game *game) {
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        put_text(out, game_tag_value(game, kinds[i].tag));
}

static void free_draft(ColumnDraft *draft) {
    buffer_free(&draft->waiting);
    dictionary_free(&draft->values);
    free(draft->cells);
    *draft = (ColumnDraft){0};
}

void columns_free(Columns *columns) {
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        free_draft(&columns->drafts[i]);
    *columns = (Columns){0};
}

void columns_add(Columns *columns, Text values) {
    Cursor in = cursor_of(values);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        Text value = take_text(&in);
        if (!columns->drafts[i].dropped)
            put_text(&columns->drafts[i].waiting, value);
    }
}

static bool add_cell(ColumnDraft *draft, Text value) {
    size_t game = draft->count;
    uint32_t *cells = array_grow(draft->cells, &draft->capacity, game + 1, sizeof *cells);
    if (!cells)
        return false;
    draft->cells = cells;
    size_t known = draft->values.count;
    size_t number = game ? cells[game - 1] : 0;
    if ((!game || !text_equal(draft->values.keys[number], value)) &&
        !dictionary_add(&draft->values, value, &number))
        return false;
    cells[draft->count++] = (uint32_t)number;
    draft->size += number == known ? value.size : 0;
    return true;
}

static bool settle_column(void *context, size_t job, void *scratch, Buffer *out, Error *error) {
    (void)scratch;
    (void)out;
    /* A copy, so that neighbours share no cache line. */
    ColumnDraft *place = &((Columns *)context)->drafts[job];
    ColumnDraft draft = *place;
    bool settled = !draft.waiting.failed;
    for (Cursor in = cursor_of(buffer_text(&draft.waiting)); settled && cursor_left(&in);)
        settled = add_cell(&draft, take_text(&in));
    buffer_clear(&draft.waiting);
    if (draft.values.count > VALUES_ALWAYS_KEPT + draft.count / 4 * 3 ||
        draft.size > COLUMN_SIZE_LIMIT) {
        free_draft(&draft);
        draft.dropped = true;
    }
    *place = draft;
    return settled || error_memory(error);
}

bool columns_settle(Columns *columns, size_t threads, Error *error) {
    Jobs jobs = {.context = columns, .count = COLUMN_COUNT, .work = settle_column};
    return jobs_run(&jobs, threads, error);
}

size_t columns_memory(const Columns *columns) {
    size_t memory = 0;
    for (const ColumnDraft *draft = columns->drafts; draft < columns->drafts + COLUMN_COUNT;
         draft++)
        memory += draft->count * sizeof *draft->cells + draft->size +
                  draft->values.count * VALUE_OVERHEAD;
    return memory;
}

/* How many bytes a value's number takes. A segment has too few games to need four. */
static size_t cell_size(size_t values) {
    return 1 + (size_t)(values > 1 << 8) + (size_t)(values > 1 << 16);
}

typedef struct Writing {
    const Columns *columns;
    SegmentWriter *writer;
    size_t finished;
} Writing;

typedef struct Scratch {
    Packer packer;
    Buffer plain;
    Buffer block;
} Scratch;

static void free_scratch(void *state) {
    Scratch *scratch = state;
    packer_free(&scratch->packer);
    buffer_free(&scratch->plain);
    buffer_free(&scratch->block);
}

static bool pack_column(void *context, size_t job, void *state, Buffer *out, Error *error) {
    const Columns *columns = ((const Writing *)context)->columns;
    const ColumnDraft *draft = &columns->drafts[job];
    Scratch *scratch = state;
    if (draft->dropped)
        return true;
    put_number(&scratch->plain, draft->values.count);
    for (size_t i = 0; i < draft->values.count; i++)
        put_text(&scratch->plain, draft->values.keys[i]);
    buffer_clear(&scratch->block);
    put_packed(&scratch->packer, &scratch->block, &scratch->plain);
    put_buffer(out, &scratch->block);

    /* The low bytes of all games, then the next ones, which compress far better by themselves. */
    buffer_clear(&scratch->block);
    for (size_t byte = 0; byte < cell_size(draft->values.count); byte++) {
        char *room = buffer_room(&scratch->plain, draft->count);
        if (!room)
            return error_memory(error);
        for (size_t game = 0; game < draft->count; game++)
            room[game] = (char)(draft->cells[game] >> (8 * byte));
        scratch->plain.size = draft->count;
        put_packed(&scratch->packer, &scratch->block, &scratch->plain);
    }
    put_buffer(out, &scratch->block);
    return true;
}

static bool store_column(void *context, Text out, Error *error) {
    Writing *writing = context;
    const char *section = kinds[writing->finished++].section;
    if (!segment_add_blocks(writing->writer, out, error))
        return false;
    if (out.size)
        segment_end_section(writing->writer, section, 0);
    return true;
}

bool columns_write(const Columns *columns, SegmentWriter *writer, size_t threads, Error *error) {
    Writing writing = {columns, writer, 0};
    Jobs jobs = {&writing, COLUMN_COUNT, sizeof(Scratch), free_scratch, pack_column, store_column};
    return jobs_run(&jobs, threads, error);
}

Section column_section(const Segment *segment, TagId tag) {
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (kinds[i].tag == tag)
            return segment_section(segment, kinds[i].section);
    return (Section){0};
}

typedef struct Selecting {
    Store *store;
    Section section;
    size_t games;
    Packer packer;
    Buffer block;
    Buffer planes[3];
    Buffer answers; /* by value */
    bool wanted;    /* some answer is not no */
} Selecting;

static bool unreadable(Error *error) {
    return error_damaged(error, "a column of tags is unreadable");
}

static bool ask_values(Selecting *selecting, ColumnTest test, Error *error) {
    if (selecting->section.blocks != COLUMN_BLOCKS)
        return unreadable(error);
    if (!store_read(selecting->store, selecting->section.first + VALUES_BLOCK, &selecting->block,
                    error))
        return false;
    Cursor in = cursor_of(buffer_text(&selecting->block));
    if (!take_packed(&selecting->packer, &in, &selecting->planes[0], error))
        return false;
    in = cursor_of(buffer_text(&selecting->planes[0]));
    size_t count = take_at_most(&in, selecting->games);
    bool is_ascii = text_is_ascii((Text){(const char *)in.at, cursor_left(&in)});
    for (size_t i = 0; i < count; i++) {
        Text value = take_text(&in);
        Answer answer = ANSWER_MAYBE;
        if (in.bad || (!is_ascii && !utf8_is_valid(value)))
            return unreadable(error);
        if (!test.ask(test.context, value, &answer, error))
            return false;
        buffer_add_char(&selecting->answers, (char)answer);
        selecting->wanted |= answer != ANSWER_NO;
    }
    return (count > 0 || unreadable(error)) && buffer_check(&selecting->answers, error);
}

static bool read_cells(Selecting *selecting, Error *error) {
    if (!store_read(selecting->store, selecting->section.first + CELLS_BLOCK, &selecting->block,
                    error))
        return false;
    Cursor in = cursor_of(buffer_text(&selecting->block));
    for (size_t byte = 0; byte < cell_size(selecting->answers.size); byte++) {
        if (!take_packed(&selecting->packer, &in, &selecting->planes[byte], error))
            return false;
        if (selecting->planes[byte].size != selecting->games)
            return unreadable(error);
    }
    return true;
}

static bool mark_games(const Selecting *selecting, GameWord *possible, GameWord *certain,
                       Error *error) {
    size_t values = selecting->answers.size;
    size_t size = cell_size(values);
    /* A plane that is not there is read from one that is, and masked away. */
    const uint8_t *low = (const uint8_t *)selecting->planes[0].data;
    const uint8_t *middle = (const uint8_t *)selecting->planes[size > 1 ? 1 : 0].data;
    const uint8_t *high = (const uint8_t *)selecting->planes[size - 1].data;
    size_t mask = ((size_t)1 << (8 * size)) - 1;
    for (size_t word = 0; word < game_set_words(selecting->games); word++) {
        GameWord maybe = 0;
        GameWord yes = 0;
        for (size_t game = 64 * word; game < min_size(64 * word + 64, selecting->games); game++) {
            size_t value =
                (low[game] | (size_t)middle[game] << 8 | (size_t)high[game] << 16) & mask;
            if (value >= values)
                return unreadable(error);
            maybe |= (GameWord)(selecting->answers.data[value] != ANSWER_NO) << game % 64;
            yes |= (GameWord)(selecting->answers.data[value] == ANSWER_YES) << game % 64;
        }
        possible[word] = maybe;
        certain[word] = yes;
    }
    return true;
}

bool column_select(Store *store, const Segment *segment, Section section, ColumnTest test,
                   GameWord *possible, GameWord *certain, Error *error) {
    Selecting selecting = {.store = store, .section = section, .games = segment->totals.games};
    bool selected = ask_values(&selecting, test, error) &&
                    (!selecting.wanted || (read_cells(&selecting, error) &&
                                           mark_games(&selecting, possible, certain, error)));
    packer_free(&selecting.packer);
    buffer_free(&selecting.block);
    for (size_t i = 0; i < COUNT_OF(selecting.planes); i++)
        buffer_free(&selecting.planes[i]);
    buffer_free(&selecting.answers);
    return selected;
}
