/* The movetext of export format. */
#include "formats/pgn/write/writer.h"

#include "chess/fen.h"
#include "formats/pgn/syntax.h"
#include "formats/pgn/write/write_tags.h"
#include "game/comment.h"
#include "game/move_data.h"
#include "game/note_walker.h"

/* Fills lines with tokens. A token is written first and wrapped afterwards, by turning the last
 * space into a line feed, so that a bracket can still be glued to it. */
typedef struct Wrap {
    Buffer *out;
    size_t width;
    size_t line_start; /* offsets in `out` */
    size_t last_space; /* where the line can break; not past `line_start` if nowhere */
    bool glued;        /* the next token takes no space before it */
} Wrap;

/* Starts a token at `at`, where there is room for it and a space, and returns where it goes. */
static inline char *wrap_begin_at(Wrap *wrap, const char *base, char *at) {
    if (!wrap->glued) {
        wrap->last_space = (size_t)(at - base);
        *at++ = ' ';
    }
    wrap->glued = false;
    return at;
}

static inline void wrap_end_at(Wrap *wrap, char *base, const char *end) {
    if (UNLIKELY((size_t)(end - base) - wrap->line_start > wrap->width) &&
        wrap->last_space > wrap->line_start) {
        base[wrap->last_space] = '\n';
        wrap->line_start = wrap->last_space + 1;
    }
}

/* Room for a token of up to `size` bytes, after its space; or NULL. */
static inline char *wrap_begin(Wrap *wrap, size_t size) {
    char *at = buffer_room(wrap->out, size + 1);
    return at ? wrap_begin_at(wrap, wrap->out->data, at) : NULL;
}

static inline void wrap_end(Wrap *wrap, const char *end) {
    wrap->out->size = (size_t)(end - wrap->out->data);
    wrap_end_at(wrap, wrap->out->data, end);
}

static inline void wrap_add(Wrap *wrap, Text token) {
    char *at = wrap_begin(wrap, token.size);
    if (!at)
        return;
    memcpy(at, token.data, token.size);
    wrap_end(wrap, at + token.size);
}

/* No line may start like a tag or an escape, and a command stays with its argument. */
static bool may_break(Text previous, Text rest) {
    bool is_command =
        text_starts_with(previous, "[%") && !memchr(previous.data, ']', previous.size);
    return !is_command && !space_size(rest.data, text_end(rest)) && !text_starts_with(rest, "%") &&
           (!text_starts_with(rest, "[") || text_starts_with(rest, "[%"));
}

/* Only a comment that runs to the end of the line can hold a closing brace. Behind a move, its
 * semicolon might be read as parting numbered moves, so one with a digit starts a line. */
static void add_line_comment(Wrap *wrap, Text text) {
    bool has_digit = false;
    for (size_t i = 0; i < text.size; i++)
        has_digit |= is_digit(text.data[i]);
    if (has_digit && wrap->out->size > wrap->line_start) {
        buffer_add_char(wrap->out, '\n');
        wrap->line_start = wrap->out->size;
        wrap->glued = true;
    }
    wrap_add(wrap, text_of(";"));
    buffer_add_char(wrap->out, ' ');
    comment_add_words(wrap->out, text);
    buffer_add_char(wrap->out, '\n');
    wrap->line_start = wrap->out->size;
    wrap->glued = true;
}

static void add_brace_comment(Wrap *wrap, Text text) {
    char *at = wrap_begin(wrap, text.size + 2);
    if (!at)
        return;
    char *base = wrap->out->data;
    *at++ = '{';
    Text previous = {0};
    for (const char *from = text.data, *end = text_end(text); from != end;) {
        if (is_space(*from)) {
            from++;
            continue;
        }
        if (previous.size > 0 && may_break(previous, text_between(from, end)))
            at = wrap_begin_at(wrap, base, at);
        else if (previous.size > 0)
            *at++ = ' ';
        previous.data = from;
        while (from != end && ((uint8_t)*from > ' ' || !is_space(*from)))
            *at++ = *from++;
        previous.size = (size_t)(from - previous.data);
        wrap_end_at(wrap, base, at);
    }
    *at++ = '}';
    wrap_end(wrap, at);
}

/* With its braces, and with one space between each two words. */
static void wrap_add_comment(Wrap *wrap, Text text) {
    if (text.size > 0 && memchr(text.data, '}', text.size))
        add_line_comment(wrap, text);
    else
        add_brace_comment(wrap, text);
}

