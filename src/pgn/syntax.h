/* The small pieces of PGN syntax that finding games and reading them share. Each takes the text
 * from `at` to `end`, in UTF-8 or Windows-1252. */
#ifndef PGNQ_PGN_SYNTAX_H
#define PGNQ_PGN_SYNTAX_H

#include "base/text.h"

/* How many bytes the space at `at` has, or 0. No-break spaces, byte order marks and DOS's
 * end-of-file byte are spaces too. */
size_t odd_space_size(const char *at, const char *end);

static inline size_t space_size(const char *at, const char *end) {
    if (at == end || (*at > ' ' && (uint8_t)*at < 0x80))
        return 0;
    return is_space(*at) ? 1 : odd_space_size(at, end);
}

static inline const char *skip_spaces(const char *at, const char *end) {
    for (size_t size; (size = space_size(at, end)) > 0;)
        at += size;
    return at;
}

/* Stays on the line. */
static inline const char *skip_blanks(const char *at, const char *end) {
    for (size_t size; (size = space_size(at, end)) > 0 && *at != '\n';)
        at += size;
    return at;
}

/* The next line feed, or `end`. */
static inline const char *line_end(const char *at, const char *end) {
    const char *feed = memchr(at, '\n', (size_t)(end - at));
    return feed ? feed : end;
}

/* Whether a line that starts here is `[Event "…"]`, which no comment runs past. */
bool is_event_line(const char *at, const char *end);

/* Where the comment that opens at `at` stops: at its closing brace or, if it has none, at the line
 * feed before an Event line or at `end`. */
const char *comment_stop(const char *at, const char *end);

/* Passes spaces and closed comments. */
const char *skip_comments(const char *at, const char *end);

#endif
