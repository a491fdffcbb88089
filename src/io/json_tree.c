#include "io/json_tree.h"

#include "base/number.h"

#include <math.h>

/* What lies deeper is skipped. */
enum { DEEPEST = 16 };

static const char *keep(rp_arena *arena, rp_str text)
{
    RP_AUTO(rp_buf_deinit) rp_buf clean = {0};
    rp_buf_add_utf8(&clean, text);
    const char *bytes = rp_buf_text(&clean);
    return clean.failed ? NULL : rp_arena_copy(arena, bytes, clean.size);
}

static bool is_among(rp_str key, const char *const *keys)
{
    for (; keys && *keys; keys++)
        if (rp_str_is(key, *keys))
            return true;
    return false;
}

/* The scanner has all of a document in memory at hand, so a word is still where it started. */
static rp_error *read_word(rp_json *json, rp_arena *arena, rp_yaml *node)
{
    const char *start = json->next;
    double number;
    rp_json_skip(json);
    rp_str word = {start, json->error ? 0 : (size_t)(json->next - start)};
    if (word.size && !rp_str_is(word, "null") && !rp_str_is(word, "true") &&
        !rp_str_is(word, "false") && !rp_parse_double(word, &number))
        return rp_bad_input("\"%.*s\" is not a JSON value", RP_SHOW(word));
    RP_NEED(node->text = keep(arena, word));
    return NULL;
}

static rp_error *read_node(rp_json *json, rp_arena *arena, int depth, const char *const *skipped,
                           rp_yaml *node)
{
    char first = rp_json_peek(json);
    rp_str key = {"", 0};
    node->text = "";
    node->lead = first;
    if (json->is_whole && !strchr("\"{[", first))
        return read_word(json, arena, node);
    if ((first != '{' && first != '[') || depth == DEEPEST) {
        RP_NEED(node->text = keep(arena, rp_json_scalar(json)));
        return NULL;
    }
    node->kind = first == '{' ? RP_YAML_MAP : RP_YAML_LIST;
    rp_json_enter(json, first);
    for (const rp_yaml **link = &node->first;
         first == '{' ? rp_json_key(json, &key) : rp_json_item(json);) {
        if (is_among(key, skipped)) {
            rp_json_skip(json);
            continue;
        }
        rp_yaml *member = rp_arena_new(arena, 1, sizeof *member);
        RP_NEED(member && (first == '[' || (member->key = keep(arena, key))));
        RP_TRY(read_node(json, arena, depth + 1, NULL, member));
        *link = member;
        link = &member->next;
    }
    return NULL;
}

rp_error *rp_json_tree_take(rp_json *json, rp_arena *arena, const char *const *skipped,
                            const rp_yaml **root)
{
    rp_yaml *node = rp_arena_new(arena, 1, sizeof *node);
    RP_NEED(*root = node);
    return read_node(json, arena, 0, skipped, node);
}

rp_error *rp_json_tree_read(const char *path, rp_arena *arena, const rp_yaml **root)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    RP_TRY(rp_json_open(&json, path));
    RP_TRY(rp_json_tree_take(&json, arena, NULL, root));
    rp_json_end(&json);
    return rp_error_wrap(rp_json_fault(&json), "%s", path);
}

rp_error *rp_json_tree_parse(rp_str text, rp_arena *arena, const rp_yaml **root)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    RP_TRY(rp_json_open_text(&json, text));
    RP_TRY(rp_json_tree_take(&json, arena, NULL, root));
    rp_json_end(&json);
    return rp_json_fault(&json);
}

const char *rp_json_tree_text(const rp_yaml *map, const char *key)
{
    const rp_yaml *node = rp_yaml_get(map, key);
    return node && node->lead == '"' ? node->text : NULL;
}

int64_t rp_json_tree_integer(const rp_yaml *node)
{
    int64_t value;
    return node && rp_parse_scaled(rp_str_of(node->text), 0, &value) ? value : INT64_MIN;
}

rp_str rp_json_tree_str(const rp_yaml *map, const char *key)
{
    const char *text = rp_json_tree_text(map, key);
    return rp_str_of(text ? text : "");
}

double rp_json_tree_number(const rp_yaml *node)
{
    double value;
    return node && rp_parse_double(rp_str_of(node->text), &value) ? value : NAN;
}

int64_t rp_json_tree_count(const rp_yaml *map, const char *key)
{
    int64_t value = rp_json_tree_integer(rp_yaml_get(map, key));
    return value < 0 ? INT64_MIN : value;
}
