#include "analysis/timeline/window.h"

#include "analysis/labels.h"
#include "analysis/operators/autograd.h"
#include "analysis/timeline/cover.h"
#include "base/regex.h"
#include "base/threads.h"
#include "metrics/catalog.h"

#include <stdlib.h>

void rp_window_deinit(rp_window *window)
{
    rp_intern_deinit(&window->names);
    free(window->call_kinds);
    free(window->plain_name);
    free(window->operators.at);
    rp_packed_deinit(&window->operator_of);
    rp_packed_deinit(&window->kernels);
}

static rp_error *make_names_plain(rp_window *w)
{
    const rp_intern *names = &w->capture->names;
    RP_NEED(w->plain_name = rp_indexes_new(rp_intern_count(names)));
    for (size_t i = 0; i < rp_intern_count(names); i++) {
        rp_str plain = rp_plain_range_name(rp_intern_text(names, i));
        RP_NEED((w->plain_name[i] = rp_intern_add(&w->names, plain.at, plain.size)) != RP_NONE);
    }
    return NULL;
}

/* `matches` is by name, or NULL for all. */
static rp_error *collect_operators(rp_window *w, const char *domain_name, const bool *matches)
{
    const rp_capture *t = w->capture;
    uint32_t domain = domain_name ? rp_intern_find_text(&t->names, domain_name) : RP_NONE;
    RP_EACH (range, &t->tracks[RP_RANGES]) {
        if (range->start_ns == RP_UNKNOWN || range->end_ns == range->start_ns ||
            range->what == RP_NONE ||
            (domain_name && rp_span_number(t, RP_RANGES, range) != domain) ||
            (matches && !matches[range->what]))
            continue;
        RP_NEED(rp_vec_push(&w->operators, (uint32_t)(range - t->tracks[RP_RANGES].at)));
    }
    return NULL;
}

static rp_error *collect_matching(rp_window *w, const char *domain, const char *pattern,
                                  const char *origin)
{
    const rp_intern *names = &w->capture->names;
    RP_AUTO(rp_free_at) bool *matches = rp_array_new(rp_intern_count(names), sizeof *matches);
    RP_AUTO(rp_regex_close) rp_regex *regex = NULL;
    RP_NEED(matches);
    RP_TRY(rp_error_wrap(rp_regex_new(pattern, &regex), "%s", origin));
    for (size_t i = 0; i < rp_intern_count(names); i++)
        RP_TRY(rp_regex_search(regex, rp_intern_text(names, i), &matches[i]));
    return collect_operators(w, domain, matches);
}

static rp_error *find_usual_operators(rp_window *w, const rp_options *options)
{
    RP_AUTO(rp_catalog_deinit)
    rp_catalog catalog = {.files = options->catalog ? options->catalog : rp_embedded_catalog};
    const rp_yaml *root = NULL;
    RP_TRY(w->capture->tracks[RP_RANGES].count ? rp_catalog_parse(&catalog, "operators.yaml", &root)
                                               : NULL);
    RP_EACH_MEMBER (pattern, rp_yaml_get(root, "patterns")) {
        if (!pattern->text)
            return rp_yaml_error(pattern, "a pattern must be a regular expression");
        RP_TRY(w->operators.count
                   ? NULL
                   : collect_matching(w, "default", pattern->text, "operators.yaml"));
    }
    return w->operators.count ? NULL : collect_operators(w, "default", NULL);
}

static rp_error *find_operators(rp_window *w, const rp_options *options)
{
    if (!options->domain && !options->operators)
        return find_usual_operators(w, options);
    RP_TRY(options->operators
               ? collect_matching(w, options->domain, options->operators, "--operators")
               : collect_operators(w, options->domain, NULL));
    return w->operators.count
               ? NULL
               : rp_bad_input("no range matches " RP_OPTION(domain) " and " RP_OPTION(
                     operators) "; without "
                                "them, \"Operations by domain\" lists the ranges");
}

static void widen(rp_window *w, int64_t start_ns, int64_t end_ns)
{
    if (start_ns == RP_UNKNOWN)
        return;
    w->start_ns = w->start_ns == RP_UNKNOWN || start_ns < w->start_ns ? start_ns : w->start_ns;
    w->end_ns = end_ns > w->end_ns ? end_ns : w->end_ns;
}

