/*
 * Finds the passes of counters that were recorded beside a trace, where no file names them.
 * Processes with the same counters are one pass. Each pass keeps its own dispatches, and those of
 * the same launch are linked to the first.
 */
#include "import/counters/names.h"
#include "import/counters/pairing.h"
#include "import/import.h"

#include <stdlib.h>

typedef struct {
    rp_pairing pairing;
    rp_counters *counters;
    rp_cell_table *table;
    rp_intern scopes;
    RP_VEC(bool *) holds; /* By the number of a scope. */
    uint32_t *scope_of;   /* By dispatch; RP_NONE for one without counters. */
    rp_buf text;
} finder;

static void finder_deinit(finder *f)
{
    rp_pairing_deinit(&f->pairing);
    rp_intern_deinit(&f->scopes);
    free((void *)f->holds.at);
    free(f->scope_of);
    rp_buf_deinit(&f->text);
}

/* Instances were summed, and that is what the formulas of these blocks call "_sum". */
static const char *name_in_formulas(finder *f, const char *title)
{
    static const char *const blocks[] = {"TA_", "TD_", "TCP_", "TCC_"};
    rp_counter_spelling(&f->text, rp_str_of(title));
    for (size_t i = 0; i < RP_COUNT(blocks); i++)
        if (rp_starts_with(title, blocks[i]) && !strpbrk(title, "abcdefghijklmnopqrstuvwxyz"))
            rp_buf_put(&f->text, "_sum");
    const char *name = rp_buf_text(&f->text);
    bool is_taken = rp_intern_find_text(&f->pairing.capture->names, name) != RP_NONE ||
                    rp_intern_find_text(&f->counters->names, name) != RP_NONE;
    return f->counters->fit_metrics && !f->counters->unit_of && !is_taken ? name : title;
}

/* Each column becomes the counter of its own number. */
static rp_error *name_columns(finder *f)
{
    const rp_u32s *columns = &f->counters->column_of_title;
    uint32_t count = (uint32_t)f->table->cells.needs_reals.count;
    RP_AUTO(rp_free_at) uint32_t *titles = rp_indexes_new(count);
    RP_NEED(titles);
    for (uint32_t title = 0; title < columns->count; title++)
        if (columns->at[title] != RP_NONE)
            titles[columns->at[title]] = title;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = name_in_formulas(f, rp_capture_text(f->pairing.capture, titles[i]));
        RP_NEED(!f->text.failed &&
                rp_counters_name_column(f->counters, f->table, i, name, titles[i]));
    }
    return NULL;
}

/* Notes that a dispatch has this counter. Each may gain an accumulator, so there is room for two.
 */
static rp_error *note_value(finder *f, uint32_t row, uint32_t counter)
{
    const rp_capture *t = f->pairing.capture;
    uint32_t *scope = &f->scope_of[row];
    if (*scope == RP_NONE) {
        *scope = rp_intern_add(&f->scopes, &rp_span_place(t, rp_dispatch(t, row))->scope,
                               sizeof(int64_t));
        size_t room = 2 * f->counters->titles.count;
        RP_NEED(*scope != RP_NONE &&
                (*scope < f->holds.count ||
                 rp_vec_push(&f->holds, rp_arena_new(&f->counters->arena, room, sizeof(bool)))));
        RP_NEED(f->holds.at[*scope]);
    }
    assert(f->holds.at);
    f->holds.at[*scope][counter] = true;
    return NULL;
}

static rp_error *scan_cells(finder *f, uint32_t rows)
{
    enum { BLOCK_ROWS = 256 };
    rp_cells *cells = &f->table->cells;
    double values[BLOCK_ROWS];
    for (uint32_t first = 0; first < rows; first += BLOCK_ROWS)
        for (uint32_t column = 0; column < f->counters->titles.count; column++) {
            size_t count = rp_min(BLOCK_ROWS, rows - first);
            rp_cells_get(cells, column, first, count, values);
            for (uint32_t i = 0; i < count; i++)
                RP_TRY(isnan(values[i]) ? NULL : note_value(f, first + i, column));
        }
    RP_EACH (cell, &f->counters->spoiled)
        RP_NEED(rp_cells_put(cells, rp_cells_open_row(cells, cell->row), cell->column, NAN));
    return NULL;
}

