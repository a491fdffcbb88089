/*
 * A kernel's name and grid do not tell its shapes: a product has the same grid for any K. So a
 * whole sequence, such as a replay, must be made of runs of kernels that also follow each other
 * among the recorded launches, and it must take the time that those took. An operator is given only
 * where all the longest runs agree on it and on its arguments.
 */
#include "analysis/operators/twins.h"

#include "analysis/operators/arguments.h"
#include "analysis/operators/replays.h"
#include "base/quantile.h"

#include <math.h>
#include <stdlib.h>

enum {
    SHORTEST_RUN = 4,
    LEAST_PCT_IN_RUNS = 80,
    /* These bound the time. Of a trace with more launches, the first are searched. */
    MOST_LAUNCHES = 1 << 17,
    MOST_TIES = 256,
    MOST_COMPARISONS = 1 << 27
};

/* `grid` is a hash, or 0 if none was recorded. ROCm records it with the call alone. */
typedef struct {
    uint32_t kernel, grid;
} launch_key;

typedef struct {
    int64_t order;
    uint32_t stream, slice;
} ordered_kernel;

typedef RP_VEC(ordered_kernel) ordered_kernels;

/* A recorded launch. One with the kernel RP_NONE ends each stream. */
typedef struct {
    launch_key key;
    int64_t ns;
    uint32_t scope;
    uint32_t arguments;   /* A hash of its operator's name and arguments, or 0 if it has none. */
    uint32_t first, last; /* Of the launches of that operator's call. */
    uint8_t trace;
} launch;

/* What was found for one kernel of a sequence. `twin.work` is its place there. */
typedef struct {
    rp_twin twin;
    double ns; /* The median time of the launches that fit. */
    bool is_sure;
} match;

typedef struct {
    rp_host_scopes *scopes;
    RP_VEC(launch) launches;
    rp_intern openings; /* The kernels with which a run may start, */
    rp_groups starts;   /* and the launches at which each of them stands. */
    ordered_kernels sequence;
    RP_VEC(launch_key) keys; /* Of `sequence`. */
    rp_intern known;         /* The keys of each sequence that was aligned, */
    rp_u32s ends;            /* and where its `matches` end. */
    RP_VEC(match) matches;
    rp_u32s ties;
    int64_t comparisons;
} finder;

static void finder_deinit(finder *f)
{
    free(f->launches.at);
    rp_intern_deinit(&f->openings);
    rp_groups_deinit(&f->starts);
    free(f->sequence.at);
    free(f->keys.at);
    rp_intern_deinit(&f->known);
    free(f->ends.at);
    free(f->matches.at);
    free(f->ties.at);
}

static const rp_capture *own_capture(const finder *f)
{
    return f->scopes[RP_OWN_TRACE].autograd.capture;
}

static int compare_kernels(const void *a, const void *b, void *unused)
{
    const ordered_kernel *left = a, *right = b;
    (void)unused;
    if (left->stream != right->stream)
        return RP_ORDER(left->stream, right->stream);
    return left->order != right->order ? RP_ORDER(left->order, right->order)
                                       : RP_ORDER(left->slice, right->slice);
}

static uint32_t grid_of(const rp_shape *shape)
{
    return shape->grid[0] == RP_UNKNOWN ? 0 : rp_hash(shape->grid, sizeof shape->grid) | 1;
}

/* Collectives run beside the rest, and a graph does not run its copies as a stream does. */
static bool takes_part(const finder *f, const rp_capture *t, uint32_t slice, uint32_t kernel)
{
    return rp_slice_span(t, slice)->start_ns != RP_UNKNOWN && !rp_stands_for_a_copy(t, slice) &&
           (kernel == RP_NONE ||
            f->scopes->work->kernel_kinds[kernel].category != RP_CATEGORY_COMMUNICATION);
}

static uint32_t hash_operator(const rp_host_scopes *scopes, const rp_host_scope *owner)
{
    rp_argument_lists lists = rp_argument_lists_of(scopes->autograd.capture, owner->slice);
    rp_str parts[] = {lists.dims, lists.types};
    uint32_t hash = rp_work_path(scopes->work, owner->site.operators)->name;
    for (size_t i = 0; i < RP_COUNT(parts); i++)
        hash = hash * 31 + rp_hash(parts[i].at, parts[i].size);
    return hash | 1;
}

