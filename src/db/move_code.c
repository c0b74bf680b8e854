#include "db/move_code.h"

enum { NO_SLOT = SLOT_COUNT };

/* A type's slots end where the next one's start. */
static const uint8_t first_slots[] = {
    [PAWN] = 0, [KNIGHT] = 8, [BISHOP] = 10, [ROOK] = 12, [QUEEN] = 14, [KING] = 16, SLOT_COUNT};

MoveRule move_rules[COLOR_COUNT][256];

/* The way back: by slot, and by the step as 8 * ranks + files. */
static uint8_t step_codes[COLOR_COUNT][SLOT_COUNT][SQUARE_COUNT];

static Slots start_slots;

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
            step_codes[color][slot][ranks + files] = (uint8_t)code;
        }
    }
    return code;
}

__attribute__((constructor)) static void fill_tables(void) {
    for (Color color = WHITE; color <= BLACK; color++) {
        size_t code = 0;
        for (PieceType type = PAWN; type <= KING; type++)
            code = add_rules(code, color, type);
    }
    start_slots = slots_of(position_start());
}

Slots slots_of(const Position *start) {
    Slots slots = {0};
    for (Color color = WHITE; color <= BLACK; color++) {
        for (PieceType type = PAWN; type <= KING; type++) {
            Bitboard pieces = position_pieces(start, color, type);
            for (size_t slot = first_slots[type]; pieces && slot < first_slots[type + 1]; slot++)
                slots.squares[color][slot] = pop_square(&pieces);
        }
    }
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

bool move_is_playable(const Position *position, Move move) {
    return move.kind == MOVE_NULL ? !position_in_check(position) : move_is_legal(position, move);
}

static void move_slots(Square *squares, PieceType type, Square from, Square to) {
    for (size_t slot = first_slots[type]; slot < first_slots[type + 1]; slot++)
        squares[slot] = squares[slot] == from ? to : squares[slot];
}

/* New queens take the two slots in turn, the second first. */
static size_t newest_queen_slot(const Slots *slots, Color color) {
    return first_slots[QUEEN] + slots->new_queens[color] % 2U;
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
        slots->new_queens[turn]++;
        squares[newest_queen_slot(slots, turn)] = move.to;
    }
    return move;
}

typedef struct Encoder {
    Slots slots;
    uint8_t slot_at[SQUARE_COUNT]; /* of the piece that stands there, if it ever had one */
} Encoder;

static char *write_rare_move(char *out, Encoder *encoder, Color turn, Move move) {
    bool is_usual = move.kind == MOVE_CASTLING && has_square(FILE_A | FILE_H, move.to);
    unsigned side = move.to > move.from ? CODE_SHORT_CASTLING : CODE_LONG_CASTLING;
    uint16_t wide = move_to_wide(move);
    (void)slots_play_rare(&encoder->slots, turn, CODE_WIDE, wide);
    uint8_t *slot_at = encoder->slot_at;
    if (move.kind == MOVE_CASTLING) {
        slot_at[castling_rook_target(move)] = slot_at[move.to];
        slot_at[castling_king_target(move)] = first_slots[KING];
    } else if (move.kind == MOVE_EN_PASSANT) {
        slot_at[move.to] = slot_at[move.from];
    } else if (move.kind == MOVE_NORMAL) {
        slot_at[move.to] =
            move.promotion == QUEEN ? (uint8_t)newest_queen_slot(&encoder->slots, turn) : NO_SLOT;
    }
    out[0] = (char)(is_usual ? side : CODE_WIDE);
    out[1] = (char)wide;
    out[2] = (char)(wide >> 8);
    return out + (is_usual ? 1 : MOVE_CODE_LIMIT);
}

char *write_move_codes(char *out, const Position *start, Slots slots, const Move *moves,
                       size_t count) {
    Encoder encoder = {.slots = slots};
    memset(encoder.slot_at, NO_SLOT, sizeof encoder.slot_at);
    for (Color color = WHITE; color <= BLACK; color++) {
        for (size_t slot = 0, type = PAWN; slot < SLOT_COUNT; slot++) {
            type += slot == first_slots[type + 1];
            Square square = slots.squares[color][slot];
            if (has_square(position_pieces(start, color, type), square))
                encoder.slot_at[square] = (uint8_t)slot;
        }
    }
    Color turn = start->turn;
    for (size_t ply = 0; ply < count; ply++, turn = opposite(turn)) {
        Move move = moves[ply];
        uint8_t slot = encoder.slot_at[move.from];
        if (UNLIKELY(move.kind || move.promotion || slot == NO_SLOT ||
                     encoder.slots.squares[turn][slot] != move.from)) {
            out = write_rare_move(out, &encoder, turn, move);
            continue;
        }
        unsigned step = ((move.to - move.from) & 7) | (((move.to & 56) - (move.from & 56)) & 56);
        *out++ = (char)step_codes[turn][slot][step];
        encoder.slots.squares[turn][slot] = move.to;
        encoder.slot_at[move.to] = slot;
    }
    return out;
}
