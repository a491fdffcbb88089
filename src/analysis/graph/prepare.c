/* What the sweep must know before it starts: the order of streams, and each process's habits. */
#include "analysis/graph/builder.h"

#include "analysis/timeline/collectives.h"
#include "base/quantile.h"

#include <stdlib.h>

void rp_builder_deinit(rp_graph_builder *b)
{
    free(b->places);
    free(b->processes);
    free(b->habits);
    free(b->is_collective);
    rp_groups_deinit(&b->queues);
    free(b->first_work);
    free(b->next_work);
    free(b->node_of_work);
    free(b->unlaunched.at);
    free(b->recorded);
    free(b->sets.at);
    free(b->handovers.at);
    rp_packed_deinit(&b->calls);
    *b = (rp_graph_builder){0};
}

static rp_call_role role_of(const char *name, rp_call_kind kind)
{
    if (kind == RP_CALL_SYNC)
        return strstr(name, "EventSync")    ? RP_ROLE_EVENT_SYNC
               : strstr(name, "StreamSync") ? RP_ROLE_STREAM_SYNC
                                            : RP_ROLE_DEVICE_SYNC;
    if (kind == RP_CALL_COPY)
        return strstr(name, "Async") || strstr(name, "Memset") ? RP_ROLE_ASYNC_COPY : RP_ROLE_COPY;
    if (kind == RP_CALL_LAUNCH || kind == RP_CALL_GRAPH_LAUNCH)
        return RP_ROLE_LAUNCH;
    if (kind == RP_CALL_ALLOCATION && strstr(name, "Free"))
        return RP_ROLE_FREE;
    return strstr(name, "StreamWaitEvent") ? RP_ROLE_STREAM_WAIT
           : strstr(name, "EventRecord")   ? RP_ROLE_RECORD_EVENT
                                           : RP_ROLE_NONE;
}

static rp_error *learn_names(rp_graph_builder *b)
{
    const rp_capture *t = b->capture;
    RP_NEED(b->habits = rp_array_new(rp_intern_count(&t->names), sizeof *b->habits));
    RP_NEED(b->is_collective = rp_array_new(rp_intern_count(&t->kernels), sizeof(bool)));
    for (size_t i = 0; i < rp_intern_count(&t->kernels); i++)
        b->is_collective[i] = rp_names_a_collective(rp_intern_text(&t->kernels, i));
    for (size_t i = 0; i < rp_intern_count(&t->names); i++)
        b->habits[i] = (rp_call_habit){
            role_of(rp_intern_text(&t->names, i), b->graph->window->call_kinds[i]), INT64_MAX};
    RP_EACH (call, &t->tracks[RP_CALLS]) {
        if (call->start_ns == RP_UNKNOWN || call->what == RP_NONE)
            continue;
        int64_t *usual_ns = &b->habits[call->what].usual_ns;
        *usual_ns = rp_span_ns(call) < *usual_ns ? rp_span_ns(call) : *usual_ns;
        if (call->start_ns > b->places[call->place].last_call_ns)
            b->places[call->place].last_call_ns = call->start_ns;
    }
    return NULL;
}

static rp_error *list_places(rp_graph_builder *b)
{
    RP_AUTO(rp_intern_deinit) rp_intern scopes = {0};
    const rp_capture *t = b->capture;
    size_t count = rp_intern_count(&t->places);
    RP_NEED(b->places = rp_array_new(count, sizeof *b->places));
    RP_NEED(b->processes = rp_array_new(count, sizeof *b->processes));
    for (size_t i = 0; i < count; i++) {
        const rp_location *place = rp_intern_key(&t->places, i);
        uint32_t process = rp_intern_add(&scopes, &place->scope, sizeof place->scope);
        RP_NEED(process != RP_NONE);
        b->places[i] = (rp_place_state){&b->processes[process],    RP_NONE,
                                        .last_work = RP_NONE,      .other_work = RP_NONE,
                                        .last_call_ns = INT64_MIN, .device = RP_UNKNOWN,
                                        .last = RP_NONE,           .longest = RP_NONE,
                                        .launcher = RP_NONE,       .newer = RP_NONE,
                                        .older = RP_NONE};
        b->processes[i].latest_stream = RP_NONE;
        memset(b->processes[i].events, 0xff, sizeof b->processes[i].events);
    }
    b->process_count = rp_intern_count(&scopes);
    return NULL;
}

