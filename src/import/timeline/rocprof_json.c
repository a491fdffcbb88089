/*
 * rocprofv3's JSON: an object for each process, whose records refer to lists of agents, kernels and
 * names. The tool writes the lists first. Where a file has been reordered it is read twice.
 */
#include "import/timeline/json_file.h"

#include "base/number.h"
#include "import/code/sampler.h"
#include "import/code/spm.h"
#include "import/timeline/vocabulary.h"

#include <stdlib.h>

/* clang-format off */
enum {
    PID, ID, ID_HANDLE, TYPE, NAME, PRODUCT, NODE, SYMBOL, FORMATTED, VGPRS, ACCUM_VGPRS, SGPRS,
    KEY, VALUE, COUNTER, COUNTER_HANDLE, OPERATIONS, MACHINE, HOSTNAME, TOPOLOGY,
};
enum {
    START, END, THREAD, KIND, OPERATION, BYTES, LINK, LINK_INTERNAL, STREAM, STREAM_HANDLE,
    FROM, FROM_HANDLE, TO, TO_HANDLE, INFO, AGENT, AGENT_HANDLE, KERNEL, DISPATCH, SCRATCH, LDS,
    GRID, GRID_X, GRID_Y, GRID_Z, GROUP, GROUP_X, GROUP_Y, GROUP_Z,
};

#define TOP(key, kind) RP_JSON_FIELD(RP_JSON_TOP, key, kind)
#define IN(parent, key) RP_JSON_FIELD(parent, key, INTEGER)

static const rp_json_field entry_fields[TOPOLOGY] = {
    TOP("pid", INTEGER), TOP("id", OBJECT), IN(ID, "handle"), TOP("type", INTEGER), TOP("name", TEXT),
    TOP("product_name", TEXT), TOP("logical_node_id", INTEGER),
    TOP("kernel_id", INTEGER), TOP("formatted_kernel_name", TEXT), TOP("arch_vgpr_count", INTEGER),
    TOP("accum_vgpr_count", INTEGER), TOP("sgpr_count", INTEGER), TOP("key", INTEGER), TOP("value", TEXT),
    TOP("counter_id", OBJECT), IN(COUNTER, "handle"), TOP("operations", LIST),
    TOP("node", OBJECT), RP_JSON_FIELD(MACHINE, "hostname", TEXT),
};

static const rp_json_field record_fields[] = {
    TOP("start_timestamp", INTEGER), TOP("end_timestamp", INTEGER), TOP("thread_id", INTEGER),
    TOP("kind", INTEGER), TOP("operation", INTEGER), TOP("bytes", INTEGER),
    TOP("correlation_id", OBJECT), IN(LINK, "internal"), TOP("stream_id", OBJECT), IN(STREAM, "handle"),
    TOP("src_agent_id", OBJECT), IN(FROM, "handle"), TOP("dst_agent_id", OBJECT), IN(TO, "handle"),
    TOP("dispatch_info", OBJECT), RP_JSON_FIELD(INFO, "agent_id", OBJECT), IN(AGENT, "handle"),
    IN(INFO, "kernel_id"), IN(INFO, "dispatch_id"), IN(INFO, "private_segment_size"),
    IN(INFO, "group_segment_size"),
    RP_JSON_FIELD(INFO, "grid_size", OBJECT), IN(GRID, "x"), IN(GRID, "y"), IN(GRID, "z"),
    RP_JSON_FIELD(INFO, "workgroup_size", OBJECT), IN(GROUP, "x"), IN(GROUP, "y"), IN(GROUP, "z"),
};
/* clang-format on */

typedef struct {
    rp_capture *capture;
    rp_json json;
    rp_json_field fields[TOPOLOGY + RP_TOPOLOGY_FACTS]; /* Of an entry. */
    rp_json_record entry, record;
    int64_t scope;           /* The process's place in the files. */
    int64_t kind, operation; /* Places in the list of names being read. */
    rp_lookup pids, gpus, kernels, operations, markers, rows, deferred;
    rp_counter_list counters;
    rp_sampler sampler;
    const char *path;
    RP_VEC(rp_reading) values; /* Of the dispatch being read. */
} reader;

static void reader_deinit(reader *r)
{
    rp_lookup *all[] = {&r->pids,    &r->gpus, &r->kernels, &r->operations,
                        &r->markers, &r->rows, &r->deferred};
    for (size_t i = 0; i < RP_COUNT(all); i++)
        rp_lookup_deinit(all[i]);
    rp_counter_list_deinit(&r->counters);
    rp_sampler_deinit(&r->sampler);
    rp_json_deinit(&r->json);
    rp_json_record_deinit(&r->entry);
    rp_json_record_deinit(&r->record);
    free(r->values.at);
}

