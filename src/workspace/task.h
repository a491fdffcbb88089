/* One request on one capture while it is answered, and the steps that answer it. */
#ifndef RP_TASK_H
#define RP_TASK_H

#include "analysis/findings/findings.h"
#include "analysis/timeline/results.h"
#include "workspace/loaded.h"

typedef struct {
    const rp_input *input;
    const rp_loaded *loaded; /* Or NULL. */
    rp_inquiry inquiry;
    rp_answer answer; /* Its summary and its finding set are never NULL. */
    rp_report *report;
    const rp_facts *system;
    const char *system_path;
    /* Once the capture is read, this points at the loaded one or at `own`. */
    const rp_capture *capture;
    rp_capture own;
    rp_selection selection;    /* Zeroed until rp_task_select. */
    rp_options metric_options; /* The inquiry's, with only the blocks that are for the panels. */
    rp_metric_set set;
    rp_kernel_view view;
    rp_rulebook book;
    rp_facts borrowed_ceilings;
    rp_capture graph_capture;
    rp_buf rules;
    rp_timeline_analysis analysis; /* Its results are shared by the analyses of a run. */
    unsigned results;              /* Those that the report will draw, to be computed at once. */
    unsigned contents;             /* The rp_content of the capture that bear on this request. */
    bool is_one_run;               /* False for the files of separate runs. */
    bool draws;               /* The analysis that is running adds tables, not only findings. */
    rp_strings metric_blocks; /* What -b names of the panels. */
    bool names_metrics;       /* One of those is more than the findings. */
    size_t judged; /* How many captures the finding set had before this one's dispatches. */
    bool has_summarised_code;
} rp_task_state;

/* Whether the request is about a run or its slices. If not, it is about metrics or code alone. */
static inline bool rp_task_has_records(const rp_task_state *task)
{
    return task->contents & (RP_HAS_RUN | RP_HAS_SLICES);
}

/* questions.c: reads the capture, as far as the question needs it, and answers. */
rp_error *rp_task_answer(rp_task_state *task);

/* questions.c: reads the capture unless that is done, with these counters or, for NULL, all. */
rp_error *rp_task_read(rp_task_state *task, const rp_intern *counters);

/* run.c: selects, warns of what the record lacks, and fills the summary. Then `analysis` is ready.
 */
rp_error *rp_task_prepare_run(rp_task_state *task);

/* The analyses of the registry that need more than a timeline's results. */
rp_error *rp_task_judge_run(rp_task_state *task);
rp_error *rp_task_add_counters(rp_task_state *task);
rp_error *rp_task_add_case(rp_task_state *task);
rp_error *rp_task_add_compile_facts(rp_task_state *task);
rp_error *rp_task_add_panels(rp_task_state *task);
rp_error *rp_task_add_instructions(rp_task_state *task);

/* panels.c: the questions about metrics that are not reports. */
rp_error *rp_task_describe_passes(rp_task_state *task);
rp_error *rp_task_explain(rp_task_state *task);
rp_error *rp_task_list_metrics(rp_task_state *task);

/*
 * panels.c: reads the capture and applies the filter, unless those are done. With `values` it reads
 * the counters that the compiled metrics need.
 */
rp_error *rp_task_select(rp_task_state *task, bool values);

/* settings.c: reads the files that the options name, and gives them the ceilings. */
rp_error *rp_task_read_settings(rp_task_state *task);

/* operators.c: answers `explain` about operators. */
rp_error *rp_task_explain_operators(rp_task_state *task);

/* settings.c: adds the flags that make `ridgepoint explain` see what this task sees. */
void rp_task_spell_flags(const rp_task_state *task, rp_buf *out);

/* values.c: reads the capture, and gives its metrics to the inquiry's stream. */
rp_error *rp_task_give_values(rp_task_state *task);

/* The selected dispatches of one kernel. */
typedef struct {
    size_t rank;
    const char *name;
    const uint32_t *positions; /* In the selection. */
    size_t count;
    const double *by_node;
} rp_kernel_part;

typedef rp_error *rp_kernel_values(void *context, const rp_kernel_part *part);

/* values.c: evaluates a bound set for one kernel after another. */
rp_error *rp_each_kernel_values(const rp_metric_set *set, rp_kernel_values *take, void *context);

/* store.c: adds the evaluated panels to the inquiry's database. */
rp_error *rp_task_store(rp_task_state *task);

/* code.c: for a query, adds the instructions of the parts that are not read with the capture. */
rp_error *rp_task_lend_code(rp_task_state *task, rp_code *code);

/* store_samples.c: comes after rp_task_store. */
struct rp_instruction_costs;
rp_error *rp_task_store_samples(rp_task_state *task, const struct rp_instruction_costs *costs);

#endif
