/*
 * rocprofv3's rocpd database. Each suffix of the tables' names is a partition, within which alone
 * ids have meaning. The tables are read, because the views drop rows that they cannot join.
 *
 * In schema 3 a record has its own times, process, thread, agent and stream. In schema 4 it names
 * rows of rocpd_timestamp and rocpd_track for them. The columns tell which, not the version.
 */
#include "import/timeline/rocpd.h"

#include "base/number.h"
#include "import/timeline/database.h"
#include "import/timeline/vocabulary.h"
#include "io/json.h"

#include <inttypes.h>
#include <stdio.h>

enum { NEWEST_SCHEMA = 4 };

typedef struct {
    int64_t correlation; /* The stack id, which a call and its work share. */
    bool is_marker;
    uint32_t message, args;
} event;

/* Where a record ran, by the database's own keys. */
typedef struct {
    int64_t process, thread, agent, stream, name;
} track;

/* Streams as HIP's calls name them. Only a launch, which may come later, tells which each is. */
typedef struct {
    int64_t stream, event_stream;
} handles;

typedef struct {
    int64_t correlation, stream;
} recording;

typedef struct {
    rp_database base;
    int64_t scope;
    rp_lookup processes, threads, gpus, kernels, events, tracks, counter_names, row_of_event;
    rp_lookup times, categories;
    rp_lookup streams;     /* To a place, from the keys below. */
    rp_lookup recordings;  /* From the handle of a HIP event to its latest `recording`. */
    rp_lookup allocations; /* From an address to its row in the timeline's memory events. */
    RP_VEC(handles) waits; /* For each of this partition's waits. */
    event *arg_owner;      /* The event whose arguments are the open set. */
    bool has_args;
    rp_rocpd_value *take_value;
    void *context; /* For that. */
} rocpd;

/* A stream is known by a call that launched work on it, by its handle, or as a thread's latest. */
enum { BY_CALL, BY_HANDLE, BY_THREAD };

static void end_partition(rocpd *r)
{
    rp_lookup *all[] = {&r->processes,    &r->threads,   &r->gpus,          &r->kernels,
                        &r->events,       &r->tracks,    &r->counter_names, &r->row_of_event,
                        &r->base.strings, &r->streams,   &r->recordings,    &r->allocations,
                        &r->times,        &r->categories};
    rp_vec_deinit(&r->waits);
    memset(&r->waits, 0, sizeof r->waits);
    r->has_args = false;
    for (size_t i = 0; i < RP_COUNT(all); i++)
        rp_lookup_deinit(all[i]);
}

static void rocpd_deinit(rocpd *r)
{
    end_partition(r);
    rp_database_deinit(&r->base);
}

static void note(rocpd *r, rp_lookup *lookup, int64_t key, int64_t value)
{
    rp_lookup_set(lookup, r->base.capture, 0, key, &value, sizeof value);
}

/* Keys are the system's own ids where rocprofv3 wrote the file. */
static int64_t system_id(const rp_lookup *lookup, int64_t key)
{
    return rp_lookup_number(lookup, 0, key, key);
}

static void take_metadata(void *context, const rp_db_row *row)
{
    const rp_database *base = context;
    rp_str version = rp_db_text(row, 1);
    int64_t major = rp_cell(row, 1);
    rp_parse_i64((rp_str){version.at, strcspn(version.at, ".")}, &major);
    if (rp_str_is(rp_db_text(row, 0), "schema_version") && major > NEWEST_SCHEMA)
        rp_warn(&base->capture->warnings, "newer_format",
                "%s: rocpd schema %.*s is newer than %d, the newest that Ridgepoint knows; check "
                "for a later release",
                base->file->path, RP_SHOW(version), NEWEST_SCHEMA);
}

static void take_process(void *context, const rp_db_row *row)
{
    note(context, &((rocpd *)context)->processes, rp_cell(row, 0), rp_cell(row, 1));
}

static void take_thread(void *context, const rp_db_row *row)
{
    note(context, &((rocpd *)context)->threads, rp_cell(row, 0), rp_cell(row, 1));
}

static void take_time(void *context, const rp_db_row *row)
{
    note(context, &((rocpd *)context)->times, rp_cell(row, 0), rp_cell(row, 1));
}

static void take_category(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    rp_lookup_set_text(&r->categories, r->base.capture, 0, rp_cell(row, 0), rp_db_text(row, 1));
}

