/* Puts the late rank before the rules. */
#include "analysis/ranks/job.h"

#include "analysis/findings/judge.h"

#include <math.h>

rp_error *rp_hear_job(rp_docket *docket, const rp_job *job, const rp_options *options,
                      const char *excess, const char *case_name)
{
    RP_AUTO(rp_catalog_deinit) rp_catalog catalog = {0};
    RP_AUTO(rp_gauge_deinit) rp_gauge gauge = {0};
    RP_AUTO(rp_rulebook_deinit) rp_rulebook book = {0};
    if (job->late == RP_NONE)
        return NULL;
    double window_ns = rp_series_at(rp_job_figure(job, RP_RANK_WINDOW), job->late);
    double kernel_ns = rp_series_at(rp_job_figure(job, RP_RANK_KERNEL_TIME), job->late);
    double gpus = rp_series_at(rp_job_figure(job, RP_RANK_GPUS), job->late);
    const char *rank = rp_report_printf(docket->report, "rank %u", rp_job_rank(job, job->late));
    size_t first = docket->claims.count;
    rp_judge judge = {docket, &gauge, &book, &(rp_ceilings){0},
                      .words = {[RP_WORD_RANK] = rank, [RP_WORD_OPERATOR] = excess}};
    RP_TRY(rp_gauge_without_chip(&gauge, &catalog, options));
    RP_TRY(rp_rulebook_init(&book, &gauge, NULL, options));
    RP_TRY(rp_gauge_finish(&gauge));
    RP_TRY(rp_judge_open(&judge,
                         (rp_hearing){case_name, .has_window = window_ns > 0, .is_of_job = true,
                                      .whole_ns = window_ns > 0 ? window_ns : kernel_ns}));
    rp_gauge_clear(&gauge);
    if (job->is_waited_for) {
        rp_gauge_set(&gauge, "Rank_Wait", job->late_ns);
        rp_gauge_set(&gauge, "Rank_Last", (double)job->attendance[job->late].late);
        rp_gauge_set(&gauge, "Rank_Collectives", (double)job->attendance[job->late].paired);
    } else {
        rp_gauge_set(&gauge, "Rank_Excess", job->late_ns / (window_ns > 0 ? fmax(gpus, 1) : 1));
    }
    RP_TRY(rp_judge_run(&judge));
    for (size_t i = first; i < docket->claims.count; i++)
        docket->claims.at[i].finding.subject = docket->claims.at[i].finding.label = rank;
    return NULL;
}
