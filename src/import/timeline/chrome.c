/* PyTorch's and rocmProfileData's Chrome trace JSON. Times are microseconds, read from the digits.
 */
#include "import/timeline/json_file.h"

#include "base/number.h"
#include "import/timeline/owners.h"
#include "import/timeline/pytorch_devices.h"
#include "import/timeline/vocabulary.h"

#include <stdlib.h>

/* clang-format off */
enum {
    PHASE, CATEGORY, NAME, PID, TID, START, DURATION, ARGS,
    DEVICE, STREAM, CORRELATION, GRID, BLOCK, BYTES, REGISTERS, SHARED, DESCRIPTION, NODE,
    FLOW, BINDING, SEQUENCE, EVENT_CALL,
    MEMORY_BYTES, ADDRESS, ALLOCATED, RESERVED, MEMORY_DEVICE, DEVICE_TYPE,
};
/* clang-format on */

static const rp_json_field event_fields[] = {
    RP_JSON_FIELD(RP_JSON_TOP, "ph", TEXT),
    RP_JSON_FIELD(RP_JSON_TOP, "cat", TEXT),
    RP_JSON_FIELD(RP_JSON_TOP, "name", TEXT),
    RP_JSON_FIELD(RP_JSON_TOP, "pid", INTEGER),
    RP_JSON_FIELD(RP_JSON_TOP, "tid", INTEGER),
    RP_JSON_FIELD(RP_JSON_TOP, "ts", THOUSANDTHS),
    RP_JSON_FIELD(RP_JSON_TOP, "dur", THOUSANDTHS),
    RP_JSON_FIELD(RP_JSON_TOP, "args", MEMBERS),
    RP_JSON_FIELD(ARGS, "device", INTEGER),
    RP_JSON_FIELD(ARGS, "stream", INTEGER),
    RP_JSON_FIELD(ARGS, "correlation", ID),
    RP_JSON_FIELD(ARGS, "grid", TRIPLE),
    RP_JSON_FIELD(ARGS, "block", TRIPLE),
    RP_JSON_FIELD(ARGS, "bytes", INTEGER),
    RP_JSON_FIELD(ARGS, "registers per thread", INTEGER),
    RP_JSON_FIELD(ARGS, "shared memory", INTEGER),
    RP_JSON_FIELD(ARGS, "desc", TEXT),
    RP_JSON_FIELD(ARGS, "graph node id", INTEGER),
    RP_JSON_FIELD(RP_JSON_TOP, "id", TEXT),
    RP_JSON_FIELD(RP_JSON_TOP, "bp", TEXT),
    RP_JSON_FIELD(ARGS, "Sequence number", ID),
    RP_JSON_FIELD(ARGS, "wait_on_cuda_event_record_corr_id", ID),
    RP_JSON_FIELD(ARGS, "Bytes", INTEGER),
    RP_JSON_FIELD(ARGS, "Addr", ID),
    RP_JSON_FIELD(ARGS, "Total Allocated", ID),
    RP_JSON_FIELD(ARGS, "Total Reserved", ID),
    RP_JSON_FIELD(ARGS, "Device Id", INTEGER),
    RP_JSON_FIELD(ARGS, "Device Type", INTEGER),
    /* These number the event, or repeat its name or its times. */
    RP_JSON_FIELD(ARGS, "External id", IGNORED),
    RP_JSON_FIELD(ARGS, "external id", IGNORED),
    RP_JSON_FIELD(ARGS, "external ts", IGNORED),
    RP_JSON_FIELD(ARGS, "Ev Idx", IGNORED),
    RP_JSON_FIELD(ARGS, "Record function id", IGNORED),
    RP_JSON_FIELD(ARGS, "Python id", IGNORED),
    RP_JSON_FIELD(ARGS, "Python parent id", IGNORED),
    RP_JSON_FIELD(ARGS, "Python module id", IGNORED),
    RP_JSON_FIELD(ARGS, "cbid", IGNORED),
    RP_JSON_FIELD(ARGS, "cid", IGNORED),
    RP_JSON_FIELD(ARGS, "queued", IGNORED),
    RP_JSON_FIELD(ARGS, "memory bandwidth (GB/s)", IGNORED),
    RP_JSON_FIELD(ARGS, "BeginNs", IGNORED),
    RP_JSON_FIELD(ARGS, "EndNs", IGNORED),
    RP_JSON_FIELD(ARGS, "DurationNs", IGNORED),
};

