#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/dictionary.h"
#include "support/test.h"

static void a_buffer_writes_numbers(void **state) {
    (void)state;
    Buffer out = {0};
    assert_string_equal(buffer_string(&out), "");
    buffer_add_unsigned(&out, UINT64_MAX);
    buffer_add_repeated(&out, ' ', 2);
    buffer_add_unsigned(&out, 0);
    buffer_printf(&out, " %s ", "and");
    buffer_add_count(&out, 1, "game");
    buffer_add_char(&out, ' ');
    buffer_add_count(&out, 1234567, "move");
    assert_string_equal(buffer_string(&out), "18446744073709551615  0 and 1 game 1,234,567 moves");
    buffer_free(&out);
}

static void a_buffer_remembers_a_failed_allocation(void **state) {
    (void)state;
    Buffer out = {0};
    Error error;
    buffer_add(&out, "x");
    assert_true(buffer_check(&out, &error));
    volatile size_t too_many = SIZE_MAX - 1;
    assert_null(buffer_room(&out, too_many));
    buffer_clear(&out);
    buffer_add(&out, "y");
    assert_false(buffer_check(&out, &error));
    assert_int_equal(error.kind, ERROR_MEMORY);
    assert_string_equal(buffer_string(&out), "");
    buffer_free(&out);
}

static void an_array_keeps_its_items_and_refuses_an_overflow(void **state) {
    (void)state;
    size_t *items = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < 1000; i++) {
        items = array_grow(items, &capacity, i + 1, sizeof *items);
        items[i] = i;
    }
    assert_null(array_grow(items, &capacity, SIZE_MAX / 4, sizeof *items));
    assert_in_range(capacity, 1000, 2000);
    for (size_t i = 0; i < 1000; i++)
        assert_int_equal(items[i], i);
    free(items);
}

static void an_arena_gives_aligned_zeros_after_reuse(void **state) {
    (void)state;
    Arena arena = {0};
    Random random = {1};
    for (int round = 0; round < 3; round++) {
        const char *first = arena_copy(&arena, (Text){"abc", 2});
        for (int i = 0; i < 30; i++) {
            size_t size = 1 + random_below(&random, i % 10 ? 3000 : 5000000);
            char *bytes = arena_allocate(&arena, size);
            assert_int_equal((uintptr_t)bytes % alignof(max_align_t), 0);
            assert_int_equal(bytes[0] | bytes[size / 2] | bytes[size - 1], 0);
            memset(bytes, 'x', size);
        }
        assert_string_equal(first, "ab");
        arena_clear(&arena);
    }
    assert_null(arena_allocate(&arena, SIZE_MAX));
    arena_free(&arena);
}

static void a_dictionary_numbers_keys_in_the_order_seen(void **state) {
    (void)state;
    Dictionary dictionary = {0};
    size_t number = 0;
    assert_false(dictionary_find(&dictionary, text_of(""), &number));
    for (size_t i = 0; i < 6000; i++) {
        char key[DIGITS_SIZE];
        assert_true(
            dictionary_add(&dictionary, text_between(key, write_unsigned(key, i % 3000)), &number));
        assert_int_equal(number, i % 3000);
    }
    assert_true(dictionary_find(&dictionary, text_of("2999"), &number));
    assert_string_equal(dictionary.keys[number].data, "2999");
    assert_false(dictionary_find(&dictionary, text_of("3000"), &number));
    dictionary_clear(&dictionary);
    assert_true(dictionary_add(&dictionary, (Text){0}, &number));
    assert_int_equal(number, 0);
    assert_false(dictionary_find(&dictionary, text_of("7"), &number));
    dictionary_free(&dictionary);
}

static void keys_added_together_are_numbered_as_one_by_one(void **state) {
    (void)state;
    enum { MOST = 300 };
    static const char letters[] = "the quick brown fox jumps over the lazy dog, and over again";
    Random random = {1};
    Dictionary together = {0};
    Dictionary singly = {0};
    for (size_t count = 0; count < MOST; count += 13) {
        Text keys[MOST];
        size_t numbers[MOST];
        for (size_t i = 0; i < count; i++)
            keys[i] = (Text){letters + random_below(&random, 25), random_below(&random, 30)};
        assert_true(dictionary_add_all(&together, keys, count, numbers));
        for (size_t i = 0, number = 0; i < count; i++) {
            assert_true(dictionary_add(&singly, keys[i], &number));
            assert_int_equal(numbers[i], number);
        }
        assert_int_equal(together.count, singly.count);
    }
    dictionary_free(&together);
    dictionary_free(&singly);
}

static void keys_are_equal_as_texts_are(void **state) {
    (void)state;
    char bytes[400];
    Random random = {2};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(random_below(&random, 12) ? 0 : 'a');
    for (size_t round = 0; round < 20000; round++) {
        Text a = {bytes + random_below(&random, 300), random_below(&random, 20)};
        Text b = {bytes + random_below(&random, 300), a.size + (round % 16 == 0)};
        assert_int_equal(keys_equal(a, b), text_equal(a, b));
    }
}

static void an_error_names_the_place_and_the_cause(void **state) {
    (void)state;
    Error error;
    assert_false(error_system(&error, ERROR_OUTPUT, EPIPE, "cannot %s", "write"));
    assert_false(error_prefix(&error, "a.pgn:%d", 3));
    assert_string_equal(error.message, "a.pgn:3: cannot write: Broken pipe");
    assert_int_equal(error.kind, ERROR_CLOSED);
    assert_false(error_prefix(&error, "%4000s", ""));
    assert_int_equal(strlen(error.message), ERROR_MESSAGE_SIZE - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_writes_numbers),
        cmocka_unit_test(a_buffer_remembers_a_failed_allocation),
        cmocka_unit_test(an_array_keeps_its_items_and_refuses_an_overflow),
        cmocka_unit_test(an_arena_gives_aligned_zeros_after_reuse),
        cmocka_unit_test(a_dictionary_numbers_keys_in_the_order_seen),
        cmocka_unit_test(keys_added_together_are_numbered_as_one_by_one),
        cmocka_unit_test(keys_are_equal_as_texts_are),
        cmocka_unit_test(an_error_names_the_place_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
