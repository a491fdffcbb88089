/* The table of tools. The names of tools and of their arguments never change. */
#include "mcp/tools.h"

static const rp_tool tools[] = {
    {"open",
     "Open a capture",
     "With no path, or a folder that holds some, lists the captures. With a capture, tells its "
     "format, what it holds, which metric panels it can fill, and what is wrong with it. A capture "
     "is a "
     "workload (counters of an AMD GPU), a trace (Nsight Systems, rocprof, PyTorch), a thread "
     "trace or PC samples. The other tools open one by themselves, and read it again when its "
     "files change.",
     RP_TOOL_OPEN,
     {0},
     20,
     rp_tool_open},
    {"summary",
     "Where the time went",
     "The main tables of a capture: of a trace, its step, the GPU time by category and operator, "
     "why the GPU was idle and the top kernels; of a workload, the top kernels and their place on "
     "the roofline. other_tables names "
     "all the rest of the report, and `table` gives any of them.",
     RP_TOOL_SUMMARY,
     {"path"},
     6,
     rp_tool_summary},
    {"findings",
     "What to fix",
     "What makes the run slow, each with its cause, evidence and advice. Start here. They rank by "
     "estimate_pct, the likely gain; gains overlap, so they do not add up. Give a key of the "
     "evidence to explain, with the shape that its `explain` command names.",
     RP_TOOL_FINDINGS,
     {"path"},
     5,
     rp_tool_findings},
    {"kernels",
     "Rank the kernels",
     "Kernels by total time, with count, sum and mean in ns. `index` is what `kernel` takes in "
     "other tools. other_tables names the lists by launch shape and by dispatch, or of occupancy "
     "and spills.",
     RP_TOOL_KERNELS,
     {"path"},
     10,
     rp_tool_kernels},
    {"metrics",
     "Hardware metrics",
     "Metrics from the counters of an AMD GPU, with rocprof-compute's ids, averaged over the "
     "chosen dispatches. Choose a kernel or a shape, since an average over unlike kernels says "
     "little. With no blocks it gives the speed-of-light panel, whose `pop` is percent of peak. A "
     "null value has its reason in `note`.",
     RP_TOOL_METRICS,
     {"path"},
     40,
     rp_tool_metrics},
    {"explain",
     "Explain a metric",
     "A metric's meaning, formula, terms, counters and errata. With a path, also their values and "
     "the pass that recorded each.",
     RP_TOOL_EXPLAIN,
     {"metric"},
     20,
     rp_tool_explain},
    {"timeline",
     "Look at a stretch of a trace",
     "What ran when. Lanes are each GPU's streams, then each thread's ranges and calls. A span is "
     "one record; or where several start in one slice, a run of them with their count and how "
     "busy it is. Narrow from_ns and to_ns until single records show. Times count from the "
     "trace's start.",
     RP_TOOL_TIMELINE,
     {"path"},
     50,
     rp_tool_timeline},
    {"whatif",
     "Predict a change to a run",
     "Replays a trace with the time of some GPU work or host code multiplied, or with the "
     "remedies of findings applied. It gives the new "
     "length of the window and of a steady step in ns, and the new critical path. Use it to see "
     "what a change would be worth before making it. With no change, it gives today's path.",
     RP_TOOL_WHATIF,
     {"path"},
     10,
     rp_tool_whatif},
    {"hot_instructions",
     "Where waves spent their time",
     "Of a thread trace or PC samples, the instructions and source lines that cost most, in "
     "cycles or samples. `exposed` cycles are those in which no other wave of the SIMD issued. "
     "other_tables names the stall reasons, loops, what each wait is for, and code.listing, which "
     "has the instructions in the program's order.",
     RP_TOOL_HOT_INSTRUCTIONS,
     {"path"},
     10,
     rp_tool_hot_instructions},
    {"compare",
     "Compare two runs",
     "Of two workloads, the change of each kernel's time and its causes, and with blocks that of "
     "each metric. Of traces, reports of `ridgepoint trace` or runtimes.csv files, a verdict for "
     "each case and what moved. Of thread traces or PC samples, the instructions that changed. A "
     "gain is proven only by a verdict whose `timing` says unprofiled.",
     RP_TOOL_COMPARE,
     {"base", "new"},
     10,
     rp_tool_compare},
    {"query",
     "Read-only SQL",
     "One SQLite statement over the tables devices, kernels, dispatches, counters, copies, calls, "
     "ranges, series, samples, instructions, waves, occupancy, sources, waits, compile_facts, "
     "slices, tracks, args, edges, memory, operators, instances and collectives; a table that the "
     "capture "
     "lacks is empty. PRAGMA table_info(NAME) lists the columns of one. start_ns and end_ns are "
     "on the capture's own clock.",
     RP_TOOL_QUERY,
     {"path", "sql"},
     20,
     rp_tool_query},
};

const rp_tool *rp_tool_named(const char *name)
{
    for (size_t i = 0; i < RP_COUNT(tools); i++)
        if (rp_equal(tools[i].name, name))
            return &tools[i];
    return NULL;
}

json_t *rp_new_tool_list(void)
{
    json_t *list = json_array();
    for (const rp_tool *tool = tools; tool < tools + RP_COUNT(tools); tool++)
        rp_json_append(&list, json_pack("{ss ss ss so so s{sb sb sb sb}}", "name", tool->name,
                                        "title", tool->title, "description", tool->about,
                                        "inputSchema", rp_new_input_schema(tool), "outputSchema",
                                        rp_new_output_schema(tool), "annotations", "readOnlyHint",
                                        true, "destructiveHint", false, "idempotentHint", true,
                                        "openWorldHint", false));
    return list;
}

static void call_deinit(rp_tool_call *call)
{
    rp_report_deinit(&call->report);
    rp_arguments_deinit(&call->arguments);
}

rp_error *rp_tool_run(const rp_tool *tool, json_t *arguments, rp_capture_cache *cache,
                      rp_progress progress, rp_buf *out)
{
    RP_AUTO(call_deinit)
    rp_tool_call call = {tool, cache, .arguments.command = tool->command,
                         .inquiry = *cache->inquiry};
    RP_TRY(rp_tool_read_arguments(tool, arguments, &call.arguments));
    RP_TRY(rp_arguments_apply(&call.arguments, &call.inquiry));
    call.inquiry.progress = progress;
    call.offset = (size_t)rp_argument_whole(&call.arguments, RP_OPT_offset);
    call.limit = (size_t)rp_argument_whole(&call.arguments, RP_OPT_limit);
    call.limit = call.limit ? call.limit : tool->limit;
    call.excerpt.report = &call.report;
    RP_TRY(tool->answer(&call));
    RP_TRY(rp_report_check(&call.report));
    return rp_put_answer(&call, out);
}
