#include "db/codec/tag_code.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/utf8.h"

struct TagName {
    Text text;
    TagId id;
    uint32_t value; /* the last one that it had */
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
    Tag *tags = game_reserve_tags(game, count);
    if (!tags)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        const TagName *name = &table->names[cells[i].name];
        tags[i].name = name->text;
        tags[i].value = table->values[cells[i].value];
        tags[i].id = name->id;
    }
    game_place_tags(game, count);
    game->result = (Result)(row->results % (1 << RESULT_BITS));
    game->marker = (Result)(row->results >> RESULT_BITS);
    return true;
}

enum { PADDED_SIZE = 32 };

/* Writes as put_text does, and may spoil PADDED_SIZE bytes more. Nearly all tags of PGN are short
 * and lie in `around`, which has as many readable bytes after it. A copy of a fixed size then has
 * no branches on the real one. */
static inline char *write_tag_text(char *out, Text text, Text around) {
    if (LIKELY(text.size <= PADDED_SIZE &&
               (uintptr_t)text.data - (uintptr_t)around.data < around.size)) {
        *out++ = (char)text.size;
        memcpy(out, text.data, PADDED_SIZE);
    } else {
        out = write_number(out, text.size);
        if (text.size)
            memcpy(out, text.data, text.size);
    }
    return out + text.size;
}

