#include "db/postings.h"

#include <stdlib.h>

#include "base/array.h"
#include "db/jobs.h"

enum { DIGIT_BITS = 12, POSTING_BYTE_LIMIT = 32 };

static size_t partition_of(Posting posting) {
    return (size_t)(posting >> (64 - PARTITION_BITS));
}

static size_t game_of(Posting posting) {
    return (uint32_t)posting >> POSTING_GAME_SHIFT;
}

bool posting_run_fill(PostingRun *run, const Posting *postings, size_t count, Error *error) {
    *run = (PostingRun){.postings = malloc(max_size(count, 1) * sizeof *postings)};
    if (!run->postings)
        return error_memory(error);
    for (size_t i = 0; i < count; i++)
        run->starts[partition_of(postings[i]) + 1]++;
    uint32_t next[PARTITION_COUNT];
    for (size_t i = 0; i < PARTITION_COUNT; i++) {
        next[i] = run->starts[i];
        run->starts[i + 1] += run->starts[i];
    }
    for (size_t i = 0; i < count; i++)
        run->postings[next[partition_of(postings[i])]++] = postings[i];
    return true;
}

/* A job sorts and writes the postings whose top `job_bits` are its number. */
typedef struct Writing {
    SegmentWriter *writer;
    const PostingsPlan *plan;
    const PostingRun *runs;
    size_t run_count;
    unsigned key_bits;
    unsigned block_bits;
    unsigned job_bits;
    CommonKeys *common;
} Writing;

typedef struct Scratch {
    Posting *sorted;
    Posting *spare;
    size_t sorted_capacity;
    size_t spare_capacity;
    Buffer block;
    Buffer blocks;
    Buffer keys;
    Buffer reaches; /* the low halves of the postings with common keys */
} Scratch;

static void free_scratch(void *state) {
    Scratch *scratch = state;
    free(scratch->sorted);
    free(scratch->spare);
    buffer_free(&scratch->block);
    buffer_free(&scratch->blocks);
    buffer_free(&scratch->keys);
    buffer_free(&scratch->reaches);
}

static bool reserve(Posting **postings, size_t *capacity, size_t count) {
    Posting *grown = array_grow(*postings, capacity, count + 1, sizeof *grown);
    if (grown)
        *postings = grown;
    return grown != NULL;
}

static bool gather(const Writing *writing, size_t job, Scratch *scratch, size_t *count) {
    size_t width = PARTITION_COUNT >> writing->job_bits;
    *count = 0;
    for (size_t i = 0; i < writing->run_count; i++) {
        const PostingRun *run = &writing->runs[i];
        size_t start = run->starts[job * width];
        size_t size = run->starts[(job + 1) * width] - start;
        if (!reserve(&scratch->sorted, &scratch->sorted_capacity, *count + size))
            return false;
        memcpy(scratch->sorted + *count, run->postings + start, size * sizeof(Posting));
        *count += size;
    }
    return reserve(&scratch->spare, &scratch->spare_capacity, *count);
}

static void sort_by_digit(const Posting *from, Posting *to, size_t count, unsigned shift) {
    uint32_t next[1 << DIGIT_BITS] = {0};
    for (size_t i = 0; i < count; i++)
        next[(from[i] >> shift) % COUNT_OF(next)]++;
    for (uint32_t digit = 0, start = 0; digit < COUNT_OF(next); digit++) {
        uint32_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[next[(from[i] >> shift) % COUNT_OF(next)]++] = from[i];
}

/* Leaves one posting for each key and game, the last. The sort is stable, so games stay in order.
 */
static size_t sort_postings(const Writing *writing, Scratch *scratch, size_t count) {
    Posting *from = scratch->sorted;
    Posting *to = scratch->spare;
    for (unsigned bit = 64 - writing->key_bits; bit < 64 - writing->job_bits; bit += DIGIT_BITS) {
        sort_by_digit(from, to, count, bit);
        Posting *sorted = to;
        to = from;
        from = sorted;
    }
    Posting identity = ~(UINT64_MAX >> writing->key_bits) | (uint32_t)(~0U << POSTING_GAME_SHIFT);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        scratch->sorted[kept] = from[i];
        kept += i + 1 == count || ((from[i] ^ from[i + 1]) & identity);
    }
    return kept;
}

static void put_list(BitWriter *out, const PostingsPlan *plan, const Posting *list, size_t games,
                     Posting *gaps) {
    size_t count = 0;
    for (size_t i = 0, least = 0; i < games; i++) {
        size_t bundle = game_of(list[i]) >> plan->bundle_bits;
        gaps[count] = bundle - least;
        count += bundle >= least;
        least = bundle + 1;
    }
    unsigned width = rice_width(bundle_count(plan->games, plan->bundle_bits), count);
    put_gamma(out, count);
    if (count >= LONG_LIST) {
        uint64_t size = count * (width + 1);
        for (size_t i = 0; i < count; i++)
            size += gaps[i] >> width;
        put_gamma(out, size);
    }
    for (size_t i = 0; i < count; i++)
        put_rice(out, gaps[i], width);
}

