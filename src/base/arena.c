#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

enum { BLOCK_SIZE = 32 * 1024 };

struct ArenaBlock {
    ArenaBlock *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

static char *take(Arena *arena, size_t size, size_t alignment) {
    ArenaBlock *block = arena->newest;
    size_t start = block ? (block->used + alignment - 1) / alignment * alignment : 0;
    if (!block || start > block->capacity || size > block->capacity - start) {
        size_t capacity = max_size(size, BLOCK_SIZE);
        block = capacity < PTRDIFF_MAX / 2 ? malloc(sizeof *block + capacity) : NULL;
        if (!block)
            return NULL;
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
        start = 0;
    }
    block->used = start + size;
    return block->bytes + start;
}

void *arena_allocate(Arena *arena, size_t size) {
    char *bytes = take(arena, size, alignof(max_align_t));
    return bytes ? memset(bytes, 0, size) : NULL;
}

char *arena_copy(Arena *arena, Text text) {
    char *copy = take(arena, text.size + 1, 1);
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
