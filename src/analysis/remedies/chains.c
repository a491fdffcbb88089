/* The remedies that make one kernel of several that follow each other in a stream. */
#include "analysis/remedies/pass.h"

#include <stdlib.h>

static double recorded_ns(const rp_run_node *node)
{
    return (double)(node->end_ns - node->start_ns);
}

/* Whether the work is bound by the memory that it passes over, which fusing saves. */
static bool only_streams(const rp_run_survey *survey, uint32_t id)
{
    const rp_run_node *node = RP_NODE(survey->graph, id);
    rp_category category = survey->facts[id].category;
    if (node->kind == RP_NODE_COPY) {
        uint32_t kind =
            rp_span_route(survey->capture, rp_slice_span(survey->capture, node->slice))->kind;
        return category == RP_CATEGORY_COPY && (kind == RP_D2D || kind == RP_FILL);
    }
    return node->kind == RP_NODE_KERNEL && category != RP_CATEGORY_OTHER &&
           category != RP_CATEGORY_EMBEDDING && category != RP_CATEGORY_COMMUNICATION &&
           !rp_uses_matrix_cores(category);
}

/* The work before it in its stream, unless the host waited for the GPU between their launches. */
static uint32_t joined_before(const rp_run_graph *g, uint32_t id)
{
    const rp_run_node *node = RP_NODE(g, id);
    if (node->before == RP_NONE || node->issuer == RP_NONE ||
        node->issuer == RP_NODE(g, node->before)->issuer)
        return node->before;
    rp_node_kind kind = RP_NODE(g, node->issuer)->kind;
    return kind == RP_NODE_SYNC || kind == RP_NODE_BLOCKING_COPY ? RP_NONE : node->before;
}

/* The work joins a neighbour: it needs no launch, and a share of its time is left. */
static void absorb(rp_remedy_pass *p, uint32_t id, double left, double host_left)
{
    rp_host_gap launch = rp_host_gap_before(p->survey, id);
    rp_scale_work(p->scenario, id, left);
    rp_edit_node(p->scenario, id, RP_NO_GAP | RP_NO_LATENCY);
    if (launch.to_ns - launch.from_ns < 2 * (int64_t)RP_SHORT_GAP_NS)
        rp_scale_unmarked(p, launch, host_left);
}

static void note_work(rp_remedy_pass *p, uint32_t id)
{
    const rp_run_node *node = RP_NODE(p->graph, id);
    double ns = rp_steady_ns(p->survey, node->start_ns, node->end_ns);
    p->notes.ns += ns;
    p->count += ns > 0;
    rp_blame_work(p, id, ns);
}

/* A layer with weights is no product of queries and keys. */
static bool may_be_attention(const rp_remedy_pass *p, uint32_t id, const rp_yaml *layers)
{
    const rp_work_analysis *work = &p->survey->analysis->work;
    const rp_operator_shape *shape = rp_work_in_any_step(work, RP_NODE(p->graph, id)->slice).shape;
    return !shape || !rp_fits_patterns(layers, rp_work_text(work, shape->name));
}

/* The product before `last`, if only a softmax and its like lie between them; else RP_NONE. */
static uint32_t find_scores(const rp_run_survey *survey, uint32_t last, double *between_ns)
{
    enum { MOST_KERNELS = 24 };
    bool has_softmax = false, has_exponential = false, has_sum = false;
    uint32_t id = joined_before(survey->graph, last);
    for (int i = 0; id != RP_NONE && i < MOST_KERNELS; i++, id = joined_before(survey->graph, id)) {
        rp_node_facts facts = survey->facts[id];
        if (facts.category == RP_CATEGORY_GEMM &&
            RP_NODE(survey->graph, id)->kind == RP_NODE_KERNEL)
            return has_softmax || (has_exponential && has_sum) ? id : RP_NONE;
        if (facts.traits & RP_IS_NO_ATTENTION || facts.category == RP_CATEGORY_NORMALISATION ||
            (!only_streams(survey, id) && facts.category != RP_CATEGORY_GEMM))
            break;
        has_softmax |= facts.category == RP_CATEGORY_SOFTMAX;
        has_exponential |= (facts.traits & RP_IS_EXPONENTIAL) != 0;
        has_sum |= facts.category == RP_CATEGORY_REDUCTION;
        *between_ns += recorded_ns(RP_NODE(survey->graph, id));
    }
    return RP_NONE;
}

