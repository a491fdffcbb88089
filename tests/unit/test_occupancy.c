/* Occupancy: NVIDIA's against its own calculator, and AMD's against cases worked out apart. */
#include "unit.h"

#include "analysis/timeline/occupancy.h"

#include <stdio.h>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

static rp_limits limits_of(const char *arch)
{
    rp_limits limits;
    assert_ok(rp_limits_of(NULL, &(rp_device){0}, arch, &limits));
    return limits;
}

#if __has_include(<cuda_occupancy.h>)

/* What cudaGetDeviceProperties gives, from the CUDA programming guide's table. */
typedef struct {
    int major, minor, threads, shared_kb;
} chip;

static void check_launch(const cudaOccDeviceProp *device, const rp_limits *limits, int threads,
                         int registers, size_t shared)
{
    static const char *const limiters[] = {"warps", "hw_limit", "registers", "shared_mem"};
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                    .numRegs = registers,
                                    .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                    .maxDynamicSharedSizeBytes = shared};
    cudaOccDeviceState setting = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult wanted;
    rp_occupancy got;
    REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&wanted, device, &kernel, &setting, threads,
                                                    shared) == CUDA_OCC_SUCCESS);
    REQUIRE(rp_occupancy_of(
        limits, (rp_demand){threads, registers, .shared_bytes = (int64_t)shared}, &got));
    int each[] = {wanted.blockLimitWarps, wanted.blockLimitBlocks, wanted.blockLimitRegs,
                  wanted.blockLimitSharedMem};
    size_t first = 0;
    while (first < 3 && each[first] != wanted.activeBlocksPerMultiprocessor)
        first++;
    if (got.blocks != wanted.activeBlocksPerMultiprocessor ||
        !rp_equal(got.limiter, limiters[first]))
        FAIL("sm_%d%d, %d threads, %d registers, %zu bytes: %d (%s), not %d (%s)",
             device->computeMajor, device->computeMinor, threads, registers, shared,
             (int)got.blocks, got.limiter, wanted.activeBlocksPerMultiprocessor, limiters[first]);
    int warps = (int)got.blocks * ((threads + 31) / 32);
    assert_same(got.percent, 100.0 * warps * 32 / device->maxThreadsPerMultiprocessor);
}

static void sweep(chip c)
{
    char arch[32];
    size_t reserved = c.major >= 8 ? 1024 : 0, all = (size_t)c.shared_kb << 10,
           most = c.major >= 7 ? all - reserved : 48 << 10;
    cudaOccDeviceProp device = {.computeMajor = c.major,
                                .computeMinor = c.minor,
                                .maxThreadsPerBlock = 1024,
                                .maxThreadsPerMultiprocessor = c.threads,
                                .regsPerBlock = 65536,
                                .regsPerMultiprocessor = 65536,
                                .warpSize = 32,
                                .sharedMemPerBlock = 48 << 10,
                                .sharedMemPerMultiprocessor = all,
                                .numSms = 1,
                                .sharedMemPerBlockOptin = most,
                                .reservedSharedMemPerBlock = reserved};
    snprintf(arch, sizeof arch, "sm_%d%d", c.major, c.minor);
    rp_limits limits = limits_of(arch);
    uint64_t seed = 1;
    for (int threads = 1; threads <= 1024; threads += threads % 32 ? 31 : 1)
        for (int registers = 0; registers < 256; registers++) {
            check_launch(&device, &limits, threads, registers, 0);
            check_launch(&device, &limits, threads, registers, random_below(&seed, most + 1));
        }
    for (size_t shared = 0; shared <= most; shared += shared % 128 ? 127 : 1)
        check_launch(&device, &limits, 32, 16, shared);
}

