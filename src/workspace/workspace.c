#include "workspace/workspace.h"

#include "analysis/sections.h"
#include "capture/convert.h"
#include "workspace/sql.h"

#include <stdlib.h>

rp_error *rp_workspace_open_nodes(const char *path, const rp_nodes *nodes, rp_workspace **workspace)
{
    RP_NEED(*workspace = calloc(1, sizeof **workspace));
    rp_error *error = rp_input_open(&(*workspace)->input, path, nodes);
    if (error) {
        rp_workspace_free(*workspace);
        *workspace = NULL;
    }
    return error;
}

void rp_workspace_free(rp_workspace *workspace)
{
    if (workspace)
        rp_input_deinit(&workspace->input);
    free(workspace);
}

rp_error *rp_workspace_guard(const rp_workspace *workspace, const char *path)
{
    const rp_input *input = &workspace->input;
    bool touches = rp_path_is_within(path, input->folder ? input->folder : input->path);
    RP_EACH (file, &input->files) /* These may be links to elsewhere. */
        touches = touches || rp_path_is_within(path, file->path);
    return touches
               ? rp_bad_usage("%s lies inside the capture %s, which is never written to; name a "
                              "place outside it",
                              path, input->path)
               : NULL;
}

/* One request in progress. */
typedef struct {
    const rp_input *input;
    rp_inquiry inquiry;
    rp_report *report;
    rp_metric_set set;
    rp_capture capture;
} task;

static void task_deinit(task *t)
{
    rp_metric_set_deinit(&t->set);
    rp_capture_deinit(&t->capture);
}

static rp_error *compile(task *t)
{
    return rp_metric_set_init(&t->set, t->input ? &t->input->system : NULL,
                              t->input ? t->input->system_path : NULL, &t->inquiry.options,
                              &t->report->warnings);
}

/* With `values` it reads the counters that the compiled metrics need; without, only their names. */
static rp_error *read_capture(task *t, bool values)
{
    RP_AUTO(rp_intern_deinit) rp_intern counters = {0};
    const rp_inquiry *inquiry = &t->inquiry;
    if (values)
        RP_TRY(rp_metric_set_counters(&t->set, &counters));
    rp_import_request request = {inquiry->counter_table ? NULL : &counters, inquiry->options.filter,
                                 inquiry->across_devices, inquiry->options.threads,
                                 inquiry->progress};
    RP_TRY(rp_input_read(t->input, &request, &t->capture));
    rp_warnings_append(&t->report->warnings, &t->capture.warnings);
    return inquiry->counter_table ? rp_write_counter_table(&t->capture, inquiry->counter_table)
                                  : NULL;
}

static rp_error *evaluate(task *t)
{
    RP_TRY(read_capture(t, true));
    RP_TRY(rp_metric_set_bind(&t->set, &t->capture));
    rp_headline_selection(&t->capture, &t->inquiry.options, t->report);
    return rp_metric_set_evaluate(&t->set);
}

static rp_error *answer_panels(task *t)
{
    RP_TRY(compile(t));
    RP_TRY(evaluate(t));
    RP_TRY(rp_section_top(&t->capture, &t->inquiry.options, false, t->report));
    if (t->set.wants_system)
        rp_section_system(&t->set.machine, t->report);
    return rp_section_panels(&t->set, &t->input->recorded_blocks, t->report);
}

/* Saying what is wrong is part of the answer, so a chip that cannot be loaded is only a warning. */
static rp_error *answer_info(task *t)
{
    rp_error *error = compile(t);
    bool has_chip = !error;
    if (error && error->kind != RP_ERROR_INPUT)
        return error;
    if (error)
        rp_warn_damage(&t->report->warnings, "unknown_chip", "%s", error->message);
    rp_error_free(error);
    RP_TRY(read_capture(t, false));
    if (has_chip)
        RP_TRY(rp_metric_set_bind(&t->set, &t->capture));
    const rp_input *input = t->input;
    rp_origin_facts origin = {input->importer->name, input->layout,  input->files.count, 0,
                              &input->system,        &input->remarks};
    RP_EACH (file, &input->files)
        origin.size_bytes += file->size;
    rp_section_info(&origin, &t->capture, has_chip ? &t->set : NULL, t->report);
    return NULL;
}

