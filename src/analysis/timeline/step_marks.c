/* Steps that the program marks. They are those of one thread, which has the most marks. */
#include "analysis/timeline/steps.h"

#include "analysis/operators/autograd.h"
#include "analysis/operators/rules.h"
#include "base/number.h"
#include "base/regex.h"

#include <stdlib.h>

static const char profiler_prefix[] = "ProfilerStep#";

typedef struct {
    const rp_window *window;
    const rp_capture *capture;
    const rp_options *options;
    rp_autograd autograd;
    rp_u32s marks; /* Slices. */
} search;

static void search_deinit(search *s)
{
    rp_autograd_deinit(&s->autograd);
    free(s->marks.at);
}

static const rp_span *mark_at(const search *s, size_t place)
{
    return rp_slice_span(s->capture, s->marks.at[place]);
}

static int compare_marks(const void *a, const void *b, void *capture)
{
    const rp_span *left = rp_slice_span(capture, *(const uint32_t *)a);
    const rp_span *right = rp_slice_span(capture, *(const uint32_t *)b);
    if (left->start_ns != right->start_ns)
        return RP_ORDER(left->start_ns, right->start_ns);
    return left->end_ns != right->end_ns ? RP_ORDER(right->end_ns, left->end_ns)
                                         : RP_ORDER(left, right);
}

/* Keeps the outermost marks of the thread that has most, in order of time. */
static rp_error *tidy_marks(search *s)
{
    RP_AUTO(rp_free_at)
    size_t *counts = rp_array_new(rp_intern_count(&s->capture->places), sizeof *counts);
    size_t kept = 0;
    uint32_t thread = s->marks.count ? mark_at(s, 0)->place : 0;
    RP_NEED(counts);
    for (size_t i = 0; i < s->marks.count; i++)
        thread = ++counts[mark_at(s, i)->place] > counts[thread] ? mark_at(s, i)->place : thread;
    rp_sort(s->marks.at, s->marks.count, sizeof(uint32_t), compare_marks, (void *)s->capture);
    for (size_t i = 0; i < s->marks.count; i++)
        if (mark_at(s, i)->place == thread &&
            (!kept || mark_at(s, i)->start_ns >= mark_at(s, kept - 1)->end_ns))
            s->marks.at[kept++] = s->marks.at[i];
    s->marks.count = kept;
    return NULL;
}

/*
 * `group_of` is by the `what` of a track, and gives a number below `groups` or RP_NONE. The marks
 * are the slices of the group that takes the most time.
 */
static rp_error *collect(search *s, rp_track track, const uint32_t *group_of, size_t groups)
{
    if (!groups)
        return NULL;
    const rp_spans *spans = &s->capture->tracks[track];
    RP_AUTO(rp_free_at) int64_t *sums_ns = rp_array_new(groups, sizeof *sums_ns);
    size_t best = 0;
    RP_NEED(sums_ns);
    RP_EACH (span, spans)
        if (span->what != RP_NONE && group_of[span->what] != RP_NONE)
            sums_ns[group_of[span->what]] =
                rp_add_capped(sums_ns[group_of[span->what]], rp_span_ns(span));
    for (size_t i = 0; i < groups; i++)
        best = sums_ns[i] > sums_ns[best] ? i : best;
    RP_EACH (span, spans)
        if (span->what != RP_NONE && group_of[span->what] == best && span->start_ns != RP_UNKNOWN)
            RP_NEED(
                rp_vec_push(&s->marks, rp_slice_id(s->capture, track, (size_t)(span - spans->at))));
    return tidy_marks(s);
}

/* The marks are the ranges whose name starts with `prefix`, or that `regex` matches. */
static rp_error *collect_named(search *s, const char *prefix, rp_regex *regex)
{
    const rp_intern *names = &s->capture->names;
    RP_AUTO(rp_free_at) uint32_t *group_of = rp_indexes_new(rp_intern_count(names));
    bool any = false;
    RP_NEED(group_of);
    for (size_t i = 0; i < rp_intern_count(names); i++) {
        bool matches = prefix && rp_starts_with(rp_intern_text(names, i), prefix);
        RP_TRY(rp_regex_search(regex, rp_intern_text(names, i), &matches));
        group_of[i] = matches ? 0 : RP_NONE;
        any |= matches;
    }
    return collect(s, RP_RANGES, group_of, any);
}

static rp_error *collect_chosen(search *s)
{
    RP_AUTO(rp_regex_close) rp_regex *regex = NULL;
    RP_TRY(rp_error_wrap(rp_regex_new(s->options->steps, &regex), RP_OPTION(steps)));
    RP_TRY(collect_named(s, NULL, regex));
    return s->marks.count
               ? NULL
               : rp_bad_input("no range matches " RP_OPTION(steps) "; without it, \"Operations by "
                                                                   "domain\" lists the ranges");
}

