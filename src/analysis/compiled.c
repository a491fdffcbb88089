#include "analysis/compiled.h"

enum { PAGE_ROWS = 30, MOST_COLUMNS = 256 };

static void add_column(rp_report *report, const char *key, unsigned flags)
{
    RP_AUTO(rp_buf_deinit) rp_buf title = {0};
    rp_buf_replace(&title, key, "_", " ");
    if (title.size)
        *title.at = rp_upper(*title.at);
    /* A row's own id goes under "id". */
    rp_report_add_column(report, rp_equal(key, "id") ? "id_2" : key, rp_buf_text(&title), flags);
    report->failed |= title.failed;
}

static void add_list(const rp_compile_list *list, size_t page_rows, rp_report *report)
{
    size_t width = rp_min(rp_intern_count(&list->columns), MOST_COLUMNS), next = 0;
    rp_table *table = rp_report_add_table(report, rp_report_printf(report, "compiled_%s", list->id),
                                          list->title ? list->title : list->id);
    table->page_rows = page_rows;
    table->hidden_because = list->title && list->rows ? NULL : "";
    for (size_t i = 0; i < width; i++)
        add_column(report, rp_intern_text(&list->columns, i),
                   list->leading && i >= list->leading ? RP_DATA_ONLY : 0);
    if (width < rp_intern_count(&list->columns))
        rp_warn(&report->warnings, "too_wide", "only the first %zu columns of %s are kept", width,
                list->id);
    for (uint32_t row = 0; row < list->rows; row++) {
        rp_value cells[MOST_COLUMNS] = {0};
        for (; next < list->cells.count && list->cells.at[next].row == row; next++)
            if (list->cells.at[next].column < width)
                cells[list->cells.at[next].column] = list->cells.at[next].value;
        rp_report_add_row(report, NULL);
        for (size_t i = 0; i < width; i++)
            rp_report_value(report, cells[i]);
    }
}

static void add_contents(const rp_compiled *compiled, rp_report *report)
{
    rp_report_add_table(report, "compile_lists", "More in the report")->note =
        "Nothing here is measured, and a \"dynamic\" count is the compiler's estimate. "
        "--output-format json or csv has these tables.";
    RP_ADD_COLUMNS(report, {"table", "Table", 0}, {"count", "Rows", 0});
    rp_report_add_row(report, NULL);
    rp_report_text(report, "compile_facts");
    rp_report_count(report, compiled->facts.count);
    RP_EACH (list, &compiled->lists)
        if (!list->title) {
            rp_report_add_row(report, NULL);
            rp_report_text(report, rp_report_printf(report, "compiled_%s", list->id));
            rp_report_count(report, list->rows);
        }
}

rp_error *rp_section_compiled(const rp_compiled *compiled, const rp_options *options,
                              rp_report *report)
{
    rp_report_add_section(report, "compile", "Compile report");
    RP_EACH (list, &compiled->lists)
        add_list(list, options->most_rows ? options->most_rows : PAGE_ROWS, report);
    rp_report_add_table(report, "compile_facts", "Static facts")->hidden_because = "";
    RP_ADD_COLUMNS(report, {"kernel", "Kernel", 0}, {"name", "Fact", 0}, {"value", "Value", 0});
    RP_EACH (fact, &compiled->facts) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, fact->kernel);
        rp_report_text(report, fact->name);
        rp_report_value(report, fact->value);
    }
    add_contents(compiled, report);
    return rp_report_check(report);
}
