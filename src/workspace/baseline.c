/* Several workloads in one report, each set against the first. */
#include "workspace/study.h"

#include "analysis/baseline/baseline.h"

static void spell_run(const char *path, size_t number, rp_report *report)
{
    report->case_id = rp_baseline_case_id(report, number);
    report->case_name = rp_report_printf(report, "Run %zu", number + 1);
    rp_report_add_headline(report, path);
}

rp_error *rp_study_compare_panels(rp_study *study, const rp_inquiry *inquiry,
                                  const rp_filter *filters, double least_change_pct,
                                  rp_report *report)
{
    RP_AUTO(rp_docket_deinit) rp_docket docket = {.report = report};
    size_t runs = study->suite.cases.count;
    rp_inquiry one = *inquiry;
    one.docket = &docket;
    one.is_compared = true;
    for (size_t i = 0; i < runs; i++) {
        const char *path = study->suite.cases.at[i].path;
        if (i)
            spell_run(path, i, report);
        one.options.filter = filters[i];
        rp_error *error = rp_study_ask(study, path, &one, report);
        report->case_id = report->case_name = NULL;
        RP_TRY(error && error->kind == RP_ERROR_USAGE ? rp_error_wrap(error, "run %zu", i + 1)
                                                      : error);
        docket.hearings.at[i].is_silent = i + 1 < runs; /* What is left to fix is in the newest. */
    }
    RP_TRY(rp_merge_metric_tables(report, runs, least_change_pct));
    RP_TRY(rp_section_baseline(&docket, &inquiry->options));
    return rp_docket_rank(&docket, &inquiry->options);
}
