/* The kernel launches of a capture, whatever recorded them. A missing number is NaN. */
#ifndef RP_DISPATCHES_H
#define RP_DISPATCHES_H

#include "base/intern.h"

#include <math.h>

#define RP_UNKNOWN INT64_MIN /* A missing id or time. */

/* Unknown is missing. */
static inline double rp_amount(int64_t value)
{
    return value == RP_UNKNOWN ? NAN : (double)value;
}

typedef enum {
    RP_GRID, /* In threads, as is the workgroup. */
    RP_WORKGROUP,
    RP_LDS_BYTES,
    RP_SCRATCH_BYTES,
    RP_ARCH_VGPRS,
    RP_ACCUM_VGPRS,
    RP_SGPRS,
    RP_LAUNCH_FIELDS,
    RP_SHAPE_FIELDS = RP_LDS_BYTES + 1, /* The first ones make a launch's shape. */
} rp_launch_field;

/* What formulas and exports call each field. */
extern const char *const rp_launch_field_names[RP_LAUNCH_FIELDS];

/* What many dispatches have in common. It has no padding, so it can be interned. */
typedef struct {
    double fields[RP_LAUNCH_FIELDS];
    int64_t gpu;
    uint32_t kernel;
    uint32_t rank;
} rp_launch;

/* A zeroed one is empty. */
typedef struct {
    rp_intern kernels;  /* Names as recorded, in valid UTF-8. */
    rp_intern launches; /* Of rp_launch. */
    size_t count;
    int64_t *id; /* What the dispatch list prints, and -d takes. */
    int64_t *start_ns;
    double *duration_ns;
    uint32_t *launch;
    rp_intern operators;   /* Paths of those that `profile` marked, joined by slashes. */
    uint32_t *operator_of; /* Plus one, so 0 is outside all. NULL if there are none. */
} rp_dispatches;

/* Allocates the columns for `count` rows. False when memory runs out. */
bool rp_dispatches_allocate(rp_dispatches *dispatches, size_t count);
void rp_dispatches_deinit(rp_dispatches *dispatches);

static inline const rp_launch *rp_dispatch_launch(const rp_dispatches *dispatches, size_t row)
{
    return rp_intern_key(&dispatches->launches, dispatches->launch[row]);
}

#endif
