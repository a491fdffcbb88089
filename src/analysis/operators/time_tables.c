/* GPU time by category, precision, phase and step, and the step's use of the peak. */
#include "analysis/operators/sections.h"

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static int compare_times(const void *a, const void *b, void *times_ns)
{
    unsigned left = *(const unsigned *)a, right = *(const unsigned *)b;
    const int64_t *ns = times_ns;
    return ns[left] != ns[right] ? RP_ORDER(ns[right], ns[left]) : RP_ORDER(left, right);
}

static void order_by_time(const int64_t *times_ns, unsigned count, unsigned *order)
{
    for (unsigned i = 0; i < count; i++)
        order[i] = i;
    rp_sort(order, count, sizeof *order, compare_times, (void *)times_ns);
}

static const char *describe_coverage(const rp_timeline_analysis *s, rp_report *report)
{
    static const double least_pct = 0.05;
    const rp_work_totals *totals = &s->work_totals;
    int64_t compute_ns = 0, operator_ns = 0, costed_ns = 0, partial_ns = 0;
    bool has_shapes = false;
    for (rp_category c = 0; c < RP_CATEGORIES; c++) {
        compute_ns =
            rp_add_capped(compute_ns, rp_is_compute(c) ? totals->window.category_ns[c] : 0);
        operator_ns =
            rp_add_capped(operator_ns, rp_is_compute(c) ? totals->costs[c].operator_ns : 0);
        costed_ns = rp_add_capped(costed_ns, rp_is_compute(c) ? totals->costs[c].costed_ns : 0);
        partial_ns = rp_add_capped(partial_ns, rp_is_compute(c) ? totals->costs[c].partial_ns : 0);
    }
    RP_EACH (shape, &s->work.shapes)
        has_shapes |= shape->dims != NULL;
    if (!s->work.calls.count)
        return "The categories are from the kernels' names.";
    if (!has_shapes)
        return "The trace has no shapes, and so no FLOPs or bytes; record_shapes=True records "
               "them.";
    if (!compute_ns)
        return NULL;
    const struct {
        int64_t ns;
        const char *lack;
    } parts[] = {{compute_ns - operator_ns, "no operator"},
                 {operator_ns - costed_ns, "an operator with no formula or no shapes"},
                 {partial_ns, "shapes that hide most of its traffic"}};
    const char *text = "";
    for (size_t i = 0; i < RP_COUNT(parts); i++)
        if (rp_percent(parts[i].ns, compute_ns) >= least_pct)
            text = rp_report_printf(report, "%s%s%.1f%% has %s", text,
                                    *text ? ", " : "Of the compute time, ",
                                    rp_percent(parts[i].ns, compute_ns), parts[i].lack);
    return *text ? rp_report_printf(report, "%s. The rates are of the rest.", text) : NULL;
}

/* Says how much time has an operator only by inference, and how much more could have one. */
static const char *describe_inference(const rp_timeline_analysis *s, const char *note,
                                      rp_report *report)
{
    static const double least_pct = 0.05, least_replayed_pct = 5;
    const rp_work_totals *totals = &s->work_totals;
    double inferred_pct = rp_percent(totals->inferred_ns, totals->window.gpu_ns);
    double replayed_pct = rp_percent(totals->replayed_ns, totals->window.gpu_ns);
    if (inferred_pct >= least_pct)
        note = rp_report_printf(
            report,
            "%s%s%.1f%% of the GPU time has its operators from other launches of the same "
            "kernels.",
            note ? note : "", note ? " " : "", inferred_pct);
    if (replayed_pct >= least_replayed_pct && s->work.calls.count && !s->options->graph_capture)
        note = rp_report_printf(
            report,
            "%s%sGraphs replay %.0f%% of the GPU time. For its operators, give "
            "--graph-capture a trace of the same program without graphs, or of their capture.",
            note ? note : "", note ? " " : "", replayed_pct);
    return note;
}

/* In units of 1e12 a second. A tenth of a category, or less, does not tell its rate. */
static double rate_of(double amount, int64_t counted_ns, int64_t category_ns)
{
    return counted_ns > category_ns / 10 ? amount / 1e3 / (double)counted_ns : NAN;
}

