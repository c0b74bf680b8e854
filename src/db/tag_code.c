#include "db/tag_code.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/utf8.h"

_Static_assert(RESULT_UNKNOWN == 0 && RESULT_WHITE == 1 && RESULT_BLACK == 2 && RESULT_DRAW == 3 &&
                   RESULT_ABSENT == 4,
               "these numbers are stored");

enum { RESULT_BITS = 2, RESULTS_LIMIT = RESULT_ABSENT << RESULT_BITS | RESULT_DRAW };

/* How a tag refers to its value. Any higher number counts back from the newest value. */
enum { SAME_VALUE, NEW_VALUE, FIRST_DISTANCE };

void put_tags(Buffer *out, const Game *game) {
    put_number(out, (uint64_t)game->marker << RESULT_BITS | game->result);
    put_number(out, game->tag_count);
    for (size_t i = 0; i < game->tag_count; i++) {
        put_text(out, game->tags[i].name);
        put_text(out, game->tags[i].value);
    }
}

/* Games are much like the one before, so both of these spare most look-ups. */
struct NameState {
    size_t follower; /* the name that came next, the last time */
    size_t value;    /* the last one that it had; SIZE_MAX for none */
};

void tag_writer_free(TagWriter *writer) {
    dictionary_free(&writer->names);
    dictionary_free(&writer->values);
    free(writer->states);
    buffer_free(&writer->shapes);
    buffer_free(&writer->references);
    buffer_free(&writer->texts);
    *writer = (TagWriter){0};
}

static bool number_name(TagWriter *writer, Text name, size_t guess, size_t *number) {
    size_t known = writer->names.count;
    *number = guess;
    if (guess < known && text_equal(writer->names.keys[guess], name))
        return true;
    NameState *states = array_grow(writer->states, &writer->capacity, known + 1, sizeof *states);
    if (!states)
        return false;
    writer->states = states;
    states[known] = (NameState){.value = SIZE_MAX};
    return dictionary_add(&writer->names, name, number);
}

static bool put_value(TagWriter *writer, NameState *state, Text value) {
    size_t known = writer->values.count;
    if (state->value < known && text_equal(writer->values.keys[state->value], value)) {
        put_number(&writer->references, SAME_VALUE);
        return true;
    }
    if (!dictionary_add(&writer->values, value, &state->value))
        return false;
    put_number(&writer->references,
               state->value == known ? NEW_VALUE : FIRST_DISTANCE + (known - 1 - state->value));
    return true;
}

bool tag_writer_add(TagWriter *writer, Text tags, Error *error) {
    if (writer->games++ == 0) {
        dictionary_clear(&writer->names);
        dictionary_clear(&writer->values);
    }
    Cursor in = cursor_of(tags);
    put_number(&writer->shapes, take_number(&in));
    size_t count = take_number(&in);
    put_number(&writer->shapes, count);
    for (size_t i = 0, before = 0, name = 0; i < count; i++, before = name) {
        if (!number_name(writer, take_text(&in), i ? writer->states[before].follower : 0, &name) ||
            !put_value(writer, &writer->states[name], take_text(&in)))
            return error_memory(error);
        if (i)
            writer->states[before].follower = name;
        put_number(&writer->shapes, name);
    }
    return true;
}

static void put_keys(Buffer *out, const Dictionary *dictionary) {
    for (size_t i = 0; i < dictionary->count; i++)
        put_text(out, dictionary->keys[i]);
}

void tag_writer_finish(TagWriter *writer, Packer *packer, Buffer *out) {
    put_number(&writer->texts, writer->names.count);
    put_number(&writer->texts, writer->values.count);
    put_keys(&writer->texts, &writer->names);
    put_keys(&writer->texts, &writer->values);
    put_packed(packer, out, &writer->texts);
    put_packed(packer, out, &writer->shapes);
    put_packed(packer, out, &writer->references);
    writer->games = 0;
}

struct TagName {
    Text text;
    TagId id;
    uint32_t value; /* the last one that it had */
};

struct TagCell {
    uint32_t name;
    uint32_t value;
};

struct TagRow {
    uint32_t first_cell;
    uint32_t results;
};

void tag_table_free(TagTable *table) {
    buffer_free(&table->shapes);
    buffer_free(&table->references);
    buffer_free(&table->texts);
    buffer_free(&table->room);
    *table = (TagTable){0};
}

