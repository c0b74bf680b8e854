/* Writing moves. The position is the one before the move, which is legal or null. */
#ifndef PGNQ_CHESS_NOTATION_H
#define PGNQ_CHESS_NOTATION_H

#include "base/buffer.h"
#include "chess/san.h"

typedef enum Notation {
    NOTATION_SAN, /* Nf3, exd8=Q+, O-O, -- */
    NOTATION_LAN, /* Ng1-f3, e7xd8=Q+, O-O, -- */
    NOTATION_UCI, /* g1f3, e7d8q, e1g1 (in Chess960 e1h1), 0000 */
} Notation;

enum { MOVE_TEXT_SIZE = 16 };

/* Writes the move without a check mark, in under MOVE_TEXT_SIZE bytes, and returns the end. */
char *write_move(char *out, const Position *position, Move move, Notation notation);
/* Writes "+", "#" or nothing for the move that led to `after`, and returns the end. */
char *write_check_mark(char *out, const Position *after);

typedef struct MoveText {
    char text[2 * MOVE_TEXT_SIZE];
} MoveText;

/* With its check mark, unless in UCI. */
MoveText move_text(const Position *position, Move move, Notation notation);
/* "14. Nf3" or "14... Nd7+". */
MoveText move_numbered_text(const Position *position, Move move);
/* "14." or "14...". */
MoveText move_number_text(const Position *position);

#endif
