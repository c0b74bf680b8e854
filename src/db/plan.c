#include "db/plan.h"

#include <stdlib.h>

#include "db/column.h"
#include "db/keys.h"

enum {
    /* With no more than one game in so many left, reading them costs less than a column does. */
    FEW_GAMES = 16384,
    /* Past so many postings for each game, a condition on material is too weak to look up. */
    WEAK_MATERIAL = 4,
};

typedef struct Planner {
    Store *store;
    const Segment *segment;
    Matcher *matcher;
    Shortcuts shortcuts;
    size_t games;
    size_t words;
    Postings postings;
    Buffer material_keys;
    Error *error;
} Planner;

void prospects_free(Prospects *prospects) {
    free(prospects->possible);
    free(prospects->certain);
    *prospects = (Prospects){0};
}

static bool make_set(const Planner *planner, GameWord **set) {
    *set = calloc(planner->words, sizeof **set);
    return *set || error_memory(planner->error);
}

static bool make_sets(const Planner *planner, Prospects *prospects) {
    return make_set(planner, &prospects->possible) && make_set(planner, &prospects->certain);
}

static bool open_postings(Planner *planner, Section section) {
    return postings_open(&planner->postings, planner->store, planner->segment, section,
                         planner->error);
}

static bool add_list(const Planner *planner, PostingList list, GameWord *set) {
    return postings_add_to(&planner->postings, list, set, planner->error);
}

/* A list holds some games too many, so none is certain. */
static bool plan_keys(Planner *planner, KeyPair keys, bool has_placement, Prospects *prospects) {
    Section pawns = segment_section(planner->segment, SECTION_PAWNS);
    Section placements = segment_section(planner->segment, SECTION_PLACEMENTS);
    if (!(planner->shortcuts & SHORTCUT_POSITIONS) || !pawns.blocks)
        return true;
    PostingList list;
    if (!open_postings(planner, pawns) ||
        !postings_find(&planner->postings, pawns_key(keys), &list, planner->error))
        return false;
    if (has_placement && placements.blocks && list.count >= planner->postings.common &&
        !(open_postings(planner, placements) &&
          postings_find(&planner->postings, placement_key(keys), &list, planner->error)))
        return false;
    return make_set(planner, &prospects->possible) && add_list(planner, list, prospects->possible);
}

/* A test that fails, as a regular expression can, is left to fail on a game that needs it. */
static bool answer_of(bool tested, bool holds, Answer *answer, const Error *error) {
    *answer = holds ? ANSWER_YES : ANSWER_NO;
    if (!tested)
        *answer = ANSWER_MAYBE;
    return tested || error->kind != ERROR_MEMORY;
}

static bool is_material(const Node *node) {
    return node->reads == READS_MATERIAL;
}

/* Whether all the conditions on material alone among `nodes` hold for this key. */
static bool test_census(const Planner *planner, const Node *const *nodes, size_t count, Key key,
                        Answer *answer) {
    Census census = census_of_key(key);
    *answer = census_is_known(census) ? ANSWER_YES : ANSWER_MAYBE;
    unsigned men = census_men(census);
    for (size_t i = 0; i < count && *answer == ANSWER_YES; i++)
        if (is_material(nodes[i]) &&
            (men < nodes[i]->needs.least_men || men > nodes[i]->needs.most_men))
            *answer = ANSWER_NO;
    Position position;
    if (*answer == ANSWER_YES)
        census_set_out(census, &position);
    for (size_t i = 0; i < count && *answer == ANSWER_YES; i++) {
        bool holds = true;
        bool tested =
            !is_material(nodes[i]) ||
            matcher_test_position(planner->matcher, nodes[i], &position, &holds, planner->error);
        if (!answer_of(tested, holds, answer, planner->error))
            return false;
    }
    return true;
}

typedef struct Chosen {
    Key key;
    Answer answer;
} Chosen;

