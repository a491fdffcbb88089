#include "import/ncu/report_code.h"

#include "import/ncu/report_fields.h"
#include "import/ncu/sass.h"

#include <math.h>
#include <stdlib.h>

/* A function of a module, where the GPU has it. */
typedef struct {
    uint64_t address, symbol;
} placed_function;

typedef struct rp_ncu_module {
    rp_cubin cubin;
    int64_t major;
    RP_VEC(placed_function) functions;
    bool is_sorted;
} module;

void rp_report_code_deinit(rp_report_code *c)
{
    RP_EACH (m, &c->modules) {
        rp_cubin_deinit(&m->cubin);
        free(m->functions.at);
    }
    void *arrays[] = {c->values.at, c->modules.at, c->first_rows.at, c->accesses.at};
    for (size_t i = 0; i < RP_COUNT(arrays); i++)
        free(arrays[i]);
    rp_intern_deinit(&c->module_keys);
    rp_intern_deinit(&c->function_keys);
    rp_intern_deinit(&c->listing_keys);
    rp_buf_deinit(&c->text);
    rp_buf_deinit(&c->source);
    rp_arena_deinit(&c->arena);
}

/* Each stall reason has a twin, ending in _not_issued, that counts some of its samples again. */
rp_code_metric rp_code_metric_named(const char *name)
{
    static const char stalled[] = "smsp__pcsamp_warps_issue_stalled_";
    static const char *const accesses[RP_ACCESS_FIGURES] = {
        [RP_SECTORS] = "memory_l2_theoretical_sectors_global",
        [RP_IDEAL_SECTORS] = "memory_l2_theoretical_sectors_global_ideal",
        [RP_WAVEFRONTS] = "memory_l1_wavefronts_shared",
        [RP_IDEAL_WAVEFRONTS] = "memory_l1_wavefronts_shared_ideal"};
    for (unsigned i = 0; i < RP_ACCESS_FIGURES; i++)
        if (rp_equal(name, accesses[i]))
            return (rp_code_metric){RP_OF_ACCESSES, i};
    if (rp_equal(name, "inst_executed"))
        return (rp_code_metric){.kind = RP_OF_HITS};
    if (!rp_starts_with(name, stalled) || rp_ends_with(name, "_not_issued"))
        return (rp_code_metric){.kind = RP_NOT_OF_CODE};
    const char *reason = name + strlen(stalled);
    unsigned state = RP_SDK_STALLS;
    while (state < RP_STALL_UNNAMED && !rp_equal(reason, rp_stall_names[state]))
        state++;
    return (rp_code_metric){RP_OF_SAMPLES, rp_equal(reason, "selected") ? RP_SAMPLE_ISSUED : state};
}

static void add_source_files(rp_report_code *c, rp_str files)
{
    RP_EACH_FIELD (file, files, c->is_damaged) {
        rp_str path = rp_proto_find(file.bytes, FILE_PATH, c->is_damaged).bytes;
        rp_str text = rp_proto_find(file.bytes, FILE_TEXT, c->is_damaged).bytes;
        if (text.size)
            rp_code_add_source(&c->capture->code, path, text);
    }
}

static rp_error *place_functions(rp_report_code *c, uint32_t number, rp_str relocations)
{
    module *m = &c->modules.at[number];
    RP_EACH_FIELD (entry, relocations, c->is_damaged) {
        if (entry.number != RELOCATION_FUNCTIONS)
            continue;
        placed_function function = {
            rp_proto_find(entry.bytes, SYMBOL_ADDRESS, c->is_damaged).integer,
            rp_proto_find(entry.bytes, SYMBOL_INDEX, c->is_damaged).integer};
        uint64_t key[] = {number, function.address, function.symbol};
        uint32_t known = rp_intern_count(&c->function_keys);
        uint32_t found = rp_intern_add(&c->function_keys, key, sizeof key);
        RP_NEED(found != RP_NONE && (found < known || rp_vec_push(&m->functions, function)));
        m->is_sorted &= found < known;
    }
    return NULL;
}

