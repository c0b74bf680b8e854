/* The tolerant path through movetext, token by token. An error gets one finding, and costs only the
 * rest of its own line. A position is a plain value that is copied, so variations need no undo. */
#include "formats/pgn/read/replay.h"

#include <stdlib.h>

#include "base/array.h"
#include "chess/moves.h"
#include "chess/notation.h"
#include "formats/pgn/read/eboard_result.h"
#include "formats/pgn/read/explain.h"
#include "formats/pgn/read/layout.h"
#include "game/add_finding.h"

/* The innermost open variation, or the main line. */
static Line *line_current(Replay *replay) {
    return replay->depth ? &replay->variations[replay->depth - 1] : &replay->main;
}

static Position *line_position(Replay *replay) {
    return replay->depth ? &line_current(replay)->position : &replay->game->final;
}

static size_t line_ply(Replay *replay) {
    return replay->depth ? line_current(replay)->ply : replay->game->plies;
}

/* Where the next move of the line would be. */
static Place line_place(Replay *replay, Text source) {
    return (Place){source, (uint32_t)line_ply(replay) + 1, line_position(replay)};
}

static void line_add_note(Replay *replay, Note note) {
    note.ply = (uint32_t)replay->game->plies;
    if (replay->keeps_notes)
        game_add_note(replay->game, note);
    else
        replay->dropped_notes = true;
}

static void line_close(Replay *replay) {
    assert(replay->depth > 0);
    line_add_note(replay, (Note){.kind = NOTE_CLOSE});
    replay->depth--;
}

/* Ends the game at a fault, with all from `at` on unread. */
static void fail_game(Replay *replay, const char *at) {
    line_add_note(replay, (Note){.kind = NOTE_FAULT, .text = text_between(at, replay->lexer.end)});
    while (replay->depth > 0)
        line_close(replay);
    replay->done = true;
}

static void fail_unclosed_variation(Replay *replay, const char *unread) {
    const Line *line = line_current(replay);
    game_report(replay->game, FINDING_UNCLOSED_VARIATION,
                (Place){{line->open, 1}, (uint32_t)line->first_ply + 1, NULL},
                "this variation is never closed");
    fail_game(replay, unread);
}

/* Reports `replay->message`, and leaves the rest of this line unread. */
static void fail_line(Replay *replay, FindingCode code, Text source) {
    Game *game = replay->game;
    Place place = line_place(replay, source);
    Token close = replay->depth ? lexer_skip_variation(&replay->lexer) : (Token){0};
    /* After a bracket is left open, the main line's moves seem to be the variation's, and fail. */
    if (replay->depth && close.kind == TOKEN_END && code != FINDING_LIMIT_EXCEEDED) {
        fail_unclosed_variation(replay, source.data);
        return;
    }
    if (replay->depth == 0 && replay->hint)
        buffer_printf(&replay->message, "; %s", replay->hint);
    (void)buffer_check(&replay->message, &game->failure);
    game_report(game, code, place, "%s%s", replay->depth ? "in a variation, " : "",
                buffer_string(&replay->message));
    if (close.kind != TOKEN_CLOSE) {
        fail_game(replay, source.data);
        return;
    }
    line_add_note(replay,
                  (Note){.kind = NOTE_FAULT, .text = text_between(source.data, close.text.data)});
    line_close(replay);
}

/* These two start the message, for the caller to add to. */
static Buffer *fail_message(Replay *replay, const char *text) {
    buffer_clear(&replay->message);
    buffer_add(&replay->message, text);
    return &replay->message;
}

static Buffer *fail_move_message(Replay *replay, Text word, const char *verdict) {
    Buffer *message = fail_message(replay, move_number_text(line_position(replay)).text);
    buffer_printf(message, " %.*s %s", TEXT_ARGS(quoted_word(word)), verdict);
    return message;
}

static void fail_unreadable(Replay *replay, Text word) {
    Buffer *message;
    if (text_is(word, "}")) {
        message = fail_message(replay, "this } closes no comment");
    } else {
        message = fail_move_message(replay, word, "can't be read as a move");
        explain_unreadable(word, message);
    }
    explain_language(line_position(replay), word, message);
    fail_line(replay, FINDING_UNREADABLE_MOVE, word);
}

