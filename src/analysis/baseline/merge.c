/* Ids differ between chips, so rows are matched by their metric's key, and their channel. */
#include "analysis/baseline/baseline.h"

#include <stdlib.h>

typedef struct {
    const rp_table *table;
    const rp_row *row;
    bool is_shown;
} twin;

typedef struct {
    rp_report *report;
    size_t runs;
    double least_change_pct;
    rp_intern keys; /* A run's number, a key and a channel. */
    RP_VEC(twin) twins;
    const twin **found; /* By run, for the row in hand. */
    rp_buf text;
} merger;

static void merger_deinit(merger *m)
{
    rp_intern_deinit(&m->keys);
    free(m->twins.at);
    free((void *)m->found);
    rp_buf_deinit(&m->text);
}

static bool is_of_metrics(const rp_table *table)
{
    return table->rows.count && rp_row_cell(table, table->rows.at, "key");
}

static const char *key_of(merger *m, size_t run, const rp_table *table, const rp_row *row)
{
    const char *name = row->cells[0].text;
    m->text.size = 0;
    rp_buf_printf(&m->text, "%zu %s %s", run, rp_row_cell(table, row, "key")->text,
                  name[strspn(name, "0123456789")] ? "" : name);
    return rp_buf_text(&m->text);
}

/* The run's own tables stay in the data, where they have the rows that other chips lack. */
static rp_error *index_section(merger *m, size_t run, const rp_section *section)
{
    RP_EACH (table, &section->tables) {
        if (!is_of_metrics(table))
            continue;
        RP_EACH (row, &table->rows) {
            uint32_t place = rp_intern_add_text(&m->keys, key_of(m, run, table, row));
            RP_NEED(place != RP_NONE &&
                    (place < m->twins.count ||
                     rp_vec_push(&m->twins, (twin){table, row, !table->hidden_because})));
        }
        table->hidden_because = "";
    }
    return NULL;
}

/* It also moves each of the run's sections up to those of the earlier runs. */
static rp_error *index_run(merger *m, size_t run)
{
    rp_report *report = m->report;
    const char *lead = rp_report_printf(report, "%s.", rp_baseline_case_id(report, run));
    for (size_t i = 0; i < report->sections.count; i++) {
        if (!rp_starts_with(report->sections.at[i].id, lead))
            continue;
        RP_TRY(index_section(m, run, &report->sections.at[i]));
        size_t first = rp_report_find_section(report, report->sections.at[i].id + strlen(lead));
        while (first + 1 < i && rp_starts_with(report->sections.at[first + 1].id, "run"))
            first++;
        rp_report_move_section(report, i, first + 1);
    }
    return NULL;
}

static double number_of(const rp_value *cell)
{
    return cell && cell->kind == RP_VALUE_NUMBER ? cell->number : NAN;
}

static rp_value as_cell(double number)
{
    return isnan(number) ? (rp_value){0} : (rp_value){RP_VALUE_NUMBER, .number = number};
}

/* A narrow page has room for one measure. */
static size_t main_column(const rp_table *table)
{
    size_t main = table->columns.count;
    for (size_t i = table->columns.count; i--;)
        if (table->columns.at[i].flags & RP_MEASURE &&
            (main == table->columns.count || !rp_equal(table->columns.at[main].key, "median")))
            main = i;
    return main;
}

static rp_error *widen_columns(const merger *m, const rp_table *table, rp_table *wide)
{
    rp_report *report = m->report;
    size_t main = main_column(table);
    for (size_t i = 0; i < table->columns.count; i++) {
        rp_report_column column = table->columns.at[i];
        column.flags |= column.flags & RP_MEASURE && i != main ? RP_IF_WIDE : 0;
        RP_NEED(rp_vec_push(&wide->columns, column));
        for (size_t run = 1; column.flags & RP_MEASURE && run < m->runs; run++) {
            const char *key =
                rp_report_printf(report, "%s.%s", rp_baseline_case_id(report, run), column.key);
            const char *title = rp_report_printf(report, "%s %zu", column.title, run + 1);
            RP_NEED(rp_vec_push(&wide->columns, (rp_report_column){key, title, column.flags}) &&
                    rp_vec_push(&wide->columns,
                                (rp_report_column){rp_report_printf(report, "%s.change", key),
                                                   rp_report_printf(report, "%s change pct", title),
                                                   RP_CHANGE}));
        }
    }
    return NULL;
}

