/*
 * The route behind the card of a gap, a function or a range: what the GPU waited for in that
 * stretch, and which operators the host spent it in.
 */
#include "serve/call.h"

#include "workspace/explore.h"

#include <stdlib.h>

enum { MOST_OPERATORS = 8 };

/* Its times are on the capture's clock. */
typedef struct {
    const rp_lanes *lanes;
    int64_t from_ns, to_ns;
} stretch;

/* A time in which one GPU ran nothing. */
typedef struct {
    int64_t start_ns, end_ns, device;
    int64_t inside_ns; /* How much of it lies in the stretch. */
    uint32_t work;     /* The slice that ended it, or RP_NONE. */
} idle_time;

static int64_t time_inside(const stretch *s, int64_t start_ns, int64_t end_ns)
{
    return rp_clamp(end_ns, s->from_ns, s->to_ns) - rp_clamp(start_ns, s->from_ns, s->to_ns);
}

static const rp_span *record_of(const stretch *s, const rp_lane *lane, size_t index)
{
    return &s->lanes->capture->tracks[lane->track].at[lane->rows[index]];
}

static bool is_of_gpu(const rp_lane *lane)
{
    return lane->count && (lane->track == RP_DISPATCHES || lane->track == RP_COPIES);
}

static int64_t device_of(const stretch *s, const rp_lane *lane)
{
    return rp_span_place(s->lanes->capture, record_of(s, lane, 0))->device;
}

/* The place that a sweep has reached in one lane. */
typedef struct {
    const rp_lane *lane;
    size_t next;
} cursor;

/* Merges the lanes of one GPU, and gives the idle time that has most of the stretch. */
static idle_time longest_idle(const stretch *s, cursor *cursors, size_t count)
{
    const rp_capture *t = s->lanes->capture;
    idle_time longest = {.work = RP_NONE};
    int64_t busy_until_ns = t->start_ns;
    for (cursor *c = cursors; c < cursors + count; c++)
        if ((c->next = rp_lane_first_from(c->lane, 0, s->from_ns)))
            busy_until_ns =
                rp_clamp(record_of(s, c->lane, c->next - 1)->end_ns, busy_until_ns, INT64_MAX);
    while (busy_until_ns < s->to_ns) {
        cursor *first = NULL;
        for (cursor *c = cursors; c < cursors + count; c++)
            if (c->next < c->lane->count &&
                (!first || c->lane->start_ns[c->next] < first->lane->start_ns[first->next]))
                first = c;
        int64_t end_ns = first ? first->lane->start_ns[first->next] : s->to_ns;
        int64_t inside_ns = time_inside(s, busy_until_ns, end_ns);
        if (inside_ns > longest.inside_ns)
            longest = (idle_time){
                busy_until_ns, end_ns, device_of(s, cursors->lane), inside_ns,
                first ? rp_slice_id(t, first->lane->track, first->lane->rows[first->next])
                      : RP_NONE};
        if (!first)
            break;
        busy_until_ns =
            rp_clamp(record_of(s, first->lane, first->next++)->end_ns, busy_until_ns, INT64_MAX);
    }
    return longest;
}

/* It is 1 where the idle time is just the stretch, and less for what either has beyond the other.
 */
static double fit_of(const stretch *s, idle_time idle)
{
    double both_ns = (double)(idle.end_ns - idle.start_ns) + (double)(s->to_ns - s->from_ns);
    return idle.inside_ns ? (double)idle.inside_ns / (both_ns - (double)idle.inside_ns) : 0;
}

/* Of several GPUs, the stretch is taken to be about the one whose idle time fits it best. */
static rp_error *find_idle(const stretch *s, idle_time *best)
{
    RP_AUTO(rp_free_at) cursor *cursors = rp_array_new(s->lanes->list.count, sizeof *cursors);
    size_t count = 0;
    RP_NEED(cursors);
    RP_EACH (lane, &s->lanes->list)
        if (is_of_gpu(lane))
            cursors[count++].lane = lane;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && device_of(s, cursors[end].lane) == device_of(s, cursors[first].lane))
            end++;
        idle_time idle = longest_idle(s, cursors + first, end - first);
        if (fit_of(s, idle) > fit_of(s, *best))
            *best = idle;
    }
    return NULL;
}

/* The innermost slice of this kind from `slice` outward, or RP_NONE. */
static uint32_t innermost(const rp_capture *t, uint32_t slice, rp_slice_kind kind)
{
    while (slice != RP_NONE && rp_slice_kind_of(t, slice) != kind)
        slice = rp_slice_span(t, slice)->parent;
    return slice;
}

static void add_named(const stretch *s, uint32_t slice, rp_report *report)
{
    rp_report_integer(report, slice == RP_NONE ? RP_UNKNOWN : (int64_t)slice);
    rp_report_text(report, slice == RP_NONE ? NULL : rp_lanes_name(s->lanes, slice));
}

