/* An engine's opinion of a position, as [%eval] holds it. */
#ifndef PGNQ_PGN_EVAL_H
#define PGNQ_PGN_EVAL_H

#include "base/buffer.h"
#include "chess/position.h"

typedef enum EvalKind { EVAL_NONE, EVAL_CENTIPAWNS, EVAL_MATE } EvalKind;

/* No amount is larger than this. */
enum { EVAL_LIMIT = 100 * 1000 * 1000 };

/* From White's side. A mate is counted in moves; in a mate of 0, the side to move is mated. */
typedef struct Eval {
    EvalKind kind;
    int32_t amount;
} Eval;

/* Reads the argument of [%eval]: pawns ("-0.17") or a mate ("#-3", "-#3"), then perhaps a comma
 * and a depth. A whole number before a depth is centipawns, as ChessBase writes it. Anything else
 * is EVAL_NONE. */
Eval eval_parse(Text argument);
/* Appends "-0.17" or "#-3". */
void eval_add(Buffer *out, Eval eval);

/* White's chances, from 0 to 100, in a position where `turn` is to move. */
double eval_win_percent(Eval eval, Color turn);
/* How many points of win percentage a move cost the side that made it; 0 if it gained. */
double eval_win_loss(Eval before, Eval after, Color mover);

#endif
