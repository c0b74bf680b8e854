/* Words are first gathered into a batch, 64 bytes at a time, and then played (quick_move.h). That
 * way the look-ups overlap. They are bound by the first-level cache: listing all the words first,
 * with no branch, is no quicker, and nor is prefetching. */
#include "formats/pgn/read/quick.h"

#include "base/buffer.h"
#include "base/simd_mask.h"

/* Blocks overlap, so that a short word ends in the block where it starts. */
enum { STRIDE = SIMD_BLOCK - 8 };
/* A batch may get a block's moves more than were wanted, and has room for an end mark. */
enum { MOST_MOVES_IN_BLOCK = SIMD_BLOCK / 2, MOST_WANTED = QUICK_BATCH - MOST_MOVES_IN_BLOCK - 2 };

typedef struct MoveBatch {
    const QuickMove *moves[QUICK_BATCH];
    size_t count;
    bool is_last;            /* the text ends, or something else follows */
    const uint64_t *numbers; /* the key of each move's number */
    const char *text;        /* the game's */
    Trace *trace;            /* the first move's */
} MoveBatch;

/* A word of under eight bytes, then bytes of 0xFF, which no UTF-8 has. A longer word is all those,
 * and so is no move and no number. */
static inline uint64_t key_of(const Quick *quick, const char *word, size_t size) {
    return load_word(word) | quick->fillers[size];
}

void quick_init(Quick *quick) {
    quick->simd = simd_choose();
    quick->moves = (void *)(quick->room + (0 - (uintptr_t)quick->room) % sizeof(QuickMove));
    quick->word_bytes = byte_set_without(" \t\r\n.");
    for (size_t size = 0; size < SIMD_BLOCK; size++)
        quick->fillers[size] = size < sizeof(uint64_t) ? UINT64_MAX << 8 * size : UINT64_MAX;
    for (size_t number = 1; number < QUICK_NUMBERS; number++) {
        char digits[DIGITS_SIZE] = {0};
        quick->numbers[2 * number + WHITE] = quick->numbers[2 * number + BLACK] =
            key_of(quick, digits, (size_t)(write_unsigned(digits, number) - digits));
    }
}

/* Any multiplier is right. This one came from a search for the fewest collisions among common
 * moves: one move in 600 meets a commoner one, where the golden ratio gives one in 50. */
static inline size_t home_of(uint64_t key) {
    return key * UINT64_C(0xC07594A21D0D67BB) >> (64 - QUICK_HOME_BITS);
}

