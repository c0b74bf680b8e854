/* The inside of a Walk, for the values and the evaluator. */
#ifndef PGNQ_QUERY_VALUES_WALK_STATE_H
#define PGNQ_QUERY_VALUES_WALK_STATE_H

#include "arbiter/history.h"
#include "base/buffer.h"
#include "game/note_walker.h"
#include "query/values/value_cache.h"
#include "query/values/walk.h"

#define NO_NOTE UINT32_MAX

/* A position of a side line. */
typedef struct SideSpot {
    Spot parent;
    Spot next;
    uint32_t ply;
    uint32_t note; /* its NOTE_MOVE */
} SideSpot;

/* The game's notes, sorted out by spot. The side lines and the remarks are each found only once
 * they are asked for. */
typedef struct Outline {
    SideSpot *sides; /* by spot, less the number of main-line spots */
    size_t side_count;
    size_t side_capacity;
    uint32_t *first_notes; /* by spot */
    size_t first_capacity;
    uint32_t *next_notes; /* by note: the next comment or NAG of the same spot */
    size_t next_capacity;
    uint16_t *depths; /* as `sides`: how many brackets are open */
    size_t depth_capacity;
    NoteWalker walker;
} Outline;

/* The position of a side line that was last made at some ply. */
typedef struct SidePosition {
    Spot spot;
    Position position;
} SidePosition;

typedef struct TriedMove {
    SideSpot place;
    Move move;
    Position position;
} TriedMove;

typedef struct Positions {
    Position *items;
    size_t count;
    size_t capacity;
} Positions;

/* What is worked out once for a game. */
typedef enum Known {
    KNOWN_START = 1 << 0,
    KNOWN_CURSOR = 1 << 1,
    KNOWN_OUTLINE = 1 << 2,
    KNOWN_ENDING = 1 << 3,
    KNOWN_OPENING = 1 << 4,
    KNOWN_MOVES = 1 << 5,
    KNOWN_MOVES_UCI = 1 << 6,
    KNOWN_MIRROR = 1 << 7,
    KNOWN_REPEATS = 1 << 8,
    KNOWN_REMARKS = 1 << 9,
    KNOWN_STATED_CONTROL = 1 << 10,
    KNOWN_PATH = 1 << 12,
    KNOWN_MOVE_DATA = 1 << 13,
    KNOWN_CLOCK_UNIT = 1 << 14,
    KNOWN_TIME_CONTROLS = 1 << 15,
    KNOWN_SCORE_VIEW = 1 << 16,
    KNOWN_SCORE_LIST = 1 << 17,
    KNOWN_ACCURACY = 1 << 18,
    KNOWN_MOTIFS = 1 << 19,
    KNOWN_BOOK_END = 1 << 20,
    KNOWN_PLAYER_SIDE = 1 << 21,
} Known;

struct Walk {
    Game *game; /* NULL while one position or one tag is tried by itself */
    const Position *lone_position;
    Text lone_tag;
    Error *lone_failure;
    unsigned known;
    uint64_t round; /* one more for each game */
    bool met_odd_tag;

    /* Going forward plays moves on the cursor, which copies nothing. Positions are kept only once
     * someone looks back. */
    size_t cursor_ply;
    Position cursor;
    Positions main;
    SidePosition *sides; /* by ply, so that they take the room of the longest line alone */
    size_t side_count;
    size_t side_capacity;
    TriedMove tried[TRIED_LIMIT];
    size_t tried_count;
    Outline outline;
    Move *path;
    size_t path_capacity;
    uint32_t *repeats; /* by spot */

    ValueCache cache;
    const struct GivenValue *given;
    size_t given_count;

    QueryOptions options;
    bool flipped; /* it shows the game with colours swapped */
    Walk *plain;  /* the walk that does not, whose outline and tried moves both use */
    Walk *mirror; /* the walk that does; NULL in that one */
    Game *mirrored_game;
};

/* Turns to a position or to the value of a tag, without a game. */
void walk_start_alone(Walk *walk, const Position *position, Text tag, Error *failure);
Walk *walk_mirror(Walk *walk);

/* Where a failure is kept: in the game, if there is one. */
static inline Error *walk_failure(Walk *walk) {
    return walk->game ? &walk->game->failure : walk->lone_failure;
}

/* Records that memory ran out. */
void walk_fail(Walk *walk);

static inline bool walk_has_board(Walk *walk) {
    if (!walk->game)
        return true;
    if (UNLIKELY(!(walk->known & KNOWN_START))) {
        (void)game_reach(walk->game, 0);
        walk->known |= KNOWN_START;
    }
    return walk->game->has_start;
}

/* Side spots exist only once the whole main line is loaded, so this loads what a ply needs. */
static inline bool walk_is_main(Walk *walk, Spot spot) {
    return LIKELY(spot <= walk->game->plies) ||
           (!spot_is_tried(spot) && game_reach(walk->game, spot));
}

/* Plays a legal move from a spot and its position, and returns the spot that it leads to. That has
 * no notes and no next move, and is good until the move is taken back. */
Spot walk_try(Walk *walk, Spot parent, const Position *position, Move move);

static inline void walk_take_back(Walk *walk) {
    assert(walk->tried_count > 0);
    walk->tried_count--;
}

/* Goes through the spots in the order of the text, from the one after 0; NO_SPOT past the last. */
typedef struct SpotOrder {
    Spot ply;
    Spot side;
    size_t count;
} SpotOrder;

SpotOrder walk_order(Walk *walk);
Spot walk_next_in_text(Walk *walk, SpotOrder *order);

/* How many side lines lie one in another around a spot. */
size_t walk_variation_depth(Walk *walk, Spot spot);
const SideSpot *walk_side(Walk *walk, Spot spot);
/* How many spots there are, those of side lines included if the options ask for them. */
size_t walk_spot_count(Walk *walk);
void outline_free(Outline *outline);

/* These three need a board. The history is good until the next call on the walk, and may start as
 * late as the last capture or pawn move. */
uint32_t walk_halfmoves(Walk *walk, Spot spot);
History walk_history(Walk *walk, Spot spot);
/* As history_repetitions, but it counts for all spots at once, and keeps the counts. */
size_t walk_count_repeats(Walk *walk, Spot spot);

/* The game's main line with colours swapped, as a game of its own; NULL if memory runs out. */
Game *walk_mirrored_game(Walk *walk);

#endif
