/* Nsight Systems' SQLite export. Its times count from the start of recording. */
#include "import/timeline/database.h"

#include "import/timeline/json_file.h"
#include "import/timeline/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>

enum { THREAD_BITS = 24, ID_MASK = 0xffffff };

/* A number that the timeline gave for these cells lately. Millions of rows repeat a few of them. */
typedef struct {
    int64_t cells[3];
    uint32_t number;
    bool is_set;
} memo;

enum { MEMOS = 64 };

static memo *memo_for(memo *memos, int64_t a, int64_t b, int64_t c)
{
    memo *m = &memos[(uint64_t)(a ^ a >> THREAD_BITS ^ b ^ c) % MEMOS];
    if (m->cells[0] != a || m->cells[1] != b || m->cells[2] != c)
        *m = (memo){.cells = {a, b, c}};
    return m;
}

static void remember(memo *m, uint32_t number)
{
    m->number = number;
    m->is_set = true;
}

/* One recording of a CUDA event. */
typedef struct {
    int64_t process, event;
    rp_call_link by;
} cuda_event;

typedef struct {
    rp_database base;
    RP_VEC(cuda_event) events;
    bool are_events_sorted;
    rp_lookup gpus;    /* (process, CUDA's id) to the GPU's. */
    rp_lookup domains; /* (scope, id) to a name. */
    rp_lookup kernels; /* (name id, short name id) to a shape with those names. */
    rp_lookup fields;  /* (schema, place in it) to a payload_field. */
    memo call_names[MEMOS], threads[MEMOS], streams[MEMOS];
    size_t whole_graphs;
} nsys;

static void nsys_deinit(nsys *n)
{
    rp_database_deinit(&n->base);
    free(n->events.at);
    rp_lookup_deinit(&n->fields);
    rp_lookup_deinit(&n->gpus);
    rp_lookup_deinit(&n->domains);
    rp_lookup_deinit(&n->kernels);
}

/* A global id holds the machine, the process and the thread. */
static int64_t scope_of(int64_t global)
{
    return global == RP_UNKNOWN ? RP_UNKNOWN : (int64_t)((uint64_t)global >> THREAD_BITS);
}

static int64_t low_bits(int64_t id)
{
    return id == RP_UNKNOWN ? RP_UNKNOWN : id & ID_MASK;
}

static uint32_t thread_of(nsys *n, int64_t global)
{
    int64_t scope = scope_of(global);
    memo *m = memo_for(n->threads, global, 0, 0);
    if (!m->is_set)
        remember(m, rp_capture_thread(n->base.capture, scope, low_bits(scope), low_bits(global)));
    return m->number;
}

static uint32_t stream_of(nsys *n, int64_t global, int64_t device, int64_t stream)
{
    int64_t scope = scope_of(global);
    memo *m = memo_for(n->streams, global, device, stream);
    if (m->is_set)
        return m->number;
    device = rp_lookup_number(&n->gpus, low_bits(scope), device, device);
    remember(m, rp_capture_stream(n->base.capture, scope, low_bits(scope),
                                  device == UINT32_MAX ? RP_UNKNOWN : device,
                                  stream == UINT32_MAX ? RP_UNKNOWN : stream));
    return m->number;
}

#define GPU_COLUMNS "start end deviceId? streamId? correlationId? globalPid? "
enum { OWN_COLUMNS = 6 };

static rp_new_span gpu_span(nsys *n, const rp_db_row *row)
{
    return (rp_new_span){rp_cell(row, 0), rp_cell(row, 1), RP_UNKNOWN,
                         .correlation = rp_cell(row, 4),
                         .place = stream_of(n, rp_cell(row, 5), rp_cell(row, 2), rp_cell(row, 3))};
}

