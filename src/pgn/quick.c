/* Words are first gathered into a batch and then played, in two tight loops. In the first, the
 * look-ups overlap and the branches repeat; the second keeps its state in registers. */
#include "pgn/quick.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "chess/moves.h"

enum {
    ANY_ORIGIN = 16,
    NO_ORIGIN = 17,
    PROBES = 8,
    MOST_MOVES_IN_BLOCK = SIMD_BLOCK / 2,
    BATCH_SIZE = 192,
};

typedef struct Batch {
    QuickMove moves[BATCH_SIZE + MOST_MOVES_IN_BLOCK];
    const char *places[BATCH_SIZE + MOST_MOVES_IN_BLOCK];
    size_t count;
} Batch;

/* A word of under eight bytes, and its size. */
static inline uint64_t key_of(Text word) {
    return (load_word(word.data) & ((UINT64_C(1) << (8 * word.size)) - 1)) | (uint64_t)word.size
                                                                                 << 56;
}

void quick_init(Quick *quick) {
    quick->simd = simd_choose();
    quick->word_bytes = byte_set_without(" \t\r\n.");
    for (unsigned i = 0; i < 8; i++) {
        quick->origins[i] = file_squares(i);
        quick->origins[8 + i] = rank_squares(i);
    }
    quick->origins[ANY_ORIGIN] = ~(Bitboard)0;
    for (size_t number = 1; number < QUICK_NUMBERS; number++) {
        char digits[DIGITS_SIZE] = {0};
        quick->numbers[number] = key_of(text_between(digits, write_unsigned(digits, number)));
    }
}

static QuickMove parse_move(Text text, const Language *language) {
    San san;
    if (!is_letter(text.data[0]) || !san_parse(text, language, &san) || san.kind == SAN_NULL ||
        !san.standard || san.mark == MARK_MATE || san.promotion != EMPTY)
        return (QuickMove){0};
    QuickMove move = {
        .piece = san.piece, .captures = san.capture, .checks = san.mark == MARK_CHECK};
    if (san.kind != SAN_MOVE) {
        move.castles = true;
        move.origin = NO_ORIGIN;
        move.to = san.kind == SAN_SHORT_CASTLING ? CASTLING_SHORT : CASTLING_LONG;
        return move;
    }
    bool has_file = san.from_file != SAN_NOT_GIVEN;
    bool has_rank = san.from_rank != SAN_NOT_GIVEN;
    bool is_pawn = san.piece == PAWN;
    if ((has_file && has_rank) || (is_pawn && has_square(RANK_1 | RANK_8, san.to)))
        return (QuickMove){0};
    move.reach = is_pawn && !san.capture ? EMPTY : san.piece;
    move.origin = (uint8_t)(has_file ? san.from_file : has_rank ? 8 + san.from_rank : ANY_ORIGIN);
    move.to = san.to;
    move.names_origin = !is_pawn && (has_file || has_rank);
    return move;
}

static inline size_t home_of(uint64_t key) {
    return key * HASH_GOLDEN >> (64 - QUICK_WORD_BITS);
}

/* For a word that is not in its home slot. Common words come early, and so keep theirs. */
__attribute__((noinline)) static QuickMove find_move(Quick *quick, Text text,
                                                     const Language *language) {
    uint64_t key = key_of(text);
    QuickWord *slot = NULL;
    for (size_t i = 0; i < PROBES && (!slot || slot->key); i++) {
        slot = &quick->words[(home_of(key) + i) % COUNT_OF(quick->words)];
        if (slot->key == key)
            return slot->move;
    }
    QuickMove move = parse_move(text, language);
    if (move.piece != EMPTY && !slot->key)
        *slot = (QuickWord){key, move};
    return move;
}

