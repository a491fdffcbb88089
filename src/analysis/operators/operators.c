/*
 * Once placement.c has found the operators' calls, each gets its shape, whose formulas are
 * evaluated once however often it was called.
 */
#include "analysis/operators/operators.h"

#include "analysis/operators/builder.h"
#include "analysis/operators/long_lists.h"

#include <math.h>
#include <stdlib.h>

static void builder_deinit(rp_work_builder *b)
{
    rp_operator_rules_deinit(&b->rules);
    rp_cost_model_deinit(&b->model);
    for (size_t i = 0; i < RP_TRACES; i++)
        rp_host_scopes_deinit(&b->scopes[i]);
    rp_groups_deinit(&b->replays);
    free(b->site_of);
    free(b->facts.at);
    free(b->sources.at);
    free(b->list_elements);
    rp_intern_deinit(&b->shape_keys);
    rp_intern_deinit(&b->quick_keys);
    free(b->shape_of_quick_key.at);
    rp_buf_deinit(&b->text);
}

void rp_work_analysis_deinit(rp_work_analysis *work)
{
    free(work->kernel_kinds);
    rp_packed_deinit(&work->site_of);
    free(work->sites.at);
    free(work->calls.at);
    free(work->shapes.at);
    free(work->peaks.at);
    rp_intern_deinit(&work->names);
    rp_intern_deinit(&work->paths);
    rp_arena_deinit(&work->arena);
}

/* The operator decides, unless the kernel is a collective or the optimizer's arithmetic. */
static rp_category category_of(const rp_launch_site *site, rp_kernel_kind kernel)
{
    rp_category category = site->category && kernel.category != RP_CATEGORY_COMMUNICATION
                               ? site->category
                               : kernel.category;
    bool is_arithmetic = category == RP_CATEGORY_ELEMENTWISE || category == RP_CATEGORY_REDUCTION ||
                         category == RP_CATEGORY_OTHER;
    return site->phase == RP_PHASE_OPTIMIZER && is_arithmetic ? RP_CATEGORY_OPTIMIZER : category;
}

__attribute__((always_inline)) static inline rp_work describe_work(const rp_work_analysis *work,
                                                                   uint32_t slice, uint32_t step)
{
    const rp_launch_site *site = rp_site_at(work, rp_site_number(work, slice));
    rp_kernel_kind kernel = rp_kind_of_work(work, slice);
    rp_work w = {category_of(site, kernel), kernel.precision, site->phase, step, .site = site};
    if (site->call != RP_NONE) {
        w.call = &work->calls.at[site->call];
        w.shape = &work->shapes.at[w.call->shape];
        w.precision = w.shape->dims && w.shape->precision ? w.shape->precision : w.precision;
    }
    w.phase = !w.phase && w.category == RP_CATEGORY_OPTIMIZER ? RP_PHASE_OPTIMIZER : w.phase;
    return w;
}

rp_work rp_work_in_any_step(const rp_work_analysis *work, uint32_t slice)
{
    return describe_work(work, slice, RP_NONE);
}

rp_work rp_work_of(const rp_work_analysis *work, uint32_t slice)
{
    const rp_span *span = rp_slice_span(work->capture, slice);
    return describe_work(work, slice, rp_step_of(work->steps, work->capture, span));
}

/* A product counts once, at the innermost operator that has a formula for it. */
static void find_wrappers(rp_work_builder *b)
{
    enum { FURTHEST = 8 };
    RP_EACH (source, &b->sources) {
        const rp_host_scope *all = b->scopes[source->trace].list.at, *inner = &all[source->scope];
        rp_category category = b->facts.at[rp_operator_name(b, inner)].category;
        uint32_t outer = rp_uses_matrix_cores(category) ? inner->outer : RP_NONE;
        for (int i = 0; i < FURTHEST && outer != RP_NONE; i++, outer = all[outer].outer)
            if (all[outer].call != RP_NONE &&
                b->facts.at[rp_operator_name(b, &all[outer])].category == category)
                b->sources.at[all[outer].call].is_wrapper = true;
    }
    RP_EACH (source, &b->sources) { /* That marked only the last replay of a captured operator. */
        uint32_t last = b->scopes[source->trace].list.at[source->scope].call;
        source->is_wrapper = b->sources.at[last].is_wrapper;
    }
}

static rp_error *find_peaks(rp_work_builder *b, int64_t device, uint32_t *place)
{
    rp_work_analysis *work = b->work;
    for (*place = 0; *place < work->peaks.count; ++*place)
        if (work->peaks.at[*place].device == device)
            return NULL;
    RP_NEED(rp_vec_push(&work->peaks, (rp_peaks){0}));
    return rp_peaks_of(&b->rules, work->capture, device, b->options, &work->arena,
                       rp_vec_last(&work->peaks));
}

