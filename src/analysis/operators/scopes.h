/*
 * What surrounds a call on the host: its operators, module, range and phase. A slice's scope is
 * worked out once, from that of its parent, and only if something inside it is asked for.
 */
#ifndef RP_OPERATOR_SCOPES_H
#define RP_OPERATOR_SCOPES_H

#include "analysis/operators/autograd.h"
#include "analysis/operators/operators.h"

typedef struct {
    rp_launch_site site; /* But for its `call` and `category`. */
    uint32_t owner;      /* The scope of the innermost operator, or RP_NONE. */
    uint32_t slice;      /* In an operator's own scope: that operator, */
    uint32_t outer;      /* and the scope of the operator around it. In a shared one, its parent. */
    uint32_t node;       /* The backward node that takes the gradient of its result, or RP_NONE. */
    bool is_in_node;     /* It lies inside a node of the backward pass. */
    bool is_numbered;    /* Its `origin` is an operator that autograd numbered. */
    /* These are for the user of the scopes, and start as RP_NONE. */
    uint32_t site_number, call;
} rp_host_scope;

/* Set the first two members, and zero the rest. Names and paths go to `work`. */
typedef struct {
    rp_work_analysis *work;
    const rp_operator_rules *rules;
    rp_autograd autograd;
    RP_VEC(rp_host_scope) list;
    rp_index shared;    /* The scopes of ranges outside all operators, by `outer` and name. */
    uint32_t *scope_of; /* By slice, from the first range on. */
    uint32_t *name_of;  /* By the timeline's names: the number of the plain one in `work`. */
    rp_u32s module_of;  /* By the names of `work`: a module's path where it was first called. */
    rp_u32s phase_of;   /* By the names of `work`: the phase that a range stands for. */
    uint32_t *function_phases;
    rp_u32s ranges; /* The users' ranges on threads that autograd works for, by place and start. */
    rp_u32s stack;
} rp_host_scopes;

/* Deinit after a failure too. */
rp_error *rp_host_scopes_init(rp_host_scopes *scopes, const rp_capture *capture);
void rp_host_scopes_deinit(rp_host_scopes *scopes);

/* Gives the number in `list` of what surrounds a call, or RP_NONE if nothing does. */
rp_error *rp_scope_of_call(rp_host_scopes *scopes, const rp_span *call, uint32_t *scope);

#endif
