#include "capture/capture.h"

#include "capture/repair.h"

#include <stdlib.h>

/* Epoch time fits until 2116, and the difference of any two times fits an int64_t. */
static const int64_t latest_ns = INT64_MAX / 2;

const char *const rp_copy_kind_names[RP_COPY_OTHER + 1] = {"h2d", "d2h",  "d2d", "p2p",
                                                           "h2h", "fill", NULL};

const rp_shape rp_no_shape = {{RP_UNKNOWN, RP_UNKNOWN, RP_UNKNOWN},
                              {RP_UNKNOWN, RP_UNKNOWN, RP_UNKNOWN},
                              RP_UNKNOWN,
                              RP_UNKNOWN,
                              RP_UNKNOWN,
                              RP_UNKNOWN,
                              RP_UNKNOWN,
                              RP_UNKNOWN,
                              RP_NONE,
                              RP_NONE};

void rp_capture_deinit(rp_capture *capture)
{
    rp_intern *sets[] = {&capture->kernels,     &capture->families,  &capture->names,
                         &capture->places,      &capture->shapes,    &capture->routes,
                         &capture->origins,     &capture->functions, &capture->recorded_names,
                         &capture->marked.paths};
    for (size_t i = 0; i < RP_COUNT(sets); i++)
        rp_intern_deinit(sets[i]);
    for (size_t i = 0; i < RP_ALL_TRACKS; i++) {
        free(capture->tracks[i].at);
        free(capture->numbers[i].at);
        free(capture->arg_sets[i].at);
    }
    rp_args_deinit(&capture->args);
    free(capture->operators.at);
    free(capture->edges.at);
    free(capture->waits.at);
    free(capture->memory.at);
    free(capture->instants.at);
    free(capture->devices.at);
    rp_counters_deinit(&capture->counters);
    rp_facts_deinit(&capture->system);
    free(capture->marked.of_dispatch);
    free(capture->ranks.at);
    free(capture->series.at);
    free(capture->instances.at);
    free(capture->point_origins.at);
    rp_code_deinit(&capture->code);
    rp_compiled_deinit(&capture->compiled);
    rp_facts_deinit(&capture->facts);
    rp_warnings_deinit(&capture->warnings);
    rp_buf_deinit(&capture->scratch);
    *capture = (rp_capture){0};
}

void rp_sparse_set(rp_capture *capture, rp_u32s *column, size_t row, uint32_t value)
{
    while (!capture->failed && value != RP_NONE && column->count <= row)
        capture->failed = !rp_vec_push(column, RP_NONE);
    if (row < column->count)
        column->at[row] = value;
}

static uint32_t number_of(rp_capture *t, rp_intern *set, const void *key, size_t size)
{
    uint32_t number = rp_intern_add(set, key, size);
    t->failed |= number == RP_NONE;
    return number;
}

static uint32_t number_of_text(rp_capture *t, rp_intern *set, rp_str text)
{
    uint32_t known = rp_intern_find(set, text.at, text.size);
    if (known != RP_NONE)
        return known;
    t->scratch.size = 0;
    rp_buf_add_utf8(&t->scratch, text);
    const char *clean = rp_buf_text(&t->scratch);
    t->failed |= t->scratch.failed;
    return number_of(t, set, clean, strlen(clean));
}

uint32_t rp_capture_name(rp_capture *capture, rp_str name)
{
    return name.size ? number_of_text(capture, &capture->names, name) : RP_NONE;
}

uint32_t rp_capture_function(rp_capture *capture, rp_str name)
{
    return number_of_text(capture, &capture->functions, name);
}

uint32_t rp_capture_thread(rp_capture *capture, int64_t scope, int64_t process, int64_t thread)
{
    rp_location place = {scope, process, thread, RP_UNKNOWN, RP_UNKNOWN};
    return number_of(capture, &capture->places, &place, sizeof place);
}

