#include "base/dictionary.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/hash.h"

enum { PREFETCHED_KEYS = 64 };

static inline uint64_t hash_short(uint64_t hash, Text text) {
    ShortText words = short_text_of(text);
    hash = ((hash ^ hash >> 32) + words.first) * HASH_GOLDEN;
    return ((hash ^ hash >> 32) + words.last) * HASH_GOLDEN;
}

/* Never stored, so it can be quicker than hash_text: most keys are short, and take no loop. */
static inline uint64_t hash_key(Text key) {
    uint64_t hash = key.size * HASH_GOLDEN;
    if (key.size > SHORT_TEXT_SIZE) {
        const char *tail = text_end(key) - SHORT_TEXT_SIZE;
        for (const char *at = key.data; at < tail; at += SHORT_TEXT_SIZE)
            hash = hash_short(hash, (Text){at, SHORT_TEXT_SIZE});
        return hash_short(hash, (Text){tail, SHORT_TEXT_SIZE}) >> 32;
    }
    return hash_short(hash, key) >> 32;
}

/* Where the search for a key starts. Only the top bits of its hash rest on all of it. */
static inline size_t home_slot(uint64_t hash, size_t slot_count) {
    return (size_t)(hash * slot_count >> 32);
}

/* The slot that holds `key`, or the free one where it belongs. */
static inline uint64_t *slot_for(const Dictionary *dictionary, Text key, uint64_t hash) {
    for (size_t at = home_slot(hash, dictionary->slot_count);; at++) {
        uint64_t *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (*slot == 0 ||
            (*slot >> 32 == hash && keys_equal(dictionary->keys[(uint32_t)*slot - 1], key)))
            return slot;
    }
}

static bool double_slots(Dictionary *dictionary) {
    size_t count = max_size(2 * dictionary->slot_count, 32);
    uint64_t *slots = count <= UINT32_MAX ? calloc(count, sizeof *slots) : NULL;
    if (!slots)
        return false;
    for (size_t i = 0; i < dictionary->slot_count; i++) {
        if (dictionary->slots[i] == 0)
            continue;
        size_t at = home_slot(dictionary->slots[i] >> 32, count);
        while (slots[at & (count - 1)])
            at++;
        slots[at & (count - 1)] = dictionary->slots[i];
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = count;
    return true;
}

bool dictionary_find(const Dictionary *dictionary, Text key, size_t *number) {
    uint64_t slot = dictionary->count ? *slot_for(dictionary, key, hash_key(key)) : 0;
    if (slot)
        *number = (uint32_t)slot - 1;
    return slot != 0;
}

static inline bool add_hashed(Dictionary *dictionary, Text key, uint64_t hash, size_t *number) {
    if (2 * dictionary->count >= dictionary->slot_count && !double_slots(dictionary))
        return false;
    uint64_t *slot = slot_for(dictionary, key, hash);
    if (*slot == 0) {
        Text *keys = array_grow(dictionary->keys, &dictionary->capacity, dictionary->count + 1,
                                sizeof *keys);
        if (!keys)
            return false;
        dictionary->keys = keys;
        const char *copy = arena_copy(&dictionary->bytes, key);
        if (!copy)
            return false;
        keys[dictionary->count++] = (Text){copy, key.size};
        *slot = hash << 32 | dictionary->count;
    }
    *number = (uint32_t)*slot - 1;
    return true;
}

bool dictionary_add(Dictionary *dictionary, Text key, size_t *number) {
    return add_hashed(dictionary, key, hash_key(key), number);
}

/* A look-up goes from a slot to a Text to its bytes. Each step is asked for with all the keys
 * before the next is taken with any, so that their cache misses overlap. */
static void hash_and_prefetch(const Dictionary *dictionary, const Text *keys, size_t count,
                              size_t *hashes) {
    const uint64_t *slots = dictionary->slots;
    size_t slot_count = dictionary->slot_count;
    const Text *likely[PREFETCHED_KEYS];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_key(keys[i]);
        __builtin_prefetch(&slots[home_slot(hashes[i], slot_count)]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t home = home_slot(hashes[i], slot_count);
        uint64_t slot = slots[(home + (slots[home] >> 32 != hashes[i])) & (slot_count - 1)];
        likely[i] = &dictionary->keys[(uint32_t)slot - (slot != 0)];
        __builtin_prefetch(likely[i]);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(likely[i]->data);
}

bool dictionary_add_all(Dictionary *dictionary, const Text *keys, size_t count, size_t *numbers) {
    /* Prefetching needs a table to look at. */
    if (count > 0 && dictionary->count == 0 && !dictionary_add(dictionary, keys[0], numbers))
        return false;
    for (size_t start = 0; start < count; start += PREFETCHED_KEYS) {
        size_t end = min_size(start + PREFETCHED_KEYS, count);
        hash_and_prefetch(dictionary, keys + start, end - start, numbers + start);
        for (size_t i = start; i < end; i++)
            if (!add_hashed(dictionary, keys[i], numbers[i], &numbers[i]))
                return false;
    }
    return true;
}

void dictionary_clear(Dictionary *dictionary) {
    if (dictionary->count)
        memset(dictionary->slots, 0, dictionary->slot_count * sizeof *dictionary->slots);
    dictionary->count = 0;
    arena_clear(&dictionary->bytes);
}

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->keys);
    free(dictionary->slots);
    arena_free(&dictionary->bytes);
    *dictionary = (Dictionary){0};
}
