/* A report as a page of text: which tables and columns show, and how each value is spelled. */
#include "report/render/grid.h"

#include "base/number.h"

#include <math.h>

enum { NARROW_BELOW = 120 };

typedef struct {
    const rp_page_style *style;
    rp_buf *out;
    rp_buf text; /* Scratch. */
    double ns_per_unit;
    bool marked_a_row;
} page;

static double nanoseconds_in(const char *unit)
{
    return rp_equal(unit, "s") ? 1e9 : rp_equal(unit, "ms") ? 1e6 : rp_equal(unit, "us") ? 1e3 : 1;
}

static const char *scratch(page *p)
{
    const char *text = rp_buf_text(&p->text);
    p->out->failed |= p->text.failed;
    p->text.size = 0;
    return text;
}

/* A value that would print as 0.00 but is not 0 keeps its digits, in scientific form. */
static void spell_number(page *p, double value)
{
    int decimals = p->style->decimals;
    if (isinf(value))
        rp_buf_put(&p->text, value > 0 ? "inf" : "-inf");
    else if (value != 0 && decimals && fabs(value) < 0.01 && fabs(value) * pow(10, decimals) < 0.5)
        rp_buf_printf(&p->text, "%.*e", decimals, value);
    else
        rp_buf_fixed(&p->text, value, decimals);
}

static void add_value(page *p, rp_grid *grid, const rp_report_column *column, const rp_row *row,
                      rp_value value, bool row_in_ns)
{
    bool in_ns = column->flags & RP_NANOSECONDS || (column->flags & RP_MEASURE && row_in_ns);
    rp_ink ink = row->doubtful && value.kind != RP_VALUE_TEXT ? RP_INK_ALERT : RP_INK_PLAIN;
    switch (value.kind) {
    case RP_VALUE_MISSING:
        rp_buf_put(&p->text, column->flags & RP_IF_ANY ? "" : "n/a");
        ink = RP_INK_FAINT;
        break;
    case RP_VALUE_NUMBER:
        spell_number(p, in_ns ? value.number / p->ns_per_unit : value.number);
        break;
    case RP_VALUE_INTEGER:
        if (in_ns && p->ns_per_unit != 1)
            spell_number(p, (double)value.integer / p->ns_per_unit);
        else
            rp_buf_int(&p->text, value.integer);
        break;
    case RP_VALUE_FLAG:
        rp_buf_put(&p->text, value.integer ? "*" : "");
        break;
    case RP_VALUE_TEXT:
        rp_buf_put(&p->text,
                   row_in_ns && rp_equal(column->key, "unit") ? p->style->time_unit : value.text);
        break;
    }
    rp_grid_add_cell(grid, scratch(p), ink, p->style);
}

static bool any_cell_is(const rp_table *table, size_t column, bool text)
{
    RP_EACH (row, &table->rows) {
        rp_value value = row->cells[column];
        if (text ? value.kind == RP_VALUE_TEXT
                 : value.kind != RP_VALUE_MISSING && (value.kind != RP_VALUE_FLAG || value.integer))
            return true;
    }
    return false;
}

/*
 * As upstream, --cols counts a metric table's columns from its "Metric", and leaves others
 * alone.
 */
static bool list_columns(const rp_table *table, const rp_page_style *style, rp_u32s *shown)
{
    bool has_measures = false;
    RP_EACH (column, &table->columns)
        has_measures |= (column->flags & RP_MEASURE) != 0;
    for (uint32_t c = 0, place = 0; c < table->columns.count; c++) {
        const rp_report_column *column = &table->columns.at[c];
        if (column->flags & RP_DATA_ONLY || !rp_column_is_wanted(column, style))
            continue;
        bool chosen = !has_measures || !style->columns.count || column->flags & RP_ON_REQUEST;
        RP_EACH (wanted, &style->columns)
            chosen |= *wanted == place;
        place++;
        if (chosen && (!(column->flags & RP_IF_ANY) || any_cell_is(table, c, false)) &&
            !rp_vec_push(shown, c))
            return false;
    }
    return true;
}

static bool has_bars(const rp_table *table, const rp_page_style *style)
{
    RP_EACH (row, &table->rows)
        if (isfinite(row->percent))
            return style->bars && !style->columns.count;
    return false;
}

static void add_titles(page *p, rp_grid *grid, const rp_table *table, const rp_u32s *shown)
{
    if (table->show_ids) {
        rp_grid_add_column(grid, RP_GRID_FIXED);
        rp_grid_add_cell(grid, "Id", RP_INK_BOLD, p->style);
    }
    RP_EACH (c, shown) {
        const rp_report_column *column = &table->columns.at[*c];
        rp_grid_add_column(grid, any_cell_is(table, *c, true) ? RP_GRID_TEXT : RP_GRID_NUMBER);
        rp_buf_put(&p->text, column->title);
        if (column->flags & RP_NANOSECONDS)
            rp_buf_printf(&p->text, "(%s)", p->style->time_unit);
        rp_grid_add_cell(grid, scratch(p), RP_INK_BOLD, p->style);
    }
}

