/* Asks a question of a capture or a suite, and delivers the answer. */
#include "cli/command.h"
#include "cli/console.h"
#include "workspace/store.h"

static bool streams_rows(const rp_invocation *invocation)
{
    return invocation->inquiry.question == RP_ASK_QUERY &&
           (invocation->format == RP_AS_PAGE || invocation->format == RP_AS_TEXT) &&
           !rp_console_is_page(invocation->output_path);
}

/* Warnings come last, where a person still sees them after a long report. */
rp_error *rp_deliver(rp_invocation *invocation, const rp_report *report, rp_error *error)
{
    const char *outputs[] = {invocation->counter_table_path, invocation->tables_folder,
                             invocation->output_path};
    error = error ? error : rp_report_check(report);
    error = error || streams_rows(invocation) ? error : rp_write_output(invocation, report);
    RP_EACH (warning, &report->warnings.list)
        if (warning->damage || !invocation->quiet)
            rp_console_say("warning: ", warning->message);
    for (size_t i = 0; !error && !invocation->quiet && i < RP_COUNT(outputs); i++)
        if (outputs[i])
            rp_console_say("wrote ", outputs[i]);
    return error;
}

rp_error *rp_check_damage_in(const rp_invocation *invocation, const char *path,
                             const rp_report *report)
{
    const rp_warning *damage = invocation->strict ? rp_warnings_damage(&report->warnings) : NULL;
    if (!damage)
        return NULL;
    return rp_bad_input("%s%sstopped, because --strict allows no damage: %s", path ? path : "",
                        path ? ": " : "", damage->message);
}

rp_error *rp_check_damage(const rp_invocation *invocation, const rp_report *report)
{
    return rp_check_damage_in(invocation,
                              invocation->paths.count == 1 ? *invocation->paths.at : NULL, report);
}

rp_error *rp_analyze_case_set(const rp_invocation *invocation, rp_case_set *case_set,
                              rp_inquiry inquiry, rp_report *report)
{
    RP_AUTO(rp_meter_clear) rp_meter meter = {0};
    if (!invocation->quiet)
        inquiry.progress = rp_meter_start(&meter);
    return rp_case_set_analyze(case_set, &inquiry, &(rp_answer){.report = report});
}

typedef struct {
    const rp_invocation *invocation;
    const rp_report *report;
    rp_sink *sink; /* NULL for stdout. */
} row_writer;

static rp_error *write_rows(void *context, const rp_table *part, bool is_first, bool *more)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    const row_writer *writer = context;
    RP_TRY(rp_check_damage(writer->invocation, writer->report));
    rp_render_rows(part, is_first, &text);
    RP_TRY(writer->sink ? rp_sink_drain(writer->sink, &text, 0) : rp_console_print(&text));
    *more = *more && !rp_console_is_gone();
    return NULL;
}

static rp_error *ask_of_one(const rp_invocation *invocation, const char *path,
                            rp_case_set *case_set, rp_report *report)
{
    RP_AUTO(rp_workspace_close) rp_workspace *workspace = NULL;
    RP_AUTO(rp_sink_close) rp_sink *counter_table = NULL;
    RP_AUTO(rp_sink_close) rp_sink *rows = NULL;
    RP_AUTO(rp_meter_clear) rp_meter meter = {0};
    rp_inquiry inquiry = invocation->inquiry;
    RP_TRY(path ? rp_workspace_open_capture(path, &invocation->nodes, &workspace) : NULL);
    for (size_t i = 0; path && i < case_set->outputs.count; i++)
        RP_TRY(rp_workspace_guard(workspace, case_set->outputs.at[i]));
    for (size_t i = 0; path && invocation->verbose && i < workspace->input.files.count; i++)
        rp_console_say("reading ", workspace->input.files.at[i].path);
    if (invocation->counter_table_path)
        RP_TRY(rp_sink_open_by_ending(invocation->counter_table_path, &counter_table));
    if (streams_rows(invocation) && invocation->output_path)
        RP_TRY(rp_sink_open_file(invocation->output_path, &rows));
    rp_answer answer = {
        report,
        {streams_rows(invocation) ? write_rows : NULL, &(row_writer){invocation, report, rows}},
        .store = invocation->store,
        counter_table,
        .summary = case_set->suite.cases.at};
    if (!invocation->quiet)
        inquiry.progress = rp_meter_start(&meter);
    RP_TRY(rp_workspace_answer(workspace, &inquiry, &answer));
    RP_TRY(rp_check_damage(invocation, report));
    RP_TRY(rp_sink_commit(rows));
    return rp_sink_commit(counter_table);
}

static rp_error *ask_of_several(rp_invocation *invocation, const rp_arguments *arguments,
                                rp_case_set *case_set, rp_report *report)
{
    RP_AUTO(rp_filters_deinit) rp_filters filters = {0};
    RP_AUTO(rp_meter_clear) rp_meter meter = {0};
    rp_inquiry inquiry = invocation->inquiry;
    if (rp_case_set_is_baseline(case_set))
        RP_TRY(rp_filters_init(&filters, arguments, invocation, case_set->workloads));
    case_set->filters = filters.at;
    case_set->least_change_pct = invocation->least_change_pct;
    if (!invocation->quiet)
        inquiry.progress = rp_meter_start(&meter);
    RP_TRY(
        rp_case_set_report(case_set, &inquiry, &(rp_answer){report, .store = invocation->store}));
    invocation->exit_code = case_set->unreadable ? RP_EXIT_FAILED : RP_EXIT_DONE;
    return rp_check_damage(invocation, report);
}

static rp_error *ask(rp_invocation *invocation, const rp_arguments *arguments, rp_report *report)
{
    RP_AUTO(rp_vec_deinit) rp_strings outputs = {0};
    const char *named[] = {invocation->output_path, invocation->tables_folder,
                           invocation->counter_table_path};
    for (size_t i = 0; i < RP_COUNT(named); i++)
        RP_NEED(!named[i] || rp_vec_push(&outputs, named[i]));
    RP_AUTO(rp_case_set_deinit)
    rp_case_set case_set = {.search.rank_rule = invocation->rank_rule,
                            .nodes = invocation->nodes,
                            outputs,
                            invocation->workers};
    if (invocation->inquiry.question != RP_ASK_PANELS || invocation->counter_table_path)
        return ask_of_one(invocation, invocation->paths.count ? *invocation->paths.at : NULL,
                          &case_set, report);
    RP_TRY(rp_case_set_open(&case_set, &invocation->paths, &invocation->selectors));
    if (arguments->given[RP_OPT_report_diff] && !rp_case_set_is_baseline(&case_set))
        rp_warn(&report->warnings, "no_effect",
                "--report-diff has no effect without a second workload");
    if (rp_case_set_is_lone(&case_set) && !case_set.suite.cases.at->ranks.list.count)
        return ask_of_one(invocation, case_set.suite.cases.at->path, &case_set, report);
    return ask_of_several(invocation, arguments, &case_set, report);
}

rp_error *rp_run_question(rp_invocation *invocation, const rp_arguments *arguments)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_db_close) rp_db store = {0};
    if (invocation->flag_without_effect)
        rp_warn(&report.warnings, "no_effect", "--%s has no effect on this output",
                invocation->flag_without_effect);
    RP_TRY(rp_check_output(invocation));
    if (invocation->format == RP_AS_DATABASE || invocation->format == RP_AS_CSV)
        RP_TRY(rp_store_create(invocation->store = &store));
    rp_error *error = rp_deliver(invocation, &report, ask(invocation, arguments, &report));
    invocation->store = NULL;
    return error ? error : rp_write_roofline_page(invocation, &report);
}
