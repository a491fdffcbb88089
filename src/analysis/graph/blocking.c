/*
 * The nodes at which a thread waits. A blocking call goes on at the later of its own start and the
 * end of the work that it waits for. What is left of the call after that is host time. A call that
 * did not have to wait gets its node too, as it may have to in a replay.
 */
#include "analysis/graph/builder.h"

enum {
    SYNCED_STREAMS = 256, /* A device sync is linked to those that were used last. */
    RELINKED_STREAMS = 8, /* To these even if an earlier one was, as an edit may take that away. */
    DEEP_QUEUE =
        128, /* CUDA's queue holds about 1,000 launches. None fills with fewer than this. */
};

static uint32_t close_wait(rp_graph_builder *b, rp_node_kind kind, uint32_t thread, uint32_t slice,
                           int64_t from_ns, int64_t to_ns)
{
    uint32_t last = b->places[thread].last_wait;
    from_ns = rp_clamp(from_ns, rp_node_end(b, last), INT64_MAX);
    return rp_close_node(b, &(rp_run_node){from_ns, rp_clamp(to_ns, from_ns, INT64_MAX), from_ns,
                                           last, RP_NONE, .slice = slice, .place = thread,
                                           .kind = (uint8_t)kind});
}

static uint32_t slice_of_call(const rp_graph_builder *b, const rp_span *call)
{
    return rp_slice_id(b->capture, RP_CALLS, (size_t)(call - b->capture->tracks[RP_CALLS].at));
}

/* The latest end that awaited work may have, as the GPU's clock may be ahead of the host's. */
static int64_t ended_by_ns(const rp_graph_builder *b, const rp_span *call)
{
    return call->end_ns +
           rp_clamp(b->places[call->place].process->latency_ns, RP_PROMPT_NS, INT64_MAX);
}

/* When the call could go on, by the links that it has so far. */
static int64_t released_ns(const rp_graph_builder *b, const rp_span *call)
{
    const rp_run_link *latest = rp_latest_link(b);
    return latest ? rp_clamp(rp_node_end(b, latest->from), call->start_ns, call->end_ns)
                  : call->start_ns;
}

static void close_blocking_call(rp_graph_builder *b, const rp_span *call, rp_node_kind kind)
{
    uint32_t last = b->places[call->place].last_wait; /* A call may lie inside one that waits. */
    int64_t arrive_ns = rp_clamp(call->start_ns, rp_node_end(b, last), INT64_MAX);
    int64_t to_ns = rp_clamp(released_ns(b, call), arrive_ns, INT64_MAX);
    const rp_run_link *latest = rp_latest_link(b);
    bool has_links = latest;
    uint32_t cause = latest && to_ns > arrive_ns ? latest->from : last;
    for (size_t i = b->first_link; i < b->graph->links.count; i++) {
        rp_run_link *link = &b->graph->links.at[i];
        link->delay_ns = rp_clamp(to_ns - rp_node_end(b, link->from), INT64_MIN, 0);
    }
    if (kind == RP_NODE_SYNC && call->end_ns - to_ns > RP_LONGEST_DELAY_NS) {
        rp_add_link(b, (rp_run_link){call->end_ns - to_ns, arrive_ns, cause, RP_LINK_UNEXPLAINED});
        to_ns = call->end_ns;
    } else if (!has_links) {
        return;
    }
    uint32_t id = close_wait(b, kind, call->place, slice_of_call(b, call), call->start_ns, to_ns);
    if (kind == RP_NODE_BLOCKING_COPY || kind == RP_NODE_FREE)
        b->places[call->place].process->lock_holder = id;
}