static bool find_twins(merger *m, const rp_table *table, const rp_row *row)
{
    for (size_t run = 1; run < m->runs; run++) {
        uint32_t place = rp_intern_find_text(&m->keys, key_of(m, run, table, row));
        if (place == RP_NONE)
            return false;
        m->found[run] = &m->twins.at[place];
    }
    return true;
}

/* One family gives a bandwidth in bytes a second, and another in GB/s. A share has no unit. */
static double scale_of(const rp_table *table, const rp_row *row, const char *key)
{
    const rp_value *unit = rp_row_cell(table, row, "unit");
    bool is_in_bytes = unit && unit->kind == RP_VALUE_TEXT && rp_equal(unit->text, "Bytes/s");
    return is_in_bytes && !rp_equal(key, "pop") ? 1e9 : 1;
}

/* Returns whether the row changed enough. A value that came, went or left 0 always has. */
static bool widen_row(const merger *m, const rp_table *table, rp_row *row, rp_value *cells)
{
    const rp_value *own = row->cells;
    const rp_row first = *row;
    bool has_changed = m->least_change_pct <= 0;
    row->cells = cells;
    row->percent = NAN;
    RP_EACH (column, &table->columns) {
        double base = number_of(own);
        *cells++ = *own++;
        for (size_t run = 1; column->flags & RP_MEASURE && run < m->runs; run++) {
            const twin *other = m->found[run];
            double value = number_of(rp_row_cell(other->table, other->row, column->key));
            value *= scale_of(table, &first, column->key) /
                     scale_of(other->table, other->row, column->key);
            double change = rp_change_pct(base, value);
            *cells++ = as_cell(value);
            *cells++ = as_cell(change);
            has_changed |= !(isnan(base) && isnan(value)) && !(fabs(change) < m->least_change_pct);
            row->doubtful |= other->row->doubtful;
            row->across_passes |= other->row->across_passes;
        }
    }
    return has_changed;
}

static rp_error *merge_table(merger *m, rp_table *table)
{
    rp_table wide = {0};
    size_t kept = 0, shared = 0;
    rp_error *error = widen_columns(m, table, &wide);
    for (size_t i = 0; !error && i < table->rows.count; i++) {
        rp_row row = table->rows.at[i];
        if (!find_twins(m, table, &row))
            continue;
        rp_value *cells = rp_report_new(m->report, wide.columns.count, sizeof *cells);
        error = cells ? NULL : rp_error_memory();
        shared++;
        for (size_t run = 1; run < m->runs; run++)
            table->hidden_because = m->found[run]->is_shown ? NULL : table->hidden_because;
        if (cells && widen_row(m, table, &row, cells))
            table->rows.at[kept++] = row;
    }
    free(table->columns.at);
    table->columns = wide.columns;
    table->rows.count = table->total_rows = kept;
    table->diagram = NULL;
    if (!kept && !table->hidden_because)
        table->hidden_because =
            shared ? rp_report_printf(m->report, "nothing changed by %g%%", m->least_change_pct)
                   : "the runs share none of the metrics";
    return error;
}

rp_error *rp_merge_metric_tables(rp_report *report, size_t runs, double least_change_pct)
{
    RP_AUTO(merger_deinit) merger m = {report, runs, .least_change_pct = least_change_pct};
    RP_NEED(m.found = (const twin **)rp_array_new(runs, sizeof(const twin *)));
    for (size_t run = 1; run < runs; run++)
        RP_TRY(index_run(&m, run));
    RP_EACH (section, &report->sections)
        RP_EACH (table, &section->tables)
            RP_TRY(!rp_starts_with(section->id, "run") && is_of_metrics(table)
                       ? merge_table(&m, table)
                       : NULL);
    RP_NEED(!m.text.failed);
    return rp_report_check(report);
}