/* Each tag takes a byte of the references at least. */
static bool make_room(TagTable *table, size_t names, size_t values, size_t games) {
    size_t sizes[] = {names * sizeof(TagName), values * sizeof(Text),
                      table->references.size * sizeof(TagCell), (games + 1) * sizeof(TagRow)};
    void *room = buffer_room(&table->room, sizes[0] + sizes[1] + sizes[2] + sizes[3]);
    if (!room)
        return false;
    table->names = room;
    table->values = (void *)(table->names + names);
    table->cells = (void *)(table->values + values);
    table->rows = (void *)(table->cells + table->references.size);
    return true;
}

/* Where all the bytes are ASCII, no one text needs a look. */
static Text take_utf8(Cursor *in, bool is_ascii) {
    Text text = take_text(in);
    if (!is_ascii && !utf8_is_valid(text))
        cursor_fail(in);
    return text;
}

static bool read_texts(TagTable *table, Cursor in, size_t names, size_t values) {
    bool is_ascii = text_is_ascii((Text){(const char *)in.at, cursor_left(&in)});
    for (size_t i = 0; i < names; i++) {
        Text name = take_utf8(&in, is_ascii);
        table->names[i] = (TagName){name, tag_id(name), UINT32_MAX};
    }
    for (size_t i = 0; i < values; i++)
        table->values[i] = take_utf8(&in, is_ascii);
    return cursor_done(&in);
}

static bool read_rows(TagTable *table, size_t names, size_t values, size_t games) {
    Cursor shapes = cursor_of(buffer_text(&table->shapes));
    Cursor references = cursor_of(buffer_text(&table->references));
    uint32_t cells = 0;
    uint64_t known = 0;
    for (size_t game = 0; game < games; game++) {
        table->rows[game] = (TagRow){cells, (uint32_t)take_at_most(&shapes, RESULTS_LIMIT)};
        for (size_t left = take_at_most(&shapes, GAME_TAG_LIMIT + KNOWN_TAG_COUNT); left; left--) {
            uint64_t name = take_number(&shapes);
            uint64_t reference = take_number(&references);
            if (name >= names || references.bad)
                return false;
            known += reference == NEW_VALUE;
            uint64_t value = reference == SAME_VALUE ? table->names[name].value
                                                     : known - reference + (reference != NEW_VALUE);
            if (value >= values)
                return false;
            table->names[name].value = (uint32_t)value;
            table->cells[cells++] = (TagCell){(uint32_t)name, (uint32_t)value};
        }
    }
    table->rows[games] = (TagRow){.first_cell = cells};
    return cursor_done(&shapes) && cursor_done(&references);
}

bool tag_table_read(TagTable *table, Packer *packer, Text block, size_t games, Error *error) {
    Cursor in = cursor_of(block);
    if (!take_packed(packer, &in, &table->texts, error) ||
        !take_packed(packer, &in, &table->shapes, error) ||
        !take_packed(packer, &in, &table->references, error))
        return false;
    Cursor texts = cursor_of(buffer_text(&table->texts));
    size_t names = take_count(&texts);
    size_t values = take_count(&texts);
    if (!make_room(table, names, values, games))
        return error_memory(error);
    return (read_texts(table, texts, names, values) && read_rows(table, names, values, games)) ||
           error_damaged(error, "a block of tags is unreadable");
}

bool tag_table_load(const TagTable *table, size_t index, Game *game, Error *error) {
    const TagRow *row = &table->rows[index];
    const TagCell *cells = table->cells + row->first_cell;
    size_t count = row[1].first_cell - row->first_cell;
    Tag *tags = array_grow(game->tags, &game->tag_capacity, count + 1, sizeof *tags);
    if (!tags)
        return error_memory(error);
    /* Backwards, so that the first of two counts. The extra place spares a branch. */
    uint16_t places[KNOWN_TAG_COUNT + 1] = {0};
    for (size_t i = count; i-- > 0;) {
        const TagName *name = &table->names[cells[i].name];
        tags[i].name = name->text;
        tags[i].value = table->values[cells[i].value];
        tags[i].id = name->id;
        places[name->id] = (uint16_t)(i + 1);
    }
    memcpy(game->tag_places, places, sizeof game->tag_places);
    game->tags = tags;
    game->tag_count = count;
    game->result = (Result)(row->results % (1 << RESULT_BITS));
    game->marker = (Result)(row->results >> RESULT_BITS);
    return true;
}
