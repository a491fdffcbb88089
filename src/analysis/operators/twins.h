/*
 * A kernel that a graph replayed, or that was launched before the recording began, has no operator
 * around it. Its twin is a launch that has one, and that ran the same kernel among the same others.
 */
#ifndef RP_OPERATOR_TWINS_H
#define RP_OPERATOR_TWINS_H

#include "analysis/operators/scopes.h"
#include "base/group.h"

enum { RP_OWN_TRACE, RP_OTHER_TRACE, RP_TRACES };

typedef struct {
    uint32_t work;  /* The slice that lacks an operator. */
    uint32_t scope; /* Its twin's, among the scopes of `trace`. */
    uint8_t trace;
    bool
        starts_run; /* The twins of a run follow each other, as do the kernels that they are for. */
    /* Other launches fit as well, and differ in this. A model's layers differ in their modules. */
    bool doubts_module, doubts_phase, doubts_origin;
} rp_twin;

typedef RP_VEC(rp_twin) rp_twin_list;

/*
 * Lists the twins of the kernels whose `site_of` is RP_NONE: first those of `replays`, which has
 * the work of each call that launched a graph, and then those with no call. Scopes that were never
 * initialised offer no twins.
 */
rp_error *rp_find_twins(rp_host_scopes scopes[RP_TRACES], const rp_groups *replays,
                        const uint32_t *site_of, rp_twin_list *twins);

#endif
