/* Changes to the durations and edges of a scenario. */
#include "analysis/graph/inputs.h"

#include <stdlib.h>

static size_t place_count(const rp_scenario *s)
{
    return rp_intern_count(&s->graph->capture->places);
}

void rp_scenario_deinit(rp_scenario *s)
{
    for (size_t i = 0; s->paces && i < place_count(s); i++)
        free(s->paces[i].list.at);
    free(s->paces);
    free(s->added_ns);
    free(s->changes);
    free(s->step_bounds_ns);
    free(s->node_end_ns);
    free(s->paced_end_ns);
    free(s->order);
}

static void *copy_of(const void *items, size_t count, size_t item_size)
{
    void *copy = rp_array_new(count, item_size);
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

rp_error *rp_scenario_copy(rp_scenario *to, const rp_scenario *from)
{
    size_t count = from->graph->nodes.count;
    *to = (rp_scenario){from->graph, .moves_work = from->moves_work, .failed = from->failed};
    RP_NEED(!from->added_ns || (to->added_ns = copy_of(from->added_ns, count, sizeof(int64_t))));
    RP_NEED(!from->changes || (to->changes = copy_of(from->changes, count, sizeof(uint8_t))));
    RP_NEED(!from->paces || (to->paces = rp_array_new(place_count(to), sizeof *to->paces)));
    for (size_t i = 0; from->paces && i < place_count(to); i++)
        RP_EACH (pace, &from->paces[i].list)
            RP_NEED(rp_vec_push(&to->paces[i].list, *pace));
    return NULL;
}

void rp_set_work(rp_scenario *s, uint32_t node, int64_t duration_ns)
{
    const rp_run_node *work = RP_NODE(s->graph, node);
    assert(rp_node_is_work(work));
    if (!s->added_ns && !s->failed)
        s->failed = !(s->added_ns = rp_array_new(s->graph->nodes.count, sizeof(int64_t)));
    if (s->added_ns)
        s->added_ns[node] =
            rp_clamp(duration_ns, 0, RP_LONGEST_RUN_NS) - (work->end_ns - work->start_ns);
}

void rp_scale_work(rp_scenario *s, uint32_t node, double factor)
{
    rp_set_work(s, node, rp_scaled_ns(rp_work_ns(s, node), factor));
}

void rp_edit_node(rp_scenario *s, uint32_t node, unsigned changes)
{
    assert(
        !(changes & (rp_node_is_work(RP_NODE(s->graph, node)) ? RP_NO_WAIT
                                                              : RP_STARTS_EARLY | RP_NOT_AWAITED)));
    if (!s->changes && !s->failed)
        s->failed = !(s->changes = rp_array_new(s->graph->nodes.count, sizeof *s->changes));
    if (!s->changes)
        return;
    s->changes[node] |= (uint8_t)changes;
    s->moves_work |= (changes & (RP_STARTS_EARLY | RP_NOT_AWAITED)) != 0;
}

void rp_remove_work(rp_scenario *s, uint32_t node)
{
    rp_set_work(s, node, 0);
    rp_edit_node(s, node, RP_NO_LATENCY | RP_NO_GAP);
}

rp_host_edit rp_scaled_slice(const rp_run_graph *g, uint32_t slice, double factor)
{
    const rp_span *span = rp_slice_span(g->capture, slice);
    int64_t end_ns = span->start_ns == RP_UNKNOWN ? RP_UNKNOWN : span->end_ns;
    return (rp_host_edit){span->place, span->start_ns, end_ns, factor};
}

rp_host_edit rp_slice_taking(const rp_run_graph *g, uint32_t slice, int64_t host_ns)
{
    rp_host_edit edit = rp_scaled_slice(g, slice, 1);
    int64_t recorded_ns = rp_host_time_ns(g, edit.place, edit.from_ns, edit.to_ns);
    edit.factor = recorded_ns ? (double)host_ns / (double)recorded_ns : 1;
    return edit;
}

/* Most searches end near the last, so the bounds widen from there, in memory that is still cached.
 */
int64_t rp_search_paced_ns(rp_paces *paces, int64_t at_ns)
{
    const rp_pace *list = paces->list.at;
    size_t count = paces->list.count, low = paces->near, high = low + 1;
    if (at_ns < list[0].at_ns)
        return at_ns;
    for (size_t stride = 2; list[low].at_ns > at_ns; stride *= 8) {
        high = low;
        low -= rp_min(low, stride);
    }
    for (size_t stride = 2; high < count && list[high].at_ns <= at_ns; stride *= 8) {
        low = high;
        high = rp_min(high + stride, count);
    }
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (list[middle].at_ns <= at_ns)
            low = middle;
        else
            high = middle;
    }
    return rp_paced_from(&list[paces->near = low], at_ns);
}

