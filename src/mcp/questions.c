/* The tools that ask one capture one question. */
#include "mcp/tools.h"

#define DISPATCH_LIST "0.2"

rp_error *rp_tool_take(rp_tool_call *call, const rp_workspace **workspace)
{
    return rp_tool_take_path(call, rp_tool_text(call, RP_OPT_path), workspace);
}

/* The whole report, which is at hand unless a part of the capture is chosen. */
static rp_error *ask_overview(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    const char *table = rp_tool_text(call, RP_OPT_table);
    RP_TRY(rp_tool_take(call, &workspace));
    if (table && rp_equal(table, DISPATCH_LIST)) { /* The report has only its start. */
        call->inquiry.question = RP_ASK_STATS;
    } else if (workspace->loaded && !rp_arguments_change_report(&call->arguments)) {
        call->excerpt.report = &workspace->loaded->overview;
        return NULL;
    }
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

/* For a question that only a held capture answers. */
static rp_error *take_held(rp_tool_call *call, const rp_workspace **workspace)
{
    RP_TRY(rp_tool_take(call, workspace));
    if ((*workspace)->loaded)
        return NULL;
    RP_TRY(rp_workspace_ask(*workspace, &call->inquiry, &call->report));
    return rp_bad_input("%s cannot be analysed; open tells what is wrong with it",
                        (*workspace)->input.path);
}

rp_error *rp_tool_summary(rp_tool_call *call)
{
    static const char *const shown[] = {
        "cases",          "ranks",         "ranks.each",   "breakdown",
        "utilisation",    "idle",          "overview",     "categories",
        "phases",         "gpu_operators", "top_kernels",  "0.1",
        "roofline.flops", "code.summary",  "code.kernels", NULL};
    RP_TRY(ask_overview(call));
    for (const char *const *id = shown; *id; id++) /* With none of those, it has few tables. */
        if (rp_has_table(call->excerpt.report, *id))
            call->excerpt.shown = shown;
    return NULL;
}

rp_error *rp_tool_findings(rp_tool_call *call)
{
    static const char *block = RP_FINDINGS_BLOCK;
    call->inquiry.options.blocks = (rp_strings){&block, 1, 1};
    call->excerpt.has_findings = true;
    return ask_overview(call);
}

/* Where there are counters, their ranking is the one whose numbers select kernels. */
rp_error *rp_tool_kernels(rp_tool_call *call)
{
    static const char *const rankings[][2] = {{"0.1"}, {"top_kernels"}, {"code.kernels"}};
    static const char *const named[] = {"0", "kernels", "code.kernels", NULL};
    size_t place = 0;
    RP_TRY(ask_overview(call));
    while (place + 1 < RP_COUNT(rankings) && !rp_has_table(call->excerpt.report, *rankings[place]))
        place++;
    call->excerpt.shown = rankings[place];
    call->excerpt.named = named;
    return NULL;
}

rp_error *rp_tool_metrics(rp_tool_call *call)
{
    static const char *const lists[] = {"0", NULL};
    const rp_workspace *workspace = NULL;
    static const char *speed_of_light = "2";
    if (!call->inquiry.options.blocks.count)
        call->inquiry.options.blocks = (rp_strings){&speed_of_light, 1, 1};
    call->excerpt.passed_over = lists;
    RP_TRY(rp_tool_take(call, &workspace));
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

rp_error *rp_tool_explain(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    rp_options *options = &call->inquiry.options;
    options->arch = rp_tool_text(call, RP_OPT_arch);
    if (rp_tool_text(call, RP_OPT_path) && options->arch)
        return rp_bad_usage("give path or arch; a capture names its own chip");
    if (!rp_tool_text(call, RP_OPT_path) && !rp_filter_is_empty(&options->filter))
        return rp_bad_usage("kernel, shape and dispatch choose from a capture; give its path");
    RP_TRY(rp_tool_text(call, RP_OPT_path) ? rp_tool_take(call, &workspace) : NULL);
    call->inquiry.question = RP_ASK_EXPLANATION;
    options->blocks = call->arguments.values[RP_OPT_metric];
    options->blocks_by_name = true;
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

rp_error *rp_tool_timeline(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    RP_TRY(take_held(call, &workspace));
    if (rp_capture_has(&workspace->loaded->capture, RP_HAS_RUN) &&
        !workspace->loaded->lanes.list.count)
        return rp_bad_usage("%s has no kernels, copies, calls or ranges with start times; summary "
                            "tells what it has",
                            workspace->input.path);
    rp_warnings_append(&call->report.warnings, &workspace->loaded->capture.warnings);
    return rp_workspace_view(workspace, rp_arguments_viewport(&call->arguments), &call->report);
}

rp_error *rp_tool_whatif(rp_tool_call *call)
{
    static const char *const shown[] = {
        "whatif", "whatif_edits", "whatif_fixes", "path", "path_basis", "path_kernels", NULL};
    const rp_workspace *workspace = NULL;
    call->inquiry.question = RP_ASK_WHATIF;
    call->excerpt.shown = shown;
    RP_TRY(rp_tool_take(call, &workspace));
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

rp_error *rp_tool_hot_instructions(rp_tool_call *call)
{
    static const char *const shown[] = {"code.instructions", "code.lines", NULL};
    static const char *const lists[] = {"0", NULL};
    const rp_workspace *workspace = NULL;
    RP_TRY(take_held(call, &workspace));
    if (!rp_has_table(&workspace->loaded->overview, "code.summary"))
        return rp_bad_usage("%s has no thread trace and no PC samples; on an AMD GPU, `ridgepoint "
                            "profile` records them with --att or --pc-sampling",
                            workspace->input.path);
    static const char *block = RP_CODE_BLOCK;
    call->inquiry.options.blocks = (rp_strings){&block, 1, 1};
    if (!call->inquiry.options.code_rows)
        call->inquiry.options.code_rows = SIZE_MAX;
    call->excerpt.shown = shown;
    call->excerpt.passed_over = lists;
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

rp_error *rp_tool_query(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    call->inquiry.question = RP_ASK_QUERY;
    call->inquiry.sql = rp_tool_text(call, RP_OPT_sql);
    call->inquiry.page = (rp_page){call->offset, call->limit};
    call->inquiry.cancel_check = call->inquiry.progress;
    call->excerpt.is_page = true;
    RP_TRY(rp_tool_take(call, &workspace));
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}
