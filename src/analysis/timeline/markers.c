/* The program's own ranges, and the kernels that each operator launched. */
#include "analysis/timeline/sections.h"

#define DOMAIN                                                                                     \
    {                                                                                              \
        "domain", "Domain", .kind = RP_PART_NAME                                                   \
    }

rp_error *rp_compute_operators(rp_timeline_analysis *s)
{
    RP_EACH (row, &s->window.operators) {
        rp_operator op = rp_window_operator(&s->window, *row);
        rp_tallies_add(&s->operators, (rp_key){{op.name}}, op.end_ns - op.start_ns, 0);
    }
    return NULL;
}

void rp_draw_operators(const rp_timeline_analysis *s, rp_report *report)
{
    rp_draw_tallies(
        s, report, &s->operators,
        &(rp_table_layout){"operators", "Operators",
                           "Pct is of operator time, in which nested ranges count once.",
                           .parts = {RP_OPERATOR_PART}, RP_MEAN | RP_MIN | RP_MAX | RP_SHARE,
                           s->window.operator_ns, 25});
}

rp_error *rp_compute_attribution(rp_timeline_analysis *s)
{
    const rp_window *w = &s->window;
    rp_attribution *a = &s->attribution;
    RP_AUTO(rp_tallies_deinit) rp_tallies pairs = {0};
    RP_EACH (span, &s->capture->tracks[RP_DISPATCHES]) {
        if (!w->has_operators || !rp_window_has_work(w, span) || !rp_analysis_selects(s, span))
            continue;
        uint32_t name = rp_operator_of_call(w, span->call);
        a->without_call += span->call == RP_NONE;
        rp_tallies_add(&pairs, (rp_key){{name, rp_span_shape(s->capture, span)->family}},
                       rp_span_ns(span), 0);
    }
    RP_EACH (pair, &pairs.list) {
        rp_tallies_merge(&a->operators, (rp_key){{pair->key.part[0]}}, pair);
        if (pair->key.part[0] != RP_NONE)
            rp_tallies_merge(&a->kernels, pair->key, pair);
    }
    RP_NEED(!pairs.failed);
    return NULL;
}

void rp_draw_attribution(const rp_timeline_analysis *s, rp_report *report)
{
    const rp_attribution *a = &s->attribution;
    rp_table *table = rp_draw_tallies(s, report, &a->operators,
                                      &(rp_table_layout){"attribution", "Kernel time by operator",
                                                         .parts = {RP_OPERATOR_OR_NONE_PART},
                                                         RP_SHARE, a->operators.all.sum_ns, 20});
    if (a->operators.all.count != a->kernels.all.count)
        table->note = rp_report_printf(
            report,
            "The row with no operator is of unattributed kernels; %zu of them have no call.",
            a->without_call);
    rp_draw_tallies(s, report, &a->kernels,
                    &(rp_table_layout){"operator_kernels", "Top kernels by operator",
                                       .parts = {RP_OPERATOR_PART, RP_KERNEL_PART}, .page_rows = 30,
                                       .group_rows = 3});
}

rp_error *rp_compute_ranges(rp_timeline_analysis *s)
{
    const rp_window *w = &s->window;
    RP_EACH (range, &s->capture->tracks[RP_RANGES])
        if (rp_window_phase(w, range) == RP_IN_WINDOW) {
            uint32_t domain = rp_window_name(w, rp_span_number(s->capture, RP_RANGES, range));
            rp_tallies_add(&s->ranges.domains, (rp_key){{domain}}, rp_span_ns(range), 0);
            rp_tallies_add(&s->ranges.operations,
                           (rp_key){{domain, rp_window_name(w, range->what)}}, rp_span_ns(range),
                           0);
        }
    return NULL;
}

void rp_draw_ranges(const rp_timeline_analysis *s, rp_report *report)
{
    rp_draw_tallies(s, report, &s->ranges.domains,
                    &(rp_table_layout){"domains", "Domains", .parts = {DOMAIN}});
    rp_draw_tallies(
        s, report, &s->ranges.operations,
        &(rp_table_layout){"operations", "Operations by domain",
                           .parts = {DOMAIN, {"name", "Range", .kind = RP_PART_NAME}},
                           .group_rows = s->options->most_rows ? s->options->most_rows : 15});
}
