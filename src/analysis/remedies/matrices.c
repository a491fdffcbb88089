/* The remedies that make matrix products, convolutions and attention themselves faster. */
#include "analysis/remedies/pass.h"

#include <stdlib.h>

static bool is_wide(rp_precision precision)
{
    return precision == RP_PRECISION_FP32 || precision == RP_PRECISION_TF32;
}

/* How many times faster the GPU multiplies in 16 bits. */
static double speed_up(const rp_remedy_pass *p, rp_precision precision)
{
    const double *flops = p->survey->peaks.flops;
    double ratio = fmax(flops[RP_PRECISION_FP16], flops[RP_PRECISION_BF16]) / flops[precision];
    if (precision == RP_PRECISION_TF32)
        return ratio >= 1 && isfinite(ratio) ? ratio : rp_constant(p, "over_tf32");
    return ratio >= 1 && isfinite(ratio) ? fmax(ratio, rp_constant(p, "least_over_fp32"))
                                         : rp_constant(p, "over_fp32");
}

/* No kernel gets shorter than a launch, and so tiny ones gain nothing. */
static void scale_down_to(rp_remedy_pass *p, uint32_t id, double factor, double least_ns)
{
    rp_scale_work(p->scenario, id,
                  fmin(fmax(factor, least_ns / (double)rp_work_ns(p->scenario, id)), 1));
}

void rp_fix_precision(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;
    double fp32_ns = 0, tf32_ns = 0, matrix_ns = 0, fixed[RP_CATEGORIES] = {0};
    for (rp_category category = 0; category < RP_CATEGORIES; category++) {
        if (!rp_uses_matrix_cores(category))
            continue;
        fp32_ns += survey->work_ns[category][RP_PRECISION_FP32];
        tf32_ns += survey->work_ns[category][RP_PRECISION_TF32];
        matrix_ns += rp_category_ns(survey, category);
        fixed[category] = rp_constant(p, rp_category_names[category]);
    }
    if (rp_is_negligible(p, fp32_ns + tf32_ns) || rp_is_architecture(p, "no_matrix_cores"))
        return;
    double over_fp32 = speed_up(p, RP_PRECISION_FP32), over_tf32 = speed_up(p, RP_PRECISION_TF32);
    double least_ns = rp_constant(p, "least_ns");
    double others = 2 * (fp32_ns + tf32_ns) > matrix_ns ? rp_constant(p, "others_left") : 1;
    for (uint32_t id = 0; id < p->graph->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(p->graph, id);
        rp_node_facts facts = survey->facts[id];
        if (node->kind != RP_NODE_KERNEL || facts.category == RP_CATEGORY_OPTIMIZER ||
            (facts.category == RP_CATEGORY_OTHER && !(facts.traits & RP_CHANGES_LAYOUT)))
            continue;
        if (!rp_uses_matrix_cores(facts.category)) {
            if (is_wide(facts.precision) || facts.precision == RP_PRECISION_UNKNOWN)
                scale_down_to(p, id, others, least_ns);
        } else if (is_wide(facts.precision)) {
            double ratio = facts.precision == RP_PRECISION_TF32 ? over_tf32 : over_fp32;
            double ns = rp_steady_ns(survey, node->start_ns, node->end_ns);
            scale_down_to(p, id, fixed[facts.category] + (1 - fixed[facts.category]) / ratio,
                          least_ns);
            p->notes.ns += ns;
            p->count += ns > 0;
            rp_blame_work(p, id, ns);
        }
    }
    rp_note_figure(p, "Fp32_Time", rp_per_step(survey, fp32_ns));
    rp_note_figure(p, "Tf32_Time", rp_per_step(survey, tf32_ns));
    rp_note_figure(p, "Half_Over_Fp32",
                   survey->peaks.flops[RP_PRECISION_FP16] / survey->peaks.flops[RP_PRECISION_FP32]);
    rp_note_figure(p, "Tf32_Over_Fp32",
                   survey->peaks.flops[RP_PRECISION_TF32] / survey->peaks.flops[RP_PRECISION_FP32]);
    rp_note_figure(p, "Has_Bf16",
                   survey->peaks.model ? (double)(survey->peaks.flops[RP_PRECISION_BF16] > 0)
                                       : NAN);
}

