/* A small JSON document as the tree that YAML has. A null, true or false is empty text. */
#ifndef RP_JSON_TREE_H
#define RP_JSON_TREE_H

#include "io/yaml.h"

rp_error *rp_json_tree_read(const char *path, rp_arena *arena, const rp_yaml **root);

#endif
