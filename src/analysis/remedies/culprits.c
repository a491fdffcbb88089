/* Names what a remedy changes as the user knows it: by operator, range, function, file and line. */
#include "analysis/operators/label_rules.h"
#include "analysis/remedies/pass.h"

enum { LONGEST_NAME = 72 };

static uint32_t parent_of(const rp_capture *t, uint32_t slice)
{
    return rp_slice_span(t, slice)->parent;
}

/* The innermost function around a slice that is no library's, or else the innermost of all. */
static uint32_t user_function(const rp_run_survey *survey, uint32_t slice)
{
    const rp_host_slices *host = &survey->graph->host;
    uint32_t innermost = rp_function_around(host, slice), at = innermost;
    while (at != RP_NONE && rp_traits_of(survey, at) & RP_IS_LIBRARY_CODE)
        at = rp_function_around(host, parent_of(survey->capture, at));
    return at == RP_NONE ? innermost : at;
}

/* The size of "read 12" without its count. */
static size_t without_count(const char *name)
{
    size_t size = strlen(name), kept = size;
    while (kept && rp_is_digit(name[kept - 1]))
        kept--;
    return kept && !rp_is_alpha(name[kept - 1]) ? kept : size;
}

/* The name of a user's range as the report shows it, or NULL for another slice. */
static const char *range_name(const rp_run_survey *survey, uint32_t slice)
{
    const rp_window *w = survey->graph->window;
    return rp_slice_kind_of(w->capture, slice) == RP_SLICE_ANNOTATION
               ? rp_window_text(w, rp_window_name(w, rp_slice_span(w->capture, slice)->what))
               : NULL;
}

/* Slices of one name have one number. So have a user's ranges that differ only in a count at the
 * end. */
static uint64_t name_number(const rp_run_survey *survey, uint32_t slice)
{
    const rp_capture *t = survey->capture;
    if (slice == RP_NONE)
        return UINT64_MAX;
    rp_track track = rp_slice_track(t, slice);
    const rp_span *span = rp_slice_span(t, slice);
    const char *text = range_name(survey, slice);
    if (text)
        return (uint64_t)track << 32 | 1U << 31 | rp_hash(text, without_count(text));
    uint32_t name = track == RP_DISPATCHES ? rp_span_shape(t, span)->kernel
                    : track == RP_RANGES   ? rp_window_name(survey->graph->window, span->what)
                                           : span->what;
    return (uint64_t)track << 32 | name;
}

static void count(rp_remedy_pass *p, rp_blames *all, rp_blame one, uint64_t place)
{
    uint64_t key[] = {name_number(p->survey, one.slice), place};
    rp_blame *sum = rp_map_add(all, RP_KEY(key), (rp_blame){.to_ns = -1});
    p->failed |= !sum;
    if (!sum)
        return;
    one.ns += sum->ns;
    one.count += sum->count;
    if (one.to_ns - one.from_ns > sum->to_ns - sum->from_ns)
        *sum = one;
    sum->ns = one.ns;
    sum->count = one.count;
}

void rp_blame_slice(rp_remedy_pass *p, uint32_t slice, int64_t from_ns, int64_t to_ns, double ns)
{
    if (p->takes_notes && ns > 0)
        count(p, &p->culprits, (rp_blame){ns, 1, from_ns, to_ns, slice, RP_NONE},
              name_number(p->survey, user_function(p->survey, slice)));
}

/* A range that holds a whole step, or more, does not tell what a pause within it was for. */
static bool is_whole_step(const rp_run_survey *survey, uint32_t slice)
{
    const rp_span *span = rp_slice_span(survey->capture, slice);
    const rp_steps *steps = &survey->analysis->steps;
    if (rp_slice_track(survey->capture, slice) != RP_RANGES)
        return false;
    if (steps->source == RP_STEPS_BY_PROFILER || steps->source == RP_STEPS_BY_RANGE) {
        const rp_span *mark = rp_slice_span(survey->capture, steps->mark);
        const char *name = rp_slice_name(survey->capture, slice);
        const char *other = rp_slice_name(survey->capture, steps->mark);
        if (name && other && span->place == mark->place &&
            !strncmp(name, other, rp_max(strcspn(other, "0123456789"), 1)))
            return true;
    }
    return span->start_ns <= survey->span.start_ns && span->end_ns >= survey->span.end_ns;
}