/* Where the call does not name its device, a stream that is still busy must be on another. */
static void link_device(rp_graph_builder *b, const rp_span *call, int64_t device)
{
    rp_place_state *thread = &b->places[call->place];
    uint32_t place = thread->process->latest_stream;
    bool covers_all = true;
    for (int i = 0; i < SYNCED_STREAMS && place != RP_NONE; i++) {
        const rp_place_state *stream = &b->places[place];
        if (i >= RELINKED_STREAMS && stream->last < thread->synced)
            break;
        bool is_awaited = rp_node_end(b, stream->longest) <= ended_by_ns(b, call) &&
                          (device == RP_UNKNOWN || device == rp_device_of(b, place));
        if (is_awaited)
            rp_add_link(b, (rp_run_link){.from = stream->longest});
        if (is_awaited && stream->last != stream->longest)
            rp_add_link(b, (rp_run_link){.from = stream->last});
        if (is_awaited)
            rp_link_to_set(b, stream->awaited, ended_by_ns(b, call));
        covers_all &= is_awaited;
        place = stream->older;
    }
    if (covers_all)
        thread->synced = (uint32_t)b->graph->nodes.count;
}

/*
 * The stream is that of the thread's last launch, unless that was still busy, or the call went on
 * waiting until another stream ran empty.
 */
static uint32_t guess_stream(const rp_graph_builder *b, const rp_span *call)
{
    const rp_place_state *thread = &b->places[call->place];
    uint32_t own = thread->last_work, best = RP_NONE, place = thread->process->latest_stream;
    own = own == RP_NONE ? own : b->places[RP_NODE(b->graph, own)->place].longest;
    own = rp_node_end(b, own) <= ended_by_ns(b, call) ? own : RP_NONE;
    for (int i = 0; i < RP_SEARCHED_STREAMS && place != RP_NONE; i++) {
        uint32_t last = b->places[place].longest;
        if (rp_node_end(b, last) <= call->end_ns && rp_node_end(b, last) > rp_node_end(b, best))
            best = last;
        place = b->places[place].older;
    }
    int64_t free_ns = rp_clamp(rp_node_end(b, own), call->start_ns, INT64_MAX);
    bool waits_on = call->end_ns - free_ns > RP_PROMPT_NS && rp_node_end(b, best) > free_ns;
    return own == RP_NONE || waits_on ? best : own;
}

/* The event is the newest that had happened when the call returned. */
static uint32_t guess_event(const rp_graph_builder *b, const rp_span *call)
{
    const rp_place_state *thread = &b->places[call->place];
    for (size_t i = 0; i < RP_REMEMBERED_EVENTS; i++) {
        uint32_t work = thread->process->events[i];
        if (work != RP_NONE && rp_node_end(b, work) <= ended_by_ns(b, call))
            return work;
    }
    return rp_node_end(b, thread->last_work) <= ended_by_ns(b, call) ? thread->last_work : RP_NONE;
}

static void add_sync(rp_graph_builder *b, uint32_t row, rp_call_role role)
{
    const rp_span *call = &b->capture->tracks[RP_CALLS].at[row];
    const rp_wait *wait = rp_recorded_wait(b, row);
    rp_add_unlaunched(b, call->end_ns);
    if (role == RP_ROLE_DEVICE_SYNC)
        link_device(b, call,
                    wait && wait->by.place != RP_NONE ? rp_device_of(b, wait->by.place)
                                                      : b->places[call->place].device);
    else if (!rp_take_recorded_wait(b, row, ended_by_ns(b, call)))
        rp_infer_wait(b, role == RP_ROLE_EVENT_SYNC ? guess_event(b, call) : guess_stream(b, call));
    int64_t free_ns = released_ns(b, call);
    if (role != RP_ROLE_COPY && call->end_ns - free_ns > RP_LONGEST_SIGNAL_NS) {
        uint32_t last = rp_last_ended(b, b->places[call->place].process, call->end_ns);
        if (rp_node_end(b, last) >= call->end_ns - RP_LONGEST_SIGNAL_NS)
            rp_infer_wait(b, last);
    }
    close_blocking_call(b, call, role == RP_ROLE_COPY ? RP_NODE_BLOCKING_COPY : RP_NODE_SYNC);
}

/* cudaFree(NULL) and a free from a pool do not wait, and then the thread's work is still running.
 */
