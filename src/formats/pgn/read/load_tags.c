#include "formats/pgn/read/load_tags.h"

#include "base/utf8.h"

/* Converts the text piece by piece, so that each span can be moved as it goes by. */
typedef struct Conversion {
    const char *source;
    uint32_t done;
    Buffer *out;
    size_t first; /* where the first byte that was no UTF-8 has gone; SIZE_MAX until then */
} Conversion;

/* A tag's value, a comment or a run of moves is all UTF-8, or else all Windows-1252. */
static void convert_piece(Conversion *conversion, Text piece) {
    if (utf8_is_valid(piece)) {
        buffer_add_text(conversion->out, piece);
        return;
    }
    size_t plain = 0;
    while ((uint8_t)piece.data[plain] < 0x80)
        plain++;
    conversion->first = min_size(conversion->first, conversion->out->size + plain);
    utf8_add_windows_1252(conversion->out, piece);
}

/* The comment or the run of other text that `text` starts with. */
static Text next_piece(Text text) {
    const char *end = text_end(text);
    const char *stop = text.data + 1;
    if (text.data[0] == ';')
        return text_between(text.data, line_end(stop, end));
    while (stop < end && (text.data[0] == '{' ? *stop != '}' : *stop != '{' && *stop != ';'))
        stop++;
    return text_between(text.data, stop);
}

static uint32_t convert_until(Conversion *conversion, uint32_t offset) {
    while (conversion->done < offset) {
        Text piece =
            next_piece((Text){conversion->source + conversion->done, offset - conversion->done});
        convert_piece(conversion, piece);
        conversion->done += (uint32_t)piece.size;
    }
    return (uint32_t)conversion->out->size;
}

static Span convert_span(Conversion *conversion, Span span) {
    uint32_t at = convert_until(conversion, span.at);
    return (Span){at, convert_until(conversion, span.at + span.size) - at};
}

/* Converting can bring out a quote, a space or a glyph. So that the game reads as it will once it
 * has been written, the new text's own frame counts, as long as that is one game too. */
static void take_new_frame(LoadedFrame *loaded) {
    const Chunk *chunk = &loaded->converted;
    if (chunk->game_count != 1 || chunk->frames[0].whole.size != loaded->frame.whole.size)
        return;
    Frame frame = chunk->frames[0];
    frame.is_cut_off = loaded->frame.is_cut_off;
    frame.is_too_long = loaded->frame.is_too_long;
    loaded->frame = frame;
    loaded->tags = chunk->tags;
}

static bool convert(LoadedFrame *loaded, Framer *framer, Error *error) {
    Frame *frame = &loaded->frame;
    Buffer *text = &loaded->converted.text;
    Conversion conversion = {loaded->base, frame->whole.at, text, SIZE_MAX};
    buffer_clear(text);
    for (size_t i = 0; i < frame->tag_count; i++) {
        FramedTag tag = loaded->tags[i];
        Span name = convert_span(&conversion, (Span){tag.name_at, tag.name_size});
        tag.name_at = name.at;
        /* Converting can lengthen a name, or bring out a quote or a space in it. */
        tag.name_size = (uint16_t)tag_name_size(text_skip(buffer_text(text), name.at));
        tag.value = convert_span(&conversion, tag.value);
        loaded->converted_tags[i] = tag;
    }
    frame->movetext = convert_span(&conversion, frame->movetext);
    frame->marker = convert_span(&conversion, frame->marker);
    frame->whole = (Span){0, convert_until(&conversion, frame->whole.at + frame->whole.size)};
    if (!framer_run(framer, &loaded->converted, error))
        return false;
    loaded->tags = loaded->converted_tags;
    loaded->base = text->data;
    assert(conversion.first < text->size);
    loaded->first_converted = loaded->base + conversion.first;
    take_new_frame(loaded);
    return true;
}

static Text unescape(Game *game, Text value, TagForm form) {
    char *copy = arena_allocate(&game->arena, value.size + 1);
    if (copy)
        return text_between(copy, tag_unescape(copy, value, form));
    (void)error_memory(&game->failure);
    return value;
}

/* A spreadsheet doubles every quote: [White ""A""]. A name in quotes is never in all the tags. */
static bool has_doubled_quotes(const LoadedFrame *loaded) {
    for (size_t i = 0; i < loaded->frame.tag_count; i++) {
        Text value = loaded_slice(loaded, loaded->tags[i].value);
        if (value.size < 2 || !text_starts_with(value, "\"") || !text_ends_with(value, "\""))
            return false;
    }
    return loaded->frame.tag_count > 1;
}

static void add_tags(LoadedFrame *loaded, Game *game) {
    size_t count = loaded->frame.tag_count;
    Tag *tags = game_reserve_tags(game, count);
    if (!tags)
        return;
    size_t added = 0;
    bool is_doubled = count > 0 && loaded->tags[0].form != TAG_PLAIN && has_doubled_quotes(loaded);
    for (const FramedTag *tag = loaded->tags; tag < loaded->tags + count; tag++) {
        Text value = loaded_slice(loaded, tag->value);
        Text name = loaded_tag_name(loaded, tag);
        if (UNLIKELY(tag->form != TAG_PLAIN)) {
            name = tag->form == TAG_BARE_FEN ? text_of(tag_name(TAG_FEN)) : name;
            loaded->has_odd_tags |= tag->form != TAG_ESCAPED;
            if (tag->form == TAG_FILLER || !is_tag_name(name))
                continue;
            value = unescape(game, is_doubled ? (Text){value.data + 1, value.size - 2} : value,
                             tag->form);
        }
        tags[added++] = (Tag){name, value, tag->id};
    }
    game_place_tags(game, added);
}

void load_tags(LoadedFrame *loaded, Framer *framer, const Chunk *chunk, const Frame *frame,
               Game *game) {
    loaded->base = chunk->text.data;
    loaded->frame = *frame;
    loaded->tags = chunk->tags + frame->first_tag;
    loaded->first_converted = NULL;
    loaded->has_odd_tags = false;
    if (!chunk->is_ascii && !utf8_is_valid(chunk_slice(chunk, frame->whole)) &&
        !convert(loaded, framer, &game->failure))
        loaded->frame = (Frame){.result = RESULT_ABSENT};
    game->was_recoded = loaded->first_converted != NULL;
    game->text = loaded_slice(loaded, loaded->frame.whole);
    game->marker_text = loaded_slice(loaded, loaded->frame.marker);
    game->marker = loaded->frame.result;
    add_tags(loaded, game);
    Text tagged = game->tag_places[TAG_RESULT] ? game->tags[game->tag_places[TAG_RESULT] - 1].value
                                               : (Text){0};
    if (game->marker != RESULT_ABSENT && result_of_standard(tagged) == game->marker)
        game->result = game->marker;
    else
        game_settle_result(game);
}
