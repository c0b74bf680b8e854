#include "io/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* After a failed call: whether it is worth another try. */
static bool wait_until_ready(int fd, short event) {
    if (errno != EAGAIN)
        return errno == EINTR;
    struct pollfd watched = {.fd = fd, .events = event};
    return poll(&watched, 1, -1) >= 0 || errno == EINTR;
}

bool read_some(int fd, char *out, size_t capacity, size_t *count) {
    ssize_t got = 0;
    do
        got = read(fd, out, capacity);
    while (got < 0 && wait_until_ready(fd, POLLIN));
    *count = got > 0 ? (size_t)got : 0;
    return got >= 0;
}

bool read_at(int fd, uint64_t offset, char *out, size_t *count) {
    for (size_t done = 0; done < *count;) {
        ssize_t got = pread(fd, out + done, *count - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return false;
        if (got == 0)
            *count = done;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool write_all(int fd, Text bytes, const char *name, Error *error) {
    while (bytes.size > 0) {
        ssize_t written = write(fd, bytes.data, bytes.size);
        if (written > 0)
            bytes = text_skip(bytes, (size_t)written);
        else if (written == 0 || !wait_until_ready(fd, POLLOUT))
            return error_system(error, ERROR_OUTPUT, written ? errno : EIO, "%s: cannot write",
                                name);
    }
    return true;
}
