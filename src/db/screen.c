#include "db/screen.h"

#include "db/board.h"

/* Asking whether a game can still get there costs as much as a few plies do. */
enum { PLIES_BETWEEN_OUTLOOKS = 8 };

/* Where the pieces stand. In place of EMPTY is room for changes that mean nothing. */
typedef Bitboard Pieces[COLOR_COUNT][8];

static inline bool fits(const Sketch *sketch, Pieces pieces, Bitboard empty) {
    Bitboard white = pieces[WHITE][PAWN];
    Bitboard black = pieces[BLACK][PAWN];
    Bitboard wrong = (sketch->pawns[WHITE] & ~white) | (sketch->no_pawns[WHITE] & white) |
                     (sketch->pawns[BLACK] & ~black) | (sketch->no_pawns[BLACK] & black) |
                     (sketch->occupied & empty) | (sketch->vacant & ~empty);
    for (size_t i = 0; i < sketch->piece_count; i++) {
        const SketchPiece *piece = &sketch->pieces[i];
        wrong |= !(pieces[piece->color][piece->type] & piece->squares);
    }
    return !wrong;
}

/* Where pawns may yet stand, were there always something to capture. */
static Bitboard pawn_prospects(Bitboard squares, Color color) {
    for (unsigned rank = 1; rank < 6; rank++)
        squares |= shift_forward(squares | shift_sideways(squares), color);
    return squares;
}

static bool may_come(const Sketch *sketch, Pieces pieces) {
    for (Color color = WHITE; color <= BLACK; color++)
        if (sketch->pawns[color] &&
            (sketch->pawns[color] & ~pawn_prospects(pieces[color][PAWN], color)))
            return false;
    return true;
}

static size_t keep_those_that_may_come(const Sketch **sketches, size_t count, Pieces pieces) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (may_come(sketches[i], pieces))
            sketches[kept++] = sketches[i];
    return kept;
}

/* Returns the squares that became empty or ceased to be. */
static inline Bitboard apply(Pieces pieces, Color mover, Change change) {
    pieces[mover][change.moved] ^= square_bit(change.from);
    pieces[mover][change.placed] ^= square_bit(change.to);
    pieces[opposite(mover)][change.taken] ^= square_bit(change.to);
    return square_bit(change.from) ^ (Bitboard)(change.taken == EMPTY) << change.to;
}

/* A line that cannot be read passes, and fails where it is loaded. */
static bool replay_fits(StoredLine line, const Sketch **sketches, size_t count) {
    Position start;
    Board board;
    Cursor in = board_open(&board, line, &start);
    Pieces pieces;
    for (Color color = WHITE; color <= BLACK; color++)
        for (PieceType type = EMPTY; type <= KING; type++)
            pieces[color][type] = position_pieces(&start, color, type);
    Bitboard empty = start.by_type[EMPTY];
    Color turn = start.turn;
    for (size_t ply = 1; count; ply++, turn = opposite(turn)) {
        for (size_t i = 0; i < count; i++)
            if (fits(sketches[i], pieces, empty))
                return true;
        if (!cursor_left(&in))
            break;
        Change change;
        if (UNLIKELY(board_play(&board, &in, turn, &change)))
            empty ^= apply(pieces, turn, board.second);
        empty ^= apply(pieces, turn, change);
        if (ply % PLIES_BETWEEN_OUTLOOKS == 0)
            count = keep_those_that_may_come(sketches, count, pieces);
    }
    return in.bad;
}

bool screen_passes(const Screen *screen, StoredLine line) {
    if (screen->count == 0 || line_has(line, screen->exempt))
        return true;
    const Sketch *open[SCREEN_SKETCH_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < screen->count; i++) {
        const Sketch *sketch = &screen->sketches[i];
        Bitboard in_the_way = (sketch->no_pawns[WHITE] & line_home_pawns(line, WHITE)) |
                              (sketch->no_pawns[BLACK] & line_home_pawns(line, BLACK));
        if (!in_the_way || !(screen->shortcuts & SHORTCUT_HOME_PAWNS))
            open[count++] = sketch;
    }
    return count && (!(screen->shortcuts & SHORTCUT_SCREEN) || replay_fits(line, open, count));
}
