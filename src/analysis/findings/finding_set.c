#include "analysis/findings/finding_set.h"

#include <math.h>
#include <stdlib.h>

enum { PAGE_FINDINGS = 5 };

void rp_finding_set_deinit(rp_finding_set *finding_set)
{
    free(finding_set->captures.at);
    free(finding_set->kernels.at);
    free(finding_set->candidates.at);
    rp_intern_deinit(&finding_set->names);
    rp_intern_deinit(&finding_set->own_rules);
    rp_intern_deinit(&finding_set->judged_rules);
}

/* The candidate findings of one rule on one kernel. */
typedef struct {
    const rp_candidate *largest;
    size_t count;
    double largest_ns, time_ns, gain_ns;
    double likely_ns, low_ns, high_ns; /* They count only where `gain_ns` is not NaN. */
} verdict;

typedef RP_VEC(verdict) verdicts;

static double whole_ns(const rp_finding_set *finding_set, const rp_candidate *candidate)
{
    return candidate->window_ns > 0 ? candidate->window_ns
                                    : finding_set->captures.at[candidate->analysed].whole_ns;
}

static void count_in(verdict *v, const rp_candidate *candidate, double time_ns)
{
    double gain_ns = candidate->share * time_ns;
    double size_ns = isnan(gain_ns) ? time_ns : gain_ns * candidate->estimate.likely;
    if (!v->count++ || size_ns > v->largest_ns) {
        v->largest = candidate;
        v->largest_ns = size_ns;
    }
    v->time_ns += isnan(time_ns) ? 0 : time_ns;
    if (isnan(gain_ns))
        return;
    v->gain_ns = fmax(v->gain_ns, 0) + gain_ns;
    v->likely_ns += gain_ns * candidate->estimate.likely;
    v->low_ns += gain_ns * candidate->estimate.low;
    v->high_ns += gain_ns * candidate->estimate.high;
}

static rp_error *sum_by_kernel(const rp_finding_set *finding_set, verdicts *all)
{
    RP_AUTO(rp_intern_deinit) rp_intern keys = {0};
    RP_EACH (candidate, &finding_set->candidates) {
        const rp_analysed_capture *analysed = &finding_set->captures.at[candidate->analysed];
        const rp_judged_kernel *s =
            candidate->kernel == RP_NONE ? NULL : &finding_set->kernels.at[candidate->kernel];
        if (analysed->is_silent || (s && s->weight_ns < 0))
            continue;
        uint32_t key[] = {candidate->analysed, candidate->rule, s ? s->family : RP_NONE};
        uint32_t place = rp_intern_add(&keys, key, sizeof key);
        RP_NEED(place != RP_NONE &&
                (place < all->count || rp_vec_push(all, (verdict){.gain_ns = NAN})));
        count_in(&all->at[place], candidate, s ? s->weight_ns : whole_ns(finding_set, candidate));
    }
    return NULL;
}

static int compare_verdicts(const void *a, const void *b, void *unused)
{
    const verdict *left = a, *right = b;
    double left_ns = isnan(left->gain_ns) ? -1 : left->likely_ns;
    double right_ns = isnan(right->gain_ns) ? -1 : right->likely_ns;
    (void)unused;
    if (left_ns != right_ns)
        return RP_ORDER(right_ns, left_ns);
    return left->time_ns != right->time_ns ? RP_ORDER(right->time_ns, left->time_ns)
                                           : RP_ORDER(left->largest, right->largest);
}

static bool matters(const rp_finding_set *finding_set, const verdict *v)
{
    double hundredth_ns = whole_ns(finding_set, v->largest) / 100;
    if (v->likely_ns >= finding_set->thresholds.least_gain_pct * hundredth_ns && v->gain_ns > 0)
        return true;
    return (isnan(v->gain_ns) || v->largest->needs_no_gain) &&
           v->time_ns >= finding_set->thresholds.least_time_pct * hundredth_ns;
}

static double launches_of(const rp_finding_set *finding_set, const rp_analysed_capture *analysed,
                          uint32_t family)
{
    double count = 0;
    for (size_t i = analysed->first; i < analysed->end; i++)
        if (finding_set->kernels.at[i].family == family)
            count += finding_set->kernels.at[i].item.count;
    return count;
}