static void note_common(const Writing *writing, Scratch *scratch, const Posting *list,
                        size_t count) {
    Posting kept = *list & ~(UINT64_MAX >> writing->key_bits);
    KeyCount key = {(Key)(kept >> KEY_BITS), (uint32_t)count};
    buffer_add_bytes(&scratch->keys, &key, sizeof key);
    char *room =
        writing->plan->whole_keys ? NULL : buffer_room(&scratch->reaches, count * sizeof(uint32_t));
    for (size_t i = 0; room && i < count; i++)
        memcpy(room + i * sizeof(uint32_t), &(uint32_t){(uint32_t)list[i]}, sizeof(uint32_t));
    scratch->reaches.size += room ? count * sizeof(uint32_t) : 0;
}

static void put_block(const Writing *writing, Scratch *scratch, const Posting *postings,
                      size_t count) {
    unsigned shift = 64 - writing->key_bits;
    uint64_t range = UINT64_C(1) << (writing->key_bits - writing->block_bits);
    size_t keys = count > 0;
    for (size_t i = 1; i < count; i++)
        keys += postings[i] >> shift != postings[i - 1] >> shift;
    Buffer *block = &scratch->block;
    buffer_clear(block);
    put_number(block, keys);
    BitWriter out = {.at = buffer_room(block, (count + 1) * POSTING_BYTE_LIMIT)};
    unsigned width = rice_width(range, keys);
    uint64_t least = 0;
    for (size_t start = 0, end = 0; out.at && start < count; start = end) {
        while (end < count && postings[end] >> shift == postings[start] >> shift)
            end++;
        uint64_t key = (postings[start] >> shift) & (range - 1);
        put_rice(&out, key - least, width);
        least = key + 1;
        put_list(&out, writing->plan, postings + start, end - start, scratch->spare);
        if (end - start >= writing->plan->common)
            note_common(writing, scratch, postings + start, end - start);
    }
    if (out.at)
        block->size = (size_t)(end_bits(&out) - block->data);
    put_buffer(&scratch->blocks, block);
}

static bool write_job(void *context, size_t job, void *state, Buffer *out, Error *error) {
    const Writing *writing = context;
    Scratch *scratch = state;
    size_t count = 0;
    if (!gather(writing, job, scratch, &count))
        return error_memory(error);
    count = sort_postings(writing, scratch, count);
    size_t blocks = (size_t)1 << (writing->block_bits - writing->job_bits);
    size_t end = 0;
    for (size_t block = job * blocks; block < (job + 1) * blocks; block++) {
        size_t start = end;
        while (end < count && scratch->sorted[end] >> 1 >> (63 - writing->block_bits) == block)
            end++;
        put_block(writing, scratch, scratch->sorted + start, end - start);
    }
    Buffer *results[] = {&scratch->blocks, &scratch->keys, &scratch->reaches};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        put_buffer(out, results[i]);
        buffer_clear(results[i]);
    }
    return true;
}

static bool finish_job(void *context, Text out, Error *error) {
    const Writing *writing = context;
    Cursor in = cursor_of(out);
    Text blocks = take_text(&in);
    buffer_add_text(&writing->common->keys, take_text(&in));
    Text reaches = take_text(&in);
    for (size_t at = 0; at < reaches.size; at += sizeof(uint32_t)) {
        uint32_t posting;
        memcpy(&posting, reaches.data + at, sizeof posting);
        uint16_t *reach = &writing->common->reach[game_of(posting)];
        size_t ply = posting & POSTING_LAST_PLY;
        *reach = (uint16_t)max_size(*reach, ply < POSTING_LAST_PLY ? ply : UINT16_MAX);
    }
    return buffer_check(&writing->common->keys, error) &&
           segment_add_blocks(writing->writer, blocks, error);
}

bool postings_write(SegmentWriter *writer, const PostingsPlan *plan, PostingRun *runs,
                    size_t run_count, CommonKeys *common, Error *error) {
    size_t count = 1;
    for (size_t i = 0; i < run_count; i++)
        count += runs[i].starts[PARTITION_COUNT];
    /* With about as many keys as postings, every other look-up meets a bundle too many. */
    size_t wanted_bits = plan->whole_keys ? KEY_BITS : floor_log2(count) + 1;
    Writing writing = {.writer = writer, .plan = plan, .runs = runs, .run_count = run_count};
    writing.key_bits = (unsigned)min_size(max_size(wanted_bits, PARTITION_BITS), KEY_BITS);
    writing.block_bits = floor_log2(count / plan->block_postings + 1);
    writing.job_bits = (unsigned)min_size(writing.block_bits, PARTITION_BITS);
    writing.common = common;
    *common = (CommonKeys){.key_bits = writing.key_bits};
    if (!plan->whole_keys)
        common->reach = calloc(plan->games, sizeof *common->reach);
    Jobs jobs = {&writing,  (size_t)1 << writing.job_bits, sizeof(Scratch), free_scratch, write_job,
                 finish_job};
    bool written = plan->whole_keys || common->reach ? jobs_run(&jobs, plan->threads, error)
                                                     : error_memory(error);
    segment_end_section(writer, plan->section,
                        (uint64_t)plan->common << 16 | plan->bundle_bits << 8 | writing.key_bits);
    for (size_t i = 0; i < run_count; i++) {
        free(runs[i].postings);
        runs[i].postings = NULL;
    }
    return written;
}
