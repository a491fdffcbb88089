/*
 * A graph is known by its number of kernels and, where the launches name their kernels as ROCm's
 * do, by those names. The Nth kernel of a name in a replay is then the Nth that was captured.
 * Graphs that look alike, as the layers of a model do, are taken in turn.
 */
#include "analysis/operators/replays.h"

#include "analysis/operators/arguments.h"
#include "base/demangle.h"

#include <stdlib.h>

/* A captured call, or a piece of replayed work. Copies and fills have no name. */
typedef struct {
    int64_t order;
    uint32_t name, id;
    bool is_kernel;
} graph_node;

typedef RP_VEC(graph_node) graph_nodes;

typedef struct {
    uint32_t kernels, names; /* The second is a sum of hashes, or 0 if names are not compared. */
} signature;

typedef struct {
    size_t first, count; /* In `nodes`. */
    uint32_t kernels;
    uint32_t shapes; /* A hash of its operators and their arguments. */
    uint32_t next;   /* The next graph with its signature; the last leads to the first. */
} captured_graph;

typedef struct {
    uint32_t last,
        turn;          /* The latest graph with a signature, and the one that was replayed last. */
    bool is_ambiguous; /* Their shapes differ, and nothing tells which one a replay is. */
} graph_class;

typedef struct {
    const rp_window *window;
    rp_host_scopes *capture;
    graph_nodes nodes, replay, ordered; /* The last is a copy of one graph's nodes. */
    RP_VEC(captured_graph) graphs;
    rp_intern signatures, names;
    RP_VEC(graph_class) classes; /* By signature. */
    uint32_t *name_of_kernel;
    rp_buf text;
    size_t ambiguous;
} matching;

static void matching_deinit(matching *m)
{
    free(m->nodes.at);
    free(m->replay.at);
    free(m->ordered.at);
    free(m->graphs.at);
    rp_intern_deinit(&m->signatures);
    rp_intern_deinit(&m->names);
    free(m->classes.at);
    free(m->name_of_kernel);
    rp_buf_deinit(&m->text);
}

static int compare_nodes(const void *a, const void *b, void *by_name)
{
    const graph_node *left = a, *right = b;
    if (left->is_kernel != right->is_kernel)
        return RP_ORDER(right->is_kernel, left->is_kernel);
    if (by_name && left->name != right->name)
        return RP_ORDER(left->name, right->name);
    return left->order != right->order ? RP_ORDER(left->order, right->order)
                                       : RP_ORDER(left->id, right->id);
}

/* Puts the kernels first, and gives the signature. */
static signature sort_nodes(graph_node *nodes, size_t count, bool by_name)
{
    signature found = {0, by_name};
    rp_sort(nodes, count, sizeof *nodes, compare_nodes, by_name ? nodes : NULL);
    for (size_t i = 0; i < count && nodes[i].is_kernel; i++) {
        found.kernels++;
        found.names += by_name ? rp_hash(&nodes[i].name, sizeof nodes[i].name) << 1 : 0;
    }
    return found;
}

static rp_error *number_name(matching *m, const char *name, uint32_t *number)
{
    m->text.size = 0;
    rp_demangle(&m->text, name);
    *number = rp_intern_add_text(&m->names, rp_buf_text(&m->text));
    RP_NEED(!m->text.failed && *number != RP_NONE);
    return NULL;
}

/* The slice of the innermost operator around a captured call, or RP_NONE. */
static rp_error *find_operator(rp_host_scopes *capture, uint32_t call, uint32_t *slice)
{
    uint32_t scope;
    RP_TRY(
        rp_scope_of_call(capture, &capture->autograd.capture->tracks[RP_CALLS].at[call], &scope));
    scope = scope == RP_NONE ? RP_NONE : capture->list.at[scope].owner;
    *slice = scope == RP_NONE ? RP_NONE : capture->list.at[scope].slice;
    return NULL;
}