/* The words of a block as a mask, and how many of its bytes can be used. */
static inline uint64_t find_words(Simd simd, const Quick *quick, const char *block, size_t *size,
                                  QuickRun *run) {
    uint64_t words = simd_in_set(simd, block, &quick->word_bytes) & mask_prefix(*size);
    uint64_t openers = simd_equal(simd, block, '{') & words;
    if (!openers || !run->skips_comments)
        return words;
    uint64_t closers = simd_equal(simd, block, '}') & words;
    bool open = false;
    uint64_t comments = mask_spans(openers, closers, &open);
    /* The next block starts at a comment that does not close in this one. */
    if (open)
        *size = mask_first(comments & ~(closers ? UINT64_MAX >> __builtin_clzll(closers) : 0));
    run->skipped = true;
    return words & ~comments;
}

/* Gathers about `wanted` moves, and checks the numbers among them. `half_number` is twice the next
 * move's number, plus one if Black plays it. False if it stops at something else. */
static inline bool gather(Simd simd, Quick *quick, Lexer *lexer, QuickRun *run,
                          uint64_t half_number, size_t wanted, Batch *batch) {
    size_t count = 0;
    const char *at = lexer->at;
    bool going = true;
    while (going && count < wanted) {
        const char *block = at;
        size_t size = min_size((size_t)(lexer->end - block), SIMD_BLOCK);
        uint64_t words = find_words(simd, quick, block, &size, run);
        uint64_t starts = words & ~(words << 1);
        uint64_t ends = ~words & words << 1;
        for (; ends; ends &= ends - 1, starts &= starts - 1) {
            Text word = {block + mask_first(starts), mask_first(ends) - mask_first(starts)};
            if (UNLIKELY(word.size >= sizeof(uint64_t)))
                break;
            uint64_t key = key_of(word);
            if ((uint8_t)key <= '9') {
                uint64_t number = (half_number + count) / 2;
                if (UNLIKELY(number >= QUICK_NUMBERS || key != quick->numbers[number]))
                    break;
                continue;
            }
            const QuickWord *home = &quick->words[home_of(key)];
            batch->moves[count] = home->move;
            if (UNLIKELY(home->key != key) &&
                (batch->moves[count] = find_move(quick, word, lexer->language)).piece == EMPTY)
                break;
            batch->places[count++] = word.data;
        }
        at = block + (starts ? mask_first(starts) : size);
        going = !ends && at > block && at < lexer->end;
    }
    batch->count = count;
    lexer->at = at;
    return going;
}

/* Of several pieces, the one whose way is clear, or none. */
static inline Bitboard only_unblocked(const Position *position, Bitboard movers, Square to) {
    Bitboard unblocked = 0;
    while (movers) {
        Square from = pop_square(&movers);
        unblocked |= (Bitboard) !(squares_between(to, from) & position_occupied(position)) << from;
    }
    return has_several(unblocked) ? 0 : unblocked;
}

static inline bool origin_is_needed(const Position *position, const QuickMove *move, Square from) {
    Bitboard rivals = move_rivals(position, from, move->to);
    bool share_file = rivals & file_squares(file_of(from));
    bool by_file = move->origin < 8;
    return by_file ? rivals && !share_file : share_file && !(rivals & rank_squares(rank_of(from)));
}

/* Looks backwards from the target for the one piece that can go there, or gives NO_SQUARE. */
static inline Square find_mover(const Quick *quick, const Position *position, Color us,
                                const QuickMove *move, bool in_check) {
    Color them = opposite(us);
    Bitboard movers = piece_reach(them, move->reach, move->to) & quick->origins[move->origin] &
                      position_pieces(position, us, move->piece);
    if (UNLIKELY(has_several(movers)))
        movers = only_unblocked(position, movers, move->to);
    if (UNLIKELY(!movers))
        return NO_SQUARE;
    Square from = first_square(movers);
    const Bitboard *targets =
        move->captures ? &position->by_color[them] : &position->by_type[EMPTY];
    if (UNLIKELY(!has_square(*targets, move->to) ||
                 (squares_between(move->to, from) & position_occupied(position))) ||
        (UNLIKELY(move->names_origin) && !origin_is_needed(position, move, from)))
        return NO_SQUARE;
    /* Any other move is safe unless it leaves a line between its king and a slider. */
    Square king = position_king(position, us);
    Bitboard danger = (squares_beyond(king, from) & position_snipers(position, king, them)) |
                      (Bitboard)in_check | (movers & position->by_type[KING]);
    return !danger || move_is_safe(position, from, move->to) ? from : NO_SQUARE;
}

