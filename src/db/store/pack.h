/* Compressed stretches of a block. A zeroed Packer is ready; keep one for each thread. */
#ifndef PGNQ_DB_STORE_PACK_H
#define PGNQ_DB_STORE_PACK_H

#include "db/store/bytes.h"

typedef struct Packer {
    struct ZSTD_CCtx_s *compressor;
    struct ZSTD_DCtx_s *decompressor;
} Packer;

void packer_free(Packer *packer);

/* Numbers have few repeats that are worth a search, so a quicker one finds nearly all of them. */
typedef enum PackKind { PACK_TEXT, PACK_NUMBERS } PackKind;

/* Appends what `plain` holds, compressed if that pays, and empties it. A failure of either buffer
 * shows in `out`. */
void put_packed(Packer *packer, Buffer *out, Buffer *plain, PackKind kind);
/* Makes `plain` hold the next stretch. */
bool take_packed(Packer *packer, Cursor *in, Buffer *plain, Error *error);

#endif
