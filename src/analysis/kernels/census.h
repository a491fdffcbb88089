/* The means of a gauge's inputs over the selected dispatches: by launch shape, by kernel, in all.
 */
#ifndef RP_CENSUS_H
#define RP_CENSUS_H

#include "analysis/kernels/gauge.h"
#include "analysis/metric_set.h"

enum { RP_MOST_SHAPES = 1000 }; /* Those with most time. It bounds the memory. */

typedef struct {
    const rp_total *total;
    uint32_t rank;   /* Its # on the page. */
    uint32_t parent; /* The group that it is a part of. */
} rp_cohort;

/* The groups are the shapes, then the kernels, each with the most time first; then all. */
typedef struct {
    const rp_capture *capture;
    rp_gauge *gauge;
    RP_VEC(rp_cohort) groups;
    size_t shape_count;
    rp_column *columns;      /* By input. */
    struct rp_running *sums; /* By input, then group. */
    uint32_t *group_of;      /* By position in the selection: the smallest that it is in. */
} rp_census;

/* `census` starts zeroed; `set` is bound, and `gauge` finished. Deinit after a failure too. */
rp_error *rp_census_take(rp_census *census, const rp_metric_set *set, rp_gauge *gauge);
void rp_census_deinit(rp_census *census);

static inline size_t rp_census_whole(const rp_census *census)
{
    return census->groups.count - 1;
}

/* Each gives all the gauge's inputs their values. */
void rp_census_load(const rp_census *census, size_t group);
void rp_census_load_dispatch(const rp_census *census, size_t position);

#endif
