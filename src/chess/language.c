#include "chess/language.h"

static const Language languages[] = {
    {"en", "English", {"N", "B", "R", "Q", "K"}},   {"de", "German", {"S", "L", "T", "D", "K"}},
    {"fr", "French", {"C", "F", "T", "D", "R"}},    {"es", "Spanish", {"C", "A", "T", "D", "R"}},
    {"it", "Italian", {"C", "A", "T", "D", "R"}},   {"pt", "Portuguese", {"C", "B", "T", "D", "R"}},
    {"nl", "Dutch", {"P", "L", "T", "D", "K"}},     {"pl", "Polish", {"S", "G", "W", "H", "K"}},
    {"cs", "Czech", {"J", "S", "V", "D", "K"}},     {"sk", "Slovak", {"J", "S", "V", "D", "K"}},
    {"hu", "Hungarian", {"H", "F", "B", "V", "K"}}, {"ro", "Romanian", {"C", "N", "T", "D", "R"}},
    {"sv", "Swedish", {"S", "L", "T", "D", "K"}},   {"da", "Danish", {"S", "L", "T", "D", "K"}},
    {"no", "Norwegian", {"S", "L", "T", "D", "K"}}, {"fi", "Finnish", {"R", "L", "T", "D", "K"}},
    {"is", "Icelandic", {"R", "B", "H", "D", "K"}}, {"et", "Estonian", {"R", "O", "V", "L", "K"}},
    {"hr", "Croatian", {"S", "L", "T", "D", "K"}},  {"tr", "Turkish", {"A", "F", "K", "V", "Ş"}},
    {"ru", "Russian", {"К", "С", "Л", "Ф", "Кр"}},
};
enum { ENGLISH, GERMAN };

const Language *language_at(size_t index) {
    return index < COUNT_OF(languages) ? &languages[index] : NULL;
}

const Language *language_find(Text name) {
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (text_equal_nocase(name, text_of(languages[i].code)) ||
            text_equal_nocase(name, text_of(languages[i].name)))
            return &languages[i];
    return NULL;
}

static PieceType take_letter(const Language *language, Text *text) {
    /* The king comes first, as its Russian letters start with the knight's. */
    for (PieceType type = KING; type >= KNIGHT; type--) {
        const char *letter = language->letters[type - KNIGHT];
        if (text->data[0] == letter[0] && text_take(text, letter))
            return type;
    }
    return EMPTY;
}

/* U+2654 to U+265F are king, queen, rook, bishop, knight and pawn, in white and then in black. */
static PieceType take_figurine(Text *text) {
    if (text->size < 3 || !text_starts_with(*text, "\xE2\x99"))
        return EMPTY;
    unsigned index = (uint8_t)text->data[2] - 0x94U;
    if (index >= 12)
        return EMPTY;
    *text = text_skip(*text, 3);
    return (PieceType)(KING - index % 6);
}

PieceType language_take_piece(const Language *language, Text *text) {
    if (text->size == 0)
        return EMPTY;
    PieceType type = take_letter(language ? language : &languages[ENGLISH], text);
    if (!type && !language)
        type = take_letter(&languages[GERMAN], text);
    if (!type && text->data[0] == 'P') {
        *text = text_skip(*text, 1);
        return PAWN;
    }
    return type ? type : take_figurine(text);
}