const rp_span *rp_launch_of(const rp_capture *capture, const rp_span *work)
{
    enum { MOST_SKEW_NS = 1000000000 };
    const rp_span *call = rp_span_call(capture, work);
    return call && call->start_ns != RP_UNKNOWN && call->start_ns - work->start_ns < MOST_SKEW_NS
               ? call
               : NULL;
}

static bool is_memory(const rp_capture *t, const rp_route *route, const char *kind)
{
    const char *from = rp_capture_text(t, route->from), *to = rp_capture_text(t, route->to);
    return (from && rp_equal(from, kind)) || (to && rp_equal(to, kind));
}

/*
 * The driver starts in the first few calls of a process. So if the first work of all starts long
 * after its call, and a call that waits for nothing was as slow before, that call was still
 * starting.
 */
static bool starts_driver(const rp_graph_builder *b, const rp_span *call, uint32_t first)
{
    enum { SLOW_NS = 10000000 };
    if (rp_slice_span(b->capture, first)->start_ns - call->start_ns < SLOW_NS ||
        first != rp_packed_index(&b->graph->work, 0))
        return false;
    RP_EACH (other, &b->capture->tracks[RP_CALLS])
        if (other->start_ns != RP_UNKNOWN && other->end_ns <= call->start_ns &&
            rp_span_ns(other) >= SLOW_NS && rp_role_of(b, other) == RP_ROLE_NONE)
            return true;
    return false;
}

/*
 * A short call may outlast short work by chance, so the kind of the copy counts too. A large copy
 * from pageable memory returns once its last piece is staged, a little before it ends.
 */
bool rp_call_blocks(const rp_graph_builder *b, const rp_span *call, uint32_t slice)
{
    enum { INLINE_BYTES = 64 << 10 }; /* CUDA queues a smaller copy with its data. */
    const rp_capture *t = b->capture;
    const rp_span *work = rp_slice_span(t, slice);
    if (call->end_ns <= work->start_ns || starts_driver(b, call, slice))
        return false;
    bool outlasts = call->end_ns >= work->end_ns, is_copy = slice >= t->first_slice[RP_COPIES];
    const rp_route *route = is_copy ? rp_span_route(t, work) : NULL;
    bool may_block = rp_role_of(b, call) == RP_ROLE_COPY;
    if (route && (route->kind == RP_D2D || route->kind == RP_FILL))
        may_block = false;
    else if (route)
        may_block |= is_memory(t, route, "pageable");
    if (may_block)
        return outlasts || !route || route->kind != RP_H2D || rp_copy_bytes(t, work) > INLINE_BYTES;
    if (!outlasts)
        return false;
    return b->places[call->place].process->blocks_launches ||
           (work->end_ns - call->start_ns > RP_LONGEST_DELAY_NS &&
            call->end_ns - work->end_ns < RP_LONGEST_SIGNAL_NS &&
            (is_copy || 2 * rp_span_ns(work) > rp_span_ns(call)));
}

/* A call that blocks does so from its start. Any other is done when it returns, or its work runs.
 */
int64_t rp_issue_time(const rp_graph_builder *b, const rp_span *call, uint32_t first)
{
    int64_t start_ns = rp_slice_span(b->capture, first)->start_ns;
    if (start_ns >= call->end_ns)
        return call->end_ns;
    return start_ns < call->start_ns || rp_call_blocks(b, call, first) ? call->start_ns : start_ns;
}