uint32_t rp_capture_stream(rp_capture *capture, int64_t scope, int64_t process, int64_t device,
                           int64_t stream)
{
    rp_location place = {scope, process, RP_UNKNOWN, device, stream};
    return number_of(capture, &capture->places, &place, sizeof place);
}

uint32_t rp_capture_route(rp_capture *capture, rp_copy_kind kind, const char *from, const char *to)
{
    rp_route route = {kind, from ? rp_capture_name(capture, rp_str_of(from)) : RP_NONE,
                      to ? rp_capture_name(capture, rp_str_of(to)) : RP_NONE};
    return number_of(capture, &capture->routes, &route, sizeof route);
}

uint32_t rp_capture_shape(rp_capture *capture, const rp_shape *shape)
{
    return number_of(capture, &capture->shapes, shape, sizeof *shape);
}

rp_shape rp_capture_kernel(rp_capture *capture, rp_str name, rp_str family)
{
    static const char *const endings[] = {" [clone .kd]", " (.kd)", ".kd"};
    rp_str recorded = name;
    for (size_t i = 0; i < RP_COUNT(endings); i++) {
        size_t size = strlen(endings[i]);
        if (name.size > size && !memcmp(name.at + name.size - size, endings[i], size))
            name.size -= size;
    }
    name = name.size ? name : family.size ? family : rp_str_of("(unnamed)");
    rp_shape shape = rp_no_shape;
    shape.kernel = number_of_text(capture, &capture->kernels, name);
    family = family.size ? family : name;
    /* Without short names the two sets are numbered alike, which saves hashing a long name twice.
     */
    rp_str twin = shape.kernel < rp_intern_count(&capture->families)
                      ? capture->families.keys.at[shape.kernel]
                      : (rp_str){"", 0};
    bool is_twin = twin.size == family.size && !memcmp(twin.at, family.at, twin.size);
    shape.family = is_twin ? shape.kernel : number_of_text(capture, &capture->families, family);
    /* Damaged names can differ as families and not as recorded. Then the families must serve. */
    if (capture->keeps_recorded_names && shape.family == rp_intern_count(&capture->recorded_names))
        capture->keeps_recorded_names =
            number_of_text(capture, &capture->recorded_names, recorded.size ? recorded : name) ==
            shape.family;
    return shape;
}

static void check_times(rp_capture *t, rp_track track, rp_span *span)
{
    if (span->start_ns < -latest_ns || span->end_ns > latest_ns || span->end_ns < span->start_ns) {
        t->bad_times +=
            track < RP_TRACKS && (span->start_ns != RP_UNKNOWN || span->end_ns != RP_UNKNOWN);
        span->start_ns = span->end_ns = RP_UNKNOWN;
    }
}

void rp_capture_set_number(rp_capture *capture, rp_track track, size_t row, int64_t number)
{
    while (!capture->failed && number != RP_UNKNOWN && capture->numbers[track].count <= row)
        capture->failed = !rp_vec_push(&capture->numbers[track], RP_UNKNOWN);
    if (row < capture->numbers[track].count)
        capture->numbers[track].at[row] = number;
}

void rp_capture_add(rp_capture *capture, rp_track track, rp_new_span span)
{
    rp_spans *spans = &capture->tracks[track];
    if (spans->count >= RP_NONE ||
        !rp_vec_push(spans, (rp_span){span.start_ns, span.end_ns, .correlation = span.correlation,
                                      span.what, span.place})) {
        capture->failed = true;
        return;
    }
    check_times(capture, track, rp_vec_last(spans));
    rp_capture_set_number(capture, track, spans->count - 1, span.number);
}

void rp_capture_shift(rp_capture *capture, int64_t by_ns)
{
    for (rp_track track = 0; track < RP_ALL_TRACKS; track++)
        RP_EACH (span, &capture->tracks[track]) {
            if (span->start_ns != RP_UNKNOWN) {
                span->start_ns += by_ns;
                span->end_ns += by_ns;
            }
            check_times(capture, track, span);
        }
}

