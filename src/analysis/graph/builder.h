/*
 * The state of the sweep that builds a run's graph. It goes through the calls of all threads by
 * their starts, and adds the nodes that each one gives. An edge can only lead from a node that is
 * already there, so no trace, however wrong, makes a cycle.
 */
#ifndef RP_GRAPH_BUILDER_H
#define RP_GRAPH_BUILDER_H

#include "analysis/graph/graph.h"

enum {
    RP_PROMPT_NS = 10000,         /* What follows its cause directly takes no longer than this. */
    RP_LONGEST_SIGNAL_NS = 50000, /* From the end of GPU work to the start of what waited for it. */
    RP_LONGEST_DELAY_NS = 100000, /* A longer launch latency or gap has some other cause. */
    RP_SEARCHED_STREAMS = 32,     /* A search looks at those that were used last. */
    RP_REMEMBERED_EVENTS = 8,
};

typedef enum {
    RP_ROLE_NONE,
    RP_ROLE_LAUNCH,
    RP_ROLE_ASYNC_COPY,
    RP_ROLE_COPY, /* One that is not asynchronous by its name. */
    RP_ROLE_RECORD_EVENT,
    RP_ROLE_STREAM_WAIT, /* This role and those above put something in a stream's queue. */
    RP_ROLE_EVENT_SYNC,
    RP_ROLE_STREAM_SYNC,
    RP_ROLE_DEVICE_SYNC,
    RP_ROLE_FREE,
} rp_call_role;

typedef struct {
    rp_call_role role;
    int64_t usual_ns; /* Near the median length of the calls so far that found the queue short. */
} rp_call_habit;

typedef struct {
    /* The usual delays. They stand in where the trace shows only that something else took longer.
     */
    int64_t latency_ns, blocking_latency_ns, gap_ns;
    bool blocks_launches;
    uint32_t
        lock_holder; /* Its latest blocking copy or free; 0, a thread's start, if it has none. */
    uint32_t latest_stream;                /* The first of a list, by last use. */
    uint32_t events[RP_REMEMBERED_EVENTS]; /* The work before each event, the newest first. */
} rp_process_state;

/* A stretch of the builder's `sets`, which never changes. */
typedef struct {
    uint32_t first, count;
} rp_node_set;

typedef struct {
    uint32_t wait;         /* Its row in the timeline's waits, or RP_NONE. */
    uint32_t event_stream; /* The place on which it records an awaited event, or RP_NONE. */
    rp_node_set event;     /* The work that this event stands for. */
} rp_recorded_call;

/* A thread or a stream, or both where a file has no ids. Members that are nodes or places may be
 * RP_NONE. */
typedef struct {
    rp_process_state *process;

    uint32_t last_wait; /* A thread's latest node. */
    uint32_t launches;
    int64_t kernel_ns;              /* Of the kernels among those. */
    uint32_t last_work, other_work; /* A thread's last launch, and its last on another stream. */
    uint32_t synced;                /* A device sync of this thread has covered the nodes below. */
    bool awaits_event;              /* Its next launch waits for an event that is not known. */
    uint32_t lost; /* Its launches since `last_work` whose work is not in the trace. */
    int64_t last_call_ns;
    int64_t device; /* That of all its launches so far, or RP_UNKNOWN. */

    uint32_t *queue;       /* A stream's slices by start. The first `added` have become nodes. */
    uint32_t count, added; /* Of those. */
    uint32_t last;         /* Its latest node. */
    uint32_t longest;      /* The node that ends last. */
    uint32_t launcher;     /* The thread of its last launch. */
    rp_node_set awaited;   /* By its next work. */
    uint32_t newer, older; /* Its neighbours in the process's list. */
} rp_place_state;

/* Thread `to` waits from `arrive_ns` until thread `from` reaches `release_ns`. */
typedef struct {
    int64_t arrive_ns, release_ns;
    uint32_t from, to;
} rp_handover;