/* Moves and notes. */

#define LANGUAGE_CODE(code, ...) code,
const char *const move_style_names[] = {"san", "lan", "uci", "figurine",
                                        LANGUAGE_ROWS(LANGUAGE_CODE) NULL};

typedef struct Writer {
    const WriteStyle *style;
    const Game *game;
    Notation notation;
    const Language *letters; /* NULL for the standard ones */
    Wrap wrap;
    bool needs_number; /* even before a move by Black */
    bool owes_fen;     /* for the last move, once its NAGs and comments are written */
    NoteWalker walker; /* main-line moves that are copied from the text are never played */
    Buffer scratch;
} Writer;

enum { NUMBER_SIZE = DIGITS_SIZE + 3 };

static inline char *write_number(char *at, uint32_t number, Color turn) {
    if (LIKELY(number < 100)) {
        *at = (char)('0' + number / 10);
        at += number >= 10;
        *at++ = (char)('0' + number % 10);
    } else {
        at = write_unsigned(at, number);
    }
    memset(at, '.', 3);
    return at + (turn == WHITE ? 1 : 3);
}

static char *write_translated_move(char *out, const Position *position, Move move,
                                   const Language *language) {
    char san[MOVE_TEXT_SIZE];
    const char *end = write_move(san, position, move, NOTATION_SAN);
    for (Text rest = text_between(san, end); rest.size > 0;) {
        PieceType piece = language_take_piece(NULL, &rest);
        if (piece != EMPTY) {
            out = stpcpy(out, language->letters[piece - KNIGHT]);
        } else {
            *out++ = rest.data[0];
            rest = text_skip(rest, 1);
        }
    }
    return out;
}

/* Writes the next move of the innermost line, and takes the walker past it. */
static inline void add_move(Writer *writer, Move move) {
    const WriteStyle *style = writer->style;
    NoteWalker *walker = &writer->walker;
    const Position *position = note_walker_position(walker);
    char *at;
    if ((position->turn == WHITE || writer->needs_number) && !(style->strip & STRIP_NUMBERS) &&
        (at = wrap_begin(&writer->wrap, NUMBER_SIZE)))
        wrap_end(&writer->wrap, write_number(at, position->move_number, position->turn));
    writer->needs_number = false;
    writer->owes_fen = style->fen_comments;
    if (!(at = wrap_begin(&writer->wrap, MOVE_TEXT_SIZE)))
        return;
    at = writer->letters ? write_translated_move(at, position, move, writer->letters)
                         : write_move(at, position, move, writer->notation);
    if (walker->depth == 0)
        note_walker_reach(walker, walker->line.ply + 1);
    else
        (void)note_walker_step(walker, &(Note){.kind = NOTE_MOVE, .move = move});
    if (writer->notation != NOTATION_UCI && !(style->strip & STRIP_CHECKS))
        at = write_check_mark(at, note_walker_position(walker));
    wrap_end(&writer->wrap, at);
}

/* In one piece, so that no line break falls inside the FEN. */
static void add_owed_fen(Writer *writer) {
    char *at = writer->owes_fen ? wrap_begin(&writer->wrap, FEN_SIZE + 2) : NULL;
    if (!at)
        return;
    *at++ = '{';
    at = write_fen(at, note_walker_position(&writer->walker), EN_PASSANT_LEGAL);
    *at++ = '}';
    wrap_end(&writer->wrap, at);
    writer->owes_fen = false;
    writer->needs_number = true;
}

static Text without_stripped_data(Writer *writer, Text text) {
    unsigned strip = writer->style->strip;
    buffer_clear(&writer->scratch);
    comment_add_stripped(&writer->scratch, text,
                         (strip & STRIP_CLOCKS ? DATA_CLOCKS : 0) |
                             (strip & STRIP_EVALS ? DATA_EVALS : 0));
    writer->wrap.out->failed |= writer->scratch.failed;
    return buffer_text(&writer->scratch);
}

/* One that an earlier run wrote. */
static bool is_fen_comment(Writer *writer, Text text) {
    return text_is(text_trim(text), fen_text(note_walker_position(&writer->walker)).text);
}

