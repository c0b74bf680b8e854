/* Export format has each tag once, dates as YYYY.MM.DD and a FEN of six fields. What a tag says
 * beyond that stays in a tag of another name. */
#include "formats/pgn/write/write_tags.h"

#include "chess/fen.h"
#include "formats/pgn/read/header.h"
#include "formats/pgn/syntax.h"
#include "game/date.h"
#include "game/edit.h"

static bool list_has(const char *list, Tag tag) {
    Text name;
    for (Text rest = text_of(list); text_next_field(&rest, ',', &name);) {
        name = text_trim(name);
        if (text_equal_nocase(name, tag.name) || (tag.id <= TAG_RESULT && text_is(name, "roster")))
            return true;
    }
    return false;
}

static bool is_wanted(const WriteStyle *style, Tag tag) {
    bool dropped = (style->strip & STRIP_TAGS) ||
                   (style->keep_tags && !list_has(style->keep_tags, tag)) ||
                   (style->drop_tags && list_has(style->drop_tags, tag));
    /* Without these the moves could not be read. */
    return !dropped || tag.id == TAG_FEN || tag.id == TAG_SET_UP ||
           (tag.id == TAG_VARIANT && variant_is_chess960(tag.value));
}

static inline char *write_value(char *out, Text value) {
    static const bool is_special[256] = {['"'] = true,  ['\\'] = true, ['\t'] = true, ['\n'] = true,
                                         ['\v'] = true, ['\f'] = true, ['\r'] = true};
    for (size_t i = 0; i < value.size; i++) {
        char c = value.data[i];
        if (UNLIKELY(is_special[(uint8_t)c])) {
            *out = '\\';
            out += !is_space(c);
            c = (char)(is_space(c) ? ' ' : c);
        }
        *out++ = c;
    }
    return out;
}

void write_tag_line(Text name, Text value, Buffer *out) {
    char *at = buffer_room(out, name.size + 2 * value.size + 6);
    if (!at)
        return;
    *at++ = '[';
    memcpy(at, name.data, name.size);
    at += name.size;
    *at++ = ' ';
    *at++ = '"';
    at = write_value(at, value);
    *at++ = '"';
    *at++ = ']';
    *at++ = '\n';
    out->size = (size_t)(at - out->data);
}

static inline void write_tag(const WriteStyle *style, TagId id, Text name, Text value,
                             Buffer *out) {
    DateText date_form;
    Date date;
    if (text_ends_with(name, "Date") && date_read(value, &date) == DATE_LOOSE) {
        date_form = date_text(date);
        value = text_of(date_form.text);
    }
    bool wants_all = !(style->strip & STRIP_TAGS) && !style->keep_tags && !style->drop_tags;
    if (wants_all || is_wanted(style, (Tag){name, value, id}))
        write_tag_line(name, value, out);
}

static void write_known(const WriteStyle *style, TagId id, Text value, Buffer *out) {
    write_tag(style, id, tag_name_text(id), value, out);
}

static void write_roster(Game *game, const WriteStyle *style, Buffer *out) {
    for (TagId id = 0; id < TAG_RESULT; id++) {
        const Tag *tag = game_tag(game, id);
        write_known(style, id, tag ? tag->value : text_of(id == TAG_DATE ? "????.??.??" : "?"),
                    out);
    }
    write_known(style, TAG_RESULT, text_of(result_text(game->result)), out);
}

static size_t count_words(Text text) {
    size_t count = 0;
    for (Text word; text_next_word(&text, &word);)
        count++;
    return count;
}

static Text castling_field(Text fen) {
    Text field = {0};
    for (size_t i = 0; i < 3; i++)
        (void)text_next_word(&fen, &field);
    return field;
}

/* The castling field of a Chess960 game may be all that tells its kind, so a sound one stays. */
static void write_set_up(Game *game, const WriteStyle *style, Buffer *out) {
    Text written = game_tag_value(game, TAG_FEN);
    Fen fen = {0};
    bool is_read = fen_parse(written, game->start.chess960, &fen, &(Error){0});
    char text[2 * FEN_SIZE];
    Text whole = text_between(text, is_read ? write_fen(text, &fen.position, EN_PASSANT_ALWAYS)
                                            : write_fen(text, &game->start, EN_PASSANT_LEGAL));
    Text castling = castling_field(written);
    if (is_read && game->start.chess960 && fen.field_count > 2 && !fen.dropped_rights[0] &&
        castling.size == castling_field(whole).size)
        memcpy(text + (castling_field(whole).data - text), castling.data, castling.size);
    if (!game_tag(game, TAG_SET_UP))
        write_known(style, TAG_SET_UP, text_of("1"), out);
    write_known(style, TAG_FEN, whole, out);
    if (is_read && count_words(written) > fen.field_count &&
        !game_find_tag(game, text_of("OriginalFEN")))
        write_tag(style, TAG_OTHER, text_of("OriginalFEN"), written, out);
}