static inline bool gives_check(const Position *position, Color us, const QuickMove *move,
                               Square from) {
    Square king = position_king(position, opposite(us));
    Bitboard occupied = position_occupied(position) ^ square_bit(from);
    bool check = (int)has_square(piece_reach(us, move->piece, move->to), king) &
                 (int)!(squares_between(king, move->to) & occupied);
    Bitboard behind = squares_beyond(king, from) & position_snipers(position, king, us);
    while (UNLIKELY(behind))
        check |= !(squares_between(king, pop_square(&behind)) & (occupied | square_bit(move->to)));
    return check;
}

__attribute__((noinline)) static bool play_castling(Position *position, const QuickMove *written,
                                                    Move *move) {
    Square where;
    *move = (Move){position_king(position, position->turn),
                   castling_rook(position, position->turn, written->to), EMPTY, MOVE_CASTLING};
    if (!written->castles || move->to == NO_SQUARE ||
        castling_bar(position, move->to, &where) != CASTLING_ALLOWED)
        return false;
    Position after = *position;
    position_play(&after, *move);
    if (position_in_check(&after) != written->checks)
        return false;
    *position = after;
    return true;
}

/* `us` is the side to move: as a constant, it spares much indexing. */
static inline bool play_move(const Quick *quick, Position *position, Color us,
                             const QuickMove *written, bool in_check, Move *move) {
    position->turn = (uint8_t)us;
    Square from = find_mover(quick, position, us, written, in_check);
    if (UNLIKELY(from == NO_SQUARE))
        return play_castling(position, written, move);
    if (UNLIKELY(gives_check(position, us, written, from) != written->checks))
        return false;
    Move played = {from, written->to, EMPTY, MOVE_NORMAL};
    position_play_normal(position, from, played.to, written->piece);
    *move = played;
    return true;
}

/* How many of the batch it could play. */
static inline size_t play_batch(const Quick *quick, Game *game, const Batch *batch, bool in_check) {
    Position *position = &game->final;
    Move *moves = game->moves + game->plies;
    Trace *trace = game->trace + game->plies + 1;
    size_t count = 0;
    for (; count < batch->count; count++) {
        const QuickMove *written = &batch->moves[count];
        if (!(position->turn == WHITE
                  ? play_move(quick, position, WHITE, written, in_check, &moves[count])
                  : play_move(quick, position, BLACK, written, in_check, &moves[count])))
            break;
        in_check = written->checks;
        trace[count] = trace_of(position, (uint32_t)(batch->places[count] - game->text.data));
    }
    game->plies += count;
    return count;
}

static inline void play_batches(Simd simd, Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    size_t horizon = min_size(run->horizon, GAME_PLY_LIMIT - MOST_MOVES_IN_BLOCK);
    const Position *position = &game->final;
    Batch batch;
    for (bool going = true; going && game->plies < horizon;) {
        uint64_t half_number =
            2 * (position->move_number + (uint64_t)run->number_shift) + position->turn;
        going = gather(simd, quick, lexer, run, half_number,
                       min_size(horizon - game->plies, BATCH_SIZE), &batch);
        size_t played =
            batch.count ? play_batch(quick, game, &batch, position_in_check(position)) : 0;
        if (played < batch.count) {
            lexer->at = batch.places[played];
            return;
        }
    }
}

SIMD_VECTOR_FUNCTION static void play_with_vectors(Quick *quick, Game *game, Lexer *lexer,
                                                   QuickRun *run) {
    play_batches(SIMD_VECTOR, quick, game, lexer, run);
}

void quick_play(Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    if (quick->simd == SIMD_VECTOR)
        play_with_vectors(quick, game, lexer, run);
    else
        play_batches(SIMD_PORTABLE, quick, game, lexer, run);
}
