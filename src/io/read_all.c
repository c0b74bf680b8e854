#include "base/utf8.h"
#include "io/input.h"

enum { READ_SIZE = 16 * 1024 };

static bool read_rest(Inputs *inputs, const Input *input, size_t limit, Buffer *bytes,
                      Error *error) {
    if (input->kind != INPUT_TEXT)
        return error_set(error, ERROR_INPUT, "%s: this is a database, not text", input->name);
    for (size_t count = 1; count > 0; bytes->size += count) {
        if (bytes->size > limit)
            return error_set(error, ERROR_INPUT, "%s: it is longer than the %zu bytes allowed",
                             input->name, limit);
        char *room = buffer_room(bytes, READ_SIZE);
        if (!room)
            return error_memory(error);
        if (!inputs_read(inputs, room, READ_SIZE, &count, error))
            return false;
    }
    return true;
}

static void add_as_utf8(Buffer *out, Text text) {
    (void)text_take(&text, "\xEF\xBB\xBF");
    text.size -= text_ends_with(text, "\x1A"); /* how DOS ends a file */
    if (utf8_is_valid(text))
        buffer_add_text(out, text);
    else
        utf8_add_windows_1252(out, text);
}

bool inputs_read_text(Inputs *inputs, const Input *input, size_t limit, Buffer *out, Error *error) {
    Buffer bytes = {0};
    bool complete = read_rest(inputs, input, limit, &bytes, error);
    if (complete)
        add_as_utf8(out, buffer_text(&bytes));
    buffer_free(&bytes);
    return complete && buffer_check(out, error);
}

static bool read_only_input(Inputs *inputs, const char *path, size_t limit, Buffer *out,
                            Error *error) {
    Input input;
    if (!inputs_next(inputs, &input, error) ||
        (input.kind != INPUT_END && !inputs_read_text(inputs, &input, limit, out, error)) ||
        !inputs_next(inputs, &input, error))
        return false;
    return input.kind == INPUT_END ||
           error_set(error, ERROR_INPUT, "%s: it holds several files; name one", path);
}

bool input_read_all(const char *path, size_t limit, Buffer *out, Error *error) {
    Inputs *inputs = inputs_open_any(path, error);
    if (!inputs)
        return false;
    bool complete = read_only_input(inputs, path, limit, out, error);
    inputs_close(inputs);
    return complete && buffer_check(out, error);
}
