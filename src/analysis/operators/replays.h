/* Pairs the GPU work of replayed graphs with the calls that built those graphs, in another trace.
 */
#ifndef RP_OPERATOR_REPLAYS_H
#define RP_OPERATOR_REPLAYS_H

#include "analysis/operators/scopes.h"
#include "base/group.h"

/* A kernel, copy or fill of a replay, and the call that was captured in its place. */
typedef struct {
    uint32_t work, captured_call;
} rp_replayed;

typedef RP_VEC(rp_replayed) rp_replayed_list;

/* Groups work by the call that launched its graph. With no such work, `replays` stays zeroed. */
rp_error *rp_group_replays(const rp_window *window, rp_groups *replays);

/* Whether a kernel is the runtime's way to copy or fill. */
bool rp_stands_for_a_copy(const rp_capture *t, uint32_t slice);

/* A number that grows in the order in which a replay's kernels were captured. */
int64_t rp_order_in_graph(const rp_capture *t, uint32_t slice);

/*
 * `capture` has the scopes of the other trace. The pairs of one replay follow each other. `cause`
 * gets what to tell the user if no replay gets operators.
 */
rp_error *rp_match_replays(const rp_window *window, const rp_groups *replays,
                           rp_host_scopes *capture, rp_replayed_list *pairs, rp_buf *cause);

#endif
