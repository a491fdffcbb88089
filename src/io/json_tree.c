#include "io/json_tree.h"

#include "io/json.h"

/* What lies deeper is skipped. */
enum { DEEPEST = 16 };

static const char *keep(rp_arena *arena, rp_str text)
{
    RP_AUTO(rp_buf_deinit) rp_buf clean = {0};
    rp_buf_add_utf8(&clean, text);
    const char *bytes = rp_buf_text(&clean);
    return clean.failed ? NULL : rp_arena_copy(arena, bytes, clean.size);
}

static rp_error *read_node(rp_json *json, rp_arena *arena, int depth, rp_yaml *node)
{
    char first = rp_json_peek(json);
    rp_str key = {"", 0};
    node->text = "";
    if ((first != '{' && first != '[') || depth == DEEPEST) {
        RP_NEED(node->text = keep(arena, rp_json_scalar(json)));
        return NULL;
    }
    node->kind = first == '{' ? RP_YAML_MAP : RP_YAML_LIST;
    rp_json_enter(json, first);
    for (const rp_yaml **link = &node->first;
         first == '{' ? rp_json_key(json, &key) : rp_json_item(json);) {
        rp_yaml *member = rp_arena_new(arena, 1, sizeof *member);
        RP_NEED(member && (first == '[' || (member->key = keep(arena, key))));
        RP_TRY(read_node(json, arena, depth + 1, member));
        *link = member;
        link = &member->next;
    }
    return NULL;
}

rp_error *rp_json_tree_read(const char *path, rp_arena *arena, const rp_yaml **root)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    rp_yaml *node = rp_arena_new(arena, 1, sizeof *node);
    RP_NEED(*root = node);
    RP_TRY(rp_json_open(&json, path));
    RP_TRY(read_node(&json, arena, 0, node));
    rp_json_end(&json);
    rp_error *error = json.error;
    json.error = NULL;
    return rp_error_wrap(error, "%s", path);
}
