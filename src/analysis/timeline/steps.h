/* The steps of a run: those that the program marks, or else a sequence of kernels that repeats. */
#ifndef RP_STEPS_H
#define RP_STEPS_H

#include "analysis/timeline/window.h"

#include <math.h>

typedef enum {
    RP_STEPS_BY_SEQUENCE,
    RP_STEPS_BY_PROFILER,  /* PyTorch's ProfilerStep#N. */
    RP_STEPS_BY_OPTIMIZER, /* A step ends with the optimizer's. */
    RP_STEPS_BY_RANGE,
    RP_STEPS_BY_MODULE, /* A step starts with a call of the model. */
} rp_step_source;

/*
 * A step ends when its host part and the GPU work that it launched have both ended, and the next
 * one starts there. Work belongs to the step in whose host part it was launched.
 */
typedef struct {
    int64_t start_ns, end_ns;
    int64_t host_start_ns, host_end_ns; /* Unknown for the steps of a sequence. */
    int64_t kernel_ns;
    uint32_t kernels;
    uint32_t number; /* The N of ProfilerStep#N, or else counted from 1. */
} rp_run_step;

typedef RP_VEC(rp_run_step) rp_step_list;

typedef struct {
    size_t count;
    double median_ns, min_ns, max_ns;
    double kernels, kernel_ns; /* The medians of a step, over all of its streams. */
} rp_step_group;

typedef struct {
    rp_step_list list;       /* In order of time. The cold steps come first, then the hot ones. */
    rp_step_group cold, hot; /* A lone step counts as hot. */
    rp_step_source source;
    uint32_t mark;         /* The slice of a range or module that marks them. */
    uint32_t first_family; /* Of the kernel that starts a sequence. */
    bool drifts;           /* Steps go on getting shorter. */
} rp_steps;

/* The place in `list` of the step of a kernel, copy or fill; or RP_NONE. O(log steps). */
uint32_t rp_step_of(const rp_steps *steps, const rp_capture *capture, const rp_span *work);

static inline bool rp_step_is_hot(const rp_steps *steps, uint32_t step)
{
    return step != RP_NONE && step >= steps->cold.count;
}

/* The time of all hot steps together, or NaN. */
static inline double rp_hot_duration_ns(const rp_steps *steps)
{
    return steps->list.count ? (double)(rp_vec_last(&steps->list)->end_ns -
                                        steps->list.at[steps->cold.count].start_ns)
                             : NAN;
}

/* step_marks.c: fills `list`, `source` and `mark` if the program marks its steps. */
rp_error *rp_find_marked_steps(const rp_window *window, const rp_options *options, rp_steps *steps);

#endif
