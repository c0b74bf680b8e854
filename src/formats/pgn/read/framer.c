#include "formats/pgn/read/framer.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/simd_mask.h"
#include "formats/pgn/read/layout.h"
#include "formats/pgn/read/marker.h"
#include "formats/pgn/read/stray.h"
#include "formats/pgn/syntax.h"
#include "game/game.h"

void chunk_free(Chunk *chunk) {
    buffer_free(&chunk->text);
    free(chunk->frames);
    free(chunk->tags);
    free(chunk->line_feeds);
    *chunk = (Chunk){0};
}

size_t chunk_count_lines(const Chunk *chunk, size_t from, size_t to) {
    size_t count = 0;
    for (size_t at = from - from % SIMD_BLOCK; at < to; at += SIMD_BLOCK) {
        uint64_t feeds = load_word(&chunk->line_feeds[at / SIMD_BLOCK]) & mask_prefix(to - at);
        count += mask_count(at < from ? feeds >> (from - at) : feeds);
    }
    return count;
}

static bool follows_no_tag(const char *start, const char *at) {
    if (at == start || (at[-1] != '\n' && at[-1] != '\r'))
        return false;
    while (at > start && is_space(at[-1]))
        at--;
    return at > start && at[-1] > ' ' && (uint8_t)at[-1] < 0x80 && at[-1] != ']';
}

size_t chunk_find_cut(Text text, size_t from) {
    for (Text rest = text_skip(text, from); rest.size > 0;) {
        const char *at = text_find(rest, "[Event \"");
        if (!at)
            break;
        if (follows_no_tag(text.data, at) && is_event_line(at, text_end(text)))
            return (size_t)(at - text.data);
        rest = text_between(at + 1, text_end(text));
    }
    return 0;
}

bool chunk_has_marker_before(const Chunk *chunk, size_t count, bool otherwise) {
    while (count-- > 0)
        if (!chunk->frames[count].is_stray)
            return chunk->frames[count].result != RESULT_ABSENT;
    return otherwise;
}

void chunk_find_cut_off_game(Chunk *chunk, bool follows_marker) {
    if (chunk->frame_count == 0)
        return;
    Frame *last = &chunk->frames[chunk->frame_count - 1];
    Text after = text_skip(buffer_text(&chunk->text), last->whole.at + last->whole.size);
    last->is_cut_off = !last->is_stray && last->result == RESULT_ABSENT &&
                       !memchr(after.data, '\n', after.size) &&
                       chunk_has_marker_before(chunk, chunk->frame_count - 1, follows_marker);
}

/* The game that is being framed. */
typedef struct Framing {
    Framer *framer;
    Chunk *chunk;
    const char *start; /* of the chunk */
    const char *end;
    Frame *frame;
    uint32_t known_tags; /* bit n stands for TagId n */
    bool is_untagged;
} Framing;

void framer_init(Framer *framer, const Language *language) {
    *framer = (Framer){.simd = simd_choose(),
                       .language = language,
                       .signs = byte_set_of("{[;%*-/:`"),
                       .untagged_signs = byte_set_of("{[;%*-/:`\n")};
    tag_names_init(&framer->names);
}

static inline Span span_of(const Framing *framing, const char *start, const char *end) {
    return (Span){(uint32_t)(start - framing->start), (uint32_t)(end - start)};
}

/* Finds the lines, and mends the line ends of old Macs. The padding is zeros. */
static inline void survey(Simd simd, Chunk *chunk) {
    char *text = chunk->text.data;
    size_t size = chunk->text.size;
    uint64_t *line_feeds = chunk->line_feeds;
    uint64_t wide = 0;
    size_t lines = 0;
    for (size_t at = 0; at < size; at += SIMD_BLOCK) {
        uint64_t returns = simd_equal(simd, text + at, '\r');
        if (returns)
            for (returns &= ~simd_equal(simd, text + at + 1, '\n'); returns; returns &= returns - 1)
                text[at + mask_first(returns)] = '\n';
        uint64_t feeds = simd_equal(simd, text + at, '\n');
        wide |= simd_past_ascii(simd, text + at);
        lines += mask_count(feeds);
        store_word(line_feeds++, feeds);
    }
    line_feeds[0] = line_feeds[1] = 0;
    chunk->line_count = lines;
    chunk->is_ascii = wide == 0;
}

/* Takes the ordinary tags at a game's start, or on the lines after its last tag, and returns the
 * end of the last. */