/* What ROCm 6.2 records on the call alone. */
typedef struct {
    int64_t grid[3], block[3], shared_bytes;
    bool in_threads;
} launch;

/* A begin event. `outer` is the one that was open on its thread before it. */
typedef struct {
    rp_track track;
    uint32_t row;
    int64_t outer;
} begun;

/*
 * Python functions, flows and memory events must not sway which process a kernel is given to, so
 * their places have one of these scopes until all is read. The second may turn out to be a stream.
 */
enum { SOME_THREAD = -2, THREAD_OR_STREAM = -3 };

typedef struct {
    rp_capture *capture;
    rp_json json;
    rp_json_record record;
    const rp_json_record *event; /* The one that is being taken. */
    size_t threads, events;
    rp_lookup launches; /* By scope and correlation id. */
    rp_processes processes;
    int64_t base_ns;
    int64_t pid, tid; /* Of the latest call or range, which mostly repeat. */
    uint32_t thread, domain;
    bool has_amd_gpus;
    rp_intern arg_texts; /* Recent arguments as written, so that each is parsed once. */
    rp_u32s set_of_text;
    rp_intern flows;
    RP_VEC(begun) begins;
    rp_lookup open_begin; /* By pid and tid: the innermost of `begins` that has not ended. */
    rp_buf text;
    size_t unpaired;
} chrome;

static void chrome_deinit(chrome *c)
{
    rp_json_deinit(&c->json);
    rp_json_record_deinit(&c->record);
    rp_lookup_deinit(&c->launches);
    rp_processes_deinit(&c->processes);
    rp_intern_deinit(&c->arg_texts);
    free(c->set_of_text.at);
    rp_intern_deinit(&c->flows);
    free(c->begins.at);
    rp_lookup_deinit(&c->open_begin);
    rp_buf_deinit(&c->text);
}

/* An export of a .rpd has no categories. */
static rp_track track_without_category(const rp_json_record *event)
{
    rp_str description = rp_json_text(event, DESCRIPTION), name = rp_json_text(event, NAME);
    if (rp_str_is(description, "KernelExecution"))
        return RP_DISPATCHES;
    if (name.size > 4 && (!memcmp(name.at, "hip", 3) || !memcmp(name.at, "cuda", 4)))
        return RP_CALLS;
    return rp_copy_kind_in(description) == RP_COPY_OTHER ? RP_RANGES : RP_COPIES;
}

/* RP_ALL_TRACKS for an event that is not kept. */
static rp_track track_of(const rp_json_record *event)
{
    static const struct {
        const char *category;
        rp_track track;
    } tracks[] = {{"python_function", RP_FUNCTIONS},
                  {"cpu_op", RP_RANGES},
                  {"cuda_runtime", RP_CALLS},
                  {"kernel", RP_DISPATCHES},
                  {"user_annotation", RP_RANGES},
                  {"cuda_driver", RP_CALLS},
                  {"gpu_memcpy", RP_COPIES},
                  {"gpu_memset", RP_COPIES},
                  {"Kernel", RP_DISPATCHES},
                  {"Runtime", RP_CALLS},
                  {"Operator", RP_RANGES},
                  {"Memcpy", RP_COPIES},
                  {"Memset", RP_COPIES},
                  {"gpu_user_annotation", RP_GPU_RANGES},
                  {"cuda_sync", RP_TORCH_SYNCS}};
    rp_str category = rp_json_text(event, CATEGORY);
    for (size_t i = 0; i < RP_COUNT(tracks); i++)
        if (category.size && *category.at == *tracks[i].category &&
            rp_str_is(category, tracks[i].category))
            return tracks[i].track;
    return category.size ? RP_ALL_TRACKS : track_without_category(event);
}

