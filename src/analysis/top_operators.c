/* The time of the launches of each path of operators, where `profile` marked them. */
#include "analysis/sections.h"

#include <math.h>

typedef struct {
    uint32_t path;
    size_t count;
    double sum_ns;
} operator_total;

static int by_time(const void *a, const void *b, void *unused)
{
    (void)unused;
    const operator_total *x = a, *y = b;
    if (isnan(x->sum_ns) != isnan(y->sum_ns))
        return isnan(x->sum_ns) ? 1 : -1;
    return x->sum_ns > y->sum_ns ? -1 : x->sum_ns < y->sum_ns ? 1 : RP_ORDER(x->path, y->path);
}

rp_error *rp_table_top_operators(const rp_capture *capture, size_t page_rows, rp_report *report)
{
    const rp_dispatches *dispatches = &capture->dispatches;
    size_t count = (size_t)rp_intern_count(&dispatches->operators) + 1;
    if (!dispatches->operator_of)
        return NULL;
    RP_AUTO(rp_free_at) operator_total *totals = rp_array_new(count, sizeof *totals);
    RP_NEED(totals);
    RP_EACH (row, &capture->selection.rows) {
        uint32_t path = dispatches->operator_of[*row];
        totals[path] = (operator_total){path, totals[path].count + 1,
                                        totals[path].sum_ns + dispatches->duration_ns[*row]};
    }
    rp_sort(totals, count, sizeof *totals, by_time, NULL);
    rp_table *table = rp_report_add_table(report, "marked_operators", "Operators");
    table->page_rows = page_rows;
    table->note = "--torch-operator and --triton-operator keep the launches of some.";
    RP_ADD_COLUMNS(report, {"count", "Count", 0}, {"sum", "Sum", RP_NANOSECONDS},
                   {"operators", "Operators, outermost first", 0});
    for (const operator_total *total = totals; total && total < totals + count; total++) {
        if (!total->count)
            continue;
        rp_report_add_row(report, NULL);
        rp_report_count(report, total->count);
        rp_report_number(report, total->sum_ns);
        rp_report_text(report, total->path ? rp_intern_text(&dispatches->operators, total->path - 1)
                                           : NULL);
    }
    return NULL;
}