/* The size, of N and K, whose rows do not fill whole vector loads; or NULL. */
static const rp_named_size *unaligned_size(const rp_operator_shape *shape, double alignment_bytes)
{
    double item_bytes = shape->precision <= RP_PRECISION_TF32   ? 4
                        : shape->precision <= RP_PRECISION_BF16 ? 2
                                                                : 1;
    const rp_named_size *found = NULL;
    for (const rp_named_size *size = shape->sizes;
         size < shape->sizes + RP_MOST_SIZES && size->name; size++)
        if ((rp_equal(size->name, "N") || rp_equal(size->name, "K")) &&
            size->value * item_bytes > alignment_bytes &&
            fmod(size->value * item_bytes, alignment_bytes) > 0)
            found = size;
    return found;
}

typedef struct {
    double excess_ns, ns, calls;
    uint32_t node; /* One of its kernels. */
    bool is_unaligned;
} slow_shape;

static void describe_shape(rp_remedy_pass *p, const slow_shape *slow)
{
    rp_run_survey *survey = p->survey;
    const rp_run_node *node = RP_NODE(p->graph, slow->node);
    const rp_operator_shape *shape =
        rp_work_in_any_step(&survey->analysis->work, node->slice).shape;
    const rp_named_size *size = unaligned_size(shape, rp_constant(p, "alignment_bytes"));
    p->notes.culprit = rp_arena_printf(
        &survey->arena, "%s (%s, %s)", rp_work_text(&survey->analysis->work, shape->name),
        shape->label ? shape->label : "no sizes",
        shape->precision ? rp_precision_names[shape->precision] : "unknown type");
    p->notes.detail =
        size ? rp_arena_printf(&survey->arena, "%s=%.0f", size->name, size->value) : NULL;
    p->failed |= !p->notes.culprit || (size && !p->notes.detail);
    p->notes.proof =
        rp_proof_of(survey->capture, rp_owner_of(survey, slow->node), node->start_ns, node->end_ns);
    rp_note_figure(p, "Culprit_Time", rp_per_step(survey, slow->ns));
    rp_note_figure(p, "Culprit_Peak_Pct", 100 * shape->peak_ns * slow->calls / slow->ns);
    rp_note_figure(p, "Is_Unaligned", slow->is_unaligned);
    p->culprits.count = 0;
}

/* With no shapes, only a kernel's name tells that it is the variant for unaligned rows. */
void rp_fix_slow_gemm(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;
    const rp_work_analysis *work = &survey->analysis->work;
    if (rp_is_negligible(p, rp_category_ns(survey, RP_CATEGORY_GEMM)))
        return;
    RP_AUTO(rp_free_at) slow_shape *shapes = rp_array_new(work->shapes.count, sizeof *shapes);
    double slow_over = rp_constant(p, "slow_over"), least_ns = rp_constant(p, "least_ns");
    double padded = rp_constant(p, "padding_gains"), tuned = rp_constant(p, "tuning_gains");
    double by_name = rp_constant(p, "unaligned_left"), bytes = rp_constant(p, "alignment_bytes");
    const slow_shape *worst = NULL;
    p->failed |= !shapes;
    for (uint32_t id = 0; shapes && id < p->graph->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(p->graph, id);
        if (node->kind != RP_NODE_KERNEL || survey->facts[id].category != RP_CATEGORY_GEMM ||
            (double)(node->end_ns - node->start_ns) < least_ns)
            continue;
        rp_work w = rp_work_in_any_step(work, node->slice);
        double ns = rp_steady_ns(survey, node->start_ns, node->end_ns);
        double needed = w.call ? w.shape->realistic_ns / (double)w.call->gpu_ns : NAN;
        bool is_unaligned = survey->facts[id].traits & RP_IS_UNALIGNED ||
                            (w.call && unaligned_size(w.shape, bytes));
        if (isnan(needed) ? !(survey->facts[id].traits & RP_IS_UNALIGNED) : needed * slow_over > 1)
            continue;
        double left = isnan(needed) ? by_name : 1 - (1 - needed) * (is_unaligned ? padded : tuned);
        rp_scale_work(p->scenario, id, left);
        p->notes.ns += ns;
        p->count += ns > 0;
        if (!w.call || isnan(needed)) {
            rp_blame_work(p, id, ns);
        } else if (ns > 0) {
            slow_shape *slow = &shapes[w.call->shape];
            *slow = (slow_shape){slow->excess_ns + ns * (1 - left), slow->ns + ns,
                                 slow->calls + ns / (double)w.call->gpu_ns, id, is_unaligned};
            worst = !worst || slow->excess_ns > worst->excess_ns ? slow : worst;
        }
    }
    if (worst && p->takes_notes)
        describe_shape(p, worst);
    else
        rp_note_figure(p, "Is_Unaligned", 1);
}
