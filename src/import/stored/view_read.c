/* ROCprofGUI's model of a capture: its dispatches, calls and counters, read row by row. */
#include "import/stored/capture_file.h"

#include "base/number.h"
#include "import/loom.h"
#include "import/timeline/json_file.h"

#include <stdlib.h>

static void reader_deinit(rp_view_reader *r)
{
    rp_intern_deinit(&r->agents);
    rp_intern_deinit(&r->queues);
    rp_map_deinit(&r->dispatch_rows);
    free(r->rows.at);
    rp_buf_deinit(&r->csv);
    rp_buf_deinit(&r->digits);
    json_decref(r->head);
    rp_arena_deinit(&r->arena);
}

static bool find_key(rp_json *json, const char *key)
{
    return rp_json_enter(json, '{') && rp_json_seek(json, key);
}

static rp_error *take_rows(rp_view_reader *r, rp_json *json, rp_row_taker *take)
{
    RP_EACH_ITEM (json) {
        RP_AUTO(json_decrefp) json_t *row = NULL;
        RP_TRY(rp_json_take(json, NULL, &row));
        RP_TRY(json->error ? NULL : take(r, row));
        RP_NEED(!r->job->capture->failed && !r->job->capture->code.failed && !r->digits.failed);
    }
    return rp_json_fault(json);
}

rp_error *rp_view_each(rp_view_reader *r, const char *key, rp_row_taker *take)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    RP_TRY(rp_json_open(&json, r->archive->manifest));
    RP_TRY(rp_watch_advance(&r->job->watch, 0));
    return find_key(&json, "capture") && find_key(&json, key)
               ? rp_error_wrap(take_rows(r, &json, take), "%s", key)
               : rp_json_fault(&json);
}

rp_error *rp_view_each_chunked(rp_view_reader *r, const char *key, rp_row_taker *take)
{
    RP_EACH_JSON (chunk, json_object_get(r->archive->root, key)) {
        RP_AUTO(rp_json_deinit) rp_json json = {0};
        const char *path;
        RP_TRY(rp_capture_member(r->archive, json_string_value(chunk.value), &r->arena, &path));
        RP_TRY(rp_json_open(&json, path));
        RP_TRY(rp_error_wrap(take_rows(r, &json, take), "%s", json_string_value(chunk.value)));
    }
    return NULL;
}

int64_t rp_view_time(const rp_view_reader *r, json_t *time)
{
    int64_t value = rp_json_as_integer(time);
    return value == RP_UNKNOWN || __builtin_add_overflow(value, r->origin, &value) ? RP_UNKNOWN
                                                                                   : value;
}

/* Takes the numbers in a text such as "64 × 1 × 1", and says how many it has. */
static size_t numbers_in(const char *text, int64_t *numbers, size_t most)
{
    size_t count = 0;
    for (size_t size; *(text += strcspn(text, "0123456789")); text += size, count++) {
        size = strspn(text, "0123456789");
        if (count < most && !rp_parse_i64((rp_str){text, size}, &numbers[count]))
            numbers[count] = RP_UNKNOWN;
    }
    return count;
}

/* "Agent 2" is 2. Names with several numbers are numbered from 1000, in the order they come. */
static int64_t place_named(rp_capture *t, rp_intern *names, rp_str name)
{
    enum { FIRST_OF_OURS = 1000 };
    int64_t number = RP_UNKNOWN;
    if (numbers_in(name.at, &number, 1) < 2)
        return number;
    uint32_t place = rp_intern_add(names, name.at, name.size);
    t->failed |= place == RP_NONE;
    return FIRST_OF_OURS + (int64_t)place;
}

static rp_new_span span_of(const rp_view_reader *r, json_t *row)
{
    return (rp_new_span){r->in_ns ? rp_view_time(r, json_object_get(row, "start")) : RP_UNKNOWN,
                         r->in_ns ? rp_view_time(r, json_object_get(row, "end")) : RP_UNKNOWN,
                         .number = RP_UNKNOWN};
}

static rp_error *add_dispatch(rp_view_reader *r, json_t *row)
{
    rp_capture *t = r->job->capture;
    rp_shape shape = rp_capture_kernel(t, rp_json_get_str(row, "kernel"), (rp_str){0});
    rp_new_span span = span_of(r, row);
    rp_str id = rp_json_get_str(row, "id");
    numbers_in(rp_json_get_str(row, "grid").at, shape.grid, 3);
    numbers_in(rp_json_get_str(row, "workgroup").at, shape.workgroup, 3);
    shape.registers = rp_json_get_count(row, "vgpr");
    shape.scalar_registers = rp_json_get_count(row, "sgpr");
    shape.shared_bytes = rp_json_get_count(row, "lds");
    shape.local_bytes = rp_json_get_count(row, "scratch");
    span.number = rp_json_get_count(row, "id");
    span.what = rp_capture_shape(t, &shape);
    span.place = rp_capture_stream(t, 0, RP_UNKNOWN,
                                   place_named(t, &r->agents, rp_json_get_str(row, "agent")),
                                   place_named(t, &r->queues, rp_json_get_str(row, "queue")));
    RP_NEED(rp_map_add(&r->dispatch_rows, id, (uint32_t)t->tracks[RP_DISPATCHES].count));
    rp_capture_add(t, RP_DISPATCHES, span);
    return NULL;
}

