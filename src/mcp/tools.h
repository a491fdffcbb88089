/* The tools. Each turns its arguments into a question for the workspace, and pages the report. */
#ifndef RP_MCP_TOOLS_H
#define RP_MCP_TOOLS_H

#include "io/json_document.h"
#include "workspace/capture_cache.h"
#include "workspace/request.h"

typedef struct rp_tool_call rp_tool_call;

typedef struct {
    const char *name, *title, *about;
    rp_command command; /* The table of options gives its arguments under this. */
    const char *required[2];
    size_t limit; /* The default count of rows in an answer. */
    rp_error *(*answer)(rp_tool_call *call);
} rp_tool;

/* Which part of a report is the answer. */
typedef struct {
    const rp_report *report;
    const char *const *shown;       /* NULL-ended ids of tables or sections; NULL for all. */
    const char *const *named;       /* Likewise, those that other_tables may name. */
    const char *const *passed_over; /* Likewise, those that are neither shown nor named. */
    bool has_findings;              /* The answer is the findings, and has no table. */
    bool is_page; /* Its one table is that of an inquiry's `page`, and its rows need no ids. */
} rp_excerpt;

struct rp_tool_call {
    const rp_tool *tool;
    rp_capture_cache *cache;
    rp_arguments arguments;
    size_t offset, limit;
    rp_inquiry inquiry; /* With the options that the arguments give. */
    rp_report report;
    rp_excerpt excerpt; /* It refers to `report`, unless the tool changes that. */
};

/* tools.c */
const rp_tool *rp_tool_named(const char *name);
json_t *rp_new_tool_list(void);

/* tools.c: `arguments` is an object, or NULL. The answer is a JSON object. */
rp_error *rp_tool_run(const rp_tool *tool, json_t *arguments, rp_capture_cache *cache,
                      rp_progress progress, rp_buf *out);

/* Returns the argument's value, or NULL if it was not given. */
static inline const char *rp_tool_text(const rp_tool_call *call, rp_option_id id)
{
    return rp_argument(&call->arguments, id, NULL);
}

/* paths.c: fails unless the path, which need not exist, lies under a root once links are followed.
 */
rp_error *rp_tool_permit(const rp_tool_call *call, const char *path);

/* paths.c: checks the path, and everything under it, in the same way. */
rp_error *rp_tool_permit_all(const rp_tool_call *call, const char *path);

/* paths.c: checks the files that a capture uses. A capture that cannot be opened passes. */
rp_error *rp_tool_permit_capture(const rp_tool_call *call, const char *path);

/*
 * paths.c: reads a capture, unless the cache has it and its files have not changed. It may not be
 * loaded. `*workspace` is valid until it is taken again, or the cache has dropped it for others.
 */
rp_error *rp_tool_take_path(const rp_tool_call *call, const char *path,
                            const rp_workspace **workspace);

/* arguments.c */
json_t *rp_new_input_schema(const rp_tool *tool);
rp_error *rp_tool_read_arguments(const rp_tool *tool, json_t *given, rp_arguments *arguments);

/* arguments.c: what an option is called here, for rp_error_spell. */
void rp_spell_argument(rp_buf *out, const rp_option *option);

/* answer.c */
json_t *rp_new_output_schema(const rp_tool *tool);
rp_error *rp_put_answer(const rp_tool_call *call, rp_buf *out);

/* questions.c */
rp_error *rp_tool_take(rp_tool_call *call, const rp_workspace **workspace);
rp_error *rp_tool_summary(rp_tool_call *call);
rp_error *rp_tool_findings(rp_tool_call *call);
rp_error *rp_tool_kernels(rp_tool_call *call);
rp_error *rp_tool_metrics(rp_tool_call *call);
rp_error *rp_tool_explain(rp_tool_call *call);
rp_error *rp_tool_timeline(rp_tool_call *call);
rp_error *rp_tool_whatif(rp_tool_call *call);
rp_error *rp_tool_hot_instructions(rp_tool_call *call);
rp_error *rp_tool_query(rp_tool_call *call);

/* case_sets.c */
rp_error *rp_tool_open(rp_tool_call *call);
rp_error *rp_tool_compare(rp_tool_call *call);

#endif
