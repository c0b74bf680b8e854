#include "db/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "db/store/page_buffer.h"

enum {
    APPLICATION_ID = 0x70676E71, /* "pgnq" */
    CHECKSUM_SIZE = 4,
    TRANSACTION_SIZE = 4 << 20,       /* readers wait while one is written */
    NEW_TRANSACTION_SIZE = 256 << 10, /* so short that the other threads need not wait for it */
    FLUSH_SIZE = 4 << 20,
    PATIENCE_MILLISECONDS = 60 * 1000,
};

/* SQLite cuts the file short only after a commit, so a crash can leave free pages behind the end of
 * the database. While that can happen, a block with this id says so. */
#define SHRINKING_BLOCK "-1"

struct Store {
    sqlite3_vfs file_system; /* first, so that its methods find the store */
    char file_system_name[32];
    sqlite3 *sqlite;
    sqlite3_file *file;
    unsigned version;
    uint64_t size;
    pthread_mutex_t reading;
    ErrorKind fault;   /* what a failure of the file is to our caller */
    Buffer waiting;    /* blocks that are not yet written: each a number and a text */
    int new_fd;        /* -1 unless it is new, and so has no journal to flush and no readers */
    PageBuffer *pages; /* of a new one */
    size_t unflushed;
    BlockId next; /* for the next block that is added */
};

static bool fail(const Store *store, int code, Error *error) {
    ErrorKind kind = store->fault;
    const char *verb = kind == ERROR_OUTPUT ? "write" : "read";
    int cause = sqlite3_system_errno(store->sqlite);
    if (code == SQLITE_READONLY_ROLLBACK)
        return error_set(error, kind,
                         "a write was cut off, and only someone who may write to the database and "
                         "its folder can undo it, by opening it once");
    switch (code & 0xFF) {
    case SQLITE_NOMEM:
        return error_memory(error);
    case SQLITE_BUSY:
        return error_set(error, kind, "another program has kept the database locked for a minute");
    case SQLITE_FULL:
        return error_system(error, kind, ENOSPC, "cannot write");
    case SQLITE_READONLY:
        return error_set(error, kind, "cannot write: the database or its folder is read-only");
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        return error_system(error, kind, cause ? cause : EIO, "cannot %s", verb);
    default:
        return error_damaged(error, sqlite3_errmsg(store->sqlite));
    }
}

static bool execute(const Store *store, const char *statements, Error *error) {
    int code = sqlite3_exec(store->sqlite, statements, NULL, NULL, NULL);
    return code == SQLITE_OK || fail(store, code, error);
}

