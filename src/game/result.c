#include "game/result.h"

#include "base/utf8.h"

const char *result_text(Result result) {
    static const char *const texts[] = {"*", "1-0", "0-1", "1/2-1/2", "*"};
    return texts[result];
}

typedef enum Points { POINTS_NONE, POINTS_ZERO, POINTS_HALF, POINTS_ONE } Points;

/* Text is not yet UTF-8 when games are told apart, so characters are read in either encoding. */
static Points take_points(Text *text) {
    if (text_take(text, "1/2") || text_take(text, "0.5") || text_take(text, "0,5"))
        return POINTS_HALF;
    switch (utf8_take(text)) {
    case '1':
        return POINTS_ONE;
    case '0':
    case 'O':
        return POINTS_ZERO;
    case 0xBD: /* ½ */
        return POINTS_HALF;
    default:
        return POINTS_NONE;
    }
}

static bool take_separator(Text *text) {
    (void)text_take(text, " ");
    uint32_t code = utf8_take(text);
    (void)text_take(text, " ");
    return code == '-' || code == ':' || (code >= 0x2010 && code <= 0x2015) || code == 0x2212;
}

static size_t scan_standard(Text text, Result *result) {
    size_t size = 3 + 4 * (size_t)(text.size > 1 && text.data[1] == '/');
    *result = result_of_standard((Text){text.data, min_size(size, text.size)});
    if (LIKELY(*result != RESULT_ABSENT))
        return size;
    *result = text_starts_with(text, "*") ? RESULT_UNKNOWN : RESULT_ABSENT;
    return *result == RESULT_UNKNOWN;
}

size_t result_scan(Text text, Result *result) {
    size_t size = scan_standard(text, result);
    if (size > 0)
        return size;
    Text rest = text;
    Points white = take_points(&rest);
    size_t half_size = text.size - rest.size;
    if (white == POINTS_NONE)
        return 0;
    Points black = take_separator(&rest) ? take_points(&rest) : POINTS_NONE;
    if (white == POINTS_HALF && black == POINTS_NONE && text.data[0] != '0') {
        *result = RESULT_DRAW;
        return half_size;
    }
    if (black == POINTS_NONE || white + black != POINTS_ZERO + POINTS_ONE)
        return 0;
    *result = white == POINTS_HALF  ? RESULT_DRAW
              : white == POINTS_ONE ? RESULT_WHITE
                                    : RESULT_BLACK;
    return text.size - rest.size;
}

/* "1/2-0" and "0-1/2", which no Result can stand for. */
static bool is_half_point_alone(Text text) {
    Points white = take_points(&text);
    Points black = white != POINTS_NONE && take_separator(&text) ? take_points(&text) : POINTS_NONE;
    return text.size == 0 && white != POINTS_NONE && black != POINTS_NONE &&
           white + black == POINTS_ZERO + POINTS_HALF;
}

Result result_of_forfeit(Text text) {
    static const char *const spellings[][9] = {
        [RESULT_WHITE] = {"+/-", "+:-", "+--", "+-", "+ -", "1F-0F", "1F-0"},
        [RESULT_BLACK] = {"-/+", "-:+", "--+", "-+", "- +", "0F-1F", "0-1F"},
        [RESULT_UNKNOWN] = {"0-0", "0:0", "-", "--", "-/-", "-:-", "---", "0F-0F"},
    };
    if (LIKELY(result_of_standard(text) != RESULT_ABSENT))
        return RESULT_ABSENT;
    for (Result result = 0; result < COUNT_OF(spellings); result++)
        for (const char *const *spelling = spellings[result]; *spelling; spelling++)
            if (text_is(text, *spelling))
                return result;
    return is_half_point_alone(text) ? RESULT_UNKNOWN : RESULT_ABSENT;
}

Result result_of_tag(Text value) {
    Result result;
    if (value.size > 0 && scan_standard(value, &result) == value.size)
        return result;
    value = text_trim(value);
    size_t size = result_scan(value, &result);
    Text rest = text_trim(text_skip(value, size));
    if (size > 0 && (rest.size == 0 || text_is(rest, "ff")))
        return result;
    return result_of_forfeit(value);
}

bool result_tag_says_more(Text value) {
    Result result;
    value = text_trim(value);
    return !text_is(value, "?") && result_scan(value, &result) != value.size;
}
