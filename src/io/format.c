#include "io/format.h"

enum {
    TAR_BLOCK = 512,
    TAR_CHECKSUM_AT = 148,
    TAR_CHECKSUM_SIZE = 8,
    PGN_SEARCH_SIZE = 32 * 1024,
};

static bool has_at(Text start, size_t offset, const char *bytes, size_t count) {
    return start.size >= offset + count && memcmp(start.data + offset, bytes, count) == 0;
}

/* Old tar files have no signature, so the header's checksum tells. */
static bool is_tar(Text start) {
    if (start.size < TAR_BLOCK || !memchr(start.data, '\0', TAR_BLOCK))
        return false;
    if (has_at(start, 257, "ustar", 5))
        return true;
    unsigned sum = 0;
    unsigned stated = 0;
    for (size_t i = 0; i < TAR_BLOCK; i++) {
        bool in_checksum = i >= TAR_CHECKSUM_AT && i < TAR_CHECKSUM_AT + TAR_CHECKSUM_SIZE;
        sum += in_checksum ? ' ' : (uint8_t)start.data[i];
        if (in_checksum && is_digit(start.data[i]))
            stated = 8 * stated + (unsigned)(start.data[i] - '0');
    }
    return sum == stated;
}

Format format_of(Text start) {
    static const struct {
        const char *bytes;
        size_t size;
        Format format;
    } signatures[] = {
        {"\x1F\x8B", 2, FORMAT_GZIP},
        {"\x28\xB5\x2F\xFD", 4, FORMAT_ZSTD},
        {"\3757zXZ", 5, FORMAT_XZ},
        {"PK\3\4", 4, FORMAT_ZIP},
        {"PK\5\6", 4, FORMAT_ZIP},
        {"PK00PK\3\4", 8, FORMAT_ZIP},
        {"7z\xBC\xAF\x27\x1C", 6, FORMAT_7Z},
        {"SQLite format 3", 16, FORMAT_SQLITE},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (has_at(start, 0, signatures[i].bytes, signatures[i].size))
            return signatures[i].format;
    bool skippable_frame = has_at(start, 1, "\x2A\x4D\x18", 3) && (start.data[0] & 0xF0) == 0x50;
    if (skippable_frame)
        return FORMAT_ZSTD;
    if (is_tar(start))
        return FORMAT_TAR;
    bool bzip2 = has_at(start, 0, "BZh", 3) && start.size > 3 && is_digit(start.data[3]);
    return bzip2 ? FORMAT_BZIP2 : FORMAT_OTHER;
}

Format format_peek(Source *source) {
    /* No signature holds a line end, and neither does the name that starts a tar file. */
    Text start = source_peek(source, 1);
    while (start.size < TAR_BLOCK && !source->ended &&
           (!memchr(start.data, '\n', start.size) || memchr(start.data, '\0', start.size)))
        start = source_peek(source, start.size + 1);
    return format_of(start);
}

const char *format_name(Format format) {
    static const char *const names[] = {
        [FORMAT_OTHER] = "text",  [FORMAT_GZIP] = "gzip", [FORMAT_ZSTD] = "zstd",
        [FORMAT_BZIP2] = "bzip2", [FORMAT_XZ] = "xz",     [FORMAT_ZIP] = "zip",
        [FORMAT_7Z] = "7z",       [FORMAT_TAR] = "tar",   [FORMAT_SQLITE] = "database"};
    return names[format];
}

bool format_has_suffix(Text path, const char *suffix) {
    size_t size = strlen(suffix);
    return path.size >= size &&
           text_equal_nocase(text_skip(path, path.size - size), text_of(suffix));
}

/* The size of the one of `suffixes`, which are separated by spaces, that ends `path`, or 0. */
static size_t suffix_among(Text path, const char *suffixes) {
    Text rest = text_of(suffixes);
    for (Text suffix; text_next_word(&rest, &suffix);)
        if (path.size >= suffix.size &&
            text_equal_nocase(text_skip(path, path.size - suffix.size), suffix))
            return suffix.size;
    return 0;
}

static Text without_compression(Text path) {
    path.size -= suffix_among(path, ".gz .zst .bz2 .xz");
    return path;
}

NameVerdict format_judge_name(Text path) {
    bool hidden = false;
    Text last = {0};
    for (Text rest = path; text_next_field(&rest, '/', &last);)
        hidden |= text_starts_with(last, ".") && !text_is(last, ".") && !text_is(last, "..");
    if (text_starts_with(last, "._") || text_find(path, "__MACOSX/"))
        return NAME_UNWANTED;
    last = without_compression(last);
    if (suffix_among(last, ".pgn .zip .7z .tar .tgz .tbz2 .txz .tzst"))
        return NAME_WANTED;
    return hidden || suffix_among(last, "~ # .bak .orig .swp") ? NAME_UNWANTED : NAME_UNCLEAR;
}

static bool starts_with_tag(Text line) {
    if (!text_starts_with(line, "["))
        return false;
    Text name = text_trim(text_skip(line, 1));
    size_t size = 0;
    while (size < name.size && (is_letter(name.data[size]) || is_digit(name.data[size])))
        size++;
    return size > 0 && is_upper(name.data[0]) &&
           text_starts_with(text_trim(text_skip(name, size)), "\"");
}

static bool starts_with_first_move(Text line) {
    if (!text_starts_with(line, "1."))
        return false;
    Text move = text_trim(text_skip(line, 2));
    move = text_skip(move, text_starts_with(move, "N") || text_starts_with(move, "S"));
    return move.size >= 2 && move.data[0] >= 'a' && move.data[0] <= 'h' && is_digit(move.data[1]);
}

bool format_is_pgn(Source *source, Text path) {
    Text start = source_peek(source, PGN_SEARCH_SIZE);
    start.size = min_size(start.size, PGN_SEARCH_SIZE);
    (void)text_take(&start, "\xEF\xBB\xBF");
    start = text_trim(start);
    if (starts_with_tag(start) || starts_with_first_move(start))
        return true;
    const char *documents = ".md .rst .html .htm .xml .json .csv .js .py .c .h .pdf .rtf .doc";
    return !suffix_among(without_compression(path), documents) && text_find(start, "\n[Event \"");
}
