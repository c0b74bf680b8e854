/* The syntax of a written move. It is read from both ends towards the middle. */
#include "chess/san.h"

static bool is_file(char c) {
    return c >= 'a' && c <= 'h';
}

static bool is_rank(char c) {
    return c >= '1' && c <= '8';
}

static inline bool drop_suffix(Text *text, const char *suffix) {
    if (!text_ends_with(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

/* The dashes that word processors put for a hyphen, from U+2010 to U+2015, and the minus sign. */
static bool drop_odd_dash(Text *text) {
    bool is_dash = text->size >= 3 && text_starts_with(*text, "\xE2\x80") &&
                   (uint8_t)text->data[2] >= 0x90 && (uint8_t)text->data[2] <= 0x95;
    if (is_dash)
        *text = text_skip(*text, 3);
    return is_dash || text_take(text, "−");
}

static void take_mark(Text *text, San *san) {
    /* "++" is mate in some books and a double check in others, so it says only "check". */
    if (drop_suffix(text, "++") || drop_suffix(text, "†")) {
        san->mark = MARK_CHECK;
        san->standard = false;
    } else if (drop_suffix(text, "+#") || drop_suffix(text, "‡") || drop_suffix(text, "≠")) {
        san->mark = MARK_MATE;
        san->standard = false;
    } else if (drop_suffix(text, "+")) {
        san->mark = MARK_CHECK;
    } else if (drop_suffix(text, "#")) {
        san->mark = MARK_MATE;
    }
}

static void take_suffixes(Text *text, San *san) {
    if (text->size == 0 || is_digit(text->data[text->size - 1]))
        return;
    take_mark(text, san);
    if (drop_suffix(text, "e.p.") || drop_suffix(text, "e.p") || drop_suffix(text, "ep")) {
        san->standard = false;
        if (san->mark == MARK_NONE)
            take_mark(text, san);
    }
    if (drop_suffix(text, ":")) {
        san->capture = true;
        san->standard = false;
    }
}

static bool parse_castling(Text text, San *san) {
    bool standard = text_is(text, "O-O") || text_is(text, "O-O-O");
    size_t count = 0;
    while (text_take(&text, "O") || text_take(&text, "0") || text_take(&text, "o") ||
           text_take(&text, "О")) {
        count++;
        if (text.size > 1 && !text_take(&text, "-"))
            (void)drop_odd_dash(&text);
    }
    if (text.size > 0 || count < 2 || count > 3)
        return false;
    san->kind = count == 2 ? SAN_SHORT_CASTLING : SAN_LONG_CASTLING;
    san->piece = KING;
    san->standard &= standard;
    return true;
}

static bool is_null_move(Text text) {
    return text_is(text, "--") || text_is(text, "Z0") || text_is(text, "0000") ||
           text_is(text, "@@@@");
}

/* Reads what follows the target square: "=Q", "Q", "(Q)", "/Q", or UCI's "q". */
static bool parse_promotion(Text text, const Language *language, San *san) {
    bool has_sign = text_take(&text, "=");
    if (!has_sign && !text_take(&text, "/") && text_take(&text, "(") && !drop_suffix(&text, ")"))
        return false;
    if (text.size != 1 || !is_lower(text.data[0])) {
        const char *letter = text.data;
        san->promotion = (uint8_t)language_take_piece(language, &text);
        san->standard &= has_sign && san->promotion && *letter == piece_letter(san->promotion);
    } else {
        char letter = to_upper(text.data[0]);
        san->promotion = (uint8_t)piece_of_letter(letter);
        if (!san->promotion)
            san->promotion = (uint8_t)language_take_piece(language, &(Text){&letter, 1});
        san->standard = false;
        text.size = 0;
    }
    return text.size == 0 && san->promotion >= KNIGHT && san->promotion <= QUEEN;
}

/* Takes the target square, and any promotion after it, off the end. */
static bool take_target(Text *text, const Language *language, San *san) {
    size_t end = text->size;
    while (end >= 2 && !is_rank(text->data[end - 1]))
        end--;
    if (end < 2 || !is_file(text->data[end - 2]))
        return false;
    san->to =
        square_at((unsigned)(text->data[end - 2] - 'a'), (unsigned)(text->data[end - 1] - '1'));
    Text promotion = text_skip(*text, end);
    text->size = end - 2;
    return promotion.size == 0 || parse_promotion(promotion, language, san);
}

static void take_piece(Text *text, const Language *language, San *san) {
    if (text->size == 0)
        return;
    char first = text->data[0];
    /* A small letter names a piece only where it can be no file: "b" is always the pawn's. */
    if (is_lower(first) && !is_file(first) && first != 'x') {
        san->piece = (uint8_t)language_take_piece(language, &(Text){&(char){to_upper(first)}, 1});
        *text = text_skip(*text, san->piece != EMPTY);
    } else {
        san->piece = (uint8_t)language_take_piece(language, text);
    }
    if (san->piece != EMPTY)
        san->standard &= san->piece != PAWN && first == piece_letter(san->piece);
}

/* Reads what stands between the piece and the target. */
static bool parse_origin(Text text, San *san) {
    if (text.size > 0 && is_file(text.data[0])) {
        san->from_file = (uint8_t)(text.data[0] - 'a');
        text = text_skip(text, 1);
    }
    if (text.size > 0 && is_rank(text.data[0])) {
        san->from_rank = (uint8_t)(text.data[0] - '1');
        text = text_skip(text, 1);
    }
    if (text.size == 0)
        return true;
    san->standard &= text_is(text, "x");
    if (text_take(&text, "x") || text_take(&text, "X") || text_take(&text, ":") ||
        text_take(&text, "×"))
        san->capture = true;
    else if (!text_take(&text, "-"))
        (void)drop_odd_dash(&text);
    return text.size == 0;
}

/* A move without a piece's letter is a pawn's, unless it gives the whole square it starts from. */
static bool settle_piece(San *san) {
    bool has_file = san->from_file != SAN_NOT_GIVEN;
    bool has_rank = san->from_rank != SAN_NOT_GIVEN;
    if (san->piece != EMPTY)
        return san->piece == PAWN || san->promotion == EMPTY;
    san->piece = has_file && has_rank ? EMPTY : PAWN;
    san->standard &= !has_rank && has_file == san->capture;
    return has_file || !has_rank;
}

bool san_parse(Text text, const Language *language, San *san) {
    *san = (San){.from_file = SAN_NOT_GIVEN, .from_rank = SAN_NOT_GIVEN, .standard = true};
    if (is_null_move(text)) {
        san->kind = SAN_NULL;
        return true;
    }
    take_suffixes(&text, san);
    if (parse_castling(text, san))
        return true;
    if (!take_target(&text, language, san))
        return false;
    take_piece(&text, language, san);
    return parse_origin(text, san) && settle_piece(san);
}
