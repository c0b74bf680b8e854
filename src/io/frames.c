#include "io/frames.h"

#include <stdlib.h>
#include <zstd.h>

#include "io/decompress.h"
#include "io/format.h"

/* In packed bytes. Small frames are taken together, and a very large one is left in the file. */
enum { LEAST_BATCH = 512 * 1024, LARGEST_FRAME = 8 << 20 };

typedef struct Batch {
    AheadJob job;
    struct Batch *later;
    Source *packed; /* a copy of whole frames, or NULL for a frame that is read from the file */
    Source *text;
} Batch;

typedef struct FramesSource {
    Source source;
    Source *packed;
    Ahead *ahead;
    const bool *is_current;
    Batch *first; /* the one being read, then those on offer */
} FramesSource;

static bool unpack_more(AheadJob *job, size_t budget) {
    return source_fill(((Batch *)job)->text, budget);
}

static void drop_first(FramesSource *frames) {
    Batch *batch = frames->first;
    frames->first = batch->later;
    ahead_recall(frames->ahead, &batch->job);
    source_free(batch->text);
    source_free(batch->packed);
    free(batch);
}

/* The whole frames that come next. None if the first is too large, cut off or no frame at all. */
static Text whole_frames(Source *packed) {
    Text bytes = source_peek(packed, LEAST_BATCH);
    size_t size = 0;
    while (size < LEAST_BATCH && format_of(text_skip(bytes, size)) == FORMAT_ZSTD) {
        size_t frame = ZSTD_findFrameCompressedSize(bytes.data + size, bytes.size - size);
        if (!ZSTD_isError(frame))
            size += frame;
        else if (packed->ended || bytes.size >= LARGEST_FRAME)
            break;
        else
            bytes = source_peek(packed, bytes.size + LEAST_BATCH);
    }
    return (Text){bytes.data, size};
}

/* With no `bytes`, the batch is the next frame of the file. */
static bool add_batch(FramesSource *frames, Batch **place, Text bytes, Error *error) {
    Batch *batch = *place = calloc(1, sizeof *batch);
    if (!batch)
        return error_memory(error);
    batch->job.step = unpack_more;
    batch->job.urgent = true;
    if (bytes.size == 0) {
        batch->text = decompress_zstd_frame(frames->packed, error);
    } else {
        batch->packed = source_of_bytes(bytes, error);
        batch->text = batch->packed ? decompress_zstd(batch->packed, error) : NULL;
        source_skip(frames->packed, bytes.size);
    }
    return batch->text != NULL;
}

/* Leaves no batch at the end of the frames. */
static bool advance(FramesSource *frames, Error *error) {
    drop_first(frames);
    Batch **place = &frames->first;
    for (size_t i = 0; i <= (*frames->is_current ? frames->ahead->job_count : 0); i++) {
        if (!*place) {
            Text bytes = whole_frames(frames->packed);
            if (bytes.size == 0)
                break;
            if (!add_batch(frames, place, bytes, error))
                return false;
            if (i > 0)
                ahead_offer(frames->ahead, &(*place)->job);
        }
        place = &(*place)->later;
    }
    if (frames->first)
        ahead_recall(frames->ahead, &frames->first->job);
    else if (format_of(source_peek(frames->packed, 4)) == FORMAT_ZSTD)
        return add_batch(frames, &frames->first, (Text){0}, error);
    return true;
}

static bool produce_frames(Source *source, char *out, size_t capacity, size_t *count,
                           Error *error) {
    FramesSource *frames = (FramesSource *)source;
    while (frames->first) {
        if (!source_read(frames->first->text, out, capacity, count, error))
            return false;
        if (*count > 0)
            return true;
        if (!advance(frames, error))
            return false;
    }
    return source_expect_end(frames->packed, "zstd", error);
}

static void release_frames(Source *source) {
    FramesSource *frames = (FramesSource *)source;
    while (frames->first)
        drop_first(frames);
}

Source *frames_open(Source *packed, Ahead *ahead, const bool *is_current, Error *error) {
    static const SourceType type = {produce_frames, release_frames};
    FramesSource *frames = source_create(&type, sizeof *frames, error);
    if (!frames)
        return NULL;
    frames->packed = packed;
    frames->ahead = ahead;
    frames->is_current = is_current;
    /* Most files have one frame, so the first is never copied. */
    if (add_batch(frames, &frames->first, (Text){0}, error))
        return &frames->source;
    source_free(&frames->source);
    return NULL;
}
