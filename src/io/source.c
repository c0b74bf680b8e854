#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/temporary.h"

/* The first bytes tell the format. Of a database or a plain file, no more are read this way. */
enum { FIRST_PEEK_SIZE = 4096, PEEK_SIZE = 64 * 1024, PATIENCE_MILLISECONDS = 50 };

void *source_create(const SourceType *type, size_t size, Error *error) {
    Source *source = calloc(1, size);
    if (source)
        source->type = type;
    else
        error_memory(error);
    return source;
}

void source_free(Source *source) {
    if (!source)
        return;
    if (source->type->release)
        source->type->release(source);
    buffer_free(&source->ahead);
    free(source);
}

typedef struct FileSource {
    Source source;
    int fd;
    const atomic_bool *given_up; /* or NULL */
} FileSource;

/* False if it was given up first. A failure is left for the read to meet. */
static bool wait_for_bytes(const FileSource *file) {
    struct pollfd watched = {.fd = file->fd, .events = POLLIN};
    while (file->given_up && !*file->given_up)
        if (poll(&watched, 1, PATIENCE_MILLISECONDS) != 0)
            return true;
    return !file->given_up;
}

static bool produce_from_fd(Source *source, char *out, size_t capacity, size_t *count,
                            Error *error) {
    const FileSource *file = (const FileSource *)source;
    if (!wait_for_bytes(file))
        return error_system(error, ERROR_INPUT, ECANCELED, "cannot read");
    return read_some(file->fd, out, capacity, count) ||
           error_system(error, ERROR_INPUT, errno, "cannot read");
}

Source *source_of_fd(int fd, const atomic_bool *given_up, Error *error) {
    static const SourceType type = {produce_from_fd, NULL};
    FileSource *file = source_create(&type, sizeof *file, error);
    if (file) {
        file->fd = fd;
        file->given_up = given_up;
    }
    return (Source *)file;
}

static void close_file(Source *source) {
    (void)close(((FileSource *)source)->fd);
}

/* The source closes `fd`, or this does if it fails. */
static Source *adopt_file(int fd, Error *error) {
    static const SourceType type = {produce_from_fd, close_file};
    FileSource *file = source_create(&type, sizeof *file, error);
    if (file)
        file->fd = fd;
    else
        (void)close(fd);
    return (Source *)file;
}

Source *source_of_path(const char *path, Error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd >= 0)
        return adopt_file(fd, error);
    error_format(error, ERROR_INPUT, errno, "cannot open");
    return NULL;
}

typedef struct SliceSource {
    Source source;
    Source *whole;
    uint64_t left;
} SliceSource;

static bool produce_slice(Source *source, char *out, size_t capacity, size_t *count, Error *error) {
    SliceSource *slice = (SliceSource *)source;
    size_t wanted = slice->left < capacity ? (size_t)slice->left : capacity;
    bool sound = wanted == 0 || source_read(slice->whole, out, wanted, count, error);
    slice->left -= *count;
    return sound;
}

Source *source_of_slice(Source *whole, uint64_t size, Error *error) {
    static const SourceType type = {produce_slice, NULL};
    SliceSource *slice = source_create(&type, sizeof *slice, error);
    if (slice) {
        slice->whole = whole;
        slice->left = size;
    }
    return (Source *)slice;
}

typedef struct MemorySource {
    Source source;
    Text rest;
} MemorySource;

static bool produce_memory(Source *source, char *out, size_t capacity, size_t *count,
                           Error *error) {
    (void)error;
    Text *rest = &((MemorySource *)source)->rest;
    *count = min_size(rest->size, capacity);
    if (*count > 0)
        memcpy(out, rest->data, *count);
    *rest = text_skip(*rest, *count);
    return true;
}

Source *source_of_memory(Text bytes, Error *error) {
    static const SourceType type = {produce_memory, NULL};
    MemorySource *memory = source_create(&type, sizeof *memory, error);
    if (memory)
        memory->rest = bytes;
    return (Source *)memory;
}

