/* The edges into a node after a scenario's edits. The replay, the path and slack all read these. */
#ifndef RP_GRAPH_INPUTS_H
#define RP_GRAPH_INPUTS_H

#include "analysis/graph/scenario.h"

typedef struct {
    uint32_t from;     /* RP_NONE is the start of the trace. */
    rp_link_kind kind; /* RP_LINK_WAIT for an ordinary delay. */
    int64_t at_ns;     /* If `from` is the host's: the recorded time that its thread must reach. */
    int64_t sent_ns;   /* The predicted time of that, or of the end of the work. */
    int64_t ready_ns;  /* The node cannot start before this. */
} rp_node_input;

/* Rounds, and stops at the longest time that a graph holds. */
static inline int64_t rp_scaled_ns(int64_t ns, double factor)
{
    double product = (double)ns * factor;
    if (factor == 1)
        return ns;
    return product >= (double)RP_LONGEST_RUN_NS ? RP_LONGEST_RUN_NS
           : product > 0                        ? (int64_t)(product + 0.5)
                                                : 0;
}

static inline int64_t rp_paced_from(const rp_pace *pace, int64_t at_ns)
{
    return pace->paced_ns + rp_scaled_ns(at_ns - pace->at_ns, pace->factor);
}

/* edits.c: rp_paced_ns for a time that lies outside the pace of the last search. */
int64_t rp_search_paced_ns(rp_paces *paces, int64_t at_ns);

/* How much of a thread's time has passed by a recorded time, after the edits. */
__attribute__((always_inline)) static inline int64_t rp_paced_ns(const rp_scenario *s,
                                                                 uint32_t place, int64_t at_ns)
{
    rp_paces *paces = s->paces ? &s->paces[place] : NULL;
    if (!paces || !paces->list.count)
        return at_ns;
    const rp_pace *near = &paces->list.at[paces->near];
    return near->at_ns <= at_ns && (near == rp_vec_last(&paces->list) || near[1].at_ns > at_ns)
               ? rp_paced_from(near, at_ns)
               : rp_search_paced_ns(paces, at_ns);
}

/* The predicted time of a recorded one that lies between a thread's node and its next. */
__attribute__((always_inline)) static inline int64_t rp_time_after(const rp_scenario *s,
                                                                   uint32_t node, int64_t at_ns)
{
    if (!s->paces)
        return s->node_end_ns[node] + (at_ns - RP_NODE(s->graph, node)->end_ns);
    return s->node_end_ns[node] +
           (rp_paced_ns(s, RP_NODE(s->graph, node)->place, at_ns) - s->paced_end_ns[node]);
}

/* A negative delay is an overlap with the end of the work, which shrinks and grows with it. */
__attribute__((always_inline)) static inline rp_node_input
rp_input_from_work(const rp_scenario *s, uint32_t from, int64_t delay_ns, rp_link_kind kind)
{
    if (delay_ns < 0 && s->added_ns && s->added_ns[from]) {
        int64_t recorded_ns = rp_work_ns(s, from) - s->added_ns[from];
        if (-delay_ns <= recorded_ns)
            delay_ns =
                (int64_t)((double)delay_ns / (double)recorded_ns * (double)rp_work_ns(s, from));
    }
    return (rp_node_input){from, kind, 0, s->node_end_ns[from], s->node_end_ns[from] + delay_ns};
}

__attribute__((always_inline)) static inline rp_node_input
rp_input_from_host(const rp_scenario *s, uint32_t from, int64_t at_ns, int64_t delay_ns,
                   rp_link_kind kind)
{
    int64_t sent_ns = from == RP_NONE ? s->graph->capture->start_ns : rp_time_after(s, from, at_ns);
    return (rp_node_input){from, kind, at_ns, sent_ns, sent_ns + delay_ns};
}

__attribute__((always_inline)) static inline bool
rp_link_holds(const rp_scenario *s, const rp_run_node *node, unsigned changes,
              const rp_run_link *link, bool is_from_work)
{
    if (!s->changes)
        return true;
    if (changes & RP_NO_WAIT)
        return false;
    return !is_from_work || !rp_node_is_work(node) ||
           !((changes & RP_STARTS_EARLY) | (s->changes[link->from] & RP_NOT_AWAITED));
}

/* Whether the node waits for the side streams too, of a stream that it waits for. */
static inline bool rp_drains(const rp_scenario *s, const rp_run_node *node)
{
    return s->moves_work && (node->kind == RP_NODE_SYNC || node->kind == RP_NODE_FREE);
}

typedef void rp_input_visitor(void *context, rp_node_input input);

/* It visits the launch last. It is inlined with its visitor, as it runs for every node. */
__attribute__((always_inline)) static inline void rp_each_input(const rp_scenario *s, uint32_t id,
                                                                const rp_run_node *node,
                                                                rp_input_visitor *visit,
                                                                void *context)
{
    const rp_run_graph *g = s->graph;

    unsigned changes = s->changes ? s->changes[id] : 0;
    for (size_t i = 0; i < (s->moves_work ? 2 : 1); i++) {
        uint32_t before = s->moves_work ? s->order[id].follows[i] : node->before;
        bool has_gap = node->gap_ns < 0 ? before == node->before : !(changes & RP_NO_GAP);
        if (before != RP_NONE)
            visit(context, rp_input_from_work(s, before, has_gap ? node->gap_ns : 0, RP_LINK_WAIT));
    }
    for (uint32_t i = node->first_link; i < node->end_link; i++) {
        const rp_run_link *link = &g->links.at[i];
        bool is_from_work = link->from != RP_NONE && rp_node_is_work(RP_NODE(g, link->from));
        int64_t delay_ns = link->kind != RP_LINK_WAIT && changes & RP_NO_DELAY ? 0 : link->delay_ns;
        uint32_t from =
            is_from_work && rp_drains(s, node) ? s->order[link->from].drained : link->from;
        if (rp_link_holds(s, node, changes, link, is_from_work))
            visit(context, is_from_work ? rp_input_from_work(s, from, delay_ns, link->kind)
                                        : rp_input_from_host(s, link->from, link->at_ns, delay_ns,
                                                             link->kind));
    }
    if (node->issuer != RP_NONE)
        visit(context, rp_input_from_host(
                           s, node->issuer, node->issue_ns,
                           changes & RP_NO_LATENCY && node->latency_ns > 0 ? 0 : node->latency_ns,
                           RP_LINK_WAIT));
}

static inline void rp_keep_latest(void *latest, rp_node_input input)
{
    if (input.ready_ns > ((rp_node_input *)latest)->ready_ns)
        *(rp_node_input *)latest = input;
}

/* The input that sets a node's start. Of equal ones it is the first. */
__attribute__((always_inline)) static inline rp_node_input
rp_latest_input(const rp_scenario *s, uint32_t id, const rp_run_node *node)
{
    int64_t origin_ns = s->graph->capture->start_ns;
    rp_node_input latest = {RP_NONE, RP_LINK_UNEXPLAINED, 0, origin_ns, origin_ns - 1};
    rp_each_input(s, id, node, rp_keep_latest, &latest);
    latest.ready_ns = latest.ready_ns < origin_ns ? origin_ns : latest.ready_ns;
    return latest;
}

/* replay.c: the input for a moment of a thread, and the one that sets the window's end. */
rp_node_input rp_input_of_moment(const rp_scenario *scenario, rp_moment moment);
rp_node_input rp_input_of_window_end(const rp_scenario *scenario);

#endif
