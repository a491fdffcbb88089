/*
 * Records cases with nsys or rocprofv3, then times them without. It only writes files, laid out as
 * docs/runs.md says; a report is made from those.
 */
#ifndef RP_TRACE_H
#define RP_TRACE_H

#include "base/facts.h"

typedef struct {
    const char *name;
    rp_strings command, reference; /* The second may be empty. */
    rp_strings settings;           /* "NAME=value" */
    const char *timings;           /* The file of times that it writes itself, or NULL. */
    double tolerance, timeout_s;   /* NaN for those of the plan. */
} rp_trace_case;

typedef struct {
    RP_VEC(rp_trace_case) cases;
    int64_t iterations; /* 0 records, and does not time. */
    double timeout_s, tolerance;
    double delay_s, duration_s; /* 0 for none. */
    const char *capture_range;
    const char *profiler; /* A name or a path; NULL to find the one that fits. */
    bool is_nsys;
    rp_strings profiler_words; /* Borrowed. */
    const char *folder;
    void (*say)(const char *text); /* Hears what is being done, or is NULL. */
    rp_arena arena;
} rp_trace_plan;

void rp_trace_plan_deinit(rp_trace_plan *plan);

/* cases.c: a name that is safe as part of a file's. `what` is for the message. */
rp_error *rp_trace_check_name(const char *name, const char *what);

/* cases.c: the one case of a command line. `name` and `reference` may be NULL. */
rp_error *rp_trace_add_command(rp_trace_plan *plan, const char *name, const rp_strings *words,
                               const char *reference);

/* cases.c: the chosen cases of a YAML or JSON document. `path` is for messages. */
rp_error *rp_trace_add_cases(rp_trace_plan *plan, const char *path, rp_str text,
                             const rp_strings *selectors);

/* profiler.c: settles `profiler` and `is_nsys`, and checks that it can do what is asked. */
rp_error *rp_trace_find_profiler(rp_trace_plan *plan);

/* profiler.c: the words before a case's own, for a capture at `base`. */
rp_error *rp_trace_profiler_words(const rp_trace_plan *plan, const char *base, double timeout_s,
                                  rp_arena *arena, rp_strings *words);

/*
 * results.c: NULL if the texts are the same but for spacing, and numbers within the relative
 * tolerance. Else an error that names the first difference.
 */
rp_error *rp_results_compare(rp_str result, rp_str reference, double tolerance);

/* setting.c: the commit, the machine and the commands, named as in metadata.json. */
rp_error *rp_trace_describe(const rp_trace_plan *plan, rp_facts *facts);

/* record.c: a case that fails leaves its reason in a file, and the rest go on. */
rp_error *rp_trace_record(const rp_trace_plan *plan);

#endif
