#include "cli/export.h"

#include "cli/console.h"
#include "export/tables.h"
#include "export/viewers.h"
#include "workspace/export.h"

#include <stdlib.h>

typedef RP_VEC(rp_strings) flag_uses;

static void uses_deinit(flag_uses *uses)
{
    RP_EACH (words, uses)
        free((void *)words->at);
    free(uses->at);
}

/* A view does not keep where its flags stood, so none may be for just the path before it. */
static rp_error *list_view(const rp_arguments *a, flag_uses *view)
{
    bool after_path = false, after_flag = false;
    RP_EACH (use, &a->uses) {
        bool is_path = use->id == RP_OPTION_IDS || use->id == RP_OPT_path;
        if (is_path && after_flag)
            return rp_bad_usage("give the flags of a view after the last capture: once for all, or "
                                "once for each");
        after_path |= is_path;
        const rp_option *option = is_path ? NULL : rp_option_named(RP_EXPORT, a->given[use->id]);
        if (!option || !rp_option_is_for(option, RP_PROJECT_VIEW))
            continue;
        after_flag |= after_path;
        RP_NEED(rp_vec_push(view, (rp_strings){0}) &&
                rp_vec_push(rp_vec_last(view), a->given[use->id]));
        for (size_t i = 0; i < use->count; i++)
            RP_NEED(rp_vec_push(rp_vec_last(view), a->values[use->id].at[use->first + i]));
    }
    return NULL;
}

static void warn_of_view(const rp_arguments *a, bool has_metrics, rp_warnings *warnings)
{
    RP_EACH_OPTION (option)
        if (a->given[option->id] && rp_option_is_for(option, RP_PROJECT_VIEW) &&
            !rp_option_is_for_opening(option) &&
            !(has_metrics && rp_option_is_for(option, RP_EXPORTED_METRICS)))
            rp_warn(warnings, "no_effect",
                    "--%s has no effect: the whole capture is written. A page or a project keeps a "
                    "view",
                    option->flag);
}

static rp_error *export_for_viewer(const rp_invocation *invocation, bool is_page,
                                   rp_progress progress, rp_warnings *warnings)
{
    RP_AUTO(rp_workspace_close) rp_workspace *workspace = NULL;
    RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
    const char *output = invocation->output_path;
    rp_inquiry inquiry = invocation->inquiry;
    inquiry.progress = progress;
    RP_TRY(rp_workspace_open_capture(*invocation->paths.at, &invocation->nodes, &workspace));
    RP_TRY(rp_workspace_guard(workspace, output));
    RP_TRY(rp_sink_open_by_ending(output, &sink));
    RP_TRY(is_page ? rp_export_html(workspace, &inquiry, &invocation->style, sink, warnings)
                   : rp_export_perfetto(workspace, &inquiry, sink, warnings));
    return rp_sink_commit(sink);
}

static rp_error *export_tables(rp_invocation *invocation, bool is_parquet, rp_progress progress,
                               rp_warnings *warnings)
{
    rp_inquiry inquiry = invocation->inquiry;
    inquiry.progress = progress;
    inquiry.options.domain = inquiry.options.operators = NULL;
    inquiry.options.from_ns = inquiry.options.to_ns = 0;
    bool lacks_ranks = false;
    RP_TRY(rp_export_tables(&(rp_table_export){*invocation->paths.at, invocation->output_path,
                                               is_parquet, invocation->rank_rule,
                                               &invocation->nodes, &inquiry},
                            warnings, &lacks_ranks));
    invocation->exit_code = lacks_ranks ? RP_EXIT_FAILED : RP_EXIT_DONE;
    return NULL;
}

static rp_error *export(rp_invocation *invocation, const rp_arguments *a, rp_warnings *warnings)
{
    RP_AUTO(uses_deinit) flag_uses view = {0};
    RP_AUTO(rp_meter_clear) rp_meter meter = {0};
    const char *target = rp_argument(a, RP_OPT_to, NULL);
    rp_export request = {invocation->paths, invocation->output_path, invocation->nodes,
                         .threads = invocation->inquiry.options.threads};
    if (!target || !request.output)
        return rp_bad_usage("say what to write and where, as in `ridgepoint export PATH --to "
                            "capture -o run.rocprof-capture`");
    bool is_project = rp_equal(target, "project");
    if (request.paths.count > (is_project ? RP_MOST_ENTRIES : 1))
        return rp_bad_usage("%zu captures are given, but an export holds one, and a project at "
                            "most %d",
                            request.paths.count, RP_MOST_ENTRIES);
    if (!invocation->quiet)
        request.progress = rp_meter_start(&meter);
    bool is_page = rp_equal(target, "html");
    bool is_parquet = rp_equal(target, "parquet"),
         is_tables = is_parquet || rp_equal(target, "csv");
    if (a->given[RP_OPT_ranks] && !is_tables)
        return rp_bad_usage("--ranks is for --to parquet and --to csv");
    if (!is_project && !is_page)
        warn_of_view(a, is_tables, warnings);
    if (is_tables)
        return export_tables(invocation, is_parquet, request.progress, warnings);
    if (is_page || rp_equal(target, "perfetto"))
        return export_for_viewer(invocation, is_page, request.progress, warnings);
    if (!is_project)
        return rp_export_capture(&request, warnings);
    RP_TRY(list_view(a, &view));
    request.view = view.at;
    request.view_count = view.count;
    return rp_export_project(&request, warnings);
}

rp_error *rp_run_export(rp_invocation *invocation, const rp_arguments *arguments)
{
    RP_AUTO(rp_warnings_deinit) rp_warnings warnings = {0};
    rp_error *error = export(invocation, arguments, &warnings);
    RP_EACH (warning, &warnings.list)
        if (warning->damage || !invocation->quiet)
            rp_console_say("warning: ", warning->message);
    if (!error && !invocation->quiet)
        rp_console_say("wrote ", invocation->output_path);
    return error;
}