static inline const char *frame_ordinary_tags(Simd simd, Framing *framing, const char *at) {
    Chunk *chunk = framing->chunk;
    Frame *frame = framing->frame;
    const char *line = at + (frame->tag_count > 0 && *at == '\r');
    if (frame->tag_count > 0 && *line++ != '\n')
        return at;
    TagLines lines = {framing->start, chunk->line_feeds, chunk->tags + frame->first_tag,
                      frame->tag_count, framing->known_tags};
    tag_lines_read(simd, &framing->framer->names, (size_t)(line - framing->start), &lines);
    if (lines.count == frame->tag_count)
        return at;
    framing->known_tags = lines.known;
    frame->tag_count = (uint32_t)lines.count;
    chunk->tag_count = frame->first_tag + lines.count;
    return text_end(chunk_slice(chunk, lines.tags[lines.count - 1].value)) + strlen("\"]");
}

/* Returns its id. */
NOT_INLINED static TagId learn_name(Framer *framer, Text name) {
    TagId id = tag_id(name);
    tag_names_add(&framer->names, name, id);
    return id;
}

/* There is room for it: framer_run sees to that. */
static void add_tag(Framing *framing, const WrittenTag *tag, TagId id) {
    if (UNLIKELY(framing->frame->tag_count == GAME_TAG_LIMIT)) {
        framing->frame->has_too_many_tags = true;
    } else {
        framing->frame->tag_count++;
        framing->chunk->tags[framing->chunk->tag_count++] =
            (FramedTag){span_of(framing, tag->value.data, tag->value.data + tag->value.size),
                        (uint32_t)(tag->name.data - framing->start), (uint16_t)tag->name.size,
                        (uint8_t)id, (uint8_t)tag->form};
    }
    framing->known_tags |= 1U << id;
    framing->frame->has_rare_tags = true;
}

static bool has_tag(const Framing *framing, Text name, TagId id) {
    const Frame *frame = framing->frame;
    if (id != TAG_OTHER || frame->has_too_many_tags)
        return id != TAG_OTHER && (framing->known_tags & 1U << id);
    for (size_t i = 0; i < frame->tag_count; i++) {
        const FramedTag *tag = &framing->chunk->tags[frame->first_tag + i];
        if (text_equal(name, (Text){framing->start + tag->name_at, tag->name_size}))
            return true;
    }
    return false;
}

/* The first counts. */
static inline Text result_tag(const Framing *framing) {
    const FramedTag *tags = framing->chunk->tags + framing->frame->first_tag;
    for (size_t i = 0; i < framing->frame->tag_count; i++)
        if (tags[i].id == TAG_RESULT)
            return chunk_slice(framing->chunk, tags[i].value);
    return (Text){0};
}

static bool has_blank_line(const char *at, const char *end) {
    for (at = line_end(at, end); at < end; at = line_end(at, end))
        if ((at = skip_blanks(at + 1, end)) < end && *at == '\n')
            return true;
    return false;
}

/* Whether the tags from `at` on name both players again. */
static bool names_players_again(const Framing *framing, const char *at) {
    const uint32_t players = 1U << TAG_WHITE | 1U << TAG_BLACK;
    const char *end = text_end(text_ahead(at, framing->end, MARKER_REACH));
    uint32_t ahead = 0;
    while (at < end && *at == '[' && (framing->known_tags & ahead & players) != players) {
        WrittenTag tag = tag_parse(at, end);
        ahead |= 1U << tag_id(tag.name);
        at = skip_spaces(tag.end, end);
    }
    return (framing->known_tags & ahead & players) == players;
}

/* Whether a tag, after the text `gap`, belongs to the next game. */
NOT_INLINED static bool starts_next_game(const Framing *framing, Text name, TagId id, Text gap) {
    const Frame *frame = framing->frame;
    if (frame->tag_count == 0)
        return false;
    /* An Event tag joins only tags that are whole, which is what makes chunk_find_cut safe. */
    if (id == TAG_EVENT)
        return has_tag(framing, name, id) || gap.data[-1] != ']' ||
               skip_spaces(gap.data, text_end(gap)) != text_end(gap);
    if (has_blank_line(gap.data, text_end(gap)))
        return has_tag(framing, name, id);
    return id != TAG_OTHER && has_tag(framing, name, id) &&
           names_players_again(framing, text_end(gap));
}

/* Takes a FEN that stands where the moves would start, and returns its end; or returns `at`. */
NOT_INLINED static const char *frame_bare_fen(Framing *framing, const char *at, const char *next) {
    Text fen = layout_bare_fen(text_between(next, framing->end));
    if (fen.size == 0 || (framing->known_tags & 1U << TAG_FEN))
        return at;
    add_tag(framing, &(WrittenTag){{next, 0}, fen, text_end(fen), TAG_BARE_FEN}, TAG_FEN);
    return text_end(fen);
}

