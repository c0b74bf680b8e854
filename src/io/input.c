#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"
#include "io/decompress.h"
#include "io/listing.h"
#include "io/recode.h"
#include "io/temporary.h"
#include "io/unpack.h"

/* Ends an archive that holds itself. a.tar.gz is two deep. */
enum { DEEPEST_NESTING = 8 };

/* One step from the file on disk towards its text. Each layer reads the one below it. */
typedef struct Layer {
    Source *source;
    Unpacker *archive; /* if `source` is an archive that is being read */
    size_t name_size;  /* the start of Inputs.name that names this layer */
    size_t own_name;   /* where the part that a folder or an archive gave it starts */
    bool found;        /* in a folder or an archive, rather than named by the user */
} Layer;

struct Inputs {
    Listing listing;
    const char *encoding;
    bool any_text; /* members need not look like PGN */
    size_t next_file;
    int fd;        /* of the current file, or -1 */
    bool seekable; /* it is a regular file, read from its start */
    Layer layers[DEEPEST_NESTING + 2];
    size_t depth;
    Buffer name;
    Temporary *spooled_database;
    bool answered;    /* the current file has given an input or an error */
    bool read_failed; /* inputs_read has reported a fault in the current input */
};

static const ListedFile *current_file(const Inputs *inputs) {
    return &inputs->listing.files[inputs->next_file - 1];
}

static Layer *top(Inputs *inputs) {
    return &inputs->layers[inputs->depth - 1];
}

static bool push(Inputs *inputs, Layer layer) {
    if (layer.source)
        inputs->layers[inputs->depth++] = layer;
    return layer.source != NULL;
}

/* Adds a layer that goes by the same name as the one that it reads. */
static bool push_filter(Inputs *inputs, Source *source) {
    Layer layer = *top(inputs);
    layer.source = source;
    return push(inputs, layer);
}

static void pop(Inputs *inputs) {
    unpack_close(top(inputs)->archive);
    source_free(top(inputs)->source);
    inputs->depth--;
}

static void close_file(Inputs *inputs) {
    while (inputs->depth > 0)
        pop(inputs);
    if (inputs->fd >= 0)
        (void)close(inputs->fd);
    inputs->fd = -1;
}

