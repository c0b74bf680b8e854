#include "support/test.h"

#include "base/hash.h"

void assert_text_equal(Text actual, const char *expected) {
    if (!text_is(actual, expected))
        fail_msg("got \"%.*s\", expected \"%s\"", (int)actual.size, actual.data, expected);
}

void assert_contains(const char *actual, const char *part) {
    if (!strstr(actual, part))
        fail_msg("\"%s\" lacks \"%s\"", actual, part);
}

size_t random_below(Random *random, size_t bound) {
    random->state += HASH_GOLDEN;
    return (size_t)(hash_mix(random->state) % bound);
}
