#include "db/update.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "db/database.h"
#include "io/format.h"
#include "io/temporary.h"

struct Update {
    const char *name;
    char *path;  /* with symbolic links followed */
    int lock_fd; /* the file that was there, or -1 */

    Database old; /* when appending to one */

    Temporary *temporary; /* else the new one, until it takes its place */
    Store *store;

    Builder *builder;
    bool is_committed;
};

static bool in_use(const Update *update, Error *error) {
    return error_set(error, ERROR_OUTPUT,
                     "%s: another pgnq is writing to it; try again when that has finished",
                     update->name);
}

/* Writers lock the first byte, which SQLite never does, for as long as they work. The lock belongs
 * to this descriptor where the system allows, as SQLite drops all locks of the process. */
static bool lock_out_writers(const Update *update, Error *error) {
#ifdef F_OFD_SETLK
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    int status = fcntl(update->lock_fd, F_OFD_SETLK, &lock);
#else
    int status = flock(update->lock_fd, LOCK_EX | LOCK_NB);
#endif
    if (status != 0)
        return errno == EAGAIN || errno == EACCES
                   ? in_use(update, error)
                   : error_system(error, ERROR_OUTPUT, errno, "%s: cannot lock", update->name);
    /* The writer before may have put a new file in its place just now. */
    struct stat locked;
    struct stat named;
    return (fstat(update->lock_fd, &locked) == 0 && stat(update->path, &named) == 0 &&
            locked.st_dev == named.st_dev && locked.st_ino == named.st_ino) ||
           in_use(update, error);
}

static bool open_existing(Update *update, UpdateMode mode, bool *has_content, Error *error) {
    struct stat status;
    if (stat(update->path, &status) != 0)
        return errno == ENOENT ||
               error_system(error, ERROR_OUTPUT, errno, "%s: cannot create", update->name);
    if (!S_ISREG(status.st_mode))
        return error_set(error, ERROR_OUTPUT, "%s: a database must be a regular file",
                         update->name);
    *has_content = status.st_size > 0;
    if (*has_content && mode == UPDATE_CREATE)
        return error_set(error, ERROR_USAGE,
                         "%s exists: --append adds to a database, and --force replaces the file",
                         update->name);
    update->lock_fd = open(update->path, O_RDWR | O_CLOEXEC);
    if (update->lock_fd < 0)
        return error_system(error, ERROR_OUTPUT, errno, "%s: cannot write", update->name);
    return lock_out_writers(update, error);
}

static bool check_is_sqlite(const Update *update, Error *error) {
    char start[sizeof "SQLite format 3"];
    ssize_t size = pread(update->lock_fd, start, sizeof start, 0);
    if (size < 0)
        return error_system(error, ERROR_OUTPUT, errno, "%s: cannot read", update->name);
    return format_of((Text){start, (size_t)size}) == FORMAT_SQLITE ||
           error_set(error, ERROR_USAGE, "%s: cannot append: this is not a pgnq database",
                     update->name);
}

static bool begin(Update *update, UpdateMode mode, const BuildOptions *options, Error *error) {
    bool has_content = false;
    if (!open_existing(update, mode, &has_content, error))
        return false;
    Store *store = NULL;
    if (has_content && mode == UPDATE_APPEND) {
        if (!check_is_sqlite(update, error) ||
            !database_open(&update->old, update->path, update->name, error))
            return false;
        if (store_rewind(update->old.store, update->old.catalog.end, error))
            store = update->old.store;
    } else {
        update->temporary = temporary_create(update->path, error);
        if (!update->temporary)
            return false;
        store = update->store = store_create(update->temporary, error);
    }
    if (!store)
        return error_prefix(error, "%s", update->name);
    update->builder =
        builder_create(store, buffer_text(&update->old.catalog.bytes), options, error);
    return update->builder != NULL;
}

Update *update_open(const char *path, const char *name, UpdateMode mode,
                    const BuildOptions *options, Error *error) {
    Update *update = malloc(sizeof *update);
    if (!update) {
        error_memory(error);
        return NULL;
    }
    *update = (Update){.name = name, .path = realpath(path, NULL), .lock_fd = -1};
    if (!update->path && errno != ENOMEM)
        update->path = strdup(path);
    if (update->path ? begin(update, mode, options, error) : error_memory(error))
        return update;
    update_close(update);
    return NULL;
}

bool update_add(Update *update, Text records, Error *error) {
    return builder_add(update->builder, records, error) || error_prefix(error, "%s", update->name);
}

void update_help(Update *update) {
    builder_help(update->builder);
}

/* SQLite would play a journal that the old file left behind into the new one. Opening the old one
 * first lets it recover, in case the new one never gets there. */
static bool remove_old_journal(const Update *update, Error *error) {
    Buffer path = {0};
    buffer_printf(&path, "%s-journal", update->path);
    const char *journal = buffer_string(&path);
    bool removed = buffer_check(&path, error);
    if (removed && access(journal, F_OK) == 0) {
        store_close(store_open(update->path, error));
        removed = unlink(journal) == 0 || errno == ENOENT ||
                  error_system(error, ERROR_OUTPUT, errno, "%s: cannot remove", journal);
    }
    buffer_free(&path);
    return removed;
}

static bool put_in_place(Update *update, Error *error) {
    store_close(update->store);
    update->store = NULL;
    if (fsync(temporary_fd(update->temporary)) != 0 && errno != EINVAL)
        return error_system(error, ERROR_OUTPUT, errno, "%s: cannot write", update->name);
    /* Where there was no file to lock, a link cannot overwrite what a second writer has made. */
    struct stat status;
    bool is_new = update->lock_fd < 0;
    if (is_new && stat(update->path, &status) == 0)
        return error_set(error, ERROR_OUTPUT, "%s: another program has made this file meanwhile",
                         update->name);
    if (!remove_old_journal(update, error))
        return false;
    if (is_new && link(temporary_path(update->temporary), update->path) == 0)
        return true;
    if (is_new && errno == EEXIST)
        return error_system(error, ERROR_OUTPUT, errno, "%s: cannot create", update->name);
    Temporary *temporary = update->temporary;
    update->temporary = NULL;
    return temporary_commit(temporary, update->path, error);
}

bool update_commit(Update *update, Error *error) {
    if (!builder_finish(update->builder, error))
        return error_prefix(error, "%s", update->name);
    update->is_committed = !update->temporary || put_in_place(update, error);
    return update->is_committed;
}

Totals update_added(const Update *update) {
    return builder_added(update->builder);
}

/* A commit can fail after the catalog has reached the disk, so this goes by what is there now. If
 * it fails too, the blocks are only in the way, and the next append removes them. */
static void remove_unpublished(Store *store) {
    Error ignored;
    Catalog catalog = {0};
    if (store_read(store, CATALOG_BLOCK, &catalog.bytes, &ignored) &&
        catalog_parse(&catalog, &ignored))
        (void)store_rewind(store, catalog.end, &ignored);
    catalog_free(&catalog);
}

void update_close(Update *update) {
    if (!update)
        return;
    if (update->builder && update->old.store && !update->is_committed)
        remove_unpublished(update->old.store);
    builder_free(update->builder);
    database_close(&update->old);
    store_close(update->store);
    temporary_remove(update->temporary);
    if (update->lock_fd >= 0)
        (void)close(update->lock_fd);
    free(update->path);
    free(update);
}