rp_error *rp_report_code_add_module(rp_report_code *c, int64_t process, rp_str message)
{
    uint64_t key[] = {(uint64_t)process,
                      rp_proto_find(message, SOURCE_REFERENCE, c->is_damaged).integer};
    uint32_t number = rp_intern_add(&c->module_keys, key, sizeof key);
    RP_NEED(number != RP_NONE &&
            (number < c->modules.count || rp_vec_push(&c->modules, (module){0})));
    module *m = &c->modules.at[number];
    RP_EACH_FIELD (field, message, c->is_damaged) {
        if (field.number == SOURCE_BINARY && !m->cubin.bytes.size) {
            const char *copy = rp_arena_copy(&c->arena, field.bytes.at, field.bytes.size);
            RP_NEED(copy);
            m->cubin.bytes = (rp_str){copy, field.bytes.size};
        }
        if (field.number == SOURCE_SM_VERSION)
            m->major = (int64_t)(field.integer >> 16);
        if (field.number == SOURCE_FILES)
            add_source_files(c, field.bytes);
        RP_TRY(field.number == SOURCE_RELOCATIONS ? place_functions(c, number, field.bytes) : NULL);
    }
    return NULL;
}

static int compare_functions(const void *a, const void *b, void *unused)
{
    const placed_function *left = a, *right = b;
    (void)unused;
    return left->address != right->address ? RP_ORDER(left->address, right->address)
                                           : RP_ORDER(left->symbol, right->symbol);
}

