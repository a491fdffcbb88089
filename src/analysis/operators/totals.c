#include "analysis/operators/totals.h"

#include "capture/slices.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_STEPS = 100 };

void rp_work_totals_deinit(rp_work_totals *totals)
{
    free(totals->steps.at);
    free(totals->shapes);
    free(totals->operators.at);
    free(totals->origins.at);
    free(totals->modules.at);
    free(totals->module_classes.at);
    free(totals->ranges.at);
    rp_intern_deinit(&totals->class_names);
}

static void add_ns(int64_t *sum_ns, int64_t more_ns)
{
    *sum_ns = rp_add_capped(*sum_ns, more_ns);
}

/* A call's FLOPs and bytes count once, with its longest kernel. */
static bool leads_call(const rp_work *w, uint32_t slice)
{
    return w->call && w->call->work == slice;
}

static void add_time(rp_time_total *total, const rp_work_analysis *work, const rp_work *w,
                     uint32_t slice, int64_t ns)
{
    total->launches[w->category]++;
    add_ns(&total->gpu_ns, ns);
    add_ns(&total->category_ns[w->category], ns);
    add_ns(&total->phase_ns[w->phase][w->category], ns);
    if (!rp_uses_matrix_cores(w->category) || w->phase == RP_PHASE_OPTIMIZER)
        return;
    double peak_ns = w->shape ? 1e9 * w->shape->flops /
                                    rp_peak_flops(&work->peaks.at[w->shape->peaks], w->category,
                                                  w->shape->precision)
                              : NAN;
    bool counts = w->shape && leads_call(w, slice) && !isnan(w->shape->flops);
    if (w->phase == RP_PHASE_RECOMPUTE) {
        total->recompute_peak_ns += counts && !isnan(peak_ns) ? peak_ns : 0;
        return;
    }
    add_ns(&total->model_ns, ns);
    add_ns(&total->with_flops_ns, w->shape && !isnan(w->shape->flops) ? ns : 0);
    add_ns(&total->with_peak_ns, isnan(peak_ns) ? 0 : ns);
    total->model_flops += counts ? w->shape->flops : 0;
    total->model_peak_ns += counts && !isnan(peak_ns) ? peak_ns : 0;
}

static void add_amount(double *sum, int64_t *sum_ns, double amount, int64_t ns)
{
    *sum += isnan(amount) ? 0 : amount;
    add_ns(sum_ns, isnan(amount) ? 0 : ns);
}

static void add_cost(rp_work_totals *totals, const rp_work *w, uint32_t slice, int64_t ns)
{
    const rp_operator_shape *shape = w->shape;
    rp_cost_total *cost = &totals->costs[w->category];
    double once = leads_call(w, slice);
    add_amount(&cost->flops, &cost->flops_ns, once * shape->flops, ns);
    add_amount(&cost->bytes, &cost->bytes_ns, shape->is_partial ? NAN : once * shape->bytes, ns);
    add_amount(&cost->realistic_ns, &cost->roofline_ns, once * shape->realistic_ns, ns);
    add_ns(&cost->operator_ns, ns);
    add_ns(&cost->costed_ns, isnan(shape->flops) && isnan(shape->bytes) ? 0 : ns);
    add_ns(&cost->partial_ns, shape->is_partial ? ns : 0);
}

typedef struct {
    size_t launches;
    int64_t gpu_ns;
} site_total;

/*
 * How much earlier work a trace caught is chance. So that two traces of a program compare, such
 * work counts in no operator's row, though it has a twin.
 */
static void add_launched(rp_work_totals *totals, const rp_work_analysis *work, const rp_work *w,
                         uint32_t slice, site_total *sites)
{
    int64_t ns = rp_span_ns(rp_slice_span(work->capture, slice));
    uint32_t site = rp_site_number(work, slice);
    if (w->call) {
        totals->shapes[w->call->shape].calls += leads_call(w, slice);
        add_ns(&totals->shapes[w->call->shape].gpu_ns, ns);
    }
    if (site != RP_NONE) {
        sites[site].launches++;
        add_ns(&sites[site].gpu_ns, ns);
    }
}

