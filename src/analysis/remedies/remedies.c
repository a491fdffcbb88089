#include "analysis/remedies/pass.h"

#include <stdlib.h>

static const struct {
    const char *name;
    void (*fix)(rp_remedy_pass *pass);
} remedies[] = {
    {"data_loading", rp_fix_data_loading},
    {"compilation", rp_fix_compilation},
    {"cold_start", rp_fix_cold_start},
    {"allocation", rp_fix_allocation},
    {"starvation", rp_fix_starvation},
    {"launch_gaps", rp_fix_launch_gaps},
    {"sync", rp_fix_sync},
    {"transfers", rp_fix_transfers},
    {"exposed_collectives", rp_fix_collectives},
    {"precision", rp_fix_precision},
    {"layout", rp_fix_layout},
    {"slow_gemm", rp_fix_slow_gemm},
    {"attention", rp_fix_attention},
    {"fusion", rp_fix_fusion},
};

uint32_t rp_remedy_named(const char *name)
{
    for (uint32_t i = 0; i < RP_COUNT(remedies); i++)
        if (rp_equal(name, remedies[i].name))
            return i;
    return RP_NONE;
}

void rp_remedy_pass_deinit(rp_remedy_pass *p)
{
    free(p->edits.at);
    rp_map_deinit(&p->culprits);
}

rp_error *rp_apply_remedy(rp_run_survey *survey, uint32_t remedy, rp_strength strength,
                          double collective_wait_ns, rp_scenario *scenario, rp_remedy_notes *notes)
{
    RP_AUTO(rp_remedy_pass_deinit)
    rp_remedy_pass p = {
        survey,   survey->graph,       remedies[remedy].name, strength, collective_wait_ns,
        scenario, .takes_notes = notes};
    remedies[remedy].fix(&p);
    rp_edit_host(scenario, &p.edits);
    if (notes) {
        rp_note_figure(&p, "Remedy_Time", rp_per_step(survey, p.notes.ns));
        rp_note_figure(&p, "Remedy_Count", rp_per_step(survey, p.count));
        rp_name_culprits(&p, rp_max(survey->span.steps, 1));
        *notes = p.notes;
    }
    RP_NEED(!p.failed && !scenario->failed);
    return NULL;
}

bool rp_is_negligible(const rp_remedy_pass *p, double ns)
{
    static const double least_share = 0.002;
    return !(ns > least_share * (double)(p->survey->span.end_ns - p->survey->span.start_ns));
}

double rp_per_step(const rp_run_survey *survey, double sum)
{
    return sum / (double)rp_max(survey->span.steps, 1);
}

void rp_note_figure(rp_remedy_pass *p, const char *name, double value)
{
    size_t at = 0;
    while (p->notes.figures[at].name)
        at++;
    assert(at < RP_MOST_REMEDY_FIGURES);
    p->notes.figures[at].name = name;
    p->notes.figures[at].value = value;
}

void rp_push_host_edit(rp_remedy_pass *p, rp_host_edit edit)
{
    assert(p->edits.at || !p->edits.count);
    rp_host_edit *last = p->edits.count ? rp_vec_last(&p->edits) : NULL;
    if (last && last->place == edit.place && last->to_ns == edit.from_ns &&
        last->factor == edit.factor)
        last->to_ns = edit.to_ns;
    else if (edit.from_ns < edit.to_ns)
        p->failed |= !rp_vec_push(&p->edits, edit);
}

double rp_scale_unmarked(rp_remedy_pass *p, rp_host_gap stretch, double factor)
{
    double ns = 0;
    while (stretch.place != RP_NONE && stretch.from_ns < stretch.to_ns) {
        rp_interval mark;
        if (!rp_cover_first(&p->survey->marked, stretch.place, stretch.from_ns, stretch.to_ns,
                            &mark))
            mark = (rp_interval){0, stretch.to_ns, stretch.to_ns};
        rp_push_host_edit(p, (rp_host_edit){stretch.place, stretch.from_ns, mark.start_ns, factor});
        ns += rp_steady_ns(p->survey, stretch.from_ns, mark.start_ns);
        stretch.from_ns = mark.end_ns;
    }
    return ns;
}

bool rp_is_architecture(const rp_remedy_pass *p, const char *key)
{
    const rp_capture *t = p->graph->capture;
    return t->devices.count &&
           rp_fits_patterns(rp_remedy_patterns(p->survey->settings, p->name, key),
                            rp_capture_text(t, t->devices.at->arch));
}
