#include "io/timings.h"

#include "base/number.h"
#include "io/csv.h"

#include <inttypes.h>
#include <math.h>

enum { ENGINE, QUERY, ITERATION, STEP, RUNTIME, STATUS, ROLES };

static const char *const titles[ROLES] = {"engine", "query",     "iteration",
                                          "step",   "runtime_s", "status"};

typedef struct {
    rp_csv csv;
    uint32_t columns[ROLES];
    size_t width;
    rp_buf text;
} table;

static void table_deinit(table *t)
{
    rp_csv_deinit(&t->csv);
    rp_buf_deinit(&t->text);
}

static size_t role_of(rp_str name)
{
    return rp_str_find_like(name, titles, ROLES);
}

static bool is_known(rp_str name)
{
    return role_of(name) < ROLES;
}

static rp_error *open_table(table *t, const char *path)
{
    memset(t->columns, 0xff, sizeof t->columns);
    RP_TRY(rp_csv_open(&t->csv, path));
    RP_TRY(rp_error_wrap(rp_csv_find_header(&t->csv, is_known, 2), "%s", path));
    for (uint32_t i = 0; i < t->csv.fields.count; i++) {
        rp_str name = t->csv.fields.at[i].text;
        t->width = name.size ? i + 1 : t->width;
        if (is_known(name))
            t->columns[role_of(name)] = i;
    }
    return NULL;
}

rp_error *rp_timings_sniff(const rp_file *file, bool *is_table)
{
    RP_AUTO(table_deinit) table t = {0};
    char head[4096];
    size_t got;
    *is_table = false;
    RP_TRY(rp_file_head(file, head, sizeof head - 1, &got));
    head[got] = '\0';
    if (!strcasestr(head, "runtime") ||
        strchr(head, '{')) /* A trace's one line may be gigabytes. */
        return NULL;
    RP_TRY(rp_error_forgive(open_table(&t, file->path)));
    *is_table = t.columns[RUNTIME] != RP_NONE;
    return NULL;
}

static rp_str cell(const table *t, size_t role)
{
    return t->columns[role] < t->csv.fields.count
               ? rp_str_trim(t->csv.fields.at[t->columns[role]].text)
               : (rp_str){"", 0};
}

static rp_error *read_name(table *t, size_t role, rp_arena *arena, const char **name)
{
    t->text.size = 0;
    rp_buf_add_tidy(&t->text, cell(t, role));
    if (role == QUERY && t->columns[role] != RP_NONE && !t->text.size)
        return rp_bad_input("the query is empty; name the case");
    RP_NEED(!t->text.failed &&
            (!t->text.size || (*name = rp_arena_copy(arena, t->text.at, t->text.size))));
    return NULL;
}

static bool read_iteration(const table *t, int64_t *iteration)
{
    rp_str text = cell(t, t->columns[ITERATION] == RP_NONE ? STEP : ITERATION);
    bool is_named = text.size > 4 && rp_str_like((rp_str){text.at, 4}, "iter");
    while (is_named && text.size && !rp_is_digit(*text.at))
        text = (rp_str){text.at + 1, text.size - 1};
    return rp_csv_integer(&t->csv, text, iteration) && *iteration >= 0;
}

static bool is_one_of(rp_str text, const char *const *words)
{
    while (*words && !rp_str_like(text, *words))
        words++;
    return *words;
}

static rp_error *read_seconds(const table *t, double *seconds)
{
    static const char *const passes[] = {"", "ok", "pass", "passed", "success", NULL};
    static const char *const failures[] = {"fail", "failed", "error", "timeout", NULL};
    rp_str text = cell(t, RUNTIME);
    rp_csv_cell found = rp_csv_number(&t->csv, text, seconds);
    if (found == RP_CELL_AMBIGUOUS)
        return rp_bad_input("runtime_s: \"%.*s\" could be a fraction or have grouped digits; write "
                            "it with a decimal point",
                            RP_SHOW(text));
    if (found == RP_CELL_INVALID && !is_one_of(text, failures))
        return rp_bad_input(
            "runtime_s: \"%.*s\" is not a number of seconds; leave it empty for a run that failed",
            RP_SHOW(text));
    if (!(*seconds >= 0 && *seconds < 1e9) || !is_one_of(cell(t, STATUS), passes))
        *seconds = NAN;
    return NULL;
}

static rp_error *read_row(table *t, rp_arena *arena, rp_timings *rows)
{
    rp_timing row = {0};
    rp_str first = t->csv.fields.at[0].text;
    if (rp_str_like(first, "Total") ||
        role_of(cell(t, RUNTIME)) == RUNTIME) /* Sums, or the header again. */
        return NULL;
    if (!rp_csv_has_width(&t->csv, t->width) || t->csv.open_quote)
        return rp_bad_input("the row has %zu fields, and the header %zu; mend or remove it",
                            t->csv.fields.count, t->width);
    if (!read_iteration(t, &row.iteration))
        return t->columns[ITERATION] == RP_NONE
                   ? NULL
                   : rp_bad_input("iteration: \"%.*s\" is not a whole number; count them from 1",
                                  RP_SHOW(cell(t, ITERATION)));
    RP_TRY(read_name(t, ENGINE, arena, &row.engine));
    RP_TRY(read_name(t, QUERY, arena, &row.query));
    RP_TRY(read_seconds(t, &row.seconds));
    RP_NEED(rp_vec_push(rows, row));
    return NULL;
}

rp_error *rp_timings_read(const char *path, rp_arena *arena, rp_timings *rows)
{
    RP_AUTO(table_deinit) table t = {0};
    RP_TRY(open_table(&t, path));
    if (t.columns[RUNTIME] == RP_NONE ||
        (t.columns[STEP] == RP_NONE && t.columns[ITERATION] == RP_NONE))
        return rp_bad_input("%s: line 1: not a table of times; it needs the header step,runtime_s "
                            "or engine,query,iteration,runtime_s",
                            path);
    for (;;) {
        RP_TRY(rp_error_wrap(rp_csv_next(&t.csv), "%s", path));
        if (!t.csv.fields.count)
            return t.csv.cut_off
                       ? rp_bad_input("%s: %s; copy it again", path, t.csv.cut_off->message)
                       : NULL;
        RP_TRY(rp_error_wrap(read_row(&t, arena, rows), "%s: line %" PRIu64, path, t.csv.line));
    }
}

void rp_timings_put(const rp_timings *rows, rp_buf *out)
{
    rp_buf_put(out, "engine,query,iteration,runtime_s\n");
    RP_EACH (row, rows) {
        rp_csv_put_text(out, row->engine);
        rp_buf_char(out, ',');
        rp_csv_put_text(out, row->query);
        rp_buf_printf(out, ",%" PRId64 ",", row->iteration);
        if (!isnan(row->seconds))
            rp_buf_double(out, row->seconds);
        rp_buf_char(out, '\n');
    }
}
