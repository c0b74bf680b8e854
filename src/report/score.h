/* What statistics and trees count. All of it is whole numbers, so parts add up exactly. */
#ifndef PGNQ_REPORT_SCORE_H
#define PGNQ_REPORT_SCORE_H

#include "query/value.h"

/* No count or sum passes this, the largest whole number that every reader of JSON holds exactly. */
#define COUNT_LIMIT ((UINT64_C(1) << 53) - 1)

/* Games by result. Those with an unknown result count in `games` alone. */
typedef struct Score {
    uint64_t games;
    uint64_t white;
    uint64_t draws;
    uint64_t black;
} Score;

typedef struct Mean {
    uint64_t sum;
    uint64_t count;
} Mean;

static inline Score score_of_result(Result result) {
    return (Score){1, result == RESULT_WHITE, result == RESULT_DRAW, result == RESULT_BLACK};
}

static inline void score_add(Score *score, Score more) {
    score->games += more.games;
    score->white += more.white;
    score->draws += more.draws;
    score->black += more.black;
}

static inline uint64_t score_finished(Score score) {
    return score.white + score.draws + score.black;
}

/* White's points out of 100 a game, in the games that have a result. */
static inline Mean score_points(Score score) {
    return (Mean){100 * score.white + 50 * score.draws, score_finished(score)};
}

/* That side's rating, or nothing. */
static inline Mean mean_of_rating(Game *game, Color color) {
    uint32_t rating =
        value_rating(game_tag_value(game, color == WHITE ? TAG_WHITE_ELO : TAG_BLACK_ELO));
    return (Mean){rating, rating != 0};
}

static inline void mean_add(Mean *mean, Mean more) {
    mean->sum += more.sum;
    mean->count += more.count;
}

#endif
