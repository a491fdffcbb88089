#include "capture/convert.h"

#include "base/number.h"

#include <math.h>

static int64_t whole(double value)
{
    return fabs(value) < 1e18 ? llround(value) : RP_UNKNOWN;
}

static void add_dispatch(rp_timeline *t, const rp_dispatches *dispatches, size_t row)
{
    const rp_launch *launch = rp_dispatch_launch(dispatches, row);
    rp_shape shape =
        rp_timeline_kernel(t, dispatches->kernels.keys.at[launch->kernel], (rp_str){0});
    shape.grid[0] = whole(launch->fields[RP_GRID]);
    shape.workgroup[0] = whole(launch->fields[RP_WORKGROUP]);
    shape.grid[1] = shape.grid[2] = shape.workgroup[1] = shape.workgroup[2] = 1;
    int64_t duration_ns = whole(dispatches->duration_ns[row]);
    rp_span span = {dispatches->start_ns[row], .number = dispatches->id[row],
                    .what = rp_timeline_shape(t, &shape),
                    .place = rp_timeline_stream(t, 0, RP_UNKNOWN, launch->gpu, RP_UNKNOWN)};
    if (span.start_ns == RP_UNKNOWN || duration_ns == RP_UNKNOWN ||
        __builtin_add_overflow(span.start_ns, duration_ns, &span.end_ns))
        rp_timeline_add_untimed(t, RP_DISPATCHES, span, duration_ns);
    else
        rp_timeline_add(t, RP_DISPATCHES, span);
}

static rp_str without_instance(const char *name)
{
    return (rp_str){name, strcspn(name, "[")};
}

/* Sums `first` and the later instances of its name. One that is missing leaves the sum missing. */
static rp_error *add_counter(rp_timeline *t, const rp_capture *capture, uint32_t first)
{
    size_t count = capture->selection.rows.count;
    rp_str name = without_instance(rp_intern_text(&capture->counters, first));
    RP_AUTO(rp_free_at) double *sums = rp_array_new(count, 2 * sizeof *sums);
    RP_NEED(sums);
    for (uint32_t i = first; i < rp_intern_count(&capture->counters); i++) {
        const char *other = rp_intern_text(&capture->counters, i);
        if (without_instance(other).size != name.size || memcmp(other, name.at, name.size) != 0)
            continue;
        rp_column column = rp_capture_column(capture, other, NULL);
        rp_column_get(capture, &column, 0, count, sums + count);
        for (size_t row = 0; row < count; row++)
            sums[row] += sums[count + row];
    }
    uint32_t number = rp_timeline_name(t, name);
    for (size_t row = 0; row < count; row++)
        RP_NEED(isnan(sums[row]) ||
                rp_vec_push(&t->counters, (rp_reading){(int64_t)row, sums[row], number}));
    return NULL;
}

rp_error *rp_timeline_from_capture(rp_timeline *t, const rp_capture *capture,
                                   const rp_facts *system, bool with_counters)
{
    RP_EACH (row, &capture->selection.rows)
        add_dispatch(t, &capture->dispatches, *row);
    for (uint32_t i = 0; with_counters && i < rp_intern_count(&capture->counters); i++) {
        rp_str name = without_instance(rp_intern_text(&capture->counters, i));
        if (rp_intern_find(&t->names, name.at, name.size) == RP_NONE)
            RP_TRY(add_counter(t, capture, i));
    }
    RP_TRY(rp_timeline_finish(t));
    RP_EACH (device, &t->devices) {
        device->name = rp_timeline_name(t, rp_str_of(rp_facts_text(system, "gpu_model")));
        device->arch = rp_timeline_name(t, rp_str_of(rp_facts_text(system, "gpu_arch")));
        device->compute_units = whole(rp_facts_number(system, "cu_per_gpu"));
    }
    RP_NEED(!t->failed);
    return NULL;
}

static int64_t known_quotient(int64_t a, int64_t b)
{
    return a < 0 || b <= 0 ? RP_UNKNOWN : (a + b - 1) / b;
}

rp_error *rp_system_from_timeline(rp_facts *system, const rp_timeline *t)
{
    enum { CUS_A_SCALAR_CACHE = 2 };
    const rp_span *dispatch = &t->tracks[RP_DISPATCHES].at[t->counters.at->at];
    const rp_device *gpu = rp_timeline_find_device(t, rp_span_place(t, dispatch)->device);
    if (!gpu || gpu->arch == RP_NONE)
        return NULL;
    const int64_t *facts = gpu->topology;
    int64_t engines = known_quotient(facts[RP_ARRAY_COUNT], facts[RP_ARRAYS_PER_ENGINE]);
    int64_t caches =
        known_quotient(known_quotient(facts[RP_CU_COUNT], engines), CUS_A_SCALAR_CACHE);
    const struct {
        const char *name;
        int64_t value;
    } numbers[] = {{"gpu_chip_id", facts[RP_PCI_ID]},
                   {"cu_per_gpu", facts[RP_CU_COUNT]},
                   {"simd_per_cu", facts[RP_SIMD_PER_CU]},
                   {"se_per_gpu", engines},
                   {"sa_per_se", facts[RP_ARRAYS_PER_ENGINE]},
                   {"wave_size", facts[RP_WAVE_SIZE]},
                   {"max_waves_per_cu", facts[RP_WAVES_PER_CU]},
                   {"max_sclk", facts[RP_CLOCK_MHZ]},
                   {"cur_sclk", facts[RP_CLOCK_MHZ]},
                   {"sqc_per_gpu", rp_known_product(engines, caches)},
                   {"num_xcd", facts[RP_XCC_COUNT]}};
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    RP_NEED(gpu->name == RP_NONE ||
            rp_facts_set(system, rp_str_of("gpu_model"), t->names.keys.at[gpu->name]));
    RP_NEED(rp_facts_set(system, rp_str_of("gpu_arch"), t->names.keys.at[gpu->arch]));
    for (size_t i = 0; i < RP_COUNT(numbers); i++) {
        text.size = 0;
        rp_buf_int(&text, numbers[i].value);
        RP_NEED(!text.failed &&
                (numbers[i].value == RP_UNKNOWN ||
                 rp_facts_set(system, rp_str_of(numbers[i].name), (rp_str){text.at, text.size})));
    }
    return NULL;
}
