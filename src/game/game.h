/* One game. PGN text and databases both fill it, and every command works on it.
 *
 * A game is read in parts, each when it is first needed, so a query on tags replays nothing. Ask
 * with game_need before reading a field. A failure to load or to allocate is sticky, as in a
 * Buffer: the fields stay safe to read, and whoever hands out games asks game_check afterwards.
 *
 * A Game is reused for game after game and keeps its memory. All its texts are UTF-8, and are
 * borrowed until the next game. A zeroed Game is empty and ready. */
#ifndef PGNQ_GAME_GAME_H
#define PGNQ_GAME_GAME_H

#include "base/arena.h"
#include "base/error.h"
#include "chess/position.h"
#include "game/finding.h"
#include "game/result.h"
#include "game/tag.h"

enum {
    GAME_TEXT_LIMIT = 64 << 20,
    GAME_TAG_LIMIT = 1000,
    GAME_PLY_LIMIT = 20000,
    GAME_DEPTH_LIMIT = 1000,
};

typedef enum GamePart {
    GAME_TAGS = 1,     /* tags, result, marker */
    GAME_MOVES = 2,    /* valid, start, final, moves, trace */
    GAME_NOTES = 4,    /* notes */
    GAME_FINDINGS = 8, /* those that reading makes; the arbiter adds its own */
    GAME_TEXT = 16,    /* text */
    GAME_LINE = 32,    /* line */
    GAME_CONTENT = GAME_TAGS | GAME_MOVES | GAME_NOTES,
} GamePart;
typedef unsigned GameParts;

typedef enum NoteKind {
    NOTE_COMMENT,
    NOTE_NAG,
    NOTE_OPEN, /* a variation starts: it stands in for the last move of the line around it */
    NOTE_MOVE, /* a move of the innermost open variation */
    NOTE_CLOSE,
    NOTE_FAULT, /* the line goes wrong here, and `text` is its unread rest; only in invalid games */
} NoteKind;

/* All of the movetext but the main line's moves is a list of notes, in the order of the text.
 * Variations are always closed, and open only after a move of the line around them. */
typedef struct Note {
    uint32_t ply; /* how many main-line moves stand before it */
    uint8_t kind; /* a NoteKind */
    uint8_t nag;  /* for NOTE_NAG */
    Move move;    /* for NOTE_MOVE */
    Text text;    /* for NOTE_COMMENT: as written, without braces. Runs of space mean one space */
} Note;

/* So many bytes can be read wherever a move starts. */
enum { SAN_SOURCE_SIZE = 8 };

/* Where a move stands in the game's text. All zeros for a game that has none. The low 28 bits are
 * its offset, which is enough for GAME_TEXT_LIMIT even once that has become UTF-8. The others are
 * its size, or 0 unless it is written there exactly as SAN writes it. */
typedef struct MoveSource {
    uint32_t bits;
} MoveSource;

enum { SOURCE_OFFSET_BITS = 28 };

static inline MoveSource move_source(size_t offset, size_t san_size) {
    assert(offset < 1U << SOURCE_OFFSET_BITS && san_size <= SAN_SOURCE_SIZE);
    return (MoveSource){(uint32_t)(offset + (san_size << SOURCE_OFFSET_BITS))};
}

static inline size_t source_offset(MoveSource source) {
    return source.bits % (1U << SOURCE_OFFSET_BITS);
}

static inline size_t source_san_size(MoveSource source) {
    return source.bits >> SOURCE_OFFSET_BITS;
}

/* The move keeps its place, but a writer spells it anew. */
static inline void source_forget_san(MoveSource *source) {
    *source = move_source(source_offset(*source), 0);
}

/* A little about each main-line position, so that few questions need a second replay. */
typedef struct Trace {
    Bitboard occupied;
    uint32_t halfmoves;
    MoveSource source; /* of the move that led here */
} Trace;

static inline Trace trace_of(const Position *position) {
    return (Trace){position_occupied(position), position->halfmoves, {0}};
}

typedef struct Game Game;

/* Loads `parts`, or more, and adds them to `game->loaded`. With no parts, it loads at least `plies`
 * main-line moves, or all of GAME_MOVES. */
typedef void (*GameLoader)(void *source, Game *game, GameParts parts, size_t plies);

struct Game {
    /* Always there. */
    const char *file;
    uint64_t number; /* from 1, in its input */

    uint64_t line; /* where it starts, from 1; 0 in a database */
    size_t column; /* how many characters stand before it on that line */
    Text text;     /* as it stands in the input; empty for a valid game from a database */

