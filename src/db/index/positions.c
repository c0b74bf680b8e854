#include "db/index/positions.h"

#include "db/index/draft.h"

#define SECTION_PAWNS "pawns"
#define SECTION_PLACEMENTS "placements"

enum {
    FILTER_SPARE_BITS = 6, /* one key in 64 passes by chance, and the filter stays in the cache */
    BLOCK_POSTINGS = 8192,
};

static bool replace_filter(CommonFilter *filter, const CommonKeys *common) {
    size_t count = common->keys.size / sizeof(KeyCount);
    unsigned bits = (unsigned)min_size(common->key_bits, floor_log2(count + 1) + FILTER_SPARE_BITS);
    free(filter->bits);
    free(filter->reach);
    *filter = (CommonFilter){calloc(game_set_words((size_t)1 << bits), sizeof(GameWord)),
                             KEY_BITS - bits, common->reach};
    const KeyCount *keys = (const void *)common->keys.data;
    for (size_t i = 0; filter->bits && i < count; i++)
        game_set_add(filter->bits, keys[i].key >> filter->shift);
    return filter->bits != NULL;
}

/* Leaves in the draft a filter of the keys that `threshold` games have. */
static bool write_section(SegmentDraft *draft, SegmentWriter *writer, const char *section,
                          uint32_t threshold, Error *error) {
    PostingsPlan plan = {.section = section,
                         .games = draft->count,
                         .block_postings = BLOCK_POSTINGS,
                         .common = threshold,
                         .bundle_bits = draft->thresholds.bundle_bits,
                         .threads = draft->threads};
    CommonKeys common = {0};
    bool written = postings_write(writer, &plan, draft->positions, &common, error);
    bool filtered = replace_filter(&draft->filter, &common);
    buffer_free(&common.keys);
    return written && (filtered || error_memory(error));
}

static bool build(SegmentDraft *draft, SegmentWriter *writer, Error *error) {
    return draft_replay(draft, error) &&
           write_section(draft, writer, SECTION_PAWNS, draft->thresholds.common_pawns, error) &&
           draft_replay_placements(draft, error) &&
           write_section(draft, writer, SECTION_PLACEMENTS, draft->thresholds.popular, error);
}

static bool find(const Segment *segment, KeyPair keys, bool has_placement, GameWord **possible,
                 Error *error) {
    Section pawns = segment_section(segment, SECTION_PAWNS);
    Section placements = segment_section(segment, SECTION_PLACEMENTS);
    *possible = NULL;
    if (!pawns.blocks)
        return true;
    Postings postings = {0};
    PostingList list;
    bool found = postings_open(&postings, segment, pawns, error) &&
                 postings_find(&postings, pawns_key(keys), &list, error);
    if (found && has_placement && placements.blocks && list.count >= postings.common)
        found = postings_open(&postings, segment, placements, error) &&
                postings_find(&postings, placement_key(keys), &list, error);
    found = found && planner_make_set(&(Planner){.segment = segment, .error = error}, possible) &&
            postings_add_to(&postings, list, *possible, error);
    buffer_free(&postings.block);
    return found;
}

static bool plan(const Planner *planner, const Node *node, Candidates *candidates) {
    if (planner->options->variations || (node->kind != NODE_POSITION && node->kind != NODE_PAWNS))
        return true;
    KeyPair keys = node->kind == NODE_POSITION ? position_keys(node->position.board)
                                               : pieces_keys(WHITE, PAWN, node->pawns[WHITE]) ^
                                                     pieces_keys(BLACK, PAWN, node->pawns[BLACK]);
    return find(planner->segment, keys, node->kind == NODE_POSITION, &candidates->possible,
                planner->error);
}

static bool owns(Text name) {
    return text_is(name, SECTION_PAWNS) || text_is(name, SECTION_PLACEMENTS);
}

const IndexKind position_index = {"positions", build, plan, postings_verify, .owns = owns};