/* Adds the cell to the open set of arguments, if it holds a number. */
static void add_number(rp_args *args, const char *name, const rp_db_cell *cell)
{
    if (cell->kind != RP_DB_INTEGER && cell->kind != RP_DB_REAL)
        return;
    uint32_t key = rp_args_text(args, rp_str_of(name));
    rp_args_add(args, cell->kind == RP_DB_REAL
                          ? (rp_slice_arg){key, RP_VALUE_NUMBER, .number = cell->real}
                          : (rp_slice_arg){key, RP_VALUE_INTEGER, .integer = cell->integer});
}

static void take_kernel(void *context, const rp_db_row *row)
{
    enum { NAME = OWN_COLUMNS, SHORT, GRID, BLOCK = GRID + 3, REGISTERS = BLOCK + 3 };
    nsys *n = context;
    rp_capture *t = n->base.capture;
    int64_t name = rp_cell(row, NAME), family = rp_cell(row, SHORT);
    const rp_shape *named = rp_lookup_get(&n->kernels, name, family);
    rp_shape shape = named ? *named
                           : rp_capture_kernel(t, rp_database_string(&n->base, name),
                                               rp_database_string(&n->base, family));
    if (!named)
        rp_lookup_set(&n->kernels, t, name, family, &shape, sizeof shape);
    for (int i = 0; i < 3; i++) {
        shape.workgroup[i] = rp_cell(row, BLOCK + i);
        shape.grid[i] = rp_known_product(rp_cell(row, GRID + i), shape.workgroup[i]);
    }
    int64_t fixed = rp_cell(row, REGISTERS + 1), dynamic = rp_cell(row, REGISTERS + 2);
    if (fixed >= 0 && fixed <= INT32_MAX && dynamic >= 0 && dynamic <= INT32_MAX)
        shape.shared_bytes = fixed + dynamic;
    shape.registers = rp_cell(row, REGISTERS);
    shape.local_bytes = rp_cell(row, REGISTERS + 3);
    shape.node = rp_cell(row, REGISTERS + 4) > 0 ? rp_cell(row, REGISTERS + 4) : RP_UNKNOWN;
    rp_new_span span = gpu_span(n, row);
    span.what = rp_capture_shape(t, &shape);
    rp_capture_add(t, RP_DISPATCHES, span);
    if (rp_cell(row, REGISTERS + 5) > 0) {
        add_number(&t->args, "graphId", &row->cells[REGISTERS + 5]);
        rp_capture_set_args(t, RP_DISPATCHES, rp_args_close(&t->args));
    }
}

/* By default nsys times each launch of a graph as a whole, and not its kernels. */
static void take_graph(void *context, const rp_db_row *row)
{
    nsys *n = context;
    rp_capture *t = n->base.capture;
    char name[48] = "CUDA graph";
    if (rp_cell(row, OWN_COLUMNS) != RP_UNKNOWN)
        snprintf(name, sizeof name, "CUDA graph %lld", (long long)rp_cell(row, OWN_COLUMNS));
    rp_shape shape = rp_capture_kernel(t, rp_str_of(name), (rp_str){0});
    rp_new_span span = gpu_span(n, row);
    span.what = rp_capture_shape(t, &shape);
    rp_capture_add(t, RP_DISPATCHES, span);
    n->whole_graphs++;
}

static const char *memory_kind(int64_t kind)
{
    static const char *const names[] = {"pageable", "pinned", "device", "array",
                                        "managed",  "static", "static"};
    return kind >= 0 && kind < (int64_t)RP_COUNT(names) ? names[kind] : NULL;
}

static void add_copy(nsys *n, const rp_db_row *row, uint32_t route)
{
    rp_new_span span = gpu_span(n, row);
    span.number = rp_cell(row, OWN_COLUMNS);
    span.what = route;
    rp_capture_add(n->base.capture, RP_COPIES, span);
}

