/* The window's kernels: by name, by launch and by stream. */
#include "analysis/timeline/sections.h"

/* What bears on a launch's occupancy, and has no room in its key. */
typedef struct {
    int64_t device, accum_registers, scalar_registers;
} setting;

static void count_kernels(const rp_capture *t, const rp_tally *alike, rp_kernel_totals *k)
{
    const rp_span span = {.what = (uint32_t)alike->key.part[0], (uint32_t)alike->key.part[1]};
    const rp_shape *shape = rp_span_shape(t, &span);
    const rp_location *place = rp_span_place(t, &span);
    int64_t threads = rp_known_volume(shape->workgroup);
    uint32_t number = rp_intern_add(
        &k->settings, &(setting){place->device, shape->accum_registers, shape->scalar_registers},
        sizeof(setting));
    k->launches.failed |= number == RP_NONE;
    rp_tallies_merge(&k->families, (rp_key){{shape->family}}, alike);
    rp_tallies_merge(&k->shapes, (rp_key){{shape->kernel, rp_known_volume(shape->grid), threads}},
                     alike);
    rp_tallies_merge(
        &k->launches,
        (rp_key){{shape->family, shape->registers, threads, shape->shared_bytes, number}}, alike);
    if (shape->local_bytes > 0)
        rp_tallies_merge(&k->spills,
                         (rp_key){{shape->family, shape->registers, threads, shape->local_bytes}},
                         alike);
}

/* `places` has the time of all kernels by place. */
static rp_error *sum_tallies(const rp_capture *t, const rp_tallies *places, rp_kernel_totals *k)
{
    RP_EACH (alike, &k->selected.list)
        count_kernels(t, alike, k);
    RP_EACH (tally, &places->list) {
        int64_t number = tally->key.part[0];
        const rp_location *place = rp_intern_key(&t->places, (size_t)number);
        rp_tallies_merge(&k->streams,
                         (rp_key){{place->process, place->device, place->stream, number}}, tally);
        rp_tallies_merge(&k->devices, (rp_key){{place->device}}, tally);
    }
    RP_NEED(!places->failed);
    return NULL;
}

rp_error *rp_sum_launches(rp_timeline_analysis *s)
{
    RP_AUTO(rp_tallies_deinit) rp_tallies places = {0};
    RP_EACH (row, &s->selection->rows) {
        const rp_span *span = rp_dispatch(s->capture, *row);
        int64_t ns = rp_rounded(rp_dispatch_ns(s->capture, *row));
        if (ns < 0)
            continue;
        rp_tallies_add(&s->kernels.selected, (rp_key){{span->what, span->place}}, ns, 0);
        rp_tallies_add(&places, (rp_key){{span->place}}, ns, 0);
    }
    return sum_tallies(s->capture, &places, &s->kernels);
}

static void sweep_streams(const rp_window *w, rp_stream_use *uses)
{
    for (size_t i = 0; i < w->kernels.count; i++) {
        const rp_span *kernel = rp_window_kernel(w, i);
        rp_stream_use *use = &uses[kernel->place];
        if (!rp_window_has_work(w, kernel))
            continue;
        if (!use->has_times)
            *use = (rp_stream_use){kernel->start_ns, kernel->start_ns, 0, true};
        if (kernel->end_ns <= use->last_ns)
            continue;
        use->busy_ns +=
            kernel->end_ns - (kernel->start_ns > use->last_ns ? kernel->start_ns : use->last_ns);
        use->last_ns = kernel->end_ns;
    }
}

rp_error *rp_compute_kernels(rp_timeline_analysis *s)
{
    rp_kernel_totals *k = &s->kernels;
    RP_AUTO(rp_tallies_deinit) rp_tallies places = {0};
    RP_EACH (span, &s->capture->tracks[RP_DISPATCHES])
        if (rp_window_has_work(&s->window, span)) {
            if (s->selection)
                rp_tallies_add(&places, (rp_key){{span->place}}, rp_span_ns(span), 0);
            if (rp_analysis_selects(s, span))
                rp_tallies_add(&k->selected, (rp_key){{span->what, span->place}}, rp_span_ns(span),
                               0);
        } else if (span->start_ns != RP_UNKNOWN) {
            k->outside++;
            k->outside_ns = rp_add_capped(k->outside_ns, rp_span_ns(span));
        }
    for (size_t i = 0; !s->selection && i < k->selected.list.count; i++)
        rp_tallies_merge(&places, (rp_key){{k->selected.list.at[i].key.part[1]}},
                         &k->selected.list.at[i]);
    RP_TRY(sum_tallies(s->capture, &places, k));
    RP_NEED(k->stream_uses =
                rp_array_new(rp_intern_count(&s->capture->places), sizeof *k->stream_uses));
    sweep_streams(&s->window, k->stream_uses);
    return NULL;
}

rp_error *rp_compute_limits(rp_timeline_analysis *s)
{
    const rp_capture *t = s->capture;
    RP_NEED(s->limits = rp_array_new(t->devices.count, sizeof *s->limits));
    RP_EACH (gpu, &t->devices)
        RP_TRY(rp_limits_of(s->options->catalog, gpu, rp_capture_text(t, gpu->arch),
                            &s->limits[gpu - t->devices.at]));
    return NULL;
}

const rp_limits *rp_device_limits(const rp_timeline_analysis *s, int64_t device)
{
    static const rp_limits unknown;
    const rp_device *gpu = rp_capture_find_device(s->capture, device);
    return gpu ? &s->limits[gpu - s->capture->devices.at] : &unknown;
}

