/* What games are posted under. Stored files rest on these, so their results never change. */
#ifndef PGNQ_DB_INDEX_KEYS_H
#define PGNQ_DB_INDEX_KEYS_H

#include "base/hash.h"
#include "chess/position.h"
#include "db/codec/line.h"
#include "db/index/postings.h"

/* The key of a placement in the high half, and that of its pawns in the low half. It is the
 * exclusive or of those of its pieces, so a move changes it in three steps. */
typedef uint64_t KeyPair;

static inline KeyPair piece_keys(Color color, PieceType type, Square square) {
    KeyPair keys = hash_add(0, SQUARE_COUNT * (8U * color + type) + square);
    return type == PAWN ? keys : keys >> KEY_BITS << KEY_BITS;
}

KeyPair pieces_keys(Color color, PieceType type, Bitboard squares);
KeyPair position_keys(const Position *position);

static inline PostingKey placement_key(KeyPair keys) {
    return (PostingKey)(keys >> KEY_BITS);
}

static inline PostingKey pawns_key(KeyPair keys) {
    return (PostingKey)keys;
}

/* For each side, White's lowest: four bits for the pawns, then three each for knights, bishops,
 * rooks and queens. */
typedef uint32_t MaterialCode;

/* For a game that has no position, or at some time more than 8 pawns or 4 like pieces on a side. */
#define MATERIAL_CODE_UNKNOWN UINT32_MAX
#define MATERIAL_CODE_AT_START UINT32_C(0x29282928)

static inline MaterialCode material_code_unit(Color color, PieceType type) {
    static const MaterialCode units[] = {0, 1, 1 << 4, 1 << 7, 1 << 10, 1 << 13, 0};
    return units[type] << (16 * color);
}

MaterialCode material_code_of(const Position *position);
bool material_code_is_known(MaterialCode code);
/* These two take a known one. Kings count as men. */
unsigned material_code_men(MaterialCode code);
/* Puts this material and two kings on squares that mean nothing. */
void material_code_set_out(MaterialCode code, Position *position);

/* An odd factor spreads the keys and loses nothing. */
static inline PostingKey material_code_key(MaterialCode code) {
    return code * UINT32_C(0x9E3779B1);
}

static inline MaterialCode material_code_of_key(PostingKey key) {
    return key * UINT32_C(0x0E8B2F51);
}

/* What one kind of piece of one side adds to the keys. An empty square is a kind with zeros. */
typedef struct PieceKeys {
    KeyPair on[SQUARE_COUNT];
    PostingKey material;
} PieceKeys;

/* A MoveRule with its look-ups done. */
typedef struct KeyRule {
    const PieceKeys *piece;
    const Square *targets; /* by the square that it leaves */
} KeyRule;

typedef struct KeyBoard {
    const PieceKeys *pieces[SQUARE_COUNT];
    Slots slots;
    bool has_promoted;
} KeyBoard;

/* So that keys follow a replay by look-ups alone. It points into itself. */
typedef struct KeyTables {
    PieceKeys pieces[COLOR_COUNT][PIECE_TYPE_COUNT];
    Square targets[SQUARE_COUNT][SQUARE_COUNT]; /* by the step, as 8 * ranks + files */
    KeyRule rules[COLOR_COUNT][CODE_SHORT_CASTLING];
    KeyBoard start;
    KeyPair at_start;
} KeyTables;

void key_tables_fill(KeyTables *tables);

/* What changes at every ply. It is apart from the KeyBoard so that it can stay in registers. */
typedef struct KeyReplay {
    Cursor in;
    KeyPair keys;
    PostingKey material; /* the key of the code, for as long as that is known */
    Color first_turn;
} KeyReplay;

/* The line has a start. */
KeyReplay key_board_open(KeyBoard *board, const KeyTables *tables, StoredLine line);

typedef struct KeyChange {
    KeyPair keys;
    PostingKey material; /* what is lost */
    uint16_t move;       /* a wide one */
} KeyChange;

/* For key_board_play. */
KeyChange key_board_play_rare(KeyBoard *board, const KeyTables *tables, Color turn, Move move);

/* Plays the next move, of which there must be a byte. It is quickest with a constant turn. */
static inline KeyChange key_board_play(KeyBoard *board, const KeyTables *tables, KeyReplay *replay,
                                       Color turn) {
    unsigned code = *replay->in.at++;
    KeyChange change;
    if (UNLIKELY(code >= CODE_SHORT_CASTLING)) {
        change = key_board_play_rare(board, tables, turn,
                                     take_rare_move(&replay->in, &board->slots, turn, code));
    } else {
        KeyRule rule = tables->rules[turn][code];
        Square *slot = &board->slots.squares[turn][move_rules[turn][code].slot];
        size_t from = *slot;
        size_t to = rule.targets[from];
        const PieceKeys *taken = board->pieces[to];
        *slot = (Square)to;
        board->pieces[from] = &tables->pieces[WHITE][EMPTY];
        board->pieces[to] = rule.piece;
        change = (KeyChange){rule.piece->on[from] ^ rule.piece->on[to] ^ taken->on[to],
                             taken->material, wide_move_between((Square)from, (Square)to)};
    }
    replay->keys ^= change.keys;
    replay->material -= change.material;
    return change;
}

#endif
