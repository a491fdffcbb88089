/* Times each kernel of ceilings.hip. The sizes of the launches follow rocprof-compute's. */
#include "profile/ceilings/ceilings.h"

#include <math.h>
#include <stdio.h>

enum {
    THREADS = 256,
    SAMPLES = 100,
    GROUPS_PER_CU = 128,
    COPY_GROUPS_PER_CU = 20480,
    COPY_BYTES = 16,
    LAST_LEVEL_BYTES = 64 << 20
};

typedef struct {
    const char *name;
    unsigned rounds;
    enum { REGISTERS, MEMORY, LAST_LEVEL, L2, L1 } reads;
} ceiling;

static const ceiling ceilings[] = {{"HBMBw", 1, MEMORY},
                                   {"MALLBw", 4096, LAST_LEVEL},
                                   {"L2Bw", 4096, L2},
                                   {"L1Bw", 4096, L1},
                                   {"LDSBw", 2000, REGISTERS},
                                   {"FP16Flops", 256, REGISTERS},
                                   {"FP32Flops", 256, REGISTERS},
                                   {"FP64Flops", 128, REGISTERS},
                                   {"I8Ops", 128, REGISTERS},
                                   {"I32Ops", 128, REGISTERS},
                                   {"I64Ops", 64, REGISTERS},
                                   {"MFMAF4Flops", 2000, REGISTERS},
                                   {"MFMAF6Flops", 2000, REGISTERS},
                                   {"MFMAF8Flops", 2000, REGISTERS},
                                   {"MFMAF16Flops", 2000, REGISTERS},
                                   {"MFMABF16Flops", 2000, REGISTERS},
                                   {"MFMAF32Flops", 2000, REGISTERS},
                                   {"MFMAF64Flops", 2000, REGISTERS},
                                   {"MFMAI8Ops", 2000, REGISTERS},
                                   {"WMMAF16Flops", 2000, REGISTERS},
                                   {"WMMABF16Flops", 2000, REGISTERS},
                                   {"WMMAI8Ops", 2000, REGISTERS}};

typedef struct {
    const rp_hip *hip;
    const rp_facts *system;
    void *module, *data, *start, *stop;
    unsigned cus;
    size_t bytes;
} bench;

/* NaN where the probe did not find the cache. */
static double bytes_read(const bench *b, const ceiling *c)
{
    if (c->reads == L1 || c->reads == L2)
        return rp_facts_number(b->system, c->reads == L1 ? "gpu_l1" : "gpu_l2") * 1024;
    return c->reads == MEMORY ? (double)b->bytes : LAST_LEVEL_BYTES;
}

static rp_error *time_launch(const bench *b, void *kernel, unsigned groups, void **arguments,
                             float *ms)
{
    RP_HIP(b->hip, EventRecord, b->start, NULL);
    RP_HIP(b->hip, ModuleLaunchKernel, kernel, groups, 1, 1, THREADS, 1, 1, 0, NULL, arguments,
           NULL);
    RP_HIP(b->hip, EventRecord, b->stop, NULL);
    RP_HIP(b->hip, EventSynchronize, b->stop);
    RP_HIP(b->hip, EventElapsedTime, ms, b->start, b->stop);
    return *ms > 0 ? NULL : rp_bad_input("a launch was timed at %g ms", *ms);
}

/* Adds the mean of the rates, in 10^9 a second, and its 95% bounds. The first launch is a warm-up.
 */
static rp_error *put_rate(const bench *b, const ceiling *c, void *kernel, rp_buf *row)
{
    char name[64];
    void *data = b->data, *on_device = NULL;
    size_t bytes = (size_t)bytes_read(b, c), size;
    unsigned rounds = c->rounds, groups = c->reads == MEMORY
                                              ? (unsigned)(bytes / COPY_BYTES / THREADS)
                                              : b->cus * GROUPS_PER_CU;
    double work = 0, rates[1 + SAMPLES], mean = 0, variance = 0;
    snprintf(name, sizeof name, "%s_work", c->name);
    RP_HIP(b->hip, ModuleGetGlobal, &on_device, &size, b->module, name);
    RP_HIP(b->hip, MemcpyDtoH, &work, on_device, sizeof work);
    for (size_t i = 0; i <= SAMPLES; i++) {
        float ms = 0;
        RP_TRY(time_launch(b, kernel, groups, (void *[]){&data, &bytes, &rounds}, &ms));
        rates[i] = work * rounds * groups * THREADS / ms / 1e6;
        mean += i ? rates[i] / SAMPLES : 0;
    }
    for (size_t i = 1; i <= SAMPLES; i++)
        variance += (rates[i] - mean) * (rates[i] - mean) / (SAMPLES - 1);
    double margin = 1.96 * sqrt(variance / SAMPLES);
    rp_buf_printf(row, ",%.3f,%.3f,%.3f", mean, mean - margin, mean + margin);
    return NULL;
}

/* The copy takes at most half of the free memory, and has to be far larger than any cache. */
static rp_error *allocate(bench *b)
{
    size_t free_bytes = 0, total = 0, group_bytes = (size_t)THREADS * COPY_BYTES;
    RP_HIP(b->hip, MemGetInfo, &free_bytes, &total);
    b->bytes =
        rp_min(free_bytes / 2 / group_bytes, (size_t)b->cus * COPY_GROUPS_PER_CU) * group_bytes;
    if (b->bytes < (size_t)16 * LAST_LEVEL_BYTES)
        return rp_bad_input(
            "the GPU has only %zu MiB free, and 2048 are needed; wait until it is idle",
            free_bytes >> 20);
    RP_HIP(b->hip, Malloc, &b->data, b->bytes);
    RP_HIP(b->hip, Memset, b->data, 0, b->bytes);
    RP_HIP(b->hip, EventCreate, &b->start);
    RP_HIP(b->hip, EventCreate, &b->stop);
    return NULL;
}

rp_error *rp_ceilings_measure(const rp_hip *hip, const rp_facts *system, rp_buf *header,
                              rp_buf *row)
{
    RP_AUTO(rp_arena_deinit) rp_arena code = {0};
    double cus = rp_facts_number(system, "cu_per_gpu");
    if (!(cus >= 1 && cus < 1e5))
        return rp_bad_input("the driver does not say how many CUs the GPU has");
    bench b = {hip, system, .cus = (unsigned)cus};
    RP_TRY(rp_hip_build(hip, rp_facts_text(system, "gpu_arch"), &code, &b.module));
    RP_TRY(allocate(&b));
    rp_buf_put(header, "device");
    for (const ceiling *c = ceilings; c < ceilings + RP_COUNT(ceilings); c++) {
        void *kernel = NULL;
        rp_buf_printf(header, ",%s,%sLow,%sHigh", c->name, c->name, c->name);
        double bytes = bytes_read(&b, c);
        if (bytes >= THREADS * COPY_BYTES && bytes <= (double)b.bytes &&
            hip->ModuleGetFunction(&kernel, b.module, c->name) == 0)
            RP_TRY(rp_error_wrap(put_rate(&b, c, kernel, row), "%s", c->name));
        else
            rp_buf_put(row, ",,,");
    }
    rp_buf_char(header, '\n');
    rp_buf_char(row, '\n');
    return NULL;
}