/* The last function that starts at or before the address, or NULL. */
static const placed_function *function_before(const module *m, uint64_t address)
{
    size_t low = 0, high = m->functions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (m->functions.at[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &m->functions.at[low - 1] : NULL;
}

static bool list_function(rp_report_code *c, const module *m, const rp_cubin_function *function)
{
    rp_code *code = &c->capture->code;
    int64_t object = (int64_t)c->first_rows.count;
    if (!rp_vec_push(&c->first_rows, (uint32_t)code->instructions.count))
        return false;
    uint32_t label =
        rp_code_add_label(code, object, 0, c->capture->kernels.keys.at[c->kernel], (rp_str){0});
    for (size_t at = 0; at + RP_SASS_BYTES <= function->code.size; at += RP_SASS_BYTES) {
        rp_sass sass = {{function->code.at + at, RP_SASS_BYTES}, (int64_t)at, m->major};
        c->text.size = c->source.size = 0;
        rp_sass_spell(&sass, &c->text);
        rp_cubin_spell_source(&m->cubin, function, at, &c->source);
        uint32_t row =
            rp_code_add_instruction(code, object, sass.address, (rp_str){c->text.at, c->text.size},
                                    (rp_str){c->source.at, c->source.size}, label);
        if (row == RP_NONE || !rp_vec_push(&c->accesses, RP_NONE))
            return false;
        code->instructions.at[row].scoreboards = rp_sass_scoreboards(&sass);
    }
    return !c->text.failed && !c->source.failed;
}

/* Makes the function at `address` the `last`. False if there is none, or it is not to be listed. */
static bool enter_function(rp_report_code *c, uint64_t address, bool may_list)
{
    const module *m = c->module < c->modules.count ? &c->modules.at[c->module] : NULL;
    const placed_function *placed =
        m && m->major >= RP_OLDEST_SASS ? function_before(m, address) : NULL;
    if (!placed)
        return false;
    rp_cubin_function function = rp_cubin_function_of(&m->cubin, placed->symbol);
    uint64_t key[] = {c->module, placed->symbol, c->kernel};
    uint64_t size = function.code.size - function.code.size % RP_SASS_BYTES;
    uint32_t listing = rp_intern_find(&c->listing_keys, key, sizeof key);
    if (address - placed->address >= size || (listing == RP_NONE && !may_list))
        return false;
    if (listing == RP_NONE) {
        listing = rp_intern_add(&c->listing_keys, key, sizeof key);
        c->capture->code.failed |= listing == RP_NONE || !list_function(c, m, &function);
    }
    if (c->capture->code.failed)
        return false;
    c->last.address = placed->address;
    c->last.size = size;
    c->last.first_row = c->first_rows.at[listing];
    return true;
}

static uint32_t row_at(rp_report_code *c, uint64_t address, bool may_list)
{
    if (address - c->last.address >= c->last.size && !enter_function(c, address, may_list))
        return RP_NONE;
    return c->last.first_row + (uint32_t)((address - c->last.address) / RP_SASS_BYTES);
}

uint32_t rp_report_code_find(rp_report_code *c, uint64_t address)
{
    return row_at(c, address, false);
}

static void count_access(rp_report_code *c, rp_access access, unsigned figure, uint64_t value)
{
    rp_code *code = &c->capture->code;
    uint32_t *latest = &c->accesses.at[access.instruction];
    if (*latest == RP_NONE || code->accesses.at[*latest].launch != access.launch) {
        code->failed |= code->accesses.count >= RP_NONE || !rp_vec_push(&code->accesses, access);
        if (code->failed)
            return;
        *latest = (uint32_t)code->accesses.count - 1;
    }
    code->accesses.at[*latest].figures[figure] = (double)value;
}

static void take_values(rp_report_code *c, const rp_code_values *values, uint32_t launch)
{
    rp_code *code = &c->capture->code;
    rp_code_metric is = values->is;
    RP_EACH_FIELD (field, values->message, c->is_damaged) {
        rp_ncu_instance instance;
        if (!rp_ncu_instance_in(&field, &instance, c->is_damaged) ||
            instance.value.type != RP_PROTO_VARINT)
            continue;
        uint64_t value = instance.value.integer;
        if (is.kind == RP_OF_SAMPLES && !value)
            continue;
        uint32_t row = row_at(c, instance.key.integer, true);
        *c->is_damaged |= value > (is.kind == RP_OF_SAMPLES ? UINT32_MAX : (uint64_t)1 << 60);
        if (*c->is_damaged || code->failed)
            return;
        if (is.kind == RP_OF_SAMPLES) {
            rp_pc_sample sample = {row,         launch,     (uint32_t)value, (uint8_t)is.which,
                                   RP_NO_COUNT, RP_NO_COUNT};
            rp_code_add_sample(code, sample, RP_UNKNOWN);
        } else if (row != RP_NONE && is.kind == RP_OF_HITS) {
            int64_t *hits = &code->instructions.at[row].cycles.hits;
            *hits = (int64_t)rp_min((*hits == RP_UNKNOWN ? 0 : (uint64_t)*hits) + value, INT64_MAX);
        } else if (row != RP_NONE) {
            count_access(c, (rp_access){row, launch, {NAN, NAN, NAN, NAN}}, is.which, value);
        }
    }
}

rp_error *rp_report_code_add_launch(rp_report_code *c, int64_t process, uint64_t reference)
{
    rp_capture *t = c->capture;
    rp_code *code = &t->code;
    const rp_spans *dispatches = &t->tracks[RP_DISPATCHES];
    uint64_t key[] = {(uint64_t)process, reference};
    size_t samples = code->samples.count;
    bool is_sampled = false;
    c->module = rp_intern_find(&c->module_keys, key, sizeof key);
    c->kernel = rp_span_shape(t, rp_vec_last(dispatches))->kernel;
    c->last.size = 0;
    RP_EACH (values, &c->values)
        is_sampled |= values->is.kind == RP_OF_SAMPLES;
    if (!is_sampled)
        return NULL;
    if (c->module < c->modules.count) {
        module *m = &c->modules.at[c->module];
        RP_TRY(rp_cubin_read(&m->cubin));
        if (!m->is_sorted)
            rp_sort(m->functions.at, m->functions.count, sizeof *m->functions.at, compare_functions,
                    NULL);
        m->is_sorted = true;
    }
    uint32_t launch =
        rp_code_launch(code, process, rp_dispatch_number(c->capture, dispatches->count - 1));
    RP_NEED(!code->failed && rp_vec_push(&code->launch_rows, (uint32_t)dispatches->count - 1));
    code->is_listing = code->is_sass = code->skips_times = true;
    RP_EACH (values, &c->values)
        if (values->is.kind == RP_OF_SAMPLES)
            take_values(c, values, launch);
    RP_EACH (values, &c->values)
        if (values->is.kind != RP_OF_SAMPLES && code->samples.count > samples)
            take_values(c, values, launch);
    RP_NEED(!code->failed);
    return NULL;
}
