#include "db/index/posting_run.h"

#include <stdlib.h>

#include "base/array.h"

enum {
    REST_BITS = KEY_BITS - PARTITION_BITS,
    DIGIT_BITS_LIMIT = 13,
    FEW_POSTINGS = 48, /* quicker to sort by insertion than to clear the counters for */
};

/* Turns how many have each digit into where the first of them belongs. */
static void counts_to_starts(uint32_t *counts, size_t digits) {
    uint32_t start = 0;
    for (size_t digit = 0; digit < digits; digit++) {
        uint32_t count = counts[digit];
        counts[digit] = start;
        start += count;
    }
}

static void fill_run(PostingRun *run, const RunKeys *keys) {
    /* Each entry moves from the start of its partition to the end, which is the next one's start.
     */
    uint32_t *next = run->starts + 1;
    memset(run->starts, 0, sizeof run->starts);
    const PostingKey *items = keys->items;
    for (size_t i = 0, count = keys->count; i < count; i++)
        next[items[i] >> REST_BITS]++;
    counts_to_starts(next, PARTITION_COUNT);
    size_t at = 0;
    for (uint32_t game = 0; game < keys->games; game++) {
        for (size_t end = keys->ends[game]; at < end; at++) {
            PostingKey key = items[at];
            run->postings[next[key >> REST_BITS]++] = key << PARTITION_BITS | game;
        }
    }
}

bool posting_runs_put(PostingRuns runs, size_t number, const RunKeys *keys) {
    free(runs.items[number]);
    PostingRun *run = runs.items[number] = malloc(sizeof *run + keys->count * sizeof(RunPosting));
    if (run)
        fill_run(run, keys);
    return run != NULL;
}

void posting_runs_empty(PostingRuns runs) {
    for (size_t i = 0; i < runs.count; i++) {
        free(runs.items[i]);
        runs.items[i] = NULL;
    }
}

size_t posting_runs_total(PostingRuns runs) {
    size_t total = 0;
    for (size_t i = 0; i < runs.count; i++)
        total += runs.items[i]->starts[PARTITION_COUNT];
    return total;
}

void sorted_postings_free(SortedPostings *sorted) {
    free(sorted->items);
    buffer_free(&sorted->spare);
    *sorted = (SortedPostings){0};
}

/* The pieces lie too far apart for the processor to foresee them, so this asks for each. */
static size_t count_and_fetch(PostingRuns runs, size_t partition) {
    size_t count = 0;
    for (size_t i = 0; i < runs.count; i++) {
        const PostingRun *run = runs.items[i];
        __builtin_prefetch(&run->postings[run->starts[partition]]);
        __builtin_prefetch(
            &run->postings[(run->starts[partition] + run->starts[partition + 1]) / 2]);
        __builtin_prefetch(&run->postings[run->starts[partition + 1]]);
        count += run->starts[partition + 1] - run->starts[partition];
    }
    return count;
}

/* Also counts how many have each top digit, which costs nothing while it waits for memory. */
static inline void gather(PostingRuns runs, size_t partition, Posting *out, unsigned bits,
                          uint32_t *counts) {
    for (size_t i = 0; i < runs.count; i++) {
        const PostingRun *run = runs.items[i];
        Posting base = (Posting)partition << (KEY_BITS + REST_BITS) | i * RUN_GAMES;
        const RunPosting *end = &run->postings[run->starts[partition + 1]];
        for (const RunPosting *at = &run->postings[run->starts[partition]]; at < end; at++) {
            Posting posting = *at;
            counts[posting >> (KEY_BITS - bits)]++;
            *out++ = base | posting / RUN_GAMES << KEY_BITS | posting % RUN_GAMES;
        }
    }
}

static void sort_by_insertion(Posting *postings, size_t count, unsigned shift) {
    for (size_t i = 1; i < count; i++) {
        Posting posting = postings[i];
        size_t at = i;
        for (; at > 0 && postings[at - 1] >> shift > posting >> shift; at--)
            postings[at] = postings[at - 1];
        postings[at] = posting;
    }
}

/* Where a digit lies in a posting. */
typedef struct Digit {
    unsigned shift;
    unsigned bits;
} Digit;

static inline size_t digit_of(Posting posting, Digit digit) {
    return posting >> digit.shift & (((size_t)1 << digit.bits) - 1);
}

/* `next` comes with how many have each digit. */
static inline void scatter(const Posting *from, Posting *to, size_t count, Digit digit,
                           uint32_t *next) {
    counts_to_starts(next, (size_t)1 << digit.bits);
    for (size_t i = 0; i < count; i++)
        to[next[digit_of(from[i], digit)]++] = from[i];
}

static void sort_by_digit(const Posting *from, Posting *to, size_t count, Digit digit) {
    uint32_t counts[1 << DIGIT_BITS_LIMIT];
    memset(counts, 0, sizeof *counts << digit.bits);
    for (size_t i = 0; i < count; i++)
        counts[digit_of(from[i], digit)]++;
    scatter(from, to, count, digit, counts);
}

static void gather_by_top_digit(PostingRuns runs, size_t partition, unsigned bits, Posting *spare,
                                Posting *out, size_t count) {
    uint32_t counts[1 << DIGIT_BITS_LIMIT];
    memset(counts, 0, sizeof *counts << bits);
    gather(runs, partition, spare, bits, counts);
    scatter(spare, out, count, (Digit){KEY_BITS + REST_BITS - bits, bits}, counts);
}

static bool is_sorted(const Posting *postings, size_t count) {
    bool falls = false;
    for (size_t i = 1; i < count; i++)
        falls |= posting_key(postings[i]) < posting_key(postings[i - 1]);
    return !falls;
}

bool sorted_postings_add(SortedPostings *sorted, PostingRuns runs, size_t partition,
                         unsigned key_bits) {
    size_t count = count_and_fetch(runs, partition);
    Posting *items =
        array_grow(sorted->items, &sorted->capacity, sorted->count + count, sizeof *items);
    if (!items)
        return false;
    sorted->items = items;
    Posting *spare = (void *)buffer_room(&sorted->spare, count * sizeof *spare);
    if (!spare)
        return false;
    Posting *out = sorted->items + sorted->count;
    sorted->count += count;
    unsigned shift = 64 - key_bits;
    unsigned bits = key_bits - PARTITION_BITS;
    if (count <= FEW_POSTINGS) {
        gather(runs, partition, out, 0, &(uint32_t){0});
        sort_by_insertion(out, count, shift);
        return true;
    }
    /* Only whole keys have more than one digit, and so few are distinct that the top one mostly
     * tells them apart. */
    gather_by_top_digit(runs, partition, (unsigned)min_size(bits, DIGIT_BITS_LIMIT), spare, out,
                        count);
    if (bits > DIGIT_BITS_LIMIT && !is_sorted(out, count)) {
        sort_by_digit(out, spare, count, (Digit){shift, bits / 2});
        sort_by_digit(spare, out, count, (Digit){shift + bits / 2, bits - bits / 2});
    }
    return true;
}
