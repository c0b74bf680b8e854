/* Why a call failed. A function that can fail returns false (or NULL) and fills an Error. */
#ifndef PGNQ_BASE_ERROR_H
#define PGNQ_BASE_ERROR_H

#include "base/common.h"

typedef enum ErrorKind {
    ERROR_NONE,
    ERROR_MEMORY,
    ERROR_USAGE,  /* a bad option, query or argument */
    ERROR_INPUT,  /* one input is missing, cut off or damaged; the others can still be read */
    ERROR_OUTPUT, /* a write failed */
    ERROR_CLOSED, /* the reader of a pipe went away: stop in silence */
    ERROR_FAILED, /* anything else that ends the run */
} ErrorKind;

enum { ERROR_MESSAGE_SIZE = 2048 };

typedef struct Error {
    ErrorKind kind;
    char message[ERROR_MESSAGE_SIZE]; /* names the place, then the cause; no final full stop */
} Error;

RARELY_CALLED void error_format(Error *error, ErrorKind kind, int errno_value, const char *format,
                                ...) PRINTF_LIKE(4, 5);
void error_format_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_raised(void) {
    return false;
}

/* These fill `error` and are false, so a failure reads `return error_set(...)`. They are macros so
 * that compilers and analysers see the false. Where GCC does not, it may take all that follows a
 * check for cold code. */
#define error_set(error, kind, ...) (error_format(error, kind, 0, __VA_ARGS__), error_raised())
/* Adds ": " and the text for `errno_value`. ENOMEM and EPIPE bring their own kinds. */
#define error_system(error, kind, errno_value, ...)                                                \
    (error_format(error, kind, errno_value, __VA_ARGS__), error_raised())
/* Puts a place and ": " before the message that is there. */
#define error_prefix(error, ...) (error_format_prefix(error, __VA_ARGS__), error_raised())
#define error_memory(error) error_set(error, ERROR_MEMORY, "out of memory")

#endif
