/* One figure across the ranks of a job. A rank's place is its position among them. */
#ifndef RP_SPREAD_H
#define RP_SPREAD_H

#include "base/vec.h"

typedef struct {
    uint32_t place, first; /* Values from `first` on are of consecutive places from this one. */
} rp_stretch;

/* It takes 8 bytes for each rank that has it, and none while all agree. A zeroed one is empty. */
typedef struct {
    const char *title, *unit, *id;
    RP_VEC(rp_stretch) stretches;
    rp_doubles values; /* Empty while all are `same`. */
    double same;
    uint32_t count, next_place;
} rp_series;

void rp_series_deinit(rp_series *series);

/* Places rise. NaN, and a second value for a place, are left out. False when memory runs out. */
bool rp_series_add(rp_series *series, uint32_t place, double value);

/* NaN where the rank has none. */
double rp_series_at(const rp_series *series, uint32_t place);

/* Of the ranks that have a value; NaN and RP_NONE if none has. Of equals, the first place. */
typedef struct {
    double least, lower, median, upper, most, mean, deviation;
    uint32_t least_at, most_at;
} rp_spread;

/* `scratch` has room for a value of each rank. */
rp_spread rp_series_spread(const rp_series *series, double *scratch);

#endif