/* Finds or adds the pass of a scope. Only rocprof runs a program once for each set of counters. */
static rp_error *find_pass(finder *f, bool *holds, rp_intern *digests, uint32_t *number)
{
    rp_counters *counters = f->counters;
    uint32_t digest = 0;
    for (size_t i = 0; counters->fit_metrics && i < counters->titles.count; i++)
        digest +=
            holds[i] ? rp_hash(counters->names.keys.at[i].at, counters->names.keys.at[i].size) : 0;
    RP_NEED((*number = rp_intern_add(digests, &digest, sizeof digest)) != RP_NONE);
    if (*number == counters->passes.count) {
        rp_pass pass = {rp_arena_printf(&counters->arena, "pass %08x", digest), .holds = holds};
        RP_NEED(pass.name && rp_vec_push(&counters->passes, pass));
    }
    for (size_t i = 0; i < counters->titles.count; i++)
        counters->passes.at[*number].holds[i] |= holds[i];
    return NULL;
}

static rp_error *find_level(finder *f, rp_pass *pass)
{
    rp_counters *counters = f->counters;
    uint32_t old = rp_intern_find_text(&counters->names, RP_OLD_ACCUMULATOR);
    const char *level = rp_only_level(&counters->names, pass->holds);
    if (old != RP_NONE && pass->holds[old] && level) {
        const char *name = rp_accumulator_of(&f->pairing.arena, level);
        RP_NEED(name);
        RP_NEED(rp_intern_find_text(&counters->names, name) != RP_NONE ||
                rp_counters_name_column(counters, f->table, old, name, counters->titles.at[old]));
        pass->holds[old] = false;
        pass->holds[rp_intern_find_text(&counters->names, name)] = true;
    }
    for (size_t i = 0; i < counters->titles.count; i++)
        pass->has_level |=
            pass->holds[i] && rp_ends_with(rp_intern_text(&counters->names, i), "_ACCUM");
    return NULL;
}

static rp_error *list_entries(finder *f, uint32_t rows)
{
    RP_AUTO(rp_intern_deinit) rp_intern digests = {0};
    RP_AUTO(rp_vec_deinit) rp_u32s pass_of_scope = {0};
    rp_pairing *p = &f->pairing;
    rp_passes *passes = &f->counters->passes;
    uint32_t *next;
    RP_EACH (holds, &f->holds) {
        RP_NEED(rp_vec_push(&pass_of_scope, 0));
        RP_TRY(find_pass(f, *holds, &digests, rp_vec_last(&pass_of_scope)));
    }
    assert(pass_of_scope.at && passes->at); /* Some dispatch has counters. */
    RP_EACH (pass, passes)
        RP_TRY(find_level(f, pass));
    for (uint32_t row = 0; row < rows; row++)
        if (f->scope_of[row] != RP_NONE)
            passes->at[pass_of_scope.at[f->scope_of[row]]].launch_count++;
    RP_TRY(rp_pairing_allocate(p, &next));
    for (uint32_t row = 0; row < rows; row++) {
        if (f->scope_of[row] == RP_NONE)
            continue;
        const rp_span *span = rp_dispatch(p->capture, row);
        rp_site site = {rp_span_place(p->capture, span)->device, f->scope_of[row], span->what, 0};
        rp_entry entry = {rp_dispatch_number(p->capture, row), pass_of_scope.at[f->scope_of[row]],
                          rp_intern_add(&p->sites, &site, sizeof site), .row = row};
        RP_NEED(entry.site != RP_NONE && rp_pass_add_row(&passes->at[entry.pass], row, 0, row));
        p->entries[next[entry.pass]++] = entry;
    }
    return NULL;
}

