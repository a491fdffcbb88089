#include "cli/command.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

void rp_invocation_deinit(rp_invocation *invocation)
{
    free(invocation->style.columns.at);
    free((void *)invocation->paths.at);
    rp_folder_discard(invocation->piped_folder);
    rp_config_deinit(&invocation->config);
    rp_arena_deinit(&invocation->arena);
}

static rp_error *read_options(const rp_arguments *a, rp_invocation *invocation)
{
    rp_inquiry *inquiry = &invocation->inquiry;
    *inquiry = rp_default_inquiry();
    RP_TRY(rp_arguments_apply(a, inquiry));
    RP_TRY(rp_config_read(&invocation->config, rp_argument(a, RP_OPT_config_dir, NULL)));
    inquiry->options.catalog = invocation->config.files;
    inquiry->options.catalog_path = invocation->config.path;
    inquiry->options.arch =
        rp_argument(a, RP_OPT_arch,
                    rp_argument(a, RP_OPT_list_metrics, rp_argument(a, RP_OPT_list_blocks, NULL)));
    inquiry->options.blocks_by_name = a->command == RP_EXPLAIN;
    inquiry->nodes.chosen |= a->given[RP_OPT_list_nodes] != NULL;
    inquiry->nodes.project = a->project;
    invocation->nodes = inquiry->nodes;
    return NULL;
}

static rp_error *read_style(const rp_arguments *a, rp_page_style *style)
{
    *style = (rp_page_style){.decimals = (int)rp_argument_whole(a, RP_OPT_decimal),
                             .time_unit = rp_argument(a, RP_OPT_time_unit, NULL),
                             .on_request = a->values[RP_OPT_include_cols],
                             .bars = !a->given[RP_OPT_debug_table_view] &&
                                     !rp_equal(rp_argument(a, RP_OPT_view, ""), "table")};
    RP_EACH (title, &style->on_request)
        if (!rp_str_like(rp_str_of(*title), "Description"))
            return rp_bad_usage("--include-cols: the one hidden column is Description, not \"%s\"",
                                *title);
    RP_EACH (text, &a->values[RP_OPT_cols])
        RP_NEED(rp_vec_push(&style->columns, (uint32_t)strtoul(*text, NULL, 10)));
    return NULL;
}

static rp_error *read_question(const rp_arguments *a, rp_question *question)
{
    static const struct {
        rp_option_id flag;
        rp_question question;
    } others[] = {{RP_OPT_list_stats, RP_ASK_STATS},
                  {RP_OPT_list_metrics, RP_ASK_METRICS},
                  {RP_OPT_list_blocks, RP_ASK_BLOCKS},
                  {RP_OPT_list_available_metrics, RP_ASK_AVAILABLE_METRICS},
                  {RP_OPT_list_nodes, RP_ASK_NODES},
                  {RP_OPT_specs, RP_ASK_SYSTEM},
                  {RP_OPT_debug_single_metric, RP_ASK_EXPLANATION}};
    const char *chosen = NULL;
    *question = a->command == RP_INFO      ? RP_ASK_INFO
                : a->command == RP_QUERY   ? RP_ASK_QUERY
                : a->command == RP_WHATIF  ? RP_ASK_WHATIF
                : a->command == RP_EXPLAIN ? RP_ASK_EXPLANATION
                                           : RP_ASK_PANELS;
    for (size_t i = 0; i < RP_COUNT(others); i++) {
        const char *given = a->given[others[i].flag];
        if (given && chosen)
            return rp_bad_usage("--%s and --%s cannot be given together", chosen, given);
        if (given) {
            chosen = given;
            *question = others[i].question;
        }
    }
    if (a->given[RP_OPT_gen_pmc] && *question != RP_ASK_PANELS && *question != RP_ASK_STATS)
        return rp_bad_usage("--gen-pmc and --%s cannot be given together", chosen);
    return NULL;
}

