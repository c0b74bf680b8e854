/* What values have worked out about the current game of a Walk, whose `known` says which parts are
 * up to date. It keeps its memory from game to game. */
#ifndef PGNQ_QUERY_VALUES_VALUE_CACHE_H
#define PGNQ_QUERY_VALUES_VALUE_CACHE_H

#include <stdlib.h>

#include "chess/ending.h"
#include "game/move_data.h"
#include "game/tag_values.h"
#include "knowledge/book.h"
#include "knowledge/motif.h"
#include "knowledge/openings.h"
#include "query/values/walk.h"

enum { MOVE_DATA_SLOTS = 4 };

typedef struct PlyScores {
    PlyScore *items;
    size_t capacity;
} PlyScores;

typedef struct MotifCache {
    Spot spot;     /* the rest is about the move that led here; or NO_SPOT */
    Motifs wanted; /* all that have been asked for */
    Motifs found;
    PieceType taken;
    Position boards[2];
    size_t after; /* which of them follows the move */
} MotifCache;

typedef struct ValueCache {
    Ending ending;
    const Opening *opening;
    Buffer moves[2]; /* in SAN and in UCI */

    Buffer path; /* the moves that lead to `path_end` */
    Spot path_end;
    Spots path_spots;

    Spot data_spots[MOVE_DATA_SLOTS];
    MoveData data[MOVE_DATA_SLOTS];
    bool clocks_are_in_hours;
    TimeControl stated_control; /* White's; it has no periods if no tag gives it */
    TimeControl time_controls[COLOR_COUNT];
    bool scores_are_for_white;
    bool has_score_list;
    PlyScores listed; /* by [%evp] */
    PlyScores measured;
    Accuracy accuracy[COLOR_COUNT];

    MotifCache motifs;
    bool has_player;
    Color player_side;
    BookReader *book_reader;
    Spot book_end;
} ValueCache;

static inline void value_cache_free(ValueCache *cache) {
    buffer_free(&cache->moves[0]);
    buffer_free(&cache->moves[1]);
    buffer_free(&cache->path);
    spots_free(&cache->path_spots);
    book_reader_free(cache->book_reader);
    free(cache->listed.items);
    free(cache->measured.items);
}

#endif
