/* Where output goes. A file appears whole or not at all. */
#ifndef PGNQ_IO_SINK_H
#define PGNQ_IO_SINK_H

#include "io/descriptor.h"

typedef struct Sink Sink;

/* NULL or "-" is standard output. A device or a FIFO is written directly. Anything else is written
 * beside `path` and takes its place in sink_commit, compressed if it ends in .gz or .zst. */
Sink *sink_open(const char *path, Error *error);
bool sink_compresses(const char *path);
/* Buffered. A closed pipe fails with ERROR_CLOSED. */
bool sink_write(Sink *sink, Text bytes, Error *error);
/* As above for text from files. A terminal gets it at once, with its control characters escaped. */
bool sink_write_text(Sink *sink, Text text, Error *error);
/* Hands what is buffered to a pipe or a terminal now. Does nothing for a file that is not yet in
 * its place, so that its compressed bytes don't depend on when this is called. */
bool sink_flush(Sink *sink, Error *error);
bool sink_is_terminal(const Sink *sink);
/* Completes the output and frees the sink, whether or not that works. */
bool sink_commit(Sink *sink, Error *error);
/* Frees the sink and leaves a file as it was; a pipe still gets what was written. Takes NULL. */
void sink_abandon(Sink *sink);

#endif
