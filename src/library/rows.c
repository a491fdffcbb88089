/*
 * Rows for Arrow. Those of a trace in memory are views of its records. All others are copied, since
 * a column's type is known only after its last cell, and a capture that is not kept is soon gone.
 */
#include "library/call.h"

#include "export/arrow.h"
#include "report/render/render.h"
#include "workspace/sql.h"

#include <stdlib.h>

/* What a column's cells are, a bit each. */
enum { HAS_INTEGERS = 1, HAS_FRACTIONS = 2, HAS_FLAGS = 4, HAS_TEXTS = 8, HAS_HUGE_INTEGERS = 16 };

typedef struct {
    const char *name;
    unsigned has;
    RP_VEC(rp_value) cells;
} copied_column;

struct rp_rows {
    rp_arrow_table table;     /* It is first, so that a stream's release finds the rest. */
    _Atomic size_t borrowers; /* The streams. */
    rp_intern names;          /* Of the columns. */
    rp_report lists;          /* It has the table of warnings. */

    RP_VEC(copied_column) copies;
    rp_intern texts; /* Of the copied cells. */

    rp_workspace *workspace; /* It is borrowed from if the rows are views; else it is NULL. */
    rp_sql_data data;
};

void rp_rows_free(rp_rows *rows)
{
    if (!rows || rows->borrowers--)
        return;
    free(rows->table.columns.at);
    pthread_mutex_destroy(&rows->table.lock);
    rp_intern_deinit(&rows->names);
    rp_report_deinit(&rows->lists);
    RP_EACH (copy, &rows->copies)
        free(copy->cells.at);
    free(rows->copies.at);
    rp_intern_deinit(&rows->texts);
    rp_sql_data_deinit(&rows->data);
    rp_workspace_free(rows->workspace);
    free(rows);
}

static rp_value copied_cell(const void *data, size_t row, int column)
{
    return ((const rp_rows *)data)->copies.at[column].cells.at[row];
}

static rp_rows *rows_new(void)
{
    rp_rows *rows = calloc(1, sizeof *rows);
    if (rows)
        rows->table = (rp_arrow_table){.data = rows, copied_cell, PTHREAD_MUTEX_INITIALIZER};
    return rows;
}

/* Data frames refuse two columns of one name, so a name that is taken gets a number. */
static rp_error *add_column(rp_rows *rows, const char *name, const char *ending, rp_arrow_type type,
                            int source)
{
    RP_AUTO(rp_buf_deinit) rp_buf unique = {0};
    rp_buf_printf(&unique, "%s%s", name, ending);
    for (int n = 2;
         !unique.failed && rp_intern_find_text(&rows->names, rp_buf_text(&unique)) != RP_NONE;
         n++) {
        unique.size = 0;
        rp_buf_printf(&unique, "%s%s_%d", name, ending, n);
    }
    uint32_t number = rp_intern_add_text(&rows->names, rp_buf_text(&unique));
    RP_NEED(!unique.failed && number != RP_NONE);
    RP_NEED(rp_vec_push(&rows->table.columns,
                        (rp_arrow_column){rp_intern_text(&rows->names, number), type, source}));
    return NULL;
}

/* Cells that no one type holds become a column of numbers and one of texts, as in Parquet. */
static rp_error *add_typed(rp_rows *rows, const char *name, unsigned has, rp_arrow_type text_type,
                           int source)
{
    bool is_whole = has && !(has & (HAS_FRACTIONS | HAS_TEXTS));
    RP_TRY(add_column(rows, name, "",
                      has == HAS_TEXTS   ? text_type
                      : has == HAS_FLAGS ? RP_ARROW_FLAG
                      : is_whole         ? RP_ARROW_INTEGER
                                         : RP_ARROW_NUMBER,
                      source));
    bool is_mixed = has != HAS_TEXTS && !is_whole && has & (HAS_TEXTS | HAS_HUGE_INTEGERS);
    return is_mixed ? add_column(rows, name, "_text", text_type, source) : NULL;
}

static rp_error *start_copy(rp_rows *rows, const char *name)
{
    uint32_t kept = rp_intern_add_text(&rows->texts, name);
    RP_NEED(
        kept != RP_NONE &&
        rp_vec_push(&rows->copies, (copied_column){.name = rp_intern_text(&rows->texts, kept)}));
    return NULL;
}

static rp_error *copy_cell(rp_rows *rows, copied_column *copy, rp_value cell)
{
    static const unsigned kinds[] = {[RP_VALUE_NUMBER] = HAS_FRACTIONS,
                                     [RP_VALUE_INTEGER] = HAS_INTEGERS,
                                     [RP_VALUE_FLAG] = HAS_FLAGS,
                                     [RP_VALUE_TEXT] = HAS_TEXTS};
    if (cell.kind == RP_VALUE_TEXT) {
        uint32_t kept = rp_intern_add_text(&rows->texts, cell.text);
        RP_NEED(kept != RP_NONE);
        cell.text = rp_intern_text(&rows->texts, kept);
    }
    copy->has |= kinds[cell.kind];
    copy->has |= cell.kind == RP_VALUE_INTEGER && !rp_fits_a_double(cell) ? HAS_HUGE_INTEGERS : 0;
    RP_NEED(rp_vec_push(&copy->cells, cell));
    return NULL;
}

