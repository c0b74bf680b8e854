#include "support/scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/test.h"

static char folder[PATH_MAX];

int scratch_enter(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/pgnq-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder) && chdir(folder) == 0 ? setenv("TMPDIR", folder, 1) : -1;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    if (chdir("/") != 0 || nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS) != 0)
        return -1;
    *strrchr(folder, '/') = '\0';
    return setenv("TMPDIR", folder, 1);
}

void scratch_write(const char *path, Text bytes) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char parent[PATH_MAX];
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        (void)mkdir(parent, 0777);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.size ? bytes.data : "", 1, bytes.size, file), bytes.size);
    assert_int_equal(fclose(file), 0);
}

Buffer scratch_read(const char *path) {
    Buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char block[4096];
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        buffer_add_bytes(&bytes, block, count);
    assert_int_equal(fclose(file), 0);
    return bytes;
}

size_t scratch_count(void) {
    DIR *listing = opendir(".");
    assert_non_null(listing);
    size_t count = 0;
    while (readdir(listing))
        count++;
    assert_int_equal(closedir(listing), 0);
    return count - 2;
}
