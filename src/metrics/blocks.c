#include "metrics/blocks.h"

#include "base/number.h"

static bool is_row_id(const char *block, rp_place place)
{
    int64_t row;
    size_t size = strlen(place.table->id);
    return rp_starts_with(block, place.table->id) && block[size] == '.' &&
           rp_parse_i64(rp_str_of(block + size + 1), &row) && row == (int64_t)place.row;
}

bool rp_block_covers(const char *block, rp_place place, rp_block_rule rule)
{
    if (rp_equal(block, place.panel->id) ||
        (place.panel->alias && rp_str_like(rp_str_of(block), place.panel->alias)))
        return true;
    if (!place.table || !place.metric)
        return place.table && rp_equal(block, place.table->id);
    if (rp_equal(block, place.table->id) || is_row_id(block, place) ||
        rp_equal(block, place.metric->key))
        return true;
    if (rule == RP_BY_ID || rp_is_digit(block[0]) || !block[0])
        return false;
    const char *name = rp_metric_text(place.metric, "name");
    return rule == RP_BY_NAME ? *name && rp_str_like(rp_str_of(block), name)
                              : strcasestr(name, block) != NULL;
}

rp_error *rp_block_unknown(const char *block, const rp_catalog *catalog)
{
    rp_suggestion suggestion = {.typed = block};
    RP_EACH (panel, &catalog->panels) {
        if (panel->alias)
            rp_suggest(&suggestion, panel->alias);
        RP_EACH (table, &panel->tables)
            RP_EACH (metric, &table->metrics)
                rp_suggest(&suggestion, metric->key);
    }
    const char *arch = catalog->architecture->key;
    if (suggestion.best)
        return rp_bad_input("\"%s\" matches no panel or metric of %s; did you mean %s?", block,
                            arch, suggestion.best);
    return rp_bad_input("\"%s\" matches no panel, table or metric of %s; `ridgepoint analyze "
                        "--list-metrics %s` lists them",
                        block, arch, arch);
}
