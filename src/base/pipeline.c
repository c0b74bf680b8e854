#include "base/pipeline.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/threads.h"

/* A database's jobs can be over in microseconds, and waking a thread takes longer than that. So a
 * thread polls first, for some tens of microseconds, unless that keeps another from its core. */
enum { POLLS_BEFORE_SLEEP = 1000 };

/* Spare slots let a thread go on while an earlier, slower job holds up the output. */
enum { SLOTS_PER_THREAD = 3 };

/* Starting a thread takes as long as several light jobs, and a look-up has no more. */
enum { MOST_JOBS_ALONE = 8 };

typedef enum SlotState { SLOT_FREE, SLOT_TAKEN, SLOT_WORKED } SlotState;

struct Pipeline {
    const PipelineStages *stages;
    size_t slot_count;
    int polls;
    pthread_mutex_t lock; /* guards all that follows; never held during a stage */
    pthread_cond_t changed;
    _Atomic uint64_t changes; /* also read without the lock */
    size_t threads;           /* how many have begun */
    Ticket waiting;           /* for the first of them */
    uint64_t taken;
    uint64_t finished;
    uint64_t gates[PIPELINE_GATES]; /* the job that each one waits for */
    SlotState *states;              /* by slot */
    size_t *slots;                  /* of the unfinished jobs, by sequence modulo slot_count */
    bool taking;
    bool finishing;
    bool exhausted;
    atomic_bool stopping;
    Error take_error;
    Error finish_error;
};

size_t pipeline_slot_count(size_t threads) {
    return threads == 1 ? 1 : SLOTS_PER_THREAD * threads;
}

/* Not sched_yield: on a busy machine, that would hand our share to other programs. */
static inline void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static void lock(Pipeline *pipeline) {
    for (int i = 0; i < pipeline->polls; i++) {
        if (pthread_mutex_trylock(&pipeline->lock) == 0)
            return;
        relax();
    }
    (void)pthread_mutex_lock(&pipeline->lock);
}

static void unlock(Pipeline *pipeline) {
    (void)pthread_mutex_unlock(&pipeline->lock);
}

/* Called, and returns, with the lock held. It may return with nothing changed. */
static void wait_for_change(Pipeline *pipeline) {
    uint64_t changes = pipeline->changes;
    unlock(pipeline);
    for (int i = 0; i < pipeline->polls && changes == pipeline->changes; i++)
        relax();
    lock(pipeline);
    if (changes == pipeline->changes)
        (void)pthread_cond_wait(&pipeline->changed, &pipeline->lock);
}

static void announce_change(Pipeline *pipeline) {
    pipeline->changes++;
    (void)pthread_cond_broadcast(&pipeline->changed);
}

/* Called, and returns, with the lock held. */
static void help_or_wait(Pipeline *pipeline) {
    uint64_t changes = pipeline->changes;
    bool helped = false;
    if (pipeline->taking && pipeline->stages->help) {
        unlock(pipeline);
        helped = pipeline->stages->help(pipeline->stages->context);
        lock(pipeline);
    }
    if (!helped && changes == pipeline->changes)
        wait_for_change(pipeline);
}

/* Each thread looks from a slot of its own, whose buffers are likely still in its core's cache. */
static size_t free_slot(const Pipeline *pipeline, size_t thread) {
    size_t slot = thread * SLOTS_PER_THREAD;
    while (pipeline->states[slot] != SLOT_FREE)
        slot = (slot + 1) % pipeline->slot_count;
    return slot;
}

/* Called, and returns, with the lock held. */
static bool take_job(Pipeline *pipeline, Ticket *ticket) {
    for (;; help_or_wait(pipeline)) {
        if (pipeline->exhausted || pipeline->stopping)
            return false;
        if (!pipeline->taking && pipeline->taken - pipeline->finished < pipeline->slot_count)
            break;
    }
    pipeline->taking = true;
    ticket->sequence = pipeline->taken;
    ticket->slot = free_slot(pipeline, ticket->thread);
    pipeline->states[ticket->slot] = SLOT_TAKEN;
    pipeline->slots[ticket->sequence % pipeline->slot_count] = ticket->slot;
    unlock(pipeline);
    Step step = pipeline->stages->take(pipeline->stages->context, ticket, &pipeline->take_error);
    if (step != STEP_FAILED)
        pipeline->take_error.kind = ERROR_NONE;
    lock(pipeline);
    pipeline->taking = false;
    pipeline->exhausted = step != STEP_GO_ON;
    pipeline->taken += step == STEP_GO_ON;
    announce_change(pipeline);
    return step == STEP_GO_ON;
}

