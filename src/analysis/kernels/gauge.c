#include "analysis/kernels/gauge.h"

#include "analysis/metric_set.h"

#include <math.h>
#include <stdlib.h>

rp_error *rp_gauge_init(rp_gauge *gauge, rp_catalog *catalog, const rp_facts *machine,
                        const rp_facts *measured)
{
    *gauge = (rp_gauge){.catalog = catalog};
    RP_TRY(rp_compiler_init(&gauge->compiler, catalog, machine,
                            catalog->common ? "per_kernel" : NULL, true));
    gauge->compiler.measured = measured;
    return NULL;
}

void rp_gauge_deinit(rp_gauge *gauge)
{
    rp_compiler_deinit(&gauge->compiler);
    free(gauge->inputs);
    free(gauge->values);
}

rp_error *rp_gauge_add_text(rp_gauge *gauge, const rp_yaml *source, rp_str text, uint32_t *node)
{
    rp_definition formula = {.name = source->key, .source = source};
    RP_NEED(formula.text = rp_arena_copy(&gauge->compiler.arena, text.at, text.size));
    return rp_compile_formula(&gauge->compiler, &formula, node);
}

rp_error *rp_gauge_add(rp_gauge *gauge, const rp_yaml *formula, uint32_t *node)
{
    *node = RP_NODE_NONE;
    if (formula && formula->kind != RP_YAML_TEXT)
        return rp_yaml_error(formula, "expected a formula; one with a comma needs quotes in [ ]");
    return formula ? rp_gauge_add_text(gauge, formula, rp_str_of(formula->text), node) : NULL;
}

static rp_place find_metric(const rp_catalog *catalog, const char *key)
{
    RP_EACH (panel, &catalog->panels)
        RP_EACH (table, &panel->tables)
            RP_EACH (metric, &table->metrics)
                if (key && !table->channels && rp_equal(metric->key, key))
                    return (rp_place){panel, table, metric, (size_t)(metric - table->metrics.at)};
    return (rp_place){0};
}

static rp_error *describe(rp_gauge *gauge, rp_place at, rp_gauged_metric *metric)
{
    RP_AUTO(rp_buf_deinit) rp_buf unit = {0};
    rp_arena *arena = &gauge->compiler.arena;
    *metric = (rp_gauged_metric){0};
    if (!at.metric)
        return NULL;
    rp_add_with_unit(&unit, rp_metric_text(at.metric, "unit"), &(rp_options){0});
    metric->key = at.metric->key;
    metric->name = rp_metric_text(at.metric, "name");
    RP_NEED(metric->id = rp_arena_printf(arena, "%s.%zu", at.table->id, at.row));
    RP_NEED((metric->unit = rp_arena_printf(arena, "%s", rp_buf_text(&unit))) && !unit.failed);
    return NULL;
}

rp_error *rp_gauge_add_metric(rp_gauge *gauge, const char *key, rp_gauged_metric *metric)
{
    rp_place at = find_metric(gauge->catalog, key);
    RP_TRY(describe(gauge, at, metric));
    if (!at.metric)
        return NULL;
    RP_AUTO(rp_free_at) uint32_t *nodes = rp_array_new(at.table->columns.count, sizeof *nodes);
    RP_NEED(nodes);
    RP_TRY(rp_compile_row(&gauge->compiler, at.table, at.row, nodes));
    metric->node = nodes[0];
    return NULL;
}

double rp_gauge_constant(const rp_gauge *gauge, uint32_t node)
{
    const rp_node *found = &gauge->compiler.graph.nodes.at[node];
    return found->op == RP_OP_CONSTANT ? found->value : NAN;
}

rp_error *rp_gauge_finish(rp_gauge *gauge)
{
    const rp_graph *graph = &gauge->compiler.graph;
    gauge->inputs = rp_array_new(graph->inputs.count, sizeof *gauge->inputs);
    gauge->values = rp_array_new(graph->nodes.count, sizeof *gauge->values);
    RP_NEED(!graph->failed && gauge->inputs && gauge->values);
    return NULL;
}

uint32_t rp_gauge_input(const rp_gauge *gauge, const char *name)
{
    return rp_intern_find(&gauge->compiler.graph.input_keys, name, strlen(name) + 1);
}

void rp_gauge_clear(rp_gauge *gauge)
{
    for (size_t i = 0; i < gauge->compiler.graph.inputs.count; i++)
        gauge->inputs[i] = NAN;
}

void rp_gauge_set(rp_gauge *gauge, const char *name, double value)
{
    uint32_t input = rp_gauge_input(gauge, name);
    if (input != RP_NONE)
        gauge->inputs[input] = value;
}

static double evaluate(const rp_gauge *gauge, const rp_node *node)
{
    if (node->op <= RP_OP_INPUT)
        return node->op == RP_OP_INPUT ? gauge->inputs[(size_t)node->value] : node->value;
    double a = gauge->values[node->args[0]], b = gauge->values[node->args[1]];
    if (rp_op_is_aggregate(node->op))
        return node->op == RP_OP_DEVIATION ? NAN : a;
    bool compares = node->op >= RP_OP_EQUAL && node->op <= RP_OP_LESS_OR_EQUAL;
    if ((compares && isunordered(a, b)) || (node->op == RP_OP_SELECT && isnan(a)))
        return NAN;
    return rp_op_apply((rp_op)node->op, a, b, gauge->values[node->args[2]]);
}

void rp_gauge_run(rp_gauge *gauge)
{
    const rp_graph *graph = &gauge->compiler.graph;
    for (size_t i = 0; i < graph->nodes.count; i++)
        gauge->values[i] = evaluate(gauge, &graph->nodes.at[i]);
}

double rp_gauge_value(const rp_gauge *gauge, uint32_t node)
{
    return isfinite(gauge->values[node]) ? gauge->values[node] : NAN;
}
