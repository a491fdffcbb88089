#include "metrics/catalog.h"

#include <stdlib.h>

void rp_catalog_deinit(rp_catalog *catalog)
{
    RP_EACH (panel, &catalog->panels) {
        RP_EACH (table, &panel->tables) {
            free(table->columns.at);
            free(table->metrics.at);
        }
        free(panel->tables.at);
    }
    free(catalog->panels.at);
    free((void *)catalog->terms.at);
    rp_intern_deinit(&catalog->term_names);
    rp_arena_deinit(&catalog->arena);
    *catalog = (rp_catalog){0};
}

rp_error *rp_catalog_parse(rp_catalog *catalog, const char *name, const rp_yaml **root)
{
    for (const rp_catalog_file *file = catalog->files; file->name; file++)
        if (rp_equal(file->name, name))
            return rp_yaml_parse(file->name, (rp_str){file->text, file->size}, &catalog->arena,
                                 root);
    return rp_bad_input("the catalog has no file %s", name);
}

rp_error *rp_catalog_init(rp_catalog *catalog, const rp_catalog_file *files)
{
    *catalog = (rp_catalog){.files = files};
    return rp_catalog_parse(catalog, "chips.yaml", &catalog->chips);
}

const rp_definition *rp_catalog_term(const rp_catalog *catalog, const char *name)
{
    uint32_t number = rp_intern_find_text(&catalog->term_names, name);
    return number == RP_NONE ? NULL : catalog->terms.at[number];
}

const rp_definition *rp_metric_field(const rp_metric *metric, const char *name)
{
    const rp_definition *field = metric->fields;
    while (field && !rp_equal(field->name, name))
        field = field->older;
    return field;
}

const rp_metric_column *rp_table_column(const rp_metric_table *table, const char *key)
{
    RP_EACH (column, &table->columns)
        if (rp_equal(column->key, key))
            return column;
    return NULL;
}

const char *rp_metric_text(const rp_metric *metric, const char *name)
{
    const rp_definition *field = rp_metric_field(metric, name);
    return field ? field->text : "";
}

const rp_definition *rp_metric_formula(const rp_metric *metric, const rp_metric_column *column)
{
    const rp_definition *own = rp_metric_field(metric, column->key);
    return own ? own : column->formula;
}

static rp_error *define(rp_catalog *catalog, const rp_yaml *node, rp_origin origin,
                        rp_definition **result)
{
    rp_definition *made = *result = rp_arena_take(&catalog->arena, sizeof *made);
    RP_NEED(made);
    *made = (rp_definition){node->key, node->text, node, origin.erratum, false, NULL};
    if (node->kind != RP_YAML_TEXT || !node->key)
        return rp_yaml_error(node, "expected a name and its text");
    RP_EACH_MEMBER (prefix, origin.rename) {
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        if (!prefix->key || !strstr(made->text, prefix->key))
            continue;
        rp_buf_replace(&text, made->text, prefix->key, prefix->text);
        RP_NEED(!text.failed && (made->text = rp_arena_copy(&catalog->arena, text.at, text.size)));
    }
    return NULL;
}

rp_error *rp_catalog_define_terms(rp_catalog *catalog, const rp_yaml *terms, rp_origin origin,
                                  bool are_variables)
{
    RP_EACH_MEMBER (member, terms) {
        rp_definition *term;
        RP_TRY(define(catalog, member, origin, &term));
        uint32_t number = rp_intern_add_text(&catalog->term_names, term->name);
        RP_NEED(number != RP_NONE &&
                (number < catalog->terms.count || rp_vec_push(&catalog->terms, term)));
        term->is_variable = are_variables || catalog->terms.at[number]->is_variable;
        catalog->terms.at[number] = term;
    }
    return NULL;
}

static bool is_field(const rp_metric_table *table, const char *name)
{
    static const char *const always[] = {"name", "each",    "unit",  "about",
                                         "pass", "bounded", "excess"};
    for (size_t i = 0; i < RP_COUNT(always); i++)
        if (rp_equal(name, always[i]))
            return true;
    return rp_table_column(table, name) || rp_yaml_get(table->labels, name);
}

rp_error *rp_catalog_set_fields(rp_catalog *catalog, const rp_metric_table *table,
                                rp_metric *metric, const rp_yaml *fields, rp_origin origin)
{
    RP_EACH_MEMBER (member, fields) {
        rp_definition *field;
        RP_TRY(define(catalog, member, origin, &field));
        if (!is_field(table, field->name))
            return rp_yaml_error(member,
                                 "\"%s\" is neither a field of a metric nor a column of table %s",
                                 field->name, table->id);
        field->older = metric->fields;
        metric->fields = field;
    }
    return NULL;
}

static rp_error *read_title(const rp_yaml *node, const char **title)
{
    *title = rp_yaml_text(node, "title");
    return *title && node->key ? NULL : rp_yaml_error(node, "expected a key, and a title under it");
}

static rp_error *read_columns(rp_catalog *catalog, const rp_yaml *node, rp_metric_table *table)
{
    const char *style = rp_yaml_text(node, "style");
    const rp_yaml *columns = style ? rp_yaml_get(rp_yaml_get(catalog->common, "styles"), style)
                                   : rp_yaml_get(node, "columns");
    if (!rp_yaml_first(columns))
        return rp_yaml_error(node, "table %s needs columns, or a style that its family defines",
                             table->id);
    RP_EACH_MEMBER (member, columns) {
        rp_metric_column column = {.key = member->key};
        rp_definition *formula = NULL;
        RP_TRY(read_title(member, &column.title));
        if (rp_yaml_get(member, "formula"))
            RP_TRY(define(catalog, rp_yaml_get(member, "formula"), (rp_origin){0}, &formula));
        column.formula = formula;
        RP_NEED(rp_vec_push(&table->columns, column));
    }
    return NULL;
}

