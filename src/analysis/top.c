/* Panel 0: where the time went, by kernel, by launch shape and by dispatch. */
#include "analysis/sections.h"

#include "analysis/labels.h"

#include <math.h>

enum { DEFAULT_ROWS = 10 };

typedef struct {
    const rp_selection *selection;
    const rp_capture *capture;
    const rp_options *options;
    rp_report *report;
    rp_intern labels, brief_labels;
    size_t page_rows; /* 0 for all. */
} top;

static void top_deinit(top *t)
{
    rp_intern_deinit(&t->labels);
    rp_intern_deinit(&t->brief_labels);
}

static uint32_t kernel_of(const top *t, const rp_total *total)
{
    return rp_total_shape(t->capture, total)->family;
}

static void add_name_columns(const top *t)
{
    rp_report_add_column(t->report, "metric", "Recorded name", RP_DATA_ONLY);
    rp_report_add_column(t->report, "label", "Kernel", 0);
    rp_report_add_column(t->report, "brief", "Brief label", RP_STAND_IN);
}

static void add_names(const top *t, uint32_t kernel)
{
    rp_report_text(t->report, rp_intern_text(rp_kernel_names(t->capture), kernel));
    rp_report_text(t->report, rp_intern_text(&t->labels, kernel));
    rp_report_text(t->report, rp_intern_text(&t->brief_labels, kernel));
}

/* A page shows the first few of a ranking. Data has all of it, unless the user set a limit. */
static size_t start_ranking(const top *t, const char *id, const char *title, size_t count,
                            rp_table **table)
{
    *table = rp_report_add_table(t->report, id, title);
    (*table)->total_rows = count;
    (*table)->page_rows = t->page_rows;
    rp_report_add_column(t->report, "index", "#", 0);
    add_name_columns(t);
    return t->options->most_rows ? rp_min(count, t->options->most_rows) : count;
}

static rp_row *start_ranked_row(const top *t, size_t rank, const rp_total *total)
{
    uint32_t kernel = kernel_of(t, total);
    rp_row *row = rp_report_add_row(t->report, NULL);
    rp_report_count(t->report, rank);
    add_names(t, kernel);
    return row;
}

static void add_selected(const top *t, const rp_total *total)
{
    const rp_filter *filter = &t->options->filter;
    rp_report_flag(t->report,
                   (filter->kernels.count || filter->shapes.count) && total->selected_count);
}

static void add_kernels(const top *t)
{
    rp_report *report = t->report;
    const rp_totals *kernels = &t->selection->kernels;
    double all_ns = 0;
    RP_EACH (total, &kernels->ranked)
        all_ns += isnan(total->sum_ns) ? 0 : total->sum_ns;
    rp_table *table;
    size_t count = start_ranking(t, "0.1", "Top Kernels", kernels->ranked.count, &table);
    if (rp_capture_has(t->capture, RP_HAS_COUNTERS))
        table->note = "Times are from counter runs, which serialise dispatches.";
    rp_report_add_column(report, "count", "Count", 0);
    rp_report_add_column(report, "sum", "Sum", RP_NANOSECONDS);
    rp_report_add_column(report, "mean", "Mean", RP_NANOSECONDS);
    rp_report_add_column(report, "median", "Median", RP_NANOSECONDS);
    rp_report_add_column(report, "pct", "Pct", 0);
    rp_report_add_column(report, "selected", "Selected", RP_IF_ANY);
    for (size_t rank = 0; rank < count; rank++) {
        const rp_total *total = &kernels->ranked.at[rank];
        double percent = total->sum_ns / all_ns * 100;
        start_ranked_row(t, rank, total)->percent = percent;
        rp_report_count(report, total->count);
        rp_report_number(report, total->sum_ns);
        rp_report_number(report, total->mean_ns);
        rp_report_number(report, total->median_ns);
        rp_report_number(report, percent);
        add_selected(t, total);
    }
}

static void add_dispatches(const top *t)
{
    rp_report *report = t->report;
    const rp_capture *capture = t->capture;
    const rp_u32s *rows = &t->selection->listed;
    rp_report_add_table(report, "0.2", "Dispatch List")->total_rows = rows->count;
    rp_report_add_column(report, "dispatch_id", "Dispatch_ID", 0);
    add_name_columns(t);
    rp_report_add_column(report, "gpu_id", "GPU_ID", 0);
    rp_report_add_column(report, "rank", "Rank", RP_IF_ANY);
    rp_report_add_column(report, "duration", "Duration", RP_NANOSECONDS);
    for (size_t i = 0; i < rows->count && (!t->page_rows || i < t->page_rows); i++) {
        uint32_t row = rows->at[i];
        rp_report_add_row(report, NULL);
        rp_report_integer(report, rp_dispatch_id(capture, row));
        add_names(t, rp_span_shape(capture, rp_dispatch(capture, row))->family);
        rp_report_integer(report, rp_span_place(capture, rp_dispatch(capture, row))->device);
        rp_report_text(report, capture->ranks.count
                                   ? capture->ranks.at[capture->counters.launches[row].rank]
                                   : NULL);
        rp_report_number(report, rp_dispatch_ns(capture, row));
    }
}