static int compare_edits(const void *a, const void *b, void *unused)
{
    (void)unused;
    const rp_host_edit *left = a, *right = b;
    int order = RP_ORDER(left->place, right->place);
    order = order ? order : RP_ORDER(left->from_ns, right->from_ns);
    order = order ? order : RP_ORDER(right->to_ns, left->to_ns);
    return order ? order : RP_ORDER(left->factor, right->factor);
}

/* Merges a thread's old paces with the factors of a batch, in the order of time. */
typedef struct {
    rp_scenario *scenario;
    const rp_paces *old;
    rp_paces merged;
    size_t taken;
    double old_factor, new_factor;
} pacing;

static void add_pace(pacing *p, int64_t at_ns)
{
    rp_pace pace = {at_ns, at_ns, p->old_factor * p->new_factor};
    assert(p->merged.list.at || !p->merged.list.count);
    rp_pace *last = p->merged.list.count ? rp_vec_last(&p->merged.list) : NULL;
    int64_t limit_ns = p->scenario->graph->capture->start_ns + 2 * RP_LONGEST_RUN_NS;
    if (last && last->at_ns == at_ns) {
        last->factor = pace.factor;
        return;
    }
    if (last)
        pace.paced_ns = rp_clamp(rp_paced_from(last, at_ns), INT64_MIN, limit_ns);
    p->scenario->overflows |= pace.paced_ns == limit_ns;
    p->scenario->failed |= !rp_vec_push(&p->merged.list, pace);
}

static void change_pace(pacing *p, int64_t at_ns, double factor)
{
    for (; p->taken < p->old->list.count && p->old->list.at[p->taken].at_ns <= at_ns; p->taken++) {
        p->old_factor = p->old->list.at[p->taken].factor;
        add_pace(p, p->old->list.at[p->taken].at_ns);
    }
    p->new_factor = factor;
    if (at_ns != INT64_MAX)
        add_pace(p, at_ns);
}

void rp_edit_host(rp_scenario *s, rp_host_edits *edits)
{
    const rp_capture *t = s->graph->capture;
    if (!s->paces && !s->failed && edits->count)
        s->failed = !(s->paces = rp_array_new(place_count(s), sizeof *s->paces));
    rp_sort(edits->at, edits->count, sizeof *edits->at, compare_edits, NULL);
    for (size_t i = 0; !s->failed && i < edits->count;) {
        uint32_t place = edits->at[i].place;
        pacing p = {s, &s->paces[place], .old_factor = 1, .new_factor = 1};
        for (int64_t done_ns = t->start_ns; i < edits->count && edits->at[i].place == place; i++) {
            const rp_host_edit *edit = &edits->at[i];
            int64_t to_ns = rp_clamp(edit->to_ns, INT64_MIN, t->end_ns);
            if (to_ns <= done_ns || to_ns <= edit->from_ns)
                continue;
            change_pace(&p, rp_clamp(edit->from_ns, done_ns, to_ns), edit->factor);
            change_pace(&p, done_ns = to_ns, 1);
        }
        change_pace(&p, INT64_MAX, 1);
        free(s->paces[place].list.at);
        s->paces[place] = p.merged;
    }
}
