#include "db/build/group_queue.h"

#include <stdlib.h>

#include "base/jobs.h"
#include "db/index/record.h"

static void group_draft_free(GroupDraft *draft) {
    buffer_free(&draft->records);
    buffer_free(&draft->blocks);
    tag_writer_free(&draft->tags);
    group_columns_free(&draft->columns);
    packer_free(&draft->packer);
    buffer_free(&draft->plain);
    buffer_free(&draft->block);
}

/* The sizes stand together before the bytes, so that a reader finds each game in one short run. */
static void put_entries(Buffer *out, Text records, RecordField field) {
    Record record;
    for (Text rest = records; record_next(&rest, &record);)
        if (record.is_game)
            put_number(out, record.fields[field].size);
    for (Text rest = records; record_next(&rest, &record);)
        if (record.is_game)
            buffer_add_text(out, record.fields[field]);
}

static void put_strays(Buffer *out, Text records) {
    Record record;
    for (size_t games = 0; record_next(&records, &record); games += record.is_game) {
        if (record.is_game)
            continue;
        put_number(out, games);
        put_text(out, record.fields[RECORD_FINDINGS]);
    }
}

static void end_block(GroupDraft *draft) {
    put_buffer(&draft->blocks, &draft->block);
    buffer_clear(&draft->block);
}

static bool add_tags(GroupDraft *draft, Text records) {
    if (!group_columns_begin(&draft->columns, draft->games, stored_values().count))
        return false;
    for (Record record; record_next(&records, &record);)
        if (record.is_game && !(tag_writer_add(&draft->tags, record.fields[RECORD_TAGS]) &&
                                group_columns_add(&draft->columns, &record, &draft->tags)))
            return false;
    return group_columns_end(&draft->columns, &draft->tags);
}

/* False when memory runs out. */
static bool group_write(GroupDraft *draft) {
    if (draft->records.failed)
        return false;
    Text records = buffer_text(&draft->records);
    if (!add_tags(draft, records))
        return false;
    buffer_clear(&draft->blocks);

    /* Compressing moves would save a seventh of them, and slow every scan. */
    put_entries(&draft->block, records, RECORD_LINE);
    end_block(draft);

    tag_writer_finish(&draft->tags, &draft->packer, &draft->block);
    end_block(draft);

    put_entries(&draft->plain, records, RECORD_NOTES);
    put_packed(&draft->packer, &draft->block, &draft->plain, PACK_TEXT);
    end_block(draft);

    put_entries(&draft->plain, records, RECORD_FINDINGS);
    put_strays(&draft->plain, records);
    put_packed(&draft->packer, &draft->block, &draft->plain, PACK_TEXT);
    end_block(draft);
    return !draft->blocks.failed;
}

enum { GROUPS_WORTH_A_THREAD = 4 };

typedef enum GroupState { GROUP_UNWRITTEN, GROUP_WRITTEN, GROUP_FAILED } GroupState;

struct QueuedGroup {
    GroupDraft draft;
    GroupState state;
    QueuedGroup *next;
};

static void free_groups(QueuedGroup *group) {
    for (QueuedGroup *next; group; group = next) {
        next = group->next;
        group_draft_free(&group->draft);
        free(group);
    }
}

void group_queue_free(GroupQueue *queue) {
    free_groups(queue->open);
    free_groups(queue->spare);
    free_groups(queue->oldest);
}

const GroupDraft *group_queue_draft(const GroupQueue *queue) {
    return queue->open ? &queue->open->draft : NULL;
}

GroupDraft *group_queue_open_draft(GroupQueue *queue) {
    if (queue->open)
        return &queue->open->draft;
    QueuedGroup *group = queue->spare ? queue->spare : calloc(1, sizeof *group);
    if (!group)
        return NULL;
    queue->spare = group->next;
    queue->open = group;
    group->next = NULL;
    group->state = GROUP_UNWRITTEN;
    buffer_clear(&group->draft.records);
    group->draft.games = 0;
    return &group->draft;
}

static void lock(GroupQueue *queue) {
    (void)pthread_mutex_lock(&queue->lock);
}

static void unlock(GroupQueue *queue) {
    (void)pthread_mutex_unlock(&queue->lock);
}

void group_queue_close_draft(GroupQueue *queue) {
    lock(queue);
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = queue->open;
    queue->newest = queue->open;
    if (!queue->waiting)
        queue->waiting = queue->open;
    queue->unwritten++;
    unlock(queue);
    queue->open = NULL;
}

void group_queue_help(GroupQueue *queue) {
    lock(queue);
    while (queue->waiting) {
        QueuedGroup *group = queue->waiting;
        queue->waiting = group->next;
        unlock(queue);
        bool written = group_write(&group->draft);
        lock(queue);
        group->state = written ? GROUP_WRITTEN : GROUP_FAILED;
        queue->unwritten--;
        (void)pthread_cond_signal(&queue->written);
    }
    unlock(queue);
}

static bool help_as_job(void *context, size_t job, void *scratch, Buffer *out, Error *error) {
    (void)job;
    (void)scratch;
    (void)out;
    (void)error;
    group_queue_help(context);
    return true;
}

bool group_queue_write_all(GroupQueue *queue, size_t threads, Error *error) {
    size_t waiting = 0;
    lock(queue);
    for (const QueuedGroup *group = queue->waiting; group; group = group->next)
        waiting++;
    unlock(queue);
    Jobs jobs = {
        .context = queue, .count = waiting / GROUPS_WORTH_A_THREAD + 1, .work = help_as_job};
    if (!jobs_run(&jobs, threads, error))
        return false;
    lock(queue);
    while (queue->unwritten)
        (void)pthread_cond_wait(&queue->written, &queue->lock);
    unlock(queue);
    return true;
}

/* Moves it from the queue to the spare ones. */
static const QueuedGroup *take_written(GroupQueue *queue) {
    lock(queue);
    QueuedGroup *group = queue->oldest;
    if (group && group->state != GROUP_UNWRITTEN) {
        queue->oldest = group->next;
        group->next = queue->spare;
        queue->spare = group;
    } else {
        group = NULL;
    }
    unlock(queue);
    return group;
}

bool group_queue_collect(GroupQueue *queue, GroupTaker take, void *context, Error *error) {
    for (const QueuedGroup *group; (group = take_written(queue));)
        if (group->state == GROUP_FAILED ? !error_memory(error)
                                         : !take(context, &group->draft, error))
            return false;
    return true;
}
