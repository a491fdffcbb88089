/* The findings of a timeline: its launch shapes, and the run. */
#include "analysis/findings/findings.h"

#include "analysis/findings/replays.h"

#include <stdlib.h>

/* Launches that the rules cannot tell apart. It has no padding up to `span`, which makes the key.
 */
typedef struct {
    int64_t kernel, grid, local_bytes, arch, units;
    rp_demand demand;
    rp_span span; /* One of them. */
    double count, sum_ns;
    uint32_t number; /* Its place before they were ranked. */
} kind;

typedef struct {
    double ns;
    uint32_t longest; /* The row of its longest launch; of a steady one, if it has any. */
    bool is_steady;
} family_time;

typedef struct {
    const rp_timeline_analysis *analysis;
    rp_chipless_rules rules;
    double
        unseen_pct; /* The part of the window in which the GPU may have run what the trace lacks. */
    RP_VEC(kind) kinds;
    uint32_t *kind_of_shape;
    rp_replays replays;
    family_time *families; /* By family; NULL if the run has no critical path. */
} finder;

static void finder_deinit(finder *h)
{
    rp_chipless_rules_deinit(&h->rules);
    free(h->kinds.at);
    free(h->kind_of_shape);
    rp_replays_deinit(&h->replays);
    free(h->families);
}

static int compare_kinds(const void *a, const void *b, void *unused)
{
    const kind *left = a, *right = b;
    (void)unused;
    return left->sum_ns != right->sum_ns ? RP_ORDER(right->sum_ns, left->sum_ns)
                                         : RP_ORDER(left->number, right->number);
}

static rp_error *find_kinds(finder *h)
{
    RP_AUTO(rp_intern_deinit) rp_intern keys = {0};
    const rp_capture *t = h->analysis->capture;
    RP_NEED(h->kind_of_shape = rp_indexes_new(rp_intern_count(&t->shapes)));
    RP_EACH (alike, &h->analysis->kernels.selected.list) {
        rp_span span = {.what = (uint32_t)alike->key.part[0], (uint32_t)alike->key.part[1]};
        const rp_shape *s = rp_span_shape(t, &span);
        const rp_device *gpu = rp_capture_find_device(t, rp_span_place(t, &span)->device);
        kind k = {s->kernel,
                  rp_known_volume(s->grid),
                  s->local_bytes,
                  gpu ? gpu->arch : RP_NONE,
                  gpu ? gpu->compute_units : RP_UNKNOWN,
                  rp_demand_of(s),
                  .span = span};
        k.number = h->kind_of_shape[span.what] = rp_intern_add(&keys, &k, offsetof(kind, span));
        RP_NEED(k.number != RP_NONE && (k.number < h->kinds.count || rp_vec_push(&h->kinds, k)));
        h->kinds.at[k.number].count += (double)alike->count;
        h->kinds.at[k.number].sum_ns += (double)alike->sum_ns;
    }
    rp_sort(h->kinds.at, h->kinds.count, sizeof *h->kinds.at, compare_kinds, NULL);
    return NULL;
}

static rp_error *time_families(finder *h)
{
    const rp_capture *t = h->analysis->capture;
    const rp_window *w = &h->analysis->window;
    RP_NEED(h->families = rp_array_new(rp_intern_count(&t->families), sizeof *h->families));
    for (size_t i = 0; i < w->kernels.count; i++) {
        uint32_t row = rp_packed_index(&w->kernels, i);
        const rp_span *kernel = rp_dispatch(t, row);
        family_time *family = &h->families[rp_span_shape(t, kernel)->family];
        bool is_steady = kernel->start_ns >= h->analysis->path.span.start_ns;
        if (!rp_window_has_work(w, kernel))
            continue;
        if (family->ns == 0 ||
            (is_steady == family->is_steady
                 ? rp_span_ns(kernel) > rp_span_ns(rp_dispatch(t, family->longest))
                 : is_steady))
            *family = (family_time){family->ns, row, is_steady};
        family->ns += (double)rp_span_ns(kernel);
    }
    return NULL;
}

/* A kernel counts as far as it is on the critical path of the steady steps. */
static void weigh_by_path(const finder *h, const rp_judge *judge, uint32_t family,
                          rp_launch_facts *facts)
{
    const rp_capture *t = h->analysis->capture;
    const rp_path_totals *path = &h->analysis->path;
    const family_time *time = &h->families[family];
    double share = (double)path->work.at[family].work_path_ns /
                   (double)(path->span.end_ns - path->span.start_ns);
    facts->has_weight = true;
    if (!(time->ns > 0))
        return;
    const rp_span *longest = rp_dispatch(t, time->longest);
    facts->weight = share * rp_vec_last(&judge->finding_set->captures)->whole_ns / time->ns;
    facts->proof = (rp_proof){longest->start_ns - t->start_ns, longest->end_ns - t->start_ns,
                              time->longest, true, .table = "top_kernels"};
}

/* What the trace tells of a kernel with no counters: its longest launch's place on the roofline. */
static void set_trace_figures(finder *h, uint32_t family)
{
    const rp_timeline_analysis *s = h->analysis;
    rp_work work = rp_work_in_any_step(&s->work, h->families[family].longest);
    if (work.call && h->families[family].ns > 0)
        rp_formulas_set(&h->rules.formulas, "Operator_Peak_Pct",
                        100 * work.shape->peak_ns / (double)work.call->gpu_ns);
    rp_formulas_set(&h->rules.formulas, "Capture_Pct",
                    100 * rp_mean_use_ns(s, RP_IDLE_CAPTURE) /
                        (double)(s->window.end_ns - s->window.start_ns));
}

/* A collective is small by design, and its time is mostly waiting, so no rule of kernels fits it.
 */
