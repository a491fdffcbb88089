/*
 * Unions of half-open intervals, one for each key, such as a device or a thread. Overlap counts
 * once.
 *
 * Add all, merge once, then ask. A zeroed one is empty; `failed` is set when memory runs out.
 */
#ifndef RP_COVER_H
#define RP_COVER_H

#include "capture/timeline.h"

typedef struct {
    int64_t key, start_ns, end_ns;
} rp_interval;

typedef struct {
    RP_VEC(rp_interval) intervals; /* Once merged: apart, and in order of key and time. */
    bool failed;
} rp_cover;

#define rp_cover_deinit rp_vec_deinit

/* Ignores an empty interval. */
void rp_cover_add(rp_cover *cover, int64_t key, int64_t start_ns, int64_t end_ns);
rp_error *rp_cover_merge(rp_cover *cover);

/* Adds and merges the copies and fills, by device. */
rp_error *rp_cover_copies(rp_cover *cover, const rp_timeline *timeline);

/* The first interval of `key` that overlaps [from_ns, to_ns), cut to it. False if there is none. */
bool rp_cover_first(const rp_cover *cover, int64_t key, int64_t from_ns, int64_t to_ns,
                    rp_interval *found);

/* How much of [from_ns, to_ns) the intervals of `key` cover. */
int64_t rp_cover_ns(const rp_cover *cover, int64_t key, int64_t from_ns, int64_t to_ns);

#endif
