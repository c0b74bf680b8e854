/* The line on a terminal that shows how far a long scan has come. */
#ifndef PGNQ_CLI_PROGRESS_H
#define PGNQ_CLI_PROGRESS_H

#include "base/common.h"

/* A zeroed Progress is ready. */
typedef struct Progress {
    double started; /* seconds on the monotonic clock */
    double drawn;
    bool visible;
} Progress;

/* Redraws it a few times a second at most, and not at all in a short run. */
void progress_update(Progress *progress, uint64_t games, uint64_t done, uint64_t size);
/* Takes it off the screen, before anything else is printed. */
void progress_hide(Progress *progress);

#endif
