/* Runs the sweep that builder.h describes, and ties the window's two ends to the graph. */
#include "analysis/graph/builder.h"

#include "base/threads.h"

#include <stdlib.h>

void rp_run_graph_deinit(rp_run_graph *g)
{
    rp_host_slices_deinit(&g->host);
    rp_packed_deinit(&g->nodes);
    free(g->links.at);
    rp_packed_deinit(&g->work);
    rp_packed_deinit(&g->node_of_work);
    rp_groups_deinit(&g->thread_nodes);
    free(g->window_ends.at);
    free(g->step_bounds.at);
}

/* At equal times the thread that releases goes first, and the thread that waits goes last. */
static void add_handovers(rp_graph_builder *b, uint32_t thread)
{
    for (; b->handovers_added < b->handovers.count; b->handovers_added++) {
        const rp_handover *next = &b->handovers.at[b->handovers_added];
        if (next->release_ns > b->now_ns || (next->release_ns == b->now_ns && next->from == thread))
            return;
        rp_add_handover(b, next);
    }
}

static void sweep(rp_graph_builder *b)
{
    const rp_capture *t = b->capture;
    for (uint32_t place = 0; place < rp_intern_count(&t->places); place++)
        if (rp_group_size(&b->graph->host.threads, place))
            rp_close_node(b,
                          &(rp_run_node){t->start_ns, t->start_ns, t->start_ns, RP_NONE, RP_NONE,
                                         .slice = RP_NONE, .place = place, .kind = RP_NODE_THREAD});
    for (size_t i = 0; i < b->calls.count && !b->failed; i++) {
        uint32_t row = rp_packed_index(&b->calls, i);
        b->now_ns = t->tracks[RP_CALLS].at[row].start_ns;
        if (b->unlaunched_added < b->unlaunched.count)
            rp_add_unlaunched(b, b->now_ns);
        add_handovers(b, t->tracks[RP_CALLS].at[row].place);
        rp_add_call(b, row);
    }
    if (b->failed)
        return;
    b->now_ns = INT64_MAX;
    rp_add_unlaunched(b, INT64_MAX);
    add_handovers(b, RP_NONE);
    for (uint32_t place = 0; place < rp_intern_count(&t->places); place++)
        rp_add_last_wait(b, place);
}

static rp_error *group_thread_nodes(rp_run_graph *g)
{
    RP_AUTO(rp_vec_deinit) rp_u32s ids = {0};
    RP_AUTO(rp_vec_deinit) rp_u32s places = {0};
    for (uint32_t i = 0; ids.count < g->nodes.count - g->work.count; i++)
        if (!rp_node_is_work(RP_NODE(g, i)))
            RP_NEED(rp_vec_push(&ids, i) && rp_vec_push(&places, RP_NODE(g, i)->place));
    RP_NEED(rp_groups_init(&g->thread_nodes, places.at, ids.count,
                           rp_intern_count(&g->capture->places)));
    for (size_t i = 0; i < ids.count; i++)
        g->thread_nodes.order[i] = ids.at[g->thread_nodes.order[i]];
    return NULL;
}

static void find_main_thread(const rp_graph_builder *b)
{
    rp_run_graph *g = b->graph;
    uint64_t most = 0;
    for (uint32_t place = 0; place < rp_intern_count(&g->capture->places); place++) {
        uint64_t weight =
            (uint64_t)b->places[place].launches << 32 | rp_group_size(&g->host.threads, place);
        g->main_thread = weight > most ? place : g->main_thread;
        most = weight > most ? weight : most;
    }
}

/*
 * The window ends with its last work or its last operator. A thread that launches nothing
 * does not hold the window open, as nothing tells what that thread waits for.
 */
