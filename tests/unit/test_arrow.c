/* Arrow's batches and streams, and the library's calls that need no file. */
#include "unit.h"

#include "export/arrow.h"
#include "report/report.h"

static const char *const names[] = {"gemm", "caf\xe9", NULL};

/* Each seventh time is missing. The names take turns, by row at first and then by thousands. */
static rp_value cell(const void *data, size_t row, int column)
{
    const char *name = names[(row >> 16 ? row / 1000 : row) % RP_COUNT(names)];
    (void)data;
    if (column)
        return (rp_value){name ? RP_VALUE_TEXT : RP_VALUE_MISSING, .text = name};
    return row % 7 == 3 ? (rp_value){RP_VALUE_MISSING, .integer = INT64_MIN}
                        : (rp_value){RP_VALUE_INTEGER, .integer = INT64_MAX - (int64_t)row};
}

static void read_rows(const void *data, size_t first, size_t count, int64_t *const *words)
{
    for (size_t i = 0; i < 2 * count; i++)
        words[i % 2][i / 2] = cell(data, first + i / 2, (int)(i % 2)).integer;
}

static void check_batch(const struct ArrowArray *batch, size_t first, int column)
{
    const struct ArrowArray *array = batch->children[column];
    int64_t missing = 0;
    for (size_t i = 0; i < (size_t)batch->length; i++) {
        rp_value wanted = cell(NULL, first + i, column);
        const uint8_t *bits = array->buffers[0];
        REQUIRE((!bits || bits[i / 8] >> i % 8 & 1) == (wanted.kind != RP_VALUE_MISSING));
        missing += !wanted.kind;
        if (wanted.kind && column) {
            const int64_t *offsets = array->dictionary->buffers[1];
            const char *characters = array->dictionary->buffers[2];
            REQUIRE(characters[offsets[((const int32_t *)array->buffers[1])[i]]] == *wanted.text);
        } else if (wanted.kind) {
            REQUIRE(((const int64_t *)array->buffers[1])[i] == wanted.integer);
        }
    }
    assert_int_equal(array->null_count, missing);
}

static rp_arrow_column columns[] = {{"time", RP_ARROW_INTEGER, 0}, {"name", RP_ARROW_NAME, 1}};

static void note_release(rp_arrow_table *table)
{
    table->rows = 0;
}

TEST(a_stream_gives_every_row_once_and_in_order)
{
    enum { ROWS = 3 * RP_ARROW_BATCH_ROWS + 5 };
    for (size_t threads = 0; threads < 3; threads++) {
        rp_arrow_table table = {{columns, 2, 2},
                                ROWS,
                                NULL,
                                cell,
                                PTHREAD_MUTEX_INITIALIZER,
                                threads ? read_rows : NULL,
                                threads};
        struct ArrowArrayStream stream;
        struct ArrowArray batch;
        size_t first = 0;
        assert_ok(rp_arrow_stream(&table, note_release, &stream));
        while (!stream.get_next(&stream, &batch) && batch.release) {
            check_batch(&batch, first, 0);
            check_batch(&batch, first, 1);
            first += (size_t)batch.length;
            batch.release(&batch);
        }
        assert_int_equal(first, ROWS);
        stream.release(&stream);
        assert_int_equal(table.rows, 0);
    }
}

TEST(a_column_of_names_outlives_its_batch_and_is_utf8)
{
    rp_arrow_table table = {{columns, 2, 2}, 4, .cell = cell};
    struct ArrowArray batch;
    assert_ok(rp_arrow_batch(&table, 0, 4, &batch));
    struct ArrowArray column = *batch.children[1];
    batch.children[1]->release = NULL;
    batch.release(&batch);
    assert_int_equal(column.null_count, 1);
    assert_int_equal(*(const uint8_t *)column.buffers[0], 0xb);
    assert_memory_equal(column.buffers[1], ((int32_t[]){0, 1, 0, 0}), 4 * sizeof(int32_t));
    assert_memory_equal(column.dictionary->buffers[1], ((int64_t[]){0, 4, 9}), 3 * sizeof(int64_t));
    assert_string_equal(column.dictionary->buffers[2], "gemmcaf\xc3\xa9");
    column.release(&column);
}

TEST(a_cancelled_request_fails_until_it_is_cleared)
{
    rp_request request = {.size = sizeof request};
    rp_report *report;
    rp_request_cancel(&request);
    rp_error *error = rp_workspace_report(NULL, "list_blocks", &request, &report);
    assert_int_equal(rp_error_get_kind(error), RP_ERROR_CANCELLED);
    assert_null(report);
    rp_error_free(error);
    rp_request_clear(&request);
    assert_ok(rp_request_set(&request, "arch", "gfx942"));
    assert_ok(rp_workspace_report(NULL, "list_blocks", &request, &report));
    assert_non_null(rp_report_table(report, 0));
    assert_null(rp_report_verdict(report));
    rp_report_free(report);
    rp_request_clear(&request);
}

TEST(an_integer_cell_keeps_all_its_bits)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    int64_t value = 0;
    rp_report_add_section(&report, "s", "S");
    const rp_table *table = rp_report_add_table(&report, "t", "T");
    RP_ADD_COLUMNS(&report, {"time", "Time", 0}, {"share", "Share", 0});
    rp_report_add_row(&report, NULL);
    rp_report_integer(&report, INT64_MAX - 1);
    rp_report_number(&report, 0.5);
    assert_true(rp_table_integer(table, 0, "time", &value) && value == INT64_MAX - 1);
    assert_false(rp_table_integer(table, 0, "share", &value));
    assert_false(rp_table_integer(table, 1, "time", &value));
}

RUN_TESTS(CASE(a_stream_gives_every_row_once_and_in_order),
          CASE(a_column_of_names_outlives_its_batch_and_is_utf8),
          CASE(a_cancelled_request_fails_until_it_is_cleared),
          CASE(an_integer_cell_keeps_all_its_bits))
