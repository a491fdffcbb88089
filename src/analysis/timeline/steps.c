/* Finds a run's steps, from its kernels if it marks none, and sets the cold against the hot. */
#include "analysis/timeline/sections.h"

#include "analysis/operators/autograd.h"
#include "analysis/timeline/period.h"
#include "base/quantile.h"
#include "capture/slices.h"

#include <stdlib.h>

/* A step after the first is cold while it takes this much longer than the median. */
static const double cold_factor = 1.25;

typedef struct {
    rp_u32s places, names; /* Of the stream's kernels; a place is in the window's list. */
    rp_u32s bounds;
} stepping;

static void stepping_deinit(stepping *s)
{
    free(s->places.at);
    free(s->names.at);
    free(s->bounds.at);
}

/* By its number of kernels: a stream of collectives has most time, and one name for all. */
static rp_error *list_busiest_stream(const rp_window *w, stepping *s)
{
    size_t count = rp_intern_count(&w->capture->places), busiest = 0;
    RP_AUTO(rp_free_at) size_t *launches = rp_array_new(count, sizeof *launches);
    RP_NEED(launches);
    RP_EACH (kernel, &w->capture->tracks[RP_DISPATCHES])
        launches[kernel->place] += kernel->start_ns != RP_UNKNOWN && rp_window_has_work(w, kernel);
    for (size_t i = 0; i < count; i++)
        busiest = launches[i] > launches[busiest] ? i : busiest;
    for (uint32_t i = 0; i < w->kernels.count; i++) {
        const rp_span *kernel = rp_window_kernel(w, i);
        if (kernel->place == busiest && rp_window_has_work(w, kernel))
            RP_NEED(rp_vec_push(&s->places, i) &&
                    rp_vec_push(&s->names, rp_span_shape(w->capture, kernel)->kernel));
    }
    return NULL;
}

/* A step runs from the end of the one before, and the first from its first call, to its own end. */
static rp_error *time_steps(const rp_window *w, const stepping *s, rp_step_list *list)
{
    size_t next = s->places.at[s->bounds.at[0]], device_end = rp_window_device_end(w, next);
    const rp_span *first = rp_window_kernel(w, next), *call = rp_span_call(w->capture, first);
    int64_t from_ns = call && call->start_ns < first->start_ns ? call->start_ns : first->start_ns;
    RP_NEED(rp_vec_reserve(list, s->bounds.count));
    for (size_t step = 1; step < s->bounds.count; step++) {
        size_t last = s->places.at[s->bounds.at[step] - 1], before = next;
        int64_t to_ns = rp_clamp(rp_window_kernel(w, last)->end_ns, from_ns, INT64_MAX);
        size_t end =
            s->bounds.at[step] < s->places.count ? s->places.at[s->bounds.at[step]] : device_end;
        int64_t sum_ns = 0;
        for (; next <= last || (next < end && rp_window_kernel(w, next)->start_ns < to_ns); next++)
            sum_ns = rp_add_capped(sum_ns, rp_span_ns(rp_window_kernel(w, next)));
        RP_NEED(rp_vec_push(list, (rp_run_step){from_ns, to_ns, RP_UNKNOWN, RP_UNKNOWN, sum_ns,
                                                (uint32_t)(next - before), (uint32_t)step}));
        from_ns = to_ns;
    }
    return NULL;
}

/* What repeats within one launch of a graph is a layer of a model. */
static bool repeats_in_one_launch(const rp_window *w, const stepping *s)
{
    const rp_span *first = rp_window_kernel(w, s->places.at[s->bounds.at[0]]);
    const rp_span *third = rp_window_kernel(w, s->places.at[s->bounds.at[2]]);
    return first->call != RP_NONE && first->call == third->call;
}

static rp_error *find_sequence(const rp_window *w, rp_steps *steps)
{
    RP_AUTO(stepping_deinit) stepping s = {0};
    RP_TRY(list_busiest_stream(w, &s));
    RP_TRY(
        rp_find_steps(s.names.at, s.names.count, rp_intern_count(&w->capture->kernels), &s.bounds));
    if (!s.bounds.count || repeats_in_one_launch(w, &s))
        return NULL;
    steps->first_family =
        rp_span_shape(w->capture, rp_window_kernel(w, s.places.at[s.bounds.at[0]]))->family;
    return time_steps(w, &s, &steps->list);
}

static int64_t end_of(const rp_run_step *step, bool on_host)
{
    return on_host ? step->host_end_ns : step->end_ns;
}

