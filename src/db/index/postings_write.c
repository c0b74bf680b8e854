#include "db/index/postings_write.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/jobs.h"
#include "base/simd_mask.h"

enum {
    /* More jobs would be so short that the one with the commonest key held up all the threads. */
    JOB_BITS_A_THREAD = 5,
    POSTING_BYTE_LIMIT = 32,
};

/* A job writes the blocks whose top `job_bits` are its number. A block is whole partitions. */
typedef struct PostingsWriter {
    SegmentWriter *writer;
    const PostingsPlan *plan;
    PostingRuns runs;
    unsigned key_bits;
    unsigned block_bits;
    unsigned job_bits;
    Simd simd;
    CommonKeys *common;
} PostingsWriter;

/* Where a key's postings and gaps start, and so where those of the key before end. */
typedef struct ListStart {
    uint32_t posting;
    uint32_t gap;
} ListStart;

typedef struct ListScratch {
    SortedPostings sorted; /* of one block */
    Buffer room;           /* for these two */
    ListStart *lists;
    uint32_t *gaps;
    Buffer block;
    Buffer keys;
    Reach *reach; /* by game, for the keys that this thread has met */
} ListScratch;

static void close_scratch(void *context, void *state) {
    const PostingsWriter *writing = context;
    ListScratch *scratch = state;
    Reach *whole = writing->common->reach;
    const Reach *part = scratch->reach;
    for (size_t game = 0, games = part ? writing->plan->games : 0; game < games; game++)
        whole[game] = whole[game] > part[game] ? whole[game] : part[game];
    free(scratch->reach);
    sorted_postings_free(&scratch->sorted);
    buffer_free(&scratch->room);
    buffer_free(&scratch->block);
    buffer_free(&scratch->keys);
}

/* Returns how many keys there are. Each posting is written down as if it began a list and a bundle,
 * and the next overwrites what it did not: no branch could guess. */
static inline size_t find_lists(const PostingsWriter *writing, ListScratch *scratch) {
    const Posting *postings = scratch->sorted.items;
    uint32_t count = (uint32_t)scratch->sorted.count;
    unsigned shift = 64 - writing->key_bits;
    unsigned bundle_bits = writing->plan->bundle_bits;
    ListStart *lists = scratch->lists;
    uint32_t *gaps = scratch->gaps;
    size_t keys = 0;
    uint32_t gap_count = 0;
    uint64_t last_key = UINT64_MAX;
    for (uint32_t i = 0, least = 0; i < count; i++) {
        uint64_t key = postings[i] >> shift;
        uint32_t bundle = posting_game(postings[i]) >> bundle_bits;
        uint32_t same_key = 0 - (uint32_t)(key == last_key);
        lists[keys] = (ListStart){i, gap_count};
        keys += same_key + 1;
        least &= same_key;
        gaps[gap_count] = bundle - least;
        gap_count += bundle >= least;
        least = bundle + 1;
        last_key = key;
    }
    lists[keys] = (ListStart){count, gap_count};
    return keys;
}

static inline void put_gaps(BitWriter *out, size_t bundles, const uint32_t *gaps, size_t count) {
    unsigned width = rice_width(bundles, count);
    put_gamma(out, count);
    if (UNLIKELY(count >= LONG_LIST)) {
        uint64_t size = count * (width + 1);
        for (size_t i = 0; i < count; i++)
            size += gaps[i] >> width;
        put_gamma(out, size);
    }
    for (size_t i = 0; i < count; i++)
        put_rice(out, gaps[i], width);
}

NOT_INLINED static void note_common(const PostingsWriter *writing, ListScratch *scratch,
                                    const Posting *list, size_t count) {
    unsigned dropped = KEY_BITS - writing->key_bits;
    KeyCount key = {posting_key(*list) >> dropped << dropped, (uint32_t)count};
    buffer_add_bytes(&scratch->keys, &key, sizeof key);
    Reach *reaches = scratch->reach;
    for (size_t i = 0; reaches && i < count; i++) {
        Reach *most = &reaches[posting_game(list[i])];
        Reach reach = (Reach)posting_key(list[i]);
        *most = *most > reach ? *most : reach;
    }
}

