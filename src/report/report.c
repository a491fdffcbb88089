#include "report/report.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>

void rp_table_deinit(rp_table *table)
{
    free(table->columns.at);
    free(table->rows.at);
}

void rp_report_deinit(rp_report *report)
{
    RP_EACH (section, &report->sections) {
        RP_EACH (table, &section->tables)
            rp_table_deinit(table);
        free(section->tables.at);
    }
    free(report->sections.at);
    free(report->inputs.at);
    free(report->findings.at);
    free(report->names.at);
    free((void *)report->headlines.at);
    rp_warnings_deinit(&report->warnings);
    rp_arena_deinit(&report->arena);
    *report = (rp_report){0};
}

static const char *kept(rp_report *report, const char *text)
{
    report->failed |= !text;
    return text ? text : "";
}

static const char *copy(rp_report *report, const char *text)
{
    return text ? kept(report, rp_arena_copy(&report->arena, text, strlen(text))) : NULL;
}

const char *rp_report_printf(rp_report *report, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = kept(report, rp_arena_vprintf(&report->arena, format, args));
    va_end(args);
    return text;
}

void rp_report_add_input(rp_report *report, rp_report_input input)
{
    input = (rp_report_input){copy(report, input.path), copy(report, input.format),
                              copy(report, input.fingerprint)};
    report->failed |= !rp_vec_push(&report->inputs, input);
}

void rp_report_add_sources(rp_report *report, const rp_report *from)
{
    RP_EACH (input, &from->inputs)
        rp_report_add_input(report, *input);
    rp_warnings_append(&report->warnings, &from->warnings);
    report->failed |= from->failed;
}

static const char *led_by(rp_report *report, const char *lead, const char *joint, const char *text)
{
    return lead ? rp_report_printf(report, "%s%s%s", lead, joint, text) : copy(report, text);
}

void rp_report_add_headline(rp_report *report, const char *text)
{
    text = led_by(report, report->case_name, ": ", text);
    report->failed |= !rp_vec_push(&report->headlines, text);
}

void rp_report_add_name(rp_report *report, const char *label, const char *name)
{
    if (rp_equal(label, name))
        return;
    rp_full_name entry = {led_by(report, report->case_name, ": ", label), copy(report, name)};
    report->failed |= !rp_vec_push(&report->names, entry);
}

void *rp_report_new(rp_report *report, size_t count, size_t item_size)
{
    void *room = rp_arena_new(&report->arena, count, item_size);
    report->failed |= !room;
    return room;
}

void rp_report_add_section(rp_report *report, const char *id, const char *title)
{
    rp_section section = {.id = led_by(report, report->case_id, ".", id),
                          .title = led_by(report, report->case_name, ": ", title)};
    report->failed |= !rp_vec_push(&report->sections, section);
}

static rp_table *last_table(rp_report *report)
{
    return report->failed ? NULL : rp_vec_last(&rp_vec_last(&report->sections)->tables);
}

rp_table *rp_report_add_table(rp_report *report, const char *id, const char *title)
{
    rp_table table = {.id = led_by(report, report->case_id, ".", id),
                      .title = copy(report, title),
                      .fits_units = report->fits_units};
    report->failed = report->failed || !rp_vec_push(&rp_vec_last(&report->sections)->tables, table);
    report->spare_table = table;
    return report->failed ? &report->spare_table : last_table(report);
}

void rp_report_add_column(rp_report *report, const char *key, const char *title, unsigned flags)
{
    rp_report_column column = {copy(report, key), copy(report, title), flags};
    rp_table *table = last_table(report);
    report->failed = !table || !rp_vec_push(&table->columns, column);
}

void rp_report_add_columns(rp_report *report, const rp_report_column *columns)
{
    for (; columns->key; columns++)
        rp_report_add_column(report, columns->key, columns->title, columns->flags);
}

void rp_report_move_section(rp_report *report, size_t from, size_t to)
{
    if (report->failed || from <= to)
        return;
    rp_section moved = report->sections.at[from];
    memmove(report->sections.at + to + 1, report->sections.at + to, (from - to) * sizeof moved);
    report->sections.at[to] = moved;
}

size_t rp_report_find_section(rp_report *report, const char *id)
{
    const char *whole = led_by(report, report->case_id, ".", id);
    size_t place = 0;
    while (place < report->sections.count && !rp_equal(report->sections.at[place].id, whole))
        place++;
    return place;
}

rp_row *rp_report_add_row(rp_report *report, const char *name)
{
    rp_table *table = last_table(report);
    if (!table)
        return &report->spare_row;
    rp_row row = {.id = name ? rp_report_printf(report, "%s.%s", table->id, name)
                             : rp_report_printf(report, "%s.%zu", table->id, table->rows.count),
                  .cells = rp_arena_new(&report->arena, table->columns.count, sizeof(rp_value)),
                  .percent = NAN,
                  .replay_pct = NAN};
    report->next_cell = 0;
    report->failed |= !row.cells || !rp_vec_push(&table->rows, row);
    return report->failed ? &report->spare_row : rp_vec_last(&table->rows);
}

static void add_cell(rp_report *report, rp_value value, bool missing)
{
    const rp_table *table = last_table(report);
    if (!table)
        return;
    assert(report->next_cell < table->columns.count);
    rp_vec_last(&table->rows)->cells[report->next_cell++] = missing ? (rp_value){0} : value;
}

void rp_report_number(rp_report *report, double value)
{
    /* Adding 0 turns -0 into 0. */
    add_cell(report, (rp_value){RP_VALUE_NUMBER, .number = value + 0.0}, isnan(value));
}

void rp_report_integer(rp_report *report, int64_t value)
{
    add_cell(report, (rp_value){RP_VALUE_INTEGER, .integer = value}, value == INT64_MIN);
}

void rp_report_count(rp_report *report, size_t count)
{
    rp_report_integer(report, (int64_t)count);
}

void rp_report_flag(rp_report *report, bool value)
{
    add_cell(report, (rp_value){RP_VALUE_FLAG, .integer = value}, false);
}

void rp_report_text(rp_report *report, const char *text)
{
    add_cell(report, (rp_value){RP_VALUE_TEXT, .text = copy(report, text)}, !text);
}

void rp_report_amount(rp_report *report, double value)
{
    if (rp_is_whole(value))
        rp_report_integer(report, (int64_t)value);
    else
        rp_report_number(report, value);
}

void rp_report_value(rp_report *report, rp_value value)
{
    if (value.kind == RP_VALUE_TEXT)
        rp_report_text(report, value.text);
    else if (value.kind == RP_VALUE_NUMBER)
        rp_report_number(report, value.number);
    else
        add_cell(report, value, value.kind == RP_VALUE_INTEGER && value.integer == INT64_MIN);
}

rp_error *rp_report_check(const rp_report *report)
{
    RP_NEED(!report->failed && !report->warnings.failed);
    return NULL;
}

const rp_table *rp_table_with_id(const rp_report *report, const char *id)
{
    RP_EACH (section, &report->sections)
        RP_EACH (table, &section->tables)
            if (rp_equal(table->id, id))
                return table;
    return NULL;
}

rp_table *rp_report_find_table(rp_report *report, const char *id)
{
    return (rp_table *)rp_table_with_id(report, led_by(report, report->case_id, ".", id));
}

const rp_value *rp_row_cell(const rp_table *table, const rp_row *row, const char *key)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (rp_equal(table->columns.at[i].key, key))
            return &row->cells[i];
    return NULL;
}