/* The results in a byte, the size of the names as a u32, the names, and the values. */
void put_tags(Buffer *out, const Game *game) {
    const Tag *tags = game->tags;
    size_t count = game->tag_count;
    size_t most = 1 + sizeof(uint32_t) + 2 * count * NUMBER_SIZE + PADDED_SIZE;
    for (size_t i = 0; i < count; i++)
        most += tags[i].name.size + tags[i].value.size;
    char *room = buffer_room(out, most);
    if (!room)
        return;
    Text around = {game->text.data, game->text.size - min_size(game->text.size, PADDED_SIZE)};
    char *names = room + 1 + sizeof(uint32_t);
    char *end = names;
    for (size_t i = 0; i < count; i++)
        end = write_tag_text(end, tags[i].name, around);
    room[0] = (char)(game->marker << RESULT_BITS | game->result);
    memcpy(room + 1, &(uint32_t){(uint32_t)(end - names)}, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        end = write_tag_text(end, tags[i].value, around);
    out->size += (size_t)(end - room);
}

struct TagShape {
    Text row; /* as it is stored, after the results */
    size_t count;
    uint32_t names[];
};

void tag_writer_free(TagWriter *writer) {
    dictionary_free(&writer->names);
    dictionary_free(&writer->values);
    dictionary_free(&writer->shape_texts);
    free(writer->shapes);
    arena_free(&writer->arena);
    free(writer->last_values);
    buffer_free(&writer->cells);
    buffer_free(&writer->rows);
    buffer_free(&writer->references);
    buffer_free(&writer->texts);
    *writer = (TagWriter){0};
}

static bool number_name(TagWriter *writer, Text name, size_t *number) {
    size_t known = writer->names.count;
    uint32_t *last =
        array_grow(writer->last_values, &writer->name_capacity, known + 1, sizeof *last);
    if (!last)
        return false;
    writer->last_values = last;
    last[known] = 0;
    return dictionary_add(&writer->names, name, number);
}

static TagShape *make_shape(TagWriter *writer, Text names) {
    size_t count = 0;
    for (Cursor in = cursor_of(names); cursor_left(&in); count++)
        (void)take_text(&in);
    TagShape *shape =
        arena_take(&writer->arena, sizeof *shape + count * sizeof(uint32_t), alignof(TagShape));
    char *row = arena_take(&writer->arena, (count + 1) * NUMBER_SIZE, 1);
    if (!shape || !row)
        return NULL;
    char *end = write_number(row, count);

    Cursor in = cursor_of(names);
    for (size_t i = 0, number = 0; i < count; i++) {
        Text name = take_text(&in);
        if (!number_name(writer, name, &number))
            return NULL;
        shape->names[i] = (uint32_t)number;
        end = write_number(end, number);
    }
    shape->row = text_between(row, end);
    shape->count = count;
    return shape;
}

static const TagShape *find_shape(TagWriter *writer, Text names) {
    size_t known = writer->shape_texts.count;
    TagShape **shapes =
        array_grow(writer->shapes, &writer->shape_capacity, known + 1, sizeof(void *));
    if (!shapes)
        return NULL;
    writer->shapes = shapes;
    size_t number = 0;
    if (!dictionary_add(&writer->shape_texts, names, &number))
        return NULL;
    if (number == known)
        shapes[number] = make_shape(writer, names);
    return shapes[number];
}

/* As write_number, with no branch on whether it takes one byte or two. */
static inline char *write_reference(char *out, uint32_t reference) {
    if (UNLIKELY(reference >> 14))
        return write_number(out, reference);
    uint32_t is_long = reference >= 0x80;
    out[0] = (char)((reference & 0x7F) | is_long << 7);
    out[1] = (char)(reference >> 7);
    return out + 1 + is_long;
}

/* Returns the end of the references, for which there is room; or NULL when memory runs out. */
NOT_INLINED static char *write_values(char *out, TagWriter *writer, const TagShape *shape,
                                      Cursor in, TagCell *cells) {
    uint32_t *last_values = writer->last_values;
    for (const uint32_t *name = shape->names, *end = name + shape->count; name < end; name++) {
        uint32_t before = (uint32_t)writer->values.count;
        Text text = take_text(&in);
        size_t number = (size_t)last_values[*name] - 1;
        bool is_same = number < before && keys_equal(writer->values.keys[number], text);
        if (!is_same && !dictionary_add(&writer->values, text, &number))
            return NULL;
        uint32_t value = (uint32_t)number + 1;
        /* A new value lies one past the newest, and so comes out as NEW_VALUE. */
        uint32_t reference = FIRST_DISTANCE + before - value;
        reference &= 0 - (uint32_t)(last_values[*name] != value);
        last_values[*name] = value;
        *cells++ = (TagCell){*name, value - 1};
        out = write_reference(out, reference);
    }
    return out;
}

bool tag_writer_add(TagWriter *writer, Text tags) {
    if (writer->games++ == 0) {
        dictionary_clear(&writer->names);
        dictionary_clear(&writer->values);
        dictionary_clear(&writer->shape_texts);
        arena_clear(&writer->arena);
    }
    Cursor in = cursor_of(tags);
    put_number(&writer->rows, take_fixed(&in, 1));
    uint32_t names_size = 0;
    memcpy(&names_size, take_bytes(&in, sizeof names_size).data, sizeof names_size);
    const TagShape *shape = find_shape(writer, take_bytes(&in, names_size));
    char *room = shape ? buffer_room(&writer->references, shape->count * NUMBER_SIZE) : NULL;
    buffer_clear(&writer->cells);
    void *cells = room ? buffer_room(&writer->cells, shape->count * sizeof(TagCell)) : NULL;
    char *end = cells ? write_values(room, writer, shape, in, cells) : NULL;
    if (!end)
        return false;
    buffer_add_text(&writer->rows, shape->row);
    writer->cells.size = shape->count * sizeof(TagCell);
    writer->references.size += (size_t)(end - room);
    return true;
}

void tag_writer_finish(TagWriter *writer, Packer *packer, Buffer *out) {
    put_number(&writer->texts, writer->names.count);
    put_number(&writer->texts, writer->values.count);
    for (size_t i = 0; i < writer->names.count; i++)
        put_text(&writer->texts, writer->names.keys[i]);
    for (size_t i = 0; i < writer->values.count; i++)
        put_text(&writer->texts, writer->values.keys[i]);
    put_packed(packer, out, &writer->texts, PACK_TEXT);
    put_packed(packer, out, &writer->rows, PACK_NUMBERS);
    put_packed(packer, out, &writer->references, PACK_NUMBERS);
    writer->games = 0;
}
