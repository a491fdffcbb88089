/* Prints the CPU seconds that a trace's graph, path, gaps, findings and plan take, and those of one
 * more replay. */
#include "analysis/findings/findings.h"
#include "workspace/workspace.h"

#include <stdio.h>
#include <time.h>

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static rp_error *measure(const char *path)
{
    RP_AUTO(rp_workspace_close) rp_workspace *workspace = NULL;
    RP_AUTO(rp_capture_deinit) rp_capture capture = {0};
    rp_options options = {0};
    RP_AUTO(rp_timeline_analysis_deinit)
    rp_timeline_analysis analysis = {&capture, .options = &options};
    RP_AUTO(rp_scenario_deinit) rp_scenario halved = {.graph = &analysis.run_graph};
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_finding_set_deinit) rp_finding_set findings = {.report = &report};
    RP_AUTO(rp_summary_deinit) rp_summary summary = rp_summary_empty();
    RP_TRY(rp_workspace_open_capture(path, &(rp_choices){0}, &workspace));
    RP_TRY(rp_input_read(&workspace->input, &(rp_import_request){.threads = 1}, &capture));
    RP_TRY(rp_timeline_compute(&analysis, RP_RESULT_WORK | RP_RESULT_OVERLAP | RP_RESULT_LABELS));
    RP_TRY(rp_summarise_timeline(&analysis, &summary, NULL));
    double start_s = cpu_seconds();
    RP_TRY(rp_timeline_compute(&analysis, RP_RESULT_PATH | RP_RESULT_GAPS));
    RP_TRY(rp_findings_of_timeline(&findings, &analysis, &summary, true, NULL, &report));
    double middle_s = cpu_seconds();
    for (uint32_t id = 0; id < analysis.run_graph.nodes.count; id++)
        if (rp_node_is_work(RP_NODE(&analysis.run_graph, id)))
            rp_scale_work(&halved, id, 0.5);
    RP_TRY(rp_scenario_replay(&halved));
    printf("%f %f\n", middle_s - start_s, cpu_seconds() - middle_s);
    return NULL;
}

int main(int argc, char **argv)
{
    rp_error *error = argc == 2 ? measure(argv[1]) : rp_bad_usage("give the path of a trace");
    int status = error != NULL;
    if (error)
        fprintf(stderr, "%s\n", error->message);
    rp_error_free(error);
    return status;
}
