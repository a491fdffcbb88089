/*
 * Finds the slice around each slice and each instant, in one sweep by time. A place's stack of open
 * slices is its latest slice and that one's chain of parents.
 */
#include "capture/repair.h"

#include "capture/slices.h"

#include <stdlib.h>

/* Of slices with the same times, one whose track comes earlier here is the outer. */
static const rp_track nested[] = {RP_FUNCTIONS,  RP_RANGES,     RP_CALLS,
                                  RP_GPU_RANGES, RP_DISPATCHES, RP_COPIES};
enum { NESTED = RP_COUNT(nested) };

typedef struct {
    rp_capture *capture;
    rp_u32s rows[NESTED];  /* Of each track, by time. `at` is NULL if that is all in order. */
    rp_span *next[NESTED]; /* Of each track, or NULL at its end. */
    size_t taken[NESTED], instants_taken;
    uint32_t *open; /* By place: its latest slice. */
    /* By place: an instant that belongs to the next slice. Its `slice` leads to the one before. */
    uint32_t *waiting;
} sweep;

static void sweep_deinit(sweep *s)
{
    for (size_t i = 0; i < NESTED; i++)
        free(s->rows[i].at);
    free(s->open);
    free(s->waiting);
}

static int compare_spans(const rp_span *a, const rp_span *b)
{
    return a->start_ns != b->start_ns ? RP_ORDER(a->start_ns, b->start_ns)
                                      : RP_ORDER(b->end_ns, a->end_ns);
}

static int compare_rows(const void *a, const void *b, void *spans)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = compare_spans((const rp_span *)spans + left, (const rp_span *)spans + right);
    return order ? order : RP_ORDER(left, right);
}

static int compare_instants(const void *a, const void *b, void *by_flow)
{
    const rp_instant *left = a, *right = b;
    if (by_flow && left->number != right->number)
        return RP_ORDER(left->number, right->number);
    if (left->time_ns != right->time_ns)
        return RP_ORDER(left->time_ns, right->time_ns);
    return by_flow ? RP_ORDER(left->role, right->role) : RP_ORDER(right->role, left->role);
}

/* Gives a slice to each instant before `end_ns`, and to those at it that wait for the next slice.
 */
static void take_instants(sweep *s, int64_t end_ns)
{
    rp_capture *t = s->capture;
    for (; s->instants_taken < t->instants.count; s->instants_taken++) {
        rp_instant *instant = &t->instants.at[s->instants_taken];
        bool waits = instant->role == RP_FLOW_END_BEFORE;
        if (instant->time_ns > end_ns || (instant->time_ns == end_ns && !waits))
            return;
        uint32_t *open = &s->open[instant->place], *waiting = &s->waiting[instant->place];
        while (*open != RP_NONE && rp_slice_span(t, *open)->end_ns < instant->time_ns)
            *open = rp_slice_span(t, *open)->parent;
        instant->slice = waits ? *waiting : *open;
        *waiting = waits ? (uint32_t)s->instants_taken : *waiting;
    }
}

static void end_waiting(sweep *s, size_t place, uint32_t slice)
{
    while (s->waiting[place] != RP_NONE) {
        rp_instant *instant = &s->capture->instants.at[s->waiting[place]];
        s->waiting[place] = instant->slice;
        instant->slice = slice;
    }
}

static void find_next(sweep *s, size_t i)
{
    rp_span *spans = s->capture->tracks[nested[i]].at;
    s->next[i] = s->taken[i] == s->rows[i].count
                     ? NULL
                     : &spans[s->rows[i].at ? s->rows[i].at[s->taken[i]] : s->taken[i]];
}

static rp_error *order_track(sweep *s, size_t i)
{
    rp_spans *spans = &s->capture->tracks[nested[i]];
    rp_u32s *rows = &s->rows[i];
    while (
        rows->count < spans->count && spans->at[rows->count].start_ns != RP_UNKNOWN &&
        (!rows->count || compare_spans(&spans->at[rows->count - 1], &spans->at[rows->count]) <= 0))
        rows->count++;
    if (rows->count < spans->count) {
        RP_NEED(rp_list_timed_rows(s->capture, nested[i], rows));
        rp_sort(rows->at, rows->count, sizeof *rows->at, compare_rows, spans->at);
    }
    find_next(s, i);
    return NULL;
}

