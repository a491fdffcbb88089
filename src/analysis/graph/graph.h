/*
 * A run as a graph of what waits for what. scenario.h edits it and works out its times.
 *
 * A node is a piece of GPU work, or a place where a thread may have to wait. All else that a thread
 * does is host time between two of its nodes, so a call that does not block and a Python function
 * cost nothing here. Every edge leads from an earlier node to a later one in `nodes`, and so a
 * replay is one pass. Building takes time in proportion to the slices.
 */
#ifndef RP_RUN_GRAPH_H
#define RP_RUN_GRAPH_H

#include "analysis/graph/host_slices.h"

/* A trace that is longer than this, two years, mixes clocks and gets no graph. */
#define RP_LONGEST_RUN_NS (INT64_C(1) << 56)

typedef enum {
    RP_NODE_KERNEL,
    RP_NODE_COLLECTIVE,
    RP_NODE_COPY,   /* Or a fill. */
    RP_NODE_THREAD, /* The start of a thread. This kind and those below are the host's. */
    RP_NODE_SYNC,
    RP_NODE_BLOCKING_COPY,
    RP_NODE_BLOCKING_LAUNCH, /* As under CUDA_LAUNCH_BLOCKING. */
    RP_NODE_FREE,            /* Freeing memory waits for the device. */
    RP_NODE_FULL_QUEUE,
    RP_NODE_UNRECORDED_WAIT, /* For the last work, in a call that the trace lacks. */
    RP_NODE_HANDOVER,        /* The thread waits for another. */
} rp_node_kind;

_Static_assert(RP_NODE_HANDOVER < 16, "A kind is stored in four bits");

typedef struct {
    /* As recorded. A thread waits from the first to the second, and they are equal if it did not.
     */
    int64_t start_ns, end_ns;
    int64_t issue_ns;   /* When its thread launched the work, or came to the wait. */
    uint32_t issuer;    /* That thread's last node before then. RP_NONE if no launch is known. */
    uint32_t before;    /* The work before it in its stream, or RP_NONE. */
    int32_t latency_ns; /* The least time from the launch to the start. */
    int32_t gap_ns;     /* The least time from the end of `before`; negative for an overlap. */
    uint32_t first_link, end_link; /* Its stretch of `links`. */
    uint32_t slice; /* The work, or the call that blocks. RP_NONE for the other kinds. */
    uint32_t place;
    uint8_t kind;      /* An rp_node_kind. */
    bool is_in_window; /* The window cannot end before this work has. */
} rp_run_node;

typedef enum {
    RP_LINK_WAIT,
    RP_LINK_STAGING,     /* The driver moves pageable memory through a buffer before the copy. */
    RP_LINK_UNEXPLAINED, /* A long delay whose cause is not in the trace. It keeps its length. */
} rp_link_kind;

/* Any edge but a launch and the order of a stream. */
typedef struct {
    int64_t delay_ns;
    int64_t at_ns; /* If `from` is the host's: the recorded time, after it, that is waited for. */
    uint32_t from; /* RP_NONE is the start of the trace. */
    rp_link_kind kind;
} rp_run_link;

/* A recorded time on a thread. */
typedef struct {
    int64_t at_ns;
    uint32_t place;
} rp_moment;

/* Where one step ends and the next starts. */
typedef struct {
    rp_moment host;    /* Its place is RP_NONE for a bound that only the GPU's work marks. */
    uint32_t node;     /* With a place, the work before this node is awaited too. */
    bool is_at_start;  /* With no place, the bound moves with the start or the end of that node, */
    int64_t offset_ns; /* and lies this long after it. With no node, after the window's start. */
} rp_step_bound;

/* A zeroed struct is empty. */
typedef struct {
    const rp_window *window;
    const rp_capture *capture;
    const char *obstacle; /* Why the graph is empty, or NULL. */
    rp_host_slices host;
    rp_packed nodes; /* RP_NODE reads one. A node takes about 10 bytes here, and not 56. */
    RP_VEC(rp_run_link) links;
    rp_packed work;         /* The slices of timed GPU work, by start. */
    rp_packed node_of_work; /* By slice. rp_node_of_work reads it. */
    rp_groups thread_nodes; /* By place: a thread's nodes, in order. */
    uint32_t main_thread;   /* The place that launches most, or has most slices; or RP_NONE. */

    rp_moment window_start;
    RP_VEC(rp_moment) window_ends; /* Where the last operator of each thread ends. */
    int64_t window_tail_ns;        /* From the last of those and of the window's work to its end. */

    RP_VEC(rp_step_bound) step_bounds; /* One more than there are steps, or none. */
    size_t cold_steps;                 /* The steps after these are the steady ones. */

    size_t inferred_waits, handovers;
    size_t unlaunched; /* Pieces of GPU work whose call is not in the trace. */
} rp_run_graph;

