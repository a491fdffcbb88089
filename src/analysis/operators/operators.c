/*
 * First each piece of GPU work gets its site and its operator's call. Then each call gets its
 * shape, whose formulas are evaluated once however often it was called.
 */
#include "analysis/operators/operators.h"

#include "analysis/operators/cost.h"
#include "analysis/operators/long_lists.h"
#include "analysis/operators/replays.h"
#include "analysis/operators/twins.h"

#include <math.h>
#include <stdlib.h>

/* This stands in `site_of` for work that will get the site of its twin. */
static const uint32_t awaits_twin = RP_NONE - 1;

/* What the catalog says of an operator's name. */
typedef struct {
    const rp_yaml *entry;
    uint8_t category, guessed_category; /* The second is from the words of a name with no entry. */
    bool is_known, takes_parent_args, needs_outputs;
} operator_facts;

/* What is needed of a call until it has its shape. */
typedef struct {
    uint32_t scope;
    uint8_t trace;
    bool is_wrapper; /* An operator inside it does the work that both describe. */
} call_source;

typedef struct {
    rp_work_analysis *work;
    const rp_window *window;
    const rp_options *options;
    rp_operator_rules rules;
    rp_cost_model model;
    rp_host_scopes scopes[RP_TRACES];
    rp_groups replays;
    uint32_t *site_of;            /* By slice of work, until all has its site. */
    RP_VEC(operator_facts) facts; /* By name. */
    RP_VEC(call_source) sources;  /* By call. */
    double *list_elements;        /* By call, or NULL. */
    rp_intern shape_keys;         /* By shape. */
    rp_intern quick_keys;         /* The same with an argument set in place of its texts. */
    rp_u32s shape_of_quick_key;
    rp_buf text;
} builder;

static void builder_deinit(builder *b)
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

static bool is_kernel(const rp_capture *t, uint32_t slice)
{
    return slice < t->first_slice[RP_COPIES];
}

static inline rp_kernel_kind kind_of(const rp_work_analysis *work, uint32_t slice)
{
    const rp_capture *t = work->capture;
    if (!is_kernel(t, slice))
        return (rp_kernel_kind){.category = RP_CATEGORY_COPY};
    return work->kernel_kinds[rp_span_shape(t, rp_slice_span(t, slice))->kernel];
}