static rp_error *sum_work(rp_work_totals *totals, const rp_work_analysis *work,
                          const rp_window *window, site_total *sites)
{
    const rp_capture *t = work->capture;
    RP_AUTO(rp_intern_deinit) rp_intern devices = {0};
    RP_AUTO(rp_free_at) bool *is_counted = rp_array_new(rp_intern_count(&t->places), sizeof(bool));
    RP_NEED(is_counted);
    for (uint32_t slice = 0; rp_slice_is_work(t, slice); slice++) {
        const rp_span *span = rp_slice_span(t, slice);
        if (!rp_window_has_work(window, span))
            continue;
        rp_work w = rp_work_of(work, slice);
        int64_t ns = rp_span_ns(span);
        bool is_hot = rp_step_is_hot(work->steps, w.step);
        add_time(&totals->window, work, &w, slice, ns);
        add_ns(&totals->precision_ns[w.category][w.precision], ns);
        if (is_hot)
            add_time(&totals->hot, work, &w, slice, ns);
        if (w.step < totals->steps.count)
            add_time(&totals->steps.at[w.step], work, &w, slice, ns);
        add_ns(&totals->inferred_ns, w.site->is_twins ? ns : 0);
        if (w.call)
            add_cost(totals, &w, slice, ns);
        if (span->call == RP_NONE)
            add_ns(&totals->unlaunched_ns, ns);
        else
            add_launched(totals, work, &w, slice, sites);
        if ((!w.call || w.call->id < rp_slice_count(t)) && rp_is_replayed(window, span))
            add_ns(&totals->replayed_ns, ns);
        if ((is_hot || !work->steps->list.count) && rp_is_compute(w.category) &&
            !is_counted[span->place]) {
            is_counted[span->place] = true;
            RP_NEED(rp_intern_add(&devices, &rp_span_place(t, span)->device, sizeof(int64_t)) !=
                    RP_NONE);
        }
    }
    totals->devices = rp_intern_count(&devices);
    return NULL;
}

/* Sums by name. A name that a path has twice, as in a recursion, counts once. */
typedef struct {
    rp_named_totals *rows;
    uint32_t *row_of, *last_site; /* By name. */
} ranking;

static void ranking_deinit(ranking *r)
{
    free(r->row_of);
    free(r->last_site);
}

static rp_error *add_site(ranking *r, uint32_t name, const rp_work_analysis *work, uint32_t site,
                          const site_total *sum, bool is_own)
{
    if (r->row_of[name] == RP_NONE) {
        r->row_of[name] = (uint32_t)r->rows->count;
        RP_NEED(rp_vec_push(r->rows, (rp_named_total){.name = name}));
    }
    if (r->last_site[name] == site)
        return NULL;
    rp_named_total *row = &r->rows->at[r->row_of[name]];
    r->last_site[name] = site;
    row->launches += sum->launches;
    add_ns(&row->own_ns, is_own ? sum->gpu_ns : 0);
    add_ns(&row->inclusive_ns, sum->gpu_ns);
    add_ns(&row->phase_ns[work->sites.at[site].phase], sum->gpu_ns);
    return NULL;
}

static int compare_named(const void *a, const void *b, void *by_own)
{
    const rp_named_total *left = a, *right = b;
    if (by_own && left->own_ns != right->own_ns)
        return RP_ORDER(right->own_ns, left->own_ns);
    return left->inclusive_ns != right->inclusive_ns
               ? RP_ORDER(right->inclusive_ns, left->inclusive_ns)
               : RP_ORDER(left->name, right->name);
}

/* PyTorch names a module by its class and a number, as in "Linear_3". */
static uint32_t class_of(rp_work_totals *totals, const char *module)
{
    const char *bar = strrchr(module, '_');
    return rp_intern_add(&totals->class_names, module,
                         bar && rp_is_digit(bar[1]) ? (size_t)(bar - module) : strlen(module));
}

