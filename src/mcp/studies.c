/* The tools whose paths may hold several captures, or a report. */
#include "mcp/tools.h"

#include "workspace/study.h"

static rp_error *find_cases(rp_study *study, const char *path)
{
    return rp_study_open(study, &(rp_strings){&path, 1, 1}, &(rp_strings){0});
}

static rp_error *list_captures(rp_tool_call *call, const char *root)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files captures = {0};
    RP_TRY(rp_list_captures(root, &arena, &captures));
    RP_EACH (capture, &captures) {
        rp_error *refusal = rp_cache_permit(call->cache, capture->path);
        if (!refusal) {
            rp_report_add_row(&call->report, NULL);
            rp_report_text(&call->report, capture->path);
        }
        rp_error_free(refusal);
    }
    return NULL;
}

rp_error *rp_tool_open(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    const char *path = call->texts[RP_ARG_PATH], *start = path ? path : ".";
    const rp_strings *roots = &call->cache->setting->roots;
    rp_report *report = &call->report;
    RP_TRY(path ? rp_cache_permit(call->cache, path) : NULL);
    rp_report_add_section(report, "captures", "Captures");
    rp_table *table = rp_report_add_table(report, "captures", "Captures");
    rp_report_add_column(report, "path", "Path", 0);
    rp_strings starts = path || !roots->count ? (rp_strings){&start, 1, 1} : *roots;
    RP_EACH (root, &starts)
        RP_TRY(list_captures(call, *root));
    if (!path && !table->rows.count)
        rp_report_add_headline(report, "No capture lies within three folders of the top; give the "
                                       "path of one, or of a folder nearer to them");
    if (!path || report->failed || table->rows.count > 1 ||
        (table->rows.count && !rp_equal(table->rows.at->cells->text, path)))
        return NULL;
    rp_report_deinit(report);
    *report = (rp_report){0};
    RP_TRY(rp_tool_take(call, &workspace));
    call->inquiry.question = RP_ASK_INFO;
    call->inquiry.with_fingerprint = true;
    return rp_workspace_ask(workspace, &call->inquiry, report);
}

/* A capture's timings lie beside it, and are its own even where only it was named as a root. */
static rp_error *open_side(const rp_tool_call *call, rp_study *study, const char *path)
{
    RP_TRY(rp_cache_permit_all(call->cache, path));
    study->search.wants_summary = true;
    RP_TRY(find_cases(study, path));
    const char *folder = rp_path_parent(&study->suite.arena, path);
    RP_NEED(folder);
    RP_EACH (file, &study->search.read)
        RP_TRY(rp_path_is_within(file->path, folder) ? NULL
                                                     : rp_cache_permit(call->cache, file->path));
    return NULL;
}

static rp_error *compare_studies(rp_tool_call *call, rp_study *base, rp_study *new,
                                 double threshold_pct)
{
    const char *kernel = call->texts[RP_ARG_KERNEL];
    rp_gate gate;
    call->inquiry.question = RP_ASK_GIST;
    call->inquiry.options.filter = (rp_filter){0};
    RP_TRY(rp_study_analyze(base, &call->inquiry, &call->report));
    RP_TRY(rp_study_analyze(new, &call->inquiry, &call->report));
    return rp_sections_of_comparison(&(rp_comparison){{&base->suite, &new->suite},
                                                      {kernel, kernel},
                                                      threshold_pct,
                                                      .options = &call->inquiry.options},
                                     &gate, &call->report);
}

static rp_error *compare_workloads(rp_tool_call *call, const char *const *paths)
{
    static const char *const overview[] = {"baseline", NULL}, *const lists[] = {"0", "run2.0",
                                                                                NULL};
    rp_contender runs[RP_SIDES];
    for (rp_side side = RP_BASE; side < RP_SIDES; side++) {
        runs[side].filter = call->inquiry.options.filter;
        if (side == RP_NEW && rp_equal(paths[RP_BASE], paths[RP_NEW]))
            runs[side] = runs[RP_BASE];
        else
            RP_TRY(rp_cache_take(call->cache, paths[side], call->inquiry.progress,
                                 &runs[side].workspace));
    }
    call->excerpt.shown = call->blocks.count ? NULL : overview;
    call->excerpt.named = call->excerpt.shown;
    call->excerpt.passed_over = lists;
    return rp_workspace_compare(runs, &call->inquiry, call->numbers[RP_ARG_THRESHOLD],
                                &call->report);
}

rp_error *rp_tool_compare(rp_tool_call *call)
{
    RP_AUTO(rp_study_deinit) rp_study base = {0};
    RP_AUTO(rp_study_deinit) rp_study new = {0};
    rp_study *studies[RP_SIDES] = {&base, &new};
    const char *paths[RP_SIDES] = {call->texts[RP_ARG_BASE], call->texts[RP_ARG_NEW]};
    bool are_workloads = true;
    for (rp_side side = RP_BASE; side < RP_SIDES; side++) {
        bool is_workload = false;
        RP_TRY(open_side(call, studies[side], paths[side]));
        if (rp_study_is_lone(studies[side]) && !studies[side]->search.read.count)
            RP_TRY(rp_path_is_workload(paths[side], &is_workload));
        are_workloads = are_workloads && is_workload;
    }
    if (are_workloads)
        return compare_workloads(call, paths);
    if (call->blocks.count)
        return rp_bad_usage("blocks are for two workloads; leave them out for a verdict");
    return compare_studies(call, &base, &new,
                           call->texts[RP_ARG_THRESHOLD] ? call->numbers[RP_ARG_THRESHOLD]
                                                         : RP_USUAL_THRESHOLD_PCT);
}
