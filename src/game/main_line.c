#include "game/main_line.h"

#include "chess/moves.h"
#include "chess/notation.h"
#include "game/move_run.h"

/* Where the SAN goes. */
typedef struct SanOutput {
    const char *text;
    char *at;
} SanOutput;

/* Writes `c`, and keeps it only if it is wanted. */
static inline char *put_if(char *at, bool wanted, char c) {
    *at = c;
    return at + wanted;
}

/* The file or rank that sets a piece apart from `others` of its kind, which could go to the same
 * target on an empty board. */
static inline char *put_origin(char *at, const MoveRun *run, Color turn, Move move,
                               Bitboard others) {
    Bitboard rivals = 0;
    while (others) {
        Square from = pop_square(&others);
        if (!(squares_between(move.to, from) & move_run_occupied(run)) &&
            !move_run_is_pinned(run, turn, square_bit(from), square_bit(move.to)))
            rivals |= square_bit(from);
    }
    bool shares_file = rivals & file_squares(file_of(move.from));
    bool shares_rank = rivals & rank_squares(rank_of(move.from));
    at = put_if(at, rivals && (!shares_file || shares_rank), file_letter(move.from));
    return put_if(at, shares_file, rank_digit(move.from));
}

/* What sets a pawn's move apart, as data: from conditions, the compiler would make branches. */
typedef struct MoveForm {
    Bitboard barred;     /* where it promotes */
    uint32_t clock_mask; /* for move_run_record */
    uint8_t seen_as;     /* whose reach leads back from the target */
    char letter;         /* what its SAN starts with, if anything */
    uint8_t file_mask;   /* the origin's file adds to that letter */
    bool is_piece;
} MoveForm;

#define PIECE_FORMS(type, letter)                                                                  \
    [type] = {{0, UINT32_MAX, type, letter, 0, true}, {0, 0, type, letter, 0, true}}

/* By whether it captures. */
static const MoveForm move_forms[PIECE_TYPE_COUNT][2] = {
    [PAWN] = {{RANK_1 | RANK_8, 0, EMPTY, 0, 0, false}, {RANK_1 | RANK_8, 0, PAWN, 'a', 7, false}},
    PIECE_FORMS(KNIGHT, 'N'),
    PIECE_FORMS(BISHOP, 'B'),
    PIECE_FORMS(ROOK, 'R'),
    PIECE_FORMS(QUEEN, 'Q'),
    PIECE_FORMS(KING, 'K'),
};

#define RANK_NAMES(rank)                                                                           \
    "a" rank, "b" rank, "c" rank, "d" rank, "e" rank, "f" rank, "g" rank, "h" rank

static const char square_names[SQUARE_COUNT][4] = {
    RANK_NAMES("1"), RANK_NAMES("2"), RANK_NAMES("3"), RANK_NAMES("4"),
    RANK_NAMES("5"), RANK_NAMES("6"), RANK_NAMES("7"), RANK_NAMES("8")};

/* False unless it is legal, and no castling, promotion, en passant or null move. */
static inline bool play_plain_move(MoveRun *run, Color turn, size_t index, SanOutput *spelling) {
    Move move = run->moves[index];
    const RunBoard *board = run->board;
    Bitboard before = move_run_occupied(run);
    size_t origin = move.from;
    size_t target = move.to;
    size_t type = board->types[origin];
    Bitboard from = (Bitboard)1 << origin;
    Bitboard to = (Bitboard)1 << target;
    size_t captures = before >> target & 1;
    const MoveForm *form = &move_forms[type][captures];
    const Sightlines *lines = &attack_tables.sightlines[target];
    Bitboard movers = lines->reach[opposite(turn)][form->seen_as] & board->by_type[type] & run->own;
    Bitboard barred = run->own | form->barred;
    if (UNLIKELY(move.kind | move.promotion) || UNLIKELY(!(movers & from)) ||
        UNLIKELY((squares_between(move.from, move.to) & before) | (to & barred)))
        return false;

    char *start = spelling->at;
    char *at = put_if(start, form->letter, (char)(form->letter + (origin & form->file_mask)));
    if (UNLIKELY(movers != from) && form->is_piece)
        at = put_origin(at, run, turn, move, movers ^ from);
    move_run_try(run, turn, type, from | to, to, lines);
    if (UNLIKELY(move_run_in_check(run, turn)))
        return false;
    at = put_if(at, captures, 'x');
    memcpy(at, square_names[target], 2);
    at += 2;
    spelling->at = put_if(at, move_run_in_check(run, opposite(turn)), '+');
    run->trace[index + 1].source =
        move_source((size_t)(start - spelling->text), (size_t)(spelling->at - start));

    run->other &= ~to;
    move_run_shift(run, type, target, to, from | to);
    move_run_record(run, index, move, move_run_occupied(run), form->clock_mask);
    move_run_pass_turn(run);
    return true;
}

/* Returns the end of the SAN. */
static inline char *play_plain_moves(Simd simd, Game *game, size_t count, char *at) {
    RunBoard board;
    MoveRun run;
    SanOutput spelling = {game->spelled_moves, at};
    move_run_open(simd, game, &board, &run);
    size_t left = count - game->plies;
    size_t played = game->final.turn == BLACK;
    if (played && !play_plain_move(&run, BLACK, 0, &spelling))
        return at;
    while (played < left && play_plain_move(&run, WHITE, played, &spelling) && ++played < left &&
           play_plain_move(&run, BLACK, played, &spelling))
        played++;
    move_run_close(game, &run, played);
    return spelling.at;
}

SIMD_VECTOR_FUNCTION static char *play_with_vectors(Game *game, size_t count, char *at) {
    return play_plain_moves(SIMD_VECTOR, game, count, at);
}

SIMD_PORTABLE_FUNCTION static char *play_portably(Game *game, size_t count, char *at) {
    return play_plain_moves(SIMD_PORTABLE, game, count, at);
}

static char *play_any_move(Game *game, Move move, char *start) {
    Position *position = &game->final;
    char *at = write_move(start, position, move, NOTATION_SAN);
    position_play(position, move);
    at = put_if(at, position_in_check(position), '+');
    game_record_move(game, move);
    game->trace[game->plies].source =
        move_source((size_t)(start - game->spelled_moves), (size_t)(at - start));
    return at;
}

/* Returns where the SAN of the next move goes. */
static char *room_for_moves(Game *game, size_t count) {
    MoveSource last = game->trace[game->plies].source;
    size_t used = game->plies ? source_offset(last) + source_san_size(last) : 0;
    char *text = arena_take(&game->arena, count * SAN_SOURCE_SIZE + MOVE_TEXT_SIZE, 1);
    if (!text)
        return NULL;
    if (used)
        memcpy(text, game->spelled_moves, used);
    game->spelled_moves = text;
    return text + used;
}

void main_line_play(Simd simd, Game *game, size_t count) {
    assert(count < game->move_capacity);
    char *at = room_for_moves(game, count);
    if (!at) {
        (void)error_memory(&game->failure);
        return;
    }
    while (game->plies < count) {
        at = simd >= SIMD_VECTOR ? play_with_vectors(game, count, at)
                                 : play_portably(game, count, at);
        if (game->plies == count || !move_is_playable(&game->final, game->moves[game->plies]))
            break;
        at = play_any_move(game, game->moves[game->plies], at);
    }
    if (game->plies > 0 && at[-1] == '+' && !moves_exist(&game->final))
        at[-1] = '#';
}
