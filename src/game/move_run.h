/* Plays a run of ordinary moves at the end of a game's main line, for the readers' fast paths. It
 * keeps up no more of a Position than the next move needs, and does not branch on which piece
 * moves or on whether it captures.
 *
 * Inline all of it into one loop that has the side to move as a constant. */
#ifndef PGNQ_GAME_MOVE_RUN_H
#define PGNQ_GAME_MOVE_RUN_H

#include "chess/threats.h"
#include "game/game.h"

/* The part of the position that is indexed, and so lies in memory. */
typedef struct RunBoard {
    /* Both tell of the piece that stood on a square last, even if it has left. */
    Bitboard by_type[PIECE_TYPE_COUNT];
    uint8_t types[SQUARE_COUNT];
    Bitboard touched;  /* the squares that pieces have left or reached */
    Bitboard castling; /* as it was at the start */
} RunBoard;

/* The part that stays in registers. A move is tried on the armies, which a bad one spoils. */
typedef struct MoveRun {
    RunBoard *board;
    Armies armies;
    const Sightlines *kings[COLOR_COUNT]; /* from each king */
    Bitboard own;                         /* the pieces of the side to move */
    Bitboard other;
    Move *moves;  /* where the run's first move is recorded */
    Trace *trace; /* of the position before it */
} MoveRun;

static inline void move_run_open(Simd simd, Game *game, RunBoard *board, MoveRun *run) {
    const Position *start = &game->final;
    memcpy(board->by_type, start->by_type, sizeof board->by_type);
    memcpy(board->types, start->types, sizeof board->types);
    board->touched = 0;
    board->castling = start->castling;
    for (Color color = WHITE; color <= BLACK; color++)
        run->kings[color] = sightlines_from(position_king(start, color));
    run->board = board;
    armies_of(simd, start, &run->armies);
    run->own = start->by_color[start->turn];
    run->other = start->by_color[opposite(start->turn)];
    run->moves = game->moves + game->plies;
    run->trace = game->trace + game->plies;
}

static inline Bitboard move_run_occupied(const MoveRun *run) {
    return run->own | run->other;
}

static inline bool move_run_in_check(const MoveRun *run, Color color) {
    return armies_attack(&run->armies, opposite(color), run->kings[color]);
}

/* Whether the mover's king would be in check if this piece went to the target. */
static inline bool move_run_is_pinned(const MoveRun *run, Color turn, Bitboard piece,
                                      Bitboard target) {
    Armies after = run->armies;
    armies_move(&after, turn, EMPTY, piece | target, target);
    return armies_attack(&after, opposite(turn), run->kings[turn]);
}

/* Tries a move on the armies. `path` is its two squares, and `lines` are those from its target. */
static inline void move_run_try(MoveRun *run, Color turn, size_t piece, Bitboard path,
                                Bitboard target, const Sightlines *lines) {
    armies_move(&run->armies, turn, piece, path, target);
    run->kings[turn] = UNPREDICTABLE(piece == KING) ? lines : run->kings[turn];
    /* Hidden from the compiler, which would branch to save loading the same lines again. */
    __asm__("" : "+r"(run->kings[turn]));
}

/* Makes that move on the board. What it takes has left `other` already. */
static inline void move_run_shift(MoveRun *run, size_t piece, size_t to, Bitboard target,
                                  Bitboard path) {
    RunBoard *board = run->board;
    board->by_type[board->types[to]] &= ~target;
    board->by_type[piece] |= target;
    board->touched |= path;
    board->types[to] = (uint8_t)piece;
    run->own ^= path;
}

/* Fills in the trace after this one, but for its source. `clock_mask` is all ones unless the move
 * resets the halfmove clock. */
static inline void trace_step(Trace *trace, Bitboard occupied, uint32_t clock_mask) {
    trace[1].occupied = occupied;
    trace[1].halfmoves = (trace[0].halfmoves + 1) & clock_mask;
}

/* Records the move `at` this place in the run. It does no harm if the move then proves bad, and
 * frees registers if it is done first. */
static inline void move_run_record(MoveRun *run, size_t at, Move move, Bitboard occupied,
                                   uint32_t clock_mask) {
    trace_step(run->trace + at, occupied, clock_mask);
    run->moves[at] = move;
}

static inline void move_run_pass_turn(MoveRun *run) {
    Bitboard moved = run->own;
    run->own = run->other;
    run->other = moved;
}

/* Copies the types of the occupied squares, a rank at a time, and empties the others. */
static inline void run_board_copy_types(const RunBoard *board, Position *position) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (unsigned first = 0; first < SQUARE_COUNT; first += 8) {
        uint64_t files = (uint8_t)(position_occupied(position) >> first);
        uint64_t spread = files * ones & UINT64_C(0x8040201008040201); /* file n in byte n */
        uint64_t kept = ((spread + ones * 0x7F) >> 7 & ones) * 0xFF;
        store_word(position->types + first, load_word(board->types + first) & kept);
    }
}

/* Adds a run's `count` recorded moves to a game whose `final` has their `types` and `by_type`
 * already. `own` is the pieces of the side that is then to move. */
static inline void game_end_run(Game *game, size_t count, Bitboard own, Bitboard touched) {
    Position *position = &game->final;
    game->plies += count;
    position->halfmoves = game->trace[game->plies].halfmoves;
    position->move_number += (uint32_t)(position->turn + count) / 2;
    position->turn = (uint8_t)((position->turn + count) & 1);
    position->by_color[position->turn] = own;
    position->by_color[opposite(position->turn)] = position_occupied(position) ^ own;
    Bitboard lost = touched;
    for (Color color = WHITE; color <= BLACK; color++)
        if (touched & position_pieces(position, color, KING))
            lost |= back_rank(color);
    position->castling &= ~lost;
    Move last = game->moves[game->plies - 1];
    position->passed = square_passed(last.from, last.to, position->types[last.to]);
}

/* Brings the game up to date with the `count` moves of the run. */
static inline void move_run_close(Game *game, const MoveRun *run, size_t count) {
    if (count == 0)
        return;
    Position *position = &game->final;
    for (PieceType type = PAWN; type <= KING; type++)
        position->by_type[type] = run->board->by_type[type] & move_run_occupied(run);
    position->by_type[EMPTY] = ~move_run_occupied(run);
    run_board_copy_types(run->board, position);
    game_end_run(game, count, run->own, run->board->touched);
}

#endif
