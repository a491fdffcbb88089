#include "import/ncu/launch.h"

#include "import/timeline/vocabulary.h"

#include <math.h>

rp_ncu_fact rp_ncu_fact_named(rp_str name)
{
    static const struct {
        const char *name;
        rp_ncu_fact is;
    } known[] = {{"gpu__time_duration.sum", RP_NCU_DURATION},
                 {"Duration", RP_NCU_DURATION},
                 {"launch__registers_per_thread", RP_NCU_REGISTERS},
                 {"Registers Per Thread", RP_NCU_REGISTERS},
                 {"launch__shared_mem_per_block_static", RP_NCU_STATIC_BYTES},
                 {"Static Shared Memory Per Block", RP_NCU_STATIC_BYTES},
                 {"launch__shared_mem_per_block_dynamic", RP_NCU_DYNAMIC_BYTES},
                 {"Dynamic Shared Memory Per Block", RP_NCU_DYNAMIC_BYTES},
                 {"device__attribute_device_index", RP_NCU_DEVICE},
                 {"device__attribute_compute_capability_major", RP_NCU_MAJOR},
                 {"device__attribute_compute_capability_minor", RP_NCU_MINOR},
                 {"device__attribute_multiprocessor_count", RP_NCU_SMS},
                 {"# SMs", RP_NCU_SMS}};
    for (size_t i = 0; i < RP_COUNT(known); i++)
        if (rp_str_is(name, known[i].name))
            return known[i].is;
    return RP_NCU_FACTS;
}

void rp_ncu_begin(rp_capture *capture)
{
    capture->counters.fit_metrics = true;
    capture->counters.unit_of = rp_ncu_unit_of;
    /* Old exports do not name the chip, and the panels are the same for all. */
    capture->failed |= !rp_facts_set(&capture->system, rp_str_of("gpu_arch"), rp_str_of("nvidia"));
}

void rp_ncu_record(rp_capture *capture, size_t row, uint32_t name, double value)
{
    if (name != RP_NONE && isfinite(value))
        capture->failed = capture->failed ||
                          !rp_counters_record(&capture->counters, (uint32_t)row, name, value, true);
}

void rp_ncu_launch_start(rp_ncu_launch *launch, rp_capture *capture, int64_t id)
{
    *launch = (rp_ncu_launch){
        capture, id, RP_UNKNOWN, RP_UNKNOWN, .device_name = RP_NONE, .shape = rp_no_shape};
    for (size_t i = 0; i < RP_NCU_FACTS; i++)
        launch->facts[i] = RP_UNKNOWN;
}

void rp_ncu_launch_name(rp_ncu_launch *launch, rp_str kernel)
{
    rp_shape named = rp_capture_kernel(launch->capture, kernel, (rp_str){0});
    launch->shape.kernel = named.kernel;
    launch->shape.family = named.family;
}

void rp_ncu_launch_note(rp_ncu_launch *launch, rp_ncu_fact fact, double value)
{
    if (fact < RP_NCU_FACTS && value >= 0 && value < 1e18)
        launch->facts[fact] = llround(value);
}

void rp_ncu_launch_end(rp_ncu_launch *launch)
{
    rp_capture *t = launch->capture;
    const int64_t *facts = launch->facts;
    rp_shape *shape = &launch->shape;
    if (shape->kernel == RP_NONE)
        rp_ncu_launch_name(launch, (rp_str){0});
    for (int i = 0; i < 3; i++)
        shape->grid[i] = rp_known_product(shape->grid[i], shape->workgroup[i]);
    shape->registers = facts[RP_NCU_REGISTERS];
    if (facts[RP_NCU_STATIC_BYTES] != RP_UNKNOWN && facts[RP_NCU_DYNAMIC_BYTES] != RP_UNKNOWN)
        shape->shared_bytes = facts[RP_NCU_STATIC_BYTES] + facts[RP_NCU_DYNAMIC_BYTES];
    rp_device *device =
        facts[RP_NCU_MAJOR] == RP_UNKNOWN ? NULL : rp_capture_device(t, facts[RP_NCU_DEVICE]);
    if (device) {
        device->name = launch->device_name;
        device->arch = rp_nvidia_arch(t, facts[RP_NCU_MAJOR], facts[RP_NCU_MINOR]);
        device->compute_units = device->topology[RP_CU_COUNT] = facts[RP_NCU_SMS];
    }
    rp_new_span span = {
        RP_UNKNOWN, .number = launch->id, .what = rp_capture_shape(t, shape),
        .place = rp_capture_stream(t, 0, launch->process, facts[RP_NCU_DEVICE], launch->stream)};
    rp_capture_add_lasting(t, RP_DISPATCHES, span, facts[RP_NCU_DURATION]);
    rp_capture_set_args(t, RP_DISPATCHES, rp_args_close(&t->args));
}