/* Gives the next slice of all the tracks, or NULL at their end. */
static rp_span *take_slice(sweep *s, uint32_t *id)
{
    rp_span *first = NULL;
    size_t from = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < NESTED; i++) {
        rp_span *next = s->next[i];
        if (next && (!first || next->start_ns < first->start_ns ||
                     (next->start_ns == first->start_ns && next->end_ns > first->end_ns))) {
            first = next;
            from = i;
        }
    }
    if (!first)
        return NULL;
    *id = rp_slice_id(s->capture, nested[from],
                      (size_t)(first - s->capture->tracks[nested[from]].at));
    s->taken[from]++;
    find_next(s, from);
    return first;
}

/* The innermost of `id` and its parents that lies around `inner`, or RP_NONE. */
static uint32_t find_parent(const rp_capture *t, uint32_t id, const rp_span *inner)
{
    for (const rp_span *outer; id != RP_NONE; id = outer->parent) {
        outer = rp_slice_span(t, id);
        if (!rp_slice_is_work(t, id) && inner->start_ns < outer->end_ns &&
            inner->end_ns <= outer->end_ns)
            break;
    }
    return id;
}

/* Times may be so coarse that an operator starts with its children. The flow is the operator's. */
static uint32_t owner_of_flow(const rp_capture *t, const rp_instant *instant)
{
    enum { FURTHEST = 16 };
    uint32_t id = instant->slice;
    for (int i = 0;
         i < FURTHEST && id != RP_NONE && rp_slice_span(t, id)->start_ns == instant->time_ns; i++) {
        if (rp_slice_sequence(t, id) != RP_UNKNOWN)
            return id;
        id = rp_slice_span(t, id)->parent;
    }
    return instant->slice;
}

/* A flow from a call to GPU work is its launch, in a file that has no correlation ids. */
static rp_error *add_flow(rp_capture *t, uint32_t from, uint32_t to)
{
    if (from == RP_NONE || to == RP_NONE || from == to)
        return NULL;
    rp_span *target = (rp_span *)rp_slice_span(t, to);
    if (rp_slice_track(t, from) != RP_CALLS || !rp_slice_is_work(t, to))
        RP_NEED(rp_vec_push(&t->edges, (rp_edge){from, to, RP_EDGE_FLOW}));
    else if (target->call == RP_NONE)
        target->call = from - t->first_slice[RP_CALLS];
    return NULL;
}

static rp_error *use_instants(rp_capture *t)
{
    const rp_instant *before = NULL;
    rp_sort(t->instants.at, t->instants.count, sizeof(rp_instant), compare_instants, t);
    RP_EACH (instant, &t->instants) {
        if (instant->role == RP_MEMORY_EVENT) {
            t->memory.at[instant->number].slice = instant->slice;
            continue;
        }
        if (before && before->number == instant->number && instant->role != RP_FLOW_START)
            RP_TRY(add_flow(t, owner_of_flow(t, before), owner_of_flow(t, instant)));
        before = instant->role <= RP_FLOW_STEP ? instant : NULL;
    }
    free(t->instants.at);
    t->instants = (rp_instants){0};
    return NULL;
}

rp_error *rp_nest_slices(rp_capture *capture)
{
    RP_AUTO(sweep_deinit) sweep s = {.capture = capture};
    size_t places = rp_intern_count(&capture->places);
    bool nests_work = capture->instants.count || capture->tracks[RP_GPU_RANGES].count;
    RP_NEED((s.open = rp_indexes_new(places)) && (s.waiting = rp_indexes_new(places)));
    for (size_t i = 0; i < NESTED && (nests_work || nested[i] > RP_COPIES); i++)
        RP_TRY(order_track(&s, i));
    rp_sort(capture->instants.at, capture->instants.count, sizeof(rp_instant), compare_instants,
            NULL);
    uint32_t id = RP_NONE;
    for (rp_span *span; (span = take_slice(&s, &id));) {
        if (capture->instants.count) {
            take_instants(&s, span->start_ns);
            end_waiting(&s, span->place, id);
        }
        span->parent = find_parent(capture, s.open[span->place], span);
        s.open[span->place] = id;
    }
    take_instants(&s, INT64_MAX);
    for (size_t place = 0; place < places; place++)
        end_waiting(&s, place, RP_NONE);
    return use_instants(capture);
}
