/* The answer to a query, as a table of the report. */
#include "workspace/sql.h"

/* Row ids go under "id", and two columns may have one name, so a key that is taken gets a number.
 */
static rp_error *add_columns(const rp_query *query, rp_report *report)
{
    RP_AUTO(rp_intern_deinit) rp_intern keys = {0};
    RP_NEED(rp_intern_add_text(&keys, "id") != RP_NONE);
    for (int i = 0; i < rp_query_width(query); i++) {
        RP_AUTO(rp_buf_deinit) rp_buf title = {0};
        const char *name = rp_query_title(query, i);
        RP_NEED(name);
        rp_buf_add_utf8(&title, rp_str_of(name));
        const char *key = name = rp_buf_text(&title);
        for (int n = 2; !report->failed && rp_intern_find_text(&keys, key) != RP_NONE; n++)
            key = rp_report_printf(report, "%s_%d", name, n);
        RP_NEED(!title.failed && rp_intern_add_text(&keys, key) != RP_NONE);
        rp_report_add_column(report, key, name, 0);
    }
    return NULL;
}

static void add_row(const rp_query *query, rp_buf *text, rp_report *report)
{
    rp_report_add_row(report, NULL);
    for (int i = 0; i < rp_query_width(query); i++) {
        rp_value value = rp_query_value(query, i);
        text->size = 0;
        if (value.kind == RP_VALUE_TEXT) {
            rp_buf_add_utf8(text, rp_str_of(value.text));
            value.text = rp_buf_text(text);
        }
        rp_report_value(report, value);
    }
    report->failed |= text->failed;
}

static rp_error *with_tables(rp_error *error)
{
    RP_AUTO(rp_buf_deinit) rp_buf names = {0};
    if (!error || error->kind != RP_ERROR_USAGE)
        return error;
    for (const rp_view *view = rp_sql_tables; view->name; view++)
        rp_buf_join(&names, ", ", view->name);
    rp_error *fuller =
        rp_bad_usage("%s. The tables are %s; `PRAGMA table_info(NAME)` lists the columns of one",
                     error->message, rp_buf_text(&names));
    rp_error_free(error);
    return fuller;
}

static rp_error *add_rows(rp_query *query, size_t most, size_t most_bytes, rp_report *report,
                          bool *more)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_report_add_section(report, "query", "Query");
    rp_report_add_table(report, "query", "Query");
    RP_TRY(add_columns(query, report));
    for (size_t row = 0; row < most && !report->failed && report->arena.total < most_bytes &&
                         (*more = rp_query_next(query));
         row++)
        add_row(query, &text, report);
    return rp_report_check(report);
}

rp_error *rp_sql_deliver(const rp_db *db, rp_query *query, const rp_row_stream *stream,
                         rp_report *report)
{
    enum { PART_ROWS = 4096 };
    for (bool more = true, is_first = true; more; is_first = false) {
        RP_AUTO(rp_report_deinit) rp_report part = {0};
        RP_TRY(add_rows(query, stream->take ? PART_ROWS : SIZE_MAX, SIZE_MAX,
                        stream->take ? &part : report, &more));
        RP_TRY(query->error ? rp_query_failure(db) : NULL);
        RP_TRY(stream->take
                   ? stream->take(stream->context, rp_report_table(&part, 0), is_first, &more)
                   : NULL);
    }
    return NULL;
}

static rp_error *add_page(const rp_db *db, rp_query *query, rp_page page, rp_report *report)
{
    enum { LARGEST_PAGE = 64 << 20 };
    bool more = true;
    size_t skipped = 0;
    while (skipped < page.first && (more = rp_query_next(query)))
        skipped++;
    RP_TRY(add_rows(query, more ? page.count : 0, LARGEST_PAGE, report, &more));
    more = more && rp_query_next(query);
    rp_table *table = rp_report_find_table(report, "query");
    RP_NEED(table);
    table->total_rows = skipped + table->rows.count + more;
    return query->error ? rp_query_failure(db) : NULL;
}

typedef struct {
    const rp_inquiry *inquiry;
    double start_s, next_check_s;
    bool is_late;
} deadline;

/* SQLite calls this very often, and a front end's check may cost a system call. */
static bool keeps_going(void *context, uint64_t done, uint64_t total)
{
    deadline *d = context;
    const rp_progress *check = &d->inquiry->cancel_check;
    double now_s = rp_seconds_now(), limit_s = d->inquiry->query_seconds;
    if (now_s < d->next_check_s)
        return true;
    d->is_late = limit_s > 0 && now_s > d->start_s + limit_s;
    bool goes_on = !d->is_late && check->report(check->context, done, total);
    d->next_check_s = goes_on ? now_s + 0.02 : 0;
    return goes_on;
}

rp_error *rp_sql_answer(const rp_capture *capture, const rp_inquiry *inquiry,
                        const rp_answer *answer)
{
    deadline d = {inquiry, .start_s = rp_seconds_now()};
    rp_progress watch = {keeps_going, &d};
    RP_AUTO(rp_sql_data_deinit) rp_sql_data data = {capture, .options = &inquiry->options};
    RP_AUTO(rp_db_close) rp_db db = {0};
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    if (answer->tables.take)
        return answer->tables.take(answer->tables.context, capture, &inquiry->options);
    RP_TRY(rp_sql_narrow(&data, inquiry->sql, &answer->report->warnings));
    RP_TRY(rp_db_open_views(&db, rp_sql_tables, &data));
    if (inquiry->cancel_check.report)
        rp_db_watch(&db, &watch);
    if (inquiry->cancel_check.report && !inquiry->allows_large_values)
        rp_db_bound(&db);
    RP_TRY(with_tables(rp_query_start_typed(&query, &db, inquiry->sql)));
    rp_error *error = inquiry->page.count
                          ? add_page(&db, &query, inquiry->page, answer->report)
                          : rp_sql_deliver(&db, &query, &answer->rows, answer->report);
    if (!error || !d.is_late)
        return error;
    rp_error_free(error);
    return rp_error_new(RP_ERROR_CANCELLED,
                        "the query was stopped after %g s, which " RP_OPTION(
                            timeout) " sets; "
                                     "narrow it with WHERE, or join on ids, which have an index",
                        inquiry->query_seconds);
}