static void note(reader *r, rp_lookup *lookup, int64_t key, int64_t value)
{
    rp_lookup_set(lookup, r->capture, r->scope, key, &value, sizeof value);
}

static int64_t noted(const reader *r, const rp_lookup *lookup, int64_t key)
{
    return rp_lookup_number(lookup, r->scope, key, RP_UNKNOWN);
}

static void for_each(reader *r, rp_json_record *record, void (*take)(reader *))
{
    for (bool in = rp_json_enter(&r->json, '['); in && rp_json_next_record(&r->json, record);)
        take(r);
}

static void take_agent(reader *r)
{
    enum { GPU = 2 };
    const rp_json_record *e = &r->entry;
    int64_t id = rp_json_number(e, rp_json_number(e, NODE) == RP_UNKNOWN ? ID_HANDLE : NODE);
    rp_device *device = rp_json_number(e, TYPE) == GPU ? rp_capture_device(r->capture, id) : NULL;
    if (!device)
        return;
    note(r, &r->gpus, rp_json_number(e, ID_HANDLE), id);
    device->name = rp_capture_name(r->capture, rp_json_text(e, PRODUCT));
    device->arch = rp_capture_name(r->capture, rp_json_text(e, NAME));
    for (int i = 0; i < RP_TOPOLOGY_FACTS; i++)
        rp_note_topology(device, (size_t)i, rp_json_text(e, TOPOLOGY + i));
}

/* Every loaded kernel is listed. Its name joins the timeline only if it ran. */
typedef struct {
    rp_str name;
    int64_t registers, accum_registers, scalar_registers;
} symbol;

static void take_symbol(reader *r)
{
    rp_str name = rp_json_text(&r->entry, FORMATTED);
    symbol s = {{rp_arena_copy(&r->kernels.arena, name.at, name.size), name.size},
                rp_json_number(&r->entry, VGPRS),
                rp_json_number(&r->entry, ACCUM_VGPRS),
                rp_json_number(&r->entry, SGPRS)};
    r->capture->failed |= !s.name.at;
    if (s.name.at)
        rp_lookup_set(&r->kernels, r->capture, r->scope, rp_json_number(&r->entry, SYMBOL), &s,
                      sizeof s);
}

static void take_marker_text(reader *r)
{
    rp_lookup_set_text(&r->markers, r->capture, r->scope, rp_json_number(&r->entry, KEY),
                       rp_json_text(&r->entry, VALUE));
}

static int64_t operation_key(int64_t kind, int64_t operation)
{
    return (int64_t)((uint64_t)kind << 32 ^ (uint64_t)operation);
}

static void take_operation(void *context, rp_json *json)
{
    reader *r = context;
    rp_lookup_set_text(&r->operations, r->capture, r->scope, operation_key(r->kind, r->operation++),
                       rp_json_scalar(json));
}

static void end_kind(reader *r)
{
    r->kind++;
    r->operation = 0;
}

static void read_strings(reader *r)
{
    rp_str key;
    r->kind = r->operation = 0;
    for (bool in = rp_json_enter(&r->json, '{'); in && rp_json_key(&r->json, &key);)
        if (rp_str_is(key, "buffer_records"))
            for_each(r, &r->entry, end_kind);
        else if (rp_str_is(key, "marker_api"))
            for_each(r, &r->entry, take_marker_text);
        else if (!rp_sample_json_strings(&r->sampler, &r->json, key, r->scope))
            rp_json_skip(&r->json);
}

static int64_t field(const reader *r, int which)
{
    return rp_json_number(&r->record, which);
}

static rp_str operation_name(const reader *r)
{
    return rp_lookup_text(&r->operations, r->scope,
                          operation_key(field(r, KIND), field(r, OPERATION)));
}

static void add_span(reader *r, rp_track track, int64_t number, uint32_t what, int64_t device)
{
    rp_capture *t = r->capture;
    int64_t pid = noted(r, &r->pids, 0);
    uint32_t place = track >= RP_CALLS
                         ? rp_capture_thread(t, r->scope, pid, field(r, THREAD))
                         : rp_capture_stream(t, r->scope, pid, device, field(r, STREAM_HANDLE));
    rp_capture_add(t, track,
                   (rp_new_span){field(r, START), field(r, END), number,
                                 .correlation = field(r, LINK_INTERNAL), what, place});
}