/* Takes the tags from `at`, and returns the end of the last. `*ended` if the next game follows. */
static inline const char *frame_tags(Simd simd, Framing *framing, const char *at, bool *ended) {
    for (;;) {
        at = frame_ordinary_tags(simd, framing, at);
        const char *next = skip_spaces(at, framing->end);
        if (LIKELY(next[0] != '[') || next[1] == '%') {
            framing->is_untagged = framing->frame->tag_count == 0;
            return LIKELY(next[1] == '.') ? at : frame_bare_fen(framing, at, next);
        }
        WrittenTag tag = tag_parse(next, framing->end);
        TagId id = learn_name(framing->framer, tag.name);
        if (starts_next_game(framing, tag.name, id, text_between(at, next))) {
            *ended = true;
            return at;
        }
        add_tag(framing, &tag, id);
        at = tag.end;
    }
}

/* The start of the line, if only blanks stand between that and `at`; else NULL. */
static const char *past_line_feed(Text movetext, const char *at) {
    const char *line = at;
    while (line > movetext.data && line[-1] != '\n' &&
           (line[-1] <= ' ' || (uint8_t)line[-1] >= 0x80))
        line--;
    return line > movetext.data && line[-1] == '\n' && skip_blanks(line, at) == at ? line : NULL;
}

/* The start of the line, if the bracket at `at` in a comment starts the next game; else NULL. */
static const char *game_start_at_bracket(Text movetext, const char *at) {
    const char *line = past_line_feed(movetext, at);
    return line && line_ends_comment(line, text_end(movetext), past_line_feed(movetext, line - 1))
               ? line
               : NULL;
}

/* The bytes of a block that need a closer look: signs outside comments, and inside them the
 * brackets that start no command. */
static inline uint64_t find_signs(Simd simd, const ByteSet *set, const char *block,
                                  uint64_t *comments, bool *in_comment) {
    uint64_t signs = simd_in_set(simd, block, set);
    *comments = 0;
    if (!signs && !*in_comment)
        return 0;
    *comments = mask_spans(simd_equal(simd, block, '{'), simd_equal(simd, block, '}'), in_comment);
    if (*comments)
        signs &= ~*comments | (simd_equal(simd, block, '[') & ~simd_equal(simd, block + 1, '%'));
    if (!signs)
        return 0;
    uint64_t letters = simd_equal(simd, block, 'O');
    return signs & ~(letters << 1 & letters >> 1);
}

/* Whether the rest of the line is a comment, or is escaped. */
static inline bool hides_line(const Framing *framing, Text movetext, const char *at) {
    if (*at != ';')
        return *at == '%' && (at == movetext.data || at[-1] == '\n');
    Frame *frame = framing->frame;
    frame->semicolons_part_moves =
        frame->semicolons_part_moves ||
        layout_semicolon_parts_moves(movetext, at, framing->framer->language);
    return !frame->semicolons_part_moves;
}

/* Where the movetext stops, if it does at this sign outside comments; else NULL. */
static inline const char *stop_at_sign(const Framing *framing, Text movetext, const char *at,
                                       Text result, ResultMarker *marker) {
    if (*at == '[')
        return tag_opens(at, framing->end) ? at : NULL;
    if (marker_find(movetext, at, result, marker))
        return marker->text.data;
    bool ends = layout_ends_game(movetext, at, framing->framer->language) &&
                !marker_in_variation(movetext, at, marker);
    return ends ? at : NULL;
}

/* Where the movetext stops: at its marker, at a tag or at the chunk's end. */
static inline const char *find_stop(Simd simd, const Framing *framing, Text movetext,
                                    ResultMarker *marker) {
    const char *end = framing->end;
    Text result = result_tag(framing);
    const Framer *framer = framing->framer;
    const ByteSet *set = framing->is_untagged ? &framer->untagged_signs : &framer->signs;
    bool in_comment = false;
    for (const char *block = movetext.data, *next; block < end; block = next) {
        next = block + SIMD_BLOCK;
        uint64_t comments;
        uint64_t signs = find_signs(simd, set, block, &comments, &in_comment);
        for (; signs; signs &= signs - 1) {
            const char *at = block + mask_first(signs);
            bool is_commented = comments >> mask_first(signs) & 1;
            if (!is_commented && hides_line(framing, movetext, at)) {
                next = line_end(at, end);
                in_comment = false;
                break;
            }
            const char *stop = is_commented ? game_start_at_bracket(movetext, at)
                                            : stop_at_sign(framing, movetext, at, result, marker);
            if (stop)
                return stop;
        }
    }
    return end;
}

