/* Makes a report's folder. Its files are all written before any takes its name. */
#include "cli/runs.h"

#include "cli/console.h"
#include "cli/interrupt.h"
#include "io/draft.h"
#include "profile/trace/trace.h"

#include <stdlib.h>
#include <time.h>

/* The summary is last by name, so that a folder with a new one has all the rest. */
enum { PAGE, WEB_PAGE, COMPARISON, METADATA, SUMMARY, FILES };

static const char *const file_names[FILES] = {"report.md", "report.html", "comparison.md",
                                              "metadata.json", "summary.json"};

void rp_reporting_deinit(rp_reporting *reporting)
{
    free((void *)reporting->files.at);
    rp_compared_deinit(&reporting->base);
    rp_facts_deinit(&reporting->facts);
}

static rp_error *name_folder(rp_invocation *invocation, const char *label, const char *date)
{
    RP_TRY(rp_trace_check_name(label, "without -o the label"));
    const char *folder = rp_arena_printf(&invocation->arena, "reports/%s_%s", label, date);
    for (int copy = 2; folder && rp_file_exists(folder); copy++)
        folder = rp_arena_printf(&invocation->arena, "reports/%s_%s_%d", label, date, copy);
    RP_NEED(invocation->report_folder = folder);
    return NULL;
}

rp_error *rp_reporting_start(rp_reporting *r, rp_invocation *invocation, const char *default_label)
{
    const char *label = invocation->label ? invocation->label : default_label;
    time_t now = time(NULL);
    struct tm local;
    strftime(r->date, sizeof r->date, "%Y%m%d_%H%M%S", localtime_r(&now, &local));
    RP_NEED(rp_facts_set(&r->facts, rp_str_of("run.date"), rp_str_of(r->date)) &&
            rp_facts_set(&r->facts, rp_str_of("run.label"), rp_str_of(label)));
    RP_TRY(invocation->report_folder ? NULL : name_folder(invocation, label, r->date));
    if (!*invocation->report_folder)
        return rp_bad_usage("-o is empty; name the report's folder");
    for (size_t i = 0; i < FILES; i++) {
        const char *path =
            rp_path_join(&invocation->arena, invocation->report_folder, file_names[i]);
        RP_NEED(path && rp_vec_push(&r->files, path));
    }
    return invocation->baseline
               ? rp_compared_read(&r->base, invocation, RP_BASE, invocation->baseline, &r->files)
               : NULL;
}

typedef struct {
    rp_buf texts[FILES];
} drafts;

static void drafts_deinit(drafts *d)
{
    for (size_t i = 0; i < FILES; i++)
        rp_buf_deinit(&d->texts[i]);
}

static rp_error *fill_folder(rp_draft *draft, drafts *d)
{
    for (size_t i = 0; i < FILES; i++) {
        const char *path = rp_path_join(&draft->arena, draft->folder, file_names[i]);
        RP_NEED(path && !d->texts[i].failed);
        RP_TRY(d->texts[i].size ? rp_write_file(path, &d->texts[i]) : NULL);
    }
    return NULL;
}

/* The comparison of an earlier report in the folder would not be true of this one. */
static rp_error *write_files(const rp_reporting *r, const char *folder, drafts *d)
{
    RP_AUTO(rp_draft_close) rp_draft draft = {0};
    rp_interrupt_watch(folder);
    RP_TRY(rp_draft_open(&draft, folder));
    if (!d->texts[COMPARISON].size && rp_file_exists(r->files.at[SUMMARY]))
        draft.stale = file_names[COMPARISON];
    return rp_draft_commit(&draft, fill_folder(&draft, d));
}

static rp_error *draft_comparison(const rp_reporting *r, rp_invocation *invocation,
                                  const rp_suite *suite, rp_buf *text)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    rp_report_add_sources(&report, &r->base.notes);
    rp_report_add_headline(&report, rp_report_printf(&report, "Base: %s", invocation->baseline));
    RP_TRY(rp_add_comparison(invocation, &r->base.study.suite, suite, &report));
    rp_render_markdown(&report, "Comparison", &invocation->style, text);
    return NULL;
}