static rp_error *take_chosen_bounds(rp_window *w, const rp_options *options)
{
    const rp_capture *t = w->capture;
    int64_t length_ns = rp_between(t->start_ns, t->end_ns);
    if (options->from_ns >= length_ns)
        return rp_bad_input(
            RP_OPTION(time_range) " starts after the trace's end; its times count from the "
                                  "trace's start");
    w->start_ns = t->start_ns + options->from_ns;
    w->end_ns = options->to_ns < length_ns ? t->start_ns + options->to_ns : t->end_ns;
    w->host_end_ns = w->end_ns;
    w->origin = "--time-range";
    return NULL;
}

static void span_gpu_work(rp_window *w)
{
    const rp_capture *t = w->capture;
    w->start_ns = w->end_ns = RP_UNKNOWN;
    w->origin = "the GPU work";
    for (size_t track = RP_DISPATCHES; track <= RP_COPIES; track++)
        RP_EACH (span, &t->tracks[track])
            widen(w, span->start_ns, span->end_ns);
    if (w->start_ns == RP_UNKNOWN) {
        widen(w, t->start_ns, t->end_ns);
        w->origin = "the whole trace";
    }
    w->host_end_ns = w->end_ns;
}

/* Work with no recorded call is taken to be launched when it starts. */
static int64_t launch_time(const rp_capture *t, const rp_span *work)
{
    const rp_span *call = rp_span_call(t, work);
    return call ? call->start_ns : work->start_ns;
}

/*
 * The GPU runs behind the host, so the window grows to hold all work that was launched inside it.
 * What the host launches in the added time then belongs to it too, unless the user chose the
 * operators: one step of a loop would otherwise draw in the next, and so all the rest.
 */
static rp_error *cover_launched_work(rp_window *w, bool are_chosen)
{
    RP_AUTO(rp_cover_deinit) rp_cover later = {0};
    const rp_capture *t = w->capture;
    int64_t from_ns = w->start_ns;
    for (size_t track = RP_DISPATCHES; track <= RP_COPIES; track++)
        RP_EACH (work, &t->tracks[track]) {
            int64_t launch_ns = launch_time(t, work);
            if (work->start_ns == RP_UNKNOWN || launch_ns < from_ns)
                continue;
            if (launch_ns < w->host_end_ns)
                widen(w, work->start_ns, work->end_ns);
            else if (!are_chosen)
                rp_cover_add(&later, 0, launch_ns, work->end_ns);
        }
    RP_TRY(rp_cover_merge(&later));
    RP_EACH (run, &later.intervals)
        if (run->start_ns < w->end_ns)
            widen(w, run->start_ns, run->end_ns);
    w->host_end_ns = are_chosen ? w->host_end_ns : w->end_ns;
    return NULL;
}

/* Whether the trace has kernels, and the window none of them. */
static bool misses_all_kernels(const rp_window *w)
{
    bool has_kernels = false;
    RP_EACH (kernel, &w->capture->tracks[RP_DISPATCHES]) {
        if (kernel->start_ns != RP_UNKNOWN && rp_window_has_work(w, kernel))
            return false;
        has_kernels |= kernel->start_ns != RP_UNKNOWN;
    }
    return has_kernels;
}

/* Ranges that miss all kernels, such as a profiler's own at its exit, do not mark what was run. */
static rp_error *find_bounds(rp_window *w, bool are_chosen)
{
    w->start_ns = w->end_ns = RP_UNKNOWN;
    w->origin = "the operators and the GPU work that they launch";
    RP_EACH (row, &w->operators)
        widen(w, rp_window_operator(w, *row).start_ns, rp_window_operator(w, *row).end_ns);
    w->host_end_ns = w->end_ns;
    RP_TRY(w->has_operators ? cover_launched_work(w, are_chosen) : NULL);
    if (!w->has_operators || (!are_chosen && misses_all_kernels(w)))
        span_gpu_work(w);
    return NULL;
}

/* Of two that start together the outer comes first, so that the inner ends up on top of the stack.
 */
static inline int order_operators(rp_operator left, rp_operator right)
{
    if (left.thread != right.thread)
        return RP_ORDER(left.thread, right.thread);
    if (left.start_ns != right.start_ns)
        return RP_ORDER(left.start_ns, right.start_ns);
    return left.end_ns != right.end_ns ? RP_ORDER(right.end_ns, left.end_ns)
                                       : RP_ORDER(left.name, right.name);
}

static int compare_operators(const void *a, const void *b, void *window)
{
    return order_operators(rp_window_operator(window, *(const uint32_t *)a),
                           rp_window_operator(window, *(const uint32_t *)b));
}

