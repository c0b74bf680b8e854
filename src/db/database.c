#include "db/database.h"

#include <stdlib.h>

bool database_open(Database *database, const char *path, const char *name, Error *error) {
    *database = (Database){.name = strdup(name)};
    if (!database->name)
        return error_memory(error);
    database->store = store_open(path, error);
    return (database->store &&
            store_read(database->store, CATALOG_BLOCK, &database->catalog.bytes, error) &&
            catalog_parse(&database->catalog, error)) ||
           error_prefix(error, "%s", name);
}

void database_close(Database *database) {
    store_close(database->store);
    catalog_free(&database->catalog);
    free(database->name);
    *database = (Database){0};
}

static bool sizes_add_up(Cursor in, uint64_t groups, uint64_t games) {
    for (; cursor_left(&in); groups--) {
        uint64_t size = take_at_most(&in, GROUP_GAME_LIMIT);
        if (size == 0)
            return false;
        games -= size;
    }
    return groups == 0 && games == 0;
}

bool group_list_open(GroupList *list, const Database *database, const Segment *segment,
                     Error *error) {
    Section games = segment_section(segment, SECTION_GAMES);
    Section groups = segment_section(segment, SECTION_GROUPS);
    if (groups.blocks != 1 || games.blocks % LAYER_COUNT != 0)
        return error_damaged(error, "a segment lacks its games");
    if (!store_read(database->store, groups.first, &list->sizes, error))
        return false;
    list->rest = cursor_of(buffer_text(&list->sizes));
    list->place =
        (GroupPlace){database->store, database->name, games.first, segment->games_before, 0};
    return sizes_add_up(list->rest, games.blocks / LAYER_COUNT, segment->totals.games) ||
           error_damaged(error, "a segment's groups do not add up");
}

bool group_list_next(GroupList *list) {
    if (!cursor_left(&list->rest))
        return false;
    list->place.first_block += list->place.games ? LAYER_COUNT : 0;
    list->place.games_before += list->place.games;
    list->place.games = (size_t)take_number(&list->rest);
    return true;
}
