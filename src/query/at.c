#include "query/at.h"

const char *const at_choices[] = {
    [AT_FINAL] = "final", [AT_ALL] = "all", [AT_MATCH] = "match", [AT_FIRST_MATCH] = "first-match",
    [AT_PLY] = NULL,
};

bool at_parse(const char *text, bool has_query, At *at, Error *error) {
    *at = (At){AT_FINAL, 0};
    if (!text)
        return true;
    while (at->kind < AT_PLY && strcmp(text, at_choices[at->kind]) != 0)
        at->kind++;
    if (at->kind == AT_PLY && !text_to_unsigned(text_of(text), &at->ply))
        return error_set(error, ERROR_USAGE,
                         "--at takes final, all, match, first-match or a ply from 0, not '%s'",
                         text);
    if ((at->kind == AT_MATCH || at->kind == AT_FIRST_MATCH) && !has_query)
        return error_set(error, ERROR_USAGE, "--at %s needs a query: add --where", text);
    return true;
}

bool at_select(At at, Game *game, Matcher *matcher, Walk *walk, Spots *spots, Error *error) {
    walk_start(walk, game);
    spots->count = 0;
    switch (at.kind) {
    case AT_FINAL:
        return spots_add(spots, walk_final(walk), error);
    case AT_ALL:
        return walk_list(walk, spots, error);
    case AT_PLY:
        return at.ply > GAME_PLY_LIMIT || !game_reach(game, (size_t)at.ply) ||
               spots_add(spots, (Spot)at.ply, error);
    default:
        return matcher_spots(matcher, game, at.kind == AT_MATCH ? SIZE_MAX : 1, spots, error);
    }
}
