#include "io/yaml_tree.h"

#include "base/number.h"

/* The link that points at `member`; at NULL, the last one. */
static const rp_yaml **link_to(rp_yaml *parent, const rp_yaml *member)
{
    const rp_yaml **link = &parent->first;
    while (*link && *link != member)
        link = &((rp_yaml *)*link)->next;
    return link;
}

rp_yaml *rp_yaml_add(rp_yaml_maker *maker, rp_yaml *parent, const char *key, rp_yaml_kind kind)
{
    rp_yaml *node = maker->failed ? NULL : rp_arena_take(maker->arena, sizeof *node);
    maker->failed = !node;
    if (!node)
        return NULL;
    const rp_yaml *old = key ? rp_yaml_get(parent, key) : NULL;
    *node =
        (rp_yaml){.kind = kind, .file = "", .key = key, .text = "", .next = old ? old->next : NULL};
    if (parent)
        *link_to(parent, old) = node;
    return node;
}

rp_yaml *rp_yaml_add_text(rp_yaml_maker *maker, rp_yaml *parent, const char *key, const char *text)
{
    maker->failed |= !text;
    rp_yaml *node = rp_yaml_add(maker, parent, key, RP_YAML_TEXT);
    if (node)
        node->text = text;
    return node;
}

rp_yaml *rp_yaml_add_copy(rp_yaml_maker *maker, rp_yaml *parent, const char *key,
                          const rp_yaml *value)
{
    rp_yaml *node = value ? rp_yaml_add(maker, parent, key, value->kind) : NULL;
    if (!node)
        return NULL;
    const rp_yaml *next = node->next, **link = &node->first;
    *node = *value;
    node->key = key;
    node->next = next;
    node->first = NULL;
    node->is_alias = false;
    RP_EACH_MEMBER (member, value) {
        rp_yaml *copy = rp_yaml_add_copy(maker, NULL, member->key, member);
        if (!copy)
            return NULL;
        *link = copy;
        link = &copy->next;
    }
    return node;
}

rp_yaml *rp_yaml_place(rp_yaml *node, const rp_yaml *source)
{
    if (node && source) {
        node->file = source->file;
        node->line = source->line;
        node->column = source->column;
        node->start = source->start;
    }
    return node;
}

rp_yaml *rp_yaml_open(rp_yaml_maker *maker, rp_yaml *map, const char *key, rp_yaml_kind kind)
{
    rp_yaml *member = (rp_yaml *)rp_yaml_get(map, key);
    if (member && !member->first) /* What is put into "{}" goes on lines of its own. */
        member->style = RP_YAML_PLAIN;
    return member && member->kind == kind ? member : rp_yaml_add(maker, map, key, kind);
}

const char *rp_yaml_name(const rp_yaml *member)
{
    if (member->key || !member->first)
        return member->key ? member->key : member->text;
    const char *id = rp_yaml_text(member->first, "id");
    return id ? id : member->first->text;
}

rp_yaml *rp_yaml_find(const rp_yaml *parent, const char *name)
{
    RP_EACH_MEMBER (member, parent)
        if (name && rp_equal(rp_yaml_name(member), name))
            return (rp_yaml *)member;
    return NULL;
}

size_t rp_yaml_count(const rp_yaml *parent)
{
    size_t count = 0;
    RP_EACH_MEMBER (member, parent)
        count++;
    return count;
}

void rp_yaml_remove(rp_yaml *parent, const rp_yaml *member)
{
    const rp_yaml **link = parent && member ? link_to(parent, member) : NULL;
    if (link && *link)
        *link = member->next;
}

void rp_yaml_move(rp_yaml *parent, rp_yaml *member, size_t place)
{
    if (!parent || !member)
        return;
    rp_yaml_remove(parent, member);
    const rp_yaml *after = parent->first;
    for (; after && place; place--)
        after = after->next;
    *link_to(parent, after) = member;
    member->next = after;
}

void rp_yaml_sort(rp_yaml *parent, int (*compare)(const rp_yaml *, const rp_yaml *))
{
    rp_yaml *rest = (rp_yaml *)rp_yaml_first(parent);
    if (rest)
        parent->first = NULL;
    while (rest) {
        rp_yaml *member = rest;
        const rp_yaml **link = &parent->first;
        rest = (rp_yaml *)rest->next;
        while (*link && compare(*link, member) <= 0)
            link = &((rp_yaml *)*link)->next;
        member->next = *link;
        *link = member;
    }
}

int rp_yaml_by_key(const rp_yaml *a, const rp_yaml *b)
{
    return rp_compare_natural(a->key, b->key);
}

/* To other readers of YAML, quotes make these another value. */
static bool quotes_matter(const char *text)
{
    static const char *const words[] = {"", "~", "null", "true", "false"};
    double number;
    for (size_t i = 0; i < RP_COUNT(words); i++)
        if (rp_equal_folded(text, words[i]))
            return true;
    return rp_parse_double(rp_str_of(text), &number);
}

bool rp_yaml_equal(const rp_yaml *a, const rp_yaml *b)
{
    if (!a || !b || a->kind != b->kind)
        return a == b;
    if (a->kind == RP_YAML_TEXT)
        return rp_equal(a->text, b->text) &&
               ((a->style == RP_YAML_PLAIN) == (b->style == RP_YAML_PLAIN) ||
                !quotes_matter(a->text));
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if ((a->key && b->key && !rp_equal(a->key, b->key)) || !rp_yaml_equal(a, b))
            return false;
    return !a && !b;
}
