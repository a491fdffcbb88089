/* One chip's panels, with its delta and errata applied. docs/catalog.md describes the files. */
#ifndef RP_CATALOG_H
#define RP_CATALOG_H

#include "base/intern.h"
#include "io/yaml.h"

typedef struct {
    const char *name;
    const char *text;
    size_t size;
} rp_catalog_file;

/* The files of catalog/, built into the library. The last has no name. */
extern const rp_catalog_file rp_embedded_catalog[];

/* A term, or one field of a metric. */
typedef struct rp_definition {
    const char *name, *text;
    const rp_yaml *source;
    const rp_yaml *erratum; /* The one that set it, or NULL. */
    bool is_variable;
    const struct rp_definition *older; /* A metric's fields are a list, the latest first. */
} rp_definition;

typedef struct {
    const char *key;
    const rp_definition *fields;
} rp_metric;

typedef struct {
    const char *key, *title;
    const rp_definition *formula; /* NULL where only a metric can give one. */
} rp_metric_column;

typedef struct {
    const char *id, *title;
    RP_VEC(rp_metric_column) columns;
    const rp_yaml *labels;         /* Text columns: a map of key to title. */
    const rp_definition *channels; /* If set, its one metric repeats for this many channels. */
    RP_VEC(rp_metric) metrics;     /* A metric's place here is the last part of its id. */
} rp_metric_table;

typedef struct {
    const char *id, *title, *alias;
    RP_VEC(rp_metric_table) tables;
} rp_panel;

/* A zeroed one is empty. */
typedef struct {
    const rp_catalog_file *files;
    const rp_yaml *chips;        /* All of chips.yaml. */
    const rp_yaml *architecture; /* The entry of the chip that was loaded. */
    const rp_yaml *common;
    const rp_yaml *old_names; /* The erratum that gives other prefixes for counters, or NULL. */
    RP_VEC(rp_panel) panels;
    rp_intern term_names;
    RP_VEC(const rp_definition *) terms;
    rp_arena arena;
} rp_catalog;

/* Parses one of the files into the catalog's arena. */
rp_error *rp_catalog_parse(rp_catalog *catalog, const char *name, const rp_yaml **root);

/* Reads the list of chips alone. */
rp_error *rp_catalog_init(rp_catalog *catalog, const rp_catalog_file *files);
void rp_catalog_deinit(rp_catalog *catalog);

/* Reads one chip's panels, once. `arch` is in any letter case; NULL is the newest. */
rp_error *rp_catalog_load(rp_catalog *catalog, const char *arch, bool with_errata);

/* Parses the file that the chip's family names under `part`. `*root` is NULL if it names none. */
rp_error *rp_catalog_family_part(rp_catalog *catalog, const char *part, const rp_yaml **root);

/* NULL where there is none. */
const rp_definition *rp_catalog_term(const rp_catalog *catalog, const char *name);
const rp_definition *rp_metric_field(const rp_metric *metric, const char *name);
const rp_metric_column *rp_table_column(const rp_metric_table *table, const char *key);

/* "" where there is none. */
const char *rp_metric_text(const rp_metric *metric, const char *name);

/* The metric's own formula for a column, else the table's; NULL if the cell is always empty. */
const rp_definition *rp_metric_formula(const rp_metric *metric, const rp_metric_column *column);

/* For catalog.c and delta.c. `rename` is a map of counter prefixes to replace, or NULL. */
typedef struct {
    const rp_yaml *rename, *erratum;
} rp_origin;

rp_error *rp_catalog_define_terms(rp_catalog *catalog, const rp_yaml *terms, rp_origin origin,
                                  bool are_variables);
rp_error *rp_catalog_set_fields(rp_catalog *catalog, const rp_metric_table *table,
                                rp_metric *metric, const rp_yaml *fields, rp_origin origin);
rp_error *rp_catalog_apply_delta(rp_catalog *catalog, const rp_yaml *delta, const rp_yaml *erratum);

#endif
