/* Replays a run with a user's edits, and tells its new length and its new critical path. */
#include "analysis/graph/sections.h"

#include "analysis/findings/replays.h"
#include "analysis/graph/scaling.h"

typedef RP_VEC(rp_scaling) scalings;

static rp_error *parse_scalings(const rp_options *options, scalings *all)
{
    const rp_strings *texts[] = {&options->work_scales, &options->host_scales};
    for (size_t i = 0; i < RP_COUNT(texts); i++)
        RP_EACH (text, texts[i]) {
            rp_scaling scaling;
            RP_TRY(rp_scaling_parse(*text, texts[i] == &options->host_scales, &scaling));
            RP_NEED(rp_vec_push(all, scaling));
        }
    return NULL;
}

typedef struct {
    const char *rule;
    uint32_t remedy;
    double ns; /* Of what it edits, in a steady step or else the window. */
} applied_fix;

typedef RP_VEC(applied_fix) applied_fixes;

static rp_error *apply_fixes(rp_timeline_analysis *s, rp_scenario *edited, applied_fixes *fixes)
{
    RP_AUTO(rp_chipless_rules_deinit) rp_chipless_rules rules = {0};
    RP_AUTO(rp_run_survey_deinit) rp_run_survey survey = {0};
    RP_TRY(rp_chipless_rules_init(&rules, s->options, &(rp_judge){0}));
    RP_TRY(rp_run_survey_init(&survey, s, rules.book.remedies));
    RP_EACH (name, &s->options->fixes) {
        applied_fix fix = {.rule = *name};
        rp_remedy_notes notes;
        bool is_new = true;
        RP_TRY(rp_remedy_of_rule(&rules.book, *name, &fix.remedy));
        RP_EACH (other, fixes)
            is_new &= other->remedy != fix.remedy;
        if (!is_new)
            continue;
        RP_TRY(rp_apply_remedy(&survey, fix.remedy, RP_LIKELY, 0, edited, &notes));
        fix.ns = notes.ns / (double)rp_max(survey.span.steps, 1);
        RP_NEED(rp_vec_push(fixes, fix));
    }
    return NULL;
}

static void draw_fixes(const applied_fixes *fixes, bool has_steps, rp_report *report)
{
    if (!fixes->count)
        return;
    rp_report_add_table(report, "whatif_fixes", "The remedies");
    RP_ADD_COLUMNS(report, {"rule", "Rule", 0},
                   {"time", has_steps ? "Edits, of a step" : "Edits", RP_NANOSECONDS});
    RP_EACH (fix, fixes) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, fix->rule);
        rp_report_number(report, fix->ns);
    }
}

static double saved_pct(double before_ns, double after_ns)
{
    return before_ns > 0 ? 100 * (before_ns - after_ns) / before_ns : NAN;
}

static void draw_times(const rp_timeline_analysis *s, const rp_scenario *edited, rp_report *report)
{
    int64_t replayed_ns = s->replayed_ns;
    int64_t predicted_ns = edited->end_ns - edited->start_ns;
    rp_steady_span before = s->path.span, after = rp_predicted_steady(edited);
    rp_start_figures(report, "whatif", "The prediction")->note =
        "Only the edited times change. Kernels are not taken to slow each other down, nor a "
        "collective to wait for other ranks.";
    rp_add_time(report, "recorded", "Window, recorded", s->window.end_ns - s->window.start_ns);
    rp_add_time(report, "replayed", "Window, replayed with no change", replayed_ns);
    rp_add_time(report, "predicted", "Window, predicted", predicted_ns);
    rp_add_ratio(report, "saved_pct", "Saved, of the window",
                 saved_pct((double)replayed_ns, (double)predicted_ns), "pct");
    if (!before.steps)
        return;
    rp_add_figure(report, "step_replayed", "Steady step, with no change", before.mean_ns, "ns");
    rp_add_figure(report, "step_predicted", "Steady step, predicted", after.mean_ns, "ns");
    rp_add_ratio(report, "step_saved_pct", "Saved, of a step",
                 saved_pct(before.mean_ns, after.mean_ns), "pct");
}

