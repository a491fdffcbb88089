/* One request in progress. */
#ifndef RP_TASK_H
#define RP_TASK_H

#include "analysis/findings/hear.h"
#include "workspace/held.h"

typedef struct {
    const rp_input *input;
    const rp_held *held; /* Or NULL. */
    rp_inquiry inquiry;
    rp_report *report;
    const rp_facts *system;
    const char *system_path;
    const rp_timeline *timeline; /* If set, the counters are taken from it, not from the input. */
    rp_metric_set set;
    rp_capture capture;
    rp_kernel_view view;
    rp_rulebook book;
    rp_facts borrowed_ceilings;
    rp_buf rules;
} rp_task_state;

/* panels.c: any question about counters, as of a workload. */
rp_error *rp_answer_from_counters(rp_task_state *task);

/* panels.c: reads the dispatches of all passes, with the counters that compiled metrics need, if
 * `values`. */
rp_error *rp_task_read_capture(rp_task_state *task, bool values);

/* panels.c: gives the inquiry's case the gist of the capture that was read. */
rp_error *rp_task_note_gist(rp_task_state *task);

/* settings.c: reads the files that the options name, and gives them the ceilings. */
rp_error *rp_task_read_settings(rp_task_state *task);

/* settings.c: adds the flags that make `ridgepoint explain` see what this task sees. */
void rp_task_spell_flags(const rp_task_state *task, rp_buf *out);

/* store.c: adds the evaluated panels to the inquiry's database. */
rp_error *rp_task_store(rp_task_state *task);

/* timeline.c */
rp_error *rp_answer_from_timeline(rp_task_state *task);

#endif
