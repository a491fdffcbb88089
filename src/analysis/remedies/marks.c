/* Finds the host's time in loading data, compiling, starting up and allocating. */
#include "analysis/remedies/survey.h"

#include <stdlib.h>

static bool add_mark(rp_run_survey *survey, rp_host_mark mark)
{
    if (mark.cause == RP_IS_LOADER)
        survey->loader_ns += rp_steady_ns(survey, mark.start_ns, mark.end_ns);
    return rp_vec_push(&survey->marks, mark);
}

/* A range whose name speaks of loading may be the whole loop, and then it launches the model. */
static bool launches_much(const rp_run_survey *survey, const uint32_t *slice, const uint32_t *end)
{
    enum { MOST_LAUNCHES = 32 };
    const rp_capture *t = survey->capture;
    int64_t end_ns = rp_slice_span(t, *slice)->end_ns;
    size_t launches = 0;
    while (++slice < end && rp_slice_span(t, *slice)->start_ns < end_ns && launches < MOST_LAUNCHES)
        launches += rp_slice_track(t, *slice) == RP_CALLS &&
                    rp_call_kind_of(survey->graph->window->call_kinds, rp_slice_span(t, *slice)) >=
                        RP_CALL_LAUNCH;
    return launches == MOST_LAUNCHES;
}

/* With two steady steps or more, the start of the process is already set apart. */
static bool may_be_cold(const rp_run_survey *survey)
{
    return survey->span.steps + survey->graph->cold_steps < 2;
}

/* The driver starts in whichever call comes first, and its libraries do so in a cudaFree. */
static bool starts_driver(const rp_run_survey *survey, uint32_t slice, bool *was_called,
                          double slow_ns)
{
    const rp_span *call = rp_slice_span(survey->capture, slice);
    if (rp_slice_track(survey->capture, slice) != RP_CALLS || call->what == RP_NONE)
        return false;
    rp_call_kind kind = rp_call_kind_of(survey->graph->window->call_kinds, call);
    const char *name = rp_slice_name(survey->capture, slice);
    bool is_first = !was_called[call->what];
    was_called[call->what] = true;
    return (double)rp_span_ns(call) >= slow_ns &&
           ((is_first && (kind == RP_CALL_OTHER || kind == RP_CALL_DEVICE_ALLOCATION ||
                          kind == RP_CALL_COPY)) ||
            rp_ends_with(name, "Free")) &&
           (double)rp_host_time_ns(survey->graph, call->place, call->start_ns, call->end_ns) >=
               slow_ns;
}

static rp_error *mark_by_name(rp_run_survey *survey, uint32_t place, bool *was_called)
{
    double slow_ns = rp_remedy_number(survey->settings, "cold_start", "slow_call_ns", RP_LIKELY);
    const uint32_t *slice = rp_group_items(&survey->graph->host.threads, place);
    const uint32_t *end = slice + rp_group_size(&survey->graph->host.threads, place);
    for (int64_t done_ns = INT64_MIN; slice < end; slice++) {
        unsigned traits = rp_traits_of(survey, *slice);
        unsigned cause = traits & RP_IS_COMPILER ? RP_IS_COMPILER
                         : traits & RP_IS_LOADER ? RP_IS_LOADER
                                                 : traits & RP_IS_ALLOCATOR;
        if (cause != RP_IS_COMPILER && may_be_cold(survey) &&
            starts_driver(survey, *slice, was_called, slow_ns))
            cause = RP_IS_STARTUP;
        const rp_span *span = cause ? rp_slice_span(survey->capture, *slice) : NULL;
        if (!span || span->start_ns < done_ns ||
            (cause == RP_IS_LOADER && launches_much(survey, slice, end)))
            continue;
        done_ns = span->end_ns;
        RP_NEED(add_mark(
            survey, (rp_host_mark){span->start_ns, span->end_ns, place, *slice, cause, RP_NONE}));
    }
    return NULL;
}

static rp_error *cover_marks(rp_run_survey *survey, size_t first)
{
    for (size_t i = first; i < survey->marks.count; i++)
        rp_cover_add(&survey->marked, survey->marks.at[i].place, survey->marks.at[i].start_ns,
                     survey->marks.at[i].end_ns);
    return rp_cover_merge(&survey->marked);
}

static bool is_mostly_marked(const rp_run_survey *survey, uint32_t place, int64_t from_ns,
                             int64_t to_ns)
{
    return 2 * rp_cover_ns(&survey->marked, place, from_ns, to_ns) > to_ns - from_ns;
}

/* A library loads its kernels in its first operator, or with no operators before its first launch.
 */
static bool starts_library(const rp_run_survey *survey, rp_host_gap gap)
{
    uint32_t slice = rp_host_stretch_at(&survey->graph->host, gap.place,
                                        gap.to_ns - (gap.to_ns - gap.from_ns) / 2)
                         .slice;
    if (!rp_uses_matrix_cores(survey->facts[gap.node].category))
        return false;
    if (!survey->analysis->work.calls.count)
        return slice == RP_NONE && survey->facts[gap.node].traits & RP_IS_OF_LIBRARY;
    if (slice != RP_NONE && rp_slice_kind_of(survey->capture, slice) == RP_SLICE_CALL)
        slice = rp_slice_span(survey->capture, slice)->parent;
    return slice != RP_NONE && rp_slice_kind_of(survey->capture, slice) == RP_SLICE_OPERATOR;
}

