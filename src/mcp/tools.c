/* What each tool is called, says of itself, and takes. Names of tools and arguments never change.
 */
#include "mcp/tools.h"

#include "io/json_writer.h"

#include <stdlib.h>

#define ARG(name) (1U << RP_ARG_##name)

enum {
    PAGED = ARG(OFFSET) | ARG(LIMIT),
    TABLES = PAGED | ARG(TABLE) | ARG(SEARCH),
    CAPTURE = ARG(PATH) | ARG(RUN) | ARG(SAMPLING),
    WINDOW = ARG(FROM) | ARG(TO),
    FILTER = ARG(KERNEL) | ARG(SHAPE) | ARG(DISPATCH),
};

static const rp_tool tools[] = {
    {"open", "Open a capture",
     "With no path, or a folder that holds some, lists the captures. With a capture, tells its "
     "format, "
     "what it holds, which metric panels it can fill, and what is wrong with it. A capture is a "
     "workload (counters of an AMD GPU), a trace (Nsight Systems, rocprof, PyTorch), a thread "
     "trace or PC samples. The other tools open one by themselves, and read it again when its "
     "files change.",
     CAPTURE | TABLES, 0, 20, rp_tool_open},
    {"summary", "Where the time went",
     "The main tables of a capture: of a trace, its phases, why the GPU was idle and the top "
     "kernels; of a workload, the top kernels and their place on the roofline. other_tables names "
     "all the rest of the report, and `table` gives any of them.",
     CAPTURE | WINDOW | TABLES, ARG(PATH), 6, rp_tool_summary},
    {"findings", "What to fix",
     "What makes the run slow, the largest gain first, each with its cause, evidence and advice. "
     "Start here. Gains are upper bounds that overlap, so they do not add up. Give a key of the "
     "evidence to explain, with the shape that its `explain` command names.",
     CAPTURE | FILTER | WINDOW | PAGED, ARG(PATH), 5, rp_tool_findings},
    {"kernels", "Rank the kernels",
     "Kernels by total time, with count, sum and mean in ns. `index` is what `kernel` takes in "
     "other tools. other_tables names the lists by launch shape and by dispatch, or of occupancy "
     "and spills.",
     CAPTURE | WINDOW | TABLES, ARG(PATH), 10, rp_tool_kernels},
    {"metrics", "Hardware metrics",
     "Metrics from the counters of an AMD GPU, with rocprof-compute's ids, averaged over the "
     "chosen dispatches. Choose a kernel or a shape, since an average over unlike kernels says "
     "little. With no blocks it gives the speed-of-light panel, whose `pop` is percent of peak. A "
     "null value has its reason in `note`.",
     ARG(PATH) | ARG(BLOCKS) | FILTER | ARG(NORMAL_UNIT) | TABLES, ARG(PATH), 40, rp_tool_metrics},
    {"explain", "Explain a metric",
     "A metric's meaning, formula, terms, counters and errata. With a path, also their values and "
     "the pass that recorded each.",
     ARG(METRIC) | ARG(PATH) | ARG(ARCH) | FILTER | ARG(NORMAL_UNIT) | TABLES, ARG(METRIC), 20,
     rp_tool_explain},
    {"timeline", "Look at a stretch of a trace",
     "What ran when. Lanes are each GPU's streams, then each thread's ranges and calls. A span is "
     "one record; or where several start in one slice, a run of them with their count and how "
     "busy it is. Narrow from_ns and to_ns until single records show. Times count from the "
     "trace's start.",
     ARG(PATH) | WINDOW | ARG(LANE) | ARG(LANES) | ARG(SLICES) | TABLES, ARG(PATH), 50,
     rp_tool_timeline},
    {"hot_instructions", "Where waves spent their time",
     "Of a thread trace or PC samples, the instructions and source lines that cost most, in "
     "cycles or samples. `exposed` cycles are those in which no other wave of the SIMD issued. "
     "other_tables names the stall reasons, loops, what each wait is for, and code.listing, which "
     "has the instructions in the program's order.",
     CAPTURE | ARG(KERNEL) | TABLES, ARG(PATH), 10, rp_tool_hot_instructions},
    {"compare", "Compare two runs",
     "Of two workloads, the change of each kernel's time and its causes, and with blocks that of "
     "each metric. Of traces, reports of `ridgepoint trace` or runtimes.csv files, a verdict for "
     "each case and what moved. Of thread traces or PC samples, the instructions that changed. A "
     "gain is proven only by a verdict whose `timing` says unprofiled.",
     ARG(BASE) | ARG(NEW) | ARG(BLOCKS) | ARG(KERNEL) | ARG(THRESHOLD) | TABLES,
     ARG(BASE) | ARG(NEW), 10, rp_tool_compare},
    {"query", "Read-only SQL",
     "One SQLite statement over the tables devices, kernels, dispatches, counters, copies, calls, "
     "ranges, series, samples, instructions, waves and compile_facts; a table that the capture "
     "lacks is empty. PRAGMA table_info(NAME) lists the columns of one. start_ns and end_ns are "
     "on the capture's own clock.",
     CAPTURE | ARG(SQL) | PAGED, ARG(PATH) | ARG(SQL), 20, rp_tool_query},
};

