/* The kernels, how long each takes, and what every counter then reads. */
#include "generate/generate.h"

#include <math.h>
#include <stdio.h>

/* Instruction counts are for one wave. */
typedef struct {
    const char *name;
    int workgroups, workgroup, lds_bytes, scratch_bytes, vgprs, agprs;
    double valu, fma, mfma, salu, smem, lds, loads, stores, spills;
    double lanes;     /* Active in a vector instruction. */
    double conflicts; /* Extra LDS cycles for each useful one. */
    double lines;     /* L1 lookups for each memory instruction. */
    double l1_hit, l2_hit, channel_skew;
} kernel;

/* clang-format off */
static const kernel kernels[GEN_KERNELS] = {
    /* Held back by memory bandwidth. */
    {"stream_triad(double*, double const*, double const*, double, unsigned long)",
     65536, 256, 0, 0, 12, 0,        14, 1, 0, 6, 4, 0, 2, 1, 0,            64, 0, 16, 0.72, 0.02, 0.05},
    /* By the matrix cores. */
    {"void gemm_tile<_Float16, 128, Layout<2, 4> >(_Float16 const*, _Float16 const*, float*, int)",
     4096, 256, 32768, 0, 128, 128,  900, 64, 2048, 300, 16, 520, 128, 16, 0, 64, 0.02, 16, 0.8, 0.9, 0.05},
    /* By LDS bank conflicts. */
    {"transpose_tile(float*, float const*, int, int)",
     16384, 256, 4096, 0, 16, 0,     60, 0, 0, 20, 4, 32, 4, 4, 0,          64, 15, 16, 0.87, 0.3, 0.05},
    /* By scattered accesses that crowd a few L2 channels. */
    {"gather_strided(float*, float const*, int const*, int)",
     8192, 256, 0, 0, 20, 0,         40, 4, 0, 12, 4, 0, 8, 1, 0,           64, 0, 64, 0.1, 0.6, 6},
    /* By a grid too small to fill the GPU. */
    {"_Z11reduce_tailIdLi256EEvPKT_PS0_m",
     24, 256, 2048, 0, 16, 0,        1500, 256, 0, 600, 4, 24, 256, 1, 0,   60, 0, 16, 0.74, 0.5, 0.05},
    /* By divergence and spilled registers. */
    {"step_particles(Particle*, Cell const*, float)",
     4096, 128, 0, 320, 256, 0,      9000, 3000, 0, 2400, 40, 0, 30, 6, 160, 21, 0, 20, 0.92, 0.8, 0.05},
};
/* clang-format on */

enum { MOST_CHANNELS = 128, MEMORY_LATENCY = 620, L2_LATENCY = 210, LAUNCH_CYCLES = 4000 };

/* Uniform in [0, 1), from splitmix64. */
static double noise(const gen_workload *w, size_t number, uint64_t salt)
{
    uint64_t x =
        w->seed * 0xd1342543de82ef95U + number * 0x9e3779b97f4a7c15U + salt * 0xc2b2ae3d27d4eb4fU;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return (double)((x ^ x >> 31) >> 11) * 0x1p-53;
}

/* Totals of one dispatch. */
typedef struct {
    const gen_workload *w;
    const kernel *k;
    size_t number;
    uint64_t *values;
    double waves, workgroups, resident_waves, busy_cus;
    double reads, writes; /* Vector memory instructions. */
    double lookups, l2_reads, l2_writes, misses;
    double lds_cycles, mfma_cycles, cycles, active_cycles;
} run;