static void write_first(Game *game, const WriteStyle *style, const Tag *tag, Buffer *out) {
    char digits[DIGITS_SIZE];
    Text value = tag->value;
    if (tag->id == TAG_PLY_COUNT && style->plies < game->plies)
        value = text_between(digits, write_unsigned(digits, style->plies));
    if (tag->id == TAG_SET_UP)
        value = text_of(game->set_up ? "1" : "0");
    if (tag->id == TAG_FEN && game->set_up)
        write_set_up(game, style, out);
    else if (tag->id == TAG_OTHER)
        write_tag(style, TAG_OTHER, tag->name, value, out);
    else if (tag->id != TAG_FEN && tag->id > TAG_RESULT)
        write_known(style, tag->id, value, out);
}

static bool have_one_name(const Tag *a, const Tag *b) {
    return a->id == b->id && (a->id != TAG_OTHER || text_equal(a->name, b->name));
}

/* A second Annotator with another value becomes Annotator_2. False if the tag is no repeat. */
static bool write_repeat(Game *game, const WriteStyle *style, const Tag *tag, Buffer *out) {
    size_t ordinal = 1;
    for (const Tag *earlier = game->tags; earlier < tag; earlier++) {
        if (!have_one_name(earlier, tag))
            continue;
        if (text_equal(earlier->value, tag->value) || tag_value_is_missing(tag->value))
            return true;
        ordinal++;
    }
    if (ordinal == 1)
        return false;
    Buffer name = {0};
    buffer_printf(&name, "%.*s_%zu", TEXT_ARGS(tag->name), ordinal);
    while (!name.failed && game_find_tag(game, buffer_text(&name)))
        buffer_add_char(&name, '_');
    if (!style->drop_tags || !list_has(style->drop_tags, *tag))
        write_tag(style, TAG_OTHER, buffer_text(&name), tag->value, out);
    out->failed |= name.failed;
    buffer_free(&name);
    return true;
}

/* A bit for each name, which spares most tags the search for an earlier one. */
static uint64_t name_bit(Text name) {
    size_t ends = name.size ? 5U * (uint8_t)name.data[0] + (uint8_t)name.data[name.size - 1] : 0;
    return UINT64_C(1) << (ends + 11 * name.size) % 64;
}

static void write_others(Game *game, const WriteStyle *style, Buffer *out) {
    uint64_t seen = 0;
    for (size_t i = 0; i < game->tag_count; i++) {
        const Tag *tag = &game->tags[i];
        uint64_t bit = tag->id == TAG_OTHER ? name_bit(tag->name) : 0;
        bool may_repeat = bit ? seen & bit : game->tag_places[tag->id] != i + 1;
        seen |= bit;
        if (!may_repeat || !write_repeat(game, style, tag, out))
            write_first(game, style, tag, out);
    }
    if (game->set_up && !game_tag(game, TAG_FEN))
        write_set_up(game, style, out);
}

/* Moves the lines from `start` on whose tags `order` names to the front. */
static void reorder(const char *order, size_t start, Buffer *out) {
    Buffer lines = {0};
    buffer_add_text(&lines, text_skip(buffer_text(out), start));
    out->size = start;
    out->failed |= lines.failed;
    Text name;
    Text line;
    for (Text names = text_of(order); text_next_field(&names, ',', &name);) {
        name = text_trim(name);
        for (Text rest = buffer_text(&lines); text_next_field(&rest, '\n', &line);)
            if (line.size > name.size + 1 && line.data[0] && line.data[name.size + 1] == ' ' &&
                text_equal_nocase((Text){line.data + 1, name.size}, name)) {
                buffer_add_bytes(out, line.data, line.size + 1);
                lines.data[line.data - lines.data] = 0; /* marks it as written */
            }
    }
    for (Text rest = buffer_text(&lines); text_next_field(&rest, '\n', &line);)
        if (line.size > 0 && line.data[0])
            buffer_add_bytes(out, line.data, line.size + 1);
    buffer_free(&lines);
}

void write_tags(Game *game, const WriteStyle *style, Buffer *out) {
    size_t start = out->size;
    write_roster(game, style, out);
    write_others(game, style, out);
    Text original = game_original_result(game);
    if (original.size > 0)
        write_known(style, TAG_ORIGINAL_RESULT, original, out);
    if (style->tag_order)
        reorder(style->tag_order, start, out);
    if (out->size > start)
        buffer_add_char(out, '\n');
}

