/* Builds, changes and compares trees of YAML, and writes a changed one over its old text. */
#ifndef RP_YAML_TREE_H
#define RP_YAML_TREE_H

#include "io/yaml.h"

/*
 * Owns new nodes, which borrow their text. Once memory runs out `failed` stays set and NULL comes
 * back, which every function here takes for a node: so check it once, at the end.
 */
typedef struct {
    rp_arena *arena;
    bool failed;
} rp_yaml_maker;

/*
 * Each gives a member of `parent`, which the maker made; or with no parent, a root. It takes the
 * place of a member with the same key, and else goes last. In a list `key` is NULL.
 */
rp_yaml *rp_yaml_add(rp_yaml_maker *maker, rp_yaml *parent, const char *key, rp_yaml_kind kind);
rp_yaml *rp_yaml_add_text(rp_yaml_maker *maker, rp_yaml *parent, const char *key, const char *text);

/* A deep copy of `value`; nothing if that is NULL. */
rp_yaml *rp_yaml_add_copy(rp_yaml_maker *maker, rp_yaml *parent, const char *key,
                          const rp_yaml *value);

/* Gives a made node the place of `source`, for errors. Returns the node. */
rp_yaml *rp_yaml_place(rp_yaml *node, const rp_yaml *source);

/* The member of this kind that `map` has under `key`, or else a new one. */
rp_yaml *rp_yaml_open(rp_yaml_maker *maker, rp_yaml *map, const char *key, rp_yaml_kind kind);

/*
 * What tells a member from its siblings: its key; or in a list its text, the `id` under its first
 * member, or that member's text.
 */
const char *rp_yaml_name(const rp_yaml *member);

/* By that name. The result may be changed only if a maker made `parent`. */
rp_yaml *rp_yaml_find(const rp_yaml *parent, const char *name);

size_t rp_yaml_count(const rp_yaml *parent);
void rp_yaml_remove(rp_yaml *parent, const rp_yaml *member);

/* To a place from 0, or the last if there are fewer. */
void rp_yaml_move(rp_yaml *parent, rp_yaml *member, size_t place);

/* Members that compare equal keep their order. */
void rp_yaml_sort(rp_yaml *parent, int (*compare)(const rp_yaml *, const rp_yaml *));

/* For that: runs of digits compare as numbers. */
int rp_yaml_by_key(const rp_yaml *a, const rp_yaml *b);

/* The same content in the same order, however it is laid out. */
bool rp_yaml_equal(const rp_yaml *a, const rp_yaml *b);

/*
 * yaml_rewrite.c: adds a document that reads as `wanted`. Every member that `text` has too keeps
 * its bytes, and the comments above and beside it. `file` names the text in errors.
 */
rp_error *rp_yaml_rewrite(const char *file, rp_str text, const rp_yaml *wanted, rp_buf *out);

#endif
