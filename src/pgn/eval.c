#include "pgn/eval.h"

#include <math.h>
#include <stdlib.h>

/* Lichess fitted this slope to the results of its players' games. */
static const double WIN_SLOPE = 0.00368208;

static bool take_char(Text *text, char c) {
    bool found = text->size && text->data[0] == c;
    *text = text_skip(*text, found);
    return found;
}

static bool take_minus(Text *text) {
    return !take_char(text, '+') && take_char(text, '-');
}

static bool parse_amount(Text text, uint64_t *amount) {
    return text_to_unsigned(text, amount) && *amount <= EVAL_LIMIT;
}

/* Rounds to the nearest centipawn. */
static bool parse_pawns(Text text, uint64_t *centipawns) {
    Text whole = {0};
    uint64_t pawns = 0;
    if (!text_next_field(&text, '.', &whole) ||
        (whole.size ? !parse_amount(whole, &pawns) : text.size == 0))
        return false;
    uint64_t thousandths = pawns * 1000;
    uint64_t place = 100;
    for (size_t i = 0; i < text.size; i++, place /= 10) {
        if (!is_digit(text.data[i]))
            return false;
        thousandths += place * (uint64_t)(text.data[i] - '0');
    }
    *centipawns = (thousandths + 5) / 10;
    return *centipawns <= EVAL_LIMIT;
}

Eval eval_parse(Text argument) {
    Text number = {0};
    (void)text_next_field(&argument, ',', &number);
    number = text_trim(number);
    bool negative = take_minus(&number);
    bool mate = take_char(&number, '#');
    if (mate && !negative)
        negative = take_minus(&number);
    bool whole = mate || (argument.size && !text_find(number, "."));
    uint64_t amount = 0;
    if (!(whole ? parse_amount(number, &amount) : parse_pawns(number, &amount)))
        return (Eval){EVAL_NONE, 0};
    return (Eval){mate ? EVAL_MATE : EVAL_CENTIPAWNS,
                  negative ? -(int32_t)amount : (int32_t)amount};
}

void eval_add(Buffer *out, Eval eval) {
    int size = abs(eval.amount);
    if (eval.kind == EVAL_MATE)
        buffer_printf(out, "#%d", eval.amount);
    else
        buffer_printf(out, "%s%d.%02d", eval.amount < 0 ? "-" : "", size / 100, size % 100);
}

double eval_win_percent(Eval eval, Color turn) {
    if (eval.kind == EVAL_MATE)
        return eval.amount > 0 || (eval.amount == 0 && turn == BLACK) ? 100 : 0;
    return 100 / (1 + exp(-WIN_SLOPE * eval.amount));
}

double eval_win_loss(Eval before, Eval after, Color mover) {
    double drop = eval_win_percent(before, mover) - eval_win_percent(after, opposite(mover));
    double loss = mover == WHITE ? drop : -drop;
    return loss > 0 ? loss : 0;
}
