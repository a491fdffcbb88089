#include "import/code/sampler.h"

#include "base/number.h"

#include <stdlib.h>

void rp_sampler_deinit(rp_sampler *s)
{
    rp_intern_deinit(&s->rows);
    rp_map_deinit(&s->seen);
    rp_intern_deinit(&s->objects);
    rp_lookup_deinit(&s->strings[0]);
    rp_lookup_deinit(&s->strings[1]);
    rp_lookup_deinit(&s->listed);
    rp_json_record_deinit(&s->record);
}

static const char *const kind_names[] = {"host-trap", "stochastic"};

bool rp_sampler_wants(rp_sampler *s, bool is_stochastic)
{
    const char *chosen = s->job->input->choices.sampling_method;
    s->has_kind[is_stochastic] = true;
    return !chosen || rp_equal(chosen, kind_names[is_stochastic]);
}

uint32_t rp_sampler_row(rp_sampler *s, int64_t object, int64_t address, rp_str text, rp_str source)
{
    rp_code *code = &s->job->capture->code;
    int64_t key[] = {object, address, rp_code_intern(code, text), rp_code_intern(code, source)};
    uint32_t row = code->failed ? RP_NONE : rp_intern_add(&s->rows, key, sizeof key);
    code->failed |= row == RP_NONE;
    return row == code->instructions.count
               ? rp_code_add_instruction(code, object, address, text, source, RP_NONE)
               : row;
}

uint32_t *rp_sampler_recall(rp_sampler *s, rp_str key, bool *is_new)
{
    rp_code *code = &s->job->capture->code;
    size_t known = s->seen.count;
    uint32_t *row = code->failed ? NULL : rp_map_add(&s->seen, key, RP_NONE);
    *is_new = s->seen.count > known;
    code->failed = !row;
    return row;
}

uint32_t rp_sampler_launch(rp_sampler *s, int64_t scope, int64_t dispatch)
{
    if (!s->has_launch || s->last_id.process != scope || s->last_id.dispatch != dispatch)
        s->last_launch = rp_code_launch(&s->job->capture->code, scope, dispatch);
    s->last_id = (rp_launch_id){scope, dispatch};
    s->has_launch = true;
    return s->last_launch;
}

uint8_t rp_lanes_of_mask(rp_str mask)
{
    uint64_t bits = 0;
    if (rp_str_is(mask, "18446744073709551615"))
        return 64;
    mask.size -= mask.size > 2 && !memcmp(mask.at + mask.size - 2, ".0", 2) ? 2 : 0;
    for (size_t i = 0; i < mask.size; i++) {
        char c = mask.at[i];
        if (c == ',' || c == ' ' || c & 0x80) /* A spreadsheet's groups. */
            continue;
        if (!rp_is_digit(c) || __builtin_mul_overflow(bits, 10, &bits) ||
            __builtin_add_overflow(bits, c - '0', &bits))
            return RP_NO_COUNT;
    }
    return mask.size ? (uint8_t)__builtin_popcountll(bits) : RP_NO_COUNT;
}

/* The two kinds are taken at different rates, so their counts cannot be added. */
static void drop_host_trap(rp_code *code, rp_warnings *warnings)
{
    size_t kept = 0, count = code->samples.count;
    for (size_t i = 0; i < count; i++) {
        if (code->samples.at[i].state == RP_SAMPLE_UNTOLD)
            continue;
        if (code->sample_times_ns.count)
            code->sample_times_ns.at[kept] = code->sample_times_ns.at[i];
        code->samples.at[kept++] = code->samples.at[i];
    }
    code->samples.count = kept;
    code->sample_times_ns.count = rp_min(code->sample_times_ns.count, kept);
    rp_warn(warnings, "two_sampling_methods",
            "the capture has %zu stochastic samples, which are used, and %zu from host traps; "
            "--sampling-method host-trap takes those",
            kept, count - kept);
}

