#include "capture/selection.h"

#include "base/demangle.h"
#include "base/number.h"
#include "base/regex.h"

#include <inttypes.h>
#include <stdlib.h>

bool rp_filter_is_empty(const rp_filter *filter)
{
    return !filter->gpus.count && !filter->dispatches.count && !filter->kernels.count &&
           !filter->shapes.count && !rp_filter_has_operators(filter);
}

void rp_selection_deinit(rp_selection *selection)
{
    free(selection->listed.at);
    free(selection->rows.at);
    rp_totals_deinit(&selection->kernels);
    rp_totals_deinit(&selection->shapes);
    free(selection->has_row);
    rp_intern_deinit(&selection->traced.paths);
    free(selection->traced.of_dispatch);
    RP_EACH (pass, &selection->passes)
        free(pass->runs.at);
    free(selection->passes.at);
    rp_arena_deinit(&selection->arena);
    *selection = (rp_selection){0};
}

static bool parse_index(rp_str text, int64_t *value)
{
    return rp_parse_i64(rp_str_trim(text), value) && *value >= 0;
}

static rp_error *list_candidates(rp_selection *s, rp_window_test test)
{
    const rp_capture *t = s->capture;
    const rp_launch *launches = rp_capture_has(t, RP_HAS_METRICS) ? t->counters.launches : NULL;
    RP_NEED(rp_vec_reserve(&s->listed, t->tracks[RP_DISPATCHES].count));
    for (uint32_t row = 0; row < t->tracks[RP_DISPATCHES].count; row++)
        if ((!launches || launches[row].first == row) &&
            (!test.holds || test.holds(test.window, rp_dispatch(t, row))))
            s->listed.at[s->listed.count++] = row;
    s->candidate_count = s->listed.count;
    return s->listed.count ? NULL
                           : rp_bad_input("it has no dispatch%s to choose from",
                                          t->tracks[RP_DISPATCHES].count ? " in the window" : "");
}

static rp_error *no_such_gpu(const rp_intern *gpus, const char *wanted)
{
    RP_AUTO(rp_buf_deinit) rp_buf list = {0};
    for (size_t i = 0; i < rp_intern_count(gpus); i++) {
        int64_t gpu = *(const int64_t *)rp_intern_key(gpus, i);
        if (gpu != RP_UNKNOWN)
            rp_buf_printf(&list, "%s%" PRId64, list.size ? ", " : "", gpu);
    }
    return rp_bad_input(RP_OPTION(gpu_id) " %s matches no dispatch; the GPU ids here are: %s",
                        wanted, list.size ? rp_buf_text(&list) : "none recorded");
}

static rp_error *keep_gpus(rp_selection *s, const rp_strings *wanted)
{
    RP_AUTO(rp_intern_deinit) rp_intern seen = {0};
    RP_AUTO(rp_free_at) int64_t *gpus = rp_array_new(wanted->count, sizeof *gpus);
    size_t kept = 0;
    RP_NEED(gpus);
    for (size_t i = 0; i < wanted->count; i++)
        if (!parse_index(rp_str_of(wanted->at[i]), &gpus[i]))
            return rp_bad_usage(
                RP_OPTION(gpu_id) " takes numbers from the dispatch list, not \"%s\"",
                wanted->at[i]);
    RP_EACH (row, &s->listed) {
        int64_t gpu = rp_span_place(s->capture, rp_dispatch(s->capture, *row))->device;
        bool keep = false;
        RP_NEED(rp_intern_add(&seen, &gpu, sizeof gpu) != RP_NONE);
        for (size_t i = 0; i < wanted->count; i++)
            keep |= gpus[i] == gpu;
        if (keep)
            s->listed.at[kept++] = *row;
    }
    s->listed.count = kept;
    for (size_t i = 0; i < wanted->count; i++)
        if (rp_intern_find(&seen, &gpus[i], sizeof *gpus) == RP_NONE)
            return no_such_gpu(&seen, wanted->at[i]);
    return NULL;
}

typedef struct {
    int64_t first, last;
    bool matched;
} id_range;