/* A dispatch with counters may be in both kinds of record. */
static void take_dispatch(reader *r)
{
    rp_capture *t = r->capture;
    const symbol *s = rp_lookup_get(&r->kernels, r->scope, field(r, KERNEL));
    if (field(r, DISPATCH) != RP_UNKNOWN && noted(r, &r->rows, field(r, DISPATCH)) != RP_UNKNOWN)
        return;
    rp_shape shape = rp_capture_kernel(t, s ? s->name : (rp_str){0}, (rp_str){0});
    for (int i = 0; i < 3; i++) {
        shape.grid[i] = field(r, GRID_X + i);
        shape.workgroup[i] = field(r, GROUP_X + i);
    }
    shape.registers = s ? s->registers : RP_UNKNOWN;
    shape.accum_registers = s ? s->accum_registers : RP_UNKNOWN;
    shape.scalar_registers = s ? s->scalar_registers : RP_UNKNOWN;
    shape.shared_bytes = field(r, LDS);
    shape.local_bytes = field(r, SCRATCH);
    if (r->counters.names.count)
        note(r, &r->rows, field(r, DISPATCH), (int64_t)t->tracks[RP_DISPATCHES].count);
    add_span(r, RP_DISPATCHES, field(r, DISPATCH), rp_capture_shape(t, &shape),
             noted(r, &r->gpus, field(r, AGENT_HANDLE)));
}

static void take_copy(reader *r)
{
    int64_t from = noted(r, &r->gpus, field(r, FROM_HANDLE));
    int64_t to = noted(r, &r->gpus, field(r, TO_HANDLE));
    rp_copy_kind kind = rp_copy_kind_between(operation_name(r), from, to);
    add_span(r, RP_COPIES, field(r, BYTES), rp_capture_route(r->capture, kind, NULL, NULL),
             from == RP_UNKNOWN ? to : from);
}

static void take_call(reader *r)
{
    add_span(r, RP_CALLS, RP_UNKNOWN, rp_capture_name(r->capture, operation_name(r)), RP_UNKNOWN);
}

static void take_marker(reader *r)
{
    rp_str text = rp_lookup_text(&r->markers, r->scope, field(r, LINK_INTERNAL));
    add_span(r, RP_RANGES, rp_default_domain(r->capture),
             rp_capture_name(r->capture, text.size ? text : operation_name(r)), RP_UNKNOWN);
}

static void take_value(reader *r)
{
    rp_str name =
        rp_lookup_text(&r->counters.names, r->scope, rp_json_number(&r->entry, COUNTER_HANDLE));
    rp_reading value = {.name = rp_capture_name(r->capture, name)};
    if (rp_parse_double(rp_json_text(&r->entry, VALUE), &value.value))
        r->capture->failed |= !rp_vec_push(&r->values, value);
}

static void read_counted_dispatch(reader *r)
{
    rp_str key;
    bool has_dispatch = false;
    r->values.count = 0;
    for (bool in = rp_json_enter(&r->json, '{'); in && rp_json_key(&r->json, &key);)
        if (rp_str_is(key, "dispatch_data"))
            has_dispatch = rp_json_read(&r->json, &r->record);
        else if (rp_str_is(key, "records"))
            for_each(r, &r->entry, take_value);
        else
            rp_json_skip(&r->json);
    if (!has_dispatch || r->json.error)
        return;
    take_dispatch(r);
    int64_t row = noted(r, &r->rows, field(r, DISPATCH));
    RP_EACH (value, &r->values)
        if (row != RP_UNKNOWN)
            rp_capture_count(r->capture, row, value->name, value->value);
}

static void read_records(reader *r, bool buffered)
{
    rp_sampled_process process = {r->path, r->scope, noted(r, &r->pids, 0)};
    rp_str key;
    for (bool in = rp_json_enter(&r->json, '{'); in && rp_json_key(&r->json, &key);) {
        bool is_api = key.size > 4 && !memcmp(key.at + key.size - 4, "_api", 4);
        if (buffered && rp_str_is(key, "kernel_dispatch"))
            for_each(r, &r->record, take_dispatch);
        else if (buffered && rp_str_is(key, "memory_copy"))
            for_each(r, &r->record, take_copy);
        else if (buffered && is_api)
            for_each(r, &r->record, rp_str_is(key, "marker_api") ? take_marker : take_call);
        else if (rp_str_is(key, "spm_counter_collection"))
            rp_spm_read(&r->counters, &r->json, r->capture, r->scope, &r->gpus);
        else if (rp_sample_json_records(&r->sampler, &r->json, key, &process))
            continue;
        else if (!rp_str_is(key, "counter_collection"))
            rp_json_skip(&r->json);
        else if (rp_json_enter(&r->json, '['))
            while (rp_json_item(&r->json))
                read_counted_dispatch(r);
    }
}

