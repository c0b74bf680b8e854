/* Where an invalid game's main line goes wrong. */
#ifndef PGNQ_PGN_FAULT_H
#define PGNQ_PGN_FAULT_H

#include "pgn/game.h"

/* The NOTE_FAULT that ends the main line, or NULL if every fault lies elsewhere. */
static inline const Note *game_main_line_fault(Game *game) {
    game_need(game, GAME_NOTES);
    size_t depth = 0;
    for (size_t i = 0; i < game->note_count; i++) {
        const Note *note = &game->notes[i];
        depth += note->kind == NOTE_OPEN;
        depth -= note->kind == NOTE_CLOSE;
        if (note->kind == NOTE_FAULT && depth == 0)
            return note;
    }
    return NULL;
}

#endif