/* Unfused attention is a product, a softmax and a product, in the backward pass too. */
void rp_fix_attention(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;

    const rp_yaml *layers = rp_remedy_patterns(survey->settings, p->name, "layers");
    double products_left = rp_constant(p, "products_left"), least = rp_constant(p, "least_between");
    double host_left = rp_constant(p, "host_left"), scores_ns = 0, found = 0;
    if (rp_is_negligible(p, rp_category_ns(survey, RP_CATEGORY_GEMM)))
        return;
    for (uint32_t last = 0; last < p->graph->nodes.count; last++) {
        double between_ns = 0;
        if (RP_NODE(p->graph, last)->kind != RP_NODE_KERNEL ||
            survey->facts[last].category != RP_CATEGORY_GEMM)
            continue;
        uint32_t first = find_scores(survey, last, &between_ns);
        if (first == RP_NONE ||
            between_ns < least * (recorded_ns(RP_NODE(p->graph, first)) +
                                  recorded_ns(RP_NODE(p->graph, last))) ||
            !may_be_attention(p, first, layers) || !may_be_attention(p, last, layers))
            continue;
        rp_scale_work(p->scenario, first, products_left);
        absorb(p, last, products_left, host_left);
        for (uint32_t id = RP_NODE(p->graph, last)->before; id != first;
             id = RP_NODE(p->graph, id)->before) {
            absorb(p, id, 0, host_left);
            note_work(p, id);
        }
        found += rp_is_steady(survey, RP_NODE(p->graph, last));
        scores_ns += rp_steady_ns(survey, RP_NODE(p->graph, first)->start_ns,
                                  RP_NODE(p->graph, first)->end_ns) +
                     rp_steady_ns(survey, RP_NODE(p->graph, last)->start_ns,
                                  RP_NODE(p->graph, last)->end_ns);
    }
    rp_note_figure(p, "Attentions", rp_per_step(survey, found));
    rp_note_figure(p, "Product_Time", rp_per_step(survey, scores_ns));
}

/* A library converts each convolution's tensors to the layout of its fast kernels, and back. */
void rp_fix_layout(rp_remedy_pass *p)
{
    double left = rp_constant(p, "left");
    if (rp_is_negligible(p, rp_category_ns(p->survey, RP_CATEGORY_CONVOLUTION)))
        return;
    for (uint32_t id = 0; id < p->graph->nodes.count; id++)
        if (p->survey->facts[id].traits & RP_CHANGES_LAYOUT) {
            absorb(p, id, left, 1);
            note_work(p, id);
        }
    rp_note_figure(p, "Is_Amd", rp_is_architecture(p, "amd"));
}

/* Only a framework's own operators can be handed to its compiler. */
static bool can_fuse(const rp_run_survey *survey, uint32_t id)
{
    rp_node_facts facts = survey->facts[id];
    return only_streams(survey, id) && !(facts.traits & RP_IS_FUSED) &&
           (facts.traits & RP_IS_EAGER ||
            rp_work_in_any_step(&survey->analysis->work, RP_NODE(survey->graph, id)->slice).call);
}

/* The longest kernel of a chain stays, as the fused one must still pass over its data once. */
void rp_fix_fusion(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;
    const rp_run_graph *g = p->graph;
    if (!survey->is_framework)
        return;
    RP_AUTO(rp_free_at) bool *is_done = rp_array_new(g->nodes.count, sizeof *is_done);
    double left = rp_constant(p, "left"), longest_left = rp_constant(p, "longest_left");
    double host_left = rp_constant(p, "host_left"), chains = 0, optimizer_kernels = 0;
    bool has_fused_optimizer = false;
    p->failed |= !is_done;
    for (uint32_t last = (uint32_t)g->nodes.count; is_done && last--;) {
        has_fused_optimizer |= survey->facts[last].category == RP_CATEGORY_OPTIMIZER &&
                               survey->facts[last].traits & RP_IS_FUSED;
        if (is_done[last] || !can_fuse(survey, last))
            continue;
        uint32_t longest = last, end = last, length = 0;
        for (; end != RP_NONE && can_fuse(survey, end); end = joined_before(g, end), length++)
            if (recorded_ns(RP_NODE(g, end)) >= recorded_ns(RP_NODE(g, longest)))
                longest = end;
        if (longest_left != 1)
            rp_scale_work(p->scenario, longest, longest_left);
        for (uint32_t id = last; length > 1 && id != end; id = joined_before(g, id)) {
            is_done[id] = true;
            note_work(p, id);
            optimizer_kernels += survey->facts[id].category == RP_CATEGORY_OPTIMIZER &&
                                 rp_is_steady(survey, RP_NODE(g, id));
            if (id != longest)
                absorb(p, id, left, host_left);
        }
        chains += length > 1 && rp_is_steady(survey, RP_NODE(g, last));
    }
    rp_note_figure(p, "Chains", rp_per_step(survey, chains));
    rp_note_figure(p, "Optimizer_Kernels",
                   has_fused_optimizer ? 0 : rp_per_step(survey, optimizer_kernels));
}