static void take_copy(void *context, const rp_db_row *row)
{
    static const rp_copy_kind kinds[] = {RP_COPY_OTHER, RP_H2D, RP_D2H, RP_H2D, RP_D2H,
                                         RP_D2D,        RP_D2D, RP_D2D, RP_D2D, RP_H2H,
                                         RP_P2P,        RP_H2D, RP_D2H, RP_D2D};
    nsys *n = context;
    int64_t kind = rp_cell(row, OWN_COLUMNS + 1);
    add_copy(n, row,
             rp_capture_route(n->base.capture,
                              kinds[kind > 0 && kind < (int64_t)RP_COUNT(kinds) ? kind : 0],
                              memory_kind(rp_cell(row, OWN_COLUMNS + 2)),
                              memory_kind(rp_cell(row, OWN_COLUMNS + 3))));
}

static void take_fill(void *context, const rp_db_row *row)
{
    nsys *n = context;
    add_copy(n, row, rp_capture_route(n->base.capture, RP_FILL, NULL, NULL));
}

static void take_event(void *context, const rp_db_row *row)
{
    nsys *n = context;
    uint32_t stream = stream_of(n, rp_cell(row, 0), rp_cell(row, 3), rp_cell(row, 4));
    cuda_event event = {rp_cell(row, 0), rp_cell(row, 1), {{rp_cell(row, 2)}, stream}};
    n->base.capture->failed |= !rp_vec_push(&n->events, event);
}

static int compare_events(const void *a, const void *b, void *unused)
{
    const cuda_event *left = a, *right = b;
    (void)unused;
    int order = RP_ORDER(left->process, right->process);
    order = order ? order : RP_ORDER(left->event, right->event);
    return order ? order : RP_ORDER(left->by.correlation, right->by.correlation);
}

/* A wait is for the event's last recording before it. A process numbers its calls in order. */
static rp_call_link last_recording(nsys *n, cuda_event key)
{
    size_t low = 0, high = n->events.count;
    if (!n->are_events_sorted)
        rp_sort(n->events.at, high, sizeof key, compare_events, NULL);
    n->are_events_sorted = true;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_events(&n->events.at[middle], &key, NULL) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const cuda_event *last = low ? &n->events.at[low - 1] : NULL;
    return last && last->process == key.process && last->event == key.event
               ? last->by
               : (rp_call_link){.place = RP_NONE};
}

static void take_sync(void *context, const rp_db_row *row)
{
    nsys *n = context;
    rp_capture *t = n->base.capture;
    rp_new_span span = gpu_span(n, row);
    rp_call_link by = {{span.correlation}, span.place};
    cuda_event key = {rp_cell(row, 5), rp_cell(row, OWN_COLUMNS + 1), by};
    span.number = rp_cell(row, OWN_COLUMNS);
    rp_capture_add(t, RP_SYNCS, span);
    t->failed |=
        !rp_vec_push(&t->waits, (rp_wait){span.start_ns, by, .event = last_recording(n, key)});
}

static void take_memory(void *context, const rp_db_row *row)
{
    enum { START, PROCESS, DEVICE, ADDRESS, BYTES, KIND, IS_RELEASE, CORRELATION, PINNED = 1 };
    nsys *n = context;
    rp_capture *t = n->base.capture;
    int64_t scope = scope_of(rp_cell(row, PROCESS)), bytes = rp_cell(row, BYTES);
    int64_t device = rp_cell(row, DEVICE);
    rp_memory_event event = {rp_cell(row, START),
                             bytes > 0 && rp_cell(row, IS_RELEASE) == 1 ? -bytes : bytes,
                             rp_cell(row, ADDRESS),
                             RP_UNKNOWN,
                             RP_UNKNOWN,
                             rp_db_int(row, KIND, PINNED + 1) <= PINNED
                                 ? RP_UNKNOWN
                                 : rp_lookup_number(&n->gpus, low_bits(scope), device, device),
                             .by = {{rp_cell(row, CORRELATION)},
                                    rp_capture_thread(t, scope, low_bits(scope), RP_UNKNOWN)}};
    t->failed |= !rp_vec_push(&t->memory, event);
}