static rp_error *add_finding(const rp_finding_set *finding_set, const verdict *v)
{
    rp_report *report = finding_set->report;
    const rp_analysed_capture *analysed = &finding_set->captures.at[v->largest->analysed];
    rp_finding finding = v->largest->finding;
    if (v->largest->kernel != RP_NONE) {
        const rp_judged_kernel *kernel = &finding_set->kernels.at[v->largest->kernel];
        finding.target =
            rp_report_printf(report, "%s", rp_intern_text(&finding_set->names, kernel->family));
        finding.label = rp_report_printf(report, "%s", kernel->item.title);
        if (!v->largest->is_of_code) {
            finding.launches = kernel->item.count;
            finding.kernel_launches = launches_of(finding_set, analysed, kernel->family);
        }
    }
    if (v->count > 1 && !v->largest->is_summary && !v->largest->is_of_code && !v->largest->is_once)
        finding.cause = rp_report_printf(
            report, "%s The rule holds for %zu launch shapes; these figures are of the costliest.",
            finding.cause, v->count);
    finding.case_name = analysed->case_name;
    finding.gain_ns = analysed->is_timeless ? NAN : round(v->gain_ns);
    finding.gain_pct = 100 * v->gain_ns / whole_ns(finding_set, v->largest);
    double to_pct = isnan(v->gain_ns) ? NAN : 100 / whole_ns(finding_set, v->largest);
    finding.estimate_ns = isnan(finding.gain_ns) ? NAN : round(v->likely_ns);
    finding.estimate_pct = fmin(v->likely_ns * to_pct, finding.gain_pct);
    finding.low_pct = fmin(v->low_ns * to_pct, finding.gain_pct);
    finding.high_pct = fmin(v->high_ns * to_pct, finding.gain_pct);
    finding.step_ns = v->largest->window_ns > 0 ? 0 : analysed->step_ns;
    finding.gain_of = finding.step_ns > 0    ? "a step"
                      : analysed->has_window ? "the window"
                                             : "kernel time";
    RP_NEED(rp_vec_push(&report->findings, finding));
    return NULL;
}

/*
 * Counters and instructions can report one rule for one kernel, and then the larger estimate stands
 * for both. A rule that is given `once` is kept for the kernel with most time, however little that
 * is.
 */
static rp_error *add_findings(const rp_finding_set *finding_set, const verdicts *all)
{
    RP_AUTO(rp_intern_deinit) rp_intern rules = {0};
    RP_AUTO(rp_intern_deinit) rp_intern reported = {0};
    size_t count = 0;
    RP_EACH (v, all) {
        const rp_candidate *c = v->largest;
        if (c->is_summary || !(c->is_once || matters(finding_set, v)))
            continue;
        uint32_t key[] = {
            c->is_once ? RP_NONE : c->analysed, rp_intern_add_text(&rules, c->finding.rule),
            c->is_once || c->kernel == RP_NONE ? RP_NONE
                                               : finding_set->kernels.at[c->kernel].family};
        uint32_t place = rp_intern_add(&reported, key, sizeof key);
        RP_NEED(key[1] != RP_NONE && place != RP_NONE);
        RP_TRY(place == count ? add_finding(finding_set, v) : NULL);
        count += place == count;
    }
    return NULL;
}

rp_error *rp_finding_set_rank(rp_finding_set *finding_set, const rp_options *options)
{
    RP_AUTO(rp_vec_deinit) verdicts all = {0};
    rp_report *report = finding_set->report;
    if (!finding_set->captures.count || !rp_wants_findings(options))
        return rp_report_check(report);
    RP_TRY(sum_by_kernel(finding_set, &all));
    rp_sort(all.at, all.count, sizeof *all.at, compare_verdicts, NULL);
    RP_TRY(add_findings(finding_set, &all));
    RP_EACH (v, &all)
        RP_TRY(v->largest->is_summary && !report->findings.count ? add_finding(finding_set, v)
                                                                 : NULL);
    report->page_findings = options->most_rows ? options->most_rows : PAGE_FINDINGS;
    RP_EACH (name, &finding_set->own_rules.keys)
        if (rp_intern_find_text(&finding_set->judged_rules, name->at) == RP_NONE)
            rp_warn(&report->warnings, "rule_without_data",
                    "%s: the rule \"%s\" was never judged, as something that its conditions name "
                    "is missing from this capture, or misspelt",
                    options->rules_path, name->at);
    RP_TRY(rp_section_moved_limits(finding_set, report));
    RP_TRY(rp_section_limits(finding_set, options));
    return rp_report_check(report);
}

rp_error *rp_match_kernels(const rp_finding_set *finding_set, const rp_analysed_capture *base,
                           const rp_analysed_capture *new, rp_matches *matches)
{
    const rp_analysed_capture *sides[RP_SIDES] = {base, new};
    matches->demangles = true;
    for (rp_side side = RP_BASE; side < RP_SIDES; side++)
        for (size_t i = sides[side]->first; i < sides[side]->end; i++)
            RP_TRY(rp_matches_add(matches, side, &finding_set->kernels.at[i].item));
    return NULL;
}

void rp_add_kernel_columns(rp_report *report)
{
    RP_ADD_COLUMNS(report, {"metric", "Recorded name", RP_DATA_ONLY}, {"label", "Kernel", 0},
                   {"threads", "Threads", 0}, {"workgroup_size", "Workgroup", RP_IF_WIDE});
}

rp_row *rp_add_kernel_row(rp_report *report, const rp_item *kernel)
{
    rp_row *row = rp_report_add_row(report, NULL);
    rp_report_text(report, kernel->name);
    rp_report_text(report, kernel->title);
    rp_report_amount(report, kernel->grid);
    rp_report_amount(report, kernel->workgroup);
    return row;
}
