#include "query/set.h"

static char peek(Text text) {
    return (char)(text.size ? text.data[0] : '\0');
}

static void skip_spaces(Text *rest) {
    while (is_space(peek(*rest)))
        *rest = text_skip(*rest, 1);
}

static bool take_piece(Text *rest, PieceSet *set) {
    char letter = peek(*rest);
    PieceType type = piece_of_letter(to_upper(letter));
    Color color = is_upper(letter) ? WHITE : BLACK;
    if (letter == '_')
        set->empty = true;
    else if (to_upper(letter) == 'A')
        set->types[color] = ANY_PIECE;
    else if (type != EMPTY)
        set->types[color] |= (uint8_t)(1U << type);
    else
        return false;
    *rest = text_skip(*rest, 1);
    return true;
}

static bool take_pieces(Text *rest, PieceSet *set) {
    if (!text_take(rest, "["))
        return take_piece(rest, set);
    do {
        if (!take_piece(rest, set))
            return false;
        (void)text_take(rest, ",");
        skip_spaces(rest);
    } while (!text_take(rest, "]"));
    return true;
}

/* One of the eight letters or digits from `first`. */
static bool take_line(Text *rest, char first, unsigned *line) {
    *line = (unsigned)(peek(*rest) - first);
    *rest = text_skip(*rest, *line < 8);
    return *line < 8;
}

/* "d" or "c-e" as files, and likewise for ranks. A range may run either way. */
static bool take_lines(Text *rest, char first, Bitboard (*line_squares)(unsigned),
                       Bitboard *squares) {
    unsigned from = 0;
    if (!take_line(rest, first, &from))
        return false;
    unsigned to = from;
    if (text_take(rest, "-") && !take_line(rest, first, &to))
        return false;
    for (unsigned line = 0; line < 8; line++)
        if ((line >= from && line <= to) || (line >= to && line <= from))
            *squares |= line_squares(line);
    return true;
}

static bool take_rectangle(Text *rest, Bitboard *squares) {
    Bitboard files = 0;
    Bitboard ranks = 0;
    bool found =
        take_lines(rest, 'a', file_squares, &files) && take_lines(rest, '1', rank_squares, &ranks);
    *squares |= files & ranks;
    return found;
}

static bool take_squares(Text *rest, Bitboard *squares) {
    *squares = 0;
    if (!text_take(rest, "["))
        return take_rectangle(rest, squares);
    do {
        skip_spaces(rest);
        if (!take_rectangle(rest, squares))
            return false;
        skip_spaces(rest);
    } while (text_take(rest, ","));
    return text_take(rest, "]");
}

static bool at_boundary(Text rest) {
    return rest.size == 0 || is_space(peek(rest)) || peek(rest) == ',';
}

bool set_parse(Text *rest, bool bare_squares, PieceSet *set, Error *error) {
    /* "b4" is a square, and "bb4" a bishop on it: no text can be read both ways. */
    Text after = *rest;
    *set = (PieceSet){.types = {ANY_PIECE, ANY_PIECE}, .empty = true};
    if (take_squares(&after, &set->squares) && at_boundary(after)) {
        if (!bare_squares)
            return error_set(error, ERROR_USAGE,
                             "say what stands there: Pe4 is a white pawn, [Aa]e4 any piece, and "
                             "_e4 an empty square");
        *rest = after;
        return true;
    }
    *set = (PieceSet){.squares = ~UINT64_C(0)};
    if (!take_pieces(rest, set))
        return error_set(error, ERROR_USAGE,
                         "expected a piece: KQRBNP or A for White, kqrbnp or a for Black, _ for "
                         "an empty square, or several as in [Qq]");
    if (at_boundary(*rest))
        return true;
    after = *rest;
    if (take_squares(rest, &set->squares) && at_boundary(*rest))
        return true;
    if (rest->data == after.data && take_piece(&after, set))
        return error_set(error, ERROR_USAGE, "several pieces go in brackets, as in [Qq]");
    return error_set(error, ERROR_USAGE, "expected squares such as d4, a-h7, d1-8 or [c1-8,e1-8]");
}

PieceSet set_flipped(PieceSet set) {
    return (PieceSet){mirror_ranks(set.squares), {set.types[BLACK], set.types[WHITE]}, set.empty};
}

/* The squares ahead of each, as `color`'s pawns move. */
static Bitboard squares_ahead(Bitboard set, Color color) {
    set = shift_forward(set, color);
    for (unsigned step = 8; step <= 32; step *= 2)
        set |= color == WHITE ? set << step : set >> step;
    return set;
}

/* The other squares of each one's file. */
static Bitboard rest_of_files(Bitboard set) {
    return squares_ahead(set, WHITE) | squares_ahead(set, BLACK);
}

static Bitboard side_measure(Measure measure, const Position *position, Color color) {
    Bitboard pawns = position_pieces(position, color, PAWN);
    Bitboard enemies = position_pieces(position, opposite(color), PAWN);
    switch (measure) {
    case MEASURE_PASSED:
        return pawns & ~squares_ahead(enemies | shift_sideways(enemies), opposite(color));
    case MEASURE_ISOLATED:
        return pawns & ~shift_sideways(pawns | rest_of_files(pawns));
    case MEASURE_DOUBLED:
        return pawns & rest_of_files(pawns);
    default:
        return position_pinned(position, color);
    }
}

static Bitboard attacked_by(const PieceSet *attackers, const Position *position) {
    Bitboard occupied = position_occupied(position);
    Bitboard attacked = 0;
    for (Bitboard rest = set_members(attackers, position) & occupied; rest;) {
        Square square = pop_square(&rest);
        attacked |= piece_attacks(position_color_at(position, square), position->types[square],
                                  square, occupied);
    }
    return attacked;
}

Bitboard set_measure(Measure measure, const PieceSet *set, const PieceSet *attackers,
                     const Position *position) {
    Bitboard members = set_members(set, position);
    if (measure == MEASURE_COUNT || !members)
        return members;
    if (measure == MEASURE_ATTACKS)
        return members & attacked_by(attackers, position);
    Bitboard counted = 0;
    for (Color color = WHITE; color <= BLACK; color++)
        if (members & position->by_color[color])
            counted |= side_measure(measure, position, color);
    return members & counted;
}
