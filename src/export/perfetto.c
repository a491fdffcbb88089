/* A timeline's records as Perfetto's slices. A lane has no overlaps, so each is a track. */
#include "export/viewers.h"

#include "base/group.h"
#include "export/packets.h"
#include "workspace/loaded.h"

#include <stdlib.h>

enum { DISPATCH_ID, BYTES, KERNEL, GRID, WORKGROUP, FROM, TO, DOMAIN, KEYS };
enum { MOST_TEXTS = 3 };

/* The interned texts that all records of one launch shape, copy route or name share. */
typedef struct {
    bool is_known;
    uint64_t name, texts[MOST_TEXTS];
} text_ids;

typedef struct {
    rp_packets *packets;
    const rp_capture *capture;
    const rp_lanes *lanes;
    int64_t origin_ns; /* 0, unless times are negative, which Perfetto's cannot be. */
    uint64_t keys[KEYS], categories[RP_TRACKS];
    text_ids *ids[RP_TRACKS];
    rp_groups launched; /* By call: rows of the dispatches, and then of the copies. */
    rp_buf text;
} writer;

static void writer_deinit(writer *w)
{
    for (size_t i = 0; i < RP_TRACKS; i++)
        free(w->ids[i]);
    rp_groups_deinit(&w->launched);
    rp_buf_deinit(&w->text);
}

/* Perfetto drops a flow that ends before it starts, as it does where the clocks are skewed. */
static bool has_flow(const rp_capture *t, const rp_span *span)
{
    const rp_span *call = rp_span_call(t, span);
    return call && call->start_ns != RP_UNKNOWN && span->start_ns >= call->start_ns;
}

static rp_error *prepare(writer *w)
{
    static const char *const keys[] = {"dispatch_id", "bytes", "kernel", "grid",
                                       "workgroup",   "from",  "to",     "domain"};
    static const char *const categories[RP_TRACKS] = {"kernel", "copy", NULL, "call", "range"};
    const rp_capture *t = w->capture;
    const rp_intern *sets[RP_TRACKS] = {&t->shapes, &t->routes, NULL, &t->names, &t->names};
    size_t count = 0;
    RP_AUTO(rp_free_at)
    uint32_t *calls = rp_indexes_new(t->tracks[RP_DISPATCHES].count + t->tracks[RP_COPIES].count);
    RP_NEED(calls);
    for (rp_track track = RP_DISPATCHES; track <= RP_COPIES; track++)
        RP_EACH (span, &t->tracks[track])
            calls[count++] = has_flow(t, span) ? span->call : RP_NONE;
    RP_NEED(rp_groups_init(&w->launched, calls, count, t->tracks[RP_CALLS].count));
    for (size_t i = 0; i < KEYS; i++)
        w->keys[i] = rp_packets_text(w->packets, RP_KEY_TEXT, keys[i]);
    for (rp_track track = 0; track < RP_TRACKS; track++) {
        w->categories[track] = rp_packets_text(w->packets, RP_CATEGORY_TEXT, categories[track]);
        RP_NEED(!sets[track] ||
                (w->ids[track] = rp_array_new(rp_intern_count(sets[track]), sizeof(text_ids))));
    }
    return NULL;
}

static uint64_t value_of(const writer *w, const char *text)
{
    return rp_packets_text(w->packets, RP_VALUE_OF_KEY, text);
}

static uint64_t value_of_sizes(writer *w, const int64_t *sizes)
{
    w->text.size = 0;
    rp_buf_printf(&w->text, "%lld x %lld x %lld", (long long)sizes[0], (long long)sizes[1],
                  (long long)sizes[2]);
    return rp_known_volume(sizes) == RP_UNKNOWN ? 0 : value_of(w, rp_buf_text(&w->text));
}

static const text_ids *text_ids_of(writer *w, rp_track track, const rp_span *span)
{
    static const text_ids nameless = {0};
    const rp_capture *t = w->capture;
    if (span->what == RP_NONE)
        return &nameless;
    text_ids *found = &w->ids[track][span->what];
    const char *name = NULL;
    if (found->is_known)
        return found;
    if (track == RP_DISPATCHES) {
        const rp_shape *shape = rp_span_shape(t, span);
        name = rp_intern_text(&w->lanes->labels, shape->family);
        found->texts[0] = value_of(w, rp_intern_text(&t->kernels, shape->kernel));
        found->texts[1] = value_of_sizes(w, shape->grid);
        found->texts[2] = value_of_sizes(w, shape->workgroup);
    } else if (track == RP_COPIES) {
        const rp_route *route = rp_span_route(t, span);
        name = route->kind == RP_COPY_OTHER ? "copy" : rp_copy_kind_names[route->kind];
        found->texts[0] = value_of(w, rp_capture_text(t, route->from));
        found->texts[1] = value_of(w, rp_capture_text(t, route->to));
    } else {
        name = rp_capture_text(t, span->what);
    }
    found->name = rp_packets_text(w->packets, RP_NAME_TEXT, name);
    found->is_known = true;
    return found;
}