static void fail_move(Replay *replay, Token token, SanStatus status) {
    const Position *position = line_position(replay);
    if (status == SAN_AMBIGUOUS) {
        explain_ambiguous(position, token.san,
                          fail_move_message(replay, token.text, "is ambiguous: "));
        fail_line(replay, FINDING_AMBIGUOUS_MOVE, token.text);
        return;
    }
    Buffer *message = fail_move_message(replay, token.text, "is illegal: ");
    explain_illegal(replay->game, position, token.san, message);
    size_t size = message->size;
    if (replay->depth == 0)
        eboard_explain(replay->game, token.san, text_between(replay->lexer.at, replay->lexer.end),
                       message);
    /* In English games an R or a B that fails is a slip, so other languages need some evidence. */
    char letter = token.text.data[0];
    bool lacks_rook = letter == 'R' && !position_pieces(position, position->turn, ROOK);
    if (message->size == size &&
        (replay->uses_t_for_rook || lacks_rook || letter == 'S' || letter == 'P'))
        explain_language(position, token.text, message);
    fail_line(replay, FINDING_ILLEGAL_MOVE, token.text);
}

void replay_init(Replay *replay, const Language *language) {
    quick_init(&replay->quick);
    replay->language = language;
}

void replay_free(Replay *replay) {
    free(replay->variations);
    buffer_free(&replay->message);
}

void replay_start(Replay *replay, Game *game, Lexer movetext, bool keeps_notes) {
    replay->game = game;
    replay->lexer = movetext;
    replay->keeps_notes = keeps_notes;
    replay->dropped_notes = replay->done = replay->uses_t_for_rook = false;
    replay->uses_p_for_pawn = false;
    replay->hint = NULL;
    replay->depth = 0;
    replay->main.before = game->start;
    replay->main.ply = 0;
    replay->main.number_shift = 0;
}

/* The position before the last move of a line that has one. */
static const Position *position_before(Replay *replay) {
    Line *line = line_current(replay);
    assert(line_ply(replay) > line->first_ply);
    if (replay->depth == 0)
        for (; line->ply + 1 < replay->game->plies; line->ply++)
            position_play(&line->before, replay->game->moves[line->ply]);
    return &line->before;
}

static bool line_has_move(Replay *replay) {
    return line_ply(replay) > line_current(replay)->first_ply;
}

static void check_last_move(Replay *replay) {
    Game *game = replay->game;
    const Position *position = line_position(replay);
    if (!line_has_move(replay))
        return;
    /* Standard SAN tells whether it is check. */
    Text written = replay->depth == 0 ? game_written_san(game, game->plies) : (Text){0};
    if (!(written.size > 0 ? text_ends_with(written, "+") : position_in_check(position)) ||
        moves_exist(position))
        return;
    Token last = line_current(replay)->last;
    if (replay->depth == 0) {
        Lexer lexer = replay->lexer;
        MoveSource *source = &game->trace[game->plies].source;
        lexer.at = game->text.data + source_offset(*source);
        last = lexer_next(&lexer);
        if (last.san.mark != MARK_MATE)
            source_forget_san(source);
    }
    if (last.san.mark == MARK_CHECK)
        spelling_check_mate(game,
                            (Place){last.text, (uint32_t)line_ply(replay), position_before(replay)},
                            last.san);
}

/* French and Spanish share T and D with German, which needs no option, but their R is the king. */
static bool may_be_king(Replay *replay, Token token) {
    if (replay->language)
        return false;
    replay->uses_t_for_rook |= token.text.data[0] == 'T' || token.text.data[0] == 'D';
    Move move;
    token.san.piece = KING;
    return replay->uses_t_for_rook && token.text.data[0] == 'R' &&
           san_resolve(line_position(replay), token.san, &move) == SAN_LEGAL;
}

/* Dutch has the German letters, but its P is the knight. */
static bool may_be_knight(Replay *replay, Token token) {
    if (replay->language || replay->uses_p_for_pawn || token.text.data[0] != 'P')
        return false;
    Move move;
    token.san.piece = KNIGHT;
    replay->uses_p_for_pawn = san_resolve(line_position(replay), token.san, &move) != SAN_LEGAL;
    return !replay->uses_p_for_pawn;
}

