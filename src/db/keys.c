#include "db/keys.h"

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

/* With no more than these, all fit on the board. */
static unsigned most_counted(PieceType type) {
    return type == PAWN ? 8 : 5;
}

Census census_of(const Position *position) {
    Census census = 0;
    for (Color color = WHITE; color <= BLACK; color++) {
        for (PieceType type = PAWN; type < KING; type++) {
            unsigned count = count_squares(position_pieces(position, color, type));
            if (count > most_counted(type))
                return CENSUS_UNKNOWN;
            census += count * census_unit(color, type);
        }
    }
    return census;
}

static unsigned census_count(Census census, Color color, PieceType type) {
    return census >> first_square(census_unit(color, type)) & (type == PAWN ? 15 : 7);
}

bool census_overflows(Census census, Color color, PieceType type) {
    return census_count(census, color, type) > most_counted(type);
}

bool census_set_out(Census census, Position *position) {
    position_clear(position);
    Square next = 0;
    for (Color color = WHITE; color <= BLACK; color++) {
        position_put(position, next++, color, KING);
        for (PieceType type = PAWN; type < KING; type++) {
            unsigned count = census_count(census, color, type);
            if (count > most_counted(type))
                return false;
            for (; count; count--)
                position_put(position, next++, color, type);
        }
    }
    return true;
}
