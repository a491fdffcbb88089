/*
 * A YAML tree as bytes with no pointers, which become a tree again ten times faster than its text.
 * They are for the build that made them alone: they have no version, and are not checked.
 */
#ifndef RP_YAML_FLAT_H
#define RP_YAML_FLAT_H

#include "io/yaml.h"

void rp_yaml_flatten(const rp_yaml *root, rp_buf *out);

/* The tree borrows `file`, and its texts from `flat`. */
rp_error *rp_yaml_unflatten(const char *file, const void *flat, rp_arena *arena,
                            const rp_yaml **root);

#endif
