#include "query/eval/batch.h"

#include "base/simd_mask.h"

/* Each level of a tree keeps a few columns on the stack. */
enum { BATCH_HEIGHT_LIMIT = 40 };

static bool call_fits(const Node *node) {
    const Function *function = node->call.function;
    if (function->batch == batch_ply_by_ply)
        return !node->variables;
    return function->batch || function->geometry || function->measure || function->arithmetic;
}

bool batch_fits(const Node *node) {
    for (size_t i = 0; i < node->child_count; i++)
        if (!node->children[i]->fits_batch || node->height > BATCH_HEIGHT_LIMIT)
            return false;
    switch (node->kind) {
    case NODE_CONSTANT:
        return node->type != VALUE_TEXT;
    case NODE_CALL:
        return call_fits(node);
    case NODE_SET:
    case NODE_VARIABLE:
    case NODE_COUNT:
    case NODE_TRUE:
    case NODE_COMPARE:
    case NODE_NOT:
    case NODE_AND:
    case NODE_OR:
        return true;
    default:
        return false;
    }
}

/* The loops that gain from vector instructions. */

/* A shift by a negative count goes the other way. */
#define SHIFTED(lanes, count) ((count) >= 0 ? (lanes) << (count) : (lanes) >> -(count))

static inline void add_moved(size_t groups, const SetColumn *from, Offset offset, SetColumn *out) {
    int shift = 8 * offset.ranks + offset.files;
    Bitboard reached = files_reached(offset.files);
    for (size_t i = 0; i < groups; i++)
        out->groups[i] |= SHIFTED(from->groups[i], shift) & reached;
}

/* A Kogge-Stone fill: each step doubles how far the squares have spread over empty ones. */
static inline void add_slides(size_t groups, const SetColumn *from, const SetColumn *empty,
                              Offset offset, SetColumn *out) {
    int shift = 8 * offset.ranks + offset.files;
    Bitboard reached = files_reached(offset.files);
    for (size_t i = 0; i < groups; i++) {
        Lanes filled = from->groups[i];
        Lanes open = empty->groups[i] & reached;
        filled |= open & SHIFTED(filled, shift);
        open &= SHIFTED(open, shift);
        filled |= open & SHIFTED(filled, 2 * shift);
        open &= SHIFTED(open, 2 * shift);
        filled |= open & SHIFTED(filled, 4 * shift);
        out->groups[i] |= SHIFTED(filled, shift) & reached;
    }
}

/* What knights attack from the squares, or else kings. */
static inline void add_leaps(size_t groups, const SetColumn *from, bool of_knights,
                             SetColumn *out) {
    for (size_t i = 0; i < groups; i++) {
        Lanes here = from->groups[i];
        Lanes near = (here << 1 & files_reached(1)) | (here >> 1 & files_reached(-1));
        Lanes far = (here << 2 & files_reached(2)) | (here >> 2 & files_reached(-2));
        out->groups[i] |= of_knights ? near << 16 | near >> 16 | far << 8 | far >> 8
                                     : near | (near | here) << 8 | (near | here) >> 8;
    }
}

static inline void count_members(size_t count, const SetColumn *set, double *out) {
    for (size_t i = 0; i < count; i++)
        out[i] = (int)count_squares(set->at[i]);
}

SIMD_VECTOR_FUNCTION static void add_moved_vector(size_t groups, const SetColumn *from,
                                                  Offset offset, SetColumn *out) {
    add_moved(groups, from, offset, out);
}

SIMD_VECTOR_FUNCTION static void add_slides_vector(size_t groups, const SetColumn *from,
                                                   const SetColumn *empty, Offset offset,
                                                   SetColumn *out) {
    add_slides(groups, from, empty, offset, out);
}

SIMD_VECTOR_FUNCTION static void add_leaps_vector(size_t groups, const SetColumn *from,
                                                  bool of_knights, SetColumn *out) {
    add_leaps(groups, from, of_knights, out);
}

SIMD_VECTOR_FUNCTION static void count_members_vector(size_t count, const SetColumn *set,
                                                      double *out) {
    count_members(count, set, out);
}

static bool has_vectors(const Batch *batch) {
    return batch->evaluator->simd >= SIMD_VECTOR;
}

void column_add_moved(const Batch *batch, const SetColumn *from, Offset offset, SetColumn *out) {
    (has_vectors(batch) ? add_moved_vector : add_moved)(batch->groups, from, offset, out);
}

