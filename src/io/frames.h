/* Undoes zstd as decompress_zstd does, but offers later frames to helpers. pzstd and the Lichess
 * dumps write many frames, and each can be unpacked by itself. */
#ifndef PGNQ_IO_FRAMES_H
#define PGNQ_IO_FRAMES_H

#include "io/ahead.h"
#include "io/source.h"

/* `packed` is read ahead, so it should be a file. Nothing is offered while `*is_current` is false.
 */
Source *frames_open(Source *packed, Ahead *ahead, const bool *is_current, Error *error);

#endif
