/*
 * A pair passes only if both sides are seen to be sound, and no slower. So soundness is asked
 * first, then the times, and last whether the few records that a side lost could change the answer.
 */
#include "analysis/suite/verdict.h"

#include "analysis/labels.h"
#include "base/regex.h"

#include <math.h>

/*
 * In order of preference. From WINDOW on they are taken from the capture, and the first three of
 * those are in the order of the figures of a step and of the slowest rank.
 */
typedef enum {
    UNPROFILED_HOT,
    UNPROFILED_COLD,
    PROFILED_HOT,
    PROFILED_COLD,
    WINDOW,
    KERNELS,
    GPU_WORK,
    LAUNCH,
    BASES
} basis;

static const struct {
    const char *name, *clock, *of_a_step;
} bases[BASES] = {{"unprofiled, hot", "host", NULL},
                  {"unprofiled, cold", "host", NULL},
                  {"profiled, hot", "host", NULL},
                  {"profiled, cold", "host", NULL},
                  {"profiled, window", "host and GPU", "profiled, step"},
                  {"profiled, kernels", "GPU", "profiled, kernels of a step"},
                  {"profiled, kernels and copies", "GPU", "profiled, kernels and copies of a step"},
                  {"profiled, launch", "GPU", NULL}};

/* One kind of time on both sides. `basis` is BASES where a side lacks it. */
typedef struct {
    basis basis;
    size_t repeats[RP_SIDES];
    rp_change change;
} measure;

typedef struct {
    const rp_comparison *comparison;
    const rp_summary *base, *new;
    double launch_ns[RP_SIDES], launches[RP_SIDES]; /* Of the kernels that -k chose. */
    rp_case_verdict *decision;
    rp_report *report;
} judge;

/* Returns true, so that a check can say that it has decided. */
static bool decide(const judge *j, rp_verdict verdict, const char *note)
{
    j->decision->verdict = verdict;
    j->decision->note = note;
    return true;
}

static const char *of_base(const judge *j, const char *reason)
{
    return rp_report_printf(j->report, "the base: %s", reason);
}

static const char *trouble_of(const rp_summary *run)
{
    return run->failure ? run->failure : rp_case_flaw(run);
}

/* The user may set a stretch that has no kernel against one that has. */
static bool has_chosen_window(const judge *j)
{
    const char *window = rp_facts_get(&j->comparison->suites[RP_BASE]->facts, "run.window");
    return window && strstr(window, "--time-range");
}

/* A failed program gives a definite verdict, while a flawed capture leaves the run unknown. */
static bool check_soundness(const judge *j)
{
    const rp_summary *base = j->base, *new = j->new;
    if (!new)
        return decide(j, RP_VERDICT_REMOVED,
                      base->failure ? NULL : "the new side lacks it; --select chooses the others");
    if (!base)
        return decide(j, trouble_of(new) ? RP_VERDICT_INCONCLUSIVE : RP_VERDICT_NEW,
                      trouble_of(new));
    if (!trouble_of(base) && trouble_of(new))
        return decide(j, RP_VERDICT_BROKEN, trouble_of(new));
    if (new->damage || (rp_case_flaw(new) && !new->failure))
        return decide(j, RP_VERDICT_INCONCLUSIVE, trouble_of(new));
    if (base->damage || (rp_case_flaw(base) && !base->failure && !has_chosen_window(j)))
        return decide(j, RP_VERDICT_INCONCLUSIVE, of_base(j, trouble_of(base)));
    if (base->failure)
        return decide(j, new->failure ? RP_VERDICT_BOTH_FAIL : RP_VERDICT_FIXED, new->failure);
    if (new->failure)
        return decide(j, RP_VERDICT_BROKEN, new->failure);
    if (rp_case_lacks_kernels(new) && base->figures[RP_KERNEL_COUNT] > 0)
        return decide(j, RP_VERDICT_BROKEN, "it ran kernels, and now runs none");
    return false;
}

static size_t ranks_of(const rp_summary *run)
{
    return (size_t)fmin(fmax(run->figures[RP_JOB_RANKS], 1), RP_NONE);
}

