#include "pgn/writer.h"

#include <stdlib.h>

#include "base/array.h"
#include "chess/fen.h"
#include "pgn/comment.h"
#include "pgn/write_tags.h"

/* A line of moves that is being written. */
typedef struct Branch {
    Position position;
    Position before; /* its last move */
} Branch;

typedef struct Writer {
    const WriteStyle *style;
    Buffer *out;
    size_t width;
    size_t line_start; /* offsets in `out` */
    size_t last_space; /* where the line can break; below `line_start` if nowhere */
    bool glued;        /* the next token takes no space before it */
    bool needs_number; /* even before a move by Black */
    bool owes_fen;     /* for the last move, once its NAGs and comments are written */
    Branch line;
    Branch *outer; /* the lines around it */
    size_t depth;
    size_t capacity;
    Buffer scratch;
} Writer;

/* Tokens are written first and wrapped afterwards, by turning the last space into a line feed. */
static inline void wrap(Writer *writer) {
    if (writer->out->size - writer->line_start > writer->width &&
        writer->last_space > writer->line_start) {
        writer->out->data[writer->last_space] = '\n';
        writer->line_start = writer->last_space + 1;
    }
}

/* Room for a token of up to `size` bytes, after its space; or NULL. */
static inline char *begin_token(Writer *writer, size_t size) {
    char *at = buffer_room(writer->out, size + 1);
    if (at && !writer->glued) {
        writer->last_space = writer->out->size;
        *at++ = ' ';
    }
    writer->glued = false;
    return at;
}

static inline void end_token(Writer *writer, const char *end) {
    writer->out->size = (size_t)(end - writer->out->data);
    wrap(writer);
}

static void add_token(Writer *writer, Text text) {
    char *at = begin_token(writer, text.size);
    if (!at)
        return;
    memcpy(at, text.data, text.size);
    end_token(writer, at + text.size);
}

static void add_glued(Writer *writer, const char *text) {
    writer->glued = true;
    add_token(writer, text_of(text));
}

static inline void add_move(Writer *writer, Move move) {
    const WriteStyle *style = writer->style;
    Position *position = &writer->line.position;
    char *at;
    if ((position->turn == WHITE || writer->needs_number) && !(style->strip & STRIP_NUMBERS) &&
        (at = begin_token(writer, DIGITS_SIZE + 3))) {
        at = write_unsigned(at, position->move_number);
        memset(at, '.', 3);
        end_token(writer, at + (position->turn == WHITE ? 1 : 3));
    }
    writer->needs_number = false;
    writer->owes_fen = style->fen_comments;
    at = begin_token(writer, MOVE_TEXT_SIZE);
    if (at)
        at = write_move(at, position, move, style->notation);
    position_play(position, move);
    if (at && style->notation != NOTATION_UCI && !(style->strip & STRIP_CHECKS))
        at = write_check_mark(at, position);
    if (at)
        end_token(writer, at);
}

/* No line may start like a tag or an escape, and a command stays with its argument. */
static bool may_break(Text previous, Text word) {
    bool is_command =
        text_starts_with(previous, "[%") && !memchr(previous.data, ']', previous.size);
    return !is_command && word.data[0] != '%' &&
           (word.data[0] != '[' || text_starts_with(word, "[%"));
}

/* Only a comment that runs to the end of the line can hold a closing brace. */
static void add_line_comment(Writer *writer, Text text) {
    add_token(writer, text_of(";"));
    buffer_add_char(writer->out, ' ');
    comment_add_words(writer->out, text);
    buffer_add_char(writer->out, '\n');
    writer->line_start = writer->out->size;
    writer->glued = true;
}

static void add_brace_comment(Writer *writer, Text text) {
    add_token(writer, text_of("{"));
    Text previous = {0};
    for (Text word; text_next_word(&text, &word); previous = word) {
        writer->glued = previous.size == 0 || !may_break(previous, word);
        if (writer->glued && previous.size > 0)
            buffer_add_char(writer->out, ' ');
        add_token(writer, word);
    }
    add_glued(writer, "}");
}

/* In one piece, so that no line break falls inside the FEN. */
static void add_owed_fen(Writer *writer) {
    char *at = writer->owes_fen ? begin_token(writer, FEN_SIZE + 2) : NULL;
    if (!at)
        return;
    *at++ = '{';
    at = write_fen(at, &writer->line.position, EN_PASSANT_LEGAL);
    *at++ = '}';
    end_token(writer, at);
    writer->owes_fen = false;
    writer->needs_number = true;
}

static Text without_commands(Writer *writer, Text text) {
    static const char *const names[] = {"eval", "clk", "emt", "egt", "mct", NULL};
    static const char *const evals[] = {"eval", NULL};
    unsigned strip = writer->style->strip;
    buffer_clear(&writer->scratch);
    comment_add_without(&writer->scratch, text,
                        !(strip & STRIP_CLOCKS) ? evals
                        : (strip & STRIP_EVALS) ? names
                                                : names + 1);
    writer->out->failed |= writer->scratch.failed;
    return buffer_text(&writer->scratch);
}

/* One that an earlier run wrote. */
static bool is_fen_comment(const Writer *writer, Text text) {
    return text_is(text_trim(text), fen_text(&writer->line.position).text);
}

