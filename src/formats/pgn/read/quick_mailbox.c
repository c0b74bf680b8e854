/* The twin of quick_move.c's loop, with the whole board in one register (chess/mailbox.h) in place
 * of bitboards. That makes `check` a tenth faster. */
#include "formats/pgn/read/quick_mailbox.h"

#include "chess/mailbox.h"
#include "game/move_run.h"

#ifdef SIMD_HAS_AVX512
/* As MoveRun. A bad move spoils `kings` and `other`. */
typedef struct MailboxRun {
    Mailbox board;
    Rays kings[COLOR_COUNT];
    Bitboard own;
    Bitboard other;
    Bitboard touched;  /* the squares that pieces have left or reached */
    Bitboard castling; /* as it was at the start */
    Move *move;        /* where the next is recorded */
    Trace *trace;      /* of the position before it */
} MailboxRun;

SIMD_AVX512_INLINE bool in_check(const MailboxRun *run, Mailbox board, Color color) {
    return mailbox_attacks(board, opposite(color), run->kings[color]);
}

/* Goes on to the board `after` a recorded move, if the mover's king is safe there and the other is
 * in check just if the move says so. */
SIMD_AVX512_INLINE bool go_on(MailboxRun *run, Color turn, const QuickMove *move, Mailbox after,
                              Bitboard path) {
    if (UNLIKELY(in_check(run, after, turn)) ||
        UNLIKELY(in_check(run, after, opposite(turn)) != move->checks))
        return false;
    Bitboard moved = run->own ^ path;
    run->board = after;
    run->touched |= path;
    run->own = run->other;
    run->other = moved;
    run->move++;
    run->trace++;
    return true;
}

SIMD_AVX512_INLINE bool play_castling(MailboxRun *run, Color turn, const QuickMove *move) {
    Move castling = quick_castling(move, turn);
    Square king_to = castling_king_target(castling);
    Square rook_to = castling_rook_target(castling);
    Mailbox king = mailbox_piece(turn, KING);
    Bitboard untouched = ~run->touched;
    Bitboard occupied = run->own | run->other;
    if (!has_square(run->castling & untouched, castling.to) ||
        !has_square(mailbox_find(run->board, king, untouched), castling.from) ||
        (squares_between(castling.from, castling.to) & occupied) ||
        in_check(run, run->board, turn) ||
        mailbox_attacks(run->board, opposite(turn), rays_from(rook_to)))
        return false;
    Bitboard king_path = square_bit(castling.from) | square_bit(king_to);
    Bitboard rook_path = square_bit(castling.to) | square_bit(rook_to);
    Mailbox after = mailbox_move(run->board, king, square_bit(castling.from), square_bit(king_to));
    after = mailbox_move(after, mailbox_piece(turn, ROOK), square_bit(castling.to),
                         square_bit(rook_to));
    run->kings[turn] = rays_from(king_to);
    *run->move = castling;
    trace_step(run->trace, occupied ^ king_path ^ rook_path, UINT32_MAX);
    return go_on(run, turn, move, after, king_path | rook_path);
}

/* Plays the move from the square of `mover`. It leads to the board `after`. */
SIMD_AVX512_INLINE bool play_with(MailboxRun *run, Color turn, const QuickMove *move,
                                  Bitboard mover, Mailbox after, uint8_t promotion) {
    /* A capture empties the target first. If that was empty, it is now in the way. */
    run->other ^= move->captured;
    Bitboard occupied = run->own | run->other;
    if (UNLIKELY((quick_way(move, mover) | move->target) & occupied))
        return false;
    Bitboard path = mover | move->target;
    *run->move = (Move){first_square(mover), move->to, promotion, MOVE_NORMAL};
    trace_step(run->trace, occupied ^ path, (uint32_t)(int32_t)move->clock_mask);
    run->kings[turn] =
        rays_follow_king(run->kings[turn], turn, mailbox_piece(turn, move->piece), move->lines);
    return go_on(run, turn, move, after, path);
}

SIMD_AVX512_INLINE bool play_rare_move(MailboxRun *run, Color turn, const QuickMove *move) {
    if (move->form == QUICK_CASTLING)
        return play_castling(run, turn, move);
    Mailbox piece = mailbox_piece(turn, move->piece);
    Bitboard pieces = mailbox_find(run->board, piece, UINT64_MAX);
    Bitboard mover = move->origins[turn] & pieces;
    if (!mover)
        return false;
    if (move->form == QUICK_PROMOTION) {
        Mailbox after =
            mailbox_move(run->board, mailbox_piece(turn, move->which), mover, move->target);
        return play_with(run, turn, move, mover, after, move->which);
    }
    Bitboard rival = quick_named_rival(move, mover, pieces, run->own | run->other);
    if (!rival || in_check(run, mailbox_move(run->board, piece, rival, move->target), turn))
        return false;
    return play_with(run, turn, move, mover, mailbox_move(run->board, piece, mover, move->target),
                     EMPTY);
}

SIMD_AVX512_INLINE bool play_move(MailboxRun *run, Color turn, const QuickMove *move) {
    if (UNLIKELY(move->form != QUICK_PLAIN))
        return play_rare_move(run, turn, move);
    Mailbox piece = mailbox_piece(turn, move->piece);
    Bitboard mover = mailbox_find(run->board, piece, move->origins[turn]);
    Mailbox after = mailbox_move_found(run->board, piece, move->origins[turn], move->target);
    if (UNLIKELY(mask_count(mover) != 1)) {
        if (!(mover = quick_unblocked_mover(move, mover, run->own | run->other)))
            return false;
        after = mailbox_move(run->board, piece, mover, move->target);
    }
    return play_with(run, turn, move, mover, after, EMPTY);
}

SIMD_AVX512_FUNCTION size_t quick_mailbox_play(Game *game, const QuickMove *const *moves) {
    const Position *start = &game->final;
    MailboxRun run = {
        .board = mailbox_of(start),
        .kings = {rays_from(position_king(start, WHITE)), rays_from(position_king(start, BLACK))},
        .own = start->by_color[start->turn],
        .other = start->by_color[opposite(start->turn)],
        .castling = start->castling,
        .move = game->moves + game->plies,
        .trace = game->trace + game->plies};
    if (start->turn == BLACK && !play_move(&run, BLACK, *moves++))
        return 0;
    while (play_move(&run, WHITE, moves[0]) && play_move(&run, BLACK, moves[1]))
        moves += 2;
    size_t count = (size_t)(run.move - game->moves) - game->plies;
    if (count > 0) {
        mailbox_copy_types(run.board, &game->final);
        game_end_run(game, count, run.own, run.touched);
    }
    return count;
}
#endif
