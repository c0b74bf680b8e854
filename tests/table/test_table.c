#include "support/test.h"
#include "table/table.h"

static const TableColumn columns[] = {
    {"name", "Name", .type = CELL_TEXT, .missing = "?"},
    {"games", "N", .type = CELL_INTEGER, .traits = COLUMN_GROUPED},
    {"ends.mate", .type = CELL_BOOLEAN, .traits = COLUMN_NESTED | COLUMN_FOR_PROGRAMS},
    {"ends.share", "Share", .type = CELL_DECIMAL, .decimals = 1,
     .traits = COLUMN_NESTED | COLUMN_PERCENT},
    {"more", "", .type = CELL_DECIMAL, .traits = COLUMN_OPTIONAL},
};

static void assert_sample(TableOutput output, const char *expected) {
    const Cell rows[][COUNT_OF(columns)] = {
        {cell_string("棋手é"), cell_count(1234), cell_boolean(true), cell_decimal(5),
         cell_decimal(-0.25)},
        {cell_string("=a\t\"<b>"), cell_integer(-7), cell_missing(), cell_decimal(99.96)},
        {cell_missing()},
    };
    Buffer out = {0};
    Error error;
    output.context = &out;
    Table *table = table_open(&output, columns, COUNT_OF(columns), &error);
    assert_non_null(table);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_true(table_add_row(table, rows[i], &error));
    assert_true(table_finish(table, &error));
    assert_text_equal(buffer_text(&out), expected);
    table_free(table);
    buffer_free(&out);
}

static void text_lines_up_by_width_on_screen(void **state) {
    (void)state;
    assert_sample(table_output_to_buffer(AS_TEXT, NULL), "Name            N   Share\n"
                                                         "棋手é       1,234    5.0%  -0.25\n"
                                                         "=a\\x09\"<b>     -7  100.0%\n"
                                                         "?\n");
}

typedef struct Pieces {
    Buffer whole;
    size_t longest;
} Pieces;

static bool take_piece(void *context, Text bytes, Error *error) {
    Pieces *pieces = context;
    pieces->longest = max_size(pieces->longest, bytes.size);
    buffer_add_text(&pieces->whole, bytes);
    return buffer_check(&pieces->whole, error);
}

static void a_long_page_of_text_goes_out_in_pieces(void **state) {
    (void)state;
    enum { ROWS = 50000 };
    const TableColumn numbers[] = {{"number", .type = CELL_INTEGER}};
    Pieces pieces = {0};
    Buffer expected = {0};
    Error error;
    TableOutput output = {.format = AS_TEXT, .write = take_piece, .context = &pieces};
    Table *table = table_open(&output, numbers, COUNT_OF(numbers), &error);
    assert_non_null(table);
    buffer_add(&expected, "number\n");
    for (size_t i = 0; i < ROWS; i++) {
        Cell cell = cell_count(i);
        assert_true(table_add_row(table, &cell, &error));
        buffer_printf(&expected, "%6zu\n", i);
    }
    assert_true(table_finish(table, &error));
    assert_true(text_equal(buffer_text(&pieces.whole), buffer_text(&expected)));
    assert_true(pieces.longest < expected.size / 2);
    table_free(table);
    buffer_free(&pieces.whole);
    buffer_free(&expected);
}

static void csv_quotes_and_tsv_escapes(void **state) {
    (void)state;
    assert_sample(table_output_to_buffer(AS_CSV, NULL), "name,games,ends.mate,ends.share,more\n"
                                                        "棋手é,1234,true,5.0,-0.25\n"
                                                        "\"'=a\t\"\"<b>\",-7,,100.0,\n"
                                                        ",,,,\n");
    TableOutput bare = table_output_to_buffer(AS_TSV, NULL);
    bare.no_header = true;
    assert_sample(bare, "棋手é\t1234\ttrue\t5.0\t-0.25\n=a\\t\"<b>\t-7\t\t100.0\t\n\t\t\t\t\n");
}

#define FIRST                                                                                      \
    "{\"name\":\"棋手é\",\"games\":1234,\"ends\":{\"mate\":true,\"share\":5.0},\"more\":-0.25}"
#define SECOND "{\"name\":\"=a\\t\\\"<b>\",\"games\":-7,\"ends\":{\"mate\":null,\"share\":100.0}}"
#define THIRD "{\"name\":null,\"games\":null,\"ends\":{\"mate\":null,\"share\":null}}"

static void json_is_lines_or_an_array(void **state) {
    (void)state;
    TableOutput output = table_output_to_buffer(AS_JSON, NULL);
    assert_sample(output, FIRST "\n" SECOND "\n" THIRD "\n");
    output.json_as_array = true;
    assert_sample(output, "[\n" FIRST ",\n" SECOND ",\n" THIRD "\n]\n");
}

