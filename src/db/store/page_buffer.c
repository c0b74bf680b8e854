#include "db/store/page_buffer.h"

static PageBuffer *pages_of(const sqlite3_file *file) {
    return (PageBuffer *)file->pMethods;
}

static int flush(sqlite3_file *file) {
    PageBuffer *pages = pages_of(file);
    int size = (int)pages->held;
    pages->held = 0;
    return size ? pages->usual->xWrite(file, pages->bytes, size, pages->start) : SQLITE_OK;
}

static int write_page(sqlite3_file *file, const void *page, int size, sqlite3_int64 offset) {
    assert(size <= PAGE_RUN_SIZE);
    PageBuffer *pages = pages_of(file);
    if (offset != pages->start + (sqlite3_int64)pages->held ||
        pages->held + (size_t)size > PAGE_RUN_SIZE) {
        int code = flush(file);
        if (code != SQLITE_OK)
            return code;
        pages->start = offset;
    }
    memcpy(pages->bytes + pages->held, page, (size_t)size);
    pages->held += (size_t)size;
    return SQLITE_OK;
}

/* The other methods that touch the file's bytes see all that was written. */

static int read_page(sqlite3_file *file, void *page, int size, sqlite3_int64 offset) {
    int code = flush(file);
    return code == SQLITE_OK ? pages_of(file)->usual->xRead(file, page, size, offset) : code;
}

static int tell_size(sqlite3_file *file, sqlite3_int64 *size) {
    int code = flush(file);
    return code == SQLITE_OK ? pages_of(file)->usual->xFileSize(file, size) : code;
}

static int cut_short(sqlite3_file *file, sqlite3_int64 size) {
    int code = flush(file);
    return code == SQLITE_OK ? pages_of(file)->usual->xTruncate(file, size) : code;
}

/* Every commit sends SQLITE_FCNTL_SYNC, whether or not it syncs, and fails if that does. */
static int control(sqlite3_file *file, int operation, void *argument) {
    int code = operation == SQLITE_FCNTL_SYNC ? flush(file) : SQLITE_OK;
    return code == SQLITE_OK ? pages_of(file)->usual->xFileControl(file, operation, argument)
                             : code;
}

void page_buffer_attach(PageBuffer *pages, sqlite3_file *file) {
    pages->usual = file->pMethods;
    pages->start = 0;
    pages->held = 0;
    pages->methods = *pages->usual;
    pages->methods.xWrite = write_page;
    pages->methods.xRead = read_page;
    pages->methods.xFileSize = tell_size;
    pages->methods.xTruncate = cut_short;
    pages->methods.xFileControl = control;
    file->pMethods = &pages->methods;
}
