/* The window's kernels: by name, by launch and by stream. */
#include "analysis/timeline/sections.h"

#include "analysis/timeline/occupancy.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int64_t first_ns, last_ns, busy_ns;
    bool has_times;
} stream_use;

typedef struct {
    rp_tallies alike; /* By shape and place. The rest are sums of these. */
    rp_tallies families, launches, spills, streams, devices;
    size_t outside;
    int64_t outside_ns;
    stream_use *uses; /* By place. */
} sums;

static void sums_deinit(sums *k)
{
    rp_tallies *all[] = {&k->alike,  &k->families, &k->launches,
                         &k->spills, &k->streams,  &k->devices};
    for (size_t i = 0; i < RP_COUNT(all); i++)
        rp_tallies_deinit(all[i]);
    free(k->uses);
}

static void count_kernels(const rp_timeline *t, const rp_tally *alike, sums *k)
{
    const rp_span span = {.what = (uint32_t)alike->key.part[0], (uint32_t)alike->key.part[1]};
    const rp_shape *shape = rp_span_shape(t, &span);
    const rp_location *place = rp_span_place(t, &span);
    const int64_t *group = shape->workgroup;
    int64_t threads = rp_known_product(rp_known_product(group[0], group[1]), group[2]);
    rp_tallies_merge(&k->families, (rp_key){{shape->family}}, alike);
    rp_tallies_merge(
        &k->launches,
        (rp_key){{shape->family, shape->registers, threads, shape->shared_bytes, place->device}},
        alike);
    if (shape->local_bytes > 0)
        rp_tallies_merge(&k->spills,
                         (rp_key){{shape->family, shape->registers, threads, shape->local_bytes}},
                         alike);
    rp_tallies_merge(&k->streams,
                     (rp_key){{place->process, place->device, place->stream, span.place}}, alike);
    rp_tallies_merge(&k->devices, (rp_key){{place->device}}, alike);
}

static void sweep_streams(const rp_window *w, stream_use *uses)
{
    RP_EACH (row, &w->kernels) {
        const rp_span *kernel = &w->timeline->tracks[RP_DISPATCHES].at[*row];
        stream_use *use = &uses[kernel->place];
        if (!rp_window_has_work(w, kernel))
            continue;
        if (!use->has_times)
            *use = (stream_use){kernel->start_ns, kernel->start_ns, 0, true};
        if (kernel->end_ns <= use->last_ns)
            continue;
        use->busy_ns +=
            kernel->end_ns - (kernel->start_ns > use->last_ns ? kernel->start_ns : use->last_ns);
        use->last_ns = kernel->end_ns;
    }
}

static void add_summary(const rp_survey *s, const sums *k)
{
    rp_report *report = s->report;
    const rp_tally *all = &k->families.all;
    int64_t sum_ns = all->count ? all->sum_ns : RP_UNKNOWN;
    rp_start_figures(report, "summary", "Kernel summary");
    rp_add_figure(report, "count", "Kernels", (int64_t)all->count, NULL);
    rp_add_figure(report, "sum", "Kernel time", sum_ns, "ns");
    rp_add_figure(report, "mean", "Mean", all->count ? sum_ns / (int64_t)all->count : RP_UNKNOWN,
                  "ns");
    rp_add_figure(report, "max", "Longest", all->count ? all->max_ns : RP_UNKNOWN, "ns");
    rp_add_figure(report, "streams", "Streams", (int64_t)k->streams.list.count, NULL);
    rp_add_figure(report, "devices", "GPUs", (int64_t)k->devices.list.count, NULL);
    rp_add_share(report, "kernel_pct_of_query", "Kernel time, of the window", sum_ns,
                 rp_between(s->window.start_ns, s->window.end_ns));
    rp_add_share(report, "kernel_pct_of_ops", "Kernel time, of operator time", sum_ns,
                 s->window.operator_ns);
    rp_add_figure(report, "outside", "Kernels outside the window", (int64_t)k->outside, NULL);
    rp_add_figure(report, "outside_sum", "Their time", k->outside_ns, "ns");
}

static bool occupancy_of(const rp_timeline *t, const rp_tally *launch, rp_occupancy *occupancy)
{
    const int64_t *part = launch->key.part;
    RP_EACH (device, &t->devices)
        if (device->id == part[4])
            return rp_occupancy_of(device, rp_timeline_text(t, device->arch), part[2], part[1],
                                   part[3], occupancy);
    return false;
}

