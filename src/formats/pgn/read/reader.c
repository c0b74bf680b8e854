#include "formats/pgn/read/reader.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "formats/pgn/read/explain.h"
#include "formats/pgn/read/framer.h"
#include "formats/pgn/read/header.h"
#include "formats/pgn/read/load_tags.h"
#include "formats/pgn/read/replay.h"
#include "formats/pgn/syntax.h"

/* How far lines have been counted. */
typedef struct LineTally {
    size_t offset;
    uint64_t line; /* from 0, within the chunk */
    size_t column; /* from the chunk's start, on its first line */
} LineTally;

struct Reader {
    Framer framer;
    Replay replay;
    LoadedFrame loaded;
    const Chunk *chunk;
    const Frame *frame;
    LineTally counter;
    bool replay_started;
    bool keeps_notes; /* once they are asked for, they will be again: spare the second replay */
    Chunk own_chunk;  /* for reader_open */
    size_t next_frame;
};

Reader *reader_create(const Language *language, Error *error) {
    Reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        (void)error_memory(error);
        return NULL;
    }
    framer_init(&reader->framer, language);
    replay_init(&reader->replay, language);
    return reader;
}

void reader_free(Reader *reader) {
    if (!reader)
        return;
    replay_free(&reader->replay);
    chunk_free(&reader->loaded.converted);
    chunk_free(&reader->own_chunk);
    free(reader);
}

static void load_line(Reader *reader, Game *game) {
    const Chunk *chunk = reader->chunk;
    LineTally *counter = &reader->counter;
    size_t offset = reader->frame->whole.at;
    if (offset < counter->offset)
        *counter = (LineTally){0};
    size_t feeds = chunk_count_lines(chunk, counter->offset, offset);
    const char *at = chunk->text.data + counter->offset;
    const char *end = chunk->text.data + offset;
    if (feeds > 0) {
        *counter = (LineTally){.line = counter->line + feeds};
        for (at = end; at[-1] != '\n';)
            at--;
    }
    counter->column += column_count(text_between(at, end));
    counter->offset = offset;
    game->line = chunk->first_line + counter->line;
    game->column = counter->column + (counter->line == 0 ? chunk->first_column : 0);
}

static void read_odd_tags(Reader *reader, Game *game) {
    const LoadedFrame *loaded = &reader->loaded;
    for (size_t i = 0; i < loaded->frame.tag_count; i++) {
        const FramedTag *tag = &loaded->tags[i];
        Text name = loaded_tag_name(loaded, tag);
        Place place = {name, NO_PLY, NULL};
        if (tag->form == TAG_FILLER)
            replay_comments(&reader->replay, loaded_slice(loaded, tag->value));
        else if (tag->form == TAG_UNCLOSED)
            game_report(game, FINDING_UNCLOSED_TAG, place,
                        "the tag [%.*s does not close as [Name \"value\"] does",
                        TEXT_ARGS(quoted_word(name)));
        else if (tag->form == TAG_BARE_FEN)
            game_report(game, FINDING_NONSTANDARD_TAG, place,
                        "the FEN above the moves is read as a FEN tag");
        else if (tag->form == TAG_NONSTANDARD || tag->form == TAG_HTML)
            game_report(game, FINDING_NONSTANDARD_TAG, place, "the quotes of %.*s are not standard",
                        TEXT_ARGS(quoted_word(name)));
    }
}

static bool is_within_limits(const Frame *frame, Game *game) {
    if (frame->is_too_long)
        game_report(game, FINDING_LIMIT_EXCEEDED, place_of_tag(NULL),
                    "the game has more than %d MiB of text", GAME_TEXT_LIMIT >> 20);
    else if (frame->has_too_many_tags)
        game_report(game, FINDING_LIMIT_EXCEEDED, place_of_tag(NULL),
                    "the game has more than %d tags", GAME_TAG_LIMIT);
    return !frame->is_too_long && !frame->has_too_many_tags;
}