/* Gives each launch from `from` on its operator's hash, and the ends of that operator's call. */
static rp_error *describe_operators(finder *f, const rp_host_scopes *scopes, uint32_t from)
{
    RP_AUTO(rp_free_at) uint32_t *first_of = rp_indexes_new(scopes->list.count);
    launch *all = f->launches.at;
    RP_NEED(first_of);
    for (uint32_t i = from; i < f->launches.count; i++) {
        uint32_t owner = all[i].scope == RP_NONE ? RP_NONE : scopes->list.at[all[i].scope].owner;
        all[i].first = owner == RP_NONE || first_of[owner] == RP_NONE ? i : first_of[owner];
        all[all[i].first].last = i;
        if (owner != RP_NONE && (first_of[owner] = all[i].first) == i)
            all[i].arguments = hash_operator(scopes, &scopes->list.at[owner]);
    }
    for (launch *l = all + from; l < all + f->launches.count; l++) {
        l->last = all[l->first].last;
        l->arguments = all[l->first].arguments;
    }
    return NULL;
}

/* The kernels of a trace that calls launched one by one, stream after stream. */
static rp_error *list_launches(finder *f, uint8_t trace)
{
    static const launch end_of_stream = {{RP_NONE, 0}, .scope = RP_NONE};
    rp_host_scopes *scopes = &f->scopes[trace];
    const rp_capture *t = scopes->autograd.capture, *own = own_capture(f);
    const rp_span *spans = t->tracks[RP_DISPATCHES].at;
    RP_AUTO(rp_vec_deinit) ordered_kernels kernels = {0};
    RP_AUTO(rp_free_at) uint8_t *kinds = rp_call_kinds_new(t);
    RP_AUTO(rp_free_at) uint32_t *own_kernel = rp_indexes_new(rp_intern_count(&t->kernels));
    uint32_t from = (uint32_t)f->launches.count;
    RP_NEED(kinds && own_kernel);
    for (size_t i = 0; i < rp_intern_count(&t->kernels); i++)
        own_kernel[i] = rp_intern_find_text(&own->kernels, rp_intern_text(&t->kernels, i));
    for (uint32_t i = 0; i < t->first_slice[RP_COPIES] && kernels.count < MOST_LAUNCHES; i++) {
        const rp_span *call = rp_span_call(t, &spans[i]);
        if (call && rp_call_kind_of(kinds, call) != RP_CALL_GRAPH_LAUNCH &&
            takes_part(f, t, i, own_kernel[rp_span_shape(t, &spans[i])->kernel]))
            RP_NEED(rp_vec_push(&kernels, (ordered_kernel){spans[i].start_ns, spans[i].place, i}));
    }
    rp_sort(kernels.at, kernels.count, sizeof *kernels.at, compare_kernels, NULL);
    RP_EACH (kernel, &kernels) {
        const rp_span *span = &spans[kernel->slice];
        const rp_shape *shape = rp_span_shape(t, span);
        launch l = {{own_kernel[shape->kernel], grid_of(shape)}, rp_span_ns(span), .trace = trace};
        RP_TRY(rp_scope_of_call(scopes, rp_span_call(t, span), &l.scope));
        bool is_last = kernel == rp_vec_last(&kernels) || kernel[1].stream != kernel->stream;
        RP_NEED(rp_vec_push(&f->launches, l) &&
                (!is_last || rp_vec_push(&f->launches, end_of_stream)));
    }
    return describe_operators(f, scopes, from);
}

static rp_error *index_launches(finder *f)
{
    RP_TRY(list_launches(f, RP_OWN_TRACE));
    RP_TRY(f->scopes[RP_OTHER_TRACE].autograd.capture ? list_launches(f, RP_OTHER_TRACE) : NULL);
    RP_AUTO(rp_free_at) uint32_t *opening_of = rp_indexes_new(f->launches.count);
    RP_NEED(opening_of);
    for (size_t i = 0; i + SHORTEST_RUN <= f->launches.count; i++) {
        uint32_t kernels[SHORTEST_RUN];
        for (size_t k = 0; k < SHORTEST_RUN; k++)
            kernels[k] = f->launches.at[i + k].key.kernel;
        RP_NEED((opening_of[i] = rp_intern_add(&f->openings, kernels, sizeof kernels)) != RP_NONE);
    }
    RP_NEED(
        rp_groups_init(&f->starts, opening_of, f->launches.count, rp_intern_count(&f->openings)));
    return NULL;
}

