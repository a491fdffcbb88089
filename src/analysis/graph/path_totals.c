/* Sums the critical path of the steady steps by part, kernel, operator and function. */
#include "analysis/graph/path.h"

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
    for (size_t i = find_owners(sum, segment->slice, owners); i--;) {
        owners[i]->path_ns += ns;
        owners[i]->host_ns += segment->kind == RP_SEGMENT_HOST ? ns : 0;
        owners[i]->work_path_ns += segment->kind == RP_SEGMENT_WORK ? ns : 0;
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
            to_ns - rp_clamp(s->node_end_ns[id] - rp_work_ns(s, id), span->start_ns, to_ns);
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

static bool make_shares(rp_path_shares *shares, size_t count)
{
    *shares = (rp_path_shares){rp_array_new(count, sizeof(rp_path_share)), count, count};
    return shares->at;
}

rp_error *rp_path_totals_init(rp_path_totals *totals, const rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    const rp_capture *t = g->capture;
    RP_AUTO(rp_free_at) int64_t *slack_ns = rp_slack_new(s);
    summing sum = {g, totals, s->step_bounds_ns + g->cold_steps, 0};
    totals->span = rp_predicted_steady(s);
    RP_NEED(slack_ns &&
            (totals->step_ns = rp_array_new(totals->span.steps, sizeof *totals->step_ns)));
    RP_NEED(make_shares(&totals->work, rp_intern_count(&t->families) + (size_t)RP_COPY_OTHER + 1) &&
            make_shares(&totals->operators, (size_t)rp_intern_count(&g->window->names) + 1) &&
            make_shares(&totals->functions, (size_t)rp_intern_count(&t->functions) + 1));
    rp_walk_path(s, add_segment, &sum);
    add_work(&sum, s, slack_ns);
    return NULL;
}
