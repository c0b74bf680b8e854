/* A borrowed run of bytes, not ended by a zero, and ASCII tests that ignore the locale. */
#ifndef PGNQ_BASE_TEXT_H
#define PGNQ_BASE_TEXT_H

#include "base/common.h"

typedef struct Text {
    const char *data; /* may be NULL when `size` is 0 */
    size_t size;
} Text;

/* The two arguments for "%.*s". */
#define TEXT_ARGS(text) (int)(text).size, (text).size ? (text).data : ""

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static inline bool is_letter(char c) {
    return is_upper(c) || is_lower(c);
}

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char to_lower(char c) {
    return (char)(is_upper(c) ? c - 'A' + 'a' : c);
}

static inline char to_upper(char c) {
    return (char)(is_lower(c) ? c - 'a' + 'A' : c);
}

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end) {
    return (Text){start, (size_t)(end - start)};
}

static inline const char *text_end(Text text) {
    return text.size ? text.data + text.size : text.data;
}

/* What follows the first `count` bytes. */
static inline Text text_skip(Text text, size_t count) {
    return count && text.size ? text_between(text.data + min_size(count, text.size), text_end(text))
                              : text;
}

static inline bool text_equal(Text a, Text b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool text_is(Text text, const char *string) {
    return text_equal(text_of(string), text);
}

static inline bool text_starts_with(Text text, const char *prefix) {
    size_t size = strlen(prefix);
    return size == 0 || (text.size >= size && memcmp(text.data, prefix, size) == 0);
}

/* Takes `prefix` off `rest`, if that starts with it. */
static inline bool text_take(Text *rest, const char *prefix) {
    if (!text_starts_with(*rest, prefix))
        return false;
    *rest = text_skip(*rest, strlen(prefix));
    return true;
}

static inline bool text_ends_with(Text text, const char *suffix) {
    size_t size = strlen(suffix);
    return size == 0 ||
           (text.size >= size && memcmp(text.data + text.size - size, suffix, size) == 0);
}

/* Orders by bytes, as strcmp does. */
int text_compare(Text a, Text b);
bool text_equal_nocase(Text a, Text b);
/* The first place where `part` stands, or NULL. */
const char *text_find(Text text, const char *part);
Text text_trim(Text text);

/* Takes the next field, up to `separator`, off `rest`. "a,,b" has three fields, "" has none. */
bool text_next_field(Text *rest, char separator, Text *field);
/* Takes the next run of non-space bytes off `rest`. */
bool text_next_word(Text *rest, Text *word);

/* The whole text must be digits, and fit. */
bool text_to_unsigned(Text text, uint64_t *number);
/* As above, after an optional sign. */
bool text_to_signed(Text text, int64_t *number);

/* The typing slips between two names, ignoring case; SIZE_MAX for names past 64 bytes. */
size_t text_distance(Text a, Text b);

/* Finds the name that a mistyped one was meant to be: offer every known name, then read `best`. */
typedef struct Nearest {
    Text typed;
    const char *best; /* NULL while nothing is near */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);

#endif
