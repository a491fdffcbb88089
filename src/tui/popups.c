/* The popups. Each is a report, so it scrolls and is searched like a view. */
#include "tui/browser.h"

#include <inttypes.h>
#include <stdio.h>

static rp_error *show(rp_browser *b, const char *title)
{
    b->popup.shown = b->popup.answer;
    if (b->popup.answer.inputs.count) /* The screen has room for them above. */
        b->popup.shown.headlines.count = 0;
    b->popup.is_filled = true;
    b->popup_title = title;
    b->popup_is_contents = false;
    return rp_report_check(&b->popup.answer);
}

static rp_report *start_list(rp_browser *b, const char *title)
{
    rp_report *report = &b->popup.answer;
    rp_report_add_section(report, "list", title);
    rp_report_add_table(report, "list", title);
    return report;
}

static rp_error *explain_metrics(rp_browser *b, rp_strings metrics, uint32_t shape)
{
    char number[16];
    const char *selector = number;
    rp_inquiry inquiry = rp_browser_inquiry(b);
    inquiry.question = RP_ASK_EXPLANATION;
    inquiry.options.blocks = metrics;
    snprintf(number, sizeof number, "%" PRIu32, shape);
    if (shape != RP_NONE)
        inquiry.options.filter.shapes = (rp_strings){&selector, 1, 1};
    RP_TRY(rp_browser_ask(b, &inquiry, &b->popup));
    return show(b, "Explanation");
}

/* Evidence that is no metric is from a table. */
static rp_error *show_tables(rp_browser *b, const rp_finding *finding)
{
    rp_section *section = rp_arena_new(&b->popup.arena, 1, sizeof *section);
    rp_table *tables = rp_arena_new(&b->popup.arena, finding->evidence_count + 1, sizeof *tables);
    size_t count = 0;
    RP_NEED(section && tables);
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const char *id = finding->evidence[i].id;
        const rp_table *table = id ? rp_table_with_id(rp_browser_source(b), id) : NULL;
        for (size_t k = 0; table && k < count; k++)
            table = tables[k].id == table->id ? NULL : table;
        if (table && !table->hidden_because)
            tables[count++] = *table;
    }
    if (!count) {
        b->notice = "This finding rests on no metric or table.";
        return NULL;
    }
    RP_TRY(show(b, "Evidence"));
    *section = (rp_section){"evidence", "Evidence", {tables, count, count}};
    b->popup.shown.sections.at = section;
    b->popup.shown.sections.count = 1;
    return NULL;
}

static rp_error *explain_finding(rp_browser *b, const rp_finding *finding)
{
    RP_AUTO(rp_vec_deinit) rp_strings metrics = {0};
    uint32_t shape = RP_NONE;
    for (size_t i = 0; i < finding->evidence_count; i++)
        if (finding->evidence[i].explain) {
            RP_NEED(rp_vec_push(&metrics, finding->evidence[i].key));
            shape = finding->evidence[i].shape;
        }
    return metrics.count ? explain_metrics(b, metrics, shape) : show_tables(b, finding);
}

/* With the columns that a page leaves out, such as a name in full. */
static rp_error *show_row(rp_browser *b, const rp_table *table, const rp_row *row)
{
    rp_report *report = start_list(b, table->title);
    RP_ADD_COLUMNS(report, {"field", "Field", 0}, {"value", "Value", 0});
    for (size_t i = 0; i < table->columns.count; i++) {
        const rp_report_column *column = &table->columns.at[i];
        if (column->flags & (RP_STAND_IN | RP_PAGE_ONLY) || !*column->title)
            continue;
        rp_report_add_row(report, NULL);
        rp_report_text(report, rp_report_printf(report, "%s%s", column->title,
                                                column->flags & RP_NANOSECONDS ? "(ns)" : ""));
        if (row->cells[i].kind == RP_VALUE_FLAG)
            rp_report_text(report, row->cells[i].integer ? "yes" : "no");
        else
            rp_report_value(report, row->cells[i]);
    }
    return show(b, "The row in full");
}

rp_error *rp_browser_explain(rp_browser *b, const rp_stop *stop)
{
    if (stop->finding)
        return explain_finding(b, stop->finding);
    const char *id = stop->row->id;
    return stop->table->show_ids ? explain_metrics(b, (rp_strings){&id, 1, 1}, RP_NONE)
                                 : show_row(b, stop->table, stop->row);
}

rp_error *rp_browser_list_keys(rp_browser *b)
{
    static const char *const keys[][2] = {
        {"1-7, Tab, Left, Right", "Go to another view"},
        {"Up, Down, k, j", "Move by a row"},
        {"PgUp, PgDn, b, Space", "Move by a page"},
        {"Home, End, g, G", "Go to the start, the end"},
        {"[ ]", "Go to the previous, the next table"},
        {"c", "List the view's tables, to go to one"},
        {"Enter", "Choose a kernel; go to an instruction; else as e"},
        {"< >", "Choose the previous, the next kernel"},
        {"a", "Choose all kernels"},
        {"e", "Explain a metric or a finding; show a row in full"},
        {"/", "Search the view"},
        {"n, N", "Go to the next, the previous match"},
        {"t", "Switch between pictures and tables"},
        {"w", "List the warnings"},
        {"?, F1", "List the keys"},
        {"Esc", "Go back; end the search"},
        {"Ctrl-L, Ctrl-Z", "Draw the screen again; suspend"},
        {"q", "Go back; from a view, quit"},
    };
    rp_report *report = start_list(b, "Keys");
    RP_ADD_COLUMNS(report, {"keys", "Keys", 0}, {"action", "Action", 0});
    for (size_t i = 0; i < RP_COUNT(keys); i++) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, keys[i][0]);
        rp_report_text(report, keys[i][1]);
    }
    return show(b, "Help");
}

/* A row for each heading, in their order. */
rp_error *rp_browser_list_contents(rp_browser *b)
{
    rp_report *report = start_list(b, "Contents");
    rp_report_add_column(report, "heading", rp_view_name(b->view), 0);
    RP_EACH (heading, &b->panes[b->view].layout.headings) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, rp_report_printf(report, "%s%s", heading->of_section ? "" : "  ",
                                                heading->text));
    }
    RP_TRY(show(b, "Contents"));
    b->popup_is_contents = true;
    return NULL;
}

rp_error *rp_browser_list_warnings(rp_browser *b)
{
    const rp_warnings *warnings = &rp_browser_source(b)->warnings;
    if (!warnings->list.count) {
        b->notice = "There are no warnings.";
        return NULL;
    }
    rp_report *report = start_list(b, "Warnings");
    RP_ADD_COLUMNS(report, {"code", "Code", 0}, {"message", "Warning", 0});
    RP_EACH (warning, &warnings->list) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, warning->code);
        rp_report_text(report, warning->message);
    }
    return show(b, "Warnings");
}