static rp_error *type_copies(rp_rows *rows, rp_arrow_type text_type)
{
    RP_EACH (copy, &rows->copies)
        RP_TRY(add_typed(rows, copy->name, copy->has, text_type, (int)(copy - rows->copies.at)));
    return NULL;
}

/* After a failure it frees `made`, and gives NULL. */
static rp_error *give(rp_error *error, const rp_warnings *warnings, rp_rows *made, rp_rows **rows)
{
    rp_list_warnings(warnings, &made->lists);
    error = error ? error : rp_report_check(&made->lists);
    *rows = error ? NULL : made;
    if (error)
        rp_rows_free(made);
    return error;
}

/* The columns are those of the JSON with --include-cols Description, from the row's id on. */
static rp_error *copy_table(const rp_table *table, rp_rows *rows)
{
    const char *description = "Description";
    rp_page_style style = {.on_request = {&description, 1, 1}};
    bool has_own_ids = false;
    rows->table.rows = table->rows.count;
    RP_EACH (column, &table->columns)
        has_own_ids |= rp_equal(column->key, "id");
    if (!has_own_ids) {
        RP_TRY(start_copy(rows, "id"));
        rows->copies.at->has = HAS_TEXTS;
        RP_EACH (row, &table->rows)
            RP_TRY(copy_cell(rows, rows->copies.at, (rp_value){RP_VALUE_TEXT, .text = row->id}));
    }
    RP_EACH (column, &table->columns) {
        if (!rp_column_is_wanted(column, &style))
            continue;
        RP_TRY(start_copy(rows, column->key));
        RP_EACH (row, &table->rows)
            RP_TRY(copy_cell(rows, rp_vec_last(&rows->copies),
                             row->cells[column - table->columns.at]));
    }
    return type_copies(rows, RP_ARROW_TEXT);
}

