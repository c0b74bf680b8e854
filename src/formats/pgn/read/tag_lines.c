/* No line waits for the one before it to be read: the line feeds are known, and the name is guessed
 * to be the one that followed last time. */
#include "formats/pgn/read/tag_lines.h"

#include "base/hash.h"
#include "base/simd_mask.h"
#include "formats/pgn/syntax.h"
#include "game/game.h"

void tag_names_init(TagNames *names) {
    /* With no bit in its mask, nothing has this key. */
    *names = (TagNames){.start = {.key = {1, 1}, .next = &names->start}};
}

static NameKey mask_of_size(size_t size) {
    static const uint64_t halves[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    const char *mask = (const char *)halves + sizeof(NameKey) - size;
    return (NameKey){load_word(mask), load_word(mask + 8)};
}

static inline NameKey key_at(const char *at, NameKey mask) {
    return (NameKey){load_word(at) & mask.first, load_word(at + 8) & mask.second};
}

static inline bool keys_equal(NameKey a, NameKey b) {
    return a.first == b.first && a.second == b.second;
}

/* The slot that holds the name, or the free one where it belongs. */
static inline TagNameSlot *slot_for(TagNames *names, NameKey key) {
    size_t i = (key.first ^ key.second) * HASH_GOLDEN >> 56;
    while (names->slots[i].size > 0 && !keys_equal(names->slots[i].key, key))
        i = (i + 1) % TAG_NAME_SLOTS;
    return &names->slots[i];
}

void tag_names_add(TagNames *names, Text name, TagId id) {
    if (name.size >= sizeof(NameKey) || names->count == TAG_NAME_SLOTS / 2 || !is_tag_name(name) ||
        name.data[name.size] != ' ')
        return;
    NameKey mask = mask_of_size(name.size + 1);
    NameKey key = key_at(name.data, mask);
    TagNameSlot *slot = slot_for(names, key);
    if (slot->size > 0)
        return;
    *slot = (TagNameSlot){
        key, mask, &names->start, id == TAG_OTHER ? 0 : 1U << id, (uint16_t)name.size, (uint8_t)id};
    names->count++;
}

/* The name at `at`, which has a space before the first of `quotes`; or NULL. */
static inline TagNameSlot *find_name(TagNames *names, const char *at, uint64_t quotes) {
    if (!(quotes & mask_prefix(sizeof(NameKey) + 1)))
        return NULL;
    TagNameSlot *name = slot_for(names, key_at(at, mask_of_size(mask_first(quotes))));
    return name->size > 0 ? name : NULL;
}

static inline void read_lines(Simd simd, TagNames *names, size_t offset, TagLines *lines) {
    const char *text = lines->text;
    const char *line_feeds = (const char *)lines->line_feeds;
    FramedTag *tag = lines->tags + lines->count;
    uint32_t known = lines->known;
    TagNameSlot *last = &names->start;
    for (; text[offset] == '[' && tag < lines->tags + GAME_TAG_LIMIT; tag++) {
        const char *at = text + ++offset;
        uint64_t feeds = load_word(line_feeds + offset / 8) >> offset % 8;
        if (UNLIKELY(feeds % 16 != 0 || !feeds))
            break;
        size_t feed = mask_first(feeds);
        size_t close = feed - strlen("\"]") - (at[feed - 1] == '\r');
        uint64_t quotes = simd_equal(simd, at, '"');
        TagNameSlot *name = last->next;
        if (UNLIKELY(!keys_equal(key_at(at, name->mask), name->key))) {
            if (!(name = find_name(names, at, quotes)))
                break;
            last->next = name;
        }
        size_t open = name->size + 1U;
        uint64_t marks = (quotes | simd_equal(simd, at, '\\')) & ((UINT64_C(1) << close) - 1);
        if (UNLIKELY(marks != UINT64_C(1) << open || at[open] != '"' ||
                     memcmp(at + close, "\"]", 2) != 0) ||
            UNLIKELY((name->bit & (known | 1U << TAG_EVENT)) && tag > lines->tags))
            break;
        *tag = (FramedTag){{(uint32_t)(offset + open + 1), (uint32_t)(close - open - 1)},
                           (uint32_t)offset,
                           name->size,
                           name->id,
                           TAG_PLAIN};
        known |= name->bit;
        last = name;
        offset += feed + 1;
    }
    lines->count = (size_t)(tag - lines->tags);
    lines->known = known;
}

SIMD_VECTOR_FUNCTION static void read_with_vectors(TagNames *names, size_t offset,
                                                   TagLines *lines) {
    read_lines(SIMD_VECTOR, names, offset, lines);
}

SIMD_PORTABLE_FUNCTION static void read_portably(TagNames *names, size_t offset, TagLines *lines) {
    read_lines(SIMD_PORTABLE, names, offset, lines);
}

NOT_INLINED void tag_lines_read(Simd simd, TagNames *names, size_t offset, TagLines *lines) {
    if (simd >= SIMD_VECTOR)
        read_with_vectors(names, offset, lines);
    else
        read_portably(names, offset, lines);
}
