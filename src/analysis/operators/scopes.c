#include "analysis/operators/scopes.h"

#include <stdlib.h>

/*
 * A path keeps so many levels, the last of which is the innermost. A node leads to its forward
 * operator, which a checkpoint may have run inside another node, only so many times.
 */
enum { DEEPEST_PATH = 64, MOST_LINKS = 4, FURTHEST_CLIMB = 4096 };

void rp_host_scopes_deinit(rp_host_scopes *s)
{
    rp_autograd_deinit(&s->autograd);
    free(s->list.at);
    rp_index_deinit(&s->shared);
    free(s->scope_of);
    free(s->name_of);
    free(s->module_of.at);
    free(s->phase_of.at);
    free(s->function_phases);
    free(s->ranges.at);
    free(s->stack.at);
}

static int compare_ranges(const void *a, const void *b, void *capture)
{
    const rp_span *left = rp_slice_span(capture, *(const uint32_t *)a);
    const rp_span *right = rp_slice_span(capture, *(const uint32_t *)b);
    if (left->place != right->place)
        return RP_ORDER(left->place, right->place);
    return left->start_ns != right->start_ns ? RP_ORDER(left->start_ns, right->start_ns)
                                             : RP_ORDER(right->end_ns, left->end_ns);
}

rp_error *rp_host_scopes_init(rp_host_scopes *s, const rp_capture *capture)
{
    uint32_t first = capture->first_slice[RP_RANGES];
    RP_TRY(rp_autograd_init(&s->autograd, capture));
    RP_NEED((s->scope_of = rp_indexes_new(rp_slice_count(capture) - first)) &&
            (s->name_of = rp_indexes_new(rp_intern_count(&capture->names))) &&
            (s->function_phases = rp_indexes_new(rp_intern_count(&capture->functions))));
    for (uint32_t slice = first; s->autograd.caller && slice < capture->first_slice[RP_RANGES + 1];
         slice++)
        if (rp_range_role_of(&s->autograd, slice) == RP_ROLE_RANGE &&
            rp_slice_span(capture, slice)->start_ns != RP_UNKNOWN)
            RP_NEED(rp_vec_push(&s->ranges, slice));
    rp_sort(s->ranges.at, s->ranges.count, sizeof(uint32_t), compare_ranges, (void *)capture);
    return NULL;
}

/* The innermost user's range that is open on a thread at a time, or RP_NONE. */
static uint32_t range_at(const rp_host_scopes *s, uint32_t place, int64_t time_ns)
{
    const rp_capture *t = s->autograd.capture;
    size_t low = 0, high = s->ranges.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const rp_span *range = rp_slice_span(t, s->ranges.at[middle]);
        if (range->place < place || (range->place == place && range->start_ns <= time_ns))
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t slice = low ? s->ranges.at[low - 1] : RP_NONE;
    for (int i = 0; slice != RP_NONE && i < FURTHEST_CLIMB; i++) {
        const rp_span *span = rp_slice_span(t, slice);
        if (span->place == place && span->end_ns > time_ns &&
            rp_range_role_of(&s->autograd, slice) == RP_ROLE_RANGE)
            return slice;
        slice = span->parent;
    }
    return RP_NONE;
}

/* The cell of a column that grows with the names. NULL when memory runs out. */
static uint32_t *cell_of(rp_u32s *column, uint32_t name)
{
    while (column->count <= name)
        if (!rp_vec_push(column, RP_NONE))
            return NULL;
    return &column->at[name];
}

static rp_error *name_range(rp_host_scopes *s, uint32_t slice, uint32_t *name)
{
    const rp_capture *t = s->autograd.capture;
    uint32_t *known = &s->name_of[rp_slice_span(t, slice)->what];
    if (*known == RP_NONE) {
        rp_str plain = rp_plain_range_name(rp_slice_name(t, slice));
        RP_NEED((*known = rp_intern_add(&s->work->names, plain.at, plain.size)) != RP_NONE);
    }
    *name = *known;
    return NULL;
}

static rp_error *extend_path(rp_work_analysis *work, uint32_t *path, uint32_t name, bool is_module)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_nesting node = {*path, name, 0, is_module ? name : RP_NONE};
    if (*path != RP_NONE && rp_work_path(work, *path)->depth + 1 == DEEPEST_PATH)
        node.parent = rp_work_path(work, *path)->parent;
    if (node.parent != RP_NONE)
        node.depth = rp_work_path(work, node.parent)->depth + 1;
    if (is_module && node.parent != RP_NONE) {
        rp_buf_put(&text, rp_work_module(work, node.parent));
        rp_buf_join(&text, "/", rp_work_text(work, name));
        RP_NEED(!text.failed &&
                (node.full_name = rp_intern_add(&work->names, text.at, text.size)) != RP_NONE);
    }
    RP_NEED((*path = rp_intern_add(&work->paths, &node, sizeof node)) != RP_NONE);
    return NULL;
}

