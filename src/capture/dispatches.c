#include "capture/dispatches.h"

#include <stdlib.h>

const char *const rp_launch_field_names[RP_LAUNCH_FIELDS] = {"Grid_Size",
                                                             "Workgroup_Size",
                                                             "LDS_Per_Workgroup",
                                                             "Scratch_Per_Workitem",
                                                             "Arch_VGPR",
                                                             "Accum_VGPR",
                                                             "SGPR"};

bool rp_dispatches_allocate(rp_dispatches *dispatches, size_t count)
{
    dispatches->count = count;
    dispatches->id = rp_array_new(count, sizeof *dispatches->id);
    dispatches->start_ns = rp_array_new(count, sizeof *dispatches->start_ns);
    dispatches->duration_ns = rp_array_new(count, sizeof *dispatches->duration_ns);
    dispatches->launch = rp_array_new(count, sizeof *dispatches->launch);
    return dispatches->id && dispatches->start_ns && dispatches->duration_ns && dispatches->launch;
}

void rp_dispatches_deinit(rp_dispatches *dispatches)
{
    rp_intern_deinit(&dispatches->kernels);
    rp_intern_deinit(&dispatches->launches);
    free(dispatches->id);
    free(dispatches->start_ns);
    free(dispatches->duration_ns);
    free(dispatches->launch);
    rp_intern_deinit(&dispatches->operators);
    free(dispatches->operator_of);
    *dispatches = (rp_dispatches){0};
}
