/* The reference of metrics, in Markdown: each family's newest chip, with its errata. */
#include "catalog/tree.h"

static void put_cell(rp_buf *out, const char *text)
{
    rp_buf_char(out, ' ');
    for (const char *at = text; *at; at++) {
        if (rp_starts_with(at, "$normUnit")) {
            rp_buf_put(out, "per unit");
            at += strlen("$normUnit") - 1;
            continue;
        }
        rp_buf_repeat(out, "\\", *at == '|' || *at == '<');
        rp_buf_char(out, (char)(*at == '\n' ? ' ' : *at));
    }
    rp_buf_put(out, " |");
}

static void put_table(const rp_metric_table *table, rp_buf *out)
{
    if (table->channels)
        rp_buf_printf(out, "| %s.*n* |", table->id);
    else
        rp_buf_printf(out, "| **%s** |", table->id);
    put_cell(out, table->title);
    rp_buf_put(out, table->channels && table->metrics.count ? "" : " | | |\n");
    RP_EACH (metric, &table->metrics) {
        if (!table->channels) {
            rp_buf_printf(out, "| %s.%td |", table->id, metric - table->metrics.at);
            put_cell(out, rp_metric_text(metric, "name"));
        }
        put_cell(out, metric->key);
        put_cell(out, rp_metric_text(metric, "unit"));
        put_cell(out, rp_metric_text(metric, "about"));
        rp_buf_char(out, '\n');
    }
}

static rp_error *put_chip(const rp_tree *tree, const char *name, rp_buf *out)
{
    RP_AUTO(rp_catalog_deinit) rp_catalog catalog = {0};
    RP_TRY(rp_catalog_init(&catalog, tree->config.files));
    RP_TRY(rp_catalog_load(&catalog, name, true));
    rp_buf_printf(out, "\n## %s\n", name);
    RP_EACH (panel, &catalog.panels) {
        if (!panel->tables.count)
            continue;
        rp_buf_printf(out, "\n### %s. %s", panel->id, panel->title);
        if (panel->alias)
            rp_buf_printf(out, " (`%s`)", panel->alias);
        rp_buf_put(out, "\n\n| Id | Name | Key | Unit | Meaning |\n|---|---|---|---|---|\n");
        RP_EACH (table, &panel->tables)
            put_table(table, out);
    }
    return NULL;
}

rp_error *rp_put_metric_docs(rp_tree *tree, rp_buf *out)
{
    RP_AUTO(rp_vec_deinit) rp_strings chips = {0};
    const rp_catalog *catalog = &tree->catalog;
    rp_buf_put(
        out,
        "# Metrics\n\n"
        "`ridgepoint catalog docs` writes this page from the catalog. An older chip lacks some of "
        "these metrics, so\nits ids differ, but never its keys: `ridgepoint analyze --list-metrics "
        "ARCH` lists them. `ridgepoint explain KEY`\ngives a formula. \"Per unit\" follows "
        "`--normal-unit`, and *n* is an L2 channel.\n");
    RP_TRY(catalog->has_panel_files ? rp_tree_list(tree, catalog, &chips) : NULL);
    RP_EACH_MEMBER (family,
                    catalog->has_panel_files ? NULL : rp_yaml_get(catalog->chips, "families")) {
        const rp_yaml *latest = rp_catalog_latest(catalog, family);
        RP_NEED(!latest || rp_vec_push(&chips, latest->key));
    }
    RP_EACH (chip, &chips)
        RP_TRY(put_chip(tree, *chip, out));
    return NULL;
}