static void add_free(rp_graph_builder *b, const rp_span *call)
{
    if (rp_node_end(b, b->places[call->place].last_work) > call->end_ns)
        return;
    link_device(b, call, b->places[call->place].device);
    close_blocking_call(b, call, RP_NODE_FREE);
}

/* A trace may end before its last launches have run. They fill the queue all the same. */
static bool is_deep(const rp_graph_builder *b, const rp_place_state *stream, const rp_span *call)
{
    size_t depth = DEEP_QUEUE - rp_min(b->places[call->place].lost, DEEP_QUEUE - 1);
    return stream->added >= depth &&
           rp_slice_span(b->capture, stream->queue[stream->added - depth])->end_ns > call->start_ns;
}

/*
 * A call that takes twice its usual time while the queue is deep, and during which queued work
 * ends, waited for the room that this made. `by_ns` is when it must have had that room.
 */
static void wait_for_room(rp_graph_builder *b, const rp_span *call, uint32_t place, int64_t by_ns)
{
    enum { NOISE_NS = 2000, STEP_SHIFT = 5 };
    int64_t *usual_ns = &b->habits[call->what].usual_ns, length_ns = rp_span_ns(call);
    if (place == RP_NONE || !is_deep(b, &b->places[place], call)) {
        *usual_ns += RP_ORDER(length_ns, *usual_ns) * ((*usual_ns >> STEP_SHIFT) + 1);
        return;
    }
    int64_t resume_ns = call->end_ns - *usual_ns;
    if (length_ns <= 2 * *usual_ns + NOISE_NS || resume_ns > by_ns)
        return;
    uint32_t work = rp_last_ended_in(b, &b->places[place], call->end_ns);
    if (rp_node_end(b, work) <= call->start_ns)
        return;
    rp_add_link(b, (rp_run_link){resume_ns - rp_node_end(b, work), .from = work});
    close_wait(b, RP_NODE_FULL_QUEUE, call->place, slice_of_call(b, call), call->start_ns,
               resume_ns);
    b->graph->inferred_waits++;
}

static void add_launch(rp_graph_builder *b, const rp_span *call, uint32_t first)
{
    const rp_capture *t = b->capture;
    const uint32_t *node_of = b->node_of_work;
    bool blocks = rp_call_blocks(b, call, first);
    uint32_t last = RP_NONE;
    if (!blocks && call->what != RP_NONE)
        wait_for_room(b, call, rp_slice_span(t, first)->place, rp_issue_time(b, call, first));
    for (uint32_t slice = first; slice != RP_NONE; slice = b->next_work[slice] - 1) {
        if (b->unlaunched_added < b->unlaunched.count)
            rp_add_unlaunched(b, rp_slice_span(t, slice)->start_ns);
        rp_add_work(b, slice);
        if (last == RP_NONE || rp_node_end(b, node_of[slice]) <= ended_by_ns(b, call))
            last = node_of[slice];
    }
    if (!blocks)
        return;
    rp_add_link(b, (rp_run_link){.from = last});
    rp_call_role role = rp_role_of(b, call);
    close_blocking_call(b, call,
                        role == RP_ROLE_COPY || role == RP_ROLE_ASYNC_COPY
                            ? RP_NODE_BLOCKING_COPY
                            : RP_NODE_BLOCKING_LAUNCH);
}

/*
 * A blocking copy or a free holds a lock of the driver. A long call of another thread that returns
 * just after it has waited for that lock.
 */