static int64_t either(const rp_json_record *event, int first, int second)
{
    return rp_json_number(event, rp_json_number(event, first) == RP_UNKNOWN ? second : first);
}

static uint32_t shape_of(const chrome *c)
{
    const rp_json_record *event = c->event;
    rp_shape shape = rp_capture_kernel(c->capture, rp_json_text(event, NAME), (rp_str){0});
    memcpy(shape.grid, event->numbers[GRID], sizeof shape.grid);
    memcpy(shape.workgroup, event->numbers[BLOCK], sizeof shape.workgroup);
    shape.registers = rp_json_number(event, REGISTERS);
    shape.shared_bytes = rp_json_number(event, SHARED);
    shape.node = rp_json_number(event, NODE) > 0 ? rp_json_number(event, NODE) : RP_UNKNOWN;
    return rp_capture_shape(c->capture, &shape);
}

/* "Memcpy HtoD (Pageable -> Device)". ROCm writes "Host", which does not tell pageable from pinned.
 */
static uint32_t route_of(const chrome *c)
{
    static const char *const kinds[] = {"pageable", "pinned", "device", "managed", "array"};
    rp_str name = rp_json_text(c->event, NAME), category = rp_json_text(c->event, CATEGORY);
    const char *arrow = memmem(name.at, name.size, "->", 2), *from = NULL, *to = NULL;
    const char *open = arrow ? memchr(name.at, '(', (size_t)(arrow - name.at)) : NULL;
    for (size_t i = 0; open && i < RP_COUNT(kinds); i++) {
        if (rp_str_like((rp_str){open, (size_t)(arrow - open)}, kinds[i]))
            from = kinds[i];
        if (rp_str_like((rp_str){arrow, (size_t)(name.at + name.size - arrow)}, kinds[i]))
            to = kinds[i];
    }
    return rp_capture_route(c->capture,
                            rp_copy_kind_in(category) == RP_FILL ? RP_FILL : rp_copy_kind_in(name),
                            from, to);
}

static void note_call(chrome *c)
{
    const rp_json_record *event = c->event;
    launch l = {.shared_bytes = rp_json_number(event, SHARED),
                .in_threads = rp_launch_counts_threads(rp_json_text(event, NAME))};
    memcpy(l.grid, event->numbers[GRID], sizeof l.grid);
    memcpy(l.block, event->numbers[BLOCK], sizeof l.block);
    if (l.in_threads || l.grid[0] != RP_UNKNOWN)
        rp_lookup_set(&c->launches, c->capture, c->processes.scope,
                      rp_json_number(event, CORRELATION), &l, sizeof l);
}

static uint32_t thread_of(chrome *c, int64_t pid, int64_t tid)
{
    if (c->thread != RP_NONE && pid == c->pid && tid == c->tid)
        return c->thread;
    int64_t scope = rp_processes_enter(&c->processes, c->capture, pid);
    c->thread = rp_capture_thread(c->capture, scope, c->pid = pid, c->tid = tid);
    return c->thread;
}

static uint32_t unsettled_place(const chrome *c, int64_t scope)
{
    return rp_capture_thread(c->capture, scope, rp_json_number(c->event, PID),
                             rp_json_number(c->event, TID));
}

static uint32_t args_of(chrome *c)
{
    enum { MOST_TEXT = 1 << 20 };
    rp_capture *t = c->capture;
    rp_str members = rp_json_text(c->event, ARGS);
    if (!members.size)
        return RP_NONE;
    if (c->arg_texts.arena.total > rp_max(MOST_TEXT, 4 * c->events)) {
        rp_intern_deinit(&c->arg_texts);
        c->set_of_text.count = 0;
    }
    uint32_t number = rp_intern_add(&c->arg_texts, members.at, members.size);
    if (number < c->set_of_text.count)
        return c->set_of_text.at[number];
    c->text.size = 0;
    rp_buf_char(&c->text, '{');
    rp_buf_add(&c->text, members.at + 1, members.size - 1);
    rp_buf_char(&c->text, '}');
    rp_args_add_json(&t->args, rp_buf_str(&c->text));
    uint32_t set = rp_args_close(&t->args);
    t->failed |= number == RP_NONE || c->text.failed || !rp_vec_push(&c->set_of_text, set);
    return set;
}

