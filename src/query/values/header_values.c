/* The values that a game's tags give: its players, its date, its round and its time control. */
#include "game/date.h"
#include "query/values/value_rows.h"

static Text tag_text(const Probe *probe, TagId id) {
    return game_tag_value(probe->walk->game, id);
}

static Text other_tag_text(const Probe *probe, const char *name) {
    const Tag *tag = game_find_tag(probe->walk->game, text_of(name));
    return tag ? tag->value : (Text){0};
}

/* Of a number for which 0 means unknown. */
static Value unless_zero(size_t number) {
    return number ? value_number((double)number) : value_missing();
}

static Value get_player(const Probe *probe) {
    size_t known = 0;
    for (TagId id = TAG_WHITE; id <= TAG_BLACK; id++) {
        Value name = value_of_tag(tag_text(probe, id));
        if (name.type != VALUE_MISSING && known++ == probe->which)
            return name;
    }
    return value_missing();
}

static Value decided_player(const Probe *probe, TagId if_white_won, TagId if_black_won) {
    game_need(probe->walk->game, GAME_TAGS);
    Result result = probe->walk->game->result;
    if (result != RESULT_WHITE && result != RESULT_BLACK)
        return value_missing();
    return value_of_tag(tag_text(probe, result == RESULT_WHITE ? if_white_won : if_black_won));
}

static Value get_winner(const Probe *probe) {
    return decided_player(probe, TAG_WHITE, TAG_BLACK);
}

static Value get_loser(const Probe *probe) {
    return decided_player(probe, TAG_BLACK, TAG_WHITE);
}

static Value get_elo(const Probe *probe) {
    Game *game = probe->walk->game;
    return unless_zero(min_size(game_rating(game, WHITE), game_rating(game, BLACK)));
}

static Date date_of(const Probe *probe) {
    Date date;
    (void)date_read(tag_text(probe, TAG_DATE), &date);
    if (!date.year)
        (void)date_read(tag_text(probe, TAG_UTC_DATE), &date);
    return date;
}

static Value get_year(const Probe *probe) {
    return unless_zero(date_of(probe).year);
}

static Value get_month(const Probe *probe) {
    return unless_zero(date_of(probe).month);
}

/* Zeller's congruence, in which a year starts with March. */
static Value get_weekday(const Probe *probe) {
    Date date = date_of(probe);
    if (!date.year || !date.month || !date.day)
        return value_missing();
    unsigned year = date.year - (date.month < 3);
    unsigned month = date.month + (date.month < 3 ? 12 : 0);
    unsigned days = date.day + 13 * (month + 1) / 5 + year + year / 4 - year / 100 + year / 400;
    return value_number((days + 5) % 7 + 1);
}

static Value get_hour(const Probe *probe) {
    static const char *const names[] = {"UTCTime", "Time", "StartTime", "GameStartTime"};
    unsigned hour = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (hour_read(other_tag_text(probe, names[i]), &hour))
            return value_number(hour);
    return value_missing();
}

static Value get_round(const Probe *probe) {
    Round round;
    return round_read(tag_text(probe, TAG_ROUND), &round) ? value_number(round.round)
                                                          : value_missing();
}

static Value get_board(const Probe *probe) {
    uint64_t board = 0;
    if (text_to_unsigned(text_trim(other_tag_text(probe, "Board")), &board) && board > 0 &&
        board <= UINT32_MAX)
        return value_number((double)board);
    Round round;
    return unless_zero(round_read(tag_text(probe, TAG_ROUND), &round) ? round.board : 0);
}

/* White's, or NULL if no tag gives it. */
static const TimeControl *stated_control(Walk *walk) {
    TimeControl *control = &walk->cache.stated_control;
    if (!walk_recalls(walk, KNOWN_STATED_CONTROL) && !game_time_control(walk->game, WHITE, control))
        control->count = 0;
    return control->count ? control : NULL;
}

static Value get_base(const Probe *probe) {
    const TimeControl *control = stated_control(probe->walk);
    return control ? value_number(control->periods[0].seconds) : value_missing();
}

static Value get_increment(const Probe *probe) {
    const TimeControl *control = stated_control(probe->walk);
    return control ? value_number(control->periods[0].increment) : value_missing();
}

static Value get_speed(const Probe *probe) {
    const TimeControl *control = stated_control(probe->walk);
    if (control)
        return value_of_name(speed_names[time_control_speed(control)]);
    /* Lichess gives such games no time control, and says so in their Event. */
    Text event = tag_text(probe, TAG_EVENT);
    bool is_by_days =
        text_is(tag_text(probe, TAG_TIME_CONTROL), "-") && text_find(event, "orrespondence");
    return is_by_days ? value_of_name(speed_names[SPEED_CORRESPONDENCE]) : value_missing();
}

const ValueInfo header_values[] = {
    {"player", OF_GAME, VALUE_TEXT, READS_TAGS, get_player, .help = "the name of either player",
     .several = true, .named = true, .either_player = true, .inputs = "White Black"},
    {"winner", OF_GAME, VALUE_TEXT, READS_TAGS, get_winner,
     .help = "the name of the player who won", .named = true,
     .inputs = "White Black " VALUE_INPUT_RESULT},
    {"loser", OF_GAME, VALUE_TEXT, READS_TAGS, get_loser, .help = "the name of the player who lost",
     .named = true, .inputs = "White Black " VALUE_INPUT_RESULT},
    {"elo", OF_GAME, VALUE_NUMBER, READS_TAGS, get_elo, .help = "the lower of the two ratings",
     .whole = true, .lower_rating = true, .inputs = "WhiteElo BlackElo"},
    {"year", OF_GAME, VALUE_NUMBER, READS_TAGS, get_year,
     .help = "the year of Date, or else of UTCDate", .whole = true, .advice = "did you mean Date?",
     .inputs = "Date UTCDate"},
    {"month", OF_GAME, VALUE_NUMBER, READS_TAGS, get_month,
     .help = "the month of that date, from 1 to 12", .whole = true,
     .advice = "a month is a number from 1 to 12", .inputs = "Date UTCDate"},
    {"weekday", OF_GAME, VALUE_NUMBER, READS_TAGS, get_weekday,
     .help = "its day of the week, from 1 for Monday to 7 for Sunday", .whole = true,
     .advice = "Monday is 1, and Sunday 7", .inputs = "Date UTCDate"},
    {"hour", OF_GAME, VALUE_NUMBER, READS_TAGS, get_hour,
     .help = "the hour when the game began, from 0 to 23", .whole = true,
     .inputs = "UTCTime Time StartTime GameStartTime"},
    {"round", OF_GAME, VALUE_NUMBER, READS_TAGS, get_round,
     .help = "the round: 3 where Round is 3.1", .whole = true, .inputs = "Round"},
    {"board", OF_GAME, VALUE_NUMBER, READS_TAGS, get_board,
     .help = "the Board tag, or else 1 where Round is 3.1", .whole = true, .inputs = "Board Round"},
    {"base", OF_GAME, VALUE_NUMBER, READS_TAGS, get_base,
     .help = "the seconds that each player starts with"},
    {"increment", OF_GAME, VALUE_NUMBER, READS_TAGS, get_increment,
     .help = "the seconds that each move adds"},
    {"speed", OF_GAME, VALUE_TEXT, READS_TAGS, get_speed,
     .help = "the class of the time control, such as blitz", .choices = speed_names},
    {0},
};