static void estimate(run *r)
{
    const gen_chip *chip = r->w->chip;
    const kernel *k = r->k;
    r->waves = r->workgroups * k->workgroup / 64;
    r->busy_cus = fmin(chip->cus, r->workgroups);
    r->resident_waves = fmin(r->waves, r->busy_cus * 4 * fmin(8, 512.0 / (k->vgprs + k->agprs)));
    r->reads = r->waves * (k->loads + k->spills / 2);
    r->writes = r->waves * (k->stores + k->spills / 2);
    r->lookups = (r->reads + r->writes) * k->lines;
    double sent = 1 - k->l1_hit + 0.01 * noise(r->w, r->number, 1);
    r->l2_reads = floor(r->reads * k->lines * sent);
    r->l2_writes = floor(r->writes * k->lines * sent);
    r->misses = 1 - k->l2_hit - 0.02 * noise(r->w, r->number, 2);
    r->lds_cycles = 2 * r->waves * k->lds;
    r->mfma_cycles = 4 * r->waves * k->mfma * 16384 / chip->f16_rate;
    double requests = r->l2_reads + r->l2_writes;
    double fabric_bytes = r->misses * (r->l2_reads * chip->l1_line + r->l2_writes * 64);
    double bytes_a_cycle = 32.0 * chip->hbm_channels * chip->mclk_mhz / chip->sclk_mhz;
    double limits[] = {r->waves * (k->valu + k->mfma + k->salu / 2) / r->busy_cus,
                       r->mfma_cycles / 4 / r->busy_cus,
                       r->lds_cycles * (1 + k->conflicts) / r->busy_cus,
                       r->lookups / r->busy_cus,
                       requests * (1 + k->channel_skew) / chip->channels,
                       fabric_bytes / bytes_a_cycle,
                       r->reads * (L2_LATENCY + r->misses * MEMORY_LATENCY) / 4 / r->resident_waves,
                       4 * r->waves * (k->valu + k->mfma + k->salu + k->smem + k->lds) /
                           r->resident_waves};
    for (size_t i = 0; i < RP_COUNT(limits); i++)
        r->active_cycles = fmax(r->active_cycles, limits[i]);
    r->active_cycles = ceil(r->active_cycles / (0.78 + 0.08 * noise(r->w, r->number, 3)));
    r->cycles = r->active_cycles + LAUNCH_CYCLES;
}

static uint32_t find(const run *r, const char *format, const char *part)
{
    char name[96];
    if (part)
        snprintf(name, sizeof name, format, part);
    return rp_intern_find_text(&r->w->counters, part ? name : format);
}

/* A counter that the chip lacks is passed over. */
static void put_as(const run *r, const char *format, const char *part, double value)
{
    uint32_t counter = find(r, format, part);
    if (counter != RP_NONE)
        r->values[counter] = (uint64_t)value;
}

static void put(const run *r, const char *name, double value)
{
    put_as(r, name, NULL, value);
}

static void count_front_end(const run *r)
{
    double all = r->cycles * r->w->chip->xcds, busy = r->active_cycles * r->w->chip->xcds;
    double engines = fmin(r->w->chip->engines, r->workgroups) * r->active_cycles;
    static const char *const units[] = {"CPF_CPF_STAT", "CPF_CPF_TCIU", "CPC_CPC_STAT",
                                        "CPC_CPC_TCIU", "CPC_CPC_UTCL2IU"};
    for (size_t i = 0; i < RP_COUNT(units); i++) {
        double share = i % 2 || i == 4 ? 0.02 : 0.97;
        put_as(r, "%s_BUSY", units[i], all * share);
        put_as(r, "%s_IDLE", units[i], all * (1 - share));
        put_as(r, "%s_STALL", units[i], all * share * 0.03);
    }
    put(r, "GRBM_COUNT", all);
    put(r, "GRBM_GUI_ACTIVE", all);
    put(r, "GRBM_SPI_BUSY", busy);
    put(r, "CPC_ME1_BUSY_FOR_PACKET_DECODE", LAUNCH_CYCLES);
    put(r, "CPC_ME1_DC0_SPI_BUSY", busy * 0.9);
    put(r, "SQ_BUSY_CYCLES", engines);
    for (const char *const *pipe = (const char *const[]){"CSN", "CS0", NULL}; *pipe; pipe++) {
        put_as(r, "SPI_%s_BUSY", *pipe, engines);
        put_as(r, "SPI_%s_WAVE", *pipe, r->waves);
        put_as(r, "SPI_%s_NUM_THREADGROUPS", *pipe, r->workgroups);
    }
    put(r, "SPI_SWC_CSC_WR", 2 * r->waves);
    put(r, "SPI_VWC_CSC_WR", r->waves);
    put(r, "SPI_VWC0_VDATA_VALID_WR", 4 * r->waves);
    bool queued = r->waves > r->resident_waves;
    put(r, "SPI_RA_RES_STALL_CSN", queued * engines * 0.6);
    put(r, r->k->vgprs > 64 ? "SPI_RA_VGPR_SIMD_FULL_CSN" : "SPI_RA_WAVE_SIMD_FULL_CSN",
        queued * r->busy_cus * r->active_cycles * 0.6);
}