/* The slowest rank may be any, so both sides need the same ones, unless each is a whole job. */
static bool check_ranks(const judge *j)
{
    const rp_summary *base = j->base, *new = j->new;
    size_t had = ranks_of(base), has = ranks_of(new);
    if (!base->has_items || !new->has_items || (had == base->world_size && has == new->world_size))
        return false;
    if (has != had)
        return decide(j, has < had ? RP_VERDICT_BROKEN : RP_VERDICT_INCONCLUSIVE,
                      rp_report_printf(j->report, "it has %zu rank%s, and the base %zu", has,
                                       rp_plural(has), had));
    if (base->rank_numbers && new->rank_numbers && !rp_equal(base->rank_numbers, new->rank_numbers))
        return decide(j, RP_VERDICT_BROKEN,
                      rp_report_printf(j->report, "it has ranks %.60s, and the base %.60s",
                                       new->rank_numbers, base->rank_numbers));
    return false;
}

/* The number after a label depends on the other kernels of a run, so it cannot pair two runs. */
static bool has_label(const char *label, const char *wanted)
{
    const char *number = strstr(label, " #");
    return rp_str_is((rp_str){label, number ? (size_t)(number - label) : strlen(label)}, wanted);
}

/* The mean launch of the kernels with that name or label, or that it matches as a pattern. */
static rp_error *mean_launch(const rp_summary *run, const char *pattern, const rp_options *options,
                             double *mean_ns, double *launches)
{
    RP_AUTO(rp_regex_close) rp_regex *regex = NULL;
    RP_AUTO(rp_intern_deinit) rp_intern names = {0};
    RP_AUTO(rp_intern_deinit) rp_intern labels = {0};
    RP_TRY(rp_regex_try(pattern, &regex));
    RP_EACH (item, &run->items)
        RP_NEED(item->kind != RP_ITEM_KERNEL || rp_intern_add_text(&names, item->name) != RP_NONE);
    RP_TRY(rp_labels_init(&labels, &names, options, true));
    double sum_ns = 0, count = 0;
    RP_EACH (item, &run->items) {
        if (item->kind != RP_ITEM_KERNEL)
            continue;
        const char *label = rp_intern_text(&labels, rp_intern_find_text(&names, item->name));
        bool found = rp_equal(item->name, pattern) || has_label(label, pattern);
        RP_TRY(rp_regex_search(regex, item->name, &found));
        sum_ns += found ? item->value : 0;
        count += found ? item->count : 0;
    }
    *mean_ns = sum_ns / count;
    *launches = count;
    return count > 0
               ? NULL
               : rp_bad_input(
                     RP_OPTION(kernel) " %s matches no kernel of %s; `ridgepoint analyze` lists "
                                       "them, and " RP_OPTION(select) " chooses cases",
                     pattern, run->name);
}

/* Two windows may hold different numbers of steps, and different parts of an earlier one. */
static bool is_by_step(const judge *j)
{
    return j->base->figures[RP_STEP_COUNT] > 0 && j->new->figures[RP_STEP_COUNT] > 0;
}

/*
 * A job is as slow as its slowest rank, so its typical rank's step grows by that rank's lead. A
 * counter run's window is mostly profiler overhead.
 */
static double captured_ns(const rp_summary *run, basis b, bool of_a_step)
{
    const double *f = run->figures;
    if (b != KERNELS && run->is_counter_run)
        return NAN;
    double own_ns =
        b == WINDOW ? f[RP_WINDOW_NS] : f[RP_KERNEL_NS] + (b == GPU_WORK ? f[RP_COPY_NS] : 0);
    double most_ns = fmax(own_ns, f[RP_SLOWEST_WINDOW_NS + (b - WINDOW)]);
    return of_a_step ? f[RP_STEP_NS + (b - WINDOW)] * (own_ns > 0 ? most_ns / own_ns : 1) : most_ns;
}

static measure measure_by(const judge *j, basis b)
{
    rp_sample samples[RP_SIDES];
    double single_ns[RP_SIDES];
    for (rp_side side = RP_BASE; side < RP_SIDES; side++) {
        const rp_summary *run = j->decision->pair.sides[side];
        const rp_times *times = b <= UNPROFILED_COLD ? &run->unprofiled : &run->profiled;
        single_ns[side] = b < WINDOW    ? times->cold_ns
                          : b == LAUNCH ? j->launch_ns[side]
                                        : captured_ns(run, b, is_by_step(j));
        samples[side] = b == UNPROFILED_HOT || b == PROFILED_HOT
                            ? (rp_sample){times->hot_ns.at, times->hot_ns.count}
                            : (rp_sample){&single_ns[side], isnan(single_ns[side]) ? 0U : 1U};
        if (!samples[side].count)
            return (measure){.basis = BASES};
    }
    return (measure){b,
                     {samples[RP_BASE].count, samples[RP_NEW].count},
                     rp_change_between(samples[RP_BASE], samples[RP_NEW])};
}

