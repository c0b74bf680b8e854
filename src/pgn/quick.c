#include "pgn/quick.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "chess/moves.h"

enum { ANY_ORIGIN = QUICK_ORIGINS - 1, MOST_MOVES_IN_BLOCK = SIMD_BLOCK / 2 };

/* A word of under eight bytes, and its size. */
static inline uint64_t key_of(Text word) {
    return word_prefix(load_word(word.data), word.size) | (uint64_t)word.size << 56;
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

__attribute__((noinline)) static QuickWord parse_word(uint64_t bytes, Text text,
                                                      const Language *language) {
    QuickWord word = {.bytes = bytes};
    San san;
    if (!san_parse(text, language, &san) || san.kind != SAN_MOVE || !san.standard ||
        san.mark == MARK_MATE || san.promotion != EMPTY)
        return word;
    bool has_file = san.from_file != SAN_NOT_GIVEN;
    bool has_rank = san.from_rank != SAN_NOT_GIVEN;
    bool is_pawn = san.piece == PAWN;
    if ((has_file && has_rank) || (is_pawn && has_square(RANK_1 | RANK_8, san.to)))
        return word;
    word.piece = san.piece;
    word.reach = is_pawn && !san.capture ? EMPTY : san.piece;
    word.origin = (uint8_t)(has_file ? san.from_file : has_rank ? 8 + san.from_rank : ANY_ORIGIN);
    word.to = san.to;
    word.captures = san.capture;
    word.checks = san.mark == MARK_CHECK;
    word.names_origin = !is_pawn && (has_file || has_rank);
    return word;
}

/* The pieces of `set` with nothing between them and `to`. It looks at the first and the last alone,
 * without a branch. A third is passed as it is, and the caller sees to it. */
static inline Bitboard unblocked(Bitboard set, Square to, Bitboard occupied) {
    Square first = first_square(set);
    Square last = last_square(set);
    Bitboard blocked = (Bitboard)((squares_between(to, first) & occupied) != 0) << first |
                       (Bitboard)((squares_between(to, last) & occupied) != 0) << last;
    return set & ~blocked;
}

__attribute__((noinline)) static bool origin_is_needed(const Position *position,
                                                       const QuickWord *word, Square from) {
    San san = san_of_move(position, (Move){from, word->to, EMPTY, MOVE_NORMAL});
    bool by_file = word->origin < 8;
    return (san.from_file != SAN_NOT_GIVEN) == by_file &&
           (san.from_rank != SAN_NOT_GIVEN) != by_file;
}

/* Looks backwards from the target for the one piece that can go there, or gives NO_SQUARE. */
static inline Square find_mover(const Quick *quick, const Position *position, const QuickWord *word,
                                bool in_check) {
    Color us = position->turn;
    Color them = opposite(us);
    Bitboard occupied = position_occupied(position);
    Bitboard movers = piece_reach(them, word->reach, word->to) &
                      position_pieces(position, us, word->piece) & quick->origins[word->origin];
    if (UNLIKELY(!movers))
        return NO_SQUARE;
    movers = unblocked(movers, word->to, occupied);
    if (UNLIKELY(!movers || has_several(movers)))
        return NO_SQUARE;
    Square from = first_square(movers);
    Bitboard wrong = (squares_between(word->to, from) & occupied) |
                     (square_bit(word->to) &
                      (position->by_color[us] | (occupied ^ (0 - (Bitboard)word->captures))));
    if (UNLIKELY(wrong) ||
        (UNLIKELY(word->names_origin) && !origin_is_needed(position, word, from)))
        return NO_SQUARE;
    /* Any other move is safe unless it leaves a line between its king and a slider. */
    Square king = position_king(position, us);
    Bitboard danger = (squares_beyond(king, from) & position_snipers(position, king, them)) |
                      (Bitboard)in_check | (Bitboard)(from == king);
    return !danger || move_is_safe(position, from, word->to) ? from : NO_SQUARE;
}

static inline bool gives_check(const Position *position, Square from, Square to, PieceType piece) {
    Color us = position->turn;
    Square king = position_king(position, opposite(us));
    Bitboard occupied = (position_occupied(position) ^ square_bit(from)) | square_bit(to);
    bool check = (int)has_square(piece_reach(us, piece, to), king) &
                 (int)!(squares_between(king, to) & occupied);
    for (Bitboard behind = squares_beyond(king, from) & position_snipers(position, king, us);
         UNLIKELY(behind);)
        check |= !(squares_between(king, pop_square(&behind)) & occupied);
    return check;
}

static inline bool play_word(Quick *quick, Game *game, const Lexer *lexer, Text text,
                             QuickRun *run) {
    if (UNLIKELY(text.size >= sizeof(uint64_t)))
        return false;
    uint64_t bytes = key_of(text);
    Position *position = &game->final;
    if (is_digit((char)bytes)) {
        uint64_t number = position->move_number + (uint64_t)run->number_shift;
        return number < QUICK_NUMBERS && bytes == quick->numbers[number];
    }
    QuickWord *word = &quick->words[bytes * HASH_GOLDEN >> (64 - QUICK_WORD_BITS)];
    if (UNLIKELY(word->bytes != bytes))
        *word = parse_word(bytes, text, lexer->language);
    if (UNLIKELY(word->piece == EMPTY))
        return false;
    Square from = find_mover(quick, position, word, run->in_check);
    if (UNLIKELY(from == NO_SQUARE ||
                 gives_check(position, from, word->to, word->piece) != word->checks))
        return false;
    run->in_check = word->checks;
    position_play_normal(position, from, word->to, word->piece);
    game_record_move(game, (Move){from, word->to, EMPTY, MOVE_NORMAL},
                     (uint32_t)(text.data - game->text.data));
    return true;
}

/* Plays the words that lie wholly in the block at `lexer->at`. False if it stopped at one. */
static inline bool play_block(Simd simd, Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    const char *block = lexer->at;
    size_t size = min_size((size_t)(lexer->end - block), SIMD_BLOCK);
    uint64_t words = simd_in_set(simd, block, &quick->word_bytes) & mask_prefix(size);
    uint64_t openers = simd_equal(simd, block, '{') & words;
    if (openers && run->skips_comments) {
        /* A comment that does not close in this block is left as words, so the loop stops there. */
        uint64_t closers = simd_equal(simd, block, '}') & words;
        bool open = false;
        uint64_t closed = closers ? UINT64_MAX >> __builtin_clzll(closers) : 0;
        uint64_t comments = mask_spans(openers, closers, &open);
        uint64_t unclosed = comments & ~closed;
        words &= ~comments;
        size = unclosed ? mask_first(unclosed) : size;
        run->skipped = true;
    }
    uint64_t starts = words & ~(words << 1);
    for (uint64_t ends = ~words & words << 1; ends; ends &= ends - 1, starts &= starts - 1) {
        Text word = text_between(block + mask_first(starts), block + mask_first(ends));
        if (UNLIKELY(!play_word(quick, game, lexer, word, run))) {
            lexer->at = word.data;
            return false;
        }
    }
    lexer->at = block + (starts ? mask_first(starts) : size);
    return lexer->at > block;
}

static inline void play_blocks(Simd simd, Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    size_t horizon = min_size(run->horizon, GAME_PLY_LIMIT - MOST_MOVES_IN_BLOCK);
    QuickRun state = *run;
    while (game->plies < horizon && lexer->at < lexer->end &&
           play_block(simd, quick, game, lexer, &state))
        continue;
    *run = state;
}

SIMD_VECTOR_FUNCTION static void play_with_vectors(Quick *quick, Game *game, Lexer *lexer,
                                                   QuickRun *run) {
    play_blocks(SIMD_VECTOR, quick, game, lexer, run);
}

void quick_play(Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    if (quick->simd == SIMD_VECTOR)
        play_with_vectors(quick, game, lexer, run);
    else
        play_blocks(SIMD_PORTABLE, quick, game, lexer, run);
}
