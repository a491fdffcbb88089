/* Each kind of capture comes before the rules in its own way. */
#ifndef RP_HEAR_H
#define RP_HEAR_H

#include "analysis/findings/docket.h"
#include "analysis/kernels/view.h"
#include "analysis/timeline/tally.h"

/* workload.c: compiles the rules into the view's gauge, before that is taken. */
rp_error *rp_rulebook_for_workload(rp_rulebook *book, rp_kernel_view *view);

/* workload.c: `explain_flags` choose the same dispatches in `ridgepoint explain`. */
rp_error *rp_hear_workload(rp_docket *docket, const rp_rulebook *book, rp_kernel_view *view,
                           const char *explain_flags, const char *case_name);

/* timeline.c: from what the survey's sections noted. */
rp_error *rp_hear_timeline(rp_docket *docket, const rp_survey *survey, const char *case_name);

#endif
