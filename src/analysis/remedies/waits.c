/* The remedies for waits of the host, copies and collectives. */
#include "analysis/remedies/pass.h"

#include <stdlib.h>

/* The outermost operator that only stands for a call, as Tensor.item does for a copy; or the call.
 */
static uint32_t operator_of_call(const rp_run_survey *survey, uint32_t call)
{
    uint32_t parent = rp_slice_span(survey->capture, call)->parent;
    while (parent != RP_NONE && rp_traits_of(survey, parent) & RP_IS_COPY_OPERATOR) {
        call = parent;
        parent = rp_slice_span(survey->capture, call)->parent;
    }
    return call;
}

/* The copy joins others in one large one, so its operator's time on the host goes too. */
static void batch_copy(rp_remedy_pass *p, uint32_t id, double left)
{
    uint32_t call = rp_node_launch(p->graph, RP_NODE(p->graph, id));
    rp_remove_work(p->scenario, id);
    if (call != RP_NONE)
        rp_push_host_edit(p, rp_scaled_slice(p->graph, operator_of_call(p->survey, call), left));
}

/* Waits for large copies are left to the remedy of transfers. */
void rp_fix_sync(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;
    const rp_run_graph *g = p->graph;
    double left = rp_constant(p, "left"), readbacks = 0, blocking_launches = 0;
    for (uint32_t id = 0; survey->waits > 0 && id < g->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(g, id);
        rp_wait_reason reason = survey->facts[id].reason;
        if (reason == RP_WAITS_FOR_NOTHING || reason >= RP_WAITS_FOR_UPLOAD)
            continue;
        if (rp_node_is_work(node)) {
            if (reason == RP_WAITS_FOR_SMALL_DOWNLOAD)
                batch_copy(p, id, left);
            readbacks += reason == RP_WAITS_FOR_SMALL_DOWNLOAD && rp_is_steady(survey, node);
            continue;
        }
        rp_edit_node(p->scenario, id, RP_NO_WAIT);
        if (!rp_is_steady(survey, node))
            continue;
        const rp_span *call = rp_slice_span(g->capture, node->slice);
        double ns = rp_steady_ns(survey, call->start_ns, call->end_ns);
        /* A blocking copy and the synchronisation after it are one wait. */
        p->count += reason == RP_WAITS_FOR_WORK || node->kind == RP_NODE_BLOCKING_COPY ||
                    RP_NODE(g, node->issuer)->kind != RP_NODE_BLOCKING_COPY;
        p->notes.ns += ns;
        blocking_launches += node->kind == RP_NODE_BLOCKING_LAUNCH;
        rp_blame_slice(p, operator_of_call(survey, node->slice), call->start_ns, call->end_ns, ns);
    }
    rp_note_figure(p, "Readbacks", rp_per_step(survey, readbacks));
    rp_note_figure(p, "Blocking_Launches", rp_per_step(survey, blocking_launches));
}

typedef struct {
    double count, ns, bytes;
} copy_sum;

typedef struct {
    copy_sum host, pageable, pinned, managed, small_uploads;
} copy_sums;

static bool uses_memory(const rp_capture *t, const rp_route *route, const char *kind)
{
    return rp_equal_folded(rp_capture_text(t, route->from), kind) ||
           rp_equal_folded(rp_capture_text(t, route->to), kind);
}

static void add_copy(const rp_capture *t, copy_sum *sum, const rp_span *copy, bool counts)
{
    if (counts)
        *sum = (copy_sum){sum->count + 1, sum->ns + (double)rp_span_ns(copy),
                          sum->bytes + rp_amount(rp_copy_bytes(t, copy))};
}

