#include <stdio.h>
#include <zstd.h>

#include "packing.h"
#include "support/scratch.h"
#include "support/test.h"

#define GAME "[Event \"A\"]\n\n1. e4 *\n"

static const char *const filters[] = {"gzip", "zstd", "bzip2", "xz"};
static const char *const formats[] = {"zip", "7zip", "pax", "gnutar"};

/* What reading gives, which is the same from a file and from a pipe. */
static Text read_both_ways(Text bytes, size_t step) {
    scratch_write("in", bytes);
    assert_non_null(freopen("in", "rb", stdin));
    Text from_file = transcript("-", NULL);
    assert_true(text_equal(from_file, transcript_of_pipe(bytes, step)));
    return from_file;
}

static Text read_file(Text bytes) {
    scratch_write("in", bytes);
    return transcript("in", NULL);
}

static void compression_is_undone(void **state) {
    (void)state;
    Text text = sample_text(300000);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        Text got = read_both_ways(compress_with(filters[i], text), 3999);
        assert_true(text_equal(got, joined(text_of("<->"), text)));
        assert_text_equal(read_both_ways(compress_with(filters[i], text_of(GAME)), 1), "<->" GAME);
    }
}

static void joined_and_padded_streams_are_read_whole(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        Text one = compress_with(filters[i], text_of(GAME));
        Text two = joined(joined(one, one), (Text){"\0\0\0\0", 4});
        assert_text_equal(read_both_ways(two, 3), "<->" GAME GAME);
        assert_contains(read_file(joined(one, text_of(GAME))).data, "!in: ");
    }
}

static void zstd_has_skippable_frames_and_long_windows(void **state) {
    (void)state;
    Text skippable = {"\x5E\x2A\x4D\x18\x02\0\0\0ab", 10};
    char frame[200];
    ZSTD_CCtx *context = ZSTD_createCCtx();
    assert_false(ZSTD_isError(ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, 28)));
    ZSTD_inBuffer input = {GAME, strlen(GAME), 0};
    ZSTD_outBuffer output = {frame, sizeof frame, 0};
    assert_int_equal(ZSTD_compressStream2(context, &output, &input, ZSTD_e_flush), 0);
    assert_int_equal(ZSTD_compressStream2(context, &output, &input, ZSTD_e_end), 0);
    ZSTD_freeCCtx(context);
    Text bytes = joined(joined(skippable, (Text){frame, output.pos}), skippable);
    assert_text_equal(read_both_ways(bytes, 5), "<->" GAME);
}

static void memory_is_read_as_a_pipe_is_and_again(void **state) {
    (void)state;
    Error error;
    Text zip = pack("zip", NULL, &(Member){"a.pgn", text_of(GAME)}, 1);
    Inputs *inputs = inputs_open_memory(NULL, "bytes", zip, NULL, &error);
    for (int i = 0; i < 2; i++, inputs_seek_file(inputs, 0))
        assert_text_equal(transcript_of(inputs), "<bytes:a.pgn>" GAME);
    inputs_close(inputs);
}

