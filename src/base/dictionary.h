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

enum { SHORT_TEXT_SIZE = 16 };

/* Every byte of a short text, some of them twice. With its size, that tells it from any other. */
typedef struct ShortText {
    uint64_t first;
    uint64_t last;
} ShortText;

static inline ShortText short_text_of(Text text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    if (text.size >= 8)
        return (ShortText){load_word(bytes), load_word(bytes + text.size - 8)};
    if (text.size >= 4) {
        uint32_t halves[2];
        memcpy(&halves[0], bytes, 4);
        memcpy(&halves[1], bytes + text.size - 4, 4);
        return (ShortText){halves[0], halves[1]};
    }
    if (text.size == 0)
        return (ShortText){0, 0};
    return (ShortText){bytes[0] | (uint64_t)bytes[text.size / 2] << 8, bytes[text.size - 1]};
}

/* As text_equal, with no call for short ones. */
static inline bool keys_equal(Text a, Text b) {
    if (a.size != b.size || a.size > SHORT_TEXT_SIZE)
        return text_equal(a, b);
    ShortText first = short_text_of(a);
    ShortText second = short_text_of(b);
    return ((first.first ^ second.first) | (first.last ^ second.last)) == 0;
}

bool dictionary_find(const Dictionary *dictionary, Text key, size_t *number);
/* Finds the key, or adds a copy as number `count`. False when memory runs out. */
bool dictionary_add(Dictionary *dictionary, Text key, size_t *number);
/* As above for each key in turn, and twice as fast where it is too large for the cache. */
bool dictionary_add_all(Dictionary *dictionary, const Text *keys, size_t count, size_t *numbers);
/* Empties it and keeps its memory. */
void dictionary_clear(Dictionary *dictionary);
void dictionary_free(Dictionary *dictionary);

#endif
