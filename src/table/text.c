/* Aligned text: two spaces between columns, and none at the end of a line. Rows are aligned a page
 * at a time, so that memory is flat. A table with no rows is not written at all. */
#include <stdlib.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "table/format.h"

enum {
    PAGE_ROWS = 100000,
    STREAMED_PAGE_ROWS = 2000,
    PAGE_SIZE_LIMIT = 16 << 20,
    WRITE_SIZE = 64 << 10,     /* padding makes a page larger still, so it goes out in pieces */
    WIDEST_ALIGNED_CELL = 100, /* a wider one pushes its own row out of line, and no other */
    COLUMN_GAP = 2,
};

/* An encoded cell is this, and then its bytes. */
typedef struct CellHead {
    uint32_t size;
    uint32_t width; /* on the screen */
} CellHead;

typedef struct TextPage {
    Buffer titles; /* an encoded row; empty once it is written */
    Buffer rows;
    size_t row_count;
    size_t *widths; /* they only grow, so that most pages line up with the one before */
} TextPage;

static void encode_cell(const Table *table, const TableColumn *column, const Cell *cell,
                        Buffer *out) {
    (void)table;
    size_t start = out->size;
    buffer_add_repeated(out, 0, sizeof(CellHead));
    column_present(column, cell, escape_line, out);
    if (out->failed)
        return;
    Text text = text_skip(buffer_text(out), start + sizeof(CellHead));
    CellHead head = {(uint32_t)text.size, (uint32_t)utf8_width(text)};
    memcpy(out->data + start, &head, sizeof head);
}

static CellHead take_cell(Text *rows, Text *text) {
    CellHead head;
    memcpy(&head, rows->data, sizeof head);
    *text = (Text){rows->data + sizeof head, head.size};
    *rows = text_skip(*rows, sizeof head + head.size);
    return head;
}

/* Takes a row off `rows`, and widens the columns for it. */
static Text measure_row(const Table *table, Text *rows) {
    TextPage *page = table->state;
    const char *start = rows->data;
    for (size_t i = 0; i < table->count; i++) {
        Text text;
        size_t width = take_cell(rows, &text).width;
        if (width <= WIDEST_ALIGNED_CELL)
            page->widths[i] = max_size(page->widths[i], width);
    }
    return text_between(start, rows->data);
}

/* Takes a row off `rows`. Space is owed until text follows it. */
static void write_row(Table *table, Text *rows) {
    const TextPage *page = table->state;
    size_t owed = 0;
    for (size_t i = 0; i < table->count; i++) {
        Text text;
        size_t padding = page->widths[i] - min_size(page->widths[i], take_cell(rows, &text).width);
        bool on_right = column_is_numeric(&table->columns[i]);
        owed += on_right ? padding : 0;
        if (text.size) {
            buffer_add_repeated(&table->pending, ' ', owed);
            buffer_add_text(&table->pending, text);
            owed = 0;
        }
        owed += COLUMN_GAP + (on_right ? 0 : padding);
    }
}

static bool write_page(Table *table, Error *error) {
    TextPage *page = table->state;
    if (!buffer_check(&page->rows, error))
        return false;
    Text titles = buffer_text(&page->titles);
    if (page->row_count > 0 && titles.size > 0) {
        buffer_add(&table->pending, table->output.color ? "\x1B[1m" : "");
        write_row(table, &titles);
        buffer_add(&table->pending, table->output.color ? "\x1B[0m\n" : "\n");
        buffer_clear(&page->titles);
    }
    for (Text rows = buffer_text(&page->rows); rows.size > 0;) {
        write_row(table, &rows);
        buffer_add_char(&table->pending, '\n');
        if (table->pending.size >= WRITE_SIZE && !table_write_pending(table, error))
            return false;
    }
    buffer_clear(&page->rows);
    page->row_count = 0;
    return true;
}

static bool take_rows(Table *table, Text rows, Error *error) {
    TextPage *page = table->state;
    size_t most = table->output.streams ? STREAMED_PAGE_ROWS : PAGE_ROWS;
    while (rows.size > 0) {
        buffer_add_text(&page->rows, measure_row(table, &rows));
        bool is_full = ++page->row_count == most || page->rows.size >= PAGE_SIZE_LIMIT;
        if (is_full && !write_page(table, error))
            return false;
    }
    return true;
}

static bool encode_titles(Table *table, Error *error) {
    TextPage *page = table->state;
    page->widths = calloc(table->count, sizeof *page->widths);
    if (!page->widths)
        return error_memory(error);
    if (table->output.no_header)
        return true;
    for (size_t i = 0; i < table->count; i++) {
        Cell title = cell_string(column_title(&table->columns[i]));
        encode_cell(table, &table->columns[i], &title, &page->titles);
    }
    if (!buffer_check(&page->titles, error))
        return false;
    Text titles = buffer_text(&page->titles);
    (void)measure_row(table, &titles);
    return true;
}

static void free_page(Table *table) {
    TextPage *page = table->state;
    buffer_free(&page->titles);
    buffer_free(&page->rows);
    free(page->widths);
}

const TableFormat text_table = {.encode_cell = encode_cell,
                                .begin = encode_titles,
                                .take = take_rows,
                                .end = write_page,
                                .release = free_page,
                                .state_size = sizeof(TextPage),
                                .for_people = true};
