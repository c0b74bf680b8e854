#include <stdlib.h>

#include "chess/fen.h"
#include "chess/moves.h"
#include "formats/pgn/read/reader.h"
#include "formats/pgn/write/writer.h"
#include "game/add_finding.h"
#include "support/positions.h"
#include "support/random_query.h"

typedef struct Reading {
    Reader *reader;
    Game game;
    Buffer text;
} Reading;

static int open_reading(void **state) {
    static Reading reading;
    reading = (Reading){.reader = reader_create(NULL, &(Error){0})};
    *state = &reading;
    return reading.reader ? 0 : -1;
}

static int close_reading(void **state) {
    Reading *reading = *state;
    reader_free(reading->reader);
    game_free(&reading->game);
    buffer_free(&reading->text);
    return 0;
}

static Game *read_game(Reading *reading) {
    assert_true(reader_open(reading->reader, "test", buffer_text(&reading->text), &(Error){0}));
    assert_true(reader_next(reading->reader, &reading->game));
    return &reading->game;
}

static const char *const starts[] = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq - 7 500",
    "rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAga - 0 1",
    "r3k2r/8/1n4b1/8/8/1B4N1/8/R3K2R w KQkq - 0 1",
    "5k2/8/8/8/8/8/8/R3K2R w KQ - 0 1",
    "1n2k2r/PP4P1/8/8/8/8/1pp3p1/R3K1NR w KQk - 0 1",
    "r2k3r/1q3q2/2n1n3/1q3q2/N1N5/8/N1N3PP/R1R3BK b - - 0 1",
};

static Position start_game(Reading *reading, const char *fen) {
    buffer_clear(&reading->text);
    buffer_printf(&reading->text, "[Event \"?\"]\n[FEN \"%s\"]\n\n", fen);
    return position_of(fen);
}

static void add_move(Reading *reading, Random *random, Position *position, Move move) {
    static const char *const gaps[] = {" ",  " ",    " ",   " ",
                                       "\n", "\r\n", "{a}", " { [%clk 0:01:00] } "};
    buffer_add(&reading->text, position->turn == WHITE
                                   ? move_numbered_text(position, move).text
                                   : move_text(position, move, NOTATION_SAN).text);
    buffer_add(&reading->text, gaps[random_below(random, COUNT_OF(gaps))]);
    position_play(position, move);
}

static void assert_same_position(const Position *read, const Position *played) {
    assert_true(position_is_sound(read));
    assert_string_equal(fen_text(read).text, fen_text(played).text);
    assert_int_equal(read->passed, played->passed);
}

static void random_legal_games_are_read_as_they_were_played(void **state) {
    Reading *reading = *state;
    Random random = {1};
    for (size_t round = 0; round < 400; round++) {
        Position position = start_game(reading, starts[round % COUNT_OF(starts)]);
        Move moves[300];
        Trace trace[COUNT_OF(moves)];
        size_t plies = 0;
        for (size_t most = random_below(&random, COUNT_OF(moves));
             plies < most && random_move(&random, &position, &moves[plies]); plies++) {
            add_move(reading, &random, &position, moves[plies]);
            trace[plies] = trace_of(&position);
        }
        Game *game = read_game(reading);
        assert_true(game_reach(game, plies / 2));
        game_need(game, GAME_MOVES | GAME_FINDINGS);
        assert_int_equal(game->findings.seen,
                         finding_bit(FINDING_MISSING_TAG) | finding_bit(FINDING_MISSING_RESULT));
        assert_int_equal(game->plies, plies);
        assert_same_position(&game->final, &position);
        for (size_t i = 0; i < plies; i++) {
            assert_true(move_equal(game->moves[i], moves[i]));
            assert_int_equal(game->trace[i + 1].occupied, trace[i].occupied);
            assert_int_equal(game->trace[i + 1].halfmoves, trace[i].halfmoves);
        }
    }
}

/* A move that is near a legal one: right or wrong in its piece, origin, target and marks. */
static void add_doubtful_move(Random *random, const Position *position, Buffer *out) {
    if (position->castling && random_below(random, 6) == 0) {
        buffer_printf(out, "O-O%s%s", random_below(random, 2) ? "-O" : "",
                      random_below(random, 4) == 0 ? "+" : "");
        return;
    }
    Bitboard pieces = position->by_color[position->turn];
    for (size_t skip = random_below(random, count_squares(pieces)); skip > 0; skip--)
        (void)pop_square(&pieces);
    Square from = first_square(pieces);
    PieceType type = position->types[from];
    Bitboard targets = piece_reach(position->turn, type == PAWN ? QUEEN : type, from);
    for (size_t skip = random_below(random, count_squares(targets)); skip > 0; skip--)
        (void)pop_square(&targets);
    Square to = first_square(targets);
    bool captures = (position->types[to] != EMPTY) != (random_below(random, 8) == 0);
    size_t origin = type == PAWN ? captures : random_below(random, 6);
    static const char *const promotions[] = {"=Q", "=N", "=R", "=B", "=K", "=P", ""};
    bool promotes =
        (type == PAWN && has_square(RANK_1 | RANK_8, to)) || random_below(random, 50) == 0;
    buffer_printf(out, "%.*s%.*s%.*s%s%c%c%s%s", type != PAWN, &(char){piece_letter(type)},
                  origin == 1, &(char){file_letter(from)}, origin == 2, &(char){rank_digit(from)},
                  captures ? "x" : "", file_letter(to), rank_digit(to),
                  promotes ? promotions[random_below(random, COUNT_OF(promotions))] : "",
                  random_below(random, 4) == 0 ? "+" : "");
}

