#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/input.h"
#include "packing.h"
#include "support/scratch.h"
#include "support/test.h"

#define GAME "[Event \"A\"]\n\n1. e4 *\n"
#define BYTES(literal) ((Text){literal, sizeof(literal) - 1})

static void a_folder_gives_its_games_sorted_by_name(void **state) {
    (void)state;
    scratch_write("d/b.pgn", text_of("b"));
    scratch_write("d/a/z.PGN", text_of("z"));
    scratch_write("d/c.txt", text_of(GAME));
    scratch_write("d/e", pack("zip", NULL, &(Member){"m.pgn", text_of("m")}, 1));
    scratch_write("d/f.txt", BYTES("\xFF\xFE"
                                   "1\0.\0e\0"
                                   "4\0"));
    scratch_write("d/b.pgn~", text_of(GAME));
    scratch_write("d/._b.pgn", BYTES("\0\5\26\7"));
    scratch_write("d/.git/object", text_of(GAME));
    scratch_write("d/readme.txt", text_of("Games of the club"));
    scratch_write("d/index.pgnq", BYTES("SQLite format 3\0"));
    scratch_write("d/letter.docx", pack("zip", NULL, &(Member){"a.xml", text_of("<a/>")}, 1));
    assert_int_equal(mkfifo("d/fifo.pgn", 0600), 0);
    assert_int_equal(symlink("..", "d/a/circle"), 0);
    const char *expected = "<d/a/z.PGN>z<d/b.pgn>b<d/c.txt>" GAME "<d/e:m.pgn>m<d/f.txt>1.e4";
    assert_text_equal(transcript("d", NULL), expected);
    assert_text_equal(transcript("d/", NULL), expected);
}

static void what_cannot_be_read_fails_in_its_turn(void **state) {
    (void)state;
    assert_text_equal(transcript("gone", NULL), "!gone: cannot open: No such file or directory!");
    scratch_write("d/readme", text_of("nothing"));
    assert_text_equal(transcript("d", NULL), "!d: this folder holds no PGN file!");
    assert_int_equal(symlink("gone", "d/a.pgn"), 0);
    scratch_write("d/b.pgn", text_of("b"));
    assert_text_equal(transcript("d", NULL),
                      "!d/a.pgn: cannot open: No such file or directory!<d/b.pgn>b");
}

static Text read_as(Text bytes, const char *encoding) {
    scratch_write("in", bytes);
    return transcript("in", encoding);
}

static void a_byte_order_mark_outranks_the_named_encoding(void **state) {
    (void)state;
    assert_text_equal(read_as(BYTES("\xFF\xFE\xE9\0"), NULL), "<in>\xC3\xA9");
    assert_text_equal(read_as(BYTES("\xFE\xFF\0\xE9"), "KOI8-R"), "<in>\xC3\xA9");
    assert_text_equal(read_as(BYTES("\xFF\xFE\0\0\xE9\0\0\0"), NULL), "<in>\xC3\xA9");
    assert_text_equal(read_as(BYTES("\xEF\xBB\xBFx"), "KOI8-R"), "<in>\xEF\xBB\xBFx");
    assert_text_equal(read_as(BYTES("\xD2"), "CP1251"), "<in>\xD0\xA2");
    assert_text_equal(read_as(BYTES("\xD2"), NULL), "<in>\xD2");
    assert_text_equal(transcript_of_pipe(BYTES("\xFF\xFE\x3D\xD8\x00\xDEx\0"), 1),
                      "<->\xF0\x9F\x98\x80x");
}

static void bytes_outside_the_encoding_are_replaced_and_reported(void **state) {
    (void)state;
    assert_text_equal(read_as(BYTES("\xFF\xFEx\0\x00\xDEy\0z"), NULL),
                      "<in>x\xEF\xBF\xBDy\xEF\xBF\xBD"
                      "!in: the text is not UTF-16LE in 2 places, first at byte 4!");
    Error error;
    assert_null(inputs_open(NULL, 0, "klingon", &error));
    assert_int_equal(error.kind, ERROR_USAGE);
    assert_null(inputs_open(NULL, 0, "", &error));
}