static void add_comment(Writer *writer, Text text) {
    unsigned strip = writer->style->strip;
    if (strip & STRIP_COMMENTS)
        return;
    if (writer->owes_fen && is_fen_comment(writer, text))
        return;
    if (strip & (STRIP_CLOCKS | STRIP_EVALS)) {
        Text rest = without_stripped_data(writer, text);
        if (rest.size < text.size && text_trim(rest).size == 0)
            return;
        text = rest;
    }
    wrap_add_comment(&writer->wrap, text);
    writer->needs_number = true;
}

static void add_nag(Writer *writer, uint8_t nag) {
    char *at =
        writer->style->strip & STRIP_NAGS ? NULL : wrap_begin(&writer->wrap, DIGITS_SIZE + 1);
    if (at) {
        *at = '$';
        wrap_end(&writer->wrap, write_unsigned(at + 1, nag));
    }
}

static void add_bracket(Writer *writer, const Note *note) {
    bool opens = note->kind == NOTE_OPEN;
    writer->wrap.out->failed |= !note_walker_step(&writer->walker, note);
    writer->wrap.glued |= !opens;
    wrap_add(&writer->wrap, text_of(opens ? "(" : ")"));
    writer->wrap.glued = opens;
    writer->needs_number = true;
}

/* Other programs refuse brackets with no move in them, so those keep only their comments. */
static const Note *add_moveless_variation(Writer *writer, const Note *open, const Note *end) {
    const Note *close = open + 1;
    while (close < end && (close->kind == NOTE_COMMENT || close->kind == NOTE_NAG))
        close++;
    if (close == end || close->kind != NOTE_CLOSE)
        return NULL;
    for (const Note *note = open + 1; note < close; note++)
        if (note->kind == NOTE_COMMENT)
            add_comment(writer, note->text);
        else
            add_nag(writer, note->nag);
    return close + 1;
}

/* Returns the next note to write. */
static const Note *add_note(Writer *writer, const Note *note, const Note *end) {
    const Note *next = NULL;
    if (note->kind != NOTE_COMMENT && note->kind != NOTE_NAG)
        add_owed_fen(writer);
    switch ((NoteKind)note->kind) {
    case NOTE_COMMENT:
    case NOTE_FAULT:
        add_comment(writer, note->text);
        break;
    case NOTE_NAG:
        add_nag(writer, note->nag);
        break;
    case NOTE_OPEN:
        next = writer->style->strip & STRIP_VARIATIONS ? note_past_variation(note, end)
                                                       : add_moveless_variation(writer, note, end);
        if (!next)
            add_bracket(writer, note);
        break;
    case NOTE_MOVE:
        add_move(writer, note->move);
        break;
    case NOTE_CLOSE:
        add_bracket(writer, note);
        break;
    }
    return next ? next : note + 1;
}

/* What copying moves needs, apart from the Writer so that it can stay in registers. */
typedef struct MoveCopier {
    Wrap wrap;
    char *base;
    char *at;
    const char *text;
    const Trace *trace; /* the next move's */
    const Trace *end;
    uint32_t move_number;
} MoveCopier;

/* False if there is no further move that the text has in standard SAN. */
static inline bool copy_move(MoveCopier *copier, Color turn, bool is_numbered) {
    if (copier->trace == copier->end || source_san_size(copier->trace->source) == 0)
        return false;
    MoveSource source = copier->trace->source;
    copier->trace++;
    char *at = copier->at;
    if (is_numbered) {
        at =
            write_number(wrap_begin_at(&copier->wrap, copier->base, at), copier->move_number, turn);
        wrap_end_at(&copier->wrap, copier->base, at);
    }
    at = wrap_begin_at(&copier->wrap, copier->base, at);
    memcpy(at, copier->text + source_offset(source), SAN_SOURCE_SIZE);
    copier->at = at + source_san_size(source);
    wrap_end_at(&copier->wrap, copier->base, copier->at);
    copier->move_number += turn;
    return true;
}

/* Copies main-line moves from `ply` up to `end` for as long as the text has them in standard SAN,
 * which spares playing them again. Returns where it stopped. */