static void add_idle(const stretch *s, idle_time idle, const rp_span *call, rp_report *report)
{
    const rp_capture *t = s->lanes->capture;
    rp_report_add_table(report, "idle", "The longest time that the GPU was idle");
    RP_ADD_COLUMNS(report, {"device", "GPU", 0}, {"time", "Idle", RP_NANOSECONDS},
                   {"queued", "Queued", 0}, {"work_slice", "Its slice", 0},
                   {"work", "Next work", 0}, {"work_kind", "Its kind", 0},
                   {"operator_slice", "Its slice", 0}, {"operator", "Operator", 0});
    if (!idle.inside_ns)
        return;
    rp_report_add_row(report, NULL);
    rp_report_integer(report, idle.device);
    rp_report_integer(report, idle.inside_ns);
    rp_report_flag(report,
                   call && call->end_ns < idle.start_ns + (idle.end_ns - idle.start_ns) / 2);
    add_named(s, idle.work, report);
    rp_report_text(
        report, idle.work == RP_NONE ? NULL : rp_slice_kind_names[rp_slice_kind_of(t, idle.work)]);
    add_named(s, call ? innermost(t, call->parent, RP_SLICE_OPERATOR) : RP_NONE, report);
}

/* The ranges of one name. Times are those in the stretch. */
typedef struct {
    int64_t ns, longest_ns;
    uint32_t count, longest;
} name_total;

static bool fills_stretch(const stretch *s, uint32_t slice)
{
    const rp_span *span = rp_slice_span(s->lanes->capture, slice);
    return span->start_ns <= s->from_ns && span->end_ns >= s->to_ns;
}

/*
 * Adds the thread's outermost ranges of this kind to `totals`, which is by name. One that fills the
 * stretch is the frame around it, and so those inside it count. Returns whether there were any.
 */
static bool add_up(const stretch *s, uint32_t thread, rp_slice_kind kind, name_total *totals)
{
    const rp_capture *t = s->lanes->capture;
    bool has_any = false;
    RP_EACH (range, &t->tracks[RP_RANGES]) {
        uint32_t slice = rp_slice_id(t, RP_RANGES, (size_t)(range - t->tracks[RP_RANGES].at));
        int64_t ns =
            range->start_ns == RP_UNKNOWN ? 0 : time_inside(s, range->start_ns, range->end_ns);
        if (ns <= 0 || range->place != thread || range->what == RP_NONE ||
            rp_slice_kind_of(t, slice) != kind || fills_stretch(s, slice))
            continue;
        uint32_t outer = innermost(t, range->parent, kind);
        if (outer != RP_NONE && !fills_stretch(s, outer))
            continue;
        name_total *total = &totals[range->what];
        total->ns += ns;
        total->count++;
        if (ns > total->longest_ns)
            total->longest_ns = ns, total->longest = slice;
        has_any = true;
    }
    return has_any;
}

/* A trace that has no operators there, such as one of NVTX ranges, gives its ranges. */
static rp_error *add_operators(const stretch *s, uint32_t thread, rp_report *report)
{
    const rp_capture *t = s->lanes->capture;
    size_t names = rp_intern_count(&t->names);
    RP_AUTO(rp_free_at) name_total *totals = rp_array_new(names, sizeof *totals);
    RP_NEED(totals);
    if (!add_up(s, thread, RP_SLICE_OPERATOR, totals))
        add_up(s, thread, RP_SLICE_ANNOTATION, totals);
    rp_report_add_table(report, "operators", "What the host was in");
    RP_ADD_COLUMNS(report, {"slice", "The longest", 0}, {"name", "Name", 0}, {"kind", "Kind", 0},
                   {"count", "Count", 0}, {"time", "Time", RP_NANOSECONDS});
    for (size_t rank = 0; names && rank < MOST_OPERATORS; rank++) {
        name_total *most = totals;
        for (name_total *total = totals; total < totals + names; total++)
            most = total->ns > most->ns ? total : most;
        if (!most->ns)
            break;
        rp_report_add_row(report, NULL);
        add_named(s, most->longest, report);
        rp_report_text(report, rp_slice_kind_names[rp_slice_kind_of(t, most->longest)]);
        rp_report_count(report, most->count);
        rp_report_integer(report, most->ns);
        most->ns = 0;
    }
    return rp_report_check(report);
}

rp_error *rp_route_stretch(rp_question_call *q)
{
    const rp_capture *t = &q->entry->workspace->loaded->capture;
    const rp_arguments *a = &q->arguments;
    rp_viewport view = rp_arguments_viewport(a);
    int64_t slice = a->given[RP_OPT_slice] ? rp_argument_whole(a, RP_OPT_slice) : RP_UNKNOWN;
    if (!rp_capture_has(t, RP_HAS_CLOCK) || !view.to_ns)
        return rp_bad_usage("a stretch needs a timeline, and " RP_OPTION(to_ns));
    if (slice >= rp_slice_count(t))
        return rp_bad_usage("there is no slice %lld", (long long)slice);
    int64_t length_ns = t->end_ns - t->start_ns;
    stretch s = {&q->entry->workspace->loaded->lanes,
                 t->start_ns + rp_clamp(view.from_ns, 0, length_ns),
                 t->start_ns + rp_clamp(view.to_ns, 0, length_ns)};
    idle_time idle = {.work = RP_NONE};
    RP_TRY(find_idle(&s, &idle));
    const rp_span *call =
        idle.work == RP_NONE ? NULL : rp_span_call(t, rp_slice_span(t, idle.work));
    const rp_span *host = slice == RP_UNKNOWN ? call : rp_slice_span(t, (uint32_t)slice);
    rp_report_add_section(&q->report, "stretch", "Stretch");
    add_idle(&s, idle, call, &q->report);
    return add_operators(&s, host ? host->place : RP_NONE, &q->report);
}
