/* Results, as the Result tag and the marker after the moves spell them. */
#ifndef PGNQ_GAME_RESULT_H
#define PGNQ_GAME_RESULT_H

#include "base/text.h"

typedef enum Result {
    RESULT_UNKNOWN, /* "*" */
    RESULT_WHITE,
    RESULT_BLACK,
    RESULT_DRAW,
    RESULT_ABSENT, /* none is written; a game's `result` is never this */
} Result;

/* "*", "1-0", "0-1" or "1/2-1/2". */
const char *result_text(Result result);

/* The result if the text is just "1-0", "0-1" or "1/2-1/2"; else RESULT_ABSENT. No branch depends
 * on which it is, as that cannot be predicted. */
static inline Result result_of_standard(Text text) {
    static const struct {
        char ends[4]; /* the first three bytes, and the last */
        uint32_t size;
        Result result;
    } spellings[4] = {{"1-0", 3, RESULT_WHITE}, {"0-1", 3, RESULT_BLACK}, {"1/2", 7, RESULT_DRAW}};
    if (text.size < 3)
        return RESULT_ABSENT;
    size_t which = (uint8_t)text.data[2] % 4;
    return text.size == spellings[which].size && text.data[text.size / 2] == '-' &&
                   memcmp(text.data, spellings[which].ends, 3) == 0 &&
                   memcmp(text_end(text) - 3, spellings[which].ends, 3) == 0
               ? spellings[which].result
               : RESULT_ABSENT;
}

/* Reads a result that means the same wherever it stands, such as 1-0, 1:0, 1-O or ½-½, at the start
 * of `text`. Returns how many bytes it has, or 0. */
size_t result_scan(Text text, Result *result);
/* Reads a forfeit or a bye, such as "+/-", "-:+", "0-0" or "1/2-0". These are results only where
 * the Result tag says so, and RESULT_UNKNOWN unless one side wins. */
Result result_of_forfeit(Text text);
/* Reads a whole Result tag, in any of these spellings or as "1-0 ff". */
Result result_of_tag(Text value);
/* Whether a Result tag says more than its result does, as a forfeit's "+/-" or unreadable text
 * does. */
bool result_tag_says_more(Text value);

#endif