static void play(Replay *replay, Token token, Move move) {
    Game *game = replay->game;
    Position *position = line_position(replay);
    Position before = *position;
    Place place = {token.text, (uint32_t)line_ply(replay) + 1, &before};
    position_play(position, move);
    assert(position_is_sound(position));
    bool is_standard = spelling_check(game, place, token.san, move, position);
    if (replay->depth == 0) {
        game_record_move(game, move);
        game->trace[game->plies].source = move_source((size_t)(token.text.data - game->text.data),
                                                      is_standard ? token.text.size : 0);
        if (move.kind == MOVE_NULL)
            game_report(game, FINDING_NULL_MOVE, place, "%s %.*s is a null move: %s passes",
                        move_number_text(&before).text, TEXT_ARGS(token.text),
                        color_name(before.turn));
    } else {
        Line *line = line_current(replay);
        line->before = before;
        line->last = token;
        line->ply++;
        line_add_note(replay, (Note){.kind = NOTE_MOVE, .move = move});
    }
}

static void read_move(Replay *replay, Token token) {
    Move move;
    SanStatus status = san_resolve(line_position(replay), token.san, &move);
    if (may_be_king(replay, token) && status == SAN_LEGAL) {
        fail_move_message(replay, token.text,
                          "is ambiguous: this game has no English letters for its other pieces, "
                          "so R may be the king; "
                          "give --pieces");
        fail_line(replay, FINDING_AMBIGUOUS_MOVE, token.text);
    } else if (status == SAN_LEGAL && may_be_knight(replay, token)) {
        fail_move_message(replay, token.text,
                          "is ambiguous: P may be a pawn or a Dutch knight; "
                          "give --pieces en or --pieces nl");
        fail_line(replay, FINDING_AMBIGUOUS_MOVE, token.text);
    } else if (status != SAN_LEGAL) {
        fail_move(replay, token, status);
    } else if (line_ply(replay) >= GAME_PLY_LIMIT) {
        buffer_printf(fail_message(replay, ""), "the line has more than %d plies", GAME_PLY_LIMIT);
        fail_line(replay, FINDING_LIMIT_EXCEEDED, token.text);
    } else {
        play(replay, token, move);
    }
}

static void read_short_capture(Replay *replay, Token token) {
    Move move;
    SanStatus status = san_resolve_short_capture(line_position(replay), &token.san, &move);
    if (status == SAN_LEGAL) {
        read_move(replay, token);
        return;
    }
    bool several = status == SAN_AMBIGUOUS;
    fail_move_message(replay, token.text,
                      several ? "is ambiguous: it fits several captures"
                              : "is illegal: no pawn can take between those files");
    fail_line(replay, several ? FINDING_AMBIGUOUS_MOVE : FINDING_ILLEGAL_MOVE, token.text);
}

/* Whether a letter stands right after a move number, where it is what is left of a move. */
static bool follows_number(const Replay *replay, const char *at) {
    Text before = text_trim(text_between(replay->lexer.start, at));
    return text_ends_with(before, ".") || text_ends_with(before, "…");
}

/* Whether the line goes on with a move, of which `piece` cannot be the letter. */
static bool move_follows(Replay *replay, PieceType piece) {
    const Position *position = line_position(replay);
    Lexer lexer = replay->lexer;
    Token token = lexer_next(&lexer);
    Move move;
    if (token.kind == TOKEN_MOVE && token.san.piece == PAWN && piece != EMPTY) {
        token.san.piece = (uint8_t)piece;
        return san_resolve(position, token.san, &move) == SAN_ILLEGAL;
    }
    while (token.kind == TOKEN_NAG || token.kind == TOKEN_COMMENT)
        token = lexer_next(&lexer);
    if (token.kind == TOKEN_OPEN)
        return true;
    if (token.kind == TOKEN_NUMBER &&
        token.number == position->move_number + (uint64_t)line_current(replay)->number_shift)
        token = lexer_next(&lexer);
    return token.kind == TOKEN_MOVE || token.kind == TOKEN_SHORT_CAPTURE;
}

/* A letter is a mark only between moves. */
static void read_word(Replay *replay, Token token) {
    const LetterMark *mark = token_letter_mark(token);
    if (mark && move_follows(replay, mark->piece) &&
        (mark->piece == EMPTY ||
         (line_has_move(replay) && !follows_number(replay, token.text.data))))
        line_add_note(replay, (Note){.kind = NOTE_NAG, .nag = mark->nag});
    else
        fail_unreadable(replay, token.text);
}