static void decide_by(const judge *j, measure m, const char *note)
{
    static const rp_verdict by_direction[] = {RP_VERDICT_SAME, RP_VERDICT_IMPROVED,
                                              RP_VERDICT_REGRESSION, RP_VERDICT_INCONCLUSIVE};
    rp_case_verdict *d = j->decision;
    rp_direction direction = rp_change_direction(m.change, j->comparison->threshold_pct);
    d->basis =
        is_by_step(j) && bases[m.basis].of_a_step ? bases[m.basis].of_a_step : bases[m.basis].name;
    d->clock = bases[m.basis].clock;
    d->change = m.change;
    memcpy(d->repeats, m.repeats, sizeof d->repeats);
    decide(j, by_direction[direction],
           direction == RP_MAYBE_SLOWER ? "within the noise; add repeats" : note);
}

static bool is_slower(const judge *j, double base_ns, double new_ns)
{
    return rp_change_direction(rp_change_between((rp_sample){&base_ns, 1}, (rp_sample){&new_ns, 1}),
                               j->comparison->threshold_pct) == RP_SLOWER;
}

static double launches_of(const rp_summary *run, const rp_item *like)
{
    double count = 0;
    RP_EACH (item, &run->items)
        if (item->kind == RP_ITEM_KERNEL && rp_equal(item->name, like->name))
            count += item->count;
    return count;
}

/*
 * The time that a side's lost records may have taken. Each counts as the longest launch of the
 * kernels that it has fewer of than the other side, and as no less than its mean launch. Launches
 * with no kernel count only as far as they outnumber the other side's.
 */
static double lost_ns(const rp_summary *run, const rp_summary *other)
{
    double count = run->lost.records;
    if (!other->is_version_1)
        count += fmax(run->lost.launches - other->lost.launches, 0);
    if (!(count > 0))
        return 0;
    double each_ns = run->figures[RP_KERNEL_NS] / run->figures[RP_KERNEL_COUNT];
    RP_EACH (item, &other->items)
        if (item->kind == RP_ITEM_KERNEL && item->value / item->count > each_ns &&
            launches_of(run, item) < launches_of(other, item))
            each_ns = item->value / item->count;
    return count * each_ns;
}

/*
 * Why the captures do not prove what `m` says, or NULL. Lost records only ever make a side look
 * faster, as does version 1's window, and its typical rank in the place of the slowest.
 */
static const char *doubt_on(const judge *j, measure m)
{
    double base_ns = m.change.base, new_ns = m.change.new;
    bool seems_slower = is_slower(j, base_ns, new_ns);
    const rp_summary *run = seems_slower ? j->base : j->new,
                     *other = seems_slower ? j->new : j->base;
    const char *side = seems_slower ? "the base" : "the new side";
    if (run->is_version_1 && !other->is_version_1 &&
        (m.basis == WINDOW || run->figures[RP_JOB_RANKS] > 0))
        return rp_report_printf(
            j->report,
            "%s is a summary of version 1, whose times can be shorter; make its "
            "report again",
            side);
    double hidden_ns = lost_ns(run, other);
    if (m.basis == LAUNCH)
        hidden_ns /= j->launches[seems_slower ? RP_BASE : RP_NEW];
    else if (is_by_step(j)) /* All of it may lie in the steps after the first. */
        hidden_ns /= fmax(run->figures[RP_STEP_COUNT] - 1, 1);
    if (seems_slower ? is_slower(j, base_ns + hidden_ns, new_ns)
                     : !is_slower(j, base_ns, new_ns + hidden_ns))
        return NULL;
    return rp_report_printf(j->report,
                            "%s lost enough records to change the verdict; record it again", side);
}

static void decide_by_capture(const judge *j, measure m, const char *note)
{
    const char *doubt = doubt_on(j, m);
    decide_by(j, m, note);
    if (doubt)
        decide(j, RP_VERDICT_INCONCLUSIVE, doubt);
}

