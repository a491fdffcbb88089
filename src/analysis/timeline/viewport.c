/* What a stretch of the lanes looks like at a given width. */
#include "analysis/timeline/lanes.h"

#include "analysis/timeline/window.h"
#include "capture/slices.h"

enum { SHADES = 4 }; /* Neighbouring runs that are busy and selected to the same quarter merge. */

typedef struct {
    const rp_lanes *lanes;
    const rp_lane *lane;
    int64_t from_ns, to_ns, pixel_ns; /* On the timeline's clock. */
    rp_report *report;
    const int64_t *selected_ns; /* The lane's sums of rp_marks, or NULL. */
} painter;

static const rp_span *span_at(const painter *p, size_t place)
{
    return &p->lanes->capture->tracks[p->lane->track].at[p->lane->rows[place]];
}

static int64_t length_at(const rp_lane *lane, size_t place)
{
    return lane->busy_ns[place + 1] - lane->busy_ns[place];
}

static int64_t end_at(const rp_lane *lane, size_t place)
{
    return lane->start_ns[place] + length_at(lane, place);
}

const char *rp_cut_name(const char *name, rp_report *report)
{
    enum { LONGEST_NAME = 200 };
    int size = name ? (int)strnlen(name, LONGEST_NAME) : 0;
    while (size && (name[size] & 0xc0) == 0x80)
        size--;
    return name && name[size] ? rp_report_printf(report, "%.*s...", size, name) : name;
}

static void add_details(const painter *p, const rp_span *span)
{
    rp_report *report = p->report;
    const rp_capture *t = p->lanes->capture;
    rp_track track = p->lane->track;
    uint32_t slice = rp_slice_id(t, track, (size_t)(span - t->tracks[track].at));
    const rp_span *call = track <= RP_COPIES ? rp_span_call(t, span) : NULL;
    uint32_t call_lane = call ? p->lanes->lane_of_call[span->call] : RP_NONE;
    rp_report_text(report, rp_cut_name(rp_lanes_name(p->lanes, slice), report));
    rp_report_integer(report, track == RP_DISPATCHES ? rp_dispatch_id(t, slice) : RP_UNKNOWN);
    rp_report_integer(report, track == RP_COPIES ? rp_copy_bytes(t, span) : RP_UNKNOWN);
    rp_report_integer(report, call_lane == RP_NONE ? RP_UNKNOWN : call_lane);
    rp_report_integer(report,
                      call && call_lane != RP_NONE ? call->start_ns - t->start_ns : RP_UNKNOWN);
    rp_report_count(report, slice);
}

static double busy_pct(const rp_lane *lane, size_t first, size_t end)
{
    int64_t span_ns = end_at(lane, end - 1) - lane->start_ns[first];
    return span_ns ? 100 * (double)(lane->busy_ns[end] - lane->busy_ns[first]) / (double)span_ns
                   : 100;
}

/* The share of the records' time that is selected. It is over 0 if any of them is. */
static double selected_pct(const painter *p, size_t first, size_t end)
{
    if (!p->selected_ns)
        return NAN;
    double all_ns = (double)(p->lane->busy_ns[end] - p->lane->busy_ns[first]);
    return fmin(100 * (double)(p->selected_ns[end] - p->selected_ns[first]) / fmax(all_ns, 1), 100);
}

static void add_span(const painter *p, size_t first, size_t end)
{
    rp_report *report = p->report;
    int64_t origin_ns = p->lanes->capture->start_ns;
    if (first == end)
        return;
    rp_report_add_row(report, NULL);
    rp_report_count(report, (size_t)(p->lane - p->lanes->list.at));
    rp_report_integer(report, p->lane->start_ns[first] - origin_ns);
    rp_report_integer(report, end_at(p->lane, end - 1) - origin_ns);
    rp_report_count(report, end - first);
    rp_report_amount(report, ceil(busy_pct(p->lane, first, end)));
    rp_report_amount(report, ceil(selected_pct(p, first, end)));
    if (end - first == 1)
        add_details(p, span_at(p, first));
}

static int shade_of(const painter *p, size_t first, size_t end)
{
    int busy = (int)fmin(busy_pct(p->lane, first, end) * SHADES / 100, SHADES - 1);
    return busy + SHADES * (int)ceil(fmax(selected_pct(p, first, end), 0) * SHADES / 100);
}

/* `run` up to `at` are crowded records that wait to be added as one span. */
static void add_spans(const painter *p)
{
    const rp_lane *lane = p->lane;
    size_t at = rp_lane_first_from(lane, 0, p->from_ns);
    at -= at && end_at(lane, at - 1) > p->from_ns;
    size_t run = at;
    for (int shade = 0; at < lane->count && lane->start_ns[at] < p->to_ns;) {
        int64_t into_ns = lane->start_ns[at] - p->from_ns;
        int64_t edge_ns =
            into_ns < 0 ? p->from_ns
                        : rp_add_capped(lane->start_ns[at] - into_ns % p->pixel_ns, p->pixel_ns);
        size_t end = rp_lane_first_from(lane, at + 1, edge_ns < p->to_ns ? edge_ns : p->to_ns);
        end -= end - at > 1 && length_at(lane, end - 1) >= p->pixel_ns;
        bool is_crowded = end - at > 1;
        if (!is_crowded || shade_of(p, at, end) != shade ||
            (at > run && lane->start_ns[at] - end_at(lane, at - 1) >= p->pixel_ns)) {
            add_span(p, run, at);
            run = at;
        }
        shade = is_crowded ? shade_of(p, at, end) : -1;
        at = end;
    }
    add_span(p, run, at);
}