void column_add_slides(Batch *batch, const SetColumn *from, Direction direction, SetColumn *out) {
    (has_vectors(batch) ? add_slides_vector : add_slides)(batch->groups, from,
                                                          &batch_boards(batch)->by_type[EMPTY],
                                                          direction_offset(direction), out);
}

void column_add_leaps(const Batch *batch, const SetColumn *from, PieceType leaper, SetColumn *out) {
    (has_vectors(batch) ? add_leaps_vector : add_leaps)(batch->groups, from, leaper == KNIGHT, out);
}

void column_clear(const Batch *batch, SetColumn *column) {
    memset(column, 0, batch->groups * sizeof(Lanes));
}

bool column_intersect(const Batch *batch, const SetColumn *a, const SetColumn *b, SetColumn *out) {
    Lanes any = {0};
    for (size_t i = 0; i < batch->groups; i++) {
        out->groups[i] = a->groups[i] & b->groups[i];
        any |= out->groups[i];
    }
    return simd_any(SIMD_PORTABLE, &any);
}

/* Sets. */

/* The cursor's boards in two vectors, so that a move is a few operations whatever it is. */
typedef struct BoardRow {
    Lanes halves[2];
} BoardRow;

static_assert(sizeof(BoardRow) == (KING + COLOR_COUNT) * sizeof(Bitboard),
              "a row holds a cursor's boards");

static inline void row_put(BoardRow *row, uint8_t *types, Bitboard emptied, size_t square,
                           size_t color, size_t type) {
    static const BoardRow of_type[PIECE_TYPE_COUNT] = {
        [PAWN] = {{{UINT64_MAX}}},         [KNIGHT] = {{{0, UINT64_MAX}}},
        [BISHOP] = {{{0, 0, UINT64_MAX}}}, [ROOK] = {{{0, 0, 0, UINT64_MAX}}},
        [QUEEN] = {{{0}, {UINT64_MAX}}},   [KING] = {{{0}, {0, UINT64_MAX}}},
    };
    static const Lanes of_color[COLOR_COUNT] = {{0, 0, UINT64_MAX}, {0, 0, 0, UINT64_MAX}};
    Bitboard target = (Bitboard)1 << square;
    row->halves[0] = (row->halves[0] & ~(emptied | target)) | (of_type[type].halves[0] & target);
    row->halves[1] = (row->halves[1] & ~(emptied | target)) |
                     ((of_type[type].halves[1] | of_color[color]) & target);
    types[square] = (uint8_t)type;
}

static inline void row_play(BoardRow *row, uint8_t *types, Move move, size_t color) {
    if (LIKELY(move.kind == MOVE_NORMAL && move.promotion == EMPTY)) {
        row_put(row, types, square_bit(move.from), move.to, color, types[move.from]);
    } else if (move.kind == MOVE_CASTLING) {
        row_put(row, types, square_bit(move.from) | square_bit(move.to), castling_king_target(move),
                color, KING);
        row_put(row, types, 0, castling_rook_target(move), color, ROOK);
    } else if (move.kind != MOVE_NULL) {
        row_put(row, types, square_bit(move.from) | square_bit(move_victim(move)), move.to, color,
                move.promotion ? move.promotion : PAWN);
    }
}

/* The lanes past the last ply repeat it. With position_play, this takes over twice as long. */
static inline void fill_boards(Batch *batch) {
    const Game *game = batch->evaluator->walk->game;
    BatchCursor *cursor = batch->cursor;
    if (cursor->ply == 0) {
        memcpy(cursor->boards, game->start.by_type + PAWN, KING * sizeof(Bitboard));
        memcpy(cursor->boards + KING, game->start.by_color, sizeof game->start.by_color);
        memcpy(cursor->types, game->start.types, sizeof cursor->types);
    }
    BoardRow row;
    memcpy(&row, cursor->boards, sizeof row);
    const Move *move = game->moves + cursor->ply;
    const Move *last = game->moves + batch->first + batch->count - 1;
    size_t color = (game->start.turn + cursor->ply) % 2;
    for (; move < game->moves + batch->first; color ^= 1)
        row_play(&row, cursor->types, *move++, color);
    BoardColumns *boards = &batch->boards;
    for (size_t i = 0, lanes = batch->groups * LANE_COUNT; i < lanes; i++, color ^= 1) {
        for (size_t type = PAWN; type <= KING; type++)
            boards->by_type[type].at[i] = row.halves[type > ROOK][(type - PAWN) % LANE_COUNT];
        boards->by_color[WHITE].at[i] = row.halves[1][2];
        boards->by_color[BLACK].at[i] = row.halves[1][3];
        if (move < last)
            row_play(&row, cursor->types, *move++, color);
    }
    for (size_t i = 0; i < batch->groups; i++)
        boards->by_type[EMPTY].groups[i] =
            ~(boards->by_color[WHITE].groups[i] | boards->by_color[BLACK].groups[i]);
    memcpy(cursor->boards, &row, sizeof row);
    cursor->ply = (size_t)(last - game->moves);
}