TEST(nvidia_occupancy_equals_cuda_occupancy_h)
{
    static const chip chips[] = {{5, 0, 2048, 64},  {5, 2, 2048, 96},  {6, 0, 2048, 64},
                                 {6, 1, 2048, 96},  {7, 0, 2048, 96},  {7, 5, 1024, 64},
                                 {8, 0, 2048, 164}, {8, 6, 1536, 100}, {8, 7, 1536, 164},
                                 {8, 9, 1536, 100}, {9, 0, 2048, 228}, {10, 0, 2048, 228},
                                 {12, 0, 1536, 100}};
    for (size_t i = 0; i < RP_COUNT(chips); i++) {
        int granule; /* An older header does not know the newer chips. */
        if (chips[i].major <= 8 ||
            cudaOccSMemAllocationGranularity(
                &granule, &(cudaOccDeviceProp){.computeMajor = chips[i].major}) == CUDA_OCC_SUCCESS)
            sweep(chips[i]);
    }
}

#else

TEST(nvidia_occupancy_equals_cuda_occupancy_h)
{
    print_message(
        "test_nvidia_occupancy ... skipped 'cuda_occupancy.h is not there; set CUDA_HOME'\n");
    skip();
}

#endif

TEST(amd_occupancy_follows_its_register_files_and_granules)
{
    static const struct {
        const char *arch;
        rp_demand demand;
        int blocks;
        double percent;
        const char *limiter;
    } cases[] = {
        {"gfx942", {256, 40, 128, 32, 0}, 3, 37.5, "registers"}, /* 512 / (40 + 128) waves a SIMD */
        {"gfx942", {256, 40, 0, 32, 0}, 8, 100, "warps"},
        {"gfx90a:xnack-", {256, 61, 2, 32, 0}, 7, 87.5, "registers"}, /* 64 + 2 takes 72 */
        {"gfx908", {256, 40, 128, 32, 0}, 2, 20, "registers"},        /* Two files of 256 */
        {"gfx908", {128, 8, 0, 16, 0}, 16, 80, "hw_limit"},
        {"gfx908", {64, 8, 0, 16, 0}, 40, 100, "warps"},
        {"gfx942", {256, 8, 0, 112, 0}, 7, 87.5, "scalar_registers"},
        {"gfx942", {256, 8, 0, 16, 13000}, 4, 50, "shared_mem"},   /* 13,312 of 65,536 */
        {"gfx950", {256, 8, 0, 16, 32768}, 4, 50, "shared_mem"},   /* 33,280 of 163,840 */
        {"gfx1151", {128, 97, 0, 128, 0}, 12, 75, "registers"},    /* 1,536 / 120 */
        {"gfx1150", {128, 97, 0, 128, 0}, 9, 56.25, "registers"},  /* 1,024 / 112 */
        {"gfx1100", {256, 8, 0, 128, 65536}, 2, 25, "shared_mem"}, /* Two CUs share 128 KiB */
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        rp_limits limits = limits_of(cases[i].arch);
        rp_occupancy got;
        REQUIRE(rp_occupancy_of(&limits, cases[i].demand, &got));
        assert_int_equal(got.blocks, cases[i].blocks);
        assert_same(got.percent, cases[i].percent);
        assert_string_equal(got.limiter, cases[i].limiter);
    }
}

TEST(occupancy_is_missing_without_its_facts)
{
    rp_limits known = limits_of("gfx942"), unknown = limits_of("gfx9999"),
              unlisted = limits_of("sm_999");
    rp_occupancy got;
    REQUIRE(!rp_occupancy_of(&known, (rp_demand){256, 40, RP_UNKNOWN, 32, 0}, &got));
    REQUIRE(!rp_occupancy_of(&known, (rp_demand){256, RP_UNKNOWN, 0, 32, 0}, &got));
    REQUIRE(!rp_occupancy_of(&unknown, (rp_demand){256, 40, 0, 32, 0}, &got));
    REQUIRE(!rp_occupancy_of(&unlisted, (rp_demand){256, 40, 0, 32, 0}, &got));
}

RUN_TESTS(CASE(nvidia_occupancy_equals_cuda_occupancy_h),
          CASE(amd_occupancy_follows_its_register_files_and_granules),
          CASE(occupancy_is_missing_without_its_facts))
