/* After each move it asks whether either king is attacked (chess/threats.h): that is quicker than
 * telling pins, checks and king moves apart, which no branch predictor can. Asking in a second pass
 * is slower. */
#include "formats/pgn/read/quick_move.h"

#include "chess/san.h"
#include "game/move_run.h"

bool quick_move_parse(Text word, const Language *language, QuickMove *move) {
    San san;
    if (!is_letter(word.data[0]) || !san_parse(word, language, &san) || san.kind == SAN_NULL ||
        !san.standard || san.mark == MARK_MATE)
        return false;
    *move = (QuickMove){.piece = san.piece, .checks = san.mark == MARK_CHECK};
    if (san.kind != SAN_MOVE) {
        move->form = QUICK_CASTLING;
        move->which = san.kind == SAN_SHORT_CASTLING ? CASTLING_SHORT : CASTLING_LONG;
        return true;
    }
    bool has_file = san.from_file != SAN_NOT_GIVEN;
    bool has_rank = san.from_rank != SAN_NOT_GIVEN;
    bool is_pawn = san.piece == PAWN;
    if (!is_pawn && (has_file || has_rank))
        move->form = has_file ? QUICK_BY_FILE : QUICK_BY_RANK;
    if (san.promotion != EMPTY) {
        move->form = QUICK_PROMOTION;
        move->which = san.promotion;
    }
    for (Color color = WHITE; color <= BLACK; color++)
        move->origins[color] = san_reach(san, san.piece, color);
    move->lines = sightlines_from(san.to);
    move->to = san.to;
    move->passes = passes_from(san.to);
    move->target = square_bit(san.to);
    move->captured = san.capture ? move->target : 0;
    move->clock_mask = san.capture || is_pawn ? 0 : -1;
    if (!is_pawn)
        return (!has_file || !has_rank) && san.promotion == EMPTY;
    /* "exe5" reads as a step that is wrongly marked. */
    bool promotes = san.promotion >= KNIGHT && san.promotion <= QUEEN;
    return san.from_file != file_of(san.to) &&
           (has_square(RANK_1 | RANK_8, san.to) ? promotes : san.promotion == EMPTY);
}

/* Whether a move that names a file or rank has to. */
static inline bool origin_is_standard(const MoveRun *run, Color turn, const QuickMove *move,
                                      Bitboard mover) {
    Bitboard pieces = run->board->by_type[move->piece] & run->own;
    Bitboard rival = quick_named_rival(move, mover, pieces, move_run_occupied(run));
    return rival && !move_run_is_pinned(run, turn, rival, move->target);
}

/* Whether the mover's king is safe after a move, and the other is in check just if it says so. */
static inline bool checks_are_right(const MoveRun *run, Color turn, const QuickMove *move) {
    return LIKELY(!move_run_in_check(run, turn)) &&
           LIKELY(move_run_in_check(run, opposite(turn)) == move->checks);
}

static inline bool play_castling(MoveRun *run, Color turn, size_t at, const QuickMove *move) {
    RunBoard *board = run->board;
    Move castling = quick_castling(move, turn);
    Square king_to = castling_king_target(castling);
    Square rook_to = castling_rook_target(castling);
    if (!has_square(board->castling & ~board->touched, castling.to) ||
        !has_square(board->by_type[KING] & run->own & ~board->touched, castling.from) ||
        (squares_between(castling.from, castling.to) & move_run_occupied(run)) ||
        move_run_in_check(run, turn))
        return false;
    Bitboard king_path = square_bit(castling.from) | square_bit(king_to);
    Bitboard rook_path = square_bit(castling.to) | square_bit(rook_to);
    move_run_try(run, turn, ROOK, rook_path, square_bit(rook_to), sightlines_from(rook_to));
    if (armies_attack(&run->armies, opposite(turn), sightlines_from(rook_to)))
        return false;
    move_run_try(run, turn, KING, king_path, square_bit(king_to), sightlines_from(king_to));
    if (!checks_are_right(run, turn, move))
        return false;
    move_run_shift(run, KING, king_to, square_bit(king_to), king_path);
    move_run_shift(run, ROOK, rook_to, square_bit(rook_to), rook_path);
    move_run_record(run, at, castling, move_run_occupied(run), UINT32_MAX);
    move_run_pass_turn(run);
    return true;
}