static rp_error *tie_window(const rp_graph_builder *b)
{
    rp_run_graph *g = b->graph;
    const rp_window *w = g->window;
    int64_t last_ns = w->start_ns;
    g->window_start = (rp_moment){w->start_ns, RP_NONE};
    for (uint32_t id = (uint32_t)g->nodes.count; id--;) {
        const rp_run_node *node = RP_NODE(g, id);
        if (node->end_ns > last_ns && node->is_in_window)
            last_ns = node->end_ns;
    }
    bool has_work = last_ns > w->start_ns, is_of_operators = false;
    RP_EACH (row, &w->operators)
        if (rp_window_operator(w, *row).start_ns == w->start_ns) {
            g->window_start.place = rp_window_operator(w, *row).thread;
            is_of_operators = true;
        }
    RP_EACH (row, &w->operators) {
        rp_operator op = rp_window_operator(w, *row);
        if (has_work && (!is_of_operators || !b->places[op.thread].launches))
            continue;
        int64_t end_ns = op.end_ns < w->end_ns ? op.end_ns : w->end_ns;
        if (!g->window_ends.count || rp_vec_last(&g->window_ends)->place != op.thread)
            RP_NEED(rp_vec_push(&g->window_ends, (rp_moment){end_ns, op.thread}));
        rp_moment *end = rp_vec_last(&g->window_ends);
        end->at_ns = end_ns > end->at_ns ? end_ns : end->at_ns;
        last_ns = end_ns > last_ns ? end_ns : last_ns;
    }
    if (!has_work && !g->window_ends.count && g->main_thread != RP_NONE) {
        g->window_start.place = g->main_thread;
        RP_NEED(rp_vec_push(&g->window_ends, (rp_moment){last_ns = w->end_ns, g->main_thread}));
    }
    g->window_tail_ns = w->end_ns - last_ns;
    return NULL;
}

static const char *find_obstacle(const rp_window *w)
{
    const rp_capture *t = w->capture;
    if (w->start_ns == RP_UNKNOWN)
        return "no record has a start time";
    if (t->end_ns - t->start_ns > RP_LONGEST_RUN_NS)
        return "its times are years apart, so they are not of one clock";
    return NULL;
}

static rp_error *prepare_part(void *builder, size_t worker, size_t index)
{
    rp_graph_builder *b = builder;
    (void)worker;
    return index ? rp_prepare_builder(b)
                 : rp_host_slices_init(&b->graph->host, b->graph->window, &b->calls);
}

rp_error *rp_start_run_graph(rp_graph_builder *b, rp_run_graph *g, const rp_window *w,
                             size_t threads)
{
    *g = (rp_run_graph){w, w->capture, find_obstacle(w), .main_thread = RP_NONE};
    *b = (rp_graph_builder){g, .capture = w->capture};
    return g->obstacle ? NULL : rp_parallel(threads, 2, prepare_part, b);
}

rp_error *rp_finish_run_graph(rp_graph_builder *b)
{
    rp_run_graph *g = b->graph;
    const rp_capture *t = b->capture;
    if (g->obstacle)
        return NULL;
    RP_TRY(rp_find_handovers(b));
    /* A call gives at most two nodes of the host. */
    size_t most = g->work.count + 2 * t->tracks[RP_CALLS].count + b->handovers.count +
                  2 * (size_t)rp_intern_count(&t->places);
    RP_NEED(most < RP_NONE && rp_packed_init(&g->nodes, RP_NODE_COLUMNS) &&
            (b->node_of_work = rp_indexes_new(t->first_slice[RP_SYNCS])));
    sweep(b);
    RP_NEED(!b->failed &&
            rp_packed_from(&g->node_of_work, b->node_of_work, t->first_slice[RP_SYNCS], 1));
    find_main_thread(b);
    RP_TRY(group_thread_nodes(g));
    return tie_window(b);
}

static size_t nodes_started_by(const rp_run_graph *g, uint32_t place, int64_t at_ns)
{
    const uint32_t *ids = rp_group_items(&g->thread_nodes, place);
    size_t low = 0, high = rp_group_size(&g->thread_nodes, place);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (!middle || RP_NODE(g, ids[middle])->start_ns <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t rp_thread_node_at(const rp_run_graph *g, uint32_t place, int64_t at_ns)
{
    size_t count = place == RP_NONE ? 0 : nodes_started_by(g, place, at_ns);
    return count ? rp_group_items(&g->thread_nodes, place)[count - 1] : RP_NONE;
}

int64_t rp_host_time_ns(const rp_run_graph *g, uint32_t place, int64_t from_ns, int64_t to_ns)
{
    int64_t ns = to_ns - from_ns;
    for (uint32_t id = rp_thread_node_at(g, place, to_ns);
         id != RP_NONE && RP_NODE(g, id)->end_ns > from_ns; id = RP_NODE(g, id)->issuer)
        ns -= rp_clamp(RP_NODE(g, id)->end_ns, from_ns, to_ns) -
              rp_clamp(RP_NODE(g, id)->start_ns, from_ns, to_ns);
    return ns;
}
