#include "io/compress.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { STEP_SIZE = 64 * 1024, GZIP_MEMORY_LEVEL = 8 };

struct Compressor {
    ZSTD_CCtx *zstd; /* NULL for gzip */
    z_stream gzip;
};

static bool start(Compressor *compressor, Format format) {
    if (format == FORMAT_GZIP)
        return deflateInit2(&compressor->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                            GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
    compressor->zstd = ZSTD_createCCtx();
    return compressor->zstd &&
           !ZSTD_isError(ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1));
}

Compressor *compress_open(Format format, Error *error) {
    Compressor *compressor = calloc(1, sizeof *compressor);
    if (compressor && start(compressor, format))
        return compressor;
    compress_close(compressor);
    error_memory(error);
    return NULL;
}

static bool gzip_block(z_stream *stream, Text block, bool last, Buffer *out, Error *error) {
    stream->next_in = (const Bytef *)block.data;
    stream->avail_in = (uInt)block.size;
    do {
        stream->next_out = (Bytef *)buffer_room(out, STEP_SIZE);
        stream->avail_out = STEP_SIZE;
        if (!stream->next_out)
            return error_memory(error);
        if (deflate(stream, last ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_ERROR)
            return error_set(error, ERROR_OUTPUT, "gzip compression failed");
        out->size += STEP_SIZE - stream->avail_out;
    } while (stream->avail_out == 0);
    return true;
}

static bool zstd_block(ZSTD_CCtx *context, Text block, bool last, Buffer *out, Error *error) {
    ZSTD_inBuffer input = {block.data, block.size, 0};
    size_t pending = 0;
    do {
        ZSTD_outBuffer output = {buffer_room(out, STEP_SIZE), STEP_SIZE, 0};
        if (!output.dst)
            return error_memory(error);
        pending =
            ZSTD_compressStream2(context, &output, &input, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(pending))
            return error_set(error, ERROR_OUTPUT, "zstd compression failed: %s",
                             ZSTD_getErrorName(pending));
        out->size += output.pos;
    } while (input.pos < input.size || (last && pending > 0));
    return true;
}

bool compress_block(Compressor *compressor, Text block, bool last, Buffer *out, Error *error) {
    return compressor->zstd ? zstd_block(compressor->zstd, block, last, out, error)
                            : gzip_block(&compressor->gzip, block, last, out, error);
}

void compress_close(Compressor *compressor) {
    if (!compressor)
        return;
    (void)ZSTD_freeCCtx(compressor->zstd);
    (void)deflateEnd(&compressor->gzip);
    free(compressor);
}
