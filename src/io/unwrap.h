/* The inputs inside one file: its archives are opened and its compression is undone. */
#ifndef PGNQ_IO_UNWRAP_H
#define PGNQ_IO_UNWRAP_H

#include <stdatomic.h>

#include "io/ahead.h"
#include "io/input.h"
#include "io/listing.h"

typedef struct UnwrapOptions {
    const char *encoding; /* or NULL */
    bool any_text;        /* members need not look like PGN */
    Ahead *ahead;
    atomic_bool given_up;
} UnwrapOptions;

typedef struct Unwrapper Unwrapper;

/* Opens nothing yet, and borrows both arguments. NULL when memory runs out. */
Unwrapper *unwrap_create(const ListedFile *file, const UnwrapOptions *options);
/* Lets helpers unpack the start of the first input, until unwrap_next. */
void unwrap_offer(Unwrapper *unwrapper);
/* Takes NULL. */
void unwrap_free(Unwrapper *unwrapper);

/* As inputs_next, inputs_read and inputs_file_position, for this file alone. */
bool unwrap_next(Unwrapper *unwrapper, Input *input, Error *error);
bool unwrap_read(Unwrapper *unwrapper, char *out, size_t capacity, size_t *count, Error *error);
uint64_t unwrap_position(const Unwrapper *unwrapper);

#endif