static rp_error *judge_kind(finder *h, rp_judge *judge, const kind *k)
{
    const rp_capture *t = h->analysis->capture;
    const rp_shape *shape = rp_span_shape(t, &k->span);
    rp_launch_facts facts = {rp_intern_text(&t->kernels, shape->kernel),
                             rp_intern_text(&t->families, shape->family),
                             rp_intern_text(&h->analysis->labels, shape->family),
                             rp_amount(k->grid),
                             k->count,
                             k->sum_ns,
                             rp_amount(k->local_bytes),
                             k->demand,
                             rp_device_limits(h->analysis, rp_span_place(t, &k->span)->device),
                             k->units > 0 ? (double)k->units : NAN,
                             RP_NONE,
                             .has_counters = rp_capture_has(t, RP_HAS_COUNTERS)};
    if (h->families)
        weigh_by_path(h, judge, shape->family, &facts);
    if (k - h->kinds.at >= RP_MOST_SHAPES || rp_names_a_collective(facts.kernel))
        return rp_judge_list(judge, &facts);
    rp_formulas_clear(&h->rules.formulas);
    if (rp_vec_last(&judge->finding_set->captures)->has_window) /* Unknown is as bad as all. */
        rp_formulas_set(&h->rules.formulas, "Unseen_Pct", fmin(h->unseen_pct, 100));
    if (h->families)
        set_trace_figures(h, shape->family);
    return rp_judge_launch(judge, &facts);
}

/* The operator that spends most of the time in device allocations, or NULL. */
static const char *allocating_operator(const rp_timeline_analysis *s)
{
    const rp_tallies *sites = &s->host.allocation_sites;
    RP_EACH (site, &sites->list)
        if (site->sum_ns > sites->all.sum_ns / 2)
            return rp_window_text(&s->window, site->key.part[0]);
    return NULL;
}

static rp_error *judge_run(finder *h, rp_judge *judge, rp_timeline_analysis *s,
                           const rp_summary *summary)
{
    rp_formulas_clear(judge->formulas);
    rp_set_run_figures(judge->formulas, s, summary);
    if (judge->finding_set->collective_wait_ns > 0)
        rp_formulas_set(judge->formulas, "Collective_Wait", judge->finding_set->collective_wait_ns);
    rp_formulas_set(judge->formulas, "Unseen_Pct", h->unseen_pct);
    judge->words[RP_WORD_OPERATOR] = allocating_operator(s);
    judge->window_ns = summary->figures[RP_WINDOW_NS];
    RP_TRY(h->families ? rp_replay_remedies(&h->replays, judge, s) : NULL);
    return rp_judge_run(judge);
}

/* A gain is a part of the whole run, whatever is selected; with no window, of the selected kernels.
 */
static rp_analysed_capture describe_capture(const rp_timeline_analysis *s, double window_ns,
                                            double busy_ns, bool has_path)
{
    bool has_counters = rp_capture_has(s->capture, RP_HAS_COUNTERS);
    bool has_window = has_path || (!has_counters && busy_ns > 0);
    double kernel_ns = (double)(has_window ? s->kernels.streams : s->kernels.selected).all.sum_ns;
    rp_analysed_capture capture = {
        .has_counters = has_counters,
        .has_window = has_window,
        .kernel_ns = kernel_ns,
        .whole_ns = has_window ? window_ns : kernel_ns,
        /* Kernels that run side by side share the time that they take. */
        .weight = has_window ? fmin(busy_ns / kernel_ns, 1) : 1};
    if (has_path && s->path.span.steps) {
        capture.step_ns = s->path.span.mean_ns;
        capture.whole_ns = capture.step_ns * (double)(s->path.span.steps + s->run_graph.cold_steps);
    }
    return capture;
}

rp_error *rp_findings_of_timeline(rp_finding_set *finding_set, rp_timeline_analysis *s,
                                  const rp_summary *summary, bool is_one_run, const char *case_name,
                                  rp_report *plan)
{
    RP_AUTO(finder_deinit) finder h = {.analysis = s};
    rp_judge judge = {.finding_set = finding_set};
    bool has_counters = rp_capture_has(s->capture, RP_HAS_COUNTERS);
    bool has_path = is_one_run && !has_counters;
    RP_TRY(rp_timeline_compute(s, RP_RESULT_LABELS | RP_RESULT_IDLE | RP_RESULT_OVERLAP |
                                      RP_RESULT_KERNELS | RP_RESULT_LIMITS | RP_RESULT_HOST |
                                      (has_path ? RP_RESULT_PATH | RP_RESULT_WORK : 0)));
    has_path = has_path && s->run_graph.work.count && s->path.span.mean_ns > 0;
    double window_ns = summary->figures[RP_WINDOW_NS];
    double unseen_ns = rp_mean_use_ns(s, RP_IDLE_UNRECORDED) + rp_mean_use_ns(s, RP_IDLE_BLOCKED);
    rp_analysed_capture capture =
        describe_capture(s, window_ns, window_ns * summary->figures[RP_BUSY_PCT] / 100, has_path);
    capture.case_name = case_name;
    h.unseen_pct = is_one_run ? 100 * fmax(unseen_ns, 0) / window_ns : NAN;
    RP_TRY(rp_chipless_rules_init(&h.rules, s->options, &judge));
    RP_TRY(find_kinds(&h));
    RP_TRY(has_path ? time_families(&h) : NULL);
    RP_TRY(rp_judge_open(&judge, capture));
    RP_EACH (k, &h.kinds)
        RP_TRY(judge_kind(&h, &judge, k));
    RP_TRY(capture.has_window ? judge_run(&h, &judge, s, summary) : NULL);
    return plan ? rp_section_plan(&h.replays, &judge, plan) : NULL;
}
