#include "pgn/syntax.h"

#include "base/utf8.h"

size_t odd_space_size(const char *at, const char *end) {
    Character character = utf8_read(at, end);
    uint32_t code = character.code;
    bool is_blank = code == 0x1A || code == 0xA0 || (code >= 0x2000 && code <= 0x200B) ||
                    code == 0x202F || code == 0x3000 || code == 0xFEFF;
    return is_blank ? character.size : 0;
}

static const char *past_padding(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

bool is_event_line(const char *at, const char *end) {
    at = skip_blanks(at, end);
    if (!text_starts_with(text_between(at, end), "[Event"))
        return false;
    at = past_padding(at + strlen("[Event"), end);
    if (at == end || *at != '"')
        return false;
    /* A lone carriage return ends the line too: chunks are cut before their line ends are mended.
     */
    for (at++; at < end && *at != '\n' && *at != '\r'; at++)
        if (*at == '"' && text_starts_with(text_between(past_padding(at + 1, end), end), "]"))
            return true;
    return false;
}

const char *comment_stop(const char *at, const char *end) {
    while (at < end && *at != '}' && !(*at == '\n' && is_event_line(at + 1, end)))
        at++;
    return at;
}

const char *skip_comments(const char *at, const char *end) {
    for (at = skip_spaces(at, end); at < end && (*at == '{' || *at == ';');
         at = skip_spaces(at, end)) {
        const char *stop = *at == '{' ? comment_stop(at, end) : line_end(at, end);
        if (stop == end || (*at == '{' && *stop != '}'))
            return *at == '{' ? at : end;
        at = stop + 1;
    }
    return at;
}