/* "cudaMalloc_v3020" is cudaMalloc, but "cuMemAlloc_v2" is a function's own name. */
static rp_str without_release(rp_str name)
{
    size_t size = name.size;
    while (size && rp_is_digit(name.at[size - 1]))
        size--;
    if (name.size - size >= 4 && size > 2 && !memcmp(name.at + size - 2, "_v", 2))
        name.size = size - 2;
    return name;
}

static void take_call(void *context, const rp_db_row *row)
{
    nsys *n = context;
    rp_capture *t = n->base.capture;
    memo *name = memo_for(n->call_names, rp_cell(row, 4), 0, 0);
    if (!name->is_set)
        remember(name,
                 rp_capture_name(t, without_release(rp_database_string(&n->base, name->cells[0]))));
    rp_capture_add(t, RP_CALLS,
                   (rp_new_span){rp_cell(row, 0), rp_cell(row, 1), RP_UNKNOWN,
                                 .correlation = rp_cell(row, 3), name->number,
                                 thread_of(n, rp_cell(row, 2))});
}

typedef struct {
    uint32_t key;
    int64_t type, offset;
} payload_field;

static int64_t schema_of(uint64_t domain, uint64_t schema)
{
    return (int64_t)(domain << 32 | (uint32_t)schema);
}

static void take_field(void *context, const rp_db_row *row)
{
    nsys *n = context;
    rp_capture *t = n->base.capture;
    payload_field field = {rp_args_text(&t->args, rp_db_text(row, 3)), rp_cell(row, 4),
                           rp_db_int(row, 5, 0)};
    rp_lookup_set(&n->fields, t, schema_of((uint64_t)rp_cell(row, 0), (uint64_t)rp_cell(row, 1)),
                  rp_cell(row, 2), &field, sizeof field);
}

/*
 * Adds the integers of a structured payload, such as NCCL's. It follows four words, which start
 * with its domain and its schema. Types are NVTX's, from 1 to 22; the odd ones are signed.
 */
static void add_fields(const nsys *n, rp_str blob)
{
    static const char sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 8, 8, 1,
                                 1, 2, 2, 4, 4, 8, 8, 0, 0, 0, 8};
    uint64_t head[4];
    if (blob.size < sizeof head)
        return;
    memcpy(head, blob.at, sizeof head);
    const payload_field *field;
    for (int64_t i = 0; (field = rp_lookup_get(&n->fields, schema_of(head[0], head[1]), i)); i++) {
        size_t size = (uint64_t)field->type < sizeof sizes ? (size_t)sizes[field->type] : 0;
        if (!size || field->offset < 0 || sizeof head + (size_t)field->offset + size > blob.size)
            continue;
        uint64_t bits = 0, sign = field->type % 2 ? UINT64_C(1) << (8 * size - 1) : 0;
        memcpy(&bits, blob.at + sizeof head + field->offset, size);
        rp_args_add(&n->base.capture->args,
                    (rp_slice_arg){field->key, RP_VALUE_INTEGER,
                                   .integer = (int64_t)((bits ^ sign) - sign)});
    }
}

/* The columns from `first` on hold a payload: a number of one of six types, JSON, or a structure.
 */
static uint32_t payload_of(const nsys *n, const rp_db_row *row, int first)
{
    enum { NUMBERS = 6 };
    rp_args *args = &n->base.capture->args;
    rp_str json = rp_db_text(row, first + NUMBERS);
    json = json.size ? json : rp_database_string(&n->base, rp_cell(row, first + NUMBERS + 1));
    for (int i = first; i < first + NUMBERS; i++)
        add_number(args, "payload", &row->cells[i]);
    if (json.size && !rp_args_add_json(args, json))
        rp_args_add_text(args, rp_args_text(args, rp_str_of("payload")), json);
    add_fields(n, rp_db_text(row, first + NUMBERS + 2));
    return rp_args_close(args);
}

