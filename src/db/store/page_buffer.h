/* Joins the pages that SQLite writes one after another into long writes. The system takes a third
 * of the time over those, and only one thread can do this part of a build. */
#ifndef PGNQ_DB_STORE_PAGE_BUFFER_H
#define PGNQ_DB_STORE_PAGE_BUFFER_H

#include <sqlite3.h>

#include "base/common.h"

enum { PAGE_RUN_SIZE = 64 << 10 }; /* SQLite's own file takes less than 128 KiB at a time */

typedef struct PageBuffer {
    sqlite3_io_methods methods; /* first, so that they find the rest */
    const sqlite3_io_methods *usual;
    sqlite3_int64 start; /* in the file, of what is held */
    size_t held;
    char bytes[PAGE_RUN_SIZE];
} PageBuffer;

/* For a file that has no journal, whose writes need no order, and is not mapped into memory. Each
 * commit writes what is held. The buffer must outlive the file. */
void page_buffer_attach(PageBuffer *pages, sqlite3_file *file);

#endif