/* A user of JAX knows a jitted call by its name, and nothing of the runtime or its threads. */
static uint32_t jitted_call_filling(const rp_run_survey *survey, rp_host_gap pause)
{
    const rp_host_slices *host = &survey->graph->host;
    uint32_t place = host->dispatcher == RP_NONE ? pause.place : host->dispatcher, call = RP_NONE;
    for (uint32_t at = rp_slice_filling(host, place, pause.from_ns, pause.to_ns); at != RP_NONE;
         at = parent_of(survey->capture, at))
        call = rp_traits_of(survey, at) & RP_IS_JITTED_CALL ? at : call;
    return call;
}

static uint32_t slice_filling(const rp_run_survey *survey, rp_host_gap pause)
{
    uint32_t slice = survey->is_jax ? jitted_call_filling(survey, pause) : RP_NONE;
    if (slice != RP_NONE)
        return slice;
    slice = rp_slice_filling(&survey->graph->host, pause.place, pause.from_ns, pause.to_ns);
    return slice == RP_NONE || is_whole_step(survey, slice) ? RP_NONE : slice;
}

uint32_t rp_owner_of(const rp_run_survey *survey, uint32_t node)
{
    uint32_t slice = RP_NODE(survey->graph, node)->slice;
    rp_work work = rp_work_in_any_step(&survey->analysis->work, slice);
    return work.call && !work.site->is_twins && work.call->id < rp_slice_count(survey->capture)
               ? work.call->id
               : slice;
}

void rp_blame_pause(rp_remedy_pass *p, rp_host_gap pause, double ns)
{
    if (!p->takes_notes || !(ns > 0))
        return;
    const rp_run_survey *survey = p->survey;
    uint32_t slice = pause.place == RP_NONE ? RP_NONE : slice_filling(survey, pause),
             next = RP_NONE;
    if (slice != RP_NONE) {
        const rp_span *span = rp_slice_span(survey->capture, slice);
        int64_t inside_ns = rp_clamp(span->end_ns, pause.from_ns, pause.to_ns) -
                            rp_clamp(span->start_ns, pause.from_ns, pause.to_ns);
        rp_blame_slice(p, slice, pause.from_ns, pause.to_ns, fmin(ns, (double)inside_ns));
        return;
    }
    if (pause.node != RP_NONE)
        next = rp_node_is_work(RP_NODE(p->graph, pause.node))
                   ? rp_owner_of(survey, pause.node)
                   : RP_NODE(p->graph, pause.node)->slice;
    count(p, &p->culprits, (rp_blame){ns, 1, pause.from_ns, pause.to_ns, RP_NONE, next},
          name_number(survey, next));
}

void rp_blame_work(rp_remedy_pass *p, uint32_t id, double ns)
{
    const rp_run_node *node = RP_NODE(p->graph, id);
    if (p->takes_notes && ns > 0)
        count(p, &p->culprits,
              (rp_blame){ns, 1, node->start_ns, node->end_ns, rp_owner_of(p->survey, id), RP_NONE},
              0);
}

rp_proof rp_proof_of(const rp_capture *capture, uint32_t slice, int64_t from_ns, int64_t to_ns)
{
    return (rp_proof){from_ns - capture->start_ns, to_ns - capture->start_ns, slice,
                      .has_slice = slice != RP_NONE};
}

/* It is cut between characters, and loses the address that Python puts in a method's name. */
static void put_short(rp_buf *out, const char *name)
{
    const char *address = strstr(name, " at 0x");
    size_t size = address ? (size_t)(address - name) : strlen(name), kept = size;
    for (kept = rp_min(size, LONGEST_NAME); kept && kept < size && (name[kept] & 0xc0) == 0x80;)
        kept--;
    rp_buf_add(out, name, kept);
    rp_buf_put(out, kept < size ? "[...]" : address && *name == '<' ? ">" : "");
}

/* Nsight Systems gives all of ATen's kernels a few short names, so the whole name tells more. */
static const char *label_of_kernel(rp_remedy_pass *p, const rp_shape *shape, rp_label_rules *rules)
{
    const rp_timeline_analysis *analysis = p->survey->analysis;
    const char *shared = rp_intern_text(&analysis->labels, shape->family), *own = NULL;
    const char *name = rp_intern_text(&analysis->capture->kernels, shape->kernel);
    if (!analysis->options->name_depth && !rp_equal(shared, name) &&
        rp_equal(shared, rp_intern_text(&analysis->capture->families, shape->family))) {
        rp_error *error = rp_label_rules_init(rules, analysis->options->catalog);
        error = rp_error_forgive(error ? error : rp_label_of(rules, name, &own));
        p->failed |= error != NULL;
        rp_error_free(error);
    }
    return own ? own : shared;
}

