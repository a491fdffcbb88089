#include "base/quantile.h"

#include "base/vec.h"

#include <math.h>

enum { SORT_BELOW = 12 };

static void insertion_sort(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t j = i;
        for (; j && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

size_t rp_partition(double *values, size_t count, double limit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

static int rising(const void *a, const void *b, void *unused)
{
    (void)unused;
    return RP_ORDER(*(const double *)a, *(const double *)b);
}

static double middle_of(double a, double b, double c)
{
    double low = a < b ? a : b, high = a < b ? b : a;
    high = high < c ? high : c;
    return low < high ? high : low;
}

/* Puts into [first, end) the values that a sort would put at `ranks`, which rise and lie in it. */
static void place(double *values, size_t first, size_t end, const size_t *ranks, size_t rank_count,
                  int depth_left)
{
    while (rank_count) {
        double *part = values + first;
        size_t count = end - first;
        if (count < SORT_BELOW) {
            insertion_sort(part, count);
            return;
        }
        if (depth_left-- == 0) {
            rp_sort(part, count, sizeof *part, rising, NULL);
            return;
        }
        double pivot = middle_of(part[count / 5], part[count / 2], part[count - 1 - count / 7]);
        size_t below = rp_partition(part, count, pivot);
        bool pivot_is_least = !below; /* Then its copies go first, and are in place. */
        if (pivot_is_least)
            below =
                pivot == INFINITY ? count : rp_partition(part, count, nextafter(pivot, INFINITY));
        size_t split = first + below, lower = 0;
        while (lower < rank_count && ranks[lower] < split)
            lower++;
        if (!pivot_is_least)
            place(values, first, split, ranks, lower, depth_left);
        first = split;
        ranks += lower;
        rank_count -= lower;
    }
}

static double position_of(double fraction, size_t count)
{
    return (fraction == RP_MEDIAN_FRACTION ? 0.5 : fraction) * (double)(count - 1);
}

static double interpolate(const double *values, size_t count, double fraction)
{
    double position = position_of(fraction, count);
    size_t rank = (size_t)position;
    double low = values[rank], high = values[rp_min(rank + 1, count - 1)];
    double t = position - (double)rank;
    if (fraction == RP_MEDIAN_FRACTION)
        return t > 0 ? (low + high) / 2 : low;
    return t < 0.5 ? low + (high - low) * t : high - (high - low) * (1 - t);
}

void rp_quantiles(double *values, size_t count, const double *fractions, size_t fraction_count,
                  double *results)
{
    assert(fraction_count <= RP_MOST_QUANTILES);
    size_t ranks[2 * RP_MOST_QUANTILES] = {0}, rank_count = 0;
    for (size_t i = 0; count && i < 2 * fraction_count; i++) {
        size_t rank = rp_min((size_t)position_of(fractions[i / 2], count) + i % 2, count - 1);
        size_t j = rank_count++;
        for (; j && ranks[j - 1] > rank; j--)
            ranks[j] = ranks[j - 1];
        ranks[j] = rank;
    }
    place(values, 0, count, ranks, rank_count, 3 * (64 - __builtin_clzll(count + 1)));
    for (size_t i = 0; i < fraction_count; i++)
        results[i] = count ? interpolate(values, count, fractions[i]) : NAN;
}

double rp_median(double *values, size_t count)
{
    double fraction = RP_MEDIAN_FRACTION, median;
    rp_quantiles(values, count, &fraction, 1, &median);
    return median;
}
