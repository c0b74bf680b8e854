#include "table/table.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "table/format.h"

enum {
    BATCH_SIZE = 1 << 16, /* table_add_row gathers so many bytes before it writes */
    ABRIDGED_SIZE = 60,   /* so that one long tag does not widen every line */
    SHORT_COPY = 16,
};

#define FORMAT_WRITER(enumerator, name, suffixes, writer) [enumerator] = &(writer),
static const TableFormat *const formats[] = {TABLE_FORMATS(FORMAT_WRITER)};

bool output_format_is_for_people(OutputFormat format) {
    return output_format_is_table(format) && formats[format]->for_people;
}

bool output_format_is_binary(OutputFormat format) {
    return output_format_is_table(format) ? formats[format]->is_binary
                                          : format == AS_POLYGLOT || format == AS_DATABASE;
}

static bool append_to_buffer(void *buffer, Text bytes, Error *error) {
    buffer_add_text(buffer, bytes);
    return buffer_check(buffer, error);
}

TableOutput table_output_to_buffer(OutputFormat format, Buffer *buffer) {
    return (TableOutput){.format = format, .write = append_to_buffer, .context = buffer};
}

void column_present(const TableColumn *column, const Cell *cell,
                    void (*escape)(Buffer *out, Text text), Buffer *out) {
    if (cell->type == CELL_MISSING) {
        escape(out, text_of(column->missing ? column->missing : ""));
    } else if (cell->type == CELL_TEXT) {
        bool is_cut = (column->traits & COLUMN_ABRIDGED) && cell->text.size > ABRIDGED_SIZE;
        escape(out, is_cut ? utf8_prefix(cell->text, ABRIDGED_SIZE) : cell->text);
        buffer_add(out, is_cut ? "..." : "");
    } else if (cell->type == CELL_INTEGER && cell->integer > 0 && column->traits & COLUMN_GROUPED) {
        buffer_add_grouped(out, (uint64_t)cell->integer);
    } else {
        cell_spell(out, cell, column->decimals);
        buffer_add(out, column->traits & COLUMN_PERCENT ? "%" : "");
    }
}

/* A cell that is encoded for each row, and the fixed bytes before it. */
typedef struct Blank {
    const TableColumn *column;
    size_t place;       /* of the cell in a row */
    size_t fixed_size;  /* separators and shared cells */
    size_t needed_size; /* of those, how many stay when the cell is missing */
} Blank;

/* A row is a template with blanks to fill in. */
struct RowEncoder {
    const Table *table;
    Buffer fixed; /* of each blank in turn, and then the end of the row */
    size_t end_size;
    size_t blank_count;
    Blank blanks[];
};

void row_encoder_share(RowEncoder *encoder, const Cell *cells, const bool *is_shared) {
    const Table *table = encoder->table;
    const TableFormat *format = table->format;
    Buffer *fixed = &encoder->fixed;
    buffer_clear(fixed);
    buffer_add_repeated(fixed, 0, format->has_sized_rows ? sizeof(RowSize) : 0);
    encoder->blank_count = 0;
    size_t start = 0;
    for (size_t i = 0; i < table->count; i++) {
        const TableColumn *column = &table->columns[i];
        size_t place = table->places[i];
        size_t before = fixed->size;
        if (format->encode_separator)
            format->encode_separator(table, i, fixed);
        if (is_shared && is_shared[place]) {
            format->encode_cell(table, column, &cells[place], fixed);
            continue;
        }
        bool may_go = format->omits_optional && (column->traits & COLUMN_OPTIONAL);
        encoder->blanks[encoder->blank_count++] =
            (Blank){column, place, fixed->size - start, (may_go ? before : fixed->size) - start};
        start = fixed->size;
    }
    if (format->encode_separator)
        format->encode_separator(table, table->count, fixed);
    encoder->end_size = fixed->size - start;
    (void)buffer_room(fixed, SHORT_COPY);
}

RowEncoder *row_encoder_create(const Table *table, Error *error) {
    RowEncoder *encoder = calloc(1, sizeof *encoder + table->count * sizeof(Blank));
    if (!encoder) {
        error_memory(error);
        return NULL;
    }
    encoder->table = table;
    row_encoder_share(encoder, NULL, NULL);
    return encoder;
}

void row_encoder_free(RowEncoder *encoder) {
    if (encoder)
        buffer_free(&encoder->fixed);
    free(encoder);
}

