/*
 * Devices, dispatches and their counters. Each device has its own clock, and HRX forbids fitting
 * those to the host's, so each device's times count from its own first dispatch.
 */
#include "import/hrx/irpf.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t session, ordinal;
    uint64_t hz;         /* 0 if it is not stated. */
    uint64_t first_tick; /* UINT64_MAX until a dispatch has one. */
    int64_t id;
} device;

/* Items by session, id and ordinal. The first for a key stays, as metadata repeats. */
typedef RP_MAP(rp_str) lookup;

typedef struct {
    const rp_irpf *irpf;
    rp_capture *capture;
    RP_VEC(device) devices;
    lookup functions, counters;
    RP_MAP(uint32_t) events; /* Rows of the dispatches, by session, stream and event id. */
} reader;

static void reader_deinit(reader *r)
{
    free(r->devices.at);
    rp_map_deinit(&r->functions);
    rp_map_deinit(&r->counters);
    rp_map_deinit(&r->events);
}

#define KEY(...) ((rp_str){(const char *)(uint64_t[3]){__VA_ARGS__}, sizeof(uint64_t[3])})

/* Both families have an id and then an ordinal. */
static rp_error *fill(const reader *r, rp_irpf_family family, size_t id_at, lookup *into)
{
    for (rp_irpf_cursor c = {.family = family}; rp_irpf_next(r->irpf, &c);)
        RP_NEED(rp_map_add(
            into, KEY(c.chunk->session, rp_u64_at(c.item, id_at), rp_u32_at(c.item, id_at + 8)),
            c.item));
    return NULL;
}

/* A chunk that names no device is of its session's, if that has just one. */
static rp_error *find_device(reader *r, uint64_t session, uint32_t ordinal, device **found)
{
    enum { MOST_DEVICES = 1024 };
    device *own = NULL;
    size_t in_session = 0;
    bool is_taken = ordinal == RP_NONE;
    int64_t next_id = 0;
    RP_EACH (d, &r->devices) {
        if (d->session == session) {
            own = d;
            in_session++;
        }
        if (d->session == session && d->ordinal == ordinal) {
            *found = d;
            return NULL;
        }
        is_taken |= d->id == ordinal;
        next_id = d->id >= next_id ? d->id + 1 : next_id;
    }
    if (ordinal == RP_NONE && own && in_session == 1) {
        *found = own;
        return NULL;
    }
    if (r->devices.count == MOST_DEVICES)
        return rp_bad_input("%s: it names over %d devices, so it is corrupt; copy it again",
                            r->irpf->path, MOST_DEVICES);
    RP_NEED(rp_vec_push(&r->devices,
                        (device){session, ordinal, 0, UINT64_MAX, is_taken ? next_id : ordinal}));
    *found = rp_vec_last(&r->devices);
    return NULL;
}

static rp_error *read_devices(reader *r)
{
    enum { HAS_HZ = 2 };
    device *d = NULL;
    for (rp_irpf_cursor c = {.family = RP_IRPF_DEVICES}; rp_irpf_next(r->irpf, &c);) {
        size_t known = r->devices.count;
        RP_TRY(find_device(r, c.chunk->session, rp_u32_at(c.item, 8), &d));
        assert(d);
        if (r->devices.count == known)
            continue;
        d->hz = rp_u32_at(c.item, 4) & HAS_HZ && c.item.size >= 40 ? rp_u64_at(c.item, 32) : 0;
        rp_device *shown = rp_capture_device(r->capture, d->id);
        RP_NEED(shown);
        shown->name = rp_capture_name(r->capture, c.chunk->producer);
    }
    for (rp_irpf_cursor c = {.family = RP_IRPF_DISPATCHES}; rp_irpf_next(r->irpf, &c);) {
        uint64_t start = rp_u64_at(c.item, 72);
        RP_TRY(find_device(r, c.chunk->session, c.chunk->device, &d));
        assert(d);
        d->first_tick = start && start < d->first_tick ? start : d->first_tick;
    }
    return NULL;
}

/* A tick of 0 was never written. */
static int64_t time_ns(const device *d, uint64_t tick)
{
    if (!d->hz || !tick || tick < d->first_tick)
        return RP_UNKNOWN;
    __uint128_t ns = ((__uint128_t)(tick - d->first_tick) * 1000000000 + d->hz / 2) / d->hz;
    return ns > INT64_MAX ? INT64_MAX : (int64_t)ns;
}

/* Events and operations have these fields at the same places, but for the function's ordinal. */
static uint32_t shape_of(reader *r, const rp_irpf_cursor *c)
{
    char unnamed[64];
    uint64_t executable = rp_u64_at(c->item, 32);
    uint32_t ordinal = rp_u32_at(c->item, c->family == RP_IRPF_DISPATCHES ? 44 : 40);
    const rp_str *function =
        rp_map_find(&r->functions, KEY(c->chunk->session, executable, ordinal));
    rp_str name = {0};
    if (function)
        rp_slice(*function, 64, rp_u32_at(*function, 44), &name);
    if (!name.size) {
        snprintf(unnamed, sizeof unnamed, "executable %llu, function %u",
                 (unsigned long long)executable, ordinal);
        name = rp_str_of(unnamed);
    }
    rp_shape shape = rp_capture_kernel(r->capture, name, (rp_str){0});
    bool has_counts = rp_u64_at(c->item, 48) || rp_u32_at(c->item, 56);
    for (size_t i = 0; i < 3; i++) {
        uint32_t size = rp_u32_at(c->item, 60 + 4 * i);
        shape.workgroup[i] = size ? size : RP_UNKNOWN;
        if (has_counts)
            shape.grid[i] = rp_known_product(rp_u32_at(c->item, 48 + 4 * i), shape.workgroup[i]);
    }
    return rp_capture_shape(r->capture, &shape);
}

