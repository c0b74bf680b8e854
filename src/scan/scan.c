#include "scan/scan.h"

#include <stdlib.h>

#include "query/syntax.h"
#include "scan/job.h"
#include "scan/shard/shard.h"

typedef struct Scanner {
    Work work;
    ShardPlan plan;
    Job *jobs;
    ScanWorker *workers;

    /* For taking. */
    InputKind kind;
    void *source; /* the input that is being cut into parts, or NULL */
    size_t file;
    uint64_t base; /* how many bytes the files before it have */

    /* For finishing. */
    ScanTotals *totals;
    bool input_failed; /* the rest of this input is dropped */
    Outputs outputs;
} Scanner;

/* A failure that concerns one input waits in the job, to be reported in its turn. */
static Step keep_input_error(Job *job, Error *error) {
    if (error->kind != ERROR_INPUT)
        return STEP_FAILED;
    job->failure = *error;
    return STEP_GO_ON;
}

/* STEP_GO_ON with no source is an input that did not open. */
static Step open_next(Scanner *scanner, Job *job, Error *error) {
    const Scan *scan = scanner->work.scan;
    Input input;
    bool opened = inputs_next(scan->inputs, &input, error);
    if ((opened && input.kind == INPUT_END) || input.file >= scanner->plan.file_end)
        return STEP_END;
    if (!opened)
        return keep_input_error(job, error);
    for (; scanner->file < input.file; scanner->file++)
        scanner->base += inputs_file_size(scan->inputs, scanner->file);
    Stretch stretch =
        shard_stretch(&scanner->plan, scanner->base, inputs_file_size(scan->inputs, input.file));
    scanner->kind = input.kind;
    scanner->source =
        source_kind(scanner->kind)->open(scan, scanner->work.task, &input, stretch, error);
    return scanner->source ? STEP_GO_ON : keep_input_error(job, error);
}

static Step take(void *context, const Ticket *ticket, Error *error) {
    Scanner *scanner = context;
    Job *job = &scanner->jobs[ticket->slot];
    job->has_part = job->reaches_limit = false;
    job->failure.kind = ERROR_NONE;
    job->totals = (ScanTotals){0};
    Step step = scanner->source ? STEP_GO_ON : open_next(scanner, job, error);
    if (step != STEP_GO_ON || !scanner->source)
        return step;
    uint64_t done = 0;
    step =
        source_kind(scanner->kind)->take(scanner->source, &job->parts[scanner->kind], &done, error);
    if (step == STEP_FAILED && keep_input_error(job, error) == STEP_FAILED)
        return STEP_FAILED;
    job->kind = scanner->kind;
    job->source = scanner->source;
    job->done = scanner->base + done;
    job->has_part = step == STEP_GO_ON;
    if (!job->has_part)
        scanner->source = NULL;
    return STEP_GO_ON;
}

static bool is_light(void *context, size_t slot) {
    const Job *job = &((const Scanner *)context)->jobs[slot];
    const SourceKind *kind = source_kind(job->kind);
    return !job->has_part || (kind->is_light && kind->is_light(job->source, job->parts[job->kind]));
}

static void work(void *context, const Ticket *ticket) {
    Scanner *scanner = context;
    job_work(&scanner->work, &scanner->jobs[ticket->slot], &scanner->workers[ticket->thread],
             ticket);
}

static bool help(void *context) {
    return inputs_help(((Scanner *)context)->work.scan->inputs);
}

static void compress_output(void *context) {
    (void)sink_help(((Scanner *)context)->work.scan->out);
}

static bool deliver_job(Scanner *scanner, const Job *job, Error *error) {
    const ScanListener *listener = &scanner->work.scan->listener;
    if (!buffer_check(&job->out, error) || !buffer_check(&job->messages, error) ||
        !buffer_check(&job->rejects, error))
        return false;
    scan_totals_add(scanner->totals, &job->totals);
    Delivery delivery = {buffer_text(&job->out), buffer_text(&job->messages),
                         buffer_text(&job->rejects)};
    if (!deliver(scanner->work.scan, scanner->work.task, &delivery, &scanner->outputs, error))
        return false;
    if (listener->progress) {
        const ShardPlan *plan = &scanner->plan;
        listener->progress(listener->context, scanner->totals->games,
                           job->done > plan->begin ? job->done - plan->begin : 0,
                           plan->end - plan->begin);
    }
    return true;
}

static void say(const Scan *scan, Buffer *lines) {
    if (lines->size > 0)
        scan->listener.messages(scan->listener.context, buffer_text(lines));
    buffer_free(lines);
}