static int compare_calls(const void *a, const void *b, void *capture)
{
    const rp_span *calls = ((const rp_capture *)capture)->tracks[RP_CALLS].at;
    const rp_span *left = &calls[*(const uint32_t *)a], *right = &calls[*(const uint32_t *)b];
    if (left->place != right->place)
        return RP_ORDER(left->place, right->place);
    return left->start_ns != right->start_ns ? RP_ORDER(left->start_ns, right->start_ns)
                                             : RP_ORDER(left, right);
}

static int compare_kernels(const void *a, const void *b, void *capture)
{
    const rp_span *left = rp_dispatch(capture, *(const uint32_t *)a);
    const rp_span *right = rp_dispatch(capture, *(const uint32_t *)b);
    int64_t devices[] = {rp_span_place(capture, left)->device,
                         rp_span_place(capture, right)->device};
    if (devices[0] != devices[1])
        return RP_ORDER(devices[0], devices[1]);
    return left->start_ns != right->start_ns ? RP_ORDER(left->start_ns, right->start_ns)
                                             : RP_ORDER(left, right);
}

static rp_error *list_kernels(const rp_window *w, rp_packed *result)
{
    RP_AUTO(rp_vec_deinit) rp_u32s rows = {0};
    RP_NEED(rp_list_timed_rows(w->capture, RP_DISPATCHES, &rows));
    rp_sort(rows.at, rows.count, sizeof *rows.at, compare_kernels, (void *)w->capture);
    RP_NEED(rp_packed_from(result, rows.at, rows.count, 1));
    return NULL;
}

/* `rows` are calls by thread and start. `threads` is by place, or NULL for each call's own. */
static rp_error *attribute_rows(const rp_window *w, const rp_u32s *rows, const uint32_t *threads,
                                uint32_t *operator_of)
{
    const rp_spans *calls = &w->capture->tracks[RP_CALLS];
    RP_AUTO(rp_vec_deinit) RP_VEC(rp_operator) stack = {0};
    size_t next = 0;
    RP_EACH (row, rows) {
        const rp_span *call = &calls->at[*row];
        rp_operator point = {call->start_ns, RP_UNKNOWN,
                             threads ? threads[call->place] : call->place, 0};
        for (; next < w->operators.count; next++) {
            rp_operator op = rp_window_operator(w, w->operators.at[next]);
            if (order_operators(op, point) >= 0)
                break;
            /* One that has ended before another starts holds no later call. */
            while (stack.count && rp_vec_last(&stack)->end_ns <= op.start_ns)
                stack.count--;
            RP_NEED(rp_vec_push(&stack, op));
        }
        for (; stack.count; stack.count--) {
            const rp_operator *top = rp_vec_last(&stack);
            if (top->thread == point.thread && top->end_ns > call->start_ns) {
                operator_of[*row] = top->name;
                break;
            }
        }
    }
    return NULL;
}

static int compare_by_caller(const void *a, const void *b, void *autograd)
{
    const rp_span *calls = ((const rp_autograd *)autograd)->capture->tracks[RP_CALLS].at;
    const rp_span *left = &calls[*(const uint32_t *)a], *right = &calls[*(const uint32_t *)b];
    int order = RP_ORDER(rp_caller_of(autograd, left->place), rp_caller_of(autograd, right->place));
    return order ? order : RP_ORDER(left->start_ns, right->start_ns);
}

/* A call of autograd's thread that no chosen operator surrounds is made for the waiting thread's.
 */
static rp_error *attribute_calls(const rp_window *w, bool are_chosen, rp_packed *result)
{
    const rp_spans *calls = &w->capture->tracks[RP_CALLS];
    RP_AUTO(rp_vec_deinit) rp_u32s rows = {0};
    RP_AUTO(rp_autograd_deinit) rp_autograd autograd = {0};
    RP_AUTO(rp_free_at) uint32_t *operator_of = rp_indexes_new(calls->count);
    size_t kept = 0;
    RP_NEED(operator_of &&
            (!w->operators.count || rp_list_timed_rows(w->capture, RP_CALLS, &rows)));
    rp_sort(rows.at, rows.count, sizeof *rows.at, compare_calls, (void *)w->capture);
    RP_TRY(attribute_rows(w, &rows, NULL, operator_of));
    RP_TRY(are_chosen ? rp_autograd_init(&autograd, w->capture) : NULL);
    for (size_t i = 0; autograd.caller && i < rows.count; i++)
        if (operator_of[rows.at[i]] == RP_NONE &&
            autograd.caller[calls->at[rows.at[i]].place] != RP_NONE)
            rows.at[kept++] = rows.at[i];
    rows.count = kept;
    rp_sort(rows.at, rows.count, sizeof *rows.at, compare_by_caller, &autograd);
    RP_TRY(attribute_rows(w, &rows, autograd.caller, operator_of));
    RP_NEED(rp_packed_from(result, operator_of, calls->count, 0));
    return NULL;
}