static void take_track(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    track place = {rp_cell(row, 1), rp_cell(row, 2), rp_cell(row, 3), rp_cell(row, 4),
                   rp_cell(row, 5)};
    rp_lookup_set(&r->tracks, r->base.capture, 0, rp_cell(row, 0), &place, sizeof place);
}

static void take_agent(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    rp_capture *t = r->base.capture;
    int64_t id = rp_db_int(row, 2, rp_db_int(row, 6, rp_cell(row, 0)));
    bool is_gpu = !rp_db_text(row, 1).size || rp_str_is(rp_db_text(row, 1), "GPU");
    rp_device *device = is_gpu ? rp_capture_device(t, id) : NULL;
    if (!device)
        return;
    note(r, &r->gpus, rp_cell(row, 0), id);
    device->arch = rp_capture_name(t, rp_db_text(row, 3));
    device->name = rp_capture_name(t, rp_db_text(row, 4));
    for (size_t i = 0; i < RP_TOPOLOGY_FACTS; i++) {
        t->scratch.size = 0;
        rp_json_member(rp_db_text(row, 5), rp_topology_names[i], &t->scratch);
        rp_note_topology(device, i, (rp_str){t->scratch.at, t->scratch.size});
    }
    t->failed |= t->scratch.failed;
}

static void take_node(void *context, const rp_db_row *row)
{
    rp_note_fact(((rocpd *)context)->base.capture, "hostname", rp_db_text(row, 0));
}

static void take_kernel(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    rp_str name = rp_db_text(row, rp_db_text(row, 1).size ? 1 : 2);
    rp_shape shape = rp_capture_kernel(r->base.capture, name, (rp_str){0});
    shape.registers = rp_cell(row, 3);
    shape.accum_registers = rp_cell(row, 4);
    shape.scalar_registers = rp_cell(row, 5);
    rp_lookup_set(&r->kernels, r->base.capture, 0, rp_cell(row, 0), &shape, sizeof shape);
}

static void take_event(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    rp_capture *t = r->base.capture;
    RP_AUTO(rp_buf_deinit) rp_buf message = {0};
    rp_str category =
        rp_lookup_text(r->categories.count ? &r->categories : &r->base.strings, 0, rp_cell(row, 1));
    event e = {rp_cell(row, 2), strcasestr(category.at, "marker") != NULL, RP_NONE, RP_NONE};
    if (e.is_marker)
        rp_json_member(rp_db_text(row, 3), "message", &message);
    e.message = rp_capture_name(t, (rp_str){message.at, message.size});
    t->failed |= message.failed;
    rp_lookup_set(&r->events, t, 0, rp_cell(row, 0), &e, sizeof e);
}

static event event_of(const rocpd *r, int64_t id)
{
    const event *e = rp_lookup_get(&r->events, 0, id);
    return e ? *e : (event){RP_UNKNOWN, false, RP_NONE, RP_NONE};
}

static void close_args(rocpd *r)
{
    uint32_t set = rp_args_close(&r->base.capture->args);
    if (r->arg_owner)
        r->arg_owner->args = set;
    r->arg_owner = NULL;
}

/* An event's arguments stand in consecutive rows, as a rule. */
static void take_arg(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    rp_args *args = &r->base.capture->args;
    event *owner = (event *)rp_lookup_get(&r->events, 0, rp_cell(row, 0));
    if (!owner)
        return;
    if (owner != r->arg_owner) {
        close_args(r);
        rp_args_add_set(args, owner->args);
    }
    r->arg_owner = owner;
    r->has_args = true;
    rp_slice_arg arg = {rp_args_text(args, rp_db_text(row, 1)), RP_VALUE_INTEGER,
                        .integer = rp_cell(row, 2)};
    if (arg.integer != RP_UNKNOWN || rp_parse_i64(rp_db_text(row, 2), &arg.integer))
        rp_args_add(args, arg);
    else if (row->cells[2].kind == RP_DB_TEXT)
        rp_args_add_text(args, arg.key, rp_db_text(row, 2));
}

/* Equal texts are stored once, so a text's address identifies the handle that it spells. */
static int64_t handle_in(const rocpd *r, event e, const char *key)
{
    rp_value value = rp_args_find(&r->base.capture->args, e.args, key);
    return value.kind == RP_VALUE_TEXT      ? (int64_t)(intptr_t)value.text
           : value.kind == RP_VALUE_INTEGER ? value.integer
                                            : RP_UNKNOWN;
}

