/* Applies a delta to a loaded catalog. An older chip is one, and so is each erratum. */
#include "metrics/catalog.h"

static rp_metric *find_metric(const rp_catalog *catalog, const char *key, rp_metric_table **owner)
{
    RP_EACH (panel, &catalog->panels)
        RP_EACH (table, &panel->tables)
            RP_EACH (metric, &table->metrics)
                if (key && rp_equal(metric->key, key)) {
                    *owner = table;
                    return metric;
                }
    return NULL;
}

static rp_error *no_such_metric(const rp_yaml *node, const char *key)
{
    return rp_yaml_error(node, "no metric has the key \"%s\"", key ? key : "");
}

static rp_error *check_keys(const rp_yaml *delta)
{
    static const char *const known[] = {"rename", "terms", "drop",     "change",
                                        "chips",  "why",   "old_names"};
    RP_EACH_MEMBER (member, delta) {
        size_t i = 0;
        while (i < RP_COUNT(known) && !(member->key && rp_equal(member->key, known[i])))
            i++;
        if (i == RP_COUNT(known))
            return rp_yaml_error(member, "a delta has no key \"%s\"",
                                 member->key ? member->key : "");
    }
    return NULL;
}

rp_error *rp_catalog_apply_delta(rp_catalog *catalog, const rp_yaml *delta, const rp_yaml *erratum)
{
    rp_origin origin = {.erratum = erratum};
    rp_metric_table *table = NULL;
    RP_TRY(check_keys(delta));
    RP_TRY(rp_catalog_define_terms(catalog, rp_yaml_get(delta, "terms"), origin, false));
    RP_EACH_MEMBER (key, rp_yaml_get(delta, "drop")) {
        rp_metric *metric = find_metric(catalog, key->text, &table);
        if (!metric)
            return no_such_metric(key, key->text);
        memmove(metric, metric + 1,
                (size_t)(rp_vec_last(&table->metrics) - metric) * sizeof *metric);
        table->metrics.count--;
    }
    RP_EACH_MEMBER (fields, rp_yaml_get(delta, "change")) {
        rp_metric *metric = find_metric(catalog, fields->key, &table);
        if (!metric)
            return no_such_metric(fields, fields->key);
        RP_TRY(rp_catalog_set_fields(catalog, table, metric, fields, origin));
    }
    if (rp_yaml_get(delta, "old_names"))
        catalog->old_names = delta;
    return NULL;
}
