/* Ties the bounds of a run's steps to its graph, so that a replay can move them. */
#include "analysis/graph/graph.h"

static bool has_slice_bound(const rp_run_graph *g, uint32_t place, int64_t at_ns)
{
    return rp_host_stretch_at(&g->host, place, at_ns).start_ns == at_ns;
}

/* The thread with a slice that starts or ends then. It is nearly always that of the last bound. */
static uint32_t thread_of_bound(const rp_run_graph *g, uint32_t likely, int64_t at_ns,
                                bool searches)
{
    if (likely != RP_NONE && has_slice_bound(g, likely, at_ns))
        return likely;
    for (uint32_t place = 0; searches && place < rp_intern_count(&g->capture->places); place++)
        if (has_slice_bound(g, place, at_ns))
            return place;
    return likely;
}

/* Work that ends by `backlog_end_ns` was launched before the first step, though no call says so. */
static void tie_to_host(rp_run_graph *g, int64_t backlog_end_ns)
{
    enum { MOST_SEARCHES = 64 };
    uint32_t node = 0, thread = g->main_thread;
    for (size_t i = 0; i < g->step_bounds.count; i++) {
        rp_step_bound *bound = &g->step_bounds.at[i];
        while (node < g->nodes.count && (!rp_node_is_work(RP_NODE(g, node)) ||
                                         RP_NODE(g, node)->issue_ns <= bound->host.at_ns ||
                                         RP_NODE(g, node)->end_ns <= backlog_end_ns))
            node++;
        bound->host.place = thread =
            thread_of_bound(g, thread, bound->host.at_ns, i < MOST_SEARCHES);
        bound->node = node;
    }
}

static uint32_t first_work_from(const rp_run_graph *g, int64_t at_ns)
{
    for (size_t i = 0; i < g->work.count; i++) {
        uint32_t slice = rp_packed_index(&g->work, i);
        if (rp_slice_span(g->capture, slice)->start_ns >= at_ns)
            return rp_node_of_work(g, slice);
    }
    return RP_NONE;
}

/* The first bound leads the work that starts next. Any other follows the last to end by then. */
static void tie_to_work(rp_run_graph *g)
{
    rp_step_bound *bounds = g->step_bounds.at;

    size_t count = g->step_bounds.count, at = 0;
    for (uint32_t id = 0; id < g->nodes.count; id++) {
        int64_t end_ns = RP_NODE(g, id)->end_ns;
        if (!rp_node_is_work(RP_NODE(g, id)) || end_ns > bounds[count - 1].host.at_ns)
            continue;
        if (end_ns > bounds[at].host.at_ns || (at && end_ns <= bounds[at - 1].host.at_ns)) {
            at = 0;
            for (size_t high = count - 1; at < high;) {
                size_t middle = at + (high - at) / 2;
                if (bounds[middle].host.at_ns < end_ns)
                    at = middle + 1;
                else
                    high = middle;
            }
        }
        if (bounds[at].node == RP_NONE || end_ns >= RP_NODE(g, bounds[at].node)->end_ns)
            bounds[at].node = id;
    }
    for (size_t i = 1; i < count; i++)
        bounds[i].node = bounds[i].node == RP_NONE ? bounds[i - 1].node : bounds[i].node;
    uint32_t first = first_work_from(g, bounds[0].host.at_ns);
    for (size_t i = count; i--;) {
        rp_step_bound *bound = &bounds[i];
        if (!i && first != RP_NONE && RP_NODE(g, first)->start_ns < bounds[1].host.at_ns)
            *bound = (rp_step_bound){bound->host, first, true,
                                     bound->host.at_ns - RP_NODE(g, first)->start_ns};
        else
            bound->offset_ns =
                bound->host.at_ns -
                (bound->node == RP_NONE ? g->window->start_ns : RP_NODE(g, bound->node)->end_ns);
    }
}

rp_error *rp_run_graph_set_steps(rp_run_graph *g, const int64_t *bounds_ns, size_t count,
                                 bool are_on_host, int64_t backlog_end_ns, size_t cold_steps)
{
    g->step_bounds.count = 0;
    if (g->obstacle || count < 2)
        return NULL;
    g->cold_steps = cold_steps < count - 1 ? cold_steps : 0;
    for (size_t i = 0; i < count; i++)
        RP_NEED(rp_vec_push(&g->step_bounds,
                            (rp_step_bound){{bounds_ns[i], RP_NONE}, .node = RP_NONE}));
    if (are_on_host && g->main_thread != RP_NONE)
        tie_to_host(g, backlog_end_ns);
    else
        tie_to_work(g);
    return NULL;
}
