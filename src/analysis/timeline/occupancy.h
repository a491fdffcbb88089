/* How many blocks of a launch fit on one NVIDIA SM, with the allocation granules of the hardware.
 */
#ifndef RP_OCCUPANCY_H
#define RP_OCCUPANCY_H

#include "capture/timeline.h"

typedef struct {
    int64_t blocks;
    double percent;
    const char *limiter; /* "warps", "hw_limit", "registers" or "shared_mem"; the first of a tie. */
} rp_occupancy;

/* False where `arch`, such as "sm_86", a limit of the device or a fact of the launch is missing. */
bool rp_occupancy_of(const rp_device *device, const char *arch, int64_t threads, int64_t registers,
                     int64_t shared_bytes, rp_occupancy *occupancy);

#endif
