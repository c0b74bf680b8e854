/* Words are first gathered into a batch and then played, in two tight loops. In the first, the
 * look-ups overlap and the branches repeat; the second keeps its state in registers. */
#include "pgn/quick.h"

#include "base/buffer.h"
#include "base/hash.h"

/* Blocks overlap, so that a short word ends in the block where it starts. */
enum { STRIDE = SIMD_BLOCK - 8 };
enum { MOST_MOVES_IN_BLOCK = SIMD_BLOCK / 2, BATCH_SIZE = 192 };

typedef struct Batch {
    const QuickMove *moves[BATCH_SIZE + MOST_MOVES_IN_BLOCK];
    size_t count;
    uint64_t half_number; /* twice the first move's number, plus one if Black plays it */
    const char *text;     /* the game's */
    Trace *trace;         /* the first move's */
} Batch;

/* A word of under eight bytes, with its size in the lowest byte. */
static inline uint64_t key_of(const char *word, size_t size) {
    return load_word(word) << ((0 - 8 * size) & 63) | size;
}

void quick_init(Quick *quick) {
    quick->simd = simd_choose();
    quick->word_bytes = byte_set_without(" \t\r\n.");
    for (size_t number = 1; number < QUICK_NUMBERS; number++) {
        char digits[DIGITS_SIZE] = {0};
        quick->numbers[number] = key_of(digits, (size_t)(write_unsigned(digits, number) - digits));
    }
}

static inline size_t home_of(uint64_t key) {
    return (key ^ key >> 32) * HASH_GOLDEN >> (64 - QUICK_SLOT_BITS);
}

/* For a word that is not in its home slot. Common words come early, and so keep theirs. */
__attribute__((noinline)) static const QuickMove *find_move(Quick *quick, Text word,
                                                            const Language *language) {
    uint64_t key = key_of(word.data, word.size);
    size_t slot = home_of(key);
    for (; quick->slots[slot]; slot = (slot + 1) % COUNT_OF(quick->slots))
        if (quick->moves[quick->slots[slot]].key == key)
            return &quick->moves[quick->slots[slot]];
    QuickMove move;
    if (quick->move_count + 1 == QUICK_MOVES || !quick_move_parse(word, language, &move))
        return NULL;
    move.key = key;
    quick->slots[slot] = (uint16_t)++quick->move_count;
    quick->moves[quick->move_count] = move;
    return &quick->moves[quick->move_count];
}

/* What the last block leaves open. */
typedef struct Carry {
    bool in_comment;
    uint64_t in_word; /* 0 or 1 */
} Carry;

/* The bytes of words in the first `size` of a block. */
static inline uint64_t find_words(Simd simd, const Quick *quick, const char *block, size_t size,
                                  Carry *carry, QuickRun *run) {
    uint64_t words = simd_in_set(simd, block, &quick->word_bytes) & mask_prefix(size);
    uint64_t openers = simd_equal(simd, block, '{') & words;
    if (!openers && !carry->in_comment)
        return words;
    uint64_t closers = simd_equal(simd, block, '}') & words;
    uint64_t comments = mask_spans(openers, closers, &carry->in_comment);
    carry->in_comment = (comments & ~closers) >> (STRIDE - 1) & 1;
    run->skipped = true;
    return words & ~comments;
}

/* Adds a move to the batch, or checks a move number. False for anything else. */
static inline bool gather_word(Quick *quick, Batch *batch, size_t *count, Text word,
                               const Language *language) {
    if (UNLIKELY(word.size >= sizeof(uint64_t)))
        return false;
    uint64_t key = key_of(word.data, word.size);
    if ((uint8_t)word.data[0] <= '9') {
        uint64_t number = (batch->half_number + *count) / 2;
        return number < QUICK_NUMBERS && key == quick->numbers[number];
    }
    const QuickMove *move = &quick->moves[quick->slots[home_of(key)]];
    if (UNLIKELY(move->key != key) && !(move = find_move(quick, word, language)))
        return false;
    batch->trace[*count].source =
        (MoveSource){(unsigned)(word.data - batch->text), (unsigned)word.size};
    batch->moves[(*count)++] = move;
    return true;
}

/* Past the comments that follow the last word, but not into one that is never closed. */
static const char *past_last_comment(const char *at, const char *end) {
    while (end > at && end[-1] != '}')
        end--;
    return end;
}

/* Gathers about `wanted` moves. False if it stops at something else. */
static inline bool gather(Simd simd, Quick *quick, Lexer *lexer, QuickRun *run, size_t wanted,
                          Batch *batch) {
    size_t count = 0;
    Text word = {lexer->at, 0};
    Carry carry = {0};
    const char *block = lexer->at;
    for (const char *end = lexer->end; block < end && count < wanted; block += STRIDE) {
        uint64_t words = find_words(simd, quick, block, (size_t)(end - block), &carry, run);
        uint64_t starts = words & ~(words << 1 | carry.in_word) & mask_prefix(STRIDE);
        carry.in_word = words >> (STRIDE - 1) & 1;
        for (; starts; starts &= starts - 1) {
            unsigned start = mask_first(starts);
            word = (Text){block + start, mask_first(~(words >> start) | UINT64_C(1) << 8)};
            if (UNLIKELY(!gather_word(quick, batch, &count, word, lexer->language))) {
                batch->count = count;
                lexer->at = word.data;
                return false;
            }
        }
    }
    bool going = block < lexer->end;
    batch->count = count;
    lexer->at =
        going ? word.data + word.size : past_last_comment(word.data + word.size, lexer->end);
    return going;
}

SIMD_VECTOR_FUNCTION static bool gather_with_vectors(Quick *quick, Lexer *lexer, QuickRun *run,
                                                     size_t wanted, Batch *batch) {
    return gather(SIMD_VECTOR, quick, lexer, run, wanted, batch);
}

void quick_play(Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    size_t horizon = min_size(run->horizon, GAME_PLY_LIMIT - MOST_MOVES_IN_BLOCK);
    Batch batch;
    batch.text = game->text.data;
    for (bool going = true; going && game->plies < horizon;) {
        size_t wanted = min_size(horizon - game->plies, BATCH_SIZE);
        batch.half_number =
            2 * (game->final.move_number + (uint64_t)run->number_shift) + game->final.turn;
        batch.trace = &game->trace[game->plies + 1];
        going = quick->simd == SIMD_VECTOR
                    ? gather_with_vectors(quick, lexer, run, wanted, &batch)
                    : gather(SIMD_PORTABLE, quick, lexer, run, wanted, &batch);
        size_t played = quick_moves_play(quick->simd, game, batch.moves, batch.count);
        if (played < batch.count) {
            lexer->at = batch.text + batch.trace[played].source.offset;
            return;
        }
    }
}
