/* bench.generate GAMES [clocks]: writes seeded legal games for the benchmark. They have the length,
 * the tags and the shared openings of tournament games, and the same count gives the same bytes. */
#include <stdio.h>

#include "base/hash.h"
#include "chess/ending.h"
#include "chess/moves.h"
#include "chess/notation.h"

enum { OPENING_PLIES = 14, LINE_WIDTH = 70 };

static unsigned below(uint64_t *state, size_t bound) {
    *state += HASH_GOLDEN;
    return (unsigned)(hash_mix(*state) % bound);
}

static void add_name(Buffer *out, const char *tag, uint64_t player) {
    static const char *const syllables[] = {"ka", "ro", "mi", "len", "do", "vic", "sa", "tor",
                                            "ne", "bu", "li", "gan", "po", "sen", "ha", "ur"};
    const char *first = syllables[below(&player, COUNT_OF(syllables))];
    buffer_printf(out, "[%s \"%c%s", tag, to_upper(first[0]), first + 1);
    for (int i = 0; i < 3; i++)
        buffer_add(out, syllables[below(&player, COUNT_OF(syllables))]);
    buffer_printf(out, ",%c\"]\n", 'A' + below(&player, 26));
}

static void add_tags(Buffer *out, uint64_t number, const char *result) {
    uint64_t state = hash_mix(number);
    unsigned event = (unsigned)(number / 200);
    buffer_printf(out, "[Event \"Open %u\"]\n[Site \"Town %u\"]\n[Date \"%u.%02u.%02u\"]\n", event,
                  event % 300, 2000 + event % 25, 1 + event % 12, 1 + below(&state, 9));
    buffer_printf(out, "[Round \"%u.%u\"]\n", 1 + below(&state, 9), 1 + below(&state, 40));
    add_name(out, "White", below(&state, 20000));
    add_name(out, "Black", below(&state, 20000));
    unsigned white = 1800 + below(&state, 900);
    buffer_printf(out, "[Result \"%s\"]\n[WhiteElo \"%u\"]\n[BlackElo \"%u\"]\n\n", result, white,
                  white - 150 + below(&state, 300));
}

/* In the opening each position has a few favourite moves. Later, captures are likelier than chance
 * has them, so that games reach endings. */
static Move choose_move(const Position *position, const MoveList *list, size_t ply,
                        uint64_t *state) {
    if (ply < OPENING_PLIES) {
        unsigned rank = (unsigned)__builtin_ctz(below(state, 256) | 256) / 2;
        return list->moves[hash_add(position_hash(position), rank) % list->count];
    }
    Move move = list->moves[below(state, list->count)];
    for (int i = 0; i < 3 && !move_is_capture(position, move); i++)
        move = list->moves[below(state, list->count)];
    return move;
}

/* Returns the result. */
static const char *add_moves(Buffer *out, uint64_t number, bool clocks) {
    static const char *const results[] = {"1-0", "0-1", "1/2-1/2"};
    uint64_t state = hash_mix(~number);
    Position position = *position_start();
    size_t plies = 30 + below(&state, 55) + below(&state, 55);
    size_t line_start = 0;
    for (size_t ply = 0; ply < plies && position_ending(&position, 1) == ENDING_NONE; ply++) {
        MoveList list;
        moves_generate(&position, &list);
        Move move = choose_move(&position, &list, ply, &state);
        bool numbered = position.turn == WHITE || clocks;
        buffer_add(out, numbered ? move_numbered_text(&position, move).text
                                 : move_text(&position, move, NOTATION_SAN).text);
        size_t seconds = 600 - 4 * ply - below(&state, 4);
        if (clocks)
            buffer_printf(out, " { [%%clk 0:%02zu:%02zu] }", seconds / 60, seconds % 60);
        bool wrap = !clocks && out->size - line_start > LINE_WIDTH;
        buffer_add_char(out, wrap ? '\n' : ' ');
        line_start = wrap ? out->size : line_start;
        position_play(&position, move);
    }
    Ending ending = position_ending(&position, 1);
    if (ending == ENDING_CHECKMATE)
        return results[opposite(position.turn)];
    return results[ending == ENDING_NONE ? below(&state, 3) : 2];
}

int main(int argc, char **argv) {
    uint64_t count = 0;
    if (argc < 2 || !text_to_unsigned(text_of(argv[1]), &count)) {
        (void)fputs("usage: bench.generate GAMES [clocks]\n", stderr);
        return 2;
    }
    Buffer tags = {0};
    Buffer moves = {0};
    bool written = true;
    for (uint64_t number = 0; number < count && written; number++) {
        buffer_clear(&tags);
        buffer_clear(&moves);
        const char *result = add_moves(&moves, number, argc > 2);
        add_tags(&tags, number, result);
        written = printf("%s%s%s\n\n", buffer_string(&tags), buffer_string(&moves), result) > 0 &&
                  !tags.failed && !moves.failed;
    }
    buffer_free(&tags);
    buffer_free(&moves);
    return written && fflush(stdout) == 0 ? 0 : 2;
}