static uint32_t stream_known(const rocpd *r, int by, int64_t key)
{
    const uint32_t *place = key == RP_UNKNOWN ? NULL : rp_lookup_get(&r->streams, by, key);
    return place ? *place : RP_NONE;
}

static void know_stream(rocpd *r, int by, int64_t key, uint32_t place)
{
    if (r->has_args && place != RP_NONE && stream_known(r, by, key) != place)
        rp_lookup_set(&r->streams, r->base.capture, by, key, &place, sizeof place);
}

/* Follows the streams and events that a call's arguments name, and adds the wait that it is. */
static void follow_call(rocpd *r, const rp_new_span *call, event e)
{
    rp_capture *t = r->base.capture;
    const char *name = rp_capture_text(t, call->what);
    int64_t stream = handle_in(r, e, "stream"), hip_event = handle_in(r, e, "event");
    know_stream(r, BY_HANDLE, stream, stream_known(r, BY_CALL, e.correlation));
    know_stream(r, BY_THREAD, call->place, stream_known(r, BY_CALL, e.correlation));
    if (name && strstr(name, "EventRecord") && hip_event != RP_UNKNOWN)
        rp_lookup_set(&r->recordings, t, 1, hip_event, &(recording){e.correlation, stream},
                      sizeof(recording));
    if (!name || (!strstr(name, "Synchronize") && !strstr(name, "WaitEvent")))
        return;
    const recording *last = rp_lookup_get(&r->recordings, 1, hip_event);
    uint32_t place = stream == RP_UNKNOWN && !strstr(name, "Stream")
                         ? stream_known(r, BY_THREAD, call->place)
                         : RP_NONE;
    rp_wait wait = {call->start_ns,
                    {{e.correlation}, place == RP_NONE ? call->place : place},
                    .event = {{last ? last->correlation : RP_UNKNOWN}, RP_NONE}};
    t->failed |= !rp_vec_push(&t->waits, wait) ||
                 !rp_vec_push(&r->waits, (handles){stream, last ? last->stream : RP_UNKNOWN});
}

static void place_waits(const rocpd *r)
{
    rp_capture *t = r->base.capture;
    for (size_t i = 0; i < r->waits.count; i++) {
        rp_wait *wait = &t->waits.at[t->waits.count - r->waits.count + i];
        uint32_t stream = stream_known(r, BY_HANDLE, r->waits.at[i].stream);
        wait->by.place = stream == RP_NONE ? wait->by.place : stream;
        wait->event.place = stream_known(r, BY_HANDLE, r->waits.at[i].event_stream);
    }
}

/* The first columns of every table of records. */
#define RECORD_COLUMNS "start|start_id end|end_id start_id? event_id? track_id? pid? "
enum { START, END, START_ID, EVENT, TRACK, PROCESS, OWN_COLUMNS };

static int64_t time_in(const rocpd *r, const rp_db_row *row, int column)
{
    return rp_cell(row, START_ID) == RP_UNKNOWN
               ? rp_cell(row, column)
               : rp_lookup_number(&r->times, 0, rp_cell(row, column), RP_UNKNOWN);
}

/* The track that the row names; else `own`, which is what its own columns say. */
static track track_of(const rocpd *r, const rp_db_row *row, track own)
{
    int64_t id = rp_cell(row, TRACK);
    const track *named = id == RP_UNKNOWN ? NULL : rp_lookup_get(&r->tracks, 0, id);
    own.process = rp_cell(row, PROCESS);
    return named ? *named : own;
}

static rp_new_span gpu_span(rocpd *r, const rp_db_row *row, track place, int64_t device,
                            int64_t number)
{
    rp_new_span span = {time_in(r, row, START), time_in(r, row, END), number,
                        .correlation = event_of(r, rp_cell(row, EVENT)).correlation,
                        .place = rp_capture_stream(r->base.capture, r->scope,
                                                   system_id(&r->processes, place.process), device,
                                                   place.stream)};
    know_stream(r, BY_CALL, span.correlation, span.place);
    return span;
}