static void wait_for_lock(rp_graph_builder *b, const rp_span *call, uint32_t first)
{
    enum { LEAST_WAIT_NS = 1000000, LONGEST_RETURN_NS = 500000 };
    if (rp_span_ns(call) < LEAST_WAIT_NS)
        return;
    uint32_t holder = b->places[call->place].process->lock_holder;
    int64_t free_ns = rp_node_end(b, holder);
    if (!holder || RP_NODE(b->graph, holder)->place == call->place ||
        free_ns - call->start_ns < LEAST_WAIT_NS || free_ns > call->end_ns ||
        call->end_ns - free_ns > LONGEST_RETURN_NS ||
        rp_node_end(b, b->places[call->place].last_wait) > call->start_ns ||
        (first != RP_NONE &&
         (rp_call_blocks(b, call, first) || rp_issue_time(b, call, first) < free_ns)))
        return;
    rp_add_link(b, (rp_run_link){0, free_ns, holder, RP_LINK_WAIT});
    close_wait(b, RP_NODE_HANDOVER, call->place, RP_NONE, call->start_ns, free_ns);
    b->graph->handovers++;
}

void rp_add_call(rp_graph_builder *b, uint32_t row)
{
    const rp_span *call = &b->capture->tracks[RP_CALLS].at[row];
    rp_place_state *thread = &b->places[call->place];
    rp_call_role role = rp_role_of(b, call);
    rp_note_event(b, row);
    if (role != RP_ROLE_COPY && role <= RP_ROLE_STREAM_WAIT)
        wait_for_lock(b, call, b->first_work[row]);
    if (b->first_work[row] != RP_NONE) {
        add_launch(b, call, b->first_work[row]);
    } else if (role == RP_ROLE_FREE) {
        add_free(b, call);
    } else if (role == RP_ROLE_COPY || role > RP_ROLE_STREAM_WAIT) {
        add_sync(b, row, role);
    } else if (role != RP_ROLE_NONE) {
        uint32_t *events = thread->process->events;
        wait_for_room(b, call,
                      thread->last_work == RP_NONE ? RP_NONE
                                                   : RP_NODE(b->graph, thread->last_work)->place,
                      call->end_ns);
        if (role == RP_ROLE_LAUNCH || role == RP_ROLE_ASYNC_COPY) {
            thread->lost++;
        } else if (role == RP_ROLE_STREAM_WAIT) {
            thread->awaits_event |= !rp_take_recorded_wait(b, row, INT64_MAX);
        } else if (events[0] != thread->last_work) {
            memmove(events + 1, events, (RP_REMEMBERED_EVENTS - 1) * sizeof *events);
            events[0] = thread->last_work;
        }
    }
}

void rp_add_handover(rp_graph_builder *b, const rp_handover *handover)
{
    int64_t at_ns = handover->release_ns;
    uint32_t from = rp_node_before(b, handover->from, &at_ns);
    rp_add_link(b, (rp_run_link){handover->release_ns - at_ns, at_ns, from, RP_LINK_WAIT});
    close_wait(b, RP_NODE_HANDOVER, handover->to, RP_NONE, handover->arrive_ns,
               handover->release_ns);
    b->graph->handovers++;
}

/* A range that stays open long after the last call, and closes as the GPU finishes, waited for it.
 */
void rp_add_last_wait(rp_graph_builder *b, uint32_t thread)
{
    enum { LEAST_WAIT_NS = 1000000 };
    if (!b->places[thread].launches)
        return;
    int64_t end_ns = rp_host_stretch_at(&b->graph->host, thread, INT64_MAX - 1).start_ns;
    rp_host_stretch last = rp_host_stretch_at(&b->graph->host, thread, end_ns - 1);
    uint32_t work = rp_last_ended(b, b->places[thread].process, INT64_MAX);
    int64_t from_ns =
        rp_clamp(last.start_ns, rp_node_end(b, b->places[thread].last_wait), INT64_MAX);
    if (last.slice == RP_NONE || rp_slice_kind_of(b->capture, last.slice) != RP_SLICE_ANNOTATION ||
        rp_node_end(b, work) > end_ns || rp_node_end(b, work) < end_ns - RP_PROMPT_NS ||
        rp_node_end(b, work) - from_ns < LEAST_WAIT_NS)
        return;
    rp_infer_wait(b, work);
    close_wait(b, RP_NODE_UNRECORDED_WAIT, thread, RP_NONE, from_ns, rp_node_end(b, work));
}
