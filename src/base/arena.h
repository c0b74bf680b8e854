/* Memory that is given back all at once. A zeroed Arena is empty and ready. */
#ifndef PGNQ_BASE_ARENA_H
#define PGNQ_BASE_ARENA_H

#include "base/text.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    ArenaBlock *newest;
} Arena;

/* `size` zeroed bytes, aligned for any type, or NULL. */
void *arena_allocate(Arena *arena, size_t size);
/* Likewise, but not zeroed, and with an alignment that divides that of any type. */
void *arena_take(Arena *arena, size_t size, size_t alignment);
/* A copy with a zero after it, or NULL. */
char *arena_copy(Arena *arena, Text text);
/* Forgets every allocation and keeps one block, so that steady use allocates nothing. */
void arena_clear(Arena *arena);
void arena_free(Arena *arena);

#endif