typedef struct {
    rp_run_graph *graph;
    const rp_capture *capture;
    rp_place_state *places;
    rp_process_state *processes;
    size_t process_count;
    rp_call_habit *habits;  /* By name. */
    bool *is_collective;    /* By kernel. */
    rp_packed calls;        /* The rows of those with times, by start. */
    rp_groups queues;       /* What the streams' `queue` points into. */
    uint32_t *first_work;   /* By call: its first work to start. */
    uint32_t *next_work;    /* By work: the next of the same call plus one. Most stay untouched. */
    uint32_t *node_of_work; /* By work: its node, once that is added. */
    uint32_t first_link;    /* Of the open node, which gets all links until rp_close_node. */
    rp_u32s unlaunched;     /* The work with no call, by start. */
    rp_recorded_call *recorded;    /* By call. NULL if the trace records no wait. */
    rp_u32s sets;                  /* The nodes of every rp_node_set. */
    RP_VEC(rp_handover) handovers; /* By release. */
    size_t unlaunched_added, handovers_added;
    int64_t now_ns; /* The start of the call that the sweep is at. */
    bool failed;
} rp_graph_builder;

/*
 * graph.c: builds a graph, which borrows the window, in two stages. The first can use two threads,
 * and the second leaves all but one to other work. Both structs start zeroed, and are deinited
 * after a failure too.
 */
rp_error *rp_start_run_graph(rp_graph_builder *builder, rp_run_graph *graph,
                             const rp_window *window, size_t threads);
rp_error *rp_finish_run_graph(rp_graph_builder *builder);

/* prepare.c: fills what the sweep reads, but for `calls`, `handovers` and the graph's `host`. */
rp_error *rp_prepare_builder(rp_graph_builder *builder);
void rp_builder_deinit(rp_graph_builder *builder);

/* prepare.c: the call of some work, if it has one whose time can be believed. */
const rp_span *rp_launch_of(const rp_capture *capture, const rp_span *work);

/* prepare.c: whether a call returned only when its work, a slice, was done or nearly so. */
bool rp_call_blocks(const rp_graph_builder *builder, const rp_span *call, uint32_t work);

/* prepare.c: when a call handed its work to the driver. `first` is the work that starts first. */
int64_t rp_issue_time(const rp_graph_builder *builder, const rp_span *call, uint32_t first);

/* handovers.c */
rp_error *rp_find_handovers(rp_graph_builder *builder);

/* streams.c: adds the node of some work, after all that is before it in its stream. */
void rp_add_work(rp_graph_builder *builder, uint32_t slice);

/* streams.c: adds the work with no call that starts before `until_ns`, as far as order allows. */
void rp_add_unlaunched(rp_graph_builder *builder, int64_t until_ns);

/* streams.c: a stream's last node to have ended by `at_ns`, or RP_NONE. */
uint32_t rp_last_ended_in(const rp_graph_builder *builder, const rp_place_state *stream,
                          int64_t at_ns);

/* streams.c: the same for a whole process. */
uint32_t rp_last_ended(const rp_graph_builder *builder, const rp_process_state *process,
                       int64_t at_ns);

/* events.c */
rp_error *rp_list_recorded_waits(rp_graph_builder *builder);
const rp_wait *rp_recorded_wait(const rp_graph_builder *builder, uint32_t row);
void rp_note_event(rp_graph_builder *builder, uint32_t row);

/* events.c: links the open node to a set, but for work that the trace shows was not waited for. */
void rp_link_to_set(rp_graph_builder *builder, rp_node_set set, int64_t ended_by_ns);

/*
 * events.c: if the trace says what a call waits for, links the open node to that, or has the
 * stream's next work wait for it. It does not take a device sync.
 */
bool rp_take_recorded_wait(rp_graph_builder *builder, uint32_t row, int64_t ended_by_ns);

/* blocking.c: adds the nodes of a call and of its work. */
void rp_add_call(rp_graph_builder *builder, uint32_t row);
void rp_add_handover(rp_graph_builder *builder, const rp_handover *handover);

