#include "cli/progress.h"

#include <stdio.h>
#include <time.h>

#include "base/buffer.h"

static const double first_delay = 0.5;
static const double redraw_delay = 0.2;

static double now(void) {
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void progress_update(Progress *progress, uint64_t games, uint64_t done, uint64_t size) {
    double time = now();
    if (progress->started == 0)
        progress->started = time;
    double elapsed = time - progress->started;
    if (elapsed < first_delay || time - progress->drawn < redraw_delay)
        return;
    Buffer line = {0};
    buffer_add_count(&line, games, "game");
    buffer_add(&line, ", ");
    buffer_add_grouped(&line, (uint64_t)((double)games / elapsed));
    buffer_add(&line, " a second");
    if (done > 0 && done < size) {
        double share = (double)done / (double)size;
        uint64_t left = (uint64_t)(elapsed * (1 - share) / share) + 1;
        buffer_printf(&line, ", %d%%, %ju:%02ju left", (int)(100 * share), (uintmax_t)left / 60,
                      (uintmax_t)left % 60);
    }
    (void)fprintf(stderr, "\r%s\x1B[K", buffer_string(&line));
    buffer_free(&line);
    progress->drawn = time;
    progress->visible = true;
}

void progress_hide(Progress *progress) {
    if (progress->visible)
        (void)fputs("\r\x1B[K", stderr);
    progress->visible = false;
}