rp_error *rp_table_rows(const rp_table *table, rp_rows **rows)
{
    rp_rows *made = rows_new();
    *rows = NULL;
    RP_NEED(made);
    return give(copy_table(table, made), &(rp_warnings){0}, made, rows);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an rp_row_stream fixes the type of `more`. */
static rp_error *copy_part(void *context, const rp_table *part, bool is_first, bool *more)
{
    rp_rows *rows = context;
    (void)more;
    for (size_t i = 0; i < part->columns.count; i++) {
        RP_TRY(is_first ? start_copy(rows, part->columns.at[i].title) : NULL);
        RP_EACH (row, &part->rows)
            RP_TRY(copy_cell(rows, &rows->copies.at[i], row->cells[i]));
    }
    rows->table.rows += part->rows.count;
    return NULL;
}

/* What rp_workspace_records asks for. */
typedef struct {
    rp_rows *rows;
    const rp_workspace *workspace;
    const rp_view *view;
    bool is_whole;
    uint64_t wanted; /* The view's columns, a bit each. */
} record_request;

static rp_error *add_view_column(record_request *r, rp_view_column column, int source)
{
    RP_AUTO(rp_buf_deinit) rp_buf name = {0};
    rp_buf_add(&name, column.name.at, column.name.size);
    const char *text = rp_buf_text(&name);
    RP_NEED(!name.failed);
    r->wanted |= UINT64_C(1) << source;
    return add_typed(r->rows, text,
                     column.type == 'I'   ? HAS_INTEGERS
                     : column.type == 'T' ? HAS_TEXTS
                     : column.type        ? HAS_FRACTIONS
                                          : HAS_FRACTIONS | HAS_TEXTS,
                     RP_ARROW_NAME, source);
}

/* Adds the column `name`, or for NULL all. */
static rp_error *choose_columns(record_request *r, const char *name)
{
    RP_AUTO(rp_buf_deinit) rp_buf names = {0};
    const char *at = r->view->columns;
    rp_view_column column;
    for (int source = 0; rp_view_next_column(&at, &column); source++) {
        if (name && rp_str_is(column.name, name))
            return add_view_column(r, column, source);
        RP_TRY(name ? NULL : add_view_column(r, column, source));
        rp_buf_repeat(&names, ", ", source > 0);
        rp_buf_add(&names, column.name.at, column.name.size);
    }
    RP_NEED(!names.failed);
    return name ? rp_bad_usage("%s has no column \"%s\"; it has %s", r->view->name, name,
                               rp_buf_text(&names))
                : NULL;
}

static rp_error *choose_records(record_request *r, const char *table, const char *const *columns)
{
    RP_AUTO(rp_buf_deinit) rp_buf names = {0};
    for (r->view = rp_sql_tables; r->view->name && !rp_equal(r->view->name, table); r->view++)
        rp_buf_join(&names, ", ", r->view->name);
    RP_NEED(!names.failed);
    if (!r->view->name)
        return rp_bad_usage("there is no SQL table \"%s\"; the tables are %s", table,
                            rp_buf_text(&names));
    if (columns && !*columns)
        return rp_bad_usage("name at least one column of %s", table);
    for (size_t i = 0; columns && columns[i]; i++)
        RP_TRY(choose_columns(r, columns[i]));
    return columns ? NULL : choose_columns(r, NULL);
}

/* Whether all that the cells are made of stays in memory with the workspace. */
static bool is_kept(const rp_workspace *workspace, const rp_capture *capture,
                    const rp_options *options)
{
    return workspace->loaded && capture->places.keys.at &&
           capture->places.keys.at == workspace->loaded->capture.places.keys.at &&
           workspace->input.parts.count == workspace->input.parts_read && !options->graph_capture;
}

static rp_error *copy_records(const rp_view *view, const rp_sql_data *data, rp_rows *rows)
{
    RP_EACH (column, &rows->table.columns) {
        RP_TRY(start_copy(rows, column->name));
        for (size_t row = 0; row < rows->table.rows; row++)
            RP_TRY(
                copy_cell(rows, rp_vec_last(&rows->copies), view->cell(data, row, column->source)));
        column->source = (int)rows->copies.count - 1;
    }
    return NULL;
}

static rp_error *take_records(void *context, const rp_capture *capture, const rp_options *options)
{
    const record_request *r = context;
    rp_rows *rows = r->rows;
    RP_AUTO(rp_sql_data_deinit) rp_sql_data passing = {0};
    bool stays = is_kept(r->workspace, capture, options);
    rp_sql_data *data = stays ? &rows->data : &passing;
    data->capture = stays ? &r->workspace->loaded->capture : capture;
    data->options = options; /* Only `prepare` reads them. */
    RP_TRY(r->view->prepare ? r->view->prepare(data, r->wanted) : NULL);
    rows->table.rows = r->view->count(data);
    if (!stays)
        return copy_records(r->view, data, rows);
    rows->workspace = (rp_workspace *)r->workspace;
    rows->workspace->borrowers++;
    rows->table.data = data;
    rows->table.cell = r->view->cell;
    rows->table.read_rows = r->is_whole ? rp_sql_row_reader(r->view) : NULL;
    rows->table.threads = options->threads;
    return NULL;
}

/* `answer` has the taker of the rows, and `notes` gets the warnings. */
static rp_error *ask(const rp_workspace *workspace, const char *sql, const rp_request *request,
                     rp_answer answer, rp_report *notes)
{
    rp_api_call call = {0};
    rp_error *error = rp_api_begin(&call, request);
    call.inquiry.question = RP_ASK_QUERY;
    call.inquiry.sql = sql;
    answer.report = notes;
    error = error ? error : rp_api_answer(&call, workspace, &answer);
    return rp_api_end(&call, error ? error : rp_api_check(&call, notes));
}

rp_error *rp_workspace_query(const rp_workspace *workspace, const char *sql,
                             const rp_request *request, rp_rows **rows)
{
    RP_AUTO(rp_report_deinit) rp_report notes = {0};
    rp_rows *made = rows_new();
    *rows = NULL;
    RP_NEED(made);
    rp_error *error = ask(workspace, sql, request, (rp_answer){.rows = {copy_part, made}}, &notes);
    return give(error ? error : type_copies(made, RP_ARROW_NAME), &notes.warnings, made, rows);
}

rp_error *rp_workspace_records(const rp_workspace *workspace, const char *table,
                               const char *const *columns, const rp_request *request,
                               rp_rows **rows)
{
    RP_AUTO(rp_report_deinit) rp_report notes = {0};
    record_request r = {rows_new(), workspace, .is_whole = !columns};
    *rows = NULL;
    RP_NEED(r.rows);
    rp_error *error = choose_records(&r, table, columns);
    if (!error)
        error = ask(workspace, table, request, (rp_answer){.tables = {take_records, &r}}, &notes);
    return give(error, &notes.warnings, r.rows, rows);
}

size_t rp_rows_count(const rp_rows *rows)
{
    return rows->table.rows;
}

const rp_table *rp_rows_warnings(const rp_rows *rows)
{
    return rp_report_table(&rows->lists, 0);
}

static void end_stream(rp_arrow_table *table)
{
    rp_rows_free((rp_rows *)table);
}

rp_error *rp_rows_stream(rp_rows *rows, struct ArrowArrayStream *stream)
{
    RP_TRY(rp_arrow_stream(&rows->table, end_stream, stream));
    rows->borrowers++;
    return NULL;
}