/* builder.h makes one. */
void rp_run_graph_deinit(rp_run_graph *graph);

/*
 * step_bounds.c: ties the rising times that bound the steps to the graph. A time on the host is
 * the start or end of a slice, and its step also lasts until the work launched before it is done.
 * Any other time is the end of GPU work.
 */
rp_error *rp_run_graph_set_steps(rp_run_graph *graph, const int64_t *bounds_ns, size_t count,
                                 bool are_on_host, int64_t backlog_end_ns, size_t cold_steps);

/* The columns of `nodes`. What lies close to another member is stored as its distance from that. */
enum {
    RP_COLUMN_END,
    RP_COLUMN_LENGTH,
    RP_COLUMN_ISSUE_TO_START,
    RP_COLUMN_ISSUER,
    RP_COLUMN_NODES_SINCE_BEFORE,
    RP_COLUMN_LATENCY,
    RP_COLUMN_GAP,
    RP_COLUMN_FIRST_LINK,

    RP_COLUMN_SLICE,
    RP_COLUMN_PLACE,
    RP_COLUMN_FLAGS, /* The kind in four bits, `is_in_window`, and then the number of links. */
    RP_NODE_COLUMNS,
};

/* It is inlined, so only the members that the caller uses are unpacked. */
__attribute__((always_inline)) static inline rp_run_node rp_unpack_node(const rp_run_graph *graph,
                                                                        uint32_t id)
{
#define CELL(name) rp_packed_get(&graph->nodes, RP_NODE_COLUMNS, id, RP_COLUMN_##name)
    int64_t end_ns = CELL(END), start_ns = end_ns - CELL(LENGTH), first_link = CELL(FIRST_LINK),
            flags = CELL(FLAGS);
    return (rp_run_node){start_ns,
                         end_ns,
                         start_ns - CELL(ISSUE_TO_START),
                         (uint32_t)CELL(ISSUER),
                         id - (uint32_t)CELL(NODES_SINCE_BEFORE),
                         (int32_t)CELL(LATENCY),
                         (int32_t)CELL(GAP),
                         (uint32_t)first_link,
                         (uint32_t)(first_link + (flags >> 5)),
                         (uint32_t)CELL(SLICE),
                         (uint32_t)CELL(PLACE),
                         (uint8_t)(flags & 15),
                         flags >> 4 & 1};
#undef CELL
}

/* Points to a copy of a node, which lasts until the end of the enclosing block. */
#define RP_NODE(graph, id) ((const rp_run_node[]){rp_unpack_node(graph, id)})

/* RP_NONE for work with no time. */
static inline uint32_t rp_node_of_work(const rp_run_graph *graph, uint32_t slice)
{
    return rp_packed_index(&graph->node_of_work, slice);
}

static inline bool rp_node_is_work(const rp_run_node *node)
{
    return node->kind < RP_NODE_THREAD;
}

/* The slice of the call that launched a node's work, or RP_NONE. */
static inline uint32_t rp_node_launch(const rp_run_graph *graph, const rp_run_node *work)
{
    uint32_t row = rp_slice_span(graph->capture, work->slice)->call;
    return row == RP_NONE ? RP_NONE : rp_slice_id(graph->capture, RP_CALLS, row);
}

/* The last node of a thread that starts by `at_ns`. RP_NONE if the place is no thread. */
uint32_t rp_thread_node_at(const rp_run_graph *graph, uint32_t place, int64_t at_ns);

/* The time in [from_ns, to_ns) in which a thread did not wait, as recorded. */
int64_t rp_host_time_ns(const rp_run_graph *graph, uint32_t place, int64_t from_ns, int64_t to_ns);

#endif