/* For a word that is not in its home slot. Common words come early, and so get theirs. */
NOT_INLINED static const QuickMove *find_move(Quick *quick, Text word, const Language *language) {
    if (word.size >= sizeof(uint64_t))
        return NULL;
    uint64_t key = key_of(quick, word.data, word.size);
    uint16_t *slot = &quick->homes[home_of(key)];
    for (size_t spare = home_of(key); *slot; spare++) {
        if (quick->moves[*slot].key == key)
            return &quick->moves[*slot];
        slot = &quick->spare_slots[spare % QUICK_MOVES];
    }
    QuickMove move;
    if (quick->move_count + 1 == QUICK_MOVES || !quick_move_parse(word, language, &move))
        return NULL;
    move.key = key;
    *slot = (uint16_t)++quick->move_count;
    quick->moves[*slot] = move;
    return &quick->moves[*slot];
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

/* The start of the comment that is still open at the end of the text. */
static const char *unclosed_comment(const char *start, const char *end) {
    const char *at = end;
    while (at > start && at[-1] != '}')
        at--;
    return memchr(at, '{', (size_t)(end - at));
}

/* Gathers about `wanted` moves, and checks their numbers. It stops early at a word that is neither,
 * or at a move that is not in its home slot, and then returns that word. */
static inline Text gather(Simd simd, const Quick *quick, Lexer *lexer, QuickRun *run, size_t wanted,
                          MoveBatch *batch) {
    const uint64_t *numbers = batch->numbers;
    size_t count = batch->count;
    Trace *trace = batch->trace + count;
    Carry carry = {0};
    const char *block = lexer->at;
    for (; block < lexer->end && count < wanted; block += STRIDE) {
        uint64_t words = find_words(simd, quick, block, (size_t)(lexer->end - block), &carry, run);
        uint64_t starts = words & ~(words << 1 | carry.in_word) & mask_prefix(STRIDE);
        uint64_t gaps = ~words | UINT64_C(1) << (SIMD_BLOCK - 1);
        uint32_t offset = (uint32_t)(block - batch->text);
        carry.in_word = words >> (STRIDE - 1) & 1;
        for (; starts; starts &= starts - 1) {
            size_t start = mask_first(starts);
            size_t size = mask_first(gaps >> start);
            uint64_t key = key_of(quick, block + start, size);
            if (key == numbers[count])
                continue;
            const QuickMove *move = &quick->moves[quick->homes[home_of(key)]];
            if (UNLIKELY(move->key != key)) {
                batch->count = count;
                return (Text){block + start, size};
            }
            trace++->source = move_source(offset + start, size);
            batch->moves[count++] = move;
        }
    }
    batch->count = count;
    batch->is_last = block >= lexer->end;
    if (batch->is_last) {
        lexer->at = carry.in_comment ? unclosed_comment(lexer->at, lexer->end) : lexer->end;
    } else {
        MoveSource last = trace[-1].source;
        lexer->at = batch->text + source_offset(last) + source_san_size(last);
    }
    return (Text){0};
}

SIMD_VECTOR_FUNCTION static Text gather_with_vectors(const Quick *quick, Lexer *lexer,
                                                     QuickRun *run, size_t wanted,
                                                     MoveBatch *batch) {
    return gather(SIMD_VECTOR, quick, lexer, run, wanted, batch);
}

SIMD_PORTABLE_FUNCTION static Text gather_portably(const Quick *quick, Lexer *lexer, QuickRun *run,
                                                   size_t wanted, MoveBatch *batch) {
    return gather(SIMD_PORTABLE, quick, lexer, run, wanted, batch);
}

/* Leaves the lexer where the next batch, or the tolerant path, goes on. `wanted` is not 0. */
static void fill_batch(Quick *quick, Lexer *lexer, QuickRun *run, size_t wanted, MoveBatch *batch) {
    batch->count = 0;
    batch->is_last = false;
    while (!batch->is_last) {
        Text word = quick->simd == SIMD_VECTOR
                        ? gather_with_vectors(quick, lexer, run, wanted, batch)
                        : gather_portably(quick, lexer, run, wanted, batch);
        if (word.size == 0)
            return;
        const QuickMove *move = find_move(quick, word, lexer->language);
        lexer->at = move ? text_end(word) : word.data;
        batch->is_last = !move;
        if (move) {
            batch->trace[batch->count].source =
                move_source((size_t)(word.data - batch->text), word.size);
            batch->moves[batch->count++] = move;
        }
    }
}

void quick_play(Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    size_t horizon = min_size(run->horizon, GAME_PLY_LIMIT - MOST_MOVES_IN_BLOCK);
    MoveBatch batch;
    batch.text = game->text.data;
    for (batch.is_last = false; !batch.is_last && game->plies < horizon;) {
        uint64_t number = game->final.move_number + (uint64_t)run->number_shift;
        number = number < QUICK_NUMBERS ? number : QUICK_NUMBERS;
        batch.numbers = &quick->numbers[2 * number + game->final.turn];
        batch.trace = &game->trace[game->plies + 1];
        fill_batch(quick, lexer, run, min_size(horizon - game->plies, MOST_WANTED), &batch);
        size_t played = quick_moves_play(quick->simd, game, batch.moves, batch.count);
        if (played < batch.count) {
            lexer->at = batch.text + source_offset(batch.trace[played].source);
            return;
        }
    }
}
