/*
 * The summary of one run: a few figures, and the time of each kernel, operator, copy and idle
 * cause. Comparisons, the tables across ranks and summary.json are made from summaries alone. Times
 * are nanoseconds, and a missing number is NaN.
 */
#ifndef RP_SUMMARY_H
#define RP_SUMMARY_H

#include "base/intern.h"
#include "base/warnings.h"

/* Figures describe the window, except the trace's length and the count of all allocations. */
typedef enum {
    RP_TRACE_NS,
    RP_WINDOW_NS,
    RP_KERNEL_COUNT,
    RP_KERNEL_NS,
    RP_BUSY_PCT, /* The mean over the GPUs that ran a kernel. */
    RP_STREAM_COUNT,
    RP_GPU_COUNT,
    RP_H2D_BYTES, /* These three are in the order of rp_copy_kind. */
    RP_D2H_BYTES,
    RP_D2D_BYTES,
    RP_COPY_NS,
    RP_FILL_BYTES,
    RP_ALLOCATIONS,
    RP_WINDOW_ALLOCATIONS,
    RP_OPERATOR_COUNT,
    RP_OPERATOR_NS,
    RP_SYNC_NS,
    RP_STEP_COUNT, /* Of PyTorch's steps, where they stand for the run. */
    RP_STEP_NS,    /* These three are means of the hot ones. */
    RP_STEP_KERNEL_NS,
    RP_STEP_WORK_NS,
    RP_CODE_WAVES, /* The traced waves, and the cost of all instructions. */
    RP_CODE_COST,

    /* Only a job has the rest. Its figures above are those of its typical rank. */
    RP_JOB_RANKS,
    RP_JOB_SKIPPED,
    RP_JOB_TYPICAL, /* These two are numbers of ranks. */
    RP_JOB_LATE,
    RP_JOB_LATE_NS, /* What the late rank costs. */
    RP_JOB_WAIT_NS, /* These two are spent in the collectives of the mean rank. */
    RP_JOB_TRANSFER_NS,
    RP_SLOWEST_WINDOW_NS, /* These three are the most of any rank. */
    RP_SLOWEST_KERNEL_NS,
    RP_SLOWEST_WORK_NS, /* Kernels and copies together. */
    RP_FIGURES,
} rp_figure;

typedef enum {
    RP_ITEM_FIGURE, /* Of a rank, or of instructions. */
    RP_ITEM_KERNEL, /* One launch shape. */
    RP_ITEM_OPERATOR,
    RP_ITEM_COPY,
    RP_ITEM_IDLE,
    RP_ITEM_METRIC,
    RP_ITEM_ALLOCATION, /* Its name is that of the operator that allocated. */
    RP_ITEM_CATEGORY,   /* The value of these three is GPU time. */
    RP_ITEM_GPU_OPERATOR,
    RP_ITEM_OPERATOR_SHAPE, /* The id is its sizes and its precision. */
    RP_ITEM_COLLECTIVE,     /* One GPU's launches of a kernel. The id is a hash of their grids. */
    RP_ITEM_DAMAGE,         /* The name is a warning's code, and the title its message. */
    RP_ITEM_CLASS,          /* From here on, the value is a cost of instructions. */
    RP_ITEM_STALL,
    RP_ITEM_LINE,
    RP_ITEM_INSTRUCTION,
    RP_ITEM_KINDS
} rp_item_kind;

/* The kinds that summary.json stores have a name. The others are NULL. */
extern const char *const rp_item_kind_names[RP_ITEM_KINDS];

/* Whether the kind's values are times that add up to a part of the window. */
static inline bool rp_item_is_time(rp_item_kind kind)
{
    return kind >= RP_ITEM_KERNEL && kind <= RP_ITEM_IDLE;
}

/* Two items are the same thing if their kind, name, shape and id are equal. */
typedef struct {
    rp_item_kind kind;
    const char *name;
    double grid, workgroup; /* A kernel's launch shape, in threads. */
    double count, value;    /* The value is the total time, unless the kind says otherwise. */
    const char *id, *title, *unit; /* Each may be NULL. */
} rp_item;

typedef RP_VEC(rp_item) rp_items;

typedef struct {
    double cold_ns;
    rp_doubles hot_ns;
} rp_times;

typedef struct {
    uint32_t number;
    const char *path;
} rp_rank;

/* The captures of one job, by rising number. */
typedef struct {
    RP_VEC(rp_rank) list;
    size_t others;        /* How many entries of their folder are left out. */
    const char *other;    /* The name of the first of those. */
    size_t world_size;    /* The ranks of the whole job, or 0 if no capture tells. */
    const char *conflict; /* Why a folder of ranks is not one job. The list is then empty. */
} rp_ranks;

/* Single records that a capture lacks, where the rest is whole. */
typedef struct {
    double records;  /* Those that were skipped, or have no time. */
    double launches; /* Launch calls with no kernel. Some are sound, as in a graph's capture. */
} rp_losses;

/* When memory runs out `failed` is set, and stays set. */
typedef struct {
    /* What the files beside a capture, or a stored report, tell of the run. */
    const char *name;
    const char *engine; /* What ran it, where a table of times says so. */
    const char *path;   /* Of its capture, or NULL. */
    rp_ranks ranks;     /* Where `path` is a job's folder. */
    rp_times profiled, unprofiled;
    bool is_version_1;        /* Of summary.json: its window ends with the last host range. */
    const char *rank_numbers; /* Of a job that was read, as in "0-3,5". */

    /* What its capture tells. rp_summary_write carries this part. */
    const char *failure; /* Why it is FAIL; NULL if it is OK. */
    const char *damage;  /* Why an unknown part of its capture is missing, or NULL. */
    rp_losses lost;      /* A job has the most of any rank. */
    size_t world_size;   /* The ranks of the job that it is, or is a part of; 0 if not known. */
    const char *gpu_model, *fingerprint;
    const char *code_path; /* The capture whose instructions are among the items, or NULL. */
    double figures[RP_FIGURES];
    rp_error_kind failure_kind; /* Of the error behind `failure`. */
    bool is_counter_run;
    bool has_items; /* The times were read, so an item that is not listed did not occur. */
    bool failed;    /* Memory ran out. This is not carried. */
    rp_items items;
    rp_doubles collective_ns; /* Each RP_ITEM_COLLECTIVE in turn has `count` durations here. */

    rp_intern texts;
} rp_summary;

/* A summary in which everything is missing. */
rp_summary rp_summary_empty(void);
void rp_summary_deinit(rp_summary *summary);

/* A copy of `text` that lives as long as the summary. NULL stays NULL. */
const char *rp_summary_keep(rp_summary *summary, const char *text);

/* Copies the item's text. */
void rp_summary_add(rp_summary *summary, rp_item item);

/* Takes the damage and the lost records from the warnings on its capture, from `first` on. */
rp_error *rp_summary_note_damage(rp_summary *summary, const rp_warnings *warnings, size_t first);

/* Appends the summary as bytes. They pass between processes of one build, and are never stored. */
void rp_summary_write(const rp_summary *summary, rp_buf *out);

/* Appends a summary that holds nothing but the error. */
void rp_summary_write_failure(rp_error_kind kind, const char *message, rp_buf *out);

/*
 * Takes the next summary off `bytes`, into an empty one whose text then points into them.
 * Deinit it after a failure too.
 */
rp_error *rp_summary_read(rp_str *bytes, rp_summary *summary);

#endif
