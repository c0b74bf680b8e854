#include "formats/pgn/read/layout.h"

#include "formats/pgn/syntax.h"

/* How far any question looks ahead, so that framing stays linear. */
enum { LOOK_AHEAD = 256 };

static size_t count_leading(Text text, const char *members) {
    size_t count = 0;
    while (count < text.size && text.data[count] && strchr(members, text.data[count]))
        count++;
    return count;
}

static bool is_placement(Text word) {
    size_t slashes = 0;
    for (size_t i = 0; i < word.size; i++)
        slashes += word.data[i] == '/';
    return slashes == 7 && count_leading(word, "12345678/pnbrqkPNBRQK") == word.size;
}

Text layout_bare_fen(Text text) {
    static const char *const fields[] = {"wb", "-KQkqABCDEFGHabcdefgh", "-abcdefgh36", "0123456789",
                                         "0123456789"};
    if (!memchr(text.data, '/', min_size(text.size, sizeof "rnbqkbnr")))
        return (Text){0};
    const char *limit = text.data + min_size(text.size, LOOK_AHEAD);
    Text rest = text_between(text.data, line_end(text.data, limit));
    Text word;
    if (!text_next_word(&rest, &word) || word.data != text.data || !is_placement(word))
        return (Text){0};
    const char *end = text_end(word);
    for (size_t i = 0; i < COUNT_OF(fields) && text_next_word(&rest, &word) &&
                       count_leading(word, fields[i]) == word.size;
         i++)
        end = text_end(word);
    return text_between(text.data, end);
}

bool layout_starts_at_move_one(Lexer lexer) {
    Token number = lexer_next(&lexer);
    if (number.kind != TOKEN_NUMBER || number.number != 1)
        return false;
    Token first = lexer_next(&lexer);
    Text gap = text_trim(text_between(text_end(number.text), first.text.data));
    Move move;
    return text_is(gap, ".") && first.kind == TOKEN_MOVE && first.san.kind == SAN_MOVE &&
           san_resolve(position_start(), first.san, &move) == SAN_LEGAL;
}

/* The rest of a line after a semicolon, read as movetext as far as that goes. */
typedef struct Clause {
    uint64_t number; /* its last move number, or 0 */
    bool has_moves;  /* or a result */
    bool has_sequel; /* numbered moves end in another semicolon */
    bool has_words;  /* something is no movetext */
    bool ends_in_result;
} Clause;

static Clause read_clause(Text line, const Language *language) {
    Clause clause = {0};
    Lexer lexer = lexer_of(line, language);
    lexer.semicolons_part_moves = true;
    bool after_semicolon = false;
    while (!clause.has_words && !clause.ends_in_result) {
        Token token = lexer_next(&lexer);
        clause.has_sequel |= after_semicolon && clause.number > 0 && clause.has_moves &&
                             token.kind != TOKEN_UNREADABLE;
        if (token.kind == TOKEN_END)
            break;
        if (token.kind == TOKEN_NUMBER)
            clause.number = token.number;
        clause.has_moves |= token.kind == TOKEN_MOVE || token.kind == TOKEN_RESULT;
        clause.has_words = token.kind == TOKEN_UNREADABLE;
        clause.ends_in_result = token.kind == TOKEN_RESULT;
        after_semicolon = text_is(token.text, ";");
    }
    return clause;
}

/* The first move number of this movetext, or 0. */
static uint64_t next_number(Text text, const Language *language) {
    Lexer lexer = lexer_of(text, language);
    for (;;) {
        Token token = lexer_next(&lexer);
        if (token.kind == TOKEN_NUMBER)
            return token.number;
        if (token.kind == TOKEN_END || token.kind == TOKEN_RESULT || token.kind == TOKEN_UNREADABLE)
            return 0;
    }
}

NOT_INLINED bool layout_semicolon_parts_moves(Text movetext, const char *at,
                                              const Language *language) {
    if (at == movetext.data || at[-1] == '\n')
        return false;
    Text ahead = text_ahead(at + 1, text_end(movetext), LOOK_AHEAD);
    const char *feed = line_end(ahead.data, text_end(ahead));
    Clause clause = read_clause(text_between(ahead.data, feed), language);
    bool is_telling = !is_space(at[-1]) || (clause.number > 0 && clause.ends_in_result);
    if (!clause.has_sequel && !(is_telling && clause.has_moves && !clause.has_words))
        return false;
    /* A comment that gives another line is followed by the game's own moves of those numbers. */
    uint64_t next = next_number(text_between(feed, text_end(ahead)), language);
    return next == 0 || next > clause.number || (next == 1 && clause.number > 1);
}

NOT_INLINED const char *layout_emphasis_end(Text movetext, const char *at) {
    Text ahead = text_ahead(at, text_end(movetext), LOOK_AHEAD);
    size_t stars = count_leading(ahead, "*");
    const char *last = at + stars - 1;
    if (stars > 1 && at > movetext.data && !is_space(at[-1]))
        return last;
    Text rest = text_skip(ahead, stars);
    if (rest.size == 0 || is_space(rest.data[0]) || rest.data[0] == '[' || rest.data[0] == '{')
        return NULL;
    bool opens_word = is_letter(rest.data[0]) || is_digit(rest.data[0]);
    if (!opens_word)
        rest = text_between(rest.data, line_end(rest.data, text_end(rest)));
    const char *close = memchr(rest.data, '*', rest.size);
    bool closes = close && !is_space(close[-1]) && !text_find(text_between(at, close), "```") &&
                  count_leading(text_between(close, text_end(rest)), "*") >= stars;
    if (closes)
        return close + stars - 1;
    return opens_word && (stars > 1 || is_letter(rest.data[0])) ? last : NULL;
}

/* A null move may be spelled so too, but then follows its number or shares its line. */
static bool is_ruler(Text movetext, const char *at) {
    if (at == movetext.data || at[-1] != '\n')
        return false;
    Text line = text_trim(text_between(at, line_end(at, text_end(movetext))));
    return line.size >= 3 && count_leading(line, "-") == line.size &&
           !text_ends_with(text_trim(text_between(movetext.data, at)), ".");
}

static bool line_starts_game(const char *at, const char *end, const Language *language) {
    at = skip_blanks(at, end);
    if (at == end || *at == '\n')
        return false;
    Text ahead = text_ahead(at, end, LOOK_AHEAD);
    (void)(text_take(&ahead, "FEN: ") || text_take(&ahead, "FEN "));
    return (*at == '1' && layout_starts_at_move_one(lexer_of(ahead, language))) ||
           layout_bare_fen(ahead).size > 0;
}

NOT_INLINED bool layout_ends_game(Text movetext, const char *at, const Language *language) {
    const char *end = text_end(movetext);
    bool ends = *at == '\n'
                    ? line_starts_game(at + 1, end, language)
                    : text_starts_with(text_between(at, end), "```") || is_ruler(movetext, at);
    return ends && holds_move(text_between(movetext.data, at), language);
}
