#include "io/yaml_flat.h"

/* A node is this, its key and its text with their NULs, and then its members. */
typedef struct {
    uint8_t kind, style;
    bool is_alias, has_next;
    uint32_t has_members;
    uint32_t key_size, text_size; /* A key's is 0 where there is none. */
    rp_yaml_mark value, start, end;
} head;

void rp_yaml_flatten(const rp_yaml *root, rp_buf *out)
{
    head h = {.kind = (uint8_t)root->kind,
              .style = root->style,
              .is_alias = root->is_alias,
              .has_next = root->next,
              .has_members = root->first != NULL,
              .key_size = root->key ? (uint32_t)strlen(root->key) + 1 : 0,
              .text_size = (uint32_t)strlen(root->text) + 1,
              .value = {root->line, root->column},
              .start = root->start,
              .end = root->end};
    rp_buf_add(out, (const char *)&h, sizeof h);
    rp_buf_add(out, root->key, h.key_size);
    rp_buf_add(out, root->text, h.text_size);
    RP_EACH_MEMBER (member, root)
        rp_yaml_flatten(member, out);
}

/* A node and those that follow it in its parent. */
static rp_error *read_nodes(const char *file, const char **at, rp_arena *arena,
                            const rp_yaml **link)
{
    head h;
    do {
        rp_yaml *node = rp_arena_take(arena, sizeof *node);
        RP_NEED(node);
        memcpy(&h, *at, sizeof h);
        const char *key = *at + sizeof h, *text = key + h.key_size;
        *at = text + h.text_size;
        *node = (rp_yaml){.kind = (rp_yaml_kind)h.kind,
                          .line = h.value.line,
                          .column = h.value.column,
                          .style = h.style,
                          .is_alias = h.is_alias,
                          .start = h.start,
                          .end = h.end,
                          .file = file,
                          .key = h.key_size ? key : NULL,
                          .text = text};
        *link = node;
        link = &node->next;
        RP_TRY(h.has_members ? read_nodes(file, at, arena, &node->first) : NULL);
    } while (h.has_next);
    return NULL;
}

rp_error *rp_yaml_unflatten(const char *file, const void *flat, rp_arena *arena,
                            const rp_yaml **root)
{
    const char *at = flat;
    return read_nodes(file, &at, arena, root);
}
