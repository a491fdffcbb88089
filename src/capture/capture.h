/*
 * A capture: what happened when, whatever recorded it. All times are nanoseconds of one clock, and
 * a missing number is RP_UNKNOWN. Records stay in the order of their file. slices.h numbers them
 * all as one list.
 *
 * An importer adds records, then calls rp_capture_finish. When memory runs out `failed` is set and
 * stays set, and numbers given out may be RP_NONE; finishing reports it.
 */
#ifndef RP_CAPTURE_H
#define RP_CAPTURE_H

#include "base/facts.h"
#include "base/warnings.h"
#include "capture/args.h"
#include "capture/code.h"
#include "capture/compiled.h"
#include "capture/counters.h"

/* Where a record ran. Correlation ids mean something only within one `scope`. */
typedef struct {
    int64_t scope, process;
    int64_t thread;         /* Of a call or a range. */
    int64_t device, stream; /* Of work on a GPU. */
} rp_location;

typedef struct {
    int64_t grid[3], workgroup[3]; /* In threads. */
    int64_t registers;             /* A thread's, without those that accumulate matrices. */
    int64_t accum_registers, scalar_registers, shared_bytes;
    int64_t local_bytes;     /* A thread's spills and stack. */
    int64_t node;            /* Its id in a graph, where that was recorded. */
    uint32_t kernel, family; /* Into `kernels` and `families`. */
} rp_shape;

/* A launch shape of which nothing is known. */
extern const rp_shape rp_no_shape;

typedef enum { RP_H2D, RP_D2H, RP_D2D, RP_P2P, RP_H2H, RP_FILL, RP_COPY_OTHER } rp_copy_kind;

/* The last is NULL. */
extern const char *const rp_copy_kind_names[RP_COPY_OTHER + 1];

/* `from` and `to` are kinds of memory, in `names`, or RP_NONE. */
typedef struct {
    uint32_t kind, from, to;
} rp_route;

/* Only the first RP_TRACKS count as the capture's records, and set its bounds. */
typedef enum {
    RP_DISPATCHES,
    RP_COPIES,
    RP_SYNCS,
    RP_CALLS,
    RP_RANGES,
    RP_TRACKS,
    RP_FUNCTIONS = RP_TRACKS, /* Python functions. */
    RP_GPU_RANGES,            /* A range as the GPU ran it, on one stream. */
    RP_TORCH_SYNCS,           /* PyTorch's cuda_sync records. The report counts their calls. */
    RP_ALL_TRACKS,
} rp_track;

/*
 * Few records have a number, so the numbers lie beside the spans: rp_span_number reads them.
 *
 * track       what              number
 * dispatches  into `shapes`     its id
 * copies      into `routes`     bytes
 * syncs                         the recorded type
 * ranges      into `names`      its domain, in `names`
 * functions   into `functions`
 * the others  into `names`
 */
typedef struct {
    int64_t start_ns, end_ns; /* With no start, `end_ns` is the duration, if that is known. */
    union {
        int64_t correlation; /* This member is valid until the capture is finished. */
        struct {             /* These are valid afterwards. Either may be RP_NONE. */
            uint32_t call;   /* The row of the call behind GPU work or a sync. */
            uint32_t parent; /* The id of the innermost slice around it on its thread or stream. */
        };
    };
    uint32_t what, place;
} rp_span;

typedef RP_VEC(rp_span) rp_spans;

/* A record as an importer hands it over: a span and its number. */
typedef struct {
    int64_t start_ns, end_ns, number, correlation;
    uint32_t what, place;
} rp_new_span;

/* A launch is stored as the `call` of its work, and so is never in `edges`. */
typedef enum { RP_EDGE_LAUNCH, RP_EDGE_WAIT, RP_EDGE_FLOW } rp_edge_kind;

/*
 * `from` and `to` are slices. A wait leads from the last GPU work that was waited for, to the call
 * that blocked or to the next work of the stream that waited. A flow is any other arrow that the
 * file has, such as from a forward operator to its backward one.
 */
typedef struct {
    uint32_t from, to;
    rp_edge_kind kind;
} rp_edge;

/* Names a call, and the stream or thread that it concerns. */
typedef struct {
    union {
        int64_t correlation; /* Until the timeline is finished. It is looked up in place's scope. */
        uint32_t call;       /* Afterwards: the call's row, or RP_NONE. */
    };
    uint32_t place;
} rp_call_link;

typedef enum { RP_STREAM_WAIT, RP_EVENT_SYNC, RP_STREAM_SYNC, RP_DEVICE_SYNC } rp_wait_kind;

