/* The requests that counters answer. */
#include "workspace/task.h"

#include "analysis/roofline/roofline.h"
#include "analysis/sections.h"
#include "analysis/timeline/results.h"

static rp_error *compile(rp_task_state *t)
{
    const char *corrections = t->inquiry.options.corrections;
    if (t->capture && t->system == &t->capture->system && !rp_facts_get(t->system, "gpu_arch") &&
        !(corrections && strstr(corrections, "gpu_arch")))
        return rp_bad_input(
            "%s: nothing in it names the chip, which the metric panels need. Give the "
            "folder with its agent_info.csv, or the facts, as in " RP_OPTION(
                specs_correction) " gpu_arch:gfx942,cu_per_gpu:304",
            t->input->path);
    t->metric_options = t->inquiry.options;
    if (t->inquiry.question == RP_ASK_PANELS)
        t->metric_options.blocks = t->metric_blocks;
    return rp_metric_set_init(&t->set, t->system, t->system_path, &t->metric_options,
                              &t->report->warnings);
}

rp_error *rp_task_select(rp_task_state *t, bool values)
{
    RP_AUTO(rp_intern_deinit) rp_intern counters = {0};
    const rp_inquiry *inquiry = &t->inquiry;
    if (t->selection.capture)
        return NULL;
    if (values) {
        RP_TRY(rp_metric_set_counters(&t->set, &t->set.compiler.graph, &counters));
        RP_TRY(rp_metric_set_counters(&t->set, &t->view.formulas.compiler.graph, &counters));
    }
    RP_TRY(rp_task_read(t, t->answer.counter_table ? NULL : &counters));
    RP_TRY(rp_error_wrap(rp_select(&t->selection, t->capture, &inquiry->options), "%s",
                         t->input->path));
    return t->answer.counter_table ? rp_write_counter_table(&t->selection, t->answer.counter_table)
                                   : NULL;
}

static rp_error *evaluate(rp_task_state *t)
{
    RP_TRY(rp_task_select(t, true));
    RP_TRY(rp_metric_set_bind(&t->set, &t->selection));
    rp_headline_selection(&t->selection, &t->inquiry.options, true, t->report);
    return rp_metric_set_evaluate(&t->set);
}

static rp_error *add_findings(rp_task_state *t)
{
    RP_AUTO(rp_buf_deinit) rp_buf flags = {0};
    rp_task_spell_flags(t, &flags);
    const char *text = rp_buf_text(&flags);
    RP_NEED(!flags.failed);
    return rp_findings_of_workload(t->answer.finding_set, &t->book, &t->view, text,
                                   t->report->case_name);
}

static rp_error *answer_panels(rp_task_state *t)
{
    const rp_options *options = &t->inquiry.options;
    bool is_judged = rp_wants_findings(options) || t->answer.role == RP_BASELINE_RUN;
    RP_TRY(compile(t));
    bool has_roofline = t->set.wants_roofline, has_view = is_judged || has_roofline;
    RP_TRY(has_view ? rp_kernel_view_init(&t->view, &t->set) : NULL);
    RP_TRY(has_roofline ? rp_check_plot_options(&t->view) : NULL);
    RP_TRY(is_judged ? rp_rulebook_for_workload(&t->book, &t->view) : NULL);
    RP_TRY(evaluate(t));
    RP_TRY(has_view ? rp_kernel_view_take(&t->view) : NULL);
    if (t->answer.role == RP_CASE && !t->answer.summary->has_items)
        RP_TRY(rp_summarise_launches(&t->selection, t->answer.summary, t->answer.suite));
    RP_TRY(rp_section_top(&t->selection, options, false, t->report));
    if (rp_wants_findings_alone(options) && t->answer.role != RP_BASELINE_RUN && !t->report->failed)
        RP_EACH (table, &rp_vec_last(&t->report->sections)->tables)
            table->hidden_because = "";
    if (t->set.wants_system)
        rp_section_system(&t->set.machine, t->report);
    RP_TRY(rp_section_panels(&t->set, &t->input->recorded_blocks, t->report));
    RP_TRY(rp_draw_memory_chart(&t->set, t->report));
    RP_TRY(has_roofline ? rp_section_roofline(&t->view, t->report) : NULL);
    RP_TRY(is_judged ? add_findings(t) : NULL);
    return t->answer.store ? rp_task_store(t) : NULL;
}

/* The rest of a trace's report stands without the panels, so a chip with none is only a warning. */
rp_error *rp_task_add_panels(rp_task_state *t)
{
    rp_finding_set *finding_set = t->answer.finding_set;
    size_t judged = finding_set->captures.count;
    rp_error *error = answer_panels(t);
    /* The counters say all that the trace's own findings did, and more. */
    if (judged > t->judged && finding_set->captures.count > judged)
        finding_set->captures.at[judged - 1].is_silent = true;
    if (!error || error->kind != RP_ERROR_INPUT || t->names_metrics || t->answer.counter_table ||
        !rp_task_has_records(t))
        return error;
    rp_warn(&t->report->warnings, "no_panels", "%s", error->message);
    return rp_error_forgive(error);
}

/* Saying what is wrong is part of the answer, so a chip that cannot be loaded is only a warning. */
rp_error *rp_task_describe_passes(rp_task_state *t)
{
    rp_error *error = compile(t);
    bool has_chip = !error;
    if (error && error->kind != RP_ERROR_INPUT)
        return error;
    if (error)
        rp_warn_damage(&t->report->warnings, "unknown_chip", "%s", error->message);
    rp_error_free(error);
    RP_TRY(rp_task_select(t, false));
    if (has_chip)
        RP_TRY(rp_metric_set_bind(&t->set, &t->selection));
    const rp_input *input = t->input;
    rp_origin_facts origin = {input->importer->name, input->layout,  input->files.count, 0,
                              &input->system,        &input->remarks};
    RP_EACH (file, &input->files)
        origin.size_bytes += file->size;
    rp_section_info(&origin, &t->selection, has_chip ? &t->set : NULL, t->report);
    return NULL;
}

rp_error *rp_task_explain(rp_task_state *t)
{
    RP_TRY(compile(t));
    RP_TRY(rp_explain_prepare(&t->set));
    RP_TRY(t->input ? evaluate(t) : NULL);
    return rp_section_explain(&t->set, t->report);
}

rp_error *rp_task_list_metrics(rp_task_state *t)
{
    rp_question question = t->inquiry.question;
    RP_TRY(compile(t));
    if (question == RP_ASK_AVAILABLE_METRICS) {
        RP_TRY(rp_task_select(t, false));
        RP_TRY(rp_metric_set_bind(&t->set, &t->selection));
    }
    if (question == RP_ASK_SYSTEM)
        rp_section_system(&t->set.machine, t->report);
    else if (question == RP_ASK_BLOCKS)
        rp_section_block_list(&t->set.catalog, t->report);
    else
        rp_section_metric_list(&t->set, t->report);
    return NULL;
}
