/* Compiles the catalog's formulas into one graph, for one machine and one set of options. */
#ifndef RP_COMPILE_H
#define RP_COMPILE_H

#include "base/facts.h"
#include "base/warnings.h"
#include "metrics/catalog.h"
#include "metrics/formula.h"

/* Something that a row's formulas named. */
typedef struct {
    const char *name;
    const rp_definition *definition; /* NULL for a fact of the machine. */
    uint32_t node;
    bool exact; /* `node` is what the name means anywhere at the top of the row. */
} rp_mention;

/* One use of NOISE_CLAMP. */
typedef struct {
    const rp_metric *metric; /* NULL outside a row. */
    uint32_t lowest;         /* The lowest difference, as a share of its reference. */
} rp_noise;

typedef struct {
    const rp_catalog *catalog;
    const rp_facts *machine;
    const rp_facts *measured; /* Ceilings, for $<column of roofline.csv>_empirical_peak; or NULL. */
    RP_VEC(rp_mention) bound; /* Names that stand for nodes, outside the rows of tables. */
    bool pooled;
    rp_definition denominator;
    rp_graph graph;
    RP_VEC(rp_mention) mentions; /* Of the last row, each once, inner ones first. */
    RP_VEC(rp_noise) clamps;
    rp_intern parsed_texts; /* By address. */
    RP_VEC(const rp_expr *) parsed;
    size_t parts; /* Of all formulas so far, with terms and channels written out. */
    rp_arena arena;
} rp_compiler;

/* `normal_unit` names one of the catalog's denominators, or is NULL. Deinit after a failure too. */
rp_error *rp_compiler_init(rp_compiler *compiler, const rp_catalog *catalog,
                           const rp_facts *machine, const char *normal_unit, bool pooled);
void rp_compiler_deinit(rp_compiler *compiler);

/* How many rows a table has; 0 for one of channels whose count is unknown. */
rp_error *rp_compile_row_count(rp_compiler *compiler, const rp_metric_table *table, size_t *count);

static inline const rp_metric *rp_table_metric(const rp_metric_table *table, size_t row)
{
    return &table->metrics.at[table->channels ? 0 : row];
}

/* Gives a scalar node for each of the table's columns. */
rp_error *rp_compile_row(rp_compiler *compiler, const rp_metric_table *table, size_t row,
                         uint32_t *nodes);

/* A formula outside any table. It may have a value for each dispatch. Its text must not move. */
rp_error *rp_compile_formula(rp_compiler *compiler, const rp_definition *formula, uint32_t *node);

/* Warns once if NOISE_CLAMP hid 1 % of a reference or more. `values` is by node. */
void rp_warn_of_clamps(const rp_compiler *compiler, const double *values, rp_warnings *warnings);

#endif
