/* What a table format provides. To add one, define its TableFormat in a source file of this
 * folder, and give it a row in TABLE_FORMATS.
 *
 * A row is written in two steps. Any thread encodes it: each cell after its separator, and then a
 * last separator. One thread at a time then takes the encoded rows in order. For most formats they
 * are the output as they stand. */
#ifndef PGNQ_TABLE_FORMAT_H
#define PGNQ_TABLE_FORMAT_H

#include "table/table.h"

typedef struct TableFormat {
    /* Optional. What stands before the cell in column `index`. With `table->count`, what ends a
     * row. */
    void (*encode_separator)(const Table *table, size_t index, Buffer *out);
    void (*encode_cell)(const Table *table, const TableColumn *column, const Cell *cell,
                        Buffer *out);

    /* Optional. These append to `table->pending`, which is written after each. */
    bool (*begin)(Table *table, Error *error);
    bool (*take)(Table *table, Text rows, Error *error);
    bool (*end)(Table *table, Error *error);

    /* Optional. `help` is table_help, and `release` frees what `table->state` points to. */
    void (*help)(Table *table);
    void (*release)(Table *table);
    size_t state_size;

    bool for_people;
    bool is_binary;
    bool has_sized_rows; /* each encoded row starts with a RowSize */
    bool omits_optional; /* a missing cell of a COLUMN_OPTIONAL loses its separator too */
} TableFormat;

/* How many bytes of the row follow. */
typedef uint32_t RowSize;

struct Table {
    const TableFormat *format;
    TableOutput output;
    TableColumn *columns; /* those that the format shows */
    size_t *places;       /* of each one's cell in a row */
    size_t count;
    void *state; /* the format's, zeroed at first */
    Buffer pending;

    /* For table_add_row. */
    RowEncoder *encoder;
    Buffer encoded;
};

#define FORMAT_DECLARATION(enumerator, name, suffixes, writer) extern const TableFormat writer;
TABLE_FORMATS(FORMAT_DECLARATION)

/* For a step that appends so much that it should not all wait for the step's end. */
bool table_write_pending(Table *table, Error *error);

/* For the formats for people. */

/* Appends a cell as its column's traits ask. `escape` appends a text. */
void column_present(const TableColumn *column, const Cell *cell,
                    void (*escape)(Buffer *out, Text text), Buffer *out);

static inline const char *column_title(const TableColumn *column) {
    return column->title ? column->title : column->name;
}

static inline bool column_is_numeric(const TableColumn *column) {
    return column->type == CELL_INTEGER || column->type == CELL_DECIMAL;
}

#endif
