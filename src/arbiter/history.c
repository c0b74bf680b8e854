#include "arbiter/history.h"

#include "chess/ending.h"
#include "chess/moves.h"

static Bitboard rights_lost(const Position *start, Move move) {
    if (move.kind == MOVE_NULL)
        return 0;
    Bitboard lost = square_bit(move.from) | square_bit(move.to);
    for (Color color = WHITE; color <= BLACK; color++)
        if (move.from == position_king(start, color))
            lost |= back_rank(color);
    return lost;
}

/* The first ply with the castling rights that the line ends with. */
static size_t rights_settled(History history) {
    Bitboard rights = history.start->castling;
    size_t ply = 0;
    while (rights != history.position->castling && ply < history.plies)
        rights &= ~rights_lost(history.start, history.moves[ply++]);
    return ply;
}

/* Walks back over the moves that can be undone, through every position that can come again. */
typedef struct Rewind {
    History history;
    Position position;
    size_t ply;
    size_t oldest;
} Rewind;

static Rewind rewind_start(History history) {
    size_t oldest = history.plies - min_size(history.plies, history.position->halfmoves);
    return (Rewind){history, *history.position, history.plies,
                    max_size(oldest, rights_settled(history))};
}

static Square passed_square(const Rewind *rewind) {
    if (rewind->ply == 0)
        return rewind->history.start->passed;
    Move move = rewind->history.moves[rewind->ply - 1];
    bool double_step = move.kind == MOVE_NORMAL && rewind->position.types[move.to] == PAWN &&
                       (move.from ^ move.to) == 16;
    return double_step ? (Square)((move.from + move.to) / 2) : NO_SQUARE;
}

static bool rewind_step(Rewind *rewind) {
    if (rewind->ply <= rewind->oldest)
        return false;
    Position *position = &rewind->position;
    Move move = rewind->history.moves[--rewind->ply];
    position->turn ^= 1;
    if (move.kind != MOVE_NULL) {
        PieceType type = position->types[move.to];
        position_remove(position, move.to);
        position_put(position, move.from, position->turn, type);
    }
    position->passed = rewind->ply == rewind->oldest ? passed_square(rewind) : NO_SQUARE;
    return true;
}

static size_t count_earlier(History history, const Position *wanted) {
    size_t count = 0;
    for (Rewind rewind = rewind_start(history); rewind_step(&rewind);)
        count += position_equal(&rewind.position, wanted);
    return count;
}

size_t history_repetitions(History history) {
    return history.position->halfmoves < 2 ? 1 : 1 + count_earlier(history, history.position);
}

/* The quiet move that would turn one position into the other, if they differ by no more. */
static bool find_step(const Position *from, const Position *to, Move *move) {
    Color us = from->turn;
    Bitboard left = from->by_color[us] & ~to->by_color[us];
    Bitboard entered = to->by_color[us] & ~from->by_color[us];
    if (to->turn == us || from->by_color[opposite(us)] != to->by_color[opposite(us)] || !left ||
        has_several(left) || !entered)
        return false;
    *move = (Move){first_square(left), first_square(entered), EMPTY, MOVE_NORMAL};
    return move_is_legal(from, *move);
}

static bool find_third_time(History history, Move *move) {
    Bitboard tried[SQUARE_COUNT] = {0};
    for (Rewind rewind = rewind_start(history); rewind_step(&rewind);) {
        if (!find_step(history.position, &rewind.position, move) ||
            has_square(tried[move->from], move->to))
            continue;
        tried[move->from] |= square_bit(move->to);
        Position next = *history.position;
        position_play(&next, *move);
        if (count_earlier(history, &next) >= 2)
            return true;
    }
    return false;
}

static bool find_fiftieth_move(const Position *position, Move *move) {
    MoveList list;
    moves_generate(position, &list);
    for (size_t i = 0; i < list.count; i++) {
        Position next = *position;
        *move = list.moves[i];
        position_play(&next, *move);
        if (next.halfmoves >= FIFTY_MOVE_PLIES && moves_exist(&next))
            return true;
    }
    return false;
}

Claim history_claim(History history) {
    const Position *position = history.position;
    Claim claim = {.kind = CLAIM_NONE};
    if (position->halfmoves < CLAIM_LEAST_HALFMOVES || !moves_exist(position))
        return claim;
    if (history_repetitions(history) >= 3)
        return (Claim){.kind = CLAIM_THREEFOLD};
    if (position->halfmoves >= FIFTY_MOVE_PLIES)
        return (Claim){.kind = CLAIM_FIFTY_MOVE};
    if (find_third_time(history, &claim.move))
        claim.kind = CLAIM_THREEFOLD;
    else if (position->halfmoves == FIFTY_MOVE_PLIES - 1 &&
             find_fiftieth_move(position, &claim.move))
        claim.kind = CLAIM_FIFTY_MOVE;
    claim.declared = claim.kind != CLAIM_NONE;
    return claim;
}
