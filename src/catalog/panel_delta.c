/*
 * Writes rocprof-compute's newer dialect of delta. What that cannot say, such as a metric's place,
 * goes into entries with the key `exact`, which its own reader passes over.
 */
#include "catalog/tree.h"

/* Where the entries about one table, or about one panel's descriptions, go. */
typedef struct {
    rp_yaml_maker *maker;
    rp_yaml *delta;
    const rp_yaml *config, *table;
} place;

static rp_yaml *add_entry(const place *at, const char *kind)
{
    rp_yaml *entry = rp_yaml_add(at->maker, rp_yaml_find(at->delta, kind), NULL, RP_YAML_MAP);
    rp_yaml_add_copy(at->maker, rp_yaml_add(at->maker, entry, "Panel Config", RP_YAML_MAP), "id",
                     rp_yaml_get(at->config, "id"));
    return entry;
}

/* The map that takes one more name. `*holder` is NULL until the first. */
static rp_yaml *make_room(const place *at, const char *kind, rp_yaml **holder)
{
    if (!*holder && !at->table)
        *holder = rp_yaml_add(at->maker, add_entry(at, kind), "metric_descriptions", RP_YAML_MAP);
    if (!*holder) {
        rp_yaml *table = rp_yaml_add(at->maker, add_entry(at, kind), "metric_table", RP_YAML_MAP);
        rp_yaml_add_copy(at->maker, table, "id", rp_yaml_get(at->table, "id"));
        *holder = rp_yaml_add(at->maker, table, "metrics", RP_YAML_LIST);
    }
    return at->table ? rp_yaml_add(at->maker, *holder, NULL, RP_YAML_MAP) : *holder;
}

static void put_entries(const place *at, const rp_yaml *old, const rp_yaml *wanted)
{
    rp_yaml *deleted = NULL, *modified = NULL, *added = NULL;
    RP_EACH_MEMBER (entry, old)
        if (entry->key && !rp_yaml_get(wanted, entry->key))
            rp_yaml_add_text(at->maker, make_room(at, "Deletion", &deleted), entry->key, "null");
    RP_EACH_MEMBER (entry, wanted && wanted->kind == RP_YAML_MAP ? wanted : NULL) {
        const rp_yaml *before = rp_yaml_get(old, entry->key);
        rp_yaml *fields = NULL;
        if (!before)
            rp_yaml_add_copy(at->maker, make_room(at, "Addition", &added), entry->key, entry);
        else if (!at->table && !rp_yaml_equal(before, entry))
            rp_yaml_add_copy(at->maker, make_room(at, "Modification", &modified), entry->key,
                             entry);
        RP_EACH_MEMBER (field, before && at->table && entry->kind == RP_YAML_MAP ? entry : NULL) {
            if (rp_yaml_equal(rp_yaml_get(before, field->key), field))
                continue;
            if (!fields)
                fields = rp_yaml_add(at->maker, make_room(at, "Modification", &modified),
                                     entry->key, RP_YAML_MAP);
            rp_yaml_add_copy(at->maker, fields, field->key, field);
        }
    }
}

static rp_yaml *wrap_table(const place *at, const char *kind)
{
    return rp_yaml_add(at->maker,
                       rp_yaml_add(at->maker, add_entry(at, kind), "metric_tables", RP_YAML_LIST),
                       NULL, RP_YAML_MAP);
}

static void put_panel(place at, const rp_yaml *old)
{
    RP_EACH_MEMBER (item, rp_yaml_get(old, "data source")) {
        const rp_yaml *id = rp_yaml_get(rp_yaml_get(item, "metric_table"), "id");
        if (id && !rp_panel_table(at.config, id->text))
            rp_yaml_add_copy(
                at.maker,
                rp_yaml_add(at.maker, wrap_table(&at, "Deletion"), "metric_table", RP_YAML_MAP),
                "id", id);
    }
    RP_EACH_MEMBER (item, rp_yaml_get(at.config, "data source")) {
        at.table = rp_yaml_get(item, "metric_table");
        const rp_yaml *before = rp_panel_table(old, rp_yaml_text(at.table, "id"));
        if (before)
            put_entries(&at, rp_yaml_get(before, "metric"), rp_yaml_get(at.table, "metric"));
        else if (rp_yaml_get(at.table, "id"))
            rp_yaml_add_copy(at.maker, wrap_table(&at, "Addition"), "metric_table", at.table);
    }
    at.table = NULL;
    put_entries(&at, rp_yaml_get(old, "metrics_description"),
                rp_yaml_get(at.config, "metrics_description"));
}

static void put_exact(place at, const rp_yaml *old, const rp_yaml *wanted)
{
    at.config = rp_yaml_get(wanted ? wanted : old, "Panel Config");
    if (!rp_yaml_equal(old, wanted))
        rp_patch_member(at.maker,
                        rp_yaml_add(at.maker, add_entry(&at, "Modification"), "exact", RP_YAML_MAP),
                        old, wanted);
}

rp_error *rp_panel_delta_make(rp_tree *tree, const rp_yaml *base, const rp_yaml *wanted,
                              rp_yaml **delta)
{
    static const char *const kinds[] = {"Addition", "Deletion", "Modification"};
    place at = {.maker = &tree->maker, *delta = rp_yaml_add(&tree->maker, NULL, NULL, RP_YAML_MAP)};
    for (size_t i = 0; i < RP_COUNT(kinds); i++)
        rp_yaml_add(at.maker, at.delta, kinds[i], RP_YAML_LIST);
    RP_EACH_MEMBER (file, wanted) {
        at.config = rp_yaml_get(file, "Panel Config");
        const rp_yaml *old = rp_panel_config(base, rp_yaml_text(at.config, "id"));
        if (old)
            put_panel(at, old);
    }
    rp_yaml *reached = rp_yaml_add_copy(at.maker, NULL, NULL, base);
    RP_NEED(!tree->maker.failed);
    RP_TRY(rp_panel_delta_apply(tree, reached, at.delta));
    RP_EACH_MEMBER (file, reached)
        if (!rp_yaml_get(wanted, file->key))
            put_exact(at, file, NULL);
    RP_EACH_MEMBER (file, wanted)
        put_exact(at, rp_yaml_get(reached, file->key), file);
    RP_EACH_MEMBER (list, at.delta)
        if (!list->first)
            rp_yaml_remove(at.delta, list);
    RP_NEED(!tree->maker.failed);
    return NULL;
}