/* Inside the backward pass, only a recomputation or an optimizer's hook is something else. */
static void take_named_phase(rp_host_scope *scope, rp_step_phase phase)
{
    if (phase && (!scope->is_in_node || phase == RP_PHASE_RECOMPUTE || phase == RP_PHASE_OPTIMIZER))
        scope->site.phase = (uint8_t)phase;
}

static void enter_forward_code(rp_host_scope *scope)
{
    scope->site.phase = scope->is_in_node ? RP_PHASE_RECOMPUTE : RP_PHASE_FORWARD;
    scope->site.origin_slice = RP_NONE;
}

static rp_error *scope_of_slice(rp_host_scopes *s, uint32_t slice, int links, uint32_t *scope);

static rp_error *enter_node(rp_host_scopes *s, uint32_t slice, int links, rp_host_scope *scope)
{
    uint32_t forward = rp_linked_slice(&s->autograd, s->autograd.forward_of, slice), number;
    if (scope->site.phase != RP_PHASE_BACKWARD || !scope->is_in_node)
        scope->site.origin = scope->site.origin_slice = RP_NONE;
    scope->site.phase = RP_PHASE_BACKWARD;
    scope->is_in_node = true;
    scope->node = RP_NONE;
    if (forward == RP_NONE || links >= MOST_LINKS)
        return NULL;
    RP_TRY(scope_of_slice(s, forward, links + 1, &number));
    scope->site.module = s->list.at[number].site.module;
    scope->site.origin_slice = forward;
    return name_range(s, forward, &scope->site.origin);
}

static bool only_moves_data(const char *name)
{
    return rp_equal(name, "aten::to") || rp_equal(name, "aten::_to_copy") ||
           rp_equal(name, "aten::copy_");
}

/*
 * Autograd numbers an operator only while it records gradients, which in the backward pass it does
 * for a checkpoint. An optimizer may run the whole forward pass, in its closure. Loading a batch is
 * in no phase.
 */
static void enter_operator(const rp_host_scopes *s, uint32_t slice, uint32_t name,
                           rp_host_scope *scope)
{
    uint32_t node = rp_linked_slice(&s->autograd, s->autograd.backward_of, slice);
    bool is_numbered = rp_sequence_of(&s->autograd, slice) != RP_UNKNOWN;
    bool starts_forward = !scope->site.phase && !only_moves_data(rp_work_text(s->work, name));
    if (node != RP_NONE || (is_numbered && (scope->is_in_node || starts_forward)) ||
        (!scope->site.phase && !s->autograd.forward_of))
        enter_forward_code(scope);
    scope->node = node != RP_NONE ? node : scope->node;
    if (scope->site.origin_slice == RP_NONE && (is_numbered || !scope->is_numbered))
        scope->site.origin = name;
    scope->is_numbered |= is_numbered;
}

static rp_error *enter_range(rp_host_scopes *s, uint32_t name, rp_host_scope *scope)
{
    uint32_t *phase = cell_of(&s->phase_of, name);
    RP_NEED(phase);
    if (*phase == RP_NONE)
        *phase = rp_phase_of_range(s->rules, rp_work_text(s->work, name));
    take_named_phase(scope, *phase);
    return extend_path(s->work, &scope->site.range, name, false);
}

/* A checkpoint calls a module again without those around it, so it keeps the path that it had. */
static rp_error *enter_module(rp_host_scopes *s, const char *module, rp_host_scope *scope)
{
    uint32_t name = rp_intern_add_text(&s->work->names, module);
    uint32_t *first = name == RP_NONE ? NULL : cell_of(&s->module_of, name);
    RP_NEED(first);
    enter_forward_code(scope);
    if (scope->is_in_node && *first != RP_NONE)
        scope->site.module = *first;
    else
        RP_TRY(extend_path(s->work, &scope->site.module, name, true));
    *first = *first == RP_NONE ? scope->site.module : *first;
    return NULL;
}

static rp_step_phase phase_of_function(const rp_host_scopes *s, uint32_t slice)
{
    const rp_capture *t = s->autograd.capture;
    uint32_t what = rp_slice_span(t, slice)->what;
    if (rp_slice_track(t, slice) != RP_FUNCTIONS || what == RP_NONE)
        return RP_PHASE_UNKNOWN;
    if (s->function_phases[what] == RP_NONE)
        s->function_phases[what] = rp_phase_of_function(s->rules, rp_slice_name(t, slice));
    return s->function_phases[what];
}