static rp_error *list_work(rp_graph_builder *b)
{
    const rp_capture *t = b->capture;
    const rp_packed *work = &b->graph->work;
    size_t place_count = rp_intern_count(&t->places);
    RP_AUTO(rp_free_at) uint32_t *places = rp_array_new(work->count, sizeof *places);
    RP_NEED(places && (b->first_work = rp_indexes_new(t->tracks[RP_CALLS].count)) &&
            (b->next_work = rp_array_new(t->first_slice[RP_SYNCS], sizeof *b->next_work)));
    for (size_t i = work->count; i--;) {
        uint32_t slice = rp_packed_index(work, i);
        const rp_span *span = rp_slice_span(t, slice), *call = rp_launch_of(t, span);
        places[i] = span->place;
        if (!call) {
            b->graph->unlaunched++;
            continue;
        }
        if (b->first_work[span->call] != RP_NONE)
            b->next_work[slice] = b->first_work[span->call] + 1;
        b->first_work[span->call] = slice;
        rp_place_state *thread = &b->places[call->place];
        thread->launches++;
        if (slice < t->first_slice[RP_COPIES])
            thread->kernel_ns = rp_add_capped(thread->kernel_ns, rp_span_ns(span));
    }
    for (size_t i = 0; b->unlaunched.count < b->graph->unlaunched; i++)
        if (!rp_launch_of(t, rp_slice_span(t, rp_packed_index(work, i))))
            RP_NEED(rp_vec_push(&b->unlaunched, rp_packed_index(work, i)));
    RP_NEED(rp_groups_init(&b->queues, places, work->count, place_count));
    for (size_t i = 0; i < work->count; i++)
        b->queues.order[i] = rp_packed_index(work, b->queues.order[i]);
    for (size_t i = 0; i < place_count; i++) {
        b->places[i].queue = rp_group_items(&b->queues, i);
        b->places[i].count = rp_group_size(&b->queues, i);
    }
    return NULL;
}

enum { LATENCIES, BLOCKING_LATENCIES, GAPS, DELAY_KINDS, MOST_SAMPLES = 4096 };

typedef struct {
    rp_doubles delays[DELAY_KINDS];
    size_t launches, outlasted;
    int64_t busy_until_ns;
} samples;

typedef RP_VEC(samples) sample_list;

static void samples_deinit(sample_list *all)
{
    RP_EACH (s, all)
        for (size_t i = 0; i < DELAY_KINDS; i++)
            free(s->delays[i].at);
    free(all->at);
}

static bool add_sample(rp_doubles *delays, int64_t ns)
{
    return delays->count == MOST_SAMPLES || rp_vec_push(delays, (double)ns);
}

/* The lower quartile, as other causes only add to a delay. A few long ones prove nothing. */
static int64_t usual_delay(rp_doubles *delays, int64_t otherwise_ns)
{
    enum { FEW = 8, MOST_NS = 100000000 };
    static const double quartile = 0.25;
    double ns = 0;
    if (!delays->count)
        return otherwise_ns;
    rp_quantiles(delays->at, delays->count, &(double){delays->count < FEW ? 0 : quartile}, 1, &ns);
    return (delays->count < FEW && ns > RP_LONGEST_DELAY_NS) || ns > MOST_NS ? otherwise_ns
                                                                             : (int64_t)ns;
}

static samples *samples_of(const rp_graph_builder *b, const sample_list *all, uint32_t place)
{
    return &all->at[b->places[place].process - b->processes];
}