/* False if `key` is not one of the lists. */
static bool read_list(reader *r, rp_str key)
{
    if (rp_str_is(key, "metadata")) {
        rp_json_read(&r->json, &r->entry);
        note(r, &r->pids, 0, rp_json_number(&r->entry, PID));
        rp_note_fact(r->capture, "hostname", rp_json_text(&r->entry, HOSTNAME));
    } else if (rp_str_is(key, "agents")) {
        for_each(r, &r->entry, take_agent);
    } else if (rp_str_is(key, "counters")) {
        rp_counter_list_read(&r->counters, &r->json, r->capture, r->scope);
    } else if (rp_str_is(key, "kernel_symbols")) {
        for_each(r, &r->entry, take_symbol);
    } else if (rp_str_is(key, "strings")) {
        read_strings(r);
    } else {
        return false;
    }
    return true;
}

static void read_process(reader *r, bool again)
{
    enum { LISTS = 5 };
    rp_str key;
    int lists = 0;
    for (bool in = rp_json_enter(&r->json, '{'); in && rp_json_key(&r->json, &key);) {
        bool buffered = rp_str_is(key, "buffer_records");
        bool has_records = buffered || rp_str_is(key, "callback_records");
        if (has_records && !again && lists < LISTS)
            note(r, &r->deferred, buffered, true);
        if (has_records && again == (noted(r, &r->deferred, buffered) != RP_UNKNOWN))
            read_records(r, buffered);
        else if (!again && read_list(r, key))
            lists++;
        else
            rp_json_skip(&r->json);
    }
}

static const char top_key[] = "rocprofiler-sdk-tool";

static rp_error *read_document(reader *r, const char *path, rp_watch *watch, bool again)
{
    rp_str key;
    rp_json_deinit(&r->json);
    RP_TRY(rp_json_open(&r->json, path));
    rp_source_watch(r->json.source, watch);
    for (bool in = rp_json_enter(&r->json, '{'); in && rp_json_key(&r->json, &key);)
        if (!rp_str_is(key, top_key))
            rp_json_skip(&r->json);
        else if (rp_json_enter(&r->json, '['))
            for (; rp_json_item(&r->json); r->scope++)
                read_process(r, again);
    RP_NEED(!r->json.error || r->json.error->kind != RP_ERROR_MEMORY);
    return NULL;
}

static rp_error *read_file(reader *r, const char *path, rp_watch *watch)
{
    int64_t first = r->scope;
    size_t records = rp_capture_records(r->capture), deferred = r->deferred.count;
    r->path = path;
    RP_TRY(read_document(r, path, watch, false));
    if (r->deferred.count > deferred) {
        r->scope = first;
        RP_TRY(read_document(r, path, watch, true));
    }
    return rp_json_file_finish(&r->json, path, r->capture, records);
}

static rp_error *read_rocprof_json(rp_read_job *job)
{
    RP_AUTO(reader_deinit)
    reader r = {job->capture, .sampler = {.job = job},
                .entry = {r.fields, RP_COUNT(r.fields), take_operation, .context = &r},
                .record = {record_fields, .count = RP_COUNT(record_fields)}};
    job->capture->counters.fit_metrics = true;
    memcpy(r.fields, entry_fields, sizeof entry_fields);
    for (size_t i = 0; i < RP_TOPOLOGY_FACTS; i++)
        r.fields[TOPOLOGY + i] = (rp_json_field){RP_JSON_TOP, RP_JSON_TEXT, rp_topology_names[i],
                                                 strlen(rp_topology_names[i])};
    RP_EACH (file, &job->input->files)
        RP_TRY(rp_excuse_file(job, read_file(&r, file->path, &job->watch)));
    return rp_sampler_finish(&r.sampler);
}

static rp_error *sniff_rocprof_json(const rp_file *file, bool *ours)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    char first;
    rp_str key;
    RP_TRY(rp_json_file_start(file, &json, &first));
    *ours = first == '{' && rp_json_enter(&json, '{') && rp_json_key(&json, &key) &&
            rp_str_is(key, top_key);
    return rp_json_file_trouble(file, &json);
}

const rp_importer rp_importer_rocprof_json = {
    .name = "rocprofv3-json",
    .sniff = sniff_rocprof_json,
    .read = read_rocprof_json,
};