static rp_error *read_table(rp_catalog *catalog, const rp_yaml *node, rp_origin origin,
                            rp_panel *panel)
{
    RP_NEED(rp_vec_push(&panel->tables, (rp_metric_table){.labels = rp_yaml_get(node, "labels")}));
    rp_metric_table *table = rp_vec_last(&panel->tables);
    RP_TRY(read_title(node, &table->title));
    RP_NEED(table->id = rp_arena_printf(&catalog->arena, "%s.%s", panel->id, node->key));
    RP_TRY(read_columns(catalog, node, table));
    rp_definition *channels = NULL;
    if (rp_yaml_get(node, "channels"))
        RP_TRY(define(catalog, rp_yaml_get(node, "channels"), origin, &channels));
    table->channels = channels;
    RP_EACH_MEMBER (member, rp_yaml_get(node, "metrics")) {
        if (!member->key || (channels && table->metrics.count))
            return rp_yaml_error(member,
                                 "expected metrics by key, and only one in a table of channels");
        RP_NEED(rp_vec_push(&table->metrics, (rp_metric){.key = member->key}));
        RP_TRY(rp_catalog_set_fields(catalog, table, rp_vec_last(&table->metrics), member, origin));
    }
    return NULL;
}

static rp_error *read_latest(rp_catalog *catalog, const rp_yaml *latest, rp_origin origin)
{
    RP_TRY(
        rp_catalog_define_terms(catalog, rp_yaml_get(catalog->common, "variables"), origin, true));
    RP_TRY(rp_catalog_define_terms(catalog, rp_yaml_get(latest, "terms"), origin, false));
    RP_EACH_MEMBER (node, rp_yaml_get(latest, "panels")) {
        rp_panel panel = {.id = node->key, .alias = rp_yaml_text(node, "alias")};
        RP_TRY(read_title(node, &panel.title));
        RP_NEED(rp_vec_push(&catalog->panels, panel));
        RP_EACH_MEMBER (table, rp_yaml_get(node, "tables"))
            RP_TRY(read_table(catalog, table, origin, rp_vec_last(&catalog->panels)));
    }
    return NULL;
}

static rp_error *apply_errata(rp_catalog *catalog)
{
    const rp_yaml *errata = NULL;
    const char *family = rp_yaml_text(catalog->architecture, "family");
    RP_TRY(rp_catalog_parse(catalog, "errata.yaml", &errata));
    RP_EACH_MEMBER (erratum, errata) {
        bool applies = !rp_yaml_get(erratum, "chips");
        RP_EACH_MEMBER (chip, rp_yaml_get(erratum, "chips"))
            applies |=
                rp_equal(chip->text, catalog->architecture->key) || rp_equal(chip->text, family);
        if (applies)
            RP_TRY(rp_catalog_apply_delta(catalog, erratum, erratum));
    }
    return NULL;
}

/* A target id such as "gfx90a:sramecc+:xnack-" names the same chip. */
static rp_error *find_architecture(rp_catalog *catalog, const char *arch)
{
    RP_AUTO(rp_buf_deinit) rp_buf known = {0};
    RP_EACH_MEMBER (entry, rp_yaml_get(catalog->chips, "architectures")) {
        if (arch ? rp_str_like((rp_str){arch, strcspn(arch, ":")}, entry->key)
                 : !rp_yaml_get(entry, "delta")) {
            catalog->architecture = entry;
            return NULL;
        }
        rp_buf_join(&known, ", ", entry->key);
    }
    return rp_bad_input("unknown chip \"%.40s\"; there are metrics for %s", arch ? arch : "",
                        rp_buf_text(&known));
}

rp_error *rp_catalog_family_part(rp_catalog *catalog, const char *part, const rp_yaml **root)
{
    const char *family = rp_yaml_text(catalog->architecture, "family");
    const char *name = rp_yaml_text(
        rp_yaml_get(rp_yaml_get(catalog->chips, "families"), family ? family : ""), part);
    *root = NULL;
    return name ? rp_catalog_parse(catalog, name, root) : NULL;
}

rp_error *rp_catalog_load(rp_catalog *catalog, const char *arch, bool with_errata)
{
    RP_TRY(find_architecture(catalog, arch));
    const char *delta_name = rp_yaml_text(catalog->architecture, "delta");
    const rp_yaml *latest = NULL, *delta = NULL;
    RP_TRY(rp_catalog_family_part(catalog, "common", &catalog->common));
    RP_TRY(rp_catalog_family_part(catalog, "latest", &latest));
    if (!catalog->common || !latest)
        return rp_yaml_error(catalog->architecture, "its family needs the files common and latest");
    if (delta_name)
        RP_TRY(rp_catalog_parse(catalog, delta_name, &delta));
    RP_TRY(read_latest(catalog, latest, (rp_origin){.rename = rp_yaml_get(delta, "rename")}));
    RP_TRY(rp_catalog_apply_delta(catalog, delta, NULL));
    return with_errata ? apply_errata(catalog) : NULL;
}
