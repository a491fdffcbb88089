#include "workspace/registry.h"

#include "analysis/graph/sections.h"
#include "analysis/operators/sections.h"
#include "analysis/timeline/sections.h"

#include <limits.h>

#define RUN "run", "The run", RP_HAS_RUN
#define WORK "work", "Where the GPU's time goes", RP_HAS_RUN
#define PATH "critical_path", "The critical path", RP_HAS_RUN
#define KERNELS "kernels", "Kernels", RP_HAS_RUN
#define MARKERS "markers", "Operators and ranges", RP_HAS_RUN
#define HOST "host", "Transfers and the host", RP_HAS_RUN
#define MEMORY "gpu_memory", "GPU memory", RP_HAS_RUN

static const rp_analysis analyses[] = {
    {"compile", NULL, RP_HAS_COMPILE_FACTS,
     "compiled_kernels compiled_residency_constraints compile_facts compile_lists",
     .run = rp_task_add_compile_facts},
    {RUN, "breakdown hardware", .draw = rp_draw_breakdown},
    {RUN, "utilisation idle", rp_draw_idle, .results = RP_RESULT_IDLE},
    {RUN, "overlap collectives", rp_draw_overlap, .results = RP_RESULT_OVERLAP},
    {RUN, "steps", rp_draw_steps, .results = RP_RESULT_STEPS | RP_RESULT_LABELS},
    {WORK, "overview", rp_draw_overview, .results = RP_RESULT_WORK_TOTALS | RP_RESULT_IDLE},
    {WORK, "categories precisions", rp_draw_categories, .results = RP_RESULT_WORK_TOTALS},
    {WORK, "phases step_times model_flops", rp_draw_phases, .results = RP_RESULT_WORK_TOTALS},
    {WORK, "gpu_operators forward_operators module_classes modules gpu_ranges",
     rp_draw_gpu_operators, .results = RP_RESULT_WORK_TOTALS},
    {WORK, "operator_shapes gemms peaks", rp_draw_operator_shapes,
     .results = RP_RESULT_WORK_TOTALS | RP_RESULT_LABELS},
    {WORK, "communication", rp_draw_communication,
     .results = RP_RESULT_COMMUNICATION | RP_RESULT_LABELS},
    {PATH, "path path_basis path_steps path_kernels path_operators path_functions", rp_draw_path,
     .results = RP_RESULT_PATH | RP_RESULT_LABELS},
    {PATH, "gaps", rp_draw_gaps, .results = RP_RESULT_GAPS},
    {KERNELS, "summary top_kernels occupancy spills streams", rp_draw_kernels,
     .results = RP_RESULT_KERNELS | RP_RESULT_LIMITS | RP_RESULT_LABELS},
    {KERNELS, "graph_nodes", rp_draw_graphs, .results = RP_RESULT_GRAPHS | RP_RESULT_LABELS},
    {MARKERS, "operators", rp_draw_operators, .results = RP_RESULT_OPERATORS},
    {MARKERS, "attribution operator_kernels", rp_draw_attribution,
     .results = RP_RESULT_ATTRIBUTION | RP_RESULT_LABELS},
    {MARKERS, "domains operations", rp_draw_ranges, .results = RP_RESULT_RANGES},
    {HOST, "transfers fills api host_allocation device_allocation allocation_sites syncs outside",
     rp_draw_host, .results = RP_RESULT_HOST},
    {MEMORY, "memory_peaks memory_holders memory_over_time", rp_draw_memory,
     .results = RP_RESULT_MEMORY},
    {RP_FINDINGS_BLOCK, NULL, RP_HAS_RUN, "plan", .run = rp_task_judge_run, .has_findings = true},
    {"counters", NULL, RP_HAS_COUNTERS, "", .run = rp_task_add_counters},
    {"panels", NULL, RP_HAS_METRICS, "", .run = rp_task_add_panels, .has_findings = true,
     .is_of_catalog = true},
    {"cases", NULL, RP_HAS_RUN | RP_HAS_SLICES, "failures", .run = rp_task_add_case},
    /* 21 is rocprof-compute's panel of PC samples. */
    {RP_CODE_BLOCK, NULL, RP_HAS_CODE | RP_HAS_SERIES, "series 21 21.1 pc_sampling",
     .run = rp_task_add_instructions, .has_findings = true},
    /* A job draws these before it asks its typical rank. */
    {"ranks", NULL, RP_HAS_RUN | RP_HAS_METRICS, .tables = "spread"},
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `row` is being declared. */
#define EACH_ANALYSIS(row)                                                                         \
    for (const rp_analysis *row = analyses; row < analyses + RP_COUNT(analyses); row++)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool names(const char *block, const rp_analysis *row)
{
    size_t size = strlen(block), stem = strlen(row->section);
    if (rp_starts_with(block, row->section) && (!block[stem] || block[stem] == '.'))
        return !row->is_of_catalog;
    for (const char *id = row->tables; *id; id += strcspn(id, " "), id += *id == ' ')
        if (strcspn(id, " ") == size && !memcmp(id, block, size))
            return true;
    return false;
}

static bool is_named(const rp_options *options, const rp_analysis *row)
{
    RP_EACH (block, &options->blocks)
        if (names(*block, row))
            return true;
    return !options->blocks.count;
}

/* The first analysis that the block names and that applies to such contents, or NULL. */
static const rp_analysis *find(const char *block, unsigned contents)
{
    EACH_ANALYSIS (row)
        if (row->needs & contents && names(block, row))
            return row;
    return NULL;
}

bool rp_wants_section(const rp_options *options, const char *section)
{
    return is_named(options, find(section, UINT_MAX));
}

bool rp_is_section_of_run(const char *section)
{
    const rp_analysis *row = find(section, RP_HAS_RUN);
    return row && row->title;
}

bool rp_wants_only_code(const rp_options *options)
{
    RP_EACH (block, &options->blocks)
        if (!rp_equal(*block, RP_FINDINGS_BLOCK) && !find(*block, RP_HAS_CODE))
            return false;
    return true;
}

static rp_error *refuse(const rp_task_state *t, const char *block)
{
    const rp_analysis *row = find(block, UINT_MAX);
    const char *path = t->input->path;
    if (row && row->needs & RP_HAS_CODE && t->capture && t->capture->counters.unit_of)
        return rp_bad_input("%s: has no samples of instructions; record a report with `ncu --set "
                            "full --import-source yes -o NAME`",
                            path);
    if (row && row->needs & RP_HAS_CODE)
        return rp_bad_input("%s: has no PC samples or thread trace; `ridgepoint profile` records "
                            "them with --pc-sampling or --att",
                            path);
    if (row)
        return rp_bad_usage("%s has nothing for the table %s, which needs %s", path, block,
                            row->needs & RP_HAS_RUN        ? "the timeline of one run"
                            : row->needs & RP_HAS_COUNTERS ? "a trace with counters"
                                                           : "a compiler's report");
    return rp_bad_usage(
        "%s is a timeline (%s) with no table %s, and metric panels need hardware "
        "counters; " RP_OPTION(list_blocks) " lists its tables, and "
                                            "`ridgepoint query` selects from a timeline",
        path, t->input->importer->name, block);
}

/* What no analysis claims is a panel, a table or a metric of the chip's catalog. */
static rp_error *find_metric_blocks(rp_task_state *t)
{
    const rp_options *options = &t->inquiry.options;
    RP_EACH (block, &options->blocks) {
        const rp_analysis *row = find(*block, t->contents);
        bool is_for_panels = !row || rp_equal(*block, RP_FINDINGS_BLOCK);
        /* A user's catalog may have a panel 21 of its own. */
        bool is_unknown = !(t->contents & RP_HAS_METRICS) ||
                          (find(*block, RP_HAS_CODE) && !options->catalog_path);
        if (!row && is_unknown && !rp_equal(*block, RP_FINDINGS_BLOCK))
            return refuse(t, *block);
        t->names_metrics |= !row && !rp_equal(*block, RP_FINDINGS_BLOCK);
        /* A workload's kernels are listed whatever else is asked, since their ranks select. */
        if (is_for_panels || (t->contents & RP_HAS_METRICS && !rp_task_has_records(t)))
            RP_NEED(rp_vec_push(&t->metric_blocks, is_for_panels ? *block : "0.1"));
    }
    return NULL;
}

static bool shows_a_value(const rp_table *table)
{
    RP_EACH (row, &table->rows)
        for (size_t i = 0; i < table->columns.count; i++)
            if (row->cells[i].kind != RP_VALUE_MISSING &&
                !(table->columns.at[i].flags & RP_DATA_ONLY))
                return true;
    return false;
}

/* A page leaves out a table whose rows have only n/a, as the window of kernels with no clock. */
static void hide_blank_tables(rp_report *report)
{
    if (!report->failed)
        RP_EACH (table, &rp_vec_last(&report->sections)->tables)
            if (!table->hidden_because && table->rows.count && !shows_a_value(table))
                table->hidden_because = "";
}

static rp_error *run(rp_task_state *t, const rp_analysis *row)
{
    rp_report *report = t->report;
    if (row->title && rp_report_find_section(report, row->section) == report->sections.count)
        rp_report_add_section(report, row->section, row->title);
    RP_TRY(row->title ? rp_timeline_compute(&t->analysis, row->results) : NULL);
    report->fits_units = row->title;
    if (row->draw) {
        row->draw(&t->analysis, report);
        hide_blank_tables(report);
    }
    RP_TRY(row->run ? row->run(t) : NULL);
    report->fits_units = false;
    return NULL;
}

/* An analysis draws all its tables. Where -b names only some of a section's, the rest go. */
static void keep_named_tables(const rp_task_state *t, const char *section_id)
{
    rp_report *report = t->report;
    const rp_options *options = &t->inquiry.options;
    size_t place = rp_report_find_section(report, section_id), kept = 0;
    if (report->failed || place == report->sections.count)
        return;
    rp_section *section = &report->sections.at[place];
    size_t prefix = strlen(section->id) - strlen(section_id);
    RP_EACH (table, &section->tables) {
        bool is_wanted =
            rp_wants_block(options, section_id) || rp_wants_block(options, table->id + prefix);
        if (is_wanted && table->hidden_because && !*table->hidden_because)
            table->hidden_because = table->rows.count ? NULL : rp_no_such_records;
        if (is_wanted)
            section->tables.at[kept++] = *table;
        else
            rp_table_deinit(table);
    }
    section->tables.count = kept;
}

rp_error *rp_run_analyses(rp_task_state *t)
{
    const rp_options *options = &t->inquiry.options;
    RP_TRY(find_metric_blocks(t));
    bool is_prepared = !t->capture; /* Counters that are still to be read are of no run. */
    EACH_ANALYSIS (row)
        t->results |= is_named(options, row) ? row->results : 0;
    EACH_ANALYSIS (row) {
        t->draws = is_named(options, row) || (row->is_of_catalog && t->metric_blocks.count);
        if (!(row->needs & t->contents) ||
            !(t->draws || (row->has_findings && rp_wants_findings(options))))
            continue;
        if (!is_prepared && row->needs & (RP_HAS_RUN | RP_HAS_COUNTERS)) {
            RP_TRY(rp_task_prepare_run(t));
            is_prepared = true;
        }
        RP_TRY(run(t, row));
    }
    EACH_ANALYSIS (row)
        if (options->blocks.count && row->title)
            keep_named_tables(t, row->section);
    RP_TRY(t->analysis.computed & RP_RESULT_LABELS ? rp_list_kernel_names(&t->analysis, t->report)
                                                   : NULL);
    return rp_report_check(t->report);
}

void rp_section_analyses(unsigned contents, rp_report *report)
{
    rp_report_add_section(report, "blocks", "Sections and tables");
    rp_report_add_table(report, "blocks", "Sections and tables");
    RP_ADD_COLUMNS(report, {"block", "Section", 0}, {"tables", "Tables", 0});
    EACH_ANALYSIS (row)
        if (row->needs & contents && (row->draw || row->run)) {
            rp_report_add_row(report, NULL);
            rp_report_text(report, row->section);
            rp_report_text(report, *row->tables ? row->tables : NULL);
        }
}
