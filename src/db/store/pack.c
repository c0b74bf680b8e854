#include "db/store/pack.h"

#include <zstd.h>
#include <zstd_errors.h>

enum {
    LEVEL = 1,
    NUMBERS_HASH_BITS = 8,
    NUMBERS_LEAST_MATCH = 7,
    PLAIN_LIMIT = 512 << 20, /* more than a block can hold of even the largest game */
    RATIO_LIMIT = 1 << 15,   /* four bytes of a frame stand for 128 KiB at most */
    LEAST_WORTH_PACKING = 32,
    PACKED_SIZE_BYTES = 4,
};

void packer_free(Packer *packer) {
    (void)ZSTD_freeCCtx(packer->compressor);
    (void)ZSTD_freeDCtx(packer->decompressor);
    *packer = (Packer){0};
}

/* Returns as zstd does. A parameter of 0 is the level's own. */
static size_t compress(ZSTD_CCtx *compressor, char *room, size_t bound, Text plain, PackKind kind) {
    bool are_numbers = kind == PACK_NUMBERS;
    (void)ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, LEVEL);
    (void)ZSTD_CCtx_setParameter(compressor, ZSTD_c_hashLog, are_numbers ? NUMBERS_HASH_BITS : 0);
    (void)ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch,
                                 are_numbers ? NUMBERS_LEAST_MATCH : 0);
    return ZSTD_compress2(compressor, room, bound, plain.data, plain.size);
}

/* False if it would be no smaller. */
static bool put_frame(Packer *packer, Buffer *out, Text plain, PackKind kind) {
    if (!packer->compressor)
        packer->compressor = ZSTD_createCCtx();
    size_t bound = ZSTD_compressBound(plain.size);
    char *room = packer->compressor ? buffer_room(out, PACKED_SIZE_BYTES + bound) : NULL;
    size_t size =
        room ? compress(packer->compressor, room + PACKED_SIZE_BYTES, bound, plain, kind) : 0;
    if (!room || ZSTD_isError(size)) {
        out->failed = true;
        return true;
    }
    if (size >= plain.size)
        return false;
    put_fixed(out, size, PACKED_SIZE_BYTES);
    out->size += size;
    return true;
}

void put_packed(Packer *packer, Buffer *out, Buffer *plain, PackKind kind) {
    out->failed |= plain->failed || plain->size > PLAIN_LIMIT;
    put_number(out, plain->size);
    if (plain->size < LEAST_WORTH_PACKING || !put_frame(packer, out, buffer_text(plain), kind)) {
        put_fixed(out, plain->size, PACKED_SIZE_BYTES);
        buffer_add_text(out, buffer_text(plain));
    }
    buffer_clear(plain);
}

bool take_packed(Packer *packer, Cursor *in, Buffer *plain, Error *error) {
    size_t size = take_at_most(in, PLAIN_LIMIT);
    Text packed = take_bytes(in, take_fixed(in, PACKED_SIZE_BYTES));
    buffer_clear(plain);
    if (in->bad || size / RATIO_LIMIT > packed.size)
        return error_damaged(error, "a block is cut short");
    if (packed.size == size) {
        buffer_add_text(plain, packed);
        return buffer_check(plain, error);
    }
    if (!packer->decompressor)
        packer->decompressor = ZSTD_createDCtx();
    char *room = buffer_room(plain, size);
    if (!room || !packer->decompressor)
        return error_memory(error);
    size_t made = ZSTD_decompressDCtx(packer->decompressor, room, size, packed.data, packed.size);
    if (ZSTD_getErrorCode(made) == ZSTD_error_memory_allocation)
        return error_memory(error);
    if (made != size)
        return error_damaged(error, "a block does not decompress");
    plain->size = size;
    return true;
}