/* Each graph counts its nodes from 0, and graph 0 is none. The two ids are joined as CUDA's are. */
static int64_t graph_node(int64_t graph, int64_t node)
{
    return graph > 0 && graph <= INT32_MAX && node >= 0 && node <= UINT32_MAX ? graph << 32 | node
                                                                              : RP_UNKNOWN;
}

static void take_dispatch(void *context, const rp_db_row *row)
{
    enum { STREAM = OWN_COLUMNS, ID, AGENT, KERNEL, GRID, WORKGROUP = GRID + 3 };
    enum { LDS = WORKGROUP + 3, SCRATCH, GRAPH, NODE };
    rocpd *r = context;
    rp_capture *t = r->base.capture;
    const rp_shape *named = rp_lookup_get(&r->kernels, 0, rp_cell(row, KERNEL));
    char name[32];
    if (!named)
        snprintf(name, sizeof name, "kernel %" PRId64, rp_cell(row, KERNEL));
    rp_shape shape = named ? *named : rp_capture_kernel(t, rp_str_of(name), (rp_str){0});
    for (int i = 0; i < 3; i++) {
        shape.grid[i] = rp_cell(row, GRID + i);
        shape.workgroup[i] = rp_cell(row, WORKGROUP + i);
    }
    shape.shared_bytes = rp_cell(row, LDS);
    shape.local_bytes = rp_cell(row, SCRATCH);
    shape.node = graph_node(rp_cell(row, GRAPH), rp_cell(row, NODE));
    track place =
        track_of(r, row, (track){.agent = rp_cell(row, AGENT), .stream = rp_cell(row, STREAM)});
    rp_new_span span = gpu_span(r, row, place, system_id(&r->gpus, place.agent), rp_cell(row, ID));
    span.what = rp_capture_shape(t, &shape);
    if (r->counter_names.count && rp_cell(row, EVENT) != RP_UNKNOWN)
        note(r, &r->row_of_event, rp_cell(row, EVENT), (int64_t)t->tracks[RP_DISPATCHES].count);
    rp_capture_add(t, RP_DISPATCHES, span);
}

static void take_copy(void *context, const rp_db_row *row)
{
    enum { STREAM = OWN_COLUMNS, SIZE, DIRECTION, FROM, TO };
    rocpd *r = context;
    int64_t from = rp_lookup_number(&r->gpus, 0, rp_cell(row, FROM), RP_UNKNOWN);
    int64_t to = rp_lookup_number(&r->gpus, 0, rp_cell(row, TO), RP_UNKNOWN);
    rp_str direction = rp_database_string(&r->base, rp_cell(row, DIRECTION));
    rp_new_span span = gpu_span(r, row, track_of(r, row, (track){.stream = rp_cell(row, STREAM)}),
                                from == RP_UNKNOWN ? to : from, rp_cell(row, SIZE));
    span.what =
        rp_capture_route(r->base.capture, rp_copy_kind_between(direction, from, to), NULL, NULL);
    rp_capture_add(r->base.capture, RP_COPIES, span);
}

static uint32_t thread_of(const rocpd *r, track place)
{
    return rp_capture_thread(r->base.capture, r->scope, system_id(&r->processes, place.process),
                             system_id(&r->threads, place.thread));
}

static rp_new_span host_span(const rocpd *r, track place, int64_t name)
{
    rp_capture *t = r->base.capture;
    return (rp_new_span){.number = rp_default_domain(t),
                         .what = rp_capture_name(t, rp_database_string(&r->base, name)),
                         .place = thread_of(r, place)};
}

static void add_host_span(rocpd *r, rp_new_span span, int64_t start_ns, int64_t end_ns, event e)
{
    span.start_ns = start_ns;
    span.end_ns = end_ns;
    span.correlation = e.correlation;
    span.what = e.message == RP_NONE ? span.what : e.message;
    rp_capture_add(r->base.capture, e.is_marker ? RP_RANGES : RP_CALLS, span);
    rp_capture_set_args(r->base.capture, e.is_marker ? RP_RANGES : RP_CALLS, e.args);
    if (r->has_args && !e.is_marker)
        follow_call(r, &span, e);
}

static void take_region(void *context, const rp_db_row *row)
{
    enum { THREAD = OWN_COLUMNS, NAME };
    rocpd *r = context;
    track place = track_of(r, row, (track){.thread = rp_cell(row, THREAD)});
    close_args(r);
    add_host_span(r, host_span(r, place, rp_cell(row, NAME)), time_in(r, row, START),
                  time_in(r, row, END), event_of(r, rp_cell(row, EVENT)));
}