/* A glyph on a move sends it down the tolerant path, and changes nothing else. Returns whether
 * the game is valid. */
static bool judge_on_both_paths(Reading *reading) {
    Game *game = read_game(reading);
    game_need(game, GAME_MOVES | GAME_FINDINGS);
    FindingSet seen = game->findings.seen;
    Position final = game->final;
    buffer_add(&reading->text, "!");
    game_need(read_game(reading), GAME_MOVES | GAME_FINDINGS);
    assert_int_equal(seen, game->findings.seen);
    assert_same_position(&final, &game->final);
    return game->valid;
}

static void the_fast_path_judges_as_the_tolerant_one_does(void **state) {
    Reading *reading = *state;
    Random random = {2};
    size_t valid = 0;
    Position position = position_of(starts[0]);
    for (size_t round = 0; round < 40000; round++) {
        Move move;
        if (round % 100 == 0 || !random_move(&random, &position, &move))
            position = position_of(starts[random_below(&random, COUNT_OF(starts))]);
        else
            position_play(&position, move);
        (void)start_game(reading, fen_text(&position).text);
        add_doubtful_move(&random, &position, &reading->text);
        valid += judge_on_both_paths(reading);
    }
    assert_in_range(valid, 5000, 35000);
}

/* The fast path plays on from what it has kept up itself, so the doubtful move ends a line here. */
static void the_fast_path_judges_so_after_other_moves_too(void **state) {
    Reading *reading = *state;
    Random random = {4};
    size_t valid = 0;
    for (size_t round = 0; round < 8000; round++) {
        Position position = start_game(reading, starts[round % COUNT_OF(starts)]);
        Move move;
        for (size_t left = random_below(&random, 16);
             left > 0 && random_move(&random, &position, &move); left--)
            add_move(reading, &random, &position, move);
        add_doubtful_move(&random, &position, &reading->text);
        valid += judge_on_both_paths(reading);
    }
    assert_in_range(valid, 1000, 7000);
}

/* The first is one. The others are as near as any words to the keys of moves, of numbers and of
 * free slots. */
static void a_word_that_only_starts_as_a_move_is_none(void **state) {
    static const Text words[] = {{"bxa8=Q+", 7},
                                 {"bxa8=Q+x", 8},
                                 {"bxa8=Q+bxa8=Q+", 14},
                                 {"\0\0\0\0\0\0\0\0", 8},
                                 {"\0\0\0\0\0\0\0", 7}};
    Reading *reading = *state;
    for (size_t round = 0; round < 130 * COUNT_OF(words); round++) {
        size_t kind = round % COUNT_OF(words);
        (void)start_game(reading, "r3k3/1P6/8/8/8/8/8/4K3 b - - 0 1");
        buffer_printf(&reading->text, "Kd8 %*s", (int)(round / COUNT_OF(words)), "");
        buffer_add_text(&reading->text, words[kind]);
        Game *game = read_game(reading);
        game_need(game, GAME_MOVES | GAME_FINDINGS);
        assert_int_equal(game->valid && game->plies == 2, kind == 0);
    }
}

/* Words of one and two bytes are the most that a block can hold. */
static void tightly_written_moves_are_all_played(void **state) {
    Reading *reading = *state;
    for (int shift = 0; shift < 64; shift++) {
        (void)start_game(reading, starts[0]);
        buffer_printf(&reading->text, "%*s1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.", shift,
                      "");
        buffer_add(&reading->text,
                   "1.a3 1.a6 2.b3 2.b6 3.c3 3.c6 4.d3 4.d6 5.e3 5.e6 6.f3 6.f6 g3 g6");
        Game *game = read_game(reading);
        game_need(game, GAME_MOVES);
        assert_string_equal(fen_text(&game->final).text,
                            "rnbqkbnr/7p/ppppppp1/8/8/PPPPPPP1/7P/RNBQKBNR w KQkq - 0 8");
        assert_text_equal(game_written_san(game, 14), "g6");
    }
}

static void describe_tags(Reading *reading, Buffer *out) {
    Game *game = read_game(reading);
    game_need(game, GAME_TAGS | GAME_MOVES | GAME_FINDINGS);
    buffer_clear(out);
    buffer_printf(out, "%zu bytes, findings %llx", game->text.size,
                  (unsigned long long)game->findings.seen);
    for (const Tag *tag = game->tags; tag < game->tags + game->tag_count; tag++)
        buffer_printf(out, "\n%.*s=%.*s%s", TEXT_ARGS(tag->name), TEXT_ARGS(tag->value),
                      game_tag(game, tag->id) == tag ? " counts" : "");
}

