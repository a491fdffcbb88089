/* The GPU time of a step, and of each category, operator and shape, for a run's summary. */
#include "analysis/timeline/results.h"

static void add_operators(const rp_timeline_analysis *s, rp_summary *summary)
{
    const rp_work_totals *totals = &s->work_totals;
    int64_t rest_ns = totals->window.gpu_ns;
    RP_EACH (row, &totals->operators) {
        rest_ns -= rp_clamp(row->own_ns, 0, rest_ns);
        if (row->calls)
            rp_summary_add(summary,
                           (rp_item){RP_ITEM_GPU_OPERATOR, rp_work_text(&s->work, row->name),
                                     .count = (double)row->calls, (double)row->own_ns});
    }
    if (totals->operators.count && rest_ns)
        rp_summary_add(
            summary, (rp_item){RP_ITEM_GPU_OPERATOR, "no operator", .count = NAN, (double)rest_ns});
}

/* Shapes that differ only in strides or in flags are one, as those change between releases. */
static rp_error *add_shapes(const rp_timeline_analysis *s, rp_summary *summary)
{
    RP_AUTO(rp_map_deinit) RP_MAP(rp_item) items = {0};
    RP_AUTO(rp_buf_deinit) rp_buf key = {0};
    RP_EACH (shape, &s->work.shapes) {
        const rp_shape_total *total = &s->work_totals.shapes[shape - s->work.shapes.at];
        if (!total->calls || !shape->dims)
            continue;
        key.size = 0;
        rp_buf_put(&key, shape->label ? shape->label : shape->dims);
        if (shape->precision)
            rp_buf_printf(&key, " %s", rp_precision_names[shape->precision]);
        const char *id = rp_summary_keep(summary, rp_buf_text(&key));
        const char *texts[] = {rp_work_text(&s->work, shape->name), id}; /* Both are interned. */
        rp_item *item = rp_map_add(&items, RP_KEY(texts),
                                   (rp_item){RP_ITEM_OPERATOR_SHAPE, texts[0], .id = id});
        RP_NEED(item && !key.failed);
        item->count += (double)total->calls;
        item->value += (double)total->gpu_ns;
    }
    RP_EACH (item, &items)
        rp_summary_add(summary, *item);
    return NULL;
}

/*
 * How many of PyTorch's steps a trace has is the choice of whoever recorded it. A range or a
 * sequence may be a solver's, whose number of iterations is a part of its speed.
 */
static bool is_a_sample_of_steps(const rp_timeline_analysis *s, const double *figures)
{
    static const double least_share = 0.9;
    const rp_steps *steps = &s->steps;
    double inside_ns = 0;
    RP_EACH (step, &steps->list)
        inside_ns += (double)step->kernel_ns;
    return (steps->source == RP_STEPS_BY_PROFILER ||
            (steps->source == RP_STEPS_BY_OPTIMIZER && steps->list.count > 1)) &&
           !s->options->to_ns && !s->options->domain && !s->options->operators && inside_ns > 0 &&
           inside_ns >=
               least_share * (figures[RP_KERNEL_NS] - (double)s->work_totals.unlaunched_ns);
}

static void add_steps(const rp_timeline_analysis *s, double *figures)
{
    const rp_steps *steps = &s->steps;
    double kernel_ns = 0, hot = (double)steps->hot.count;
    if (!is_a_sample_of_steps(s, figures))
        return;
    for (size_t i = steps->cold.count; i < steps->list.count; i++)
        kernel_ns += (double)steps->list.at[i].kernel_ns;
    figures[RP_STEP_COUNT] = (double)steps->list.count;
    figures[RP_STEP_NS] = round(rp_hot_duration_ns(steps) / hot);
    figures[RP_STEP_KERNEL_NS] = round(kernel_ns / hot);
    figures[RP_STEP_WORK_NS] = round((double)s->work_totals.hot.gpu_ns / hot);
}

rp_error *rp_summarise_work(rp_timeline_analysis *s, rp_summary *summary)
{
    const rp_time_total *all = &s->work_totals.window;
    RP_TRY(rp_timeline_compute(s, RP_RESULT_WORK_TOTALS));
    for (rp_category c = 0; c < RP_CATEGORIES; c++)
        if (all->launches[c])
            rp_summary_add(summary, (rp_item){RP_ITEM_CATEGORY, rp_category_names[c],
                                              .count = (double)all->launches[c],
                                              (double)all->category_ns[c]});
    add_steps(s, summary->figures);
    add_operators(s, summary);
    RP_TRY(add_shapes(s, summary));
    RP_NEED(!summary->failed);
    return NULL;
}
