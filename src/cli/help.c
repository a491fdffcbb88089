#include "cli/flags.h"

#include "report/render/glyphs.h"

#include <stdio.h>

enum { HELP_COLUMN = 30, HELP_WIDTH = 80 };

static const char overview[] =
    "Ridgepoint tells why a GPU kernel or a run is slow, from a profile or a trace.\n"
    "\n"
    "Usage:\n"
    "  ridgepoint profile -n NAME -- APP ARGS record an AMD GPU's counters\n"
    "  ridgepoint analyze [-p] PATH [FLAGS]   a workload's panels, or a trace's report\n"
    "  ridgepoint tui PATH [FLAGS]            the same, to browse in the terminal\n"
    "  ridgepoint info PATH                   what it holds, and what is wrong with it\n"
    "  ridgepoint explain METRIC [-p PATH]    how a value came about\n"
    "  ridgepoint query PATH \"SQL\"            read-only SQL over any capture\n"
    "  ridgepoint whatif PATH --scale K=0.5   a run's time, with parts made faster\n"
    "  ridgepoint trace -n NAME -- APP ARGS   record with nsys or rocprofv3, and time\n"
    "  ridgepoint report PATH.. -o DIR        a report in Markdown, HTML and JSON\n"
    "  ridgepoint compare BASE NEW            verdicts, and an exit code for CI\n"
    "  ridgepoint serve [PATH..]              explore captures in a browser\n"
    "  ridgepoint mcp [PATH..]                the same for an agent, over MCP\n"
    "  ridgepoint export PATH --to KIND       for a colleague, Perfetto or DuckDB\n"
    "  ridgepoint att-setup --trace 0=FILE..  a manifest for raw traces of any name\n"
    "  ridgepoint doctor                      what this machine can record\n"
    "  ridgepoint catalog ACTION .. [DIR]     check and change metrics and chips\n"
    "\n"
    "Example:\n"
    "  ridgepoint analyze -p workloads/vcopy/MI300X_A1 -b sol\n"
    "\n"
    "`ridgepoint COMMAND --help` lists a command's flags, with more examples.\n"
    "Exit codes: 0 done, 1 bad input or a failed run, 2 bad usage, 3 regression,\n"
    "4 inconclusive.\n";

static const char analyze_help[] =
    "Usage: ridgepoint analyze [-p] PATH [FLAGS]\n"
    "\n"
    "Ranks what to fix, then shows why: of a workload, rocprof-compute's panels, a\n"
    "roofline and a memory chart; of a trace from nsys, rocprof or PyTorch, where\n"
    "the time went. Several workloads are set against the first.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 --list-stats\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 -k 0 -b sol 17.2 -n per_wave\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 -k gemm --output-format json\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 -b findings roof\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 --output-format html\n"
    "  ridgepoint analyze --list-metrics gfx942\n"
    "  ridgepoint analyze run.sqlite -t ms\n";

static const char serve_help[] =
    "Usage: ridgepoint serve [PATH..] [FLAGS]\n"
    "\n"
    "Serves a page on this machine's loopback address, and prints how to reach it.\n"
    "It opens the paths that are captures, and shows nothing outside the paths.\n"
    "With none, it serves the current folder.\n";

static const char mcp_help[] =
    "Usage: ridgepoint mcp [PATH..] [FLAGS]\n"
    "\n"
    "Serves read-only tools to an agent, by the Model Context Protocol on stdin and\n"
    "stdout. It opens only the captures under the paths, or with none under the\n"
    "current folder. The agent's client starts it, given a setting such as:\n"
    "\n"
    "  {\"mcpServers\": {\"ridgepoint\":\n"
    "    {\"command\": \"ridgepoint\", \"args\": [\"mcp\", \".\"]}}}\n";

static const char info_help[] =
    "Usage: ridgepoint info PATH [FLAGS]\n"
    "\n"
    "Tells a capture's layout, passes and fingerprint, the panels that it can fill,\n"
    "and what is wrong with it.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint info workloads/app/MI300X_A1\n"
    "  ridgepoint info workloads/app/MI300X_A1 --strict\n";

static const char explain_help[] =
    "Usage: ridgepoint explain METRIC.. [-p PATH] [FLAGS]\n"
    "\n"
    "Shows a metric's formula, terms, counters and errata; with a workload, also\n"
    "their values and passes. METRIC is an id, a key, or a name or a part of one.\n"
    "For an operator such as aten::mm it shows the formulas of FLOPs and bytes, and\n"
    "`explain operators` lists those that have one.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint explain 2.1.21 -p workloads/app/MI300X_A1 -k 0\n"
    "  ridgepoint explain l2.hit_rate --arch gfx90a\n"
    "  ridgepoint explain 'bank conflict'\n";

