/* Sources that undo gzip and zstd. Members and frames may follow one another, as after `cat`.
 * `packed` stays the caller's, and must outlive the result. */
#ifndef PGNQ_IO_DECOMPRESS_H
#define PGNQ_IO_DECOMPRESS_H

#include "io/source.h"

Source *decompress_gzip(Source *packed, Error *error);
Source *decompress_zstd(Source *packed, Error *error);
/* Ends with the first frame that holds any bytes, and leaves the rest in `packed`. */
Source *decompress_zstd_frame(Source *packed, Error *error);

#endif
