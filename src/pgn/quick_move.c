#include "pgn/quick_move.h"

#include "chess/moves.h"
#include "chess/san.h"

bool quick_move_parse(Text word, const Language *language, QuickMove *move) {
    San san;
    if (!is_letter(word.data[0]) || !san_parse(word, language, &san) || san.kind == SAN_NULL ||
        !san.standard || san.mark == MARK_MATE || san.promotion != EMPTY)
        return false;
    *move = (QuickMove){.piece = san.piece, .checks = san.mark == MARK_CHECK};
    if (san.kind != SAN_MOVE) {
        move->form = QUICK_CASTLING;
        move->to = san.kind == SAN_SHORT_CASTLING ? CASTLING_SHORT : CASTLING_LONG;
        return true;
    }
    bool has_file = san.from_file != SAN_NOT_GIVEN;
    bool has_rank = san.from_rank != SAN_NOT_GIVEN;
    bool is_pawn = san.piece == PAWN;
    for (Color color = WHITE; color <= BLACK; color++)
        move->origins[color] = san_reach(san, san.piece, color);
    move->to = san.to;
    move->wide_to = (uint8_t)wide_square(san.to);
    move->form = is_pawn    ? QUICK_PLAIN
                 : has_file ? QUICK_BY_FILE
                 : has_rank ? QUICK_BY_RANK
                            : QUICK_PLAIN;
    move->capture_mask = (int8_t)-san.capture;
    move->clock_mask = (int8_t) - (!san.capture && !is_pawn);
    /* "exe5" reads as a step that is wrongly marked. */
    if (is_pawn)
        return !has_square(RANK_1 | RANK_8, san.to) && san.from_file != file_of(san.to);
    return !has_file || !has_rank;
}

typedef struct Side {
    Bitboard pieces;
    const Sightlines *king;
    Bitboard aimers; /* at least the sliders that would attack this king on an empty board */
} Side;

/* A position while a run of moves is played on it. Only the types of the pieces are kept in the
 * Position itself. What changes at every move stays in registers, and the rest waits to the end. */
typedef struct Board {
    Position *position;
    Side us;
    Side them;
    Bitboard touched; /* the squares that pieces have left or reached */
    uint32_t halfmoves;
    bool in_check;
} Board;

static inline Side side_of(const Position *position, Color color) {
    Square king = position_king(position, color);
    return (Side){position->by_color[color], sightlines_from(king),
                  position_snipers(position, king, opposite(color))};
}

/* Brings the pieces and the turn up to date, for the rules in chess/. */
static inline const Position *board_position(const Board *board, Color turn) {
    Position *position = board->position;
    position->by_color[turn] = board->us.pieces;
    position->by_color[opposite(turn)] = board->them.pieces;
    position->by_type[EMPTY] = ~(board->us.pieces | board->them.pieces);
    position->turn = (uint8_t)turn;
    return position;
}

/* Of several pieces, the one whose way is clear, or none. */
static inline Bitboard only_unblocked(Bitboard movers, Square to, Bitboard occupied) {
    Bitboard unblocked = 0;
    while (movers) {
        Square from = pop_square(&movers);
        unblocked |= (Bitboard) !(squares_between(to, from) & occupied) << from;
    }
    return has_several(unblocked) ? 0 : unblocked;
}

static inline bool origin_is_needed(const Position *position, const QuickMove *move, Square from) {
    Bitboard rivals = move_rivals(position, from, move->to);
    bool share_file = rivals & file_squares(file_of(from));
    return move->form == QUICK_BY_FILE ? rivals && !share_file
                                       : share_file && !(rivals & rank_squares(rank_of(from)));
}

/* `aim` is the target, if the piece would attack the king from there on an empty board. */
static inline bool gives_check(const Side *them, const QuickMove *move, size_t from, Bitboard aim,
                               Bitboard occupied) {
    bool check =
        (aim != 0) & !(squares_passed(move->to, move->wide_to, them->king->wide) & occupied);
    for (Bitboard behind = them->king->beyond[from] & them->aimers; UNLIKELY(behind);) {
        Square slider = pop_square(&behind);
        check |= !(squares_passed(slider, wide_square(slider), them->king->wide) & occupied);
    }
    return check;
}

/* Any other move is safe unless it leaves a line between its king and a slider. */
static inline bool keeps_king_safe(Board *board, Color turn, const QuickMove *move, size_t from) {
    if (LIKELY(!((move->piece == KING) | board->in_check)) &&
        LIKELY(!(board->us.king->beyond[from] & board->us.aimers)))
        return true;
    const Position *position = board_position(board, turn);
    if (!move_is_safe(position, (Square)from, move->to))
        return false;
    if (move->piece == KING) {
        board->us.king = sightlines_from(move->to);
        board->us.aimers = position_snipers(position, move->to, opposite(turn));
    }
    return true;
}

static inline void move_piece(Board *board, const QuickMove *move, size_t from, Bitboard path,
                              Bitboard aim) {
    Position *position = board->position;
    size_t to = move->to;
    size_t piece = move->piece;
    board->halfmoves = (board->halfmoves + 1) & (uint32_t)(int32_t)move->clock_mask;
    board->in_check = move->checks;
    board->touched |= path;
    position->by_type[position->types[to]] ^= square_bit((Square)to);
    position->by_type[piece] ^= path;
    position->types[from] = EMPTY;
    position->types[to] = (uint8_t)piece;
    Side mover = {board->us.pieces ^ path, board->us.king, board->us.aimers & ~path};
    board->us =
        (Side){board->them.pieces & ~path, board->them.king, (board->them.aimers & ~path) | aim};
    board->them = mover;
}

