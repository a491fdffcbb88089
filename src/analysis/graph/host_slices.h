/* What each thread of the host was in at any time: its calls, ranges and Python functions. */
#ifndef RP_HOST_SLICES_H
#define RP_HOST_SLICES_H

#include "analysis/timeline/window.h"
#include "base/group.h"
#include "capture/slices.h"

/* A zeroed struct is empty. */
typedef struct {
    const rp_capture *capture;
    rp_groups threads;     /* By place: slice ids by start, the outer of two first. */
    rp_packed operator_of; /* By slice, from the first call on. Read them with the two below. */
    rp_packed function_of; /* Empty if no stacks were recorded. */
    /* The thread with most Python functions if it only waits for the GPU, and leaves all other
     * calls to other threads, as JAX's does with several GPUs; or RP_NONE. */
    uint32_t dispatcher;
} rp_host_slices;

/* `calls` gets the rows of all timed calls, in the order of their starts. */
rp_error *rp_host_slices_init(rp_host_slices *host, const rp_window *window, rp_packed *calls);
void rp_host_slices_deinit(rp_host_slices *host);

/* The ids of all timed kernels, copies and fills, in the order of their starts. */
rp_error *rp_work_by_start(const rp_capture *capture, rp_packed *ids);

/* The window's name for the innermost operator around a slice of the host, or RP_NONE. */
static inline uint32_t rp_operator_around(const rp_host_slices *host, uint32_t slice)
{
    return slice == RP_NONE
               ? RP_NONE
               : rp_packed_index(&host->operator_of, slice - host->capture->first_slice[RP_CALLS]);
}

/* The slice of the innermost function around it that has a source file, or RP_NONE. */
static inline uint32_t rp_function_around(const rp_host_slices *host, uint32_t slice)
{
    return slice == RP_NONE || !host->function_of.count
               ? RP_NONE
               : rp_packed_index(&host->function_of, slice - host->capture->first_slice[RP_CALLS]);
}

/* A stretch of a thread in which no slice starts or ends. */
typedef struct {
    int64_t start_ns, end_ns;   /* INT64_MIN before the first slice, INT64_MAX after the last. */
    uint32_t slice;             /* The innermost one around it, or RP_NONE. */
    const uint32_t *next, *end; /* The thread's later slices. */
    int64_t next_ns;            /* The start of the first of those, or INT64_MAX. */
} rp_host_stretch;

/* The stretch that holds `at_ns`, in logarithmic time; and the one after a stretch. */
rp_host_stretch rp_host_stretch_at(const rp_host_slices *host, uint32_t place, int64_t at_ns);
void rp_host_stretch_advance(const rp_host_slices *host, rp_host_stretch *stretch);

/*
 * The innermost slice of a thread that fills half of [from_ns, to_ns) or more, or RP_NONE. A thread
 * that is in no such slice waits for the dispatcher, if there is one, and gets its slice.
 */
uint32_t rp_slice_filling(const rp_host_slices *host, uint32_t place, int64_t from_ns,
                          int64_t to_ns);

#endif