/* Lists the keys that may do, and counts their postings. */
static bool choose_keys(Planner *planner, const Node *const *nodes, size_t count, Buffer *chosen,
                        uint64_t *postings) {
    Cursor in = cursor_of(buffer_text(&planner->material_keys));
    for (Chosen each = {0}; cursor_left(&in);) {
        each.key += (Key)take_at_most(&in, UINT32_MAX - each.key);
        uint64_t games = take_at_most(&in, planner->games);
        if (!test_census(planner, nodes, count, each.key, &each.answer))
            return false;
        if (each.answer == ANSWER_NO)
            continue;
        buffer_add_bytes(chosen, &each, sizeof each);
        *postings += games;
    }
    return (!in.bad || error_damaged(planner->error, "an index is unreadable")) &&
           buffer_check(chosen, planner->error);
}

static bool add_keys(Planner *planner, const Chosen *chosen, size_t count, Prospects *prospects) {
    for (size_t i = 0; i < count; i++) {
        PostingList list;
        if (!postings_find(&planner->postings, chosen[i].key, &list, planner->error) ||
            !add_list(planner, list,
                      chosen[i].answer == ANSWER_YES ? prospects->certain : prospects->possible))
            return false;
    }
    for (size_t i = 0; i < planner->words; i++)
        prospects->possible[i] |= prospects->certain[i];
    return true;
}

/* For the conditions on material among `nodes`, which must hold at one position. */
static bool plan_material(Planner *planner, const Node *const *nodes, size_t count,
                          Prospects *prospects) {
    Section keys = segment_section(planner->segment, SECTION_MATERIAL_KEYS);
    Section lists = segment_section(planner->segment, SECTION_MATERIAL);
    if (!(planner->shortcuts & SHORTCUT_MATERIAL) || !keys.blocks || !lists.blocks)
        return true;
    if (!planner->material_keys.size &&
        !store_read(planner->store, keys.first, &planner->material_keys, planner->error))
        return false;
    Buffer chosen = {0};
    uint64_t postings = 0;
    bool planned = choose_keys(planner, nodes, count, &chosen, &postings);
    if (planned && postings <= WEAK_MATERIAL * planner->games)
        planned =
            open_postings(planner, lists) && make_sets(planner, prospects) &&
            add_keys(planner, (const void *)chosen.data, chosen.size / sizeof(Chosen), prospects);
    buffer_free(&chosen);
    return planned;
}

typedef struct TagQuestion {
    Matcher *matcher;
    const Node *node;
} TagQuestion;

static bool ask_tag(void *context, Text value, Answer *answer, Error *error) {
    const TagQuestion *question = context;
    bool holds = false;
    bool tested = matcher_test_tag(question->matcher, question->node, value, &holds, error);
    return answer_of(tested, holds, answer, error);
}

static bool plan_tag(const Planner *planner, const Node *node, Prospects *prospects) {
    Section section = column_section(planner->segment, node->only_tag->tag.id);
    if (!(planner->shortcuts & SHORTCUT_COLUMNS) || !section.blocks)
        return true;
    TagQuestion question = {planner->matcher, node};
    return make_sets(planner, prospects) &&
           column_select(planner->store, planner->segment, section,
                         (ColumnTest){ask_tag, &question}, prospects->possible, prospects->certain,
                         planner->error);
}

static void forget(GameWord **set) {
    free(*set);
    *set = NULL;
}

/* Makes `into` the games that both sets have, or that either has. `null_wins` says whether a NULL
 * set makes the result NULL, or leaves the other as it is. It may take `*more`. */
static void combine(const Planner *planner, GameWord **into, GameWord **more, bool both,
                    bool null_wins) {
    if (*into && *more) {
        for (size_t i = 0; i < planner->words; i++)
            (*into)[i] = both ? (*into)[i] & (*more)[i] : (*into)[i] | (*more)[i];
    } else if (null_wins) {
        forget(into);
    } else if (*more) {
        *into = *more;
        *more = NULL;
    }
}

/* Frees `more`. */
static void join(const Planner *planner, Prospects *into, Prospects *more, bool both) {
    combine(planner, &into->possible, &more->possible, both, !both);
    combine(planner, &into->certain, &more->certain, both, both);
    prospects_free(more);
}

static void invert(const Planner *planner, Prospects *prospects) {
    *prospects = (Prospects){prospects->certain, prospects->possible};
    for (size_t i = 0; prospects->possible && i < planner->words; i++)
        prospects->possible[i] = ~prospects->possible[i];
    for (size_t i = 0; prospects->certain && i < planner->words; i++)
        prospects->certain[i] = ~prospects->certain[i];
}