Source *source_of_bytes(Text bytes, Error *error) {
    static const SourceType type = {NULL, NULL};
    Source *source = source_create(&type, sizeof *source, error);
    if (!source)
        return NULL;
    source->ended = true;
    buffer_add_text(&source->ahead, bytes);
    if (buffer_check(&source->ahead, error))
        return source;
    source_free(source);
    return NULL;
}

static size_t produce(Source *source, char *out, size_t capacity) {
    size_t count = 0;
    if (!source->ended)
        source->ended = !source->type->produce(source, out, capacity, &count, &source->fault);
    assert(count <= capacity);
    source->ended |= count == 0;
    return count;
}

static Text unused(const Source *source) {
    return text_skip(buffer_text(&source->ahead), source->start);
}

Text source_peek(Source *source, size_t least) {
    Buffer *ahead = &source->ahead;
    while (unused(source).size < least && !source->ended) {
        if (source->start > 0) {
            ahead->size -= source->start;
            memmove(ahead->data, ahead->data + source->start, ahead->size);
            source->start = 0;
        }
        size_t step = ahead->capacity == 0 ? FIRST_PEEK_SIZE : PEEK_SIZE;
        char *room = buffer_room(ahead, step);
        if (room)
            ahead->size += produce(source, room, step);
        else
            source->ended = !error_memory(&source->fault);
    }
    return unused(source);
}

bool source_fill(Source *source, size_t budget) {
    return source_peek(source, unused(source).size + 1).size < budget && !source->ended;
}

bool source_skip(Source *source, uint64_t count) {
    while (count > 0) {
        size_t there = source_peek(source, 1).size;
        if (there == 0)
            return false;
        size_t step = count < there ? (size_t)count : there;
        source->start += step;
        source->position += step;
        count -= step;
    }
    return true;
}

bool source_skip_padding(Source *source) {
    for (;;) {
        Text bytes = source_peek(source, 1);
        size_t zeros = 0;
        while (zeros < bytes.size && bytes.data[zeros] == '\0')
            zeros++;
        if (zeros == 0)
            return bytes.size > 0;
        source_skip(source, zeros);
    }
}

bool source_read(Source *source, char *out, size_t capacity, size_t *count, Error *error) {
    Text bytes = source_peek(source, capacity < SOURCE_LEAST_ROOM ? 1 : 0);
    if (bytes.size > 0) {
        *count = min_size(bytes.size, capacity);
        memcpy(out, bytes.data, *count);
        return source_skip(source, *count);
    }
    *count = produce(source, out, capacity);
    source->position += *count;
    return *count > 0 || source_check(source, error);
}

bool source_spool(Source *source, int fd, Error *error) {
    for (Text bytes; (bytes = source_peek(source, 1)).size; source_skip(source, bytes.size))
        if (!write_all(fd, bytes, "a temporary file (TMPDIR names their folder)", error))
            return false;
    return source_check(source, error);
}

Source *source_of_copy(Source *source, int *fd, Error *error) {
    if ((*fd = temporary_open_nameless(error)) < 0)
        return NULL;
    if (source_spool(source, *fd, error) &&
        (lseek(*fd, 0, SEEK_SET) == 0 || error_system(error, ERROR_INPUT, errno, "cannot seek")))
        return adopt_file(*fd, error);
    (void)close(*fd);
    return NULL;
}

bool source_check(const Source *source, Error *error) {
    if (source->fault.kind == ERROR_NONE)
        return true;
    *error = source->fault;
    return false;
}

bool source_cut_off(const Source *source, const char *format, Error *error) {
    return source_check(source, error) &&
           error_set(error, ERROR_INPUT, "the %s data is cut off", format);
}

bool source_expect_end(Source *source, const char *format, Error *error) {
    if (source_skip_padding(source))
        return error_set(error, ERROR_INPUT, "what follows the %s data, from byte %llu, is not %s",
                         format, (unsigned long long)source->position, format);
    return source_check(source, error);
}
