/* Words are first gathered into a batch and then played, in two tight loops. In the first, the
 * look-ups overlap and the branches repeat; the second keeps its state in registers. */
#include "pgn/quick.h"

#include "base/buffer.h"
#include "base/hash.h"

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

/* The words of a block as a mask, and how many of its bytes can be used. */
static inline uint64_t find_words(Simd simd, const Quick *quick, const char *block, size_t *size,
                                  QuickRun *run) {
    uint64_t words = simd_in_set(simd, block, &quick->word_bytes) & mask_prefix(*size);
    uint64_t openers = simd_equal(simd, block, '{') & words;
    if (!openers)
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

/* Gathers about `wanted` moves. False if it stops at something else. */
static inline bool gather(Simd simd, Quick *quick, Lexer *lexer, QuickRun *run, size_t wanted,
                          Batch *batch) {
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
            if (UNLIKELY(!gather_word(quick, batch, &count, word, lexer->language)))
                break;
        }
        at = block + (starts ? mask_first(starts) : size);
        going = !ends && at > block && at < lexer->end;
    }
    batch->count = count;
    lexer->at = at;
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