/* A wait that the capture recorded. Finishing sets `kind`, and drops a wait that has no call. */
typedef struct {
    int64_t time_ns;
    rp_call_link by;    /* The call that waits, and the stream or device that it names. */
    rp_call_link event; /* The call that recorded the event, and its stream; or RP_NONE. */
    rp_wait_kind kind;
} rp_wait;

/* An allocation, or with negative `bytes` a release. */
typedef struct {
    int64_t time_ns, bytes, address;
    int64_t allocated_bytes, reserved_bytes; /* The allocator's totals after it. */
    int64_t device;                          /* Unknown for the host's memory. */
    rp_call_link by;                         /* Its place is a thread. */
    uint32_t slice;                          /* The call, or the innermost slice around it. */
} rp_memory_event;

/* An instant belongs to the slice around it, but RP_FLOW_END_BEFORE to the next one to start. */
typedef enum {
    RP_FLOW_START,
    RP_FLOW_STEP,
    RP_FLOW_END,
    RP_MEMORY_EVENT,
    RP_FLOW_END_BEFORE,
} rp_instant_role;

/* Something that a file places by its time alone. Finishing finds its slice. */
typedef struct {
    int64_t time_ns;
    uint32_t place, slice;
    uint32_t number; /* The number of its flow, or its row in `memory`. */
    rp_instant_role role;
} rp_instant;

typedef RP_VEC(rp_instant) rp_instants;

/* The facts that an AMD GPU's driver reports. */
typedef enum {
    RP_CU_COUNT,
    RP_SIMD_PER_CU,
    RP_ARRAY_COUNT,
    RP_ARRAYS_PER_ENGINE,
    RP_XCC_COUNT,
    RP_WAVES_PER_CU,
    RP_WAVE_SIZE,
    RP_CLOCK_MHZ,
    RP_PCI_ID,
    RP_TOPOLOGY_FACTS,
} rp_topology_fact;

typedef struct {
    int64_t id, compute_units, memory_bytes, memory_bytes_per_s;
    int64_t most_warps, most_blocks, registers, shared_bytes; /* Of one compute unit. */
    int64_t topology[RP_TOPOLOGY_FACTS];
    uint32_t name, arch; /* Into `names`, or RP_NONE. */
} rp_device;

/* A series' value at a time. */
typedef struct {
    int64_t at;
    double value;
    uint32_t name;
} rp_reading;

typedef RP_VEC(rp_reading) rp_readings;

/* One of the values that a counter has for each instruction, opcode, unit of the chip or moment. */
typedef struct {
    int64_t
        number; /* Which one: an address, a time or a count. It stands where `label` is RP_NONE. */
    double value;                   /* It stands where `text` is RP_NONE. */
    uint32_t dispatch, instruction; /* Rows. The second may be RP_NONE. */
    uint32_t name, label, text;     /* Into `names`. */
} rp_counter_instance;

/* Where a point of a series was taken. `instance` is a part of the chip, in `names`, or RP_NONE. */
typedef struct {
    int64_t device, dispatch, instance;
} rp_point_origin;

/* The operators around each dispatch. A path is their names, outermost first, joined by slashes. */
typedef struct {
    rp_intern paths;
    uint32_t *of_dispatch; /* A path plus one, so 0 is outside all. NULL if there are none. */
} rp_operator_paths;

/* A zeroed struct is empty. */
typedef struct rp_capture {
    rp_intern kernels;  /* Names as recorded but for an ending ".kd", in valid UTF-8. */
    rp_intern families; /* Short names where the capture has them, else the kernels' own. */
    /* By family: the name with that ending, if the importer asked to keep it. */
    rp_intern recorded_names;
    bool keeps_recorded_names;
    rp_intern names, functions, places, shapes, routes;
    rp_spans tracks[RP_ALL_TRACKS];
    RP_VEC(int64_t) numbers[RP_ALL_TRACKS]; /* By row, up to the last that has one. */
    bool counts_dispatches; /* They have no usable ids, so each has its row plus one. */
    uint32_t first_slice[RP_ALL_TRACKS + 1]; /* By track: the id of its first row. */
    rp_args args;
    rp_u32s arg_sets[RP_ALL_TRACKS]; /* Sparse, by row. */
    rp_u32s operators; /* Sparse, by range: an operator's sequence number, or RP_NO_SEQUENCE. */
    RP_VEC(rp_edge) edges;
    RP_VEC(rp_wait) waits;
    RP_VEC(rp_memory_event) memory;
    rp_instants instants; /* Empty once the timeline is finished. */
    RP_VEC(rp_device) devices;
    rp_counters counters;
    rp_facts system; /* The chip, as the fields of a sysinfo.csv, if no such file describes it. */
    rp_operator_paths marked; /* The operators that `profile` marked. */
    rp_strings ranks; /* The names of merged ranks, by rp_launch.rank. Empty for a single run. */
    bool is_merged;   /* Each dispatch stands for one launch in all passes. */
    bool has_several_runs; /* Each pass has its own dispatches. */
    rp_readings series;
    const char *series_clock; /* A literal such as "cycles", if the series are not timed in ns. */
    rp_intern origins;        /* Of rp_point_origin. */
    rp_u32s point_origins;    /* Sparse, by point. */
    RP_VEC(rp_counter_instance)
    instances; /* Only on request, as they are many times the counters. */
    rp_code code;
    rp_compiled compiled;
    rp_facts facts;  /* The tool's release, the host, the driver. Never the user's environment. */
    bool has_bounds; /* The importer set the next two; records outside widen them. */
    int64_t start_ns, end_ns;
    int64_t zero_ns; /* What a time of 0 in the file has become, where the importer added a base. */
    size_t bad_times;
    rp_warnings warnings;
    rp_buf scratch;
    bool failed;
} rp_capture;

