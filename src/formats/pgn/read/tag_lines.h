/* The fast path through a game's tags: lines that are just `[Name "value"]`, with a name that has
 * been seen before and no backslash. It stops at anything else, for the framer to parse. */
#ifndef PGNQ_FORMATS_PGN_READ_TAG_LINES_H
#define PGNQ_FORMATS_PGN_READ_TAG_LINES_H

#include "base/simd.h"
#include "game/tag.h"

/* A slice of the chunk, at half the size of a Text. */
typedef struct Span {
    uint32_t at;
    uint32_t size;
} Span;

typedef struct FramedTag {
    Span value;
    uint32_t name_at;
    uint16_t name_size;
    uint8_t id;   /* a TagId */
    uint8_t form; /* a TagForm */
} FramedTag;

/* Sixteen bytes, as load_word reads them. */
typedef struct NameKey {
    uint64_t first;
    uint64_t second;
} NameKey;

typedef struct TagNameSlot {
    NameKey key;              /* the name and a space, and then zeros */
    NameKey mask;             /* of those bytes */
    struct TagNameSlot *next; /* the name that followed it last */
    uint32_t bit;             /* of its id; 0 for TAG_OTHER */
    uint16_t size;            /* 0 in a free slot */
    uint8_t id;               /* a TagId */
} TagNameSlot;

enum { TAG_NAME_SLOTS = 256 };

/* It must stay where it is. */
typedef struct TagNames {
    TagNameSlot slots[TAG_NAME_SLOTS];
    TagNameSlot start; /* no name: the first of a game follows it */
    size_t count;
} TagNames;

void tag_names_init(TagNames *names);
/* Remembers an ordinary name, unless too many have been seen. It has SIMD_PADDING after it. */
void tag_names_add(TagNames *names, Text name, TagId id);

typedef struct TagLines {
    const char *text;           /* the chunk's, with SIMD_PADDING after it */
    const uint64_t *line_feeds; /* a bit for each of its bytes, as store_word lays them out */
    FramedTag *tags;            /* the game's, with room for GAME_TAG_LIMIT */
    size_t count;
    uint32_t known; /* bit n stands for TagId n */
} TagLines;

/* Adds the tags from the line that starts at this offset on. It leaves an Event tag that is not the
 * first, and a known tag that is repeated: those may start the next game. */
void tag_lines_read(Simd simd, TagNames *names, size_t offset, TagLines *lines);

#endif
