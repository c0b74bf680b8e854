/* Growth for arrays of any type:
 *
 *     Tag *tags = array_grow(game->tags, &game->tag_capacity, game->tag_count + 1, sizeof *tags);
 *     if (!tags)
 *         return error_memory(error);
 *     game->tags = tags;
 */
#ifndef PGNQ_BASE_ARRAY_H
#define PGNQ_BASE_ARRAY_H

#include "base/common.h"

RARELY_CALLED void *array_reallocate(void *items, size_t *capacity, size_t needed,
                                     size_t item_size);

/* The array with room for `needed` items, or NULL, which leaves `items` as it was. */
static inline void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (LIKELY(items && needed <= *capacity))
        return items;
    return array_reallocate(items, capacity, needed, item_size);
}

#endif
