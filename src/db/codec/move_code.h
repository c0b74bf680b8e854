/* A move in one byte: which piece, which way. Each side has 17 slots, which remember where its
 * usual pieces last went, and the byte names a slot and a step that wraps around the board. So a
 * move is decoded without a look at the board, and one ply need not wait for the one before. Rare
 * moves, and those of pieces that have no slot, take three bytes. */
#ifndef PGNQ_DB_CODEC_MOVE_CODE_H
#define PGNQ_DB_CODEC_MOVE_CODE_H

#include "chess/moves.h"
#include "db/store/bytes.h"

enum {
    CODE_SHORT_CASTLING = 168, /* each code below this has a rule */
    CODE_LONG_CASTLING = 169,
    CODE_WIDE = 255, /* a wide move follows */
    WIDE_MOVE_SIZE = 2,
    MOVE_CODE_LIMIT = 1 + WIDE_MOVE_SIZE,
    SLOT_COUNT = 17, /* eight pawns, two each of knights, bishops, rooks and queens, the king */
};

typedef struct MoveRule {
    uint8_t slot;
    uint8_t type;  /* a PieceType */
    uint8_t files; /* to add, modulo 8 */
    uint8_t ranks; /* likewise, times 8 */
} MoveRule;

static inline Square rule_target(MoveRule rule, unsigned from) {
    return (Square)(((from + rule.files) & 7) | ((from + rule.ranks) & 56));
}

/* Filled before main, and constant from then on. */
extern MoveRule move_rules[COLOR_COUNT][256] __attribute__((visibility("hidden")));

typedef struct Slots {
    Square squares[COLOR_COUNT][SLOT_COUNT];
    uint8_t new_queens[COLOR_COUNT];
} Slots;

Slots slots_of(const Position *start);
/* As above for the standard start, and quicker. */
const Slots *slots_at_start(void);

/* A wide move stands by itself. Any number gives some move, legal or not. */
uint16_t move_to_wide(Move move);
Move move_of_wide(uint16_t wide);

/* A plain one. */
static inline uint16_t wide_move_between(Square from, Square to) {
    return (uint16_t)(from | to << 6);
}

/* Writes a line's moves in MOVE_CODE_LIMIT bytes each at most, and returns the end. */
char *write_move_codes(char *out, const Position *start, const Move *moves, size_t count);

/* Reads up to `most` moves, or as many as there are, and returns their count. */
size_t take_moves(Cursor *in, Slots *slots, Color turn, Move *moves, size_t most);

/* For take_rare_move. */
Move slots_play_rare(Slots *slots, Color turn, unsigned code, uint16_t wide);

/* A move starts with a code. These two read the rest of it, and move its slot. */

static inline Move take_rare_move(Cursor *in, Slots *slots, Color turn, unsigned code) {
    if (code > CODE_LONG_CASTLING && code != CODE_WIDE)
        cursor_fail(in);
    return slots_play_rare(slots, turn, code,
                           code == CODE_WIDE ? (uint16_t)take_fixed(in, WIDE_MOVE_SIZE) : 0);
}

static inline Move take_ruled_move(Slots *slots, Color turn, MoveRule rule) {
    Square from = slots->squares[turn][rule.slot];
    Square to = rule_target(rule, from);
    slots->squares[turn][rule.slot] = to;
    return (Move){.from = from, .to = to};
}

/* Reads the next move, of which there must be a byte. */
static inline Move take_move(Cursor *in, Slots *slots, Color turn) {
    unsigned code = *in->at++;
    return LIKELY(code < CODE_SHORT_CASTLING) ? take_ruled_move(slots, turn, move_rules[turn][code])
                                              : take_rare_move(in, slots, turn, code);
}

#endif
