/*
 * A kernel for lists has one workgroup for each chunk of each tensor. A list is taken for the
 * parameters only if its kernels have exactly as many workgroups as the gradients have chunks.
 */
#include "analysis/operators/long_lists.h"

#include "analysis/operators/arguments.h"
#include "capture/slices.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK_ELEMENTS = 65536 };

/* A gradient that was stored, or with no elements a launch on lists, which ends a pass. */
typedef struct {
    int64_t process, time_ns;
    double elements;
    bool is_matrix;
} event;

typedef RP_VEC(event) event_list;

typedef struct {
    rp_intern chunks;
    RP_VEC(double) elements; /* By `chunks`; 0 where two sets of parameters have as many. */
} parameter_sets;

static void parameter_sets_deinit(parameter_sets *sets)
{
    rp_intern_deinit(&sets->chunks);
    free(sets->elements.at);
}

/* By the trace's kernels. `*marks` stays NULL if none works on lists. */
static rp_error *mark_list_kernels(const rp_capture *t, bool **marks)
{
    for (size_t i = 0; i < rp_intern_count(&t->kernels); i++)
        if (strstr(rp_intern_text(&t->kernels, i), "multi_tensor_apply_kernel")) {
            RP_NEED(*marks || (*marks = rp_array_new(rp_intern_count(&t->kernels), sizeof(bool))));
            (*marks)[i] = true;
        }
    return NULL;
}

static rp_error *add_event(event_list *events, const rp_capture *t, const rp_span *span,
                           const rp_argument *gradient)
{
    RP_NEED(span->start_ns == RP_UNKNOWN ||
            rp_vec_push(events, (event){rp_span_place(t, span)->process, span->start_ns,
                                        gradient ? gradient->elements : 0,
                                        gradient && gradient->rank > 1}));
    return NULL;
}

static rp_error *list_events(const rp_capture *t, event_list *events)
{
    RP_AUTO(rp_vec_deinit) rp_argument_list arguments = {0};
    RP_AUTO(rp_free_at) bool *works_on_lists = NULL;
    uint32_t name = rp_intern_find_text(&t->names, "torch::autograd::AccumulateGrad");
    RP_TRY(name == RP_NONE ? NULL : mark_list_kernels(t, &works_on_lists));
    if (!works_on_lists)
        return NULL;
    RP_EACH (span, &t->tracks[RP_DISPATCHES])
        if (works_on_lists[rp_span_shape(t, span)->kernel] && span->call != RP_NONE)
            RP_TRY(add_event(events, t, rp_span_call(t, span), NULL));
    for (uint32_t slice = t->first_slice[RP_RANGES]; slice < t->first_slice[RP_RANGES + 1];
         slice++) {
        if (rp_slice_span(t, slice)->what != name)
            continue;
        RP_NEED(
            rp_parse_arguments(rp_argument_lists_of(t, slice), (rp_kernel_kind){0}, &arguments));
        if (arguments.count && arguments.at->elements > 0)
            RP_TRY(add_event(events, t, rp_slice_span(t, slice), arguments.at));
    }
    return NULL;
}

static int compare_events(const void *a, const void *b, void *unused)
{
    const event *left = a, *right = b;
    (void)unused;
    if (left->process != right->process)
        return RP_ORDER(left->process, right->process);
    return left->time_ns != right->time_ns ? RP_ORDER(left->time_ns, right->time_ns)
                                           : RP_ORDER(left->elements, right->elements);
}

/* Small tensors alone prove nothing: a list of step counters has one chunk for each, too. */
static rp_error *add_set(parameter_sets *sets, const event *gradients, size_t count,
                         bool only_matrices)
{
    double chunks = 0, elements = 0, tensors = 0;
    for (const event *g = gradients; g < gradients + count; g++)
        if (g->is_matrix || !only_matrices) {
            chunks += ceil(g->elements / CHUNK_ELEMENTS);
            elements += g->elements;
            tensors++;
        }
    if (chunks == tensors)
        return NULL;
    uint32_t number = rp_intern_add(&sets->chunks, &chunks, sizeof chunks);
    RP_NEED(number != RP_NONE &&
            (number < sets->elements.count || rp_vec_push(&sets->elements, elements)));
    sets->elements.at[number] = sets->elements.at[number] == elements ? elements : 0;
    return NULL;
}

static bool repeats_every(const event *gradients, size_t count, size_t period)
{
    size_t i = count % period ? 0 : period;
    while (i && i < count && gradients[i].elements == gradients[i - period].elements)
        i++;
    return i == count;
}

/*
 * Gradients may be accumulated over several passes, so any part that repeats may be the parameters.
 * Weight decay usually puts the matrices in a group of their own.
 */
static rp_error *add_sets(parameter_sets *sets, const rp_capture *t)
{
    RP_AUTO(rp_vec_deinit) event_list events = {0};
    RP_TRY(list_events(t, &events));
    rp_sort(events.at, events.count, sizeof *events.at, compare_events, NULL);
    for (size_t first = 0, count; first < events.count; first += count + !count) {
        const event *pass = &events.at[first];
        for (count = 0; first + count < events.count && pass[count].elements > 0 &&
                        pass[count].process == pass->process;)
            count++;
        for (size_t period = 1; period <= count; period++)
            if (repeats_every(pass, count, period)) {
                RP_TRY(add_set(sets, pass, period, false));
                RP_TRY(add_set(sets, pass, period, true));
            }
    }
    return NULL;
}

rp_error *rp_size_long_lists(const rp_work_analysis *work, const rp_capture *other,
                             double **elements)
{
    RP_AUTO(parameter_sets_deinit) parameter_sets sets = {0};
    RP_AUTO(rp_free_at) bool *works_on_lists = NULL;
    const rp_capture *t = work->capture;
    RP_TRY(work->calls.count ? mark_list_kernels(t, &works_on_lists) : NULL);
    if (!works_on_lists)
        return NULL;
    RP_TRY(add_sets(&sets, t));
    RP_TRY(other ? add_sets(&sets, other) : NULL);
    RP_AUTO(rp_free_at) double *workgroups = rp_array_new(work->calls.count, sizeof(double));
    RP_NEED(workgroups && (*elements = rp_array_new(work->calls.count, sizeof(double))));
    for (uint32_t slice = 0; slice < t->first_slice[RP_COPIES]; slice++) {
        const rp_shape *shape = rp_span_shape(t, rp_slice_span(t, slice));
        uint32_t site = works_on_lists[shape->kernel] ? rp_site_number(work, slice) : RP_NONE;
        if (site != RP_NONE && work->sites.at[site].call != RP_NONE)
            workgroups[work->sites.at[site].call] +=
                rp_amount(shape->grid[0]) / rp_amount(shape->workgroup[0]);
    }
    for (size_t i = 0; i < work->calls.count; i++) {
        uint32_t number = rp_intern_find(&sets.chunks, &workgroups[i], sizeof(double));
        (*elements)[i] = number < sets.elements.count ? sets.elements.at[number] : 0;
    }
    return NULL;
}