void rp_capture_set_args(rp_capture *capture, rp_track track, uint32_t set)
{
    capture->failed |= capture->args.failed;
    rp_sparse_set(capture, &capture->arg_sets[track], capture->tracks[track].count - 1, set);
}

void rp_capture_add_lasting(rp_capture *capture, rp_track track, rp_new_span span,
                            int64_t duration_ns)
{
    bool has_times = span.start_ns >= -latest_ns && duration_ns >= 0 &&
                     !__builtin_add_overflow(span.start_ns, duration_ns, &span.end_ns) &&
                     span.end_ns <= latest_ns;
    if (!has_times)
        span.start_ns = span.end_ns = RP_UNKNOWN;
    rp_capture_add(capture, track, span);
    if (!has_times && !capture->failed)
        rp_vec_last(&capture->tracks[track])->end_ns = duration_ns;
}

void rp_capture_count(rp_capture *capture, int64_t row, uint32_t name, double value)
{
    capture->failed = capture->failed ||
                      (name != RP_NONE &&
                       !rp_counters_record(&capture->counters, (uint32_t)row, name, value, false));
}

rp_str rp_plain_range_name(const char *name)
{
    const char *id = strstr(name, ", op_id ="), *seq = strstr(name, ", seq =");
    const char *end = id && (!seq || id < seq) ? id : seq;
    return end ? (rp_str){name, (size_t)(end - name)} : rp_str_of(name);
}

uint32_t rp_capture_origin(rp_capture *capture, int64_t device, int64_t dispatch, rp_str instance)
{
    rp_point_origin origin = {device, dispatch, rp_capture_name(capture, instance)};
    return number_of(capture, &capture->origins, &origin, sizeof origin);
}

void rp_capture_add_point(rp_capture *capture, rp_reading point, uint32_t origin)
{
    rp_sparse_set(capture, &capture->point_origins, capture->series.count, origin);
    capture->failed |= !rp_vec_push(&capture->series, point);
}

rp_point_origin rp_origin_of_point(const rp_capture *capture, size_t point)
{
    if (rp_sparse_get(&capture->point_origins, point) == RP_NONE)
        return (rp_point_origin){RP_UNKNOWN, RP_UNKNOWN, RP_NONE};
    return *(const rp_point_origin *)rp_intern_key(&capture->origins,
                                                   capture->point_origins.at[point]);
}

const rp_span *rp_sampled_dispatch(const rp_capture *capture, uint32_t launch)
{
    uint32_t row = rp_sparse_get(&capture->code.launch_rows, launch);
    return row == RP_NONE ? NULL : &capture->tracks[RP_DISPATCHES].at[row];
}

int64_t rp_sampled_dispatch_id(const rp_capture *capture, uint32_t launch)
{
    const rp_span *span = rp_sampled_dispatch(capture, launch);
    if (span || launch == RP_NONE)
        return span ? rp_span_number(capture, RP_DISPATCHES, span) : RP_UNKNOWN;
    return ((const rp_launch_id *)rp_intern_key(&capture->code.launches, launch))->dispatch;
}

const rp_device *rp_capture_find_device(const rp_capture *capture, int64_t id)
{
    RP_EACH (device, &capture->devices)
        if (device->id == id)
            return device;
    return NULL;
}

rp_device *rp_capture_device(rp_capture *capture, int64_t id)
{
    const rp_device *known = rp_capture_find_device(capture, id);
    if (known)
        return capture->devices.at + (known - capture->devices.at);
    const int64_t u = RP_UNKNOWN;
    rp_device device = {id, u, u, u, u, u, u, u, .name = RP_NONE, .arch = RP_NONE};
    for (size_t i = 0; i < RP_TOPOLOGY_FACTS; i++)
        device.topology[i] = u;
    if (rp_vec_push(&capture->devices, device))
        return rp_vec_last(&capture->devices);
    capture->failed = true;
    return NULL;
}