static bool leaves_few(const Planner *planner, const Prospects *prospects) {
    if (!prospects->possible)
        return false;
    size_t game = game_set_next(prospects->possible, 0, planner->games);
    for (size_t left = planner->games / FEW_GAMES; left && game < planner->games; left--)
        game = game_set_next(prospects->possible, game + 1, planner->games);
    return game >= planner->games;
}

static bool plan(Planner *planner, const Node *node, Prospects *prospects);

/* Joins in one more child, or fills the prospects with the first. */
static bool plan_child(Planner *planner, const Node *child, bool is_first, bool both,
                       Prospects *prospects) {
    if (is_first)
        return plan(planner, child, prospects);
    Prospects more = {0};
    bool planned = (both && leaves_few(planner, prospects)) || plan(planner, child, &more);
    join(planner, prospects, &more, both);
    return planned;
}

/* Positions come first and tags last, as what costs least may leave nothing to ask the rest. */
static bool plan_all(Planner *planner, const Node *node, Prospects *prospects) {
    const Node *const *children = (const Node *const *)node->children;
    size_t material = 0;
    size_t at_spots = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        material += is_material(children[i]);
        at_spots += !is_material(children[i]) && (children[i]->reads & READS_SPOT);
    }
    if (material && !plan_material(planner, children, node->child_count, prospects))
        return false;
    bool is_first = !material;
    for (unsigned tags = 0; tags < 2; tags++) {
        for (size_t i = 0; i < node->child_count; i++) {
            if (is_material(children[i]) || (children[i]->reads == READS_TAGS) != tags)
                continue;
            if (!plan_child(planner, children[i], is_first, true, prospects))
                return false;
            is_first = false;
        }
    }
    /* Two conditions that each hold somewhere need not hold at one position. */
    if (at_spots + (material > 0) > 1)
        forget(&prospects->certain);
    return true;
}

static bool plan_children(Planner *planner, const Node *node, bool both, Prospects *prospects) {
    for (size_t i = 0; i < node->child_count; i++)
        if (!plan_child(planner, node->children[i], i == 0, both, prospects))
            return false;
    return true;
}

static bool plan(Planner *planner, const Node *node, Prospects *prospects) {
    if (node->only_tag)
        return plan_tag(planner, node, prospects);
    if (is_material(node))
        return plan_material(planner, &node, 1, prospects);
    bool planned = true;
    switch (node->kind) {
    case NODE_POSITION:
        return plan_keys(planner, position_keys(node->position.board), true, prospects);
    case NODE_PAWNS:
        return plan_keys(planner,
                         pieces_keys(WHITE, PAWN, node->pawns[WHITE]) ^
                             pieces_keys(BLACK, PAWN, node->pawns[BLACK]),
                         false, prospects);
    case NODE_AND:
        return plan_all(planner, node, prospects);
    case NODE_OR:
    case NODE_EVER:
        return plan_children(planner, node, false, prospects);
    case NODE_FOR:
    case NODE_NEXT:
    case NODE_THEN:
        planned = plan_children(planner, node, true, prospects);
        forget(&prospects->certain);
        return planned;
    case NODE_NOT:
        /* What fails at one position may hold at another. */
        if (!(node->reads & READS_SPOT))
            planned = plan(planner, node->children[0], prospects);
        invert(planner, prospects);
        return planned;
    default:
        return true;
    }
}

bool plan_segment(Store *store, const Segment *segment, const Query *query, Matcher *matcher,
                  Shortcuts shortcuts, Prospects *prospects, Error *error) {
    Planner planner = {.store = store,
                       .segment = segment,
                       .matcher = matcher,
                       .shortcuts = shortcuts,
                       .games = (size_t)segment->totals.games,
                       .words = game_set_words((size_t)segment->totals.games),
                       .error = error};
    /* These indexes know the main lines alone. */
    if (query_options(query)->variations)
        planner.shortcuts &= ~(Shortcuts)(SHORTCUT_POSITIONS | SHORTCUT_MATERIAL);
    bool planned = plan(&planner, query_root(query), prospects);
    buffer_free(&planner.postings.block);
    buffer_free(&planner.material_keys);
    return planned;
}
