#include "analysis/flame/tree.h"

#include "analysis/operators/autograd.h"

#include <stdlib.h>

typedef struct {
    rp_flame_tree *tree;
    const rp_timeline_analysis *analysis;
    const rp_capture *capture;
    rp_flame_request request;
    rp_autograd autograd;
    uint32_t *frame_of;        /* By slice, from the first call on: the innermost frame there. */
    uint32_t *frame_of_site;   /* By launch site. */
    uint32_t *frame_of_thread; /* By place. */
    rp_u32s stack;
    rp_buf name;
} builder;

static void builder_deinit(builder *b)
{
    rp_autograd_deinit(&b->autograd);
    free(b->frame_of);
    free(b->frame_of_site);
    free(b->frame_of_thread);
    free(b->stack.at);
    rp_buf_deinit(&b->name);
}

void rp_flame_tree_deinit(rp_flame_tree *tree)
{
    rp_map_deinit(&tree->frames);
    rp_intern_deinit(&tree->names);
}

static size_t digits_at(const char *text)
{
    return strspn(text, "0123456789");
}

/* "Linear" for "Linear_3". */
static rp_str class_of(const char *module)
{
    const char *mark = strrchr(module, '_');
    return mark && mark > module && mark[1] && !mark[1 + digits_at(mark + 1)]
               ? (rp_str){module, (size_t)(mark - module)}
               : rp_str_of(module);
}

/* "Step N to N" for "Step 30 to 40". A number that is part of a word, as in "fp16", stays. */
static rp_str without_numbers(const char *name, rp_buf *text)
{
    text->size = 0;
    for (const char *at = name; *at;) {
        size_t digits = at == name || strchr(" #_-=:([", at[-1]) ? digits_at(at) : 0;
        bool is_number = digits && strchr(" ,:)]", at[digits]);
        rp_buf_char(text, *(is_number ? "N" : at));
        at += is_number ? digits : 1;
    }
    return rp_str_of(rp_buf_text(text));
}

/* Drops what would keep the turns of a loop apart: their numbers, or an object's address. */
static rp_str merged_name(builder *b, rp_frame_kind kind, const char *name)
{
    const char *address = kind == RP_FRAME_FUNCTION ? strstr(name, " at 0x") : NULL;
    bool merges = b->request.frames != RP_FLAME_MODULES;
    if (address && *name == '<')
        return (rp_str){name + 1, (size_t)(address - name) - 1};
    if (kind == RP_FRAME_MODULE && merges)
        return class_of(name);
    return kind == RP_FRAME_RANGE && merges ? without_numbers(name, &b->name) : rp_str_of(name);
}

/* Moves `*frame` to its child of that kind and name. */
static rp_error *descend(builder *b, rp_frame_kind kind, const char *name, uint32_t *frame)
{
    rp_str merged = merged_name(b, kind, name ? name : "no name");
    rp_frame_key key = {*frame, rp_intern_add(&b->tree->names, merged.at, merged.size), kind};
    RP_NEED(!b->name.failed && key.name != RP_NONE &&
            rp_map_add(&b->tree->frames, RP_KEY(key), (rp_frame_total){.slice = RP_NONE}));
    *frame = (uint32_t)b->tree->frames.number;
    return NULL;
}

/* RP_FRAME_KINDS for a slice of the host that gets no frame. */
static rp_frame_kind kind_of_slice(const builder *b, uint32_t slice)
{
    rp_track track = rp_slice_track(b->capture, slice);
    if (track == RP_CALLS)
        return b->request.is_of_host ? RP_FRAME_CALL : RP_FRAME_KINDS;
    if (track == RP_RANGES)
        return rp_range_role_of(&b->autograd, slice) == RP_ROLE_RANGE ? RP_FRAME_RANGE
                                                                      : RP_FRAME_OPERATOR;
    if (rp_slice_module(b->capture, slice))
        return RP_FRAME_MODULE;
    return b->request.frames == RP_FLAME_FUNCTIONS ? RP_FRAME_FUNCTION : RP_FRAME_KINDS;
}

