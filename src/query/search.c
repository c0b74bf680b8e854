/* Whether a condition holds anywhere in a game. The main line is read a stretch at a time, so that
 * the search can end at a match, or once something that it needs is gone for good. */
#include "query/matcher.h"

enum { FIRST_STRETCH = 8 };

static const Bitboard home_ranks[COLOR_COUNT] = {RANK_1 << 8, RANK_8 >> 8};

/* Men and pawns only get fewer, and no pawn returns to its first square. */
static bool may_still_come(const Needs *needs, const Position *position) {
    for (Color color = WHITE; color <= BLACK; color++) {
        Bitboard pawns = position_pieces(position, color, PAWN);
        if ((needs->pawns[color] & home_ranks[color] & ~pawns) ||
            (needs->least_pawns[color] && count_squares(pawns) < needs->least_pawns[color]))
            return false;
    }
    return !needs->least_men || count_squares(position_occupied(position)) >= needs->least_men;
}

/* Whether the move that led to `ply` changed something of what is read. */
static bool may_differ(const Game *game, size_t ply, Reads reads) {
    if (ply == 0 || (reads & ~(Reads)(READS_MATERIAL | READS_PAWNS)))
        return true;
    if (game->trace[ply].halfmoves != 0)
        return false;
    Move move = game->moves[ply - 1];
    return (reads & READS_PAWNS) || move.promotion || move.kind == MOVE_EN_PASSANT ||
           has_square(game->trace[ply - 1].occupied, move.to);
}

static bool men_fit(const Needs *needs, Bitboard occupied) {
    if (needs->least_men == 0 && needs->most_men == SQUARE_COUNT)
        return true;
    unsigned men = count_squares(occupied);
    return men >= needs->least_men && men <= needs->most_men;
}

/* The condition has held at no ply before `first`. */
static bool holds_in_stretch(Matcher *matcher, const Node *node, size_t first, size_t last) {
    const Game *game = matcher->walk->game;
    const Needs *needs = &node->needs;
    if (count_squares(game->trace[last].occupied) > needs->most_men)
        return false;
    for (size_t ply = first; ply <= last; ply++) {
        Bitboard occupied = game->trace[ply].occupied;
        if (needs_admit(needs, occupied) && may_differ(game, ply, node->reads & READS_SPOT) &&
            men_fit(needs, occupied) && matcher_holds(matcher, node, (Spot)ply))
            return true;
    }
    return false;
}

static bool holds_on_main_line(Matcher *matcher, const Node *node) {
    Game *game = matcher->walk->game;
    if (!walk_has_board(matcher->walk))
        return matcher_holds(matcher, node, 0);
    if (node->needs.ends_line)
        return matcher_holds(matcher, node, walk_final(matcher->walk));
    for (size_t first = 0;;) {
        bool goes_on = game_reach(game, first + max_size(FIRST_STRETCH, first / 2));
        size_t last = game->plies;
        bool hopeful = may_still_come(&node->needs, &game->final);
        if (first <= last && holds_in_stretch(matcher, node, first, last))
            return true;
        if (!goes_on || !hopeful)
            return false;
        first = last + 1;
    }
}

static bool holds_on_side_line(Matcher *matcher, const Node *node) {
    size_t count = walk_spot_count(matcher->walk);
    for (Spot spot = walk_final(matcher->walk) + 1; spot < count; spot++)
        if (matcher_holds(matcher, node, spot))
            return true;
    return false;
}

/* False if the conditions on the game rule it out. Those that read any of `spared` are not tried.
 */
static bool game_allows(Matcher *matcher, const Node *node, Reads spared) {
    if (!(node->reads & READS_SPOT))
        return (node->reads & spared) || matcher_holds(matcher, node, 0);
    if (node->kind < NODE_AND || !(node->reads & ~(Reads)READS_SPOT))
        return true;
    bool needs_all = node->kind != NODE_OR;
    for (size_t i = 0; i < node->child_count; i++)
        if (game_allows(matcher, node->children[i], spared) != needs_all)
            return !needs_all;
    return needs_all;
}

/* A search for pawns that are still at home mostly ends in the opening, which is sooner than a
 * question about the whole game is answered. */
static bool ends_early(const Needs *needs) {
    return (needs->pawns[WHITE] & home_ranks[WHITE]) || (needs->pawns[BLACK] & home_ranks[BLACK]);
}

/* Each alternative then has a search with its own needs, which are tighter than the shared ones. */
static bool is_worth_splitting(const Node *node) {
    if (node->kind != NODE_OR)
        return false;
    for (size_t i = 0; i < node->child_count; i++) {
        const Node *child = node->children[i];
        if (child->needs.occupied || child->needs.ends_line || !(child->reads & READS_SPOT))
            return true;
    }
    return false;
}

bool matcher_holds_somewhere(Matcher *matcher, const Node *condition) {
    if (!(condition->reads & READS_SPOT))
        return matcher_holds(matcher, condition, 0);
    if (is_worth_splitting(condition)) {
        for (size_t i = 0; i < condition->child_count; i++)
            if (matcher_holds_somewhere(matcher, condition->children[i]))
                return true;
        return false;
    }
    if (!game_allows(matcher, condition, READS_GAME) ||
        (!ends_early(&condition->needs) && !game_allows(matcher, condition, 0)))
        return false;
    return holds_on_main_line(matcher, condition) ||
           (matcher->walk->options.variations && holds_on_side_line(matcher, condition));
}