static void count_instructions(const run *r)
{
    const kernel *k = r->k;
    double waves = r->waves, memory = r->reads + r->writes, branches = waves * floor(k->salu / 4);
    double vector = waves * (k->valu + k->mfma);
    double all = vector + memory + branches + waves * (k->salu + k->smem + k->lds);
    double resident = fmax(r->resident_waves * r->active_cycles / 4 * 0.92, all);
    resident = fmin(resident, r->resident_waves * r->cycles / 4);
    put(r, "SQ_WAVES", waves);
    put(r, "SQ_INSTS", all);
    put(r, "SQ_INSTS_VALU", vector);
    put(r, "SQ_INSTS_SALU", waves * k->salu);
    put(r, "SQ_INSTS_SMEM", waves * k->smem);
    put(r, "SQ_INSTS_VMEM", memory);
    put(r, "SQ_INSTS_LDS", waves * k->lds);
    put(r, "SQ_INSTS_BRANCH", branches);
    put(r, "SQ_INSTS_MFMA", waves * k->mfma);
    put(r, "SQ_INSTS_VALU_MFMA_F16", waves * k->mfma);
    put(r, "SQ_INSTS_VALU_MFMA_MOPS_F16", waves * k->mfma * 16384 / 512);
    put(r, "SQ_VALU_MFMA_BUSY_CYCLES", r->mfma_cycles);
    const char *type = strstr(k->name, "double") || strstr(k->name, "Id") ? "F64" : "F32";
    put_as(r, "SQ_INSTS_VALU_FMA_%s", type, waves * k->fma);
    put_as(r, "SQ_INSTS_VALU_MUL_%s", type, waves * floor(k->fma / 2));
    put(r, "SQ_INSTS_VALU_INT32", waves * floor((k->valu - 1.5 * k->fma) / 2));
    put(r, "SQ_ACTIVE_INST_ANY", all);
    put(r, "SQ_ACTIVE_INST_VALU", vector);
    put(r, "SQ_ACTIVE_INST_SCA", waves * (k->salu + k->smem));
    put(r, "SQ_ACTIVE_INST_LDS", waves * k->lds);
    put(r, "SQ_ACTIVE_INST_FLAT", memory);
    put(r, "SQ_ACTIVE_INST_MISC", branches);
    put(r, "SQ_THREAD_CYCLES_VALU", vector * k->lanes);
    put(r, "SQ_BUSY_CU_CYCLES", r->busy_cus * r->active_cycles);
    put(r, "SQ_WAVE_CYCLES", resident);
    put(r, "SQ_WAIT_ANY", fmax(resident - all, 0) * 0.8);
    put(r, "SQ_WAIT_INST_ANY", fmax(resident - all, 0) * 0.2);
    put(r, "SQ_LEVEL_WAVES_ACCUM", 4 * floor(resident));
    put(r, "SQ_INST_LEVEL_VMEM_ACCUM", memory * (L2_LATENCY + r->misses * MEMORY_LATENCY));
    put(r, "SQ_INST_LEVEL_SMEM_ACCUM", waves * k->smem * 90);
    put(r, "SQ_INST_LEVEL_LDS_ACCUM", waves * k->lds * (60 + 4 * k->conflicts));
    put(r, "SQ_LDS_BANK_CONFLICT", r->lds_cycles * k->conflicts);
    put(r, "SQ_LDS_IDX_ACTIVE", r->lds_cycles + floor(r->lds_cycles * k->conflicts));
    put(r, "SQ_IFETCH", floor(all / 8));
    put(r, "SQ_IFETCH_LEVEL_ACCUM", floor(all / 8) * 24);
    for (int data = 0; data < 2; data++) {
        const char *cache = data ? "DCACHE" : "ICACHE";
        double requests = data ? waves * k->smem : floor(all / 8), cold = ceil(r->busy_cus / 2);
        put_as(r, "SQC_%s_REQ", cache, requests);
        put_as(r, "SQC_%s_HITS", cache, requests - 3 * cold);
        put_as(r, "SQC_%s_MISSES", cache, cold);
        put_as(r, "SQC_%s_MISSES_DUPLICATE", cache, 2 * cold);
        put_as(r, "SQC_%s_INFLIGHT_LEVEL_ACCUM", cache, requests * 20 + cold * L2_LATENCY);
        put(r, data ? "SQC_TC_DATA_READ_REQ" : "SQC_TC_INST_REQ", cold);
    }
    put(r, "SQC_DCACHE_REQ_READ_2", waves * k->smem);
}

