/* Writes gzip or zstd. The same blocks in give the same bytes out. */
#ifndef PGNQ_IO_COMPRESS_H
#define PGNQ_IO_COMPRESS_H

#include "io/format.h"

typedef struct Compressor Compressor;

/* `format` is FORMAT_GZIP or FORMAT_ZSTD. */
Compressor *compress_open(Format format, Error *error);
/* Appends to `out` what is ready. After the `last` block, that is everything. */
bool compress_block(Compressor *compressor, Text block, bool last, Buffer *out, Error *error);
/* Takes NULL. */
void compress_close(Compressor *compressor);

#endif
