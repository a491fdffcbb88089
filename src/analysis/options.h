/* The options of an analysis. A zeroed struct has the defaults. All text is borrowed. */
#ifndef RP_OPTIONS_H
#define RP_OPTIONS_H

#include "base/facts.h"
#include "capture/selection.h"

/* What a point of a roofline is. The default is a launch shape where kernels have several. */
typedef enum { RP_POINTS_BY_DEFAULT, RP_POINTS_BY_KERNEL, RP_POINTS_BY_DISPATCH } rp_points_by;

typedef struct {
    rp_strings blocks;   /* Ids, aliases or keys of panels, tables and metrics; empty for all. */
    bool blocks_by_name; /* A block may also be a metric's name, or a part of one. */
    rp_filter filter;
    const char *normal_unit; /* NULL is "per_kernel". */
    bool mean;               /* Average the ratios of dispatches, where the default divides sums. */
    bool no_errata;
    const char *corrections;               /* The text of --specs-correction. */
    const char *arch;                      /* The chip, if no workload names one. */
    const struct rp_catalog_file *catalog; /* With --config-dir; NULL is the built-in one. */
    const char *catalog_path;

    /* The types and memory levels that a roofline shows; empty for those in use. */
    rp_strings data_types, levels;
    rp_points_by points_by;
    const char *ceilings_path; /* Another run, or its roofline.csv. */
    const rp_facts *ceilings;  /* The measured ceilings. The workspace sets them. */
    const char *rules_path;    /* The file of a user's own rules. */
    rp_str rules;              /* That file's text, which the workspace reads. */

    /* The length of each list of kernels, shapes or dispatches; 0 for the default. */
    size_t most_rows;
    int name_depth;     /* Levels of template arguments to keep in labels, plus one; 0 for all. */
    rp_strings renames; /* "PATTERN=LABEL" */

    /* The length of the tables of instructions; 0 for `most_rows`, SIZE_MAX for all. */
    size_t code_rows;

    const char *domain, *operators; /* Which ranges of a timeline are operators; NULL for any. */
    int64_t from_ns, to_ns; /* Its window, from the trace's start; 0 and 0 for the default. */

    const char *steps; /* A regular expression for the ranges that start steps, or NULL. */
    rp_strings peaks;  /* "bf16=650", "memory=4.2" or "gpu=MI300X". */
    const char *graph_capture_path;         /* The trace in which a graph was captured. */
    const struct rp_capture *graph_capture; /* Its content, which the workspace reads. */
    rp_strings work_scales, host_scales;    /* A what-if's edits, each "PATTERN=FACTOR". */
    rp_strings fixes;                       /* The rules whose remedies a what-if applies. */

    size_t threads;
    bool no_simd;
    bool with_waves_and_sources; /* A report on instructions also has the waves, and the source
                                    files. */
    bool code_by_address;        /* List the hot instructions by address, not by cost. */
} rp_options;

static inline const char *rp_normal_unit(const rp_options *options)
{
    return options->normal_unit ? options->normal_unit : "per_kernel";
}

/* -b takes these names beside those of the panels. */
#define RP_FINDINGS_BLOCK "findings"
#define RP_CODE_BLOCK "code"
#define RP_ALL_BLOCKS "all" /* It leaves `blocks` empty. */

/* Whether there is no -b, or it has this very name. */
static inline bool rp_wants_block(const rp_options *options, const char *name)
{
    RP_EACH (block, &options->blocks)
        if (rp_equal(*block, name))
            return true;
    return !options->blocks.count;
}

static inline bool rp_wants_findings(const rp_options *options)
{
    return rp_wants_block(options, RP_FINDINGS_BLOCK);
}

static inline bool rp_wants_findings_alone(const rp_options *options)
{
    return options->blocks.count == 1 && rp_wants_findings(options);
}

#endif