static rp_error *add_graph(matching *m, size_t first)
{
    captured_graph graph = {first, m->nodes.count - first, .next = (uint32_t)m->graphs.count};
    bool is_named = true;
    for (size_t i = first; i < m->nodes.count; i++) {
        uint32_t slice;
        is_named &= !m->nodes.at[i].is_kernel || m->nodes.at[i].name != RP_NONE;
        RP_TRY(find_operator(m->capture, m->nodes.at[i].id, &slice));
        rp_str dims = slice == RP_NONE
                          ? rp_str_of("")
                          : rp_argument_lists_of(m->capture->autograd.capture, slice).dims;
        graph.shapes = graph.shapes * 31 + rp_hash(dims.at, dims.size);
    }
    signature key = sort_nodes(m->nodes.at + first, graph.count, is_named);
    graph.kernels = key.kernels;
    uint32_t number = rp_intern_add(&m->signatures, &key, sizeof key), own = graph.next;
    RP_NEED(
        number != RP_NONE && rp_vec_push(&m->graphs, graph) &&
        (number < m->classes.count || rp_vec_push(&m->classes, (graph_class){own, own, false})));
    graph_class *class = &m->classes.at[number];
    captured_graph *last = &m->graphs.at[class->last];
    class->is_ambiguous |= last->shapes != graph.shapes;
    m->graphs.at[own].next = last->next;
    last->next = class->last = class->turn = own;
    return NULL;
}

static bool is_launch(const rp_capture *t, const uint8_t *kinds, const rp_span *call)
{
    const char *name = rp_capture_text(t, call->what);
    return rp_call_kind_of(kinds, call) == RP_CALL_LAUNCH ||
           (name && strstr(name, "LaunchCooperativeKernel"));
}

/*
 * Lists the calls by time. One that has GPU work of its own ran on a stream that was not captured,
 * and one inside another is the driver's part of the same launch.
 */
static rp_error *list_calls(const rp_capture *t, const uint8_t *kinds, graph_nodes *calls)
{
    RP_AUTO(rp_free_at) bool *has_work = rp_array_new(t->tracks[RP_CALLS].count, sizeof(bool));
    RP_NEED(has_work);
    for (uint32_t slice = 0; rp_slice_is_work(t, slice); slice++)
        if (rp_slice_span(t, slice)->call != RP_NONE)
            has_work[rp_slice_span(t, slice)->call] = true;
    for (uint32_t row = 0; row < t->tracks[RP_CALLS].count; row++) {
        const rp_span *call = &t->tracks[RP_CALLS].at[row];
        bool is_inner = call->parent != RP_NONE && rp_slice_track(t, call->parent) == RP_CALLS &&
                        rp_call_kind_of(kinds, rp_slice_span(t, call->parent));
        if (call->start_ns != RP_UNKNOWN && !has_work[row] && !is_inner)
            RP_NEED(rp_vec_push(calls, (graph_node){call->start_ns, RP_NONE, row, false}));
    }
    rp_sort(calls->at, calls->count, sizeof *calls->at, compare_nodes, NULL);
    return NULL;
}

/* A capture takes the launches of all threads, since autograd has its own. */
static rp_error *read_graphs(matching *m)
{
    const rp_capture *t = m->capture->autograd.capture;
    RP_AUTO(rp_free_at) uint8_t *kinds = rp_call_kinds_new(t);
    RP_AUTO(rp_vec_deinit) graph_nodes calls = {0};
    size_t first = SIZE_MAX;
    RP_NEED(kinds);
    RP_TRY(list_calls(t, kinds, &calls));
    RP_EACH (node, &calls) {
        const rp_span *call = &t->tracks[RP_CALLS].at[node->id];
        rp_call_kind kind = rp_call_kind_of(kinds, call);
        if (kind == RP_CALL_END_CAPTURE && first < m->nodes.count)
            RP_TRY(add_graph(m, first));
        if (kind == RP_CALL_BEGIN_CAPTURE || kind == RP_CALL_END_CAPTURE)
            first = kind == RP_CALL_BEGIN_CAPTURE ? m->nodes.count : SIZE_MAX;
        if (first == SIZE_MAX ||
            (!(node->is_kernel = is_launch(t, kinds, call)) && kind != RP_CALL_COPY))
            continue;
        rp_value name =
            rp_args_find(&t->args, rp_slice_args(t, rp_slice_id(t, RP_CALLS, node->id)), "kernel");
        RP_TRY(node->is_kernel && name.kind == RP_VALUE_TEXT
                   ? number_name(m, name.text, &node->name)
                   : NULL);
        RP_NEED(rp_vec_push(&m->nodes, *node));
    }
    return NULL;
}