static inline void put_lists(const PostingsWriter *writing, ListScratch *scratch) {
    size_t keys = find_lists(writing, scratch);
    Buffer *block = &scratch->block;
    char *room = buffer_room(block, NUMBER_SIZE + (scratch->sorted.count + 1) * POSTING_BYTE_LIMIT);
    if (!room)
        return;
    BitWriter out = {.at = write_number(room, keys)};
    const Posting *postings = scratch->sorted.items;
    const uint32_t *gaps = scratch->gaps;
    unsigned shift = 64 - writing->key_bits;
    uint64_t range = UINT64_C(1) << (writing->key_bits - writing->block_bits);
    unsigned width = rice_width(range, keys);
    size_t bundles = bundle_count(writing->plan->games, writing->plan->bundle_bits);
    uint32_t common = writing->plan->common;
    uint64_t least = 0;
    for (const ListStart *list = scratch->lists, *end = list + keys; list < end; list++) {
        ListStart start = list[0];
        ListStart next = list[1];
        uint64_t key = (postings[start.posting] >> shift) & (range - 1);
        put_rice(&out, key - least, width);
        least = key + 1;
        /* Most lists have one bundle, and a constant count makes short work of them. */
        if (LIKELY(next.gap - start.gap == 1))
            put_gaps(&out, bundles, gaps + start.gap, 1);
        else
            put_gaps(&out, bundles, gaps + start.gap, next.gap - start.gap);
        if (UNLIKELY(next.posting - start.posting >= common))
            note_common(writing, scratch, postings + start.posting, next.posting - start.posting);
    }
    block->size = (size_t)(end_bits(&out) - block->data);
}

/* No vectors are used here, but the instructions for bits that come with them are. */
SIMD_VECTOR_FUNCTION static void put_lists_with_vectors(const PostingsWriter *writing,
                                                        ListScratch *scratch) {
    put_lists(writing, scratch);
}

static bool put_block(const PostingsWriter *writing, size_t block, ListScratch *scratch,
                      Buffer *out) {
    size_t partitions = (size_t)PARTITION_COUNT >> writing->block_bits;
    scratch->sorted.count = 0;
    for (size_t i = block * partitions; i < (block + 1) * partitions; i++)
        if (!sorted_postings_add(&scratch->sorted, writing->runs, i, writing->key_bits))
            return false;
    size_t most = scratch->sorted.count + 1;
    scratch->lists =
        (void *)buffer_room(&scratch->room, most * (sizeof(ListStart) + sizeof(uint32_t)));
    if (!scratch->lists)
        return false;
    scratch->gaps = (void *)(scratch->lists + most);
    buffer_clear(&scratch->block);
    if (writing->simd >= SIMD_VECTOR)
        put_lists_with_vectors(writing, scratch);
    else
        put_lists(writing, scratch);
    put_buffer(out, &scratch->block);
    return true;
}

/* Gives each block as a text, and then the common keys. */
static bool write_job(void *context, size_t job, void *state, Buffer *out, Error *error) {
    const PostingsWriter *writing = context;
    ListScratch *scratch = state;
    if (writing->common->reach && !scratch->reach &&
        !(scratch->reach = calloc(writing->plan->games, sizeof *scratch->reach)))
        return error_memory(error);
    buffer_clear(&scratch->keys);
    size_t blocks = (size_t)1 << (writing->block_bits - writing->job_bits);
    for (size_t block = job * blocks; block < (job + 1) * blocks; block++)
        if (!put_block(writing, block, scratch, out))
            return error_memory(error);
    put_buffer(out, &scratch->keys);
    return true;
}

static bool finish_job(void *context, Text out, Error *error) {
    const PostingsWriter *writing = context;
    Cursor in = cursor_of(out);
    Text text = take_text(&in);
    for (; cursor_left(&in); text = take_text(&in))
        if (!segment_add_block(writing->writer, text, error))
            return false;
    buffer_add_text(&writing->common->keys, text);
    return buffer_check(&writing->common->keys, error);
}

static unsigned choose_key_bits(const PostingsPlan *plan, size_t postings) {
    /* With about as many keys as postings, every other look-up meets a bundle too many. */
    size_t wanted = max_size(floor_log2(postings + 1) + 1, PARTITION_BITS);
    return plan->whole_keys ? KEY_BITS : (unsigned)min_size(wanted, KEY_BITS - REACH_BITS);
}

bool postings_write(SegmentWriter *writer, const PostingsPlan *plan, PostingRuns runs,
                    CommonKeys *common, Error *error) {
    size_t count = posting_runs_total(runs);
    PostingsWriter writing = {
        writer, plan, runs, .key_bits = choose_key_bits(plan, count), .simd = simd_choose(),
        common};
    writing.block_bits =
        (unsigned)min_size(floor_log2(count / plan->block_postings + 1), PARTITION_BITS);
    writing.job_bits =
        (unsigned)min_size(writing.block_bits, floor_log2(plan->threads) + JOB_BITS_A_THREAD);
    *common = (CommonKeys){.key_bits = writing.key_bits};
    if (!plan->whole_keys && !(common->reach = calloc(plan->games, sizeof *common->reach)))
        return error_memory(error);
    Jobs jobs = {
        &writing,  (size_t)1 << writing.job_bits, sizeof(ListScratch), close_scratch, write_job,
        finish_job};
    if (!jobs_run(&jobs, plan->threads, error))
        return false;
    segment_end_section(writer, plan->section,
                        (uint64_t)plan->common << 16 | plan->bundle_bits << 8 | writing.key_bits);
    return true;
}
