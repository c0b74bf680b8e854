#include <sched.h>
#include <time.h>

#include "base/hash.h"
#include "base/pipeline.h"
#include "base/threads.h"
#include "support/test.h"

enum { JOBS = 300, MOST_SLOTS = 64, NEVER = JOBS + 1 };

/* Nothing here is locked, so a race shows as a wrong count or under ThreadSanitizer. */
typedef struct Trial {
    uint64_t take_fails_at;
    uint64_t finish_stops_at;
    Step stop;
    uint64_t light_jobs; /* so many come first */
    uint64_t taken;
    uint64_t gated;
    uint64_t finished;
    bool disordered;
    size_t fewest_cores; /* that a job could have run on */
    struct {
        uint64_t number;
        uint64_t at_gate;
        size_t cores;
    } slots[MOST_SLOTS];
} Trial;

static Step take(void *context, const Ticket *ticket, Error *error) {
    Trial *trial = context;
    if (trial->taken == trial->take_fails_at) {
        error_format(error, ERROR_INPUT, 0, "take failed");
        return STEP_FAILED;
    }
    if (trial->taken == JOBS)
        return STEP_END;
    trial->slots[ticket->slot].number = trial->taken++;
    return STEP_GO_ON;
}

static bool is_light(void *context, size_t slot) {
    const Trial *trial = context;
    return trial->slots[slot].number < trial->light_jobs;
}

static void dawdle(uint64_t seed) {
    if (hash_mix(seed) % 16 == 0)
        (void)sched_yield();
}

static void work(void *context, const Ticket *ticket) {
    Trial *trial = context;
    trial->slots[ticket->slot].cores = threads_available();
    dawdle(ticket->sequence);
    pipeline_enter_gate(ticket, 0);
    trial->slots[ticket->slot].at_gate = trial->gated++;
    pipeline_leave_gate(ticket, 0);
    dawdle(~ticket->sequence);
}

static Step finish(void *context, size_t slot, Error *error) {
    Trial *trial = context;
    trial->disordered |= trial->slots[slot].number != trial->finished ||
                         trial->slots[slot].at_gate != trial->finished;
    trial->fewest_cores = min_size(trial->fewest_cores, trial->slots[slot].cores);
    error_format(error, ERROR_OUTPUT, 0, "finish failed");
    return ++trial->finished == trial->finish_stops_at ? trial->stop : STEP_GO_ON;
}

/* `message` is NULL for a run that succeeds. */
static void assert_outcome(const Trial *plan, uint64_t finished, const char *message) {
    static const size_t thread_counts[] = {1, 2, 7};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        assert_true(pipeline_slot_count(thread_counts[i]) <= MOST_SLOTS);
        Trial trial = *plan;
        Error error;
        PipelineStages stages = {
            .context = &trial, .take = take, .is_light = is_light, .work = work, .finish = finish};
        assert_int_equal(pipeline_run(&stages, thread_counts[i], &error), message == NULL);
        if (message)
            assert_string_equal(error.message, message);
        assert_int_equal(trial.finished, finished);
        assert_false(trial.disordered);
    }
}

static void jobs_pass_gates_and_finish_in_order(void **state) {
    (void)state;
    assert_outcome(&(Trial){.take_fails_at = NEVER}, JOBS, NULL);
}

static void a_failed_take_comes_after_the_jobs_before_it(void **state) {
    (void)state;
    assert_outcome(&(Trial){.take_fails_at = 40}, 40, "take failed");
}

static void an_early_end_drops_later_jobs_and_their_faults(void **state) {
    (void)state;
    assert_outcome(&(Trial){.take_fails_at = 41, .finish_stops_at = 40, .stop = STEP_END}, 40,
                   NULL);
    assert_outcome(&(Trial){.take_fails_at = 41, .finish_stops_at = 40, .stop = STEP_FAILED}, 40,
                   "finish failed");
}

static void light_jobs_change_no_outcome(void **state) {
    (void)state;
    assert_outcome(&(Trial){.take_fails_at = NEVER, .light_jobs = 3}, JOBS, NULL);
    assert_outcome(&(Trial){.take_fails_at = NEVER, .light_jobs = JOBS}, JOBS, NULL);
    assert_outcome(&(Trial){.take_fails_at = 2, .light_jobs = JOBS}, 2, "take failed");
    assert_outcome(
        &(Trial){
            .take_fails_at = NEVER, .finish_stops_at = 2, .stop = STEP_FAILED, .light_jobs = JOBS},
        2, "finish failed");
}

/* Long enough for any other thread to take the next job. */
static void work_slowly_on_the_first_thread(void *context, const Ticket *ticket) {
    Trial *trial = context;
    if (ticket->thread != 0)
        trial->disordered = true;
    (void)nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    work(context, ticket);
}

static void a_few_light_jobs_are_done_by_the_caller_alone(void **state) {
    (void)state;
    Trial trial = {
        .take_fails_at = NEVER, .finish_stops_at = 8, .stop = STEP_END, .light_jobs = JOBS};
    PipelineStages stages = {.context = &trial,
                             .take = take,
                             .is_light = is_light,
                             .work = work_slowly_on_the_first_thread,
                             .finish = finish};
    assert_true(pipeline_run(&stages, 7, &(Error){0}));
    assert_int_equal(trial.finished, 8);
    assert_false(trial.disordered);
}

static void no_thread_is_left_tied_to_some_cores(void **state) {
    (void)state;
    Trial trial = {.take_fails_at = NEVER, .fewest_cores = SIZE_MAX};
    PipelineStages stages = {.context = &trial, .take = take, .work = work, .finish = finish};
    assert_true(pipeline_run(&stages, 7, &(Error){0}));
    assert_int_equal(trial.fewest_cores, threads_available());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_pass_gates_and_finish_in_order),
        cmocka_unit_test(a_failed_take_comes_after_the_jobs_before_it),
        cmocka_unit_test(an_early_end_drops_later_jobs_and_their_faults),
        cmocka_unit_test(light_jobs_change_no_outcome),
        cmocka_unit_test(a_few_light_jobs_are_done_by_the_caller_alone),
        cmocka_unit_test(no_thread_is_left_tied_to_some_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
