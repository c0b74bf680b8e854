/* Sources that undo gzip and zstd. Members and frames may follow one another, as after `cat`.
 * `packed` stays the caller's, and must outlive the result. */
#ifndef PGNQ_IO_DECOMPRESS_H
#define PGNQ_IO_DECOMPRESS_H

#include "io/source.h"

Source *decompress_gzip(Source *packed, Error *error);
Source *decompress_zstd(Source *packed, Error *error);

#endif
