/* An open capture, and the requests that front ends make of it. */
#ifndef RP_WORKSPACE_H
#define RP_WORKSPACE_H

#include "analysis/options.h"
#include "import/import.h"
#include "io/sink.h"
#include "report/report.h"

struct rp_workspace {
    rp_input input;
};

typedef enum {
    RP_ASK_PANELS,
    RP_ASK_STATS, /* Kernels and dispatches alone, which needs no chip. */
    RP_ASK_SYSTEM,
    RP_ASK_INFO,
    RP_ASK_QUERY,
    RP_ASK_NODES,
    RP_ASK_AVAILABLE_METRICS,
    RP_ASK_EXPLANATION, /* From here on, the workspace may be NULL. */
    RP_ASK_METRICS,
    RP_ASK_BLOCKS,
} rp_question;

typedef struct {
    rp_question question;
    rp_options options;
    const char *sql;
    bool across_devices;
    bool with_fingerprint; /* It takes a second read of every file. */
    rp_progress progress;
    rp_sink
        *counter_table; /* If set, gets the selected dispatches with all their counters as CSV. */
} rp_inquiry;

rp_error *rp_workspace_open_nodes(const char *path, const rp_nodes *nodes,
                                  rp_workspace **workspace);

/* `report` starts zeroed. Deinit it after a failure too. */
rp_error *rp_workspace_ask(const rp_workspace *workspace, const rp_inquiry *inquiry,
                           rp_report *report);

/* An error if writing to `path` would change the capture or its folder. */
rp_error *rp_workspace_guard(const rp_workspace *workspace, const char *path);

/* timeline.c */
rp_error *rp_answer_from_timeline(const rp_input *input, const rp_inquiry *inquiry,
                                  rp_report *report);

/* counter_table.c: one wide table, which reads back as a pmc_perf.csv. */
rp_error *rp_write_counter_table(const rp_capture *capture, rp_sink *sink);

#endif
