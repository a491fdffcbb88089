/*
 * The results.json of rocprof 1, which its tblextr.py writes as a Chrome trace. An event's `pid` is
 * a section of the picture, such as "COPY", and its `tid` a lane there. The true process, thread
 * and times are among its arguments. No event has a correlation id, so a call's row serves as one.
 */
#include "import/timeline/trace_events.h"

#include "import/timeline/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
enum {
    PHASE, NAME, SECTION, LANE, START_US, DURATION_US, FLOW, ARGS,
    LABEL, BEGIN, END, PID, TID, DEVICE, GPU, STREAM, QUEUE, ARGUMENTS,
    GRID, WORKGROUP, LDS, SCRATCH, VGPRS, OLD_VGPRS, ACCUM_VGPRS, SGPRS,
};

#define TOP(key) RP_JSON_FIELD(RP_JSON_TOP, key, TEXT)
#define ARG(key) RP_JSON_FIELD(ARGS, key, TEXT)
static const rp_json_field fields[] = {
    TOP("ph"), TOP("name"), TOP("pid"), TOP("tid"), TOP("ts"), TOP("dur"), TOP("id"),
    RP_JSON_FIELD(RP_JSON_TOP, "args", OBJECT),
    ARG("name"), ARG("BeginNs"), ARG("EndNs"), ARG("pid"), ARG("tid"), ARG("dev-id"), ARG("gpu-id"),
    ARG("stream-id"), ARG("queue-id"), ARG("args"),
    ARG("grd"), ARG("wgr"), ARG("lds"), ARG("scr"), ARG("arch_vgpr"), ARG("vgpr"),
    ARG("accum_vgpr"), ARG("sgpr"),
};
/* clang-format on */

enum { BARRIERS = RP_ALL_TRACKS }; /* A section that is no track. */

/* A call that gives the GPU work. Arrows find it by its place in the picture. */
typedef struct {
    int64_t section, lane, start_us, end_us;
    int64_t grid[3], workgroup[3], shared_bytes, bytes;
    uint32_t row;
} launch;

/* A kernel or a copy. */
typedef struct {
    rp_track track;
    uint32_t row;
} work;

typedef struct {
    rp_capture *capture;
    rp_json json;
    rp_json_record event;
    rp_lookup sections; /* From a section to its track. */
    rp_lookup works;    /* By section and lane together, and start in microseconds. */
    RP_VEC(launch) launches;
    RP_VEC(launch) copies, copy_calls; /* With the stream as their section, and thread as lane. */
    size_t sorted_launches;
    int64_t arrow;        /* The id of the arrow that began last, */
    size_t arrow_launch;  /* and the launch that it began in, plus one. */
    bool has_hsa_kernels; /* The kernels so far are from --hsa-trace or --stats. */
    size_t unknown_events;
} reader;

static void reader_deinit(reader *r)
{
    rp_json_deinit(&r->json);
    rp_json_record_deinit(&r->event);
    rp_lookup_deinit(&r->sections);
    rp_lookup_deinit(&r->works);
    free(r->launches.at);
    free(r->copies.at);
    free(r->copy_calls.at);
}

static int64_t number(const reader *r, int field)
{
    return rp_json_digits(&r->event, field, 0);
}

static int64_t either(const reader *r, int first, int second)
{
    return number(r, number(r, first) == RP_UNKNOWN ? second : first);
}

static const char *text(reader *r, int field)
{
    const char *whole = rp_buf_text(&r->event.texts[field]);
    r->capture->failed |= r->event.texts[field].failed;
    return whole;
}

static void take_section(reader *r)
{
    static const struct {
        const char *prefix;
        int64_t track;
    } labels[] = {{"Markers", RP_RANGES},
                  {"CPU", RP_CALLS},
                  {"COPY", RP_COPIES},
                  {"GPU Barriers", BARRIERS},
                  {"GPU", RP_DISPATCHES}};
    for (size_t i = 0; i < RP_COUNT(labels); i++)
        if (rp_starts_with(text(r, LABEL), labels[i].prefix)) {
            rp_lookup_set(&r->sections, r->capture, 1, number(r, SECTION), &labels[i].track,
                          sizeof(int64_t));
            return;
        }
}

/* The number after `key`, in arguments that read "( kernel(k) gridDimX(256) stream(1))". */
static int64_t argument(const char *arguments, const char *key)
{
    const char *at = arguments ? strstr(arguments, key) : NULL;
    int64_t value;
    at = at ? at + strlen(key) : "";
    return rp_parse_i64((rp_str){at, strspn(at, "0123456789")}, &value) ? value : RP_UNKNOWN;
}

