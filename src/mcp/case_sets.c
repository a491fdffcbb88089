/* The tools whose paths may hold several captures, or a report. */
#include "mcp/tools.h"

#include "workspace/case_set.h"

static rp_error *list_captures(rp_tool_call *call, const char *root)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files captures = {0};
    RP_TRY(rp_list_captures(root, &arena, &captures));
    RP_EACH (capture, &captures)
        if (rp_path_is_within_any(capture->path, call->cache->roots)) {
            rp_report_add_row(&call->report, NULL);
            rp_report_text(&call->report, capture->path);
        }
    return NULL;
}

rp_error *rp_tool_open(rp_tool_call *call)
{
    const rp_workspace *workspace = NULL;
    const char *path = rp_tool_text(call, RP_OPT_path);
    const rp_strings *roots = call->cache->roots;
    rp_report *report = &call->report;
    RP_TRY(path ? rp_tool_permit(call, path) : NULL);
    rp_report_add_section(report, "captures", "Captures");
    rp_table *table = rp_report_add_table(report, "captures", "Captures");
    rp_report_add_column(report, "path", "Path", 0);
    rp_strings starts = path ? (rp_strings){&path, 1, 1} : *roots;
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
static rp_error *open_side(const rp_tool_call *call, rp_case_set *case_set, const char *path)
{
    RP_TRY(rp_tool_permit_all(call, path));
    case_set->search.wants_summary = true;
    RP_TRY(rp_case_set_open(case_set, &(rp_strings){&path, 1, 1}, &(rp_strings){0}));
    const char *folder = rp_path_parent(&case_set->suite.arena, path);
    RP_NEED(folder);
    RP_EACH (file, &case_set->search.read)
        RP_TRY(rp_path_is_within(file->path, folder) ? NULL : rp_tool_permit(call, file->path));
    return NULL;
}

/* A lone capture is held, since more questions about it are likely. */
static rp_error *read_side(rp_tool_call *call, rp_case_set *case_set, const rp_workspace *loaded)
{
    RP_AUTO(rp_report_deinit) rp_report notes = {0};
    rp_inquiry inquiry = call->inquiry;
    inquiry.question = RP_ASK_SUMMARY;
    inquiry.options.filter = (rp_filter){0};
    if (!loaded) {
        RP_EACH (run, &case_set->suite.cases) {
            RP_TRY(run->path ? rp_tool_permit_capture(call, run->path) : NULL);
            RP_EACH (rank, &run->ranks.list)
                RP_TRY(rp_tool_permit_capture(call, rank->path));
        }
        return rp_case_set_analyze(case_set, &inquiry, &(rp_answer){.report = &call->report});
    }
    RP_TRY(rp_workspace_answer(
        loaded, &inquiry,
        &(rp_answer){&notes, .summary = case_set->suite.cases.at, .suite = &case_set->suite}));
    rp_report_add_sources(&call->report, &notes);
    return NULL;
}

static rp_error *give_verdicts(rp_tool_call *call, rp_case_set *const *case_sets,
                               const rp_baseline_run *runs)
{
    const char *kernel = rp_tool_text(call, RP_OPT_kernel);
    rp_comparison comparison = {{&case_sets[RP_BASE]->suite, &case_sets[RP_NEW]->suite},
                                {kernel, kernel},
                                rp_tool_text(call, RP_OPT_threshold)
                                    ? rp_argument_amount(&call->arguments, RP_OPT_threshold)
                                    : RP_USUAL_THRESHOLD_PCT,
                                .options = &call->inquiry.options};
    rp_gate gate;
    if (call->inquiry.options.blocks.count)
        return rp_bad_usage("blocks are for two workloads; leave them out for a verdict");
    for (rp_side side = RP_BASE; side < RP_SIDES; side++)
        RP_TRY(read_side(call, case_sets[side], runs[side].workspace));
    return rp_sections_of_comparison(&comparison, &gate, &call->report);
}

rp_error *rp_tool_compare(rp_tool_call *call)
{
    static const char *const overview[] = {"baseline", "code_changes", NULL};
    static const char *const lists[] = {"0", "run2.0", NULL};
    RP_AUTO(rp_case_set_deinit) rp_case_set base = {.nodes = call->inquiry.nodes};
    RP_AUTO(rp_case_set_deinit) rp_case_set new = {.nodes = call->inquiry.nodes};
    rp_case_set *case_sets[RP_SIDES] = {&base, &new};
    rp_baseline_run runs[RP_SIDES] = {0};
    const char *paths[RP_SIDES] = {rp_tool_text(call, RP_OPT_base), rp_tool_text(call, RP_OPT_new)};
    size_t workloads = 0, listings = 0; /* With no timings beside them. */
    for (rp_side side = RP_BASE; side < RP_SIDES; side++) {
        const rp_workspace **loaded = &runs[side].workspace;
        runs[side].filter = call->inquiry.options.filter;
        RP_TRY(open_side(call, case_sets[side], paths[side]));
        if (!rp_case_set_is_lone(case_sets[side]) ||
            case_sets[side]->suite.cases.at->ranks.list.count)
            continue;
        paths[side] = case_sets[side]->suite.cases.at->path;
        if (runs[RP_BASE].workspace && rp_equal(paths[RP_BASE], paths[RP_NEW]))
            *loaded = runs[RP_BASE].workspace;
        else
            RP_TRY(rp_tool_take_path(call, paths[side], loaded));
        bool is_bare = !case_sets[side]->search.read.count;
        workloads += is_bare && rp_input_has(&(*loaded)->input, RP_HAS_COUNTERS);
        listings += is_bare && (*loaded)->loaded &&
                    rp_has_table(&(*loaded)->loaded->overview, "code.summary");
    }
    if (workloads < RP_SIDES && listings < RP_SIDES)
        return give_verdicts(call, case_sets, runs);
    call->excerpt.shown =
        call->inquiry.options.blocks.count || workloads < RP_SIDES ? NULL : overview;
    call->excerpt.named = call->excerpt.shown;
    call->excerpt.passed_over = lists;
    return rp_workspace_compare(runs, &call->inquiry,
                                rp_argument_amount(&call->arguments, RP_OPT_threshold),
                                &call->report);
}
