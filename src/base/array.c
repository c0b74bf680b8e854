#include "base/array.h"

#include <stdlib.h>

void *array_reallocate(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t count = max_size(max_size(needed, 16), *capacity + *capacity / 2);
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    void *grown = realloc(items, bytes);
    if (grown)
        *capacity = count;
    return grown;
}
