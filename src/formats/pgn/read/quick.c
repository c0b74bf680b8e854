/* Words are first gathered into a batch, 64 bytes at a time, and then played (quick_move.h). That
 * way the look-ups overlap. Listing all the words before the first look-up pays only with AVX-512,
 * and prefetching never. */
#include "formats/pgn/read/quick.h"

#include "base/buffer.h"
#include "base/simd_mask.h"
#include "formats/pgn/read/quick_mailbox.h"

/* Blocks overlap, so that a short word ends in the block where it starts. */
enum { STRIDE = SIMD_BLOCK - 8 };
/* A batch may get a block's moves more than were wanted, and has room for an end mark. */
enum { MOST_WORDS_IN_BLOCK = SIMD_BLOCK / 2, MOST_WANTED = QUICK_BATCH - MOST_WORDS_IN_BLOCK - 2 };

typedef struct MoveBatch {
    const QuickMove **moves; /* room for QUICK_BATCH */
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

/* As move_source, for a word of any size. Only the offset of a long one is right. */
static inline MoveSource word_source(size_t offset, size_t size) {
    return (MoveSource){(uint32_t)(offset + (size << SOURCE_OFFSET_BITS))};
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
NOT_INLINED static const QuickMove *find_move(Quick *quick, uint64_t key,
                                              const Language *language) {
    if (key == UINT64_MAX)
        return NULL;
    uint16_t *slot = &quick->homes[home_of(key)];
    for (size_t spare = home_of(key); *slot; spare++) {
        if (quick->moves[*slot].key == key)
            return &quick->moves[*slot];
        slot = &quick->spare_slots[spare % QUICK_MOVES];
    }
    char bytes[2 * sizeof key] = {0};
    store_word(bytes, key);
    Text word = {bytes, floor_log2(~key) / 8 + 1};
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

/* The words that start in a block's stride, outside comments. */
typedef struct BlockWords {
    uint64_t starts;
    uint64_t gaps; /* the bytes of no word, and the block's last */
} BlockWords;

/* Only the first `size` bytes count. */
static inline BlockWords find_words(Simd simd, const Quick *quick, const char *block, size_t size,
                                    Carry *carry, QuickRun *run) {
    uint64_t words = simd_in_set(simd, block, &quick->word_bytes) & mask_prefix(size);
    uint64_t openers = simd_equal(simd, block, '{') & words;
    if (openers || carry->in_comment) {
        uint64_t closers = simd_equal(simd, block, '}') & words;
        uint64_t comments = mask_spans(openers, closers, &carry->in_comment);
        carry->in_comment = (comments & ~closers) >> (STRIDE - 1) & 1;
        run->skipped = true;
        words &= ~comments;
    }
    uint64_t starts = words & ~(words << 1 | carry->in_word) & mask_prefix(STRIDE);
    carry->in_word = words >> (STRIDE - 1) & 1;
    return (BlockWords){starts, ~words | UINT64_C(1) << (SIMD_BLOCK - 1)};
}

/* The start of the comment that is still open at the end of the text. */
static const char *unclosed_comment(const char *start, const char *end) {
    const char *at = end;
    while (at > start && at[-1] != '}')
        at--;
    return memchr(at, '{', (size_t)(end - at));
}

/* Passes the next move's number, and adds a move to the batch. At any other word it ends the batch,
 * and returns false. */
static inline bool take_word(Quick *quick, Lexer *lexer, uint64_t key, MoveSource source,
                             MoveBatch *batch) {
    if (key == batch->numbers[batch->count])
        return true;
    const QuickMove *move = &quick->moves[quick->homes[home_of(key)]];
    if (UNLIKELY(move->key != key) && !(move = find_move(quick, key, lexer->language))) {
        batch->is_last = true;
        lexer->at = batch->text + source_offset(source);
        return false;
    }
    batch->trace[batch->count].source = source;
    batch->moves[batch->count++] = move;
    return true;
}

/* Ends a batch that has all the words before this block. */
static inline void stop_at_block(Lexer *lexer, const char *block, Carry carry, MoveBatch *batch) {
    batch->is_last = block >= lexer->end;
    if (batch->is_last) {
        lexer->at = carry.in_comment ? unclosed_comment(lexer->at, lexer->end) : lexer->end;
    } else {
        MoveSource last = batch->trace[batch->count - 1].source;
        lexer->at = batch->text + source_offset(last) + source_san_size(last);
    }
}

/* Gathers about `wanted` moves, which is not 0, and checks their numbers. It leaves the lexer where
 * the next batch, or the tolerant path, goes on. */
static inline MoveBatch gather(Simd simd, Quick *quick, Lexer *lexer, QuickRun *run, size_t wanted,
                               MoveBatch batch) {
    Carry carry = {0};
    const char *block = lexer->at;
    for (; block < lexer->end && batch.count < wanted; block += STRIDE) {
        BlockWords words =
            find_words(simd, quick, block, (size_t)(lexer->end - block), &carry, run);
        size_t offset = (size_t)(block - batch.text);
        for (; words.starts; words.starts &= words.starts - 1) {
            size_t start = mask_first(words.starts);
            size_t size = mask_first(words.gaps >> start);
            if (!take_word(quick, lexer, key_of(quick, block + start, size),
                           word_source(offset + start, size), &batch))
                return batch;
        }
    }
    stop_at_block(lexer, block, carry, &batch);
    return batch;
}

SIMD_VECTOR_FUNCTION static MoveBatch gather_with_vectors(Quick *quick, Lexer *lexer, QuickRun *run,
                                                          size_t wanted, MoveBatch batch) {
    return gather(SIMD_VECTOR, quick, lexer, run, wanted, batch);
}

SIMD_PORTABLE_FUNCTION static MoveBatch gather_portably(Quick *quick, Lexer *lexer, QuickRun *run,
                                                        size_t wanted, MoveBatch batch) {
    return gather(SIMD_PORTABLE, quick, lexer, run, wanted, batch);
}

#ifdef SIMD_HAS_AVX512
/* What follows a word that ends the batch is listed in vain, so a list is short. */
enum { LIST_BLOCKS = 16, LIST_SIZE = LIST_BLOCKS * STRIDE, USUAL_WORDS_IN_BLOCK = 24 };

typedef struct WordList {
    uint64_t keys[LIST_BLOCKS * MOST_WORDS_IN_BLOCK];
    MoveSource sources[LIST_BLOCKS * MOST_WORDS_IN_BLOCK];
} WordList;

/* Lists a block's words after the first `count`, and returns the new count. */
SIMD_AVX512_INLINE size_t list_words(const char *block, size_t offset, BlockWords words,
                                     WordList *list, size_t count) {
    /* A carry runs from each start to the gap after its word. */
    BlockPieces pieces = block_pieces(words.starts, (~words.gaps + words.starts) & words.gaps);
    for (size_t first = 0; first < USUAL_WORDS_IN_BLOCK; first += 8)
        pieces_store_words(&pieces, block, first, list->keys + count);
    if (UNLIKELY(mask_count(words.starts) > USUAL_WORDS_IN_BLOCK))
        pieces_store_words(&pieces, block, USUAL_WORDS_IN_BLOCK, list->keys + count);
    pieces_store_places(pieces, (uint32_t)offset, SOURCE_OFFSET_BITS, list->sources + count);
    return count + mask_count(words.starts);
}

/* As gather, and a fifth quicker: it lists the words of several blocks before it takes any. */
SIMD_AVX512_FUNCTION static MoveBatch gather_with_avx512(Quick *quick, Lexer *lexer, QuickRun *run,
                                                         size_t wanted, MoveBatch batch) {
    WordList list;
    Carry carry = {0};
    const char *block = lexer->at;
    while (block < lexer->end && batch.count < wanted) {
        const char *end = block + min_size((size_t)(lexer->end - block), LIST_SIZE);
        size_t count = 0;
        for (; block < end && batch.count + count < wanted; block += STRIDE) {
            BlockWords words =
                find_words(SIMD_AVX512, quick, block, (size_t)(lexer->end - block), &carry, run);
            count = list_words(block, (size_t)(block - batch.text), words, &list, count);
        }
        for (size_t i = 0; i < count; i++)
            if (!take_word(quick, lexer, list.keys[i], list.sources[i], &batch))
                return batch;
    }
    stop_at_block(lexer, block, carry, &batch);
    return batch;
}
#endif

static MoveBatch fill_batch(Simd simd, Quick *quick, Lexer *lexer, QuickRun *run, size_t wanted,
                            MoveBatch batch) {
#ifdef SIMD_HAS_AVX512
    if (simd == SIMD_AVX512)
        return gather_with_avx512(quick, lexer, run, wanted, batch);
#endif
    return simd == SIMD_VECTOR ? gather_with_vectors(quick, lexer, run, wanted, batch)
                               : gather_portably(quick, lexer, run, wanted, batch);
}

/* Returns how many of its moves were played. */
static size_t play_batch(Simd simd, Game *game, const MoveBatch *batch) {
    static const QuickMove end = {.form = QUICK_END};
    batch->moves[batch->count] = &end;
#ifdef SIMD_HAS_AVX512
    if (simd == SIMD_AVX512)
        return quick_mailbox_play(game, batch->moves);
#endif
    return quick_moves_play(simd, game, batch->moves);
}

void quick_play(Quick *quick, Game *game, Lexer *lexer, QuickRun *run) {
    size_t horizon = min_size(run->horizon, GAME_PLY_LIMIT - MOST_WORDS_IN_BLOCK);
    /* What has been stopped once is mostly stopped again soon, and then listing ahead loses. */
    bool resumes = lexer->at != lexer->start;
    Simd gatherer = quick->simd == SIMD_AVX512 && resumes ? SIMD_VECTOR : quick->simd;
    const QuickMove *moves[QUICK_BATCH];
    for (bool is_last = false; !is_last && game->plies < horizon;) {
        uint64_t number = game->final.move_number + (uint64_t)run->number_shift;
        number = number < QUICK_NUMBERS ? number : QUICK_NUMBERS;
        MoveBatch batch = {.moves = moves,
                           .numbers = &quick->numbers[2 * number + game->final.turn],
                           .text = game->text.data,
                           .trace = &game->trace[game->plies + 1]};
        batch = fill_batch(gatherer, quick, lexer, run,
                           min_size(horizon - game->plies, MOST_WANTED), batch);
        size_t played = batch.count > 0 ? play_batch(quick->simd, game, &batch) : 0;
        if (played < batch.count) {
            lexer->at = batch.text + source_offset(batch.trace[played].source);
            return;
        }
        is_last = batch.is_last;
    }
}
