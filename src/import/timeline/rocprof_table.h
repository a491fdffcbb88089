/* Opens one CSV file of rocprof 1, 2 or 3, and tells its kind and its columns by the header. */
#ifndef RP_ROCPROF_TABLE_H
#define RP_ROCPROF_TABLE_H

#include "io/csv.h"

/* clang-format off */
typedef enum {
    START, END, PROCESS, THREAD, CORRELATION, AGENT, STREAM, QUEUE, DISPATCH, KERNEL,
    GRID, GRID_X, GRID_Y, GRID_Z, GROUP, GROUP_X, GROUP_Y, GROUP_Z, LDS, SCRATCH, VGPRS, ACCUM_VGPRS,
    SGPRS, COUNTER, VALUE, DOMAIN, FUNCTION, DIRECTION, FROM, TO, BYTES, OLD_GPU,
    NODE, LOGICAL_NODE, AGENT_TYPE, ARCH, PRODUCT, UNUSED, ROLES,
} role;
/* clang-format on */

/* The titles of each, with spaces between. */
extern const char *const rp_rocprof_spellings[ROLES];

/* In the order of reading: a kernel trace has no process, and takes that of its run's calls. */
typedef enum { AGENTS, CALLS, KERNELS, LONG_COUNTERS, WIDE_COUNTERS, COPIES, KINDS } kind;

typedef struct {
    rp_csv csv;
    uint32_t columns[ROLES];
    rp_u32s others; /* Columns with no role. */
    size_t width;
    kind kind;
    role lacking; /* A column that its kind needs and it has not; else ROLES. */
} table;

/* `f` starts zeroed. Deinit it after a failure too. A file that is not rocprof's has KINDS. */
rp_error *rp_rocprof_table_open(table *f, const char *path);
void rp_rocprof_table_deinit(table *f);

static inline bool has(const table *f, role r)
{
    return f->columns[r] != RP_NONE;
}

#endif