/* Links each launch to its dispatch, and sets `labels[launch]` to the label of its kernel. */
static rp_error *link_launches(rp_capture *t, uint32_t *labels)
{
    rp_code *code = &t->code;
    size_t count = rp_intern_count(&code->launches);
    RP_AUTO(rp_free_at) uint32_t *label_of = rp_indexes_new(rp_intern_count(&t->kernels));
    RP_NEED(label_of && (code->launch_rows.at = rp_indexes_new(count)));
    code->launch_rows.count = code->launch_rows.capacity = count;
    RP_EACH (span, &t->tracks[RP_DISPATCHES]) {
        rp_launch_id id = {rp_span_place(t, span)->scope, rp_span_number(t, RP_DISPATCHES, span)};
        uint32_t launch = rp_intern_find(&code->launches, &id, sizeof id);
        uint32_t kernel = rp_span_shape(t, span)->kernel;
        if (launch == RP_NONE)
            continue;
        if (label_of[kernel] == RP_NONE)
            label_of[kernel] = rp_code_add_label(code, RP_UNKNOWN, RP_UNKNOWN,
                                                 t->kernels.keys.at[kernel], (rp_str){0});
        code->launch_rows.at[launch] = (uint32_t)(span - t->tracks[RP_DISPATCHES].at);
        labels[launch] = label_of[kernel];
    }
    return NULL;
}

typedef struct {
    rp_code *code;
    rp_instruction *old;
    uint32_t *latest; /* By old row: the new row that was last used for it. */
    rp_intern pairs;  /* Pairs of an old row and a kernel, numbered as the new rows. */
} splitter;

static void splitter_deinit(splitter *p)
{
    free(p->old);
    free(p->latest);
    rp_intern_deinit(&p->pairs);
}

static inline rp_error *split_row(splitter *p, uint32_t *row, uint32_t kernel)
{
    rp_instruction *old = &p->old[*row];
    uint32_t *latest = &p->latest[*row];
    uint32_t key[] = {*row, old->kernel == RP_NONE ? kernel : old->kernel};
    if (*latest == RP_NONE || p->code->instructions.at[*latest].kernel != key[1]) {
        RP_NEED((*latest = rp_intern_add(&p->pairs, key, sizeof key)) != RP_NONE);
        RP_NEED(*latest < p->code->instructions.count || rp_vec_push(&p->code->instructions, *old));
        p->code->instructions.at[*latest].kernel = key[1];
    }
    *row = *latest;
    return NULL;
}

/* Gives each kernel its own rows. Listed rows all stay; others stay only if they have samples. */
static rp_error *split_by_kernel(rp_code *code, const uint32_t *labels)
{
    size_t count = code->instructions.count;
    RP_AUTO(splitter_deinit)
    splitter p = {code, code->instructions.at, .latest = rp_indexes_new(count)};
    memset(&code->instructions, 0, sizeof code->instructions);
    RP_NEED(p.latest);
    for (uint32_t row = 0; row < count; row++)
        RP_TRY(p.old[row].kernel == RP_NONE ? NULL : split_row(&p, &(uint32_t){row}, RP_NONE));
    size_t listed = code->instructions.count;
    RP_EACH (sample, &code->samples)
        if (sample->instruction != RP_NONE)
            RP_TRY(split_row(&p, &sample->instruction,
                             sample->launch == RP_NONE ? RP_NONE : labels[sample->launch]));
    code->is_listing = listed && listed == code->instructions.count;
    return NULL;
}

rp_error *rp_sampler_finish(rp_sampler *s)
{
    rp_capture *t = s->job->capture;
    rp_code *code = &t->code;
    const char *chosen = s->job->input->choices.sampling_method;
    bool is_stochastic = chosen ? rp_equal(chosen, kind_names[true]) : s->has_kind[true];
    RP_NEED(!t->failed && !code->failed);
    if (chosen && !s->has_kind[is_stochastic])
        return rp_bad_input("%s: has no %s samples%s; leave " RP_OPTION(sampling_method) " out",
                            s->job->input->path, chosen,
                            !s->has_kind[!is_stochastic] ? ""
                            : is_stochastic              ? ", only host-trap ones"
                                                         : ", only stochastic ones");
    if (!s->has_kind[is_stochastic])
        return NULL;
    if (!chosen && s->has_kind[false] && s->has_kind[true])
        drop_host_trap(code, &t->warnings);
    if (s->losses)
        rp_warn(&t->warnings, "samples_lost",
                "%zu sample%s marked as coming after lost ones, so counts are too low; a longer "
                "--pc-sampling-interval loses fewer",
                s->losses, s->losses == 1 ? " is" : "s are");
    code->sampling = kind_names[is_stochastic];
    RP_AUTO(rp_free_at) uint32_t *labels = rp_indexes_new(rp_intern_count(&code->launches));
    RP_NEED(labels);
    RP_TRY(link_launches(t, labels));
    RP_NEED(!code->failed);
    return split_by_kernel(code, labels);
}
