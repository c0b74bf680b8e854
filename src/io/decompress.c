#include "io/decompress.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "io/format.h"

/* Both decoders first run on the bytes at hand, and wait for more only if that gave nothing. So
 * what a slow pipe has delivered is never held back. */

typedef struct GzipSource {
    Source source;
    Source *packed;
    z_stream stream;
    bool between_members;
} GzipSource;

static bool inflate_some(GzipSource *gzip, Error *error) {
    z_stream *stream = &gzip->stream;
    Text bytes = source_peek(gzip->packed, 0);
    stream->next_in = (const Bytef *)bytes.data;
    stream->avail_in = (uInt)bytes.size;
    int status = inflate(stream, Z_NO_FLUSH);
    source_skip(gzip->packed, bytes.size - stream->avail_in);
    gzip->between_members = status == Z_STREAM_END;
    if (gzip->between_members)
        status = inflateReset(stream);
    if (status == Z_MEM_ERROR)
        return error_memory(error);
    return status == Z_OK || status == Z_BUF_ERROR ||
           error_set(error, ERROR_INPUT, "the gzip data is damaged: %s",
                     stream->msg ? stream->msg : zError(status));
}

static bool produce_gzip(Source *source, char *out, size_t capacity, size_t *count, Error *error) {
    GzipSource *gzip = (GzipSource *)source;
    gzip->stream.next_out = (Bytef *)out;
    gzip->stream.avail_out = (uInt)min_size(capacity, UINT_MAX);
    for (;;) {
        if (gzip->between_members && !(source_skip_padding(gzip->packed) &&
                                       format_of(source_peek(gzip->packed, 2)) == FORMAT_GZIP))
            return source_expect_end(gzip->packed, "gzip", error);
        bool sound = inflate_some(gzip, error);
        *count = (size_t)((char *)gzip->stream.next_out - out);
        if (!sound || *count > 0)
            return sound;
        if (!gzip->between_members && source_peek(gzip->packed, 1).size == 0)
            return source_cut_off(gzip->packed, "gzip", error);
    }
}

static void release_gzip(Source *source) {
    (void)inflateEnd(&((GzipSource *)source)->stream);
}

Source *decompress_gzip(Source *packed, Error *error) {
    static const SourceType type = {produce_gzip, release_gzip};
    GzipSource *gzip = source_create(&type, sizeof *gzip, error);
    if (!gzip)
        return NULL;
    gzip->packed = packed;
    if (inflateInit2(&gzip->stream, GZIP_WINDOW_BITS) == Z_OK)
        return &gzip->source;
    source_free(&gzip->source);
    error_memory(error);
    return NULL;
}

typedef struct ZstdSource {
    Source source;
    Source *packed;
    ZSTD_DCtx *context;
    bool between_frames;
    bool one_frame;
    bool has_bytes;
} ZstdSource;

static bool zstd_failed(size_t status, Error *error) {
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return error_memory(error);
    return error_set(error, ERROR_INPUT, "the zstd data is damaged: %s", ZSTD_getErrorName(status));
}

static bool produce_zstd(Source *source, char *out, size_t capacity, size_t *count, Error *error) {
    ZstdSource *zstd = (ZstdSource *)source;
    for (;;) {
        if (zstd->between_frames && zstd->one_frame && zstd->has_bytes)
            return true;
        if (zstd->between_frames && format_of(source_peek(zstd->packed, 4)) != FORMAT_ZSTD)
            return source_expect_end(zstd->packed, "zstd", error);
        Text bytes = source_peek(zstd->packed, 0);
        ZSTD_inBuffer input = {bytes.data, bytes.size, 0};
        ZSTD_outBuffer output = {out, capacity, 0};
        size_t status = ZSTD_decompressStream(zstd->context, &output, &input);
        source_skip(zstd->packed, input.pos);
        *count = output.pos;
        if (ZSTD_isError(status))
            return zstd_failed(status, error);
        zstd->between_frames = status == 0;
        zstd->has_bytes |= *count > 0;
        if (*count > 0)
            return true;
        if (!zstd->between_frames && source_peek(zstd->packed, 1).size == 0)
            return source_cut_off(zstd->packed, "zstd", error);
    }
}

static void release_zstd(Source *source) {
    (void)ZSTD_freeDCtx(((ZstdSource *)source)->context);
}

Source *decompress_zstd(Source *packed, Error *error) {
    static const SourceType type = {produce_zstd, release_zstd};
    ZstdSource *zstd = source_create(&type, sizeof *zstd, error);
    if (!zstd)
        return NULL;
    zstd->packed = packed;
    zstd->context = ZSTD_createDCtx();
    /* Dumps made with --long need more than the 128 MiB window that zstd allows unasked. */
    int widest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    if (zstd->context &&
        !ZSTD_isError(ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax, widest)))
        return &zstd->source;
    source_free(&zstd->source);
    error_memory(error);
    return NULL;
}

Source *decompress_zstd_frame(Source *packed, Error *error) {
    Source *source = decompress_zstd(packed, error);
    if (source)
        ((ZstdSource *)source)->one_frame = true;
    return source;
}
