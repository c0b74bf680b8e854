/* What is stored reads back, and what was never stored does no harm. */
#include "base/dictionary.h"
#include "chess/notation.h"
#include "db/codec/comment_code.h"
#include "db/index/bits.h"
#include "db/index/keys.h"
#include "game/main_line.h"
#include "support/positions.h"
#include "support/test.h"

enum { PLIES = 300 };

static const char *const starts[] = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 0 1",
    "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1",
    "2rk3r/pppppppp/8/8/8/8/PPPPPPPP/2RK3R w HChc - 0 1",
    "7k/PPPP4/8/8/8/8/4pppp/K7 w - - 0 1",
    "nnnnk3/pppppppp/pppp4/8/8/4PPPP/PPPPPPPP/RRRRK1BB w - - 0 1",
};

/* Rare kinds of move are taken more often than chance would. */
static size_t play_randomly(Random *random, Position position, Move *moves) {
    size_t count = 0;
    for (; count < PLIES && random_move(random, &position, &moves[count]); count++) {
        for (int i = 0; i < 10 && moves[count].kind == MOVE_NORMAL; i++)
            assert_true(random_move(random, &position, &moves[count]));
        if (random_below(random, 50) == 0 && !position_in_check(&position))
            moves[count] = (Move){.kind = MOVE_NULL};
        position_play(&position, moves[count]);
    }
    return count;
}

static void set_out(KeyBoard *board, const KeyTables *tables, const Position *position) {
    for (Color color = WHITE; color <= BLACK; color++)
        for (unsigned square = 0; square < SQUARE_COUNT; square++)
            if (color == WHITE || has_square(position->by_color[BLACK], (Square)square))
                board->pieces[square] = &tables->pieces[color][position->types[square]];
}

static void assert_board_follows(Text codes, Position position, const Move *moves) {
    static KeyTables tables;
    key_tables_fill(&tables);
    KeyBoard board = {.slots = slots_of(&position)};
    set_out(&board, &tables, &position);
    KeyReplay replay = {cursor_of(codes), position_keys(&position),
                        material_code_key(material_code_of(&position)), position.turn};
    for (bool is_known = material_code_of(&position) != MATERIAL_CODE_UNKNOWN;
         cursor_left(&replay.in); moves++) {
        assert_int_equal(key_board_play(&board, &tables, &replay, position.turn).move,
                         move_to_wide(*moves));
        position_play(&position, *moves);
        KeyBoard expected;
        set_out(&expected, &tables, &position);
        assert_memory_equal(board.pieces, expected.pieces, sizeof board.pieces);
        assert_true(replay.keys == position_keys(&position));
        is_known &= material_code_of(&position) != MATERIAL_CODE_UNKNOWN;
        assert_true(!is_known || replay.material == material_code_key(material_code_of(&position)));
    }
}

static void moves_read_back(void **state) {
    (void)state;
    Random random = {1};
    size_t kinds[MOVE_NULL + 1] = {0};
    for (size_t round = 0; round < 120; round++) {
        Position start = position_of(starts[round % COUNT_OF(starts)]);
        Move moves[PLIES];
        char bytes[PLIES * MOVE_CODE_LIMIT];
        size_t count = play_randomly(&random, start, moves);
        Slots slots = slots_of(&start);
        Text codes = text_between(bytes, write_move_codes(bytes, &start, moves, count));
        Cursor in = cursor_of(codes);
        Position position = start;
        for (size_t ply = 0; ply < count; ply++) {
            assert_true(cursor_left(&in) > 0);
            assert_true(move_equal(take_move(&in, &slots, position.turn), moves[ply]));
            position_play(&position, moves[ply]);
            kinds[moves[ply].kind]++;
        }
        assert_true(cursor_done(&in));
        assert_board_follows(codes, start, moves);
    }
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        assert_true(kinds[kind] > 10);
}

static void usual_moves_take_one_byte(void **state) {
    (void)state;
    Position position = *position_start();
    static const char *const line[] = {"e4",  "d5",  "exd5",  "Qxd5", "Nf3", "Bg4", "Be2",
                                       "Nc6", "O-O", "O-O-O", "Re1",  "Rd6", "Kh1", "Qa5"};
    Move moves[COUNT_OF(line)];
    for (size_t i = 0; i < COUNT_OF(line); i++)
        position_play(&position, moves[i] = move_of(&position, line[i]));
    char bytes[COUNT_OF(line) * MOVE_CODE_LIMIT];
    char *end = write_move_codes(bytes, position_start(), moves, COUNT_OF(line));
    assert_int_equal(end - bytes, COUNT_OF(line));
}

