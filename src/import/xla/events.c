#include "import/xla/events.h"

#include "base/number.h"
#include "import/timeline/vocabulary.h"

/* What follows the first `word` in `text`. Its `at` is NULL if there is none. */
static rp_str after(rp_str text, const char *word)
{
    const char *at = text.size ? memmem(text.at, text.size, word, strlen(word)) : NULL;
    return at ? (rp_str){at + strlen(word), text.size - (size_t)(at - text.at) - strlen(word)}
              : (rp_str){0};
}

/* Takes a number and the character after it off `text`. */
static int64_t take_number(rp_str *text)
{
    size_t size = 0;
    int64_t value;
    while (size < text->size && rp_is_digit(text->at[size]))
        size++;
    if (!size || !rp_parse_i64((rp_str){text->at, size}, &value))
        return RP_UNKNOWN;
    size += size < text->size;
    *text = (rp_str){text->at + size, text->size - size};
    return value;
}

static int64_t number_after(rp_str text, const char *word)
{
    rp_str rest = after(text, word);
    return take_number(&rest);
}

rp_xla_plane rp_xla_plane_named(rp_str name)
{
    int64_t device = number_after(name, "/device:GPU:");
    return (rp_xla_plane){device != RP_UNKNOWN               ? RP_XLA_GPU
                          : after(name, "/device:").at       ? RP_XLA_OTHER_DEVICE
                          : after(name, "/host:metadata").at ? RP_XLA_LEFT_OUT
                          : after(name, "/host:").at         ? RP_XLA_HOST
                                                             : RP_XLA_LEFT_OUT,
                          device, false};
}

bool rp_xla_is_stream(rp_str line_name)
{
    return after(line_name, "Stream #").at;
}

void rp_xla_events_deinit(rp_xla_events *events)
{
    rp_buf_deinit(&events->details);
    rp_buf_deinit(&events->name);
}

/* Stats that start with "_" number the event for XLA's own viewer. */
void rp_xla_add_stat(rp_xla_events *e, rp_str key, rp_slice_arg number)
{
    if (rp_str_is(key, "correlation_id")) {
        e->has_correlation = number.kind == RP_VALUE_INTEGER;
        e->correlation = number.integer;
    } else if (key.size && *key.at != '_') {
        number.key = rp_args_text(&e->capture->args, key);
        rp_args_add(&e->capture->args, number);
    }
}

void rp_xla_add_text_stat(rp_xla_events *e, rp_str key, rp_str text)
{
    rp_args *args = &e->capture->args;
    bool *kind = rp_str_is(key, "kernel_details")   ? &e->is_kernel
                 : rp_str_is(key, "memcpy_details") ? &e->is_copy
                 : rp_str_is(key, "memset_details") ? &e->is_fill
                                                    : NULL;
    int64_t integer;
    if (kind) {
        *kind = true;
        rp_buf_char(&e->details, ' ');
        rp_buf_add(&e->details, text.at, text.size);
    } else if (rp_parse_i64(text, &integer)) {
        rp_xla_add_stat(e, key, (rp_slice_arg){.kind = RP_VALUE_INTEGER, .integer = integer});
    } else if (key.size && *key.at != '_') {
        rp_args_add_text(args, rp_args_text(args, key), text);
    }
}

/*
 * The details read "regs:32 static_shared:0 dynamic_shared:0 grid:4,1,1 block:256,1,1". On ROCm,
 * releases before JAX 0.8 fill the first two from memory that was never set, and later ones have
 * "private_mem" and "group_mem" in their place.
 */
static uint32_t shape_of(rp_capture *t, rp_str name, rp_str details)
{
    enum { MOST_REGISTERS = 512 };
    rp_shape shape = rp_capture_kernel(t, name, (rp_str){0});
    rp_str grid = after(details, " grid:"), block = after(details, " block:");
    for (int axis = 0; axis < 3; axis++) {
        shape.workgroup[axis] = take_number(&block);
        shape.grid[axis] = rp_known_product(take_number(&grid), shape.workgroup[axis]);
    }
    int64_t registers = number_after(details, " regs:");
    int64_t fixed = number_after(details, " static_shared:");
    int64_t dynamic = number_after(details, " dynamic_shared:");
    shape.shared_bytes = number_after(details, " group_mem:");
    shape.local_bytes = number_after(details, " private_mem:");
    if (registers > 0 && registers <= MOST_REGISTERS) {
        shape.registers = registers;
        if (fixed >= 0 && dynamic >= 0 && fixed <= INT32_MAX && dynamic <= INT32_MAX)
            shape.shared_bytes = fixed + dynamic;
    }
    return rp_capture_shape(t, &shape);
}

static const char *memory_kind(rp_str details, const char *key)
{
    static const char *const kinds[] = {"pageable", "pinned", "device", "managed", "array"};
    rp_str rest = after(details, key);
    for (size_t i = 0; i < RP_COUNT(kinds); i++)
        if (rest.size >= strlen(kinds[i]) && !memcmp(rest.at, kinds[i], strlen(kinds[i])))
            return kinds[i];
    return NULL;
}

/* CUDA's copies have names such as "MemcpyH2D", and ROCm's such as "CopyHostToDevice". */
static uint32_t route_of(const rp_xla_events *e, rp_str name, rp_str details, int64_t device)
{
    static const char *const names[] = {[RP_H2D] = "MemcpyH2D",
                                        [RP_D2H] = "MemcpyD2H",
                                        [RP_D2D] = "MemcpyD2D",
                                        [RP_P2P] = "MemcpyP2P"};
    rp_copy_kind kind = (rp_copy_kind)rp_str_find_like(name, names, RP_COUNT(names));
    if (kind == RP_COUNT(names))
        kind = rp_copy_kind_between(name, device, number_after(details, " dest:"));
    return rp_capture_route(e->capture, e->is_fill ? RP_FILL : kind,
                            memory_kind(details, " kind_src:"), memory_kind(details, " kind_dst:"));
}

