/*
 * The events of XLA's profiler, which JAX and TensorFlow use. It writes them twice: as an XSpace in
 * Protocol Buffers, and as a Chrome trace. Both readers hand them over here, so both give the same.
 *
 * A plane is the host or a device, a line is a thread or a stream, and a stat is an argument.
 */
#ifndef RP_XLA_EVENTS_H
#define RP_XLA_EVENTS_H

#include "import/import.h"

typedef enum { RP_XLA_LEFT_OUT, RP_XLA_OTHER_DEVICE, RP_XLA_HOST, RP_XLA_GPU } rp_xla_plane_kind;

typedef struct {
    rp_xla_plane_kind kind;
    int64_t device;
    bool is_derived; /* The event's line is no stream, so leaving the event out loses nothing. */
} rp_xla_plane;

/* From a name such as "/device:GPU:0" or "/host:CPU". */
rp_xla_plane rp_xla_plane_named(rp_str name);

/* A GPU's other lines, such as "XLA Ops", are derived from its streams, and repeat them. */
bool rp_xla_is_stream(rp_str line_name);

/* It starts zeroed but for `capture`. The members from `has_correlation` on hold the next event's
 * stats. */
typedef struct {
    rp_capture *capture;
    size_t unread_events;
    int64_t wait_line, wait_start_ns, wait_end_ns; /* Of the last function that waits. */
    bool has_correlation, is_kernel, is_copy, is_fill;
    int64_t correlation;
    rp_buf details, name;
} rp_xla_events;

void rp_xla_events_deinit(rp_xla_events *events);

/* A reader gives an event's stats, and then the event. Text that spells a number counts as one. */
void rp_xla_add_stat(rp_xla_events *events, rp_str key, rp_slice_arg number);
void rp_xla_add_text_stat(rp_xla_events *events, rp_str key, rp_str text);
void rp_xla_add_event(rp_xla_events *events, rp_xla_plane plane, int64_t line, rp_str name,
                      int64_t start_ns, int64_t duration_ns);

/* Warns of the events that were left out. */
void rp_xla_finish(const rp_xla_events *events, const char *path);

/* Whether `file` is a Chrome trace that JAX made of an XSpace among `siblings`. */
bool rp_xla_json_is_copy(const rp_file *file, const rp_files *siblings);

#endif
