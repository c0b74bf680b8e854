#include "scan/saved.h"

#include "base/hash.h"
#include "query/query.h"
#include "scan/shard.h"

typedef struct Saver {
    Sink *sink;
    bool is_blind;
    Error failure; /* of saving, which a listener cannot return */
} Saver;

uint64_t saved_checksum(SavedKind kind, Text bytes) {
    return hash_add(kind, hash_text(bytes));
}

uint64_t saved_signature(const Scan *scan, uint64_t signature) {
    signature = hash_add(signature, hash_text(text_of(PGNQ_VERSION)));
    for (size_t i = 0; i < inputs_file_count(scan->inputs); i++)
        signature = hash_add(signature, inputs_file_size(scan->inputs, i));
    return signature;
}

static bool is_sound(const Saver *saver, Error *error) {
    if (saver->failure.kind != ERROR_NONE)
        *error = saver->failure;
    return saver->failure.kind == ERROR_NONE;
}

/* A failure shows in the saver. */
static void save(Saver *saver, SavedKind kind, Text bytes) {
    if (bytes.size == 0 || saver->failure.kind != ERROR_NONE)
        return;
    if (saver->is_blind &&
        (kind == SAVED_MESSAGES || kind == SAVED_BAD_INPUT || kind == SAVED_FAILURE)) {
        (void)error_set(&saver->failure, ERROR_FAILED,
                        "this shard has a message to give, so it needs its numbers");
        return;
    }
    SavedHead head = {SAVED_MAGIC, kind, bytes.size, saved_checksum(kind, bytes)};
    (void)(sink_write(saver->sink, (Text){(const char *)&head, sizeof head}, &saver->failure) &&
           sink_write(saver->sink, bytes, &saver->failure));
}

static bool save_delivery(void *context, const Delivery *delivery, Error *error) {
    save(context, SAVED_MESSAGES, delivery->messages);
    save(context, SAVED_OUT, delivery->out);
    save(context, SAVED_REJECTS, delivery->rejects);
    return is_sound(context, error);
}

static void save_bad_input(void *context, const Error *error) {
    save(context, SAVED_BAD_INPUT, text_of(error->message));
}

static bool save_start(Saver *saver, const Scan *scan, uint64_t signature, Error *error) {
    ShardPlan plan;
    if (!shard_plan(scan->inputs, scan->shard, &plan, error))
        return false;
    SavedStart start = {saved_signature(scan, signature), scan->shard.number, scan->shard.last,
                        scan->shard.count,
                        plan.begin > shard_file_base(scan->inputs, plan.first_file)};
    save(saver, SAVED_START, (Text){(const char *)&start, sizeof start});
    return is_sound(saver, error);
}

static bool save_end(Saver *saver, const Scan *scan, const Task *task, ScanTotals totals,
                     Error *error) {
    Buffer kept = {0};
    if (task->hand_on)
        task->hand_on(task->context, &kept);
    if (buffer_check(&kept, &saver->failure))
        save(saver, SAVED_OUT, buffer_text(&kept));
    buffer_free(&kept);
    SavedEnd end = {totals, scan->query ? query_clues(scan->query) : 0};
    save(saver, SAVED_COUNTS, (Text){task->counts, task->counts_size});
    save(saver, SAVED_END, (Text){(const char *)&end, sizeof end});
    return is_sound(saver, error);
}

bool scan_save(const Scan *scan, const Task *task, uint64_t signature, Sink *sink, Error *error) {
    Saver saver = {.sink = sink, .is_blind = scan->shard.skip == SKIP_BLIND};
    if (saver.is_blind && scan_shows_numbers(scan, task))
        return error_set(error, ERROR_USAGE,
                         "this run shows game or line numbers, so it needs them");
    Scan saving = *scan;
    saving.listener =
        (ScanListener){.context = &saver, .bad_input = save_bad_input, .divert = save_delivery};
    ScanTotals totals;
    if (!save_start(&saver, scan, signature, error))
        return false;
    if (scan_run(&saving, task, &totals, error))
        return save_end(&saver, scan, task, totals, error);
    /* Another machine may have the memory or the disk that this one lacks. */
    if (error->kind != ERROR_FAILED && error->kind != ERROR_USAGE)
        return false;
    save(&saver, SAVED_FAILURE, text_of(error->message));
    return is_sound(&saver, error);
}
