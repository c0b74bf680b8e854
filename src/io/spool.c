#include "io/spool.h"

#include <errno.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/temporary.h"

enum { WAITING_SIZE = 128 * 1024 };

static const char file_name[] = "a temporary file (TMPDIR names the folder)";

static bool write_to_file(Spool *spool, Text bytes, Error *error) {
    if (!spool->has_file) {
        spool->fd = temporary_open_nameless(error);
        spool->has_file = spool->fd >= 0;
    }
    if (!spool->has_file || !write_all(spool->fd, bytes, file_name, error))
        return false;
    spool->written += bytes.size;
    return true;
}

bool spool_add(Spool *spool, Text bytes, Error *error) {
    if (spool->waiting.size + bytes.size > WAITING_SIZE) {
        if (!write_to_file(spool, buffer_text(&spool->waiting), error))
            return false;
        buffer_clear(&spool->waiting);
        if (bytes.size > WAITING_SIZE / 2)
            return write_to_file(spool, bytes, error);
    }
    buffer_add_text(&spool->waiting, bytes);
    return buffer_check(&spool->waiting, error);
}

void spool_free(Spool *spool) {
    if (spool->has_file)
        (void)close(spool->fd);
    buffer_free(&spool->waiting);
    *spool = (Spool){0};
}

static bool fetch(const Spool *spool, uint64_t offset, char *out, size_t size, Error *error) {
    size_t in_file = offset < spool->written ? min_size(size, spool->written - offset) : 0;
    size_t got = in_file;
    bool sound = read_at(spool->fd, offset, out, &got);
    if (!sound || got < in_file)
        return error_system(error, ERROR_FAILED, sound ? EIO : errno, "%s: cannot read", file_name);
    if (size > in_file)
        memcpy(out + in_file, spool->waiting.data + (offset + in_file - spool->written),
               size - in_file);
    return true;
}

static bool move_window(SpoolReader *reader, uint64_t offset, size_t least, Error *error) {
    uint64_t end = spool_size(reader->spool);
    if (offset > end || least > end - offset)
        return error_set(error, ERROR_FAILED, "%s is damaged", file_name);
    size_t size = max_size(least, min_size(reader->window, end - offset));
    buffer_clear(&reader->held);
    char *room = buffer_room(&reader->held, size);
    if (!room)
        return error_memory(error);
    if (!fetch(reader->spool, offset, room, size, error))
        return false;
    reader->start = offset;
    reader->held.size = size;
    return true;
}

bool spool_read(SpoolReader *reader, uint64_t offset, size_t size, Text *bytes, Error *error) {
    bool is_held = reader->held.data && offset >= reader->start &&
                   offset - reader->start + size <= reader->held.size;
    if (!is_held && !move_window(reader, offset, size, error))
        return false;
    *bytes = (Text){reader->held.data + (offset - reader->start), size};
    return true;
}

bool spool_copy(SpoolReader *reader, uint64_t offset, size_t size, void *object, Error *error) {
    Text bytes;
    if (!spool_read(reader, offset, size, &bytes, error))
        return false;
    memcpy(object, bytes.data, size);
    return true;
}

void spool_reader_free(SpoolReader *reader) {
    buffer_free(&reader->held);
}
