#include "formats/pgn/read/stray.h"

#include "base/utf8.h"
#include "formats/pgn/read/layout.h"
#include "formats/pgn/syntax.h"
#include "game/result.h"
#include "io/format.h"

/* How far to look for a game's first moves, so that the search stays linear. */
enum { LOOK_AHEAD = 256 };
enum { LONGEST_SLIP = 7, LONGEST_BAD_START = 40 };

static Token next_plain_token(Lexer *lexer) {
    Token token;
    do
        token = lexer_next(lexer);
    while (token.kind == TOKEN_NAG || token.kind == TOKEN_COMMENT || token.kind == TOKEN_NOISE);
    return token;
}

/* Rulers such as "--" and scores such as "0-0" read as moves, but start no game. */
static bool is_real_move(Token token) {
    return token.kind == TOKEN_MOVE && (token.san.kind == SAN_MOVE || token.san.standard) &&
           token.san.kind != SAN_NULL;
}

/* A short word around a square, such as a move with a slip in it or with foreign letters. */
static bool resembles_move(Token token) {
    Result result;
    if (token.kind != TOKEN_UNREADABLE || token.text.size > LONGEST_SLIP ||
        result_scan(token.text, &result) > 0)
        return false;
    for (size_t i = 1; i < token.text.size; i++)
        if (is_digit(token.text.data[i]) && is_letter(token.text.data[i - 1]))
            return true;
    return false;
}

/* At the start of a line one numbered move makes a game, as does a move that no prose follows.
 * Within a line it takes a number and two moves. */
static bool moves_start(const char *at, const char *end, bool starts_line,
                        const Language *language) {
    Lexer lexer = lexer_of(text_ahead(at, end, LOOK_AHEAD), language);
    Token token = next_plain_token(&lexer);
    bool numbered = token.kind == TOKEN_NUMBER;
    if (numbered)
        token = lexer_next(&lexer);
    /* Stars for emphasis touch their move. Any others may be a result. */
    if (numbered && token.kind == TOKEN_NOISE && token.text.data[0] == '*' &&
        lexer.at < lexer.end && is_letter(*lexer.at))
        token = lexer_next(&lexer);
    /* "1) e4 e5" is no PGN, but it is a game. */
    if (numbered && starts_line && token.kind == TOKEN_CLOSE)
        return is_real_move(lexer_next(&lexer)) && is_real_move(next_plain_token(&lexer));
    if (numbered && starts_line && resembles_move(token)) {
        token = next_plain_token(&lexer);
        return is_real_move(token) || resembles_move(token);
    }
    if (!is_real_move(token) || (!numbered && token_is_numeric_move(token)))
        return false;
    if (numbered && starts_line)
        return true;
    lexer.end = line_end(lexer.at, lexer.end);
    token = next_plain_token(&lexer);
    if (numbered)
        return token.kind == TOKEN_MOVE;
    return starts_line && token.kind != TOKEN_UNREADABLE;
}

typedef struct Prose {
    const char *start;
    const char *end;
    const Language *language;
    const char *comments; /* where the run of comments before this point starts, or NULL */
    const char *line;     /* where the words of this line start, or NULL */
    bool starts_line;     /* nothing but spaces and comments stands before, on this line */
    bool is_binary;
} Prose;

static bool tag_starts_game(const Prose *prose, const char *at) {
    if (!tag_opens(at, prose->end))
        return false;
    if (prose->starts_line && (!prose->is_binary || is_event_line(at, prose->end)))
        return true;
    WrittenTag tag = tag_parse(at, prose->end);
    bool is_csv_cell = at > prose->start && at[-1] == '"' && tag.form == TAG_NONSTANDARD;
    return (tag.form <= TAG_ESCAPED || is_csv_cell) && text_is_ascii(tag.name);
}

static bool moves_start_game(const Prose *prose, const char *at) {
    bool starts_word = at == prose->start || is_space(at[-1]) || at[-1] == '>';
    return !prose->is_binary && (prose->starts_line || (starts_word && is_digit(*at))) &&
           moves_start(at, prose->end, prose->starts_line, prose->language);
}

/* A FEN starts a game if moves follow it. */
static bool fen_starts_game(const Prose *prose, const char *at) {
    if (prose->is_binary || (at > prose->start && !is_space(at[-1])))
        return false;
    Text fen = layout_bare_fen(text_between(at, prose->end));
    if (fen.size == 0)
        return false;
    const char *end = text_end(text_ahead(at, prose->end, MARKER_REACH));
    return moves_start(skip_comments(text_end(fen), end), end, true, prose->language);
}

/* Whether the numbered moves at `at` go on from a game's first ones, which start their line but
 * cannot be read. That game then starts with the line, and gets an error. */