/* A domain may be named after its first range, so ranges hold its id until all are read. */
static void take_marker(void *context, const rp_db_row *row)
{
    enum { PUSH_POP = 59, START_END = 60, FILE_PUSH_POP = 70, FILE_START_END = 71, DOMAIN = 75 };
    nsys *n = context;
    rp_capture *t = n->base.capture;
    int64_t type = rp_cell(row, 2), thread = rp_cell(row, 3), domain = rp_db_int(row, 4, 0);
    int64_t end_ns = rp_cell(row, 1);
    rp_str text = rp_db_text(row, 5);
    text = text.size ? text : rp_database_string(&n->base, rp_cell(row, 6));
    if (type == DOMAIN)
        rp_lookup_set_text(&n->domains, t, scope_of(thread), domain, text);
    if (end_ns == RP_UNKNOWN ||
        (type != PUSH_POP && type != START_END && type != FILE_PUSH_POP && type != FILE_START_END))
        return;
    rp_capture_add(t, RP_RANGES,
                   (rp_new_span){rp_cell(row, 0), end_ns, domain, .what = rp_capture_name(t, text),
                                 thread_of(n, thread)});
    rp_capture_set_args(t, RP_RANGES, payload_of(n, row, 7));
}

static void name_domains(const nsys *n)
{
    rp_capture *t = n->base.capture;
    const rp_spans *ranges = &t->tracks[RP_RANGES];
    uint32_t usual = RP_NONE;
    RP_EACH (range, ranges) {
        char digits[32];
        int64_t id = rp_span_number(t, RP_RANGES, range);
        rp_str name = id ? rp_lookup_text(&n->domains, rp_span_place(t, range)->scope, id)
                         : rp_str_of("default");
        if (!name.size)
            name = (rp_str){digits,
                            (size_t)snprintf(digits, sizeof digits, "domain %lld", (long long)id)};
        uint32_t domain = id || usual == RP_NONE ? rp_capture_name(t, name) : usual;
        usual = id ? usual : domain;
        rp_capture_set_number(t, RP_RANGES, (size_t)(range - ranges->at), domain);
    }
}

static void take_gpu(void *context, const rp_db_row *row)
{
    rp_capture *t = ((nsys *)context)->base.capture;
    rp_device *device = rp_capture_device(t, rp_cell(row, 0));
    if (!device)
        return;
    *device = (rp_device){device->id,
                          rp_cell(row, 2),
                          rp_cell(row, 3),
                          rp_cell(row, 10),
                          rp_cell(row, 4),
                          rp_cell(row, 5),
                          rp_cell(row, 6),
                          rp_cell(row, 7),
                          .name = rp_capture_name(t, rp_db_text(row, 1)),
                          .arch = rp_nvidia_arch(t, rp_cell(row, 8), rp_cell(row, 9))};
}

static void take_cuda_device(void *context, const rp_db_row *row)
{
    nsys *n = context;
    int64_t gpu = rp_cell(row, 2);
    if (gpu != RP_UNKNOWN)
        rp_lookup_set(&n->gpus, n->base.capture, rp_cell(row, 0), rp_cell(row, 1), &gpu,
                      sizeof gpu);
}

static void take_duration(void *context, const rp_db_row *row)
{
    rp_capture *t = ((nsys *)context)->base.capture;
    if (rp_cell(row, 0) > t->end_ns)
        t->end_ns = rp_cell(row, 0);
}