/* Looks backwards from the target for the one piece that can go there, and moves it. */
static inline bool play_move(Board *board, Color turn, const QuickMove *move, Move *played,
                             Trace *trace) {
    Bitboard occupied = board->us.pieces | board->them.pieces;
    Bitboard mover = move->origins[turn] & board->position->by_type[move->piece] & board->us.pieces;
    if (UNLIKELY(has_several(mover)))
        mover = only_unblocked(mover, move->to, occupied);
    if (UNLIKELY(!mover))
        return false;
    size_t from = first_square(mover);
    Bitboard target = square_bit(move->to);
    Bitboard bad_targets =
        board->us.pieces | (board->them.pieces ^ (Bitboard)(int64_t)move->capture_mask);
    if (UNLIKELY((target & bad_targets) |
                 (squares_passed(move->to, move->wide_to, wide_square(from)) & occupied)) ||
        (UNLIKELY(move->form != QUICK_PLAIN) &&
         !origin_is_needed(board_position(board, turn), move, (Square)from)))
        return false;
    occupied = (occupied ^ mover) | target;
    Bitboard aim = board->them.king->reach[opposite(turn)][move->piece] & target;
    if (UNLIKELY(gives_check(&board->them, move, from, aim, occupied) != move->checks) ||
        !keeps_king_safe(board, turn, move, from))
        return false;
    *played = (Move){.to = move->to};
    played->from = (Square)from;
    trace->occupied = occupied;
    move_piece(board, move, from, mover | target, aim);
    trace->halfmoves = board->halfmoves;
    return true;
}

/* Catches up on what the run left undone. `kings` is where they stood before it. */
static inline void finish_run(const Board *board, Color first_turn, Bitboard kings,
                              const Move *played, size_t count) {
    Position *position = board->position;
    (void)board_position(board, (Color)((first_turn + count) & 1));
    if (count == 0)
        return;
    Bitboard lost = board->touched;
    for (Color color = WHITE; color <= BLACK; color++)
        if (board->touched & kings & back_rank(color))
            lost |= back_rank(color);
    position->castling &= ~lost;
    position->halfmoves = board->halfmoves;
    position->move_number += (uint32_t)(first_turn + count) / 2;
    Move last = played[count - 1];
    position->passed = square_passed(last.from, last.to, position->types[last.to]);
}

/* Plays up to the first move that is not plain and sound, and returns how many that was. */
static inline size_t play_run(Game *game, const QuickMove *const *moves, size_t count) {
    Position *position = &game->final;
    Color turn = position->turn;
    /* A king on the other side's back rank takes no right from that side by moving. */
    Bitboard kings = (position_pieces(position, WHITE, KING) & RANK_1) |
                     (position_pieces(position, BLACK, KING) & RANK_8);
    Board board = {position, side_of(position, turn), side_of(position, opposite(turn)),
                   0,        position->halfmoves,     position_in_check(position)};
    Move *played = game->moves + game->plies;
    Trace *trace = game->trace + game->plies + 1;
    /* With the turn as a constant, the two sides need no swapping and no indexing. */
    size_t i = 0;
    bool going =
        turn == WHITE || (play_move(&board, BLACK, moves[0], played, trace) && ++i < count);
    while (going && play_move(&board, WHITE, moves[i], &played[i], &trace[i]) && ++i < count)
        going = play_move(&board, BLACK, moves[i], &played[i], &trace[i]) && ++i < count;
    finish_run(&board, turn, kings, played, i);
    game->plies += i;
    return i;
}

static inline bool play_castling(Game *game, const QuickMove *written) {
    Position *position = &game->final;
    Move move = {position_king(position, position->turn),
                 castling_rook(position, position->turn, written->to), EMPTY, MOVE_CASTLING};
    Square where;
    if (move.to == NO_SQUARE || castling_bar(position, move.to, &where) != CASTLING_ALLOWED)
        return false;
    Position after = *position;
    position_play(&after, move);
    if (position_in_check(&after) != written->checks)
        return false;
    *position = after;
    MoveSource source = game->trace[game->plies + 1].source;
    game_record_move(game, move);
    game->trace[game->plies].source = source;
    return true;
}

static inline size_t play_moves(Game *game, const QuickMove *const *moves, size_t count) {
    size_t done = 0;
    while (done < count) {
        if (moves[done]->form != QUICK_CASTLING)
            done += play_run(game, moves + done, count - done);
        if (done == count || moves[done]->form != QUICK_CASTLING ||
            !play_castling(game, moves[done]))
            break;
        done++;
    }
    return done;
}

/* No vectors are used here, but the instructions for bits that come with them are. */
SIMD_VECTOR_FUNCTION static size_t play_with_vectors(Game *game, const QuickMove *const *moves,
                                                     size_t count) {
    return play_moves(game, moves, count);
}

size_t quick_moves_play(Simd simd, Game *game, const QuickMove *const *moves, size_t count) {
    return simd == SIMD_VECTOR ? play_with_vectors(game, moves, count)
                               : play_moves(game, moves, count);
}