static void add_slice(chrome *c, rp_track track, int64_t duration_ns)
{
    const rp_json_record *event = c->event;
    rp_capture *t = c->capture;
    rp_str name = rp_json_text(event, NAME);
    rp_new_span span = {rp_json_number(event, START), RP_UNKNOWN, RP_UNKNOWN,
                        .correlation = rp_json_number(event, CORRELATION)};
    if (duration_ns < 0 || __builtin_add_overflow(span.start_ns, duration_ns, &span.end_ns))
        span.end_ns = RP_UNKNOWN;
    span.what = track == RP_DISPATCHES  ? shape_of(c)
                : track == RP_COPIES    ? route_of(c)
                : track == RP_FUNCTIONS ? rp_capture_function(t, name)
                                        : rp_capture_name(t, name);
    int64_t stream = either(event, STREAM, TID);
    if (track == RP_TORCH_SYNCS) {
        stream = stream < 0 || stream == UINT32_MAX ? RP_UNKNOWN : stream;
        span.number = rp_json_number(event, EVENT_CALL);
    }
    if (track == RP_FUNCTIONS)
        span.place = unsettled_place(c, SOME_THREAD);
    else if (track == RP_CALLS || track == RP_RANGES)
        span.place = thread_of(c, rp_json_number(event, PID), rp_json_number(event, TID));
    else
        span.place = rp_capture_stream(t, c->processes.scope, RP_UNKNOWN,
                                       either(event, DEVICE, PID), stream);
    if (track == RP_CALLS)
        note_call(c);
    if (track == RP_COPIES)
        span.number = rp_json_number(event, BYTES);
    if (track == RP_RANGES)
        span.number = c->domain;
    uint64_t sequence = (uint64_t)rp_json_number(event, SEQUENCE);
    if (rp_str_is(rp_json_text(event, CATEGORY), "cpu_op") ||
        rp_str_is(rp_json_text(event, CATEGORY), "Operator"))
        rp_sparse_set(t, &t->operators, t->tracks[track].count,
                      sequence < RP_NO_SEQUENCE ? (uint32_t)sequence : RP_NO_SEQUENCE);
    rp_capture_add(t, track, span);
    rp_capture_set_args(t, track, args_of(c));
}

/* A slice whose end never comes loses its times, like any other whose end is missing. */
static void take_begin_or_end(chrome *c, bool begins)
{
    rp_capture *t = c->capture;
    int64_t pid = rp_json_number(c->event, PID), tid = rp_json_number(c->event, TID);
    if (!rp_lookup_get(&c->open_begin, pid, tid))
        rp_lookup_set(&c->open_begin, t, pid, tid, &(int64_t){-1}, sizeof(int64_t));
    int64_t *open = (int64_t *)rp_lookup_get(&c->open_begin, pid, tid);
    c->unpaired += open && *open < 0 && !begins;
    if (!open || (*open < 0 && !begins))
        return;
    begun b = begins ? (begun){track_of(c->event), .outer = *open} : c->begins.at[*open];
    if (begins && b.track != RP_ALL_TRACKS) {
        b.row = (uint32_t)t->tracks[b.track].count;
        add_slice(c, b.track, 0);
    }
    *open = begins ? (int64_t)c->begins.count : b.outer;
    t->failed |= begins && !rp_vec_push(&c->begins, b);
    if (t->failed || b.track == RP_ALL_TRACKS)
        return;
    rp_span *span = &t->tracks[b.track].at[b.row];
    int64_t end_ns = begins ? RP_UNKNOWN : rp_json_number(c->event, START);
    span->end_ns = span->start_ns == RP_UNKNOWN || end_ns > INT64_MAX / 2 ? RP_UNKNOWN : end_ns;
    uint32_t more = begins ? RP_NONE : args_of(c);
    if (more == RP_NONE)
        return;
    rp_args_add_set(&t->args, rp_sparse_get(&t->arg_sets[b.track], b.row));
    rp_args_add_set(&t->args, more);
    rp_sparse_set(t, &t->arg_sets[b.track], b.row, rp_args_close(&t->args));
}