size_t rp_capture_records(const rp_capture *capture)
{
    size_t records = capture->series.count + capture->code.samples.count;
    for (size_t i = 0; i < RP_TRACKS; i++)
        records += capture->tracks[i].count;
    return records;
}

bool rp_list_timed_rows(const rp_capture *capture, rp_track track, rp_u32s *rows)
{
    const rp_spans *spans = &capture->tracks[track];
    size_t count = 0;
    if (!rp_vec_reserve(rows, spans->count))
        return false;
    for (uint32_t row = 0; row < spans->count; row++)
        if (spans->at[row].start_ns != RP_UNKNOWN)
            rows->at[count++] = row;
    rows->count = count;
    return true;
}

int64_t rp_known_product(int64_t a, int64_t b)
{
    int64_t product;
    return a < 0 || b < 0 || __builtin_mul_overflow(a, b, &product) ? RP_UNKNOWN : product;
}

static int compare_ids(const void *a, const void *b, void *unused)
{
    (void)unused;
    return RP_ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

/* Recorded ids are kept unless one is missing or repeats, as between processes. */
static rp_error *number_dispatches(rp_capture *t)
{
    RP_AUTO(rp_free_at) int64_t *ids = NULL;
    size_t count = t->tracks[RP_DISPATCHES].count;
    bool usable = count && t->numbers[RP_DISPATCHES].count >= count;
    if (usable) {
        RP_NEED(ids = rp_array_new(count, sizeof *ids));
        memcpy(ids, t->numbers[RP_DISPATCHES].at, count * sizeof *ids);
        rp_sort(ids, count, sizeof *ids, compare_ids, NULL);
    }
    for (size_t i = 0; usable && i < count; i++)
        usable = ids[i] != (i ? ids[i - 1] : RP_UNKNOWN);
    t->counts_dispatches = count && !usable;
    return NULL;
}

static void find_bounds(rp_capture *t)
{
    if (!t->has_bounds || t->start_ns < -latest_ns || t->end_ns > latest_ns ||
        t->end_ns < t->start_ns)
        t->start_ns = t->end_ns = RP_UNKNOWN;
    for (size_t track = 0; track < RP_TRACKS; track++)
        RP_EACH (span, &t->tracks[track]) {
            if (span->start_ns == RP_UNKNOWN)
                continue;
            if (t->start_ns == RP_UNKNOWN || span->start_ns < t->start_ns)
                t->start_ns = span->start_ns;
            if (span->end_ns > t->end_ns)
                t->end_ns = span->end_ns;
        }
}

rp_error *rp_capture_finish(rp_capture *capture)
{
    RP_NEED(!capture->failed && !capture->args.failed);
    RP_TRY(rp_code_finish(&capture->code, &capture->warnings));
    if (!capture->is_merged) /* A merged dispatch that starts at 0 only lacks a start. */
        rp_forget_zero_times(capture);
    RP_TRY(rp_link_calls(capture));
    RP_TRY(rp_forget_disproved_times(capture));
    RP_TRY(rp_nest_slices(capture));
    RP_TRY(rp_link_waits(capture));
    RP_TRY(number_dispatches(capture));
    find_bounds(capture);
    for (size_t i = 0; i < rp_intern_count(&capture->places); i++) {
        const rp_location *place = rp_intern_key(&capture->places, i);
        RP_NEED(place->device == RP_UNKNOWN || rp_capture_device(capture, place->device));
    }
    rp_sort(capture->devices.at, capture->devices.count, sizeof(rp_device), compare_ids, NULL);
    if (capture->bad_times) {
        rp_warn_damage(&capture->warnings, "bad_times",
                       "%zu record%s with a start or an end that is missing, zero, out of order or "
                       "disproved by the stream's later kernels: they are kept with no time, and "
                       "left out of the report's figures",
                       capture->bad_times, rp_plural(capture->bad_times));
        rp_warnings_count_records(&capture->warnings, capture->bad_times);
    }
    RP_NEED(!capture->warnings.failed);
    return NULL;
}
