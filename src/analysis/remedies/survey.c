#include "analysis/remedies/survey.h"

#include "analysis/timeline/unrecorded.h"

#include <stdlib.h>

void rp_run_survey_deinit(rp_run_survey *survey)
{
    free(survey->name_traits);
    free(survey->function_traits);
    free(survey->facts);
    free(survey->since_ns);
    free(survey->launches);
    free(survey->marks.at);
    free(survey->long_stretches.at);
    rp_cover_deinit(&survey->marked);
    rp_cover_deinit(&survey->unseen);
    rp_arena_deinit(&survey->arena);
}

typedef struct {
    const char *remedy, *key;
    uint8_t trait;
} trait_source;

static const trait_source host_traits[] = {{"data_loading", "names", RP_IS_LOADER},
                                           {"compilation", "names", RP_IS_COMPILER},
                                           {"sync", "copy_operators", RP_IS_COPY_OPERATOR},
                                           {"starvation", "library_code", RP_IS_LIBRARY_CODE},
                                           {"starvation", "jitted_calls", RP_IS_JITTED_CALL},
                                           {0}};

static const trait_source kernel_traits[] = {{"fusion", "eager_kernels", RP_IS_EAGER},
                                             {"fusion", "fused_kernels", RP_IS_FUSED},
                                             {"attention", "exponentials", RP_IS_EXPONENTIAL},
                                             {"attention", "other_uses", RP_IS_NO_ATTENTION},
                                             {"slow_gemm", "unaligned_kernels", RP_IS_UNALIGNED},
                                             {"cold_start", "library_kernels", RP_IS_OF_LIBRARY},
                                             {"layout", "kernels", RP_CHANGES_LAYOUT},
                                             {0}};

static uint8_t *traits_new(const rp_run_survey *survey, const rp_intern *names,
                           const trait_source *sources)
{
    uint8_t *traits = rp_array_new(rp_intern_count(names), sizeof *traits);
    for (; traits && sources->key; sources++) {
        const rp_yaml *patterns =
            rp_remedy_patterns(survey->settings, sources->remedy, sources->key);
        for (size_t i = 0; i < rp_intern_count(names); i++)
            if (rp_fits_patterns(patterns, rp_intern_text(names, i)))
                traits[i] |= sources->trait;
    }
    return traits;
}

unsigned rp_traits_of(const rp_run_survey *survey, uint32_t slice)
{
    uint32_t what = rp_slice_span(survey->capture, slice)->what;
    return what == RP_NONE ? 0
           : slice >= survey->capture->first_slice[RP_FUNCTIONS]
               ? survey->function_traits[what]
               : survey->name_traits[rp_window_name(survey->graph->window, what)];
}

double rp_category_ns(const rp_run_survey *survey, rp_category category)
{
    double ns = 0;
    for (size_t i = 0; i < RP_PRECISIONS; i++)
        ns += survey->work_ns[category][i];
    return ns;
}

static rp_error *learn_host_names(rp_run_survey *survey)
{
    const rp_window *w = survey->graph->window;
    const rp_yaml *with = rp_remedy_patterns(survey->settings, "data_loading", "with_workers");
    const rp_yaml *without =
        rp_remedy_patterns(survey->settings, "data_loading", "without_workers");
    RP_NEED(
        (survey->name_traits = traits_new(survey, &w->names, host_traits)) &&
        (survey->function_traits = traits_new(survey, &survey->capture->functions, host_traits)));
    for (size_t i = 0; i < rp_intern_count(&w->names); i++) {
        const char *name =
            survey->name_traits[i] & RP_IS_LOADER ? rp_intern_text(&w->names, i) : NULL;
        survey->is_jax |= (survey->name_traits[i] & RP_IS_JITTED_CALL) != 0;
        survey->has_workers = rp_fits_patterns(with, name)      ? 1
                              : rp_fits_patterns(without, name) ? fmax(survey->has_workers, 0)
                                                                : survey->has_workers;
    }
    for (uint32_t i = 0; i < rp_intern_count(&survey->capture->names); i++)
        if (w->call_kinds[i] == RP_CALL_ALLOCATION || w->call_kinds[i] == RP_CALL_DEVICE_ALLOCATION)
            survey->name_traits[rp_window_name(w, i)] |= RP_IS_ALLOCATOR;
    return NULL;
}

