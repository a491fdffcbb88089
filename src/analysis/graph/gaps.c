#include "analysis/graph/gaps.h"

#include <stdlib.h>

typedef struct {
    int64_t id, idle_from_ns;
    uint32_t last; /* The slice of the work that ended then. */
} device_state;

typedef struct {
    const rp_run_graph *graph;
    rp_gaps *gaps;
    size_t most;
    int64_t to_ns, least_ns; /* A gap must be longer than the second to be kept. */
} search;

static int compare_gaps(const void *a, const void *b, void *unused)
{
    (void)unused;
    const rp_gap *left = a, *right = b;
    int order = RP_ORDER(right->end_ns - right->start_ns, left->end_ns - left->start_ns);
    order = order ? order : RP_ORDER(left->start_ns, right->start_ns);
    return order ? order : RP_ORDER(left->device, right->device);
}

static void keep_longest(search *s)
{
    rp_sort(s->gaps->at, s->gaps->count, sizeof(rp_gap), compare_gaps, NULL);
    if (s->gaps->count < s->most)
        return;
    s->gaps->count = s->most;
    s->least_ns = rp_vec_last(s->gaps)->end_ns - rp_vec_last(s->gaps)->start_ns;
}

static uint32_t node_of(const rp_run_graph *g, uint32_t slice)
{
    return slice == RP_NONE ? RP_NONE : rp_node_of_work(g, slice);
}

static bool add_gap(search *s, const device_state *device, int64_t end_ns, uint32_t after)
{
    end_ns = end_ns < s->to_ns ? end_ns : s->to_ns;
    if (end_ns - device->idle_from_ns <= s->least_ns)
        return true;
    rp_gap gap = {device->idle_from_ns,
                  end_ns,
                  device->id,
                  node_of(s->graph, device->last),
                  node_of(s->graph, after),
                  .thread = RP_NONE,
                  .slice = RP_NONE};
    if (!rp_vec_push(s->gaps, gap))
        return false;
    if (s->gaps->count / 2 >= s->most)
        keep_longest(s);
    return true;
}

/* A thread that waits for another at that time passes the question on to it. */
static uint32_t thread_at_work(const rp_run_graph *g, uint32_t thread, int64_t at_ns)
{
    enum { MOST_HANDOVERS = 4 };
    for (int i = 0; i < MOST_HANDOVERS; i++) {
        const rp_run_node *node = RP_NODE(g, rp_thread_node_at(g, thread, at_ns));
        if (node->kind != RP_NODE_HANDOVER || node->end_ns <= at_ns)
            break;
        thread = RP_NODE(g, g->links.at[node->first_link].from)->place;
    }
    return thread;
}

static void name_gap(const rp_run_graph *g, rp_gap *gap)
{
    int64_t middle_ns = gap->start_ns + (gap->end_ns - gap->start_ns) / 2;
    const rp_run_node *work = RP_NODE(g, gap->after == RP_NONE ? gap->before : gap->after);
    gap->is_queued = gap->after != RP_NONE && work->issuer != RP_NONE && work->issue_ns < middle_ns;
    gap->thread = work->issuer == RP_NONE ? g->main_thread : RP_NODE(g, work->issuer)->place;
    if (gap->thread == RP_NONE)
        return;
    gap->thread = thread_at_work(g, gap->thread, middle_ns);
    gap->slice = rp_slice_filling(&g->host, gap->thread, gap->start_ns, gap->end_ns);
}

rp_error *rp_find_gaps(const rp_run_graph *g, int64_t from_ns, int64_t to_ns, size_t most,
                       rp_gaps *gaps)
{
    const rp_capture *t = g->capture;
    size_t places = rp_intern_count(&t->places);
    RP_AUTO(rp_intern_deinit) rp_intern ids = {0};
    RP_AUTO(rp_free_at) device_state *devices = rp_array_new(places, sizeof *devices);
    RP_AUTO(rp_free_at) uint32_t *device_of = rp_indexes_new(places);
    search s = {g, gaps, most, to_ns, 0};
    RP_NEED(devices && device_of);
    assert(most);
    gaps->count = 0;
    for (size_t i = 0; i < g->work.count; i++) {
        uint32_t slice = rp_packed_index(&g->work, i);
        const rp_span *work = rp_slice_span(t, slice);
        if (device_of[work->place] == RP_NONE) {
            int64_t id = rp_span_place(t, work)->device;
            uint32_t known = rp_intern_count(&ids);
            RP_NEED((device_of[work->place] = rp_intern_add(&ids, &id, sizeof id)) != RP_NONE);
            devices[known] = (device_state){id, from_ns, RP_NONE};
        }
        device_state *device = &devices[device_of[work->place]];
        RP_NEED(add_gap(&s, device, work->start_ns, slice));
        if (work->end_ns >= device->idle_from_ns || device->last == RP_NONE)
            device->last = slice;
        device->idle_from_ns = rp_clamp(work->end_ns, device->idle_from_ns, INT64_MAX);
    }
    for (size_t i = 0; i < rp_intern_count(&ids); i++)
        RP_NEED(add_gap(&s, &devices[i], to_ns, RP_NONE));
    keep_longest(&s);
    RP_EACH (gap, gaps)
        name_gap(g, gap);
    return NULL;
}