static void add_calls(const ranking *r, const rp_work_totals *totals, const rp_work_analysis *work)
{
    for (size_t i = 0; i < work->shapes.count; i++) {
        uint32_t place = r->row_of[work->shapes.at[i].name];
        rp_named_total *row = place == RP_NONE ? NULL : &r->rows->at[place];
        if (!row || !totals->shapes[i].calls)
            continue;
        row->calls += totals->shapes[i].calls;
        if (totals->shapes[i].gpu_ns >= row->largest_ns) {
            row->largest_ns = totals->shapes[i].gpu_ns;
            row->category = work->shapes.at[i].category;
        }
    }
}

/* `rows` is one of the lists of `totals`, and so tells which path of a site is meant. */
static rp_error *rank(rp_work_totals *totals, rp_named_totals *rows, const rp_work_analysis *work,
                      const site_total *sites)
{
    size_t names = rp_intern_count(&work->names);
    RP_AUTO(ranking_deinit) ranking r = {rows, rp_indexes_new(names), rp_indexes_new(names)};
    RP_NEED(r.row_of && r.last_site);
    for (uint32_t i = 0; i < work->sites.count; i++) {
        const rp_launch_site *site = &work->sites.at[i];
        uint32_t leaf = rows == &totals->operators ? site->operators
                        : rows == &totals->ranges  ? site->range
                        : rows == &totals->origins ? RP_NONE
                                                   : site->module;
        if (sites[i].launches && rows == &totals->origins && site->origin != RP_NONE)
            RP_TRY(add_site(&r, site->origin, work, i, &sites[i], true));
        for (uint32_t node = leaf; sites[i].launches && node != RP_NONE;
             node = rp_work_path(work, node)->parent) {
            uint32_t name = rp_work_path(work, node)->name;
            name =
                rows == &totals->module_classes ? class_of(totals, rp_work_text(work, name)) : name;
            RP_NEED(name != RP_NONE);
            RP_TRY(add_site(&r, name, work, i, &sites[i], node == leaf));
        }
    }
    if (rows == &totals->operators)
        add_calls(&r, totals, work);
    rp_sort(rows->at, rows->count, sizeof *rows->at, compare_named,
            rows == &totals->operators ? rows : NULL);
    return NULL;
}

rp_error *rp_work_totals_init(rp_work_totals *totals, const rp_work_analysis *work,
                              const rp_window *window, const rp_options *options)
{
    rp_named_totals *lists[] = {&totals->operators, &totals->origins, &totals->modules,
                                &totals->module_classes, &totals->ranges};
    size_t steps =
        rp_min(work->steps->list.count, options->most_rows ? options->most_rows : FIRST_STEPS);
    RP_AUTO(rp_free_at) site_total *sites = rp_array_new(work->sites.count, sizeof *sites);
    RP_NEED(sites && (totals->shapes = rp_array_new(work->shapes.count, sizeof *totals->shapes)) &&
            (totals->steps.at = rp_array_new(steps, sizeof *totals->steps.at)));
    totals->steps.count = totals->steps.capacity = steps;
    RP_TRY(sum_work(totals, work, window, sites));
    for (size_t i = 0; i < RP_COUNT(lists); i++)
        RP_TRY(rank(totals, lists[i], work, sites));
    return NULL;
}

static bool is_nearly_all(const rp_time_total *total, int64_t part_ns)
{
    static const double least_share = 0.9;
    return part_ns && (double)part_ns >= least_share * (double)total->model_ns;
}

double rp_model_utilisation(const rp_time_total *total, double duration_ns, size_t devices)
{
    return is_nearly_all(total, total->with_peak_ns) && duration_ns > 0 && devices
               ? 100 * total->model_peak_ns / (duration_ns * (double)devices)
               : NAN;
}

double rp_model_flops(const rp_time_total *total)
{
    return is_nearly_all(total, total->with_flops_ns) ? total->model_flops : NAN;
}
