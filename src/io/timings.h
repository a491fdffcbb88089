/*
 * Tables of a program's own times: "step,runtime_s" for one case, with the steps iter_1, iter_2 and
 * so on, and "engine,query,iteration,runtime_s" for several.
 */
#ifndef RP_TIMINGS_H
#define RP_TIMINGS_H

#include "io/files.h"

typedef struct {
    const char *engine, *query; /* NULL without such a column. */
    int64_t iteration;
    double seconds; /* NaN for one that failed. */
} rp_timing;

typedef RP_VEC(rp_timing) rp_timings;

rp_error *rp_timings_sniff(const rp_file *file, bool *is_table);

/* Appends the rows. Steps that are no iteration, such as "views", are left out. */
rp_error *rp_timings_read(const char *path, rp_arena *arena, rp_timings *rows);

/* Each row needs an engine and a query. */
void rp_timings_put(const rp_timings *rows, rp_buf *out);

#endif
