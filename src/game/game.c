#include "game/game.h"

#include <stdlib.h>

#include "base/array.h"

/* Stands in for the trace until there is room for one, so that ply 0 can always be read. */
static Trace empty_trace;

void game_free(Game *game) {
    free(game->tags);
    free(game->moves);
    if (game->trace != &empty_trace)
        free(game->trace);
    free(game->notes);
    free(game->findings.items);
    arena_free(&game->arena);
    *game = (Game){0};
}

static void set_start(Game *game, const Position *start) {
    game->start = *start;
    game->final = *start;
    game->plies = 0;
    if (game->trace && game->trace != &empty_trace)
        game->trace[0] = trace_of(start);
    else
        game->trace = &empty_trace;
}

void game_reset(Game *game, GameLoader load, void *source) {
    game->line = 0;
    game->column = 0;
    game->spelled_moves = NULL;
    game->text = game->marker_text = (Text){0};
    game->tag_count = game->note_count = game->findings.count = 0;
    memset(game->tag_places, 0, sizeof game->tag_places);
    game->result = RESULT_UNKNOWN;
    game->marker = RESULT_ABSENT;
    game->valid = game->has_start = true;
    game->set_up = game->has_odd_tag = game->edited = game->text_lost = false;
    game->is_restated = game->was_recoded = false;
    set_start(game, position_start());
    if (game->findings.seen)
        memset(game->findings.counts, 0, sizeof game->findings.counts);
    game->findings.seen = 0;
    game->loaded = 0;
    game->load = load;
    game->source = source;
    game->failure.kind = ERROR_NONE;
    arena_clear(&game->arena);
}

const Tag *game_find_tag(Game *game, Text name) {
    game_need(game, GAME_TAGS);
    const Tag *near = NULL;
    for (size_t i = 0; i < game->tag_count; i++) {
        const Tag *tag = &game->tags[i];
        if (tag->name.size != name.size || !text_equal_nocase(tag->name, name))
            continue;
        if (tag->id != TAG_OTHER || text_equal(tag->name, name))
            return tag;
        near = near ? near : tag;
    }
    return near;
}

Position game_position_at(const Game *game, size_t ply) {
    assert(ply <= game->plies);
    if (ply == game->plies)
        return game->final;
    Position position = game->start;
    for (size_t i = 0; i < ply; i++)
        position_play(&position, game->moves[i]);
    return position;
}

Tag *game_reserve_tags(Game *game, size_t count) {
    Tag *tags = array_grow(game->tags, &game->tag_capacity, count + 1, sizeof *tags);
    if (tags)
        game->tags = tags;
    else
        (void)error_memory(&game->failure);
    return tags;
}

void game_place_tags(Game *game, size_t count) {
    game->tag_count = count;
    memset(game->tag_places, 0, sizeof game->tag_places);
    /* Backwards, so that the first of two counts. */
    for (; count > 0; count--)
        game->tag_places[game->tags[count - 1].id] = (uint16_t)count;
    game->tag_places[TAG_OTHER] = 0;
}

void game_add_tag(Game *game, Tag tag) {
    Tag *tags = game_reserve_tags(game, game->tag_count + 1);
    if (!tags)
        return;
    tags[game->tag_count++] = tag;
    if (tag.id != TAG_OTHER && !game->tag_places[tag.id])
        game->tag_places[tag.id] = (uint16_t)game->tag_count;
}

void game_settle_result(Game *game) {
    size_t place = game->tag_places[TAG_RESULT];
    Result result = place ? result_of_tag(game->tags[place - 1].value) : RESULT_ABSENT;
    if (result == RESULT_ABSENT || result == RESULT_UNKNOWN)
        result = game->marker;
    game->result = result == RESULT_ABSENT ? RESULT_UNKNOWN : result;
}

bool game_reserve_moves(Game *game, size_t plies) {
    if (plies < game->move_capacity)
        return true;
    size_t capacity = max_size(2 * game->move_capacity, plies + 1);
    Move *moves = realloc(game->moves, capacity * sizeof *moves);
    if (!moves)
        return error_memory(&game->failure);
    game->moves = moves;
    Trace *trace =
        realloc(game->trace == &empty_trace ? NULL : game->trace, capacity * sizeof *trace);
    if (!trace)
        return error_memory(&game->failure);
    trace[0] = trace_of(&game->start);
    game->trace = trace;
    game->move_capacity = capacity;
    return true;
}

bool game_start_at(Game *game, const Position *start, size_t plies) {
    assert(position_is_sound(start));
    set_start(game, start);
    return game_reserve_moves(game, plies);
}

void game_add_note(Game *game, Note note) {
    Note *notes =
        array_grow(game->notes, &game->note_capacity, game->note_count + 1, sizeof *notes);
    /* After a failure no note is added, so that no variation closes that never opened. */
    if (!notes || game->failure.kind == ERROR_MEMORY) {
        game->notes = notes ? notes : game->notes;
        game->note_count = 0;
        (void)error_memory(&game->failure);
        return;
    }
    game->notes = notes;
    notes[game->note_count++] = note;
}

Text game_keep_text(Game *game, Text text) {
    const char *copy = arena_copy(&game->arena, text);
    if (copy)
        return (Text){copy, text.size};
    (void)error_memory(&game->failure);
    return text_of("");
}

/* The trace rules out nearly every position without a replay, and a captured man never returns. */
bool game_find_position(Game *game, const Position *wanted, size_t *visit) {
    if (!game_reach(game, 0) || !game->has_start)
        return false;
    Bitboard occupied = position_occupied(wanted);
    Position position = game->start;
    size_t played = 0;
    for (size_t ply = 0; game_reach(game, ply); ply++) {
        if (count_squares(game->trace[ply].occupied) < count_squares(occupied))
            return false;
        if (game->trace[ply].occupied != occupied)
            continue;
        while (played < ply)
            position_play(&position, game->moves[played++]);
        if (position_equal(&position, wanted)) {
            *visit = ply;
            return true;
        }
    }
    return false;
}
