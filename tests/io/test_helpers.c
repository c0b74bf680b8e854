/* Threads that unpack ahead change nothing that is read. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "packing.h"
#include "support/scratch.h"
#include "support/test.h"

static int write_files(void **state) {
    Text frame = compress_with("zstd", sample_text(250000));
    Text frames = frame;
    for (int i = 0; i < 3; i++)
        frames = joined(frames, frames);
    const Member members[] = {{"a.pgn", sample_text(100000)}, {"b.pgn", sample_text(50)}};
    Text zip = pack("zip", NULL, members, COUNT_OF(members));
    int status = scratch_enter(state);
    scratch_write("d/0.pgn.zst", frames);
    scratch_write("d/1.zip", zip);
    scratch_write("d/2.pgn", members[0].bytes);
    scratch_write("d/3.zip", (Text){zip.data, 40});
    scratch_write("d/4.pgn.zst", (Text){frames.data, 5 * frame.size + 3});
    scratch_write("d/5.pgn.zst", (Text){frames.data, 2 * frame.size + 20});
    scratch_write("d/6.pgn.zst", joined(joined(frame, frame), text_of("junk")));
    scratch_write("d/7.pgn.gz", compress_with("gzip", members[0].bytes));
    return status;
}

static Inputs *open_folder(size_t threads) {
    Error error;
    Inputs *inputs = inputs_open((const char *[]){"d"}, 1, NULL, &error);
    assert_non_null(inputs);
    inputs_expect_helpers(inputs, threads);
    return inputs;
}

static atomic_bool finished;

static void *keep_helping(void *inputs) {
    while (!finished)
        if (!inputs_help(inputs))
            (void)sched_yield();
    return NULL;
}

static void the_same_is_read_with_and_without_helpers(void **state) {
    (void)state;
    Text alone = transcript("d", NULL);
    for (size_t helpers = 0; helpers < 3; helpers++) {
        Inputs *inputs = open_folder(2 + helpers);
        pthread_t threads[2];
        finished = false;
        for (size_t i = 0; i < helpers; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, keep_helping, inputs), 0);
        Text helped = transcript_of(inputs);
        finished = true;
        for (size_t i = 0; i < helpers; i++)
            assert_int_equal(pthread_join(threads[i], NULL), 0);
        inputs_close(inputs);
        assert_true(text_equal(helped, alone));
    }
}

static size_t help_with_all(Inputs *inputs) {
    size_t jobs = 0;
    while (inputs_help(inputs))
        jobs++;
    return jobs;
}

static void later_files_and_frames_are_offered_within_bounds(void **state) {
    (void)state;
    Inputs *inputs = open_folder(3);
    Error error;
    Input input;
    assert_true(inputs_next(inputs, &input, &error));
    assert_int_equal(help_with_all(inputs), 2);
    char bytes[10000];
    for (size_t total = 0, count = 0; total <= 250000; total += count)
        assert_true(inputs_read(inputs, bytes, sizeof bytes, &count, &error));
    assert_int_equal(help_with_all(inputs), 2);
    inputs_seek_file(inputs, 0);
    assert_true(text_equal(transcript_of(inputs), transcript("d", NULL)));
    inputs_close(inputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_same_is_read_with_and_without_helpers, write_files,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(later_files_and_frames_are_offered_within_bounds,
                                        write_files, scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, packing_forget);
}