static int64_t instant_time(const chrome *c)
{
    int64_t time_ns = rp_json_number(c->event, START);
    return time_ns < -INT64_MAX / 2 || time_ns > INT64_MAX / 2 ? RP_UNKNOWN : time_ns;
}

static void add_instant(const chrome *c, rp_instant_role role, uint32_t number, uint32_t place)
{
    rp_instant instant = {instant_time(c), place, RP_NONE, number, role};
    c->capture->failed |=
        instant.time_ns != RP_UNKNOWN && !rp_vec_push(&c->capture->instants, instant);
}

/*
 * PyTorch's flows from calls to the GPU only repeat the correlation ids. Its other flows stay
 * within a process, and their ids collide where traces were merged.
 */
static void take_flow(chrome *c, rp_instant_role role)
{
    rp_str category = rp_json_text(c->event, CATEGORY), id = rp_json_text(c->event, FLOW);
    if (rp_str_is(category, "ac2g") || rp_str_is(category, "async_gpu") || !id.size)
        return;
    bool is_autograd = rp_str_is(category, "fwdbwd") || rp_str_is(category, "forward_backward");
    c->text.size = 0;
    rp_buf_printf(&c->text, "%lld %.*s %.*s",
                  is_autograd ? (long long)rp_json_number(c->event, PID) : 0, RP_SHOW(category),
                  RP_SHOW(id));
    uint32_t flow = rp_intern_add_text(&c->flows, rp_buf_text(&c->text));
    c->capture->failed |= c->text.failed || flow == RP_NONE;
    add_instant(c, role, flow, unsettled_place(c, is_autograd ? SOME_THREAD : THREAD_OR_STREAM));
}

static void take_memory(const chrome *c)
{
    const rp_json_record *event = c->event;
    rp_capture *t = c->capture;
    bool is_host = !rp_json_number(event, DEVICE_TYPE) || rp_json_number(event, MEMORY_DEVICE) < 0;
    rp_memory_event memory = {instant_time(c),
                              rp_json_number(event, MEMORY_BYTES),
                              rp_json_number(event, ADDRESS),
                              rp_json_number(event, ALLOCATED),
                              rp_json_number(event, RESERVED),
                              is_host ? RP_UNKNOWN : rp_json_number(event, MEMORY_DEVICE),
                              .by = {.place = unsettled_place(c, SOME_THREAD)}};
    add_instant(c, RP_MEMORY_EVENT, (uint32_t)t->memory.count, memory.by.place);
    t->failed |= !rp_vec_push(&t->memory, memory);
}

static bool take_event(void *context, const rp_json_record *event)
{
    chrome *c = context;
    c->event = event;
    c->events++;
    rp_str text = rp_json_text(event, PHASE);
    int phase = text.size == 1 ? *text.at : 0;
    rp_track track = phase == 'X' ? track_of(event) : RP_ALL_TRACKS;
    if (track != RP_ALL_TRACKS)
        add_slice(c, track, rp_json_number(event, DURATION));
    else if (phase == 'B' || phase == 'E')
        take_begin_or_end(c, phase == 'B');
    else if (phase == 's' || phase == 't')
        take_flow(c, phase == 's' ? RP_FLOW_START : RP_FLOW_STEP);
    else if (phase == 'f')
        take_flow(c, rp_json_text(event, BINDING).size ? RP_FLOW_END : RP_FLOW_END_BEFORE);
    else if (phase == 'i' && rp_str_is(rp_json_text(event, NAME), "[memory]"))
        take_memory(c);
    return !c->capture->failed;
}

static void read_events(chrome *c)
{
    rp_json_each_record(&c->json, &c->record, c->threads, take_event, c);
}

