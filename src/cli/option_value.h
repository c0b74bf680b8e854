/* Turns an option's argument into the value of its field. */
#ifndef PGNQ_CLI_OPTION_VALUE_H
#define PGNQ_CLI_OPTION_VALUE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "cli/option.h"

/* `argument` must outlive the field. Lists are made in `arena`. */
bool option_set(const Option *option, const char *argument, void *field, Arena *arena,
                Error *error);

bool strings_add(Strings *strings, const char *item, Arena *arena, Error *error);

/* "a, b or c". */
void option_add_choices(const Option *option, Buffer *out);

#endif
