/* The tools that ask one capture one question. */
#include "mcp/tools.h"

#define DISPATCH_LIST "0.2"

rp_error *rp_tool_take(rp_tool_call *call, const rp_workspace **workspace)
{
    return rp_cache_take(call->cache, call->texts[RP_ARG_PATH], call->inquiry.progress, workspace);
}

/* The whole report, which is at hand unless a part of the capture is chosen. */
static rp_error *ask_overview(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    rp_options *options = &call->inquiry.options;
    const char *table = call->texts[RP_ARG_TABLE];
    RP_TRY(rp_tool_take(call, &workspace));
    if (table && rp_equal(table, DISPATCH_LIST)) { /* The report has only its start. */
        call->inquiry.question = RP_ASK_STATS;
    } else if (!options->to_ns && rp_filter_is_empty(&options->filter)) {
        call->excerpt.report = &workspace->held->overview;
        return NULL;
    }
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

rp_error *rp_tool_summary(rp_tool_call *call)
{
    static const char *const shown[] = {"breakdown", "utilisation",    "idle", "top_kernels",
                                        "0.1",       "roofline.flops", NULL};
    call->excerpt.shown = shown;
    return ask_overview(call);
}

rp_error *rp_tool_findings(rp_tool_call *call)
{
    RP_NEED(rp_vec_push(&call->blocks, RP_FINDINGS_BLOCK));
    call->inquiry.options.blocks = call->blocks;
    call->excerpt.has_findings = true;
    return ask_overview(call);
}

static bool has_section(const rp_report *report, const char *id)
{
    RP_EACH (section, &report->sections)
        if (rp_equal(section->id, id))
            return true;
    return false;
}

/* Where there are counters, their ranking is the one whose numbers select kernels. */
rp_error *rp_tool_kernels(rp_tool_call *call)
{
    static const char *const of_counters[] = {"0.1", NULL}, *const of_trace[] = {"top_kernels",
                                                                                 NULL};
    static const char *const sections[] = {"0", "kernels", NULL};
    RP_TRY(ask_overview(call));
    call->excerpt.shown = has_section(call->excerpt.report, "0") ? of_counters : of_trace;
    call->excerpt.named = sections;
    return NULL;
}

rp_error *rp_tool_metrics(rp_tool_call *call)
{
    static const char *const lists[] = {"0", NULL};
    const rp_workspace *workspace = NULL;
    RP_NEED(call->blocks.count || rp_vec_push(&call->blocks, "2"));
    call->inquiry.options.blocks = call->blocks;
    call->excerpt.passed_over = lists;
    RP_TRY(rp_tool_take(call, &workspace));
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

rp_error *rp_tool_explain(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    rp_options *options = &call->inquiry.options;
    if (call->texts[RP_ARG_PATH] && options->arch)
        return rp_bad_usage("give path or arch; a capture names its own chip");
    if (!call->texts[RP_ARG_PATH] && !rp_filter_is_empty(&options->filter))
        return rp_bad_usage("kernel, shape and dispatch choose from a capture; give its path");
    RP_TRY(call->texts[RP_ARG_PATH] ? rp_tool_take(call, &workspace) : NULL);
    call->inquiry.question = RP_ASK_EXPLANATION;
    options->blocks = (rp_strings){&call->texts[RP_ARG_METRIC], 1, 1};
    options->blocks_by_name = true;
    return rp_workspace_ask(workspace, &call->inquiry, &call->report);
}

static size_t count_or(const rp_tool_call *call, rp_arg arg, size_t fallback)
{
    return call->texts[arg] ? (size_t)call->numbers[arg] : fallback;
}

rp_error *rp_tool_timeline(rp_tool_call *call)
{
    enum { SLICES = 8, LANES = 8 };
    const rp_workspace *workspace = NULL;
    RP_TRY(rp_tool_take(call, &workspace));
    rp_warnings_append(&call->report.warnings, &workspace->held->timeline.warnings);
    return rp_workspace_view(workspace,
                             (rp_viewport){.from_ns = (int64_t)call->numbers[RP_ARG_FROM],
                                           .to_ns = (int64_t)call->numbers[RP_ARG_TO],
                                           .pixels = count_or(call, RP_ARG_SLICES, SLICES),
                                           .first_lane = count_or(call, RP_ARG_LANE, 0),
                                           .lane_count = count_or(call, RP_ARG_LANES, LANES)},
                             &call->report);
}