static rp_error *analyze(const rp_reporting *r, rp_invocation *invocation, rp_study *study,
                         rp_report *report)
{
    bool is_trace = invocation->command == RP_TRACE;
    rp_suite *suite = &study->suite;
    study->nodes = invocation->nodes;
    study->search.rank_rule = invocation->rank_rule;
    study->crew = invocation->crew;
    study->outputs = r->files;
    study->keeps_unreadable = is_trace;
    rp_suite_note(suite, "run.label", invocation->label);
    rp_note_window(suite, &invocation->inquiry.options);
    RP_TRY(rp_study_open(study, &invocation->paths,
                         is_trace ? &(rp_strings){0} : &invocation->selectors));
    RP_TRY(rp_analyze_study(invocation, study, invocation->inquiry, report));
    RP_EACH (fact, &r->facts.list)
        rp_suite_note(suite, fact->name, fact->value);
    rp_study_sum_up(study, report);
    if (study->unreadable || (is_trace && rp_suite_total(suite).passed < suite->cases.count))
        invocation->exit_code = RP_EXIT_FAILED;
    RP_NEED(!suite->failed);
    RP_TRY(rp_report_check(report));
    return rp_check_damage(invocation, report);
}

/* `shown` is the report itself for JSON. A page gets only the outcome, as the rest is in the files.
 */
static rp_error *make_report(const rp_reporting *r, rp_invocation *invocation, rp_report *report,
                             rp_report *shown)
{
    RP_AUTO(rp_study_deinit) rp_study study = {0};
    RP_AUTO(drafts_deinit) drafts d = {0};
    const rp_suite *suite = &study.suite;
    rp_error *error = analyze(r, invocation, &study, report);
    if (shown != report)
        rp_report_add_sources(shown, report);
    RP_TRY(error);
    rp_render_markdown(report, rp_facts_text(&suite->facts, "run.label"), &invocation->style,
                       &d.texts[PAGE]);
    rp_render_html(report, rp_facts_text(&suite->facts, "run.label"), &invocation->style,
                   &d.texts[WEB_PAGE]);
    rp_put_metadata(suite, &d.texts[METADATA]);
    rp_put_summary(suite, &d.texts[SUMMARY]);
    if (shown != report) {
        rp_study_sum_up(&study, shown);
        RP_EACH (finding, &report->findings) /* Their text is the report's, which outlives this. */
            RP_NEED(rp_vec_push(&shown->findings, *finding));
        shown->page_findings = report->page_findings;
    }
    if (invocation->baseline) {
        RP_TRY(draft_comparison(r, invocation, suite, &d.texts[COMPARISON]));
        rp_report_add_sources(shown, &r->base.notes);
        RP_TRY(rp_add_comparison(invocation, &r->base.study.suite, suite, shown));
    }
    rp_report_add_headline(shown, rp_report_printf(shown, "The report is %s", r->files.at[PAGE]));
    return write_files(r, invocation->report_folder, &d);
}

rp_error *rp_reporting_finish(rp_reporting *r, rp_invocation *invocation)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_report_deinit) rp_report outcome = {0};
    rp_report *shown = invocation->json ? &report : &outcome;
    RP_TRY(rp_deliver(invocation, shown, make_report(r, invocation, &report, shown)));
    if (invocation->json && !invocation->quiet)
        rp_console_say("wrote ", invocation->report_folder);
    return NULL;
}

rp_error *rp_run_report(rp_invocation *invocation)
{
    RP_AUTO(rp_reporting_deinit) rp_reporting reporting = {0};
    RP_TRY(rp_reporting_start(&reporting, invocation, "report"));
    return rp_reporting_finish(&reporting, invocation);
}