/* Changing tags where they stand. */

/* The next tag from `at` on, or NULL. Other words may stand before it, if one is `expected`. */
static const char *next_tag(const char *at, const char *end, bool expected) {
    /* Right after a tag, the framer takes any bracket for another, however broken. */
    at = skip_spaces(at, end);
    if (end - at > 1 && at[0] == '[' && at[1] != '%')
        return at;
    for (; (at = skip_comments(at, end)) < end; at++) {
        if (*at == '[' && tag_opens(at, end))
            return at;
        if (!expected)
            break;
    }
    return NULL;
}

static bool has_value(WrittenTag written, Text value, Buffer *scratch) {
    char *room = buffer_room(scratch, written.value.size);
    return text_equal(written.value, value) ||
           (room &&
            text_equal(text_between(room, tag_unescape(room, written.value, written.form)), value));
}

/* For what stands before a tag that goes. A blank line would then stand before the next tag, and
 * start a new game if that is a repeated one. */
static void add_without_blank_lines(Text gap, Buffer *out) {
    while (gap.size > 0) {
        Text line = text_between(gap.data, line_end(gap.data, text_end(gap)));
        bool ends = line.size < gap.size;
        bool starts = out->size > 0 && out->data[out->size - 1] == '\n';
        if (!starts || !ends || skip_blanks(line.data, text_end(line)) < text_end(line))
            buffer_add_bytes(out, line.data, line.size + ends);
        gap = text_skip(gap, line.size + ends);
    }
}

/* Tags keep their order in a Game, and new ones come last. Returns the end of the tags in the text.
 */
static const char *write_changed_tags(const Game *game, size_t old_count, Buffer *out) {
    const char *done = game->text.data;
    const char *end = text_end(game->text);
    const Tag *tag = game->tags;
    const Tag *last = game->tag_count ? tag + game->tag_count : tag;
    for (const char *at; (at = next_tag(done, end, old_count > 0)); old_count -= old_count > 0) {
        WrittenTag written = tag_parse(at, end);
        const char *line_over = skip_blanks(written.end, end);
        bool stays = tag < last && text_equal_nocase(tag->name, written.name);
        if (stays)
            buffer_add_text(out, text_between(done, at));
        else
            add_without_blank_lines(text_between(done, at), out);
        done = line_over < end && *line_over == '\n' ? line_over + 1 : written.end;
        if (stays ? has_value(written, tag->value, out) : !is_tag_name(written.name))
            buffer_add_text(out, text_between(at, done));
        else if (stays)
            write_tag_line(tag->name, tag->value, out);
        tag += stays;
    }
    if (tag < last && out->size > 0 && out->data[out->size - 1] != '\n')
        buffer_add_char(out, '\n');
    for (; tag < last; tag++)
        write_tag_line(tag->name, tag->value, out);
    if (done == game->text.data && game->tag_count > 0)
        buffer_add_char(out, '\n');
    return done;
}

void game_retag_text(Game *game, size_t old_count) {
    assert((game->loaded & GAME_CONTENT) == GAME_CONTENT && game->text.size > 0);
    Buffer text = {0};
    const char *rest = write_changed_tags(game, old_count, &text);
    /* A comment that has come to stand before the first tag would be outside the game. */
    if (game->valid && game->tag_count && !text_starts_with(text_trim(buffer_text(&text)), "[")) {
        buffer_free(&text);
        return;
    }
    Text marker = game->marker_text;
    Result written = RESULT_ABSENT;
    if (marker.size > 0 && !result_scan(marker, &written))
        written = result_of_forfeit(marker);
    if (marker.size > 0 && written != game->marker && marker.data >= rest) {
        buffer_add_text(&text, text_between(rest, marker.data));
        /* A star or a "½" that stood free would be a result itself. */
        const char *last = text.size > 0 ? &text.data[text.size - 1] : " ";
        buffer_add(&text, is_space(*last) || *last == '*' || (uint8_t)*last >= 0x80 ? "" : " ");
        buffer_add(&text, result_text(game->marker));
        buffer_add(&text, text_ends_with(marker, "ff") ? " ff" : ""); /* it is still a forfeit */
        rest = text_end(marker);
    }
    buffer_add_text(&text, text_between(rest, text_end(game->text)));
    if (buffer_check(&text, &game->failure))
        game->text = game_keep_text(game, text_trim(buffer_text(&text)));
    buffer_free(&text);
    game->marker_text = (Text){0};
    for (size_t ply = 1; ply <= game->plies; ply++)
        game->trace[ply].source = (MoveSource){0};
    game->edited = false;
}
