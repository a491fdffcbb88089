/* What a launch must give up for one more workgroup on each SM or CU. */
#ifndef RP_BUDGET_H
#define RP_BUDGET_H

#include "analysis/timeline/occupancy.h"

/* NaN where nothing needs to change, or no change helps. */
typedef struct {
    double percent; /* The occupancy that it leads to. */
    double registers, shared_bytes;
    double threads; /* Where the workgroup's size is all that limits it. */
} rp_budget;

/* `now` is the occupancy of `demand`. */
rp_budget rp_budget_for_more(const rp_limits *limits, rp_demand demand, rp_occupancy now);

#endif
