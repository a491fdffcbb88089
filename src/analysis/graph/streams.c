/*
 * The nodes of GPU work. Work starts when its launch has reached the GPU, its stream is free, and
 * the events that it waits for have happened. Whichever came last in the trace shows its delay
 * there. The others get their process's usual delay, or less where the trace proves that.
 */
#include "analysis/graph/builder.h"

static size_t count_ended(const rp_graph_builder *b, const rp_place_state *stream, int64_t at_ns)
{
    const uint32_t *node_of = b->node_of_work;
    size_t low = 0, high = stream->added;
    for (size_t step = 1; step <= high; step *= 2) { /* It is most often one of the last. */
        if (rp_node_end(b, node_of[stream->queue[high - step]]) <= at_ns) {
            low = high - step + 1;
            break;
        }
        high -= step;
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rp_node_end(b, node_of[stream->queue[middle]]) <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t rp_last_ended_in(const rp_graph_builder *b, const rp_place_state *stream, int64_t at_ns)
{
    size_t ended = count_ended(b, stream, at_ns);
    uint32_t found = ended ? b->node_of_work[stream->queue[ended - 1]] : RP_NONE;
    return rp_node_end(b, stream->longest) <= at_ns ? stream->longest : found;
}

uint32_t rp_last_ended(const rp_graph_builder *b, const rp_process_state *process, int64_t at_ns)
{
    uint32_t best = RP_NONE, place = process->latest_stream;
    for (int i = 0; i < RP_SEARCHED_STREAMS && place != RP_NONE; i++) {
        const rp_place_state *stream = &b->places[place];
        if (rp_node_end(b, stream->longest) > rp_node_end(b, best)) {
            uint32_t node = rp_last_ended_in(b, stream, at_ns);
            best = rp_node_end(b, node) > rp_node_end(b, best) ? node : best;
        }
        place = stream->older;
    }
    return best;
}

static void move_to_front(rp_graph_builder *b, uint32_t place)
{
    rp_place_state *stream = &b->places[place];
    uint32_t *front = &stream->process->latest_stream;
    if (*front == place)
        return;
    if (stream->newer != RP_NONE)
        b->places[stream->newer].older = stream->older;
    if (stream->older != RP_NONE)
        b->places[stream->older].newer = stream->newer;
    if (*front != RP_NONE)
        b->places[*front].newer = place;
    stream->older = *front;
    stream->newer = RP_NONE;
    *front = place;
}

/*
 * After a stream was told to wait for an event that the trace does not name, and before any
 * collective, the awaited work is taken to be what the thread last launched into another stream.
 */
static void note_launch(rp_graph_builder *b, rp_place_state *thread, const rp_run_node *node)
{
    bool changes =
        thread->last_work != RP_NONE && RP_NODE(b->graph, thread->last_work)->place != node->place;
    if (changes)
        thread->other_work = thread->last_work;
    if (thread->last_work == RP_NONE)
        thread->device = rp_device_of(b, node->place);
    else if (changes && thread->device != rp_device_of(b, node->place))
        thread->device = RP_UNKNOWN;
    bool waits =
        thread->awaits_event || (changes && node->kind == RP_NODE_COLLECTIVE && !b->recorded);
    if (waits && thread->other_work != RP_NONE &&
        rp_node_end(b, thread->other_work) <= node->start_ns)
        rp_infer_wait(b, thread->other_work);
    thread->awaits_event = false;
    thread->lost = 0;
    thread->last_work = (uint32_t)b->graph->nodes.count;
}

/*
 * Some profilers miss the calls of one API, such as the driver's, through which Triton launches.
 * If the stream stood idle before such work, the thread that feeds it is taken to have been late.
 */
static void guess_launch(const rp_graph_builder *b, const rp_place_state *stream, rp_run_node *node)
{
    int64_t at_ns = node->start_ns - stream->process->latency_ns;
    node->issue_ns = node->start_ns < b->now_ns ? node->start_ns : b->now_ns;
    if (stream->launcher == RP_NONE || at_ns > b->places[stream->launcher].last_call_ns ||
        node->start_ns - rp_node_end(b, stream->longest) <= RP_PROMPT_NS)
        return;
    node->issue_ns = at_ns < b->now_ns ? at_ns : b->now_ns;
    node->issuer = rp_node_before(b, stream->launcher, &node->issue_ns);
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The last time at which anything that the node is known to wait for happened. */
static int64_t known_ready_ns(const rp_graph_builder *b, const rp_run_node *node,
                              int64_t latency_ns)
{
    const rp_run_link *link = rp_latest_link(b);
    int64_t ready_ns = larger(rp_node_end(b, node->before), b->capture->start_ns - 1);
    ready_ns = link ? larger(ready_ns, rp_node_end(b, link->from)) : ready_ns;
    return node->issuer == RP_NONE ? ready_ns : larger(ready_ns, node->issue_ns + latency_ns);
}

/* A kernel of another stream that filled the GPU for long, and was draining when `node` started. */
static uint32_t draining_kernel(const rp_graph_builder *b, const rp_run_node *node,
                                int64_t ready_ns)
{
    enum { LAST_PART = 4 };
    uint32_t place = b->places[node->place].process->latest_stream;
    for (int i = 0; i < RP_SEARCHED_STREAMS && place != RP_NONE;
         i++, place = b->places[place].older) {
        const rp_place_state *stream = &b->places[place];
        size_t ended = count_ended(b, stream, node->start_ns);
        if (place == node->place || ended == stream->added ||
            rp_device_of(b, place) != rp_device_of(b, node->place))
            continue;
        uint32_t id = b->node_of_work[stream->queue[ended]];
        const rp_run_node *other = RP_NODE(b->graph, id);
        if (other->kind == RP_NODE_KERNEL &&
            other->end_ns - node->start_ns <
                (node->start_ns - larger(ready_ns, other->start_ns)) / LAST_PART)
            return id;
    }
    return RP_NONE;
}

/*
 * Work that starts late, just after other work that was launched earlier has ended, waited for it.
 * A kernel may also have waited for room on the GPU.
 */
static void explain_lateness(rp_graph_builder *b, const rp_run_node *node, int64_t latency_ns)
{
    enum { JITTER_NS = 3000 };
    const rp_process_state *process = b->places[node->place].process;
    int64_t ready_ns = known_ready_ns(b, node, latency_ns);
    if (node->start_ns - ready_ns <= process->gap_ns + JITTER_NS)
        return;
    uint32_t from = rp_last_ended(b, process, node->start_ns);
    if (rp_node_end(b, from) > ready_ns &&
        (node->issuer == RP_NONE || node->start_ns - rp_node_end(b, from) <= RP_LONGEST_SIGNAL_NS))
        rp_infer_wait(b, from);
    else if (node->kind == RP_NODE_KERNEL && node->issuer != RP_NONE &&
             node->start_ns - ready_ns > RP_LONGEST_DELAY_NS)
        rp_infer_wait(b, draining_kernel(b, node, ready_ns));
}

static rp_link_kind kind_of_delay(const rp_graph_builder *b, const rp_run_node *node, bool blocks,
                                  int64_t delay_ns)
{
    /* No driver stages less than a byte in a nanosecond. */
    bool is_staged = blocks && node->kind == RP_NODE_COPY &&
                     delay_ns - RP_LONGEST_DELAY_NS <=
                         rp_copy_bytes(b->capture, rp_slice_span(b->capture, node->slice));
    return is_staged ? RP_LINK_STAGING : RP_LINK_UNEXPLAINED;
}

static void set_delays(rp_graph_builder *b, rp_run_node *node, int64_t latency_ns, bool blocks)
{
    const rp_process_state *process = b->places[node->place].process;
    int64_t start_ns = node->start_ns, gap_ns = process->gap_ns;
    int64_t most_ns =
        node->issuer == RP_NONE ? RP_PROMPT_NS : RP_LONGEST_DELAY_NS + 2 * larger(latency_ns, 0);
    rp_run_link *latest = rp_latest_link(b);
    for (size_t i = b->first_link; i < b->graph->links.count; i++) {
        rp_run_link *link = &b->graph->links.at[i];
        link->delay_ns = rp_clamp(start_ns - rp_node_end(b, link->from), INT64_MIN, gap_ns);
    }
    bool follows_link = latest && rp_node_end(b, latest->from) > rp_node_end(b, node->before);
    rp_run_link cause = {.from = follows_link ? latest->from : node->before};
    int64_t from_ns = cause.from == RP_NONE ? b->capture->start_ns : rp_node_end(b, cause.from);
    bool follows_launch = node->issuer != RP_NONE &&
                          (cause.from == RP_NONE || node->issue_ns + latency_ns > from_ns + gap_ns);
    if (follows_launch)
        cause = (rp_run_link){.at_ns = from_ns = node->issue_ns, .from = node->issuer};
    cause.delay_ns = start_ns - from_ns;
    bool is_ordinary = cause.delay_ns <= most_ns && cause.from != RP_NONE;
    if (is_ordinary && follows_launch)
        latency_ns = cause.delay_ns;
    else if (is_ordinary && follows_link)
        latest->delay_ns = cause.delay_ns;
    else if (is_ordinary)
        gap_ns = cause.delay_ns;
    if (!is_ordinary) {
        cause.kind = kind_of_delay(b, node, blocks, cause.delay_ns);
        rp_add_link(b, cause);
    }
    if (node->issuer != RP_NONE)
        node->latency_ns = (int32_t)rp_clamp(
            rp_clamp(start_ns - node->issue_ns, INT64_MIN, latency_ns), INT32_MIN, INT32_MAX);
    if (node->before == RP_NONE)
        return;
    gap_ns = rp_clamp(start_ns - rp_node_end(b, node->before), INT64_MIN, gap_ns);
    if (gap_ns < INT32_MIN) {
        rp_add_link(b, (rp_run_link){gap_ns, .from = node->before});
        node->before = RP_NONE;
    } else {
        node->gap_ns = (int32_t)gap_ns;
    }
}

static rp_node_kind kind_of_work(const rp_graph_builder *b, uint32_t slice, const rp_span *work)
{
    if (slice >= b->capture->first_slice[RP_COPIES])
        return RP_NODE_COPY;
    return b->is_collective[rp_span_shape(b->capture, work)->kernel] ? RP_NODE_COLLECTIVE
                                                                     : RP_NODE_KERNEL;
}

static void add_next_of(rp_graph_builder *b, rp_place_state *stream)
{
    rp_run_graph *g = b->graph;
    uint32_t slice = stream->queue[stream->added];
    const rp_span *work = rp_slice_span(b->capture, slice);
    const rp_span *call = rp_launch_of(b->capture, work);
    rp_run_node node = {work->start_ns,
                        work->end_ns,
                        .issuer = RP_NONE,
                        .before = stream->last,
                        .slice = slice,
                        .place = work->place,
                        .kind = (uint8_t)kind_of_work(b, slice, work),
                        .is_in_window = work->end_ns <= g->window->end_ns &&
                                        rp_window_has_work(g->window, work)};
    bool blocks = call && rp_call_blocks(b, call, b->first_work[work->call]);
    int64_t latency_ns =
        blocks ? stream->process->blocking_latency_ns : stream->process->latency_ns;
    rp_link_to_set(b, stream->awaited, work->start_ns + RP_PROMPT_NS);
    stream->awaited.count = 0;
    if (call) {
        node.issue_ns = rp_issue_time(b, call, b->first_work[work->call]);
        node.issuer = rp_node_before(b, stream->launcher = call->place, &node.issue_ns);
        note_launch(b, &b->places[call->place], &node);
    } else {
        guess_launch(b, stream, &node);
    }
    explain_lateness(b, &node, latency_ns);
    set_delays(b, &node, latency_ns, blocks);
    b->node_of_work[slice] = rp_close_node(b, &node);
    stream->added++;
    if (node.end_ns >= rp_node_end(b, stream->longest))
        stream->longest = stream->last;
    move_to_front(b, node.place);
}

void rp_add_work(rp_graph_builder *b, uint32_t slice)
{
    rp_place_state *stream = &b->places[rp_slice_span(b->capture, slice)->place];
    while (b->node_of_work[slice] == RP_NONE)
        add_next_of(b, stream);
}

void rp_add_unlaunched(rp_graph_builder *b, int64_t until_ns)
{
    for (; b->unlaunched_added < b->unlaunched.count; b->unlaunched_added++) {
        uint32_t slice = b->unlaunched.at[b->unlaunched_added];
        const rp_span *work = rp_slice_span(b->capture, slice);
        rp_place_state *stream = &b->places[work->place];
        if (b->node_of_work[slice] != RP_NONE)
            continue;
        if (work->start_ns >= until_ns || stream->queue[stream->added] != slice)
            return;
        add_next_of(b, stream);
    }
}
