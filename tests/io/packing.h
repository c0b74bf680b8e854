/* Builds archives for the tests of input, and records what reading gives. */
#ifndef PGNQ_TESTS_IO_PACKING_H
#define PGNQ_TESTS_IO_PACKING_H

#include "io/input.h"

typedef struct Member {
    const char *name;
    Text bytes;
} Member;

/* Results stay valid until packing_forget, a teardown function. */
int packing_forget(void **state);

/* `format` and `filter` are libarchive's names: "zip", "7zip", "pax"; "gzip", "xz" or NULL. */
Text pack(const char *format, const char *filter, const Member *members, size_t count);
Text compress_with(const char *filter, Text bytes);
Text joined(Text first, Text second);
/* Seeded text that starts with a tag and compresses poorly. */
Text sample_text(size_t size);

/* "<name>bytes" for each input, "<name database>bytes" for a database, "!message!" for a fault. */
Text transcript_of(Inputs *inputs);
Text transcript(const char *path, const char *encoding);
/* As above, for bytes that come through a pipe on standard input, `step` at a time. */
Text transcript_of_pipe(Text bytes, size_t step);

#endif
