/* Which dispatches a user asked about, how they rank, and their values. */
#ifndef RP_SELECTION_H
#define RP_SELECTION_H

#include "capture/totals.h"

enum { RP_TORCH, RP_TRITON, RP_OPERATOR_KINDS };

/* Sets `*family` to that of the kernel which reports label as `text`, or to RP_NONE. */
typedef struct {
    rp_error *(*find)(const void *context, const rp_capture *capture, const char *text,
                      uint32_t *family);
    const void *context;
} rp_label_finder;

/* Selectors as they were typed. An empty list keeps everything. The vectors are borrowed. */
typedef struct {
    rp_strings gpus;
    rp_strings dispatches; /* An id, a range "3-5" or "3:5", or "> N". */
    rp_strings kernels;    /* A rank, an exact name, or a regular expression to search names for. */
    rp_strings shapes;     /* A rank. */
    rp_strings operators[RP_OPERATOR_KINDS]; /* A glob. */
    rp_label_finder labels;                  /* If it is set, `kernels` may be labels too. */
} rp_filter;

bool rp_filter_is_empty(const rp_filter *filter);

static inline bool rp_filter_has_operators(const rp_filter *filter)
{
    return filter->operators[RP_TORCH].count || filter->operators[RP_TRITON].count;
}

/* The dispatches that a filter chose. It borrows its capture. A zeroed struct is empty. */
typedef struct {
    const rp_capture *capture;
    size_t candidate_count; /* The dispatches that it chose from. */
    rp_u32s listed; /* Rows of the dispatches that GPU, dispatch and operator selectors keep. */
    rp_totals kernels, shapes; /* The rankings of `listed`. -k and --shape take their ranks. */
    rp_u32s rows;              /* The rows that -k and --shape keep too, in dispatch order. */
    bool *has_row;             /* By dispatch: whether it is in `rows`. */
    rp_operator_paths traced;  /* From a trace's ranges, once they are needed. */
    rp_passes passes;          /* The capture's, by position in `rows`. */
    rp_arena arena;
} rp_selection;

/* The part of a trace to select from. A zeroed struct is all of it. */
typedef struct {
    bool (*holds)(const void *window, const rp_span *dispatch);
    const void *window;
} rp_window_test;

/*
 * A selector that matches nothing is an error. Where the capture has metrics, only the launches
 * with counters can be selected, each as the dispatch of its first pass.
 */
rp_error *rp_selection_init(rp_selection *selection, const rp_capture *capture, rp_filter filter,
                            rp_window_test test);
void rp_selection_deinit(rp_selection *selection);

/* Whether the dispatch, or the same launch in another pass, is selected. NULL stands for all. */
static inline bool rp_is_selected(const rp_selection *selection, size_t row)
{
    const rp_launch *launches = selection ? selection->capture->counters.launches : NULL;
    return !selection || selection->has_row[row] ||
           (launches && launches[row].first != RP_NONE && selection->has_row[launches[row].first]);
}

/* operator_filter.c: fills `traced`, where the capture has calls and ranges. */
rp_error *rp_selection_trace_operators(rp_selection *selection);

/* operator_filter.c: drops from `listed` what the filter's operators did not launch. */
rp_error *rp_selection_keep_operators(rp_selection *selection, const rp_filter *filter);

static inline const rp_operator_paths *rp_selection_operators(const rp_selection *selection)
{
    return selection->traced.of_dispatch ? &selection->traced : &selection->capture->marked;
}

/* The rest is in columns.c. */

typedef enum {
    RP_GRID, /* In threads, as is the workgroup. */
    RP_WORKGROUP,
    RP_LDS_BYTES,
    RP_SCRATCH_BYTES,
    RP_ARCH_VGPRS,
    RP_ACCUM_VGPRS,
    RP_SGPRS,
    RP_LAUNCH_FIELDS,
} rp_launch_field;

/* What formulas and exports call each field. */
extern const char *const rp_launch_field_names[RP_LAUNCH_FIELDS];

/* NaN if it is missing. */
double rp_shape_field(const rp_shape *shape, size_t field);

/* Fills `passes`, which rp_column_get needs. No value is copied. */
rp_error *rp_selection_map_passes(rp_selection *selection);

/* Finds a launch field, "Duration", or a counter as rp_counter_column does. */
rp_column rp_column_named(const rp_capture *capture, const char *name, const char *level);

/* Copies values for `count` selected dispatches, NaN where missing. Safe from any thread. */
void rp_column_get(const rp_selection *selection, const rp_column *column, size_t first,
                   size_t count, double *out);

#endif
