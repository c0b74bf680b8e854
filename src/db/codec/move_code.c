#include "db/codec/move_code.h"

/* For writing, a man is his side's slot, counted on from the other side's. */
enum { NO_MAN = COLOR_COUNT * SLOT_COUNT };

static uint8_t man_of(Color color, size_t slot) {
    return (uint8_t)((size_t)color * SLOT_COUNT + slot);
}

/* Who stands on each square, or last stood there. */
typedef struct Encoder {
    uint8_t men[SQUARE_COUNT];
    uint8_t new_queens[COLOR_COUNT];
} Encoder;

/* A type's slots end where the next one's start. */
static const uint8_t first_slots[] = {
    [PAWN] = 0, [KNIGHT] = 8, [BISHOP] = 10, [ROOK] = 12, [QUEEN] = 14, [KING] = 16, SLOT_COUNT};

MoveRule move_rules[COLOR_COUNT][256];

/* The way back: by man, and by the step as 8 * ranks + files. NO_MAN has only CODE_WIDE. */
static uint8_t step_codes[NO_MAN + 1][SQUARE_COUNT];

static uint8_t steps[SQUARE_COUNT][SQUARE_COUNT]; /* by the squares from and to */

static Slots start_slots;
static Encoder start_encoder;

typedef struct Shift {
    int files;
    int ranks;
} Shift;

typedef struct Shifts {
    Shift items[28];
    size_t count;
} Shifts;

static void add_line(Shifts *shifts, int files, int ranks) {
    for (int distance = 1; distance < 8; distance++)
        shifts->items[shifts->count++] = (Shift){files * distance, ranks * distance};
}

static Shifts shifts_of(Color color, PieceType type) {
    int on = color == WHITE ? 1 : -1;
    if (type == PAWN)
        return (Shifts){{{0, on}, {0, 2 * on}, {-1, on}, {1, on}}, 4};
    if (type == KNIGHT)
        return (Shifts){{{-1, -2}, {1, -2}, {-2, -1}, {2, -1}, {-2, 1}, {2, 1}, {-1, 2}, {1, 2}},
                        8};
    if (type == KING)
        return (Shifts){{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}, 8};
    Shifts shifts = {.count = 0};
    if (type != ROOK) {
        add_line(&shifts, 1, 1);
        add_line(&shifts, 1, -1);
    }
    if (type != BISHOP) {
        add_line(&shifts, 1, 0);
        add_line(&shifts, 0, 1);
    }
    return shifts;
}

/* Returns the next free code. */
static size_t add_rules(size_t code, Color color, PieceType type) {
    Shifts shifts = shifts_of(color, type);
    for (size_t slot = first_slots[type]; slot < first_slots[type + 1]; slot++) {
        for (size_t i = 0; i < shifts.count; i++, code++) {
            uint8_t files = (unsigned)shifts.items[i].files & 7;
            uint8_t ranks = 8 * ((unsigned)shifts.items[i].ranks & 7);
            move_rules[color][code] = (MoveRule){(uint8_t)slot, (uint8_t)type, files, ranks};
            step_codes[man_of(color, slot)][ranks + files] = (uint8_t)code;
        }
    }
    return code;
}

/* The pieces of each type take its slots in the order of their squares. */
static void deal_slots(const Position *start, Slots *slots, Encoder *encoder) {
    *slots = (Slots){0};
    *encoder = (Encoder){0};
    memset(encoder->men, NO_MAN, sizeof encoder->men);
    for (Color color = WHITE; color <= BLACK; color++) {
        for (PieceType type = PAWN; type <= KING; type++) {
            Bitboard pieces = position_pieces(start, color, type);
            for (size_t slot = first_slots[type]; pieces && slot < first_slots[type + 1]; slot++) {
                slots->squares[color][slot] = first_square(pieces);
                encoder->men[pop_square(&pieces)] = man_of(color, slot);
            }
        }
    }
}

__attribute__((constructor)) static void fill_tables(void) {
    for (Color color = WHITE; color <= BLACK; color++) {
        size_t code = 0;
        for (PieceType type = PAWN; type <= KING; type++)
            code = add_rules(code, color, type);
    }
    for (unsigned from = 0; from < SQUARE_COUNT; from++)
        for (unsigned to = 0; to < SQUARE_COUNT; to++)
            steps[from][to] = (uint8_t)(((to - from) & 7) | (((to | 7) - from) & 56));
    memset(step_codes[NO_MAN], CODE_WIDE, sizeof step_codes[NO_MAN]);
    deal_slots(position_start(), &start_slots, &start_encoder);
}

Slots slots_of(const Position *start) {
    Slots slots;
    deal_slots(start, &slots, &(Encoder){0});
    return slots;
}

const Slots *slots_at_start(void) {
    return &start_slots;
}

/* The top four bits of a wide move. */
static const Move wide_sorts[] = {
    {.kind = MOVE_NORMAL}, {.promotion = KNIGHT},     {.promotion = BISHOP},   {.promotion = ROOK},
    {.promotion = QUEEN},  {.kind = MOVE_EN_PASSANT}, {.kind = MOVE_CASTLING}, {.kind = MOVE_NULL},
};