bool rp_stands_for_a_copy(const rp_capture *t, uint32_t slice)
{
    const char *name = rp_slice_name(t, slice);
    return rp_starts_with(name, "__amd_rocclr_") || rp_equal(name, "memcpy32_post") ||
           rp_equal(name, "memcpy128");
}

/* CUDA numbers a graph's nodes in the order of their capture. */
int64_t rp_order_in_graph(const rp_capture *t, uint32_t slice)
{
    const rp_span *span = rp_slice_span(t, slice);
    return rp_span_shape(t, span)->node > 0 ? rp_span_shape(t, span)->node : span->start_ns;
}

static rp_error *list_replay(matching *m, const uint32_t *slices, size_t count)
{
    const rp_capture *t = m->window->capture;
    m->replay.count = 0;
    for (size_t i = 0; i < count; i++) {
        const rp_span *span = rp_slice_span(t, slices[i]);
        graph_node node = {span->start_ns, RP_NONE, slices[i], false};
        if (rp_slice_track(t, slices[i]) == RP_DISPATCHES && !rp_stands_for_a_copy(t, slices[i])) {
            uint32_t *name = &m->name_of_kernel[rp_span_shape(t, span)->kernel];
            RP_TRY(*name == RP_NONE ? number_name(m, rp_slice_name(t, slices[i]), name) : NULL);
            node = (graph_node){rp_order_in_graph(t, slices[i]), *name, slices[i], true};
        }
        RP_NEED(rp_vec_push(&m->replay, node));
    }
    return NULL;
}

/* Where only counts agree, a matrix product must not fall to an operator that has none. */
static rp_error *check_categories(const matching *m, const graph_node *captured, size_t kernels,
                                  bool *fits)
{
    const rp_capture *t = m->window->capture;
    const rp_operator_rules *rules = m->capture->rules;
    for (size_t i = 0; i < kernels && *fits; i++) {
        uint32_t kernel = rp_span_shape(t, rp_slice_span(t, m->replay.at[i].id))->kernel, slice;
        if (!rp_uses_matrix_cores(m->capture->work->kernel_kinds[kernel].category))
            continue;
        RP_TRY(find_operator(m->capture, captured[i].id, &slice));
        const char *name =
            slice == RP_NONE ? "" : rp_slice_name(m->capture->autograd.capture, slice);
        const rp_yaml *own =
            rp_entry_field(rules, rp_operator_entry(rules, name), "category", NULL);
        *fits = !own ||
                rp_uses_matrix_cores(rp_kind_named(rp_category_names, RP_CATEGORIES, own->text));
    }
    return NULL;
}

/* Pairs the replay's kernels with a graph's in order, if all of them are among those. */
static rp_error *pair_in_order(matching *m, const captured_graph *graph, size_t kernels,
                               rp_replayed_list *pairs)
{
    size_t before = pairs->count, next = 0;
    RP_NEED(rp_vec_reserve(&m->ordered, graph->kernels));
    memcpy(m->ordered.at, m->nodes.at + graph->first, graph->kernels * sizeof *m->ordered.at);
    sort_nodes(m->ordered.at, graph->kernels, false);
    for (size_t i = 0; i < graph->kernels && next < kernels; i++)
        if (m->ordered.at[i].name == m->replay.at[next].name)
            RP_NEED(
                rp_vec_push(pairs, (rp_replayed){m->replay.at[next++].id, m->ordered.at[i].id}));
    pairs->count = next == kernels ? pairs->count : before;
    return NULL;
}

/* A profiler drops a kernel at times. One graph may then have all of the replay's, and a few more.
 */
