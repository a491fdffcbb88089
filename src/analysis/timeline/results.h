/*
 * What the analyses of a timeline compute. Each result is computed when it is first needed, and
 * never changes afterwards. Tables, findings and the summary only read them.
 *
 * A comment on tallies lists the parts of their key. A name in a key is one of the window's.
 */
#ifndef RP_TIMELINE_RESULTS_H
#define RP_TIMELINE_RESULTS_H

#include "analysis/graph/gaps.h"
#include "analysis/graph/path.h"
#include "analysis/operators/communication.h"
#include "analysis/operators/memory.h"
#include "analysis/operators/totals.h"
#include "analysis/timeline/idle.h"
#include "analysis/timeline/occupancy.h"
#include "analysis/timeline/overlap.h"
#include "analysis/timeline/tally.h"
#include "capture/suite.h"

typedef struct {
    int64_t first_ns, last_ns, busy_ns;
    bool has_times;
} rp_stream_use;

/* The kernels of the window. A filter narrows the first five tallies, but not the run's others. */
typedef struct {
    rp_tallies selected;        /* Shape, place. The next four are sums of these. */
    rp_tallies families;        /* Family. */
    rp_tallies shapes;          /* Kernel, threads of the grid, threads of a workgroup. */
    rp_tallies launches;        /* Family, registers, threads, shared bytes, setting. */
    rp_tallies spills;          /* Family, registers, threads, local bytes. */
    rp_tallies streams;         /* Process, device, stream, place. */
    rp_tallies devices;         /* Device. */
    rp_intern settings;         /* What else bears on a launch's occupancy; see kernels.c. */
    rp_stream_use *stream_uses; /* By place. */
    size_t outside;             /* The kernels that are not in the window, and their time. */
    int64_t outside_ns;
} rp_kernel_totals;

typedef struct {
    rp_tallies nodes; /* Graph, node, position in the replay, family. */
    bool is_inferred; /* Some nodes have no id, and are known by their position. */
} rp_graph_totals;

/* Kernel time by the operator that launched it. */
typedef struct {
    rp_tallies operators; /* Operator, or RP_NONE. */
    rp_tallies kernels;   /* Operator, family. */
    size_t without_call;  /* How many kernels have no recorded call. */
} rp_attribution;

typedef struct {
    rp_tallies domains;    /* Domain. */
    rp_tallies operations; /* Domain, name. */
} rp_range_totals;

/* The copies and the host's calls of the window. */
typedef struct {
    rp_tallies copies, fills;      /* rp_copy_kind, the memory it is from, the memory it is to. */
    rp_tallies calls, allocations; /* Call. */
    rp_tallies allocation_sites;   /* Operator, or RP_NONE. Only device allocations count. */
    rp_tallies syncs;              /* The recorded type, call. */
    rp_tallies outside;            /* rp_phase, call. These are before or after the window. */
    size_t calls_by_kind[RP_CALL_GRAPH_LAUNCH + 1];
    double device_allocations[RP_NO_PHASE]; /* By phase; NaN if the trace has no calls. */
    double all_device_allocations;
} rp_host_totals;

/* Each names the member of rp_timeline_analysis that is in the same place. */
typedef enum {
    RP_RESULT_LABELS = 1 << 0,
    RP_RESULT_IDLE = 1 << 1,
    RP_RESULT_OVERLAP = 1 << 2,
    RP_RESULT_STEPS = 1 << 3,
    RP_RESULT_KERNELS = 1 << 4,
    RP_RESULT_LIMITS = 1 << 5,
    RP_RESULT_GRAPHS = 1 << 6,
    RP_RESULT_OPERATORS = 1 << 7,
    RP_RESULT_ATTRIBUTION = 1 << 8,
    RP_RESULT_RANGES = 1 << 9,
    RP_RESULT_HOST = 1 << 10,
    RP_RESULT_WORK = 1 << 16,          /* It brings RP_RESULT_STEPS with it, */
    RP_RESULT_WORK_TOTALS = 1 << 17,   /* and this brings both. */
    RP_RESULT_COMMUNICATION = 1 << 18, /* It brings RP_RESULT_WORK. */
    RP_RESULT_MEMORY = 1 << 19,
    RP_RESULT_RUN_GRAPH = 1 << 20, /* The next two bring it. */
    RP_RESULT_PATH = 1 << 21,      /* It brings RP_RESULT_STEPS too, and ties those to the graph. */
    RP_RESULT_GAPS = 1 << 22,
} rp_timeline_result;

