/*
 * Finds where one thread waits for another, which no profiler records. Two threads that launch into
 * one stream and take turns, as PyTorch's main thread and autograd's do, hand over at each turn.
 * A thread that launches little, such as one that prefetches, is taken to sleep until the main
 * thread has come as far as it had in the trace. A pool that launches for a dispatcher follows that
 * one likewise. All other threads run on their own.
 */
#include "analysis/graph/builder.h"

enum {
    SLICES_A_TURN = 3, /* Threads that alternate faster than this run side by side. */
    MOST_PARTNERS = 4, /* Of a thread that has fewer slices than they; it bounds the cost. */
    MINOR_ONE_IN =
        10, /* A minor thread has under this share of the main one's launches or kernel time. */
    LEAST_SLEEP_NS = 1000000,
};

typedef struct {
    uint32_t small, large; /* Places, by their number of slices. */
} thread_pair;

typedef struct {
    rp_graph_builder *builder;
    const rp_host_slices *host;
    rp_intern pairs;
    size_t proven; /* So many of the first pairs are joined by a recorded flow. */
    size_t turns;  /* So many of the first hand-overs are turns, in the order of their releases. */
} search;

static void search_deinit(search *s)
{
    rp_intern_deinit(&s->pairs);
}

static uint32_t slice_count(const search *s, uint32_t thread)
{
    return rp_group_size(&s->host->threads, thread);
}

static bool add_pair(search *s, uint32_t a, uint32_t b)
{
    if (a == b || !slice_count(s, a) || !slice_count(s, b))
        return true;
    bool is_a_small =
        slice_count(s, a) != slice_count(s, b) ? slice_count(s, a) < slice_count(s, b) : a < b;
    thread_pair pair = {is_a_small ? a : b, is_a_small ? b : a};
    return rp_intern_add(&s->pairs, &pair, sizeof pair) != RP_NONE;
}

static rp_error *list_pairs(search *s)
{
    const rp_capture *t = s->builder->capture;
    size_t launchers = 0;
    RP_EACH (edge, &t->edges)
        if (edge->kind == RP_EDGE_FLOW)
            RP_NEED(add_pair(s, rp_slice_span(t, edge->from)->place,
                             rp_slice_span(t, edge->to)->place));
    s->proven = rp_intern_count(&s->pairs);
    for (size_t place = 0; place < rp_intern_count(&t->places); place++)
        launchers += s->builder->places[place].launches > 0;
    for (size_t place = 0; launchers > 1 && place < rp_intern_count(&t->places); place++) {
        const rp_place_state *stream = &s->builder->places[place];
        const rp_span *before = NULL;
        for (size_t i = 0; i < stream->count; i++) {
            const rp_span *call = rp_launch_of(t, rp_slice_span(t, stream->queue[i]));
            RP_NEED(!call || !before || add_pair(s, before->place, call->place));
            before = call ? call : before;
        }
    }
    return NULL;
}

static bool is_in_call(const search *s, const rp_host_stretch *stretch)
{
    return stretch->slice != RP_NONE &&
           rp_slice_track(s->host->capture, stretch->slice) == RP_CALLS;
}

/* Adds a hand-over for each turn, or none at all if the threads have more than `most` turns. */
static rp_error *take_turns(search *s, thread_pair pair, size_t most, bool *takes_turns)
{
    rp_graph_builder *b = s->builder;
    size_t old_count = b->handovers.count, turns = 0;
    uint32_t waiter = pair.small, runner = pair.large;
    rp_host_stretch quiet = rp_host_stretch_at(s->host, waiter, INT64_MIN);
    while (quiet.end_ns != INT64_MAX) {
        rp_host_stretch other = rp_host_stretch_at(s->host, runner, quiet.end_ns);
        int64_t arrive_ns = rp_clamp(quiet.start_ns, b->capture->start_ns, INT64_MAX);
        turns += other.start_ns > arrive_ns;
        if (turns > most) {
            b->handovers.count = old_count;
            return NULL;
        }
        if (other.start_ns > arrive_ns && !is_in_call(s, &quiet) && !is_in_call(s, &other))
            RP_NEED(rp_vec_push(&b->handovers,
                                (rp_handover){arrive_ns, other.start_ns, runner, waiter}));
        quiet = other;
        waiter = runner;
        runner = waiter == pair.small ? pair.large : pair.small;
    }
    *takes_turns = true;
    return NULL;
}

