/* What the analyses of a run share, and those of them that need more than its results. */
#include "workspace/task.h"

#include "analysis/compiled.h"
#include "analysis/ranks/job.h"
#include "analysis/sections.h"
#include "analysis/suite/sections.h"
#include "analysis/timeline/sections.h"

static const rp_selection *filtered(const rp_task_state *t)
{
    return rp_filter_is_empty(&t->inquiry.options.filter) ? NULL : &t->selection;
}

rp_error *rp_task_prepare_run(rp_task_state *t)
{
    const rp_answer *answer = &t->answer;
    rp_report *report = t->report;
    bool has_run = t->contents & RP_HAS_RUN, is_report = t->inquiry.question != RP_ASK_SUMMARY;
    rp_record_gaps gaps =
        rp_warn_of_gaps_in_record(t->capture, t->input->files.count, &report->warnings);
    t->is_one_run = gaps.is_one_run;
    if (gaps.lost_launches && is_report)
        rp_report_add_headline(
            report,
            rp_report_printf(
                report, "No kernel is recorded for %zu launch call%s, so busy time may be too low.",
                gaps.lost_launches, rp_plural(gaps.lost_launches)));
    if (t->inquiry.question == RP_ASK_INFO)
        return NULL;
    RP_TRY(filtered(t) || !has_run ? rp_task_select(t, false) : NULL);
    if (filtered(t) && is_report && !(t->contents & RP_HAS_METRICS)) /* The panels say it too. */
        rp_headline_selection(&t->selection, &t->inquiry.options, false, report);
    rp_note_part_of_job(&t->capture->facts, answer->summary, report);
    if (!has_run)
        return rp_summarise_launches(&t->selection, answer->summary, answer->suite);
    t->analysis = (rp_timeline_analysis){t->capture, &t->inquiry.options, .selection = filtered(t)};
    RP_TRY(rp_timeline_compute(&t->analysis, t->results));
    RP_TRY(rp_summarise_timeline(&t->analysis, answer->summary, answer->suite));
    /* Only a suite's cases are compared or stored, and a job's case is its typical rank. */
    RP_TRY(answer->suite && answer->role != RP_RANK
               ? rp_summarise_work(&t->analysis, answer->summary)
               : NULL);
    /* A counter run serialises its kernels, so its collectives say nothing of waiting. */
    return answer->role == RP_RANK && !answer->summary->is_counter_run
               ? rp_summarise_collectives(&t->analysis.window, answer->summary)
               : NULL;
}

rp_error *rp_task_judge_run(rp_task_state *t)
{
    bool has_plan = rp_wants_block(&t->inquiry.options, "plan");
    return rp_findings_of_timeline(t->answer.finding_set, &t->analysis, t->answer.summary,
                                   t->is_one_run, t->report->case_name,
                                   has_plan ? t->report : NULL);
}

rp_error *rp_task_add_counters(rp_task_state *t)
{
    return rp_section_counters(t->capture, filtered(t), &t->inquiry.options, t->report);
}

rp_error *rp_task_add_case(rp_task_state *t)
{
    if (t->answer.role == RP_CASE)
        return NULL;
    RP_TRY(rp_summary_note_damage(t->answer.summary, &t->report->warnings, 0));
    rp_section_cases(&(rp_suite){.cases = {t->answer.summary, 1, 1}}, true, t->report);
    return NULL;
}

rp_error *rp_task_add_compile_facts(rp_task_state *t)
{
    return rp_section_compiled(&t->capture->compiled, &t->inquiry.options, t->report);
}
