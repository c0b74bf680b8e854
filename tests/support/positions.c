#include "support/positions.h"

#include "chess/fen.h"
#include "chess/moves.h"
#include "chess/san.h"

Position position_of(const char *fen) {
    Fen parsed;
    Error error;
    if (!fen_parse(text_of(fen), false, &parsed, &error))
        fail_msg("%s: %s", fen, error.message);
    return parsed.position;
}

Move move_of(const Position *position, const char *text) {
    San san;
    Move move = {0};
    if (!san_parse(text_of(text), NULL, &san) || san_resolve(position, san, &move) != SAN_LEGAL)
        fail_msg("%s names no legal move in %s", text, fen_text(position).text);
    return move;
}

bool random_move(Random *random, const Position *position, Move *move) {
    MoveList list;
    moves_generate(position, &list);
    if (list.count > 0)
        *move = list.moves[random_below(random, list.count)];
    return list.count > 0;
}
