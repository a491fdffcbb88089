/* The program: parses the command line, asks the workspace, and delivers the answer. */
#include "cli/command.h"
#include "cli/console.h"

#include <signal.h>

enum { EXIT_DONE, EXIT_BAD_INPUT, EXIT_BAD_USAGE };

static void close_workspace(rp_workspace **workspace)
{
    rp_workspace_free(*workspace);
}

/* A pmc_perf.csv beside a sysinfo.csv is some workload's data, or would be taken for it. */
static rp_error *guard_other_workload(const char *path)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    const char *folder = rp_path_parent(&arena, path);
    const char *system = folder ? rp_path_join(&arena, folder, "sysinfo.csv") : NULL;
    RP_NEED(system);
    rp_file file;
    rp_error *missing = rp_file_stat(system, &file);
    missing = missing ? missing : rp_file_stat(path, &file);
    bool exists = !missing;
    rp_error_free(missing);
    return exists ? rp_bad_usage("%s belongs to a workload, so --gen-pmc will not replace it; name "
                                 "another file",
                                 path)
                  : NULL;
}

static rp_error *open_workspace(const rp_invocation *invocation, rp_workspace **workspace)
{
    RP_TRY(rp_workspace_open_nodes(invocation->path, &invocation->nodes, workspace));
    const char *outputs[] = {invocation->output_path, invocation->tables_folder,
                             invocation->counter_table_path};
    for (size_t i = 0; i < RP_COUNT(outputs); i++)
        RP_TRY(outputs[i] ? rp_workspace_guard(*workspace, outputs[i]) : NULL);
    if (invocation->verbose)
        RP_EACH (file, &(*workspace)->input.files)
            rp_console_say("reading ", file->path);
    return NULL;
}

/* Upstream's names: "2.1_System_Speed-of-Light.csv". */
static rp_error *save_table(const rp_invocation *invocation, const rp_table *table)
{
    RP_AUTO(rp_buf_deinit) rp_buf path = {0};
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_buf_printf(&path, "%s/%s_", invocation->tables_folder, table->id);
    for (const char *c = table->title; *c; c++)
        rp_buf_char(&path, (char)(*c == ' ' || *c == '/' ? '_' : *c));
    rp_buf_put(&path, ".csv");
    RP_NEED(!path.failed);
    rp_render_csv(table, &invocation->style, &text);
    return rp_write_file(rp_buf_text(&path), &text);
}

static rp_error *deliver(rp_invocation *invocation, const rp_report *report)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    if (invocation->tables_folder) {
        RP_TRY(rp_folder_create(invocation->tables_folder));
        RP_EACH (section, &report->sections)
            RP_EACH (table, &section->tables)
                RP_TRY(save_table(invocation, table));
    }
    rp_console_fit(&invocation->style, invocation->output_path);
    if (invocation->json)
        rp_render_json(report, &invocation->style, &text);
    else if (invocation->inquiry.question == RP_ASK_QUERY &&
             !rp_console_is_page(invocation->output_path))
        rp_render_rows(report->sections.at->tables.at, &text);
    else
        rp_render_terminal(report, &invocation->style, &text);
    return invocation->output_path ? rp_write_file(invocation->output_path, &text)
                                   : rp_console_print(&text);
}

/* They come last, where a person still sees them after a long report. */
static void say_warnings(const rp_invocation *invocation, const rp_report *report)
{
    RP_EACH (warning, &report->warnings.list)
        if (warning->damage || !invocation->quiet)
            rp_console_say("warning: ", warning->message);
}

static void say_outputs(const rp_invocation *invocation)
{
    const char *outputs[] = {invocation->counter_table_path, invocation->tables_folder,
                             invocation->output_path};
    for (size_t i = 0; !invocation->quiet && i < RP_COUNT(outputs); i++)
        if (outputs[i])
            rp_console_say("wrote ", outputs[i]);
}

static rp_error *run(rp_invocation *invocation)
{
    RP_AUTO(close_workspace) rp_workspace *workspace = NULL;
    RP_AUTO(rp_sink_close) rp_sink *counter_table = NULL;
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    rp_inquiry inquiry = invocation->inquiry;
    rp_meter meter = {0};
    if (invocation->path)
        RP_TRY(open_workspace(invocation, &workspace));
    if (invocation->counter_table_path) {
        RP_TRY(guard_other_workload(invocation->counter_table_path));
        RP_TRY(rp_sink_open_file(invocation->counter_table_path, &counter_table));
        if (rp_ends_with(invocation->counter_table_path, ".gz"))
            RP_TRY(rp_sink_compress(&counter_table));
    }
    if (invocation->flag_without_effect)
        rp_warn(&report.warnings, "no_effect", "--%s has no effect on this output",
                invocation->flag_without_effect);
    inquiry.counter_table = counter_table;
    if (!invocation->quiet)
        inquiry.progress = rp_meter_start(&meter);
    rp_error *error = rp_workspace_ask(workspace, &inquiry, &report);
    rp_meter_clear(&meter);
    if (!error && invocation->strict && rp_warnings_damage(&report.warnings))
        error = rp_bad_input("%s: stopped, because --strict allows no damage", invocation->path);
    error = error ? error : rp_sink_commit(counter_table);
    error = error ? error : deliver(invocation, &report);
    say_warnings(invocation, &report);
    if (!error)
        say_outputs(invocation);
    return error;
}

static rp_error *run_command_line(size_t count, const char *const *words)
{
    RP_AUTO(rp_arguments_deinit) rp_arguments arguments = {0};
    RP_AUTO(rp_invocation_deinit) rp_invocation invocation = {0};
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    RP_TRY(rp_arguments_parse(&arguments, count, words));
    const char *const *given = arguments.given;
    if (given[RP_FLAG_HELP])
        rp_help(arguments.command, &text);
    else if (given[RP_FLAG_VERSION])
        rp_buf_printf(&text, "ridgepoint %s\n", rp_version());
    else if (given[RP_FLAG_DEPENDENCY])
        rp_buf_put(&text, "Ridgepoint needs no Python packages, no ROCm and no GPU to analyze.\n");
    if (text.size || text.failed)
        return rp_console_print(&text);
    if (!arguments.command && !given[RP_FLAG_LIST_METRICS] && !given[RP_FLAG_LIST_BLOCKS])
        return rp_bad_usage(
            "name a command: analyze, info, explain or query; `ridgepoint --help` says more");
    RP_TRY(rp_invocation_init(&invocation, &arguments));
    return run(&invocation);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* A size limit is then a write error, which discards the draft. */
    rp_error *error =
        run_command_line(argc > 0 ? (size_t)argc - 1 : 0, (const char *const *)argv + 1);
    if (!error)
        return EXIT_DONE;
    rp_console_say("", error->message);
    int status = error->kind == RP_ERROR_USAGE ? EXIT_BAD_USAGE : EXIT_BAD_INPUT;
    rp_error_free(error);
    return status;
}
