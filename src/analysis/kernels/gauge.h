/*
 * Formulas that are evaluated for one typical launch at a time, whose inputs are the means of a
 * group of launches. A quotient of sums of counters then has its pooled value.
 *
 * Call order: init, add, finish; then for each group clear, set and run. What is compared with a
 * missing value, or chosen by one, is missing too, so that nothing is concluded from it.
 */
#ifndef RP_GAUGE_H
#define RP_GAUGE_H

#include "metrics/blocks.h"
#include "metrics/compile.h"

typedef struct {
    rp_catalog *catalog;
    rp_compiler compiler;
    double *inputs, *values; /* By input, and by node. */
} rp_gauge;

/* `measured` may be NULL. Deinit after a failure too. */
rp_error *rp_gauge_init(rp_gauge *gauge, rp_catalog *catalog, const rp_facts *machine,
                        const rp_facts *measured);
void rp_gauge_deinit(rp_gauge *gauge);

/* A NULL `formula` gives RP_NODE_NONE. */
rp_error *rp_gauge_add(rp_gauge *gauge, const rp_yaml *formula, uint32_t *node);

/* The same for `text`, which is a part of `source`. */
rp_error *rp_gauge_add_text(rp_gauge *gauge, const rp_yaml *source, rp_str text, uint32_t *node);

/* The first column of a metric. `id` is NULL, and `node` RP_NODE_NONE, if the chip lacks it. */
typedef struct {
    const char *key, *id, *name, *unit;
    uint32_t node;
} rp_gauged_metric;

/* `key` may be NULL. */
rp_error *rp_gauge_add_metric(rp_gauge *gauge, const char *key, rp_gauged_metric *metric);

/* The value of a node that depends on no input; else NaN. It needs no run. */
double rp_gauge_constant(const rp_gauge *gauge, uint32_t node);

rp_error *rp_gauge_finish(rp_gauge *gauge);

/* RP_NONE for a name that no formula uses. */
uint32_t rp_gauge_input(const rp_gauge *gauge, const char *name);

void rp_gauge_clear(rp_gauge *gauge);
void rp_gauge_set(rp_gauge *gauge, const char *name, double value);
void rp_gauge_run(rp_gauge *gauge);

/* NaN unless it is finite. */
double rp_gauge_value(const rp_gauge *gauge, uint32_t node);

#endif
