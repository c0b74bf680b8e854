/* Runs a fuzz target once on each file of a folder, without libFuzzer. */
#include <dirent.h>

#include "fuzz.h"
#include "support/scratch.h"

static void replay(const char *folder, const char *name) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    (void)fprintf(stderr, "%s\n", buffer_string(&path));
    Buffer bytes = scratch_read(buffer_string(&path));
    /* A block of the exact size lets a sanitizer see a read past the end. */
    uint8_t *exact = malloc(max_size(bytes.size, 1));
    fuzz_require(exact != NULL, "there is memory");
    memcpy(exact, buffer_string(&bytes), bytes.size);
    LLVMFuzzerTestOneInput(exact, bytes.size);
    free(exact);
    buffer_free(&bytes);
    buffer_free(&path);
}

static int is_input(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

int main(int argc, char **argv) {
    struct dirent **entries = NULL;
    int count = argc == 2 ? scandir(argv[1], &entries, is_input, alphasort) : 0;
    fuzz_require(count > 0, "the argument is a folder that holds inputs");
    for (int i = 0; i < count; i++) {
        replay(argv[1], entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return 0;
}