static void add_row(page *p, rp_grid *grid, const rp_table *table, const rp_row *row,
                    const rp_u32s *shown)
{
    const rp_value *unit = rp_row_cell(table, row, "unit");
    bool in_ns = unit && unit->kind == RP_VALUE_TEXT && rp_equal(unit->text, "ns");
    if (table->show_ids) {
        rp_buf_put(&p->text, row->id);
        rp_buf_put(&p->text, row->across_passes ? " ~" : "");
        p->marked_a_row |= row->across_passes;
        rp_grid_add_cell(grid, scratch(p), RP_INK_FAINT, p->style);
    }
    RP_EACH (c, shown) {
        bool stand_in = p->style->width < NARROW_BELOW && *c + 1 < table->columns.count &&
                        table->columns.at[*c + 1].flags & RP_STAND_IN;
        add_value(p, grid, &table->columns.at[*c], row, row->cells[*c + stand_in], in_ns);
    }
}

static void draw_table(page *p, const rp_table *table)
{
    RP_AUTO(rp_grid_deinit) rp_grid grid = {0};
    RP_AUTO(rp_vec_deinit) rp_u32s shown = {0};
    grid.failed = !list_columns(table, p->style, &shown);
    bool bars = has_bars(table, p->style);
    size_t count =
        table->page_rows ? rp_min(table->page_rows, table->rows.count) : table->rows.count;
    size_t total = rp_max(table->total_rows, table->rows.count);
    uint32_t note = RP_NONE; /* A row's note takes the place of its bar. */
    if (bars && shown.count && rp_equal(table->columns.at[*rp_vec_last(&shown)].key, "note"))
        note = shown.at[--shown.count];
    add_titles(p, &grid, table, &shown);
    if (bars) {
        rp_grid_add_column(&grid, RP_GRID_BAR);
        rp_grid_add_bar(&grid, NAN);
    }
    for (size_t i = 0; i < count; i++) {
        const rp_row *row = &table->rows.at[i];
        add_row(p, &grid, table, row, &shown);
        if (note != RP_NONE && row->cells[note].kind == RP_VALUE_TEXT)
            add_value(p, &grid, &table->columns.at[note], row, row->cells[note], false);
        else if (bars)
            rp_grid_add_bar(&grid, row->percent);
    }
    rp_grid_draw(&grid, p->style, p->out);
    if (count < total) {
        rp_buf_printf(&p->text, "%zu of %zu rows; --max-stat-num shows more.", count, total);
        rp_draw_paragraph(scratch(p), RP_INK_FAINT, p->style, p->out);
    }
    if (table->note)
        rp_draw_paragraph(table->note, RP_INK_FAINT, p->style, p->out);
}

/* Upstream's numbers are what users look for. Our own ids, which are words, would be noise. */
static void draw_heading(page *p, const char *id, const char *dot, const char *title)
{
    if (rp_is_digit(id[0]))
        rp_buf_printf(&p->text, "%s%s ", id, dot);
    rp_buf_put(&p->text, title);
    rp_buf_repeat(p->out, "\n", p->out->size > 0);
    rp_draw_paragraph(scratch(p), RP_INK_BOLD, p->style, p->out);
}

static void draw_section(page *p, const rp_section *section)
{
    bool started = false;
    RP_EACH (table, &section->tables) {
        if (table->hidden_because)
            continue;
        if (!started) {
            draw_heading(p, section->id, ".", section->title);
            rp_buf_repeat(p->out, p->style->unicode ? "═" : "=", rp_min(p->style->width, 80));
            rp_buf_char(p->out, '\n');
        }
        if (started || !rp_equal(table->title, section->title))
            draw_heading(p, table->id, "", table->title);
        started = true;
        draw_table(p, table);
    }
}

static void draw_hidden(page *p, const rp_report *report)
{
    RP_AUTO(rp_vec_deinit) rp_strings reasons = {0};
    RP_EACH (section, &report->sections)
        RP_EACH (table, &section->tables) {
            bool known = !table->hidden_because || !*table->hidden_because;
            RP_EACH (reason, &reasons)
                known = known || rp_equal(*reason, table->hidden_because);
            p->out->failed |= !known && !rp_vec_push(&reasons, table->hidden_because);
        }
    RP_EACH (reason, &reasons) {
        rp_buf_printf(&p->text, "Not shown, as %s:", *reason);
        RP_EACH (section, &report->sections)
            RP_EACH (table, &section->tables)
                if (table->hidden_because && rp_equal(table->hidden_because, *reason))
                    rp_buf_printf(&p->text, " %s", table->id);
        rp_buf_char(p->out, '\n');
        rp_draw_paragraph(scratch(p), RP_INK_FAINT, p->style, p->out);
    }
}

void rp_render_terminal(const rp_report *report, const rp_page_style *style, rp_buf *out)
{
    page p = {.style = style, .out = out, .ns_per_unit = nanoseconds_in(style->time_unit)};
    RP_EACH (line, &report->headlines)
        rp_draw_paragraph(*line, RP_INK_PLAIN, style, out);
    RP_EACH (section, &report->sections)
        draw_section(&p, section);
    draw_hidden(&p, report);
    if (p.marked_a_row) {
        rp_buf_char(out, '\n');
        rp_draw_paragraph(
            "~ combines counters from different passes, which are different runs of the "
            "program. `ridgepoint explain ID -p PATH` shows how any value came about.",
            RP_INK_FAINT, style, out);
    }
    rp_buf_deinit(&p.text);
}