static void add_category(const rp_timeline_analysis *s, rp_category c, rp_report *report)
{
    const rp_work_totals *totals = &s->work_totals;
    const rp_cost_total *cost = &totals->costs[c];
    double percent = rp_percent(totals->window.category_ns[c], totals->window.gpu_ns);
    rp_report_add_row(report, rp_category_names[c])->percent = percent;
    rp_report_text(report, rp_category_names[c]);
    rp_report_count(report, totals->window.launches[c]);
    rp_report_integer(report, totals->window.category_ns[c]);
    rp_report_number(report, percent);
    rp_report_number(report, ratio((double)totals->hot.category_ns[c], (double)s->steps.hot.count));
    rp_report_amount(report, cost->flops_ns ? cost->flops : NAN);
    rp_report_amount(report, cost->bytes_ns ? cost->bytes : NAN);
    rp_report_number(report, rate_of(cost->flops, cost->flops_ns, totals->window.category_ns[c]));
    rp_report_number(report, rate_of(cost->bytes, cost->bytes_ns, totals->window.category_ns[c]));
    rp_report_number(report, cost->roofline_ns ? cost->realistic_ns : NAN);
    rp_report_integer(report, cost->roofline_ns);
    rp_report_integer(report, cost->costed_ns);
    rp_report_integer(report, cost->partial_ns);
}

static void draw_precisions(const rp_timeline_analysis *s, rp_report *report)
{
    enum { CELLS = RP_CATEGORIES * RP_PRECISIONS };
    const rp_work_totals *totals = &s->work_totals;
    int64_t ns[CELLS], whole_ns = 0;
    unsigned order[CELLS];
    for (unsigned i = 0; i < CELLS; i++) {
        ns[i] = rp_uses_matrix_cores(i / RP_PRECISIONS)
                    ? totals->precision_ns[i / RP_PRECISIONS][i % RP_PRECISIONS]
                    : 0;
        whole_ns = rp_add_capped(whole_ns, ns[i]);
    }
    order_by_time(ns, CELLS, order);
    rp_report_add_table(report, "precisions", "Matrix work by precision")->hidden_because =
        whole_ns ? NULL : "";
    RP_ADD_COLUMNS(report, {"category", "Category", 0}, {"precision", "Precision", 0},
                   {"sum", "GPU time", RP_NANOSECONDS}, {"pct", "Pct", 0});
    for (size_t i = 0; i < CELLS && ns[order[i]]; i++) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, rp_category_names[order[i] / RP_PRECISIONS]);
        rp_report_text(report, rp_precision_names[order[i] % RP_PRECISIONS]);
        rp_report_integer(report, ns[order[i]]);
        rp_report_number(report, rp_percent(ns[order[i]], totals->window.gpu_ns));
    }
}

void rp_draw_categories(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_time_total *all = &s->work_totals.window;
    unsigned order[RP_CATEGORIES];
    order_by_time(all->category_ns, RP_CATEGORIES, order);
    rp_table *table = rp_report_add_table(report, "categories", "GPU time by category");
    table->hidden_because = all->gpu_ns ? NULL : "";
    table->note = describe_inference(s, describe_coverage(s, report), report);
    RP_ADD_COLUMNS(
        report, {"category", "Category", 0}, {"count", "Launches", 0},
        {"sum", "GPU time", RP_NANOSECONDS}, {"pct", "Pct", 0},
        {"per_step", "A hot step",
         RP_NANOSECONDS |
             (s->steps.list.count && s->work_totals.hot.gpu_ns != all->gpu_ns ? 0 : RP_DATA_ONLY)},
        {"flops", "FLOPs", RP_DATA_ONLY}, {"bytes", "Bytes", RP_DATA_ONLY},
        {"tflops", "TFLOP/s", RP_IF_ANY}, {"tb_per_s", "TB/s", RP_IF_ANY},
        {"realistic", "Realistic", RP_NANOSECONDS | RP_DATA_ONLY},
        {"on_roofline", "On the roofline", RP_NANOSECONDS | RP_DATA_ONLY},
        {"with_formula", "With FLOPs or bytes", RP_NANOSECONDS | RP_DATA_ONLY},
        {"partial", "With a part of its bytes", RP_NANOSECONDS | RP_DATA_ONLY});
    for (size_t i = 0; i < RP_CATEGORIES; i++)
        if (all->launches[order[i]])
            add_category(s, order[i], report);
    draw_precisions(s, report);
    if (s->options->graph_capture && !s->work.replays)
        rp_warn(&report->warnings, "no_effect",
                "--graph-capture has no effect: the trace replays no graph");
    if (s->work.unmatched_replays)
        rp_warn(
            &report->warnings, "unmatched_replays",
            "%zu of %zu replays fit nothing in the trace of --graph-capture, and have no operators",
            s->work.unmatched_replays, s->work.replays);
}

static int64_t phase_ns(const rp_time_total *total, rp_step_phase phase, bool only_matrix)
{
    int64_t sum_ns = 0;
    for (rp_category c = 0; c < RP_CATEGORIES; c++)
        sum_ns = rp_add_capped(
            sum_ns, !only_matrix || rp_uses_matrix_cores(c) ? total->phase_ns[phase][c] : 0);
    return sum_ns;
}

