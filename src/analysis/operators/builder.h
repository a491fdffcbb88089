/* What placement.c and operators.c share while they make an rp_work_analysis. */
#ifndef RP_OPERATOR_BUILDER_H
#define RP_OPERATOR_BUILDER_H

#include "analysis/operators/cost.h"
#include "analysis/operators/twins.h"

/* What the catalog says of an operator's name. */
typedef struct {
    const rp_yaml *entry;
    uint8_t category, guessed_category; /* The second is from the words of a name with no entry. */
    bool is_known, takes_parent_args, needs_outputs;
} rp_operator_facts;

/* What is needed of a call until it has its shape. */
typedef struct {
    uint32_t scope;
    uint8_t trace;
    bool is_wrapper; /* An operator inside it does the work that both describe. */
} rp_call_source;

typedef struct {
    rp_work_analysis *work;
    const rp_window *window;
    const rp_options *options;
    rp_operator_rules rules;
    rp_cost_model model;
    rp_host_scopes scopes[RP_TRACES];
    rp_groups replays;
    uint32_t *site_of;               /* By slice of work, until all has its site. */
    RP_VEC(rp_operator_facts) facts; /* By name. */
    RP_VEC(rp_call_source) sources;  /* By call. */
    double *list_elements;           /* By call, or NULL. */
    rp_intern shape_keys;            /* By shape. */
    rp_intern quick_keys;            /* The same with an argument set in place of its texts. */
    rp_u32s shape_of_quick_key;
    rp_buf text;
} rp_work_builder;

/* placement.c: fills `site_of` and `sources`, and the sites and calls of `work`. */
rp_error *rp_place_work(rp_work_builder *b);

static inline bool rp_work_is_kernel(const rp_capture *t, uint32_t slice)
{
    return slice < t->first_slice[RP_COPIES];
}

static inline rp_kernel_kind rp_kind_of_work(const rp_work_analysis *work, uint32_t slice)
{
    const rp_capture *t = work->capture;
    if (!rp_work_is_kernel(t, slice))
        return (rp_kernel_kind){.category = RP_CATEGORY_COPY};
    return work->kernel_kinds[rp_span_shape(t, rp_slice_span(t, slice))->kernel];
}

static inline const rp_launch_site *rp_site_at(const rp_work_analysis *work, uint32_t number)
{
    static const rp_launch_site nowhere = {
        RP_NONE, RP_NONE, RP_NONE, RP_NONE, RP_NONE, RP_NONE, .phase = RP_PHASE_UNKNOWN};
    return number == RP_NONE ? &nowhere : &work->sites.at[number];
}

static inline uint32_t rp_operator_name(const rp_work_builder *b, const rp_host_scope *scope)
{
    return rp_work_path(b->work, scope->site.operators)->name;
}

#endif
