/* Gives each instruction its cost, from the kernels and dispatches that were chosen. */
#include "analysis/code/costs.h"

#include "analysis/labels.h"
#include <stdlib.h>

/* What a filter can choose: the samples of one dispatch in one kernel, or a kernel's cycles. */
typedef struct {
    uint32_t launch, kernel;
} unit;

typedef struct {
    rp_intern keys;
    rp_doubles costs;
    bool *is_chosen; /* NULL without a filter. */
} units;

static void units_deinit(units *u)
{
    rp_intern_deinit(&u->keys);
    free(u->costs.at);
    free(u->is_chosen);
}

static rp_instruction_cost *entry_of(const rp_instruction_costs *c, const rp_pc_sample *sample)
{
    return &c->entries[sample->instruction < c->count ? sample->instruction : c->count];
}

static rp_error *add_unit(units *u, unit key, double cost)
{
    uint32_t number = rp_intern_add(&u->keys, &key, sizeof key);
    RP_NEED(number != RP_NONE && (number < u->costs.count || rp_vec_push(&u->costs, 0)));
    u->costs.at[number] += cost;
    return NULL;
}

/* Presents the units as dispatches whose time is their cost, so that the usual filters apply. */
static rp_error *pose(const rp_instruction_costs *c, const units *u, rp_capture *t)
{
    t->is_merged = true;
    RP_EACH (name, &c->names.keys) /* Equal labels are numbered in this order. */
        rp_capture_kernel(t, *name, (rp_str){0});
    for (size_t i = 0; i < u->costs.count; i++) {
        const unit *key = rp_intern_key(&u->keys, i);
        const rp_span *span = rp_sampled_dispatch(c->capture, key->launch);
        int64_t gpu = span ? rp_span_place(c->capture, span)->device : RP_UNKNOWN;
        int64_t id = rp_sampled_dispatch_id(c->capture, key->launch);
        rp_shape shape = rp_capture_kernel(t, c->names.keys.at[key->kernel], (rp_str){0});
        rp_capture_add_lasting(
            t, RP_DISPATCHES,
            (rp_new_span){RP_UNKNOWN, .number = id < 0 ? -1 : id,
                          .what = rp_capture_shape(t, &shape),
                          .place = rp_capture_stream(t, 0, RP_UNKNOWN, gpu, RP_UNKNOWN)},
            rp_rounded(u->costs.at[i]));
    }
    RP_NEED(!t->failed);
    return NULL;
}

static rp_error *apply_filter(rp_instruction_costs *c, units *u)
{
    RP_AUTO(rp_capture_deinit) rp_capture posed = {0};
    RP_AUTO(rp_selection_deinit) rp_selection selection = {0};
    const rp_filter *filter = &c->options->filter;
    if (filter->shapes.count || rp_filter_has_operators(filter) ||
        (filter->dispatches.count && !rp_intern_count(&c->code->launches)))
        return rp_bad_usage(
            "these instructions are not told apart by %s; " RP_OPTION(kernel) " chooses a kernel",
            filter->dispatches.count ? "dispatch" : "launch shape or operator");
    for (size_t row = 0; !c->is_sampled && row < c->count; row++)
        RP_TRY(add_unit(u, (unit){RP_NONE, c->entries[row].kernel},
                        fmax(rp_amount(c->code->instructions.at[row].cycles.latency), 0)));
    RP_EACH (sample, &c->code->samples)
        RP_TRY(add_unit(u, (unit){sample->launch, entry_of(c, sample)->kernel},
                        c->is_sampled ? sample->count : 0));
    if (!u->costs.count)
        return rp_bad_input("the capture has no instructions for a filter to choose from");
    RP_TRY(pose(c, u, &posed));
    RP_TRY(rp_selection_init(&selection, &posed, rp_filter_with_labels(c->options),
                             (rp_window_test){0}));
    RP_NEED(u->is_chosen = rp_array_new(u->costs.count, sizeof *u->is_chosen));
    RP_EACH (row, &selection.rows) {
        rp_code_kernel_total *kernel =
            &c->kernels[((const unit *)rp_intern_key(&u->keys, *row))->kernel];
        u->is_chosen[*row] = kernel->is_chosen = true;
        kernel->rank = rp_totals_rank_of(&selection.kernels, &posed, *row);
    }
    return NULL;
}

/* Where each sample belongs to a timed dispatch, -k takes the same ranks as for its metrics. */
static rp_error *apply_selection(rp_instruction_costs *c, units *u)
{
    const rp_capture *t = c->capture;
    RP_EACH (sample, &c->code->samples)
        RP_TRY(add_unit(u, (unit){sample->launch, entry_of(c, sample)->kernel}, sample->count));
    RP_NEED(u->is_chosen = rp_array_new(u->costs.count, sizeof *u->is_chosen));
    for (size_t i = 0; i < u->costs.count; i++) {
        const unit *key = rp_intern_key(&u->keys, i);
        uint32_t row = c->code->launch_rows.at[key->launch];
        if (!rp_is_selected(c->selection, row))
            continue;
        u->is_chosen[i] = c->kernels[key->kernel].is_chosen = true;
        c->kernels[key->kernel].rank = key->kernel == c->entries[c->count].kernel
                                           ? RP_NONE
                                           : rp_totals_rank_of(&c->selection->kernels, t, row);
    }
    return NULL;
}