static const char query_help[] =
    "Usage: ridgepoint query PATH \"SQL\" [FLAGS]\n"
    "\n"
    "Runs one SQLite statement over the tables devices, kernels, dispatches,\n"
    "counters, copies, calls, ranges, series, slices, args, edges, memory,\n"
    "operators, collectives and more. Piped, it prints CSV. The flags that choose\n"
    "kernels or a time range narrow the tables.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint query run.sqlite \"PRAGMA table_info(dispatches)\"\n"
    "  ridgepoint query trace.json.gz \"SELECT sum(bytes) FROM copies\"\n"
    "  ridgepoint query trace.json.gz \"SELECT * FROM operators\" -k gemm\n";

static const char whatif_help[] =
    "Usage: ridgepoint whatif PATH [FLAGS]\n"
    "\n"
    "Replays a trace with some times changed, and prints the new length of the\n"
    "window and of a step, and the new critical path. A pattern is a regular\n"
    "expression, or a part of a name.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint whatif run.sqlite --scale gemm=0.5\n"
    "  ridgepoint whatif run.sqlite --fix data_loading precision\n"
    "  ridgepoint whatif run.sqlite --scale '.*=0.5' --scale-host Malloc=0\n";

static const char trace_help[] =
    "Usage: ridgepoint trace [FLAGS] -n NAME -- APP ARGS\n"
    "       ridgepoint trace [FLAGS] --cases FILE\n"
    "\n"
    "Records each case with nsys or rocprofv3, times it without a profiler, and\n"
    "writes a report. A case that fails or is wrong is FAIL, and the rest go on.\n"
    "In a command, {iterations} stands for their number, and {timings} for a file\n"
    "in which the program writes its own: step,runtime_s and then iter_1,0.52 ..\n"
    "\n"
    "Examples:\n"
    "  ridgepoint trace -n app --iterations 6 -- ./app --size 4096\n"
    "  ridgepoint trace --cases cases.yaml --select 1,3 --label nightly\n";

static const char report_help[] =
    "Usage: ridgepoint report PATH.. [-o DIR] [FLAGS]\n"
    "\n"
    "Writes report.md, summary.json and metadata.json. PATH is a capture, a folder\n"
    "of them, or an earlier report with its profiles.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint report run.sqlite -o reports/main\n"
    "  ridgepoint report run.sqlite -o reports/mine --compare reports/main\n";

static const char compare_help[] =
    "Usage: ridgepoint compare BASE NEW [FLAGS]\n"
    "\n"
    "Compares two reports, captures or runtimes.csv files. Exits with 3 for a\n"
    "REGRESSION, a BROKEN case or a new allocation in the window, and with 4 if the\n"
    "repeats cannot tell. Given twice, -k or a window's flag is for each side in turn.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint compare reports/main reports/mine --threshold 5\n"
    "  ridgepoint compare run.sqlite run.sqlite -k gemm -k relu\n";

static const char profile_help[] =
    "Usage: ridgepoint profile -n NAME [FLAGS] -- APP ARGS\n"
    "\n"
    "Runs the program once for each pass of counters, and writes a workload for\n"
    "`ridgepoint analyze`. A run that fails loses only itself.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint profile --dry-run --arch gfx942 -b sol\n"
    "  ridgepoint profile -n vcopy -- ./gpu_app\n"
    "  ridgepoint profile -n hot -b l2 -k gemm -d 2-3 -- ./gpu_app\n";

static const char export_help[] =
    "Usage: ridgepoint export PATH.. --to KIND -o OUT [FLAGS]\n"
    "\n"
    "A capture is one file with the data, its decoded traces and its source files;\n"
    "it opens with no originals and no decoder. A project points to up to six\n"
    "captures, keeps the flags given here, and notices when a capture changes.\n"
    "html is the report as one offline page, with waves, instructions and source.\n"
    "perfetto is the timeline for ui.perfetto.dev. parquet and csv are a folder\n"
    "with the tables of `query` and the metrics, of one capture or of a job's ranks.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint export run.sqlite --to capture -o run.rocprof-capture\n"
    "  ridgepoint export run.sqlite --to project -t ms -o run.rocprof-project\n"
    "  ridgepoint export run.sqlite --to html -o run.html\n"
    "  ridgepoint export run.sqlite --to perfetto -o run.pftrace\n"
    "  ridgepoint export run.sqlite --to parquet -o tables\n";

