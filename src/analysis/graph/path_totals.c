/* Sums the critical path of the steady steps by part, kernel, operator and function. */
#include "analysis/graph/path.h"

#include "base/threads.h"

#include <stdlib.h>

void rp_path_totals_deinit(rp_path_totals *totals)
{
    free(totals->step_ns);
    free(totals->work.at);
    free(totals->operators.at);
    free(totals->functions.at);
}

typedef struct {
    const rp_run_graph *graph;
    rp_path_totals *totals;
    const int64_t *bounds_ns; /* Of the steady steps. */
    size_t step;              /* That of the last segment. The next is seldom far from it. */
} summing;

enum { OPERATOR, FUNCTION, WORK, OWNERS };

/* Gives the shares that a slice counts in, and their number. GPU work counts with its launch. */
static inline size_t find_owners(const summing *sum, uint32_t slice, rp_path_share *owners[OWNERS])
{
    const rp_capture *t = sum->graph->capture;
    rp_path_totals *totals = sum->totals;
    bool is_work = rp_slice_is_work(t, slice);
    if (is_work) {
        const rp_span *work = rp_slice_span(t, slice);
        owners[WORK] =
            &totals->work.at[slice < t->first_slice[RP_COPIES]
                                 ? rp_span_shape(t, work)->family
                                 : rp_intern_count(&t->families) + rp_span_route(t, work)->kind];
        slice = work->call == RP_NONE ? RP_NONE : rp_slice_id(t, RP_CALLS, work->call);
    }
    uint32_t op = rp_operator_around(&sum->graph->host, slice);
    uint32_t function = rp_function_around(&sum->graph->host, slice);
    owners[OPERATOR] = op == RP_NONE ? rp_vec_last(&totals->operators) : &totals->operators.at[op];
    owners[FUNCTION] = function == RP_NONE
                           ? rp_vec_last(&totals->functions)
                           : &totals->functions.at[rp_slice_span(t, function)->what];
    return is_work ? OWNERS : WORK;
}

static void add_to_steps(summing *sum, rp_path_part part, int64_t from_ns, int64_t to_ns)
{
    if (sum->bounds_ns[sum->step] <= from_ns && to_ns <= sum->bounds_ns[sum->step + 1]) {
        sum->totals->step_ns[sum->step][part] += to_ns - from_ns;
        return;
    }
    while (sum->bounds_ns[sum->step] > from_ns)
        sum->step--;
    while (from_ns < to_ns) {
        while (sum->bounds_ns[sum->step + 1] <= from_ns)
            sum->step++;
        int64_t end_ns = rp_clamp(sum->bounds_ns[sum->step + 1], from_ns, to_ns);
        sum->totals->step_ns[sum->step][part] += end_ns - from_ns;
        from_ns = end_ns;
    }
}

static void add_segment(void *context, const rp_segment *segment)
{
    summing *sum = context;
    const rp_steady_span *span = &sum->totals->span;
    int64_t from_ns = rp_clamp(segment->start_ns, span->start_ns, span->end_ns);
    int64_t ns = rp_clamp(segment->end_ns, from_ns, span->end_ns) - from_ns;
    rp_path_share *owners[OWNERS];
    if (!ns)
        return;
    sum->totals->part_ns[segment->part] += ns;
    if (span->steps)
        add_to_steps(sum, segment->part, from_ns, from_ns + ns);
    if (segment->part == RP_PATH_UNEXPLAINED)
        return;
    size_t count = find_owners(sum, segment->slice, owners);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        owners[i]->path_ns += ns;
        if (segment->kind == RP_SEGMENT_HOST)
            owners[i]->host_ns += ns;
        else if (segment->kind == RP_SEGMENT_WORK)
            owners[i]->work_path_ns += ns;
    }
}