static void count_vector_l1(const run *r)
{
    const kernel *k = r->k;
    double memory = r->reads + r->writes, spills = r->waves * k->spills;
    double clocked = r->busy_cus * r->active_cycles,
           latency = L2_LATENCY + r->misses * MEMORY_LATENCY;
    put(r, "TA_TOTAL_WAVEFRONTS_sum", memory);
    put(r, "TA_FLAT_WAVEFRONTS_sum", memory - spills);
    put(r, "TA_FLAT_READ_WAVEFRONTS_sum", r->waves * k->loads);
    put(r, "TA_FLAT_WRITE_WAVEFRONTS_sum", r->waves * k->stores);
    put(r, "TA_BUFFER_WAVEFRONTS_sum", spills);
    put(r, "TA_BUFFER_READ_WAVEFRONTS_sum", spills / 2);
    put(r, "TA_BUFFER_WRITE_WAVEFRONTS_sum", spills / 2);
    put(r, "TA_BUFFER_TOTAL_CYCLES_sum", spills * 4);
    put(r, "TA_TA_BUSY_sum", r->lookups);
    put(r, "TD_TD_BUSY_sum", (r->lookups + clocked) / 2);
    put(r, "TD_TC_STALL_sum", (clocked - r->lookups) / 2);
    put(r, "TD_LOAD_WAVEFRONT_sum", memory);
    put(r, "TD_STORE_WAVEFRONT_sum", r->writes);
    put(r, "TCP_GATE_EN1_sum", clocked);
    put(r, "TCP_GATE_EN2_sum", clocked * 0.9);
    put(r, "TCP_PENDING_STALL_CYCLES_sum", (clocked - r->lookups) * r->misses * 0.7);
    put(r, "TCP_TOTAL_ACCESSES_sum", r->lookups);
    put(r, "TCP_TOTAL_READ_sum", r->reads * k->lines);
    put(r, "TCP_TOTAL_WRITE_sum", r->writes * k->lines);
    put(r, "TCP_TOTAL_CACHE_ACCESSES_sum", r->lookups);
    put(r, "TCP_TA_TCP_STATE_READ_sum", memory);
    put(r, "TCP_TCP_LATENCY_sum", memory * (100 + latency * (1 - k->l1_hit)));
    put(r, "TCP_UTCL1_REQUEST_sum", r->lookups);
    put(r, "TCP_UTCL1_TRANSLATION_HIT_sum", r->lookups - r->workgroups);
    put(r, "TCP_UTCL1_TRANSLATION_MISS_sum", r->workgroups);
    for (int write = 0; write < 2; write++) {
        double requests = write ? r->l2_writes : r->l2_reads;
        put_as(r, "TCP_TCC_%s_REQ_sum", write ? "WRITE" : "READ", requests);
        put_as(r, "TCP_TCC_RW_%s_REQ_sum", write ? "WRITE" : "READ", requests);
        put_as(r, "TCP_TCC_%s_REQ_LATENCY_sum", write ? "WRITE" : "READ", requests * latency);
    }
}

/* Sets a counter's channels and their sum, under both spellings of the fabric's counters. */
static void put_channels(const run *r, const char *name, const double *by_channel)
{
    char older[64];
    snprintf(older, sizeof older, "EA_%s", rp_starts_with(name, "EA0_") ? name + 4 : "");
    for (int spelling = 0; spelling < 2; spelling++, name = older) {
        uint32_t first = find(r, "TCC_%s[0]", name);
        double sum = 0;
        for (int c = 0; c < r->w->chip->channels; c++) {
            if (first != RP_NONE)
                r->values[first + (uint32_t)c] = (uint64_t)by_channel[c];
            sum += by_channel[c];
        }
        put_as(r, "TCC_%s_sum", name, sum);
    }
}