static const char *name_of_slice(const builder *b, uint32_t slice, rp_frame_kind kind)
{
    const rp_window *w = &b->analysis->window;
    if (kind == RP_FRAME_RANGE || kind == RP_FRAME_OPERATOR)
        return rp_window_text(w, rp_window_name(w, rp_slice_span(b->capture, slice)->what));
    return (kind == RP_FRAME_MODULE ? rp_slice_module : rp_slice_name)(b->capture, slice);
}

/* Threads run side by side, so the host's time has a frame for each. */
static rp_error *frame_of_thread(builder *b, uint32_t place, uint32_t *frame)
{
    RP_AUTO(rp_buf_deinit) rp_buf name = {0};
    const rp_location *at = rp_intern_key(&b->capture->places, place);
    uint32_t *known = &b->frame_of_thread[place];
    if (*known == RP_NONE) {
        rp_buf_put(&name, "Thread");
        if (at->thread != RP_UNKNOWN)
            rp_buf_printf(&name, " %lld", (long long)at->thread);
        *known = 0;
        RP_NEED(!name.failed);
        RP_TRY(b->request.is_of_host ? descend(b, RP_FRAME_GROUP, rp_buf_text(&name), known)
                                     : NULL);
    }
    *frame = *known;
    return NULL;
}

/* A slice's frame is worked out once, from that of its parent. */
static rp_error *frame_of_slice(builder *b, uint32_t slice, uint32_t *frame)
{
    const rp_capture *t = b->capture;
    uint32_t first = t->first_slice[RP_CALLS];
    RP_TRY(frame_of_thread(b, rp_slice_span(t, slice)->place, frame));
    for (; slice != RP_NONE && b->frame_of[slice - first] == RP_NONE;
         slice = rp_slice_span(t, slice)->parent)
        RP_NEED(rp_vec_push(&b->stack, slice));
    *frame = slice == RP_NONE ? *frame : b->frame_of[slice - first];
    while (b->stack.count) {
        slice = b->stack.at[--b->stack.count];
        rp_frame_kind kind = kind_of_slice(b, slice);
        RP_TRY(kind == RP_FRAME_KINDS ? NULL
                                      : descend(b, kind, name_of_slice(b, slice, kind), frame));
        b->frame_of[slice - first] = *frame;
    }
    return NULL;
}

static rp_error *descend_path(builder *b, rp_frame_kind kind, uint32_t path, uint32_t *frame)
{
    const rp_work_analysis *work = &b->analysis->work;
    for (; path != RP_NONE; path = rp_work_path(work, path)->parent)
        RP_NEED(rp_vec_push(&b->stack, rp_work_path(work, path)->name));
    while (b->stack.count)
        RP_TRY(descend(b, kind, rp_work_text(work, b->stack.at[--b->stack.count]), frame));
    return NULL;
}

/* By its site, backward work lies under the module of its forward operator. */
static rp_error *frame_of_site(builder *b, uint32_t number, uint32_t *frame)
{
    const rp_launch_site *site = &b->analysis->work.sites.at[number];
    uint32_t *known = &b->frame_of_site[number];
    if (*known == RP_NONE) {
        *known = 0;
        RP_TRY(site->module != RP_NONE ? descend_path(b, RP_FRAME_MODULE, site->module, known)
                                       : descend_path(b, RP_FRAME_RANGE, site->range, known));
        RP_TRY(descend_path(b, RP_FRAME_OPERATOR, site->operators, known));
    }
    *frame = *known;
    return NULL;
}

static void add_time(rp_frame_total *total, uint32_t slice, int64_t ns)
{
    total->ns = rp_add_capped(total->ns, ns);
    total->count++;
    if (total->slice == RP_NONE || ns > total->longest_ns) {
        total->slice = slice;
        total->longest_ns = ns;
    }
}

