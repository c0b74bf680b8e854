/* Finds what a query says about the looks of a position. Whatever it cannot put in a sketch, it
 * leaves out, so the sketches fit more positions than the query does and never fewer. */
#include "db/screen.h"

/* With none, anything fits. */
typedef struct Sketches {
    Sketch items[SCREEN_SKETCH_LIMIT];
    size_t count;
} Sketches;

static bool is_blank(const Sketch *sketch) {
    return !(sketch->pawns[WHITE] | sketch->pawns[BLACK] | sketch->no_pawns[WHITE] |
             sketch->no_pawns[BLACK] | sketch->occupied | sketch->vacant | sketch->piece_count);
}

static void add_piece(Sketch *sketch, SketchPiece piece) {
    if (piece.type == PAWN && piece.squares && !has_several(piece.squares))
        sketch->pawns[piece.color] |= piece.squares;
    else if (sketch->piece_count < SKETCH_PIECE_LIMIT)
        sketch->pieces[sketch->piece_count++] = piece;
}

static void ask_for_some(Sketch *sketch, const PieceSet *set) {
    Color color = set->types[WHITE] ? WHITE : BLACK;
    Bitboard types = set->types[color];
    if (!set->empty && types && !has_several(types) && !set->types[opposite(color)] &&
        ~set->squares)
        add_piece(sketch, (SketchPiece){color, (PieceType)first_square(types), set->squares});
}

static void ask_for_none(Sketch *sketch, const PieceSet *set) {
    for (Color color = WHITE; color <= BLACK; color++)
        if (set->types[color] & 1U << PAWN)
            sketch->no_pawns[color] |= set->squares;
}

static bool relation_holds(Relation relation, double left, double right) {
    const bool holds[] = {[IS_EQUAL] = left == right,
                          [IS_UNEQUAL] = left != right,
                          [IS_LESS] =
                              left<right, [IS_AT_MOST] = left <= right, [IS_GREATER] = left> right,
                          [IS_AT_LEAST] = left >= right};
    return holds[relation];
}

/* For a condition on one count of a set: that count's node. Else NULL. */
static const Node *counted_by(const Node *node) {
    if (node->kind == NODE_PIECES)
        return node;
    bool has_bound = node->kind == NODE_COMPARE && node->children[1]->kind == NODE_CONSTANT &&
                     node->children[1]->constant.type == VALUE_NUMBER &&
                     node->comparison.domain == AS_NUMBERS;
    return (has_bound || node->kind == NODE_TRUE) && node->children[0]->kind == NODE_MEASURE
               ? node->children[0]
               : NULL;
}

static bool holds_for_count(const Node *node, unsigned count) {
    return node->kind == NODE_COMPARE ? relation_holds(node->comparison.relation, count,
                                                       node->children[1]->constant.number)
                                      : count > 0;
}

/* Every measure counts members of its set, and a plain count counts them all. */
static void sketch_count(Sketch *sketch, const Node *node, bool wanted) {
    const Node *counted = counted_by(node);
    if (!counted)
        return;
    if (holds_for_count(node, 0) != wanted) {
        ask_for_some(sketch, &counted->sets.set);
        return;
    }
    for (unsigned count = 1; count <= SQUARE_COUNT; count++)
        if (holds_for_count(node, count) == wanted)
            return;
    if (counted->kind == NODE_PIECES || counted->sets.measure == MEASURE_COUNT)
        ask_for_none(sketch, &counted->sets.set);
}

static Sketch sketch_of(const Node *node) {
    Sketch sketch = {.pawns = {node->needs.pawns[WHITE], node->needs.pawns[BLACK]},
                     .occupied = node->needs.occupied,
                     .vacant = node->needs.vacant};
    for (Color color = WHITE; color <= BLACK; color++) {
        if (node->kind == NODE_PAWNS)
            sketch.no_pawns[color] = ~node->pawns[color];
        if (node->kind == NODE_POSITION)
            sketch.no_pawns[color] = ~position_pieces(node->position.board, color, PAWN);
    }
    bool negated = node->kind == NODE_NOT;
    sketch_count(&sketch, negated ? node->children[0] : node, !negated);
    return sketch;
}

static Sketch overlay(Sketch sketch, const Sketch *more) {
    for (Color color = WHITE; color <= BLACK; color++) {
        sketch.pawns[color] |= more->pawns[color];
        sketch.no_pawns[color] |= more->no_pawns[color];
    }
    sketch.occupied |= more->occupied;
    sketch.vacant |= more->vacant;
    for (size_t i = 0; i < more->piece_count; i++)
        add_piece(&sketch, more->pieces[i]);
    return sketch;
}

static void require_both(Sketches *all, const Sketches *more) {
    if (all->count == 0) {
        *all = *more;
    } else if (more->count && all->count * more->count <= SCREEN_SKETCH_LIMIT) {
        for (size_t i = all->count * more->count; i-- > 0;)
            all->items[i] = overlay(all->items[i % all->count], &more->items[i / all->count]);
        all->count *= more->count;
    }
}

typedef void (*Sketcher)(const Node *node, Sketches *out);

static void require_either(const Node *node, Sketcher sketcher, Sketches *out) {
    out->count = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        Sketches more;
        sketcher(node->children[i], &more);
        if (more.count == 0 || out->count + more.count > SCREEN_SKETCH_LIMIT) {
            out->count = 0;
            return;
        }
        memcpy(out->items + out->count, more.items, more.count * sizeof *more.items);
        out->count += more.count;
    }
}

/* One of these fits each position where the condition holds. */
static void sketch_here(const Node *node, Sketches *out) {
    out->count = 0;
    if (node->kind == NODE_OR) {
        require_either(node, sketch_here, out);
    } else if (node->kind == NODE_AND) {
        for (size_t i = 0; i < node->child_count; i++) {
            Sketches more;
            sketch_here(node->children[i], &more);
            require_both(out, &more);
        }
    } else if (node->kind == NODE_FOR || node->kind == NODE_NEXT || node->kind == NODE_THEN) {
        sketch_here(node->children[node->child_count - 1], out);
    } else {
        out->items[0] = sketch_of(node);
        out->count = !is_blank(&out->items[0]);
    }
}

/* One of these fits some position of each game in which the condition holds somewhere. */
static void sketch_somewhere(const Node *node, Sketches *out) {
    if (node->kind == NODE_OR) {
        require_either(node, sketch_somewhere, out);
        return;
    }
    sketch_here(node, out);
    bool needs_children = node->kind == NODE_AND || node->kind == NODE_EVER ||
                          node->kind == NODE_FOR || node->kind == NODE_NEXT ||
                          node->kind == NODE_THEN;
    for (size_t i = 0; needs_children && out->count == 0 && i < node->child_count; i++)
        sketch_somewhere(node->children[i], out);
}

void screen_compile(Screen *screen, const Query *query, Shortcuts shortcuts) {
    Sketches sketches = {.count = 0};
    if (shortcuts & (SHORTCUT_HOME_PAWNS | SHORTCUT_SCREEN))
        sketch_somewhere(query_root(query), &sketches);
    memcpy(screen->sketches, sketches.items, sizeof sketches.items);
    screen->count = sketches.count;
    screen->shortcuts = shortcuts;
    screen->exempt = LINE_NO_START | (query_options(query)->variations ? LINE_VARIATIONS : 0);
}
