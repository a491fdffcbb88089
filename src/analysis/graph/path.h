/*
 * The critical path of a replayed scenario: the chain of host time, delays and GPU work that leads
 * to the window's end with no time to spare. A step's path is the part of it between its bounds.
 */
#ifndef RP_PATH_H
#define RP_PATH_H

#include "analysis/graph/scenario.h"

typedef enum {
    RP_PATH_HOST,
    RP_PATH_LAUNCH, /* Launch calls, launch latency, and the gaps between queued work. */
    RP_PATH_COMPUTE,
    RP_PATH_COMMUNICATION,
    RP_PATH_COPIES, /* With fills, the calls of both, and staging. */
    RP_PATH_UNEXPLAINED,
    RP_PATH_PARTS,
} rp_path_part;

extern const char *const rp_path_part_names[RP_PATH_PARTS];

typedef struct {
    int64_t start_ns, end_ns; /* Predicted. */
    rp_path_part part;
    uint32_t place;
    /*
     * The work that runs, the work or call that a delay holds up, or the innermost slice that the
     * host is in. It may be RP_NONE, and so may the place.
     */
    uint32_t slice;
    enum { RP_SEGMENT_WORK, RP_SEGMENT_DELAY, RP_SEGMENT_HOST } kind;
} rp_segment;

typedef void rp_segment_visitor(void *context, const rp_segment *segment);

/*
 * Visits segments that fill the window exactly. It goes from the end to the start, but forwards
 * through each stay on a thread. It allocates nothing.
 */
void rp_walk_path(const rp_scenario *scenario, rp_segment_visitor *visit, void *context);

/*
 * By node: how much later its work could end before the window would. Free it. NULL when memory
 * runs out. Work that nothing in the window waits for has INT64_MAX.
 */
int64_t *rp_slack_new(const rp_scenario *scenario);

/*
 * What a kernel, an operator or a function has of the steady span. Times are sums over that.
 * Unexplained time counts for none of them.
 */
typedef struct {
    int64_t path_ns; /* On the path: its work, the delays before that, and its own host time. */
    int64_t host_ns; /* The part of `path_ns` that is the host's. */
    int64_t work_path_ns, work_ns; /* Of its GPU work: the time on the path, and all the time. */
    size_t launches;               /* Those that have a slack. */
    int64_t least_slack_ns;
    double slack_ns; /* Their sum. */
} rp_path_share;

typedef RP_VEC(rp_path_share) rp_path_shares;

/* A zeroed struct is empty. */
typedef struct {
    rp_steady_span span;
    int64_t part_ns[RP_PATH_PARTS];    /* They add up to the span. */
    int64_t (*step_ns)[RP_PATH_PARTS]; /* The same for each of its steps. */
    rp_path_shares work;               /* By the kernels' families, and then by rp_copy_kind. */
    rp_path_shares operators;          /* By the window's names. The last is for no operator. */
    rp_path_shares functions;          /* By the timeline's. The last is for no function. */
} rp_path_totals;

/* path_totals.c. `totals` starts zeroed. Deinit it after a failure too. */
rp_error *rp_path_totals_init(rp_path_totals *totals, const rp_scenario *scenario, size_t threads);
void rp_path_totals_deinit(rp_path_totals *totals);

/* From 0 to 1: how much of a family's time is on the path. NaN if it has none in the span. */
static inline double rp_share_on_path(const rp_path_totals *totals, uint32_t family)
{
    return (double)totals->work.at[family].work_path_ns / (double)totals->work.at[family].work_ns;
}

#endif
