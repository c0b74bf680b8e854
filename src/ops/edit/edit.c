#include "ops/edit/edit.h"

#include "base/utf8.h"
#include "formats/pgn/write/writer.h"
#include "query/query.h"

enum { SPOOL_WINDOW = 256 * 1024 };

/* What a thread hands on for each game. Its three parts follow it, in this order. */
typedef struct EditRecord {
    size_t unsure_size; /* names that the spellings left */
    size_t note_size;   /* for the unifier */
    size_t text_size;
    bool matches;
    bool is_changed;
    bool is_as_read; /* the text has the piece letters of the input */
} EditRecord;

typedef struct EditWorker {
    Matcher *matcher;
    TagEditor editor;
} EditWorker;

void editing_free(Editing *editing) {
    tag_edits_free(&editing->edits);
    buffer_free(&editing->doubts);
    unifier_free(&editing->unifier);
    dictionary_free(&editing->unsure);
    spool_free(&editing->spool);
}

static bool open_worker(void *context, void *state, Error *error) {
    const Editing *editing = context;
    EditWorker *worker = state;
    return !editing->query || (worker->matcher = matcher_create(editing->query, error));
}

static bool close_worker(void *context, void *state, Error *error) {
    (void)error;
    Editing *editing = context;
    EditWorker *worker = state;
    editing->found |= worker->editor.found;
    matcher_free(worker->matcher);
    buffer_free(&worker->editor.scratch);
    return true;
}

/* How much was appended since `*mark`, which moves to the end. */
static size_t take_size(const Buffer *out, size_t *mark) {
    size_t size = out->size - *mark;
    *mark = out->size;
    return size;
}

static bool edit_game(const Visit *visit, Error *error) {
    const Editing *editing = visit->context;
    EditWorker *worker = visit->worker;
    Game *game = visit->game;
    Buffer *out = visit->out;
    EditRecord record = {.matches = true};
    size_t start = out->size;
    buffer_add_repeated(out, 0, sizeof record);
    size_t mark = out->size;
    worker->editor.unsure = out;
    if ((worker->matcher && !matcher_run(worker->matcher, game, &record.matches, error)) ||
        (record.matches && !tag_edits_apply(&editing->edits, &worker->editor, game, error)))
        return false;
    record.is_changed = record.matches && worker->editor.changed;
    record.unsure_size = take_size(out, &mark);
    if (editing->unifies_names)
        unifier_note(game, out);
    record.note_size = take_size(out, &mark);
    game_write_original(game, out);
    record.text_size = take_size(out, &mark);
    record.is_as_read = !game->edited && game->text.size > 0;
    if (!buffer_check(out, error))
        return false;
    memcpy(out->data + start, &record, sizeof record);
    return true;
}

static bool pass_stray_text(const Visit *visit, Error *error) {
    Game *game = visit->game;
    game_need(game, GAME_TEXT);
    game->text = text_trim(game->text);
    if (game->text.size == 0)
        return true;
    Buffer text = {0};
    Buffer utf8 = {0}; /* as the games are, and as the GameSink needs it */
    game_write_text(game, &text);
    utf8_add_mended(&utf8, buffer_text(&text));
    EditRecord record = {.text_size = utf8.size};
    buffer_add_bytes(visit->out, &record, sizeof record);
    buffer_add_text(visit->out, buffer_text(&utf8));
    bool done =
        buffer_check(&text, error) && buffer_check(&utf8, error) && buffer_check(visit->out, error);
    buffer_free(&text);
    buffer_free(&utf8);
    return done;
}

static Text take_part(Text *rest, size_t size) {
    Text part = {rest->data, size};
    *rest = text_skip(*rest, size);
    return part;
}

bool editing_take_unsure(Editing *editing, Text names, Error *error) {
    size_t number;
    for (Text name; text_next_field(&names, '\n', &name);)
        if (name.size > 0 && !dictionary_add(&editing->unsure, name, &number))
            return error_memory(error);
    return true;
}

static bool take_records(void *context, Text records, Error *error) {
    Editing *editing = context;
    while (records.size > 0) {
        EditRecord record;
        Text head = take_part(&records, sizeof record);
        memcpy(&record, head.data, sizeof record);
        editing->matched += record.matches;
        editing->changed += record.is_changed;
        if (!editing_take_unsure(editing, take_part(&records, record.unsure_size), error) ||
            !unifier_take(&editing->unifier, take_part(&records, record.note_size), error))
            return false;
        Text text = take_part(&records, record.text_size);
        if (editing->unifies_names ? !spool_add(&editing->spool, head, error) ||
                                         !spool_add(&editing->spool, text, error)
                                   : !game_sink_write(&editing->out, text, error))
            return false;
    }
    return true;
}

Task editing_task(Editing *editing) {
    return (Task){.context = editing,
                  .worker_size = sizeof(EditWorker),
                  .open_worker = open_worker,
                  .game = edit_game,
                  .stray = pass_stray_text,
                  .merge = take_records,
                  .close_worker = close_worker};
}

/* The second pass of --unify-names. */
typedef struct Renaming {
    TagEdits edits;
    TagEditor editor;
    Rereader rereader;
    Buffer text;
} Renaming;

static bool write_renamed(Editing *editing, Renaming *renaming, const EditRecord *record, Text text,
                          Error *error) {
    if (!record->matches)
        return game_sink_write(&editing->out, text, error);
    Game *game =
        reread(&renaming->rereader, text, record->is_as_read ? editing->language : NULL, error);
    if (!game || !tag_edits_apply(&renaming->edits, &renaming->editor, game, error))
        return false;
    if (renaming->editor.changed) {
        editing->changed += !record->is_changed;
        buffer_clear(&renaming->text);
        game_write_original(game, &renaming->text);
        text = buffer_text(&renaming->text);
    }
    return buffer_check(&renaming->text, error) && game_sink_write(&editing->out, text, error);
}

static bool write_waiting(Editing *editing, Error *error) {
    Renaming renaming = {.edits.unifier = &editing->unifier};
    SpoolReader reader = {.spool = &editing->spool, .window = SPOOL_WINDOW};
    EditRecord record = {0};
    bool done = true;
    for (uint64_t offset = 0; done && offset < spool_size(&editing->spool);
         offset += sizeof record + record.text_size) {
        Text text;
        done = spool_copy(&reader, offset, sizeof record, &record, error) &&
               spool_read(&reader, offset + sizeof record, record.text_size, &text, error) &&
               write_renamed(editing, &renaming, &record, text, error);
    }
    spool_reader_free(&reader);
    rereader_free(&renaming.rereader);
    buffer_free(&renaming.editor.scratch);
    buffer_free(&renaming.text);
    return done;
}

bool editing_list_doubts(Editing *editing, Error *error) {
    const Spellings *spellings = editing->edits.spellings;
    return !spellings ||
           spellings_list_doubts(spellings, &editing->unsure, &editing->doubts, error);
}

bool editing_finish(Editing *editing, Error *error) {
    return editing_list_doubts(editing, error) &&
           (!editing->unifies_names ||
            (unifier_settle(&editing->unifier, &editing->doubts, error) &&
             write_waiting(editing, error)));
}