static copy_sums sum_host_copies(const rp_run_survey *survey)
{
    const rp_capture *t = survey->capture;
    copy_sums sums = {0};
    for (uint32_t slice = t->first_slice[RP_COPIES]; rp_slice_is_work(t, slice); slice++) {
        uint32_t id = rp_node_of_work(survey->graph, slice);
        const rp_span *copy = rp_slice_span(t, slice);
        const rp_route *route = rp_span_route(t, copy);
        if (id == RP_NONE || route->kind > RP_D2H ||
            !rp_is_steady(survey, RP_NODE(survey->graph, id)) ||
            survey->facts[id].reason == RP_WAITS_FOR_SMALL_DOWNLOAD)
            continue;
        add_copy(t, &sums.host, copy, true);
        add_copy(t, &sums.pageable, copy, uses_memory(t, route, "pageable"));
        add_copy(t, &sums.pinned, copy, uses_memory(t, route, "pinned"));
        add_copy(t, &sums.managed, copy, uses_memory(t, route, "managed"));
        add_copy(t, &sums.small_uploads, copy,
                 survey->facts[id].reason == RP_WAITS_FOR_SMALL_UPLOAD);
    }
    return sums;
}

typedef struct {
    double host_left, device_left, pinned_bytes_per_ns, call_ns;
    bool batches;
} copy_plan;

/* Pinning is the first remedy of a program that copies once. Only a loop also overlaps, and only
 * pinned copies that no kernel could cover are made smaller. */
static copy_plan plan_copies(const rp_remedy_pass *p, const copy_sums *sums)
{
    const rp_run_survey *survey = p->survey;
    double many = rp_constant(p, "many");
    bool overlaps = p->strength == RP_AT_BEST || survey->span.steps || sums->host.count >= many ||
                    2 * sums->pageable.ns < sums->host.ns;
    double hidden =
        overlaps * rp_constant(p, "hidden") * fmin(survey->kernel_ns / sums->host.ns, 1);
    double bare = fmax(1 - survey->kernel_ns / sums->host.ns, 0);
    double spared = 2 * sums->pageable.ns < sums->host.ns || p->strength == RP_AT_BEST
                        ? rp_constant(p, "spared") * bare
                        : 0;
    return (copy_plan){
        fmax(1 - hidden - spared, 0), rp_constant(p, "device_left"),
        rp_constant(p, rp_is_architecture(p, "slow_links") ? "slow_pinned_gb_s" : "pinned_gb_s"),
        rp_constant(p, "call_ns"), rp_per_step(survey, sums->small_uploads.count) >= many};
}

static void shorten_copy(rp_remedy_pass *p, uint32_t id, const copy_plan *plan)
{
    const rp_capture *t = p->graph->capture;
    const rp_run_node *node = RP_NODE(p->graph, id);
    const rp_span *copy = rp_slice_span(t, node->slice);
    const rp_route *route = rp_span_route(t, copy);
    uint32_t call = rp_node_launch(p->graph, node);
    double factor = route->kind <= RP_D2H ? plan->host_left : plan->device_left;
    if (plan->batches && p->survey->facts[id].reason == RP_WAITS_FOR_SMALL_UPLOAD) {
        batch_copy(p, id, rp_remedy_number(p->survey->settings, "sync", "left", p->strength));
        return;
    }
    bool is_staged = route->kind <= RP_D2H && uses_memory(t, route, "pageable");
    if (is_staged)
        factor *=
            fmin((rp_amount(rp_copy_bytes(t, copy)) / plan->pinned_bytes_per_ns + plan->call_ns) /
                     (double)rp_span_ns(copy),
                 1);
    rp_scale_work(p->scenario, id, factor);
    if (!is_staged && p->strength == RP_LIKELY)
        return;
    for (uint32_t i = node->first_link; i < node->end_link; i++)
        if (p->graph->links.at[i].kind == RP_LINK_STAGING)
            rp_edit_node(p->scenario, id, RP_NO_DELAY);
    rp_host_edit edit = call == RP_NONE ? (rp_host_edit){.factor = 1}
                                        : rp_slice_taking(p->graph, call, (int64_t)plan->call_ns);
    /* Marked time, such as the start of the driver, has its own remedy. */
    if (edit.factor < 1 && !rp_cover_ns(&p->survey->marked, edit.place, edit.from_ns, edit.to_ns) &&
        rp_call_kind_of(p->graph->window->call_kinds, rp_slice_span(t, call)) == RP_CALL_COPY)
        rp_push_host_edit(p, edit);
}