uint32_t rp_step_of(const rp_steps *steps, const rp_capture *capture, const rp_span *work)
{
    const rp_span *call = rp_span_call(capture, work);
    bool by_launch = steps->source != RP_STEPS_BY_SEQUENCE && call && call->start_ns != RP_UNKNOWN;
    int64_t time_ns = by_launch ? call->start_ns : work->start_ns;
    const rp_run_step *all = steps->list.at;
    size_t count = steps->list.count;
    if (!count)
        return RP_NONE;
    int64_t from_ns = by_launch ? all->host_start_ns : all->start_ns;
    int64_t to_ns = end_of(&all[count - 1], by_launch);
    if (time_ns < from_ns || time_ns >= to_ns)
        return RP_NONE;
    /* Steps are about equally long, so the bounds widen from where that would put the time. */
    double per_ns = (double)count / (double)(to_ns - from_ns);
    size_t low = rp_min((size_t)(int64_t)((double)(time_ns - from_ns) * per_ns), count - 1),
           high = low;
    for (size_t stride = 1; low && end_of(&all[low - 1], by_launch) > time_ns; stride *= 4) {
        high = low - 1;
        low -= rp_min(low, stride);
    }
    for (size_t stride = 1; end_of(&all[high], by_launch) <= time_ns; stride *= 4) {
        low = high + 1;
        high = rp_min(high + stride, count - 1);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of(&all[middle], by_launch) <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

/* `values` has room for `count`. */
static rp_step_group group_steps(const rp_run_step *steps, size_t count, double *values)
{
    static const double fractions[] = {RP_MEDIAN_FRACTION, 0, 1};
    double ns[RP_COUNT(fractions)];
    for (size_t i = 0; i < count; i++)
        values[i] = (double)(steps[i].end_ns - steps[i].start_ns);
    rp_quantiles(values, count, fractions, RP_COUNT(fractions), ns);
    rp_step_group group = {count, ns[0], ns[1], .max_ns = ns[2]};
    for (size_t i = 0; i < count; i++)
        values[i] = steps[i].kernels;
    group.kernels = rp_median(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (double)steps[i].kernel_ns;
    group.kernel_ns = rp_median(values, count);
    return group;
}

/* Slow steps that go on for long are no warming up: the work itself shrinks. */
static rp_error *split_cold_from_hot(rp_steps *steps)
{
    enum { FEW = 3, ONE_IN = 10 };
    const rp_run_step *all = steps->list.at;
    size_t count = steps->list.count, cold = count > 1;
    RP_AUTO(rp_free_at) double *values = rp_array_new(count, sizeof *values);
    RP_NEED(values);
    double median_ns = group_steps(all, count, values).median_ns;
    while (cold + 1 < count &&
           (double)(all[cold].end_ns - all[cold].start_ns) > cold_factor * median_ns)
        cold++;
    steps->drifts = cold > rp_max(FEW, count / ONE_IN);
    cold = steps->drifts ? 1 : cold;
    steps->cold = cold ? group_steps(all, cold, values) : (rp_step_group){0};
    steps->hot = group_steps(all + cold, count - cold, values);
    return NULL;
}

rp_error *rp_compute_steps(rp_timeline_analysis *analysis)
{
    rp_steps *steps = &analysis->steps;
    RP_TRY(rp_find_marked_steps(&analysis->window, analysis->options, steps));
    RP_TRY(steps->list.count || analysis->options->steps ? NULL
                                                         : find_sequence(&analysis->window, steps));
    return steps->list.count ? split_cold_from_hot(steps) : NULL;
}

static const char *name_of_mark(const rp_timeline_analysis *analysis, rp_report *report)
{
    if (analysis->steps.source == RP_STEPS_BY_SEQUENCE)
        return NULL;
    rp_str name = rp_plain_range_name(rp_slice_name(analysis->capture, analysis->steps.mark));
    return rp_report_printf(report, "%.*s", (int)name.size, name.at);
}

static const char *describe_source(const rp_timeline_analysis *analysis, rp_report *report)
{
    const rp_steps *steps = &analysis->steps;
    if (steps->source == RP_STEPS_BY_SEQUENCE)
        return rp_report_printf(
            report,
            "Found from the order of the busiest stream's kernels: a step starts with %.60s.",
            rp_intern_text(&analysis->labels, steps->first_family));
    return rp_report_printf(report, "A step %s %.60s, and lasts until its GPU work is done.",
                            steps->source == RP_STEPS_BY_OPTIMIZER ? "ends with"
                            : steps->source == RP_STEPS_BY_MODULE  ? "starts with a call of"
                                                                   : "starts with a range such as",
                            name_of_mark(analysis, report));
}

static void add_row(rp_report *report, const char *name, const rp_step_group *group,
                    const char *mark)
{
    double cells[] = {group->median_ns, group->min_ns, group->max_ns, group->kernels,
                      group->kernel_ns};
    rp_report_add_row(report, name);
    rp_report_text(report, name);
    rp_report_count(report, group->count);
    for (size_t i = 0; i < RP_COUNT(cells); i++)
        rp_report_amount(report, cells[i]);
    rp_report_text(report, mark);
}

void rp_draw_steps(const rp_timeline_analysis *analysis, rp_report *report)
{
    const rp_steps *steps = &analysis->steps;
    rp_table *table = rp_report_add_table(report, "steps", "The repeating step");
    RP_ADD_COLUMNS(
        report, {"steps", "Steps", 0}, {"count", "Count", 0}, {"median", "Median", RP_NANOSECONDS},
        {"min", "Min", RP_NANOSECONDS | RP_SAME_UNIT},
        {"max", "Max", RP_NANOSECONDS | RP_SAME_UNIT}, {"kernels", "Kernels", 0},
        {"kernel_time", "Kernel time", RP_NANOSECONDS}, {"marked_by", "Marked by", RP_DATA_ONLY});
    if (!steps->list.count) {
        table->hidden_because = "no sequence of kernels repeats";
        return;
    }
    const char *mark = name_of_mark(analysis, report);
    if (steps->cold.count)
        add_row(report, "cold", &steps->cold, mark);
    add_row(report, "hot", &steps->hot, mark);
    table->note = rp_report_printf(
        report, "%s%s", describe_source(analysis, report),
        !steps->cold.count ? ""
        : steps->drifts    ? " Steps go on getting shorter, so they may not do the same work."
        : steps->cold.median_ns > cold_factor * steps->hot.median_ns
            ? " Cold is well above hot, which points to loading, compiling or I/O."
            : " Cold is not far above hot.");
}
