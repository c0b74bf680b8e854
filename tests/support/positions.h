/* Positions and random legal moves for tests. */
#ifndef PGNQ_TESTS_SUPPORT_POSITIONS_H
#define PGNQ_TESTS_SUPPORT_POSITIONS_H

#include "chess/position.h"
#include "support/test.h"

/* Fails the test if the FEN is bad. */
Position position_of(const char *fen);
/* Fails the test unless the text names one legal move. */
Move move_of(const Position *position, const char *text);
/* False at checkmate and stalemate. */
bool random_move(Random *random, const Position *position, Move *move);

#endif