    Tag *tags; /* in input order; a name may repeat, and then the first one counts */
    size_t tag_count;
    /* The index in `tags` plus one; 0 for none. The place of TAG_OTHER spares loaders a branch. */
    uint16_t tag_places[TAG_OTHER + 1];
    Result result;    /* the tag's; the marker's if that is missing or "*" */
    Result marker;    /* may be RESULT_ABSENT */
    Text marker_text; /* where it stands in `text`, or would */

    bool valid;
    bool has_start; /* false after a bad FEN or an unsupported variant: there is no position */
    bool set_up;    /* the start is from a FEN tag */
    Position start;
    Position final; /* after `plies` moves */
    Move *moves;    /* the main line, up to its first fault */
    Trace *trace;   /* by ply, from 0 to `plies` */
    size_t plies;
    const char *spelled_moves; /* if not NULL, the sources point here, and not into `text` */

    Note *notes;
    size_t note_count;

    Findings findings;

    bool text_lost;   /* `text` was asked for, and holds only the tags of a game past the limit */
    bool is_restated; /* `text` is PGN that stands for a record in another format */
    bool was_recoded; /* some of its text was read as Windows-1252; known with GAME_TAGS */
    bool has_odd_tag; /* a query met a tag that should be a number or a date, and is none */
    bool edited;      /* it no longer says what `text` says */
    GameParts loaded;
    GameLoader load;
    void *source;
    Arena arena; /* for texts that live as long as this game */
    size_t tag_capacity;
    size_t move_capacity;
    size_t note_capacity;
    Error failure;
};

void game_free(Game *game);
/* Empties it for the next game, which starts from the standard position and has nothing loaded. */
void game_reset(Game *game, GameLoader load, void *source);

static inline void game_need(Game *game, GameParts parts) {
    if (parts & ~game->loaded)
        game->load(game->source, game, parts & ~game->loaded, 0);
}

/* Whether the main line has `plies` moves, reading no more of it than that takes. Until all of
 * GAME_MOVES is loaded, `plies`, `final` and `valid` describe what has been read so far. */
static inline bool game_reach(Game *game, size_t plies) {
    if (!(game->loaded & GAME_MOVES) && (plies == 0 || plies > game->plies))
        game->load(game->source, game, 0, plies);
    return plies <= game->plies;
}

static inline bool game_check(const Game *game, Error *error) {
    if (LIKELY(game->failure.kind == ERROR_NONE))
        return true;
    *error = game->failure;
    return false;
}

/* A known tag, or NULL. */
static inline const Tag *game_tag(Game *game, TagId id) {
    game_need(game, GAME_TAGS);
    return game->tag_places[id] ? &game->tags[game->tag_places[id] - 1] : NULL;
}

/* Empty when there is no such tag. */
static inline Text game_tag_value(Game *game, TagId id) {
    const Tag *tag = game_tag(game, id);
    return tag ? tag->value : (Text){0};
}

/* The SAN of the main-line move that leads to `ply`, if it stands ready; else it is empty.
 * SAN_SOURCE_SIZE bytes can be read at its start. */
static inline Text game_written_san(const Game *game, size_t ply) {
    MoveSource source = game->trace[ply].source;
    const char *text = game->spelled_moves ? game->spelled_moves : game->text.data;
    return (Text){source_san_size(source) ? text + source_offset(source) : "",
                  source_san_size(source)};
}

/* Any tag, or NULL. A name in other letter case is taken when none matches exactly. */
const Tag *game_find_tag(Game *game, Text name);

/* The main-line position after `ply` moves, which have been loaded. */
Position game_position_at(const Game *game, size_t ply);

/* Sets `visit` to the first ply at which the main line has this position, if it does. */
bool game_find_position(Game *game, const Position *wanted, size_t *visit);

/* For loaders. These borrow the texts that they are given. */

void game_add_tag(Game *game, Tag tag);
/* For all the tags at once: room for `count` of them, or NULL. Write them there, then place them.
 */
Tag *game_reserve_tags(Game *game, size_t count);
void game_place_tags(Game *game, size_t count);
/* Sets `result` from the tags and the marker. */
void game_settle_result(Game *game);
/* Sets `start` and `final`, and makes room for `plies` moves. False if memory runs out. */
bool game_start_at(Game *game, const Position *start, size_t plies);
bool game_reserve_moves(Game *game, size_t plies);
void game_add_note(Game *game, Note note);
/* A copy that lives as long as the game. */
Text game_keep_text(Game *game, Text text);

/* Records a move that has just been played on `final`. There must be room for it. */
static inline void game_record_move(Game *game, Move move) {
    assert(game->plies + 1 < game->move_capacity);
    game->moves[game->plies++] = move;
    game->trace[game->plies] = trace_of(&game->final);
}

#endif