static rp_error *parse_range(const char *text, id_range *range)
{
    rp_str whole = rp_str_trim(rp_str_of(text));
    const char *mark = strpbrk(text, "-:"), *end = whole.at + whole.size;
    bool valid;
    *range = (id_range){0, INT64_MAX, false};
    if (whole.size && whole.at[0] == '>') {
        valid = parse_index((rp_str){whole.at + 1, whole.size - 1}, &range->first) &&
                range->first < INT64_MAX;
        range->first += valid;
    } else if (mark) {
        valid = parse_index((rp_str){text, (size_t)(mark - text)}, &range->first) &&
                parse_index((rp_str){mark + 1, (size_t)(end - mark - 1)}, &range->last) &&
                range->first <= range->last;
    } else {
        valid = parse_index(whole, &range->first);
        range->last = range->first;
    }
    return valid ? NULL
                 : rp_bad_usage(
                       RP_OPTION(dispatch) " takes ids, ranges such as 3-5, or '> 5', not \"%s\"",
                       text);
}

static rp_error *keep_ids(rp_selection *s, const rp_filter *filter, bool in_window)
{
    size_t range_count = filter->dispatches.count, kept = 0;
    RP_AUTO(rp_free_at) id_range *ranges = rp_array_new(range_count, sizeof *ranges);
    RP_NEED(ranges);
    for (size_t i = 0; i < range_count; i++)
        RP_TRY(parse_range(filter->dispatches.at[i], &ranges[i]));
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    RP_EACH (row, &s->listed) {
        int64_t id = rp_dispatch_id(s->capture, *row);
        bool keep = false;
        lowest = id < lowest ? id : lowest;
        highest = id > highest ? id : highest;
        for (size_t i = 0; i < range_count; i++)
            if (id >= ranges[i].first && id <= ranges[i].last)
                keep = ranges[i].matched = true;
        if (keep)
            s->listed.at[kept++] = *row;
    }
    s->listed.count = kept;
    for (size_t i = 0; i < range_count; i++)
        if (!ranges[i].matched)
            return rp_bad_input(
                RP_OPTION(dispatch) " %s matches no dispatch%s%s; ids run from %" PRId64
                                    " to %" PRId64 ", and " RP_OPTION(list_stats) " lists them",
                filter->dispatches.at[i], filter->gpus.count ? " on the chosen GPU" : "",
                in_window ? " in the window" : "", lowest, highest);
    return NULL;
}

/* In the functions that choose, `chosen` is by the capture's shapes. */
static rp_error *choose_rank(const rp_capture *t, const char *flag, const char *noun,
                             const char *text, const rp_totals *totals, bool *chosen)
{
    int64_t rank;
    if (!parse_index(rp_str_of(text), &rank))
        return rp_bad_usage("%s takes numbers from " RP_OPTION(list_stats) ", not \"%s\"", flag,
                            text);
    if ((uint64_t)rank >= totals->ranked.count)
        return rp_bad_input("%s %s matches no %s; they are numbered from 0 to %zu, and " RP_OPTION(
                                list_stats) " lists them",
                            flag, text, noun, totals->ranked.count - 1);
    for (size_t shape = 0; shape < rp_intern_count(&t->shapes); shape++)
        chosen[shape] |= totals->rank_of_shape[shape] == rank;
    return NULL;
}

typedef enum { EXACT, PATTERN, SUBSTRING } match_kind;

static rp_error *match(match_kind kind, const char *text, rp_regex *regex, const char *name,
                       bool *found)
{
    if (kind == PATTERN)
        return rp_regex_search(regex, name, found);
    *found |= kind == EXACT ? rp_equal(name, text) : strstr(name, text) != NULL;
    return NULL;
}

/* A kernel answers to its name as recorded, demangled, and as the rankings show it. */
static rp_error *match_kernel(const rp_capture *t, const rp_shape *shape, match_kind kind,
                              const char *text, rp_regex *regex, bool *found)
{
    RP_AUTO(rp_buf_deinit) rp_buf plain = {0};
    const char *name = rp_intern_text(&t->kernels, shape->kernel);
    rp_demangle(&plain, name);
    const char *names[] = {name, rp_buf_text(&plain),
                           rp_intern_text(rp_kernel_names(t), shape->family)};
    RP_NEED(!plain.failed);
    for (size_t i = 0; !*found && i < RP_COUNT(names); i++)
        RP_TRY(match(kind, text, regex, names[i], found));
    return NULL;
}

/* Adds the kernel with this label. The label need not be part of any of its names. */
static rp_error *choose_labelled(const rp_selection *s, rp_label_finder labels, const char *text,
                                 bool *chosen, bool *found)
{
    const rp_capture *t = s->capture;
    uint32_t family = RP_NONE;
    RP_TRY(labels.find ? labels.find(labels.context, t, text, &family) : NULL);
    for (size_t i = 0; i < rp_intern_count(&t->shapes); i++)
        if (((const rp_shape *)rp_intern_key(&t->shapes, i))->family == family &&
            s->shapes.rank_of_shape[i] != RP_NONE)
            *found = chosen[i] = true;
    return NULL;
}

