/*
 * A timeline as lanes in which nothing overlaps, indexed so that a view of any stretch costs time
 * for its pixels, and not for its records. It takes 20 bytes a record, and never changes.
 */
#ifndef RP_LANES_H
#define RP_LANES_H

#include "analysis/options.h"
#include "capture/timeline.h"
#include "report/report.h"

enum { RP_DEEPEST_LANE = 64 };

/* The records of one track and place, at one depth, in the order of time. */
typedef struct {
    rp_track track;
    uint32_t place, depth;
    size_t count;
    uint32_t *rows;
    int64_t *start_ns;
    int64_t *busy_ns; /* Of all before each; it has one more. */
} rp_lane;

/* A zeroed one is empty. */
typedef struct {
    const rp_timeline *timeline;
    RP_VEC(rp_lane) list;   /* Each GPU's streams, then each thread's ranges and calls. */
    uint32_t *lane_of_call; /* By row; RP_NONE for one that has no lane. */
    size_t too_deep;        /* Records that overlap too many others to have one. */
    rp_intern labels;       /* Of the kernels' families. */
    rp_arena arena;
} rp_lanes;

/* Deinit after a failure too. */
rp_error *rp_lanes_init(rp_lanes *lanes, const rp_timeline *timeline, const rp_options *options);
void rp_lanes_deinit(rp_lanes *lanes);

/* Times are from the timeline's start. */
typedef struct {
    int64_t from_ns, to_ns; /* The whole where `to_ns` is 0. */
    size_t pixels;
    size_t first_lane, lane_count;
} rp_viewport;

enum { RP_MOST_PIXELS = 8192, RP_MOST_LANES_IN_VIEW = 256 };

/* viewport.c: an error unless it can be drawn. `to` is its end, or that of the whole. */
rp_error *rp_viewport_check(rp_viewport view, int64_t to);

/*
 * viewport.c: the tables "view" (the stretch), "lanes" (those in view) and "spans". A span is one
 * record; or where several share a pixel, a run of them with their count and how busy it is. A lane
 * has at most about two spans a pixel.
 */
rp_error *rp_section_viewport(const rp_lanes *lanes, rp_viewport view, rp_report *report);

#endif