static void members_are_inputs_of_their_own(void **state) {
    (void)state;
    const Member members[] = {
        {"README.md", text_of("Games look like this:\n" GAME)},
        {"logo.png", {"\x89PNG\0\0", 6}},
        {"__MACOSX/._a.pgn", {"\0\5\26\7", 4}},
        {"Caf\xC3\xA9/a.PGN", text_of("prose")},
        {"games.txt", text_of("Round 1\n" GAME)},
        {"b.pgn.gz", compress_with("gzip", text_of(GAME))},
        {"notes.txt.gz", compress_with("gzip", text_of("1. Unpack it"))},
        {"line", text_of("1. d4 d5")},
        {"folder/", {0}},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_text_equal(read_both_ways(pack(formats[i], NULL, members, COUNT_OF(members)), 7),
                          "<-:Caf\xC3\xA9/a.PGN>prose<-:games.txt>Round 1\n" GAME
                          "<-:b.pgn.gz>" GAME "<-:line>1. d4 d5");
}

static void archives_nest(void **state) {
    (void)state;
    Member game = {"c.pgn", text_of(GAME)};
    const Member inner[] = {
        {"a.7z", pack("7zip", NULL, &game, 1)}, {"b.zip", pack("zip", NULL, &game, 1)}, game};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        assert_text_equal(read_both_ways(pack("pax", filters[i], inner, COUNT_OF(inner)), 100),
                          "<-:a.7z:c.pgn>" GAME "<-:b.zip:c.pgn>" GAME "<-:c.pgn>" GAME);
}

static void nesting_is_bounded(void **state) {
    (void)state;
    Text bytes = text_of(GAME);
    for (int i = 0; i < 8; i++)
        bytes = compress_with("gzip", bytes);
    assert_text_equal(read_file(bytes), "<in>" GAME);
    assert_text_equal(read_file(compress_with("gzip", bytes)),
                      "!in: it is packed more than 8 levels deep!");
}

static void joined_archives_are_read_whole(void **state) {
    (void)state;
    static const char *const joinable[] = {"zip", "pax"};
    for (size_t i = 0; i < COUNT_OF(joinable); i++) {
        Text first = pack(joinable[i], NULL, &(Member){"a.pgn", text_of(GAME)}, 1);
        Text second = pack(joinable[i], NULL, &(Member){"b.pgn", text_of(GAME)}, 1);
        assert_text_equal(read_both_ways(joined(first, second), 11),
                          "<-:a.pgn>" GAME "<-:b.pgn>" GAME);
        assert_contains(read_file(joined(first, text_of(GAME))).data, GAME "!in: ");
    }
}

static void bytes_after_a_7z_are_named(void **state) {
    (void)state;
    Text one = pack("7zip", NULL, &(Member){"a.pgn", text_of(GAME)}, 1);
    assert_text_equal(read_both_ways(joined(one, (Text){"\0\0", 2}), 50), "<-:a.pgn>" GAME);
    assert_contains(read_both_ways(joined(one, one), 50).data, GAME "!-: what follows the 7z data");
}

static void other_packers_are_refused_by_name(void **state) {
    (void)state;
    Text rar = {"Rar!\x1A\7\0", 7};
    assert_contains(read_both_ways(rar, 1).data, "!-: it is packed by RAR");
    const Member members[] = {{"a.bin", text_of("\x04\x22\x4D\x18\n" GAME)}, {"b.rar", rar}};
    Text record = read_file(pack("zip", NULL, members, 2));
    assert_contains(record.data, "!in:a.bin: it is packed by lz4");
    assert_contains(record.data, "!in:b.rar: it is packed by RAR");
}

static void a_zip_may_follow_a_mark_or_a_program(void **state) {
    (void)state;
    const Text starts[] = {text_of("PK\7\10"),
                           text_of("PK00"),
                           {"MZ\x90\0stub", 8},
                           text_of("\177ELF"),
                           text_of("#!/bin/sh\nunzip $0\nexit\n")};
    Text zip = pack("zip", NULL, &(Member){"a.pgn", text_of(GAME)}, 1);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        assert_text_equal(read_both_ways(joined(starts[i], zip), 9), "<-:a.pgn>" GAME);
    assert_text_equal(read_file(starts[3]), "!in: this is a program, and has no zip file in it!");
    const Member members[] = {{"engine.exe", starts[2]}, {"games.exe", joined(starts[2], zip)}};
    assert_text_equal(read_file(pack("zip", NULL, members, 2)), "<in:games.exe:a.pgn>" GAME);
    assert_text_equal(read_file(text_of("MZ Open\n" GAME)), "<in>MZ Open\n" GAME);
}

static void an_archive_without_games_says_so(void **state) {
    (void)state;
    Member other = {"base.cbh", text_of("x")};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_text_equal(read_file(pack(formats[i], NULL, &other, 1)),
                          "!in: this archive holds no PGN file!");
    assert_text_equal(read_file(pack("zip", NULL, NULL, 0)),
                      "!in: this archive holds no PGN file!");
}

static size_t count_faults(Text record) {
    size_t count = 0;
    for (const char *at; (at = text_find(record, "!in")); count++)
        record = text_between(at + 1, text_end(record));
    return count;
}

static void assert_every_cut_fails(Text whole, size_t first, size_t spare, size_t step) {
    for (size_t size = first; size + spare < whole.size; size += step) {
        Text record = read_file((Text){whole.data, size});
        if (count_faults(record) != 1)
            fail_msg("%zu of %zu bytes gave: %s", size, whole.size, record.data);
    }
}

static void every_cut_fails_once(void **state) {
    (void)state;
    const Member members[] = {{"a.pgn", text_of(GAME)}, {"b.txt", text_of("notes")}};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        assert_every_cut_fails(compress_with(filters[i], text_of(GAME)), 6, 0, 1);
        assert_every_cut_fails(pack("pax", filters[i], members, 2), 6, 0, 3);
    }
    assert_every_cut_fails(pack("zip", NULL, members, 2), 4, 0, 1);
    assert_every_cut_fails(pack("7zip", NULL, members, 2), 6, 0, 1);
    assert_every_cut_fails(pack("pax", NULL, members, 2), 512, 512, 64);
}

