#include "db/index/material.h"

#include "db/index/draft.h"

#define SECTION_MATERIAL "material"
#define SECTION_MATERIAL_KEYS "material-keys"

enum {
    BLOCK_POSTINGS = 16384, /* these lists are long, and a search wants many */
    WEAK_CONDITION = 4,     /* past so many postings for each game, reading the games is quicker */
};

static bool build(SegmentDraft *draft, SegmentWriter *writer, Error *error) {
    if (!draft_replay(draft, error))
        return false;
    PostingsPlan plan = {.section = SECTION_MATERIAL,
                         .games = draft->count,
                         .block_postings = BLOCK_POSTINGS,
                         .common = 1,
                         .whole_keys = true,
                         .threads = draft->threads};
    CommonKeys common = {0};
    bool written = postings_write(writer, &plan, draft->material, &common, error);
    posting_runs_empty(draft->material);
    Buffer block = {0};
    const KeyCount *keys = (const void *)common.keys.data;
    for (size_t i = 0; i < common.keys.size / sizeof *keys; i++) {
        put_number(&block, keys[i].key - (i ? keys[i - 1].key : 0));
        put_number(&block, keys[i].postings);
    }
    written = written && segment_add_section(writer, SECTION_MATERIAL_KEYS, &block, error);
    buffer_free(&block);
    buffer_free(&common.keys);
    return written;
}

static bool test_key(const Planner *planner, const Node *node, PostingKey key, Answer *answer) {
    MaterialCode code = material_code_of_key(key);
    unsigned men = material_code_men(code);
    *answer = material_code_is_known(code) ? ANSWER_NO : ANSWER_MAYBE;
    if (*answer == ANSWER_MAYBE || men < node->needs.least_men || men > node->needs.most_men)
        return true;
    Position position;
    material_code_set_out(code, &position);
    bool holds = false;
    bool tested = matcher_test_position(planner->matcher, node, &position, &holds, planner->error);
    return planner_answer(planner, tested, holds, answer);
}

typedef struct ChosenKey {
    PostingKey key;
    Answer answer;
} ChosenKey;

/* Lists the keys that may do, and counts their postings. */
static bool choose_keys(const Planner *planner, const Node *node, Cursor in, Buffer *chosen,
                        uint64_t *postings) {
    for (ChosenKey each = {0}; cursor_left(&in);) {
        each.key += (PostingKey)take_at_most(&in, UINT32_MAX - each.key);
        uint64_t games = take_at_most(&in, segment_games(planner->segment));
        if (!test_key(planner, node, each.key, &each.answer))
            return false;
        if (each.answer == ANSWER_NO)
            continue;
        buffer_add_bytes(chosen, &each, sizeof each);
        *postings += games;
    }
    return (!in.bad || error_damaged(planner->error, "an index is unreadable")) &&
           buffer_check(chosen, planner->error);
}

static bool add_lists(const Planner *planner, Postings *postings, Text keys,
                      Candidates *candidates) {
    if (postings->key_bits != KEY_BITS || postings->bundle_bits != 0)
        return error_damaged(planner->error, "its lists of material are not exact");
    if (!planner_make_set(planner, &candidates->possible) ||
        !planner_make_set(planner, &candidates->certain))
        return false;
    const ChosenKey *chosen = (const void *)keys.data;
    for (size_t i = 0; i < keys.size / sizeof *chosen; i++) {
        GameWord *set = chosen[i].answer == ANSWER_YES ? candidates->certain : candidates->possible;
        PostingList list;
        if (!postings_find(postings, chosen[i].key, &list, planner->error) ||
            !postings_add_to(postings, list, set, planner->error))
            return false;
    }
    for (size_t i = 0; i < game_set_words(segment_games(planner->segment)); i++)
        candidates->possible[i] |= candidates->certain[i];
    return true;
}

static bool plan(const Planner *planner, const Node *node, Candidates *candidates) {
    const Segment *segment = planner->segment;
    if (node->reads != READS_MATERIAL || planner->options->variations)
        return true;
    Section keys = segment_section(segment, SECTION_MATERIAL_KEYS);
    Section lists = segment_section(segment, SECTION_MATERIAL);
    if (!keys.blocks || !lists.blocks)
        return true;
    Buffer block = {0};
    Buffer chosen = {0};
    Postings postings = {0};
    uint64_t count = 0;
    bool planned = store_read(segment->store, keys.first, &block, planner->error) &&
                   choose_keys(planner, node, cursor_of(buffer_text(&block)), &chosen, &count);
    if (planned && count <= WEAK_CONDITION * segment_games(segment))
        planned = postings_open(&postings, segment, lists, planner->error) &&
                  add_lists(planner, &postings, buffer_text(&chosen), candidates);
    buffer_free(&block);
    buffer_free(&chosen);
    buffer_free(&postings.block);
    return planned;
}

static bool verify(const Segment *segment, Section section, Error *error) {
    return !text_is(section.name, SECTION_MATERIAL) || postings_verify(segment, section, error);
}

static bool owns(Text name) {
    return text_is(name, SECTION_MATERIAL) || text_is(name, SECTION_MATERIAL_KEYS);
}

const IndexKind material_index = {"material", build, plan, verify, .owns = owns};