SIMD_VECTOR_FUNCTION static void fill_boards_vector(Batch *batch) {
    fill_boards(batch);
}

const BoardColumns *batch_boards(Batch *batch) {
    if (!batch->has_boards)
        (has_vectors(batch) ? fill_boards_vector : fill_boards)(batch);
    batch->has_boards = true;
    return &batch->boards;
}

static inline void add_members(size_t groups, const SetColumn *type, const SetColumn *color,
                               Bitboard squares, SetColumn *out) {
    for (size_t i = 0; i < groups; i++)
        out->groups[i] |= type->groups[i] & color->groups[i] & squares;
}

/* `boards` is NULL for a set of bare squares. */
static inline void members_of(size_t groups, const BoardColumns *boards, const PieceSet *set,
                              SetColumn *out) {
    Bitboard fixed = boards ? 0 : set->squares;
    for (size_t i = 0; i < groups; i++)
        out->groups[i] = (Lanes){fixed, fixed, fixed, fixed};
    if (!boards)
        return;
    if (set->empty)
        add_members(groups, &boards->by_type[EMPTY], &boards->by_type[EMPTY], set->squares, out);
    for (Color color = WHITE; color <= BLACK; color++) {
        const SetColumn *side = &boards->by_color[color];
        if (set->types[color] == ANY_PIECE)
            add_members(groups, side, side, set->squares, out);
        else
            for (Bitboard types = set->types[color]; types;)
                add_members(groups, &boards->by_type[pop_square(&types)], side, set->squares, out);
    }
}

SIMD_VECTOR_FUNCTION static void members_of_vector(size_t groups, const BoardColumns *boards,
                                                   const PieceSet *set, SetColumn *out) {
    members_of(groups, boards, set, out);
}

/* As much of a position as `geometry` and `measure` read. */
static void board_at(Batch *batch, size_t index, Position *position) {
    const BoardColumns *boards = batch_boards(batch);
    for (size_t type = EMPTY; type <= KING; type++)
        position->by_type[type] = boards->by_type[type].at[index];
    position->by_color[WHITE] = boards->by_color[WHITE].at[index];
    position->by_color[BLACK] = boards->by_color[BLACK].at[index];
}

static bool same_pawns_as_before(Batch *batch, size_t index) {
    const BoardColumns *boards = batch_boards(batch);
    const Bitboard *pawns = &boards->by_type[PAWN].at[index];
    const Bitboard *white = &boards->by_color[WHITE].at[index];
    return pawns[0] == pawns[-1] && (pawns[0] & white[0]) == (pawns[0] & white[-1]);
}

static void apply_geometry(Batch *batch, const Node *node, SetColumn *out) {
    SetColumn operands[ARGUMENT_LIMIT];
    const size_t count = node->child_count;
    const size_t plies = batch->groups * LANE_COUNT;
    for (size_t n = 0; n < count; n++)
        batch_set(batch, node->children[n], &operands[n]);
    const Function *function = node->call.function;
    Bitboard sets[ARGUMENT_LIMIT] = {0};
    Position position;
    Bitboard result = 0;
    for (size_t i = 0; i < plies; i++) {
        bool is_same = i > 0 && (!function->reads || (function->reads == READS_PAWNS &&
                                                      same_pawns_as_before(batch, i)));
        for (size_t n = 0; n < count; n++) {
            // NOLINTNEXTLINE(clang-analyzer-core.*): batch_set filled it through `groups`
            Bitboard set = operands[n].at[i];
            is_same &= sets[n] == set;
            sets[n] = set;
        }
        if (!is_same && function->reads)
            board_at(batch, i, &position);
        if (!is_same)
            result = function->geometry(function->reads ? &position : NULL, node, sets);
        out->at[i] = result;
    }
}

void batch_ply_by_ply(Batch *batch, const Node *set, SetColumn *out) {
    column_clear(batch, out);
    for (size_t i = 0; i < batch->count; i++)
        (void)set->call.function->get_set(batch->evaluator, set, (Spot)(batch->first + i),
                                          &out->at[i]);
}

