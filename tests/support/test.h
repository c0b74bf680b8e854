/* What every unit test includes: cmocka, and a few assertions on our own types. */
#ifndef PGNQ_TESTS_SUPPORT_TEST_H
#define PGNQ_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"

void assert_text_equal(Text actual, const char *expected);
void assert_contains(const char *actual, const char *part);

/* A seeded generator: the same numbers on every machine. */
typedef struct Random {
    uint64_t state;
} Random;

/* A number from 0 to `bound` - 1. */
size_t random_below(Random *random, size_t bound);

#endif