static void add_shapes(const top *t, bool in_full)
{
    rp_report *report = t->report;
    const rp_selection *selection = t->selection;
    bool tells_more = in_full || t->options->filter.shapes.count ||
                      selection->shapes.ranked.count > selection->kernels.ranked.count;
    RP_EACH (total, &selection->shapes.ranked)
        tells_more |= !isnan(total->fast_ns);
    rp_table *table;
    size_t count =
        start_ranking(t, "shapes", "Launch Shapes", selection->shapes.ranked.count, &table);
    table->hidden_because = tells_more ? NULL : "";
    table->note = rp_capture_has(t->capture, RP_HAS_METRICS)
                      ? "A metric averages over all selected shapes; --shape N keeps one."
                      : "--shape N keeps one.";
    rp_report_add_column(report, "threads", "Threads", 0);
    rp_report_add_column(report, "workgroups", "Workgroups", 0);
    rp_report_add_column(report, "workgroup_size", "Threads a workgroup", RP_DATA_ONLY);
    rp_report_add_column(report, "lds_bytes", "LDS(B)", 0);
    rp_report_add_column(report, "count", "Count", 0);
    rp_report_add_column(report, "sum", "Sum", RP_NANOSECONDS | RP_DATA_ONLY);
    rp_report_add_column(report, "mean", "Mean", RP_NANOSECONDS);
    rp_report_add_column(report, "fast", "Fast mode", RP_NANOSECONDS | RP_IF_ANY);
    rp_report_add_column(report, "slow", "Slow mode", RP_NANOSECONDS | RP_IF_ANY);
    rp_report_add_column(report, "selected", "Selected", RP_IF_ANY);
    for (size_t rank = 0; rank < count; rank++) {
        const rp_total *total = &selection->shapes.ranked.at[rank];
        const rp_shape *shape = rp_total_shape(t->capture, total);
        double threads = rp_shape_field(shape, RP_GRID), size = rp_shape_field(shape, RP_WORKGROUP);
        start_ranked_row(t, rank, total)->doubtful = !isnan(total->fast_ns);
        rp_report_amount(report, threads);
        rp_report_amount(report, ceil(threads / size));
        rp_report_amount(report, size);
        rp_report_amount(report, rp_amount(shape->shared_bytes));
        rp_report_count(report, total->count);
        rp_report_number(report, total->sum_ns);
        rp_report_number(report, total->mean_ns);
        rp_report_number(report, total->fast_ns);
        rp_report_number(report, total->slow_ns);
        add_selected(t, total);
    }
}

static void warn_of_two_modes(const top *t)
{
    const rp_totals *shapes = &t->selection->shapes;
    const rp_total *first = NULL;
    size_t count = 0;
    RP_EACH (total, &shapes->ranked)
        if (total->selected_count && !isnan(total->fast_ns) && !count++)
            first = total;
    if (first)
        rp_warn(&t->report->warnings, "multi_modal",
                "the times of %zu launch shape%s fall into separate clusters, which an average "
                "describes badly: shape %td, of \"%.60s\", takes about %.0f ns or about %.0f ns. "
                "--list-stats shows each dispatch, and -d selects some",
                count, rp_plural(count), first - shapes->ranked.at,
                rp_intern_text(&t->brief_labels, kernel_of(t, first)), first->fast_ns,
                first->slow_ns);
}

rp_error *rp_section_top(const rp_selection *selection, const rp_options *options, bool in_full,
                         rp_report *report)
{
    RP_AUTO(top_deinit) top t = {selection, selection->capture, options, .report = report};
    t.page_rows = options->most_rows ? options->most_rows : in_full ? 0 : DEFAULT_ROWS;
    RP_TRY(rp_both_labels_init(&t.labels, &t.brief_labels, rp_kernel_names(t.capture), options));
    rp_report_add_section(report, "0", "Top Stats");
    add_kernels(&t);
    add_dispatches(&t);
    add_shapes(&t, in_full);
    RP_TRY(rp_table_top_operators(selection, t.page_rows, report));
    warn_of_two_modes(&t);
    RP_EACH (total, &selection->kernels.ranked) {
        uint32_t kernel = kernel_of(&t, total);
        rp_list_full_name(report, rp_intern_text(&t.brief_labels, kernel),
                          rp_intern_text(rp_kernel_names(t.capture), kernel));
    }
    return rp_report_check(report);
}

void rp_headline_selection(const rp_selection *selection, const rp_options *options,
                           bool has_metrics, rp_report *report)
{
    RP_AUTO(rp_buf_deinit) rp_buf line = {0};
    const rp_strings *ranks = &selection->capture->ranks;
    size_t kernels = 0, rows = selection->rows.count;
    RP_EACH (total, &selection->kernels.ranked)
        kernels += total->selected_count > 0;
    if (!rp_filter_is_empty(&options->filter))
        rp_buf_printf(&line, "Selected %zu of ", rows);
    rp_buf_printf(&line, "%zu dispatch%s, of %zu kernel%s", selection->candidate_count,
                  selection->candidate_count == 1 ? "" : "es", kernels, rp_plural(kernels));
    if (options->filter.kernels.count && kernels <= DEFAULT_ROWS) {
        const char *before = " (#";
        RP_EACH (total, &selection->kernels.ranked)
            if (total->selected_count) {
                rp_buf_printf(&line, "%s%td", before, total - selection->kernels.ranked.at);
                before = ", #";
            }
        rp_buf_char(&line, ')');
    }
    if (ranks->count)
        rp_buf_printf(&line, ", in %zu rank%s", ranks->count, rp_plural(ranks->count));
    if (!has_metrics)
        rp_buf_put(&line, "; the figures of the whole run count all");
    else
        rp_buf_printf(&line, "; %s averages%s", options->mean ? "mean" : "pooled",
                      options->no_errata ? ", no errata" : "");
    rp_report_add_headline(report, rp_buf_text(&line));
    report->failed |= line.failed;
}