/* Operators that start outside a chosen window still own their calls, but are not counted. */
static rp_error *measure_operators(rp_window *w)
{
    RP_AUTO(rp_cover_deinit) rp_cover cover = {0};
    size_t kept = 0;
    for (size_t i = 0; i < w->operators.count; i++) {
        rp_operator op = rp_window_operator(w, w->operators.at[i]);
        if (op.start_ns < w->start_ns || op.start_ns >= w->end_ns)
            continue;
        w->operators.at[kept++] = w->operators.at[i];
        rp_cover_add(&cover, op.thread, op.start_ns, op.end_ns);
    }
    w->operators.count = kept;
    RP_TRY(rp_cover_merge(&cover));
    w->operator_ns = kept ? 0 : RP_UNKNOWN;
    RP_EACH (part, &cover.intervals)
        w->operator_ns = rp_add_capped(w->operator_ns, part->end_ns - part->start_ns);
    return NULL;
}

size_t rp_timeline_threads(const rp_capture *capture, const rp_options *options)
{
    enum { LEAST_WORK = 1 << 15 }; /* Kernels and copies. */
    return capture->first_slice[RP_SYNCS] < LEAST_WORK ? 1 : rp_thread_count(options->threads);
}

typedef struct {
    rp_window *window;
    const rp_options *options;
    rp_window
        before; /* A copy to read, while the bounds of `window` are written for each kernel. */
} filling;

/* Neither the calls' operators nor the kernels' order depend on the window's bounds. */
static rp_error *fill_part(void *context, size_t worker, size_t index)
{
    enum { CALLS, BOUNDS, KERNELS };
    const filling *f = context;
    bool are_chosen = f->options->domain || f->options->operators;
    (void)worker;
    if (index == CALLS)
        return f->before.skips_calls
                   ? NULL
                   : attribute_calls(&f->before, are_chosen, &f->window->operator_of);
    if (index == KERNELS)
        return list_kernels(&f->before, &f->window->kernels);
    return f->options->to_ns ? take_chosen_bounds(f->window, f->options)
                             : find_bounds(f->window, are_chosen);
}

rp_error *rp_window_init(rp_window *w, const rp_capture *capture, const rp_options *options)
{
    w->capture = capture;
    RP_NEED(w->call_kinds = rp_call_kinds_new(capture));
    RP_TRY(make_names_plain(w));
    RP_TRY(find_operators(w, options));
    w->has_operators = w->operators.count;
    rp_sort(w->operators.at, w->operators.count, sizeof *w->operators.at, compare_operators, w);
    RP_TRY(rp_parallel(rp_timeline_threads(capture, options), 3, fill_part,
                       &(filling){w, options, *w}));
    return measure_operators(w);
}

size_t rp_window_device_end(const rp_window *w, size_t first)
{
    int64_t device = rp_span_place(w->capture, rp_window_kernel(w, first))->device;
    size_t low = first + 1, high = w->kernels.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rp_span_place(w->capture, rp_window_kernel(w, middle))->device == device)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds_work(const void *window, const rp_span *dispatch)
{
    return rp_window_has_work(window, dispatch);
}

rp_error *rp_select(rp_selection *selection, const rp_capture *capture, const rp_options *options)
{
    RP_AUTO(rp_window_deinit) rp_window window = {.skips_calls = true};
    bool has_window = options->to_ns || !rp_capture_has(capture, RP_HAS_METRICS);
    RP_TRY(has_window ? rp_window_init(&window, capture, options) : NULL);
    RP_TRY(rp_selection_init(selection, capture, rp_filter_with_labels(options),
                             (rp_window_test){has_window ? holds_work : NULL, &window}));
    RP_TRY(rp_totals_find_medians(&selection->kernels, capture, &selection->listed));
    RP_TRY(rp_totals_find_medians(&selection->shapes, capture, &selection->listed));
    return rp_capture_has(capture, RP_HAS_METRICS) ? rp_selection_map_passes(selection) : NULL;
}