static void add_lanes(const rp_lanes *lanes, size_t first, size_t end, rp_report *report)
{
    static const char *const kinds[] = {"kernels", "copies", NULL, "calls", "ranges", "functions"};
    rp_report_add_table(report, "lanes", "Lanes")->total_rows = lanes->list.count;
    RP_ADD_COLUMNS(report, {"lane", "Lane", 0}, {"kind", "Kind", 0}, {"device", "GPU", RP_IF_ANY},
                   {"stream", "Stream", RP_IF_ANY}, {"process", "Process", RP_IF_ANY},
                   {"thread", "Thread", RP_IF_ANY}, {"depth", "Depth", 0}, {"count", "Records", 0});
    for (size_t i = first; i < end; i++) {
        const rp_lane *lane = &lanes->list.at[i];
        const rp_location *at = rp_intern_key(&lanes->capture->places, lane->place);
        bool is_host = lane->track >= RP_CALLS;
        rp_report_add_row(report, NULL);
        rp_report_count(report, i);
        rp_report_text(report, kinds[lane->track]);
        rp_report_integer(report, is_host ? RP_UNKNOWN : at->device);
        rp_report_integer(report, is_host ? RP_UNKNOWN : at->stream);
        rp_report_integer(report, at->process);
        rp_report_integer(report, is_host ? at->thread : RP_UNKNOWN);
        rp_report_count(report, lane->depth);
        rp_report_count(report, lane->count);
    }
}

/* Counts those of all lanes, in view or not. */
static size_t count_kernels(const rp_lanes *lanes, int64_t from_ns, int64_t to_ns)
{
    size_t count = 0;
    RP_EACH (lane, &lanes->list) {
        if (lane->track != RP_DISPATCHES)
            continue;
        size_t first = rp_lane_first_from(lane, 0, from_ns);
        count += rp_lane_first_from(lane, first, to_ns) - first;
        count += first && end_at(lane, first - 1) > from_ns;
    }
    return count;
}

rp_error *rp_viewport_check(rp_viewport view, int64_t to)
{
    if (view.from_ns < 0 || to <= view.from_ns || !view.pixels || view.pixels > RP_MOST_PIXELS ||
        view.lane_count > RP_MOST_LANES_IN_VIEW)
        return rp_bad_usage("a view needs rising times from 0, 1 to %d pixels, and up to %d lanes",
                            RP_MOST_PIXELS, RP_MOST_LANES_IN_VIEW);
    return NULL;
}

rp_error *rp_section_viewport(const rp_lanes *lanes, rp_viewport view, rp_report *report)
{
    const rp_capture *t = lanes->capture;
    int64_t length_ns = lanes->list.count ? lanes->end_ns - t->start_ns : 0;
    int64_t to_ns = view.to_ns ? view.to_ns : length_ns + 1;
    RP_TRY(rp_viewport_check(view, to_ns));
    size_t first = rp_min(view.first_lane, lanes->list.count);
    size_t end = rp_min(first + view.lane_count, lanes->list.count);
    int64_t pixel_ns = (to_ns - view.from_ns - 1) / (int64_t)view.pixels + 1;
    rp_report_add_section(report, "timeline", "Timeline");
    rp_report_add_table(report, "view", "View");
    RP_ADD_COLUMNS(report, {"from", "From", RP_NANOSECONDS}, {"to", "To", RP_NANOSECONDS},
                   {"length", "Whole", RP_NANOSECONDS}, {"too_deep", "Records with no lane", 0},
                   {"origin", "Time 0 on the capture's clock", RP_DATA_ONLY},
                   {"kernels", "Kernels", 0});
    rp_report_add_row(report, NULL);
    rp_report_integer(report, view.from_ns);
    rp_report_integer(report, to_ns);
    rp_report_integer(report, length_ns);
    rp_report_count(report, lanes->too_deep);
    rp_report_integer(report, lanes->list.count ? t->start_ns : RP_UNKNOWN);
    painter p = {lanes, .from_ns = t->start_ns + rp_clamp(view.from_ns, 0, length_ns + 1),
                 t->start_ns + rp_clamp(to_ns, 0, length_ns + 1), pixel_ns, report};
    rp_report_count(report, count_kernels(lanes, p.from_ns, p.to_ns));
    add_lanes(lanes, first, end, report);
    rp_report_add_table(report, "spans", "Spans");
    RP_ADD_COLUMNS(report, {"lane", "Lane", 0}, {"start", "Start", RP_NANOSECONDS},
                   {"end", "End", RP_NANOSECONDS}, {"count", "Records", 0},
                   {"busy_pct", "Busy pct", 0}, {"selected_pct", "Selected pct", RP_IF_ANY},
                   {"name", "Name", 0}, {"dispatch_id", "Dispatch", RP_IF_ANY},
                   {"bytes", "Bytes", RP_IF_ANY}, {"call_lane", "Lane of its call", RP_IF_ANY},
                   {"call_start", "Start of its call", RP_NANOSECONDS | RP_IF_ANY},
                   {"slice", "Slice", RP_DATA_ONLY});
    for (size_t i = first; i < end && view.from_ns <= length_ns; i++) {
        p.lane = &lanes->list.at[i];
        p.selected_ns = view.marks && view.marks->before_ns ? view.marks->before_ns[i] : NULL;
        add_spans(&p);
    }
    return rp_report_check(report);
}
