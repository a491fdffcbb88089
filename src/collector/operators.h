/* Which operators each launch came from, as a file beside the counters. It takes no lock. */
#ifndef RP_COLLECTOR_OPERATORS_H
#define RP_COLLECTOR_OPERATORS_H

#include "base/intern.h"
#include "io/sink.h"

/* A path is the open operators, outermost first, joined by slashes. 0 is none. */
typedef struct {
    rp_intern paths;
    rp_buf scratch, rows;
    rp_sink *sink;
} rp_operators;

/* Lengthens `*path` if the range is one that sitecustomize.py pushes. */
rp_error *rp_operators_enter(rp_operators *operators, const char *range, uint32_t *path);

/* `stem` is a folder and a pid. */
rp_error *rp_operators_write(rp_operators *operators, const char *stem, uint64_t dispatch_id,
                             uint32_t path);
rp_error *rp_operators_commit(rp_operators *operators);

#endif