/* Optimizers that run with no backward pass between them end one step. */
static rp_error *collect_optimizers(search *s)
{
    const rp_capture *t = s->capture;
    RP_AUTO(rp_vec_deinit) rp_u32s nodes = {0};
    size_t kept = 0, next = 0;
    RP_TRY(collect_named(s, "Optimizer.step#", NULL));
    for (size_t row = 0; s->marks.count && row < t->tracks[RP_RANGES].count; row++)
        if (rp_range_role_of(&s->autograd, rp_slice_id(t, RP_RANGES, row)) == RP_ROLE_BACKWARD)
            RP_NEED(rp_vec_push(&nodes, rp_slice_id(t, RP_RANGES, row)));
    rp_sort(nodes.at, nodes.count, sizeof(uint32_t), compare_marks, (void *)t);
    for (size_t i = 0; i < s->marks.count; i++) {
        size_t before = next;
        while (next < nodes.count &&
               rp_slice_span(t, nodes.at[next])->start_ns < mark_at(s, i)->end_ns)
            next++;
        kept -= kept && nodes.count && next == before;
        s->marks.at[kept++] = s->marks.at[i];
    }
    s->marks.count = kept;
    return NULL;
}

/* "step 1" and "step 2" are one group, and "batch" another. */
static rp_error *collect_ranges(search *s)
{
    const rp_capture *t = s->capture;
    const rp_window *w = s->window;
    RP_AUTO(rp_operator_rules_deinit) rp_operator_rules rules = {0};
    RP_AUTO(rp_intern_deinit) rp_intern groups = {0};
    RP_AUTO(rp_free_at) uint32_t *group_of = rp_indexes_new(rp_intern_count(&t->names));
    RP_AUTO(rp_free_at) uint32_t *first_with = rp_indexes_new(rp_intern_count(&w->names));
    RP_NEED(group_of && first_with);
    RP_TRY(rp_operator_rules_init(&rules, s->options->catalog, RP_RULES_OF_NAMES));
    RP_EACH (range, &t->tracks[RP_RANGES]) {
        uint32_t slice = rp_slice_id(t, RP_RANGES, (size_t)(range - t->tracks[RP_RANGES].at));
        if (rp_range_role_of(&s->autograd, slice) != RP_ROLE_RANGE)
            continue;
        uint32_t plain = rp_window_name(w, range->what), *first = &first_with[plain];
        const char *name = rp_intern_text(&w->names, plain);
        size_t size = *first == RP_NONE ? rp_step_prefix(&rules, name) : 0;
        *first = *first == RP_NONE ? range->what : *first;
        RP_NEED(!size || (group_of[*first] = rp_intern_add(&groups, name, size)) != RP_NONE);
        group_of[range->what] = group_of[*first];
    }
    return collect(s, RP_RANGES, group_of, rp_intern_count(&groups));
}

/* The module that takes the most time is the whole model. */
static rp_error *collect_modules(search *s)
{
    const rp_capture *t = s->capture;
    RP_AUTO(rp_free_at) uint32_t *group_of = rp_indexes_new(rp_intern_count(&t->functions));
    RP_NEED(group_of);
    for (size_t row = 0; row < t->tracks[RP_FUNCTIONS].count; row++) {
        uint32_t what = t->tracks[RP_FUNCTIONS].at[row].what;
        if (what != RP_NONE && rp_slice_module(t, rp_slice_id(t, RP_FUNCTIONS, row)))
            group_of[what] = what;
    }
    return collect(s, RP_FUNCTIONS, group_of, rp_intern_count(&t->functions));
}

static uint32_t number_of(const search *s, size_t place, rp_step_source source)
{
    const char *name = rp_slice_name(s->capture, s->marks.at[place]);
    int64_t number;
    name += source == RP_STEPS_BY_PROFILER ? strlen(profiler_prefix) : 0;
    return source == RP_STEPS_BY_PROFILER &&
                   rp_parse_i64((rp_str){name, strspn(name, "0123456789")}, &number) &&
                   number < RP_NONE
               ? (uint32_t)number
               : (uint32_t)place + 1;
}

/* A step lasts until the next mark, so that what lies between two ranges counts too. */
static rp_error *cut_steps(const search *s, rp_steps *steps)
{
    const rp_window *w = s->window;
    for (size_t i = 0; i < s->marks.count; i++) {
        const rp_span *mark = mark_at(s, i);
        rp_run_step step = {.host_start_ns = mark->start_ns,
                            .host_end_ns =
                                i + 1 < s->marks.count ? mark_at(s, i + 1)->start_ns : mark->end_ns,
                            .number = number_of(s, i, steps->source)};
        if (steps->source == RP_STEPS_BY_OPTIMIZER) {
            step.host_end_ns = mark->end_ns;
            step.host_start_ns = i ? mark_at(s, i - 1)->end_ns
                                 : s->options->to_ns
                                     ? s->capture->start_ns
                                     : rp_clamp(w->start_ns, s->capture->start_ns, mark->start_ns);
        }
        step.end_ns = step.host_end_ns;
        if (!s->options->to_ns ||
            (step.host_start_ns >= w->start_ns && step.host_end_ns <= w->end_ns))
            RP_NEED(rp_vec_push(&steps->list, step));
    }
    return NULL;
}

