#include "cli/flags.h"

#include "report/render/glyphs.h"

enum { HELP_COLUMN = 30, HELP_WIDTH = 80 };

static const char overview[] =
    "Ridgepoint tells why a GPU kernel or a run is slow, from a profile or a trace.\n"
    "\n"
    "Usage:\n"
    "  ridgepoint analyze [-p] PATH [FLAGS]   a workload's panels, or a trace's report\n"
    "  ridgepoint info PATH                   what it holds, and what is wrong with it\n"
    "  ridgepoint explain METRIC [-p PATH]    how a value came about\n"
    "  ridgepoint query PATH \"SQL\"            read-only SQL over any capture\n"
    "\n"
    "Example:\n"
    "  ridgepoint analyze -p workloads/vcopy/MI300X_A1 -b sol\n"
    "\n"
    "`ridgepoint COMMAND --help` lists a command's flags, with more examples.\n"
    "Exit codes: 0 done, 1 bad input, 2 bad usage.\n";

static const char analyze_help[] =
    "Usage: ridgepoint analyze [-p] PATH [FLAGS]\n"
    "\n"
    "Computes rocprof-compute's panels from a workload in any of its layouts.\n"
    "Of a trace from nsys, rocprof or PyTorch, tells where the time went.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 --list-stats\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 -k 0 -b sol 17.2 -n per_wave\n"
    "  ridgepoint analyze -p workloads/app/MI300X_A1 -k gemm --output-format json\n"
    "  ridgepoint analyze --list-metrics gfx942\n"
    "  ridgepoint analyze run.sqlite -t ms\n";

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
    "\n"
    "Examples:\n"
    "  ridgepoint explain 2.1.21 -p workloads/app/MI300X_A1 -k 0\n"
    "  ridgepoint explain l2.hit_rate --arch gfx90a\n"
    "  ridgepoint explain 'bank conflict'\n";

static const char query_help[] =
    "Usage: ridgepoint query PATH \"SQL\" [FLAGS]\n"
    "\n"
    "Runs one SQLite statement over the tables devices, kernels, dispatches,\n"
    "counters, copies, calls, ranges and series. Piped, it prints CSV.\n"
    "\n"
    "Examples:\n"
    "  ridgepoint query run.sqlite \"PRAGMA table_info(dispatches)\"\n"
    "  ridgepoint query trace.json.gz \"SELECT sum(bytes) FROM copies\"\n";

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

void rp_help(rp_command command, rp_buf *out)
{
    if (!command) {
        rp_buf_put(out, overview);
        return;
    }
    rp_buf_put(out, command == RP_INFO      ? info_help
                    : command == RP_QUERY   ? query_help
                    : command == RP_EXPLAIN ? explain_help
                                            : analyze_help);
    const char *heading = NULL;
    for (const rp_flag *flag = rp_flags; flag->name; flag++) {
        heading = flag->heading ? flag->heading : heading;
        if (!flag->help || !(flag->commands & command))
            continue;
        if (heading)
            rp_buf_printf(out, "\n%s:\n", heading);
        heading = NULL;
        size_t start = out->size;
        if (flag->letter)
            rp_buf_printf(out, "  -%c, --%s", flag->letter, flag->name);
        else
            rp_buf_printf(out, "      --%s", flag->name);
        if (flag->value)
            rp_buf_printf(out, " %s", flag->value);
        put_description(out, out->size - start, flag->help);
    }
    rp_buf_put(out, "\nOf a list of choices, the first is the default.\n");
}