#define RP_NO_SEQUENCE (RP_NONE - 1)

void rp_capture_deinit(rp_capture *capture);

/* What a capture can have. An analysis states a set of these as its needs. */
typedef enum {
    RP_HAS_SLICES = 1 << 0, /* Any kernel, copy, call or range. */
    RP_HAS_RUN = 1 << 1,    /* Its slices, if any, are of one run of the program, not of passes. */
    RP_HAS_CLOCK = 1 << 2,  /* That run's slices have starts, on a clock that they share. */
    RP_HAS_DISPATCHES = 1 << 3,
    RP_HAS_CALLS = 1 << 4,
    RP_HAS_RANGES = 1 << 5,
    RP_HAS_OPERATORS = 1 << 6, /* Marked ones, or ranges that can lie around a launch's call. */
    RP_HAS_COUNTERS = 1 << 7,
    RP_HAS_METRICS = 1 << 8,       /* Counters that the formulas of a chip can use. */
    RP_HAS_MERGED_PASSES = 1 << 9, /* Each dispatch stands for one launch in all passes. */
    RP_HAS_CODE = 1 << 10,         /* Instructions, or a recording that should have had some. */
    RP_HAS_SERIES = 1 << 11,
    RP_HAS_COMPILE_FACTS = 1 << 12,
} rp_content;

/* contents.c: the set of rp_content of a finished capture. It takes constant time. */
unsigned rp_capture_contents(const rp_capture *capture);

static inline bool rp_capture_has(const rp_capture *capture, unsigned needs)
{
    return (rp_capture_contents(capture) & needs) == needs;
}

/* A sparse column reaches only to the last row that has a value. Any other row reads as RP_NONE. */
void rp_sparse_set(rp_capture *capture, rp_u32s *column, size_t row, uint32_t value);

static inline uint32_t rp_sparse_get(const rp_u32s *column, size_t row)
{
    return row < column->count ? column->at[row] : RP_NONE;
}

/*
 * These intern a name, a place, a route or a shape, and return its index. An empty name gives
 * RP_NONE.
 */
uint32_t rp_capture_name(rp_capture *capture, rp_str name);
uint32_t rp_capture_function(rp_capture *capture, rp_str name);
uint32_t rp_capture_thread(rp_capture *capture, int64_t scope, int64_t process, int64_t thread);
uint32_t rp_capture_stream(rp_capture *capture, int64_t scope, int64_t process, int64_t device,
                           int64_t stream);
uint32_t rp_capture_route(rp_capture *capture, rp_copy_kind kind, const char *from, const char *to);
uint32_t rp_capture_shape(rp_capture *capture, const rp_shape *shape);

/* A shape with only its names known. `family` may be empty. */
rp_shape rp_capture_kernel(rp_capture *capture, rp_str name, rp_str family);

/* Times that run backwards or are absurd become unknown, and are counted. */
void rp_capture_add(rp_capture *capture, rp_track track, rp_new_span span);

/* Changes the number of a record that was added. */
void rp_capture_set_number(rp_capture *capture, rp_track track, size_t row, int64_t number);

/* Moves all records by 0 to INT64_MAX / 2, and checks their times as adding them does. */
void rp_capture_shift(rp_capture *capture, int64_t by_ns);

/* Gives a set of `args`, or RP_NONE, to the record that was last added to `track`. */
void rp_capture_set_args(rp_capture *capture, rp_track track, uint32_t set);

/* For a tool that records durations. The span's start may be unknown, and its end is not read. */
void rp_capture_add_lasting(rp_capture *capture, rp_track track, rp_new_span span,
                            int64_t duration_ns);