/* One axis of a size that is three arguments, or one that reads "numBlocks({z(1) y(4) x(16})". */
static int64_t axis_of(const char *arguments, const char *const keys[3], int axis)
{
    char key[32], member[] = {(char)('x' + axis), '(', '\0'};
    const char *triple = strstr(arguments, keys[0]);
    int64_t size = triple && triple[strlen(keys[0])] != '}' ? argument(triple, member) : RP_UNKNOWN;
    for (int i = 1; i < 3 && size == RP_UNKNOWN; i++) {
        snprintf(key, sizeof key, " %s%c(", keys[i], 'X' + axis);
        size = argument(arguments, key);
    }
    return size;
}

static launch place_in_picture(const reader *r)
{
    launch l = {number(r, SECTION), number(r, LANE), number(r, START_US), .row = RP_NONE};
    if (__builtin_add_overflow(l.start_us, number(r, DURATION_US), &l.end_us))
        l.end_us = RP_UNKNOWN;
    return l;
}

static void note_launch(reader *r)
{
    static const char *const words[] = {"Launch", "Memcpy", "Memset", "hsa_dispatch", "async_copy"};
    static const char *const grids[] = {" numBlocks({", "gridDim", "globalWorkSize"};
    static const char *const workgroups[] = {" dimBlocks({", "blockDim", "localWorkSize"};
    const char *name = text(r, NAME), *arguments = text(r, ARGUMENTS);
    bool gives_work = false;
    for (size_t i = 0; i < RP_COUNT(words); i++)
        gives_work |= strstr(name, words[i]) != NULL;
    if (!gives_work)
        return;
    launch l = place_in_picture(r);
    for (int axis = 0; axis < 3; axis++) {
        l.workgroup[axis] = axis_of(arguments, workgroups, axis);
        l.grid[axis] =
            rp_known_product(axis_of(arguments, grids, axis),
                             rp_launch_counts_threads(rp_str_of(name)) ? 1 : l.workgroup[axis]);
    }
    l.shared_bytes = argument(arguments, " sharedMemBytes(");
    l.bytes = argument(arguments, " sizeBytes(");
    l.row = (uint32_t)r->capture->tracks[RP_CALLS].count;
    r->capture->failed |= !rp_vec_push(&r->launches, l);
    int64_t stream = argument(arguments, " stream(");
    l.section = stream == RP_UNKNOWN ? 0 : stream;
    if (rp_starts_with(name, "hipMemcpy") || rp_starts_with(name, "hipMemset"))
        r->capture->failed |= !rp_vec_push(&r->copy_calls, l);
}

static uint32_t shape_of(const reader *r)
{
    rp_shape shape = rp_capture_kernel(r->capture, rp_json_text(&r->event, NAME), (rp_str){0});
    for (int axis = 0; axis < 3 && number(r, GRID) != RP_UNKNOWN; axis++) {
        shape.grid[axis] = axis ? 1 : number(r, GRID);
        shape.workgroup[axis] = axis ? 1 : number(r, WORKGROUP);
    }
    shape.registers = either(r, VGPRS, OLD_VGPRS);
    shape.accum_registers = number(r, ACCUM_VGPRS);
    shape.scalar_registers = number(r, SGPRS);
    shape.shared_bytes = number(r, LDS);
    shape.local_bytes = number(r, SCRATCH);
    return rp_capture_shape(r->capture, &shape);
}

static int64_t lane_key(const reader *r)
{
    return (int64_t)((uint64_t)number(r, SECTION) << 40 ^ (uint64_t)number(r, LANE));
}

static void take_work(reader *r, rp_track track, rp_new_span span)
{
    rp_capture *t = r->capture;
    rp_str name = rp_json_text(&r->event, NAME);
    if (track == RP_DISPATCHES) {
        bool is_from_hsa = number(r, GPU) != RP_UNKNOWN;
        if (r->has_hsa_kernels && !is_from_hsa) { /* HIP's records repeat those, with streams. */
            t->tracks[track].count = 0;
            rp_lookup_deinit(&r->works);
        }
        r->has_hsa_kernels = is_from_hsa;
        span.what = shape_of(r);
    } else {
        launch copy = {number(r, STREAM), number(r, TID), number(r, START_US),
                       .row = (uint32_t)t->tracks[track].count};
        t->failed |= !rp_vec_push(&r->copies, copy);
        span.what = rp_capture_route(t, rp_copy_kind_in(name), NULL, NULL);
    }
    span.place = rp_capture_stream(t, number(r, PID), number(r, PID), either(r, DEVICE, GPU),
                                   either(r, STREAM, QUEUE));
    rp_lookup_set(&r->works, t, lane_key(r), number(r, START_US),
                  &(work){track, (uint32_t)t->tracks[track].count}, sizeof(work));
    rp_capture_add(t, track, span);
}