static rp_error *match_with_losses(matching *m, size_t kernels, rp_replayed_list *pairs)
{
    enum { ONE_IN = 50 };
    size_t before = pairs->count;
    uint32_t shapes = 0;
    RP_EACH (graph, &m->graphs) {
        size_t earlier = pairs->count;
        if (graph->kernels > kernels && graph->kernels - kernels <= kernels / ONE_IN)
            RP_TRY(pair_in_order(m, graph, kernels, pairs));
        if (pairs->count == earlier)
            continue;
        if (earlier > before && graph->shapes != shapes) {
            pairs->count = before;
            m->ambiguous++;
            break;
        }
        pairs->count = before + kernels;
        shapes = graph->shapes;
    }
    return NULL;
}

static rp_error *match_replay(matching *m, rp_replayed_list *pairs)
{
    signature key = sort_nodes(m->replay.at, m->replay.count, true);
    uint32_t number = rp_intern_find(&m->signatures, &key, sizeof key);
    if (number == RP_NONE) {
        key = sort_nodes(m->replay.at, m->replay.count, false);
        number = rp_intern_find(&m->signatures, &key, sizeof key);
    }
    if (number == RP_NONE)
        return match_with_losses(m, key.kernels, pairs);
    graph_class *class = &m->classes.at[number];
    m->ambiguous += class->is_ambiguous;
    if (class->is_ambiguous)
        return NULL;
    class->turn = m->graphs.at[class->turn].next;
    const captured_graph *graph = &m->graphs.at[class->turn];
    const graph_node *captured = m->nodes.at + graph->first;
    bool fits = true;
    RP_TRY(key.names ? NULL : check_categories(m, captured, key.kernels, &fits));
    size_t count = !fits ? 0 : graph->count == m->replay.count ? graph->count : key.kernels;
    for (size_t i = 0; i < count; i++)
        RP_NEED(rp_vec_push(pairs, (rp_replayed){m->replay.at[i].id, captured[i].id}));
    return NULL;
}

static void explain_failure(const matching *m, rp_buf *cause)
{
    if (!m->graphs.count)
        rp_buf_put(
            cause,
            "no graph was captured in it, and it does not run the kernels of a replay "
            "with the same grids and times; give a run without graphs of the same model and batch "
            "size on the same kind of GPU, or profile the code that captures the graph");
    else if (m->ambiguous)
        rp_buf_put(cause, "several of its graphs fit a replay, and their shapes differ; give a "
                          "trace of the one capture that was replayed");
    else
        rp_buf_printf(cause,
                      "none of its %zu graph%s has the kernels of a replay; give the capture of "
                      "the same model and batch size",
                      m->graphs.count, rp_plural(m->graphs.count));
}

rp_error *rp_group_replays(const rp_window *w, rp_groups *replays)
{
    const rp_capture *t = w->capture;
    size_t work = t->first_slice[RP_SYNCS];
    RP_AUTO(rp_free_at) uint32_t *launch_of = NULL;
    if (!rp_names_a_graph_launch(w))
        return NULL;
    for (uint32_t slice = 0; slice < work; slice++) {
        const rp_span *span = rp_slice_span(t, slice);
        if (!rp_is_replayed(w, span))
            continue;
        RP_NEED(launch_of || (launch_of = rp_indexes_new(work)));
        launch_of[slice] = span->call;
    }
    RP_NEED(!launch_of || rp_groups_init(replays, launch_of, work, t->tracks[RP_CALLS].count));
    return NULL;
}

rp_error *rp_match_replays(const rp_window *w, const rp_groups *replays, rp_host_scopes *capture,
                           rp_replayed_list *pairs, rp_buf *cause)
{
    RP_AUTO(matching_deinit) matching m = {w, .capture = capture};
    RP_NEED(m.name_of_kernel = rp_indexes_new(rp_intern_count(&w->capture->kernels)));
    RP_TRY(read_graphs(&m));
    for (size_t call = 0; m.graphs.count && call < w->capture->tracks[RP_CALLS].count; call++) {
        if (!rp_group_size(replays, call))
            continue;
        RP_TRY(list_replay(&m, rp_group_items(replays, call), rp_group_size(replays, call)));
        RP_TRY(match_replay(&m, pairs));
    }
    explain_failure(&m, cause);
    RP_NEED(!cause->failed);
    return NULL;
}
