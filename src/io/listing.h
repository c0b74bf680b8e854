/* The files on disk that a list of paths stands for. A zeroed Listing is empty and ready. */
#ifndef PGNQ_IO_LISTING_H
#define PGNQ_IO_LISTING_H

#include <sys/stat.h>

#include "base/arena.h"
#include "base/error.h"

typedef struct ListedFile {
    const char *path;  /* "-" is standard input */
    const char *inner; /* the end of `path` that lies inside a named folder, or NULL */
    int problem;       /* the errno that it is known to fail with, or 0 */
    bool is_empty_folder;
    bool holds_database; /* of such a folder */
    bool is_regular;
    dev_t device;
    ino_t inode;
    uint64_t size;
} ListedFile;

typedef struct Listing {
    ListedFile *files;
    size_t count;
    size_t capacity;
    Arena paths;
} Listing;

/* Adds a file, or what a folder holds of PGN and archives, recursively and sorted by name. What
 * cannot be read is listed too, to fail in its turn. So this fails only for lack of memory. */
bool listing_add(Listing *listing, const char *path, Error *error);
/* Whether `status` is that of a regular file that is listed. */
bool listing_holds(const Listing *listing, const struct stat *status);
void listing_free(Listing *listing);

#endif