static rp_error *find_unseen(rp_run_survey *survey)
{
    RP_AUTO(rp_unrecorded_deinit) rp_unrecorded unrecorded = {0};
    if (rp_mean_use_ns(survey->analysis, RP_IDLE_UNRECORDED) == 0 &&
        rp_mean_use_ns(survey->analysis, RP_IDLE_CAPTURE) == 0)
        return NULL;
    RP_TRY(rp_find_unrecorded(survey->capture, survey->graph->window->call_kinds, &unrecorded));
    RP_EACH (stretch, &unrecorded.stretches.intervals)
        rp_cover_add(&survey->unseen, 0, stretch->start_ns, stretch->end_ns);
    RP_EACH (capture, &unrecorded.captures.intervals)
        rp_cover_add(&survey->unseen, 0, capture->start_ns, capture->end_ns);
    return rp_cover_merge(&survey->unseen);
}

typedef struct {
    int64_t since_ns;
    uint32_t last_copy; /* The node of its last launch plus one, if that is a copy; else 0. */
} thread_state;

typedef struct {
    rp_run_survey *survey;
    thread_state *threads;
    uint8_t *kernel_traits;
    double long_ns, small_bytes;
} sweep;

static void sweep_deinit(sweep *s)
{
    free(s->threads);
    free(s->kernel_traits);
}

static void learn_work(const sweep *s, const rp_run_node *node, rp_node_facts *facts)
{
    rp_run_survey *survey = s->survey;
    rp_work work = rp_work_in_any_step(&survey->analysis->work, node->slice);
    double ns = rp_steady_ns(survey, node->start_ns, node->end_ns);
    *facts = (rp_node_facts){(uint8_t)work.category, .precision = (uint8_t)work.precision};
    if (node->kind != RP_NODE_COPY)
        facts->traits =
            s->kernel_traits
                [rp_span_shape(survey->capture, rp_dispatch(survey->capture, node->slice))->kernel];
    /* A convolution's change of layout multiplies nothing, and no compiler fuses it. */
    facts->category = facts->traits & RP_CHANGES_LAYOUT ? RP_CATEGORY_OTHER : facts->category;
    survey->work_ns[facts->category][work.precision] += ns;
    survey->is_framework |= work.call || facts->traits & RP_IS_EAGER;
    if (node->kind == RP_NODE_COPY) {
        survey->copy_ns += ns;
        return;
    }
    survey->kernels += ns > 0;
    survey->kernel_ns += node->kind == RP_NODE_KERNEL ? ns : 0;
}

static bool waits_for_the_unknown(const rp_run_survey *survey, const rp_run_node *wait)
{
    for (uint32_t i = wait->first_link; i < wait->end_link; i++)
        if (survey->graph->links.at[i].kind == RP_LINK_UNEXPLAINED &&
            survey->graph->links.at[i].delay_ns > RP_BLOCKED_NS)
            return true;
    return rp_is_unseen(survey, wait->start_ns, wait->end_ns + 1);
}

/* A framework's blocking copy is an asynchronous one and a synchronisation directly after it. */
static rp_wait_reason reason_of(const sweep *s, uint32_t id, uint32_t last_copy)
{
    const rp_run_survey *survey = s->survey;
    const rp_run_node *wait = RP_NODE(survey->graph, id);
    if ((wait->kind != RP_NODE_SYNC && wait->kind != RP_NODE_BLOCKING_COPY &&
         wait->kind != RP_NODE_BLOCKING_LAUNCH) ||
        waits_for_the_unknown(survey, wait))
        return RP_WAITS_FOR_NOTHING;
    if (!last_copy)
        return RP_WAITS_FOR_WORK;
    const rp_span *copy =
        rp_slice_span(survey->capture, RP_NODE(survey->graph, last_copy - 1)->slice);
    const rp_span *call = rp_span_call(survey->capture, copy);
    uint32_t kind = rp_span_route(survey->capture, copy)->kind;
    bool is_small = rp_amount(rp_copy_bytes(survey->capture, copy)) <= s->small_bytes;
    if (!call || call->start_ns == RP_UNKNOWN || kind > RP_D2H ||
        wait->start_ns - call->end_ns > RP_SHORT_GAP_NS)
        return RP_WAITS_FOR_WORK;
    rp_wait_reason reason = kind == RP_H2D
                                ? (is_small ? RP_WAITS_FOR_SMALL_UPLOAD : RP_WAITS_FOR_UPLOAD)
                                : (is_small ? RP_WAITS_FOR_SMALL_DOWNLOAD : RP_WAITS_FOR_DOWNLOAD);
    survey->facts[last_copy - 1].reason = (uint8_t)reason;
    return reason;
}