/* What autograd's thread does belongs to the range in which its caller waits. */
static rp_error *start_scope(rp_host_scopes *s, const rp_span *span, int links,
                             rp_host_scope *scope)
{
    uint32_t caller = rp_caller_of(&s->autograd, span->place), number;
    uint32_t range = caller == RP_NONE ? RP_NONE : range_at(s, caller, span->start_ns);
    *scope = (rp_host_scope){{RP_NONE, RP_NONE, RP_NONE, RP_NONE, RP_NONE, RP_NONE,
                              .phase = caller == RP_NONE ? RP_PHASE_UNKNOWN : RP_PHASE_BACKWARD},
                             .owner = RP_NONE,
                             .node = RP_NONE};
    if (range == RP_NONE || links >= MOST_LINKS)
        return NULL;
    RP_TRY(scope_of_slice(s, range, links + 1, &number));
    scope->site.range = s->list.at[number].site.range;
    return NULL;
}

/* `*number` is the scope of the slice's parent or RP_NONE, and becomes the slice's own. */
static rp_error *enter_slice(rp_host_scopes *s, uint32_t slice, int links, uint32_t *number)
{
    const rp_capture *t = s->autograd.capture;
    rp_range_role role = rp_range_role_of(&s->autograd, slice);
    const char *module = role ? NULL : rp_slice_module(t, slice);
    rp_step_phase phase = phase_of_function(s, slice);
    rp_host_scope scope;
    uint32_t name = RP_NONE;
    if (*number != RP_NONE && !role && !module && !phase)
        return NULL;
    if (*number == RP_NONE)
        RP_TRY(start_scope(s, rp_slice_span(t, slice), links, &scope));
    else
        scope = s->list.at[*number];
    take_named_phase(&scope, phase);
    RP_TRY(module ? enter_module(s, module, &scope) : role ? name_range(s, slice, &name) : NULL);
    RP_TRY(role == RP_ROLE_RANGE ? enter_range(s, name, &scope) : NULL);
    RP_TRY(role == RP_ROLE_BACKWARD ? enter_node(s, slice, links, &scope) : NULL);
    if (role == RP_ROLE_OPERATOR)
        enter_operator(s, slice, name, &scope);
    *number = (uint32_t)s->list.count;
    if (role >= RP_ROLE_OPERATOR) {
        RP_TRY(extend_path(s->work, &scope.site.operators, name, false));
        scope.outer = scope.owner;
        scope.owner = *number;
        scope.slice = slice;
    }
    scope.site_number = scope.call = RP_NONE;
    RP_NEED(rp_vec_push(&s->list, scope));
    return NULL;
}

/*
 * A loop enters the same ranges over and over. Outside all operators, a range's scope follows from
 * its name and its parent's scope alone, so it is worked out once.
 */
static rp_error *enter_or_share(rp_host_scopes *s, uint32_t slice, int links, uint32_t *number)
{
    uint32_t parent = *number, name = RP_NONE, cursor = 0;
    uint32_t place = rp_slice_span(s->autograd.capture, slice)->place;
    if (rp_range_role_of(&s->autograd, slice) != RP_ROLE_RANGE ||
        (parent == RP_NONE ? rp_caller_of(&s->autograd, place) : s->list.at[parent].owner) !=
            RP_NONE)
        return enter_slice(s, slice, links, number);
    RP_TRY(name_range(s, slice, &name));
    uint32_t hash = (uint32_t)(((uint64_t)parent << 32 | name) * 0x9e3779b97f4a7c15U >> 32);
    while ((*number = rp_index_next(&s->shared, hash, &cursor)) != RP_NONE)
        if (s->list.at[*number].outer == parent &&
            rp_work_path(s->work, s->list.at[*number].site.range)->name == name)
            return NULL;
    *number = parent;
    RP_TRY(enter_slice(s, slice, links, number));
    s->list.at[*number].outer = parent;
    RP_NEED(rp_index_add(&s->shared, hash, *number));
    return NULL;
}

/* Calls lie around calls at times, and have no scope of their own. */
static rp_error *scope_of_slice(rp_host_scopes *s, uint32_t slice, int links, uint32_t *scope)
{
    const rp_capture *t = s->autograd.capture;
    uint32_t first = t->first_slice[RP_RANGES];
    size_t base = s->stack.count;
    for (*scope = RP_NONE; slice != RP_NONE; slice = rp_slice_span(t, slice)->parent) {
        if (slice >= first && (*scope = s->scope_of[slice - first]) != RP_NONE)
            break;
        RP_NEED(slice < first || rp_vec_push(&s->stack, slice));
    }
    while (s->stack.count > base) {
        slice = s->stack.at[--s->stack.count];
        RP_TRY(enter_or_share(s, slice, links, scope));
        s->scope_of[slice - first] = *scope;
    }
    return NULL;
}

rp_error *rp_scope_of_call(rp_host_scopes *s, const rp_span *call, uint32_t *scope)
{
    return scope_of_slice(s, call->parent, 0, scope);
}