static void count_samples(rp_instruction_costs *c, const units *u)
{
    uint64_t lanes[2] = {0}, waves[2] = {0}; /* A sum and a count. */
    RP_EACH (sample, &c->code->samples) {
        rp_instruction_cost *entry = entry_of(c, sample);
        unit key = {sample->launch, entry->kernel};
        if (u->is_chosen ? !u->is_chosen[rp_intern_find(&u->keys, &key, sizeof key)]
                         : !c->kernels[entry->kernel].is_chosen)
            continue;
        entry->sums.states[sample->state] += sample->count;
        lanes[0] += sample->lanes == RP_NO_COUNT ? 0 : sample->lanes;
        lanes[1] += sample->lanes != RP_NO_COUNT;
        waves[0] += sample->waves == RP_NO_COUNT ? 0 : sample->waves;
        waves[1] += sample->waves != RP_NO_COUNT;
    }
    c->lanes = lanes[1] ? (double)lanes[0] / (double)lanes[1] : NAN;
    c->resident = waves[1] ? (double)waves[0] / (double)waves[1] : NAN;
}

static rp_error *count_accesses(rp_instruction_costs *c, const units *u)
{
    RP_NEED(!c->code->accesses.count ||
            (c->accesses = rp_array_new(c->count, sizeof *c->accesses)));
    RP_EACH (access, &c->code->accesses) {
        unit key = {access->launch, c->entries[access->instruction].kernel};
        uint32_t number = rp_intern_find(&u->keys, &key, sizeof key);
        if (u->is_chosen && (number == RP_NONE || !u->is_chosen[number]))
            continue;
        for (size_t i = 0; i < RP_ACCESS_FIGURES; i++)
            c->accesses[access->instruction].figures[i] += access->figures[i];
    }
    return NULL;
}

static void count_cycles(const rp_instruction *row, rp_cost_sums *sums)
{
    sums->cost = fmax(rp_amount(row->cycles.latency), 0);
    sums->hits = rp_amount(row->cycles.hits);
    sums->stall = rp_amount(row->cycles.stall);
    sums->idle = rp_amount(row->cycles.idle);
    sums->waiting = rp_amount(row->waiting);
    sums->exposed = rp_amount(row->exposed);
    sums->lost = row->exposed == RP_UNKNOWN ? NAN : row->lost;
}

static int compare_kernels(const void *a, const void *b, void *costs)
{
    const rp_instruction_costs *c = costs;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = RP_ORDER(c->kernels[right].sums.cost, c->kernels[left].sums.cost);
    return order ? order
                 : strcmp(rp_intern_text(&c->names, left), rp_intern_text(&c->names, right));
}

static rp_error *rank_kernels(rp_instruction_costs *c)
{
    uint32_t count = rp_intern_count(&c->names);
    RP_AUTO(rp_free_at) uint32_t *order = rp_indexes_new(count);
    RP_NEED(order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    rp_sort(order, count, sizeof *order, compare_kernels, c);
    for (uint32_t i = 0; i < count; i++)
        c->kernels[order[i]].rank = i;
    return NULL;
}

rp_error *rp_costs_tally(rp_instruction_costs *c, const rp_intern *only)
{
    RP_AUTO(units_deinit) units u = {0};
    bool filters = c->selection || (!only && !rp_filter_is_empty(&c->options->filter));
    c->is_sampled = c->code->samples.count;
    RP_EACH (row, &c->code->instructions)
        c->is_sampled &= row->cycles.latency <= 0;
    for (size_t i = 0; !filters && i < rp_intern_count(&c->names); i++)
        c->kernels[i].is_chosen =
            !only || rp_intern_find_text(only, rp_intern_text(&c->names, i)) != RP_NONE;
    RP_TRY(c->selection ? apply_selection(c, &u) : filters ? apply_filter(c, &u) : NULL);
    count_samples(c, &u);
    RP_TRY(count_accesses(c, &u));
    for (size_t row = 0; row <= c->count; row++) {
        rp_cost_sums *sums = &c->entries[row].sums;
        rp_code_kernel_total *kernel = &c->kernels[c->entries[row].kernel];
        for (size_t i = 0; c->is_sampled && i < RP_SAMPLE_STATES; i++)
            sums->cost += sums->states[i];
        if (!c->is_sampled && row < c->count && kernel->is_chosen)
            count_cycles(&c->code->instructions.at[row], sums);
        c->busy_kernels += sums->cost > 0 && !(kernel->sums.cost > 0);
        rp_cost_sums_add(&kernel->sums, sums);
        rp_cost_sums_add(&c->all, sums);
    }
    c->whole_cost = c->is_sampled ? (double)c->code->sample_count : 0;
    RP_EACH (row, &c->code->instructions)
        c->whole_cost += fmax(rp_amount(row->cycles.latency), 0);
    c->has_reasons = rp_stalled(&c->all) + c->all.states[RP_SAMPLE_ISSUED] > 0;
    return filters ? NULL : rank_kernels(c);
}
