/*
 * A finished timeline as slices: every record that has a start and a length, under one numbering.
 * Ids run from 0 to rp_slice_count, through `tracks` in order. Nothing is copied. A slice's span
 * has its times, its `place` (the thread or stream), its `parent` and, for GPU work, its `call`.
 *
 * What else joins slices is in the timeline: `edges`, `waits` and `memory`.
 */
#ifndef RP_SLICES_H
#define RP_SLICES_H

#include "capture/capture.h"
#include "capture/frames.h"

typedef enum {
    RP_SLICE_KERNEL,
    RP_SLICE_COPY,
    RP_SLICE_FILL,
    RP_SLICE_SYNC,       /* The driver's record of a wait. Its parent is the call that waited. */
    RP_SLICE_CALL,       /* Of the runtime or the driver. */
    RP_SLICE_OPERATOR,   /* Of a framework: PyTorch's cpu_op. */
    RP_SLICE_ANNOTATION, /* A user's range: NVTX, ROCTx or record_function. */
    RP_SLICE_GPU_ANNOTATION,
    RP_SLICE_PYTHON, /* A Python function, or the call of an nn.Module. */
    RP_SLICE_KINDS,
} rp_slice_kind;

extern const char *const rp_slice_kind_names[RP_SLICE_KINDS];

static inline uint32_t rp_slice_count(const rp_capture *capture)
{
    return capture->first_slice[RP_ALL_TRACKS];
}

static inline uint32_t rp_slice_id(const rp_capture *capture, rp_track track, size_t row)
{
    return capture->first_slice[track] + (uint32_t)row;
}

static inline rp_track rp_slice_track(const rp_capture *capture, uint32_t id)
{
    rp_track track = id < capture->first_slice[RP_CALLS] ? RP_DISPATCHES : RP_CALLS;
    while (id >= capture->first_slice[track + 1])
        track++;
    return track;
}

static inline const rp_span *rp_slice_span(const rp_capture *capture, uint32_t id)
{
    rp_track track = rp_slice_track(capture, id);
    return &capture->tracks[track].at[id - capture->first_slice[track]];
}

/* Whether the slice is a kernel, a copy or a fill. */
static inline bool rp_slice_is_work(const rp_capture *capture, uint32_t id)
{
    return id < capture->first_slice[RP_SYNCS];
}

rp_slice_kind rp_slice_kind_of(const rp_capture *capture, uint32_t id);

/* A copy is named by its direction. NULL if the slice has no name. */
const char *rp_slice_name(const rp_capture *capture, uint32_t id);

/* The slice's set in `capture->args`, or RP_NONE. */
uint32_t rp_slice_args(const rp_capture *capture, uint32_t id);

/* Autograd's number, which a forward operator shares with its backward one; or RP_UNKNOWN. */
int64_t rp_slice_sequence(const rp_capture *capture, uint32_t id);

/* The file and first line of a Python function. The path is empty for any other slice. */
rp_frame rp_slice_source(const rp_capture *capture, uint32_t id);

/* The instance that an nn.Module's slice calls, such as "Linear_3". NULL for any other slice. */
const char *rp_slice_module(const rp_capture *capture, uint32_t id);

#endif
