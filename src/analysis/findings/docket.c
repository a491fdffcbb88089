#include "analysis/findings/docket.h"

#include <math.h>
#include <stdlib.h>

enum { PAGE_FINDINGS = 5 };

void rp_docket_deinit(rp_docket *docket)
{
    free(docket->hearings.at);
    free(docket->subjects.at);
    free(docket->claims.at);
    rp_intern_deinit(&docket->names);
    rp_intern_deinit(&docket->own_rules);
    rp_intern_deinit(&docket->judged_rules);
}

/* The claims of one rule on one kernel. */
typedef struct {
    const rp_claim *largest;
    size_t count;
    double largest_ns, time_ns, gain_ns;
} verdict;

typedef RP_VEC(verdict) verdicts;

static void count_in(verdict *v, const rp_claim *claim, double time_ns)
{
    double gain_ns = claim->share * time_ns, size_ns = isnan(gain_ns) ? time_ns : gain_ns;
    if (!v->count++ || size_ns > v->largest_ns) {
        v->largest = claim;
        v->largest_ns = size_ns;
    }
    v->time_ns += isnan(time_ns) ? 0 : time_ns;
    if (!isnan(gain_ns))
        v->gain_ns = fmax(v->gain_ns, 0) + gain_ns;
}

static rp_error *sum_by_kernel(const rp_docket *docket, verdicts *all)
{
    RP_AUTO(rp_intern_deinit) rp_intern keys = {0};
    RP_EACH (claim, &docket->claims) {
        const rp_hearing *hearing = &docket->hearings.at[claim->hearing];
        const rp_subject *s =
            claim->subject == RP_NONE ? NULL : &docket->subjects.at[claim->subject];
        if (hearing->is_silent || (s && s->weight_ns < 0))
            continue;
        uint32_t key[] = {claim->hearing, claim->rule, s ? s->family : RP_NONE};
        uint32_t place = rp_intern_add(&keys, key, sizeof key);
        RP_NEED(place != RP_NONE &&
                (place < all->count || rp_vec_push(all, (verdict){.gain_ns = NAN})));
        count_in(&all->at[place], claim, s ? s->weight_ns : hearing->whole_ns);
    }
    return NULL;
}

static int compare_verdicts(const void *a, const void *b, void *unused)
{
    const verdict *left = a, *right = b;
    double left_ns = fmax(left->gain_ns, -1), right_ns = fmax(right->gain_ns, -1);
    (void)unused;
    if (left_ns != right_ns)
        return RP_ORDER(right_ns, left_ns);
    return left->time_ns != right->time_ns ? RP_ORDER(right->time_ns, left->time_ns)
                                           : RP_ORDER(left->largest, right->largest);
}

static bool matters(const rp_docket *docket, const verdict *v)
{
    double hundredth_ns = docket->hearings.at[v->largest->hearing].whole_ns / 100;
    if (v->gain_ns >= docket->thresholds.least_gain_pct * hundredth_ns && v->gain_ns > 0)
        return true;
    return (isnan(v->gain_ns) || v->largest->needs_no_gain) &&
           v->time_ns >= docket->thresholds.least_time_pct * hundredth_ns;
}

static rp_error *add_finding(const rp_docket *docket, const verdict *v)
{
    rp_report *report = docket->report;
    const rp_hearing *hearing = &docket->hearings.at[v->largest->hearing];
    rp_finding finding = v->largest->finding;
    if (v->largest->subject != RP_NONE) {
        const rp_subject *subject = &docket->subjects.at[v->largest->subject];
        finding.subject =
            rp_report_printf(report, "%s", rp_intern_text(&docket->names, subject->family));
        finding.label =
            rp_report_printf(report, "%s", rp_intern_text(&docket->names, subject->label));
    }
    if (v->count > 1 && !v->largest->is_summary && !v->largest->is_of_code)
        finding.cause = rp_report_printf(
            report, "%s The rule holds for %zu launch shapes; these figures are of the costliest.",
            finding.cause, v->count);
    finding.case_name = hearing->case_name;
    finding.gain_ns = hearing->is_timeless ? NAN : round(v->gain_ns);
    finding.gain_pct = 100 * v->gain_ns / hearing->whole_ns;
    finding.gain_of = hearing->has_window ? "the window" : "kernel time";
    RP_NEED(rp_vec_push(&report->findings, finding));
    return NULL;
}

rp_error *rp_docket_rank(rp_docket *docket, const rp_options *options)
{
    RP_AUTO(rp_vec_deinit) verdicts all = {0};
    rp_report *report = docket->report;
    if (!docket->hearings.count || !rp_wants_findings(options))
        return rp_report_check(report);
    RP_TRY(sum_by_kernel(docket, &all));
    rp_sort(all.at, all.count, sizeof *all.at, compare_verdicts, NULL);
    RP_EACH (v, &all)
        RP_TRY(!v->largest->is_summary && matters(docket, v) ? add_finding(docket, v) : NULL);
    RP_EACH (v, &all)
        RP_TRY(v->largest->is_summary && !report->findings.count ? add_finding(docket, v) : NULL);
    report->page_findings = options->most_rows ? options->most_rows : PAGE_FINDINGS;
    RP_EACH (name, &docket->own_rules.keys)
        if (rp_intern_find_text(&docket->judged_rules, name->at) == RP_NONE)
            rp_warn(&report->warnings, "rule_without_data",
                    "%s: the rule \"%s\" was never judged, as something that its conditions name "
                    "is missing from this capture, or misspelt",
                    options->rules_path, name->at);
    return rp_report_check(report);
}