static void count_l2(const run *r)
{
    enum { READ, WRITE, REQ, MISS, HIT, FETCH, SEND, FETCH_LEVEL, SEND_LEVEL, BUSY, CYCLE, KINDS };
    static const struct {
        const char *name;
        int kind;
    } counters[] = {{"READ", READ},
                    {"WRITE", WRITE},
                    {"REQ", REQ},
                    {"RW_REQ", REQ},
                    {"MISS", MISS},
                    {"HIT", HIT},
                    {"EA0_RDREQ", FETCH},
                    {"EA0_RDREQ_DRAM", FETCH},
                    {"EA0_WRREQ", SEND},
                    {"EA0_WRREQ_64B", SEND},
                    {"EA0_WRREQ_DRAM", SEND},
                    {"EA0_WRREQ_WRITE_DRAM", SEND},
                    {"WRITEBACK", SEND},
                    {"NORMAL_WRITEBACK", SEND},
                    {"NORMAL_EVICT", FETCH},
                    {"EA0_RDREQ_LEVEL", FETCH_LEVEL},
                    {"EA0_WRREQ_LEVEL", SEND_LEVEL},
                    {"BUSY", BUSY},
                    {"CYCLE", CYCLE},
                    {"BUBBLE", FETCH},
                    {"EA0_RDREQ_128B", FETCH}};
    double of[KINDS][MOST_CHANNELS], weights[MOST_CHANNELS], all_weights = 0;
    int channels = r->w->chip->channels;
    for (int c = 0; c < channels; c++) {
        weights[c] =
            1 + 0.04 * noise(r->w, r->number, 10 + (uint64_t)c) + (c % 8 ? 0 : r->k->channel_skew);
        all_weights += weights[c];
    }
    for (int c = 0; c < channels; c++) {
        double jitter = noise(r->w, r->number, 200 + (uint64_t)c);
        of[READ][c] = floor(r->l2_reads * weights[c] / all_weights);
        of[WRITE][c] = floor(r->l2_writes * weights[c] / all_weights);
        of[REQ][c] = of[READ][c] + of[WRITE][c];
        of[FETCH][c] = floor(of[READ][c] * r->misses * (1 - 0.02 * jitter));
        of[SEND][c] = floor(of[WRITE][c] * r->misses);
        of[MISS][c] = of[FETCH][c] + of[SEND][c];
        of[HIT][c] = of[REQ][c] - of[MISS][c];
        of[FETCH_LEVEL][c] = floor(of[FETCH][c] * MEMORY_LATENCY * (0.9 + 0.2 * jitter));
        of[SEND_LEVEL][c] = floor(of[SEND][c] * MEMORY_LATENCY * (0.7 - 0.2 * jitter));
        of[BUSY][c] = floor((of[REQ][c] + r->active_cycles) / 2);
        of[CYCLE][c] = r->cycles;
    }
    for (size_t i = 0; i < RP_COUNT(counters); i++)
        if (!rp_equal(counters[i].name, "BUBBLE") || !rp_equal(r->w->chip->arch, "gfx950"))
            put_channels(r, counters[i].name, of[counters[i].kind]);
}

gen_dispatch gen_kernel(int kernel_id)
{
    const kernel *k = &kernels[kernel_id - 1];
    return (gen_dispatch){.kernel = k->name,
                          .kernel_id = kernel_id,
                          .workgroup = k->workgroup,
                          .lds_bytes = k->lds_bytes,
                          .scratch_bytes = k->scratch_bytes,
                          .vgprs = k->vgprs,
                          .agprs = k->agprs,
                          .sgprs = 32};
}

gen_dispatch gen_model(const gen_workload *workload, size_t number, size_t pass, uint64_t *values)
{
    size_t each = (workload->dispatches + workload->processes - 1) / workload->processes;
    gen_dispatch d = gen_kernel((int)(number % GEN_KERNELS) + 1);
    run r = {.w = workload, .k = &kernels[d.kernel_id - 1], .number = number, .values = values};
    /* The first kernel comes in two sizes, so that pooled and mean averages differ. */
    r.workgroups = r.k->workgroups >> (number % (3 * (size_t)GEN_KERNELS) == 0 ? 3 : 0);
    estimate(&r);
    d.process = (int)(number / each);
    d.id = (int64_t)(number % each) + 1;
    d.grid = (int64_t)r.workgroups * d.workgroup;
    d.start_ns = 13386700000000000 + (int64_t)pass * 3000000000000 + (int64_t)number * 9000017;
    d.end_ns = d.start_ns + (int64_t)ceil(r.cycles * 1000 / workload->chip->sclk_mhz);
    if (values) {
        memset(values, 0, rp_intern_count(&workload->counters) * sizeof *values);
        count_front_end(&r);
        count_instructions(&r);
        count_vector_l1(&r);
        count_l2(&r);
    }
    return d;
}