static rp_error *read_path(const rp_arguments *a, rp_invocation *invocation)
{
    const rp_strings *flagged = &a->values[RP_OPT_path];
    rp_inquiry *inquiry = &invocation->inquiry;
    size_t operands = a->command & (RP_EXPLAIN | RP_TRACE | RP_PROFILE) ? 0 : a->operands.count;
    if (a->command == RP_QUERY) {
        if (!operands || flagged->count + operands != 2)
            return rp_bad_usage(
                "give a path and one statement in quotes before any flag, as in `ridgepoint query "
                "run.sqlite \"SELECT * FROM dispatches\"`");
        inquiry->sql = a->operands.at[--operands];
    }
    if (inquiry->question == RP_ASK_EXPLANATION && !inquiry->options.blocks.count)
        return rp_bad_usage("%s",
                            a->command == RP_EXPLAIN
                                ? "name a metric first, as in `ridgepoint explain 2.1.0 -p PATH`"
                                : "-g explains the metrics that -b names, as in -g -b 2.1.0");
    rp_strings *paths = &invocation->paths;
    for (size_t i = 0; i < operands + flagged->count; i++)
        RP_NEED(rp_vec_push(paths, i < operands ? a->operands.at[i] : flagged->at[i - operands]));
    if (a->command == RP_COMPARE && paths->count != 2)
        return rp_bad_usage(
            "give the base and the new run, as in `ridgepoint compare reports/main reports/mine`");
    if (paths->count > 1 && (inquiry->question != RP_ASK_PANELS || a->given[RP_OPT_gen_pmc]))
        return rp_bad_usage("%zu captures are given, but this takes one at a time", paths->count);
    if (inquiry->options.arch && paths->count && a->command == RP_EXPLAIN)
        return rp_bad_usage("--arch is for use without -p; a workload names its own chip");
    if (inquiry->options.arch)
        paths->count = 0;
    if (!paths->count && a->command == RP_REPORT)
        return rp_bad_usage("no capture is given; name some or their folder, as in `ridgepoint "
                            "report run.sqlite -o reports/mine`");
    if (!paths->count &&
        !(a->command & (RP_TRACE | RP_PROFILE | RP_DOCTOR | RP_SERVE | RP_ATT_SETUP | RP_MCP)) &&
        inquiry->question < RP_ASK_EXPLANATION)
        return rp_bad_usage("no workload is given; name its folder, as in `ridgepoint %s -p "
                            "workloads/app/MI300X_A1`",
                            a->given[RP_OPT_tui] ? "tui" : rp_command_name(a->command));
    return NULL;
}

static rp_error *read_comparison(const rp_arguments *a, rp_invocation *invocation)
{
    static const rp_option_id sided[] = {RP_OPT_domain, RP_OPT_operators, RP_OPT_time_range,
                                         RP_OPT_timed_kernel};
    rp_arguments of_base = *a; /* It borrows, and has only the first value of each of those. */
    rp_inquiry base = invocation->inquiry;
    invocation->baseline = rp_argument(a, RP_OPT_baseline, NULL);
    invocation->threshold_pct = a->given[RP_OPT_threshold] ? rp_argument_amount(a, RP_OPT_threshold)
                                                           : RP_USUAL_THRESHOLD_PCT;
    if (a->given[RP_OPT_report_diff])
        invocation->least_change_pct = rp_argument_amount(a, RP_OPT_report_diff);
    if (a->command != RP_COMPARE && a->given[RP_OPT_threshold] && !invocation->baseline)
        return rp_bad_usage("--threshold needs a base; add --compare BASE");
    for (size_t i = 0; a->command == RP_COMPARE && i < RP_COUNT(sided); i++) {
        if (a->values[sided[i]].count > RP_SIDES)
            return rp_bad_usage("--%s is given once for both sides, or once for each",
                                a->given[sided[i]]);
        of_base.values[sided[i]].count = rp_min(a->values[sided[i]].count, 1);
    }
    invocation->timed_kernels[RP_BASE] = rp_argument(&of_base, RP_OPT_timed_kernel, NULL);
    invocation->timed_kernels[RP_NEW] = rp_argument(a, RP_OPT_timed_kernel, NULL);
    RP_TRY(rp_arguments_apply(&of_base, &base));
    invocation->base_options = base.options;
    return NULL;
}

