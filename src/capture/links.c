/* Links GPU work to the calls that launched it. A correlation id holds within one scope. */
#include "capture/repair.h"

#include "capture/slices.h"

static int compare_ids(const rp_capture *t, const rp_span *a, const rp_span *b)
{
    if (a->correlation != b->correlation)
        return RP_ORDER(a->correlation, b->correlation);
    return RP_ORDER(rp_span_place(t, a)->scope, rp_span_place(t, b)->scope);
}

/* Of two records that start together, the outer one comes first. */
static int compare_calls(const void *a, const void *b, void *capture)
{
    const rp_span *calls = ((const rp_capture *)capture)->tracks[RP_CALLS].at;
    const rp_span *left = &calls[*(const uint32_t *)a], *right = &calls[*(const uint32_t *)b];
    int order = compare_ids(capture, left, right);
    order = order ? order : RP_ORDER(left->start_ns, right->start_ns);
    order = order ? order : RP_ORDER(right->end_ns, left->end_ns);
    return order ? order : RP_ORDER(left, right);
}

/* The id 0 stands for no call. */
static rp_error *order_calls(rp_capture *t, rp_u32s *rows)
{
    const rp_spans *calls = &t->tracks[RP_CALLS];
    rows->count = 0;
    RP_NEED(rp_vec_reserve(rows, calls->count));
    RP_EACH (call, calls)
        if (call->correlation > 0 && call->start_ns != RP_UNKNOWN)
            rows->at[rows->count++] = (uint32_t)(call - calls->at);
    rp_sort(rows->at, rows->count, sizeof *rows->at, compare_calls, t);
    return NULL;
}

/*
 * A call may be recorded under two names, or once by the runtime and once by the driver. The
 * records then share an id and a thread, and overlap. Returns whether any was dropped.
 */
static bool drop_second_records(rp_capture *t, const rp_u32s *rows)
{
    rp_spans *calls = &t->tracks[RP_CALLS];
    const rp_span *outer = NULL;
    bool any = false;
    RP_EACH (row, rows) {
        rp_span *call = &calls->at[*row];
        if (outer && outer->correlation == call->correlation && outer->place == call->place &&
            (call->start_ns < outer->end_ns || call->start_ns == outer->start_ns)) {
            call->place = RP_NONE;
            any = true;
        } else {
            outer = call;
        }
    }
    if (!any)
        return false;
    size_t kept = 0;
    rp_u32s *sets = &t->arg_sets[RP_CALLS];
    for (size_t row = 0; row < calls->count; row++) {
        if (calls->at[row].place == RP_NONE)
            continue;
        rp_sparse_set(t, sets, kept, rp_sparse_get(sets, row));
        calls->at[kept++] = calls->at[row];
    }
    sets->count = rp_min(sets->count, kept);
    calls->count = kept;
    return true;
}

/*
 * Where an id was used again, this takes the last call that started before the work. `near` is
 * where the last search ended; the next call is seldom far after it.
 */
static uint32_t find_call(const rp_capture *t, const rp_u32s *rows, const rp_span *work,
                          size_t *near)
{
    enum { NEARBY = 8 };
    const rp_span *calls = t->tracks[RP_CALLS].at;
    size_t low = 0, high = rows->count, guesses[] = {*near + NEARBY, *near};
    if (*near + 2 < high) { /* Most often it is the very next, and has its id to itself. */
        const rp_span *next = &calls[rows->at[*near + 1]];
        if (next->start_ns <= work->start_ns && !compare_ids(t, next, work) &&
            calls[rows->at[*near + 2]].correlation != work->correlation)
            return rows->at[++*near];
    }
    for (size_t step = 0; low < high; step++) {
        size_t at = step < 2 && guesses[step] >= low && guesses[step] < high
                        ? guesses[step]
                        : low + (high - low) / 2;
        const rp_span *call = &calls[rows->at[at]];
        int order = compare_ids(t, call, work);
        if (order < 0 || (!order && call->start_ns <= work->start_ns))
            low = at + 1;
        else
            high = at;
    }
    *near = low ? low - 1 : 0;
    for (size_t at = *near; at <= low && at < rows->count; at++)
        if (!compare_ids(t, &calls[rows->at[at]], work))
            return rows->at[at];
    return RP_NONE;
}

static uint32_t call_slice(const rp_capture *t, uint32_t row)
{
    return row == RP_NONE ? RP_NONE : rp_slice_id(t, RP_CALLS, row);
}

static void resolve(const rp_capture *t, const rp_u32s *rows, int64_t time_ns, rp_call_link *link,
                    size_t *near)
{
    rp_span key = {time_ns, .correlation = link->correlation, .place = link->place};
    link->call = link->place == RP_NONE ? RP_NONE : find_call(t, rows, &key, near);
}

rp_error *rp_link_calls(rp_capture *capture)
{
    RP_AUTO(rp_vec_deinit) rp_u32s rows = {0};
    size_t near = 0;
    RP_TRY(order_calls(capture, &rows));
    if (drop_second_records(capture, &rows))
        RP_TRY(order_calls(capture, &rows));
    for (size_t track = 0; track < RP_ALL_TRACKS; track++) {
        RP_NEED(capture->tracks[track].count < RP_NONE - capture->first_slice[track]);
        capture->first_slice[track + 1] =
            capture->first_slice[track] + (uint32_t)capture->tracks[track].count;
    }
    for (size_t track = 0; track < RP_ALL_TRACKS; track++) {
        bool is_sync = track == RP_SYNCS || track == RP_TORCH_SYNCS;
        if (track == RP_CALLS) /* Their ids are needed until the end. */
            continue;
        RP_EACH (span, &capture->tracks[track]) {
            span->call =
                is_sync || track <= RP_COPIES ? find_call(capture, &rows, span, &near) : RP_NONE;
            span->parent = is_sync ? call_slice(capture, span->call) : RP_NONE;
        }
    }
    RP_EACH (wait, &capture->waits) {
        resolve(capture, &rows, wait->time_ns, &wait->by, &near);
        resolve(capture, &rows, wait->time_ns, &wait->event, &near);
    }
    RP_EACH (event, &capture->memory) {
        resolve(capture, &rows, event->time_ns, &event->by, &near);
        event->slice = call_slice(capture, event->by.call);
    }
    RP_EACH (call, &capture->tracks[RP_CALLS])
        call->call = call->parent = RP_NONE;
    return NULL;
}