/* Runs a statement up to its first row. The caller finalizes it, whether or not that works. */
static bool ask(const Store *store, const char *question, sqlite3_stmt **answer, Error *error) {
    int code = sqlite3_prepare_v2(store->sqlite, question, -1, answer, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_step(*answer);
    return code == SQLITE_ROW || fail(store, code, error);
}

static bool ask_number(const Store *store, const char *question, int *number, Error *error) {
    sqlite3_stmt *answer = NULL;
    bool asked = ask(store, question, &answer, error);
    *number = asked ? sqlite3_column_int(answer, 0) : 0;
    (void)sqlite3_finalize(answer);
    return asked;
}

/* The file is not trusted: nothing in its schema may run. */
static int harden(sqlite3 *sqlite) {
    static const int switched_off[] = {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                                       SQLITE_DBCONFIG_TRUSTED_SCHEMA};
    int code = sqlite3_busy_timeout(sqlite, PATIENCE_MILLISECONDS);
    for (size_t i = 0; i < COUNT_OF(switched_off) && code == SQLITE_OK; i++)
        code = sqlite3_db_config(sqlite, switched_off[i], 0, NULL);
    return code == SQLITE_OK ? sqlite3_extended_result_codes(sqlite, 1) : code;
}

/* After `compact` or --force, a reader still has the old file open, but the journal of that name
 * belongs to the new one. SQLite would take it for the remains of a crash, and undo and delete it
 * under its writer's hands. So a file that has been replaced sees no journal. */
static int access_unless_replaced(sqlite3_vfs *vfs, const char *path, int flags, int *exists) {
    sqlite3_file *file = ((Store *)vfs)->file;
    sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
    int code = usual->xAccess(usual, path, flags, exists);
    int has_moved = 0;
    if (code == SQLITE_OK && *exists && file)
        (void)file->pMethods->xFileControl(file, SQLITE_FCNTL_HAS_MOVED, &has_moved);
    *exists = *exists && !has_moved;
    return code;
}

static bool register_file_system(Store *store) {
    const sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
    if (!usual)
        return false;
    (void)snprintf(store->file_system_name, sizeof store->file_system_name, "%p", (void *)store);
    store->file_system = *usual;
    store->file_system.zName = store->file_system_name;
    store->file_system.xAccess = access_unless_replaced;
    return sqlite3_vfs_register(&store->file_system, 0) == SQLITE_OK;
}

static bool connect(Store *store, const char *path, Error *error) {
    if (!register_file_system(store))
        return error_memory(error);
    /* To SQLite, ":memory:" and "file:..." are no file names. */
    Buffer plain = {0};
    buffer_printf(&plain, "%s%s", path[0] == '/' ? "" : "./", path);
    const char *name = buffer_string(&plain);
    /* This falls back to reading where the file is read-only. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    int code = plain.failed ? SQLITE_NOMEM
                            : sqlite3_open_v2(name, &store->sqlite, flags, store->file_system_name);
    buffer_free(&plain);
    if (code == SQLITE_OK)
        code = harden(store->sqlite);
    if (code == SQLITE_OK)
        code = sqlite3_file_control(store->sqlite, "main", SQLITE_FCNTL_FILE_POINTER,
                                    (void *)&store->file);
    return code == SQLITE_OK ? execute(store, "PRAGMA cell_size_check = ON", error)
                             : fail(store, code, error);
}

/* Within a transaction, so that no writer changes the size meanwhile. */
static bool check_size(Store *store, Error *error) {
    int pages = 0;
    int page_size = 0;
    int is_shrinking = 0;
    sqlite3_int64 size = 0;
    if (!ask_number(store, "PRAGMA page_count", &pages, error) ||
        !ask_number(store, "PRAGMA page_size", &page_size, error))
        return false;
    int code = store->file->pMethods->xFileSize(store->file, &size);
    if (code != SQLITE_OK)
        return fail(store, code, error);
    store->size = (uint64_t)pages * (uint64_t)page_size;
    if ((uint64_t)size <= store->size)
        return true;
    return ask_number(store, "SELECT count(*) FROM blocks WHERE id = " SHRINKING_BLOCK,
                      &is_shrinking, error) &&
           (is_shrinking ||
            error_set(error, ERROR_INPUT,
                      "the database ends after %llu bytes, and %llu more follow it; "
                      "to join databases, give each to pgnq index",
                      (unsigned long long)store->size, (unsigned long long)size - store->size));
}

static bool check_identity(Store *store, Error *error) {
    int application = 0;
    int version = 0;
    if (!execute(store, "BEGIN", error) ||
        !ask_number(store, "PRAGMA application_id", &application, error) ||
        !ask_number(store, "PRAGMA user_version", &version, error))
        return false;
    if (application != APPLICATION_ID)
        return error_set(error, ERROR_INPUT, "this is an SQLite file, but not a pgnq database");
    if (version > FORMAT_VERSION)
        return error_set(error, ERROR_INPUT,
                         "the database has format version %d, and this pgnq reads up to version "
                         "%d: a newer pgnq is needed",
                         version, FORMAT_VERSION);
    if (version < 1)
        return error_damaged(error, "it has no format version");
    store->version = (unsigned)version;
    /* A block is read once, so the cache needs room only for the pages that lead to it. */
    return check_size(store, error) && execute(store, "COMMIT; PRAGMA cache_size = 64", error);
}

static bool lay_out(Store *store, Error *error) {
    store->fault = ERROR_OUTPUT;
    if (!(store->pages = malloc(sizeof *store->pages)))
        return error_memory(error);
    page_buffer_attach(store->pages, store->file);
    Buffer statements = {0};
    /* Vacuuming gives back the room that a failed append took. The cache holds one transaction. */
    buffer_printf(
        &statements,
        "PRAGMA page_size = 4096; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
        "PRAGMA cache_size = 96;"
        "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA application_id = %d; PRAGMA user_version = %d;"
        "CREATE TABLE blocks (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
        APPLICATION_ID, FORMAT_VERSION);
    const char *text = buffer_string(&statements);
    bool done = buffer_check(&statements, error) && execute(store, text, error);
    buffer_free(&statements);
    store->next = CATALOG_BLOCK + 1;
    store->version = FORMAT_VERSION;
    return done;
}

static Store *start(const char *path, int new_fd, Error *error) {
    Store *store = malloc(sizeof *store);
    if (!store) {
        error_memory(error);
        return NULL;
    }
    *store = (Store){.reading = PTHREAD_MUTEX_INITIALIZER, .fault = ERROR_INPUT, .new_fd = new_fd};
    if (connect(store, path, error) &&
        (new_fd >= 0 ? lay_out(store, error) : check_identity(store, error)))
        return store;
    store_close(store);
    return NULL;
}

Store *store_open(const char *path, Error *error) {
    return start(path, -1, error);
}

Store *store_create(const Temporary *file, Error *error) {
    return start(temporary_path(file), temporary_fd(file), error);
}

void store_close(Store *store) {
    if (!store)
        return;
    /* Every transaction has ended, so there is nothing left to write. */
    (void)sqlite3_close(store->sqlite);
    (void)sqlite3_vfs_unregister(&store->file_system);
    buffer_free(&store->waiting);
    free(store->pages);
    free(store);
}

unsigned store_version(const Store *store) {
    return store->version;
}

uint64_t store_size(const Store *store) {
    return store->size;
}

/* With the number in it, a block that turns up in another's place fails too. */
static uint32_t checksum(BlockId id, Text bytes) {
    uint8_t number[sizeof id];
    for (size_t i = 0; i < sizeof id; i++)
        number[i] = (uint8_t)(id >> (8 * i));
    uint32_t sum = libdeflate_crc32(0, number, sizeof number);
    return bytes.size ? libdeflate_crc32(sum, bytes.data, bytes.size) : sum;
}

static bool fetch(const Store *store, BlockId id, Buffer *out, Error *error) {
    sqlite3_blob *blob = NULL;
    int code =
        sqlite3_blob_open(store->sqlite, "main", "blocks", "data", (sqlite3_int64)id, 0, &blob);
    if (code == SQLITE_OK) {
        int size = sqlite3_blob_bytes(blob);
        char *room = buffer_room(out, (size_t)size);
        code = room ? sqlite3_blob_read(blob, room, size, 0) : SQLITE_NOMEM;
        out->size = code == SQLITE_OK ? (size_t)size : 0;
    }
    bool fetched = code == SQLITE_OK || fail(store, code, error);
    (void)sqlite3_blob_close(blob);
    return fetched;
}

bool store_read(Store *store, BlockId id, Buffer *out, Error *error) {
    buffer_clear(out);
    (void)pthread_mutex_lock(&store->reading);
    bool fetched = fetch(store, id, out, error);
    (void)pthread_mutex_unlock(&store->reading);
    if (!fetched)
        return false;
    Cursor in = cursor_of(buffer_text(out));
    Text bytes = take_bytes(&in, out->size - min_size(out->size, CHECKSUM_SIZE));
    bool intact = take_fixed(&in, CHECKSUM_SIZE) == checksum(id, bytes) && !in.bad;
    out->size = intact ? bytes.size : 0;
    return intact ||
           error_set(error, ERROR_INPUT, "the database is damaged: block %llu fails its checksum",
                     (unsigned long long)id);
}

bool store_check(Store *store, Error *error) {
    sqlite3_stmt *answer = NULL;
    bool sound = ask(store, "PRAGMA integrity_check(1)", &answer, error);
    const char *verdict = sound ? (const char *)sqlite3_column_text(answer, 0) : "ok";
    if (!verdict)
        sound = error_memory(error);
    else if (strcmp(verdict, "ok") != 0)
        sound = error_damaged(error, strrchr(verdict, '\n') ? strrchr(verdict, '\n') + 1 : verdict);
    (void)sqlite3_finalize(answer);
    return sound;
}

/* Runs a statement whose parameters are a block's number and, if it has two, these bytes. */
static bool change(const Store *store, const char *text, BlockId id, Text bytes, Error *error) {
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(store->sqlite, text, -1, &statement, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_bind_int64(statement, 1, (sqlite3_int64)id);
    if (code == SQLITE_OK && bytes.data)
        code = sqlite3_bind_blob64(statement, 2, bytes.data, bytes.size, SQLITE_STATIC);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    bool changed = code == SQLITE_DONE || fail(store, code, error);
    (void)sqlite3_finalize(statement);
    return changed;
}

static bool remove_from_next(Store *store, Error *error) {
    return change(store, "DELETE FROM blocks WHERE id >= ?", store->next, (Text){0}, error) &&
           (sqlite3_changes(store->sqlite) == 0 ||
            execute(store,
                    "REPLACE INTO blocks VALUES (" SHRINKING_BLOCK
                    ", x''); PRAGMA incremental_vacuum",
                    error));
}

static bool end_shrinking(Store *store, Error *error) {
    return execute(store, "DELETE FROM blocks WHERE id = " SHRINKING_BLOCK, error);
}

static bool insert_waiting(Store *store, Error *error) {
    for (Cursor in = cursor_of(buffer_text(&store->waiting)); cursor_left(&in);) {
        BlockId id = take_number(&in);
        if (!change(store, "REPLACE INTO blocks VALUES (?, ?)", id, take_text(&in), error))
            return false;
    }
    return true;
}

/* All waiting for readers comes first. From then on Ctrl-C waits, so that it leaves no journal. */
static bool transact(Store *store, bool (*step)(Store *, Error *), Error *error) {
    if (!execute(store, "BEGIN EXCLUSIVE", error))
        return false;
    interrupt_hold();
    bool done = step(store, error) && execute(store, "COMMIT", error);
    if (!sqlite3_get_autocommit(store->sqlite))
        (void)sqlite3_exec(store->sqlite, "ROLLBACK", NULL, NULL, NULL);
    interrupt_release();
    return done;
}

bool store_rewind(Store *store, BlockId next, Error *error) {
    assert(store->version == FORMAT_VERSION && next > CATALOG_BLOCK);
    store->fault = ERROR_OUTPUT;
    store->next = next;
    buffer_clear(&store->waiting);
    /* With room for a whole transaction in the cache, the journal is flushed only once for it. */
    return execute(store, "PRAGMA secure_delete = OFF; PRAGMA cache_size = -8192", error) &&
           transact(store, remove_from_next, error) && transact(store, end_shrinking, error);
}

BlockId store_next_id(const Store *store) {
    return store->next;
}

static void queue(Store *store, BlockId id, Text block) {
    put_number(&store->waiting, id);
    put_number(&store->waiting, block.size + CHECKSUM_SIZE);
    buffer_add_text(&store->waiting, block);
    put_fixed(&store->waiting, checksum(id, block), CHECKSUM_SIZE);
}

/* A new file is flushed once, at the end. This lets the disk work meanwhile, and is no more than a
 * wish: a failure shows in that flush. */
static void start_flush(Store *store) {
#ifdef SYNC_FILE_RANGE_WRITE
    if (store->new_fd >= 0 && store->unflushed >= FLUSH_SIZE) {
        (void)sync_file_range(store->new_fd, 0, 0, SYNC_FILE_RANGE_WRITE);
        store->unflushed = 0;
    }
#endif
    (void)store;
}

static bool write_waiting(Store *store, Error *error) {
    store->unflushed += store->waiting.size;
    bool written = buffer_check(&store->waiting, error) && transact(store, insert_waiting, error);
    buffer_clear(&store->waiting);
    start_flush(store);
    return written;
}

bool store_add(Store *store, Text block, Error *error) {
    queue(store, store->next++, block);
    return store->waiting.size < (store->new_fd >= 0 ? NEW_TRANSACTION_SIZE : TRANSACTION_SIZE) ||
           write_waiting(store, error);
}

bool store_publish(Store *store, Text catalog, Error *error) {
    queue(store, CATALOG_BLOCK, catalog);
    return write_waiting(store, error);
}
