#include "capture/totals.h"

#include "base/group.h"
#include "base/quantile.h"

#include <math.h>
#include <stdlib.h>

/*
 * Two clusters: a gap that doubles the time, with a tenth of the launches, and two, on each
 * side.
 */
static void find_clusters(double *times, size_t count, rp_total *total)
{
    enum { BINS = 64 };
    total->fast_ns = total->slow_ns = NAN;
    if (!(total->min_ns > 0 && total->max_ns >= 2 * total->min_ns))
        return;
    /* Bins are octaves, so a gap of a factor of two can only lie between bins. */
    size_t counts[BINS] = {0}, least = rp_max(2, count / 10), below = 0;
    double lows[BINS], highs[BINS], last_high = 0, split = NAN, widest = 2;
    for (size_t i = 0; i < count; i++) {
        size_t bin = rp_min((size_t)(ilogb(times[i]) - ilogb(total->min_ns)), BINS - 1);
        lows[bin] = counts[bin] && lows[bin] < times[i] ? lows[bin] : times[i];
        highs[bin] = counts[bin] && highs[bin] > times[i] ? highs[bin] : times[i];
        counts[bin]++;
    }
    for (size_t bin = 0; bin < BINS; below += counts[bin++]) {
        if (!counts[bin])
            continue;
        if (below >= least && count - below >= least && lows[bin] >= widest * last_high) {
            widest = lows[bin] / last_high;
            split = lows[bin];
        }
        last_high = highs[bin];
    }
    if (isnan(split))
        return;
    size_t fast = rp_partition(times, count, split);
    total->fast_ns = rp_median(times, fast);
    total->slow_ns = rp_median(times + fast, count - fast);
}

static void add_up(double *times, size_t count, rp_total *total)
{
    total->sum_ns = count ? 0 : NAN;
    total->min_ns = total->max_ns = count ? times[0] : NAN;
    for (size_t i = 0; i < count; i++) {
        total->sum_ns += times[i];
        total->min_ns = times[i] < total->min_ns ? times[i] : total->min_ns;
        total->max_ns = times[i] > total->max_ns ? times[i] : total->max_ns;
    }
    total->mean_ns = count ? total->sum_ns / (double)count : NAN;
    total->median_ns = rp_median(times, count);
    find_clusters(times, count, total);
}

static int by_falling_time(const void *a, const void *b, void *context)
{
    const rp_dispatches *dispatches = context;
    const rp_total *x = a, *y = b;
    if (isnan(x->sum_ns) != isnan(y->sum_ns))
        return isnan(x->sum_ns) ? 1 : -1;
    if (x->sum_ns < y->sum_ns || x->sum_ns > y->sum_ns)
        return RP_ORDER(y->sum_ns, x->sum_ns);
    const rp_launch *first = rp_intern_key(&dispatches->launches, x->launch);
    const rp_launch *second = rp_intern_key(&dispatches->launches, y->launch);
    int order = strcmp(rp_intern_text(&dispatches->kernels, first->kernel),
                       rp_intern_text(&dispatches->kernels, second->kernel));
    return order ? order : RP_ORDER(x->group, y->group);
}

/* Fills `group_of_launch`, and gives the number of groups. */
static rp_error *number_groups(const rp_dispatches *dispatches, rp_grouping grouping,
                               uint32_t *group_of_launch, size_t *group_count)
{
    RP_AUTO(rp_intern_deinit) rp_intern keys = {0};
    for (size_t i = 0; i < rp_intern_count(&dispatches->launches); i++) {
        const rp_launch *launch = rp_intern_key(&dispatches->launches, i);
        rp_launch key = {.kernel = launch->kernel};
        if (grouping == RP_BY_SHAPE)
            memcpy(key.fields, launch->fields, RP_SHAPE_FIELDS * sizeof(double));
        group_of_launch[i] = rp_intern_add(&keys, &key, sizeof key);
        RP_NEED(group_of_launch[i] != RP_NONE);
    }
    *group_count = rp_intern_count(&keys);
    return NULL;
}

rp_error *rp_totals_init(rp_totals *totals, const rp_dispatches *dispatches, const rp_u32s *rows,
                         rp_grouping grouping)
{
    size_t launch_count = rp_intern_count(&dispatches->launches), group_count = 0;
    uint32_t *of_launch = totals->rank_of_launch = rp_indexes_new(launch_count);
    RP_AUTO(rp_free_at) uint32_t *rank_of_group = rp_indexes_new(launch_count);
    RP_AUTO(rp_free_at) uint32_t *keys = rp_indexes_new(rows->count);
    RP_AUTO(rp_free_at) double *times = rp_array_new(rows->count, sizeof *times);
    RP_AUTO(rp_groups_deinit) rp_groups groups = {0};
    RP_NEED(of_launch && rank_of_group && keys && times);
    RP_TRY(number_groups(dispatches, grouping, of_launch, &group_count));
    for (size_t i = 0; i < rows->count; i++)
        keys[i] = of_launch[dispatches->launch[rows->at[i]]];
    RP_NEED(rp_groups_init(&groups, keys, rows->count, group_count));
    for (uint32_t group = 0; group < group_count; group++) {
        const uint32_t *items = rp_group_items(&groups, group);
        rp_total total = {.group = group, .count = rp_group_size(&groups, group)};
        if (!total.count)
            continue;
        size_t timed = 0;
        for (size_t i = 0; i < total.count; i++) {
            times[timed] = dispatches->duration_ns[rows->at[items[i]]];
            timed += isnan(times[timed]) ? 0 : 1;
        }
        total.launch = dispatches->launch[rows->at[items[0]]];
        add_up(times, timed, &total);
        RP_NEED(rp_vec_push(&totals->ranked, total));
    }
    rp_sort(totals->ranked.at, totals->ranked.count, sizeof(rp_total), by_falling_time,
            (void *)dispatches);
    for (uint32_t rank = 0; rank < totals->ranked.count; rank++)
        rank_of_group[totals->ranked.at[rank].group] = rank;
    for (size_t i = 0; i < launch_count; i++)
        of_launch[i] = rank_of_group[of_launch[i]];
    return NULL;
}

void rp_totals_deinit(rp_totals *totals)
{
    free(totals->ranked.at);
    free(totals->rank_of_launch);
    *totals = (rp_totals){0};
}
