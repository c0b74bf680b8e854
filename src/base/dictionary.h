/* Numbers distinct byte strings from 0, in the order they are first seen. To map a key to a value,
 * keep the values in an array by that number. A zeroed Dictionary is empty and ready. */
#ifndef PGNQ_BASE_DICTIONARY_H
#define PGNQ_BASE_DICTIONARY_H

#include "base/arena.h"

typedef struct Dictionary {
    Text *keys; /* `count` of them, owned, each with a zero after it */
    size_t count;
    size_t capacity;
    uint64_t *slots; /* the top half of the key's hash, then its number plus one; 0 is free */
    size_t slot_count;
    Arena bytes;
} Dictionary;

bool dictionary_find(const Dictionary *dictionary, Text key, size_t *number);
/* Finds the key, or adds a copy as number `count`. False when memory runs out. */
bool dictionary_add(Dictionary *dictionary, Text key, size_t *number);
/* As above for each key in turn, and quicker in a large dictionary. */
bool dictionary_add_all(Dictionary *dictionary, const Text *keys, size_t count, size_t *numbers);
/* Empties it and keeps its memory. */
void dictionary_clear(Dictionary *dictionary);
void dictionary_free(Dictionary *dictionary);

#endif