static void fail_surplus_bracket(Replay *replay, Text source) {
    fail_message(replay,
                 "a ) closes no variation, and the move numbers show that one is not marked");
    fail_line(replay, FINDING_UNCLOSED_VARIATION, source);
}

/* A wrong number may show that the moves are not those of one line. Returns whether it does. */
static bool fail_on_number(Replay *replay, Token token) {
    Lexer ahead = replay->lexer;
    ahead.at = token.text.data;
    if (replay->depth > 0 || replay->game->plies == 0)
        return false;
    if (replay->game->findings.seen & finding_bit(FINDING_SURPLUS_PARENTHESIS)) {
        fail_surplus_bracket(replay, token.text);
    } else if (!replay->game->set_up && layout_starts_at_move_one(ahead)) {
        fail_message(replay, "the moves start again at 1, as if two games were joined");
        fail_line(replay, FINDING_UNREADABLE_MOVE, token.text);
    }
    return replay->done;
}

/* Numbers that go wrong usually stay wrong by as much, and that is one finding. */
static void read_number(Replay *replay, Token token) {
    Line *line = line_current(replay);
    const Position *position = line_position(replay);
    int64_t shift = (int64_t)(token.number % INT32_MAX) - position->move_number;
    /* "1) e4" is how some lists number their moves. */
    replay->lexer.at +=
        replay->depth == 0 && replay->lexer.at < replay->lexer.end && *replay->lexer.at == ')';
    if (shift != line->number_shift && shift != 0 && !fail_on_number(replay, token))
        game_report(replay->game, FINDING_WRONG_MOVE_NUMBER, line_place(replay, token.text),
                    "move %u is numbered %.*s", (unsigned)position->move_number,
                    TEXT_ARGS(token.text));
    line->number_shift = shift;
}

/* Brackets before a line's first move replace nothing, so they can only hold comments. */
static void read_early_brackets(Replay *replay, Token open) {
    Lexer lexer = replay->lexer;
    Token token = lexer_next(&lexer);
    while (token.kind == TOKEN_COMMENT)
        token = lexer_next(&lexer);
    if (token.kind == TOKEN_CLOSE) {
        replay_comments(replay, text_between(replay->lexer.at, token.text.data));
        replay->lexer = lexer;
        return;
    }
    game_report(replay->game, FINDING_UNREADABLE_MOVE, line_place(replay, open.text),
                "this variation opens before any move that it could replace");
    (void)lexer_skip_variation(&replay->lexer);
    line_add_note(
        replay, (Note){.kind = NOTE_FAULT, .text = text_between(open.text.data, replay->lexer.at)});
}

static void open_variation(Replay *replay, Token token) {
    if (!line_has_move(replay)) {
        read_early_brackets(replay, token);
        return;
    }
    if (replay->depth == GAME_DEPTH_LIMIT) {
        replay->lexer.at = token.text.data;
        buffer_printf(fail_message(replay, ""), "the brackets nest more than %d deep",
                      GAME_DEPTH_LIMIT);
        fail_line(replay, FINDING_LIMIT_EXCEEDED, token.text);
        return;
    }
    Line *lines =
        array_grow(replay->variations, &replay->capacity, replay->depth + 1, sizeof *lines);
    if (!lines) {
        (void)error_memory(&replay->game->failure);
        fail_game(replay, token.text.data);
        return;
    }
    replay->variations = lines;
    size_t ply = line_ply(replay) - 1;
    lines[replay->depth] = (Line){.position = *position_before(replay),
                                  .open = token.text.data,
                                  .ply = ply,
                                  .first_ply = ply,
                                  .number_shift = line_current(replay)->number_shift};
    replay->depth++;
    line_add_note(replay, (Note){.kind = NOTE_OPEN});
}

static void read_surplus_bracket(Replay *replay, Token token) {
    if (replay->game->findings.seen & finding_bit(FINDING_WRONG_MOVE_NUMBER))
        fail_surplus_bracket(replay, token.text);
    else
        game_report(replay->game, FINDING_SURPLUS_PARENTHESIS, line_place(replay, token.text),
                    "this ) closes no variation, and is passed over");
}

static void read_line_end(Replay *replay, Token token) {
    if (token.kind == TOKEN_CLOSE && replay->depth == 0) {
        read_surplus_bracket(replay, token);
    } else if (token.kind == TOKEN_END && replay->is_cut_off) {
        fail_game(replay, token.text.data);
    } else if (token.kind == TOKEN_END && replay->depth > 0) {
        fail_unclosed_variation(replay, token.text.data);
    } else {
        check_last_move(replay);
        if (replay->depth > 0)
            line_close(replay);
        else
            replay->done = true;
    }
}

