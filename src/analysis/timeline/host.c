/* Transfers, API calls, allocation and synchronisation. */
#include "analysis/timeline/sections.h"

#include "analysis/timeline/calls.h"

#define CALL                                                                                       \
    {                                                                                              \
        "name", "Call", .kind = RP_PART_NAME                                                       \
    }

static const char *const phases[] = {"init", "during_query", "cleanup"};

static rp_error *show_transfers(const rp_survey *s)
{
    RP_AUTO(rp_tallies_deinit) rp_tallies copies = {0};
    RP_AUTO(rp_tallies_deinit) rp_tallies fills = {0};
    const rp_window *w = &s->window;
    RP_EACH (span, &s->timeline->tracks[RP_COPIES]) {
        const rp_route *route = rp_span_route(s->timeline, span);
        if (rp_window_has_work(w, span))
            rp_tallies_add(route->kind == RP_FILL ? &fills : &copies,
                           (rp_key){{route->kind, rp_window_name(w, route->from),
                                     rp_window_name(w, route->to)}},
                           rp_span_ns(span), span->number);
    }
    RP_TRY(rp_tallies_show(
        &copies, s,
        &(rp_layout){"transfers", "Transfers",
                     .parts = {{"kind", "Direction", RP_PART_WORD, rp_copy_kind_names},
                               {"from", "From", .kind = RP_PART_NAME},
                               {"to", "To", .kind = RP_PART_NAME}},
                     RP_BYTES}));
    return rp_tallies_show(&fills, s, &(rp_layout){"fills", "Fills", .measures = RP_BYTES});
}

/* Only nsys has records of waiting. Elsewhere the calls themselves stand in, with no type. */
static rp_error *show_syncs(const rp_survey *s, const uint8_t *kinds)
{
    RP_AUTO(rp_tallies_deinit) rp_tallies syncs = {0};
    const rp_timeline *t = s->timeline;
    bool recorded = t->tracks[RP_SYNCS].count;
    RP_EACH (span, &t->tracks[recorded ? RP_SYNCS : RP_CALLS]) {
        const rp_span *call = recorded ? rp_span_call(t, span) : span;
        if (rp_window_phase(&s->window, span) == RP_IN_WINDOW &&
            (recorded || rp_call_kind_of(kinds, span) == RP_CALL_SYNC))
            rp_tallies_add(&syncs,
                           (rp_key){{recorded ? span->number : RP_UNKNOWN,
                                     call ? rp_window_name(&s->window, call->what) : RP_NONE}},
                           rp_span_ns(span), 0);
    }
    return rp_tallies_show(
        &syncs, s,
        &(rp_layout){"syncs", "Synchronisation",
                     "A long wait is no loss while the GPU works; the idle causes "
                     "count only the rest.",
                     .parts = {{"type", .title = "Type"}, CALL}, RP_MEAN});
}

static void add_device_allocations(const rp_survey *s, const int64_t *counts)
{
    static const char *const titles[] = {"In init", "In the window", "In cleanup"};
    bool known = s->timeline->tracks[RP_CALLS].count;
    rp_start_figures(s->report, "device_allocation", "Device allocations");
    rp_add_figure(s->report, "total", "All", known ? counts[0] + counts[1] + counts[2] : RP_UNKNOWN,
                  NULL);
    for (size_t i = 0; i < RP_COUNT(phases); i++)
        rp_add_figure(s->report, phases[i], titles[i], known ? counts[i] : RP_UNKNOWN, NULL);
}

rp_error *rp_section_host(const rp_survey *s)
{
    RP_AUTO(rp_free_at) uint8_t *kinds = rp_call_kinds_new(s->timeline);
    RP_AUTO(rp_tallies_deinit) rp_tallies calls = {0};
    RP_AUTO(rp_tallies_deinit) rp_tallies allocations = {0};
    RP_AUTO(rp_tallies_deinit) rp_tallies outside = {0};
    int64_t device_allocations[RP_NO_PHASE + 1] = {0};
    RP_NEED(kinds);
    RP_EACH (call, &s->timeline->tracks[RP_CALLS]) {
        rp_phase phase = rp_window_phase(&s->window, call);
        rp_call_kind kind = rp_call_kind_of(kinds, call);
        uint32_t name = rp_window_name(&s->window, call->what);
        device_allocations[phase] += kind == RP_CALL_DEVICE_ALLOCATION;
        if (phase == RP_INIT || phase == RP_CLEANUP)
            rp_tallies_add(&outside, (rp_key){{phase, name}}, rp_span_ns(call), 0);
        if (phase != RP_IN_WINDOW)
            continue;
        rp_tallies_add(&calls, (rp_key){{name}}, rp_span_ns(call), 0);
        if (kind == RP_CALL_DEVICE_ALLOCATION || kind == RP_CALL_ALLOCATION)
            rp_tallies_add(&allocations, (rp_key){{name}}, rp_span_ns(call), 0);
    }
    rp_layout layout = {
        "api", "API hotspots", .parts = {CALL}, RP_MEAN | RP_MAX | RP_SHARE, calls.all.sum_ns, 20};
    rp_report_add_section(s->report, "host", "Transfers and the host");
    RP_TRY(show_transfers(s));
    RP_TRY(rp_tallies_show(&calls, s, &layout));
    layout.id = "host_allocation";
    layout.title = "Allocation calls";
    RP_TRY(rp_tallies_show(&allocations, s, &layout));
    add_device_allocations(s, device_allocations);
    RP_TRY(show_syncs(s, kinds));
    return rp_tallies_show(&outside, s,
                           &(rp_layout){"outside", "Init and cleanup",
                                        .parts = {{"phase", "Phase", RP_PART_WORD, phases}, CALL},
                                        .page_rows = 15});
}