/* A matrix product with no FLOPs, or with no peak for its type, may be bound by what is missing. */
static void place_on_roofline(const rp_peaks *peaks, rp_operator_shape *shape)
{
    double compute_ns =
        1e9 * shape->flops / rp_peak_flops(peaks, shape->category, shape->precision);
    double memory_ns = 1e9 * shape->bytes / peaks->bytes_per_s;
    bool needs_compute = rp_uses_matrix_cores(shape->category);
    if (shape->is_partial || isnan(needs_compute ? compute_ns : memory_ns))
        return;
    shape->is_compute_bound = !isnan(compute_ns) && !(memory_ns > compute_ns);
    shape->peak_ns = fmax(compute_ns, memory_ns);
    shape->realistic_ns = fmax(
        fmax(compute_ns / peaks->compute_share, memory_ns / peaks->memory_share), peaks->launch_ns);
}

/* All that a shape depends on beside its arguments. It has no padding. */
typedef struct {
    int64_t device;
    double outputs, list_elements;
    uint32_t name;
    rp_kernel_kind kernel; /* With the category of the call. */
    uint8_t marks;
} shape_key;

enum { IS_WRAPPER = 1, LEAVES_THE_GPU = 2 };

static const char *keep(rp_arena *arena, rp_str text, bool *failed)
{
    const char *copy = text.size ? rp_arena_copy(arena, text.at, text.size) : NULL;
    *failed |= text.size && !copy;
    return copy;
}

static rp_error *add_shape(rp_work_builder *b, const shape_key *key, rp_argument_lists lists,
                           const rp_operator_call *call)
{
    uint32_t slice = call->work;
    rp_work_analysis *work = b->work;
    const rp_capture *t = work->capture;
    bool failed = false;
    rp_operator_shape shape = {key->name,
                               keep(&work->arena, lists.dims, &failed),
                               keep(&work->arena, lists.types, &failed),
                               .category = key->kernel.category,
                               .precision = key->kernel.precision,
                               .kernel = rp_work_is_kernel(t, slice)
                                             ? rp_span_shape(t, rp_slice_span(t, slice))->kernel
                                             : RP_NONE,
                               .first_id = call->id,
                               .peak_ns = NAN,
                               .realistic_ns = NAN};
    RP_NEED(!failed && rp_parse_arguments(lists, key->kernel, &b->model.arguments));
    RP_EACH (list, &b->model.arguments)
        if (list->kind == RP_TENSOR_LIST && isnan(list->elements) && key->list_elements > 0)
            list->elements = list->stored = key->list_elements;
    RP_TRY(rp_cost_of(&b->model, key->marks & IS_WRAPPER ? NULL : b->facts.at[key->name].entry,
                      key->outputs, &work->arena, &shape));
    RP_TRY(find_peaks(b, key->device, &shape.peaks));
    if (!(key->marks & LEAVES_THE_GPU))
        place_on_roofline(&work->peaks.at[shape.peaks], &shape);
    RP_NEED(rp_vec_push(&work->shapes, shape));
    return NULL;
}

static rp_error *find_shape(rp_work_builder *b, const shape_key *key, rp_argument_lists lists,
                            rp_operator_call *call)
{
    rp_str parts[] = {lists.dims, lists.types, lists.strides, lists.values};
    b->text.size = 0;
    rp_buf_add(&b->text, (const char *)key, sizeof *key);
    for (size_t i = 0; i < RP_COUNT(parts); i++) {
        rp_buf_add(&b->text, parts[i].at, parts[i].size);
        rp_buf_char(&b->text, '\0');
    }
    RP_NEED(!b->text.failed &&
            (call->shape = rp_intern_add(&b->shape_keys, b->text.at, b->text.size)) != RP_NONE);
    return call->shape < b->work->shapes.count ? NULL : add_shape(b, key, lists, call);
}

/* Traces with no values of arguments lack strides, but a result is as large as its gradient. */
static rp_error *count_outputs(rp_work_builder *b, const rp_capture *t, const rp_host_scope *scope,
                               double *outputs)
{
    rp_argument_list *gradients = &b->model.arguments;
    *outputs = NAN;
    if (scope->node == RP_NONE || rp_argument_lists_of(t, scope->slice).values.size)
        return NULL;
    RP_NEED(
        rp_parse_arguments(rp_argument_lists_of(t, scope->node), (rp_kernel_kind){0}, gradients));
    *outputs = gradients->count ? gradients->at->elements : NAN;
    return NULL;
}