/* A launch's duration is the mean of its passes', as for a workload with a file for each pass. */
static rp_error *describe_launches(const rp_pairing *p)
{
    rp_capture *t = p->capture;
    size_t count = t->tracks[RP_DISPATCHES].count, untimed = 0;
    rp_launch *launches = rp_arena_new(&t->counters.arena, count, sizeof *launches);
    RP_NEED(launches);
    for (size_t row = 0; row < count; row++)
        launches[row] = (rp_launch){rp_dispatch_id(t, row), rp_dispatch_ns(t, row), RP_NONE, 0};
    for (size_t launch = 0; launch < p->launch_count; launch++) {
        const uint32_t *entries = rp_group_items(&p->entries_of_launch, launch);
        uint32_t first = p->entries[*entries].row;
        double sum_ns = 0, timed = 0;
        for (size_t i = 0; i < rp_group_size(&p->entries_of_launch, launch); i++) {
            rp_launch *own = &launches[p->entries[entries[i]].row];
            own->first = first;
            sum_ns += fmax(own->duration_ns, 0);
            timed += own->duration_ns > 0;
        }
        untimed += timed == 0 && launches[first].duration_ns == 0;
        launches[first].duration_ns = timed > 0 ? sum_ns / timed : NAN;
    }
    t->counters.launches = launches;
    rp_warn_of_zero_durations(p, t->counters.fit_metrics ? untimed : 0);
    return NULL;
}

static int64_t known_quotient(int64_t a, int64_t b)
{
    return a < 0 || b <= 0 ? RP_UNKNOWN : (a + b - 1) / b;
}

/* The fields of a sysinfo.csv, as far as the driver's facts of this GPU tell them. */
static rp_error *describe_chip(rp_capture *t, const rp_device *gpu, rp_buf *text)
{
    enum { CUS_A_SCALAR_CACHE = 2 };
    if (!gpu || gpu->arch == RP_NONE)
        return NULL;
    const int64_t *facts = gpu->topology;
    int64_t engines = known_quotient(facts[RP_ARRAY_COUNT], facts[RP_ARRAYS_PER_ENGINE]);
    int64_t caches =
        known_quotient(known_quotient(facts[RP_CU_COUNT], engines), CUS_A_SCALAR_CACHE);
    const struct {
        const char *name;
        int64_t value;
    } numbers[] = {{"gpu_chip_id", facts[RP_PCI_ID]},
                   {"cu_per_gpu", facts[RP_CU_COUNT]},
                   {"simd_per_cu", facts[RP_SIMD_PER_CU]},
                   {"se_per_gpu", engines},
                   {"sa_per_se", facts[RP_ARRAYS_PER_ENGINE]},
                   {"wave_size", facts[RP_WAVE_SIZE]},
                   {"max_waves_per_cu", facts[RP_WAVES_PER_CU]},
                   {"max_sclk", facts[RP_CLOCK_MHZ]},
                   {"cur_sclk", facts[RP_CLOCK_MHZ]},
                   {"sqc_per_gpu", rp_known_product(engines, caches)},
                   {"num_xcd", facts[RP_XCC_COUNT]}};
    RP_NEED(gpu->name == RP_NONE ||
            rp_facts_set(&t->system, rp_str_of("gpu_model"), t->names.keys.at[gpu->name]));
    RP_NEED(rp_facts_set(&t->system, rp_str_of("gpu_arch"), t->names.keys.at[gpu->arch]));
    for (size_t i = 0; i < RP_COUNT(numbers); i++) {
        text->size = 0;
        rp_buf_int(text, numbers[i].value);
        RP_NEED(!text->failed && (numbers[i].value == RP_UNKNOWN ||
                                  rp_facts_set(&t->system, rp_str_of(numbers[i].name),
                                               (rp_str){text->at, text->size})));
    }
    return NULL;
}

rp_error *rp_find_recorded_passes(const rp_read_job *job)
{
    rp_capture *t = job->capture;
    RP_AUTO(finder_deinit)
    finder f = {{t, job->input->path, .across_devices = job->request->across_devices},
                &t->counters,
                .table = t->counters.cell_tables.at};
    if (!t->counters.column_of_title.count)
        return NULL;
    uint32_t rows = (uint32_t)rp_min(f.table->cells.row_count, t->tracks[RP_DISPATCHES].count);
    RP_NEED(f.scope_of = rp_indexes_new(rows));
    RP_TRY(name_columns(&f));
    RP_TRY(scan_cells(&f, rows));
    if (!f.holds.count)
        return NULL;
    RP_TRY(list_entries(&f, rows));
    RP_TRY(rp_pair(&f.pairing));
    RP_TRY(describe_launches(&f.pairing));
    t->has_several_runs = t->counters.passes.count > 1 && job->input->files.count > 1;
    return describe_chip(t, rp_capture_find_device(t, rp_entry_site(&f.pairing, 0)->gpu), &f.text);
}
