/* What a user asked of an analysis. Zeroed is the default. All text is borrowed. */
#ifndef RP_OPTIONS_H
#define RP_OPTIONS_H

#include "capture/selection.h"

typedef struct {
    rp_strings blocks;   /* Ids, aliases or keys of panels, tables and metrics; empty for all. */
    bool blocks_by_name; /* A block may also be a metric's name, or a part of one. */
    rp_filter filter;
    const char *normal_unit; /* NULL is "per_kernel". */
    bool mean;               /* Average the ratios of dispatches, where the default divides sums. */
    bool no_errata;
    const char *corrections; /* Of --specs-correction. */
    const char *arch;        /* Where there is no workload to name it. */

    size_t most_rows;   /* Of the lists of kernels, shapes and dispatches; 0 for the default. */
    int name_depth;     /* Levels of template arguments to keep in labels, plus one; 0 for all. */
    rp_strings renames; /* "PATTERN=LABEL" */

    const char *domain, *operators; /* Which ranges of a timeline are operators; NULL for any. */
    int64_t from_ns, to_ns; /* Its window, from the trace's start; 0 and 0 for the default. */

    size_t threads;
    bool no_simd;
} rp_options;

static inline const char *rp_normal_unit(const rp_options *options)
{
    return options->normal_unit ? options->normal_unit : "per_kernel";
}

#endif