static void draw_totals(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_kernel_totals *k = &s->kernels;
    const rp_tally *all = &k->streams.all;
    int64_t sum_ns = all->count ? all->sum_ns : RP_UNKNOWN;
    rp_start_figures(report, "summary", "Kernel summary");
    rp_add_figure(report, "count", "Kernels", (double)all->count, NULL);
    rp_add_time(report, "sum", "Kernel time", sum_ns);
    rp_add_ratio(report, "mean", "Mean", rp_amount(sum_ns) / (double)all->count, "ns");
    rp_add_time(report, "max", "Longest", all->count ? all->max_ns : RP_UNKNOWN);
    rp_add_figure(report, "streams", "Streams", (double)k->streams.list.count, NULL);
    rp_add_figure(report, "devices", "GPUs", (double)k->devices.list.count, NULL);
    rp_add_ratio(report, "kernel_pct_of_query", "Kernel time, of the window",
                 rp_percent(sum_ns, rp_between(s->window.start_ns, s->window.end_ns)), "pct");
    rp_add_ratio(report, "kernel_pct_of_ops", "Kernel time, of operator time",
                 rp_percent(sum_ns, s->window.operator_ns), "pct");
    rp_add_figure(report, "outside", "Kernels outside the window", (double)k->outside, NULL);
    rp_add_time(report, "outside_sum", "Their time", k->outside_ns);
}

static bool occupancy_of(const rp_timeline_analysis *s, const rp_tally *launch,
                         rp_occupancy *occupancy)
{
    const int64_t *part = launch->key.part;
    const setting *more = rp_intern_key(&s->kernels.settings, (size_t)part[4]);
    rp_demand demand = {part[2], part[1], more->accum_registers, more->scalar_registers, part[3]};
    return rp_occupancy_of(rp_device_limits(s, more->device), demand, occupancy);
}

static void add_occupancy(const rp_timeline_analysis *s, const rp_tally *launch, rp_report *report)
{
    const setting *more = rp_intern_key(&s->kernels.settings, (size_t)launch->key.part[4]);
    rp_occupancy occupancy = {RP_UNKNOWN, NAN, NULL};
    occupancy_of(s, launch, &occupancy);
    rp_report_integer(report, more->device);
    rp_report_integer(report, more->accum_registers);
    rp_report_integer(report, occupancy.blocks);
    rp_report_number(report, occupancy.percent);
    rp_report_text(report, occupancy.limiter);
}

static void add_stream_use(const rp_timeline_analysis *s, const rp_tally *stream, rp_report *report)
{
    const rp_stream_use *use = &s->kernels.stream_uses[stream->key.part[3]];
    int64_t span_ns = use->has_times ? use->last_ns - use->first_ns : RP_UNKNOWN;
    rp_report_integer(report, span_ns);
    rp_report_number(report, rp_percent(use->busy_ns, span_ns));
}

#define LAUNCH                                                                                     \
    RP_KERNEL_PART, {"registers", .title = "Registers"},                                           \
    {                                                                                              \
        "threads", .title = "Threads"                                                              \
    }

static void draw_occupancy(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_tallies *launches = &s->kernels.launches;
    size_t devices = s->capture->devices.count;
    bool any = false, has_limits = false;
    rp_occupancy occupancy;
    rp_table *table = rp_draw_tallies(
        s, report, launches,
        &(rp_table_layout){"occupancy", "Occupancy",
                           .parts = {LAUNCH, {"shared_bytes", .title = "Shared(B)"}},
                           .page_rows = 20,
                           .extras = {{"device", "GPU", devices > 1 ? RP_IF_ANY : RP_DATA_ONLY},
                                      {"accum_registers", "AGPRs", RP_IF_ANY},
                                      {"blocks", "Blocks", 0},
                                      {"occupancy", "Pct", 0},
                                      {"limiter", "Limiter", 0}},
                           add_occupancy});
    for (size_t i = 0; i < devices; i++) {
        has_limits |= s->limits[i].waves > 0;
        if (s->limits[i].is_amd && !s->limits[i].scalar_registers)
            table->note = "Blocks are those of a workgroup processor, with waves of 32 as HIP has "
                          "by default.";
    }
    RP_EACH (launch, &launches->list)
        any = any || occupancy_of(s, launch, &occupancy);
    if (!any && launches->list.count)
        table->hidden_because = has_limits
                                    ? "the capture has no register counts"
                                    : "the capture has no device limits, and names no known chip";
}

void rp_draw_kernels(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_kernel_totals *k = &s->kernels;
    draw_totals(s, report);
    rp_draw_tallies(s, report, &k->families,
                    &(rp_table_layout){"top_kernels", "Top kernels", .parts = {RP_KERNEL_PART},
                                       RP_MEAN | RP_MAX | RP_SHARE, k->streams.all.sum_ns, 25});
    draw_occupancy(s, report);
    rp_draw_tallies(s, report, &k->spills,
                    &(rp_table_layout){"spills", "Spills",
                                       .parts = {LAUNCH, {"local_bytes", .title = "Local(B)"}},
                                       .page_rows = 15});
    rp_draw_tallies(s, report, &k->streams,
                    &(rp_table_layout){"streams", "Streams",
                                       .parts = {{"process", .title = "Process"},
                                                 {"device", .title = "GPU"},
                                                 {"stream", .title = "Stream"}},
                                       .page_rows = 15,
                                       .extras = {{"span", "Span", RP_NANOSECONDS},
                                                  {"busy_pct", .title = "Busy pct"}},
                                       add_stream_use});
}
