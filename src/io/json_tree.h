/* A small JSON document as the tree that YAML has. A null, true or false is empty text. */
#ifndef RP_JSON_TREE_H
#define RP_JSON_TREE_H

#include "io/json.h"
#include "io/yaml.h"

rp_error *rp_json_tree_read(const char *path, rp_arena *arena, const rp_yaml **root);

/* The same from text. Here a word stands as it is written, and one that JSON lacks is an error. */
rp_error *rp_json_tree_parse(rp_str text, rp_arena *arena, const rp_yaml **root);

/*
 * The value that comes next in a larger document, without the members that `skipped` names. That
 * ends at a NULL, or is NULL. A fault of the JSON stays in `json`.
 */
rp_error *rp_json_tree_take(rp_json *json, rp_arena *arena, const char *const *skipped,
                            const rp_yaml **root);

/* NULL unless the member is a string. */
const char *rp_json_tree_text(const rp_yaml *map, const char *key);

/* The same, but "" in place of NULL. */
rp_str rp_json_tree_str(const rp_yaml *map, const char *key);

/* NaN unless the node is a number, or a string of one. Takes NULL. */
double rp_json_tree_number(const rp_yaml *node);

/* A number or a string of digits, rounded. INT64_MIN for anything else, and for NULL. */
int64_t rp_json_tree_integer(const rp_yaml *node);

/* The same of a member, and INT64_MIN for one below 0 too. */
int64_t rp_json_tree_count(const rp_yaml *map, const char *key);

#endif
