/* What each fuzz target defines, and how it states what must hold. */
#ifndef PGNQ_TESTS_FUZZ_FUZZ_H
#define PGNQ_TESTS_FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

/* Returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_require(bool holds, const char *what) {
    if (holds)
        return;
    (void)fprintf(stderr, "this does not hold: %s\n", what);
    abort();
}

#endif
