/* Repetitions and claims, against a plain count over every position of a line. */
#include "arbiter/history.h"
#include "chess/ending.h"
#include "chess/moves.h"
#include "support/positions.h"

enum { PLIES = 60 };

typedef struct Line {
    Position positions[PLIES + 2];
    Move moves[PLIES];
} Line;

static size_t count(const Line *line, size_t ply) {
    size_t times = 0;
    for (size_t i = 0; i <= ply; i++)
        times += position_equal(&line->positions[i], &line->positions[ply]);
    return times;
}

static bool holds_now(const Line *line, size_t ply) {
    const Position *position = &line->positions[ply];
    return moves_exist(position) &&
           (count(line, ply) >= 3 || position->halfmoves >= FIFTY_MOVE_PLIES);
}

static bool holds_after(Line *line, size_t ply, Move move) {
    line->positions[ply + 1] = line->positions[ply];
    position_play(&line->positions[ply + 1], move);
    return holds_now(line, ply + 1);
}

static Claim check_ply(Line *line, size_t ply) {
    History history = {&line->positions[0], line->moves, ply, &line->positions[ply]};
    assert_int_equal(history_repetitions(history), count(line, ply));
    MoveList list;
    moves_generate(history.position, &list);
    bool by_a_move = false;
    for (size_t i = 0; i < list.count; i++)
        by_a_move |= holds_after(line, ply, list.moves[i]);
    Claim claim = history_claim(history);
    assert_int_equal(claim.kind != CLAIM_NONE, holds_now(line, ply) || by_a_move);
    assert_int_equal(claim.declared, by_a_move && !holds_now(line, ply));
    assert_true(!claim.declared || holds_after(line, ply, claim.move));
    return claim;
}

/* Mostly takes back the side's last move, so that positions come again. */
static bool choose(Random *random, const Line *line, size_t ply, Move *move) {
    const Position *position = &line->positions[ply];
    if (ply >= 2 && random_below(random, 8) != 0) {
        *move = (Move){line->moves[ply - 2].to, line->moves[ply - 2].from, EMPTY, MOVE_NORMAL};
        if (move_is_legal(position, *move))
            return true;
    }
    return random_move(random, position, move);
}

static void agrees_with_a_plain_count(void **state) {
    (void)state;
    static const char *const starts[] = {
        "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", "4k3/2p1p3/8/3P4/5p2/8/4P1P1/4K3 b - - 0 1",
        "4k3/8/8/3pP3/8/8/8/4K2R w K d6 0 1",   "1r2k3/8/8/8/8/8/8/1R2K1R1 w GBb - 80 1",
        "4k3/8/8/K2pP2r/8/8/8/6N1 w - d6 0 1",
    };
    Random random = {5};
    size_t declared[CLAIM_FIFTY_MOVE + 1] = {0};
    static Line line;
    for (size_t game = 0; game < 200; game++) {
        line.positions[0] = position_of(starts[game % COUNT_OF(starts)]);
        for (size_t ply = 0; ply < PLIES; ply++) {
            Claim claim = check_ply(&line, ply);
            declared[claim.kind] += claim.declared;
            if (!choose(&random, &line, ply, &line.moves[ply]))
                break;
            holds_after(&line, ply, line.moves[ply]);
        }
    }
    assert_true(declared[CLAIM_THREEFOLD] > 0 && declared[CLAIM_FIFTY_MOVE] > 0);
}

static void counts_across_null_moves(void **state) {
    (void)state;
    const Move moves[] = {{.kind = MOVE_NULL}, {.kind = MOVE_NULL}, {.kind = MOVE_NULL}};
    Position position = *position_start();
    for (size_t ply = 1; ply <= COUNT_OF(moves); ply++) {
        position_play(&position, moves[ply - 1]);
        assert_int_equal(history_repetitions((History){position_start(), moves, ply, &position}),
                         1 + ply / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_plain_count),
        cmocka_unit_test(counts_across_null_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