static void read_token(Replay *replay, Token token) {
    Game *game = replay->game;
    switch (token.kind) {
    case TOKEN_MOVE:
        read_move(replay, token);
        break;
    case TOKEN_SHORT_CAPTURE:
        read_short_capture(replay, token);
        break;
    case TOKEN_NUMBER:
        read_number(replay, token);
        break;
    case TOKEN_NAG:
        line_add_note(replay, (Note){.kind = NOTE_NAG, .nag = (uint8_t)token.number});
        break;
    case TOKEN_RESULT:
        game_report(game, FINDING_NONSTANDARD_RESULT, line_place(replay, token.text),
                    "the result %.*s ends no game, and is read as a comment",
                    TEXT_ARGS(token.text));
        line_add_note(replay, (Note){.kind = NOTE_COMMENT, .text = token.text});
        break;
    case TOKEN_COMMENT:
        line_add_note(replay, (Note){.kind = NOTE_COMMENT, .text = token.text});
        break;
    case TOKEN_NOISE:
        game_report(game, FINDING_NONSTANDARD_MOVE, line_place(replay, token.text),
                    "\"%.*s\" is no part of a move, and is passed over", TEXT_ARGS(token.text));
        break;
    case TOKEN_OPEN:
        open_variation(replay, token);
        break;
    case TOKEN_CLOSE:
    case TOKEN_END:
        read_line_end(replay, token);
        break;
    case TOKEN_UNCLOSED_COMMENT:
        game_report(game, FINDING_UNCLOSED_COMMENT, line_place(replay, (Text){token.text.data, 1}),
                    "this comment is never closed");
        fail_game(replay, token.text.data);
        break;
    case TOKEN_UNREADABLE:
        read_word(replay, token);
        break;
    }
}

/* `passed` holds only moves, their numbers and comments. `ply` is the position before it. */
static void add_passed_comments(Game *game, Text passed, size_t ply) {
    const char *end = text_end(passed);
    for (const char *at = passed.data; (at = memchr(at, '{', (size_t)(end - at)));) {
        const char *close = memchr(at, '}', (size_t)(end - at));
        while (ply < game->plies &&
               game->text.data + source_offset(game->trace[ply + 1].source) < at)
            ply++;
        game_add_note(game, (Note){.ply = (uint32_t)ply,
                                   .kind = NOTE_COMMENT,
                                   .text = text_between(at + 1, close)});
        at = close;
    }
}

static void run_quick(Replay *replay, size_t plies) {
    QuickRun run = {.horizon = plies, .number_shift = replay->main.number_shift};
    const char *start = replay->lexer.at;
    size_t ply = replay->game->plies;
    quick_play(&replay->quick, replay->game, &replay->lexer, &run);
    if (run.skipped && replay->keeps_notes)
        add_passed_comments(replay->game, text_between(start, replay->lexer.at), ply);
    replay->dropped_notes |= run.skipped && !replay->keeps_notes;
}

void replay_run(Replay *replay, size_t plies) {
    while (!replay->done) {
        if (replay->depth == 0) {
            if (!replay->uses_t_for_rook)
                run_quick(replay, plies);
            if (replay->game->plies >= plies)
                return;
        }
        read_token(replay, lexer_next(&replay->lexer));
    }
}

void replay_comments(Replay *replay, Text text) {
    Lexer lexer = lexer_of(text, replay->language);
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        if (token.kind == TOKEN_COMMENT) {
            line_add_note(replay, (Note){.kind = NOTE_COMMENT, .text = token.text});
            continue;
        }
        /* After a tag that was left open, the rest of its value stands here. */
        explain_unreadable(token.text,
                           fail_message(replay, "stands among the tags, and is no tag"));
        if (replay->game->valid)
            game_report(replay->game, FINDING_UNREADABLE_MOVE, (Place){token.text, NO_PLY, NULL},
                        "\"%.*s\" %s", TEXT_ARGS(quoted_word(token.text)),
                        buffer_string(&replay->message));
        line_add_note(replay,
                      (Note){.kind = NOTE_FAULT, .text = text_between(token.text.data, lexer.end)});
        return;
    }
}