/* The leader, or the thread whose turn it is while the leader waits. */
static uint32_t runner_at(const search *s, uint32_t leader, int64_t at_ns)
{
    const rp_handover *turns = s->builder->handovers.at;
    size_t low = 0, high = s->turns;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (turns[middle].release_ns <= at_ns)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low; i < s->turns && i < low + MOST_PARTNERS; i++)
        if (turns[i].to == leader && turns[i].arrive_ns <= at_ns)
            return turns[i].from;
    /* After the last turn, the thread that took it goes on. */
    return low && low == s->turns && turns[low - 1].from == leader ? turns[low - 1].to : leader;
}

/* A long stretch in no call and no framework's operator is taken for sleep. A library's own ranges
 * span its waits. */
static rp_error *follow(search *s, uint32_t thread, uint32_t leader)
{
    rp_graph_builder *b = s->builder;
    const rp_capture *t = b->capture;
    for (rp_host_stretch at = rp_host_stretch_at(s->host, thread, INT64_MIN);
         at.end_ns != INT64_MAX; rp_host_stretch_advance(s->host, &at)) {
        int64_t from_ns = rp_clamp(at.start_ns, t->start_ns, INT64_MAX);
        bool is_idle_worker = leader == s->host->dispatcher && at.slice == RP_NONE;
        if (at.end_ns - from_ns >= (is_idle_worker ? RP_LONGEST_DELAY_NS : LEAST_SLEEP_NS) &&
            !is_in_call(s, &at) &&
            (at.slice == RP_NONE || rp_slice_kind_of(t, at.slice) != RP_SLICE_OPERATOR))
            RP_NEED(
                rp_vec_push(&b->handovers, (rp_handover){from_ns, at.end_ns,
                                                         runner_at(s, leader, at.end_ns), thread}));
    }
    return NULL;
}

static bool is_minor(const search *s, uint32_t thread, uint32_t leader)
{
    const rp_place_state *own = &s->builder->places[thread], *major = &s->builder->places[leader];
    return (own->launches < major->launches / MINOR_ONE_IN ||
            (own->launches && own->kernel_ns < major->kernel_ns / MINOR_ONE_IN)) &&
           slice_count(s, thread) < slice_count(s, leader);
}

static int compare_releases(const void *a, const void *b, void *unused)
{
    (void)unused;
    const rp_handover *left = a, *right = b;
    int order = RP_ORDER(left->release_ns, right->release_ns);
    order = order ? order : RP_ORDER(left->arrive_ns, right->arrive_ns);
    order = order ? order : RP_ORDER(left->to, right->to);
    return order ? order : RP_ORDER(left->from, right->from);
}

rp_error *rp_find_handovers(rp_graph_builder *b)
{
    RP_AUTO(search_deinit) search s = {b, .host = &b->graph->host};
    uint32_t places = rp_intern_count(&b->capture->places), dispatcher = s.host->dispatcher;
    RP_AUTO(rp_free_at) uint8_t *partners = rp_array_new(places, sizeof *partners);
    RP_AUTO(rp_free_at) bool *takes_turns = rp_array_new(places, sizeof *takes_turns);
    RP_AUTO(rp_free_at) uint32_t *leaders = rp_indexes_new(b->process_count);
    RP_NEED(partners && takes_turns && leaders);
    RP_TRY(list_pairs(&s));
    for (size_t i = 0; i < rp_intern_count(&s.pairs); i++) {
        thread_pair pair = *(const thread_pair *)rp_intern_key(&s.pairs, i);
        size_t most =
            i < s.proven ? SIZE_MAX : 2 * (size_t)(slice_count(&s, pair.small) / SLICES_A_TURN);
        if (partners[pair.small] == MOST_PARTNERS)
            continue;
        partners[pair.small]++;
        RP_TRY(take_turns(&s, pair, most, &takes_turns[pair.small]));
    }
    s.turns = b->handovers.count;
    rp_sort(b->handovers.at, s.turns, sizeof(rp_handover), compare_releases, NULL);
    for (uint32_t place = 0; place < places; place++) {
        uint32_t *leader = &leaders[b->places[place].process - b->processes];
        if (*leader == RP_NONE || b->places[place].launches > b->places[*leader].launches)
            *leader = place;
    }
    for (uint32_t place = 0; place < places; place++) {
        uint32_t leader = leaders[b->places[place].process - b->processes];
        bool is_in_pool =
            dispatcher != RP_NONE && b->places[dispatcher].process == b->places[place].process;
        leader = is_in_pool ? dispatcher : leader;
        if (slice_count(&s, place) && !takes_turns[place] && place != leader &&
            (is_in_pool || is_minor(&s, place, leader)))
            RP_TRY(follow(&s, place, leader));
    }
    rp_sort(b->handovers.at, b->handovers.count, sizeof(rp_handover), compare_releases, NULL);
    return NULL;
}