static bool has_phases(const rp_time_total *total)
{
    return phase_ns(total, RP_PHASE_UNKNOWN, false) < total->gpu_ns;
}

/* The hot steps follow each other, and so take the time from the first's start to the last's end.
 */
static void draw_phase_table(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_time_total *all = &s->work_totals.window;
    const rp_time_total *shown = s->steps.list.count ? &s->work_totals.hot : all;
    double steps = s->steps.list.count ? (double)s->steps.hot.count : 1;
    rp_table *table = rp_report_add_table(report, "phases",
                                          s->steps.list.count ? "GPU time of a hot step, by phase"
                                                              : "GPU time by phase");
    bool is_training =
        phase_ns(all, RP_PHASE_BACKWARD, false) || phase_ns(all, RP_PHASE_OPTIMIZER, false);
    table->hidden_because = is_training ? NULL : "";
    if (s->steps.list.count)
        table->note =
            rp_report_printf(report,
                             "The mean of %zu step%s, which take%s %.2f ms and launch%s %.2f ms of "
                             "GPU work, over all streams.",
                             s->steps.hot.count, rp_plural(s->steps.hot.count),
                             steps > 1 ? "" : "s", rp_hot_duration_ns(&s->steps) / steps / 1e6,
                             steps > 1 ? "" : "es", (double)shown->gpu_ns / steps / 1e6);
    RP_ADD_COLUMNS(report, {"phase", "Phase", 0},
                   {"sum", "In the window", RP_NANOSECONDS | RP_DATA_ONLY},
                   {"per_step", "GPU time", RP_NANOSECONDS}, {"pct", "Pct", 0},
                   {"matrix", "Matrix", RP_NANOSECONDS | RP_SAME_UNIT},
                   {"other_compute", "Other compute", RP_NANOSECONDS | RP_SAME_UNIT},
                   {"communication", "Communication", RP_NANOSECONDS | RP_SAME_UNIT},
                   {"copy", "Copy", RP_NANOSECONDS | RP_SAME_UNIT});
    for (unsigned i = 1; has_phases(all) && i <= RP_PHASES; i++) {
        rp_step_phase phase = i % RP_PHASES;
        double ns = (double)phase_ns(shown, phase, false),
               matrix_ns = (double)phase_ns(shown, phase, true);
        double sent_ns = (double)shown->phase_ns[phase][RP_CATEGORY_COMMUNICATION];
        double copy_ns = (double)shown->phase_ns[phase][RP_CATEGORY_COPY];
        double parts[] = {matrix_ns, ns - matrix_ns - sent_ns - copy_ns, sent_ns, copy_ns};
        if (!phase_ns(all, phase, false))
            continue;
        rp_report_add_row(report, phase ? rp_step_phase_names[phase] : "none");
        rp_report_text(report, phase ? rp_step_phase_names[phase] : "no phase");
        rp_report_integer(report, phase_ns(all, phase, false));
        rp_report_number(report, ns / steps);
        rp_report_number(report, 100 * ratio(ns, (double)shown->gpu_ns));
        for (size_t part = 0; part < RP_COUNT(parts); part++)
            rp_report_number(report, parts[part] / steps);
    }
}

static void draw_step_times(const rp_timeline_analysis *s, rp_report *report)
{
    static const char *const titles[RP_PHASES] = {NULL, "Forward", "Recompute", "Backward",
                                                  "Optimizer"};
    const rp_work_totals *totals = &s->work_totals;
    rp_table *table = rp_report_add_table(report, "step_times", "Each step");
    rp_limit_rows(table, s->options, s->steps.list.count, 5);
    table->hidden_because = s->steps.list.count > 1 && s->steps.source ? NULL : "";
    RP_ADD_COLUMNS(report, {"step", "Step", 0}, {"duration", "Time", RP_NANOSECONDS},
                   {"sum", "GPU time", RP_NANOSECONDS | RP_SAME_UNIT});
    for (rp_step_phase phase = RP_PHASE_FORWARD; phase < RP_PHASES; phase++)
        rp_report_add_column(report, rp_step_phase_names[phase], titles[phase],
                             RP_NANOSECONDS | RP_SAME_UNIT | RP_IF_ANY);
    rp_report_add_column(report, "mfu_pct", "MFU %", RP_IF_ANY);
    for (rp_category c = 0; c < RP_CATEGORIES; c++) {
        const char *key = rp_report_printf(report, "%s_time", rp_category_names[c]);
        rp_report_add_column(report, key, key, RP_NANOSECONDS | RP_DATA_ONLY);
    }
    for (size_t i = 0; i < totals->steps.count; i++) {
        const rp_run_step *step = &s->steps.list.at[i];
        const rp_time_total *total = &totals->steps.at[i];
        rp_report_add_row(report, NULL);
        rp_report_integer(report, step->number);
        rp_report_integer(report, step->end_ns - step->start_ns);
        rp_report_integer(report, total->gpu_ns);
        for (rp_step_phase phase = RP_PHASE_FORWARD; phase < RP_PHASES; phase++)
            rp_report_integer(report, phase_ns(&totals->window, phase, false)
                                          ? phase_ns(total, phase, false)
                                          : RP_UNKNOWN);
        rp_report_number(
            report,
            rp_model_utilisation(total, (double)(step->end_ns - step->start_ns), totals->devices));
        for (rp_category c = 0; c < RP_CATEGORIES; c++)
            rp_report_integer(report, total->category_ns[c]);
    }
}