/* Tries every byte in each position, and goes on with one that was taken. */
static void only_legal_moves_are_played(void **state) {
    (void)state;
    Random random = {2};
    Game game = {0};
    for (size_t round = 0; round < 24; round++) {
        Position position = position_of(starts[round % COUNT_OF(starts)]);
        Slots slots = slots_of(&position);
        for (size_t ply = 0; ply < 100; ply++) {
            Position next = position;
            Slots next_slots = slots;
            for (size_t code = 0, taken = 0; code < 256; code++) {
                char bytes[] = {(char)code, (char)random_below(&random, 256),
                                (char)random_below(&random, 256)};
                Cursor in = cursor_of((Text){bytes, sizeof bytes});
                Slots tried_slots = slots;
                game_reset(&game, NULL, NULL);
                assert_true(game_start_at(&game, &position, 1));
                Move move = game.moves[0] = take_move(&in, &tried_slots, position.turn);
                main_line_play(round % 2 ? simd_choose() : SIMD_PORTABLE, &game, 1);
                assert_int_equal(game.plies, move_is_playable(&position, move));
                if (game.plies && random_below(&random, ++taken) == 0) {
                    assert_text_equal(
                        (Text){game.spelled_moves, source_san_size(game.trace[1].source)},
                        move_text(&position, move, NOTATION_SAN).text);
                    next = game.final;
                    next_slots = tried_slots;
                }
            }
            position = next;
            slots = next_slots;
            assert_true(position_is_sound(&position));
        }
    }
    game_free(&game);
}

static void patterns_read_back_or_are_refused(void **state) {
    (void)state;
    static const struct {
        const char *comment;
        size_t holes;
    } cases[] = {
        {" [%clk 0:02:52] ", 1},
        {"[%eval -0.17] [%clk 9999:59:59]", 2},
        {"[%eval 12.00,20] good", 1},
        {"[%clk 0:00:09.9]", 1},
        {"[%clk 1:00:00][%clk 1:00:01][%clk 1:00:02][%clk 1:00:03][%clk 1:00:04]", 4},
        {"[%clk 01:02:03] [%clk 0:60:00] [%clk 12345:00:00] [%clk 1:2:3] [%clk ", 0},
        {"[%eval -0.00] [%eval #3] [%eval 0.2] [%eval +0.20] [%eval 00.10] %", 0},
        {"\x01 [%clk 0:00:01]", 0},
    };
    RecentNumbers written = {0};
    RecentNumbers read = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CommentPattern pattern;
        assert_int_equal(pattern_of(text_of(cases[i].comment), &pattern), cases[i].holes > 0);
        if (!cases[i].holes)
            continue;
        assert_int_equal(pattern.hole_count, cases[i].holes);
        Buffer numbers = {0};
        Buffer comment = {0};
        put_pattern_numbers(&numbers, &pattern, &written);
        Cursor in = cursor_of(buffer_text(&numbers));
        take_pattern_numbers(&in, (Text){pattern.text, pattern.size}, &read, &comment);
        assert_true(cursor_done(&in));
        assert_text_equal(buffer_text(&comment), cases[i].comment);
        buffer_free(&numbers);
        buffer_free(&comment);
    }
}

static void bits_read_back(void **state) {
    (void)state;
    static char bytes[1 << 16];
    BitWriter out = {.at = bytes};
    for (unsigned width = 0; width <= 32; width++) {
        for (uint64_t high = 0; high < 200; high += 13)
            put_rice(&out, (high + 1) * (UINT64_C(1) << width) - 1, width);
        put_gamma(&out, (UINT64_C(1) << width % 28) + width % 28);
    }
    BitReader in = {bytes, 0, 8 * (uint64_t)(end_bits(&out) - bytes)};
    for (unsigned width = 0; width <= 32; width++) {
        for (uint64_t high = 0; high < 200; high += 13)
            assert_true(take_rice(&in, width) == (high + 1) * (UINT64_C(1) << width) - 1);
        assert_true(take_gamma(&in) == (UINT64_C(1) << width % 28) + width % 28);
    }
    assert_true(bits_are_sound(&in));
    (void)take_rice(&in, 3);
    assert_false(bits_are_sound(&in));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_read_back),
        cmocka_unit_test(usual_moves_take_one_byte),
        cmocka_unit_test(only_legal_moves_are_played),
        cmocka_unit_test(patterns_read_back_or_are_refused),
        cmocka_unit_test(bits_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
