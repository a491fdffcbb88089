#include "analysis/timeline/calls.h"

static rp_call_kind kind_of(const char *name)
{
    static const char *const allocations[] = {
        "Malloc",          "Free",           "HostAlloc", "HostMalloc", "HostFree",
        "HostRegister",    "MemAlloc",       "MemFree",   "MemCreate",  "MemHostAlloc",
        "MemHostRegister", "MemPoolDestroy", "ExtMalloc"};
    if (rp_equal(name, "cudaMalloc") || rp_equal(name, "cuMemAlloc_v2") ||
        rp_equal(name, "hipMalloc"))
        return RP_CALL_DEVICE_ALLOCATION;
    if (rp_starts_with(name, "jax."))
        return RP_CALL_SYNC;
    size_t prefix = rp_starts_with(name, "cuda")  ? 4
                    : rp_starts_with(name, "hip") ? 3
                    : rp_starts_with(name, "cu")  ? 2
                                                  : 0;
    if (!prefix)
        return RP_CALL_OTHER;
    name += prefix;
    if (strstr(name, "Synchronize"))
        return RP_CALL_SYNC;
    for (size_t i = 0; i < RP_COUNT(allocations); i++)
        if (rp_starts_with(name, allocations[i]) && !strstr(name, "Async") &&
            !strstr(name, "FromPool"))
            return RP_CALL_ALLOCATION;
    if (rp_starts_with(name, "Memcpy") || rp_starts_with(name, "Memset"))
        return RP_CALL_COPY;
    if (rp_starts_with(name, "StreamBeginCapture"))
        return RP_CALL_BEGIN_CAPTURE;
    if (rp_starts_with(name, "StreamEndCapture"))
        return RP_CALL_END_CAPTURE;
    if (rp_starts_with(name, "GraphLaunch"))
        return RP_CALL_GRAPH_LAUNCH;
    return strstr(name, "LaunchKernel") ? RP_CALL_LAUNCH : RP_CALL_OTHER;
}

bool rp_call_pins(const char *name)
{
    return kind_of(name) == RP_CALL_ALLOCATION && strstr(name, "Host") && !strstr(name, "Free");
}

uint8_t *rp_call_kinds_new(const rp_capture *capture)
{
    uint8_t *kinds = rp_array_new(rp_intern_count(&capture->names), 1);
    for (size_t i = 0; kinds && i < rp_intern_count(&capture->names); i++)
        kinds[i] = (uint8_t)kind_of(rp_intern_text(&capture->names, i));
    return kinds;
}