/* Marks are samples, as ranges of no length. A sample's name is its track's in schema 3. */
#define SAMPLE_COLUMNS "timestamp|timestamp_id name_id? timestamp_id? event_id? track_id"

static void take_sample(void *context, const rp_db_row *row)
{
    enum { NAME = END };
    rocpd *r = context;
    const track *place = rp_lookup_get(&r->tracks, 0, rp_cell(row, TRACK));
    event e = event_of(r, rp_cell(row, EVENT));
    if (place && e.is_marker)
        add_host_span(r, host_span(r, *place, rp_db_int(row, NAME, place->name)),
                      time_in(r, row, START), time_in(r, row, START), e);
}

/* A release has neither the size nor the agent of what it frees. */
static void take_memory(void *context, const rp_db_row *row)
{
    enum { THREAD = OWN_COLUMNS, AGENT, SIZE, ADDRESS, TYPE };
    rocpd *r = context;
    rp_capture *t = r->base.capture;
    track place =
        track_of(r, row, (track){.thread = rp_cell(row, THREAD), .agent = rp_cell(row, AGENT)});
    rp_memory_event e = {
        time_in(r, row, START),
        rp_cell(row, SIZE),
        rp_cell(row, ADDRESS),
        RP_UNKNOWN,
        RP_UNKNOWN,
        rp_lookup_number(&r->gpus, 0, place.agent, RP_UNKNOWN),
        .by = {{event_of(r, rp_cell(row, EVENT)).correlation}, thread_of(r, place)}};
    if (rp_str_is(rp_db_text(row, TYPE), "FREE")) {
        int64_t made = rp_lookup_number(&r->allocations, 0, e.address, RP_UNKNOWN);
        const rp_memory_event *freed = made == RP_UNKNOWN ? &e : &t->memory.at[made];
        e.bytes = freed->bytes > 0 ? -freed->bytes : RP_UNKNOWN;
        e.device = freed->device;
    } else if (!rp_str_is(rp_db_text(row, TYPE), "ALLOC")) {
        return;
    }
    note(r, &r->allocations, e.address, (int64_t)t->memory.count);
    t->failed |= !rp_vec_push(&t->memory, e);
}

static void take_counter_name(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    rp_lookup_set_text(&r->counter_names, r->base.capture, 0, rp_cell(row, 0), rp_db_text(row, 1));
}

/* Profiler Hub gives each value an event, which holds the id of its dispatch. */
static void take_hub_event(void *context, const rp_db_row *row)
{
    note(context, &((rocpd *)context)->row_of_event, rp_cell(row, 0), rp_cell(row, 1));
}

/* A row with a sample id is of a stream of samples, not of a whole dispatch. */
static void take_counter(void *context, const rp_db_row *row)
{
    rocpd *r = context;
    rp_str name = rp_lookup_text(&r->counter_names, 0, rp_cell(row, 1));
    if (rp_cell(row, 3) == RP_UNKNOWN)
        r->take_value(r->context,
                      rp_lookup_number(&r->row_of_event, 0, rp_cell(row, 0), RP_UNKNOWN),
                      rp_capture_name(r->base.capture, name), rp_db_double(row, 2));
}

static const char dispatch_table[] = "rocpd_kernel_dispatch";

/* What reads each table. A trace is the whole database. */
enum {
    TRACE = 1 << 3,
    HUB = 1 << RP_ROCPD_HUB,
    COUNTERS = 1 << RP_ROCPD_COUNTED_LAUNCHES | HUB | TRACE,
    LAUNCHES = 1 << RP_ROCPD_LAUNCHES | 1 << RP_ROCPD_COUNTED_LAUNCHES | TRACE,
};

