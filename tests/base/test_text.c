#include "base/escape.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "support/test.h"

static void texts_order_as_strcmp_does(void **state) {
    (void)state;
    assert_true(text_compare(text_of("ab"), text_of("abc")) < 0);
    assert_true(text_compare(text_of("\xC3"), text_of("z")) > 0);
    assert_int_equal(text_compare((Text){0}, text_of("")), 0);
    assert_true(text_equal_nocase(text_of("WhiteElo"), text_of("whiteELO")));
    assert_false(text_equal_nocase(text_of("["), text_of("{")));
}

static void a_text_ends_at_its_size(void **state) {
    (void)state;
    Text text = {"abcdef", 3};
    assert_false(text_starts_with(text, "abcd"));
    assert_true(text_ends_with(text, "bc"));
    assert_false(text_ends_with(text, "xabc"));
    assert_null(text_find(text, "cd"));
    assert_ptr_equal(text_find(text, "bc"), text.data + 1);
    assert_int_equal(text_skip(text, 9).size, 0);
    assert_text_equal(text_trim(text_of(" \t a b\r\n")), "a b");
}

static void fields_and_words_come_off_in_turn(void **state) {
    (void)state;
    Buffer out = {0};
    Text rest = text_of("a,,b");
    for (Text field; text_next_field(&rest, ',', &field);)
        buffer_printf(&out, "<%.*s>", TEXT_ARGS(field));
    rest = text_of("  1.\te4 \n");
    for (Text word; text_next_word(&rest, &word);)
        buffer_printf(&out, "(%.*s)", TEXT_ARGS(word));
    assert_text_equal(buffer_text(&out), "<a><><b>(1.)(e4)");
    buffer_free(&out);
}

static void numbers_must_be_whole_and_fit(void **state) {
    (void)state;
    uint64_t number = 0;
    assert_true(text_to_unsigned(text_of("18446744073709551615"), &number));
    assert_true(number == UINT64_MAX);
    static const char *const bad[] = {"", "18446744073709551616", "1x", " 1", "-1", "1.0"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(text_to_unsigned(text_of(bad[i]), &number));
    int64_t change = 0;
    assert_true(text_to_signed(text_of("-12"), &change) && change == -12);
    assert_true(text_to_signed(text_of("+7"), &change) && change == 7);
    assert_false(text_to_signed(text_of("-"), &change));
    assert_false(text_to_signed(text_of("9223372036854775808"), &change));
}

static const char *nearest_to(const char *typed) {
    static const char *const names[] = {"check", "clean", "checkmate", "export"};
    Nearest nearest = {.typed = text_of(typed)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        nearest_offer(&nearest, names[i]);
    return nearest.best;
}

static void a_typing_slip_finds_its_name(void **state) {
    (void)state;
    assert_int_equal(text_distance(text_of("kitten"), text_of("Sitting")), 3);
    assert_int_equal(text_distance(text_of("chekc"), text_of("check")), 1);
    assert_string_equal(nearest_to("claen"), "clean");
    assert_string_equal(nearest_to("exp"), "export");
    assert_null(nearest_to("tree"));
}

static void every_character_survives_utf8(void **state) {
    (void)state;
    Buffer out = {0};
    for (uint32_t code = 0; code <= 0x10FFFF; code += code < 0x900 ? 1 : 127) {
        buffer_clear(&out);
        utf8_add(&out, code);
        Character read = utf8_read(out.data, out.data + out.size);
        bool surrogate = code >= 0xD800 && code <= 0xDFFF;
        assert_true(surrogate ? !read.is_utf8 : read.code == code && read.size == out.size);
    }
    buffer_free(&out);
}

static void what_is_not_utf8_is_windows_1252(void **state) {
    (void)state;
    static const char *const bad[] = {"\xC0\x80", "\xE0\x80\x80",     "\xF4\x90\x80\x80",
                                      "\x80",     "12345678\xE2\x82", "\xC3x"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(utf8_is_valid(text_of(bad[i])));
    assert_true(utf8_is_valid(text_of("12345678½-½")));
    assert_false(text_is_ascii(text_of("12345678é")));
    Buffer out = {0};
    utf8_add_windows_1252(&out, text_of("\x80 caf\xE9\x85"));
    assert_text_equal(buffer_text(&out), "€ café…");
    buffer_free(&out);
}

static void length_width_and_prefix_count_characters(void **state) {
    (void)state;
    Text text = text_of("e\xCC\x81棋");
    assert_int_equal(utf8_length(text), 3);
    assert_int_equal(utf8_width(text), 3);
    assert_int_equal(utf8_width(text_of("棋")), 2);
    assert_text_equal(utf8_prefix(text, 5), "e\xCC\x81");
}

static void escaped_text_holds_no_control_character(void **state) {
    (void)state;
    Text text = text_of("\"\\\x1B\xC2\x9B\xE9\r\n\t\r");
    Buffer out = {0};
    escape_json(&out, text);
    assert_text_equal(buffer_text(&out), "\"\\\"\\\\\\u001b\\u009bé\\u000d\\n\\t\\u000d\"");
    buffer_clear(&out);
    escape_line(&out, text);
    assert_text_equal(buffer_text(&out), "\"\\\\x1B\\x9Bé\\x0D\\x0A\\x09\\x0D");
    buffer_clear(&out);
    escape_lines(&out, text);
    assert_text_equal(buffer_text(&out), "\"\\\\x1B\\x9Bé\r\n\t\\x0D");
    buffer_free(&out);
}

static void hashes_never_change(void **state) {
    (void)state;
    /* The first output of SplitMix64 from seed 0, as published. */
    assert_true(hash_add(0, 0) == UINT64_C(0xE220A8397B1DCDAF));
    assert_true(hash_text(text_of("Player A, B")) == UINT64_C(0x535E1F45BEA19B1A));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_order_as_strcmp_does),
        cmocka_unit_test(a_text_ends_at_its_size),
        cmocka_unit_test(fields_and_words_come_off_in_turn),
        cmocka_unit_test(numbers_must_be_whole_and_fit),
        cmocka_unit_test(a_typing_slip_finds_its_name),
        cmocka_unit_test(every_character_survives_utf8),
        cmocka_unit_test(what_is_not_utf8_is_windows_1252),
        cmocka_unit_test(length_width_and_prefix_count_characters),
        cmocka_unit_test(escaped_text_holds_no_control_character),
        cmocka_unit_test(hashes_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
