#include "chess/ending.h"
#include "chess/fen.h"
#include "chess/mailbox.h"
#include "chess/moves.h"
#include "chess/notation.h"
#include "chess/threats.h"
#include "support/positions.h"

static const char *const starts[] = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAga - 0 1",
    "3k4/1q3q2/8/1q3q2/N1N5/8/N1N3PP/6BK b - - 0 1",
};

static void perft_gives_the_known_counts(void **state) {
    (void)state;
    static const uint64_t counts[] = {197281, 4085603, 43238};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Position position = position_of(starts[i]);
        assert_int_equal(moves_perft(&position, 4), counts[i]);
    }
}

static void a_rook_that_shields_its_king_cannot_castle(void **state) {
    (void)state;
    Position position = position_of("4k3/8/8/8/8/8/8/rRK5 w B - 0 1");
    Square where;
    assert_int_equal(castling_bar(&position, square_at(1, 0), &where), CASTLING_INTO_CHECK);
}

static void assert_only_listed_moves_are_legal(const Position *position, const MoveList *list) {
    size_t legal = 0;
    for (Bitboard pieces = position_occupied(position); pieces;) {
        Square from = pop_square(&pieces);
        for (unsigned to = 0; to < SQUARE_COUNT; to++) {
            for (unsigned kind = MOVE_EN_PASSANT; kind <= MOVE_NULL; kind++)
                legal += move_is_legal(position, (Move){from, (Square)to, EMPTY, (uint8_t)kind});
            for (unsigned type = EMPTY; type <= KING; type++)
                legal += move_is_legal(position, (Move){from, (Square)to, (uint8_t)type, 0});
        }
    }
    assert_int_equal(legal, list->count);
}

static void assert_armies_attack_as_pieces_do(Simd simd, const Position *position) {
    Bitboard occupied = position_occupied(position);
    Armies armies;
    armies_of(simd, position, &armies);
    for (Bitboard pieces = occupied; pieces;) {
        Square square = pop_square(&pieces);
        Color enemy = opposite(position_color_at(position, square));
        assert_int_equal(armies_attack(&armies, enemy, sightlines_from(square)),
                         position_attackers(position, square, enemy, occupied) != 0);
    }
}

#ifdef SIMD_HAS_AVX512
SIMD_AVX512_FUNCTION static void assert_mailbox_attacks_as_pieces_do(const Position *position) {
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Bitboard squares = ~position->by_color[color]; squares;) {
            Square square = pop_square(&squares);
            assert_int_equal(
                mailbox_attacks(mailbox_of(position), color, rays_from(square)),
                position_attackers(position, square, color, position_occupied(position)) != 0);
        }
    }
}
#endif

static void assert_consistent(const Position *position) {
#ifdef SIMD_HAS_AVX512
    if (simd_choose() == SIMD_AVX512)
        assert_mailbox_attacks_as_pieces_do(position);
#endif
    assert_armies_attack_as_pieces_do(SIMD_PORTABLE, position);
    assert_armies_attack_as_pieces_do(simd_choose(), position);
    MoveList list;
    moves_generate(position, &list);
    assert_true(position_is_sound(position));
    assert_int_equal(moves_exist(position), list.count > 0);
    assert_only_listed_moves_are_legal(position, &list);
    for (size_t i = 0; i < list.count; i++)
        for (Notation notation = NOTATION_SAN; notation <= NOTATION_UCI; notation++) {
            MoveText text = move_text(position, list.moves[i], notation);
            assert_true(move_equal(move_of(position, text.text), list.moves[i]));
        }
    Fen fen;
    Error error;
    assert_true(fen_parse(text_of(fen_text(position).text), position->chess960, &fen, &error));
    assert_true(position_equal(position, &fen.position));
    assert_int_equal(position_hash(position), position_hash(&fen.position));
    Position flipped = position_flipped(position);
    assert_int_equal(moves_perft(&flipped, 1), list.count);
}

static void random_games_agree_with_every_notation(void **state) {
    (void)state;
    Random random = {1};
    for (size_t game = 0; game < 3 * COUNT_OF(starts); game++) {
        Position position = position_of(starts[game % COUNT_OF(starts)]);
        Move move;
        for (size_t ply = 0; ply < 60 && random_move(&random, &position, &move); ply++) {
            position_play(&position, move);
            assert_consistent(&position);
        }
    }
}

static void endings_come_in_their_order(void **state) {
    (void)state;
    static const struct {
        const char *fen;
        size_t repetitions;
        const char *ending;
    } cases[] = {
        {"R6k/8/6K1/8/8/8/8/8 b - - 150 120", 1, "checkmate"},
        {"7k/8/7K/8/2B5/8/8/8 b - - 0 60", 1, "stalemate"},
        {"5b1k/8/8/6B1/8/8/8/4K3 b - - 0 60", 1, "insufficient-material"},
        {"2b4k/8/8/6B1/8/8/8/4K3 b - - 0 60", 1, "none"},
        {"7k/8/8/6N1/8/8/8/1N2K3 b - - 150 90", 5, "fivefold-repetition"},
        {"7k/8/8/6N1/8/8/8/1N2K3 b - - 150 90", 4, "seventy-five-move"},
        {"7k/8/8/6N1/8/8/8/1N2K3 b - - 149 90", 3, "threefold-repetition"},
        {"7k/8/8/6N1/8/8/8/1N2K3 b - - 100 90", 2, "fifty-move"},
        {"7k/8/8/6N1/8/8/8/1N2K3 b - - 99 90", 2, "none"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Position position = position_of(cases[i].fen);
        assert_string_equal(ending_name(position_ending(&position, cases[i].repetitions)),
                            cases[i].ending);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perft_gives_the_known_counts),
        cmocka_unit_test(a_rook_that_shields_its_king_cannot_castle),
        cmocka_unit_test(random_games_agree_with_every_notation),
        cmocka_unit_test(endings_come_in_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