static const struct {
    unsigned uses;
    rp_table_handler handler;
} readers[] = {
    {LAUNCHES | HUB, {"rocpd_metadata", "tag? value?", take_metadata}},
    {TRACE, {"rocpd_string", "id string", rp_database_take_string}},
    {TRACE, {"rocpd_info_node", "hostname?", take_node}},
    {TRACE, {"rocpd_info_process", "id pid", take_process}},
    {TRACE, {"rocpd_info_thread", "id tid", take_thread}},
    {LAUNCHES,
     {"rocpd_info_agent",
      "id type? logical_index? generic_name|name? product_name? extdata? absolute_index?",
      take_agent}},
    {LAUNCHES,
     {"rocpd_info_kernel_symbol",
      "id display_name? kernel_name? arch_vgpr_count? accum_vgpr_count? sgpr_count?", take_kernel}},
    {COUNTERS, {"rocpd_info_pmc", "id name", take_counter_name}},
    {LAUNCHES, {"rocpd_timestamp", "id value", take_time}},
    {LAUNCHES, {"rocpd_track", "id pid? tid? agent_id? stream_id? name_id?", take_track}},
    {TRACE, {"rocpd_info_category", "id name", take_category}},
    {TRACE, {"rocpd_event", "id category_id? stack_id? extdata?", take_event}},
    {TRACE, {"rocpd_arg", "event_id? name? value?", take_arg}},
    {LAUNCHES,
     {dispatch_table,
      RECORD_COLUMNS "stream_id? dispatch_id? agent_id? kernel_id grid_size_x? grid_size_y? "
                     "grid_size_z? workgroup_size_x? workgroup_size_y? workgroup_size_z? "
                     "group_segment_size? private_segment_size? graph_exec_id? graph_node_id?",
      take_dispatch}},
    {TRACE,
     {"rocpd_memory_copy", RECORD_COLUMNS "stream_id? size? name_id? src_agent_id? dst_agent_id?",
      take_copy}},
    {TRACE, {"rocpd_region", RECORD_COLUMNS "tid? name_id", take_region}},
    {TRACE,
     {"rocpd_memory_allocate",
      "start|start_id? end? start_id? event_id? track_id? pid? tid? agent_id? size? address? type?",
      take_memory}},
    {TRACE, {"rocpd_sample", SAMPLE_COLUMNS, take_sample}},
    {HUB, {"rocpd_event", "id correlation_id", take_hub_event}},
    {COUNTERS, {"rocpd_pmc_event", "event_id pmc_id value sample_id?", take_counter}},
};

static rp_error *read_partitions(rocpd *r, unsigned use)
{
    rp_table_handler handlers[RP_COUNT(readers)];
    size_t count = 0;
    for (size_t i = 0; i < RP_COUNT(readers); i++)
        if (readers[i].uses & use)
            handlers[count++] = readers[i].handler;
    const char *telltale = use == HUB ? handlers[count - 1].table : dispatch_table;
    int64_t first = r->scope;
    RP_EACH (table, &r->base.tables) {
        if (!rp_starts_with(*table, telltale))
            continue;
        RP_TRY(rp_database_read(&r->base, handlers, count, *table + strlen(telltale), r));
        close_args(r);
        place_waits(r);
        end_partition(r);
        r->scope++;
    }
    return r->scope > first
               ? NULL
               : rp_bad_input("%s: has no table %s; copy it again", r->base.file->path, telltale);
}

rp_error *rp_rocpd_read_pass(const rp_file *file, rp_rocpd_content content, rp_capture *capture,
                             rp_rocpd_value *take, void *context)
{
    static const rp_input no_input;
    rp_read_job job = {&no_input, capture, .request = &(rp_import_request){.threads = 1}};
    RP_AUTO(rocpd_deinit) rocpd r = {.take_value = take, context};
    RP_TRY(rp_database_open(&r.base, &job, file));
    r.base.needs_whole_tables = true;
    return read_partitions(&r, 1U << content);
}

static void count_value(void *capture, int64_t dispatch, uint32_t name, double value)
{
    if (dispatch != RP_UNKNOWN)
        rp_capture_count(capture, dispatch, name, value);
}

static rp_error *read_rocpd(rp_read_job *job)
{
    RP_AUTO(rocpd_deinit) rocpd r = {.take_value = count_value, job->capture};
    job->capture->counters.fit_metrics = true;
    RP_EACH (file, &job->input->files) {
        rp_error *error = rp_database_open(&r.base, job, file);
        RP_TRY(rp_excuse_file(job, error ? error : read_partitions(&r, TRACE)));
        rp_database_deinit(&r.base);
    }
    return NULL;
}

const rp_importer rp_importer_rocpd = {
    .name = "rocpd",
    .table_prefixes = {dispatch_table},
    .read = read_rocpd,
};
