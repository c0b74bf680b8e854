/* quick_moves_play for processors with AVX-512. */
#ifndef PGNQ_FORMATS_PGN_READ_QUICK_MAILBOX_H
#define PGNQ_FORMATS_PGN_READ_QUICK_MAILBOX_H

#include "formats/pgn/read/quick_move.h"

/* It is defined only with SIMD_HAS_AVX512. */
size_t quick_mailbox_play(Game *game, const QuickMove *const *moves);

#endif