static void take_slice(reader *r)
{
    rp_capture *t = r->capture;
    rp_str name = rp_json_text(&r->event, NAME);
    int64_t track = rp_lookup_number(&r->sections, 1, number(r, SECTION), RP_UNKNOWN);
    rp_new_span span = {number(r, BEGIN), number(r, END), RP_UNKNOWN, .correlation = RP_UNKNOWN};
    r->unknown_events += track == RP_UNKNOWN;
    if (track == RP_COPIES || (track == RP_DISPATCHES && !rp_str_is(name, "<barrier packet>")))
        take_work(r, (rp_track)track, span);
    if (track != RP_CALLS && track != RP_RANGES)
        return;
    span.what = rp_capture_name(t, name);
    span.place = rp_capture_thread(t, number(r, PID), number(r, PID), number(r, TID));
    if (track == RP_CALLS) {
        span.correlation = (int64_t)t->tracks[RP_CALLS].count + 1;
        note_launch(r);
    } else {
        span.number = rp_default_domain(t);
    }
    rp_capture_add(t, (rp_track)track, span);
}

static int by_place(const void *left, const void *right, void *unused)
{
    const launch *a = left, *b = right;
    (void)unused;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    return (a->start_us > b->start_us) - (a->start_us < b->start_us);
}

/* The launch that lies under the start of `place`, or NULL. All calls come before any arrow. */
static launch *launch_at(reader *r, launch place)
{
    if (!r->sorted_launches) {
        r->sorted_launches = r->launches.count;
        rp_sort(r->launches.at, r->launches.count, sizeof(launch), by_place, NULL);
    }
    size_t low = 0;
    for (size_t high = r->sorted_launches; low < high;) {
        size_t middle = (low + high) / 2;
        if (by_place(&r->launches.at[middle], &place, NULL) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    launch *l = low ? &r->launches.at[low - 1] : NULL;
    return l && l->section == place.section && l->lane == place.lane && place.start_us <= l->end_us
               ? l
               : NULL;
}

/* Only the call tells a copy's size, or the grid of a kernel that HIP recorded. */
static void link_work(rp_capture *t, const launch *l, work w)
{
    rp_span *span = &t->tracks[w.track].at[w.row];
    span->correlation = (int64_t)l->row + 1;
    if (w.track == RP_COPIES) {
        rp_capture_set_number(t, RP_COPIES, w.row, l->bytes);
        return;
    }
    rp_shape shape = *rp_span_shape(t, span);
    if (shape.grid[0] != RP_UNKNOWN)
        return;
    memcpy(shape.grid, l->grid, sizeof shape.grid);
    memcpy(shape.workgroup, l->workgroup, sizeof shape.workgroup);
    shape.shared_bytes = l->shared_bytes;
    span->what = rp_capture_shape(t, &shape);
}

/* An arrow is two events in a row: one within a call, and one at the start of its work. */
static void take_arrow(reader *r, bool begins)
{
    if (begins) {
        const launch *l = launch_at(r, place_in_picture(r));
        r->arrow = number(r, FLOW);
        r->arrow_launch = l ? (size_t)(l - r->launches.at) + 1 : 0;
        return;
    }
    const work *w = rp_lookup_get(&r->works, lane_key(r), number(r, START_US));
    if (w && r->arrow_launch && r->arrow == number(r, FLOW))
        link_work(r->capture, &r->launches.at[r->arrow_launch - 1], *w);
}

/* How many from `first` on have the section and the lane of `like`. */
static size_t count_alike(const launch *all, size_t count, size_t first, const launch *like)
{
    size_t end = first;
    while (end < count && all[end].section == like->section && all[end].lane == like->lane)
        end++;
    return end - first;
}

/*
 * With --sys-trace, copies have no arrows, and the GPU's clock can be milliseconds off the host's.
 * But a stream runs a thread's copies in the order of their calls, which pairs them if none is
 * lost.
 */
static void link_copies_by_order(reader *r)
{
    rp_capture *t = r->capture;
    const launch *calls = r->copy_calls.at, *copies = r->copies.at;
    rp_sort(r->copy_calls.at, r->copy_calls.count, sizeof(launch), by_place, NULL);
    rp_sort(r->copies.at, r->copies.count, sizeof(launch), by_place, NULL);
    for (size_t copy = 0, call = 0, count; copy < r->copies.count; copy += count) {
        launch first = {copies[copy].section, copies[copy].lane, .start_us = INT64_MIN};
        while (call < r->copy_calls.count && by_place(&calls[call], &first, NULL) < 0)
            call++;
        count = count_alike(copies, r->copies.count, copy, &first);
        if (count_alike(calls, r->copy_calls.count, call, &first) != count)
            continue;
        for (size_t i = 0; i < count; i++)
            if (t->tracks[RP_COPIES].at[copies[copy + i].row].correlation == RP_UNKNOWN)
                link_work(t, &calls[call + i], (work){RP_COPIES, copies[copy + i].row});
    }
}

static void read_events(reader *r)
{
    for (bool in = rp_json_enter(&r->json, '[');
         in && !r->capture->failed && rp_json_next_record(&r->json, &r->event);) {
        rp_str phase = rp_json_text(&r->event, PHASE);
        if (rp_str_is(phase, "M"))
            take_section(r);
        else if (rp_str_is(phase, "X"))
            take_slice(r);
        else if (rp_str_is(phase, "s") || rp_str_is(phase, "t"))
            take_arrow(r, *phase.at == 's');
    }
}

/* `otherData` is what rocminfo printed, without spaces, as in "Agent3.ChipID": "29857(0x74a1)". */
static void read_agents(reader *r)
{
    enum { ARCH = RP_TOPOLOGY_FACTS, NODE, TYPE, KEYS };
    static const char *const keys[KEYS] = {[RP_CU_COUNT] = "ComputeUnit",
                                           [RP_SIMD_PER_CU] = "SIMDsperCU",
                                           [RP_WAVES_PER_CU] = "MaxWavesPerCU",
                                           [RP_WAVE_SIZE] = "WavefrontSize",
                                           [RP_CLOCK_MHZ] = "MaxClockFreq.(MHz)",
                                           [RP_PCI_ID] = "ChipID",
                                           [ARCH] = "Name",
                                           [NODE] = "Node",
                                           [TYPE] = "DeviceType"};
    rp_capture *t = r->capture;
    RP_AUTO(rp_lookup_deinit) rp_lookup values = {0};
    RP_AUTO(rp_vec_deinit) RP_VEC(int64_t) gpus = {0};
    RP_EACH_KEY (key, &r->json) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)rp_min(key.size, sizeof name), key.at);
        const char *dot = strchr(name, '.');
        int64_t agent = argument(name, "Agent");
        rp_str value = rp_json_scalar(&r->json);
        const char *hex = value.size ? memchr(value.at, '(', value.size) : NULL;
        value.size = hex ? (size_t)(hex - value.at) : value.size;
        for (int i = 0; dot && i < KEYS; i++)
            if (keys[i] && rp_equal(dot + 1, keys[i])) {
                rp_lookup_set_text(&values, t, i, agent, value);
                t->failed |= i == TYPE && rp_str_is(value, "GPU") && !rp_vec_push(&gpus, agent);
            }
    }
    RP_EACH (agent, &gpus) {
        int64_t id;
        rp_device *device = rp_parse_i64(rp_lookup_text(&values, NODE, *agent), &id)
                                ? rp_capture_device(t, id)
                                : NULL;
        if (!device)
            continue;
        device->arch = rp_capture_name(t, rp_lookup_text(&values, ARCH, *agent));
        for (int fact = 0; fact < RP_TOPOLOGY_FACTS; fact++)
            rp_note_topology(device, (size_t)fact, rp_lookup_text(&values, fact, *agent));
    }
}

