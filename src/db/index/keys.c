#include "db/index/keys.h"

KeyPair pieces_keys(Color color, PieceType type, Bitboard squares) {
    KeyPair keys = 0;
    while (squares)
        keys ^= piece_keys(color, type, pop_square(&squares));
    return keys;
}

KeyPair position_keys(const Position *position) {
    KeyPair keys = 0;
    for (Color color = WHITE; color <= BLACK; color++)
        for (PieceType type = PAWN; type <= KING; type++)
            keys ^= pieces_keys(color, type, position_pieces(position, color, type));
    return keys;
}

/* With no more than these, all fit on the board, and leave room to write a word. */
static unsigned most_counted(PieceType type) {
    return type == PAWN ? 8 : 4;
}

MaterialCode material_code_of(const Position *position) {
    MaterialCode code = 0;
    for (Color color = WHITE; color <= BLACK; color++) {
        for (PieceType type = PAWN; type < KING; type++) {
            unsigned count = count_squares(position_pieces(position, color, type));
            if (count > most_counted(type))
                return MATERIAL_CODE_UNKNOWN;
            code += count * material_code_unit(color, type);
        }
    }
    return code;
}

static unsigned material_code_count(MaterialCode code, Color color, PieceType type) {
    return code >> first_square(material_code_unit(color, type)) & (type == PAWN ? 15 : 7);
}

unsigned material_code_men(MaterialCode code) {
    unsigned men = 2;
    for (Color color = WHITE; color <= BLACK; color++)
        for (PieceType type = PAWN; type < KING; type++)
            men += material_code_count(code, color, type);
    return men;
}

bool material_code_is_known(MaterialCode code) {
    bool overflows = false;
    for (Color color = WHITE; color <= BLACK; color++)
        for (PieceType type = PAWN; type < KING; type++)
            overflows |= material_code_count(code, color, type) > most_counted(type);
    return !overflows;
}

/* A search sets out tens of thousands, so this places each kind of piece in one go. */
void material_code_set_out(MaterialCode code, Position *position) {
    position_clear(position);
    unsigned next = 0;
    for (Color color = WHITE; color <= BLACK; color++) {
        for (PieceType type = PAWN; type <= KING; type++) {
            unsigned count = type == KING ? 1 : material_code_count(code, color, type);
            Bitboard squares = ((UINT64_C(1) << count) - 1) << next;
            position->by_type[type] |= squares;
            position->by_color[color] |= squares;
            position->by_type[EMPTY] ^= squares;
            uint64_t types = count ? word_prefix(FILE_A * type, count) : 0;
            memcpy(position->types + next, &(uint64_t){load_word(&types)}, sizeof types);
            next += count;
        }
    }
}

static void set_out(KeyBoard *board, const KeyTables *tables, const Position *position) {
    for (size_t square = 0; square < SQUARE_COUNT; square++) {
        Color color = has_square(position->by_color[BLACK], (Square)square) ? BLACK : WHITE;
        board->pieces[square] = &tables->pieces[color][position->types[square]];
    }
}

static void fill_rules(KeyTables *tables, Color color) {
    for (size_t code = 0; code < CODE_SHORT_CASTLING; code++) {
        MoveRule rule = move_rules[color][code];
        Square *targets = tables->targets[rule.ranks + rule.files];
        for (unsigned from = 0; from < SQUARE_COUNT; from++)
            targets[from] = rule_target(rule, from);
        tables->rules[color][code] = (KeyRule){&tables->pieces[color][rule.type], targets};
    }
}

void key_tables_fill(KeyTables *tables) {
    *tables =
        (KeyTables){.start.slots = *slots_at_start(), .at_start = position_keys(position_start())};
    for (Color color = WHITE; color <= BLACK; color++) {
        for (PieceType type = PAWN; type <= KING; type++) {
            PieceKeys *piece = &tables->pieces[color][type];
            piece->material = material_code_key(material_code_unit(color, type));
            for (unsigned square = 0; square < SQUARE_COUNT; square++)
                piece->on[square] = piece_keys(color, type, (Square)square);
        }
        fill_rules(tables, color);
    }
    set_out(&tables->start, tables, position_start());
}

KeyReplay key_board_open(KeyBoard *board, const KeyTables *tables, StoredLine line) {
    *board = tables->start;
    if (LIKELY(!line_has(line, LINE_OWN_START)))
        return (KeyReplay){cursor_of(line.rest), tables->at_start,
                           material_code_key(MATERIAL_CODE_AT_START), WHITE};
    Position start;
    Cursor in = line_open(line, &start, &board->slots);
    set_out(board, tables, &start);
    return (KeyReplay){in, position_keys(&start), material_code_key(material_code_of(&start)),
                       start.turn};
}

static const PieceKeys *lift(KeyBoard *board, const KeyTables *tables, Square square,
                             KeyChange *change) {
    const PieceKeys *piece = board->pieces[square];
    change->keys ^= piece->on[square];
    change->material += piece->material;
    board->pieces[square] = &tables->pieces[WHITE][EMPTY];
    return piece;
}

static void drop(KeyBoard *board, const PieceKeys *piece, Square square, KeyChange *change) {
    change->keys ^= piece->on[square];
    change->material -= piece->material;
    board->pieces[square] = piece;
}

KeyChange key_board_play_rare(KeyBoard *board, const KeyTables *tables, Color turn, Move move) {
    KeyChange change = {.move = move_to_wide(move)};
    if (move.kind == MOVE_NULL)
        return change;
    const PieceKeys *moved = lift(board, tables, move.from, &change);
    if (move.kind == MOVE_CASTLING) {
        /* In Chess960 each piece may land where the other stood, so both leave first. */
        const PieceKeys *rook = lift(board, tables, move.to, &change);
        drop(board, moved, castling_king_target(move), &change);
        drop(board, rook, castling_rook_target(move), &change);
        return change;
    }
    board->has_promoted |= move.promotion != EMPTY;
    (void)lift(board, tables, move_victim(move), &change);
    drop(board, move.promotion ? &tables->pieces[turn][move.promotion] : moved, move.to, &change);
    return change;
}