void batch_set(Batch *batch, const Node *set, SetColumn *out) {
    if (set->kind == NODE_SET)
        (has_vectors(batch) ? members_of_vector : members_of)(
            batch->groups, set_is_bare(&set->set.members) ? NULL : batch_boards(batch),
            &set->set.members, out);
    else if (set->kind == NODE_VARIABLE)
        memcpy(out, batch->variables[set->variable], batch->groups * sizeof(Lanes));
    else if (set->call.function->batch)
        set->call.function->batch(batch, set, out);
    else
        apply_geometry(batch, set, out);
}

/* Numbers. */

static void batch_number(Batch *batch, const Node *node, double *out);

static void apply_arithmetic(Batch *batch, const Node *node, double *out) {
    double second[BATCH_PLIES] = {0};
    batch_number(batch, node->children[0], out);
    if (node->child_count > 1)
        batch_number(batch, node->children[1], second);
    for (size_t i = 0; i < batch->count; i++)
        out[i] = isnan(out[i]) || isnan(second[i])
                     ? NAN
                     : arithmetic_result(node->call.function, out[i], second[i]);
}

static void apply_measure(Batch *batch, const Node *node, double *out) {
    SetColumn set;
    Position position;
    column_clear(batch, &set);
    if (node->child_count)
        batch_set(batch, node->children[0], &set);
    for (size_t i = 0; i < batch->count; i++) {
        board_at(batch, i, &position);
        out[i] = node->call.function->measure(&position, node, set.at[i]);
    }
}

static void batch_number(Batch *batch, const Node *node, double *out) {
    if (node->kind == NODE_COUNT || node->is_set) {
        SetColumn set;
        batch_set(batch, node->is_set ? node : node->children[0], &set);
        (has_vectors(batch) ? count_members_vector : count_members)(batch->count, &set, out);
    } else if (node->kind == NODE_CALL) {
        (node->call.function->measure ? apply_measure : apply_arithmetic)(batch, node, out);
    } else if (node->kind == NODE_CONSTANT) {
        double number = evaluate_number(batch->evaluator, node, 0);
        for (size_t i = 0; i < batch->count; i++)
            out[i] = number;
    } else {
        uint64_t plies = batch_holds(batch, node);
        for (size_t i = 0; i < batch->count; i++)
            out[i] = (double)(plies >> i & 1);
    }
}

/* Conditions. */

static uint64_t every_ply(const Batch *batch) {
    assert(batch->count > 0);
    return UINT64_MAX >> (BATCH_PLIES - batch->count);
}

/* Most tests hold nowhere, and that is the quickest to see. */
static uint64_t where_occupied(const Batch *batch, SetColumn *column) {
    uint64_t plies = 0;
    if (column_intersect(batch, column, column, column))
        for (size_t i = batch->count; i-- > 0;)
            plies = 2 * plies + (column->at[i] != 0);
    return plies;
}

/* Without a second set, it is empty. */
static uint64_t where_sets_differ(Batch *batch, const Node *first, const Node *second) {
    SetColumn a;
    batch_set(batch, first, &a);
    if (second) {
        SetColumn b;
        batch_set(batch, second, &b);
        for (size_t i = 0; i < batch->groups; i++)
            a.groups[i] ^= b.groups[i];
    }
    return where_occupied(batch, &a);
}

/* A count against a small constant needs no counting: taking away so many members leaves some. */
static uint64_t where_more_than(Batch *batch, const Node *set, size_t count) {
    SetColumn rest;
    batch_set(batch, set, &rest);
    while (count-- > 0)
        for (size_t i = 0; i < batch->groups; i++)
            rest.groups[i] &= rest.groups[i] - 1;
    return where_occupied(batch, &rest);
}

