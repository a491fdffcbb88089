/*
 * The analyses that make up a report. One table, in registry.c, lists them in the report's order.
 * It tells what -b takes, what each analysis needs of a capture, and where a front end shows it.
 * docs/extending.md tells how to add one.
 */
#ifndef RP_REGISTRY_H
#define RP_REGISTRY_H

#include "workspace/task.h"

typedef struct {
    const char *section; /* The id of the section that its tables go into. */
    const char *title;   /* Of that section; NULL if the analysis adds the section itself. */
    unsigned needs;      /* It applies to a capture that has any of these rp_content. */
    const char *tables;  /* Their ids, between spaces, but for those that start with "SECTION.". */
    void (*draw)(const rp_timeline_analysis *analysis, rp_report *report);
    /* It runs in place of `draw`, for an analysis that can fail or needs more of the task. */
    rp_error *(*run)(rp_task_state *task);
    unsigned results;   /* The rp_timeline_result that `draw` reads. */
    bool has_findings;  /* It also runs if only findings are asked for. */
    bool is_of_catalog; /* -b names its tables as the chip's catalog does, and not by `section`. */
} rp_analysis;

/* Runs the analyses that apply to the task's capture, or those of them that -b names. */
rp_error *rp_run_analyses(rp_task_state *task);

/* Whether there is no -b, or it names the section or one of its tables. */
bool rp_wants_section(const rp_options *options, const char *section);

/* Whether the section, whose id has no case's prefix, is one of those on the timeline of a run. */
bool rp_is_section_of_run(const char *section);

/* Whether -b names the findings, the instructions or both, and nothing else. */
bool rp_wants_only_code(const rp_options *options);

/* Adds the table "blocks", with what -b takes for a capture that has these rp_content. */
void rp_section_analyses(unsigned contents, rp_report *report);

#endif