static rp_error *describe_call(rp_work_builder *b, const rp_call_source *source,
                               const rp_operator_call *call, shape_key *key)
{
    const rp_capture *t = b->work->capture;
    const rp_host_scopes *scopes = &b->scopes[source->trace];
    const rp_host_scope *scope = &scopes->list.at[source->scope];
    const rp_span *span = rp_slice_span(t, call->work);
    rp_copy_kind route = rp_work_is_kernel(t, call->work) ? RP_D2D : rp_span_route(t, span)->kind;
    *key = (shape_key){rp_span_place(t, span)->device,
                       NAN,
                       b->list_elements ? b->list_elements[call - b->work->calls.at] : 0,
                       rp_operator_name(b, scope),
                       rp_kind_of_work(b->work, call->work),
                       (uint8_t)((source->is_wrapper ? IS_WRAPPER : 0) |
                                 (route == RP_D2D || route == RP_FILL ? 0 : LEAVES_THE_GPU))};
    key->kernel.category =
        (uint8_t)category_of(rp_site_at(b->work, b->site_of[call->work]), key->kernel);
    return b->facts.at[key->name].needs_outputs
               ? count_outputs(b, scopes->autograd.capture, scope, &key->outputs)
               : NULL;
}

static rp_error *shape_call(rp_work_builder *b, const rp_call_source *source,
                            rp_operator_call *call)
{
    const rp_host_scopes *scopes = &b->scopes[source->trace];
    const rp_capture *t = scopes->autograd.capture;
    const rp_host_scope *scope = &scopes->list.at[source->scope];
    if (b->facts.at[rp_operator_name(b, scope)].takes_parent_args && scope->outer != RP_NONE)
        scope = &scopes->list.at[scope->outer];
    struct {
        shape_key key;
        uint32_t set, trace;
    } quick = {.set = rp_slice_args(t, scope->slice), source->trace};
    RP_TRY(describe_call(b, source, call, &quick.key));
    if (quick.set == RP_NONE)
        return find_shape(b, &quick.key, rp_argument_lists_of(t, scope->slice), call);
    uint32_t number = rp_intern_add(&b->quick_keys, &quick, sizeof quick);
    RP_NEED(number != RP_NONE);
    if (number == b->shape_of_quick_key.count) {
        RP_TRY(find_shape(b, &quick.key, rp_argument_lists_of(t, scope->slice), call));
        RP_NEED(rp_vec_push(&b->shape_of_quick_key, call->shape));
    }
    call->shape = b->shape_of_quick_key.at[number];
    return NULL;
}

static rp_error *find_operators(rp_work_builder *b)
{
    rp_work_analysis *work = b->work;
    RP_TRY(rp_check_entries(&b->model, false));
    RP_NEED(b->site_of = rp_indexes_new(work->capture->first_slice[RP_SYNCS]));
    RP_TRY(rp_host_scopes_init(&b->scopes[RP_OWN_TRACE], work->capture));
    RP_TRY(rp_place_work(b));
    RP_NEED(rp_packed_from(&work->site_of, b->site_of, work->capture->first_slice[RP_SYNCS], 0));
    find_wrappers(b);
    RP_TRY(rp_size_long_lists(work, b->options->graph_capture, &b->list_elements));
    RP_EACH (call, &work->calls) {
        RP_TRY(shape_call(b, &b->sources.at[call - work->calls.at], call));
        call->id = call->id == RP_NONE ? work->shapes.at[call->shape].first_id : call->id;
    }
    return NULL;
}

rp_error *rp_work_analysis_init(rp_work_analysis *work, const rp_window *window,
                                const rp_steps *steps, const rp_options *options)
{
    RP_AUTO(builder_deinit) rp_work_builder b = {work, window, .options = options};
    const rp_capture *t = work->capture = window->capture;
    bool has_scopes =
        t->tracks[RP_RANGES].count || t->tracks[RP_FUNCTIONS].count || options->graph_capture;
    work->steps = steps;
    b.model.rules = &b.rules;
    for (size_t i = 0; i < RP_TRACES; i++)
        b.scopes[i] = (rp_host_scopes){work, .rules = &b.rules};
    RP_TRY(rp_operator_rules_init(&b.rules, options->catalog,
                                  has_scopes || options->peaks.count ? RP_ALL_RULES
                                                                     : RP_RULES_OF_NAMES));
    RP_TRY(rp_check_peak_options(&b.rules, options));
    RP_TRY(options->catalog && has_scopes ? rp_check_data_sheets(&b.rules) : NULL);
    RP_NEED(work->kernel_kinds =
                rp_array_new(rp_intern_count(&t->kernels), sizeof(rp_kernel_kind)));
    for (size_t i = 0; i < rp_intern_count(&t->kernels); i++)
        work->kernel_kinds[i] = rp_kind_of_name(&b.rules, rp_intern_text(&t->kernels, i), &b.text);
    RP_NEED(!b.text.failed);
    return has_scopes ? find_operators(&b) : NULL;
}