static void files_are_described_and_can_be_revisited(void **state) {
    (void)state;
    Text packed = compress_with("gzip", text_of(GAME));
    scratch_write("a", text_of(GAME));
    scratch_write("b", packed);
    Error error;
    Inputs *inputs = inputs_open((const char *[]){"a", "b"}, 2, NULL, &error);
    assert_int_equal(inputs_file_count(inputs), 2);
    assert_string_equal(inputs_file_path(inputs, 1), "b");
    assert_int_equal(inputs_file_size(inputs, 1), packed.size);
    Input input;
    inputs_seek_file(inputs, 1);
    assert_true(inputs_next(inputs, &input, &error));
    assert_int_equal(input.file, 1);
    assert_int_equal(input.plain_fd, -1);
    assert_int_equal(inputs_file_position(inputs), packed.size);
    inputs_seek_file(inputs, 0);
    assert_true(inputs_next(inputs, &input, &error));
    char start[5];
    assert_int_equal(pread(input.plain_fd, start, sizeof start, 1), sizeof start);
    assert_memory_equal(start, "Event", sizeof start);
    assert_int_equal(input.plain_size, strlen(GAME));
    inputs_close(inputs);
}

static void an_input_is_known_under_any_name(void **state) {
    (void)state;
    scratch_write("d/a.pgn", text_of(GAME));
    scratch_write("other", text_of(GAME));
    assert_int_equal(link("d/a.pgn", "twin"), 0);
    Error error;
    Inputs *inputs = inputs_open((const char *[]){"d", "/dev/null"}, 2, NULL, &error);
    assert_true(inputs_include(inputs, "twin"));
    assert_false(inputs_include(inputs, "other"));
    assert_false(inputs_include(inputs, "/dev/null"));
    int fd = open("twin", O_WRONLY);
    assert_true(inputs_include_fd(inputs, fd));
    assert_int_equal(close(fd), 0);
    inputs_close(inputs);
}

static void one_line_on_an_open_pipe_is_delivered(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    assert_int_equal(write(ends[1], "1. e4 *\n", 8), 8);
    Error error;
    Input input;
    char bytes[1000];
    size_t count = 0;
    Inputs *inputs = inputs_open(NULL, 0, NULL, &error);
    assert_true(inputs_next(inputs, &input, &error));
    assert_true(inputs_read(inputs, bytes, sizeof bytes, &count, &error));
    assert_text_equal((Text){bytes, count}, "1. e4 *\n");
    inputs_close(inputs);
    assert_int_equal(close(ends[0]) | close(ends[1]), 0);
}

static void a_small_file_is_read_whole_as_utf8(void **state) {
    (void)state;
    const Text forms[] = {BYTES("\xC3\xA9"), BYTES("\xEF\xBB\xBF\xC3\xA9"), BYTES("\xE9"),
                          BYTES("\xFF\xFE\xE9\0"),
                          pack("zip", NULL, &(Member){"q.txt", BYTES("\xE9")}, 1)};
    Error error;
    Buffer out = {0};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        scratch_write("in", forms[i]);
        buffer_clear(&out);
        assert_true(input_read_all("in", 5, &out, &error));
        assert_text_equal(buffer_text(&out), "\xC3\xA9");
    }
    scratch_write("in", text_of("123456"));
    assert_false(input_read_all("in", 5, &out, &error));
    assert_contains(error.message, "longer than");
    assert_false(input_read_all(".", 5, &out, &error));
    assert_contains(error.message, "Is a directory");
    buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_folder_gives_its_games_sorted_by_name),
        SCRATCH_TEST(what_cannot_be_read_fails_in_its_turn),
        SCRATCH_TEST(a_byte_order_mark_outranks_the_named_encoding),
        SCRATCH_TEST(bytes_outside_the_encoding_are_replaced_and_reported),
        SCRATCH_TEST(files_are_described_and_can_be_revisited),
        SCRATCH_TEST(an_input_is_known_under_any_name),
        SCRATCH_TEST(one_line_on_an_open_pipe_is_delivered),
        SCRATCH_TEST(a_small_file_is_read_whole_as_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, packing_forget);
}