/* A new reader has seen no name, and so parses every tag on the tolerant path. */
static void tags_are_read_alike_once_their_names_are_known(void **state) {
    static const char *const names[] = {"Event", "White", "WhiteRatingDiff", "WhiteRatingDiffs",
                                        "X",     "Result"};
    static const char slips[] = " \"\\[]\r\nx";
    Reading *reading = *state;
    Random random = {5};
    Buffer expected = {0};
    Buffer actual = {0};
    for (size_t round = 0; round < 2000; round++) {
        Buffer *text = &reading->text;
        buffer_clear(text);
        for (size_t left = 1 + random_below(&random, 4); left > 0; left--)
            buffer_printf(text, "[%s \"%*s\"]%s", names[random_below(&random, COUNT_OF(names))],
                          (int)random_below(&random, 60), "", round % 3 ? "\n" : "\r\n");
        if (round % 2)
            text->data[1 + random_below(&random, text->size - 1)] =
                slips[random_below(&random, sizeof slips - 1)];
        buffer_add(text, "\n1. e4 *\n");
        Reading fresh = {.reader = reader_create(NULL, &(Error){0}), .text = *text};
        assert_non_null(fresh.reader);
        describe_tags(&fresh, &expected);
        describe_tags(reading, &actual);
        assert_text_equal(buffer_text(&actual), buffer_string(&expected));
        reader_free(fresh.reader);
        game_free(&fresh.game);
    }
    buffer_free(&expected);
    buffer_free(&actual);
}

static void the_fast_path_stops_at_a_comment_that_is_never_closed(void **state) {
    Reading *reading = *state;
    buffer_add(&reading->text, "[Event \"?\"]\n\n1. e4 {a} e5 2. Nf3 {b} {c { 2... Nc6");
    Game *game = read_game(reading);
    game_need(game, GAME_MOVES | GAME_NOTES | GAME_FINDINGS);
    assert_int_equal(game->plies, 3);
    assert_int_equal(game->note_count, 3);
    assert_text_equal(game->notes[2].text, "{c { 2... Nc6");
    assert_int_equal(game_first_error(game)->code, FINDING_UNCLOSED_COMMENT);
}

static void rewrite(Reading *reading, const WriteStyle *style) {
    Game *game = read_game(reading);
    game_need(game, GAME_MOVES);
    assert_true(game->valid);
    buffer_clear(&reading->text);
    game_write(game, style, &reading->text);
}

static void annotated_games_survive_every_width_and_notation(void **state) {
    Reading *reading = *state;
    Random random = {3};
    Buffer first = {0};
    for (size_t round = 0; round < 300; round++) {
        buffer_clear(&reading->text);
        random_annotated_game(&random, AS_PLAYED, &reading->text);
        game_need(read_game(reading), GAME_MOVES);
        if (!reading->game.valid)
            continue;
        rewrite(reading, NULL);
        buffer_clear(&first);
        buffer_add_text(&first, buffer_text(&reading->text));
        WriteStyle style = WRITE_STYLE_DEFAULT;
        style.width = random_below(&random, 40);
        style.moves = (MoveStyle)random_below(&random, MOVES_IN_A_LANGUAGE);
        style.strip = round % 2 ? STRIP_NUMBERS | STRIP_CHECKS : 0;
        rewrite(reading, &style);
        rewrite(reading, NULL);
        assert_text_equal(buffer_text(&reading->text), buffer_string(&first));
    }
    assert_true(first.size > 0);
    buffer_free(&first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(random_legal_games_are_read_as_they_were_played,
                                        open_reading, close_reading),
        cmocka_unit_test_setup_teardown(the_fast_path_judges_as_the_tolerant_one_does, open_reading,
                                        close_reading),
        cmocka_unit_test_setup_teardown(the_fast_path_judges_so_after_other_moves_too, open_reading,
                                        close_reading),
        cmocka_unit_test_setup_teardown(a_word_that_only_starts_as_a_move_is_none, open_reading,
                                        close_reading),
        cmocka_unit_test_setup_teardown(tightly_written_moves_are_all_played, open_reading,
                                        close_reading),
        cmocka_unit_test_setup_teardown(tags_are_read_alike_once_their_names_are_known,
                                        open_reading, close_reading),
        cmocka_unit_test_setup_teardown(the_fast_path_stops_at_a_comment_that_is_never_closed,
                                        open_reading, close_reading),
        cmocka_unit_test_setup_teardown(annotated_games_survive_every_width_and_notation,
                                        open_reading, close_reading),
    };
    static const char *const settings[] = {"on", "avx2", "off"};
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        failed += setenv("PGNQ_SIMD", settings[i], 1) != 0 ||
                  cmocka_run_group_tests_name(settings[i], tests, NULL, NULL) != 0;
    return failed;
}
