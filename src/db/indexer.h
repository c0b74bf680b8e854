/* Makes a segment's indexes of positions, from its main lines alone. */
#ifndef PGNQ_DB_INDEXER_H
#define PGNQ_DB_INDEXER_H

#include "db/board.h"
#include "db/keys.h"
#include "db/record.h"

typedef struct IndexedGame {
    uint32_t line_end;
    Outcome outcome;
} IndexedGame;

/* What is kept in memory of a segment's games. */
typedef struct IndexedGames {
    Buffer lines;
    IndexedGame *items;
    size_t count;
    size_t capacity;
} IndexedGames;

static inline StoredLine indexed_line(const IndexedGames *games, size_t game) {
    size_t start = game ? games->items[game - 1].line_end : 0;
    return line_of((Text){games->lines.data + start, games->items[game].line_end - start});
}

typedef struct Thresholds {
    uint32_t common_pawns; /* from so many games of a segment on, placements are posted */
    uint32_t popular;      /* and from so many, no fewer, a position keeps its move statistics */
    unsigned bundle_bits;  /* of those two indexes */
} Thresholds;

bool indexer_write(SegmentWriter *writer, const IndexedGames *games, Thresholds thresholds,
                   size_t threads, Error *error);

/* So that keys follow a replay by look-ups alone. */
typedef struct PieceKeys {
    KeyPair pieces[COLOR_COUNT][8][SQUARE_COUNT]; /* zeros in place of EMPTY */
    KeyPair at_start;
} PieceKeys;

static inline KeyPair keys_at_start(const PieceKeys *table, StoredLine line,
                                    const Position *start) {
    return line_has(line, LINE_OWN_START) ? position_keys(start) : table->at_start;
}

static inline KeyPair keys_of_change(const PieceKeys *table, Color mover, Change change) {
    return table->pieces[mover][change.moved][change.from] ^
           table->pieces[mover][change.placed][change.to] ^
           table->pieces[opposite(mover)][change.taken][change.to];
}

/* Plays the next move, and gives what it changes of the keys. */
static inline KeyPair keys_play(const PieceKeys *table, Board *board, Cursor *in, Color turn,
                                Change *change) {
    bool has_second = board_play(board, in, turn, change);
    KeyPair keys = keys_of_change(table, turn, *change);
    return UNLIKELY(has_second) ? keys ^ keys_of_change(table, turn, board->second) : keys;
}

/* Tells the common keys of an index from most others. */
typedef struct CommonFilter {
    GameWord *bits;
    unsigned shift;
    uint16_t *reach; /* by game: from this ply on, none of its keys is common */
} CommonFilter;

static inline bool filter_passes(const CommonFilter *filter, Key key) {
    return game_set_has(filter->bits, key >> filter->shift);
}

#endif