uint16_t move_to_wide(Move move) {
    unsigned sort = 0;
    while (sort + 1 < COUNT_OF(wide_sorts) &&
           (wide_sorts[sort].kind != move.kind || wide_sorts[sort].promotion != move.promotion))
        sort++;
    return (uint16_t)(wide_move_between(move.from, move.to) | sort << 12);
}

Move move_of_wide(uint16_t wide) {
    Move move = wide_sorts[(wide >> 12) % COUNT_OF(wide_sorts)];
    if (move.kind != MOVE_NULL) {
        move.from = wide & 63;
        move.to = (wide >> 6) & 63;
    }
    return move;
}

static void move_slots(Square *squares, PieceType type, Square from, Square to) {
    for (size_t slot = first_slots[type]; slot < first_slots[type + 1]; slot++)
        squares[slot] = squares[slot] == from ? to : squares[slot];
}

/* Counts a new queen. They take the two slots in turn, the second first. */
static size_t slot_for_new_queen(uint8_t *new_queens) {
    return first_slots[QUEEN] + ++*new_queens % 2U;
}

Move slots_play_rare(Slots *slots, Color turn, unsigned code, uint16_t wide) {
    Square *squares = slots->squares[turn];
    Square king = squares[first_slots[KING]];
    Square corner = square_at(code == CODE_SHORT_CASTLING ? 7 : 0, rank_of(king));
    Move move = code == CODE_WIDE ? move_of_wide(wide)
                                  : (Move){.from = king, .to = corner, .kind = MOVE_CASTLING};
    if (move.kind == MOVE_CASTLING) {
        squares[first_slots[KING]] = castling_king_target(move);
        move_slots(squares, ROOK, move.to, castling_rook_target(move));
    } else if (move.kind == MOVE_EN_PASSANT) {
        move_slots(squares, PAWN, move.from, move.to);
    } else if (move.promotion == QUEEN) {
        squares[slot_for_new_queen(&slots->new_queens[turn])] = move.to;
    }
    return move;
}

/* An earlier queen that has the slot loses it. */
static uint8_t crown(Encoder *encoder, Color turn) {
    uint8_t man = man_of(turn, slot_for_new_queen(&encoder->new_queens[turn]));
    for (size_t square = 0; square < SQUARE_COUNT; square++)
        encoder->men[square] = encoder->men[square] == man ? NO_MAN : encoder->men[square];
    return man;
}

NOT_INLINED static char *write_rare_move(char *out, Encoder *encoder, Color turn, Move move) {
    uint8_t *men = encoder->men;
    if (move.kind == MOVE_CASTLING) {
        men[castling_rook_target(move)] = men[move.to];
        men[castling_king_target(move)] = man_of(turn, first_slots[KING]);
        if (has_square(FILE_A | FILE_H, move.to)) {
            *out = (char)(move.to > move.from ? CODE_SHORT_CASTLING : CODE_LONG_CASTLING);
            return out + 1;
        }
    } else if (move.kind == MOVE_EN_PASSANT) {
        men[move.to] = men[move.from];
    } else if (move.kind == MOVE_NORMAL) {
        men[move.to] = move.promotion == QUEEN ? crown(encoder, turn) : NO_MAN;
    }
    uint16_t wide = move_to_wide(move);
    out[0] = (char)CODE_WIDE;
    out[1] = (char)wide;
    out[2] = (char)(wide >> 8);
    return out + MOVE_CODE_LIMIT;
}

char *write_move_codes(char *out, const Position *start, const Move *moves, size_t count) {
    Encoder encoder = start_encoder;
    if (!position_same_placement(start, position_start()))
        deal_slots(start, &(Slots){0}, &encoder);
    for (const Move *move = moves; move < moves + count; move++) {
        size_t from = move->from;
        size_t to = move->to;
        size_t man = encoder.men[from];
        uint8_t code = step_codes[man][steps[from][to]];
        if (UNLIKELY((move->kind | move->promotion) || code == CODE_WIDE)) {
            out =
                write_rare_move(out, &encoder, (Color)((start->turn + (move - moves)) & 1), *move);
            continue;
        }
        encoder.men[to] = (uint8_t)man;
        *out++ = (char)code;
    }
    return out;
}

/* The rare moves stay out of the inner loop, so that its state can stay in registers. */
size_t take_moves(Cursor *in, Slots *slots, Color turn, Move *moves, size_t most) {
    size_t count = 0;
    while (count < most && cursor_left(in)) {
        const uint8_t *code = in->at;
        const uint8_t *end = code + min_size(cursor_left(in), most - count);
        for (size_t side = (turn + count) % 2; code < end && *code < CODE_SHORT_CASTLING; side ^= 1)
            moves[count++] = take_ruled_move(slots, (Color)side, move_rules[side][*code++]);
        in->at = code;
        if (code < end) {
            moves[count] = take_move(in, slots, (Color)((turn + count) % 2));
            count++;
        }
    }
    return count;
}