Lexer reader_movetext(const Reader *reader) {
    const LoadedFrame *loaded = &reader->loaded;
    Lexer lexer = lexer_of(loaded_slice(loaded, loaded->frame.movetext), reader->framer.language);
    lexer.semicolons_part_moves = loaded->frame.semicolons_part_moves;
    return lexer;
}

static void start_replay(Reader *reader, Game *game) {
    const LoadedFrame *loaded = &reader->loaded;
    Replay *replay = &reader->replay;
    Lexer lexer = reader_movetext(reader);
    size_t most_plies = (size_t)(lexer.end - lexer.at) / 2; /* a move has two bytes at least */
    Setup setup;
    if (loaded->frame.is_cut_off)
        game_report(game, FINDING_CUT_OFF, (Place){game->marker_text, NO_PLY, NULL},
                    "the input ends inside this game, with no result and no line end");
    game->has_start = is_within_limits(&loaded->frame, game) && header_read_setup(game, &setup);
    bool playable =
        game->has_start && game_start_at(game, &setup.start, min_size(most_plies, GAME_PLY_LIMIT));
    replay_start(replay, game, lexer, reader->keeps_notes);
    replay->is_cut_off = loaded->frame.is_cut_off;
    replay->hint = playable ? setup.hint : NULL;
    replay->done = !playable;
    if (loaded->first_converted)
        game_report(game, FINDING_ENCODING, (Place){{loaded->first_converted, 2}, NO_PLY, NULL},
                    "this text is not UTF-8, and is read as Windows-1252");
    if (loaded->has_odd_tags)
        read_odd_tags(reader, game);
    header_check_roster(game);
    if (loaded->frame.has_rare_tags)
        header_check_repeats(game);
    reader->replay_started = true;
}

static void finish_replay(Reader *reader, Game *game) {
    Text marker = game->marker_text;
    if (text_ends_with(marker, "ff") && !text_ends_with(game_tag_value(game, TAG_RESULT), "ff"))
        replay_comments(&reader->replay, text_of("{ff}"));
    if (text_end(marker) < text_end(game->text))
        replay_comments(&reader->replay, text_between(text_end(marker), text_end(game->text)));
    header_check_result(game);
    game->loaded |= GAME_MOVES | GAME_FINDINGS | (reader->replay.dropped_notes ? 0 : GAME_NOTES);
}

static void replay_until(Reader *reader, Game *game, size_t plies) {
    if (!reader->replay_started)
        start_replay(reader, game);
    replay_run(&reader->replay, plies);
    if (reader->replay.done)
        finish_replay(reader, game);
}

/* Reads the game again for the notes that the first replay dropped. Its findings stand. */
static void replay_for_notes(Reader *reader, Game *game) {
    Findings findings = game->findings;
    game->findings = (Findings){0};
    game->valid = true;
    reader->replay_started = false;
    replay_until(reader, game, SIZE_MAX);
    free(game->findings.items);
    game->findings = findings;
}

/* A game past the limit is not in memory. Its tags, and a word that is no move, stand for it. */
static void replace_lost_text(Reader *reader, Game *game) {
    Buffer text = {0};
    size_t head_size = reader->loaded.frame.movetext.at - reader->loaded.frame.whole.at;
    buffer_add_text(&text, utf8_prefix(game->text, min_size(head_size, 1 << 16)));
    buffer_add(&text, "\n<limit-exceeded> *");
    if (buffer_check(&text, &game->failure))
        game->text = game_keep_text(game, buffer_text(&text));
    buffer_free(&text);
    game->text_lost = true;
}

