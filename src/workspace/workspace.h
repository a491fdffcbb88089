/* An open capture, and the requests that front ends make of it. */
#ifndef RP_WORKSPACE_H
#define RP_WORKSPACE_H

#include "analysis/options.h"
#include "capture/suite.h"
#include "import/import.h"
#include "import/suite/suite.h"
#include "io/sink.h"
#include "report/report.h"

struct rp_workspace {
    rp_input input;
    bool is_folder;           /* Of cases or of ranks. `input` then lists the files of them all. */
    rp_rank_rule rank_rule;   /* By which that folder was read. */
    struct rp_loaded *loaded; /* What rp_workspace_load read, or NULL. */
    _Atomic size_t borrowers; /* Each calls rp_workspace_free too, and the last call frees it. */
};

typedef enum {
    RP_ASK_PANELS,
    RP_ASK_SUMMARY, /* Fills the answer's summary. The report gets only inputs and warnings. */
    RP_ASK_STATS,   /* Kernels and dispatches alone, which needs no chip. */
    RP_ASK_SYSTEM,
    RP_ASK_INFO,
    RP_ASK_QUERY,
    RP_ASK_WHATIF,
    RP_ASK_NODES,
    RP_ASK_AVAILABLE_METRICS,
    RP_ASK_EXPLANATION, /* From here on, the workspace may be NULL. */
    RP_ASK_METRICS,
    RP_ASK_BLOCKS,
} rp_question;

/* Takes a table a part at a time, so that its length costs no memory. It may clear `*more`. */
typedef struct {
    rp_error *(*take)(void *context, const rp_table *part, bool is_first, bool *more);
    void *context;
} rp_row_stream;

/* Receives the capture that the SQL tables are views of. */
typedef struct {
    rp_error *(*take)(void *context, const rp_capture *capture, const rp_options *options);
    void *context;
} rp_table_taker;

/* One cell of a metric's row. Its text lasts for the call that takes it. */
typedef struct {
    const char *kernel; /* NULL for all selected dispatches. */
    const char *id, *key, *name, *unit;
    const char *statistic; /* The column's key. */
    double value;
    bool is_main; /* It is the main value of a metric that is not for one channel. */
} rp_metric_value;

typedef struct {
    rp_error *(*take)(void *context, const rp_metric_value *value);
    void *context;
    bool by_kernel; /* The values of each kernel follow those of all dispatches. */
} rp_value_stream;

/* A stretch of rows. A `count` of 0 is all of them. */
typedef struct {
    size_t first, count;
} rp_page;

/* What is asked. A front end fills it from the table of options. */
typedef struct {
    rp_question question;
    bool across_devices;
    bool with_fingerprint;    /* It takes a second read of every file. */
    bool allows_large_values; /* The SQL is the user's own, so its values have no size limit. */
    rp_options options;
    /* The choices that the workspace was opened with, for the commands in findings. */
    rp_choices nodes;
    const char *sql;
    rp_page page; /* Of the rows of `sql`. `total_rows` counts one past it, if there are more. */
    rp_progress progress;
    rp_progress cancel_check; /* If set, SQL calls it often, and its values have a size limit. */
    double query_seconds;     /* With `cancel_check`, SQL is stopped after so long; 0 for never. */
} rp_inquiry;

/* The part that a capture plays in its report. */
typedef enum {
    RP_ALONE,
    RP_CASE,         /* The caller adds the table of all cases. */
    RP_BASELINE_RUN, /* Its kernels are judged even if findings are not wanted. */
    RP_RANK,         /* Its summary has the duration of each collective. */
} rp_capture_role;

/* Where an answer goes. All but the report may be left zeroed. */
typedef struct {
    rp_report *report;
    rp_row_stream rows;     /* Gets the rows of `sql` in place of the report. */
    rp_table_taker tables;  /* RP_ASK_QUERY calls it in place of running any `sql`. */
    rp_value_stream values; /* RP_ASK_SUMMARY gives it the metrics. */
    rp_db *store;           /* The analysis database, to which the panels are added. */
    rp_sink *counter_table; /* Gets the selected dispatches with all their counters, as CSV. */

    /* A report on several captures collects from each. */
    rp_capture_role role;
    rp_summary *summary;
    bool summarises_code;               /* The summary also gets the cost of each instruction. */
    rp_suite *suite;                    /* Gets the facts of the machine. */
    struct rp_finding_set *finding_set; /* Gets the findings, which the caller then ranks. */
} rp_answer;

rp_error *rp_workspace_open_capture(const char *path, const rp_choices *nodes,
                                    rp_workspace **workspace);

/* folder.c: the same, but a folder of ranks or of cases opens too, as it does for `analyze`. */
rp_error *rp_workspace_open_any(const char *path, const rp_choices *nodes, rp_rank_rule rank_rule,
                                rp_workspace **workspace);

/* RP_AUTO's function for a workspace. */
void rp_workspace_close(rp_workspace **workspace);

/* The report starts zeroed. Deinit it after a failure too. */
rp_error *rp_workspace_answer(const rp_workspace *workspace, const rp_inquiry *inquiry,
                              const rp_answer *answer);

static inline rp_error *rp_workspace_ask(const rp_workspace *workspace, const rp_inquiry *inquiry,
                                         rp_report *report)
{
    return rp_workspace_answer(workspace, inquiry, &(rp_answer){.report = report});
}

/* An error if writing to `path` would change the capture or its folder. */
rp_error *rp_workspace_guard(const rp_workspace *workspace, const char *path);

/* finder.c: appends the capture at `path`, or those under it. They borrow `path`. */
rp_error *rp_list_captures(const char *path, rp_arena *arena, rp_files *captures);

/* finder.c: whether a folder is one capture, or has little in it but one. */
rp_error *rp_folder_is_one_capture(const rp_file *folder, bool *is);

/* finder.c: whether a folder holds the ranks of a job, or more captures than anything else. */
rp_error *rp_folder_is_of_cases(const rp_file *folder, bool *is);

/* check_rules.c: an error unless a catalog's roofline, measures and rules compile for the chip. */
rp_error *rp_check_rules(const struct rp_catalog_file *files, const char *arch);

/* counter_table.c: one wide table, which reads back as a pmc_perf.csv. */
rp_error *rp_write_counter_table(const rp_selection *selection, rp_sink *sink);

#endif