static const rp_launch_site *site_at(const rp_work_analysis *work, uint32_t number)
{
    static const rp_launch_site nowhere = {
        RP_NONE, RP_NONE, RP_NONE, RP_NONE, RP_NONE, RP_NONE, .phase = RP_PHASE_UNKNOWN};
    return number == RP_NONE ? &nowhere : &work->sites.at[number];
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
    const rp_launch_site *site = site_at(work, rp_site_number(work, slice));
    rp_kernel_kind kernel = kind_of(work, slice);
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

static uint32_t name_of(const builder *b, const rp_host_scope *scope)
{
    return rp_work_path(b->work, scope->site.operators)->name;
}

static rp_error *learn_of_operator(builder *b, uint32_t name)
{
    while (b->facts.count <= name)
        RP_NEED(rp_vec_push(&b->facts, (operator_facts){0}));
    if (b->facts.at[name].is_known)
        return NULL;
    const char *text = rp_work_text(b->work, name);
    const rp_yaml *entry = rp_operator_entry(&b->rules, text);
    const rp_yaml *category = rp_entry_field(&b->rules, entry, "category", NULL);
    RP_TRY(entry ? rp_check_entry(&b->model, entry) : NULL);
    b->facts.at[name] = (operator_facts){
        entry,
        (uint8_t)rp_kind_named(rp_category_names, RP_CATEGORIES, category ? category->text : NULL),
        rp_kind_of_name(&b->rules, text, &b->text).category,
        true,
        rp_entry_field(&b->rules, entry, "args_of", NULL),
        entry && b->model.has_read_outputs};
    RP_NEED(!b->text.failed);
    return NULL;
}

static rp_error *add_call(builder *b, uint8_t trace, uint32_t owner, bool is_lent, uint32_t slice)
{
    rp_work_analysis *work = b->work;
    rp_host_scope *scope = &b->scopes[trace].list.at[owner];
    bool is_early = rp_slice_span(work->capture, slice)->call == RP_NONE;
    uint32_t id = trace == RP_OWN_TRACE ? scope->slice : RP_NONE;
    if (is_lent && !is_early)
        id = rp_slice_count(work->capture) + (uint32_t)work->calls.count;
    work->launched_calls += !is_early;
    scope->call = (uint32_t)work->calls.count;
    RP_NEED(rp_vec_push(&work->calls, (rp_operator_call){id, RP_NONE, .work = slice}) &&
            rp_vec_push(&b->sources, (call_source){owner, trace, false}));
    return learn_of_operator(b, name_of(b, scope));
}

static void add_to_call(rp_operator_call *call, const rp_capture *t, uint32_t slice)
{
    int64_t ns = rp_span_ns(rp_slice_span(t, slice));
    if (is_kernel(t, slice) != is_kernel(t, call->work)
            ? is_kernel(t, slice)
            : ns > rp_span_ns(rp_slice_span(t, call->work)))
        call->work = slice;
    call->launches++;
    call->gpu_ns = rp_add_capped(call->gpu_ns, ns);
}

/* Calls and sites below these are those of an earlier replay of the same graph. */
typedef struct {
    size_t call, site;
} firsts;

/*
 * Gives a piece of work the site of a scope. `around` is NULL if that is the scope of its own
 * launch, and else what lay around that. The words of an operator's name count only for a kernel
 * whose own tell nothing, which gets a site of its own.
 */
static rp_error *place_work(builder *b, uint8_t trace, uint32_t number, firsts first,
                            const rp_launch_site *around, uint32_t slice)
{
    rp_work_analysis *work = b->work;
    rp_host_scope *all = b->scopes[trace].list.at, *scope = &all[number];
    rp_launch_site site = scope->site;
    bool is_guessed = false;
    if (scope->owner != RP_NONE) {
        if (all[scope->owner].call == RP_NONE || all[scope->owner].call < first.call)
            RP_TRY(add_call(b, trace, scope->owner, around, slice));
        const operator_facts *facts = &b->facts.at[name_of(b, scope)];
        is_guessed = !facts->category && !kind_of(work, slice).category && facts->guessed_category;
        site.category = is_guessed ? facts->guessed_category : facts->category;
        site.call = all[scope->owner].call;
        add_to_call(&work->calls.at[site.call], work->capture, slice);
    }
    if (around) {
        site.range = around->range;
        site.phase = site.phase ? site.phase : around->phase;
        site.origin_slice = RP_NONE;
    }
    bool is_new = is_guessed || scope->site_number == RP_NONE || scope->site_number < first.site;
    b->site_of[slice] = is_new ? (uint32_t)work->sites.count : scope->site_number;
    scope->site_number = is_guessed ? scope->site_number : b->site_of[slice];
    RP_NEED(!is_new || rp_vec_push(&work->sites, site));
    return NULL;
}

/* The site of the call that launched some work, but for its `call` and `category`. */
static rp_error *find_surroundings(builder *b, uint32_t slice, rp_launch_site *around)
{
    const rp_capture *t = b->work->capture;
    const rp_span *call = rp_span_call(t, rp_slice_span(t, slice));
    uint32_t number = RP_NONE;
    RP_TRY(call ? rp_scope_of_call(&b->scopes[RP_OWN_TRACE], call, &number) : NULL);
    *around = number == RP_NONE ? *site_at(b->work, RP_NONE)
                                : b->scopes[RP_OWN_TRACE].list.at[number].site;
    return NULL;
}

static rp_error *place_captured_work(builder *b, const char **cause)
{
    RP_AUTO(rp_vec_deinit) rp_replayed_list pairs = {0};
    const rp_capture *t = b->work->capture, *captured = b->options->graph_capture;
    rp_host_scopes *capture = &b->scopes[RP_OTHER_TRACE];
    uint32_t launch = RP_NONE, number;
    firsts first = {0};
    rp_launch_site around;
    RP_TRY(rp_host_scopes_init(capture, captured));
    RP_TRY(rp_match_replays(b->window, &b->replays, capture, &pairs, cause));
    RP_EACH (pair, &pairs) {
        if (rp_slice_span(t, pair->work)->call != launch)
            first = (firsts){b->work->calls.count, b->work->sites.count};
        launch = rp_slice_span(t, pair->work)->call;
        RP_TRY(find_surroundings(b, pair->work, &around));
        RP_TRY(rp_scope_of_call(capture, &captured->tracks[RP_CALLS].at[pair->captured_call],
                                &number));
        RP_TRY(number == RP_NONE
                   ? NULL
                   : place_work(b, RP_OTHER_TRACE, number, first, &around, pair->work));
    }
    return NULL;
}

/* Autograd's threads come later, so that a module is first seen where the forward pass calls it. */
typedef enum { FORWARD_LAUNCHES, AUTOGRAD_LAUNCHES, GRAPH_LAUNCHES } launches;

static rp_error *place_launched_work(builder *b, launches wanted)
{
    const rp_capture *t = b->work->capture;
    rp_host_scopes *scopes = &b->scopes[RP_OWN_TRACE];
    for (uint32_t slice = 0, number; rp_slice_is_work(t, slice); slice++) {
        const rp_span *span = rp_slice_span(t, slice), *call = rp_span_call(t, span);
        if (!call || b->site_of[slice] != RP_NONE)
            continue;
        launches kind = b->replays.starts && rp_is_replayed(b->window, span) ? GRAPH_LAUNCHES
                        : rp_caller_of(&scopes->autograd, call->place) != RP_NONE
                            ? AUTOGRAD_LAUNCHES
                            : FORWARD_LAUNCHES;
        if (kind != wanted)
            continue;
        RP_TRY(rp_scope_of_call(scopes, call, &number));
        RP_TRY(number == RP_NONE ? NULL
                                 : place_work(b, RP_OWN_TRACE, number, (firsts){0}, NULL, slice));
    }
    return NULL;
}

/* This comes last, since it leaves the twins' scopes with the calls and sites that they lent. */
static rp_error *place_twins(builder *b, const rp_twin_list *twins)
{
    firsts first = {0};
    rp_launch_site around;
    RP_EACH (twin, twins) {
        if (twin->starts_run)
            first = (firsts){b->work->calls.count, b->work->sites.count};
        RP_TRY(find_surroundings(b, twin->work, &around));
        RP_TRY(place_work(b, twin->trace, twin->scope, first, &around, twin->work));
        rp_launch_site *site = &b->work->sites.at[b->site_of[twin->work]];
        site->module = twin->doubts_module ? around.module : site->module;
        site->phase = twin->doubts_phase ? around.phase : site->phase;
        site->origin = twin->doubts_origin ? RP_NONE : site->origin;
        site->is_twins = true;
    }
    return NULL;
}

/* Counts the replays of which no work has a site yet, and fails if those are all. */
static rp_error *check_replays(builder *b, const char *cause)
{
    rp_work_analysis *work = b->work;
    for (size_t call = 0; call < work->capture->tracks[RP_CALLS].count; call++) {
        size_t size = rp_group_size(&b->replays, call), placed = 0;
        for (size_t i = 0; i < size; i++)
            placed += b->site_of[rp_group_items(&b->replays, call)[i]] != RP_NONE;
        work->replays += size > 0;
        work->unmatched_replays += size && !placed;
    }
    return work->unmatched_replays < work->replays
               ? NULL
               : rp_bad_input(RP_OPTION(graph_capture) " %s: %s", b->options->graph_capture_path,
                              cause);
}

static rp_error *place_all_work(builder *b)
{
    RP_AUTO(rp_vec_deinit) rp_twin_list twins = {0};
    const char *cause = NULL;
    RP_TRY(rp_group_replays(b->window, &b->replays));
    bool has_other = b->options->graph_capture && b->replays.starts;
    RP_TRY(has_other ? place_captured_work(b, &cause) : NULL);
    RP_TRY(place_launched_work(b, FORWARD_LAUNCHES));
    RP_TRY(b->scopes[RP_OWN_TRACE].autograd.caller ? place_launched_work(b, AUTOGRAD_LAUNCHES)
                                                   : NULL);
    RP_TRY(b->work->calls.count || has_other
               ? rp_find_twins(b->scopes, &b->replays, b->site_of, &twins)
               : NULL);
    RP_EACH (twin, &twins)
        b->site_of[twin->work] = awaits_twin;
    RP_TRY(has_other ? check_replays(b, cause) : NULL);
    RP_TRY(b->replays.starts ? place_launched_work(b, GRAPH_LAUNCHES) : NULL);
    return place_twins(b, &twins);
}

/* A product counts once, at the innermost operator that has a formula for it. */
static void find_wrappers(builder *b)
{
    enum { FURTHEST = 8 };
    RP_EACH (source, &b->sources) {
        const rp_host_scope *all = b->scopes[source->trace].list.at, *inner = &all[source->scope];
        rp_category category = b->facts.at[name_of(b, inner)].category;
        uint32_t outer = rp_uses_matrix_cores(category) ? inner->outer : RP_NONE;
        for (int i = 0; i < FURTHEST && outer != RP_NONE; i++, outer = all[outer].outer)
            if (all[outer].call != RP_NONE &&
                b->facts.at[name_of(b, &all[outer])].category == category)
                b->sources.at[all[outer].call].is_wrapper = true;
    }
    RP_EACH (source, &b->sources) { /* That marked only the last replay of a captured operator. */
        uint32_t last = b->scopes[source->trace].list.at[source->scope].call;
        source->is_wrapper = b->sources.at[last].is_wrapper;
    }
}

static rp_error *find_peaks(builder *b, int64_t device, uint32_t *place)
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

static rp_error *add_shape(builder *b, const shape_key *key, rp_argument_lists lists,
                           const rp_operator_call *call)
{
    uint32_t slice = call->work;
    rp_work_analysis *work = b->work;
    const rp_capture *t = work->capture;
    bool failed = false;
    rp_operator_shape shape = {
        key->name,
        keep(&work->arena, lists.dims, &failed),
        keep(&work->arena, lists.types, &failed),
        .category = key->kernel.category,
        .precision = key->kernel.precision,
        .kernel = is_kernel(t, slice) ? rp_span_shape(t, rp_slice_span(t, slice))->kernel : RP_NONE,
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

static rp_error *find_shape(builder *b, const shape_key *key, rp_argument_lists lists,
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
static rp_error *count_outputs(builder *b, const rp_capture *t, const rp_host_scope *scope,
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

static rp_error *describe_call(builder *b, const call_source *source, const rp_operator_call *call,
                               shape_key *key)
{
    const rp_capture *t = b->work->capture;
    const rp_host_scopes *scopes = &b->scopes[source->trace];
    const rp_host_scope *scope = &scopes->list.at[source->scope];
    const rp_span *span = rp_slice_span(t, call->work);
    rp_copy_kind route = is_kernel(t, call->work) ? RP_D2D : rp_span_route(t, span)->kind;
    *key = (shape_key){rp_span_place(t, span)->device,
                       NAN,
                       b->list_elements ? b->list_elements[call - b->work->calls.at] : 0,
                       name_of(b, scope),
                       kind_of(b->work, call->work),
                       (uint8_t)((source->is_wrapper ? IS_WRAPPER : 0) |
                                 (route == RP_D2D || route == RP_FILL ? 0 : LEAVES_THE_GPU))};
    key->kernel.category =
        (uint8_t)category_of(site_at(b->work, b->site_of[call->work]), key->kernel);
    return b->facts.at[key->name].needs_outputs
               ? count_outputs(b, scopes->autograd.capture, scope, &key->outputs)
               : NULL;
}

static rp_error *shape_call(builder *b, const call_source *source, rp_operator_call *call)
{
    const rp_host_scopes *scopes = &b->scopes[source->trace];
    const rp_capture *t = scopes->autograd.capture;
    const rp_host_scope *scope = &scopes->list.at[source->scope];
    if (b->facts.at[name_of(b, scope)].takes_parent_args && scope->outer != RP_NONE)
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

static rp_error *find_operators(builder *b)
{
    rp_work_analysis *work = b->work;
    RP_TRY(rp_check_entries(&b->model, false));
    RP_NEED(b->site_of = rp_indexes_new(work->capture->first_slice[RP_SYNCS]));
    RP_TRY(rp_host_scopes_init(&b->scopes[RP_OWN_TRACE], work->capture));
    RP_TRY(place_all_work(b));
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
    RP_AUTO(builder_deinit) builder b = {work, window, .options = options};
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