static void draw_edits(const scalings *all, rp_report *report)
{
    rp_report_add_table(report, "whatif_edits", "The edits")->hidden_because =
        all->count ? NULL : "";
    RP_ADD_COLUMNS(report, {"pattern", "Pattern", 0}, {"of", "Of", 0}, {"factor", "Factor", 0},
                   {"slices", "Slices", 0}, {"time", "Their time", RP_NANOSECONDS});
    RP_EACH (scaling, all) {
        rp_report_add_row(report, NULL);
        rp_report_text(report, rp_report_printf(report, "%.*s", (int)scaling->pattern.size,
                                                scaling->pattern.at));
        rp_report_text(report, scaling->is_of_host ? "host" : "GPU");
        rp_report_number(report, scaling->factor);
        rp_report_count(report, scaling->matches);
        rp_report_integer(report, scaling->matched_ns);
    }
}

static rp_error *replay_edited(rp_timeline_analysis *s, scalings *all, applied_fixes *fixes,
                               rp_scenario *edited)
{
    RP_TRY(parse_scalings(s->options, all));
    RP_TRY(rp_timeline_compute(s, RP_RESULT_PATH | RP_RESULT_LABELS));
    if (s->run_graph.obstacle)
        return rp_bad_input("the capture cannot be replayed: %s. `ridgepoint trace` records a run "
                            "that can",
                            s->run_graph.obstacle);
    RP_EACH (scaling, all)
        RP_TRY(rp_scaling_apply(scaling, s, edited));
    RP_TRY(s->options->fixes.count ? apply_fixes(s, edited, fixes) : NULL);
    RP_TRY(rp_scenario_replay(edited));
    return edited->overflows
               ? rp_bad_usage("with these factors the run would take years; give smaller ones")
               : NULL;
}

rp_error *rp_replay_whatif(rp_timeline_analysis *s, rp_scenario *edited)
{
    RP_AUTO(rp_vec_deinit) scalings all = {0};
    RP_AUTO(rp_vec_deinit) applied_fixes fixes = {0};
    return replay_edited(s, &all, &fixes, edited);
}

rp_error *rp_section_whatif(rp_timeline_analysis *s, rp_report *report)
{
    RP_AUTO(rp_vec_deinit) scalings all = {0};
    RP_AUTO(rp_vec_deinit) applied_fixes fixes = {0};
    RP_AUTO(rp_scenario_deinit) rp_scenario edited = {.graph = &s->run_graph};
    RP_AUTO(rp_path_totals_deinit) rp_path_totals path = {0};
    RP_TRY(replay_edited(s, &all, &fixes, &edited));
    RP_TRY(rp_path_totals_init(&path, &edited, rp_timeline_threads(s->capture, s->options)));
    rp_report_add_section(report, "what_if", "What if");
    report->fits_units = true;
    draw_times(s, &edited, report);
    draw_edits(&all, report);
    draw_fixes(&fixes, s->path.span.steps, report);
    rp_draw_path_totals(s, &path, all.count || fixes.count ? &s->path : NULL, report);
    report->fits_units = false;
    return rp_report_check(report);
}

rp_error *rp_section_remedies(const rp_options *options, rp_report *report)
{
    RP_AUTO(rp_chipless_rules_deinit) rp_chipless_rules rules = {0};
    RP_TRY(rp_chipless_rules_init(&rules, options, &(rp_judge){0}));
    rp_report_add_section(report, "remedies", "Remedies");
    rp_report_add_table(report, "remedies", "The remedies that can be replayed");
    RP_ADD_COLUMNS(report, {"rule", "Rule", 0}, {"title", "Cause", 0});
    RP_EACH (rule, &rules.book.rules) {
        if (rule->remedy == RP_NONE)
            continue;
        rp_report_add_row(report, NULL);
        rp_report_text(report, rule->reported_as);
        rp_report_text(report, rule->title);
    }
    return rp_report_check(report);
}