static const char att_setup_help[] =
    "Usage: ridgepoint att-setup --trace ENGINE=FILE.. [FLAGS] -o FILE\n"
    "\n"
    "Writes a manifest for raw thread traces and code objects that lack rocprofv3's\n"
    "names. They must lie in or under its folder. `analyze` then takes the manifest,\n"
    "as after --trace 0=a.bin 1=b.bin --code-object 7=k.elf -o run.rocprof-att\n";

static const char doctor_help[] =
    "Usage: ridgepoint doctor [FLAGS]\n"
    "\n"
    "Checks the GPU, the permission and the SDK that `profile` needs, and exits\n"
    "with 1 if one is lacking. It also looks for the profilers that `trace` uses.\n";

static const char catalog_help[] =
    "Usage: ridgepoint catalog ACTION [OPERANDS] [DIR] [FLAGS]\n"
    "\n"
    "DIR is in our layout or rocprof-compute's; without it, the built-in catalog.\n"
    "BASE and NEW are chips, files in full, or folders of panel files.\n"
    "\n"
    "  validate           formulas, counters, ids, units, and the template\n"
    "  expand CHIP        the chip in full\n"
    "  diff BASE NEW      what differs, a line each\n"
    "  delta BASE NEW     the delta that turns BASE into NEW\n"
    "  apply BASE DELTA   BASE in full with a delta applied, comments kept\n"
    "  edit CHIP DELTA    the same in place; template and hashes stay as they are\n"
    "  promote CHIP       make it the newest: template, deltas and hashes\n"
    "  template           rebuild the templates from the newest chips\n"
    "  hash               write the hashes, or with --ci check them\n"
    "  docs               the reference of metrics, in Markdown\n"
    "\n"
    "Examples:\n"
    "  ridgepoint catalog validate\n"
    "  ridgepoint catalog diff gfx942 gfx950\n"
    "  ridgepoint catalog expand gfx90a -o gfx90a.yaml\n";

static void put_description(rp_buf *out, size_t used, const char *text)
{
    if (used + 2 > HELP_COLUMN) {
        rp_buf_char(out, '\n');
        used = 0;
    }
    for (rp_str left = rp_str_of(text); left.size; used = 0) {
        rp_str line = rp_glyphs_take_line(&left, HELP_WIDTH - HELP_COLUMN);
        rp_buf_repeat(out, " ", HELP_COLUMN - used);
        rp_buf_add(out, line.at, line.size);
        rp_buf_char(out, '\n');
    }
}

const char *rp_help_text(rp_command command)
{
    static const char *const texts[] = {analyze_help,   info_help,    explain_help, query_help,
                                        trace_help,     report_help,  compare_help, profile_help,
                                        doctor_help,    catalog_help, serve_help,   export_help,
                                        att_setup_help, mcp_help,     whatif_help};
    return command ? texts[__builtin_ctz(command)] : overview;
}

bool rp_help_next(rp_command command, rp_help_entry *entry)
{
    entry->heading = NULL;
    for (const rp_option *option = entry->option ? entry->option + 1 : rp_option_table; option->key;
         option++) {
        entry->option = option;
        entry->heading = option->heading ? option->heading : entry->heading;
        if (!option->help || !rp_option_is_for(option, command))
            continue;
        snprintf(entry->help, sizeof entry->help, option->fallback ? "%s (default: %s)" : "%s%.0s",
                 option->help, option->fallback ? option->fallback : "");
        return true;
    }
    return false;
}

void rp_help(rp_command command, rp_buf *out)
{
    rp_buf_put(out, rp_help_text(command));
    if (!command)
        return;
    for (rp_help_entry entry = {0}; rp_help_next(command, &entry);) {
        const rp_option *option = entry.option;
        if (entry.heading)
            rp_buf_printf(out, "\n%s:\n", entry.heading);
        size_t start = out->size;
        if (option->letter)
            rp_buf_printf(out, "  -%c, --%s", option->letter, option->flag);
        else
            rp_buf_printf(out, "      --%s", option->flag);
        if (option->value)
            rp_buf_printf(out, " %s", option->value);
        put_description(out, out->size - start, entry.help);
    }
    if (!(command & (RP_CATALOG | RP_ATT_SETUP)))
        rp_buf_put(out, "\nOf a list of choices, the first is the default.\n");
}
