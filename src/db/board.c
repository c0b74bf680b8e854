#include "db/board.h"

Change board_play_rare(Board *board, Move move) {
    uint8_t *types = board->types;
    Change first = {0};
    Change second = {0};
    if (move.kind == MOVE_CASTLING) {
        first = (Change){move.from, castling_king_target(move), KING, KING, EMPTY};
        second = (Change){move.to, castling_rook_target(move), ROOK, ROOK, EMPTY};
        types[second.from] = EMPTY;
    } else if (move.kind == MOVE_EN_PASSANT) {
        Square victim = square_at(file_of(move.to), rank_of(move.from));
        first = (Change){move.from, victim, PAWN, PAWN, PAWN};
        second = (Change){victim, move.to, PAWN, PAWN, EMPTY};
    } else if (move.kind == MOVE_NORMAL) {
        uint8_t moved = types[move.from];
        first = (Change){move.from, move.to, moved, move.promotion ? move.promotion : moved,
                         types[move.to]};
    }
    /* In Chess960 each castling piece may land where the other stood, so both leave first. */
    if (first.moved) {
        types[first.from] = EMPTY;
        types[first.to] = move.kind == MOVE_EN_PASSANT ? EMPTY : first.placed;
    }
    if (second.moved)
        types[second.to] = second.placed;
    board->second = second;
    board->last_move = move_to_wide(move);
    return first;
}
