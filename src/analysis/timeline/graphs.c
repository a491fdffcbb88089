/* The nodes of replayed graphs. One launch owns all their kernels, so its name tells nothing. */
#include "analysis/timeline/sections.h"

/* One launch of a graph. Launches with the same kernels are taken for the same graph. */
typedef struct {
    uint32_t hash, size;
    uint32_t seen, graph;
} replay;

static bool has_graphs(const rp_window *w)
{
    const rp_capture *t = w->capture;
    for (size_t i = 0; i < rp_intern_count(&t->shapes); i++)
        if (((const rp_shape *)rp_intern_key(&t->shapes, i))->node != RP_UNKNOWN)
            return true;
    return rp_names_a_graph_launch(w);
}

rp_error *rp_compute_graphs(rp_timeline_analysis *s)
{
    const rp_window *w = &s->window;
    const rp_capture *t = w->capture;
    if (!has_graphs(w))
        return NULL;
    RP_AUTO(rp_intern_deinit) rp_intern graphs = {0};
    RP_AUTO(rp_free_at) replay *replays = rp_array_new(t->tracks[RP_CALLS].count, sizeof *replays);
    RP_NEED(replays);
    for (size_t i = 0; i < w->kernels.count; i++) {
        const rp_span *kernel = rp_window_kernel(w, i);
        if (!rp_is_replayed(w, kernel))
            continue;
        replays[kernel->call].hash += rp_hash(&rp_span_shape(t, kernel)->kernel, sizeof(uint32_t));
        replays[kernel->call].size++;
    }
    for (size_t i = 0; i < w->kernels.count; i++) {
        const rp_span *kernel = rp_window_kernel(w, i);
        const rp_shape *shape = rp_span_shape(t, kernel);
        replay *r = rp_is_replayed(w, kernel) ? &replays[kernel->call] : NULL;
        if (r && !r->seen++)
            RP_NEED((r->graph = rp_intern_add(&graphs, r, offsetof(replay, seen))) != RP_NONE);
        if ((!r && shape->node == RP_UNKNOWN) || !rp_window_has_work(w, kernel) ||
            !rp_analysis_selects(s, kernel))
            continue;
        bool by_position = r && shape->node == RP_UNKNOWN;
        s->graphs.is_inferred |= by_position;
        rp_tallies_add(&s->graphs.nodes,
                       (rp_key){{r ? (int64_t)r->graph + 1 : RP_UNKNOWN, shape->node,
                                 by_position ? r->seen : RP_UNKNOWN, shape->family}},
                       rp_span_ns(kernel), 0);
    }
    return NULL;
}

void rp_draw_graphs(const rp_timeline_analysis *s, rp_report *report)
{
    const char *note =
        "The trace has no node ids, so a node is inferred from its position in the replay.";
    rp_table_layout layout = {"graph_nodes",
                              "Graph nodes",
                              s->graphs.is_inferred ? note : NULL,
                              .parts = {{"graph", .title = "Graph"},
                                        {"node", .title = "Node"},
                                        {"position", .title = "Position"},
                                        RP_KERNEL_PART},
                              RP_MEAN | RP_MAX | RP_SHARE,
                              s->graphs.nodes.all.sum_ns,
                              15};
    rp_draw_tallies(s, report, &s->graphs.nodes, &layout);
}