static void add_comment(Writer *writer, Text text) {
    unsigned strip = writer->style->strip;
    if (strip & STRIP_COMMENTS)
        return;
    if (writer->owes_fen && is_fen_comment(writer, text))
        return;
    if (strip & (STRIP_CLOCKS | STRIP_EVALS)) {
        Text rest = without_commands(writer, text);
        if (rest.size < text.size && text_trim(rest).size == 0)
            return;
        text = rest;
    }
    if (text.size > 0 && memchr(text.data, '}', text.size))
        add_line_comment(writer, text);
    else
        add_brace_comment(writer, text);
    writer->needs_number = true;
}

static void add_nag(Writer *writer, uint8_t nag) {
    char *at = writer->style->strip & STRIP_NAGS ? NULL : begin_token(writer, DIGITS_SIZE + 1);
    if (at) {
        *at = '$';
        end_token(writer, write_unsigned(at + 1, nag));
    }
}

static void open_variation(Writer *writer) {
    Branch *outer = array_grow(writer->outer, &writer->capacity, writer->depth + 1, sizeof *outer);
    if (!outer) {
        writer->out->failed = true;
        return;
    }
    writer->outer = outer;
    outer[writer->depth++] = writer->line;
    writer->line.position = writer->line.before;
    add_token(writer, text_of("("));
    writer->glued = writer->needs_number = true;
}

static void close_variation(Writer *writer) {
    if (writer->depth > 0)
        writer->line = writer->outer[--writer->depth];
    add_glued(writer, ")");
    writer->needs_number = true;
}

/* The note after the variation that opens at `note`. */
static const Note *past_variation(const Note *note, const Note *end) {
    for (size_t depth = 0; note < end; note++) {
        depth += note->kind == NOTE_OPEN;
        if (note->kind == NOTE_CLOSE && --depth == 0)
            return note + 1;
    }
    return end;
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
        next = writer->style->strip & STRIP_VARIATIONS ? past_variation(note, end)
                                                       : add_moveless_variation(writer, note, end);
        if (!next)
            open_variation(writer);
        break;
    case NOTE_MOVE:
        writer->line.before = writer->line.position;
        add_move(writer, note->move);
        break;
    case NOTE_CLOSE:
        close_variation(writer);
        break;
    }
    return next ? next : note + 1;
}

static void add_movetext(Writer *writer, const Game *game, size_t note_count) {
    size_t plies = game->plies < writer->style->plies ? game->plies : (size_t)writer->style->plies;
    size_t index = 0;
    for (size_t ply = 0; !writer->out->failed; ply++) {
        while (index < note_count && game->notes[index].ply <= ply && !writer->out->failed)
            index = (size_t)(add_note(writer, &game->notes[index], game->notes + note_count) -
                             game->notes);
        if (UNLIKELY(writer->owes_fen))
            add_owed_fen(writer);
        if (ply == plies || writer->out->failed)
            break;
        if (index < note_count)
            writer->line.before = writer->line.position;
        add_move(writer, game->moves[ply]);
    }
    if (!(writer->style->strip & STRIP_RESULTS))
        add_token(writer, text_of(result_text(game->result)));
}

static void add_text(Game *game, Buffer *out) {
    game_need(game, GAME_TEXT);
    Text rest = game->text;
    for (const char *at; rest.size > 0 && (at = memchr(rest.data, '\r', rest.size));) {
        buffer_add_text(out, text_between(rest.data, at));
        rest = text_between(at + 1, text_end(rest));
    }
    buffer_add_text(out, rest);
    buffer_add(out, "\n\n");
}

void game_write(Game *game, const WriteStyle *style, Buffer *out) {
    static const WriteStyle plain = WRITE_STYLE_DEFAULT;
    const unsigned all_notes = STRIP_COMMENTS | STRIP_VARIATIONS | STRIP_NAGS;
    style = style ? style : &plain;
    bool has_notes = (style->strip & all_notes) != all_notes;
    game_need(game, GAME_TAGS | GAME_MOVES | (has_notes ? GAME_NOTES : 0));
    if (!game->valid) {
        add_text(game, out);
        return;
    }
    write_tags(game, style, out);
    Writer writer = {.style = style,
                     .out = out,
                     .width = style->width > 0 && style->width < SIZE_MAX ? (size_t)style->width
                                                                          : SIZE_MAX,
                     .line_start = out->size,
                     .glued = true,
                     .needs_number = true,
                     .line.position = game->start};
    add_movetext(&writer, game, has_notes ? game->note_count : 0);
    buffer_add(out, out->size > writer.line_start ? "\n\n" : "\n");
    free(writer.outer);
    buffer_free(&writer.scratch);
}

/* With no marker, and no tags or no moves, a game would run into its new neighbour. */
static bool needs_marker(Game *game) {
    game_need(game, GAME_TAGS);
    if (LIKELY(game->marker != RESULT_ABSENT))
        return false;
    game_need(game, GAME_MOVES);
    return game->valid && (game->tag_count == 0 || game->plies == 0);
}

void game_write_original(Game *game, Buffer *out) {
    game_need(game, GAME_TEXT);
    if (game->edited || game->text.size == 0) {
        game_write(game, NULL, out);
        return;
    }
    add_text(game, out);
    if (needs_marker(game))
        buffer_printf(out, "%s\n\n", result_text(game->result));
}
