#include "metrics/graph.h"

#include <math.h>
#include <stdlib.h>

enum { NODE_KEY_SIZE = offsetof(rp_node, stage) };

static uint32_t intern_node(rp_graph *graph, rp_node node)
{
    if (graph->failed)
        return RP_NODE_NONE;
    uint32_t hash = rp_hash(&node, NODE_KEY_SIZE), cursor = 0, number;
    while ((number = rp_index_next(&graph->index, hash, &cursor)) != RP_NONE)
        if (memcmp((const void *)&graph->nodes.at[number], (const void *)&node, NODE_KEY_SIZE) == 0)
            return number;
    for (size_t i = 0; node.op > RP_OP_INPUT && i < 3; i++) {
        const rp_node *arg = &graph->nodes.at[node.args[i]];
        node.stage = arg->stage > node.stage ? arg->stage : node.stage;
        node.is_vector |= arg->is_vector;
    }
    if (rp_op_is_aggregate(node.op)) {
        node.stage++;
        node.is_vector = false;
    }
    number = (uint32_t)graph->nodes.count;
    graph->failed = !rp_vec_push(&graph->nodes, node) || !rp_index_add(&graph->index, hash, number);
    return graph->failed ? RP_NODE_NONE : number;
}

void rp_graph_init(rp_graph *graph)
{
    *graph = (rp_graph){0};
    rp_graph_constant(graph, NAN);
}

void rp_graph_deinit(rp_graph *graph)
{
    free(graph->nodes.at);
    free(graph->inputs.at);
    rp_index_deinit(&graph->index);
    rp_intern_deinit(&graph->input_keys);
    rp_buf_deinit(&graph->key);
    *graph = (rp_graph){0};
}

uint32_t rp_graph_constant(rp_graph *graph, double value)
{
    return intern_node(graph, (rp_node){.op = RP_OP_CONSTANT, .value = isnan(value) ? NAN : value});
}

uint32_t rp_graph_column(rp_graph *graph, const char *name, const char *level)
{
    rp_buf *key = &graph->key;
    size_t name_size = strlen(name) + 1;
    key->size = 0;
    rp_buf_add(key, name, name_size);
    rp_buf_put(key, level ? level : "");
    uint32_t input = key->failed ? RP_NONE : rp_intern_add(&graph->input_keys, key->at, key->size);
    if (input == graph->inputs.count) {
        const char *kept = rp_intern_text(&graph->input_keys, input);
        if (!rp_vec_push(&graph->inputs, (rp_graph_input){kept, level ? kept + name_size : NULL}))
            input = RP_NONE;
    }
    graph->failed |= input == RP_NONE;
    return intern_node(graph, (rp_node){.op = RP_OP_INPUT, .value = input, .is_vector = true});
}

double rp_op_apply(rp_op op, double a, double b, double c)
{
    switch (op) {
    case RP_OP_ADD:
        return a + b;
    case RP_OP_SUBTRACT:
        return a - b;
    case RP_OP_MULTIPLY:
        return a * b;
    case RP_OP_DIVIDE:
        return a / b;
    case RP_OP_RATIO:
        return b != 0 ? a / b : c;
    case RP_OP_EQUAL:
        return a == b;
    case RP_OP_UNEQUAL:
        return a != b;
    case RP_OP_LESS:
        return a < b;
    case RP_OP_LESS_OR_EQUAL:
        return a <= b;
    case RP_OP_SELECT:
        return a != 0 ? b : c;
    case RP_OP_LOWER:
        return b < a || isnan(b) ? b : a;
    case RP_OP_HIGHER:
        return b > a || isnan(b) ? b : a;
    case RP_OP_FIRST:
        return isnan(a) ? b : a;
    case RP_OP_MODULO: {
        double rest = fmod(a, b);
        return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    }
    case RP_OP_ROUND: {
        double scale = pow(10, b);
        return nearbyint(a * scale) / scale;
    }
    case RP_OP_TRUNCATE:
        return trunc(a);
    default:
        return NAN;
    }
}

