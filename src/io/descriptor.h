/* Reading and writing file descriptors through signals, short counts and non-blocking pipes. */
#ifndef PGNQ_IO_DESCRIPTOR_H
#define PGNQ_IO_DESCRIPTOR_H

#include "base/error.h"
#include "base/text.h"

/* Waits for some bytes, or for the end, which is 0 bytes. On failure, errno has the cause. */
bool read_some(int fd, char *out, size_t capacity, size_t *count);

/* Reads `count` bytes from an offset, or all up to the end. On failure, errno has the cause. */
bool read_at(int fd, uint64_t offset, char *out, size_t *count);

/* Writes every byte to `fd`, which is called `name` in a message. */
bool write_all(int fd, Text bytes, const char *name, Error *error);

#endif
