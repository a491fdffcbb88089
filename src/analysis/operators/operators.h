/*
 * What each kernel, copy and fill of a timeline was for, and what each operator computed. This is
 * the result RP_RESULT_WORK of rp_timeline_compute. It covers all work, in the window or not;
 * totals.h has the window's sums.
 *
 * Every `name` is a number in `names`, and every missing number of FLOPs, bytes or time is NaN.
 */
#ifndef RP_OPERATORS_H
#define RP_OPERATORS_H

#include "analysis/operators/peaks.h"
#include "analysis/timeline/steps.h"

enum { RP_MOST_SIZES = 6 };

/* A size that a formula names, such as a matrix product's K. */
typedef struct {
    const char *name; /* NULL after the last. */
    double value;
} rp_named_size;

/* The calls of one operator that have the same arguments, precision and device. */
typedef struct {
    uint32_t name;
    const char *dims, *types; /* As recorded, or NULL. */
    const char *label;        /* The sizes for people, such as "M=64 N=32 K=8"; or NULL. */
    rp_named_size sizes[RP_MOST_SIZES];
    rp_category category;
    rp_precision precision;
    uint32_t kernel;   /* The longest kernel of its first call, in `kernels`; or RP_NONE. */
    uint32_t first_id; /* The `id` of that call. */
    uint32_t peaks;    /* Its device's place in `peaks`. */

    /* The rest is of one call. */
    double flops, bytes;
    bool is_partial; /* The arguments hide most of the traffic, so `bytes` is far too low. */
    /* These are missing where the shape has no place on the roofline. */
    double peak_ns;      /* The time at the peak of whichever of compute and memory binds. */
    double realistic_ns; /* The time at a realistic share of it, and no less than a launch. */
    bool is_compute_bound;
} rp_operator_shape;

/*
 * An operator that is the innermost around a call that launched GPU work. Its id is its slice. One
 * that a graph replayed has an id above all slices. One that was called before the recording began
 * has that of a call like it, or RP_NONE.
 */
typedef struct {
    uint32_t id;
    uint32_t shape; /* Into `shapes`. */
    uint32_t work;  /* The slice of its longest kernel, or else of its longest copy. */
    uint32_t launches;
    int64_t gpu_ns; /* Of its kernels, copies and fills. */
} rp_operator_call;

/* One level of nested operators, modules or ranges. A parent's number is below its children's. */
typedef struct {
    uint32_t parent, name, depth;
    uint32_t full_name; /* A module's "Model_0/Block_3/Linear_7"; else RP_NONE. */
} rp_nesting;

/* What surrounded a launch. Backward work has the module of its forward operator. */
typedef struct {
    uint32_t call;                     /* Into `calls`, or RP_NONE. */
    uint32_t operators, module, range; /* The innermost of each, in `paths`; or RP_NONE. */
    uint32_t origin;                   /* The name of the forward operator, or RP_NONE. */
    uint32_t origin_slice;             /* For backward work, that operator; else RP_NONE. */
    uint8_t phase;
    uint8_t category; /* That of the operator's entry in the catalog, or RP_CATEGORY_OTHER. */
    bool is_twins;    /* It was inferred from another launch, as twins.h says. */
} rp_launch_site;

/* A zeroed struct is empty. */
typedef struct {
    const rp_capture *capture;
    const rp_steps *steps;
    rp_kernel_kind *kernel_kinds; /* By the timeline's kernels. */
    rp_packed site_of;            /* By slice of work, or empty. rp_site_number reads it. */
    RP_VEC(rp_launch_site) sites;
    RP_VEC(rp_operator_call) calls;
    size_t launched_calls; /* Those whose launch is in the trace, which come first. */
    RP_VEC(rp_operator_shape) shapes;
    RP_VEC(rp_peaks) peaks;            /* One for each device that has an operator's work. */
    rp_intern names, paths;            /* The second is of rp_nesting. */
    size_t replays, unmatched_replays; /* Graph launches, and those that got no operators. */
    rp_arena arena;
} rp_work_analysis;

/* All that is known of one kernel, copy or fill. */
typedef struct {
    rp_category category;
    rp_precision precision;
    rp_step_phase phase;
    uint32_t step;                /* Into the steps' `list`, or RP_NONE. */
    const rp_launch_site *site;   /* Never NULL. */
    const rp_operator_call *call; /* These two are NULL if no operator launched it. */
    const rp_operator_shape *shape;
} rp_work;

/* `work` starts zeroed, and borrows `steps`. Deinit it after a failure too. */
rp_error *rp_work_analysis_init(rp_work_analysis *work, const rp_window *window,
                                const rp_steps *steps, const rp_options *options);
void rp_work_analysis_deinit(rp_work_analysis *work);

/* The place in `sites` of what launched some work, or RP_NONE. */
static inline uint32_t rp_site_number(const rp_work_analysis *work, uint32_t slice)
{
    return work->site_of.count ? rp_packed_index(&work->site_of, slice) : RP_NONE;
}

/* `slice` is one for which rp_slice_is_work holds. O(log steps). */
rp_work rp_work_of(const rp_work_analysis *work, uint32_t slice);

/* The same in constant time, with RP_NONE for the step. */
rp_work rp_work_in_any_step(const rp_work_analysis *work, uint32_t slice);

static inline const rp_nesting *rp_work_path(const rp_work_analysis *work, uint32_t node)
{
    return rp_intern_key(&work->paths, node);
}

/* These two give NULL for RP_NONE. */
static inline const char *rp_work_text(const rp_work_analysis *work, uint32_t name)
{
    return name == RP_NONE ? NULL : rp_intern_text(&work->names, name);
}

static inline const char *rp_work_module(const rp_work_analysis *work, uint32_t node)
{
    return node == RP_NONE ? NULL : rp_work_text(work, rp_work_path(work, node)->full_name);
}

#endif
