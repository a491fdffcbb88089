/*
 * Writes synthetic workloads, in every layout, from a seed.
 *
 * A dispatch's counters follow from its kernel's instruction mix and a bottleneck model of the
 * chip, so they agree with each other and stay under the chip's peaks. They depend on the seed and
 * the dispatch's number alone: every layout and every pass sees the same data. Nothing is measured.
 */
#ifndef RP_GENERATE_H
#define RP_GENERATE_H

#include "base/intern.h"
#include "io/sink.h"

typedef struct {
    const char *arch, *model;
    int cus, engines, xcds, channels, hbm_channels, sclk_mhz, mclk_mhz;
    int l1_line, l2_line; /* Bytes. */
    int f16_rate;         /* Matrix operations a CU and cycle. */
} gen_chip;

/* NULL if there is none. */
const gen_chip *gen_find_chip(const char *arch);

typedef struct {
    const char *name;
    rp_u32s counters;
    bool is_level;
} gen_pass;

typedef struct {
    const char *folder;
    const gen_chip *chip;
    uint64_t seed;
    size_t dispatches, processes;
    bool gzip;
    rp_intern counters; /* A counter's channels are neighbours. */
    RP_VEC(gen_pass) passes;
    rp_arena arena;
} gen_workload;

/* plan.c: the counters that the chip's panels need, in passes that respect the hardware's slots. */
rp_error *gen_plan(gen_workload *workload, bool with_unused_counters);
void gen_workload_deinit(gen_workload *workload);

typedef struct {
    const char *kernel;
    int kernel_id, process; /* Each process has a GPU of its own. */
    int64_t id;             /* Within its process, from 1. */
    int64_t grid, workgroup, lds_bytes, scratch_bytes, vgprs, agprs, sgprs;
    int64_t start_ns, end_ns;
} gen_dispatch;

enum { GEN_KERNELS = 6, GEN_FIRST_GPU = 2 };

/* model.c: dispatch `number` as `pass` saw it. `values`, if not NULL, is by counter. */
gen_dispatch gen_model(const gen_workload *workload, size_t number, size_t pass, uint64_t *values);

/* model.c: a kernel's name and resources, by its id from 1. */
gen_dispatch gen_kernel(int kernel_id);

/* A made-up process id, which differs between passes as real ones do. */
static inline int gen_pid(size_t pass, int process)
{
    return 40000 + (int)pass * 100 + process;
}

/* A text file that is being written. Zeroed is closed. */
typedef struct {
    rp_sink *sink;
    rp_buf text;
} gen_file;

/* files.c. The name is a printf format; with `compress` and gzip on, ".gz" is added. */
rp_error *gen_file_open(gen_file *file, gen_workload *workload, bool compress, const char *format,
                        ...) RP_PRINTF(4, 5);
rp_error *gen_file_flush(gen_file *file);
rp_error *gen_file_commit(gen_file *file);
void gen_file_close(gen_file *file);
rp_error *gen_write_records(gen_workload *workload, const char *format_name);

/* tables.c and lanes.c: one for each layout. */
rp_error *gen_write_wide(gen_workload *workload);
rp_error *gen_write_per_pass(gen_workload *workload);
rp_error *gen_write_long(gen_workload *workload);
rp_error *gen_write_long_joined(gen_workload *workload);
rp_error *gen_write_rocpd(gen_workload *workload);
rp_error *gen_write_lanes(gen_workload *workload);
rp_error *gen_write_native(gen_workload *workload);

/* rocpd.c: one process's database for one pass. */
rp_error *gen_write_database(gen_workload *workload, const char *path, size_t pass, int process,
                             bool with_counters);

/* How many hardware instances report a counter apart, and the share of `total` that one has. */
size_t gen_instances(const gen_workload *workload, uint32_t counter);

static inline uint64_t gen_share(uint64_t total, size_t instance, size_t instances)
{
    return total / instances + (instance < total % instances);
}

#endif