static void load(void *source, Game *game, GameParts parts, size_t plies) {
    Reader *reader = source;
    if (!(game->loaded & GAME_TAGS)) {
        load_tags(&reader->loaded, &reader->framer, reader->chunk, reader->frame, game);
        game->loaded |= GAME_TAGS;
    }
    if (parts & GAME_LINE)
        load_line(reader, game);
    reader->keeps_notes |= (parts & GAME_NOTES) != 0;
    if (!(game->loaded & GAME_MOVES) &&
        (!parts || (parts & (GAME_MOVES | GAME_NOTES | GAME_FINDINGS))))
        replay_until(reader, game, parts ? SIZE_MAX : plies);
    if (parts & GAME_NOTES & ~game->loaded)
        replay_for_notes(reader, game);
    if ((parts & GAME_TEXT) && reader->frame->is_too_long)
        replace_lost_text(reader, game);
    game->loaded |= parts;
}

bool reader_frame(Reader *reader, Chunk *chunk, Error *error) {
    reader->chunk = chunk;
    reader->counter = (LineTally){0};
    return framer_run(&reader->framer, chunk, error);
}

static void describe_stray(Reader *reader, Game *game) {
    Text text = chunk_slice(reader->chunk, reader->frame->whole);
    Text first_line = text_trim(text_between(text.data, line_end(text.data, text_end(text))));
    game->number = 0;
    game->text = text;
    game->has_start = false;
    game->loaded = GAME_CONTENT | GAME_FINDINGS | GAME_TEXT;
    game_report(game, FINDING_STRAY_TEXT, (Place){quoted_word(first_line), NO_PLY, NULL},
                "text outside any game: \"%.*s\"", TEXT_ARGS(quoted_word(first_line)));
}

void reader_pick(Reader *reader, const Chunk *chunk, size_t index, Game *game) {
    if (reader->chunk != chunk)
        reader->counter = (LineTally){0};
    reader->chunk = chunk;
    reader->frame = &chunk->frames[index];
    reader->replay_started = false;
    game_reset(game, load, reader);
    game->file = chunk->file;
    game->number = chunk->first_game + reader->frame->game;
    if (reader->frame->is_stray)
        describe_stray(reader, game);
}

bool reader_open(Reader *reader, const char *file, Text text, Error *error) {
    Chunk *chunk = &reader->own_chunk;
    if (text.size > INT32_MAX)
        return error_set(error, ERROR_INPUT, "%s: more than 2 GiB of text at once", file);
    buffer_clear(&chunk->text);
    buffer_add_text(&chunk->text, text);
    chunk->file = file;
    chunk->first_game = chunk->first_line = 1;
    reader->next_frame = 0;
    return reader_frame(reader, chunk, error);
}

bool reader_next(Reader *reader, Game *game) {
    const Chunk *chunk = &reader->own_chunk;
    while (reader->next_frame < chunk->frame_count && chunk->frames[reader->next_frame].is_stray)
        reader->next_frame++;
    if (reader->next_frame == chunk->frame_count)
        return false;
    reader_pick(reader, chunk, reader->next_frame++, game);
    return true;
}

static bool play_moves(Reader *reader, Game *game, Text text, Position *position, Error *error) {
    if (!reader_open(reader, "", text, error) || !reader_next(reader, game))
        return false;
    const Finding *fault = game_first_error(game);
    if (!game_check(game, error))
        return false;
    if (fault)
        return error_set(error, ERROR_USAGE, "%.*s", TEXT_ARGS(fault->message));
    if (reader->own_chunk.frame_count > 1)
        return error_set(error, ERROR_USAGE, "more follows the end of the moves");
    *position = game->final;
    return true;
}

bool position_after(Text moves, const Language *language, Position *position, Error *error) {
    Reader *reader = reader_create(language, error);
    if (!reader)
        return false;
    /* After a tag, whatever follows is movetext and never prose. */
    Buffer text = {0};
    buffer_printf(&text, "[Event \"\"]\n%.*s", TEXT_ARGS(moves));
    Game game = {0};
    bool played = buffer_check(&text, error) &&
                  play_moves(reader, &game, buffer_text(&text), position, error);
    game_free(&game);
    buffer_free(&text);
    reader_free(reader);
    return played;
}