static rp_error *read_outputs(const rp_arguments *a, rp_invocation *invocation)
{
    const char *format = rp_argument(a, RP_OPT_output_format, "stdout");
    const char *name = rp_argument(a, RP_OPT_output_name, NULL);
    invocation->format = rp_format_named(format);
    invocation->json = invocation->format == RP_AS_JSON;
    invocation->no_plot = a->given[RP_OPT_no_plot];
    invocation->output_path = rp_argument(a, RP_OPT_output, NULL);
    invocation->report_folder = rp_argument(a, RP_OPT_report_folder, NULL);
    invocation->label = rp_argument(a, RP_OPT_label, NULL);
    invocation->tables_folder = rp_argument(a, RP_OPT_save_dfs, NULL);
    if (a->given[RP_OPT_gen_pmc])
        invocation->counter_table_path = rp_argument(a, RP_OPT_gen_pmc, "pmc_perf.csv");
    const char *ending = rp_format_ending(invocation->format);
    if (name && (!ending || invocation->output_path))
        invocation->flag_without_effect = a->given[RP_OPT_output_name];
    if (ending && !invocation->output_path)
        RP_NEED(invocation->output_path =
                    name ? rp_arena_printf(&invocation->arena, "%s%s", name, ending)
                         : rp_arena_printf(&invocation->arena, "rocprof_compute_%lx%05lx%s",
                                           (unsigned long)time(NULL), (unsigned long)getpid(),
                                           ending));
    return NULL;
}

static rp_error *read_rank_rule(const rp_arguments *a, rp_invocation *invocation)
{
    const char *rival = a->given[RP_OPT_select]    ? a->given[RP_OPT_select]
                        : invocation->nodes.chosen ? "nodes"
                                                   : a->given[RP_OPT_gen_pmc];
    if (a->given[RP_OPT_ranks] && rival)
        return rp_bad_usage("--ranks and --%s cannot be given together", rival);
    invocation->rank_rule = a->given[RP_OPT_ranks]     ? RP_RANKS_ALWAYS
                            : rival                    ? RP_RANKS_NEVER
                            : a->command == RP_ANALYZE ? RP_RANKS_UNLESS_MERGED
                                                       : RP_RANKS_BY_NAME;
    return NULL;
}

rp_error *rp_invocation_init(rp_invocation *invocation, const rp_arguments *arguments)
{
    const char *const *given = arguments->given;
    rp_inquiry *inquiry = &invocation->inquiry;
    invocation->flag_without_effect = given[RP_OPT_no_effect];
    invocation->command = arguments->command;
    invocation->strict = given[RP_OPT_strict];
    invocation->quiet = given[RP_OPT_quiet];
    invocation->verbose = given[RP_OPT_verbose];
    invocation->selectors = arguments->values[RP_OPT_select];
    RP_TRY(read_options(arguments, invocation));
    RP_TRY(read_rank_rule(arguments, invocation));
    RP_TRY(read_question(arguments, &inquiry->question));
    RP_TRY(read_style(arguments, &invocation->style));
    RP_TRY(read_path(arguments, invocation));
    RP_TRY(read_comparison(arguments, invocation));
    RP_TRY(read_outputs(arguments, invocation));
    invocation->is_short = arguments->command == RP_ANALYZE && inquiry->question == RP_ASK_PANELS &&
                           !given[RP_OPT_block] && !invocation->output_path;
    inquiry->with_fingerprint = invocation->json || inquiry->question == RP_ASK_INFO;
    return NULL;
}
