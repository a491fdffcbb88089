#include "analysis/timeline/occupancy.h"

#include "base/number.h"

static int64_t round_up(int64_t value, int64_t granule)
{
    return (value + granule - 1) / granule * granule;
}

bool rp_occupancy_of(const rp_device *device, const char *arch, int64_t threads, int64_t registers,
                     int64_t shared_bytes, rp_occupancy *occupancy)
{
    enum { WARP = 32, REGISTER_GRANULE = 256, DRIVER_SHARED_BYTES = 1024 };
    static const char *const limiters[] = {"warps", "hw_limit", "registers", "shared_mem"};
    int64_t sm,
        facts[] = {threads,           registers,           shared_bytes,        device->most_warps,
                   device->registers, device->most_blocks, device->shared_bytes};
    for (size_t i = 0; i < RP_COUNT(facts); i++)
        if (facts[i] < 0 || facts[i] > INT32_MAX)
            return false;
    if (!threads || !device->most_warps || !arch || !rp_starts_with(arch, "sm_") ||
        !rp_parse_i64(rp_str_of(arch + 3), &sm))
        return false;
    int64_t warps = round_up(threads, WARP) / WARP, partitions = sm == 60 ? 2 : 4;
    int64_t per_warp = round_up(registers * WARP, REGISTER_GRANULE);
    int64_t shared =
        sm >= 80 ? round_up(shared_bytes + DRIVER_SHARED_BYTES, 128) : round_up(shared_bytes, 256);
    int64_t limits[] = {device->most_warps / warps, device->most_blocks,
                        per_warp ? device->registers / partitions / per_warp * partitions / warps
                                 : INT64_MAX,
                        shared ? device->shared_bytes / shared : INT64_MAX};
    size_t least = 0;
    for (size_t i = 1; i < RP_COUNT(limits); i++)
        least = limits[i] < limits[least] ? i : least;
    *occupancy = (rp_occupancy){limits[least],
                                100 * (double)(limits[least] * warps) / (double)device->most_warps,
                                limiters[least]};
    return true;
}
