#include "analysis/suite/change.h"

#include <math.h>

/* With t = sqrt(degrees) * tan(angle), the density is cos(angle)^(degrees - 1). */
double rp_student_95(double degrees)
{
    enum { STRIPS = 2048 };
    double step = fmin(M_PI_2, 10 / sqrt(degrees)) / STRIPS, areas[STRIPS], left = 0;
    for (size_t i = 0; i < STRIPS; i++)
        left += areas[i] = pow(cos(((double)i + 0.5) * step), degrees - 1);
    size_t strip = 0;
    for (left *= 0.95; strip + 1 < STRIPS && left > areas[strip]; strip++)
        left -= areas[strip];
    return sqrt(degrees) * tan(((double)strip + left / areas[strip]) * step);
}

static double mean_of(rp_sample s)
{
    double sum = 0;
    for (size_t i = 0; i < s.count; i++)
        sum += s.values[i];
    return sum / (double)s.count;
}

/* The variance of the mean's logarithm. */
static double spread_of(rp_sample s, double mean)
{
    double sum = 0;
    for (size_t i = 0; i < s.count; i++)
        sum += (s.values[i] / mean - 1) * (s.values[i] / mean - 1);
    return sum / (double)(s.count - 1) / (double)s.count;
}

/*
 * The interval is Student's, on the logarithm of the ratio. With equal counts it bears unequal
 * spreads well, and Welch's fewer degrees of freedom would only cost power; else it takes those.
 */
rp_change rp_change_between(rp_sample base, rp_sample new)
{
    rp_change c = {mean_of(base), mean_of(new), 0, NAN, NAN};
    if (c.base != c.new)
        c.percent = c.base > 0 ? 100 * (c.new - c.base) / c.base : INFINITY;
    if (base.count < 2 || new.count < 2 || !(c.base > 0 && c.new > 0))
        return c;
    double a = spread_of(base, c.base), b = spread_of(new, c.new);
    double of_a = (double)base.count - 1, of_b = (double)new.count - 1;
    double degrees = base.count == new.count || !(a + b > 0)
                         ? of_a + of_b
                         : (a + b) * (a + b) / (a * a / of_a + b * b / of_b);
    double margin = exp(rp_student_95(degrees) * sqrt(a + b));
    c.low = 100 * (c.new / c.base / margin - 1);
    c.high = 100 * (c.new / c.base *margin - 1);
    return c;
}

rp_direction rp_change_direction(rp_change change, double threshold_pct)
{
    const double rounding = 1e-9; /* So that 1.1 is not more than 10% over 1. */
    if (change.percent > threshold_pct + rounding)
        return change.low <= 0 ? RP_MAYBE_SLOWER : RP_SLOWER;
    return change.percent < -threshold_pct - rounding && !(change.high >= 0) ? RP_FASTER
                                                                             : RP_UNCHANGED;
}
