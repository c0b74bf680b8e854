#include "db/group.h"

#include "db/record.h"

void group_writer_free(GroupWriter *writer) {
    packer_free(&writer->packer);
    tag_writer_free(&writer->tags);
    buffer_free(&writer->plain);
    buffer_free(&writer->block);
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

static void end_block(GroupWriter *writer, Buffer *out) {
    put_buffer(out, &writer->block);
    buffer_clear(&writer->block);
}

bool group_write(GroupWriter *writer, Text records, Buffer *out, Error *error) {
    Record record;
    for (Text rest = records; record_next(&rest, &record);)
        if (record.is_game && !tag_writer_add(&writer->tags, record.fields[RECORD_TAGS], error))
            return false;

    /* Compressing moves would save a seventh of them, and slow every scan. */
    put_entries(&writer->block, records, RECORD_LINE);
    end_block(writer, out);

    tag_writer_finish(&writer->tags, &writer->packer, &writer->block);
    end_block(writer, out);

    put_entries(&writer->plain, records, RECORD_NOTES);
    put_packed(&writer->packer, &writer->block, &writer->plain);
    end_block(writer, out);

    put_entries(&writer->plain, records, RECORD_FINDINGS);
    put_strays(&writer->plain, records);
    put_packed(&writer->packer, &writer->block, &writer->plain);
    end_block(writer, out);
    return buffer_check(out, error);
}
