#include "packing.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/arena.h"
#include "support/scratch.h"
#include "support/test.h"

static Arena kept;

int packing_forget(void **state) {
    (void)state;
    arena_free(&kept);
    return 0;
}

static Text keep(Buffer *bytes) {
    Text copy = {arena_copy(&kept, buffer_text(bytes)), bytes->size};
    buffer_free(bytes);
    return copy;
}

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t size) {
    (void)archive;
    buffer_add_bytes(out, bytes, size);
    return (la_ssize_t)size;
}

static void add_member(struct archive *archive, Member member) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.name);
    bool is_folder = text_ends_with(text_of(member.name), "/");
    archive_entry_set_mode(entry, (is_folder ? AE_IFDIR : AE_IFREG) | 0755);
    archive_entry_set_size(entry, (la_int64_t)member.bytes.size);
    assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
    if (member.bytes.size)
        assert_true(archive_write_data(archive, member.bytes.data, member.bytes.size) > 0);
    archive_entry_free(entry);
}

Text pack(const char *format, const char *filter, const Member *members, size_t count) {
    Buffer out = {0};
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    struct archive *archive = archive_write_new();
    assert_int_equal(archive_write_set_format_by_name(archive, format), ARCHIVE_OK);
    if (filter)
        assert_int_equal(archive_write_add_filter_by_name(archive, filter), ARCHIVE_OK);
    (void)archive_write_set_options(archive, "compression-level=1");
    assert_int_equal(archive_write_set_bytes_in_last_block(archive, 1), ARCHIVE_OK);
    assert_int_equal(archive_write_open(archive, &out, NULL, collect, NULL), ARCHIVE_OK);
    for (size_t i = 0; i < count; i++)
        add_member(archive, members[i]);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    assert_non_null(setlocale(LC_CTYPE, "C"));
    return keep(&out);
}

Text compress_with(const char *filter, Text bytes) {
    return pack("raw", filter, &(Member){"data", bytes}, 1);
}

Text joined(Text first, Text second) {
    Buffer out = {0};
    buffer_add_text(&out, first);
    buffer_add_text(&out, second);
    return keep(&out);
}

Text sample_text(size_t size) {
    Random random = {size};
    Buffer out = {0};
    buffer_add(&out, "[Event \"?\"]\n");
    while (out.size < size)
        buffer_add_char(&out, (char)('0' + random_below(&random, 64)));
    return keep(&out);
}

static void record_text(Inputs *inputs, Random *random, Buffer *out) {
    Error error;
    for (size_t count = 1; count > 0; out->size += count) {
        size_t capacity = 1 + random_below(random, random_below(random, 2) ? 8 : 100000);
        if (!inputs_read(inputs, buffer_room(out, capacity), capacity, &count, &error)) {
            buffer_printf(out, "!%s!", error.message);
            return;
        }
    }
}

Text transcript_of(Inputs *inputs) {
    Buffer out = {0};
    Random random = {1};
    Error error;
    for (Input input;;) {
        if (!inputs_next(inputs, &input, &error)) {
            buffer_printf(&out, "!%s!", error.message);
        } else if (input.kind == INPUT_TEXT) {
            buffer_printf(&out, "<%s>", input.name);
            record_text(inputs, &random, &out);
        } else if (input.kind == INPUT_DATABASE) {
            Buffer bytes = scratch_read(input.database_path);
            buffer_printf(&out, "<%s database>", input.name);
            buffer_add_text(&out, keep(&bytes));
        } else {
            break;
        }
    }
    return keep(&out);
}

Text transcript(const char *path, const char *encoding) {
    Error error;
    Inputs *inputs = inputs_open(&path, 1, encoding, &error);
    assert_non_null(inputs);
    Text record = transcript_of(inputs);
    inputs_close(inputs);
    return record;
}

typedef struct Feed {
    Text bytes;
    size_t step;
    int fd;
} Feed;

static void *feed_pipe(void *argument) {
    const Feed *feed = argument;
    Text rest = feed->bytes;
    for (ssize_t sent = 0; rest.size > 0 && sent >= 0; rest = text_skip(rest, (size_t)sent))
        sent = write(feed->fd, rest.data, min_size(rest.size, feed->step));
    (void)close(feed->fd);
    return NULL;
}

Text transcript_of_pipe(Text bytes, size_t step) {
    int ends[2];
    assert_true(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    /* Each write is then read by itself, however the threads run. So it must fit one read. */
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    int saved = dup(STDIN_FILENO);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    assert_int_equal(close(ends[0]), 0);
    Feed feed = {bytes, step, ends[1]};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, feed_pipe, &feed), 0);
    Text result = transcript("-", NULL);
    assert_int_equal(dup2(saved, STDIN_FILENO), STDIN_FILENO);
    assert_int_equal(close(saved), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    return result;
}
