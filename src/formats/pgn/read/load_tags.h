/* A framed game's text and tags, brought into a Game as UTF-8. */
#ifndef PGNQ_FORMATS_PGN_READ_LOAD_TAGS_H
#define PGNQ_FORMATS_PGN_READ_LOAD_TAGS_H

#include "formats/pgn/read/framer.h"
#include "formats/pgn/syntax.h"
#include "game/game.h"

/* The slices of one frame, in UTF-8 and with SIMD_PADDING after them. */
typedef struct LoadedFrame {
    const char *base; /* what the spans count from */
    Frame frame;
    const FramedTag *tags;
    const char *first_converted; /* the first character that was not UTF-8, or NULL */
    bool has_odd_tags;           /* one is unclosed, not standard, or filler */

    Chunk converted;                          /* a game that was not all UTF-8 */
    FramedTag converted_tags[GAME_TAG_LIMIT]; /* its tags as they were first framed */
} LoadedFrame;

/* Sets the game's text, tags and result. */
void load_tags(LoadedFrame *loaded, Framer *framer, const Chunk *chunk, const Frame *frame,
               Game *game);

static inline Text loaded_slice(const LoadedFrame *loaded, Span span) {
    return (Text){loaded->base + span.at, span.size};
}

static inline Text loaded_tag_name(const LoadedFrame *loaded, const FramedTag *tag) {
    return (Text){loaded->base + tag->name_at, tag->name_size};
}

#endif
