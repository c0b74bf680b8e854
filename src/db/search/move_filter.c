#include "db/search/move_filter.h"

enum { CHAIN_LENGTH_LIMIT = 8, CHAIN_CHOICE_LIMIT = 32, STEP_LIMIT = 64, DEMAND_LIMIT = 8 };

/* Moves in a row, from the last one back. A step is a NODE_MOVE, or NULL for any move. */
typedef struct MoveChain {
    const Node *steps[CHAIN_LENGTH_LIMIT];
    size_t length;
} MoveChain;

/* One of these has been played. With none, nothing is known. */
typedef struct MoveChains {
    MoveChain items[CHAIN_CHOICE_LIMIT];
    size_t count;
} MoveChains;

/* A bit for each step of each chain. */
typedef struct MoveFilter {
    uint64_t steps[PIECE_TYPE_COUNT][SQUARE_COUNT]; /* that a move of this piece to here may be */
    uint64_t odd_steps;                             /* that castling or a null move may be */
    uint64_t first_steps;
    uint64_t demands[DEMAND_LIMIT]; /* a game must come to one of the steps of each */
    size_t demand_count;
    size_t step_count;
} MoveFilter;

typedef void (*ChainFinder)(const Node *node, MoveChains *chains);

static void find_either(const Node *node, ChainFinder find, MoveChains *chains) {
    chains->count = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        MoveChains more;
        find(node->children[i], &more);
        if (more.count == 0 || chains->count + more.count > CHAIN_CHOICE_LIMIT) {
            chains->count = 0;
            return;
        }
        memcpy(chains->items + chains->count, more.items, more.count * sizeof *more.items);
        chains->count += more.count;
    }
}

/* Of conditions that must all hold, the one with the longest chain tells most. */
static void find_longest(const Node *node, ChainFinder find, MoveChains *chains) {
    chains->count = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        MoveChains more;
        find(node->children[i], &more);
        if (more.count && (!chains->count || more.items[0].length > chains->items[0].length))
            *chains = more;
    }
}

/* Makes `chains` those that end one ply after one of `earlier` does. */
static void put_before(const MoveChains *earlier, MoveChains *chains) {
    if (earlier->count && !chains->count)
        chains->items[chains->count++] = (MoveChain){.length = 1};
    if (!earlier->count || chains->count * earlier->count > CHAIN_CHOICE_LIMIT)
        return;
    for (size_t i = chains->count * earlier->count; i-- > 0;) {
        MoveChain chain = chains->items[i % chains->count];
        const MoveChain *before = &earlier->items[i / chains->count];
        for (; chain.length <= before->length && chain.length < CHAIN_LENGTH_LIMIT; chain.length++)
            chain.steps[chain.length] = before->steps[chain.length - 1];
        chains->items[i] = chain;
    }
    chains->count *= earlier->count;
}

/* The chains that lead to a position where the condition holds. */
static void chains_here(const Node *node, MoveChains *chains) {
    chains->count = 0;
    if (node->kind == NODE_MOVE) {
        chains->items[chains->count++] = (MoveChain){{node}, 1};
    } else if (node->kind == NODE_OR) {
        find_either(node, chains_here, chains);
    } else if (node->kind == NODE_AND) {
        find_longest(node, chains_here, chains);
    } else if (node->kind == NODE_NEXT) {
        MoveChains earlier;
        chains_here(node->children[0], &earlier);
        chains_here(node->children[1], chains);
        put_before(&earlier, chains);
    }
}

static bool needs_each_child(const Node *node) {
    return node->kind == NODE_AND || node->kind == NODE_THEN || node->kind == NODE_FOR;
}

/* The chains in a game where the condition holds somewhere. */
static void chains_somewhere(const Node *node, MoveChains *chains) {
    if (node->kind == NODE_OR || node->kind == NODE_EVER)
        find_either(node, chains_somewhere, chains);
    else if (needs_each_child(node))
        find_longest(node, chains_somewhere, chains);
    else
        chains_here(node, chains);
}

static void add_step(MoveFilter *filter, const Node *step) {
    uint64_t bit = UINT64_C(1) << filter->step_count++;
    /* A king's move, or one of an unnamed piece, may be castling. */
    if (!step || step->san.kind != SAN_MOVE || step->san.piece == KING || step->san.piece == EMPTY)
        filter->odd_steps |= bit;
    for (PieceType type = PAWN; type <= KING; type++)
        for (unsigned to = 0; to < SQUARE_COUNT; to++)
            if (!step || (step->san.kind == SAN_MOVE && step->san.to == to &&
                          (step->san.piece == type || step->san.piece == EMPTY)))
                filter->steps[type][to] |= bit;
}

static void add_demands(MoveFilter *filter, const Node *node) {
    if (needs_each_child(node) || (node->kind == NODE_EVER && node->child_count == 1)) {
        for (size_t i = 0; i < node->child_count; i++)
            add_demands(filter, node->children[i]);
        return;
    }
    MoveChains chains;
    chains_somewhere(node, &chains);
    size_t steps = filter->step_count;
    for (size_t i = 0; i < chains.count; i++)
        steps += chains.items[i].length;
    if (chains.count == 0 || steps > STEP_LIMIT || filter->demand_count == DEMAND_LIMIT)
        return;
    for (const MoveChain *chain = chains.items; chain < chains.items + chains.count; chain++) {
        filter->first_steps |= UINT64_C(1) << filter->step_count;
        for (size_t i = chain->length; i-- > 0;)
            add_step(filter, chain->steps[i]);
        filter->demands[filter->demand_count] |= UINT64_C(1) << (filter->step_count - 1);
    }
    filter->demand_count++;
}

static bool compile(void *state, const Node *root) {
    MoveFilter *filter = state;
    add_demands(filter, root);
    return filter->demand_count > 0;
}

/* A wide move does not say which piece makes it. */
static uint64_t steps_of_rare(const MoveFilter *filter, Move move) {
    if (move.kind == MOVE_CASTLING || move.kind == MOVE_NULL)
        return filter->odd_steps;
    uint64_t steps = 0;
    for (PieceType type = PAWN; type <= KING; type++)
        steps |= filter->steps[type][move.to];
    return steps;
}

static Answer judge(const void *state, StoredLine line) {
    const MoveFilter *filter = state;
    Position start;
    Slots slots;
    Cursor in = line_open(line, &start, &slots);
    uint64_t reached = 0; /* the steps that this move is, after all those before them */
    uint64_t ever_reached = 0;
    for (Color turn = start.turn; cursor_left(&in); turn = opposite(turn)) {
        unsigned code = *in.at++;
        MoveRule rule = move_rules[turn][code];
        uint64_t steps = LIKELY(code < CODE_SHORT_CASTLING)
                             ? filter->steps[rule.type][take_ruled_move(&slots, turn, rule).to]
                             : steps_of_rare(filter, take_rare_move(&in, &slots, turn, code));
        reached = (reached << 1 | filter->first_steps) & steps;
        ever_reached |= reached;
    }
    for (size_t i = 0; i < filter->demand_count; i++)
        if (!(ever_reached & filter->demands[i]) && !in.bad)
            return ANSWER_NO;
    return ANSWER_MAYBE;
}

const GameFilter move_filter = {"moves", sizeof(MoveFilter), compile, judge};