/* Without a second number, it is 0. */
static uint64_t where_numbers_relate(Batch *batch, Relation relation, const Node *first,
                                     const Node *second) {
    if (first->kind == NODE_COUNT && second && second->kind == NODE_CONSTANT &&
        (relation == IS_GREATER || relation == IS_AT_LEAST)) {
        double bound = evaluate_number(batch->evaluator, second, 0);
        double most = relation == IS_GREATER ? floor(bound) : ceil(bound) - 1;
        if (most >= 0 && most < 8)
            return where_more_than(batch, first->children[0], (size_t)most);
    }
    double a[BATCH_PLIES];
    double b[BATCH_PLIES] = {0};
    batch_number(batch, first, a);
    if (second)
        batch_number(batch, second, b);
    bool swaps = relation == IS_GREATER || relation == IS_AT_LEAST;
    const double *low = swaps ? b : a;
    const double *high = swaps ? a : b;
    uint64_t plies = 0;
    if (relation == IS_LESS || relation == IS_GREATER)
        for (size_t i = batch->count; i-- > 0;)
            plies = 2 * plies + (low[i] < high[i]);
    else if (relation == IS_AT_MOST || relation == IS_AT_LEAST)
        for (size_t i = batch->count; i-- > 0;)
            plies = 2 * plies + (low[i] <= high[i]);
    else
        for (size_t i = batch->count; i-- > 0;)
            plies = 2 * plies + numbers_relate(relation, a[i], b[i]);
    return plies;
}

static uint64_t where_comparison_holds(Batch *batch, const Node *test) {
    Relation relation = test->comparison.relation;
    if (test->comparison.domain != AS_SETS)
        return where_numbers_relate(batch, relation, test->children[0], test->children[1]);
    uint64_t plies = where_sets_differ(batch, test->children[0], test->children[1]);
    return relation == IS_EQUAL ? plies ^ every_ply(batch) : plies;
}

uint64_t batch_holds(Batch *batch, const Node *condition) {
    const Node *first = condition->children[0];
    if (condition->kind == NODE_TRUE)
        return first->is_set ? where_sets_differ(batch, first, NULL)
                             : where_numbers_relate(batch, IS_UNEQUAL, first, NULL);
    if (condition->kind == NODE_COMPARE)
        return where_comparison_holds(batch, condition);
    if (condition->kind == NODE_NOT)
        return batch_holds(batch, first) ^ every_ply(batch);
    bool is_and = condition->kind == NODE_AND;
    uint64_t settled = is_and ? 0 : every_ply(batch);
    uint64_t plies = batch_holds(batch, first);
    for (size_t i = 1; i < condition->child_count && plies != settled; i++) {
        uint64_t more = batch_holds(batch, condition->children[i]);
        plies = is_and ? plies & more : plies | more;
    }
    return plies;
}

/* Filters: the parts of a condition that fit stand in for the whole. */

static bool is_tried_whole(const Node *condition) {
    return condition->fits_batch && !condition->variables && (condition->reads & READS_SPOT);
}

static bool needs_last_child(const Node *condition) {
    return condition->kind == NODE_FOR || condition->kind == NODE_NEXT ||
           condition->kind == NODE_THEN;
}

bool batch_can_filter(const Node *condition) {
    if (is_tried_whole(condition))
        return true;
    if (needs_last_child(condition))
        return condition->children[condition->child_count - 1]->has_batch_filter;
    if (condition->kind != NODE_AND && condition->kind != NODE_OR)
        return false;
    bool is_and = condition->kind == NODE_AND;
    for (size_t i = 0; i < condition->child_count; i++)
        if (condition->children[i]->has_batch_filter == is_and)
            return is_and;
    return !is_and;
}

static uint64_t where_may_hold(Batch *batch, const Node *condition, uint64_t plies) {
    if (!condition->has_batch_filter)
        return plies;
    if (is_tried_whole(condition))
        return plies & batch_holds(batch, condition);
    if (needs_last_child(condition))
        return where_may_hold(batch, condition->children[condition->child_count - 1], plies);
    if (condition->kind == NODE_OR) {
        uint64_t some = 0;
        for (size_t i = 0; i < condition->child_count && some != plies; i++)
            some |= where_may_hold(batch, condition->children[i], plies);
        return some;
    }
    for (size_t i = 0; i < condition->child_count && plies; i++)
        plies = where_may_hold(batch, condition->children[i], plies);
    return plies;
}

NOT_INLINED uint64_t batch_filter(Evaluator *evaluator, BatchCursor *cursor, const Node *condition,
                                  size_t first, uint64_t plies) {
    unsigned skipped = first_square(plies);
    /* It is large, and so is not zeroed. */
    Batch batch;
    batch.evaluator = evaluator;
    batch.cursor = cursor;
    batch.first = first + skipped;
    batch.count = last_square(plies) + 1U - skipped;
    batch.groups = (batch.count + LANE_COUNT - 1) / LANE_COUNT;
    batch.has_boards = false;
    return where_may_hold(&batch, condition, plies >> skipped) << skipped;
}