/* NULL for an id that no dispatch has. */
static rp_span *dispatch_named(rp_view_reader *r, json_t *id)
{
    const uint32_t *row =
        id ? rp_map_find(&r->dispatch_rows, rp_str_of(rp_json_as_text(id, &r->digits))) : NULL;
    return row ? &r->job->capture->tracks[RP_DISPATCHES].at[*row] : NULL;
}

static rp_error *add_call(rp_view_reader *r, json_t *row)
{
    rp_capture *t = r->job->capture;
    rp_new_span span = span_of(r, row);
    rp_str name = rp_json_get_str(row, "name");
    span.correlation = (int64_t)t->tracks[RP_CALLS].count + 1;
    span.what = rp_capture_name(t, name.size ? name : rp_str_of("(unnamed)"));
    span.place =
        rp_capture_thread(t, 0, rp_json_get_count(row, "pid"), rp_json_get_count(row, "tid"));
    rp_capture_add(t, RP_CALLS, span);
    RP_EACH_JSON (id, json_object_get(row, "operations")) {
        rp_span *dispatch = dispatch_named(r, id.value);
        if (dispatch)
            dispatch->correlation = span.correlation;
    }
    return NULL;
}

/* A value that several dispatches share is of none of them. */
static rp_error *add_counter(rp_view_reader *r, json_t *row)
{
    rp_capture *t = r->job->capture;
    json_t *ids = json_object_get(row, "dispatches");
    const rp_span *dispatch = dispatch_named(r, json_array_get(ids, 0));
    if (dispatch && json_array_size(ids) == 1)
        rp_capture_count(t, dispatch - t->tracks[RP_DISPATCHES].at,
                         rp_capture_name(t, rp_json_get_str(row, "name")),
                         rp_json_as_number(json_object_get(row, "value")));
    return NULL;
}

static rp_error *add_series(rp_view_reader *r, json_t *row)
{
    rp_capture *t = r->job->capture;
    uint32_t name = rp_capture_name(t, rp_json_get_str(row, "name"));
    uint32_t origin = rp_capture_origin(t, RP_UNKNOWN, RP_UNKNOWN, rp_json_get_str(row, "scope"));
    t->series_clock = r->in_ns ? NULL : r->in_cycles ? "cycles" : "ticks";
    RP_EACH_JSON (point, json_object_get(row, "points"))
        if (json_array_size(point.value) && name != RP_NONE)
            rp_capture_add_point(t,
                                 (rp_reading){rp_view_time(r, json_array_get(point.value, 0)),
                                              rp_json_as_number(json_array_get(point.value, 1)),
                                              name},
                                 origin);
    return NULL;
}

static rp_error *add_compile_report(rp_view_reader *r, json_t *row)
{
    return rp_loom_add_archived(r->job->capture, row);
}

static rp_error *read_head(rp_view_reader *r)
{
    static const char *const lists[] = {"waves",         "intervals",
                                        "instructions",  "counters",
                                        "eventCounters", "hostCalls",
                                        "dispatches",    "compileReports",
                                        "decoderEvents", "monitorIntervals",
                                        "otherSimd",     "markers",
                                        "codeObjects",   NULL};
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    rp_capture *t = r->job->capture;
    RP_TRY(rp_json_open(&json, r->archive->manifest));
    if (find_key(&json, "capture"))
        RP_TRY(rp_json_take(&json, lists, &r->head));
    RP_TRY(rp_json_fault(&json));
    const char *unit = rp_json_get_text(r->head, "unit");
    if (!unit)
        return rp_bad_input("its manifest has no capture with a unit of time");
    r->in_ns = rp_equal(unit, "ns");
    r->in_cycles = rp_equal(unit, "cycles");
    if (!rp_parse_i64(rp_json_get_str(r->head, "origin"), &r->origin))
        r->origin = 0;
    RP_NEED(rp_facts_set(&t->facts, rp_str_of("recorded_as"), rp_json_get_str(r->head, "format")) &&
            rp_facts_set(&t->facts, rp_str_of("architecture"),
                         rp_json_get_str(r->head, "architecture")));
    RP_EACH_JSON (warning, json_object_get(r->head, "warnings"))
        rp_warn(&t->warnings, "archived_warning", "%s says: %s", r->archive->path,
                rp_json_as_text(warning.value, &r->digits));
    return NULL;
}

static rp_error *read_view(rp_view_reader *r)
{
    rp_capture *t = r->job->capture;
    RP_TRY(read_head(r));
    RP_TRY(rp_view_each(r, "dispatches", add_dispatch));
    RP_TRY(rp_view_each(r, "hostCalls", add_call));
    RP_TRY(rp_view_each(r, "eventCounters", add_counter));
    RP_TRY(rp_view_each(r, "counters", add_series));
    RP_TRY(rp_view_each(r, "compileReports", add_compile_report));
    if (!r->in_ns && r->dispatch_rows.count)
        rp_warn(&t->warnings, "no_frequency",
                "%s: it is timed in %s, not in ns, so its dispatches have no times",
                r->archive->path, rp_json_get_text(r->head, "unit"));
    return rp_view_read_code(r);
}

rp_error *rp_view_read(rp_read_job *job)
{
    RP_AUTO(reader_deinit) rp_view_reader r = {job, .archive = job->input->state};
    return rp_error_advise(read_view(&r), r.archive->path, "export it again");
}