static rp_error *read_rocprof1_json(rp_read_job *job)
{
    const char *path = job->input->files.at->path;
    rp_capture *t = job->capture;
    RP_AUTO(reader_deinit) reader r = {t, .event = {fields, .count = RP_COUNT(fields)}};
    RP_TRY(rp_json_open(&r.json, path));
    rp_source_watch(r.json.source, &job->watch);
    RP_EACH_KEY (key, &r.json) {
        if (rp_str_is(key, "traceEvents"))
            read_events(&r);
        else if (rp_str_is(key, "otherData"))
            read_agents(&r);
        else
            rp_json_skip(&r.json);
        RP_NEED(!t->failed);
    }
    link_copies_by_order(&r);
    if (r.unknown_events)
        rp_warn(&t->warnings, "unread_events",
                "%s: %zu event%s left out, of a process that rocprof 1 does not write", path,
                r.unknown_events, r.unknown_events == 1 ? " is" : "s are");
    return rp_json_file_finish(&r.json, path, t, 0);
}

/* It names this section whatever was traced, among its first four. */
static bool is_copy_section(const char *process)
{
    return rp_equal(process, "COPY");
}

static rp_error *sniff_rocprof1_json(const rp_file *file, bool *ours)
{
    return rp_trace_events_sniff(file, is_copy_section, ours);
}

const rp_importer rp_importer_rocprof1_json = {
    .name = "rocprof1-json",
    .sniff = sniff_rocprof1_json,
    .read = read_rocprof1_json,
};