static rp_error *answer_query(task *t)
{
    RP_AUTO(rp_timeline_deinit) rp_timeline timeline = {0};
    rp_import_request request = {.across_devices = t->inquiry.across_devices,
                                 .threads = t->inquiry.options.threads,
                                 .progress = t->inquiry.progress};
    RP_TRY(rp_input_read(t->input, &request, &t->capture));
    rp_warnings_append(&t->report->warnings, &t->capture.warnings);
    RP_TRY(rp_timeline_from_capture(&timeline, &t->capture, &t->input->system));
    return rp_sql_answer(&timeline, t->inquiry.sql, t->report);
}

static rp_error *answer(task *t)
{
    rp_question question = t->inquiry.question;
    if (t->input && t->input->importer->read_timeline)
        return rp_answer_from_timeline(t->input, &t->inquiry, t->report);
    const rp_options *options = &t->inquiry.options;
    if (options->domain || options->operators || options->to_ns)
        return rp_bad_usage("--domain, --operators and --time-range need a timeline; in a "
                            "workload, -k and -d select dispatches");
    switch (question) {
    case RP_ASK_QUERY:
        return answer_query(t);
    case RP_ASK_PANELS:
        return answer_panels(t);
    case RP_ASK_INFO:
        return answer_info(t);
    case RP_ASK_STATS:
        RP_TRY(read_capture(t, false));
        return rp_section_top(&t->capture, &t->inquiry.options, true, t->report);
    case RP_ASK_NODES:
        rp_section_nodes(&t->input->ranks, t->report);
        return NULL;
    default:
        break;
    }
    RP_TRY(compile(t));
    if (question == RP_ASK_EXPLANATION) {
        RP_TRY(rp_explain_prepare(&t->set));
        RP_TRY(t->input ? evaluate(t) : NULL);
        return rp_section_explain(&t->set, t->report);
    }
    if (question == RP_ASK_AVAILABLE_METRICS) {
        RP_TRY(read_capture(t, false));
        RP_TRY(rp_metric_set_bind(&t->set, &t->capture));
    }
    if (question == RP_ASK_SYSTEM)
        rp_section_system(&t->set.machine, t->report);
    else if (question == RP_ASK_BLOCKS)
        rp_section_block_list(&t->set.catalog, t->report);
    else
        rp_section_metric_list(&t->set, t->report);
    return NULL;
}

static rp_error *introduce(const task *t)
{
    const rp_input *input = t->input;
    const char *model = rp_facts_text(&input->system, "gpu_model");
    const char *arch = rp_facts_text(&input->system, "gpu_arch");
    rp_fingerprint fingerprint = {""};
    if (t->inquiry.with_fingerprint)
        RP_TRY(rp_files_fingerprint(&input->files, t->inquiry.options.threads, &fingerprint));
    rp_report_add_input(t->report,
                        (rp_report_input){input->path, input->importer->name, fingerprint.hex});
    rp_report_add_headline(
        t->report,
        *arch ? rp_report_printf(t->report, "%s: %s (%s)", input->path, model, arch) : input->path);
    if (t->inquiry.question == RP_ASK_INFO)
        rp_report_add_headline(t->report,
                               rp_report_printf(t->report, "Fingerprint %s", fingerprint.hex));
    rp_warnings_append(&t->report->warnings, &input->warnings);
    return NULL;
}

rp_error *rp_workspace_ask(const rp_workspace *workspace, const rp_inquiry *inquiry,
                           rp_report *report)
{
    RP_AUTO(task_deinit)
    task t = {.input = workspace ? &workspace->input : NULL, .inquiry = *inquiry, .report = report};
    t.inquiry.options.threads = rp_thread_count(inquiry->options.threads);
    if (!workspace && inquiry->question < RP_ASK_EXPLANATION)
        return rp_bad_usage("no workload is given; name its folder with -p PATH");
    if (workspace)
        RP_TRY(introduce(&t));
    RP_TRY(answer(&t));
    return rp_report_check(report);
}
