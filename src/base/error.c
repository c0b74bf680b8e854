#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static void append_cause(Error *error, const char *cause) {
    size_t used = strlen(error->message);
    (void)snprintf(error->message + used, sizeof error->message - used, ": %.*s",
                   (int)(sizeof error->message - used), cause);
}

void error_format(Error *error, ErrorKind kind, int errno_value, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    error->kind = errno_value == ENOMEM ? ERROR_MEMORY : errno_value == EPIPE ? ERROR_CLOSED : kind;
    if (errno_value != 0)
        append_cause(error, strerror(errno_value));
}

void error_format_prefix(Error *error, const char *format, ...) {
    const Error cause = *error;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    append_cause(error, cause.message);
}
