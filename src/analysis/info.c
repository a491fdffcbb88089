/* What a capture is, what it holds, and which panels it can fill. */
#include "analysis/sections.h"

#include <math.h>

static void start_fact(rp_report *report, const char *key, const char *title)
{
    rp_report_add_row(report, key);
    rp_report_text(report, title);
}

static void add_text(rp_report *report, const char *key, const char *title, const char *text)
{
    start_fact(report, key, title);
    rp_report_text(report, text && *text ? text : NULL);
}

static void add_count(rp_report *report, const char *key, const char *title, size_t count)
{
    start_fact(report, key, title);
    rp_report_count(report, count);
}

static void add_summary(const rp_origin_facts *origin, const rp_capture *capture, rp_report *report)
{
    const rp_facts *machine = origin->machine;
    size_t dispatches = capture->dispatches.count;
    rp_report_add_table(report, "capture", "Capture");
    rp_report_add_column(report, "metric", "Property", 0);
    rp_report_add_column(report, "value", "Value", 0);
    add_text(report, "format", "Format", origin->format);
    add_text(report, "layout", "Layout", origin->layout);
    add_text(report, "sysinfo_version", "sysinfo.csv version", rp_facts_get(machine, "version"));
    add_text(report, "rocm_version", "ROCm", rp_facts_get(machine, "rocm_version"));
    add_text(report, "command", "Command", rp_facts_get(machine, "command"));
    add_text(report, "gpu_model", "GPU", rp_facts_get(machine, "gpu_model"));
    add_text(report, "gpu_arch", "Architecture", rp_facts_get(machine, "gpu_arch"));
    RP_EACH (remark, &origin->remarks->list)
        add_text(report, rp_report_printf(report, "remark.%td", remark - origin->remarks->list.at),
                 remark->name, remark->value);
    add_count(report, "files", "Files", origin->file_count);
    add_count(report, "bytes", "Bytes", origin->size_bytes);
    add_count(report, "ranks", "Ranks", rp_max(capture->ranks.count, 1));
    add_count(report, "kernels", "Kernels", rp_intern_count(&capture->dispatches.kernels));
    add_count(report, "counters", "Counters", rp_intern_count(&capture->counters));
    add_count(report, "dispatches", "Dispatches", dispatches);
    add_count(report, "matched", "Matched in all passes", dispatches - capture->unmatched);
    add_count(report, "unmatched", "Unmatched", capture->unmatched);
    add_count(report, "doubtful", "Doubtful", capture->doubtful);
}

static void add_passes(const rp_capture *capture, rp_report *report)
{
    rp_report_add_table(report, "passes", "Passes");
    rp_report_add_column(report, "metric", "Pass", 0);
    rp_report_add_column(report, "counters", "Counters", 0);
    rp_report_add_column(report, "launches", "Launches", 0);
    rp_report_add_column(report, "sum", "Kernel time", RP_NANOSECONDS);
    RP_EACH (pass, &capture->passes) {
        size_t counters = 0;
        double sum_ns = NAN;
        for (size_t i = 0; i < rp_intern_count(&capture->counters); i++)
            counters += pass->holds[i];
        for (size_t i = 0; i < capture->selection.rows.count; i++)
            if (!isnan(pass->duration_ns[i]))
                sum_ns = (isnan(sum_ns) ? 0 : sum_ns) + pass->duration_ns[i];
        rp_report_add_row(report, NULL);
        rp_report_text(report, pass->name);
        rp_report_count(report, counters);
        rp_report_count(report, pass->launch_count);
        rp_report_number(report, sum_ns);
    }
}

static void add_coverage(const rp_metric_set *set, rp_report *report)
{
    rp_report_add_table(report, "coverage", "Metrics that have their counters");
    rp_report_add_column(report, "block", "Panel", 0);
    rp_report_add_column(report, "metric", "Name", 0);
    rp_report_add_column(report, "available", "Available", 0);
    rp_report_add_column(report, "total", "Of", 0);
    RP_EACH (panel, &set->catalog.panels) {
        size_t available = 0, total = 0;
        RP_EACH (row, &set->rows)
            if (row->place.panel == panel && rp_row_main_node(row) != RP_NODE_NONE) {
                available += rp_row_has_counters(set, row);
                total++;
            }
        if (!total)
            continue;
        rp_report_add_row(report, panel->id)->percent = 100 * (double)available / (double)total;
        rp_report_text(report, panel->id);
        rp_report_text(report, panel->title);
        rp_report_count(report, available);
        rp_report_count(report, total);
    }
}

void rp_section_info(const rp_origin_facts *origin, const rp_capture *capture,
                     const rp_metric_set *set, rp_report *report)
{
    rp_report_add_section(report, "info", "Capture");
    add_summary(origin, capture, report);
    add_passes(capture, report);
    if (set)
        add_coverage(set, report);
}

void rp_section_nodes(const rp_strings *nodes, rp_report *report)
{
    rp_report_add_section(report, "nodes", "Nodes");
    rp_table *table = rp_report_add_table(report, "nodes", "Nodes");
    table->note = nodes->count ? NULL : "This is a single run, with no folders of nodes or ranks.";
    rp_report_add_column(report, "metric", "Node", 0);
    RP_EACH (node, nodes) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, *node);
    }
}
