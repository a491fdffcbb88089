/* Tells which -k, -d, --gpu-id and --shape belong to which -p. */
#include "cli/command.h"

#include <stdlib.h>

static const rp_flag_id filter_flags[] = {RP_FLAG_KERNEL, RP_FLAG_DISPATCH, RP_FLAG_GPU,
                                          RP_FLAG_SHAPE};

static rp_strings *list_of(rp_filter *filter, rp_flag_id id)
{
    return id == RP_FLAG_KERNEL     ? &filter->kernels
           : id == RP_FLAG_DISPATCH ? &filter->dispatches
           : id == RP_FLAG_GPU      ? &filter->gpus
           : id == RP_FLAG_SHAPE    ? &filter->shapes
                                    : NULL;
}

void rp_filters_deinit(rp_filters *filters)
{
    RP_EACH (filter, filters)
        for (size_t i = 0; i < RP_COUNT(filter_flags); i++)
            free((void *)list_of(filter, filter_flags[i])->at);
    free(filters->at);
}

rp_error *rp_split_commas(const rp_strings *values, rp_arena *arena, rp_strings *items)
{
    RP_EACH (value, values)
        for (const char *at = *value;; at++) {
            const char *item = rp_arena_copy(arena, at, strcspn(at, ","));
            RP_NEED(item && rp_vec_push(items, item));
            if (!*(at += strcspn(at, ",")))
                break;
        }
    return NULL;
}

static bool names_paths(const rp_flag_use *use)
{
    return use->id == RP_FLAG_PATH || use->id == RP_FLAGS;
}

static bool is_interleaved(const rp_arguments *a)
{
    bool after_path = false, after_filter = false;
    RP_EACH (use, &a->uses) {
        if (names_paths(use) && after_filter)
            return true;
        after_path |= names_paths(use);
        after_filter |= after_path && list_of(&(rp_filter){0}, use->id);
    }
    return false;
}

static rp_error *give(const rp_arguments *a, const rp_flag_use *use, rp_arena *arena,
                      rp_filter *filters, size_t count)
{
    rp_strings values = {a->values[use->id].at + use->first, use->count, use->count};
    for (rp_filter *filter = filters; filter && filter < filters + count; filter++) {
        rp_strings *list = list_of(filter, use->id);
        if (use->id == RP_FLAG_DISPATCH || use->id == RP_FLAG_GPU)
            RP_TRY(rp_split_commas(&values, arena, list));
        else
            RP_EACH (value, &values)
                RP_NEED(rp_vec_push(list, *value));
    }
    return NULL;
}

static rp_error *give_to_preceding(const rp_arguments *a, rp_arena *arena, rp_filters *filters)
{
    size_t first = 0, count = filters->count;
    RP_EACH (use, &a->uses)
        if (names_paths(use)) {
            first = use->first + (use->id == RP_FLAG_PATH ? a->operands.count : 0);
            count = use->count;
        } else if (list_of(filters->at, use->id)) {
            RP_TRY(give(a, use, arena, filters->at + first, count));
        }
    return NULL;
}

static rp_error *give_in_turn(const rp_arguments *a, rp_flag_id id, rp_arena *arena,
                              rp_filters *filters)
{
    size_t times = 0, turn = 0;
    RP_EACH (use, &a->uses)
        times += use->id == id;
    if (times > 1 && times != filters->count)
        return rp_bad_usage("--%s is given %zu times for %zu workloads; give it once for all, once "
                            "for each, or after the -p that it is for",
                            a->given[id], times, filters->count);
    RP_EACH (use, &a->uses)
        if (use->id == id)
            RP_TRY(give(a, use, arena, filters->at + turn++, times > 1 ? 1 : filters->count));
    return NULL;
}

rp_error *rp_filters_init(rp_filters *filters, const rp_arguments *a, rp_invocation *invocation,
                          size_t runs)
{
    const rp_filter *common = &invocation->inquiry.options.filter;
    for (size_t i = 0; i < runs; i++)
        RP_NEED(rp_vec_push(
            filters, (rp_filter){.operators = {common->operators[0], common->operators[1]}}));
    if (is_interleaved(a) && runs != invocation->paths.count)
        return rp_bad_usage("the paths hold %zu workloads; give each its own -p to filter it",
                            runs);
    if (is_interleaved(a))
        return give_to_preceding(a, &invocation->arena, filters);
    for (size_t i = 0; i < RP_COUNT(filter_flags); i++)
        RP_TRY(give_in_turn(a, filter_flags[i], &invocation->arena, filters));
    return NULL;
}
