/* The part of a timeline that a report is about, and the operators in it. Intervals are half-open.
 */
#ifndef RP_WINDOW_H
#define RP_WINDOW_H

#include "analysis/options.h"
#include "analysis/timeline/calls.h"
#include "base/packed.h"

typedef enum { RP_INIT, RP_IN_WINDOW, RP_CLEANUP, RP_NO_PHASE } rp_phase;

typedef struct {
    int64_t start_ns, end_ns;
    /* An index into the capture's places, and one into the window's `names`. */
    uint32_t thread, name;
} rp_operator;

typedef struct {
    const rp_capture *capture;
    int64_t start_ns, end_ns; /* Unknown where nothing has a time. */
    int64_t host_end_ns;      /* Calls and ranges from here on are cleanup. At most `end_ns`. */
    const char *origin;       /* What defines the window, in words for the report. */
    rp_intern names;          /* The capture's names, without the suffixes that PyTorch adds. */
    uint8_t *call_kinds;      /* By the timeline's names. */
    uint32_t *plain_name;     /* Maps a name of the capture to its index in `names`. */
    rp_u32s operators;        /* The rows of those that start in the window, by thread and start. */
    bool has_operators;       /* Whether the trace has any, also outside the window. */
    rp_packed kernels;        /* The rows of all timed kernels, sorted by device and then start. */
    /* The union of the operators on each thread, summed. Unknown if there are none. */
    int64_t operator_ns;
    rp_packed operator_of; /* By call. rp_operator_of_call reads it. */
    bool skips_calls; /* A caller that never does may set this before init, to leave it empty. */
} rp_window;

/* `window` starts zeroed. Deinit it after a failure too. */
rp_error *rp_window_init(rp_window *window, const rp_capture *capture, const rp_options *options);
void rp_window_deinit(rp_window *window);

/* How many threads are worth starting to analyse a trace. */
size_t rp_timeline_threads(const rp_capture *capture, const rp_options *options);

/*
 * Applies the options' filter to the dispatches of their window. Metrics are of all launches,
 * unless --time-range is given. `selection` starts zeroed, and comes with its medians and passes.
 */
rp_error *rp_select(rp_selection *selection, const rp_capture *capture, const rp_options *options);

/*
 * Returns the phase in which a call, a wait or a range starts. A record with a duration and no
 * start is in the window.
 */
static inline rp_phase rp_window_phase(const rp_window *window, const rp_span *span)
{
    if (span->start_ns == RP_UNKNOWN)
        return span->end_ns == RP_UNKNOWN ? RP_NO_PHASE : RP_IN_WINDOW;
    return span->start_ns < window->start_ns      ? RP_INIT
           : span->start_ns < window->host_end_ns ? RP_IN_WINDOW
                                                  : RP_CLEANUP;
}

/* Whether a kernel, copy or fill counts: it or its call starts in the window. */
static inline bool rp_window_has_work(const rp_window *window, const rp_span *span)
{
    rp_phase phase = rp_window_phase(window, span);
    return phase == RP_IN_WINDOW || (phase == RP_CLEANUP && span->start_ns < window->end_ns) ||
           (phase != RP_NO_PHASE && span->call != RP_NONE &&
            rp_window_phase(window, rp_span_call(window->capture, span)) == RP_IN_WINDOW);
}

/* Whether the launch of a graph started some work. */
static inline bool rp_is_replayed(const rp_window *window, const rp_span *work)
{
    const rp_span *call = rp_span_call(window->capture, work);
    return call && rp_call_kind_of(window->call_kinds, call) == RP_CALL_GRAPH_LAUNCH;
}

static inline bool rp_names_a_graph_launch(const rp_window *window)
{
    return memchr(window->call_kinds, RP_CALL_GRAPH_LAUNCH,
                  rp_intern_count(&window->capture->names));
}

/* `row` is one of the ranges in `operators`. */
static inline rp_operator rp_window_operator(const rp_window *window, uint32_t row)
{
    const rp_span *range = &window->capture->tracks[RP_RANGES].at[row];
    return (rp_operator){range->start_ns, range->end_ns, range->place,
                         window->plain_name[range->what]};
}

/* The name of the innermost operator around the call in a row, or RP_NONE. It takes RP_NONE. */
static inline uint32_t rp_operator_of_call(const rp_window *window, uint32_t row)
{
    return row == RP_NONE ? RP_NONE : rp_packed_index(&window->operator_of, row);
}

static inline const rp_span *rp_window_kernel(const rp_window *window, size_t place)
{
    return rp_dispatch(window->capture, rp_packed_index(&window->kernels, place));
}

/* Returns the index in `kernels` that follows the last kernel of the device at `first`. */
size_t rp_window_device_end(const rp_window *window, size_t first);

static inline uint32_t rp_window_name(const rp_window *window, int64_t name)
{
    return name == RP_NONE ? RP_NONE : window->plain_name[name];
}

/* The text of one of the window's names; NULL for RP_NONE. */
static inline const char *rp_window_text(const rp_window *window, int64_t name)
{
    return name == RP_NONE ? NULL : rp_intern_text(&window->names, (size_t)name);
}

/* Adds a number from a file, and saturates at INT64_MAX. An unknown `more` adds nothing. */
static inline int64_t rp_add_capped(int64_t sum, int64_t more)
{
    return more < 0 ? sum : more > INT64_MAX - sum ? INT64_MAX : sum + more;
}

static inline int64_t rp_clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* Returns the time between the two, or RP_UNKNOWN if either is unknown. */
static inline int64_t rp_between(int64_t from_ns, int64_t to_ns)
{
    return from_ns == RP_UNKNOWN || to_ns == RP_UNKNOWN ? RP_UNKNOWN : to_ns - from_ns;
}

#endif
