#include "chess/fen.h"
#include "chess/notation.h"
#include "support/positions.h"

static void bad_fens_are_refused_with_their_reason(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "it is empty"},
        {"4k3/8/8/8/8/8/4K3 w - -", "it has 7 ranks, not 8"},
        {"4k3/8/8/8/8/8/8/4K4 w - -", "rank 1 has 9 squares"},
        {"4k3/8/8/8/8/8/8/4K2X w - -", "rank 1 has \"X\""},
        {"8/8/8/8/8/8/8/4K3 w - -", "Black has no king"},
        {"4k3/8/8/8/8/8/8/3KK3 w - -", "White has 2 kings"},
        {"P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn stands on a8"},
        {"R3k3/8/8/8/8/8/8/4K3 w - -", "Black is in check, but White is to move"},
        {"4k3/8/8/8/8/8/8/4K3 x - -", "the side to move is \"x\""},
        {"4k3/8/8/8/8/8/8/4K3 w 0 1", "the castling field is \"0\""},
        {"4k3/8/8/8/8/8/8/4K3 w - e5", "the en passant field is \"e5\""},
        {"4k3/8/8/8/8/8/8/4K3 w - - -1 1", "the halfmove clock is \"-1\""},
        {"4k3/8/8/8/8/8/8/4K3 w - - 0 1 +0+0", "\"+0+0\" follows the last field"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fen fen;
        Error error;
        assert_false(fen_parse(text_of(cases[i][0]), false, &fen, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void fens_are_written_in_one_form(void **state) {
    (void)state;
    static const struct {
        const char *given;
        const char *written;
        const char *dropped;
        bool chess960;
    } cases[] = {
        {"4k3/8/8/8/8/8/8/4K3 b", "4k3/8/8/8/8/8/8/4K3 b - - 0 1", "", false},
        {"4k3/8/8/8/8/8/8/4K3 w - - 3 0", "4k3/8/8/8/8/8/8/4K3 w - - 3 1", "", false},
        {"4k3/8/8/8/8/8/8/4K3 w - - bm Kd1; hmvc 4; fmvn 9;", "4k3/8/8/8/8/8/8/4K3 w - - 4 9", "",
         false},
        {"4k3/8/8/8/4P3/8/8/4K3 b - e3", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1", "", false},
        {"4k3/8/8/8/3pP3/8/8/4K3 b - e3", "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1", "", false},
        {"8/8/8/8/k2pP2R/8/8/4K3 b - e3", "8/8/8/8/k2pP2R/8/8/4K3 b - - 0 1", "", false},
        {"r3k3/8/8/8/8/8/8/R4RK1 w KQkq -", "r3k3/8/8/8/8/8/8/R4RK1 w q - 0 1", "KQk", false},
        {"1rk3r1/8/8/8/8/8/8/1RK3R1 w KQkq -", "1rk3r1/8/8/8/8/8/8/1RK3R1 w KQkq - 0 1", "", true},
        {"1rk3r1/8/8/8/8/8/8/1RK3RR w GBg -", "1rk3r1/8/8/8/8/8/8/1RK3RR w GQk - 0 1", "", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fen fen;
        Error error;
        assert_true(fen_parse(text_of(cases[i].given), false, &fen, &error));
        assert_string_equal(fen_text(&fen.position).text, cases[i].written);
        assert_string_equal(fen.dropped_rights, cases[i].dropped);
        assert_int_equal(fen.position.chess960, cases[i].chess960);
    }
}

static void the_hash_is_the_same_in_every_release(void **state) {
    (void)state;
    assert_int_equal(position_hash(position_start()), UINT64_C(0xAC58E4E1F5F950D3));
}

static void many_spellings_name_one_move(void **state) {
    (void)state;
    Position position = position_of("3rk3/2P5/8/3pP3/8/8/8/RN2K2R w KQ d6 0 1");
    static const char *const cases[][8] = {
        {"Nc3", "Sc3", "♘c3", "nc3", "Nb1-c3", "b1c3", "Nbc3", "N1–c3"},
        {"O-O", "0-0", "o-o", "OO", "O–O", "e1g1", "e1h1", "Ke1-g1"},
        {"exd6", "ed6", "e:d6", "ed6:", "exd6e.p.", "exd6ep", "e5d6", "Pxd6"},
        {"cxd8=Q+", "cxd8Q", "cd8(Q)", "cxd8/Q", "c7d8q", "cxd8=D", "c×d8=♕", "cxd8=Q++"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < COUNT_OF(cases[i]); k++)
            assert_string_equal(
                move_text(&position, move_of(&position, cases[i][k]), NOTATION_SAN).text,
                cases[i][0]);
}

static void other_words_are_no_moves(void **state) {
    (void)state;
    static const char *const words[] = {"",  "N",       "e9",   "Zf3", "2e4",  "Nf3=Q", "e8=K",
                                        "O", "O-O-O-O", "O-O-", "e4e", "N@f3", "1-0"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        San san;
        assert_false(san_parse(text_of(words[i]), NULL, &san));
    }
}

static void a_language_decides_letters_that_clash(void **state) {
    (void)state;
    San san;
    assert_true(san_parse(text_of("Re2"), language_find(text_of("French")), &san));
    assert_int_equal(san.piece, KING);
    assert_true(san_parse(text_of("Крe2"), language_find(text_of("ru")), &san));
    assert_int_equal(san.piece, KING);
    assert_true(san_parse(text_of("Кe2"), language_find(text_of("ru")), &san));
    assert_int_equal(san.piece, KNIGHT);
    assert_false(san_parse(text_of("Se2"), language_find(text_of("en")), &san));
}

static void a_move_names_as_little_of_its_origin_as_it_can(void **state) {
    (void)state;
    Position position = position_of("1k6/8/8/Q6Q/8/8/8/K6Q w - - 0 1");
    static const char *const cases[][2] = {{"a5e1", "Qae1"}, {"h1d1", "Q1d1"}, {"h5d5", "Qh5d5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            move_text(&position, move_of(&position, cases[i][0]), NOTATION_SAN).text, cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_fens_are_refused_with_their_reason),
        cmocka_unit_test(fens_are_written_in_one_form),
        cmocka_unit_test(the_hash_is_the_same_in_every_release),
        cmocka_unit_test(many_spellings_name_one_move),
        cmocka_unit_test(other_words_are_no_moves),
        cmocka_unit_test(a_language_decides_letters_that_clash),
        cmocka_unit_test(a_move_names_as_little_of_its_origin_as_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