/* Gives "$model.py:12 forward" the form that PyTorch uses: "model.py(12): forward". */
static uint32_t function_of(rp_xla_events *e, rp_str name)
{
    rp_str plain = {name.at + 1, name.size - 1}, after_file = after(plain, ".py:"),
           rest = after_file;
    int64_t line = take_number(&rest);
    if (line == RP_UNKNOWN)
        return rp_capture_function(e->capture, plain);
    e->name.size = 0;
    rp_buf_add(&e->name, plain.at, plain.size - after_file.size - 1);
    rp_buf_printf(&e->name, "(%lld): ", (long long)line);
    rp_buf_add(&e->name, rest.at, rest.size);
    return rp_capture_function(e->capture, (rp_str){e->name.at, e->name.size});
}

/*
 * JAX waits for the GPU with no call of the driver, so the outermost Python function that waits
 * counts as such a call. This gives that call's name, or NULL.
 */
static const char *name_of_wait(rp_xla_events *e, int64_t line, rp_str function,
                                const rp_new_span *span)
{
    rp_str tail = after(function, " ");
    const char *name = rp_str_is(tail, "block_until_ready") ? "jax.block_until_ready"
                       : rp_str_is(tail, "_value") && after(function, "array.py:").at
                           ? "jax.Array._value"
                           : NULL;
    if (!name || (line == e->wait_line && span->start_ns >= e->wait_start_ns &&
                  span->start_ns < e->wait_end_ns))
        return NULL;
    e->wait_line = line;
    e->wait_start_ns = span->start_ns;
    e->wait_end_ns = span->end_ns;
    return name;
}

/* Sets `what` and `number`, and gives the track; RP_ALL_TRACKS for an event that is not kept. */
static rp_track describe(rp_xla_events *e, rp_xla_plane plane, int64_t line, rp_str name,
                         rp_new_span *span)
{
    rp_capture *t = e->capture;
    rp_str details = {e->details.at, e->details.size};
    if (plane.kind == RP_XLA_GPU && e->is_kernel) {
        span->what = shape_of(t, name, details);
        return RP_DISPATCHES;
    }
    if (plane.kind == RP_XLA_GPU && (e->is_copy || e->is_fill)) {
        int64_t bytes = number_after(details, e->is_fill ? " num_bytes:" : " size:");
        span->number = bytes ? bytes : RP_UNKNOWN;
        span->what = route_of(e, name, details, plane.device);
        return RP_COPIES;
    }
    e->unread_events +=
        (plane.kind == RP_XLA_GPU && !plane.is_derived) || plane.kind == RP_XLA_OTHER_DEVICE;
    /* The runtime's own bookkeeping has no length, or also runs while the profiler starts. */
    if (plane.kind != RP_XLA_HOST || (span->start_ns == span->end_ns && !e->has_correlation) ||
        rp_str_is(name, "PythonRefManager::CollectGarbage"))
        return RP_ALL_TRACKS;
    if (name.size > 1 && *name.at == '$') {
        const char *wait = name_of_wait(e, line, name, span);
        span->what = wait ? rp_capture_name(t, rp_str_of(wait)) : function_of(e, name);
        return wait ? RP_CALLS : RP_FUNCTIONS;
    }
    span->what = rp_capture_name(t, name);
    span->number = e->has_correlation ? RP_UNKNOWN : rp_default_domain(t);
    return e->has_correlation ? RP_CALLS : RP_RANGES;
}

void rp_xla_add_event(rp_xla_events *e, rp_xla_plane plane, int64_t line, rp_str name,
                      int64_t start_ns, int64_t duration_ns)
{
    rp_capture *t = e->capture;
    rp_new_span span = {start_ns, RP_UNKNOWN, RP_UNKNOWN,
                        .correlation = e->has_correlation ? e->correlation : RP_UNKNOWN};
    if (duration_ns < 0 || __builtin_add_overflow(start_ns, duration_ns, &span.end_ns))
        span.end_ns = RP_UNKNOWN;
    rp_track track = describe(e, plane, line, name, &span);
    if (track == RP_ALL_TRACKS) {
        t->args.open.count = 0;
    } else {
        span.place = plane.kind == RP_XLA_GPU
                         ? rp_capture_stream(t, 0, RP_UNKNOWN, plane.device, line)
                         : rp_capture_thread(t, 0, RP_UNKNOWN, line);
        rp_capture_add(t, track, span);
        rp_capture_set_args(t, track, rp_args_close(&t->args));
    }
    t->failed |= e->details.failed || e->name.failed;
    e->has_correlation = e->is_kernel = e->is_copy = e->is_fill = false;
    e->details.size = 0;
}

void rp_xla_finish(const rp_xla_events *e, const char *path)
{
    if (e->unread_events)
        rp_warn(&e->capture->warnings, "unread_events",
                "%s: %zu of its devices' events %s left out, as only a GPU's kernels, copies and "
                "fills are read",
                path, e->unread_events, e->unread_events == 1 ? "is" : "are");
}

bool rp_xla_json_is_copy(const rp_file *file, const rp_files *siblings)
{
    if (!rp_ends_with(file->name, "trace.json.gz"))
        return false;
    size_t stem = strlen(file->name) - strlen("trace.json.gz");
    RP_EACH (other, siblings)
        if (rp_ends_with(other->name, ".xplane.pb") &&
            (rp_equal(file->name, "perfetto_trace.json.gz") ||
             (!strncmp(other->name, file->name, stem) &&
              rp_equal(other->name + stem, "xplane.pb"))))
            return true;
    return false;
}