/* Which rank of which job wrote the trace. */
static void read_job(chrome *c)
{
    static const rp_json_field fields[] = {RP_JSON_FIELD(RP_JSON_TOP, "rank", TEXT),
                                           RP_JSON_FIELD(RP_JSON_TOP, "world_size", TEXT)};
    RP_AUTO(rp_json_record_deinit) rp_json_record job = {fields, .count = RP_COUNT(fields)};
    if (rp_json_read(&c->json, &job))
        for (int i = 0; i < (int)RP_COUNT(fields); i++)
            rp_note_fact(c->capture, fields[i].key, rp_json_text(&job, i));
}

/*
 * A kernel's call may come after it, so its grid is in the file's unit until all are read.
 * `settled` keeps what each shape becomes where the call adds nothing.
 */
static void settle_shape(const chrome *c, rp_span *dispatch, uint32_t *settled)
{
    const launch *l = dispatch->correlation == RP_UNKNOWN
                          ? NULL
                          : rp_lookup_get(&c->launches, rp_span_place(c->capture, dispatch)->scope,
                                          dispatch->correlation);
    uint32_t unshared = RP_NONE, *known = l ? &unshared : &settled[dispatch->what];
    if (*known != RP_NONE) {
        dispatch->what = *known;
        return;
    }
    rp_shape shape = *rp_span_shape(c->capture, dispatch);
    if (l && shape.grid[0] == RP_UNKNOWN) {
        memcpy(shape.grid, l->grid, sizeof shape.grid);
        memcpy(shape.workgroup, l->block, sizeof shape.workgroup);
        shape.shared_bytes = l->shared_bytes;
    }
    for (int i = 0; i < 3; i++)
        shape.grid[i] =
            rp_known_product(shape.grid[i], l && l->in_threads ? 1 : shape.workgroup[i]);
    dispatch->what = *known = rp_capture_shape(c->capture, &shape);
}

/* Moves what has an unsettled place to its thread or stream, and instants to the trace's clock. */
static rp_error *settle_places(const chrome *c)
{
    rp_capture *t = c->capture;
    size_t count = rp_intern_count(&t->places);
    RP_AUTO(rp_lookup_deinit) rp_lookup streams = {0};
    RP_AUTO(rp_free_at) uint32_t *settled = rp_indexes_new(count);
    RP_NEED(settled);
    for (uint32_t i = 0; i < count;
         i++) { /* A stream that has its process comes later, and wins. */
        const rp_location *at = rp_intern_key(&t->places, i);
        if (at->device != RP_UNKNOWN)
            rp_lookup_set(&streams, t, at->device, at->stream, &i, sizeof i);
    }
    for (size_t i = 0; i < count; i++) {
        const rp_location *at = rp_intern_key(&t->places, i);
        const uint32_t *stream =
            at->scope == THREAD_OR_STREAM ? rp_lookup_get(&streams, at->process, at->thread) : NULL;
        int64_t scope = rp_lookup_number(&c->processes.scopes, 1, at->process, RP_UNKNOWN);
        if (at->scope == SOME_THREAD || at->scope == THREAD_OR_STREAM)
            settled[i] = stream ? *stream : rp_capture_thread(t, scope, at->process, at->thread);
    }
    RP_EACH (function, &t->tracks[RP_FUNCTIONS])
        function->place = settled[function->place];
    RP_EACH (instant, &t->instants) {
        instant->place = settled[instant->place];
        instant->time_ns += c->base_ns;
    }
    RP_EACH (event, &t->memory) {
        event->by.place = settled[event->by.place];
        event->time_ns += event->time_ns == RP_UNKNOWN ? 0 : c->base_ns;
    }
    RP_NEED(!t->failed);
    return NULL;
}

