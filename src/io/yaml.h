/* YAML as a tree of text. Maps keep their order. */
#ifndef RP_YAML_H
#define RP_YAML_H

#include "base/arena.h"
#include "base/text.h"

typedef enum { RP_YAML_TEXT, RP_YAML_LIST, RP_YAML_MAP } rp_yaml_kind;

typedef struct rp_yaml {
    rp_yaml_kind kind;
    uint32_t line, column; /* From 1. */
    const char *file;
    const char *key;  /* Set for a member of a map. */
    const char *text; /* Empty for a list or a map. */
    const struct rp_yaml *first, *next;
} rp_yaml;

/* Parses the first document into `arena`. `file` names it in errors, and must outlive the tree. */
rp_error *rp_yaml_parse(const char *file, rp_str text, rp_arena *arena, const rp_yaml **root);

/* All three take NULL for a node, so that look-ups chain. */
const rp_yaml *rp_yaml_first(const rp_yaml *node);
const rp_yaml *rp_yaml_get(const rp_yaml *map, const char *key);
const char *rp_yaml_text(const rp_yaml *map, const char *key);

/* An error that starts with the node's file, line and column. */
rp_error *rp_yaml_error(const rp_yaml *node, const char *format, ...) RP_PRINTF(2, 3)
    __attribute__((returns_nonnull));

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is being declared. */
#define RP_EACH_MEMBER(member, node)                                                               \
    for (const rp_yaml *member = rp_yaml_first(node); (member); (member) = (member)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
