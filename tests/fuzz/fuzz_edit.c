/* Editing the tags of a valid game changes those and nothing else, and it is a plain copy of
 * itself, to which merging adds nothing. */
#include "formats/pgn/write/game_sink.h"
#include "fuzz.h"
#include "ops/dedupe/copies.h"
#include "ops/edit/tag_edits.h"

typedef struct EditTrial {
    TagEdits edits;
    TagEditor editor;
    Rereader rereader;
    CopyMerger merger;
    Buffer text;
} EditTrial;

/* NULL for a game that, standing alone, is taken for text between games: one that is invalid, or
 * has no tag, and lacks the two moves that it may take to tell a game from prose. */
static Game *read_again(EditTrial *trial, Game *game) {
    buffer_clear(&trial->text);
    game_write_original(game, &trial->text);
    Game *again = reread(&trial->rereader, buffer_text(&trial->text), NULL, &(Error){0});
    bool may_be_prose = !game->valid || (game->tag_count == 0 && game->plies < 2);
    fuzz_require(again || may_be_prose || game->was_recoded,
                 "a valid game that was written is read again");
    if (again)
        game_need(again, GAME_CONTENT);
    return again;
}

/* Brackets that hold no move are not written again. */
static size_t count_remarks_and_moves(const Game *game) {
    size_t count = 0;
    for (size_t i = 0; i < game->note_count; i++)
        count += game->notes[i].kind != NOTE_OPEN && game->notes[i].kind != NOTE_CLOSE;
    return count;
}

/* Whether a semicolon starts a comment is judged by the rest of its line and by the next one. On a
 * game's last line, that takes in text that is not the game's. */
static bool depends_on_what_follows(Game *game) {
    game_need(game, GAME_TAGS);
    const char *at = text_end(game->text);
    while (at > game->text.data && at[-1] != '\n' && at[-1] != ';')
        at--;
    return at > game->text.data && at[-1] == ';';
}

static void try_game(EditTrial *trial, Game *game) {
    game_need(game, GAME_CONTENT | GAME_FINDINGS);
    Game *copy = read_again(trial, game);
    /* Where a game ends is found before Windows-1252 becomes UTF-8, and may then be elsewhere. */
    if (game->was_recoded && (!copy || copy->text.size < game->text.size))
        return;
    if (game->valid && game->plies > 0 && copy && copy->valid)
        fuzz_require(copies_compare(&trial->merger, game, copy).kinship == KIN_PLAIN &&
                         !copies_merge(&trial->merger, game, copy),
                     "a game gains nothing from itself");
    /* The marker's "ff" becomes a remark once the tag no longer has it too. */
    bool gains_remark = text_ends_with(game_tag_value(game, TAG_RESULT), "ff") &&
                        text_ends_with(game->marker_text, "ff");
    bool was_so = text_is(game_tag_value(game, TAG_WHITE), "A \"B\"");
    fuzz_require(tag_edits_apply(&trial->edits, &trial->editor, game, &(Error){0}), "it is edited");
    /* Wrecked tags keep their text, and may be read in another way once their neighbours change. */
    if (!game->valid || (game->findings.seen & finding_bit(FINDING_NONSTANDARD_TAG))) {
        buffer_clear(&trial->text);
        game_write_original(game, &trial->text);
        fuzz_require(was_so || text_find(buffer_text(&trial->text), "\"A \\\"B\\\"\"]") != NULL,
                     "the new tag is written");
        return;
    }
    Game *edited = read_again(trial, game);
    fuzz_require(text_is(game_tag_value(edited, TAG_WHITE), "A \"B\"") &&
                     tag_value_is_missing(game_tag_value(edited, TAG_SITE)),
                 "the tags have changed");
    fuzz_require(edited->valid && edited->plies == game->plies &&
                     count_remarks_and_moves(edited) ==
                         count_remarks_and_moves(game) + gains_remark &&
                     edited->result == RESULT_BLACK &&
                     (!game_tag(game, TAG_ECO) ||
                      text_equal(game_tag_value(edited, TAG_ECO), game_tag_value(game, TAG_ECO))),
                 "the rest has not");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static EditTrial trial;
    static Reader *reader;
    static Game game;
    Error error;
    if (!reader)
        fuzz_require((reader = reader_create(NULL, &error)) &&
                         tag_edits_add(&trial.edits, EDIT_SET, "White=A \"B\"", &error) &&
                         tag_edits_add(&trial.edits, EDIT_SET, "Result=0-1", &error) &&
                         tag_edits_add(&trial.edits, EDIT_UNSET, "Site", &error),
                     "there is memory");
    fuzz_require(reader_open(reader, "input", (Text){(const char *)data, size}, &error),
                 "the text is framed");
    while (reader_next(reader, &game))
        if (!depends_on_what_follows(&game))
            try_game(&trial, &game);
    return 0;
}