static size_t copy_moves(Writer *writer, size_t ply, size_t end) {
    const Game *game = writer->game;
    Buffer *out = writer->wrap.out;
    char *at = buffer_room(out, (end - ply) * (NUMBER_SIZE + MOVE_TEXT_SIZE));
    if (!at)
        return end;
    size_t half_moves = game->start.turn + ply;
    MoveCopier copier = {.wrap = writer->wrap,
                         .base = out->data,
                         .at = at,
                         .text = game->spelled_moves ? game->spelled_moves : game->text.data,
                         .trace = game->trace + ply + 1,
                         .end = game->trace + end + 1,
                         .move_number = game->start.move_number + (uint32_t)(half_moves / 2)};
    bool has_numbers = !(writer->style->strip & STRIP_NUMBERS);
    bool going =
        half_moves % 2 == WHITE || copy_move(&copier, BLACK, has_numbers && writer->needs_number);
    while (going)
        going = copy_move(&copier, WHITE, has_numbers) && copy_move(&copier, BLACK, false);
    out->size = (size_t)(copier.at - copier.base);
    writer->wrap = copier.wrap;
    writer->needs_number &= copier.at == at;
    ply = (size_t)(copier.trace - game->trace) - 1;
    note_walker_reach(&writer->walker, (uint32_t)ply);
    return ply;
}

static void add_main_moves(Writer *writer, size_t ply, size_t end) {
    const WriteStyle *style = writer->style;
    bool can_copy =
        style->moves == MOVES_IN_SAN && !(style->strip & STRIP_CHECKS) && !style->fen_comments;
    for (; (ply = can_copy ? copy_moves(writer, ply, end) : ply) < end; ply++) {
        if (UNLIKELY(writer->owes_fen))
            add_owed_fen(writer);
        add_move(writer, writer->game->moves[ply]);
    }
}

static void add_movetext(Writer *writer, size_t note_count) {
    const Game *game = writer->game;
    size_t plies = game->plies < writer->style->plies ? game->plies : (size_t)writer->style->plies;
    size_t ply = 0;
    for (size_t index = 0;
         index < note_count && game->notes[index].ply <= plies && !writer->wrap.out->failed;) {
        const Note *note = &game->notes[index];
        if (ply < note->ply)
            add_main_moves(writer, ply, note->ply);
        ply = note->ply;
        index = (size_t)(add_note(writer, note, game->notes + note_count) - game->notes);
    }
    if (writer->wrap.out->failed)
        return;
    add_main_moves(writer, ply, plies);
    if (writer->owes_fen)
        add_owed_fen(writer);
    if (!(writer->style->strip & STRIP_RESULTS))
        wrap_add(&writer->wrap, text_of(result_text(game->result)));
}

void game_write_text(Game *game, Buffer *out) {
    game_need(game, GAME_TEXT);
    Text rest = game->text;
    for (const char *at; rest.size > 0 && (at = memchr(rest.data, '\r', rest.size));) {
        buffer_add_text(out, text_between(rest.data, at));
        rest = text_between(at + 1, text_end(rest));
    }
    buffer_add_text(out, rest);
    buffer_add(out, "\n\n");
}

static void choose_notation(Writer *writer, MoveStyle moves) {
    static const Language figurines = {.letters = {"♘", "♗", "♖", "♕", "♔"}};
    writer->notation = moves == MOVES_IN_LAN   ? NOTATION_LAN
                       : moves == MOVES_IN_UCI ? NOTATION_UCI
                                               : NOTATION_SAN;
    if (moves >= MOVES_IN_FIGURINES)
        writer->letters =
            moves == MOVES_IN_FIGURINES ? &figurines : language_at(moves - MOVES_IN_A_LANGUAGE);
}

void game_write(Game *game, const WriteStyle *style, Buffer *out) {
    static const WriteStyle plain = WRITE_STYLE_DEFAULT;
    const unsigned all_notes = STRIP_COMMENTS | STRIP_VARIATIONS | STRIP_NAGS;
    style = style ? style : &plain;
    bool has_notes = (style->strip & all_notes) != all_notes;
    game_need(game, GAME_TAGS | GAME_MOVES | (has_notes ? GAME_NOTES : 0));
    if (!game->valid) {
        game_write_text(game, out);
        return;
    }
    write_tags(game, style, out);
    size_t width = style->width > 0 && style->width < SIZE_MAX ? (size_t)style->width : SIZE_MAX;
    Writer writer = {.style = style,
                     .game = game,
                     .wrap = {.out = out, .width = width, .line_start = out->size, .glued = true},
                     .needs_number = true};
    choose_notation(&writer, style->moves);
    note_walker_start(&writer.walker, game, WITH_POSITIONS);
    add_movetext(&writer, has_notes ? game->note_count : 0);
    buffer_add(out, out->size > writer.wrap.line_start ? "\n\n" : "\n");
    note_walker_free(&writer.walker);
    buffer_free(&writer.scratch);
}
