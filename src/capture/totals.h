/* Time spent in groups of dispatches. */
#ifndef RP_TOTALS_H
#define RP_TOTALS_H

#include "capture/dispatches.h"

/* Times are NaN where no dispatch of the group has a duration. */
typedef struct {
    uint32_t launch; /* Of the group's first dispatch. */
    uint32_t group;
    size_t count, selected_count;
    double sum_ns, mean_ns, median_ns, min_ns, max_ns;
    double fast_ns, slow_ns; /* The medians of two separate clusters of times; else NaN. */
} rp_total;

typedef struct {
    RP_VEC(rp_total) ranked; /* By falling sum, then by kernel name. */
    uint32_t *rank_of_launch;
} rp_totals;

typedef enum { RP_BY_KERNEL, RP_BY_SHAPE } rp_grouping;

/* Ranks the groups that `rows` of `dispatches` fall into. */
rp_error *rp_totals_init(rp_totals *totals, const rp_dispatches *dispatches, const rp_u32s *rows,
                         rp_grouping grouping);
void rp_totals_deinit(rp_totals *totals);

#endif