static rp_error *add_work(builder *b, uint32_t slice)
{
    const rp_capture *t = b->capture;
    const rp_timeline_analysis *s = b->analysis;
    const rp_span *span = rp_slice_span(t, slice);
    bool is_kernel = rp_slice_track(t, slice) == RP_DISPATCHES;
    uint32_t site = rp_site_number(&s->work, slice), frame = 0;
    if (!rp_window_has_work(&s->window, span) ||
        (s->selection && !(is_kernel && rp_analysis_selects(s, span))))
        return NULL;
    if (site != RP_NONE && span->call != RP_NONE) /* As in the tables, earlier work stands apart. */
        RP_TRY(frame_of_site(b, site, &frame));
    else if (span->call == RP_NONE && t->tracks[RP_CALLS].count)
        RP_TRY(descend(b, RP_FRAME_GROUP, "no recorded call", &frame));
    else if (span->call != RP_NONE && b->request.frames == RP_FLAME_FUNCTIONS)
        RP_TRY(frame_of_slice(b, rp_slice_id(t, RP_CALLS, span->call), &frame));
    RP_TRY(is_kernel ? descend(b, RP_FRAME_KERNEL,
                               rp_intern_text(&s->labels, rp_span_shape(t, span)->family), &frame)
                     : descend(b, RP_FRAME_COPY, rp_slice_name(t, slice), &frame));
    add_time(&b->tree->frames.at[frame], slice, rp_span_ns(span));
    return NULL;
}

/* A thread with nothing but Python functions mostly sleeps, and would crowd out those that work. */
static rp_error *add_host(builder *b)
{
    const rp_capture *t = b->capture;
    const rp_window *w = &b->analysis->window;
    RP_AUTO(rp_free_at) bool *is_used = rp_array_new(rp_intern_count(&t->places), sizeof(bool));
    RP_NEED(is_used);
    for (uint32_t slice = t->first_slice[RP_CALLS]; slice < t->first_slice[RP_FUNCTIONS + 1];
         slice++) {
        const rp_span *span = rp_slice_span(t, slice);
        uint32_t frame = 0;
        is_used[span->place] |= slice < t->first_slice[RP_FUNCTIONS];
        if (!is_used[span->place] || span->start_ns == RP_UNKNOWN || span->start_ns >= w->end_ns ||
            span->end_ns <= w->start_ns || kind_of_slice(b, slice) == RP_FRAME_KINDS)
            continue;
        RP_TRY(frame_of_slice(b, slice, &frame));
        add_time(&b->tree->frames.at[frame], slice,
                 rp_clamp(span->end_ns, w->start_ns, w->end_ns) -
                     rp_clamp(span->start_ns, w->start_ns, w->end_ns));
    }
    return NULL;
}

/* A frame lasts at least as long as its children. Of GPU time, it has nothing else. */
static void sum_upwards(rp_flame_tree *tree, bool is_of_host)
{
    for (uint32_t frame = (uint32_t)tree->frames.count; frame--;) {
        rp_frame_total *own = &tree->frames.at[frame];
        own->ns = rp_clamp(own->ns, own->children_ns, INT64_MAX);
        if (!frame)
            break;
        rp_frame_total *parent = &tree->frames.at[rp_flame_key(tree, frame)->parent];
        parent->children_ns = rp_add_capped(parent->children_ns, own->ns);
        parent->count += is_of_host ? 0 : own->count;
        if (!is_of_host && own->longest_ns > parent->longest_ns) {
            parent->slice = own->slice;
            parent->longest_ns = own->longest_ns;
        }
    }
}

rp_error *rp_flame_tree_init(rp_flame_tree *tree, rp_timeline_analysis *s, rp_flame_request request)
{
    const rp_capture *t = s->capture;
    RP_AUTO(builder_deinit) builder b = {tree, s, t, .request = request};
    bool by_sites = !request.is_of_host && request.frames != RP_FLAME_FUNCTIONS;
    uint32_t root = RP_NONE;
    RP_TRY(rp_timeline_compute(s, RP_RESULT_LABELS | (by_sites ? RP_RESULT_WORK : 0)));
    RP_TRY(by_sites ? NULL : rp_autograd_init(&b.autograd, t));
    RP_NEED((b.frame_of =
                 rp_indexes_new(by_sites ? 0 : rp_slice_count(t) - t->first_slice[RP_CALLS])) &&
            (b.frame_of_site = rp_indexes_new(s->work.sites.count)) &&
            (b.frame_of_thread = rp_indexes_new(rp_intern_count(&t->places))));
    RP_TRY(descend(&b, RP_FRAME_GROUP, request.is_of_host ? "All threads" : "All GPU time", &root));
    RP_TRY(request.is_of_host ? add_host(&b) : NULL);
    for (uint32_t slice = 0; !request.is_of_host && rp_slice_is_work(t, slice); slice++)
        RP_TRY(add_work(&b, slice));
    sum_upwards(tree, request.is_of_host);
    return NULL;
}
