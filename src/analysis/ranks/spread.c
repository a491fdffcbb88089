#include "analysis/ranks/spread.h"

#include "base/quantile.h"

#include <math.h>
#include <stdlib.h>

void rp_series_deinit(rp_series *series)
{
    free(series->stretches.at);
    free(series->values.at);
}

bool rp_series_add(rp_series *s, uint32_t place, double value)
{
    if (!isfinite(value) || place < s->next_place)
        return true;
    if ((!s->count || place > s->next_place) &&
        !rp_vec_push(&s->stretches, (rp_stretch){place, s->count}))
        return false;
    s->same = s->count ? s->same : value;
    if (s->values.count || value != s->same) {
        if (!rp_vec_reserve(&s->values, (size_t)s->count + 1))
            return false;
        while (s->values.count < s->count)
            s->values.at[s->values.count++] = s->same;
        s->values.at[s->values.count++] = value;
    }
    s->count++;
    s->next_place = place + 1;
    return true;
}

static double value_of(const rp_series *s, uint32_t number)
{
    return s->values.count ? s->values.at[number] : s->same;
}

static uint32_t end_of(const rp_series *s, const rp_stretch *stretch)
{
    return stretch == rp_vec_last(&s->stretches) ? s->count : stretch[1].first;
}

double rp_series_at(const rp_series *s, uint32_t place)
{
    size_t low = 0, high = s->stretches.count;
    while (low < high) {
        size_t half = (low + high) / 2;
        if (s->stretches.at[half].place <= place)
            low = half + 1;
        else
            high = half;
    }
    const rp_stretch *stretch = low ? &s->stretches.at[low - 1] : NULL;
    return stretch && place - stretch->place < end_of(s, stretch) - stretch->first
               ? value_of(s, stretch->first + (place - stretch->place))
               : NAN;
}

rp_spread rp_series_spread(const rp_series *s, double *scratch)
{
    rp_spread spread = {NAN, .most = NAN, .least_at = RP_NONE, .most_at = RP_NONE};
    double sum = 0, squares = 0, quartiles[3];
    RP_EACH (stretch, &s->stretches)
        for (uint32_t i = stretch->first; i < end_of(s, stretch); i++) {
            double value = scratch[i] = value_of(s, i);
            sum += value - s->same; /* So that equal values are their own mean. */
            if (!(value >= spread.least)) {
                spread.least = value;
                spread.least_at = stretch->place + (i - stretch->first);
            }
            if (!(value <= spread.most)) {
                spread.most = value;
                spread.most_at = stretch->place + (i - stretch->first);
            }
        }
    spread.mean = s->count ? s->same + sum / s->count : NAN;
    for (uint32_t i = 0; i < s->count; i++)
        squares += (scratch[i] - spread.mean) * (scratch[i] - spread.mean);
    spread.deviation = s->count > 1 ? sqrt(squares / (s->count - 1)) : NAN;
    rp_quantiles(scratch, s->count, (const double[]){0.25, 0.5, 0.75}, 3, quartiles);
    spread.lower = quartiles[0];
    spread.median = quartiles[1];
    spread.upper = quartiles[2];
    return spread;
}