static void add_work(const summing *sum, const rp_scenario *s, const int64_t *slack_ns)
{
    const rp_steady_span *span = &sum->totals->span;
    for (uint32_t id = 0; id < s->graph->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(s->graph, id);
        if (!rp_node_is_work(node))
            continue;
        int64_t to_ns = rp_clamp(s->node_end_ns[id], span->start_ns, span->end_ns);
        int64_t ns =
            to_ns - rp_clamp(s->node_end_ns[id] - rp_edited_ns(s, id, node), span->start_ns, to_ns);
        rp_path_share *owners[OWNERS];
        for (size_t i = ns ? find_owners(sum, node->slice, owners) : 0; i--;) {
            rp_path_share *share = owners[i];
            share->work_ns = rp_add_capped(share->work_ns, ns);
            if (slack_ns[id] == INT64_MAX)
                continue;
            if (!share->launches++ || slack_ns[id] < share->least_slack_ns)
                share->least_slack_ns = slack_ns[id];
            share->slack_ns += (double)slack_ns[id];
        }
    }
}

static bool make_list(rp_path_shares *shares, size_t count)
{
    *shares = (rp_path_shares){rp_array_new(count, sizeof(rp_path_share)), count, count};
    return shares->at;
}

static bool make_shares(rp_path_totals *totals, const rp_run_graph *g)
{
    const rp_capture *t = g->capture;
    return make_list(&totals->work, rp_intern_count(&t->families) + (size_t)RP_COPY_OTHER + 1) &&
           make_list(&totals->operators, (size_t)rp_intern_count(&g->window->names) + 1) &&
           make_list(&totals->functions, (size_t)rp_intern_count(&t->functions) + 1);
}

/*
 * The walk along the path and the sums of all work run side by side, each into its own totals. A
 * search in a scenario's paces notes where it ended, so the second has a twin with its own notes.
 */
typedef struct {
    const rp_scenario *scenario, *twin;
    rp_path_totals *of_path, *of_work;
} two_sums;

static rp_error *add_up(void *context, size_t worker, size_t index)
{
    const two_sums *both = context;
    const rp_scenario *s = index ? both->twin : both->scenario;
    summing sum = {s->graph, index ? both->of_work : both->of_path,
                   s->step_bounds_ns + s->graph->cold_steps, 0};
    (void)worker;
    if (!index) {
        rp_walk_path(s, add_segment, &sum);
        return NULL;
    }
    RP_AUTO(rp_free_at) int64_t *slack_ns = rp_slack_new(s);
    RP_NEED(slack_ns);
    add_work(&sum, s, slack_ns);
    return NULL;
}

static void join(rp_path_shares *of_path, const rp_path_shares *of_work)
{
    for (size_t i = 0; i < of_path->count; i++) {
        of_path->at[i].work_ns = of_work->at[i].work_ns;
        of_path->at[i].launches = of_work->at[i].launches;
        of_path->at[i].least_slack_ns = of_work->at[i].least_slack_ns;
        of_path->at[i].slack_ns = of_work->at[i].slack_ns;
    }
}

rp_error *rp_path_totals_init(rp_path_totals *totals, const rp_scenario *s, size_t threads)
{
    RP_AUTO(rp_path_totals_deinit) rp_path_totals of_work = {.span = rp_predicted_steady(s)};
    size_t places = s->paces ? rp_intern_count(&s->graph->capture->places) : 0;
    RP_AUTO(rp_free_at) rp_paces *paces = rp_array_new(places, sizeof *paces);
    rp_scenario twin = *s;
    RP_NEED(paces);
    twin.paces = places ? memcpy(paces, s->paces, places * sizeof *paces) : NULL;
    totals->span = of_work.span;
    RP_NEED((totals->step_ns = rp_array_new(totals->span.steps, sizeof *totals->step_ns)) &&
            make_shares(totals, s->graph) && make_shares(&of_work, s->graph));
    RP_TRY(rp_parallel(threads, 2, add_up, &(two_sums){s, &twin, totals, &of_work}));
    join(&totals->work, &of_work.work);
    join(&totals->operators, &of_work.operators);
    join(&totals->functions, &of_work.functions);
    return NULL;
}