static bool follows_bad_start(const Prose *prose, const char *at) {
    Text before = text_between(prose->line, at);
    if (before.size > LONGEST_BAD_START || memchr(before.data, '*', before.size) ||
        text_starts_with(text_between(at, prose->end), "1."))
        return false;
    Lexer lexer = lexer_of(before, prose->language);
    Token last = {.kind = TOKEN_END};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END; last = token)
        if (token.kind == TOKEN_RESULT)
            return false;
    return is_real_move(last);
}

static const char *start_of_moves(const Prose *prose, const char *at) {
    if (!prose->starts_line && follows_bad_start(prose, at))
        return prose->line;
    return prose->comments ? prose->comments : at;
}

/* Passes one comment or one character. NULL if a comment is left open over moves, which makes it a
 * broken game. */
static const char *pass(Prose *prose, const char *at) {
    if (*at == '{' && !prose->is_binary) {
        const char *stop = comment_stop(at, prose->end);
        prose->comments = prose->comments ? prose->comments : at;
        if (stop < prose->end && *stop == '}')
            return stop + 1;
        return holds_move(text_between(at + 1, stop), prose->language) ? NULL : stop;
    }
    if (prose->starts_line && (*at == ';' || *at == '%')) {
        prose->comments = *at == ';' && !prose->comments ? at : prose->comments;
        return line_end(at, prose->end);
    }
    size_t space = space_size(at, prose->end);
    if (space) {
        prose->starts_line |= *at == '\n';
        return at + space;
    }
    prose->comments = NULL;
    prose->line = prose->starts_line ? at : prose->line;
    prose->starts_line = false;
    prose->is_binary |= *at == '\0';
    return at + utf8_read(at, prose->end).size;
}

NOT_INLINED const char *stray_end(Text text, const Language *language) {
    Prose prose = {text.data, text_end(text), language, NULL, NULL, true, false};
    for (const char *at = prose.start; at < prose.end;) {
        if (*at == '[' && tag_starts_game(&prose, at))
            return at;
        if (fen_starts_game(&prose, at))
            return at;
        bool may_be_move = is_letter(*at) || is_digit(*at) || (uint8_t)*at >= 0x80 ||
                           (*at == '*' && layout_emphasis_end(text_between(at, prose.end), at));
        if (may_be_move && !space_size(at, prose.end) && moves_start_game(&prose, at))
            return start_of_moves(&prose, at);
        at = pass(&prose, at);
        if (!at)
            return prose.comments;
    }
    return prose.end;
}

static bool has_bytes(Text head, const char *bytes, size_t count) {
    return head.size >= count && memcmp(head.data, bytes, count) == 0;
}

static const char *describe_binary(Text head) {
    /* A ChessBase header file gives its record size, 46, in its fifth byte. */
    if (has_bytes(head, "\0\0\x2C\0\x2E", 5) || has_bytes(head, "\0\0\x24\0\x2E", 5) ||
        has_bytes(head, "\x08\0", 2) || has_bytes(head, "\0\x1A\0", 3))
        return "a ChessBase file; export it as PGN";
    if (has_bytes(head, "Scid.s", 6))
        return "a Scid database; export it as PGN";
    if (head.size >= 4 && ((head.data[0] && !head.data[1] && head.data[2] && !head.data[3]) ||
                           (!head.data[0] && head.data[1] && !head.data[2] && head.data[3])))
        return "UTF-16 without a byte order mark; try --encoding UTF-16LE or UTF-16BE";
    for (size_t i = 0; i < head.size; i++)
        if ((uint8_t)head.data[i] < '\t')
            return "binary data";
    return NULL;
}

const char *stray_hides_games(Text passage) {
    static const char wide_event[] = "[\0E\0v\0e\0n\0t";
    static const char wide_move[] = "1\0.\0 ";
    if (format_of(passage) != FORMAT_OTHER && memchr(passage.data, '\0', passage.size))
        return "a compressed file, an archive or a database";
    bool is_wide = memmem(passage.data, passage.size, wide_event, sizeof wide_event - 1) ||
                   memmem(passage.data, passage.size, wide_move, sizeof wide_move - 1);
    return is_wide ? "PGN in UTF-16" : NULL;
}

const char *stray_describe(Text head) {
    static const struct {
        const char *start;
        const char *description;
    } kinds[] = {
        {"%PDF", "a PDF document"},
        {"{\\rtf", "rich text (RTF); save it as plain text"},
        {"<?xml", "XML"},
        {"<", "HTML"},
        {"{\"", "JSON"},
        {"[{", "JSON"},
        {"version https://git-lfs", "a Git LFS pointer; fetch the file itself"},
    };
    if (head.size == 0)
        return "empty";
    Text text = text_between(skip_spaces(head.data, text_end(head)), text_end(head));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_starts_with(text, kinds[i].start))
            return kinds[i].description;
    const char *binary = describe_binary(head);
    if (binary)
        return binary;
    Text word;
    size_t ranks = 0;
    if (text_next_word(&text, &word))
        for (Text rank; text_next_field(&word, '/', &rank);)
            ranks++;
    return ranks == 8 ? "FEN or EPD positions, without games" : "plain text";
}
