/* Adding findings to a game, and saying where they are. */
#ifndef PGNQ_GAME_ADD_FINDING_H
#define PGNQ_GAME_ADD_FINDING_H

#include "base/buffer.h"
#include "game/game.h"

typedef struct Place {
    Text source;
    uint32_t ply;             /* or NO_PLY */
    const Position *position; /* or NULL */
} Place;

Place place_of_tag(const Tag *tag);
/* The main-line move that leads to `ply`, and the position before it, which may be NULL. */
Place place_of_move(const Game *game, size_t ply, const Position *before);
/* The result marker, with the final position. */
Place place_of_end(const Game *game);

/* Whether the next finding with this code will be listed, and so needs its message. */
static inline bool game_lists(const Game *game, FindingCode code) {
    return (finding_severity(code) == SEVERITY_ERROR ||
            (game->findings.wanted & finding_bit(code))) &&
           game->findings.counts[code] < FINDING_LIMIT;
}

/* Counts a finding and, if it is wanted, lists it. An error makes the game invalid. */
RARELY_CALLED void game_report(Game *game, FindingCode code, Place place, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* As above for a finished finding, whose texts are borrowed. */
void game_add_finding(Game *game, Finding finding);
/* Counts findings that are not listed. */
void game_count_findings(Game *game, FindingCode code, uint32_t count);

/* The first error of an invalid game, or NULL. */
const Finding *game_first_error(Game *game);

typedef struct Location {
    uint64_t line;  /* from 1; 0 in a database */
    size_t column;  /* in characters, from 1 */
    Text line_text; /* what the game's text has of that line; empty if the place is unknown */
} Location;

/* Where a slice of the game's text is. Anything else is where the game starts. */
Location game_locate(Game *game, Text source);

/* "game 9 (Player A - Player B)", safe for a terminal. */
void game_describe(Game *game, Buffer *out);
/* "a.pgn:212:34: ", or "a.pgnq: " for a database, safe for a terminal. */
void game_describe_location(const Game *game, Location location, Buffer *out);

#endif
