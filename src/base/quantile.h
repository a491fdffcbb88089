/* Exact quantiles by selection, without sorting. */
#ifndef RP_QUANTILE_H
#define RP_QUANTILE_H

#include "base/base.h"

enum { RP_MOST_QUANTILES = 8 };

/*
 * Gives the quantile at each of `fractions` (0 to 1, in any order), interpolated between its two
 * neighbours as numpy does; NaN for no values. Reorders `values`, which must hold no NaN.
 * Expected O(count), worst O(count log count).
 */
void rp_quantiles(double *values, size_t count, const double *fractions, size_t fraction_count,
                  double *results);

/* The middle value, or the mean of the middle two. Unlike the 0.5 quantile, it keeps infinity. */
double rp_median(double *values, size_t count);

/* A fraction that asks rp_quantiles for rp_median's result. */
#define RP_MEDIAN_FRACTION (-1.0)

/* Moves what is below `limit` to the front, with no branch to mispredict. Returns how many. */
size_t rp_partition(double *values, size_t count, double limit);

#endif