/* blocking.c: adds the wait that a thread may end with, after all calls. */
void rp_add_last_wait(rp_graph_builder *builder, uint32_t thread);

static inline rp_call_role rp_role_of(const rp_graph_builder *b, const rp_span *call)
{
    return call->what == RP_NONE ? RP_ROLE_NONE : b->habits[call->what].role;
}

/* Adds the open node. After a failure its id stands for whichever node was closed last. */
static inline uint32_t rp_close_node(rp_graph_builder *b, const rp_run_node *node)
{
    rp_run_graph *g = b->graph;
    uint32_t id = (uint32_t)g->nodes.count;
    int64_t links = (uint32_t)g->links.count - b->first_link;
    int64_t row[RP_NODE_COLUMNS] = {[RP_COLUMN_END] = node->end_ns,
                                    [RP_COLUMN_LENGTH] = node->end_ns - node->start_ns,
                                    [RP_COLUMN_ISSUE_TO_START] = node->start_ns - node->issue_ns,
                                    [RP_COLUMN_ISSUER] = (int32_t)node->issuer,
                                    [RP_COLUMN_NODES_SINCE_BEFORE] = id - node->before,
                                    [RP_COLUMN_LATENCY] = node->latency_ns,
                                    [RP_COLUMN_GAP] = node->gap_ns,
                                    [RP_COLUMN_FIRST_LINK] = b->first_link,

                                    [RP_COLUMN_SLICE] = (int32_t)node->slice,
                                    [RP_COLUMN_PLACE] = node->place,
                                    [RP_COLUMN_FLAGS] =
                                        links << 5 | node->is_in_window << 4 | node->kind};
    b->failed |= !rp_packed_add(&g->nodes, RP_NODE_COLUMNS, row);
    b->first_link = (uint32_t)g->links.count;
    *(rp_node_is_work(node) ? &b->places[node->place].last : &b->places[node->place].last_wait) =
        id;
    return id;
}

static inline void rp_add_link(rp_graph_builder *b, rp_run_link link)
{
    b->failed |= b->graph->links.count >= RP_NONE || !rp_vec_push(&b->graph->links, link);
}

/* Takes RP_NONE. */
static inline void rp_infer_wait(rp_graph_builder *b, uint32_t from)
{
    if (from == RP_NONE)
        return;
    rp_add_link(b, (rp_run_link){.from = from});
    b->graph->inferred_waits++;
}

static inline int64_t rp_device_of(const rp_graph_builder *b, uint32_t place)
{
    return ((const rp_location *)rp_intern_key(&b->capture->places, place))->device;
}

/* INT64_MIN for RP_NONE. */
static inline int64_t rp_node_end(const rp_graph_builder *b, uint32_t node)
{
    return node == RP_NONE ? INT64_MIN : RP_NODE(b->graph, node)->end_ns;
}

/* The open node's link whose work ends last, or NULL. It is valid until another is added. */
static inline rp_run_link *rp_latest_link(const rp_graph_builder *b)
{
    rp_run_link *latest = NULL, *links = b->graph->links.at;
    for (size_t i = b->first_link; i < b->graph->links.count; i++)
        if (!latest || rp_node_end(b, links[i].from) > rp_node_end(b, latest->from))
            latest = &links[i];
    return latest;
}

/* A thread's last node before `*at_ns`. A time inside a wait is moved to the wait's start. */
static inline uint32_t rp_node_before(const rp_graph_builder *b, uint32_t thread, int64_t *at_ns)
{
    uint32_t node = b->places[thread].last_wait;
    if (RP_NODE(b->graph, node)->end_ns > *at_ns && RP_NODE(b->graph, node)->issuer != RP_NONE) {
        *at_ns =
            RP_NODE(b->graph, node)->start_ns < *at_ns ? RP_NODE(b->graph, node)->start_ns : *at_ns;
        node = RP_NODE(b->graph, node)->issuer;
    }
    *at_ns = RP_NODE(b->graph, node)->end_ns > *at_ns ? RP_NODE(b->graph, node)->end_ns : *at_ns;
    return node;
}

#endif