#define NUMBER(text) "<td class=\"number\">" text "</td>"

static void html_keeps_text_as_text(void **state) {
    (void)state;
    TableOutput output = table_output_to_buffer(AS_HTML, NULL);
    output.html_fragment = true;
    /* clang-format off */
    assert_sample(output,
        "<table>\n<thead><tr><th>Name</th><th class=\"number\">N</th>"
        "<th class=\"number\">Share</th><th class=\"number\"></th></tr></thead>\n<tbody>\n"
        "<tr><td>棋手é</td>" NUMBER("1,234") NUMBER("5.0%") NUMBER("-0.25") "</tr>\n"
        "<tr><td>=a\t&#34;&#60;b&#62;</td>" NUMBER("-7") NUMBER("100.0%") NUMBER("") "</tr>\n"
        "<tr><td>?</td>" NUMBER("") NUMBER("") NUMBER("") "</tr>\n</tbody>\n</table>\n");
    /* clang-format on */
}

static void shared_cells_change_no_byte(void **state) {
    (void)state;
    const Cell row[] = {cell_string("a,b"), cell_count(1), cell_boolean(false), cell_missing(),
                        cell_decimal(2)};
    for (OutputFormat format = AS_TEXT; output_format_is_table(format); format++) {
        Buffer plain = {0};
        Buffer shared = {0};
        Error error;
        TableOutput output = table_output_to_buffer(format, &plain);
        Table *table = table_open(&output, columns, COUNT_OF(columns), &error);
        RowEncoder *encoder = row_encoder_create(table, &error);
        row_encoder_add(encoder, row, &plain);
        for (unsigned set = 0; set < 32; set++) {
            row_encoder_share(encoder, row, (bool[]){set & 1, set & 2, set & 4, set & 8, set & 16});
            buffer_clear(&shared);
            row_encoder_add(encoder, row, &shared);
            assert_true(text_equal(buffer_text(&shared), buffer_text(&plain)));
        }
        row_encoder_free(encoder);
        table_free(table);
        buffer_free(&plain);
        buffer_free(&shared);
    }
}

static void cells_keep_their_order_when_packed(void **state) {
    (void)state;
    char long_text[300] = {0};
    memset(long_text, 'z', sizeof long_text - 1);
    const Cell ascending[][4] = {
        {cell_integer(-10), cell_integer(9), cell_integer(10)},
        {cell_decimal(-9.5), cell_decimal(0), cell_decimal(0.05)},
        {cell_string(""), cell_string("9"), cell_string(long_text)},
    };
    for (size_t kind = 0; kind < COUNT_OF(ascending); kind++) {
        for (size_t a = 0; a < 4; a++) {
            Buffer packed = {0};
            Cell cell;
            cell_pack(&packed, &ascending[kind][a]);
            assert_ptr_equal(cell_unpack(packed.data, &cell), packed.data + packed.size);
            for (size_t b = 0; b < 4; b++) {
                int order = cell_compare(&cell, &ascending[kind][b]);
                assert_int_equal((order > 0) - (order < 0), (a > b) - (a < b));
            }
            buffer_free(&packed);
        }
    }
}

static void an_option_or_the_name_chooses_the_format(void **state) {
    (void)state;
    static const struct {
        const char *given;
        const char *path;
        const char *answer;
    } cases[] = {
        {NULL, NULL, "text"},
        {NULL, "out.txt", "text"},
        {NULL, "a.csv/rows", "text"},
        {NULL, "rows.gz", "text"},
        {NULL, "Rows.CSV", "csv"},
        {NULL, "a.pgn.ndjson.zst", "jsonl"},
        {"tsv", "rows.png", "tsv"},
        {NULL, "rows.png", "rows.png: this command cannot write a .png file; it writes text, csv"},
        {NULL, "rows.pgn.gz", "cannot write a .pgn file"},
        {"pgn", NULL, "--format has no \"pgn\"; it takes text, csv"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        OutputFormat format = AS_SVG;
        Error error;
        if (output_format_choose("--format", cases[i].given, cases[i].path, table_format_names,
                                 &format, &error))
            assert_string_equal(output_format_name(format), cases[i].answer);
        else
            assert_true(strchr(cases[i].answer, ' ') && strstr(error.message, cases[i].answer));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_lines_up_by_width_on_screen),
        cmocka_unit_test(a_long_page_of_text_goes_out_in_pieces),
        cmocka_unit_test(csv_quotes_and_tsv_escapes),
        cmocka_unit_test(json_is_lines_or_an_array),
        cmocka_unit_test(html_keeps_text_as_text),
        cmocka_unit_test(shared_cells_change_no_byte),
        cmocka_unit_test(cells_keep_their_order_when_packed),
        cmocka_unit_test(an_option_or_the_name_chooses_the_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
