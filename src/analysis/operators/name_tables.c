/* GPU time by operator, module and range. */
#include "analysis/operators/sections.h"

enum { PAGE_ROWS = 10 };

static void draw_operators(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_work_totals *totals = &s->work_totals;
    int64_t rest_ns = totals->window.gpu_ns;
    rp_table *table = rp_report_add_table(report, "gpu_operators", "GPU time by operator");
    size_t count = rp_limit_rows(table, s->options, totals->operators.count, PAGE_ROWS);
    RP_EACH (row, &totals->operators)
        rest_ns -= rp_clamp(row->own_ns, 0, rest_ns);
    double rest_pct = rp_percent(rest_ns, totals->window.gpu_ns);
    if (count && rest_ns)
        table->note =
            rp_report_printf(report,
                             totals->unlaunched_ns > rest_ns / 2
                                 ? "%.1f%% of the GPU time is in no row. Most of that has "
                                   "no launch in the trace."
                                 : "%.1f%% of the GPU time has no operator.",
                             rest_pct);
    RP_ADD_COLUMNS(report, {"operator", "Operator", 0}, {"category", "Category", 0},
                   {"count", "Calls", 0}, {"sum", "Own", RP_NANOSECONDS},
                   {"inclusive", "Inclusive", RP_NANOSECONDS | RP_SAME_UNIT}, {"pct", "Pct", 0});
    for (size_t i = 0; i < count; i++) {
        const rp_named_total *row = &totals->operators.at[i];
        double percent = rp_percent(row->own_ns, totals->window.gpu_ns);
        rp_report_add_row(report, NULL)->percent = percent;
        rp_report_text(report, rp_work_text(&s->work, row->name));
        rp_report_text(report, row->calls ? rp_category_names[row->category] : NULL);
        rp_report_count(report, row->calls);
        rp_report_integer(report, row->own_ns);
        rp_report_integer(report, row->inclusive_ns);
        rp_report_number(report, percent);
    }
}

typedef struct {
    const char *id, *title, *key, *heading;
    const rp_intern *names;
    bool is_nested, has_phases, is_hidden;
} named_layout;

static void draw_named(const rp_timeline_analysis *s, const rp_named_totals *rows,
                       named_layout layout, rp_report *report)
{
    static const char *const titles[] = {"Forward", "Recompute", "Backward"};
    bool is_used[RP_COUNT(titles)] = {0};
    rp_table *table = rp_report_add_table(report, layout.id, layout.title);
    size_t count = rp_limit_rows(table, s->options, rows->count, PAGE_ROWS);
    table->hidden_because = layout.is_hidden ? "" : table->hidden_because;
    RP_EACH (row, rows)
        for (size_t i = 0; i < RP_COUNT(titles); i++)
            is_used[i] |= row->phase_ns[RP_PHASE_FORWARD + i] > 0;
    unsigned of_phase = layout.has_phases ? RP_SAME_UNIT | RP_IF_ANY : RP_DATA_ONLY;
    RP_ADD_COLUMNS(
        report, {layout.key, layout.heading, 0}, {"count", "Launches", RP_DATA_ONLY},
        {"inclusive", layout.is_nested ? "Inclusive" : "GPU time", RP_NANOSECONDS},
        {"own", "Own", RP_NANOSECONDS | (layout.is_nested ? RP_SAME_UNIT : RP_DATA_ONLY)});
    for (size_t i = 0; i < RP_COUNT(titles); i++)
        rp_report_add_column(report, rp_step_phase_names[RP_PHASE_FORWARD + i], titles[i],
                             RP_NANOSECONDS | of_phase);
    rp_report_add_column(report, "pct", "Pct", 0);
    for (const rp_named_total *row = rows->at; count; count--, row++) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, rp_intern_text(layout.names, row->name));
        rp_report_count(report, row->launches);
        rp_report_integer(report, row->inclusive_ns);
        rp_report_integer(report, row->own_ns);
        for (size_t i = 0; i < RP_COUNT(titles); i++)
            rp_report_integer(report,
                              is_used[i] ? row->phase_ns[RP_PHASE_FORWARD + i] : RP_UNKNOWN);
        rp_report_number(report, rp_percent(row->inclusive_ns, s->work_totals.window.gpu_ns));
    }
}

void rp_draw_gpu_operators(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_work_totals *totals = &s->work_totals;
    const rp_intern *names = &s->work.names;
    bool is_training = false;
    RP_EACH (row, &totals->origins)
        is_training |= row->phase_ns[RP_PHASE_BACKWARD] > 0;
    draw_operators(s, report);
    draw_named(s, &totals->origins,
               (named_layout){"forward_operators", "Forward operators, with their backward work",
                              "operator", "Operator", names, false, true, !is_training},
               report);
    draw_named(s, &totals->module_classes,
               (named_layout){"module_classes", "GPU time by class of module", "class", "Class",
                              &totals->class_names, true, is_training, false},
               report);
    draw_named(s, &totals->modules,
               (named_layout){"modules", "GPU time by module", "module", "Module", names, true,
                              is_training, false},
               report);
    draw_named(s, &totals->ranges,
               (named_layout){"gpu_ranges", "GPU time by range", "range", "Range", names, true,
                              false, false},
               report);
}
