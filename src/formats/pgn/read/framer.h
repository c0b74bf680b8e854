/* Finds the games in a chunk of PGN text, with their tags and their movetext, without reading a
 * move. It alone decides where a game ends. A chunk is cut only where a reader of the whole input
 * would start a game, so chunk size, thread count and shards never show in the output. */
#ifndef PGNQ_FORMATS_PGN_READ_FRAMER_H
#define PGNQ_FORMATS_PGN_READ_FRAMER_H

#include "base/buffer.h"
#include "chess/language.h"
#include "formats/pgn/read/tag_lines.h"
#include "game/result.h"

/* A game, or a passage between games. */
typedef struct Frame {
    Span whole;
    Span movetext;
    Span marker; /* where it would stand, if there is none. Comments may follow it */
    uint32_t first_tag;
    uint32_t tag_count;
    uint32_t game; /* how many games of the chunk stand before it */
    Result result; /* the marker's */
    bool is_stray;
    bool has_rare_tags; /* if not, all are plain, and no known one is repeated */
    bool has_too_many_tags;
    bool is_too_long;
    bool is_cut_off;
    bool semicolons_part_moves;
} Frame;

/* A zeroed Chunk is empty and ready. Fill `text`, then have it framed. */
typedef struct Chunk {
    Buffer text;
    const char *file;
    uint64_t first_game; /* the numbers at which the chunk starts, from 1 */
    uint64_t first_line;
    size_t first_column; /* from 0 */

    Frame *frames;
    size_t frame_count;
    size_t game_count;
    size_t line_count; /* of line feeds */
    bool is_ascii;
    FramedTag *tags;
    size_t tag_count;
    uint64_t *line_feeds; /* a bit for each byte, as store_word lays them out */
    size_t line_feed_capacity;
    size_t frame_capacity;
    size_t tag_capacity;
} Chunk;

void chunk_free(Chunk *chunk);

static inline Text chunk_slice(const Chunk *chunk, Span span) {
    return (Text){chunk->text.data + span.at, span.size};
}

/* The line feeds from one offset to just before another, in a chunk that has been framed. */
size_t chunk_count_lines(const Chunk *chunk, size_t from, size_t to);

/* The first place at or after `from` where a game is sure to start, whatever stands before the
 * text; or 0. It is an Event line that follows something other than a tag. */
size_t chunk_find_cut(Text text, size_t from);

/* For an input's last chunk, once it is framed: a last game with no marker and no line end is cut
 * off, if the game before it had a marker. `follows_marker` tells that of the previous chunk. */
void chunk_find_cut_off_game(Chunk *chunk, bool follows_marker);
/* Whether the last of the first `count` frames that is a game has a marker, or else `otherwise`. */
bool chunk_has_marker_before(const Chunk *chunk, size_t count, bool otherwise);

/* It remembers the tag names that it has seen. Keep one for each thread, and don't move it. */
typedef struct Framer {
    Simd simd;
    const Language *language;
    ByteSet signs;          /* the bytes at which movetext may end, or a comment start */
    ByteSet untagged_signs; /* and the line feed, for a game that no tags set apart */
    TagNames names;
} Framer;

void framer_init(Framer *framer, const Language *language);

/* Fills in all that follows from the chunk's text, and turns lone carriage returns into line feeds.
 * The text is under 4 GiB. */
bool framer_run(Framer *framer, Chunk *chunk, Error *error);

#endif
