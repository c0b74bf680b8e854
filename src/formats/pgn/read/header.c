#include "formats/pgn/read/header.h"

#include "chess/fen.h"
#include "formats/pgn/read/explain.h"

typedef struct VariantName {
    char text[64];
} VariantName;

/* Its letters and digits alone, in lower case. */
static VariantName simplify(Text value) {
    VariantName name = {""};
    size_t size = 0;
    for (size_t i = 0; i < value.size && size + 1 < sizeof name.text; i++)
        if (is_letter(value.data[i]) || is_digit(value.data[i]) || (uint8_t)value.data[i] >= 0x80)
            name.text[size++] = to_lower(value.data[i]);
    return name;
}

static bool is_one_of(Text value, const char *const *names) {
    VariantName name = simplify(value);
    for (; *names; names++)
        if (strcmp(name.text, *names) == 0)
            return true;
    return false;
}

/* Takes the first of `words` that `name` starts with off it. */
static bool take_word(Text *name, const char *const *words) {
    for (; *words; words++)
        if (text_take(name, *words))
            return true;
    return false;
}

/* Its names are made of a few words in any order. Any other word, as in "Atomic960", makes another
 * game. */
bool variant_is_chess960(Text value) {
    static const char *const telling[] = {"960",  "9lx",       "fischer", "fisher", "frc",
                                          "dfrc", "freestyle", "wildfr",  NULL};
    static const char *const others[] = {"chess",   "random",  "andom",  "double",  "fromposition",
                                         "schach",  "schaak",  "schack", "ajedrez", "xadrez",
                                         "scacchi", "szachy",  "echecs", "échecs",  "Échecs",
                                         "шахматы", "Шахматы", NULL};
    VariantName simple = simplify(value);
    bool told = false;
    for (Text name = text_of(simple.text); name.size > 0;) {
        if (take_word(&name, telling))
            told = true;
        else if (!take_word(&name, others))
            return false;
    }
    return told;
}

static bool variant_is_standard(Text value) {
    static const char *const names[] = {
        "",          "standard", "normal",   "chess",     "fromposition",  "standardchess",
        "classical", "classic",  "orthodox", "regular",   "normalchess",   "odds",
        "oddschess", "handicap", "thematic", "setup",     "setupposition", "customposition",
        "blitz",     "rapid",    "bullet",   "lightning", "untimed",       NULL};
    return is_one_of(value, names);
}

static bool read_fen(Game *game, const Tag *tag, bool chess960, Position *start) {
    Fen fen;
    Error error;
    bool good = fen_parse(tag->value, chess960, &fen, &error);
    if (good && fen.field_count < 2)
        good = error_set(&error, ERROR_USAGE, "it does not say whose move it is");
    if (!good) {
        game_report(game, FINDING_BAD_FEN, place_of_tag(tag), "the FEN is bad: %s", error.message);
        return false;
    }
    if (fen.dropped_rights[0])
        game_report(
            game, FINDING_BAD_TAG_VALUE, place_of_tag(tag),
            "the FEN gives a castling right (%s) with no king and rook to use it, so it is dropped",
            fen.dropped_rights);
    if (fen.dropped_en_passant)
        game_report(
            game, FINDING_BAD_TAG_VALUE, place_of_tag(tag),
            "the FEN names an en passant square that no pawn has just passed, so it is dropped");
    *start = fen.position;
    return true;
}

bool header_read_setup(Game *game, Setup *setup) {
    *setup = (Setup){*position_start(), NULL};
    const Tag *variant = game_tag(game, TAG_VARIANT);
    bool chess960 = variant && variant_is_chess960(variant->value);
    if (variant && !chess960 && !variant_is_standard(variant->value)) {
        game_report(game, FINDING_UNSUPPORTED_VARIANT, place_of_tag(variant),
                    "the variant \"%.*s\" is neither chess nor Chess960",
                    TEXT_ARGS(quoted_word(variant->value)));
        return false;
    }
    const Tag *fen = game_tag(game, TAG_FEN);
    game->set_up = fen && !tag_value_is_missing(text_trim(fen->value));
    if (game->set_up)
        return read_fen(game, fen, chess960, &setup->start);
    setup->start.chess960 = chess960;
    if (chess960)
        setup->hint = "the game is Chess960, but no FEN tag gives its start";
    else if (text_is(game_tag_value(game, TAG_SET_UP), "1"))
        setup->hint = "SetUp is \"1\", but no FEN tag gives the start";
    return true;
}

void header_check_roster(Game *game) {
    char names[sizeof "Event, Site, Date, Round, White, Black, Result"] = "";
    size_t size = 0;
    for (TagId id = 0; id <= TAG_RESULT; id++) {
        if (game->tag_places[id])
            continue;
        if (size > 0) {
            names[size++] = ',';
            names[size++] = ' ';
        }
        memcpy(names + size, tag_name(id), strlen(tag_name(id)));
        size += strlen(tag_name(id));
    }
    if (size > 0)
        game_report(game, FINDING_MISSING_TAG, place_of_tag(NULL), "the roster lacks %s", names);
}

void header_check_repeats(Game *game) {
    for (size_t i = 0; i < game->tag_count; i++) {
        const Tag *tag = &game->tags[i];
        if (tag->id == TAG_OTHER || LIKELY(game->tag_places[tag->id] == i + 1))
            continue;
        Text first = game_tag_value(game, tag->id);
        if (!text_equal(first, tag->value))
            game_report(game, FINDING_DUPLICATE_TAG, place_of_tag(tag),
                        "%s is given again, as \"%.*s\"; the first, \"%.*s\", counts",
                        tag_name(tag->id), TEXT_ARGS(quoted_word(tag->value)),
                        TEXT_ARGS(quoted_word(first)));
    }
}

void header_check_result(Game *game) {
    const Tag *tag = game_tag(game, TAG_RESULT);
    Result written = result_of_standard(game->marker_text);
    if (LIKELY(written != RESULT_ABSENT && tag && result_of_standard(tag->value) == written))
        return;
    const char *standard = result_text(game->marker);
    bool marker_is_standard = text_is(game->marker_text, standard);
    Result tagged = tag ? result_of_tag(tag->value) : RESULT_ABSENT;
    if (game->marker == RESULT_ABSENT) {
        if (game->valid)
            game_report(game, FINDING_MISSING_RESULT, place_of_end(game),
                        "no result follows the moves");
    } else if (tagged != RESULT_ABSENT && tagged != game->marker) {
        game_report(game, FINDING_RESULT_MISMATCH, place_of_end(game),
                    "the Result tag says %s, but the moves end with %s", result_text(tagged),
                    standard);
    }
    if (game->marker != RESULT_ABSENT && !marker_is_standard)
        game_report(game, FINDING_NONSTANDARD_RESULT, place_of_end(game), "\"%.*s\" is read as %s",
                    TEXT_ARGS(quoted_word(game->marker_text)), standard);
    else if (tagged != RESULT_ABSENT && !text_is(tag->value, result_text(tagged)))
        game_report(game, FINDING_NONSTANDARD_RESULT, place_of_tag(tag), "\"%.*s\" is read as %s",
                    TEXT_ARGS(quoted_word(tag->value)), result_text(tagged));
}