static rp_error *put_span(writer *w, uint64_t on, rp_track track, size_t row)
{
    const rp_capture *t = w->capture;
    rp_packets *p = w->packets;
    const rp_span *span = &t->tracks[track].at[row];
    const text_ids *words = text_ids_of(w, track, span);
    int64_t recorded = rp_span_number(t, track, span);
    bool has_domain = track == RP_RANGES && recorded != RP_UNKNOWN;
    uint64_t domain = has_domain ? value_of(w, rp_capture_text(t, recorded)) : 0;
    rp_packets_open_slice(p, on, (uint64_t)(span->start_ns - w->origin_ns), w->categories[track],
                          words->name);
    rp_packets_add_text(p, w->keys[DOMAIN], domain);
    if (track <= RP_COPIES) {
        size_t number = track == RP_COPIES ? t->tracks[RP_DISPATCHES].count + row : row;
        rp_packets_add_number(p, w->keys[track == RP_COPIES ? BYTES : DISPATCH_ID], recorded);
        for (size_t i = 0; i < MOST_TEXTS; i++)
            rp_packets_add_text(p, w->keys[(track == RP_COPIES ? FROM : KERNEL) + i],
                                words->texts[i]);
        if (has_flow(t, span))
            rp_packets_add_flow(p, number + 1, true);
    }
    for (size_t i = 0; track == RP_CALLS && i < rp_group_size(&w->launched, row); i++)
        rp_packets_add_flow(p, (uint64_t)rp_group_items(&w->launched, row)[i] + 1, false);
    rp_packets_close(p);
    rp_packets_end_slice(p, on, (uint64_t)(span->end_ns - w->origin_ns));
    return rp_packets_flush(p, false);
}

static void put_known(rp_buf *text, const char *before, int64_t number)
{
    if (number != RP_UNKNOWN)
        rp_buf_printf(text, "%s%lld", before, (long long)number);
}

static uint64_t track_of(writer *w, rp_track track, uint32_t place, uint64_t variant)
{
    static const char *const kinds[RP_TRACKS] = {"Kernels", "Copies", NULL, "Calls", "Ranges"};
    const rp_location *at = rp_intern_key(&w->capture->places, place);
    bool is_host = track >= RP_CALLS;
    rp_buf *text = &w->text;
    text->size = 0;
    rp_buf_put(text, is_host ? "Process" : "GPU");
    put_known(text, " ", is_host ? at->process : at->device);
    uint64_t group = rp_packets_track(w->packets, 0, rp_buf_text(text), 0);
    text->size = 0;
    rp_buf_put(text, kinds[track]);
    put_known(text, is_host ? ", thread " : ", stream ", is_host ? at->thread : at->stream);
    put_known(text, ", process ", is_host ? RP_UNKNOWN : at->process);
    return rp_packets_track(w->packets, group, rp_buf_text(text), (uint64_t)place << 32 | variant);
}

/* A record that overlaps too many others to have a lane gets a track to itself. */
static rp_error *put_track(writer *w, rp_track track, size_t *untimed)
{
    const rp_spans *spans = &w->capture->tracks[track];
    RP_AUTO(rp_free_at) bool *is_put = rp_array_new(spans->count, sizeof *is_put);
    RP_NEED(is_put);
    RP_EACH (lane, &w->lanes->list) {
        uint64_t on = lane->track == track ? track_of(w, track, lane->place, lane->depth) : 0;
        for (size_t i = 0; on && i < lane->count; i++) {
            RP_TRY(put_span(w, on, track, lane->rows[i]));
            is_put[lane->rows[i]] = true;
        }
    }
    for (size_t row = 0; row < spans->count; row++)
        if (spans->at[row].start_ns == RP_UNKNOWN)
            ++*untimed;
        else if (!is_put[row])
            RP_TRY(put_span(w, track_of(w, track, spans->at[row].place, RP_DEEPEST_LANE + row),
                            track, row));
    return NULL;
}

