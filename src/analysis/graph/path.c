#include "analysis/graph/path.h"

#include "analysis/graph/inputs.h"

const char *const rp_path_part_names[RP_PATH_PARTS] = {"host",          "launch", "compute",
                                                       "communication", "copies", "unexplained"};

typedef struct {
    const rp_scenario *scenario;
    rp_segment_visitor *visit;
    void *context;
    int64_t at_ns; /* The path is done from here on. Overlaps and skew would count twice. */
} walk;

static inline void emit(const walk *w, rp_segment segment)
{
    segment.start_ns = rp_clamp(segment.start_ns, w->scenario->start_ns, INT64_MAX);
    segment.end_ns = rp_clamp(segment.end_ns, INT64_MIN, w->at_ns);
    if (segment.start_ns < segment.end_ns)
        w->visit(w->context, &segment);
}

static inline void go_back(walk *w, rp_segment segment)
{
    emit(w, segment);
    w->at_ns = segment.start_ns < w->at_ns ? segment.start_ns : w->at_ns;
}

static rp_path_part part_of_host_slice(const rp_run_graph *g, uint32_t slice)
{
    const rp_capture *t = g->capture;
    if (slice >= t->first_slice[RP_RANGES])
        return RP_PATH_HOST;
    rp_call_kind kind = rp_call_kind_of(g->window->call_kinds,
                                        &t->tracks[RP_CALLS].at[slice - t->first_slice[RP_CALLS]]);
    return kind == RP_CALL_COPY                                     ? RP_PATH_COPIES
           : kind == RP_CALL_LAUNCH || kind == RP_CALL_GRAPH_LAUNCH ? RP_PATH_LAUNCH
                                                                    : RP_PATH_HOST;
}

/* The thread's time from one of its nodes to a recorded time, slice by slice. */
static void cross_thread(walk *w, uint32_t id, int64_t until_ns)
{
    const rp_scenario *s = w->scenario;
    const rp_run_graph *g = s->graph;
    const rp_run_node *node = RP_NODE(g, id);
    int64_t from_ns = s->node_end_ns[id];
    for (rp_host_stretch at = rp_host_stretch_at(&g->host, node->place, node->end_ns);;
         rp_host_stretch_advance(&g->host, &at)) {
        int64_t to_ns = rp_time_after(s, id, at.end_ns < until_ns ? at.end_ns : until_ns);
        emit(w, (rp_segment){from_ns, to_ns, part_of_host_slice(g, at.slice), node->place, at.slice,
                             RP_SEGMENT_HOST});
        from_ns = to_ns;
        if (at.end_ns >= until_ns)
            break;
    }
    w->at_ns = s->node_end_ns[id] < w->at_ns ? s->node_end_ns[id] : w->at_ns;
}

static rp_path_part part_of_delay(const rp_run_node *to, rp_link_kind kind)
{
    return kind == RP_LINK_UNEXPLAINED    ? RP_PATH_UNEXPLAINED
           : kind == RP_LINK_STAGING      ? RP_PATH_COPIES
           : to->kind == RP_NODE_HANDOVER ? RP_PATH_HOST
                                          : RP_PATH_LAUNCH;
}

void rp_walk_path(const rp_scenario *s, rp_segment_visitor *visit, void *context)
{
    static const rp_path_part work_parts[RP_NODE_THREAD] = {RP_PATH_COMPUTE, RP_PATH_COMMUNICATION,
                                                            RP_PATH_COPIES};
    walk w = {s, visit, context, s->end_ns};
    rp_node_input input = rp_input_of_window_end(s);
    go_back(&w, (rp_segment){input.sent_ns, input.ready_ns, RP_PATH_UNEXPLAINED, RP_NONE, RP_NONE,
                             RP_SEGMENT_DELAY});
    while (input.from != RP_NONE && w.at_ns > s->start_ns) {
        uint32_t id = input.from;
        const rp_run_node *node = RP_NODE(s->graph, id);
        if (rp_node_is_work(node))
            go_back(&w, (rp_segment){input.sent_ns - rp_edited_ns(s, id, node), input.sent_ns,
                                     work_parts[node->kind], node->place, node->slice,
                                     RP_SEGMENT_WORK});
        else
            cross_thread(&w, id, input.at_ns);
        input = rp_latest_input(s, id, node);
        go_back(&w, (rp_segment){input.sent_ns, w.at_ns, part_of_delay(node, input.kind),
                                 node->place, node->slice, RP_SEGMENT_DELAY});
    }
    go_back(&w, (rp_segment){s->start_ns, w.at_ns, RP_PATH_UNEXPLAINED, RP_NONE, RP_NONE,
                             RP_SEGMENT_DELAY});
}

typedef struct {
    int64_t *slack_ns;
    int64_t latest_ns; /* The latest start of the node whose inputs are visited. */
} backward_pass;

static inline void pass_slack_on(void *context, rp_node_input input)
{
    const backward_pass *pass = context;
    int64_t slack_ns = rp_clamp(pass->latest_ns - input.ready_ns, 0, INT64_MAX);
    if (input.from != RP_NONE && slack_ns < pass->slack_ns[input.from])
        pass->slack_ns[input.from] = slack_ns;
}

/* A sync's input is the last work to end in a stream and its side streams, but it awaits them all.
 */
static void note_deadlines(const rp_scenario *s, uint32_t id, int64_t latest_ns,
                           int64_t *deadlines_ns)
{
    const rp_run_graph *g = s->graph;
    const rp_run_node *sync = RP_NODE(g, id);
    for (uint32_t i = sync->first_link; i < sync->end_link && !(s->changes[id] & RP_NO_WAIT); i++) {
        const rp_run_node *work = RP_NODE(g, g->links.at[i].from);
        if (rp_node_is_work(work))
            deadlines_ns[work->place] = rp_clamp(latest_ns, INT64_MIN, deadlines_ns[work->place]);
    }
}

int64_t *rp_slack_new(const rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    size_t places = rp_intern_count(&g->capture->places);
    RP_AUTO(rp_free_at) int64_t *deadlines_ns = rp_array_new(places, sizeof *deadlines_ns);
    int64_t *slack_ns = deadlines_ns ? rp_array_new(g->nodes.count, sizeof *slack_ns) : NULL;
    int64_t end_ns = s->end_ns - g->window_tail_ns;
    if (!slack_ns)
        return NULL;
    for (size_t place = 0; place < places; place++)
        deadlines_ns[place] = end_ns;
    for (size_t id = 0; id < g->nodes.count; id++)
        slack_ns[id] = INT64_MAX;
    RP_EACH (end, &g->window_ends)
        pass_slack_on(&(backward_pass){slack_ns, end_ns}, rp_input_of_moment(s, *end));
    for (uint32_t id = (uint32_t)g->nodes.count; id--;) {
        const rp_run_node *node = RP_NODE(g, id);
        if (node->is_in_window)
            slack_ns[id] =
                rp_clamp(deadlines_ns[node->place] - s->node_end_ns[id], 0, slack_ns[id]);
        if (slack_ns[id] == INT64_MAX)
            continue;
        int64_t start_ns =
            s->node_end_ns[id] - (rp_node_is_work(node) ? rp_edited_ns(s, id, node) : 0);
        rp_each_input(s, id, node, pass_slack_on,
                      &(backward_pass){slack_ns, start_ns + slack_ns[id]});
        if (rp_drains(s, node))
            note_deadlines(s, id, start_ns + slack_ns[id], deadlines_ns);
    }
    return slack_ns;
}
