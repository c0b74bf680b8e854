/* Bytes that wait in a temporary file: added at the end, and read back from anywhere. The file has
 * no name, so it goes away however the process ends, and little data never reaches it. */
#ifndef PGNQ_IO_SPOOL_H
#define PGNQ_IO_SPOOL_H

#include "base/buffer.h"

/* A zeroed Spool is empty and ready. */
typedef struct Spool {
    bool has_file;
    int fd;
    uint64_t written; /* how many bytes are in the file */
    Buffer waiting;   /* the bytes after those */
} Spool;

static inline uint64_t spool_size(const Spool *spool) {
    return spool->written + spool->waiting.size;
}

bool spool_add(Spool *spool, Text bytes, Error *error);
void spool_free(Spool *spool);

/* A window on a spool. Set `spool` and `window`, and leave the rest zero. */
typedef struct SpoolReader {
    const Spool *spool;
    size_t window;  /* how much to read at once, at least */
    uint64_t start; /* where `held` begins */
    Buffer held;
} SpoolReader;

/* The `size` bytes at `offset`, good until the next call. */
bool spool_read(SpoolReader *reader, uint64_t offset, size_t size, Text *bytes, Error *error);
/* As above, into an object of that size. */
bool spool_copy(SpoolReader *reader, uint64_t offset, size_t size, void *object, Error *error);
void spool_reader_free(SpoolReader *reader);

#endif
