#include "io/yaml.h"

#include <yaml.h>

enum { DEEPEST = 64 };

typedef struct anchor {
    const char *name;
    const rp_yaml *node;
    const struct anchor *older;
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* The one in hand. */
    const char *file;
    rp_arena *arena;
    const anchor *anchors;
} reader;

static rp_error *advance(reader *r)
{
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return NULL;
    RP_NEED(r->parser.error != YAML_MEMORY_ERROR);
    return rp_bad_input("%s:%zu:%zu: %s", r->file, r->parser.problem_mark.line + 1,
                        r->parser.problem_mark.column + 1, r->parser.problem);
}

static rp_error *resolve_alias(const reader *r, rp_yaml *node)
{
    const char *name = (const char *)r->event.data.alias.anchor;
    for (const anchor *a = r->anchors; a; a = a->older)
        if (rp_equal(a->name, name)) {
            node->kind = a->node->kind;
            node->text = a->node->text;
            node->first = a->node->first;
            return NULL;
        }
    return rp_yaml_error(node, "no anchor \"%s\" comes before this", name);
}

static rp_error *read_node(reader *r, int depth, rp_yaml **result);

static rp_error *read_members(reader *r, int depth, rp_yaml *node)
{
    for (const rp_yaml **link = &node->first;;) {
        RP_TRY(advance(r));
        if (r->event.type == YAML_SEQUENCE_END_EVENT || r->event.type == YAML_MAPPING_END_EVENT)
            return NULL;
        const char *key = NULL;
        if (node->kind == RP_YAML_MAP) {
            if (r->event.type != YAML_SCALAR_EVENT)
                return rp_yaml_error(node, "a key of this map is not text");
            RP_NEED(key = rp_arena_copy(r->arena, (const char *)r->event.data.scalar.value,
                                        r->event.data.scalar.length));
            RP_TRY(advance(r));
        }
        rp_yaml *member = NULL;
        RP_TRY(read_node(r, depth + 1, &member));
        member->key = key;
        *link = member;
        link = &member->next;
    }
}

/* Reads the node that the event in hand starts. An anchor counts once its node is whole. */
static rp_error *read_node(reader *r, int depth, rp_yaml **result)
{
    const yaml_event_t *event = &r->event;
    rp_yaml *node = *result = rp_arena_take(r->arena, sizeof *node);
    RP_NEED(node);
    *node = (rp_yaml){.line = (uint32_t)event->start_mark.line + 1,
                      .column = (uint32_t)event->start_mark.column + 1,
                      .file = r->file,
                      .text = ""};
    if (depth > DEEPEST)
        return rp_yaml_error(node, "nested more than %d deep", DEEPEST);
    const yaml_char_t *name;
    if (event->type == YAML_SCALAR_EVENT) {
        name = event->data.scalar.anchor;
        RP_NEED(node->text = rp_arena_copy(r->arena, (const char *)event->data.scalar.value,
                                           event->data.scalar.length));
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        name = event->data.mapping_start.anchor;
        node->kind = RP_YAML_MAP;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        name = event->data.sequence_start.anchor;
        node->kind = RP_YAML_LIST;
    } else {
        return event->type == YAML_ALIAS_EVENT ? resolve_alias(r, node) : NULL;
    }
    anchor *named = NULL;
    if (name) {
        RP_NEED(named = rp_arena_take(r->arena, sizeof *named));
        RP_NEED(named->name = rp_arena_printf(r->arena, "%s", (const char *)name));
    }
    if (node->kind != RP_YAML_TEXT)
        RP_TRY(read_members(r, depth, node));
    if (named) {
        *named = (anchor){named->name, node, r->anchors};
        r->anchors = named;
    }
    return NULL;
}

static rp_error *read_document(reader *r, rp_yaml **root)
{
    do
        RP_TRY(advance(r));
    while (r->event.type == YAML_STREAM_START_EVENT || r->event.type == YAML_DOCUMENT_START_EVENT);
    return read_node(r, 0, root);
}

rp_error *rp_yaml_parse(const char *file, rp_str text, rp_arena *arena, const rp_yaml **root)
{
    reader r = {.file = file, .arena = arena};
    RP_NEED(yaml_parser_initialize(&r.parser));
    if (text.size >= 3 && !memcmp(text.at, "\xef\xbb\xbf", 3))
        text = (rp_str){text.at + 3, text.size - 3};
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)(text.at ? text.at : ""),
                                 text.size);
    rp_yaml *node = NULL;
    rp_error *error = read_document(&r, &node);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    *root = node;
    return error;
}

const rp_yaml *rp_yaml_first(const rp_yaml *node)
{
    return node ? node->first : NULL;
}

const rp_yaml *rp_yaml_get(const rp_yaml *map, const char *key)
{
    RP_EACH_MEMBER (member, map)
        if (member->key && rp_equal(member->key, key))
            return member;
    return NULL;
}

const char *rp_yaml_text(const rp_yaml *map, const char *key)
{
    const rp_yaml *member = rp_yaml_get(map, key);
    return member ? member->text : NULL;
}

rp_error *rp_yaml_error(const rp_yaml *node, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    rp_error *cause = rp_error_from(format, args);
    va_end(args);
    return rp_error_wrap(cause, "%s:%u:%u", node->file, node->line, node->column);
}