/* Under CUDA_LAUNCH_BLOCKING or AMD_SERIALIZE_KERNEL, nearly every launch outlasts its kernel. */
static void find_blocking_launches(rp_graph_builder *b, const sample_list *all)
{
    enum { LEAST = 8, ONE_IN = 10 };
    size_t unsure = all->count;
    RP_EACH (kernel, &b->capture->tracks[RP_DISPATCHES]) {
        samples *s = samples_of(b, all, kernel->place);
        if (s->launches == MOST_SAMPLES || kernel->start_ns == RP_UNKNOWN)
            continue;
        const rp_span *call = rp_launch_of(b->capture, kernel);
        s->launches += call != NULL;
        s->outlasted +=
            call && call->start_ns <= kernel->start_ns && call->end_ns >= kernel->end_ns;
        if (s->launches == MOST_SAMPLES && !--unsure)
            break;
    }
    for (size_t i = 0; i < all->count; i++) {
        const samples *s = &all->at[i];
        b->processes[i].blocks_launches =
            s->launches >= LEAST && (s->launches - s->outlasted) * ONE_IN < s->launches;
    }
}

/* A latency shows where the process had no work running, and a gap where the work was queued. */
static rp_error *learn_delays(rp_graph_builder *b)
{
    RP_AUTO(samples_deinit) sample_list all = {0};
    const rp_capture *t = b->capture;
    for (size_t i = 0; i < b->process_count; i++)
        RP_NEED(rp_vec_push(&all, (samples){.busy_until_ns = INT64_MIN}));
    find_blocking_launches(b, &all);
    for (size_t i = 0; i < b->graph->work.count; i++) {
        uint32_t slice = rp_packed_index(&b->graph->work, i);
        const rp_span *work = rp_slice_span(t, slice), *call = rp_launch_of(t, work);
        samples *s = samples_of(b, &all, work->place);
        /* Once there are enough usual latencies, only a call that may have blocked adds one. */
        bool is_wanted =
            call && (s->delays[LATENCIES].count < MOST_SAMPLES || call->end_ns > work->start_ns);
        if (is_wanted && call->end_ns >= s->busy_until_ns && b->first_work[work->call] == slice) {
            int64_t issue_ns = rp_issue_time(b, call, slice);
            rp_doubles *delays =
                &s->delays[rp_call_blocks(b, call, slice) ? BLOCKING_LATENCIES : LATENCIES];
            RP_NEED(issue_ns < s->busy_until_ns || add_sample(delays, work->start_ns - issue_ns));
        }
        s->busy_until_ns = work->end_ns > s->busy_until_ns ? work->end_ns : s->busy_until_ns;
    }
    for (size_t i = 0; i < all.count; i++) {
        rp_process_state *process = &b->processes[i];
        process->latency_ns = usual_delay(&all.at[i].delays[LATENCIES], 0);
        process->blocking_latency_ns =
            usual_delay(&all.at[i].delays[BLOCKING_LATENCIES], process->latency_ns);
    }
    for (uint32_t place = 0; place < rp_intern_count(&t->places); place++) {
        const rp_place_state *stream = &b->places[place];
        for (size_t i = 1; i < stream->count && i < MOST_SAMPLES; i++) {
            const rp_span *work = rp_slice_span(t, stream->queue[i]), *call = rp_launch_of(t, work);
            int64_t free_ns = rp_slice_span(t, stream->queue[i - 1])->end_ns;
            int64_t gap_ns = work->start_ns - free_ns;
            if (gap_ns <= RP_PROMPT_NS &&
                (!call || call->end_ns + stream->process->latency_ns <= free_ns))
                RP_NEED(
                    add_sample(&samples_of(b, &all, place)->delays[GAPS], gap_ns < 0 ? 0 : gap_ns));
        }
    }
    for (size_t i = 0; i < all.count; i++)
        b->processes[i].gap_ns = usual_delay(&all.at[i].delays[GAPS], 0);
    return NULL;
}

rp_error *rp_prepare_builder(rp_graph_builder *b)
{
    RP_TRY(rp_work_by_start(b->capture, &b->graph->work));
    RP_TRY(list_places(b));
    RP_TRY(learn_names(b));
    RP_TRY(list_work(b));
    RP_TRY(learn_delays(b));
    return rp_list_recorded_waits(b);
}
