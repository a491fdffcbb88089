/*
 * The sums of the window's kernels, copies and fills: the result RP_RESULT_WORK_TOTALS. Work that
 * overlaps counts in full, so GPU time can be more than the window.
 */
#ifndef RP_OPERATOR_TOTALS_H
#define RP_OPERATOR_TOTALS_H

#include "analysis/operators/operators.h"

/* The operators' calls of one category. Each sum comes with the GPU time of the calls that have it.
 */
typedef struct {
    double flops, bytes, realistic_ns;
    int64_t flops_ns, bytes_ns, roofline_ns;
    int64_t operator_ns; /* Of all the calls, */
    int64_t costed_ns;   /* of those that have FLOPs or bytes, */
    int64_t partial_ns;  /* and of those among them whose bytes are far too low. */
} rp_cost_total;

typedef struct {
    size_t launches[RP_CATEGORIES];
    int64_t gpu_ns;
    int64_t category_ns[RP_CATEGORIES];
    int64_t phase_ns[RP_PHASES][RP_CATEGORIES];
    /* The matrix products of the forward and backward passes, and their time at the peak. */
    double model_flops, model_peak_ns;
    double recompute_peak_ns;
    int64_t model_ns;                    /* Their GPU time, */
    int64_t with_flops_ns, with_peak_ns; /* and that of those with FLOPs, and with a peak too. */
} rp_time_total;

/* What an operator, a module or a range launched itself, and with all that it called. */
typedef struct {
    uint32_t name;
    size_t launches; /* With all that it called. */
    int64_t own_ns, inclusive_ns;
    int64_t phase_ns[RP_PHASES]; /* Of the inclusive time. */
    int64_t largest_ns;          /* For an operator: the time of its largest shape, */
    rp_category category;        /* and that shape's category. */
    size_t calls;                /* For an operator: those that launched work themselves. */
} rp_named_total;

typedef RP_VEC(rp_named_total) rp_named_totals;

typedef struct {
    size_t calls;
    int64_t gpu_ns;
} rp_shape_total;

/* A zeroed struct is empty. */
typedef struct {
    rp_time_total window, hot;   /* The second sums the hot steps. */
    RP_VEC(rp_time_total) steps; /* Only the first ones, since a sequence may repeat endlessly. */
    rp_cost_total costs[RP_CATEGORIES];
    int64_t precision_ns[RP_CATEGORIES][RP_PRECISIONS];
    int64_t inferred_ns;    /* Of work that has the operator of its twin. */
    int64_t unlaunched_ns;  /* Of work with no recorded call. */
    int64_t replayed_ns;    /* Of the work of graphs that has no operator of its own. */
    rp_shape_total *shapes; /* By shape. */
    /* The most own time first for operators, and the most inclusive time for the rest. */
    rp_named_totals operators, origins, modules, module_classes, ranges;
    rp_intern class_names; /* The names of `module_classes`. */
    size_t devices;        /* How many compute in the hot steps, or with no steps at all. */
} rp_work_totals;

/* `totals` starts zeroed. Deinit it after a failure too. */
rp_error *rp_work_totals_init(rp_work_totals *totals, const rp_work_analysis *work,
                              const rp_window *window, const rp_options *options);
void rp_work_totals_deinit(rp_work_totals *totals);

/*
 * Model FLOPs utilisation, from 0 to 100, of `devices` GPUs over a time. It is NaN unless nine
 * tenths of the matrix products' time have FLOPs and a peak.
 */
double rp_model_utilisation(const rp_time_total *total, double duration_ns, size_t devices);

/* The FLOPs that it counts; NaN unless nine tenths of that time have them. */
double rp_model_flops(const rp_time_total *total);

#endif