/* Called, and returns, with the lock held. */
static void finish_jobs(Pipeline *pipeline) {
    while (!pipeline->finishing && !pipeline->stopping && pipeline->finished < pipeline->taken) {
        size_t slot = pipeline->slots[pipeline->finished % pipeline->slot_count];
        if (pipeline->states[slot] != SLOT_WORKED)
            return;
        pipeline->finishing = true;
        unlock(pipeline);
        Step step =
            pipeline->stages->finish(pipeline->stages->context, slot, &pipeline->finish_error);
        if (step != STEP_FAILED)
            pipeline->finish_error.kind = ERROR_NONE;
        lock(pipeline);
        pipeline->finishing = false;
        pipeline->states[slot] = SLOT_FREE;
        pipeline->finished++;
        pipeline->stopping = step != STEP_GO_ON;
        announce_change(pipeline);
    }
}

/* Called, and returns, with the lock held. */
static void follow_up(Pipeline *pipeline) {
    if (!pipeline->stages->follow_up)
        return;
    unlock(pipeline);
    pipeline->stages->follow_up(pipeline->stages->context);
    lock(pipeline);
}

/* Called, and returns, with the lock held. */
static void do_job(Pipeline *pipeline, const Ticket *ticket) {
    unlock(pipeline);
    pipeline->stages->work(pipeline->stages->context, ticket);
    lock(pipeline);
    assert(pipeline->states[ticket->slot] == SLOT_TAKEN);
    pipeline->states[ticket->slot] = SLOT_WORKED;
    finish_jobs(pipeline);
    follow_up(pipeline);
}

/* Does the first few jobs for as long as they are light. True if it has then taken another, which
 * is left in `waiting`. */
static bool start_alone(Pipeline *pipeline) {
    const PipelineStages *stages = pipeline->stages;
    Ticket *ticket = &pipeline->waiting;
    *ticket = (Ticket){.pipeline = pipeline};
    bool taken;
    lock(pipeline);
    while ((taken = take_job(pipeline, ticket)) && ticket->sequence < MOST_JOBS_ALONE &&
           stages->is_light && stages->is_light(stages->context, ticket->slot))
        do_job(pipeline, ticket);
    unlock(pipeline);
    return taken;
}

static void run_thread(void *context) {
    Pipeline *pipeline = context;
    lock(pipeline);
    Ticket ticket = {.pipeline = pipeline, .thread = pipeline->threads++};
    if (ticket.thread == 0)
        do_job(pipeline, &pipeline->waiting);
    while (take_job(pipeline, &ticket))
        do_job(pipeline, &ticket);
    unlock(pipeline);
}

bool pipeline_run(const PipelineStages *stages, size_t threads, Error *error) {
    bool has_own_cores = threads > 1 && threads <= threads_available();
    Pipeline pipeline = {.stages = stages,
                         .slot_count = pipeline_slot_count(threads),
                         .polls = has_own_cores ? POLLS_BEFORE_SLEEP : 0,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    assert(pipeline.slot_count > 0);
    pipeline.states = calloc(pipeline.slot_count, sizeof *pipeline.states);
    pipeline.slots = calloc(pipeline.slot_count, sizeof *pipeline.slots);
    bool allocated = pipeline.states && pipeline.slots;
    if (allocated && start_alone(&pipeline))
        threads_run(run_thread, &pipeline, threads);
    free(pipeline.slots);
    free(pipeline.states);
    if (!allocated)
        return error_memory(error);
    assert(pipeline.stopping || pipeline.finished == pipeline.taken);
    *error = pipeline.stopping ? pipeline.finish_error : pipeline.take_error;
    return error->kind == ERROR_NONE;
}

void pipeline_enter_gate(const Ticket *ticket, size_t gate) {
    lock(ticket->pipeline);
    while (ticket->pipeline->gates[gate] != ticket->sequence)
        wait_for_change(ticket->pipeline);
    unlock(ticket->pipeline);
}

void pipeline_leave_gate(const Ticket *ticket, size_t gate) {
    lock(ticket->pipeline);
    assert(gate < PIPELINE_GATES && ticket->pipeline->gates[gate] == ticket->sequence);
    ticket->pipeline->gates[gate]++;
    announce_change(ticket->pipeline);
    unlock(ticket->pipeline);
}

bool pipeline_is_stopping(const Ticket *ticket) {
    return atomic_load_explicit(&ticket->pipeline->stopping, memory_order_relaxed);
}