/* The length of the hot steps together, or with no steps that of the window. */
static double steady_duration_ns(const rp_timeline_analysis *s)
{
    return s->steps.list.count ? rp_hot_duration_ns(&s->steps)
                               : rp_amount(rp_between(s->window.start_ns, s->window.end_ns));
}

static void draw_model_flops(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_work_totals *totals = &s->work_totals;
    bool has_steps = s->steps.list.count;
    const rp_time_total *hot = has_steps ? &totals->hot : &totals->window;
    double duration_ns = steady_duration_ns(s);
    double steps = has_steps ? (double)s->steps.hot.count : 1;
    double mfu = rp_model_utilisation(hot, duration_ns, totals->devices);
    double flops = rp_model_flops(hot);
    rp_table *table =
        rp_start_figures(report, "model_flops",
                         has_steps ? "Model FLOPs of a hot step" : "Model FLOPs of the window");
    table->hidden_because = hot->model_flops > 0 ? NULL : "";
    table->note =
        isnan(mfu) && hot->model_ns
            ? rp_report_printf(
                  report, "Only %.0f%% of the matrix products' time has both FLOPs and a peak.",
                  rp_percent(hot->with_peak_ns, hot->model_ns))
            : "MFU is the matrix products of the forward and backward passes, against the peak for "
              "their type.";
    rp_add_figure(report, "step", has_steps ? "Mean step" : "Window",
                  round(ratio(duration_ns, steps)), "ns");
    rp_add_ratio(report, "flops", "Model FLOPs", ratio(flops, steps) / 1e9, "GFLOP");
    rp_add_ratio(report, "rate", "For each GPU",
                 ratio(flops / 1e3, duration_ns * (double)totals->devices), "TFLOP/s");
    rp_add_ratio(report, "mfu", "Model FLOPs utilisation", mfu, "pct");
    if (hot->recompute_peak_ns > 0)
        rp_add_ratio(report, "hfu", "With recomputation",
                     mfu * (1 + ratio(hot->recompute_peak_ns, hot->model_peak_ns)), "pct");
}

void rp_draw_phases(const rp_timeline_analysis *s, rp_report *report)
{
    draw_phase_table(s, report);
    draw_step_times(s, report);
    draw_model_flops(s, report);
}

void rp_draw_overview(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_work_totals *totals = &s->work_totals;
    const rp_device *gpu =
        s->uses.count ? rp_capture_find_device(s->capture, s->uses.at->device) : NULL;
    bool has_steps = s->steps.list.count;
    double window_ns = rp_amount(rp_between(s->window.start_ns, s->window.end_ns));
    rp_report_add_table(report, "overview", has_steps ? "The step" : "The window");
    RP_ADD_COLUMNS(report, {"model", "GPU", RP_IF_ANY},
                   {"devices", "GPUs", s->uses.count > 1 ? 0 : RP_DATA_ONLY},
                   {"window", "Window", RP_NANOSECONDS}, {"busy_pct", "Busy %", 0},
                   {"steps", "Steps", RP_IF_ANY}, {"step", "Hot step", RP_NANOSECONDS | RP_IF_ANY},
                   {"step_kernels", "Its kernels", RP_IF_ANY}, {"mfu_pct", "MFU %", RP_IF_ANY});
    rp_report_add_row(report, NULL);
    rp_report_text(report, gpu ? rp_capture_text(s->capture, gpu->name) : NULL);
    rp_report_count(report, s->uses.count);
    rp_report_amount(report, window_ns);
    rp_report_number(report, 100 * ratio(rp_mean_use_ns(s, RP_BUSY), window_ns));
    rp_report_amount(report, has_steps ? (double)s->steps.list.count : NAN);
    rp_report_amount(report, has_steps ? round(s->steps.hot.median_ns) : NAN);
    rp_report_amount(report, has_steps ? round(s->steps.hot.kernels) : NAN);
    rp_report_number(report, rp_model_utilisation(has_steps ? &totals->hot : &totals->window,
                                                  steady_duration_ns(s), totals->devices));
}