static bool are_alike(launch_key a, launch_key b)
{
    return a.kernel == b.kernel && (a.grid == b.grid || !a.grid || !b.grid);
}

/* Finds the longest run that starts at a place of the sequence, and lists its launches as ties. */
static rp_error *find_run(finder *f, size_t place, size_t *longest)
{
    const launch_key *keys = f->keys.at + place;
    size_t rest = f->keys.count - place;
    uint32_t kernels[SHORTEST_RUN];
    *longest = f->ties.count = 0;
    for (size_t k = 0; k < SHORTEST_RUN; k++)
        kernels[k] = k < rest ? keys[k].kernel : RP_NONE;
    uint32_t opening = rp_intern_find(&f->openings, kernels, sizeof kernels);
    for (size_t i = 0; opening != RP_NONE && i < rp_group_size(&f->starts, opening); i++) {
        uint32_t start = rp_group_items(&f->starts, opening)[i];
        size_t length = 0;
        if (f->comparisons > MOST_COMPARISONS || (*longest == rest && f->ties.count == MOST_TIES))
            break;
        while (length < rest && are_alike(keys[length], f->launches.at[start + length].key))
            length++;
        f->comparisons += (int64_t)length + 1;
        if (length < SHORTEST_RUN || length < *longest)
            continue;
        f->ties.count = length > *longest ? 0 : f->ties.count;
        *longest = length;
        RP_NEED(f->ties.count == MOST_TIES || rp_vec_push(&f->ties, start));
    }
    *longest = f->comparisons > MOST_COMPARISONS ? 0 : *longest;
    return NULL;
}

/* A part of an operator's kernels would get all its FLOPs, so its call must lie within the run. */
static match match_in_run(const finder *f, size_t offset, size_t length)
{
    const launch *first = &f->launches.at[*f->ties.at + offset];
    match m = {{.scope = first->scope, first->trace, !offset},
               .is_sure = first->arguments && first->first >= *f->ties.at &&
                          first->last < *f->ties.at + length};
    double times_ns[MOST_TIES];
    RP_EACH (start, &f->ties) {
        const launch *other = &f->launches.at[*start + offset];
        times_ns[start - f->ties.at] = (double)other->ns;
        if (!(m.is_sure &= other->arguments == first->arguments))
            continue;
        const rp_launch_site *a = &f->scopes[first->trace].list.at[first->scope].site;
        const rp_launch_site *b = &f->scopes[other->trace].list.at[other->scope].site;
        m.twin.doubts_module |= a->module != b->module;
        m.twin.doubts_phase |= a->phase != b->phase;
        m.twin.doubts_origin |= a->origin != b->origin;
    }
    m.ns = rp_median(times_ns, f->ties.count);
    return m;
}

/* Adds the matches of the sequence's runs, or none if too much of it lies outside them. */
static rp_error *align(finder *f)
{
    size_t before = f->matches.count, length;
    size_t spare = f->keys.count * (100 - LEAST_PCT_IN_RUNS) / 100;
    for (size_t place = 0; place < f->keys.count; place += rp_max(length, 1)) {
        RP_TRY(find_run(f, place, &length));
        if (!length && !spare--) {
            f->matches.count = before;
            break;
        }
        for (size_t offset = 0; offset < length; offset++) {
            RP_NEED(rp_vec_push(&f->matches, match_in_run(f, offset, length)));
            rp_vec_last(&f->matches)->twin.work = (uint32_t)(place + offset);
        }
    }
    RP_NEED(rp_vec_push(&f->ends, (uint32_t)f->matches.count));
    return NULL;
}

/*
 * Kernels that take what their twins took must hold half of the twins' time, since others may have
 * been held up. Where no grid was recorded, only the time tells one size from the next.
 */