/* A host bottleneck hides slower GPU work, so an unchanged run is also checked on GPU time. */
static void check_gpu_time(const judge *j, measure first)
{
    const rp_summary *base = j->base, *new = j->new;
    /* With more iterations a capture has more kernels, and its sums grow for that reason alone. */
    if (base->is_counter_run != new->is_counter_run ||
        (first.repeats[RP_BASE] != first.repeats[RP_NEW] && !is_by_step(j) &&
         base->figures[RP_KERNEL_COUNT] != new->figures[RP_KERNEL_COUNT]))
        return;
    for (basis b = KERNELS; b <= GPU_WORK && j->decision->verdict == RP_VERDICT_SAME; b++) {
        measure m = measure_by(j, b);
        if (m.basis != BASES && (is_slower(j, m.change.base, m.change.new) || doubt_on(j, m)))
            decide_by_capture(j, m,
                              rp_report_printf(j->report,
                                               "the GPU's work is slower, though %s is %+.1f%%",
                                               first.basis != WINDOW ? "the host's time"
                                               : is_by_step(j)       ? "a step"
                                                                     : "the window",
                                               first.change.percent));
    }
}

static rp_error *check_times(judge *j)
{
    const char *const *patterns = j->comparison->kernels;
    measure m = {.basis = BASES};
    for (rp_side side = RP_BASE; patterns[RP_BASE] && side < RP_SIDES; side++)
        RP_TRY(mean_launch(j->decision->pair.sides[side], patterns[side], j->comparison->options,
                           &j->launch_ns[side], &j->launches[side]));
    for (basis b = patterns[RP_BASE] ? LAUNCH : 0; b < BASES && m.basis == BASES; b++)
        m = measure_by(j, b);
    if (m.basis == BASES)
        decide(j, RP_VERDICT_INCONCLUSIVE,
               "no times of one kind: profiled and unprofiled are never compared");
    else if (m.basis < WINDOW)
        decide_by(j, m, NULL);
    else
        decide_by_capture(j, m, NULL);
    if (m.basis <= KERNELS)
        check_gpu_time(j, m);
    return NULL;
}

/* Checks a pair whose times would pass. A complete base shows that losses are avoidable. */
static void check_losses(const judge *j)
{
    const rp_summary *base = j->base, *new = j->new;
    double kernel_ns = base->figures[RP_KERNEL_NS];
    if (new->lost.records > 0 && base->has_items && !(base->lost.records > 0))
        decide(j, RP_VERDICT_INCONCLUSIVE,
               rp_report_printf(j->report,
                                "it lost %.0f record%s, and the base none; record it again",
                                new->lost.records, new->lost.records > 1 ? "s" : ""));
    else if (kernel_ns > 0 && is_slower(j, kernel_ns, kernel_ns + lost_ns(new, base)))
        decide(j, RP_VERDICT_INCONCLUSIVE,
               "the kernels that it lost may have taken more than the threshold; record it again");
}

/* What the times of a job are of, or NULL. */
static const char *describe_ranks(const judge *j)
{
    size_t count = ranks_of(j->new), size = j->new->world_size;
    if (count < size)
        return rp_report_printf(j->report, "part of a job: %zu of %zu ranks", count, size);
    return count > 1 ? rp_report_printf(j->report, "the slowest of %zu ranks", count) : NULL;
}

rp_error *rp_judge_pair(const rp_comparison *comparison, rp_case_verdict *d, rp_report *report)
{
    const rp_summary *base = d->pair.sides[RP_BASE], *new = d->pair.sides[RP_NEW];
    judge j = {comparison, base, new, {NAN, NAN}, {NAN, NAN}, d, report};
    d->change = (rp_change){NAN, NAN, NAN, NAN, NAN};
    d->new_allocations = NAN;
    if (check_soundness(&j) || check_ranks(&j))
        return NULL;
    d->is_comparable = true;
    RP_TRY(check_times(&j));
    if (d->verdict > RP_VERDICT_INCONCLUSIVE)
        check_losses(&j);
    d->new_allocations = new->figures[RP_WINDOW_ALLOCATIONS] - base->figures[RP_WINDOW_ALLOCATIONS];
    d->new_allocations = d->new_allocations < 0 ? 0 : d->new_allocations;
    if (d->new_allocations > 0)
        d->note = rp_report_printf(report, "%.0f new allocation%s in the window%s%s",
                                   d->new_allocations, d->new_allocations > 1 ? "s" : "",
                                   d->note ? "; " : "", d->note ? d->note : "");
    d->note = d->note ? d->note : describe_ranks(&j);
    if (base->is_counter_run != new->is_counter_run)
        rp_warn(&report->warnings, "counter_timing",
                "%s: only one side is from a counter run, which serialises dispatches and flushes "
                "caches",
                d->pair.name);
    return NULL;
}
