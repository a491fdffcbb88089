/* Works out the times of a scenario, in one pass over its graph. */
#include "analysis/graph/inputs.h"

#include <stdlib.h>

enum { SIDE_COLLECTIVES, SIDE_UPLOADS, SIDE_OTHER, SIDES };

/* The last nodes of a stream and of its side streams. */
typedef struct {
    uint32_t own, early, sides[SIDES];
} stream_ends;

static size_t side_of(const rp_capture *t, const rp_run_node *work)
{
    if (work->kind != RP_NODE_COPY)
        return work->kind == RP_NODE_COLLECTIVE ? SIDE_COLLECTIVES : SIDE_OTHER;
    return rp_span_route(t, rp_slice_span(t, work->slice))->kind == RP_H2D ? SIDE_UPLOADS
                                                                           : SIDE_OTHER;
}

static rp_error *order_moved_work(rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    size_t places = rp_intern_count(&g->capture->places);
    RP_AUTO(rp_free_at) stream_ends *streams = rp_array_new(places, sizeof *streams);
    RP_NEED(streams);
    RP_NEED(s->order || (s->order = rp_array_new(g->nodes.count, sizeof *s->order)));
    memset(streams, 0xff, places * sizeof *streams);
    for (uint32_t id = 0; id < g->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(g, id);
        stream_ends *stream = &streams[node->place];
        uint32_t *follows = s->order[id].follows;
        follows[0] = follows[1] = RP_NONE;
        if (!rp_node_is_work(node))
            continue;
        if (node->before != RP_NONE && !(s->changes[id] & RP_STARTS_EARLY))
            follows[0] = stream->own;
        if (s->changes[id] & (RP_STARTS_EARLY | RP_NOT_AWAITED)) {
            uint32_t *side = &stream->sides[side_of(g->capture, node)];
            follows[1] = *side;
            *side = id;
            stream->early = s->changes[id] & RP_NOT_AWAITED ? stream->early : id;
        } else {
            follows[1] = stream->early;
            stream->early = RP_NONE;
            stream->own = id;
        }
    }
    return NULL;
}

/* On a copy, which no store can change, the compiler drops the tests for edits that it lacks. */
__attribute__((always_inline)) static inline bool time_each_node(const rp_scenario copy)
{
    const rp_scenario *s = &copy;
    const rp_run_graph *g = s->graph;
    int64_t limit_ns = g->capture->start_ns + RP_LONGEST_RUN_NS;
    bool overflows = false;
    for (uint32_t id = 0, count = (uint32_t)g->nodes.count; id < count; id++) {
        const rp_run_node *node = RP_NODE(g, id);
        int64_t end_ns = rp_latest_input(s, id, node).ready_ns;
        if (rp_node_is_work(node))
            end_ns += rp_edited_ns(s, id, node);
        else if (s->paces)
            s->paced_end_ns[id] = rp_paced_ns(s, node->place, node->end_ns);
        overflows |= end_ns >= limit_ns;
        s->node_end_ns[id] = end_ns < limit_ns ? end_ns : limit_ns;
        if (s->moves_work) {
            uint32_t earlier = node->before == RP_NONE ? id : s->order[node->before].drained;
            s->order[id].drained = s->node_end_ns[earlier] > s->node_end_ns[id] ? earlier : id;
        }
    }
    return overflows;
}

static void time_nodes(rp_scenario *s)
{
    rp_scenario of_host = {s->graph, .paces = s->paces, .node_end_ns = s->node_end_ns,
                           .paced_end_ns = s->paced_end_ns};
    s->overflows |= s->added_ns || s->changes ? time_each_node(*s) : time_each_node(of_host);
}

/* A moment inside a wait keeps its share of that wait. The start of a wait is before it. */
rp_node_input rp_input_of_moment(const rp_scenario *s, rp_moment moment)
{
    uint32_t id = rp_thread_node_at(s->graph, moment.place, moment.at_ns);
    if (id == RP_NONE)
        return (rp_node_input){RP_NONE, RP_LINK_UNEXPLAINED, 0, moment.at_ns, moment.at_ns};
    const rp_run_node *node = RP_NODE(s->graph, id);
    if (node->issuer == RP_NONE || (moment.at_ns >= node->end_ns && moment.at_ns > node->start_ns))
        return rp_input_from_host(s, id, moment.at_ns, 0, RP_LINK_WAIT);
    rp_node_input input =
        rp_input_from_host(s, node->issuer, node->start_ns, 0, RP_LINK_UNEXPLAINED);
    if (moment.at_ns > node->start_ns)
        input.ready_ns += (int64_t)((double)(s->node_end_ns[id] - input.sent_ns) /
                                        (double)(node->end_ns - node->start_ns) *
                                        (double)(moment.at_ns - node->start_ns) +
                                    0.5);
    return input;
}

int64_t rp_predicted_moment(const rp_scenario *s, rp_moment moment)
{
    return rp_input_of_moment(s, moment).ready_ns;
}

