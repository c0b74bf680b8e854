/* An index finds every game that has a key, at each size of partition and block. */
#include <stdlib.h>

#include "db/index/postings_write.h"
#include "support/scratch.h"
#include "support/test.h"

enum { RUNS = 3, GAMES = 2 * RUN_GAMES + 100, GAME_KEYS = 6, COMMON = 50 };

static PostingKey keys_of[GAMES][GAME_KEYS];

/* One key that all games have, a few dozen that many have, and the rest their own. Half of them
 * crowd into one partition. */
static void deal_keys(size_t games) {
    Random random = {games};
    for (size_t game = 0; game < games; game++) {
        for (size_t i = 0; i < GAME_KEYS; i++) {
            size_t choices = i == 0 ? 1 : i < 3 ? 40 : 1 << 24;
            PostingKey key =
                (PostingKey)((random_below(&random, choices) * GAME_KEYS + i) * 0x9E3779B1U);
            keys_of[game][i] = i % 2 ? key >> PARTITION_BITS : key;
        }
    }
}

static PostingRuns make_runs(const PostingsPlan *plan, PostingRun **items) {
    static RunKeys keys;
    static PostingKey room[RUN_GAMES * GAME_KEYS];
    PostingRuns runs = {items, 0};
    for (size_t game = 0; game < plan->games;) {
        keys = (RunKeys){.items = room};
        for (; game < plan->games && keys.games < RUN_GAMES; game++) {
            for (unsigned i = 0; i < GAME_KEYS; i++)
                room[keys.count++] =
                    plan->whole_keys ? keys_of[game][i] : key_with_reach(keys_of[game][i], i + 1);
            keys.ends[keys.games++] = (uint32_t)keys.count;
        }
        assert_true(posting_runs_put(runs, runs.count, &keys));
        runs.count++;
    }
    return runs;
}

static size_t postings_of(const CommonKeys *common, PostingKey key) {
    const KeyCount *keys = (const void *)common->keys.data;
    for (size_t i = 0; i < common->keys.size / sizeof *keys; i++)
        if (!((keys[i].key ^ key) >> (KEY_BITS - common->key_bits)))
            return keys[i].postings;
    return 0;
}

static void assert_list(Postings *postings, const PostingsPlan *plan, const CommonKeys *common,
                        PostingKey key) {
    Error error;
    PostingList list;
    GameWord found[GAMES / 64 + 1] = {0};
    GameWord bundles[GAMES / 64 + 1] = {0};
    assert_true(postings_find(postings, key, &list, &error));
    assert_true(postings_add_to(postings, list, found, &error));
    size_t count = 0;
    size_t common_count = postings_of(common, key);
    for (size_t i = 0; i < plan->games * GAME_KEYS; i++) {
        if ((keys_of[i / GAME_KEYS][i % GAME_KEYS] ^ key) >> (KEY_BITS - common->key_bits))
            continue;
        count++;
        game_set_add(bundles, i / GAME_KEYS >> plan->bundle_bits);
        assert_true(!common_count || !common->reach ||
                    common->reach[i / GAME_KEYS] > i % GAME_KEYS);
    }
    assert_int_equal(common_count, count >= COMMON ? count : 0);
    for (size_t game = 0; game < plan->games; game++)
        if (game_set_has(found, game) != game_set_has(bundles, game >> plan->bundle_bits))
            fail_msg("key %x, game %zu", (unsigned)key, game);
}

static void write_and_read(PostingsPlan plan) {
    Error error;
    plan.section = "keys";
    plan.common = COMMON;
    plan.threads = 3;
    deal_keys(plan.games);
    PostingRun *items[RUNS] = {0};
    PostingRuns runs = make_runs(&plan, items);
    Temporary *file = temporary_create(NULL, &error);
    SegmentWriter writer = {.store = store_create(file, &error)};
    CommonKeys common;
    assert_true(postings_write(&writer, &plan, runs, &common, &error));
    assert_true(store_publish(writer.store, text_of("catalog"), &error));

    Cursor in = cursor_of(buffer_text(&writer.sections));
    Section section = {.name = take_text(&in)};
    assert_int_equal(take_number(&in), 0);
    section.first = take_number(&in);
    section.blocks = take_number(&in);
    section.size = take_number(&in);
    section.parameter = take_number(&in);
    Segment segment = {.store = writer.store, .totals.games = plan.games};
    Postings postings = {0};
    assert_true(postings_open(&postings, &segment, section, &error));
    for (size_t i = 0; i < 60; i++)
        assert_list(&postings, &plan, &common,
                    keys_of[i * 997 % plan.games][i % GAME_KEYS] ^ (PostingKey)(i % 7 == 0) << 30);
    buffer_free(&postings.block);

    buffer_free(&writer.sections);
    buffer_free(&common.keys);
    free(common.reach);
    store_close(writer.store);
    temporary_remove(file);
    posting_runs_empty(runs);
}

static void lists_hold_the_bundles_of_their_keys(void **state) {
    (void)state;
    static const size_t sizes[] = {1, 70, RUN_GAMES, GAMES};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        write_and_read((PostingsPlan){.games = sizes[i], .block_postings = 4096, .bundle_bits = 5});
        write_and_read((PostingsPlan){.games = sizes[i], .block_postings = 999, .bundle_bits = 8});
        write_and_read((PostingsPlan){.games = sizes[i], .block_postings = 2});
        write_and_read(
            (PostingsPlan){.games = sizes[i], .block_postings = 300, .whole_keys = true});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(lists_hold_the_bundles_of_their_keys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