/* Lets the source count what the job's part left out, and speak after its last. */
static void finish_part(const Scanner *scanner, const Job *job) {
    const SourceKind *kind = source_kind(job->kind);
    Buffer lines = {0};
    if (job->source && job->has_part && kind->finish)
        kind->finish(job->source, job->parts[job->kind]);
    if (job->source && (!job->has_part || job->reaches_limit) && kind->conclude)
        kind->conclude(job->source, &lines);
    say(scanner->work.scan, &lines);
}

/* Every shard lists the same folders, and the first speaks for all. */
static void name_passed_databases(const Scan *scan) {
    Buffer lines = {0};
    inputs_take_notices(scan->inputs, &lines);
    if (scan->shard.number > 1)
        buffer_clear(&lines);
    say(scan, &lines);
}

static void end_input(Scanner *scanner, Job *job) {
    const SourceKind *kind = source_kind(job->kind);
    if (!job->source)
        return;
    if (!scanner->input_failed && job->failure.kind == ERROR_NONE && kind->verify)
        (void)kind->verify(job->source, &job->failure);
    if (kind->add_unseen)
        kind->add_unseen(job->source, scanner->totals);
    if (kind->reached)
        scanner->totals->reached = kind->reached(job->source);
    kind->close(job->source);
}

static Step finish_job(Scanner *scanner, size_t slot, Error *error) {
    const ScanListener *listener = &scanner->work.scan->listener;
    Job *job = &scanner->jobs[slot];
    finish_part(scanner, job);
    if (!job->has_part)
        end_input(scanner, job);
    job->source = NULL;
    if (job->has_part && !scanner->input_failed && !deliver_job(scanner, job, error))
        return STEP_FAILED;
    buffer_clear(&job->out);
    buffer_clear(&job->messages);
    buffer_clear(&job->rejects);
    if (job->failure.kind != ERROR_NONE && job->failure.kind != ERROR_INPUT) {
        *error = job->failure;
        return STEP_FAILED;
    }
    if (job->failure.kind == ERROR_INPUT && !scanner->input_failed) {
        scanner->totals->bad_inputs++;
        listener->bad_input(listener->context, &job->failure);
    }
    scanner->input_failed =
        job->has_part && (scanner->input_failed || job->failure.kind == ERROR_INPUT);
    return job->reaches_limit ? STEP_END : STEP_GO_ON;
}

static Step finish(void *context, size_t slot, Error *error) {
    Scanner *scanner = context;
    Step step = finish_job(scanner, slot, error);
    /* Another thread may be waiting at a pipe for games that are no longer wanted. */
    if (step != STEP_GO_ON)
        inputs_give_up(scanner->work.scan->inputs);
    return step;
}

/* The first failure is the one to report. */
static bool clean_up(Scanner *scanner, bool sound, Error *error) {
    size_t threads = scanner->work.scan->threads;
    for (size_t i = 0; i < threads; i++) {
        Error later;
        sound &= worker_free(&scanner->workers[i], scanner->work.task, sound ? error : &later);
    }
    for (size_t i = 0; i < pipeline_slot_count(threads); i++) {
        Job *job = &scanner->jobs[i];
        if (job->source && !job->has_part)
            source_kind(job->kind)->close(job->source);
        job_free(job);
    }
    if (scanner->source)
        source_kind(scanner->kind)->close(scanner->source);
    return sound;
}

bool scan_needs_numbers(const Scan *scan, const Task *task) {
    return task->numbers == NUMBERS_NEEDED ||
           (scan->query && (query_root(scan->query)->reads & READS_PLACE));
}

bool scan_run(const Scan *scan, const Task *task, ScanTotals *totals, Error *error) {
    *totals = (ScanTotals){0};
    Scanner scanner = {
        .work = {scan, task, scan->limit}, .totals = totals, .outputs = outputs_of(scan)};
    if (!shard_plan(scan->inputs, scan->shard, &scanner.plan, error))
        return false;
    PipelineStages stages = {.context = &scanner,
                             .take = take,
                             .is_light = is_light,
                             .work = work,
                             .finish = finish,
                             .follow_up = compress_output};
    /* Unpacking ahead would blur the positions by which packed files are shared out. */
    if (scan->shard.count > 0) {
        inputs_seek_file(scan->inputs, scanner.plan.first_file);
    } else {
        inputs_expect_helpers(scan->inputs, scan->threads);
        stages.help = help;
    }
    sink_share_work(scan->out, scan->threads, true);
    scanner.jobs = calloc(pipeline_slot_count(scan->threads), sizeof *scanner.jobs);
    scanner.workers = calloc(scan->threads, sizeof *scanner.workers);
    bool sound = scanner.jobs && scanner.workers
                     ? clean_up(&scanner, pipeline_run(&stages, scan->threads, error), error)
                     : error_memory(error);
    sink_share_work(scan->out, scan->threads, false);
    name_passed_databases(scan);
    free(scanner.jobs);
    free(scanner.workers);
    return sound;
}