/* Most fixed parts are a comma or a key. A copy of constant size takes no call, and the template
 * has that much room after its end. */
static inline void add_fixed(Buffer *out, const char *fixed, size_t size) {
    char *room = buffer_room(out, size + SHORT_COPY);
    if (!room)
        return;
    if (LIKELY(size <= SHORT_COPY))
        memcpy(room, fixed, SHORT_COPY);
    else
        memcpy(room, fixed, size);
    out->size += size;
}

void row_encoder_add(RowEncoder *encoder, const Cell *cells, Buffer *out) {
    const Table *table = encoder->table;
    const char *fixed = encoder->fixed.data;
    size_t start = out->size;
    if (encoder->fixed.failed) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < encoder->blank_count; i++) {
        const Blank *blank = &encoder->blanks[i];
        const Cell *cell = &cells[blank->place];
        assert(cell->type == CELL_MISSING || cell->type == blank->column->type ||
               (cell->type == CELL_DECIMAL && blank->column->type == CELL_INTEGER));
        size_t size = cell->type == CELL_MISSING ? blank->needed_size : blank->fixed_size;
        add_fixed(out, fixed, size);
        if (size == blank->fixed_size)
            table->format->encode_cell(table, blank->column, cell, out);
        fixed += blank->fixed_size;
    }
    add_fixed(out, fixed, encoder->end_size);
    if (table->format->has_sized_rows && !out->failed) {
        RowSize size = (RowSize)(out->size - start - sizeof size);
        memcpy(out->data + start, &size, sizeof size);
    }
}

static bool set_up(Table *table, const TableColumn *columns, size_t count, Error *error) {
    const TableFormat *format = table->format;
    table->columns = calloc(count, sizeof *table->columns);
    table->places = calloc(count, sizeof *table->places);
    table->state = calloc(1, format->state_size + 1);
    if (!table->columns || !table->places || !table->state)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (columns[i].traits & (format->for_people ? COLUMN_FOR_PROGRAMS : COLUMN_FOR_PEOPLE))
            continue;
        table->columns[table->count] = columns[i];
        table->places[table->count++] = i;
    }
    assert(table->count > 0);
    table->encoder = row_encoder_create(table, error);
    return table->encoder && (!format->begin || format->begin(table, error));
}

Table *table_open(const TableOutput *output, const TableColumn *columns, size_t count,
                  Error *error) {
    assert(output_format_is_table(output->format));
    Table *table = calloc(1, sizeof *table);
    if (!table) {
        error_memory(error);
        return NULL;
    }
    table->format = formats[output->format];
    table->output = *output;
    if (set_up(table, columns, count, error))
        return table;
    table_free(table);
    return NULL;
}

void table_free(Table *table) {
    if (!table)
        return;
    if (table->state && table->format->release)
        table->format->release(table);
    row_encoder_free(table->encoder);
    buffer_free(&table->pending);
    buffer_free(&table->encoded);
    free(table->state);
    free(table->places);
    free(table->columns);
    free(table);
}

static bool write_bytes(const Table *table, Text bytes, Error *error) {
    return bytes.size == 0 || table->output.write(table->output.context, bytes, error);
}

bool table_write_pending(Table *table, Error *error) {
    bool written = buffer_check(&table->pending, error) &&
                   write_bytes(table, buffer_text(&table->pending), error);
    buffer_clear(&table->pending);
    return written;
}

bool table_add_encoded(Table *table, Text rows, Error *error) {
    if (table->format->take)
        return table->format->take(table, rows, error) && table_write_pending(table, error);
    return table_write_pending(table, error) && write_bytes(table, rows, error);
}

static bool pass_batch(Table *table, Error *error) {
    bool passed = buffer_check(&table->encoded, error) &&
                  table_add_encoded(table, buffer_text(&table->encoded), error);
    buffer_clear(&table->encoded);
    return passed;
}

bool table_add_row(Table *table, const Cell *cells, Error *error) {
    row_encoder_add(table->encoder, cells, &table->encoded);
    return table->encoded.size < BATCH_SIZE || pass_batch(table, error);
}

void table_help(Table *table) {
    if (table->format->help)
        table->format->help(table);
}

bool table_finish(Table *table, Error *error) {
    return pass_batch(table, error) && (!table->format->end || table->format->end(table, error)) &&
           table_write_pending(table, error);
}