/* Comments or words, but no move, may stand between two tags of one game. */
NOT_INLINED static bool is_filler(const Framing *framing, const char *tags_end, const char *stop) {
    Text gap = text_between(tags_end, stop);
    if (framing->frame->tag_count == 0 || stop == framing->end || *stop != '[' ||
        holds_move(gap, framing->framer->language))
        return false;
    Text name = tag_parse(stop, framing->end).name;
    return !starts_next_game(framing, name, tag_id(name), gap);
}

static inline const char *frame_game(Simd simd, Framing *framing, const char *start) {
    Frame *frame = framing->frame;
    ResultMarker marker = {0};
    const char *tags_end;
    const char *moves;
    const char *stop = start;
    for (;;) {
        bool ended = false;
        tags_end = frame_tags(simd, framing, stop, &ended);
        moves = stop = ended ? tags_end : skip_spaces(tags_end, framing->end);
        if (!ended)
            stop = find_stop(simd, framing, text_between(moves, framing->end), &marker);
        if (LIKELY(marker.end) || ended || !is_filler(framing, tags_end, stop))
            break;
        add_tag(framing, &(WrittenTag){{moves, 0}, text_between(moves, stop), stop, TAG_FILLER},
                TAG_OTHER);
    }
    if (UNLIKELY(!marker.end)) {
        stop = text_end(text_trim(text_between(start, stop)));
        moves = moves < stop ? moves : stop;
        marker = (ResultMarker){.text = {stop, 0}, .end = stop, .result = RESULT_ABSENT};
    }
    frame->movetext = span_of(framing, moves, stop);
    frame->marker = span_of(framing, stop, stop + marker.text.size);
    frame->result = marker.result;
    return marker.end;
}

static bool make_room(Chunk *chunk) {
    Frame *frames =
        array_grow(chunk->frames, &chunk->frame_capacity, chunk->frame_count + 1, sizeof *frames);
    if (!frames)
        return false;
    chunk->frames = frames;
    FramedTag *tags = array_grow(chunk->tags, &chunk->tag_capacity,
                                 chunk->tag_count + GAME_TAG_LIMIT, sizeof *tags);
    if (tags)
        chunk->tags = tags;
    return tags != NULL;
}

static inline bool frame_chunk(Simd simd, Framer *framer, Chunk *chunk) {
    survey(simd, chunk);
    const char *end = chunk->text.data + chunk->text.size;
    for (const char *at = chunk->text.data; (at = skip_spaces(at, end)) < end;) {
        if (!make_room(chunk))
            return false;
        Frame *frame = &chunk->frames[chunk->frame_count++];
        *frame =
            (Frame){.first_tag = (uint32_t)chunk->tag_count, .game = (uint32_t)chunk->game_count};
        Framing framing = {framer, chunk, chunk->text.data, end, frame, 0, false};
        const char *start = at;
        if (UNLIKELY(memcmp(at, "[Event \"", 8) != 0))
            at = stray_end(text_between(at, end), framer->language);
        frame->is_stray = at != start;
        if (!frame->is_stray)
            at = frame_game(simd, &framing, start);
        frame->whole = span_of(&framing, start, at);
        frame->is_too_long = frame->whole.size > GAME_TEXT_LIMIT;
        chunk->game_count += !frame->is_stray;
    }
    return true;
}

SIMD_PORTABLE_FUNCTION static bool frame_portably(Framer *framer, Chunk *chunk) {
    return frame_chunk(SIMD_PORTABLE, framer, chunk);
}

SIMD_VECTOR_FUNCTION static bool frame_with_vectors(Framer *framer, Chunk *chunk) {
    return frame_chunk(SIMD_VECTOR, framer, chunk);
}

bool framer_run(Framer *framer, Chunk *chunk, Error *error) {
    chunk->frame_count = chunk->game_count = chunk->tag_count = 0;
    char *padding = buffer_room(&chunk->text, SIMD_PADDING);
    uint64_t *line_feeds = array_grow(chunk->line_feeds, &chunk->line_feed_capacity,
                                      chunk->text.size / SIMD_BLOCK + 3, sizeof *line_feeds);
    if (line_feeds)
        chunk->line_feeds = line_feeds;
    if (!padding || !line_feeds || chunk->text.failed)
        return error_memory(error);
    memset(padding, 0, SIMD_PADDING);
    bool framed = framer->simd >= SIMD_VECTOR ? frame_with_vectors(framer, chunk)
                                              : frame_portably(framer, chunk);
    return framed || error_memory(error);
}
