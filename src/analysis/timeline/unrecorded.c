#include "analysis/timeline/unrecorded.h"

#include <stdlib.h>

void rp_unrecorded_deinit(rp_unrecorded *unrecorded)
{
    rp_cover_deinit(&unrecorded->stretches);
    rp_cover_deinit(&unrecorded->captures);
}

/* A walk through the calls of one process, in the order of time. */
typedef struct {
    const rp_capture *capture;
    rp_unrecorded *found;
    const rp_span *before;        /* The kernel of the last launch that has one. */
    int64_t from_ns;              /* The start of the open stretch; unknown if there is none. */
    int64_t lost_end_ns;          /* The end of the last call in it. */
    const rp_span *graph_capture; /* The call that began a capture which has not ended, or NULL. */
} walk;

/* With no kernel on either side, nothing tells the GPU. */
static void close_stretch(walk *w, int64_t to_ns, const rp_span *after)
{
    const rp_capture *t = w->capture;
    const rp_span *sides[] = {w->before, after};
    if (w->from_ns == RP_UNKNOWN)
        return;
    for (size_t i = 0; i < RP_COUNT(sides); i++)
        if (sides[i])
            rp_cover_add(&w->found->stretches, rp_span_place(t, sides[i])->device, w->from_ns,
                         to_ns);
    for (size_t i = 0; !w->before && !after && i < t->devices.count; i++)
        rp_cover_add(&w->found->stretches, t->devices.at[i].id, w->from_ns,
                     to_ns == INT64_MAX ? w->lost_end_ns : to_ns);
    w->from_ns = RP_UNKNOWN;
}

static void take_call(walk *w, const rp_span *call, rp_call_kind kind, uint32_t first_kernel,
                      bool has_work)
{
    const rp_span *kernels = w->capture->tracks[RP_DISPATCHES].at;
    if (first_kernel != RP_NONE) {
        close_stretch(w, kernels[first_kernel].start_ns, &kernels[first_kernel]);
        w->before = &kernels[first_kernel];
    } else if (kind == RP_CALL_SYNC) {
        close_stretch(w, call->end_ns, NULL);
    } else if (kind == RP_CALL_BEGIN_CAPTURE) {
        w->graph_capture = call;
    } else if (kind == RP_CALL_END_CAPTURE && w->graph_capture) {
        rp_cover_add(&w->found->captures, call->place, w->graph_capture->start_ns, call->end_ns);
        w->graph_capture = NULL;
    } else if (kind >= RP_CALL_LAUNCH && !w->graph_capture) {
        w->found->launches += !has_work;
        w->found->graph_launches += !has_work && kind == RP_CALL_GRAPH_LAUNCH;
        w->lost_end_ns = call->end_ns > w->lost_end_ns ? call->end_ns : w->lost_end_ns;
        if (w->from_ns == RP_UNKNOWN)
            w->from_ns = w->before && w->before->end_ns > call->start_ns ? w->before->end_ns
                                                                         : call->start_ns;
    }
}

static int compare_calls(const void *a, const void *b, void *capture)
{
    const rp_span *calls = ((const rp_capture *)capture)->tracks[RP_CALLS].at;
    const rp_span *left = &calls[*(const uint32_t *)a], *right = &calls[*(const uint32_t *)b];
    int order = RP_ORDER(rp_span_place(capture, left)->scope, rp_span_place(capture, right)->scope);
    order = order ? order : RP_ORDER(left->start_ns, right->start_ns);
    return order ? order : RP_ORDER(left, right);
}

/* By call: whether any work is linked to it, and the row of its first kernel that has times. */
static void find_work(const rp_capture *t, bool *has_work, uint32_t *first_kernel)
{
    const rp_spans *kernels = &t->tracks[RP_DISPATCHES];
    RP_EACH (copy, &t->tracks[RP_COPIES])
        if (copy->call != RP_NONE)
            has_work[copy->call] = true;
    RP_EACH (kernel, kernels) {
        if (kernel->call == RP_NONE)
            continue;
        uint32_t *first = &first_kernel[kernel->call];
        has_work[kernel->call] = true;
        if (kernel->start_ns != RP_UNKNOWN &&
            (*first == RP_NONE || kernel->start_ns < kernels->at[*first].start_ns))
            *first = (uint32_t)(kernel - kernels->at);
    }
}

/* Tells whether each launch has a kernel with times, as in most traces. */
static rp_error *check_launches(const rp_capture *t, const uint8_t *kinds, bool *are_whole)
{
    const rp_spans *calls = &t->tracks[RP_CALLS];
    RP_AUTO(rp_free_at) bool *has_kernel = rp_array_new(calls->count, sizeof *has_kernel);
    RP_NEED(has_kernel);
    RP_EACH (kernel, &t->tracks[RP_DISPATCHES])
        if (kernel->call != RP_NONE && kernel->start_ns != RP_UNKNOWN)
            has_kernel[kernel->call] = true;
    size_t row = 0;
    while (row < calls->count &&
           (has_kernel[row] || rp_call_kind_of(kinds, &calls->at[row]) < RP_CALL_LAUNCH))
        row++;
    *are_whole = row == calls->count;
    return NULL;
}

rp_error *rp_find_unrecorded(const rp_capture *capture, const uint8_t *kinds,
                             rp_unrecorded *unrecorded)
{
    const rp_spans *calls = &capture->tracks[RP_CALLS];
    bool are_whole = false;
    RP_TRY(check_launches(capture, kinds, &are_whole));
    if (are_whole)
        return NULL;
    RP_AUTO(rp_free_at) bool *has_work = rp_array_new(calls->count, sizeof *has_work);
    RP_AUTO(rp_free_at) uint32_t *first_kernel = rp_indexes_new(calls->count);
    RP_AUTO(rp_vec_deinit) rp_u32s rows = {0};
    RP_NEED(has_work && first_kernel && rp_list_timed_rows(capture, RP_CALLS, &rows));
    find_work(capture, has_work, first_kernel);
    rp_sort(rows.at, rows.count, sizeof *rows.at, compare_calls, (void *)capture);
    for (size_t i = 0; i < rows.count;) {
        int64_t scope = rp_span_place(capture, &calls->at[rows.at[i]])->scope;
        walk w = {capture, unrecorded, .from_ns = RP_UNKNOWN};
        for (; i < rows.count && rp_span_place(capture, &calls->at[rows.at[i]])->scope == scope;
             i++) {
            const rp_span *call = &calls->at[rows.at[i]];
            take_call(&w, call, rp_call_kind_of(kinds, call), first_kernel[rows.at[i]],
                      has_work[rows.at[i]]);
        }
        close_stretch(&w, INT64_MAX, NULL);
    }
    RP_TRY(rp_cover_merge(&unrecorded->captures));
    return rp_cover_merge(&unrecorded->stretches);
}