static void put_name(rp_remedy_pass *p, uint32_t slice, rp_buf *out)
{
    RP_AUTO(rp_label_rules_deinit) rp_label_rules rules = {0};
    const rp_run_survey *survey = p->survey;
    static const char *const copies[] = {"a copy to the GPU", "a copy from the GPU"};
    const rp_capture *t = survey->capture;
    const rp_span *span = rp_slice_span(t, slice);
    rp_track track = rp_slice_track(t, slice);
    rp_frame source = rp_slice_source(t, slice);
    const char *name = rp_slice_name(t, slice);
    bool is_quoted = rp_slice_kind_of(t, slice) == RP_SLICE_ANNOTATION;
    if (track == RP_DISPATCHES)
        name = label_of_kernel(p, rp_span_shape(t, span), &rules);
    else if (track == RP_COPIES)
        name = rp_span_route(t, span)->kind <= RP_D2H ? copies[rp_span_route(t, span)->kind]
                                                      : "a copy or fill";
    else if (track == RP_RANGES)
        name = rp_window_text(survey->graph->window,
                              rp_window_name(survey->graph->window, span->what));
    else if (source.path.size)
        name = strstr(name + source.path.size, "): ") + strlen("): ");
    rp_buf_repeat(out, "\"", is_quoted);
    put_short(out, name ? name : "a slice with no name");
    rp_buf_repeat(out, "\"", is_quoted);
    if (source.path.size)
        rp_buf_printf(out, " (%.*s:%lld)", (int)source.path.size, source.path.at,
                      (long long)source.line);
}

/* What places a slice in the program: the user's function, or else the range around it. */
static uint32_t surrounding(const rp_run_survey *survey, uint32_t slice)
{
    const rp_capture *t = survey->capture;
    if (rp_slice_is_work(t, slice))
        return RP_NONE;
    uint32_t at = user_function(survey, slice);
    if (at != RP_NONE)
        return at == slice ? RP_NONE : at;
    bool is_call = rp_slice_track(t, slice) == RP_CALLS;
    for (at = parent_of(t, slice); at != RP_NONE; at = parent_of(t, at))
        if (is_call || rp_slice_kind_of(t, at) == RP_SLICE_ANNOTATION)
            return is_whole_step(survey, at) ? RP_NONE : at;
    return RP_NONE;
}

static const char *describe(rp_remedy_pass *p, const rp_blame *culprit, bool with_place)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_run_survey *survey = p->survey;
    uint32_t slice = culprit->slice == RP_NONE ? culprit->next : culprit->slice;
    if (slice == RP_NONE)
        return NULL;
    rp_buf_put(&text, culprit->slice == RP_NONE ? "the code just before " : "");
    const char *name = range_name(survey, slice);
    bool is_one_of_many = culprit->count > 1 && name && name[without_count(name)];
    rp_buf_put(&text, is_one_of_many ? "ranges such as " : "");
    put_name(p, slice, &text);
    uint32_t around = with_place && !is_one_of_many ? surrounding(survey, slice) : RP_NONE;
    if (around != RP_NONE) {
        rp_buf_put(&text, " in ");
        put_name(p, around, &text);
    }
    const char *kept = rp_buf_move(&text, &survey->arena);
    p->failed |= !kept;
    return kept;
}

static const rp_blame *largest(const rp_blames *all, const rp_blame *but)
{
    const rp_blame *best = NULL;
    RP_EACH (culprit, all)
        best = culprit != but && (!best || culprit->ns > best->ns) ? culprit : best;
    return best;
}

void rp_name_culprits(rp_remedy_pass *p, size_t steps)
{
    static const double least_second = 0.2;
    const rp_blame *first = largest(&p->culprits, NULL), *second = largest(&p->culprits, first);
    if (!first)
        return;
    /* An operator's GPU work is summed over all the places that call it. */
    bool with_place = ((const uint64_t *)rp_intern_key(&p->culprits.keys, 0))[1] != 0;
    p->notes.culprit = describe(p, first, with_place);
    if (second && second->ns >= least_second * first->ns)
        p->notes.detail = describe(p, second, with_place);
    p->notes.proof = rp_proof_of(p->graph->capture, first->slice, first->from_ns, first->to_ns);
    rp_note_figure(p, "Culprit_Time", first->ns / (double)steps);
    rp_note_figure(p, "Culprit_Is_Named", first->slice != RP_NONE);
    rp_note_figure(p, "Culprit_Is_Jitted",
                   first->slice != RP_NONE && !rp_slice_is_work(p->graph->capture, first->slice) &&
                       rp_traits_of(p->survey, first->slice) & RP_IS_JITTED_CALL);
}
