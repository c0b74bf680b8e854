#include "base/fold.h"

#include "base/utf8.h"

enum { LATIN_FIRST = 0xC0, ADDITIONAL_FIRST = 0x1E00 };

/* The plain letter for each code point from LATIN_FIRST, and from ADDITIONAL_FIRST; "." for none.
 */
static const char latin[] = "AAAAAA.CEEEEIIIIDNOOOOO.OUUUUY..aaaaaa.ceeeeiiiidnooooo.ouuuuy.y"
                            "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIi..JjKk.LlLlLlL"
                            "lLlNnNnNn.NnOoOoOo..RrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs"
                            "bBBb...CcDDDd..A.FfG...IKkl..NnOOo..Pp.....tTtTUu.VYyZz........."
                            ".............AaIiOoUuUuUuUuUu.AaAa..GgGgKkOoOo..j...Gg..NnAa..Oo"
                            "AaAaEeEeIiIiOoOoRrRrUuUuSsTt..HhNd..ZzAaEeOoOoOoOoYylntj..ACcLTs"
                            "z..BU.EeJj.qRrYy...b.cdd.a.....j";
static const char additional[] = "AaBbBbBbCcDdDdDdDdDdEeEeEeEeEeFfGgHhHhHhHhHhIiIiKkKkKkLlLlLlLlMm"
                                 "MmMmNnNnNnNnOoOoOoOoPpPpRrRrRrRrSsSsSsSsSsTtTtTtTtUuUuUuUuUuVvVv"
                                 "WwWwWwWwWwXxXxYyZzZzZzhtwyasss..AaAaAaAaAaAaAaAaAaAaAaAaEeEeEeEe"
                                 "EeEeEeEeIiIiOoOoOoOoOoOoOoOoOoOoOoOoUuUuUuUuUuUuUuYyYyYyYy....Yy";

static const struct {
    uint32_t code;
    char letters[3];
} ligatures[] = {
    {0xC6, "AE"},   {0xDE, "Th"},
    {0xDF, "ss"},   {0xE6, "ae"},
    {0xFE, "th"},   {0x132, "IJ"},
    {0x133, "ij"},  {0x152, "OE"},
    {0x153, "oe"},  {0x1C4, "DZ"},
    {0x1C5, "Dz"},  {0x1C6, "dz"},
    {0x1C7, "LJ"},  {0x1C8, "Lj"},
    {0x1C9, "lj"},  {0x1CA, "NJ"},
    {0x1CB, "Nj"},  {0x1CC, "nj"},
    {0x1E2, "AE"},  {0x1E3, "ae"},
    {0x1FC, "AE"},  {0x1FD, "ae"},
    {0x1E9E, "SS"}, {0xFB00, "ff"},
    {0xFB01, "fi"}, {FOLD_LAST_LETTER, "fl"},
};

/* Capitals from `first` to `last`, `step` apart, whose small letters lie `offset` further on. */
static const struct {
    uint32_t first, last, step, offset;
} capitals[] = {
    {0x386, 0x386, 1, 38}, {0x388, 0x38A, 1, 37}, {0x38C, 0x38C, 1, 64}, {0x38E, 0x38F, 1, 63},
    {0x391, 0x3AB, 1, 32}, {0x3C2, 0x3C2, 1, 1},  {0x400, 0x40F, 1, 80}, {0x410, 0x42F, 1, 32},
    {0x460, 0x480, 2, 1},  {0x48A, 0x4BE, 2, 1},  {0x4C1, 0x4CD, 2, 1},  {0x4D0, 0x52E, 2, 1},
    {0x531, 0x556, 1, 48},
};

static bool is_combining(uint32_t code) {
    return code >= 0x300 && code <= 0x36F;
}

Text fold_letter(uint32_t code) {
    const char *letter = ".";
    if (code - LATIN_FIRST < sizeof latin - 1)
        letter = &latin[code - LATIN_FIRST];
    else if (code - ADDITIONAL_FIRST < sizeof additional - 1)
        letter = &additional[code - ADDITIONAL_FIRST];
    if (*letter != '.')
        return (Text){letter, 1};
    for (size_t i = 0; i < COUNT_OF(ligatures); i++)
        if (ligatures[i].code == code)
            return text_of(ligatures[i].letters);
    return (Text){0};
}

static uint32_t small_letter(uint32_t code) {
    for (size_t i = 0; i < COUNT_OF(capitals); i++)
        if (code >= capitals[i].first && code <= capitals[i].last &&
            (code - capitals[i].first) % capitals[i].step == 0)
            return code + capitals[i].offset;
    return code;
}

static void fold(Buffer *out, Text text, bool lower) {
    const char *end = text_end(text);
    for (const char *at = text.data; at != end;) {
        Character character = utf8_read(at, end);
        Text plain = character.code < 0x80 ? (Text){at, 1} : fold_letter(character.code);
        for (size_t i = 0; i < plain.size; i++)
            buffer_add_char(out, (char)(lower ? to_lower(plain.data[i]) : plain.data[i]));
        if (plain.size == 0 && !is_combining(character.code))
            utf8_add(out, lower ? small_letter(character.code) : character.code);
        at += character.size;
    }
}

void fold_accents(Buffer *out, Text text) {
    fold(out, text, false);
}

void fold_text(Buffer *out, Text text) {
    fold(out, text, true);
}
