/* Reads a request's capture, and gives its question to the function that answers it. */
#include "workspace/registry.h"

#include "analysis/graph/sections.h"
#include "analysis/labels.h"
#include "analysis/sections.h"
#include "analysis/timeline/sections.h"
#include "workspace/sql.h"

rp_error *rp_task_read(rp_task_state *t, const rp_intern *counters)
{
    const rp_inquiry *inquiry = &t->inquiry;
    static const rp_filter no_filter;
    bool is_query = inquiry->question == RP_ASK_QUERY;
    rp_import_request request = {
        counters,
        is_query ? no_filter : rp_filter_with_labels(&inquiry->options),
        inquiry->across_devices,
        inquiry->options.threads,
        inquiry->progress,
        .skips_sources = inquiry->question != RP_ASK_PANELS && !rp_may_query(t, "sources"),
        .skips_sample_times = !is_query,
        .with_instances = rp_may_query(t, "instances"),
        .no_simd = inquiry->options.no_simd,
        .no_errata = inquiry->options.no_errata || t->set.catalog.has_panel_files};
    if (t->capture)
        return NULL;
    RP_TRY(t->loaded ? NULL : rp_input_read(t->input, &request, &t->own));
    t->capture = t->loaded ? &t->loaded->capture : &t->own;
    rp_warnings_append(&t->report->warnings, &t->capture->warnings);
    if (!t->system_path) {
        t->system = &t->capture->system;
        t->system_path = t->input->path;
    }
    return NULL;
}

/* A loaded capture has neither the instructions of all parts nor the instances of counters. */
static rp_error *answer_query(rp_task_state *t)
{
    static const rp_intern none;
    bool joins_parts = t->input->parts.count > t->input->parts_read;
    bool lacks_instances =
        t->loaded && t->loaded->capture.counters.unit_of && rp_may_query(t, "instances");
    t->loaded = lacks_instances || (joins_parts && t->input->parts_read) ? NULL : t->loaded;
    RP_TRY(rp_task_read(t, rp_may_query(t, "counters") ? NULL : &none));
    RP_TRY(rp_task_lend_code(t, &t->own.code));
    rp_capture joined = *t->capture; /* It only borrows. */
    joined.code = joins_parts ? t->own.code : joined.code;
    return rp_sql_answer(&joined, &t->inquiry, &t->answer);
}

static rp_error *add_code_alone(rp_task_state *t)
{
    t->draws = rp_wants_section(&t->inquiry.options, RP_CODE_BLOCK);
    return t->contents & (RP_HAS_CODE | RP_HAS_SERIES) ? rp_task_add_instructions(t) : NULL;
}

static rp_error *answer_summary(rp_task_state *t)
{
    bool has_metrics = t->contents & RP_HAS_METRICS;
    RP_TRY(rp_task_has_records(t) ? rp_task_prepare_run(t) : NULL);
    RP_TRY(has_metrics && t->answer.values.take ? rp_task_give_values(t) : NULL);
    if (has_metrics && !rp_task_has_records(t)) {
        RP_TRY(rp_task_select(t, false));
        return rp_summarise_launches(&t->selection, t->answer.summary, t->answer.suite);
    }
    return t->answer.summarises_code ? add_code_alone(t) : NULL;
}

static rp_error *answer_info(rp_task_state *t)
{
    const rp_input *input = t->input;
    if (t->contents & RP_HAS_METRICS && !rp_task_has_records(t)) {
        RP_TRY(rp_task_describe_passes(t));
        return add_code_alone(t);
    }
    rp_section_timeline_info(t->capture, input->importer->name, input->files.count, t->report);
    RP_TRY(rp_task_has_records(t) ? rp_task_prepare_run(t) : NULL);
    return add_code_alone(t);
}

static rp_error *answer_stats(rp_task_state *t)
{
    if (!(t->contents & (RP_HAS_RUN | RP_HAS_SLICES | RP_HAS_METRICS)))
        return add_code_alone(t);
    RP_TRY(rp_task_select(t, false));
    RP_TRY(rp_selection_trace_operators(&t->selection));
    return rp_section_top(&t->selection, &t->inquiry.options, true, t->report);
}

static rp_error *answer_nodes(rp_task_state *t)
{
    rp_section_nodes(&t->input->ranks, t->report);
    return NULL;
}

static rp_error *answer_blocks(rp_task_state *t)
{
    if (t->contents & RP_HAS_METRICS)
        return rp_task_list_metrics(t);
    rp_section_analyses(t->contents, t->report);
    return NULL;
}