/*
 * A trace often begins with the GPU still at work on an earlier step, whose launches it lacks. The
 * first step starts when that work ends. `first_ns` is when its own first kernel starts.
 */
static int64_t find_start(const rp_capture *t, const rp_run_step *step, int64_t first_ns)
{
    int64_t start_ns = step->host_start_ns;
    for (uint32_t slice = 0; rp_slice_is_work(t, slice); slice++) {
        const rp_span *work = rp_slice_span(t, slice), *call = rp_span_call(t, work);
        if (work->start_ns != RP_UNKNOWN && work->start_ns < first_ns && work->end_ns > start_ns &&
            (!call || call->start_ns < step->host_start_ns))
            start_ns = work->end_ns;
    }
    return rp_clamp(start_ns, step->host_start_ns, step->end_ns);
}

/*
 * Counts the work of the marks' own process, and drops the steps at both ends that have none, such
 * as the one in which a profiler stops. Gives whether the steps hold half of the kernels.
 */
static bool measure_steps(const search *s, rp_steps *steps)
{
    const rp_capture *t = s->capture;
    rp_run_step *all = steps->list.at;
    size_t first = steps->list.count, end = 0, inside = 0, outside = 0;
    int64_t first_ns = INT64_MAX, process = rp_span_place(t, mark_at(s, 0))->process;
    for (uint32_t slice = 0; rp_slice_is_work(t, slice); slice++) {
        const rp_span *work = rp_slice_span(t, slice), *call = rp_span_call(t, work);
        bool is_kernel = rp_slice_track(t, slice) == RP_DISPATCHES;
        if (!call || call->start_ns == RP_UNKNOWN || work->start_ns == RP_UNKNOWN ||
            rp_span_place(t, call)->process != process || !rp_window_has_work(s->window, work))
            continue;
        uint32_t step = rp_step_of(steps, t, work);
        *(step == RP_NONE ? &outside : &inside) += is_kernel;
        if (step == RP_NONE)
            continue;
        all[step].end_ns = rp_clamp(work->end_ns, all[step].end_ns, INT64_MAX);
        all[step].kernels += is_kernel;
        all[step].kernel_ns = rp_add_capped(all[step].kernel_ns, is_kernel ? rp_span_ns(work) : 0);
        first_ns = is_kernel && work->start_ns < first_ns ? work->start_ns : first_ns;
        first = rp_min(first, step);
        end = rp_max(end, (size_t)step + 1);
    }
    steps->list.count = first < end ? end - first : 0;
    for (size_t i = 0; i < steps->list.count; i++) {
        all[i] = all[first + i];
        all[i].start_ns = i ? all[i - 1].end_ns : find_start(t, all, first_ns);
        all[i].end_ns = rp_clamp(all[i].end_ns, all[i].start_ns, INT64_MAX);
    }
    return inside >= outside;
}

/* Leaves `steps` as they are, unless this source gives at least `fewest`. */
static rp_error *try_source(search *s, rp_step_source source, size_t fewest, rp_steps *steps)
{
    bool is_guess = !s->options->steps && source >= RP_STEPS_BY_RANGE;
    s->marks.count = 0;
    RP_TRY(s->options->steps                 ? collect_chosen(s)
           : source == RP_STEPS_BY_PROFILER  ? collect_named(s, profiler_prefix, NULL)
           : source == RP_STEPS_BY_OPTIMIZER ? collect_optimizers(s)
           : source == RP_STEPS_BY_RANGE     ? collect_ranges(s)
                                             : collect_modules(s));
    if (s->marks.count < fewest)
        return NULL;
    rp_steps found = {.source = source, .mark = s->marks.at[0]};
    rp_error *error = cut_steps(s, &found);
    bool is_taken = !error && (measure_steps(s, &found) || !is_guess) && found.list.count >= fewest;
    free(is_taken ? steps->list.at : found.list.at);
    *steps = is_taken ? found : *steps;
    return error;
}

/* A lone step yields to a later source that has several: profile() with no step() marks only one.
 */
rp_error *rp_find_marked_steps(const rp_window *window, const rp_options *options, rp_steps *steps)
{
    const rp_capture *t = window->capture;
    RP_AUTO(search_deinit) search s = {window, t, .options = options};
    if (options->steps)
        return try_source(&s, RP_STEPS_BY_RANGE, 1, steps);
    RP_TRY(rp_autograd_init(&s.autograd, t));
    for (rp_step_source source = RP_STEPS_BY_PROFILER;
         t->tracks[RP_RANGES].count && source <= RP_STEPS_BY_RANGE && steps->list.count < 2;
         source++)
        RP_TRY(try_source(&s, source, steps->list.count + 1, steps));
    return steps->list.count ? NULL : try_source(&s, RP_STEPS_BY_MODULE, 1, steps);
}
