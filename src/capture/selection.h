/* Which dispatches a user asked about. */
#ifndef RP_SELECTION_H
#define RP_SELECTION_H

#include "capture/totals.h"

enum { RP_TORCH, RP_TRITON, RP_OPERATOR_KINDS };

/* Selectors as they were typed. An empty list keeps everything. The vectors are borrowed. */
typedef struct {
    rp_strings gpus;
    rp_strings dispatches; /* An id, a range "3-5" or "3:5", or "> N". */
    rp_strings kernels;    /* A rank, an exact name, or a regular expression to search names for. */
    rp_strings shapes;     /* A rank. */
    rp_strings operators[RP_OPERATOR_KINDS]; /* A glob. */
} rp_filter;

/* A zeroed one is empty. */
typedef struct {
    rp_u32s listed; /* Rows of the dispatches that GPU, dispatch and operator selectors keep. */
    rp_totals kernels, shapes; /* Of `listed`. Their ranks are what the other selectors take. */
    rp_u32s rows;              /* What is left after those too, in dispatch order. */
} rp_selection;

bool rp_filter_is_empty(const rp_filter *filter);

static inline bool rp_filter_has_operators(const rp_filter *filter)
{
    return filter->operators[RP_TORCH].count || filter->operators[RP_TRITON].count;
}

/* operator_filter.c: `chosen` has a place for no operator, then one for each path. */
rp_error *rp_filter_choose_operators(const rp_filter *filter, const rp_intern *paths, bool *chosen);

/* A selector that matches nothing is an error. */
rp_error *rp_selection_init(rp_selection *selection, const rp_dispatches *dispatches,
                            const rp_filter *filter);
void rp_selection_deinit(rp_selection *selection);

#endif