static bool takes_as_long(const finder *f, const match *first, const match *end)
{
    static const double tolerance = 0.25, gridless_tolerance = 0.08, jitter_ns = 500;
    double alike_ns = 0, all_ns = 0;
    for (const match *m = first; m < end; m++) {
        const rp_span *span = rp_slice_span(own_capture(f), f->sequence.at[m->twin.work].slice);
        double share = f->keys.at[m->twin.work].grid ? tolerance : gridless_tolerance;
        alike_ns += fabs((double)rp_span_ns(span) - m->ns) <= share * m->ns + jitter_ns ? m->ns : 0;
        all_ns += m->ns;
    }
    return 2 * alike_ns >= all_ns;
}

/* A graph is aligned once, however often it is replayed. */
static rp_error *match_sequence(finder *f, rp_twin_list *twins)
{
    const rp_capture *t = own_capture(f);
    f->keys.count = 0;
    if (f->sequence.count < SHORTEST_RUN)
        return NULL;
    RP_TRY(f->starts.starts ? NULL : index_launches(f));
    RP_EACH (kernel, &f->sequence) {
        const rp_shape *shape = rp_span_shape(t, rp_slice_span(t, kernel->slice));
        RP_NEED(rp_vec_push(&f->keys, (launch_key){shape->kernel, grid_of(shape)}));
    }
    uint32_t number = rp_intern_add(&f->known, f->keys.at, f->keys.count * sizeof *f->keys.at);
    RP_NEED(number != RP_NONE);
    RP_TRY(number == f->ends.count ? align(f) : NULL);
    size_t from = number ? f->ends.at[number - 1] : 0, to = f->ends.at[number];
    if (from == to || !takes_as_long(f, f->matches.at + from, f->matches.at + to))
        return NULL;
    bool starts_run = false;
    for (const match *m = f->matches.at + from; m < f->matches.at + to; m++) {
        rp_twin twin = m->twin;
        twin.work = f->sequence.at[twin.work].slice;
        twin.starts_run |= starts_run;
        starts_run = twin.starts_run && !m->is_sure;
        RP_NEED(!m->is_sure || rp_vec_push(twins, twin));
    }
    return NULL;
}

static bool lacks_twin(const finder *f, const uint32_t *site_of, uint32_t slice)
{
    const rp_capture *t = own_capture(f);
    return slice < t->first_slice[RP_COPIES] && site_of[slice] == RP_NONE &&
           takes_part(f, t, slice, rp_span_shape(t, rp_slice_span(t, slice))->kernel);
}

rp_error *rp_find_twins(rp_host_scopes scopes[RP_TRACES], const rp_groups *replays,
                        const uint32_t *site_of, rp_twin_list *twins)
{
    RP_AUTO(finder_deinit) finder f = {.scopes = scopes};
    RP_AUTO(rp_vec_deinit) ordered_kernels unlaunched = {0};
    const rp_capture *t = own_capture(&f);
    for (size_t call = 0; replays->starts && call < t->tracks[RP_CALLS].count; call++) {
        f.sequence.count = 0;
        for (uint32_t i = 0; i < rp_group_size(replays, call); i++) {
            uint32_t slice = rp_group_items(replays, call)[i];
            RP_NEED(
                !lacks_twin(&f, site_of, slice) ||
                rp_vec_push(&f.sequence, (ordered_kernel){rp_order_in_graph(t, slice), 0, slice}));
        }
        rp_sort(f.sequence.at, f.sequence.count, sizeof *f.sequence.at, compare_kernels, NULL);
        RP_TRY(match_sequence(&f, twins));
    }
    for (uint32_t slice = 0; slice < t->first_slice[RP_COPIES]; slice++) {
        const rp_span *span = rp_slice_span(t, slice);
        RP_NEED(span->call != RP_NONE || !lacks_twin(&f, site_of, slice) ||
                rp_vec_push(&unlaunched, (ordered_kernel){span->start_ns, span->place, slice}));
    }
    rp_sort(unlaunched.at, unlaunched.count, sizeof *unlaunched.at, compare_kernels, NULL);
    f.sequence.count = 0;
    RP_EACH (kernel, &unlaunched) {
        RP_NEED(rp_vec_push(&f.sequence, *kernel));
        if (kernel != rp_vec_last(&unlaunched) && kernel[1].stream == kernel->stream)
            continue;
        RP_TRY(match_sequence(&f, twins));
        f.sequence.count = 0;
    }
    return NULL;
}
