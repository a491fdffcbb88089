#include "analysis/graph/host_slices.h"

#include <stdlib.h>

static inline bool is_before(const rp_span *a, const rp_span *b, bool outer_first)
{
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns;
    return outer_first ? a->end_ns > b->end_ns : a->end_ns < b->end_ns;
}

/* A stable merge sort that moves only what is out of order, as records are nearly in order. */
static void sort_rows(const rp_span *spans, bool outer_first, uint32_t *rows, size_t count,
                      uint32_t *spare)
{
    for (size_t width = 1; width < count; width *= 2)
        for (size_t middle = width; middle < count; middle += 2 * width) {
            size_t from = middle, end = rp_min(middle + width, count);
            while (from > middle - width &&
                   is_before(&spans[rows[middle]], &spans[rows[from - 1]], outer_first))
                from--;
            size_t moved = middle - from, left = 0, right = middle;
            if (moved)
                memcpy(spare, rows + from, moved * sizeof *rows);
            while (left < moved)
                rows[from++] =
                    right < end && is_before(&spans[rows[right]], &spans[spare[left]], outer_first)
                        ? rows[right++]
                        : spare[left++];
        }
}

/* Merges a track into `ids`. Of slices with the same times, those already there come first. */
static rp_error *merge_track(const rp_capture *t, rp_track track, rp_u32s *ids)
{
    const rp_spans *spans = &t->tracks[track];
    RP_AUTO(rp_free_at) uint32_t *rows = rp_array_new(spans->count, sizeof *rows);
    bool outer_first = track >= RP_CALLS, is_sorted = true;
    size_t count = 0, old = ids->count;
    RP_NEED(rows && rp_vec_reserve(ids, old + spans->count + 1));
    for (uint32_t row = 0; row < spans->count; row++) {
        if (spans->at[row].start_ns == RP_UNKNOWN)
            continue;
        is_sorted &=
            !count || !is_before(&spans->at[row], &spans->at[rows[count - 1]], outer_first);
        rows[count++] = row;
    }
    if (!is_sorted)
        sort_rows(spans->at, outer_first, rows, count, ids->at + old);
    ids->count += count;
    for (size_t to = ids->count; count;)
        if (old &&
            is_before(&spans->at[rows[count - 1]], rp_slice_span(t, ids->at[old - 1]), outer_first))
            ids->at[--to] = ids->at[--old];
        else
            ids->at[--to] = rp_slice_id(t, track, rows[--count]);
    return NULL;
}

rp_error *rp_work_by_start(const rp_capture *capture, rp_packed *ids)
{
    RP_AUTO(rp_vec_deinit) rp_u32s list = {0};
    RP_TRY(merge_track(capture, RP_COPIES, &list));
    RP_TRY(merge_track(capture, RP_DISPATCHES, &list));
    RP_NEED(rp_packed_from(ids, list.at, list.count, 1));
    return NULL;
}

/* --domain and --operators choose among the ranges. The result is by the window's names. */
static bool *mark_operator_names(const rp_window *w)
{
    bool *is_operator = rp_array_new(rp_intern_count(&w->names), sizeof *is_operator);
    if (!is_operator)
        return NULL;
    RP_EACH (row, &w->operators)
        is_operator[rp_window_operator(w, *row).name] = true;
    return is_operator;
}

/* A slice's parent comes before it in `by_start`. */
static rp_error *find_surroundings(rp_host_slices *host, const rp_window *w,
                                   const rp_u32s *by_start)
{
    const rp_capture *t = w->capture;
    uint32_t first = t->first_slice[RP_CALLS], count = t->first_slice[RP_FUNCTIONS + 1] - first;
    uint32_t with_function = t->tracks[RP_FUNCTIONS].count ? count : 0;
    RP_AUTO(rp_free_at) bool *is_operator = mark_operator_names(w);
    RP_AUTO(rp_free_at) uint32_t *operator_of = rp_indexes_new(count);
    RP_AUTO(rp_free_at) uint32_t *function_of = rp_indexes_new(with_function);
    RP_NEED(is_operator && operator_of && function_of);
    RP_EACH (id, by_start) {
        rp_track track = rp_slice_track(t, *id);
        const rp_span *span = &t->tracks[track].at[*id - t->first_slice[track]];
        uint32_t name = track == RP_RANGES ? rp_window_name(w, span->what) : RP_NONE;
        if (name != RP_NONE && is_operator[name])
            operator_of[*id - first] = name;
        else if (span->parent - first < count)
            operator_of[*id - first] = operator_of[span->parent - first];
        if (track == RP_FUNCTIONS && rp_slice_source(t, *id).path.size)
            function_of[*id - first] = *id;
        else if (with_function && span->parent - first < count)
            function_of[*id - first] = function_of[span->parent - first];
    }
    RP_NEED(rp_packed_from(&host->operator_of, operator_of, count, 0) &&
            rp_packed_from(&host->function_of, function_of, with_function, 0));
    return NULL;
}

