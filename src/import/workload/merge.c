#include "import/workload/merge.h"

static void merger_deinit(rp_merger *m)
{
    rp_pairing_deinit(&m->pairing);
}

/* The kernel trace sees every launch, but a profile's own filter leaves most without counters. */
static void report_uncounted(const rp_merger *m)
{
    size_t uncounted = 0;
    const rp_unit *example = NULL;
    for (const rp_part *part = m->parts; part < m->parts + m->part_count; part++)
        RP_EACH (s, &part->pass_launchs)
            if (!s->lines && part->unit->launches.path && !uncounted++)
                example = part->unit;
    if (example)
        rp_warn(&m->capture->warnings, "no_counters",
                "%s: %zu launch record%s, here and in other passes, had no counters and %s left "
                "out. That is expected if the profile was limited to some kernels or dispatches; "
                "if not, a counter file is missing or short",
                example->launches.path, uncounted, rp_plural(uncounted),
                uncounted == 1 ? "was" : "were");
}

static rp_error *nothing_to_analyse(const rp_merger *m)
{
    static const char no_launch[] = "The program launched no kernel, or the profile's -k or -d "
                                    "filter matched none; profile again without that filter";
    const rp_warning *damage = rp_warnings_damage(&m->capture->warnings);
    size_t launches = 0;
    for (size_t i = 0; i < m->part_count; i++)
        launches += m->parts[i].pass_launchs.count;
    if (damage)
        return rp_bad_input("%s. Nothing is left to analyse", damage->message);
    if (m->parts[0].unit->joined && !m->parts[0].pass_launchs.count)
        return rp_bad_input(
            "%s: line 2: no kernel dispatch was recorded: it holds only a header. %s",
            m->parts[0].unit->counters.path, no_launch);
    if (launches)
        return rp_bad_input("%s: its %zu launch records have no counters; profile again with "
                            "counter collection, or check that the counter files were copied too",
                            m->workload->folder, launches);
    const rp_unit *first = m->parts[0].unit;
    return rp_bad_input(
        "%s: no kernel dispatch was recorded: its data files, such as %s, hold only a header. %s",
        m->workload->folder, first->counters.path ? first->counters.name : first->launches.name,
        no_launch);
}

/* Tells each pass how long it took for each dispatch, and where the stored values lie. */
static rp_error *map_passes(const rp_merger *m)
{
    const rp_pairing *p = &m->pairing;
    rp_counters *counters = &m->capture->counters;
    RP_EACH (pass, &counters->passes) {
        RP_NEED(pass->duration_ns =
                    rp_arena_take(&counters->arena, p->launch_count * sizeof(double)));
        for (size_t row = 0; row < p->launch_count; row++)
            pass->duration_ns[row] = NAN;
    }
    for (uint32_t row = 0; row < p->launch_count; row++) {
        const uint32_t *entries = rp_group_items(&p->entries_of_launch, m->launch_of_row[row]);
        for (size_t i = 0; i < rp_group_size(&p->entries_of_launch, m->launch_of_row[row]); i++) {
            const rp_pass_launch *s = rp_entry_launch(m, entries[i]);
            rp_pass *pass = &counters->passes.at[p->entries[entries[i]].pass];
            pass->duration_ns[row] = rp_merge_duration(m, s);
            RP_NEED(s->row == RP_NONE ||
                    rp_pass_add_row(pass, row, p->entries[entries[i]].part, s->row));
        }
    }
    return NULL;
}

static rp_error *list_selected(const rp_merger *m, rp_intern *selected, bool *complete)
{
    const rp_pairing *p = &m->pairing;
    RP_AUTO(rp_selection_deinit) rp_selection selection = {0};
    RP_TRY(rp_selection_init(&selection, m->capture, m->request->filter, (rp_window_test){0}));
    RP_EACH (row, &selection.rows) {
        const uint32_t *entries = rp_group_items(&p->entries_of_launch, m->launch_of_row[*row]);
        for (size_t i = 0; i < rp_group_size(&p->entries_of_launch, m->launch_of_row[*row]); i++) {
            rp_launch_key key = {p->entries[entries[i]].id, rp_entry_site(p, entries[i])->rank};
            RP_NEED(rp_intern_add(selected, &key, sizeof key) != RP_NONE);
            *complete &= rp_entry_launch(m, entries[i])->row != RP_NONE;
        }
    }
    return NULL;
}

rp_error *rp_merge(const rp_workload *workload, const rp_import_request *request, rp_part *parts,
                   size_t part_count, rp_capture *capture, rp_intern *selected, bool *complete)
{
    RP_AUTO(merger_deinit)
    rp_merger m = {
        workload,
        request,
        parts,
        part_count,
        capture,
        .pairing = {capture, workload->folder, .across_devices = request->across_devices}};
    capture->is_merged = capture->keeps_recorded_names = capture->counters.fit_metrics = *complete =
        true;
    for (size_t i = 0; i < part_count; i++)
        rp_warnings_append(&capture->warnings, &parts[i].warnings);
    RP_TRY(workload->turns ? rp_merge_impute(&m) : NULL);
    RP_TRY(rp_merge_passes(&m));
    bool has_main_table = false;
    RP_EACH (pass, &capture->counters.passes)
        has_main_table |= !pass->sealed;
    if (!m.pairing.count || (!has_main_table && parts[0].unit->joined))
        return nothing_to_analyse(&m);
    report_uncounted(&m);
    RP_TRY(rp_pair(&m.pairing));
    RP_TRY(rp_merge_number(&m));
    RP_TRY(map_passes(&m));
    return selected ? rp_error_wrap(list_selected(&m, selected, complete), "%s", workload->folder)
                    : NULL;
}