uint32_t rp_graph_apply(rp_graph *graph, rp_op op, uint32_t a, uint32_t b, uint32_t c)
{
    if (graph->failed)
        return RP_NODE_NONE;
    const rp_node *x = &graph->nodes.at[a], *y = &graph->nodes.at[b], *z = &graph->nodes.at[c];
    if (x->op == RP_OP_CONSTANT && y->op == RP_OP_CONSTANT && z->op == RP_OP_CONSTANT)
        return rp_graph_constant(graph, rp_op_apply(op, x->value, y->value, z->value));
    if ((op == RP_OP_DIVIDE || op == RP_OP_MULTIPLY) && y->op == RP_OP_CONSTANT && y->value == 1)
        return a;
    return intern_node(graph, (rp_node){.op = op, .args = {a, b, c}});
}

uint32_t rp_graph_aggregate(rp_graph *graph, rp_op op, uint32_t vector, double fraction)
{
    if (graph->failed || !graph->nodes.at[vector].is_vector)
        return op == RP_OP_DEVIATION ? RP_NODE_NONE : vector;
    return intern_node(graph, (rp_node){.op = op, .args = {vector}, .value = fraction});
}

typedef struct {
    uint32_t top, bottom; /* `bottom` is RP_NONE for no divisor that varies. */
} quotient;

static uint32_t product(rp_graph *graph, uint32_t a, uint32_t b)
{
    if (a == RP_NONE || b == RP_NONE)
        return a == RP_NONE ? b : a;
    return rp_graph_apply(graph, RP_OP_MULTIPLY, a, b, RP_NODE_NONE);
}

/* "x if y != 0 else constant" only keeps a zero divisor out, which pooling does anyway. */
static bool is_zero_guard(const rp_graph *graph, rp_node select)
{
    const rp_node *test = &graph->nodes.at[select.args[0]];
    const rp_node *against = &graph->nodes.at[test->args[1]];
    return graph->nodes.at[select.args[2]].op == RP_OP_CONSTANT && test->op == RP_OP_UNEQUAL &&
           against->op == RP_OP_CONSTANT && (against->value == 0 || isnan(against->value));
}

static quotient split(rp_graph *graph, uint32_t number)
{
    rp_node node = graph->nodes.at[number];
    quotient whole = {number, RP_NONE};
    if (node.op == RP_OP_SELECT && is_zero_guard(graph, node))
        return split(graph, node.args[1]);
    if (!node.is_vector ||
        (node.op != RP_OP_MULTIPLY && node.op != RP_OP_DIVIDE && node.op != RP_OP_RATIO))
        return whole;
    quotient left = split(graph, node.args[0]), right = {node.args[1], RP_NONE};
    if (node.op != RP_OP_MULTIPLY && graph->nodes.at[right.top].is_vector)
        return (quotient){left.top, product(graph, left.bottom, right.top)};
    if (node.op == RP_OP_MULTIPLY)
        right = split(graph, right.top);
    if (left.bottom == RP_NONE && right.bottom == RP_NONE)
        return whole;
    return (quotient){rp_graph_apply(graph, node.op, left.top, right.top, node.args[2]),
                      product(graph, left.bottom, right.bottom)};
}

uint32_t rp_graph_pooled(rp_graph *graph, uint32_t vector)
{
    quotient parts = graph->failed ? (quotient){0, RP_NONE} : split(graph, vector);
    if (parts.bottom == RP_NONE)
        return rp_graph_aggregate(graph, RP_OP_MEAN, vector, 0);
    return intern_node(graph,
                       (rp_node){.op = RP_OP_POOLED, .args = {vector, parts.top, parts.bottom}});
}

void rp_graph_spread(const rp_graph *graph, const uint8_t *by_input, uint8_t *by_node)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const rp_node *node = &graph->nodes.at[i];
        by_node[i] = node->op == RP_OP_INPUT ? by_input[(size_t)node->value] : 0;
        for (size_t arg = 0; node->op > RP_OP_INPUT && arg < 3; arg++)
            by_node[i] |= by_node[node->args[arg]];
        if (node->op == RP_OP_FIRST)
            by_node[i] = by_node[node->args[0]] & by_node[node->args[1]];
    }
}
