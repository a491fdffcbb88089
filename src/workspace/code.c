/* The requests that instructions answer: those of a timeline, or of the parts of a workload. */
#include "workspace/task.h"

#include "analysis/code/sections.h"
#include "analysis/findings/code.h"
#include "base/demangle.h"
#include "workspace/sql.h"

static rp_error *add_code(rp_task_state *t, const rp_capture *capture, const rp_intern *only)
{
    const rp_inquiry *inquiry = &t->inquiry;
    RP_AUTO(rp_vec_deinit) rp_u32s kernel_of = {0};
    RP_AUTO(rp_costs_deinit)
    rp_instruction_costs costs = {capture, &capture->code, &inquiry->options, .report = t->report};
    rp_question question = inquiry->question;
    bool is_timed = t->answer.finding_set->captures.count > t->judged;
    bool draws = t->draws && question != RP_ASK_SUMMARY;
    RP_TRY(draws ? rp_section_series(capture, &inquiry->options, t->report) : NULL);
    if (!rp_capture_has(capture, RP_HAS_CODE))
        return NULL;
    rp_warn_of_gaps_in_code(&capture->code, &t->report->warnings);
    if (rp_code_is_empty(&capture->code))
        return NULL;
    if (capture->code.is_sass) {
        RP_TRY(rp_task_select(t, false));
        costs.selection = &t->selection;
    }
    RP_TRY(rp_costs_fill(&costs, only));
    if (only ? !costs.ranked.count : costs.selection && !(costs.all.cost > 0))
        return NULL;
    RP_TRY(is_timed ? rp_join_kernels(&costs, t->answer.finding_set, &kernel_of) : NULL);
    if (draws)
        RP_TRY(rp_section_code(&costs, question == RP_ASK_INFO    ? RP_CODE_SUMMARY
                                       : question == RP_ASK_STATS ? RP_CODE_KERNELS
                                                                  : RP_CODE_ALL));
    RP_TRY(t->answer.store && costs.is_sampled ? rp_task_store_samples(t, &costs) : NULL);
    if (t->answer.summarises_code && t->draws && !t->has_summarised_code) {
        t->has_summarised_code = true;
        RP_TRY(rp_summarise_code(&costs, t->input->path, t->answer.summary));
    }
    if (question != RP_ASK_PANELS || !rp_wants_findings(&inquiry->options))
        return NULL;
    if (capture->code.is_sass)
        return is_timed ? rp_locate_findings(t->answer.finding_set, &costs, &kernel_of) : NULL;
    RP_TRY(rp_findings_of_code(t->answer.finding_set, &costs, is_timed ? &kernel_of : NULL,
                               t->report->case_name));
    t->judged = is_timed ? t->judged : t->answer.finding_set->captures.count;
    return NULL;
}

static rp_error *read_part(rp_task_state *t, const rp_input *part, rp_capture *capture)
{
    bool is_query = t->inquiry.question == RP_ASK_QUERY;
    rp_import_request request = {.threads = t->inquiry.options.threads,
                                 .progress = t->inquiry.progress,
                                 .skips_sources = is_query && !rp_may_query(t, "sources"),
                                 .skips_sample_times = !is_query};
    rp_error *error = rp_input_read(part, &request, capture);
    if (error) {
        rp_capture_deinit(capture);
        if (error->kind <= RP_ERROR_CUT_OFF)
            rp_warn_damage(&t->report->warnings, "unreadable_file",
                           "%s. The workload is read without these instructions", error->message);
        return rp_error_forgive(error);
    }
    rp_warnings_append(&t->report->warnings, &capture->warnings);
    capture->code.is_expected = true;
    return NULL;
}

/* The parts are runs of their own, so only the kernels that a filter leaves carry over to them. */
static rp_error *list_chosen(const rp_selection *selection, rp_intern *names)
{
    RP_AUTO(rp_buf_deinit) rp_buf name = {0};
    RP_EACH (total, &selection->kernels.ranked) {
        const rp_shape *shape = rp_total_shape(selection->capture, total);
        name.size = 0;
        rp_demangle(&name, rp_intern_text(&selection->capture->kernels, shape->kernel));
        RP_NEED(!total->selected_count || rp_intern_add_text(names, rp_buf_text(&name)) != RP_NONE);
    }
    RP_NEED(!name.failed);
    return NULL;
}

static rp_error *add_part(rp_task_state *t, size_t place, const rp_intern *only)
{
    RP_AUTO(rp_capture_deinit) rp_capture capture = {0};
    const rp_input *part = &t->input->parts.at[place];
    rp_report *report = t->report;
    const char *id = report->case_id, *name = report->case_name;
    RP_TRY(read_part(t, part, &capture));
    if (place) {
        report->case_id =
            rp_report_printf(report, "%s%spart%zu", id ? id : "", id ? "." : "", place + 1);
        report->case_name = rp_report_printf(report, "%s%s%s", name ? name : "", name ? ": " : "",
                                             basename(part->path));
    }
    rp_error *error = add_code(t, &capture, only);
    report->case_id = id;
    report->case_name = name;
    return error;
}

rp_error *rp_task_add_instructions(rp_task_state *t)
{
    RP_AUTO(rp_intern_deinit) rp_intern chosen = {0};
    rp_question question = t->inquiry.question;
    bool is_filtered = !rp_filter_is_empty(&t->inquiry.options.filter);
    const rp_intern *only = is_filtered && t->selection.capture ? &chosen : NULL;
    RP_TRY(only ? list_chosen(&t->selection, &chosen) : NULL);
    RP_TRY(t->capture ? add_code(t, t->capture, only) : NULL);
    /* Without a selection, a filter's numbers are those of the first part alone. */
    if ((question != RP_ASK_PANELS && question != RP_ASK_INFO) || (is_filtered && !only))
        return NULL;
    for (size_t i = t->input->parts_read; i < t->input->parts.count; i++)
        RP_TRY(add_part(t, i, only));
    return NULL;
}

/* Only the first part can hold samples. */
static rp_error *lend_part(rp_task_state *t, size_t place, rp_code *code)
{
    RP_AUTO(rp_capture_deinit) rp_capture part = {0};
    RP_TRY(read_part(t, &t->input->parts.at[place], &part));
    if (place)
        return rp_code_append(code, &part.code);
    rp_code own = *code;
    *code = part.code;
    code->launch_rows.count = 0; /* They were rows of the part's own dispatches. */
    part.code = own;
    return NULL;
}

rp_error *rp_task_lend_code(rp_task_state *t, rp_code *code)
{
    for (size_t i = t->input->parts_read; i < t->input->parts.count; i++)
        RP_TRY(lend_part(t, i, code));
    return NULL;
}
