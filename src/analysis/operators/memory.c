/*
 * PyTorch records its allocator's totals with each event. For other tools the total is the sum of
 * the allocations that are live. A first pass finds the peak, and a second stops there.
 */
#include "analysis/operators/memory.h"

#include "capture/slices.h"

#include <stdlib.h>

/* The allocations that are live. An address that was freed has NULL. */
typedef struct {
    RP_MAP(const rp_memory_event *) by_address;
    RP_MAP(int64_t) of_size; /* How many there are of a size, among those with no address. */
    int64_t bytes;
} live_set;

static void live_set_deinit(live_set *live)
{
    rp_map_deinit(&live->by_address);
    rp_map_deinit(&live->of_size);
}

/* The events of one process on one GPU, in order of time. */
typedef struct {
    const rp_window *window;
    const rp_memory_event **events;
    size_t count;
    int64_t from_ns, to_ns;
} event_run;

void rp_memory_uses_deinit(rp_memory_uses *uses)
{
    RP_EACH (use, uses) {
        free(use->holders.at);
        free(use->samples.at);
    }
    free(uses->at);
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* PyTorch 1.9 records no addresses. A release then ends the latest allocation of its size. */
static rp_error *apply(live_set *live, const rp_memory_event *event)
{
    int64_t key[] = {event->address, 0};
    if (event->address == RP_UNKNOWN) {
        key[0] = event->bytes < 0 ? -event->bytes : event->bytes;
        int64_t *count = rp_map_add(&live->of_size, RP_KEY(key[0]), 0);
        RP_NEED(count);
        if (event->bytes <= 0 && !*count)
            return NULL;
        key[1] = event->bytes > 0 ? ++*count : (*count)--;
    }
    const rp_memory_event **held = rp_map_add(&live->by_address, RP_KEY(key), NULL);
    RP_NEED(held);
    live->bytes -= *held ? rp_clamp((*held)->bytes, 0, live->bytes) : 0;
    *held = event->bytes > 0 ? event : NULL;
    live->bytes = rp_add_capped(live->bytes, event->bytes);
    return NULL;
}

static int64_t start_of_stretch(const event_run *run, int64_t time_ns, int64_t *length_ns)
{
    *length_ns = (run->to_ns - run->from_ns) / RP_MEMORY_STRETCHES + 1;
    return time_ns - (time_ns - run->from_ns) % *length_ns;
}

/* `before` held until `now`. Where no event falls into a stretch, the level stays as it was left.
 */
static rp_error *add_sample(const event_run *run, rp_memory_sample before, rp_memory_sample now,
                            rp_memory_use *use)
{
    int64_t length_ns, start_ns = start_of_stretch(run, now.time_ns, &length_ns);
    before.time_ns =
        use->samples.count ? rp_vec_last(&use->samples)->time_ns + length_ns : run->from_ns;
    if (before.time_ns < start_ns)
        RP_NEED(rp_vec_push(&use->samples, before));
    if (before.time_ns <= start_ns) {
        before.time_ns = start_ns;
        RP_NEED(rp_vec_push(&use->samples, before));
    }
    rp_memory_sample *last = rp_vec_last(&use->samples);
    last->allocated_bytes = larger(last->allocated_bytes, now.allocated_bytes);
    last->reserved_bytes = larger(last->reserved_bytes, now.reserved_bytes);
    return NULL;
}

/* Fills in the levels, and gives the number of events up to the peak. */
static rp_error *find_peak(const event_run *run, rp_memory_use *use, size_t *until_peak)
{
    RP_AUTO(live_set_deinit) live_set live = {0};
    const rp_memory_event *first = run->events[0];
    rp_memory_sample level = {run->from_ns, 0, first->reserved_bytes};
    if (first->allocated_bytes >= 0)
        level.allocated_bytes = first->bytes < 0
                                    ? rp_add_capped(first->allocated_bytes, -first->bytes)
                                    : larger(first->allocated_bytes - first->bytes, 0);
    use->start_bytes = first->allocated_bytes >= 0 ? level.allocated_bytes : RP_UNKNOWN;
    use->peak_bytes = level.allocated_bytes;
    use->peak_ns = run->from_ns;
    use->reserved_bytes = level.reserved_bytes;
    for (size_t i = 0; i < run->count && run->events[i]->time_ns <= run->to_ns; i++) {
        const rp_memory_event *event = run->events[i];
        bool has_total = event->allocated_bytes >= 0, is_early = event->time_ns < run->from_ns;
        RP_TRY(has_total ? NULL : apply(&live, event));
        rp_memory_sample now = {event->time_ns, has_total ? event->allocated_bytes : live.bytes,
                                event->reserved_bytes};
        if (is_early || now.allocated_bytes > use->peak_bytes) {
            use->peak_bytes = now.allocated_bytes;
            use->peak_ns = larger(now.time_ns, run->from_ns);
            *until_peak = i + 1;
        }
        use->start_bytes = is_early ? now.allocated_bytes : use->start_bytes;
        use->reserved_bytes =
            larger(is_early ? RP_UNKNOWN : use->reserved_bytes, now.reserved_bytes);
        use->allocations += !is_early && event->bytes > 0;
        RP_TRY(is_early ? NULL : add_sample(run, level, now, use));
        level = now;
    }
    use->end_bytes = level.allocated_bytes;
    level.time_ns = run->to_ns;
    return add_sample(run, level, level, use);
}

/*
 * Memory is allocated by aten::empty and its kin, so the holder is the ATen operator that the
 * program called, such as aten::linear. Failing that it is the innermost operator or range.
 */
static uint32_t holder_of(const rp_window *w, uint32_t id)
{
    enum { FURTHEST = 64 };
    const rp_capture *t = w->capture;
    uint32_t holder = RP_NONE;
    for (int i = 0; i < FURTHEST && id != RP_NONE; i++, id = rp_slice_span(t, id)->parent) {
        const char *name = rp_slice_name(t, id), *known = rp_window_text(w, holder);
        if (rp_slice_track(t, id) != RP_RANGES || !name)
            continue;
        bool is_aten = rp_starts_with(name, "aten::");
        bool only_allocates = known && rp_starts_with(known, "aten::empty") &&
                              rp_slice_kind_of(t, id) == RP_SLICE_OPERATOR;
        if (is_aten || !known || only_allocates)
            holder = rp_window_name(w, rp_slice_span(t, id)->what);
        if (!is_aten)
            break;
    }
    return holder;
}

static int compare_holders(const void *a, const void *b, void *unused)
{
    const rp_memory_holder *left = a, *right = b;
    (void)unused;
    return left->bytes != right->bytes ? RP_ORDER(right->bytes, left->bytes)
                                       : RP_ORDER(left->name, right->name);
}

static rp_error *find_holders(const event_run *run, size_t until_peak, rp_memory_use *use)
{
    RP_AUTO(live_set_deinit) live_set live = {0};
    RP_AUTO(rp_map_deinit) RP_MAP(rp_memory_holder) holders = {0};
    for (size_t i = 0; i < until_peak; i++)
        RP_TRY(apply(&live, run->events[i]));
    RP_EACH (held, &live.by_address) {
        if (!*held)
            continue;
        uint32_t name = holder_of(run->window, (*held)->slice);
        rp_memory_holder *holder =
            rp_map_add(&holders, RP_KEY(name), (rp_memory_holder){.name = name});
        RP_NEED(holder);
        holder->count++;
        holder->bytes = rp_add_capped(holder->bytes, (*held)->bytes);
        holder->largest_bytes = larger(holder->largest_bytes, (*held)->bytes);
    }
    RP_EACH (holder, &holders)
        RP_NEED(rp_vec_push(&use->holders, *holder));
    rp_sort(use->holders.at, use->holders.count, sizeof *use->holders.at, compare_holders, NULL);
    use->earlier_bytes = larger(use->peak_bytes - live.bytes, 0);
    return NULL;
}

static int64_t process_of(const rp_capture *t, const rp_memory_event *event)
{
    return ((const rp_location *)rp_intern_key(&t->places, event->by.place))->process;
}

static int compare_owners(const rp_capture *t, const rp_memory_event *a, const rp_memory_event *b)
{
    return a->device != b->device ? RP_ORDER(a->device, b->device)
                                  : RP_ORDER(process_of(t, a), process_of(t, b));
}

static int compare_events(const void *a, const void *b, void *capture)
{
    const rp_memory_event *left = *(const rp_memory_event *const *)a;
    const rp_memory_event *right = *(const rp_memory_event *const *)b;
    int order = compare_owners(capture, left, right);
    order = order ? order : RP_ORDER(left->time_ns, right->time_ns);
    return order ? order : RP_ORDER(left, right);
}

static bool is_sound_time(int64_t time_ns)
{
    return time_ns > -INT64_MAX / 2 && time_ns < INT64_MAX / 2;
}

rp_error *rp_memory_uses_init(rp_memory_uses *uses, const rp_window *window,
                              const rp_options *options)
{
    const rp_capture *t = window->capture;
    RP_AUTO(rp_vec_deinit) RP_VEC(const rp_memory_event *) events = {0};
    event_run run = {window, .from_ns = options->to_ns ? window->start_ns : t->start_ns,
                     options->to_ns ? window->end_ns : t->end_ns};
    if (!is_sound_time(run.from_ns) || !is_sound_time(run.to_ns) || run.to_ns < run.from_ns)
        return NULL;
    RP_EACH (event, &t->memory) {
        if (event->device == RP_UNKNOWN || event->bytes == RP_UNKNOWN ||
            !is_sound_time(event->time_ns))
            continue;
        RP_NEED(rp_vec_push(&events, event));
        run.to_ns = options->to_ns ? run.to_ns : larger(run.to_ns, event->time_ns);
    }
    rp_sort((void *)events.at, events.count, sizeof(const rp_memory_event *), compare_events,
            (void *)t);
    for (size_t first = 0; first < events.count; first += run.count) {
        size_t until_peak = 0;
        run.events = events.at + first;
        for (run.count = 1; first + run.count < events.count &&
                            !compare_owners(t, run.events[0], run.events[run.count]);)
            run.count++;
        RP_NEED(rp_vec_push(
            uses, (rp_memory_use){process_of(t, run.events[0]), .device = run.events[0]->device}));
        RP_TRY(find_peak(&run, rp_vec_last(uses), &until_peak));
        RP_TRY(find_holders(&run, until_peak, rp_vec_last(uses)));
    }
    return NULL;
}
