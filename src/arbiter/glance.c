#include "arbiter/glance.h"

#include "arbiter/reach.h"
#include "chess/moves.h"

static bool king_can_step(const Position *position, Color color) {
    Square king = position_king(position, color);
    Bitboard occupied = position_occupied(position) ^ square_bit(king);
    for (Bitboard steps = king_attacks(king) & ~occupied; steps;)
        if (!position_attackers(position, pop_square(&steps), opposite(color), occupied))
            return true;
    return false;
}

/* The knights, bishops, rooks and queens of both sides that have an empty square to go to. */
static Bitboard mobile_pieces(const Position *position) {
    Bitboard empty = position->by_type[EMPTY];
    return (position->by_type[KNIGHT] & knight_steps(empty)) |
           (position_diagonal_sliders(position) & diagonal_steps(empty)) |
           (position_straight_sliders(position) & straight_steps(empty));
}

static bool has_air(const Position *position, Color color, Bitboard mobile) {
    Bitboard lines = piece_reach(WHITE, QUEEN, position_king(position, color));
    Bitboard own = mobile & position->by_color[color];
    if ((own & ~lines) || king_can_step(position, color))
        return true;
    return own && (own & ~position_pinned(position, color));
}

static Bitboard behind(Bitboard set, Color color) {
    if (color == WHITE) {
        set |= set >> 8;
        set |= set >> 16;
        return (set | set >> 32) >> 8;
    }
    set |= set << 8;
    set |= set << 16;
    return (set | set << 32) << 8;
}

/* The pawns that can move, and have no pawn before them on their file. */
static Bitboard runners(const Position *position, Color color) {
    return position_pieces(position, color, PAWN) & ~behind(position->by_type[PAWN], color) &
           shift_forward(position->by_type[EMPTY], opposite(color));
}

static Bitboard pawn_walls(const Position *position, Color color) {
    Color enemy = opposite(color);
    return position_pieces(position, color, PAWN) |
           pawn_captures(position_pieces(position, enemy, PAWN), enemy);
}

/* Whether the walls keep the king within two steps of where it stands. */
static bool is_caged(const Position *position, Color color, Bitboard walls) {
    Square king = position_king(position, color);
    Bitboard room = king_steps(king_attacks(king) & ~walls) & ~walls;
    return !(king_steps(room) & ~(walls | room | king_attacks(king)));
}

bool glance_is_open(const Position *position) {
    if (position->by_type[PAWN] && !(runners(position, WHITE) | runners(position, BLACK)))
        return false;
    if (is_caged(position, WHITE, pawn_walls(position, WHITE)) ||
        is_caged(position, BLACK, pawn_walls(position, BLACK)))
        return false;
    Color us = position->turn;
    Bitboard mobile = mobile_pieces(position);
    return has_air(position, opposite(us), mobile) &&
           (position_in_check(position) ? king_can_step(position, us)
                                        : has_air(position, us, mobile));
}

static bool is_cramped(const Position *position, Color color) {
    Bitboard stuck =
        position->by_color[color] & ~position->by_type[KING] & ~mobile_pieces(position);
    return is_caged(position, color, pawn_walls(position, color) | stuck) ||
           !king_can_step(position, color);
}

bool glance_is_tight(const Position *position) {
    return position_in_check(position) || position_en_passant(position) != NO_SQUARE ||
           is_cramped(position, WHITE) || is_cramped(position, BLACK);
}