/* C++ names are full of what a regular expression reads as operators, so plain text counts too. */
static rp_error *choose_named(const rp_selection *s, rp_label_finder labels, const char *text,
                              bool *chosen)
{
    const rp_capture *t = s->capture;
    RP_AUTO(rp_regex_close) rp_regex *regex = NULL;
    RP_AUTO(rp_free_at) bool *is_match = rp_array_new(rp_intern_count(&t->kernels), sizeof(bool));
    RP_AUTO(rp_free_at) uint32_t *tried = rp_indexes_new(rp_intern_count(&t->kernels));
    bool found = false, is_label = false;
    RP_NEED(is_match && tried);
    RP_TRY(rp_regex_try(text, &regex));
    for (match_kind kind = EXACT; !found && kind <= SUBSTRING; kind++) {
        RP_TRY(kind == PATTERN ? choose_labelled(s, labels, text, chosen, &is_label) : NULL);
        for (size_t i = 0; i < rp_intern_count(&t->shapes); i++) {
            const rp_shape *shape = rp_intern_key(&t->shapes, i);
            if (s->shapes.rank_of_shape[i] == RP_NONE)
                continue;
            if (tried[shape->kernel] != kind)
                RP_TRY(match_kernel(t, shape, kind, text, regex, &is_match[shape->kernel]));
            tried[shape->kernel] = kind;
            if (is_match[shape->kernel])
                found = chosen[i] = true;
        }
    }
    return found || is_label
               ? NULL
               : rp_bad_input(RP_OPTION(kernel) " \"%s\" matches no kernel name; " RP_OPTION(
                                  list_stats) " lists the %zu here",
                              text, s->kernels.ranked.count);
}

static rp_error *keep_chosen(rp_selection *s, const rp_filter *filter)
{
    const rp_capture *t = s->capture;
    RP_AUTO(rp_free_at) bool *by_kernel = rp_array_new(rp_intern_count(&t->shapes), sizeof(bool));
    RP_AUTO(rp_free_at) bool *by_shape = rp_array_new(rp_intern_count(&t->shapes), sizeof(bool));
    RP_NEED(by_kernel && by_shape &&
            (s->has_row = rp_array_new(t->tracks[RP_DISPATCHES].count, sizeof(bool))));
    RP_EACH (text, &filter->kernels) {
        int64_t rank;
        RP_TRY(parse_index(rp_str_of(*text), &rank)
                   ? choose_rank(t, RP_OPTION(kernel), "kernel", *text, &s->kernels, by_kernel)
                   : choose_named(s, filter->labels, *text, by_kernel));
    }
    RP_EACH (text, &filter->shapes)
        RP_TRY(choose_rank(t, RP_OPTION(shape), "launch shape", *text, &s->shapes, by_shape));
    RP_EACH (row, &s->listed) {
        uint32_t shape = rp_dispatch(t, *row)->what;
        if ((filter->kernels.count && !by_kernel[shape]) ||
            (filter->shapes.count && !by_shape[shape]))
            continue;
        s->kernels.ranked.at[s->kernels.rank_of_shape[shape]].selected_count++;
        s->shapes.ranked.at[s->shapes.rank_of_shape[shape]].selected_count++;
        s->has_row[*row] = true;
        RP_NEED(rp_vec_push(&s->rows, *row));
    }
    if (!s->rows.count)
        return rp_bad_input("no dispatch matches both " RP_OPTION(kernel) " and " RP_OPTION(
            shape) "; " RP_OPTION(list_stats) " shows which "
                                              "kernel each shape belongs to");
    return NULL;
}

rp_error *rp_selection_init(rp_selection *s, const rp_capture *capture, rp_filter filter,
                            rp_window_test test)
{
    s->capture = capture;
    RP_TRY(list_candidates(s, test));
    RP_TRY(filter.gpus.count ? keep_gpus(s, &filter.gpus) : NULL);
    RP_TRY(filter.dispatches.count ? keep_ids(s, &filter, test.holds) : NULL);
    RP_TRY(rp_filter_has_operators(&filter) ? rp_selection_keep_operators(s, &filter) : NULL);
    RP_TRY(rp_totals_init(&s->kernels, capture, &s->listed, RP_BY_KERNEL));
    RP_TRY(rp_totals_init(&s->shapes, capture, &s->listed, RP_BY_SHAPE));
    return keep_chosen(s, &filter);
}