/* Set the first three members, and zero the rest. */
typedef struct {
    const rp_capture *capture;
    const rp_options *options;
    const rp_selection *selection; /* It narrows the tables of kernels. NULL without a filter. */
    rp_window window;              /* Any call of rp_timeline_compute fills it. */
    unsigned computed;             /* A set of rp_timeline_result. */

    rp_intern labels; /* Of the kernels' families. */
    rp_device_uses uses;
    rp_overlaps overlaps;
    rp_steps steps;
    rp_kernel_totals kernels;
    rp_limits *limits; /* In the order of the timeline's devices. */
    rp_graph_totals graphs;
    rp_tallies operators; /* Operator. The time is the host's. */
    rp_attribution attribution;
    rp_range_totals ranges;
    rp_host_totals host;
    rp_work_analysis work;
    rp_work_totals work_totals;
    rp_communication communication;
    rp_memory_uses memory;
    rp_run_graph run_graph; /* With an obstacle, the rest stays empty. */
    int64_t replayed_ns;    /* The window in the replay with no change, which `path` is of. */
    rp_path_totals path;
    rp_gaps gaps;
} rp_timeline_analysis;

static inline bool rp_analysis_selects(const rp_timeline_analysis *analysis, const rp_span *kernel)
{
    return rp_is_selected(analysis->selection,
                          (size_t)(kernel - rp_dispatch(analysis->capture, 0)));
}

/*
 * Computes those of a set of rp_timeline_result that are still lacking. Those of a large trace are
 * computed side by side, so ask for all at once. After a failure, deinit.
 */
rp_error *rp_timeline_compute(rp_timeline_analysis *analysis, unsigned results);
void rp_timeline_analysis_deinit(rp_timeline_analysis *analysis);

/* What rp_timeline_compute calls. Each writes only its own result, and is in the file that draws
 * it. */
rp_error *rp_compute_steps(rp_timeline_analysis *analysis);
rp_error *rp_compute_kernels(rp_timeline_analysis *analysis);
rp_error *rp_compute_limits(rp_timeline_analysis *analysis);
rp_error *rp_compute_graphs(rp_timeline_analysis *analysis);
rp_error *rp_compute_operators(rp_timeline_analysis *analysis);
rp_error *rp_compute_attribution(rp_timeline_analysis *analysis);
rp_error *rp_compute_ranges(rp_timeline_analysis *analysis);
rp_error *rp_compute_host(rp_timeline_analysis *analysis);

/* In place of RP_RESULT_KERNELS: sums the selected launches, with the times that passes give. */
rp_error *rp_sum_launches(rp_timeline_analysis *analysis);

/* These are in graph/results.c. */
rp_error *rp_replay_unchanged(rp_timeline_analysis *analysis, rp_scenario *unchanged);
rp_error *rp_compute_gaps(rp_timeline_analysis *analysis);

/* Needs RP_RESULT_IDLE: the time that the mean GPU spent so; NaN if no GPU has a timed kernel. */
double rp_mean_use_ns(const rp_timeline_analysis *analysis, rp_use use);

/* Needs RP_RESULT_LIMITS. A device that the timeline does not describe has no `waves`. */
const rp_limits *rp_device_limits(const rp_timeline_analysis *analysis, int64_t device);

/* summary.c: fills the summary's figures and items. `suite`, unless NULL, gets the machine's facts.
 */
rp_error *rp_summarise_timeline(rp_timeline_analysis *analysis, rp_summary *summary,
                                rp_suite *suite);

/* operators/summary.c: adds the GPU time of each category, operator and shape, to be compared. */
rp_error *rp_summarise_work(rp_timeline_analysis *analysis, rp_summary *summary);

/* summary.c: the same as the first for launches from several runs, of which only the own times mean
 * anything. */
rp_error *rp_summarise_launches(const rp_selection *selection, rp_summary *summary,
                                rp_suite *suite);

#endif