static bool open_file(Inputs *inputs, Error *error) {
    const ListedFile *file = &inputs->listing.files[inputs->next_file++];
    inputs->answered = false;
    buffer_clear(&inputs->name);
    buffer_add(&inputs->name, file->path);
    if (file->is_empty_folder)
        return error_set(error, ERROR_INPUT, "this folder holds no PGN file");
    if (file->problem)
        return error_system(error, ERROR_INPUT, file->problem, "cannot open");
    inputs->fd = strcmp(file->path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                              : open(file->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (inputs->fd < 0)
        return error_system(error, ERROR_INPUT, errno, "cannot open");
    inputs->seekable = file->size > 0 && lseek(inputs->fd, 0, SEEK_CUR) == 0;
    return push(inputs, (Layer){.source = source_of_fd(inputs->fd, error),
                                .name_size = inputs->name.size,
                                .own_name = file->inner ? (size_t)(file->inner - file->path) : 0,
                                .found = file->inner != NULL});
}

static bool push_member(Inputs *inputs, Text name, Error *error) {
    Unpacker *archive = top(inputs)->archive;
    name = text_skip(name, text_starts_with(name, "./") ? 2 : 0);
    buffer_add_char(&inputs->name, ':');
    size_t own_name = inputs->name.size;
    if (utf8_is_valid(name))
        buffer_add_text(&inputs->name, name);
    else
        utf8_add_windows_1252(&inputs->name, name);
    return push(inputs, (Layer){.source = unpack_member(archive, error),
                                .name_size = inputs->name.size,
                                .own_name = own_name,
                                .found = true});
}

/* Opens the next member of the archive on top, or leaves the archive and clears `*opened`. */
static bool open_member(Inputs *inputs, bool *opened, Error *error) {
    Layer *layer = top(inputs);
    inputs->name.size = layer->name_size;
    const char *name = NULL;
    bool reported = inputs->read_failed && unpack_is_broken(layer->archive);
    bool sound = reported || unpack_next(layer->archive, &name, error);
    while (sound && name && format_judge_name(text_of(name)) == NAME_UNWANTED)
        sound = unpack_next(layer->archive, &name, error);
    *opened = sound && name;
    if (*opened)
        return push_member(inputs, text_of(name), error);
    if (sound && !layer->found && !inputs->answered)
        sound = error_set(error, ERROR_INPUT, "this archive holds no PGN file");
    pop(inputs);
    return sound;
}

/* Puts the next file or member on top, or leaves no layer when there is none. */
static bool advance(Inputs *inputs, Error *error) {
    for (bool opened = false; !opened;) {
        while (inputs->depth > 0 && !top(inputs)->archive)
            pop(inputs);
        if (inputs->depth == 0) {
            close_file(inputs);
            return inputs->next_file >= inputs->listing.count || open_file(inputs, error);
        }
        if (!open_member(inputs, &opened, error))
            return false;
    }
    return true;
}

static Text own_name(Inputs *inputs) {
    return text_skip(buffer_text(&inputs->name), top(inputs)->own_name);
}

static bool is_file_on_disk(const Inputs *inputs) {
    return inputs->depth == 1 && inputs->seekable;
}

static bool offer_database(Inputs *inputs, Input *input, Error *error) {
    bool in_folder = current_file(inputs)->inner != NULL;
    if (top(inputs)->found && (in_folder || !format_has_suffix(own_name(inputs), ".pgnq")))
        return true;
    input->database_path = current_file(inputs)->path;
    if (!is_file_on_disk(inputs) || strcmp(input->database_path, "-") == 0) {
        Temporary *copy = inputs->spooled_database = temporary_create(NULL, error);
        if (!copy || !source_spool(top(inputs)->source, temporary_fd(copy), error))
            return false;
        input->database_path = temporary_path(copy);
    }
    input->kind = INPUT_DATABASE;
    return true;
}

static bool offer_text(Inputs *inputs, Input *input, Error *error) {
    Source *bytes = top(inputs)->source;
    const char *encoding = recode_choose_encoding(bytes, inputs->encoding);
    if (encoding && !push_filter(inputs, recode_open(bytes, encoding, error)))
        return false;
    if (top(inputs)->found && !inputs->any_text &&
        format_judge_name(own_name(inputs)) != NAME_WANTED &&
        !format_is_pgn(top(inputs)->source, own_name(inputs)))
        return source_check(bytes, error);
    input->kind = INPUT_TEXT;
    input->converted = encoding != NULL;
    if (is_file_on_disk(inputs)) {
        input->plain_fd = inputs->fd;
        input->plain_size = current_file(inputs)->size;
    }
    return true;
}

static Source *decompress(Source *packed, Format format, Error *error) {
    return format == FORMAT_GZIP   ? decompress_gzip(packed, error)
           : format == FORMAT_ZSTD ? decompress_zstd(packed, error)
                                   : unpack_stream(packed, format, error);
}

/* Unwraps what is on top. An archive, or a file to pass over, leaves `input` as it was. */
static bool unwrap(Inputs *inputs, Input *input, Error *error) {
    for (;;) {
        Layer *layer = top(inputs);
        Format format = format_peek(layer->source);
        if (format == FORMAT_OTHER)
            return offer_text(inputs, input, error);
        if (format == FORMAT_SQLITE)
            return offer_database(inputs, input, error);
        if (inputs->depth > DEEPEST_NESTING)
            return error_set(error, ERROR_INPUT, "it is packed more than %d levels deep",
                             DEEPEST_NESTING);
        if (format == FORMAT_ZIP || format == FORMAT_7Z || format == FORMAT_TAR) {
            int fd = is_file_on_disk(inputs) ? inputs->fd : -1;
            layer->archive = unpack_open(layer->source, format, fd, error);
            return layer->archive != NULL;
        }
        if (!push_filter(inputs, decompress(layer->source, format, error)))
            return false;
    }
}

static bool name_the_fault(Inputs *inputs, Error *error) {
    inputs->answered = inputs->read_failed = true;
    const char *name = buffer_string(&inputs->name);
    return *name ? error_prefix(error, "%s", name) : inputs->name.failed && error_memory(error);
}

bool inputs_next(Inputs *inputs, Input *input, Error *error) {
    temporary_remove(inputs->spooled_database);
    inputs->spooled_database = NULL;
    *input = (Input){.kind = INPUT_END, .name = "", .plain_fd = -1};
    while (input->kind == INPUT_END) {
        bool advanced = advance(inputs, error);
        input->file = inputs->next_file - 1;
        if (advanced && inputs->depth == 0)
            return true;
        inputs->read_failed = false;
        if (!advanced || !unwrap(inputs, input, error))
            return name_the_fault(inputs, error);
    }
    inputs->answered = true;
    input->name = buffer_string(&inputs->name);
    return buffer_check(&inputs->name, error);
}

bool inputs_read(Inputs *inputs, char *out, size_t capacity, size_t *count, Error *error) {
    return source_read(top(inputs)->source, out, capacity, count, error) ||
           name_the_fault(inputs, error);
}

static bool list_paths(Inputs *inputs, const char *const *paths, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (!listing_add(&inputs->listing, paths[i], error))
            return false;
    return count > 0 || listing_add(&inputs->listing, "-", error);
}

static bool keep_encoding(Inputs *inputs, const char *encoding, Error *error) {
    inputs->encoding = arena_copy(&inputs->listing.paths, text_of(encoding));
    return inputs->encoding ? recode_check_encoding(encoding, error) : error_memory(error);
}

Inputs *inputs_open(const char *const *paths, size_t path_count, const char *encoding,
                    Error *error) {
    Inputs *inputs = calloc(1, sizeof *inputs);
    if (!inputs) {
        error_memory(error);
        return NULL;
    }
    inputs->fd = -1;
    if ((!encoding || keep_encoding(inputs, encoding, error)) &&
        list_paths(inputs, paths, path_count, error))
        return inputs;
    inputs_close(inputs);
    return NULL;
}

Inputs *inputs_open_any(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        error_format(error, ERROR_INPUT, EISDIR, "%s: cannot open", path);
        return NULL;
    }
    Inputs *inputs = inputs_open(&path, 1, NULL, error);
    if (inputs)
        inputs->any_text = true;
    return inputs;
}

void inputs_close(Inputs *inputs) {
    if (!inputs)
        return;
    close_file(inputs);
    temporary_remove(inputs->spooled_database);
    buffer_free(&inputs->name);
    listing_free(&inputs->listing);
    free(inputs);
}

size_t inputs_file_count(const Inputs *inputs) {
    return inputs->listing.count;
}

const char *inputs_file_path(const Inputs *inputs, size_t file) {
    return inputs->listing.files[file].path;
}

uint64_t inputs_file_size(const Inputs *inputs, size_t file) {
    return inputs->listing.files[file].size;
}

uint64_t inputs_file_position(const Inputs *inputs) {
    if (inputs->depth == 0)
        return 0;
    /* Only 7z moves through the file by itself, and never uses up a byte of the source. */
    const Layer *file = &inputs->layers[0];
    bool by_itself = file->archive && file->source->position == 0 && inputs->seekable &&
                     format_of(source_peek(file->source, 0)) == FORMAT_7Z;
    off_t offset = by_itself ? lseek(inputs->fd, 0, SEEK_CUR) : -1;
    return offset >= 0 ? (uint64_t)offset : file->source->position;
}

void inputs_seek_file(Inputs *inputs, size_t file) {
    close_file(inputs);
    inputs->next_file = file;
}

bool inputs_include(const Inputs *inputs, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && listing_holds(&inputs->listing, &status);
}

bool inputs_include_fd(const Inputs *inputs, int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && listing_holds(&inputs->listing, &status);
}
