#include "db/store/page_writer.h"

static PageWriter *writer_of(const sqlite3_file *file) {
    return (PageWriter *)file->pMethods;
}

static int flush(sqlite3_file *file) {
    PageWriter *writer = writer_of(file);
    int size = (int)writer->held;
    writer->held = 0;
    return size ? writer->usual->xWrite(file, writer->bytes, size, writer->start) : SQLITE_OK;
}

static int write_page(sqlite3_file *file, const void *page, int size, sqlite3_int64 offset) {
    assert(size <= PAGE_RUN_SIZE);
    PageWriter *writer = writer_of(file);
    if (offset != writer->start + (sqlite3_int64)writer->held ||
        writer->held + (size_t)size > PAGE_RUN_SIZE) {
        int code = flush(file);
        if (code != SQLITE_OK)
            return code;
        writer->start = offset;
    }
    memcpy(writer->bytes + writer->held, page, (size_t)size);
    writer->held += (size_t)size;
    return SQLITE_OK;
}

/* The other methods that touch the file's bytes see all that was written. */

static int read_page(sqlite3_file *file, void *page, int size, sqlite3_int64 offset) {
    int code = flush(file);
    return code == SQLITE_OK ? writer_of(file)->usual->xRead(file, page, size, offset) : code;
}

static int tell_size(sqlite3_file *file, sqlite3_int64 *size) {
    int code = flush(file);
    return code == SQLITE_OK ? writer_of(file)->usual->xFileSize(file, size) : code;
}

static int cut_short(sqlite3_file *file, sqlite3_int64 size) {
    int code = flush(file);
    return code == SQLITE_OK ? writer_of(file)->usual->xTruncate(file, size) : code;
}

/* Every commit sends SQLITE_FCNTL_SYNC, whether or not it syncs, and fails if that does. */
static int control(sqlite3_file *file, int operation, void *argument) {
    int code = operation == SQLITE_FCNTL_SYNC ? flush(file) : SQLITE_OK;
    return code == SQLITE_OK ? writer_of(file)->usual->xFileControl(file, operation, argument)
                             : code;
}

void page_writer_attach(PageWriter *writer, sqlite3_file *file) {
    writer->usual = file->pMethods;
    writer->start = 0;
    writer->held = 0;
    writer->methods = *writer->usual;
    writer->methods.xWrite = write_page;
    writer->methods.xRead = read_page;
    writer->methods.xFileSize = tell_size;
    writer->methods.xTruncate = cut_short;
    writer->methods.xFileControl = control;
    file->pMethods = &writer->methods;
}
