#include "base/utf8.h"

static uint32_t windows_1252(uint8_t byte) {
    /* Only 0x80 to 0x9F differ from Latin-1. The five unassigned bytes keep their numbers. */
    static const uint16_t differing[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? differing[byte - 0x80] : byte;
}

static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

Character utf8_read_wide(const char *at, const char *end) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*at;
    Character fallback = {windows_1252(lead), 1, false};
    uint8_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || end - at < size)
        return fallback;
    uint32_t code = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!is_continuation(at[i]))
            return fallback;
        code = code << 6 | ((uint8_t)at[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least_code[size] || code > 0x10FFFF || surrogate)
        return fallback;
    return (Character){code, size, true};
}

static size_t ascii_length(Text text) {
    size_t at = 0;
    while (at + 8 <= text.size && !(load_word(text.data + at) & UINT64_C(0x8080808080808080)))
        at += 8;
    while (at < text.size && (uint8_t)text.data[at] < 0x80)
        at++;
    return at;
}

bool text_is_ascii(Text text) {
    return ascii_length(text) == text.size;
}

bool utf8_is_valid(Text text) {
    while ((text = text_skip(text, ascii_length(text))).size) {
        Character character = utf8_read_wide(text.data, text_end(text));
        if (!character.is_utf8)
            return false;
        text = text_skip(text, character.size);
    }
    return true;
}

size_t utf8_length(Text text) {
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++)
        length += !is_continuation(text.data[i]);
    return length;
}

static size_t code_width(uint32_t code) {
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {{0x0300, 0x036F, 0},  {0x1100, 0x115F, 2}, {0x200B, 0x200F, 0},
                  {0x2E80, 0xA4CF, 2},  {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2},
                  {0xFE00, 0xFE0F, 0},  {0xFF00, 0xFF60, 2}, {0x1F300, 0x1FAFF, 2},
                  {0x20000, 0x3FFFD, 2}};
    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

size_t utf8_width(Text text) {
    size_t width = 0;
    while (text.size)
        width += code_width(utf8_take(&text));
    return width;
}

Text utf8_prefix(Text text, size_t size) {
    if (size >= text.size)
        return text;
    while (size > 0 && is_continuation(text.data[size]))
        size--;
    return (Text){text.data, size};
}

void utf8_add(Buffer *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_char(out, (char)(leads[more] | code >> (6 * more)));
    while (more-- > 0)
        buffer_add_char(out, (char)(0x80 | ((code >> (6 * more)) & 0x3F)));
}

void utf8_add_windows_1252(Buffer *out, Text text) {
    while (text.size) {
        size_t plain = ascii_length(text);
        buffer_add_bytes(out, text.data, plain);
        if (plain < text.size)
            utf8_add(out, windows_1252((uint8_t)text.data[plain]));
        text = text_skip(text, plain + 1);
    }
}
