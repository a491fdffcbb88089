/* A checked command line, as a question for the workspace and a place for the answer. */
#ifndef RP_COMMAND_H
#define RP_COMMAND_H

#include "cli/flags.h"
#include "report/render/render.h"
#include "workspace/workspace.h"

typedef struct {
    const char *path; /* NULL for a question about a chip alone. */
    rp_nodes nodes;
    rp_inquiry inquiry;
    rp_page_style style; /* But for what the terminal decides. */
    bool json;
    const char *output_path, *tables_folder, *counter_table_path; /* Each may be NULL. */
    bool strict, quiet, verbose;
    const char *flag_without_effect;
    rp_arena arena;
} rp_invocation;

/* `invocation` starts zeroed, and borrows from `arguments`. Deinit it after a failure too. */
rp_error *rp_invocation_init(rp_invocation *invocation, const rp_arguments *arguments);
void rp_invocation_deinit(rp_invocation *invocation);

#endif
