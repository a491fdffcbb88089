/*
 * Gives each piece of GPU work its site and its operator's call: from its own launch, from the
 * launch that a graph captured in its place, or from its twin.
 */
#include "analysis/operators/builder.h"

#include "analysis/operators/replays.h"

/* This stands in `site_of` for work that will get the site of its twin. */
static const uint32_t awaits_twin = RP_NONE - 1;

static rp_error *learn_of_operator(rp_work_builder *b, uint32_t name)
{
    while (b->facts.count <= name)
        RP_NEED(rp_vec_push(&b->facts, (rp_operator_facts){0}));
    if (b->facts.at[name].is_known)
        return NULL;
    const char *text = rp_work_text(b->work, name);
    const rp_yaml *entry = rp_operator_entry(&b->rules, text);
    const rp_yaml *category = rp_entry_field(&b->rules, entry, "category", NULL);
    RP_TRY(entry ? rp_check_entry(&b->model, entry) : NULL);
    b->facts.at[name] = (rp_operator_facts){
        entry,
        (uint8_t)rp_kind_named(rp_category_names, RP_CATEGORIES, category ? category->text : NULL),
        rp_kind_of_name(&b->rules, text, &b->text).category,
        true,
        rp_entry_field(&b->rules, entry, "args_of", NULL),
        entry && b->model.has_read_outputs};
    RP_NEED(!b->text.failed);
    return NULL;
}

static rp_error *add_call(rp_work_builder *b, uint8_t trace, uint32_t owner, bool is_lent,
                          uint32_t slice)
{
    rp_work_analysis *work = b->work;
    rp_host_scope *scope = &b->scopes[trace].list.at[owner];
    bool is_early = rp_slice_span(work->capture, slice)->call == RP_NONE;
    uint32_t id = trace == RP_OWN_TRACE ? scope->slice : RP_NONE;
    if (is_lent && !is_early)
        id = rp_slice_count(work->capture) + (uint32_t)work->calls.count;
    work->launched_calls += !is_early;
    scope->call = (uint32_t)work->calls.count;
    RP_NEED(rp_vec_push(&work->calls, (rp_operator_call){id, RP_NONE, .work = slice}) &&
            rp_vec_push(&b->sources, (rp_call_source){owner, trace, false}));
    return learn_of_operator(b, rp_operator_name(b, scope));
}

static void add_to_call(rp_operator_call *call, const rp_capture *t, uint32_t slice)
{
    int64_t ns = rp_span_ns(rp_slice_span(t, slice));
    if (rp_work_is_kernel(t, slice) != rp_work_is_kernel(t, call->work)
            ? rp_work_is_kernel(t, slice)
            : ns > rp_span_ns(rp_slice_span(t, call->work)))
        call->work = slice;
    call->launches++;
    call->gpu_ns = rp_add_capped(call->gpu_ns, ns);
}

/* Calls and sites below these are those of an earlier replay of the same graph. */
typedef struct {
    size_t call, site;
} firsts;

/*
 * Gives a piece of work the site of a scope. `around` is NULL if that is the scope of its own
 * launch, and else what lay around that. The words of an operator's name count only for a kernel
 * whose own tell nothing, which gets a site of its own.
 */
static rp_error *place_work(rp_work_builder *b, uint8_t trace, uint32_t number, firsts first,
                            const rp_launch_site *around, uint32_t slice)
{
    rp_work_analysis *work = b->work;
    rp_host_scope *all = b->scopes[trace].list.at, *scope = &all[number];
    rp_launch_site site = scope->site;
    bool is_guessed = false;
    if (scope->owner != RP_NONE) {
        if (all[scope->owner].call == RP_NONE || all[scope->owner].call < first.call)
            RP_TRY(add_call(b, trace, scope->owner, around, slice));
        const rp_operator_facts *facts = &b->facts.at[rp_operator_name(b, scope)];
        is_guessed =
            !facts->category && !rp_kind_of_work(work, slice).category && facts->guessed_category;
        site.category = is_guessed ? facts->guessed_category : facts->category;
        site.call = all[scope->owner].call;
        add_to_call(&work->calls.at[site.call], work->capture, slice);
    }
    if (around) {
        site.range = around->range;
        site.phase = site.phase ? site.phase : around->phase;
        site.origin_slice = RP_NONE;
    }
    bool is_new = is_guessed || scope->site_number == RP_NONE || scope->site_number < first.site;
    b->site_of[slice] = is_new ? (uint32_t)work->sites.count : scope->site_number;
    scope->site_number = is_guessed ? scope->site_number : b->site_of[slice];
    RP_NEED(!is_new || rp_vec_push(&work->sites, site));
    return NULL;
}

/* The site of the call that launched some work, but for its `call` and `category`. */
static rp_error *find_surroundings(rp_work_builder *b, uint32_t slice, rp_launch_site *around)
{
    const rp_capture *t = b->work->capture;
    const rp_span *call = rp_span_call(t, rp_slice_span(t, slice));
    uint32_t number = RP_NONE;
    RP_TRY(call ? rp_scope_of_call(&b->scopes[RP_OWN_TRACE], call, &number) : NULL);
    *around = number == RP_NONE ? *rp_site_at(b->work, RP_NONE)
                                : b->scopes[RP_OWN_TRACE].list.at[number].site;
    return NULL;
}