static void add_occupancy(const rp_survey *s, const rp_tally *launch, const void *unused)
{
    (void)unused;
    rp_occupancy occupancy = {RP_UNKNOWN, NAN, NULL};
    occupancy_of(s->timeline, launch, &occupancy);
    rp_report_integer(s->report, occupancy.blocks);
    rp_report_number(s->report, occupancy.percent);
    rp_report_text(s->report, occupancy.limiter);
}

static void add_stream_use(const rp_survey *s, const rp_tally *stream, const void *context)
{
    const stream_use *use = (const stream_use *)context + stream->key.part[3];
    int64_t span_ns = use->has_times ? use->last_ns - use->first_ns : RP_UNKNOWN;
    rp_report_integer(s->report, span_ns);
    rp_report_number(s->report, rp_percent(use->busy_ns, span_ns));
}

#define KERNEL                                                                                     \
    {                                                                                              \
        "kernel", "Kernel", .kind = RP_PART_KERNEL                                                 \
    }
#define LAUNCH                                                                                     \
    KERNEL, {"registers", .title = "Registers"},                                                   \
    {                                                                                              \
        "threads", .title = "Threads"                                                              \
    }

static rp_error *show_occupancy(const rp_survey *s, rp_tallies *launches)
{
    bool any = false;
    rp_occupancy occupancy;
    RP_EACH (launch, &launches->list)
        any = any || occupancy_of(s->timeline, launch, &occupancy);
    RP_TRY(rp_tallies_show(
        launches, s,
        &(rp_layout){
            "occupancy", "Occupancy",
            .parts = {LAUNCH, {"shared_bytes", .title = "Shared(B)"}, {"device", .title = "GPU"}},
            .page_rows = 20,
            .extras = {{"blocks", .title = "Blocks"},
                       {"occupancy", .title = "Pct"},
                       {"limiter", .title = "Limiter"}},
            add_occupancy}));
    if (!any && launches->list.count)
        rp_vec_last(&rp_vec_last(&s->report->sections)->tables)->hidden_because =
            "the capture has no limits of an NVIDIA GPU";
    return NULL;
}

rp_error *rp_section_kernels(const rp_survey *s)
{
    RP_AUTO(sums_deinit) sums k = {0};
    RP_EACH (span, &s->timeline->tracks[RP_DISPATCHES])
        if (rp_window_has_work(&s->window, span)) {
            rp_tallies_add(&k.alike, (rp_key){{span->what, span->place}}, rp_span_ns(span), 0);
        } else if (span->start_ns != RP_UNKNOWN) {
            k.outside++;
            k.outside_ns = rp_add_capped(k.outside_ns, rp_span_ns(span));
        }
    RP_EACH (alike, &k.alike.list)
        count_kernels(s->timeline, alike, &k);
    k.uses = rp_array_new(rp_intern_count(&s->timeline->places), sizeof *k.uses);
    RP_NEED(k.uses && !k.alike.failed && !k.devices.failed);
    sweep_streams(&s->window, k.uses);
    rp_report_add_section(s->report, "kernels", "Kernels");
    add_summary(s, &k);
    RP_TRY(rp_tallies_show(&k.families, s,
                           &(rp_layout){"top_kernels", "Top kernels", .parts = {KERNEL},
                                        RP_MEAN | RP_MAX | RP_SHARE, k.families.all.sum_ns, 25}));
    RP_TRY(show_occupancy(s, &k.launches));
    RP_TRY(rp_tallies_show(&k.spills, s,
                           &(rp_layout){"spills", "Spills",
                                        .parts = {LAUNCH, {"local_bytes", .title = "Local(B)"}},
                                        .page_rows = 15}));
    return rp_tallies_show(&k.streams, s,
                           &(rp_layout){"streams", "Streams",
                                        .parts = {{"process", .title = "Process"},
                                                  {"device", .title = "GPU"},
                                                  {"stream", .title = "Stream"}},
                                        .page_rows = 15,
                                        .extras = {{"span", "Span", RP_NANOSECONDS},
                                                   {"busy_pct", .title = "Busy pct"}},
                                        add_stream_use, k.uses});
}
