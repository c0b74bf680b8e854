/* A table in rows, as Lichess publishes it, or as a spreadsheet saves it again: with quoted cells,
 * commas or semicolons, other columns, or no header. */
#include "base/buffer.h"
#include "openings/table.h"
#include "pgn/reader.h"

typedef enum Column { COLUMN_ECO, COLUMN_NAME, COLUMN_MOVES, COLUMN_COUNT } Column;

#define NO_PLACE SIZE_MAX

typedef struct Rows {
    char separator; /* 0 before the first row */
    size_t places[COLUMN_COUNT];
    Buffer cell;
    Buffer cells[COLUMN_COUNT];
} Rows;

static bool next_line(Text *rest, Text *line) {
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    *line = (Text){rest->data, size};
    bool found = rest->size != 0;
    *rest = text_skip(*rest, size + (text_starts_with(text_skip(*rest, size), "\r\n") ? 2 : 1));
    return found;
}

/* Takes the next cell off `row`, and leaves it in `rows->cell` without its quotes. */
static Text take_cell(Rows *rows, Text *row) {
    buffer_clear(&rows->cell);
    bool quoted = text_starts_with(*row, "\"");
    size_t at = quoted;
    for (; at < row->size && (quoted || row->data[at] != rows->separator); at++) {
        if (quoted && row->data[at] == '"') {
            quoted = text_starts_with(text_skip(*row, at), "\"\"");
            if (!quoted)
                continue;
            at++;
        }
        buffer_add_char(&rows->cell, row->data[at]);
    }
    *row = text_skip(*row, at + 1);
    return text_trim(buffer_text(&rows->cell));
}

static Column column_named(Text heading) {
    static const struct {
        const char *heading;
        Column column;
    } headings[] = {{"eco", COLUMN_ECO},   {"name", COLUMN_NAME},   {"opening", COLUMN_NAME},
                    {"pgn", COLUMN_MOVES}, {"moves", COLUMN_MOVES}, {"uci", COLUMN_MOVES}};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (text_equal_nocase(heading, text_of(headings[i].heading)))
            return headings[i].column;
    return COLUMN_COUNT;
}

/* A header may come again, where files were joined, and may then start with a byte order mark. */
static bool read_header(Rows *rows, Text row) {
    size_t places[COLUMN_COUNT + 1] = {NO_PLACE, NO_PLACE, NO_PLACE, NO_PLACE};
    row = text_skip(row, text_starts_with(row, "\xEF\xBB\xBF") ? 3 : 0);
    for (size_t place = 0; row.size; place++) {
        Column column = column_named(take_cell(rows, &row));
        places[column] = min_size(places[column], place);
    }
    if (places[COLUMN_MOVES] == NO_PLACE ||
        (places[COLUMN_ECO] == NO_PLACE && places[COLUMN_NAME] == NO_PLACE))
        return false;
    memcpy(rows->places, places, sizeof rows->places);
    return true;
}

static char choose_separator(Text row) {
    if (text_find(row, "\t"))
        return '\t';
    return text_find(row, ";") ? ';' : ',';
}

static bool split_row(Rows *rows, Text row, Error *error) {
    for (Column column = 0; column < COLUMN_COUNT; column++)
        buffer_clear(&rows->cells[column]);
    for (size_t place = 0; row.size; place++) {
        Text cell = take_cell(rows, &row);
        for (Column column = 0; column < COLUMN_COUNT; column++)
            if (rows->places[column] == place)
                buffer_add_text(&rows->cells[column], cell);
    }
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (!buffer_check(&rows->cells[column], error))
            return false;
    return buffer_check(&rows->cell, error);
}

static bool add_row(Openings *openings, Rows *rows, Text row, Error *error) {
    if (!rows->separator)
        rows->separator = choose_separator(row);
    if (read_header(rows, row))
        return true;
    if (!split_row(rows, row, error))
        return false;
    Opening opening = {.eco = buffer_text(&rows->cells[COLUMN_ECO]),
                       .tags = {buffer_text(&rows->cells[COLUMN_NAME])}};
    Text moves = buffer_text(&rows->cells[COLUMN_MOVES]);
    if (moves.size == 0)
        return (opening.eco.size == 0 && opening.tags[0].size == 0) ||
               error_set(error, ERROR_USAGE,
                         "this row has no moves; the columns are eco, name and pgn, with tabs "
                         "between");
    Position position;
    return position_after(moves, NULL, &position, error) &&
           openings_put(openings, &position, opening, error);
}

bool openings_add_rows(Openings *openings, const char *file, Text text, Error *error) {
    Rows rows = {.places = {0, 1, 2}};
    bool sound = true;
    Text row;
    for (size_t line = 1; sound && next_line(&text, &row); line++)
        if (text_trim(row).size && row.data[0] != '#')
            sound =
                add_row(openings, &rows, row, error) || error_prefix(error, "%s:%zu", file, line);
    buffer_free(&rows.cell);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        buffer_free(&rows.cells[column]);
    return sound;
}