static uint32_t find_dispatcher(const rp_host_slices *host, const rp_window *w)
{
    const rp_capture *t = host->capture;
    uint32_t best = RP_NONE, most = 0, places = rp_intern_count(&t->places);
    bool does_more = false;
    for (uint32_t place = 0; t->tracks[RP_FUNCTIONS].count && place < places; place++) {
        const uint32_t *slices = rp_group_items(&host->threads, place);
        uint32_t functions = 0, other_calls = 0;
        for (uint32_t i = 0; i < rp_group_size(&host->threads, place); i++) {
            functions += slices[i] >= t->first_slice[RP_FUNCTIONS];
            other_calls +=
                slices[i] < t->first_slice[RP_RANGES] &&
                rp_call_kind_of(w->call_kinds, rp_slice_span(t, slices[i])) != RP_CALL_SYNC;
        }
        if (functions > most) {
            best = place;
            most = functions;
            does_more = other_calls;
        }
    }
    return does_more ? RP_NONE : best;
}

rp_error *rp_host_slices_init(rp_host_slices *host, const rp_window *w, rp_packed *calls)
{
    const rp_capture *t = host->capture = w->capture;
    RP_AUTO(rp_vec_deinit) rp_u32s by_start = {0};
    size_t kept = 0;
    RP_TRY(merge_track(t, RP_FUNCTIONS, &by_start));
    RP_TRY(merge_track(t, RP_RANGES, &by_start));
    RP_TRY(merge_track(t, RP_CALLS, &by_start));
    RP_TRY(find_surroundings(host, w, &by_start));
    RP_AUTO(rp_free_at) uint32_t *places = rp_array_new(by_start.count, sizeof *places);
    RP_NEED(places);
    for (size_t i = 0; i < by_start.count; i++)
        places[i] = rp_slice_span(t, by_start.at[i])->place;
    RP_NEED(rp_groups_init(&host->threads, places, by_start.count, rp_intern_count(&t->places)));
    for (size_t i = 0; i < by_start.count; i++)
        host->threads.order[i] = by_start.at[host->threads.order[i]];
    host->dispatcher = find_dispatcher(host, w);
    RP_EACH (id, &by_start)
        if (*id < t->first_slice[RP_RANGES])
            by_start.at[kept++] = *id - t->first_slice[RP_CALLS];
    RP_NEED(rp_packed_from(calls, by_start.at, kept, 1));
    return NULL;
}

void rp_host_slices_deinit(rp_host_slices *host)
{
    rp_groups_deinit(&host->threads);
    rp_packed_deinit(&host->operator_of);
    rp_packed_deinit(&host->function_of);
}

static inline void look_ahead(const rp_capture *t, rp_host_stretch *s)
{
    s->next_ns = s->next < s->end ? rp_slice_span(t, *s->next)->start_ns : INT64_MAX;
}

/* Leaves the slices that have ended by `at_ns`, and finds where the stretch ends. */
static inline void settle(const rp_capture *t, rp_host_stretch *s, int64_t at_ns)
{
    s->end_ns = s->next_ns;
    while (s->slice != RP_NONE) {
        const rp_span *span = rp_slice_span(t, s->slice);
        if (span->end_ns > at_ns) {
            s->end_ns = span->end_ns < s->end_ns ? span->end_ns : s->end_ns;
            return;
        }
        s->start_ns = span->end_ns > s->start_ns ? span->end_ns : s->start_ns;
        s->slice = span->parent;
    }
}

rp_host_stretch rp_host_stretch_at(const rp_host_slices *host, uint32_t place, int64_t at_ns)
{
    const rp_capture *t = host->capture;
    const uint32_t *ids = rp_group_items(&host->threads, place);
    size_t count = rp_group_size(&host->threads, place), low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rp_slice_span(t, ids[middle])->start_ns <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }
    rp_host_stretch s = {low ? rp_slice_span(t, ids[low - 1])->start_ns : INT64_MIN,
                         .slice = low ? ids[low - 1] : RP_NONE, ids + low, ids + count};
    look_ahead(t, &s);
    settle(t, &s, at_ns);
    return s;
}

void rp_host_stretch_advance(const rp_host_slices *host, rp_host_stretch *s)
{
    s->start_ns = s->end_ns;
    while (s->next_ns <= s->start_ns && s->next < s->end) {
        s->slice = *s->next++;
        look_ahead(host->capture, s);
    }
    settle(host->capture, s, s->start_ns);
}

/* A slice that fills half of a stretch holds its middle, so it is on the stack of that moment. */
uint32_t rp_slice_filling(const rp_host_slices *host, uint32_t place, int64_t from_ns,
                          int64_t to_ns)
{
    int64_t half_ns = (to_ns - from_ns) / 2;
    uint32_t slice = rp_host_stretch_at(host, place, from_ns + half_ns).slice;
    while (slice != RP_NONE) {
        const rp_span *span = rp_slice_span(host->capture, slice);
        if (rp_clamp(span->end_ns, from_ns, to_ns) - rp_clamp(span->start_ns, from_ns, to_ns) >=
            half_ns)
            return slice;
        slice = span->parent;
    }
    return host->dispatcher == RP_NONE || host->dispatcher == place
               ? RP_NONE
               : rp_slice_filling(host, host->dispatcher, from_ns, to_ns);
}
