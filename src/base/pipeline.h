/* The ordered thread pipeline. Jobs are taken one at a time, worked on side by side, and finished
 * in the order they were taken, so the result is the same at any thread count. There are no
 * special threads: each one takes, works and finishes in turn. */
#ifndef PGNQ_BASE_PIPELINE_H
#define PGNQ_BASE_PIPELINE_H

#include "base/error.h"

typedef struct Pipeline Pipeline;

/* One job on its way through. */
typedef struct Ticket {
    Pipeline *pipeline;
    uint64_t sequence;
    size_t slot;   /* below pipeline_slot_count(): where the caller keeps this job's state */
    size_t thread; /* below the thread count: where it keeps this thread's state */
} Ticket;

typedef enum Step { STEP_GO_ON, STEP_END, STEP_FAILED } Step;

typedef struct PipelineStages {
    void *context;
    /* One at a time. STEP_END: there are no more jobs, and this was not one. */
    Step (*take)(void *context, const Ticket *ticket, Error *error);
    /* Optional: whether a job that was just taken is over in microseconds. No thread is started
     * for a few of those. */
    bool (*is_light)(void *context, size_t slot);
    /* Side by side. Records a failure in the job, for `finish` to report in its place. */
    void (*work)(void *context, const Ticket *ticket);
    /* One at a time, in order. STEP_END drops every later job. */
    Step (*finish)(void *context, size_t slot, Error *error);
    /* Optional, side by side, for a thread that waits for its turn to take: does some of the work
     * of later calls of `take`, or returns false if there is none. */
    bool (*help)(void *context);
    /* Optional, side by side, between a thread's jobs: does work that `finish` has left. */
    void (*follow_up)(void *context);
} PipelineStages;

size_t pipeline_slot_count(size_t threads);
/* Runs on `threads` threads, the caller's among them. A failure in `take` is reported once the
 * jobs before it are finished. */
bool pipeline_run(const PipelineStages *stages, size_t threads, Error *error);

/* A gate lets jobs through one at a time and in order, in the middle of `work`: the place for a
 * running total. Either every job passes a gate, or none does. */
enum { PIPELINE_GATES = 2 };
void pipeline_enter_gate(const Ticket *ticket, size_t gate);
void pipeline_leave_gate(const Ticket *ticket, size_t gate);

/* Whether this job's work will be dropped, so that a slow one can give up. */
bool pipeline_is_stopping(const Ticket *ticket);

#endif