static bool keep_if_long(const sweep *s, rp_host_gap stretch)
{
    return (double)(stretch.to_ns - stretch.from_ns) < s->long_ns ||
           rp_is_unseen(s->survey, stretch.from_ns, stretch.to_ns) ||
           rp_vec_push(&s->survey->long_stretches, stretch);
}

static rp_error *sweep_nodes(const sweep *s)
{
    rp_run_survey *survey = s->survey;
    const rp_run_graph *g = survey->graph;
    for (uint32_t id = 0; id < g->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(g, id);
        bool is_work = rp_node_is_work(node);
        if (is_work)
            learn_work(s, node, &survey->facts[id]);
        else if (node->kind == RP_NODE_THREAD)
            s->threads[node->place].since_ns = g->window->start_ns;
        survey->since_ns[id] = node->issue_ns;
        if (node->issuer == RP_NONE)
            continue;
        uint32_t place = RP_NODE(g, node->issuer)->place;
        thread_state *thread = &s->threads[place];
        survey->since_ns[id] = rp_clamp(thread->since_ns, INT64_MIN, node->issue_ns);
        thread->since_ns =
            rp_clamp(is_work ? node->issue_ns : node->end_ns, thread->since_ns, INT64_MAX);
        RP_NEED(keep_if_long(s, rp_host_gap_before(survey, id)));
        if (is_work) {
            survey->launches[place] = true;
            thread->last_copy = node->kind == RP_NODE_COPY ? id + 1 : 0;
        } else {
            survey->facts[id].reason = (uint8_t)reason_of(s, id, thread->last_copy);
            survey->waits += survey->facts[id].reason && rp_is_steady(survey, node);
        }
    }
    RP_EACH (end, &g->window_ends)
        RP_NEED(keep_if_long(
            s, (rp_host_gap){s->threads[end->place].since_ns, end->at_ns, end->place, RP_NONE}));
    return NULL;
}

static rp_error *find_peaks(rp_run_survey *survey)
{
    RP_AUTO(rp_operator_rules_deinit) rp_operator_rules rules = {0};
    const rp_options *options = survey->analysis->options;
    if (!survey->graph->window->kernels.count ||
        rp_category_ns(survey, RP_CATEGORY_GEMM) + rp_category_ns(survey, RP_CATEGORY_CONVOLUTION) +
                rp_category_ns(survey, RP_CATEGORY_ATTENTION) ==
            0)
        return NULL;
    RP_TRY(rp_operator_rules_init(&rules, options->catalog, RP_RULES_OF_DEVICES));
    return rp_peaks_of(
        &rules, survey->capture,
        rp_span_place(survey->capture, rp_window_kernel(survey->graph->window, 0))->device, options,
        &survey->arena, &survey->peaks);
}

rp_error *rp_run_survey_init(rp_run_survey *survey, rp_timeline_analysis *analysis,
                             rp_remedy_settings settings)
{
    RP_TRY(rp_timeline_compute(analysis, RP_RESULT_PATH | RP_RESULT_WORK | RP_RESULT_IDLE |
                                             RP_RESULT_OVERLAP | RP_RESULT_LABELS));
    const rp_run_graph *g = &analysis->run_graph;
    size_t places = rp_intern_count(&g->capture->places);
    *survey =
        (rp_run_survey){analysis, g, g->capture, settings, analysis->path.span, .has_workers = NAN};
    RP_AUTO(sweep_deinit)
    sweep s = {survey, rp_array_new(places, sizeof *s.threads),
               traits_new(survey, &g->capture->kernels, kernel_traits),
               fmax(rp_remedy_number(settings, "starvation", "long_ns", RP_LIKELY), 1),
               rp_remedy_number(settings, "sync", "small_bytes", RP_LIKELY)};
    RP_NEED(s.threads && s.kernel_traits &&
            (survey->launches = rp_array_new(places, sizeof(bool))) &&
            (survey->facts = rp_array_new(g->nodes.count, sizeof *survey->facts)) &&
            (survey->since_ns = rp_array_new(g->nodes.count, sizeof *survey->since_ns)));
    RP_TRY(learn_host_names(survey));
    RP_TRY(find_unseen(survey));
    RP_TRY(sweep_nodes(&s));
    RP_TRY(find_peaks(survey));
    return rp_mark_host_time(survey);
}