static rp_error *answer_whatif(rp_task_state *t)
{
    if (!(t->contents & RP_HAS_RUN))
        return rp_bad_usage("%s has no timeline of a run, so it cannot be replayed; `ridgepoint "
                            "trace` records one",
                            t->input->path);
    rp_warn_of_gaps_in_record(t->capture, t->input->files.count, &t->report->warnings);
    t->analysis = (rp_timeline_analysis){t->capture, .options = &t->inquiry.options};
    return rp_section_whatif(&t->analysis, t->report);
}

static const struct {
    rp_error *(*answer)(rp_task_state *task);
    bool needs_metrics;
} questions[] = {
    [RP_ASK_PANELS] = {rp_run_analyses, false},
    [RP_ASK_SUMMARY] = {answer_summary, false},
    [RP_ASK_STATS] = {answer_stats, false},
    [RP_ASK_SYSTEM] = {rp_task_list_metrics, true},
    [RP_ASK_INFO] = {answer_info, false},
    [RP_ASK_WHATIF] = {answer_whatif, false},
    [RP_ASK_NODES] = {answer_nodes, true},
    [RP_ASK_AVAILABLE_METRICS] = {rp_task_list_metrics, true},
    [RP_ASK_EXPLANATION] = {rp_task_explain, true},
    [RP_ASK_METRICS] = {rp_task_list_metrics, true},
    [RP_ASK_BLOCKS] = {answer_blocks, false},
};

/*
 * Leaves out what a request cannot be about. Instructions without slices are no run. Where no
 * counters rank the kernels, the numbers of a filter are those of the instructions' kernels.
 */
static unsigned relevant_contents(const rp_task_state *t)
{
    enum { CODE = RP_HAS_CODE | RP_HAS_SERIES };
    const rp_options *options = &t->inquiry.options;
    unsigned has = rp_capture_contents(t->capture);
    bool selects = !rp_filter_is_empty(&options->filter) || t->inquiry.question == RP_ASK_STATS;
    if (has & RP_HAS_COMPILE_FACTS)
        return RP_HAS_COMPILE_FACTS;
    if (t->input->obstacle || (has & CODE && !(has & RP_HAS_SLICES)) ||
        (has & RP_HAS_CODE && !(has & RP_HAS_COUNTERS) && selects && rp_wants_only_code(options)))
        return has & CODE;
    if (t->answer.role == RP_BASELINE_RUN) /* Runs are compared by their panels. */
        return has & (RP_HAS_METRICS | RP_HAS_CODE);
    return has | (t->input->parts.count ? RP_HAS_CODE : 0);
}

static rp_error *check_request(const rp_task_state *t)
{
    const rp_options *options = &t->inquiry.options;
    bool chooses_window = options->domain || options->operators || options->to_ns;
    if (t->contents & RP_HAS_COMPILE_FACTS &&
        (!rp_filter_is_empty(&options->filter) || t->inquiry.question == RP_ASK_STATS))
        return rp_bad_usage("%s is a compile report, which takes no filter and has no dispatches; "
                            "`ridgepoint query` selects from its table compile_facts",
                            t->input->path);
    if ((questions[t->inquiry.question].needs_metrics || t->answer.counter_table ||
         t->answer.role == RP_BASELINE_RUN) &&
        !(t->contents & RP_HAS_METRICS))
        return rp_bad_usage(
            "%s is a timeline (%s), and metrics, their lists and " RP_OPTION(
                gen_pmc) " need "
                         "hardware counters; `ridgepoint query` selects from a timeline",
            t->input->path, t->input->importer->name);
    if (!chooses_window || t->contents & RP_HAS_RUN)
        return NULL;
    if (t->contents & (RP_HAS_SLICES | RP_HAS_METRICS))
        return rp_bad_usage(RP_OPTION(domain) ", " RP_OPTION(operators) " and " RP_OPTION(
            time_range) " need a timeline; in a workload or the passes of a counter "
                        "run, " RP_OPTION(kernel) " and " RP_OPTION(dispatch) " select dispatches");
    rp_warn(&t->report->warnings, "no_effect",
            "--domain, --operators and --time-range have no effect on instructions");
    return NULL;
}

rp_error *rp_task_answer(rp_task_state *t)
{
    if (t->inquiry.question == RP_ASK_QUERY)
        return answer_query(t);
    /* Where the chip is known before reading, the metrics are compiled first, to tell what to read.
     */
    if (!t->input || rp_input_has(t->input, RP_HAS_METRICS)) {
        t->contents = RP_HAS_METRICS | (t->input && t->input->parts.count ? RP_HAS_CODE : 0);
    } else {
        RP_TRY(rp_task_read(t, NULL));
        t->contents = relevant_contents(t);
    }
    RP_TRY(check_request(t));
    return questions[t->inquiry.question].answer(t);
}
