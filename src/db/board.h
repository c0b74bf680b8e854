/* The least that a replay needs: what stands where. It asks nothing about legality, and is safe for
 * any bytes. It tells what each move changes, and callers keep up what they need from that. */
#ifndef PGNQ_DB_BOARD_H
#define PGNQ_DB_BOARD_H

#include "db/line.h"

/* `moved` leaves `from`, and `placed` arrives at `to`, where the other side's `taken` stood. Any of
 * the three can be EMPTY. */
typedef struct Change {
    uint8_t from;
    uint8_t to;
    uint8_t moved;
    uint8_t placed;
    uint8_t taken;
} Change;

typedef struct Board {
    uint8_t types[SQUARE_COUNT];
    Slots slots;
    Change second;      /* see board_play */
    uint16_t last_move; /* as a wide move */
} Board;

/* As line_open. */
static inline Cursor board_open(Board *board, StoredLine line, Position *start) {
    Cursor in = line_open(line, start, &board->slots);
    memcpy(board->types, start->types, sizeof board->types);
    return in;
}

/* For board_play. It always sets `second`. */
Change board_play_rare(Board *board, Move move);

/* Plays the next move, of which there must be a byte. True if it may have made a second change,
 * which captures nothing: a castling rook's, or a pawn's step on from the one that it took en
 * passant. */
static inline bool board_play(Board *board, Cursor *in, Color turn, Change *change) {
    unsigned code = *in->at++;
    if (UNLIKELY(code >= CODE_SHORT_CASTLING)) {
        *change = board_play_rare(board, take_rare_move(in, &board->slots, turn, code));
        return true;
    }
    MoveRule rule = move_rules[turn][code];
    Move move = take_ruled_move(&board->slots, turn, rule);
    *change = (Change){move.from, move.to, rule.type, rule.type, board->types[move.to]};
    board->types[move.from] = EMPTY;
    board->types[move.to] = rule.type;
    board->last_move = wide_move_between(move.from, move.to);
    return false;
}

#endif
