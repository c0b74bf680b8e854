/* Any bytes read the same in chunks as whole, and on the portable path as on the vector ones. What
 * `clean` writes is valid, has the same moves, and does not change when it is cleaned again. */
#include "base/escape.h"
#include "base/utf8.h"
#include "chess/fen.h"
#include "formats/pgn/read/framer.h"
#include "formats/pgn/read/reader.h"
#include "formats/pgn/write/game_sink.h"
#include "formats/pgn/write/writer.h"
#include "fuzz.h"
#include "game/add_finding.h"
#include "game/edit.h"

typedef struct Reading {
    Buffer record;  /* all that was found */
    Buffer cleaned; /* every game that is valid, or can be cut to be */
    Buffer finals;  /* their last positions */
    size_t invalid;
} Reading;

static void reading_free(Reading *reading) {
    buffer_free(&reading->record);
    buffer_free(&reading->cleaned);
    buffer_free(&reading->finals);
}

static void record_game(Game *game, Reading *reading) {
    game->findings.wanted = ALL_FINDINGS;
    game_need(game, GAME_CONTENT | GAME_FINDINGS | GAME_TEXT);
    game_write_original(game, &reading->record);
    for (size_t i = 0; i < game->findings.count; i++) {
        const Finding *finding = &game->findings.items[i];
        Location location = game_locate(game, finding->source);
        buffer_printf(&reading->record, "%s, line %d: ", finding_name(finding->code),
                      (int)(location.line - game->line));
        escape_line(&reading->record, finding->message);
    }
    reading->invalid += !game->valid;
    if (game->valid || game_truncate(game)) {
        game_write(game, NULL, &reading->cleaned);
        buffer_printf(&reading->finals, "%zu %s\n", game->plies, fen_text(&game->final).text);
    }
    Error error;
    fuzz_require(game_check(game, &error), "the game loads");
}

static void read_text(Reader *reader, Text text, Reading *reading) {
    Error error;
    Game game = {0};
    fuzz_require(reader_open(reader, "input", text, &error), "the text is framed");
    while (reader_next(reader, &game))
        record_game(&game, reading);
    game_free(&game);
}

static void read_in_chunks(Reader *reader, Text text, Reading *reading) {
    for (size_t cut; (cut = chunk_find_cut(text, 1)) > 0; text = text_skip(text, cut))
        read_text(reader, (Text){text.data, cut}, reading);
    read_text(reader, text, reading);
}

static void require_same(Buffer *first, Buffer *second, const char *what) {
    bool same = text_equal(buffer_text(first), buffer_text(second));
    if (!same)
        (void)fprintf(stderr, "%s\n-- against --\n%s\n", buffer_string(first),
                      buffer_string(second));
    fuzz_require(same, what);
}

static Reader *reader_with_simd(const char *setting) {
    Error error;
    Reader *reader = setenv("PGNQ_SIMD", setting, 1) == 0 ? reader_create(NULL, &error) : NULL;
    fuzz_require(reader != NULL, "there is memory");
    return reader;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Reader *vector;
    static Reader *avx2;
    static Reader *portable;
    if (!vector) {
        vector = reader_with_simd("on");
        avx2 = reader_with_simd("avx2");
        portable = reader_with_simd("off");
    }
    Text text = {(const char *)data, size};
    Reading whole = {0};
    Reading chunked = {0};
    Reading narrow = {0};
    Reading again = {0};
    read_text(vector, text, &whole);
    read_in_chunks(portable, text, &chunked);
    require_same(&whole.record, &chunked.record, "chunks and the portable path find the same");
    require_same(&whole.cleaned, &chunked.cleaned, "chunks and the portable path clean the same");
    read_text(avx2, text, &narrow);
    require_same(&whole.record, &narrow.record, "both vector paths find the same");
    require_same(&whole.cleaned, &narrow.cleaned, "both vector paths clean the same");
    read_text(vector, buffer_text(&whole.cleaned), &again);
    require_same(&whole.cleaned, &again.cleaned, "cleaning twice changes nothing");
    require_same(&whole.finals, &again.finals, "cleaning keeps the moves");
    fuzz_require(again.invalid == 0, "cleaned games are valid");
    fuzz_require(utf8_is_valid(buffer_text(&whole.cleaned)), "cleaned games are UTF-8");
    reading_free(&whole);
    reading_free(&chunked);
    reading_free(&narrow);
    reading_free(&again);
    return 0;
}