/* Plays the move with this piece. `promotes` is a constant, so that other moves pay nothing. */
static inline bool play_with(MoveRun *run, Color turn, size_t at, const QuickMove *move,
                             Bitboard mover, bool promotes) {
    /* A capture empties the target first. If that was empty, it is now in the way. */
    Bitboard occupied = run->own | (run->other ^ move->captured);
    if (UNLIKELY((quick_way(move, mover) | move->target) & occupied))
        return false;
    Bitboard path = mover | move->target;
    move_run_record(
        run, at, (Move){first_square(mover), move->to, promotes ? move->which : EMPTY, MOVE_NORMAL},
        occupied ^ path, (uint32_t)(int32_t)move->clock_mask);
    move_run_try(run, turn, move->piece, path, move->target, move->lines);
    if (promotes)
        armies_promote(&run->armies, turn, move->which, move->target);
    if (!checks_are_right(run, turn, move))
        return false;
    run->other ^= move->captured;
    move_run_shift(run, promotes ? move->which : move->piece, move->to, move->target, path);
    move_run_pass_turn(run);
    return true;
}

/* Looks backwards from the target for the pieces that could go there. */
static inline Bitboard movers_of(const MoveRun *run, Color turn, const QuickMove *move) {
    return move->origins[turn] & run->own & run->board->by_type[move->piece];
}

static inline bool play_rare_move(MoveRun *run, Color turn, size_t at, const QuickMove *move) {
    if (move->form == QUICK_CASTLING)
        return play_castling(run, turn, at, move);
    Bitboard mover = movers_of(run, turn, move);
    if (!mover)
        return false;
    if (move->form == QUICK_PROMOTION)
        return play_with(run, turn, at, move, mover, true);
    return origin_is_standard(run, turn, move, mover) &&
           play_with(run, turn, at, move, mover, false);
}

static inline bool play_move(MoveRun *run, Color turn, size_t at, const QuickMove *move) {
    if (UNLIKELY(move->form != QUICK_PLAIN))
        return play_rare_move(run, turn, at, move);
    Bitboard mover = movers_of(run, turn, move);
    if (UNLIKELY(!mover || has_several(mover)) &&
        !(mover = quick_unblocked_mover(move, mover, move_run_occupied(run))))
        return false;
    return play_with(run, turn, at, move, mover, false);
}

static inline size_t play_moves(Simd simd, Game *game, const QuickMove *const *moves) {
    RunBoard board;
    MoveRun run;
    move_run_open(simd, game, &board, &run);
    /* With the turn as a constant, the two sides need no swapping and no indexing. */
    size_t count = game->final.turn == BLACK;
    if (count && !play_move(&run, BLACK, 0, moves[0]))
        return 0;
    for (; play_move(&run, WHITE, count, moves[count]); count += 2) {
        if (!play_move(&run, BLACK, count + 1, moves[count + 1])) {
            count++;
            break;
        }
    }
    move_run_close(game, &run, count);
    return count;
}

SIMD_VECTOR_FUNCTION static size_t play_with_vectors(Game *game, const QuickMove *const *moves) {
    return play_moves(SIMD_VECTOR, game, moves);
}

SIMD_PORTABLE_FUNCTION static size_t play_portably(Game *game, const QuickMove *const *moves) {
    return play_moves(SIMD_PORTABLE, game, moves);
}

size_t quick_moves_play(Simd simd, Game *game, const QuickMove *const *moves) {
    return simd >= SIMD_VECTOR ? play_with_vectors(game, moves) : play_portably(game, moves);
}
