#include "chess/attacks.h"

AttackTables attack_tables;

typedef struct RayStep {
    int file;
    int rank;
} RayStep;

/* The next square that way, or NO_SQUARE past the edge. */
static Square step(Square square, RayStep direction) {
    int file = (int)file_of(square) + direction.file;
    int rank = (int)rank_of(square) + direction.rank;
    bool inside = file >= 0 && file < 8 && rank >= 0 && rank < 8;
    return inside ? square_at((unsigned)file, (unsigned)rank) : NO_SQUARE;
}

/* The squares that way, up to and including the first occupied one. */
static Bitboard ray(Square from, RayStep direction, Bitboard occupied) {
    Bitboard squares = 0;
    for (Square at = step(from, direction); at != NO_SQUARE; at = step(at, direction)) {
        squares |= square_bit(at);
        if (has_square(occupied, at))
            break;
    }
    return squares;
}

static Bitboard both_ways(Square from, RayStep direction, Bitboard occupied) {
    return ray(from, direction, occupied) |
           ray(from, (RayStep){-direction.file, -direction.rank}, occupied);
}

static void fill_pawn_reach(Square square, Color color) {
    Bitboard ahead = shift_forward(square_bit(square), color);
    attack_tables.sightlines[square].reach[color][PAWN] = shift_sideways(ahead);
    /* What lies ahead for one side is where the other side's pawns come from. */
    bool after_double_step = rank_of(square) == (color == WHITE ? 4U : 3U);
    attack_tables.sightlines[square].reach[color][EMPTY] =
        ahead | (after_double_step ? shift_forward(ahead, color) : 0);
}

static void fill_reach(Square square) {
    Bitboard here = square_bit(square);
    Bitboard near = shift_sideways(here);
    Bitboard far = shift_sideways(near) & ~here;
    Bitboard row = near | here;
    attack_tables.sightlines[square].diagonal = both_ways(square, (RayStep){1, 1}, 0);
    attack_tables.sightlines[square].antidiagonal = both_ways(square, (RayStep){1, -1}, 0);
    for (Color color = WHITE; color <= BLACK; color++) {
        Bitboard *reach = attack_tables.sightlines[square].reach[color];
        fill_pawn_reach(square, color);
        reach[KNIGHT] = near << 16 | near >> 16 | far << 8 | far >> 8;
        reach[BISHOP] = attack_tables.sightlines[square].diagonal |
                        attack_tables.sightlines[square].antidiagonal;
        reach[ROOK] = file_squares(file_of(square)) ^ rank_squares(rank_of(square));
        reach[QUEEN] = reach[BISHOP] | reach[ROOK];
        reach[KING] = near | row << 8 | row >> 8;
        attack_tables.sightlines[square].leaps[opposite(color)] =
            (Lanes){reach[PAWN], reach[KNIGHT], reach[KING]};
    }
}

/* Returns the ray. */
static Bitboard fill_lines(Square from, RayStep direction) {
    Bitboard ahead = ray(from, direction, 0);
    Bitboard behind = 0;
    for (Square at = step(from, direction); at != NO_SQUARE; at = step(at, direction)) {
        ahead ^= square_bit(at);
        passes_from(from)[wide_square(at)] = rotate_left(behind, (64U - from) % 64);
        attack_tables.sightlines[from].beyond[at] = ahead;
        behind |= square_bit(at);
    }
    return behind;
}

static void fill_rays(Square from) {
    static const RayStep directions[] = {{1, 0}, {-1, 0},  {0, 1},  {0, -1},
                                         {1, 1}, {-1, -1}, {-1, 1}, {1, -1}};
    Sightlines *lines = &attack_tables.sightlines[from];
    Bitboard leaps = knight_attacks(from);
    memset(lines->rays, from, sizeof lines->rays);
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        Square *row = lines->rays[i];
        if (leaps)
            *row = pop_square(&leaps);
        for (Square at = step(from, directions[i]); at != NO_SQUARE; at = step(at, directions[i]))
            *++row = at;
    }
}

static void fill_slides(unsigned place, unsigned inner) {
    Bitboard files = both_ways((Square)place, (RayStep){1, 0}, (Bitboard)inner << 1);
    attack_tables.across[place][inner] = files * FILE_A;
    while (files)
        attack_tables.along[place][inner] |= square_bit(square_at(0, pop_square(&files)));
}

__attribute__((constructor)) static void fill_attack_tables(void) {
    static const RayStep rising[] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
    for (unsigned square = 0; square < SQUARE_COUNT; square++) {
        fill_reach((Square)square);
        fill_rays((Square)square);
        Sightlines *lines = &attack_tables.sightlines[square];
        for (size_t i = 0; i < COUNT_OF(rising); i++) {
            RayStep falling = {-rising[i].file, -rising[i].rank};
            lines->self[i] = square_bit((Square)square);
            lines->lower[i] = lines->self[i] | fill_lines((Square)square, falling);
            lines->upper[i] = lines->self[i] | fill_lines((Square)square, rising[i]);
            lines->aside[i] = ~(lines->lower[i] | lines->upper[i]);
        }
    }
    for (unsigned place = 0; place < 8; place++)
        for (unsigned inner = 0; inner < 64; inner++)
            fill_slides(place, inner);
}