/* Adds a counter's value for the dispatch in `row`, to that of any other instance. */
void rp_capture_count(rp_capture *capture, int64_t row, uint32_t name, double value);

uint32_t rp_capture_origin(rp_capture *capture, int64_t device, int64_t dispatch, rp_str instance);
void rp_capture_add_point(rp_capture *capture, rp_reading point, uint32_t origin);
rp_point_origin rp_origin_of_point(const rp_capture *capture, size_t point);

/* These find the dispatch of a sample's launch, which may be RP_NONE. The capture may lack it. */
const rp_span *rp_sampled_dispatch(const rp_capture *capture, uint32_t launch);
int64_t rp_sampled_dispatch_id(const rp_capture *capture, uint32_t launch);

/* The device with this id, added with no facts if it is new. Valid until the next; NULL on failure.
 */
rp_device *rp_capture_device(rp_capture *capture, int64_t id);

/* NULL if there is none. */
const rp_device *rp_capture_find_device(const rp_capture *capture, int64_t id);

size_t rp_capture_records(const rp_capture *capture);

/* Fills `rows` with those of the track that have times. Returns false when memory runs out. */
bool rp_list_timed_rows(const rp_capture *capture, rp_track track, rp_u32s *rows);

/* Mends what repair.h lists, links work to its calls, lists the devices in use, and makes dispatch
 * ids unique. */
rp_error *rp_capture_finish(rp_capture *capture);

/* Unknown if either is, or if the product does not fit. */
int64_t rp_known_product(int64_t a, int64_t b);

static inline int64_t rp_known_volume(const int64_t *sizes)
{
    return rp_known_product(rp_known_product(sizes[0], sizes[1]), sizes[2]);
}

static inline int64_t rp_span_ns(const rp_span *span)
{
    return span->start_ns == RP_UNKNOWN ? span->end_ns : span->end_ns - span->start_ns;
}

static inline const rp_location *rp_span_place(const rp_capture *capture, const rp_span *span)
{
    return rp_intern_key(&capture->places, span->place);
}

static inline const rp_shape *rp_span_shape(const rp_capture *capture, const rp_span *span)
{
    return rp_intern_key(&capture->shapes, span->what);
}

static inline const rp_route *rp_span_route(const rp_capture *capture, const rp_span *span)
{
    return rp_intern_key(&capture->routes, span->what);
}

static inline const rp_span *rp_span_call(const rp_capture *capture, const rp_span *span)
{
    return span->call == RP_NONE ? NULL : &capture->tracks[RP_CALLS].at[span->call];
}

static inline const rp_span *rp_dispatch(const rp_capture *capture, size_t row)
{
    return &capture->tracks[RP_DISPATCHES].at[row];
}

/* `span` points into the track. */
static inline int64_t rp_span_number(const rp_capture *capture, rp_track track, const rp_span *span)
{
    size_t row = (size_t)(span - capture->tracks[track].at);
    if (track == RP_DISPATCHES && capture->counts_dispatches)
        return (int64_t)row + 1;
    return row < capture->numbers[track].count ? capture->numbers[track].at[row] : RP_UNKNOWN;
}

static inline int64_t rp_copy_bytes(const rp_capture *capture, const rp_span *copy)
{
    return rp_span_number(capture, RP_COPIES, copy);
}

static inline int64_t rp_dispatch_number(const rp_capture *capture, size_t row)
{
    return rp_span_number(capture, RP_DISPATCHES, rp_dispatch(capture, row));
}

/* The id that lists print, and -d takes. */
static inline int64_t rp_dispatch_id(const rp_capture *capture, size_t row)
{
    const rp_launch *launches = capture->counters.launches;
    return launches ? launches[row].id : rp_dispatch_number(capture, row);
}

/* The duration that all passes together give. NaN if it is missing. */
static inline double rp_dispatch_ns(const rp_capture *capture, size_t row)
{
    const rp_launch *launches = capture->counters.launches;
    return launches ? launches[row].duration_ns : rp_amount(rp_span_ns(rp_dispatch(capture, row)));
}

/* The names that rankings show, by family. */
static inline const rp_intern *rp_kernel_names(const rp_capture *capture)
{
    return capture->keeps_recorded_names ? &capture->recorded_names : &capture->families;
}

/* A range's name without what PyTorch adds to make each unique. */
rp_str rp_plain_range_name(const char *name);

/* NULL for RP_NONE. */
static inline const char *rp_capture_text(const rp_capture *capture, int64_t name)
{
    return name == RP_NONE ? NULL : rp_intern_text(&capture->names, (size_t)name);
}

#endif