static void bytes_before_a_cut_are_delivered(void **state) {
    (void)state;
    Text text = sample_text(400000);
    const Text packed[] = {compress_with("gzip", text), compress_with("zstd", text),
                           pack("zip", NULL, &(Member){"a.pgn", text}, 1)};
    for (size_t i = 0; i < COUNT_OF(packed); i++) {
        Text record = read_file((Text){packed[i].data, packed[i].size * 9 / 10});
        assert_memory_equal(strchr(record.data, '['), text.data, 200000);
        assert_true(text_ends_with(record, " data is cut off!"));
    }
}

static Text with_flipped_byte(Text bytes, size_t at) {
    Text copy = joined(bytes, (Text){0});
    ((char *)copy.data)[at] ^= 0x10;
    return copy;
}

static void damage_is_found(void **state) {
    (void)state;
    const Member members[] = {{"a.pgn", sample_text(5000)}, {"b.pgn", text_of(GAME)}};
    const Text packed[] = {compress_with("gzip", members[0].bytes),
                           compress_with("bzip2", members[0].bytes),
                           compress_with("xz", members[0].bytes), pack("zip", NULL, members, 2),
                           pack("7zip", NULL, members, 2)};
    for (size_t i = 0; i < COUNT_OF(packed); i++)
        assert_true(count_faults(read_file(with_flipped_byte(packed[i], 2000))) > 0);
    Text zip = packed[3];
    size_t second = (size_t)(text_find(text_skip(zip, 1), "PK\3\4") - zip.data);
    assert_contains(read_file(with_flipped_byte(zip, second)).data,
                    "!in:b.pgn: the zip data is damaged");
    Text tar = pack("gnutar", NULL, members, 2);
    assert_int_equal(count_faults(read_file(with_flipped_byte(tar, 512 + 5120))), 1);
}

static void a_packed_or_piped_database_is_spooled_and_removed(void **state) {
    (void)state;
    Text database = {"SQLite format 3\0pages", 21};
    Text expected = joined(text_of("<- database>"), database);
    assert_true(text_equal(read_both_ways(database, 2), expected));
    assert_true(text_equal(read_both_ways(compress_with("zstd", database), 2), expected));
    const Member members[] = {{"cache.db", database}, {"a.pgnq", database}};
    assert_true(text_equal(read_file(pack("zip", NULL, members, 2)),
                           joined(text_of("<in:a.pgnq database>"), database)));
    assert_int_equal(scratch_count(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(compression_is_undone),
        SCRATCH_TEST(joined_and_padded_streams_are_read_whole),
        SCRATCH_TEST(zstd_has_skippable_frames_and_long_windows),
        SCRATCH_TEST(memory_is_read_as_a_pipe_is_and_again),
        SCRATCH_TEST(members_are_inputs_of_their_own),
        SCRATCH_TEST(archives_nest),
        SCRATCH_TEST(nesting_is_bounded),
        SCRATCH_TEST(joined_archives_are_read_whole),
        SCRATCH_TEST(bytes_after_a_7z_are_named),
        SCRATCH_TEST(other_packers_are_refused_by_name),
        SCRATCH_TEST(a_zip_may_follow_a_mark_or_a_program),
        SCRATCH_TEST(an_archive_without_games_says_so),
        SCRATCH_TEST(every_cut_fails_once),
        SCRATCH_TEST(bytes_before_a_cut_are_delivered),
        SCRATCH_TEST(damage_is_found),
        SCRATCH_TEST(a_packed_or_piped_database_is_spooled_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, packing_forget);
}