/* Only these rows: others hold the user's environment. A driver that is absent is "0". */
static void take_fact(void *context, const rp_db_row *row)
{
    static const rp_fact wanted[] = {{"EXPORT_PRODUCT_VERSION", "nsys"},
                                     {"EXPORT_SCHEMA_VERSION", "schema"},
                                     {"CpuDescription", "cpu"},
                                     {"CpuCores", "cores"},
                                     {"OsDescription", "os"},
                                     {"NvDriverVersion", "driver"},
                                     {"Hostname", "hostname"}};
    rp_capture *t = ((nsys *)context)->base.capture;
    for (size_t i = 0; i < RP_COUNT(wanted); i++)
        if (rp_str_is(rp_db_text(row, 0), wanted[i].name) && !rp_str_is(rp_db_text(row, 1), "0"))
            rp_note_fact(t, wanted[i].value, rp_db_text(row, 1));
}

static const rp_table_handler readers[] = {
    {"StringIds", "id value", rp_database_take_string},
    {"META_DATA_EXPORT", "name value", take_fact},
    {"EXPORT_META_DATA", "name value", take_fact},
    {"TARGET_INFO_SYSTEM_ENV", "name value", take_fact},
    {"ANALYSIS_DETAILS", "duration?", take_duration},
    {"TARGET_INFO_GPU",
     "id name? smCount? totalMemory? maxWarpsPerSm? maxBlocksPerSm? maxRegistersPerSm? "
     "maxShmemPerSm? computeMajor? computeMinor? memoryBandwidth?",
     take_gpu},
    {"TARGET_INFO_CUDA_DEVICE", "pid? cudaId? gpuId?", take_cuda_device},
    {"CUPTI_ACTIVITY_KIND_KERNEL",
     GPU_COLUMNS "demangledName? shortName? gridX? gridY? gridZ? blockX? blockY? blockZ? "
                 "registersPerThread? staticSharedMemory? dynamicSharedMemory? "
                 "localMemoryPerThread? graphNodeId? graphId?",
     take_kernel},
    {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE", GPU_COLUMNS "graphId?", take_graph},
    {"CUPTI_ACTIVITY_KIND_MEMCPY", GPU_COLUMNS "bytes? copyKind? srcKind? dstKind?", take_copy},
    {"CUPTI_ACTIVITY_KIND_MEMSET", GPU_COLUMNS "bytes?", take_fill},
    {"CUPTI_ACTIVITY_KIND_CUDA_EVENT", "globalPid? eventId? correlationId? deviceId? streamId?",
     take_event},
    {"CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", GPU_COLUMNS "syncType? eventId?", take_sync},
    {"CUPTI_ACTIVITY_KIND_RUNTIME", "start end globalTid? correlationId? nameId", take_call},
    {"NVTX_PAYLOAD_SCHEMA_ENTRIES", "domainId? schemaId? idx? name? type? offset?", take_field},
    {"NVTX_EVENTS",
     "start end eventType globalTid? domainId? text? textId? uint64Value? int64Value? "
     "doubleValue? uint32Value? int32Value? floatValue? jsonText? jsonTextId? binaryData?",
     take_marker},
    {"CUDA_GPU_MEMORY_USAGE_EVENTS",
     "start? globalPid? deviceId? address? bytes? memKind? memoryOperationType? correlationId?",
     take_memory},
};

static rp_error *read_nsys(rp_read_job *job)
{
    RP_AUTO(nsys_deinit) nsys n = {0};
    job->capture->has_bounds = true;
    RP_TRY(rp_database_open(&n.base, job, job->input->files.at));
    RP_TRY(rp_database_read(&n.base, readers, RP_COUNT(readers), "", &n));
    name_domains(&n);
    if (n.whole_graphs)
        rp_warn(&job->capture->warnings, "whole_graphs",
                "%zu graph launch%s timed as a whole, and each counts as one kernel; nsys records "
                "the kernels inside with --cuda-graph-trace=node",
                n.whole_graphs, n.whole_graphs == 1 ? " is" : "es are");
    return NULL;
}

const rp_importer rp_importer_nsys = {
    .name = "nsys",
    .table_prefixes = {"StringIds", "CUPTI_ACTIVITY_KIND_"},
    .read = read_nsys,
};
