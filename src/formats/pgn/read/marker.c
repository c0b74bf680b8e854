#include "formats/pgn/read/marker.h"

#include "base/utf8.h"
#include "formats/pgn/read/layout.h"
#include "formats/pgn/syntax.h"

/* The most bytes before a marker's first sign, as in "0.5 - 0.5". */
enum { LONGEST_LEAD = 4 };

static bool continues_word(char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '/' || c == '$' || c == ':';
}

static bool is_whole(Text movetext, const char *start, size_t size) {
    const char *after = start + size;
    return (start == movetext.data || *start == '*' || !continues_word(start[-1])) &&
           (after == text_end(movetext) || !continues_word(*after));
}

static bool stands_at(Text movetext, const char *at, Text word) {
    return (size_t)(text_end(movetext) - at) >= word.size &&
           text_equal((Text){at, word.size}, word) && is_whole(movetext, at, word.size);
}

/* "ff" is for a forfeit. */
static const char *past_forfeit_mark(Text movetext, const char *at) {
    const char *next = skip_blanks(at, text_end(movetext));
    return stands_at(movetext, next, text_of("ff")) ? next + 2 : at;
}

static const char *past_repetition(Text movetext, Text word, const char *at) {
    const char *next = skip_spaces(at, text_end(movetext));
    return stands_at(movetext, next, word) ? past_forfeit_mark(movetext, next + word.size) : at;
}

static const char *past_line_comments(const char *at, const char *end) {
    for (;;) {
        const char *next = skip_blanks(at, end);
        if (next < end && *next == ';')
            return text_end(text_trim(text_between(next, line_end(next, end))));
        const char *stop = next < end && *next == '{' ? comment_stop(next, end) : end;
        if (stop == end || *stop != '}')
            return at;
        at = stop + 1;
    }
}

NOT_INLINED static bool movetext_goes_on(const char *at, const char *end) {
    if (at == end || *at == '[' || *at == '{')
        return false;
    Lexer lexer = lexer_of(text_between(at, end), NULL);
    TokenKind kind = lexer_next(&lexer).kind;
    return kind != TOKEN_END && kind != TOKEN_UNREADABLE && kind != TOKEN_UNCLOSED_COMMENT;
}

/* In "12. 0-0" it is castling, whatever the tag says. */
static bool follows_move_number(Text movetext, const char *start) {
    Text before = text_trim(text_between(movetext.data, start));
    return text_ends_with(before, ".") && !text_is(before, "1.");
}

/* The next bracket outside comments, round or square, or `end`. */
static const char *next_bracket(const char *at, const char *end) {
    for (; at < end && *at != '(' && *at != ')' && *at != '['; at += at < end) {
        if (*at == ';')
            at = line_end(at, end);
        else if (*at == '{')
            at = comment_stop(at, end);
    }
    return at;
}

static bool variation_is_open(Text movetext, const char *start, ResultMarker *marker) {
    const char *at = marker->counted ? marker->counted : movetext.data;
    marker->counted = start;
    if (at >= start || (marker->depth == 0 && !memchr(at, '(', (size_t)(start - at))))
        return marker->depth > 0;
    for (; (at = next_bracket(at, start)) < start; at++) {
        marker->depth += *at == '(';
        marker->depth -= *at == ')' && marker->depth > 0;
    }
    return marker->depth > 0;
}

NOT_INLINED static bool variation_closes(const char *at, const char *end) {
    Text ahead = {at, min_size((size_t)(end - at), MARKER_REACH)};
    const char *next_game = text_find(ahead, "\n1.");
    end = next_game ? next_game : text_end(ahead);
    for (size_t depth = 0; (at = next_bracket(at, end)) < end && *at != '['; at++) {
        if (*at == ')' && depth-- == 0)
            return true;
        depth += *at == '(';
    }
    return false;
}

bool marker_in_variation(Text movetext, const char *at, ResultMarker *marker) {
    return variation_is_open(movetext, at, marker) && variation_closes(at + 1, text_end(movetext));
}

static bool complete(Text movetext, Text word, bool is_forfeit, ResultMarker *marker) {
    const char *end = text_end(movetext);
    const char *ahead = skip_spaces(text_end(word), end);
    /* Mostly the next game's tags follow, and then there is nothing to ask. */
    if (LIKELY(!is_forfeit && ahead < end && *ahead == '[')) {
        marker->text = word;
        marker->end = text_end(word);
        return true;
    }
    const char *after =
        past_repetition(movetext, word, past_forfeit_mark(movetext, text_end(word)));
    const char *next = skip_comments(after, end);
    /* Annotators end variations with results too. One that is never closed ends with the game. */
    if (next < end && *next != '[' &&
        (*next == ')' || marker_in_variation(movetext, word.data, marker)))
        return false;
    if (is_forfeit && (movetext_goes_on(next, end) || follows_move_number(movetext, word.data)))
        return false;
    marker->text = text_between(word.data, after);
    marker->end = past_line_comments(after, end);
    return true;
}

/* The last byte of a UTF-8 "½" is the whole of that sign in Windows-1252. */
static bool is_inside_character(Text movetext, const char *at) {
    if ((uint8_t)*at < 0x80)
        return false;
    for (size_t back = 1; back <= min_size(3, (size_t)(at - movetext.data)); back++)
        if (utf8_read(at - back, text_end(movetext)).size > back)
            return true;
    return false;
}

static bool is_emphasis(Text movetext, const char *star, ResultMarker *marker) {
    if (!marker->emphasis || star > marker->emphasis)
        marker->emphasis = layout_emphasis_end(movetext, star);
    return marker->emphasis != NULL;
}

bool marker_find(Text movetext, const char *at, Text tag, ResultMarker *marker) {
    if (*at == '\n' || (*at == '*' && is_emphasis(movetext, at, marker)))
        return false;
    size_t reach = min_size(LONGEST_LEAD, (size_t)(at - movetext.data));
    for (size_t lead = 0; lead <= reach; lead++) {
        const char *start = at - lead;
        if (lead > 0 && start > movetext.data && continues_word(start[-1]))
            continue;
        if (*start == '-' || *start == '/' || *start == ' ' || is_inside_character(movetext, start))
            continue;
        size_t size = result_scan(text_between(start, text_end(movetext)), &marker->result);
        if (size > lead && is_whole(movetext, start, size))
            return complete(movetext, (Text){start, size}, false, marker);
    }
    marker->result = result_of_forfeit(tag);
    for (size_t lead = 0; marker->result != RESULT_ABSENT && lead <= min_size(reach, tag.size - 1);
         lead++) {
        const char *start = at - lead;
        bool starts_word = start == movetext.data || is_space(start[-1]) || start[-1] == '}';
        bool ends_word =
            !text_starts_with(text_skip(text_between(start, text_end(movetext)), tag.size), "+");
        if (starts_word && ends_word && stands_at(movetext, start, tag))
            return complete(movetext, (Text){start, tag.size}, true, marker);
    }
    return false;
}