static void add_wait(rp_capture *t, const rp_span *sync, size_t row)
{
    const rp_location *at = rp_span_place(t, sync);
    rp_value stream =
        rp_args_find(&t->args, rp_sparse_get(&t->arg_sets[RP_TORCH_SYNCS], row), "wait_on_stream");
    rp_wait wait = {sync->start_ns,
                    {{sync->correlation}, sync->place},
                    .event = {{rp_span_number(t, RP_TORCH_SYNCS, sync)}, RP_NONE}};
    if (stream.kind == RP_VALUE_INTEGER && stream.integer >= 0)
        wait.event.place = rp_capture_stream(t, at->scope, at->process, at->device, stream.integer);
    t->failed |= !rp_vec_push(&t->waits, wait);
}

static rp_error *settle(const chrome *c)
{
    rp_capture *t = c->capture;
    RP_NEED(!t->failed);
    RP_TRY(rp_assign_owners(&c->processes, t));
    RP_TRY(c->has_amd_gpus ? rp_renumber_rocm_devices(t) : NULL);
    RP_TRY(settle_places(c));
    t->zero_ns = c->base_ns;
    RP_AUTO(rp_free_at) uint32_t *settled = rp_indexes_new(rp_intern_count(&t->shapes));
    RP_NEED(settled);
    RP_EACH (dispatch, &t->tracks[RP_DISPATCHES])
        settle_shape(c, dispatch, settled);
    if (c->base_ns || c->begins.count) /* It also checks the ends that end events set. */
        rp_capture_shift(t, c->base_ns);
    RP_EACH (sync, &t->tracks[RP_TORCH_SYNCS])
        add_wait(t, sync, (size_t)(sync - t->tracks[RP_TORCH_SYNCS].at));
    return NULL;
}

static rp_error *read_chrome(rp_read_job *job)
{
    const rp_file *file = job->input->files.at;
    rp_capture *capture = job->capture;
    RP_AUTO(chrome_deinit)
    chrome c = {capture, .record = {event_fields, .count = RP_COUNT(event_fields)},
                .threads = rp_thread_count(job->request->threads), .thread = RP_NONE,
                .domain = rp_default_domain(capture)};
    RP_TRY(rp_json_open(&c.json, file->path));
    rp_source_watch(c.json.source, &job->watch);
    if (rp_json_peek(&c.json) == '[')
        read_events(&c);
    else if (rp_json_enter(&c.json, '{'))
        for (rp_str key; !capture->failed && rp_json_key(&c.json, &key);) {
            if (rp_str_is(key, "traceEvents"))
                read_events(&c);
            else if (rp_str_is(key, "deviceProperties"))
                c.has_amd_gpus = rp_read_pytorch_devices(&c.json, capture);
            else if (rp_str_is(key, "distributedInfo"))
                read_job(&c);
            else if (rp_str_is(key, "baseTimeNanoseconds"))
                rp_parse_scaled(rp_json_scalar(&c.json), 0, &c.base_ns);
            else
                rp_json_skip(&c.json);
        }
    if (c.base_ns < 0 || c.base_ns > INT64_MAX / 2)
        return rp_bad_input("%s: baseTimeNanoseconds is no time since 1970; remove it", file->path);
    if (c.unpaired)
        rp_warn(&capture->warnings, "unread_events",
                "%s: %zu end event%s (ph E) with no begin, and left out", file->path, c.unpaired,
                rp_plural(c.unpaired));
    RP_TRY(settle(&c));
    return rp_json_file_finish(&c.json, file->path, capture, 0);
}

static rp_error *sniff_chrome(const rp_file *file, bool *ours)
{
    enum { FIRST_EVENTS = 4 };
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    char first;
    RP_TRY(rp_json_file_start(file, &json, &first));
    *ours = first == '{' && rp_json_file_has_key(&json, "traceEvents");
    if (first == '[' && rp_json_enter(&json, '['))
        for (int i = 0; !*ours && i < FIRST_EVENTS && rp_json_item(&json); i++)
            *ours = rp_json_file_has_key(&json, "ph");
    return rp_json_file_trouble(file, &json);
}

const rp_importer rp_importer_chrome = {
    .name = "chrome-trace",
    .sniff = sniff_chrome,
    .read = read_chrome,
};
