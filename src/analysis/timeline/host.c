/* Transfers, API calls, allocation and synchronisation. */
#include "analysis/timeline/sections.h"

#define CALL                                                                                       \
    {                                                                                              \
        "name", "Call", .kind = RP_PART_NAME                                                       \
    }

static void tally_copies(const rp_window *w, rp_host_totals *host)
{
    RP_EACH (span, &w->capture->tracks[RP_COPIES]) {
        const rp_route *route = rp_span_route(w->capture, span);
        rp_key key = {{route->kind, rp_window_name(w, route->from), rp_window_name(w, route->to)}};
        if (rp_window_has_work(w, span))
            rp_tallies_add(route->kind == RP_FILL ? &host->fills : &host->copies, key,
                           rp_span_ns(span), rp_copy_bytes(w->capture, span));
    }
}

/* Only nsys has records of waiting. Elsewhere the calls themselves stand in, with no type. */
static void tally_syncs(const rp_window *w, rp_tallies *syncs)
{
    const rp_capture *t = w->capture;
    bool recorded = t->tracks[RP_SYNCS].count;
    RP_EACH (span, &t->tracks[recorded ? RP_SYNCS : RP_CALLS]) {
        const rp_span *call = recorded ? rp_span_call(t, span) : span;
        if (rp_window_phase(w, span) == RP_IN_WINDOW &&
            (recorded || rp_call_kind_of(w->call_kinds, span) == RP_CALL_SYNC))
            rp_tallies_add(syncs,
                           (rp_key){{recorded ? rp_span_number(t, RP_SYNCS, span) : RP_UNKNOWN,
                                     call ? rp_window_name(w, call->what) : RP_NONE}},
                           rp_span_ns(span), 0);
    }
}

static void tally_calls(const rp_window *w, rp_host_totals *host)
{
    const rp_spans *calls = &w->capture->tracks[RP_CALLS];
    host->all_device_allocations = calls->count ? 0 : NAN;
    for (size_t phase = 0; phase < RP_NO_PHASE; phase++)
        host->device_allocations[phase] = host->all_device_allocations;
    RP_EACH (call, calls) {
        rp_phase phase = rp_window_phase(w, call);
        rp_call_kind kind = rp_call_kind_of(w->call_kinds, call);
        uint32_t name = rp_window_name(w, call->what);
        if (phase == RP_NO_PHASE)
            continue;
        host->device_allocations[phase] += kind == RP_CALL_DEVICE_ALLOCATION;
        host->all_device_allocations += kind == RP_CALL_DEVICE_ALLOCATION;
        if (phase != RP_IN_WINDOW) {
            rp_tallies_add(&host->outside, (rp_key){{phase, name}}, rp_span_ns(call), 0);
            continue;
        }
        host->calls_by_kind[kind]++;
        rp_tallies_add(&host->calls, (rp_key){{name}}, rp_span_ns(call), 0);
        if (kind == RP_CALL_DEVICE_ALLOCATION || kind == RP_CALL_ALLOCATION)
            rp_tallies_add(&host->allocations, (rp_key){{name}}, rp_span_ns(call), 0);
        if (kind == RP_CALL_DEVICE_ALLOCATION)
            rp_tallies_add(&host->allocation_sites,
                           (rp_key){{rp_operator_of_call(w, (uint32_t)(call - calls->at))}},
                           rp_span_ns(call), 0);
    }
}

rp_error *rp_compute_host(rp_timeline_analysis *s)
{
    tally_copies(&s->window, &s->host);
    tally_syncs(&s->window, &s->host.syncs);
    tally_calls(&s->window, &s->host);
    return NULL;
}

void rp_draw_host(const rp_timeline_analysis *s, rp_report *report)
{
    static const char *const phases[] = {"init", "during_query", "cleanup"};
    static const char *const titles[] = {"In init", "In the window", "In cleanup"};
    const rp_host_totals *host = &s->host;
    rp_table_layout calls = {
        "api", "API hotspots", .parts = {CALL}, RP_MEAN | RP_MAX | RP_SHARE, host->calls.all.sum_ns,
        20};
    rp_draw_tallies(s, report, &host->copies,
                    &(rp_table_layout){
                        "transfers", "Transfers",
                        .parts = {{"kind", "Direction", RP_PART_WORD, .words = rp_copy_kind_names},
                                  {"from", "From", .kind = RP_PART_NAME},
                                  {"to", "To", .kind = RP_PART_NAME}},
                        RP_BYTES});
    rp_draw_tallies(s, report, &host->fills,
                    &(rp_table_layout){"fills", "Fills", .measures = RP_BYTES});
    rp_draw_tallies(s, report, &host->calls, &calls);
    calls.id = "host_allocation";
    calls.title = "Allocation calls";
    rp_draw_tallies(s, report, &host->allocations, &calls);
    rp_start_figures(report, "device_allocation", "Device allocations");
    rp_add_figure(report, "total", "All", host->all_device_allocations, NULL);
    for (size_t i = 0; i < RP_COUNT(phases); i++)
        rp_add_figure(report, phases[i], titles[i], host->device_allocations[i], NULL);
    rp_draw_tallies(s, report, &host->allocation_sites,
                    &(rp_table_layout){"allocation_sites", "Device allocations by operator",
                                       .parts = {RP_OPERATOR_OR_NONE_PART}, .page_rows = 10});
    rp_draw_tallies(
        s, report, &host->syncs,
        &(rp_table_layout){"syncs", "Synchronisation",
                           "A long wait is no loss while the GPU works; the idle causes "
                           "count only the rest.",
                           .parts = {{"type", .title = "Type"}, CALL}, RP_MEAN});
    rp_draw_tallies(
        s, report, &host->outside,
        &(rp_table_layout){"outside", "Init and cleanup",
                           .parts = {{"phase", "Phase", RP_PART_WORD, .words = phases}, CALL},
                           .page_rows = 15});
}