static rp_error *add_dispatch(reader *r, const rp_irpf_cursor *c)
{
    rp_capture *t = r->capture;
    const rp_irpf_chunk *chunk = c->chunk;
    device *d = NULL;
    RP_TRY(find_device(r, chunk->session, chunk->device, &d));
    assert(d);
    rp_new_span span = {RP_UNKNOWN, RP_UNKNOWN, RP_UNKNOWN, .what = shape_of(r, c)};
    span.place = rp_capture_stream(t, 0, RP_UNKNOWN, d->id,
                                   chunk->queue == RP_NONE ? RP_UNKNOWN : chunk->queue);
    if (c->family == RP_IRPF_DISPATCHES) {
        uint64_t id = rp_u64_at(c->item, 8);
        RP_NEED(rp_map_add(&r->events, KEY(chunk->session, chunk->stream, id),
                           (uint32_t)t->tracks[RP_DISPATCHES].count));
        span.start_ns = time_ns(d, rp_u64_at(c->item, 72));
        span.end_ns = time_ns(d, rp_u64_at(c->item, 80));
        span.number = id > INT64_MAX ? RP_UNKNOWN : (int64_t)id;
    }
    rp_capture_add(t, RP_DISPATCHES, span);
    RP_NEED(!t->failed);
    return NULL;
}

/* Whether any counter of the sample's set could be taken from it. */
static bool add_sample(reader *r, const rp_irpf_cursor *c, uint32_t row)
{
    bool is_used = false;
    RP_EACH (counter, &r->counters) {
        const uint64_t *key = rp_intern_key(&r->counters.keys, (size_t)(counter - r->counters.at));
        uint64_t first = rp_u32_at(*counter, 28), end = first + rp_u32_at(*counter, 32);
        rp_str name;
        double sum = 0;
        if (key[0] != c->chunk->session || key[1] != rp_u64_at(c->item, 24) || first == end ||
            end > rp_u32_at(c->item, 104))
            continue;
        for (uint64_t slot = first; slot < end; slot++)
            sum += (double)rp_u64_at(c->item, 112 + 8 * slot);
        rp_slice(*counter, 48 + (uint64_t)rp_u32_at(*counter, 36), rp_u32_at(*counter, 40), &name);
        rp_capture_count(r->capture, row, rp_capture_name(r->capture, name), sum);
        is_used = true;
    }
    return is_used;
}

static void read_samples(reader *r)
{
    enum { HAS_DISPATCH = 1 };
    size_t unused = 0;
    for (rp_irpf_cursor c = {.family = RP_IRPF_SAMPLES}; rp_irpf_next(r->irpf, &c);) {
        uint64_t stream = c.chunk->stream ? c.chunk->stream : rp_u64_at(c.item, 64);
        const uint32_t *row =
            rp_map_find(&r->events, KEY(c.chunk->session, stream, rp_u64_at(c.item, 32)));
        unused += !(rp_u32_at(c.item, 4) & HAS_DISPATCH) || !row || !add_sample(r, &c, *row);
    }
    if (unused)
        rp_warn(&r->capture->warnings, "unlinked_counters",
                "%s: %zu counter sample%s left out, for naming no recorded dispatch or counter",
                r->irpf->path, unused, rp_plural(unused));
}

static void warn_of_clocks(const reader *r)
{
    rp_warnings *warnings = &r->capture->warnings;
    size_t clocks = 0;
    RP_EACH (d, &r->devices) {
        clocks += d->hz && d->first_tick != UINT64_MAX;
        if (!d->hz && d->first_tick != UINT64_MAX)
            rp_warn(warnings, "no_frequency",
                    "%s: device %lld does not state its clock's rate, so its dispatches have no "
                    "times",
                    r->irpf->path, (long long)d->id);
    }
    if (clocks > 1)
        rp_warn(warnings, "separate_clocks",
                "%s: the clocks of its %zu devices are not aligned. Each counts from its own first "
                "dispatch, so order and overlap between devices mean nothing",
                r->irpf->path, clocks);
    if (!r->events.count)
        rp_warn(warnings, "no_dispatch_events",
                "%s: no dispatch was timed%s; record with HRX_PROFILE_MODE=dispatch", r->irpf->path,
                r->capture->tracks[RP_DISPATCHES].count
                    ? ", so these are the dispatches of its command buffers, once each"
                    : "");
}

rp_error *rp_irpf_read_dispatches(const rp_irpf *irpf, rp_capture *capture)
{
    enum { DISPATCH_OPERATION = 2 };
    RP_AUTO(reader_deinit) reader r = {irpf, .capture = capture};
    RP_TRY(fill(&r, RP_IRPF_FUNCTIONS, 8, &r.functions));
    RP_TRY(fill(&r, RP_IRPF_COUNTERS, 16, &r.counters));
    RP_TRY(read_devices(&r));
    for (rp_irpf_cursor c = {.family = RP_IRPF_DISPATCHES}; rp_irpf_next(irpf, &c);)
        RP_TRY(add_dispatch(&r, &c));
    for (rp_irpf_cursor c = {.family = RP_IRPF_OPERATIONS};
         !r.events.count && rp_irpf_next(irpf, &c);)
        RP_TRY(rp_u32_at(c.item, 4) == DISPATCH_OPERATION ? add_dispatch(&r, &c) : NULL);
    read_samples(&r);
    warn_of_clocks(&r);
    return NULL;
}