/* The driver loads a kernel's code, and may compile it, in the kernel's first launch. */
static bool mark_first_launch(rp_run_survey *survey, uint32_t id, double slow_ns)
{
    uint32_t slice = rp_node_launch(survey->graph, RP_NODE(survey->graph, id));
    rp_host_gap gap = rp_host_gap_before(survey, id);
    const rp_span *call = slice == RP_NONE ? NULL : rp_slice_span(survey->capture, slice);
    if (!call || call->start_ns == RP_UNKNOWN || gap.place == RP_NONE)
        return true;
    gap.to_ns = rp_clamp(call->start_ns, gap.from_ns, gap.to_ns);
    if (may_be_cold(survey) &&
        (double)(gap.to_ns - gap.from_ns) >=
            rp_remedy_number(survey->settings, "cold_start", "slow_call_ns", RP_LIKELY) &&
        starts_library(survey, gap) &&
        !is_mostly_marked(survey, gap.place, gap.from_ns, gap.to_ns) &&
        !add_mark(survey,
                  (rp_host_mark){gap.from_ns, gap.to_ns, gap.place, RP_NONE, RP_IS_STARTUP, id}))
        return false;
    return rp_call_kind_of(survey->graph->window->call_kinds, call) != RP_CALL_LAUNCH ||
           (double)rp_host_time_ns(survey->graph, call->place, call->start_ns, call->end_ns) <
               slow_ns ||
           is_mostly_marked(survey, call->place, call->start_ns, call->end_ns) ||
           add_mark(survey,
                    (rp_host_mark){call->start_ns, call->end_ns, call->place, slice,
                                   may_be_cold(survey) ? RP_IS_STARTUP : RP_IS_COMPILER, RP_NONE});
}

static rp_error *mark_first_launches(rp_run_survey *survey)
{
    const rp_capture *t = survey->capture;
    double slow_ns = rp_remedy_number(survey->settings, "compilation", "slow_launch_ns", RP_LIKELY);
    RP_AUTO(rp_free_at) bool *has_run = rp_array_new(rp_intern_count(&t->kernels), sizeof(bool));
    size_t left = rp_intern_count(&t->kernels);
    RP_NEED(has_run);
    for (size_t i = 0; left && i < survey->graph->work.count; i++) {
        uint32_t slice = rp_packed_index(&survey->graph->work, i);
        const rp_span *work = slice < t->first_slice[RP_COPIES] ? rp_dispatch(t, slice) : NULL;
        if (!work || has_run[rp_span_shape(t, work)->kernel])
            continue;
        has_run[rp_span_shape(t, work)->kernel] = true;
        left--;
        RP_NEED(mark_first_launch(survey, rp_node_of_work(survey->graph, slice), slow_ns));
    }
    return NULL;
}

/* The bytes that a thread uploads from this node on, before it launches anything else. */
static double uploaded_bytes(const rp_run_survey *survey, const rp_host_gap *stretch)
{
    enum { MOST_NODES = 32 };
    const rp_run_graph *g = survey->graph;
    double bytes = 0;
    for (uint32_t id = stretch->node; id < g->nodes.count && id - stretch->node < MOST_NODES;
         id++) {
        const rp_run_node *node = RP_NODE(g, id);
        if (!rp_node_is_work(node) || rp_host_gap_before(survey, id).place != stretch->place)
            continue;
        const rp_span *work = rp_slice_span(survey->capture, node->slice);
        if (node->kind != RP_NODE_COPY || rp_span_route(survey->capture, work)->kind != RP_H2D)
            break;
        bytes += fmax(rp_amount(rp_copy_bytes(survey->capture, work)), 0);
    }
    return bytes;
}

/* With no range for the loader, it shows as a long pause before each upload of a batch. */
static rp_error *infer_loader(rp_run_survey *survey)
{
    enum { LEAST_BATCHES = 3 };
    double batch_bytes =
        rp_remedy_number(survey->settings, "data_loading", "batch_bytes", RP_LIKELY);
    size_t first = survey->marks.count;
    RP_EACH (stretch, &survey->long_stretches) {
        if (stretch->node == RP_NONE || uploaded_bytes(survey, stretch) < fmax(batch_bytes, 1))
            continue;
        const rp_run_node *node = RP_NODE(survey->graph, stretch->node);
        uint32_t call = rp_node_is_work(node) ? rp_node_launch(survey->graph, node) : RP_NONE;
        int64_t to_ns = rp_clamp(call == RP_NONE ? stretch->to_ns
                                                 : rp_slice_span(survey->capture, call)->start_ns,
                                 stretch->from_ns, stretch->to_ns);
        if (2 * (to_ns - stretch->from_ns) > stretch->to_ns - stretch->from_ns &&
            !is_mostly_marked(survey, stretch->place, stretch->from_ns, to_ns))
            RP_NEED(add_mark(survey, (rp_host_mark){stretch->from_ns, to_ns, stretch->place,
                                                    RP_NONE, RP_IS_LOADER, RP_NONE}));
    }
    if (survey->marks.count - first < LEAST_BATCHES) {
        survey->marks.count = first;
        survey->loader_ns = 0;
    }
    return NULL;
}

rp_error *rp_mark_host_time(rp_run_survey *survey)
{
    RP_AUTO(rp_free_at)
    bool *was_called = rp_array_new(rp_intern_count(&survey->capture->names), sizeof(bool));
    RP_NEED(was_called);
    for (uint32_t place = 0; place < rp_intern_count(&survey->capture->places); place++)
        RP_TRY(survey->launches[place] ? mark_by_name(survey, place, was_called) : NULL);
    RP_TRY(cover_marks(survey, 0));
    size_t named = survey->marks.count;
    RP_TRY(mark_first_launches(survey));
    RP_TRY(survey->is_framework && survey->loader_ns == 0 ? infer_loader(survey) : NULL);
    return cover_marks(survey, named);
}