/* Calls are first, so that a flow starts before it ends where both have one time. */
static rp_error *put_spans(writer *w, rp_warnings *warnings)
{
    static const rp_track order[] = {RP_RANGES, RP_CALLS, RP_DISPATCHES, RP_COPIES};
    size_t untimed = 0;
    RP_TRY(prepare(w));
    RP_EACH (lane, &w->lanes->list) /* Tracks show in the order in which they are named. */
        if (lane->track < RP_TRACKS)
            track_of(w, lane->track, lane->place, lane->depth);
    for (size_t i = 0; i < RP_COUNT(order); i++)
        RP_TRY(put_track(w, order[i], &untimed));
    if (untimed)
        rp_warn(warnings, "left_out", "the export lacks %zu record%s with no start time", untimed,
                rp_plural(untimed));
    RP_NEED(!w->text.failed);
    return NULL;
}

static rp_error *put_part(rp_packets *packets, const rp_input *part,
                          const rp_import_request *request, uint64_t start, rp_warnings *warnings)
{
    RP_AUTO(rp_capture_deinit) rp_capture capture = {0};
    rp_error *error = rp_input_read(part, request, &capture);
    if (error && error->kind <= RP_ERROR_CUT_OFF)
        rp_warn_damage(warnings, "unreadable_file", "%s. The export lacks it", error->message);
    if (error)
        return rp_error_forgive(error);
    rp_warnings_append(warnings, &capture.warnings);
    return rp_packets_of_waves(packets, &capture.code, basename(part->path), start, warnings);
}

rp_error *rp_export_perfetto(const rp_workspace *workspace, const rp_inquiry *inquiry,
                             rp_sink *sink, rp_warnings *warnings)
{
    RP_AUTO(rp_capture_deinit) rp_capture capture = {0};
    RP_AUTO(rp_lanes_deinit) rp_lanes lanes = {0};
    RP_AUTO(rp_packets_deinit) rp_packets packets = {sink, .cancel_check = inquiry->cancel_check};
    RP_AUTO(writer_deinit) writer w = {&packets, &capture, .lanes = &lanes};
    const rp_input *input = &workspace->input;
    static const rp_intern none;
    rp_import_request request = {.counters = &none,
                                 .across_devices = inquiry->across_devices,
                                 .threads = rp_thread_count(inquiry->options.threads),
                                 .progress = inquiry->progress,
                                 .skips_sources = true,
                                 .skips_sample_times = true};
    if (input->obstacle)
        return rp_bad_input("%s: %s", input->path, input->obstacle);
    RP_TRY(workspace->loaded ? NULL : rp_input_read(input, &request, &capture));
    w.capture = workspace->loaded ? &workspace->loaded->capture : &capture;
    if (workspace->loaded && workspace->loaded->lanes.list.count)
        w.lanes = &workspace->loaded->lanes;
    else
        RP_TRY(rp_lanes_init(&lanes, w.capture, &inquiry->options));
    if (rp_capture_has(w.capture, RP_HAS_MERGED_PASSES))
        rp_warn(warnings, "counter_timing",
                "a counter run executes kernels one by one, so the gaps between them are the "
                "profiler's; `ridgepoint trace` records a true timeline");
    rp_warnings_append(warnings, &input->warnings);
    rp_warnings_append(warnings, &w.capture->warnings);
    int64_t start_ns = w.lanes->list.count ? w.capture->start_ns : 0;
    w.origin_ns = start_ns < 0 ? start_ns : 0;
    uint64_t start = (uint64_t)(start_ns - w.origin_ns);
    rp_packets_start(&packets);
    RP_TRY(put_spans(&w, warnings));
    RP_TRY(rp_packets_of_series(&packets, w.capture, w.origin_ns, start, warnings));
    RP_TRY(rp_packets_of_waves(&packets, &w.capture->code, NULL, start, warnings));
    for (size_t i = input->parts_read; i < input->parts.count; i++)
        RP_TRY(put_part(&packets, &input->parts.at[i], &request, start, warnings));
    RP_TRY(rp_packets_flush(&packets, true));
    return packets.events
               ? NULL
               : rp_bad_input("%s has nothing with a time to show in Perfetto; --to html "
                              "gives its report",
                              input->path);
}