static rp_error *place_captured_work(rp_work_builder *b, rp_buf *cause)
{
    RP_AUTO(rp_vec_deinit) rp_replayed_list pairs = {0};
    const rp_capture *t = b->work->capture, *captured = b->options->graph_capture;
    rp_host_scopes *capture = &b->scopes[RP_OTHER_TRACE];
    uint32_t launch = RP_NONE, number;
    firsts first = {0};
    rp_launch_site around;
    RP_TRY(rp_host_scopes_init(capture, captured));
    RP_TRY(rp_match_replays(b->window, &b->replays, capture, &pairs, cause));
    RP_EACH (pair, &pairs) {
        if (rp_slice_span(t, pair->work)->call != launch)
            first = (firsts){b->work->calls.count, b->work->sites.count};
        launch = rp_slice_span(t, pair->work)->call;
        RP_TRY(find_surroundings(b, pair->work, &around));
        RP_TRY(rp_scope_of_call(capture, &captured->tracks[RP_CALLS].at[pair->captured_call],
                                &number));
        RP_TRY(number == RP_NONE
                   ? NULL
                   : place_work(b, RP_OTHER_TRACE, number, first, &around, pair->work));
    }
    return NULL;
}

/* Autograd's threads come later, so that a module is first seen where the forward pass calls it. */
typedef enum { FORWARD_LAUNCHES, AUTOGRAD_LAUNCHES, GRAPH_LAUNCHES } launches;

static rp_error *place_launched_work(rp_work_builder *b, launches wanted)
{
    const rp_capture *t = b->work->capture;
    rp_host_scopes *scopes = &b->scopes[RP_OWN_TRACE];
    for (uint32_t slice = 0, number; rp_slice_is_work(t, slice); slice++) {
        const rp_span *span = rp_slice_span(t, slice), *call = rp_span_call(t, span);
        if (!call || b->site_of[slice] != RP_NONE)
            continue;
        launches kind = b->replays.starts && rp_is_replayed(b->window, span) ? GRAPH_LAUNCHES
                        : rp_caller_of(&scopes->autograd, call->place) != RP_NONE
                            ? AUTOGRAD_LAUNCHES
                            : FORWARD_LAUNCHES;
        if (kind != wanted)
            continue;
        RP_TRY(rp_scope_of_call(scopes, call, &number));
        RP_TRY(number == RP_NONE ? NULL
                                 : place_work(b, RP_OWN_TRACE, number, (firsts){0}, NULL, slice));
    }
    return NULL;
}

/* This comes last, since it leaves the twins' scopes with the calls and sites that they lent. */
static rp_error *place_twins(rp_work_builder *b, const rp_twin_list *twins)
{
    firsts first = {0};
    rp_launch_site around;
    RP_EACH (twin, twins) {
        if (twin->starts_run)
            first = (firsts){b->work->calls.count, b->work->sites.count};
        RP_TRY(find_surroundings(b, twin->work, &around));
        RP_TRY(place_work(b, twin->trace, twin->scope, first, &around, twin->work));
        rp_launch_site *site = &b->work->sites.at[b->site_of[twin->work]];
        site->module = twin->doubts_module ? around.module : site->module;
        site->phase = twin->doubts_phase ? around.phase : site->phase;
        site->origin = twin->doubts_origin ? RP_NONE : site->origin;
        site->is_twins = true;
    }
    return NULL;
}

/* Counts the replays of which no work has a site yet, and fails if those are all. */
static rp_error *check_replays(rp_work_builder *b, const char *cause)
{
    rp_work_analysis *work = b->work;
    for (size_t call = 0; call < work->capture->tracks[RP_CALLS].count; call++) {
        size_t size = rp_group_size(&b->replays, call), placed = 0;
        for (size_t i = 0; i < size; i++)
            placed += b->site_of[rp_group_items(&b->replays, call)[i]] != RP_NONE;
        work->replays += size > 0;
        work->unmatched_replays += size && !placed;
    }
    return work->unmatched_replays < work->replays
               ? NULL
               : rp_bad_input(RP_OPTION(graph_capture) " %s: %s", b->options->graph_capture_path,
                              cause);
}

rp_error *rp_place_work(rp_work_builder *b)
{
    RP_AUTO(rp_vec_deinit) rp_twin_list twins = {0};
    RP_AUTO(rp_buf_deinit) rp_buf cause = {0};
    RP_TRY(rp_group_replays(b->window, &b->replays));
    bool has_other = b->options->graph_capture && b->replays.starts;
    RP_TRY(has_other ? place_captured_work(b, &cause) : NULL);
    RP_TRY(place_launched_work(b, FORWARD_LAUNCHES));
    RP_TRY(b->scopes[RP_OWN_TRACE].autograd.caller ? place_launched_work(b, AUTOGRAD_LAUNCHES)
                                                   : NULL);
    RP_TRY(b->work->calls.count || has_other
               ? rp_find_twins(b->scopes, &b->replays, b->site_of, &twins)
               : NULL);
    RP_EACH (twin, &twins)
        b->site_of[twin->work] = awaits_twin;
    RP_TRY(has_other ? check_replays(b, rp_buf_text(&cause)) : NULL);
    RP_TRY(b->replays.starts ? place_launched_work(b, GRAPH_LAUNCHES) : NULL);
    return place_twins(b, &twins);
}