static int64_t window_start_ns(const rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    int64_t recorded_ns = INT64_MAX, predicted_ns = INT64_MAX, start_ns = g->window_start.at_ns;
    if (g->window_start.place != RP_NONE)
        return rp_predicted_moment(s, g->window_start);
    for (uint32_t id = 0; id < g->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(g, id);
        if (!node->is_in_window)
            continue;
        int64_t at_ns = s->node_end_ns[id] - rp_edited_ns(s, id, node);
        recorded_ns = node->start_ns < recorded_ns ? node->start_ns : recorded_ns;
        predicted_ns = at_ns < predicted_ns ? at_ns : predicted_ns;
    }
    return recorded_ns == INT64_MAX ? start_ns : predicted_ns - (recorded_ns - start_ns);
}

rp_node_input rp_input_of_window_end(const rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    rp_node_input latest = {RP_NONE, RP_LINK_UNEXPLAINED, 0, s->start_ns, s->start_ns};
    int64_t least_ns = s->start_ns + 1;
    for (uint32_t id = (uint32_t)g->nodes.count; id--;) /* Backwards, few nodes need reading. */
        if (s->node_end_ns[id] >= least_ns && RP_NODE(g, id)->is_in_window) {
            latest = rp_input_from_work(s, id, 0, RP_LINK_UNEXPLAINED);
            least_ns = latest.ready_ns;
        }
    RP_EACH (end, &g->window_ends)
        rp_keep_latest(&latest, rp_input_of_moment(s, *end));
    latest.kind = RP_LINK_UNEXPLAINED;
    latest.ready_ns += g->window_tail_ns;
    return latest;
}

static void time_steps(rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    int64_t least_ns = s->start_ns;
    uint32_t id = 0;
    for (size_t i = 0; i < g->step_bounds.count; i++) {
        const rp_step_bound *bound = &g->step_bounds.at[i];
        int64_t at_ns = bound->offset_ns - (bound->is_at_start ? rp_work_ns(s, bound->node) : 0);
        if (bound->host.place == RP_NONE)
            at_ns += bound->node == RP_NONE ? s->start_ns : s->node_end_ns[bound->node];
        else
            at_ns = rp_predicted_moment(s, bound->host);
        for (; bound->host.place != RP_NONE && id < bound->node; id++)
            if (s->node_end_ns[id] > at_ns && rp_node_is_work(RP_NODE(g, id)))
                at_ns = s->node_end_ns[id];
        s->step_bounds_ns[i] = least_ns = rp_clamp(at_ns, least_ns, s->end_ns);
    }
}

rp_error *rp_scenario_replay(rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    assert(!g->obstacle);
    RP_NEED(!s->failed);
    RP_NEED(s->node_end_ns || (s->node_end_ns = rp_array_new(g->nodes.count, sizeof(int64_t))));
    RP_NEED(s->step_bounds_ns ||
            (s->step_bounds_ns = rp_array_new(g->step_bounds.count, sizeof(int64_t))));
    RP_NEED(!s->paces || s->paced_end_ns ||
            (s->paced_end_ns = rp_array_new(g->nodes.count, sizeof(int64_t))));
    RP_TRY(s->moves_work ? order_moved_work(s) : NULL);
    time_nodes(s);
    s->start_ns = window_start_ns(s);
    s->end_ns = rp_input_of_window_end(s).ready_ns;
    s->overflows |= s->end_ns - s->start_ns >= RP_LONGEST_RUN_NS;
    time_steps(s);
    return NULL;
}

rp_slice_times rp_predicted_slice(const rp_scenario *s, uint32_t slice)
{
    const rp_capture *t = s->graph->capture;
    const rp_span *span = rp_slice_span(t, slice);
    rp_slice_kind kind = rp_slice_kind_of(t, slice);
    const rp_span *call = kind == RP_SLICE_SYNC ? rp_span_call(t, span) : span;
    if (span->start_ns == RP_UNKNOWN || kind == RP_SLICE_GPU_ANNOTATION || !call)
        return (rp_slice_times){RP_UNKNOWN, RP_UNKNOWN};
    if (!rp_slice_is_work(t, slice))
        return (rp_slice_times){rp_predicted_moment(s, (rp_moment){span->start_ns, call->place}),
                                rp_predicted_moment(s, (rp_moment){span->end_ns, call->place})};
    uint32_t node = rp_node_of_work(s->graph, slice);
    return (rp_slice_times){s->node_end_ns[node] - rp_work_ns(s, node), s->node_end_ns[node]};
}

rp_steady_span rp_predicted_steady(const rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    rp_steady_span span = {s->start_ns, s->end_ns, .steps = 0};
    if (g->step_bounds.count)
        span = (rp_steady_span){s->step_bounds_ns[g->cold_steps],
                                s->step_bounds_ns[g->step_bounds.count - 1],
                                .steps = g->step_bounds.count - 1 - g->cold_steps};
    span.mean_ns = (double)(span.end_ns - span.start_ns) / (double)rp_max(span.steps, 1);
    return span;
}
