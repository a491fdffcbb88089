/* The portable kernels, which define what the others must give. */
#include "metrics/kernels.h"

#include <math.h>

/* The common operations get loops of their own, which the compiler vectorises. */
#define APPLY_CASE(op, expression)                                                                 \
    case op:                                                                                       \
        for (size_t i = 0; i < count; i++)                                                         \
            out[i] = (expression);                                                                 \
        break

static void apply(rp_op op, const double *a, const double *b, const double *c, double *out,
                  size_t count)
{
    switch (op) {
        APPLY_CASE(RP_OP_ADD, a[i] + b[i]);
        APPLY_CASE(RP_OP_SUBTRACT, a[i] - b[i]);
        APPLY_CASE(RP_OP_MULTIPLY, a[i] * b[i]);
        APPLY_CASE(RP_OP_DIVIDE, a[i] / b[i]);
        APPLY_CASE(RP_OP_RATIO, b[i] != 0 ? a[i] / b[i] : c[i]);
    default:
        for (size_t i = 0; i < count; i++)
            out[i] = rp_op_apply(op, a[i], b[i], c[i]);
    }
}

double rp_sum_of_lanes(const double lanes[RP_LANES])
{
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

rp_stats rp_stats_of_lanes(const rp_stats lanes[RP_LANES])
{
    rp_stats all = lanes[0];
    for (size_t i = 1; i < RP_LANES; i++) {
        all.count += lanes[i].count;
        all.minimum = lanes[i].minimum < all.minimum ? lanes[i].minimum : all.minimum;
        all.maximum = lanes[i].maximum > all.maximum ? lanes[i].maximum : all.maximum;
    }
    all.sum = rp_sum_of_lanes((double[]){lanes[0].sum, lanes[1].sum, lanes[2].sum, lanes[3].sum});
    return all;
}

static rp_stats stats(const double *values, size_t count)
{
    rp_stats lanes[RP_LANES];
    for (size_t i = 0; i < RP_LANES; i++)
        lanes[i] = (rp_stats){0, 0, INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        rp_stats *lane = &lanes[i % RP_LANES];
        double value = values[i];
        lane->count += isnan(value) ? 0 : 1;
        lane->sum += isnan(value) ? 0 : value;
        lane->minimum = value < lane->minimum ? value : lane->minimum;
        lane->maximum = value > lane->maximum ? value : lane->maximum;
    }
    return rp_stats_of_lanes(lanes);
}

static rp_pool pool(const double *ratio, const double *top, const double *bottom, size_t count)
{
    double tops[RP_LANES] = {0}, bottoms[RP_LANES] = {0};
    for (size_t i = 0; i < count; i++) {
        bool counts = isfinite(ratio[i]) && (bottom[i] < 0 || bottom[i] > 0);
        tops[i % RP_LANES] += counts ? top[i] : 0;
        bottoms[i % RP_LANES] += counts ? bottom[i] : 0;
    }
    return (rp_pool){rp_sum_of_lanes(tops), rp_sum_of_lanes(bottoms)};
}

const rp_kernels rp_scalar_kernels = {apply, stats, pool};
