/*
 * A run with some edits, and the times that it then has.
 *
 * Init, edit, replay, and read the results. Edits compose, in any order: more may follow a replay,
 * and the next replay has them all. A replay is one pass over the graph. It works out each start
 * from durations and edges, so with no edit it gives the recorded times back.
 *
 * Recorded and predicted times are on the same clock. A scenario borrows its graph, which several
 * may share, and is for one thread at a time.
 */
#ifndef RP_SCENARIO_H
#define RP_SCENARIO_H

#include "analysis/graph/graph.h"

/* What rp_edit_node can change. */
typedef enum {
    /* Of GPU work. */
    RP_NO_LATENCY = 1 << 0, /* It can start as soon as it is launched. */
    RP_NO_GAP = 1 << 1,     /* It can start as soon as its stream is free. */
    RP_NO_DELAY = 1 << 2,   /* Staging and unexplained delays before it are gone. Also of a sync. */

    /*
     * These two move work to a side stream, of which each stream has one for collectives, one for
     * copies to the GPU, and one for the rest. A call that blocks on it still does.
     */
    RP_STARTS_EARLY = 1 << 3, /* It waits for no other stream, its own included: a prefetch. */
    RP_NOT_AWAITED = 1 << 4,  /* No other GPU work waits for it: an overlapped collective. */

    /* Of a node of the host. */
    RP_NO_WAIT = 1 << 5, /* The call does not block. Its host time stays. */
} rp_node_change;

/* A thread's time in [from_ns, to_ns), as recorded, is multiplied. Its waits are not. */
typedef struct {
    uint32_t place;
    int64_t from_ns, to_ns;
    double factor;
} rp_host_edit;

typedef RP_VEC(rp_host_edit) rp_host_edits;

/* From `at_ns` on, a thread's time counts `factor` times, and `paced_ns` of it had passed. */
typedef struct {
    int64_t at_ns, paced_ns;
    double factor;
} rp_pace;

typedef struct {
    RP_VEC(rp_pace) list;
    size_t near; /* Where the last search ended. */
} rp_paces;

typedef struct {
    uint32_t follows[2]; /* The work before it in its stream, and in a side stream. */
    uint32_t drained; /* Of it and all before it in those, the last to end. A sync awaits that. */
} rp_moved_order;

typedef struct {
    const rp_run_graph *graph;

    /* The edits, which the functions below make. Each is NULL until one needs it. */
    int64_t *added_ns; /* By node: how much longer its work takes. */
    uint8_t *changes;  /* By node: a set of rp_node_change. */
    rp_paces *paces;   /* By place. */
    bool moves_work, failed;

    /* The results of the last replay. */
    int64_t start_ns, end_ns; /* Of the window. */
    int64_t *step_bounds_ns;  /* As many as the graph has. They lie in the window. */
    int64_t *node_end_ns;     /* By node. */
    bool overflows;           /* The run would take years, so the times are cut short. */

    int64_t *paced_end_ns; /* By node of the host: the paced time of its recorded end. */
    rp_moved_order *order; /* By node, if any work was moved. */
} rp_scenario;

/* It starts with no edits, as (rp_scenario){graph}. The graph must have no obstacle. */
void rp_scenario_deinit(rp_scenario *scenario);

/* Gives `to`, a new scenario, the edits of `from`, to try one more on. */
rp_error *rp_scenario_copy(rp_scenario *to, const rp_scenario *from);

/*
 * edits.c. Work is named by its node: loop over the graph's `nodes`, or use rp_node_of_work.
 * When memory runs out `failed` is set, and the replay reports it.
 */
void rp_scale_work(rp_scenario *scenario, uint32_t node, double factor);
void rp_set_work(rp_scenario *scenario, uint32_t node, int64_t duration_ns);
void rp_edit_node(rp_scenario *scenario, uint32_t node, unsigned changes);

/* The work, its latency and its gap take no time. The call that launched it is the host's to edit.
 */
void rp_remove_work(rp_scenario *scenario, uint32_t node);

/*
 * Applies a batch of edits, which it sorts. Where they overlap, as those of nested slices do, only
 * the one that starts first counts. Separate batches multiply. It costs as much as all the batches
 * so far, so make few large ones.
 */
void rp_edit_host(rp_scenario *scenario, rp_host_edits *edits);

/* The edits that scale the host time inside a slice of the host, and that set its recorded sum. */
rp_host_edit rp_scaled_slice(const rp_run_graph *graph, uint32_t slice, double factor);
rp_host_edit rp_slice_taking(const rp_run_graph *graph, uint32_t slice, int64_t host_ns);

/* replay.c. The functions after it read its results. */
rp_error *rp_scenario_replay(rp_scenario *scenario);

typedef struct {
    int64_t start_ns, end_ns;
} rp_slice_times;

/* Of any slice. Unknown for one that has no time, and for a range as the GPU ran it. */
rp_slice_times rp_predicted_slice(const rp_scenario *scenario, uint32_t slice);

/* When a thread reaches what it reached at a recorded time. */
int64_t rp_predicted_moment(const rp_scenario *scenario, rp_moment moment);

/* What findings are judged on: the steady steps, or the window if there are none. */
typedef struct {
    int64_t start_ns, end_ns;
    size_t steps;   /* 0 for the window. */
    double mean_ns; /* Of a step, or the window's length. */
} rp_steady_span;

rp_steady_span rp_predicted_steady(const rp_scenario *scenario);

/* The length that a node's work has after the edits. `node` is the one with this id. */
static inline int64_t rp_edited_ns(const rp_scenario *scenario, uint32_t id,
                                   const rp_run_node *node)
{
    return node->end_ns - node->start_ns + (scenario->added_ns ? scenario->added_ns[id] : 0);
}

static inline int64_t rp_work_ns(const rp_scenario *scenario, uint32_t id)
{
    return rp_edited_ns(scenario, id, RP_NODE(scenario->graph, id));
}

#endif
