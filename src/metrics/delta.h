/* A chip is a tree of terms and panels, and a delta changes it. docs/catalog.md has the keys. */
#ifndef RP_DELTA_H
#define RP_DELTA_H

#include "io/yaml_tree.h"

/* How deep a map lies under `panels`. Terms are like the fields of a metric. */
typedef enum {
    RP_IN_PANELS,
    RP_IN_PANEL,
    RP_IN_TABLES,
    RP_IN_TABLE,
    RP_IN_METRICS,
    RP_IN_METRIC
} rp_depth;

/* Whether a member of a map at `depth` is a map of the next. Any other is set as a whole. */
bool rp_depth_goes_on(rp_depth depth, const char *key);

/*
 * `chip` is a map that the maker made. A file in full is a delta against an empty one. `variables`
 * are the family's: those that `rename` changes become terms of the chip.
 */
rp_error *rp_delta_apply(rp_yaml_maker *maker, rp_yaml *chip, const rp_yaml *delta,
                         const rp_yaml *variables);

#endif
