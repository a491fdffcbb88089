/* The results of a timeline's analysis that come from its graph. */
#include "analysis/timeline/results.h"

enum { LISTED_GAPS = 10 };

static bool runs_kernels(const rp_window *window, const rp_run_node *work)
{
    const rp_capture *t = window->capture;
    int64_t device = rp_span_place(t, rp_slice_span(t, work->slice))->device;
    for (size_t at = 0; at < window->kernels.count; at = rp_window_device_end(window, at))
        if (rp_span_place(t, rp_window_kernel(window, at))->device == device)
            return true;
    return false;
}

/*
 * A sequence of a few kernels may be one inner loop, and then the copies and the host's work around
 * it are no warming up. It stands for the run only if it lasts for most of the time from the first
 * work to the last, on the GPUs that run kernels.
 */
static bool stand_for_the_run(const rp_steps *steps, const rp_run_graph *graph)
{
    enum { KERNELS_OF_A_MODEL = 10 };
    static const double most_of_the_time = 0.95, much_of_the_work = 0.5;
    double kernels = 0, devices = 0; /* The steps of a sequence count the kernels of one GPU. */
    if (!steps->list.count || steps->source != RP_STEPS_BY_SEQUENCE)
        return steps->list.count;
    const rp_window *window = graph->window;
    int64_t from_ns = window->end_ns, to_ns = window->start_ns;
    for (uint32_t id = 0; id < graph->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(graph, id);
        if (node->is_in_window && (node->kind != RP_NODE_COPY || runs_kernels(window, node))) {
            from_ns = rp_clamp(node->start_ns, INT64_MIN, from_ns);
            to_ns = rp_clamp(node->end_ns, to_ns, INT64_MAX);
        }
    }
    for (size_t at = 0; at < window->kernels.count; at = rp_window_device_end(window, at))
        devices++;
    RP_EACH (step, &steps->list)
        kernels += step->kernels;
    return (double)(rp_vec_last(&steps->list)->end_ns - steps->list.at->start_ns) >=
               most_of_the_time * (double)(to_ns - from_ns) ||
           (steps->hot.kernels >= KERNELS_OF_A_MODEL &&
            kernels * devices >= much_of_the_work * (double)window->kernels.count);
}

static rp_error *tie_steps(rp_timeline_analysis *s)
{
    const rp_step_list *steps = &s->steps.list;
    /* A lone range that is merely named like a step says no more than the window. */
    bool is_lone_guess =
        steps->count == 1 && s->steps.source == RP_STEPS_BY_RANGE && !s->options->steps;
    if (is_lone_guess || !stand_for_the_run(&s->steps, &s->run_graph))
        return NULL;
    RP_AUTO(rp_free_at) int64_t *bounds_ns = rp_array_new(steps->count + 1, sizeof *bounds_ns);
    bool on_host = steps->at->host_start_ns != RP_UNKNOWN;
    RP_NEED(bounds_ns);
    bounds_ns[0] = on_host ? steps->at->host_start_ns : steps->at->start_ns;
    for (size_t i = 0; i < steps->count; i++)
        bounds_ns[i + 1] = on_host ? steps->at[i].host_end_ns : steps->at[i].end_ns;
    return rp_run_graph_set_steps(&s->run_graph, bounds_ns, steps->count + 1, on_host,
                                  steps->at->start_ns, s->steps.cold.count);
}

rp_error *rp_replay_unchanged(rp_timeline_analysis *s, rp_scenario *unchanged)
{
    if (s->run_graph.obstacle)
        return NULL;
    RP_TRY(tie_steps(s));
    RP_TRY(rp_scenario_replay(unchanged));
    s->replayed_ns = unchanged->end_ns - unchanged->start_ns;
    return NULL;
}

rp_error *rp_compute_gaps(rp_timeline_analysis *s)
{
    size_t most = s->options->most_rows ? s->options->most_rows : LISTED_GAPS;
    return s->run_graph.obstacle
               ? NULL
               : rp_find_gaps(&s->run_graph, s->window.start_ns, s->window.end_ns, most, &s->gaps);
}
