#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

enum { FIRST_BLOCK_SIZE = 32 << 10, LAST_BLOCK_SIZE = 8 << 20 };

struct ArenaBlock {
    ArenaBlock *older;
    size_t used;
    size_t capacity;
    size_t total; /* the capacity of this block and the older ones */
    alignas(max_align_t) char bytes[];
};

/* Blocks grow with the arena, so that a large one has few, and a small one wastes little. */
static ArenaBlock *add_block(Arena *arena, size_t needed) {
    if (needed > PTRDIFF_MAX / 2)
        return NULL;
    size_t total = arena->newest ? arena->newest->total : 0;
    size_t size = max_size(sizeof(ArenaBlock) + needed,
                           min_size(max_size(total / 2, FIRST_BLOCK_SIZE), LAST_BLOCK_SIZE));
    ArenaBlock *block = malloc(size);
    if (!block)
        return NULL;
    block->older = arena->newest;
    block->capacity = size - sizeof *block;
    block->total = total + block->capacity;
    arena->newest = block;
    return block;
}

void *arena_take(Arena *arena, size_t size, size_t alignment) {
    ArenaBlock *block = arena->newest;
    size_t start = block ? (block->used + alignment - 1) & ~(alignment - 1) : 0;
    if (!block || start > block->capacity || size > block->capacity - start) {
        if (!(block = add_block(arena, size)))
            return NULL;
        start = 0;
    }
    block->used = start + size;
    return block->bytes + start;
}

void *arena_allocate(Arena *arena, size_t size) {
    char *bytes = arena_take(arena, size, alignof(max_align_t));
    return bytes ? memset(bytes, 0, size) : NULL;
}

char *arena_copy(Arena *arena, Text text) {
    char *copy = arena_take(arena, text.size + 1, 1);
    if (!copy)
        return NULL;
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

void arena_clear(Arena *arena) {
    while (arena->newest && arena->newest->older) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    if (arena->newest)
        arena->newest->used = 0;
}

void arena_free(Arena *arena) {
    arena_clear(arena);
    free(arena->newest);
    arena->newest = NULL;
}