/* The host still waits for what it reads back. Small reads are left to the remedy of waits. */
void rp_fix_transfers(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;
    if (rp_is_negligible(p,
                         survey->copy_ns + (double)survey->analysis->path.part_ns[RP_PATH_COPIES]))
        return;
    copy_sums sums = sum_host_copies(survey);
    copy_plan plan = plan_copies(p, &sums);
    int64_t longest_ns = 0;
    for (uint32_t id = 0; id < p->graph->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(p->graph, id);
        rp_wait_reason reason = survey->facts[id].reason;
        if (!rp_node_is_work(node) &&
            (reason == RP_WAITS_FOR_UPLOAD ||
             (reason == RP_WAITS_FOR_SMALL_UPLOAD &&
              (plan.batches || sums.small_uploads.count < sums.host.count))))
            rp_edit_node(p->scenario, id, RP_NO_WAIT);
        if (node->kind != RP_NODE_COPY || reason == RP_WAITS_FOR_SMALL_DOWNLOAD ||
            rp_uses_matrix_cores(survey->facts[id].category))
            continue;
        double ns = rp_steady_ns(survey, node->start_ns, node->end_ns);
        shorten_copy(p, id, &plan);
        p->notes.ns += ns;
        p->count += ns > 0;
        if (ns > (double)longest_ns) {
            longest_ns = (int64_t)ns;
            p->notes.proof =
                rp_proof_of(survey->capture, node->slice, node->start_ns, node->end_ns);
        }
    }
    rp_note_figure(p, "Host_Copies", rp_per_step(survey, sums.host.count));
    rp_note_figure(p, "Host_Copy_Bytes", rp_per_step(survey, sums.host.bytes));
    rp_note_figure(p, "Staged_Time", rp_per_step(survey, sums.pageable.ns));
    rp_note_figure(p, "Staged_Bytes", rp_per_step(survey, sums.pageable.bytes));
    rp_note_figure(p, "Managed_Time", rp_per_step(survey, sums.managed.ns));
    rp_note_figure(p, "Host_Copy_Time", rp_per_step(survey, sums.host.ns));
}

/* Exposed time is hidden as far as there is compute, and the rest shrinks. Waiting for another rank
 * stays. */
void rp_fix_collectives(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;
    double active_ns = 0, exposed_ns = 0, wait_ns = 0,
           devices = (double)survey->analysis->overlaps.count;
    if (rp_is_negligible(p, rp_category_ns(survey, RP_CATEGORY_COMMUNICATION)))
        return;
    RP_EACH (o, &survey->analysis->overlaps) {
        active_ns += (double)o->active_ns[RP_COMMUNICATING];
        exposed_ns += (double)(o->active_ns[RP_COMMUNICATING] - o->hidden_ns[RP_COMMUNICATING]);
        wait_ns += (double)o->wait_ns;
    }
    wait_ns = fmax(wait_ns, devices * p->collective_wait_ns);
    double exposed = fmax((exposed_ns - wait_ns) / active_ns, 0);
    double covered =
        fmin(exposed, survey->kernel_ns / rp_category_ns(survey, RP_CATEGORY_COMMUNICATION));
    double left =
        1 - rp_constant(p, "hidden") * covered - rp_constant(p, "spared") * (exposed - covered);
    for (uint32_t id = 0; id < p->graph->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(p->graph, id);
        if (node->kind != RP_NODE_COLLECTIVE)
            continue;
        double ns = rp_steady_ns(survey, node->start_ns, node->end_ns);
        rp_scale_work(p->scenario, id, p->strength == RP_AT_BEST && wait_ns == 0 ? 0 : left);
        p->notes.ns += ns;
        p->count += ns > 0;
        if (ns > (double)(p->notes.proof.to_ns - p->notes.proof.from_ns))
            p->notes.proof =
                rp_proof_of(survey->capture, node->slice, node->start_ns, node->end_ns);
    }
}