const rp_tool *rp_tool_named(const char *name)
{
    for (size_t i = 0; i < RP_COUNT(tools); i++)
        if (rp_equal(tools[i].name, name))
            return &tools[i];
    return NULL;
}

void rp_put_tools(rp_buf *out)
{
    for (const rp_tool *tool = tools; tool < tools + RP_COUNT(tools); tool++) {
        rp_buf_printf(out, "%c{\"name\":\"%s\",\"title\":\"%s\",\"description\":",
                      tool == tools ? '[' : ',', tool->name, tool->title);
        rp_json_put_text(out, tool->about);
        rp_buf_put(out, ",\"inputSchema\":");
        rp_put_input_schema(out, tool);
        rp_buf_put(out, ",\"outputSchema\":");
        rp_put_output_schema(out, tool);
        rp_buf_put(out, ",\"annotations\":{\"readOnlyHint\":true,\"destructiveHint\":false,"
                        "\"idempotentHint\":true,\"openWorldHint\":false}}");
    }
    rp_buf_char(out, ']');
}

static void call_deinit(rp_tool_call *call)
{
    rp_report_deinit(&call->report);
    free((void *)call->blocks.at);
}

static rp_strings as_list(rp_tool_call *call, rp_arg arg)
{
    return (rp_strings){&call->texts[arg], call->texts[arg] != NULL, 1};
}

static rp_error *set_options(rp_tool_call *call, rp_options *options)
{
    *options = call->cache->setting->options;
    options->blocks = call->blocks;
    options->filter = (rp_filter){.kernels = as_list(call, RP_ARG_KERNEL),
                                  .shapes = as_list(call, RP_ARG_SHAPE),
                                  .dispatches = as_list(call, RP_ARG_DISPATCH)};
    options->normal_unit = call->texts[RP_ARG_NORMAL_UNIT];
    options->arch = call->texts[RP_ARG_ARCH];
    if (!call->texts[RP_ARG_FROM] && !call->texts[RP_ARG_TO])
        return NULL;
    options->from_ns = (int64_t)call->numbers[RP_ARG_FROM];
    options->to_ns = call->texts[RP_ARG_TO] ? (int64_t)call->numbers[RP_ARG_TO] : INT64_MAX;
    return options->from_ns < options->to_ns ? NULL : rp_bad_usage("to_ns must be after from_ns");
}

rp_error *rp_tool_run(const rp_tool *tool, const rp_yaml *arguments, rp_cache *cache,
                      rp_progress progress, rp_buf *out)
{
    RP_AUTO(call_deinit) rp_tool_call call = {tool, cache, .inquiry = {.progress = progress}};
    RP_TRY(rp_tool_read_arguments(&call, arguments));
    RP_TRY(set_options(&call, &call.inquiry.options));
    call.inquiry.nodes = cache->setting->choices;
    if (call.texts[RP_ARG_RUN])
        call.inquiry.nodes.run = call.texts[RP_ARG_RUN];
    if (call.texts[RP_ARG_SAMPLING])
        call.inquiry.nodes.sampling_method = call.texts[RP_ARG_SAMPLING];
    call.offset = (size_t)call.numbers[RP_ARG_OFFSET];
    call.limit = call.texts[RP_ARG_LIMIT] ? (size_t)call.numbers[RP_ARG_LIMIT] : tool->limit;
    call.excerpt.report = &call.report;
    RP_TRY(tool->answer(&call));
    RP_TRY(rp_report_check(&call.report));
    return rp_put_answer(&call, out);
}
