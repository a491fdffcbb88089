/* The sweeps against oracles that look at every nanosecond, and the search for steps. */
#include "unit.h"

#include "analysis/timeline/idle.h"
#include "analysis/timeline/overlap.h"
#include "analysis/timeline/period.h"

enum { LENGTH = 120, THREADS = 2, DEVICES = 2, CALLS = 14 };

static const char *const call_names[] = {"cudaLaunchKernel", "hipStreamSynchronize", "cudaFree",
                                         "hipMemcpy"};

static rp_new_span random_span(uint64_t *seed, uint64_t longest)
{
    int64_t start = 1 + (int64_t)random_below(seed, LENGTH);
    return (rp_new_span){start, start + (int64_t)random_below(seed, longest), RP_UNKNOWN,
                         .correlation = (int64_t)random_below(seed, CALLS + 3)};
}

static void fill_at_random(rp_capture *t, uint64_t *seed)
{
    rp_shape shapes[] = {rp_capture_kernel(t, rp_str_of("k"), (rp_str){0}),
                         rp_capture_kernel(t, rp_str_of("ncclKernel"), (rp_str){0})};
    for (int i = 0; i < CALLS; i++) {
        char name[] = {(char)('a' + i), 0};
        rp_new_span call = random_span(seed, 15), range = random_span(seed, 50),
                    work = random_span(seed, 12);
        call.correlation = i + 1;
        call.what = rp_capture_name(t, rp_str_of(call_names[random_below(seed, 4)]));
        call.place = rp_capture_thread(t, 0, 1, (int64_t)random_below(seed, THREADS));
        rp_capture_add(t, RP_CALLS, call);
        range.number = rp_capture_name(t, rp_str_of("default"));
        range.what = rp_capture_name(t, rp_str_of(name));
        range.place = rp_capture_thread(t, 0, 1, (int64_t)random_below(seed, THREADS));
        if (i % 2)
            rp_capture_add(t, RP_RANGES, range);
        work.what = i % 4 ? rp_capture_shape(t, &shapes[i % 4 == 3])
                          : rp_capture_route(t, RP_H2D, NULL, NULL);
        work.place = rp_capture_stream(t, 0, 1, (int64_t)random_below(seed, DEVICES), i);
        rp_capture_add(t, i % 4 ? RP_DISPATCHES : RP_COPIES, work);
    }
    assert_ok(rp_capture_finish(t));
}

static bool holds(const rp_span *span, int64_t at)
{
    return span->start_ns <= at && at < span->end_ns;
}

static bool gpu_holds(const rp_capture *t, rp_track track, int64_t device, int64_t at)
{
    RP_EACH (span, &t->tracks[track])
        if (rp_span_place(t, span)->device == device && holds(span, at))
            return true;
    return false;
}

/* The first kernel to start after `at`, or else the last of all. */
static const rp_span *next_kernel(const rp_capture *t, int64_t device, int64_t at)
{
    const rp_span *next = NULL, *last = NULL;
    RP_EACH (span, &t->tracks[RP_DISPATCHES]) {
        if (rp_span_place(t, span)->device != device)
            continue;
        next = span->start_ns > at && (!next || span->start_ns < next->start_ns) ? span : next;
        last = !last || span->start_ns >= last->start_ns ? span : last;
    }
    return next ? next : last;
}

/* The first kernel that has times and this call; NULL if there is none. */
static const rp_span *kernel_of(const rp_capture *t, const rp_span *call)
{
    const rp_span *first = NULL;
    RP_EACH (span, &t->tracks[RP_DISPATCHES])
        if (rp_span_call(t, span) == call && span->start_ns != RP_UNKNOWN &&
            (!first || span->start_ns < first->start_ns))
            first = span;
    return first;
}

static bool is_named(const rp_capture *t, const rp_span *call, const char *name)
{
    return rp_equal(rp_intern_text(&t->names, call->what), name);
}

static bool precedes(const rp_span *a, const rp_span *b)
{
    return a->start_ns < b->start_ns || (a->start_ns == b->start_ns && a < b);
}

/* Whether the kernel that `lost` launched, which the trace lacks, can be running. */
static bool may_run(const rp_capture *t, const rp_span *lost, int64_t device, int64_t at)
{
    const rp_span *earlier = NULL, *later = NULL;
    RP_EACH (call, &t->tracks[RP_CALLS]) {
        if (kernel_of(t, call) && precedes(call, lost) && (!earlier || precedes(earlier, call)))
            earlier = call;
        if ((kernel_of(t, call) || is_named(t, call, call_names[1])) && precedes(lost, call) &&
            (!later || precedes(call, later)))
            later = call;
    }
    const rp_span *before = earlier ? kernel_of(t, earlier) : NULL;
    const rp_span *after = later ? kernel_of(t, later) : NULL;
    int64_t end = after    ? after->start_ns
                  : later  ? later->end_ns
                  : before ? INT64_MAX
                           : lost->end_ns;
    return at >= lost->start_ns && (!before || at >= before->end_ns) && at < end &&
           ((!before && !after) || (before && rp_span_place(t, before)->device == device) ||
            (after && rp_span_place(t, after)->device == device));
}

static rp_use use_at(const rp_capture *t, int64_t device, int64_t at)
{
    static const rp_use by_call[] = {RP_IDLE_HOST, RP_IDLE_SYNC, RP_IDLE_ALLOCATION, RP_IDLE_COPY};
    if (gpu_holds(t, RP_DISPATCHES, device, at))
        return RP_BUSY;
    RP_EACH (call, &t->tracks[RP_CALLS])
        if (is_named(t, call, call_names[0]) && !kernel_of(t, call) && may_run(t, call, device, at))
            return RP_IDLE_UNRECORDED;
    if (gpu_holds(t, RP_COPIES, device, at))
        return RP_IDLE_COPY;
    const rp_span *kernel = next_kernel(t, device, at);
    REQUIRE(kernel);
    const rp_span *launch = rp_span_call(t, kernel);
    if (!launch)
        return RP_IDLE_UNKNOWN;
    if (kernel->start_ns > at && launch->start_ns <= at)
        return RP_IDLE_LAUNCH;
    for (size_t i = 1; i < RP_COUNT(by_call); i++)
        RP_EACH (call, &t->tracks[RP_CALLS])
            if (call->place == launch->place && holds(call, at) && is_named(t, call, call_names[i]))
                return by_call[i];
    return RP_IDLE_HOST;
}

static void check_idle_time(const rp_capture *t, const rp_window *window)
{
    RP_AUTO(rp_vec_deinit) rp_device_uses uses = {0};
    assert_ok(rp_charge_idle_time(window, &uses));
    REQUIRE(uses.count);
    RP_EACH (use, &uses) {
        rp_device_use wanted = {0};
        int64_t sum_ns = 0;
        for (int64_t at = window->start_ns; at < window->end_ns; at++)
            wanted.ns[use_at(t, use->device, at)]++;
        assert_memory_equal(use->ns, wanted.ns, sizeof wanted.ns);
        assert_true(use->after_sync_ns + use->short_ns <=
                    use->ns[RP_IDLE_LAUNCH] + use->ns[RP_IDLE_HOST] + use->ns[RP_IDLE_UNKNOWN]);
        for (size_t i = 0; i < RP_USES; i++)
            sum_ns += use->ns[i];
        assert_int_equal(sum_ns, window->end_ns - window->start_ns);
    }
}

static bool kernel_runs(const rp_capture *t, uint32_t name, int64_t device, int64_t at)
{
    RP_EACH (span, &t->tracks[RP_DISPATCHES])
        if (rp_span_shape(t, span)->kernel == name && rp_span_place(t, span)->device == device &&
            holds(span, at))
            return true;
    return false;
}

static void check_overlap(const rp_capture *t, const rp_window *window)
{
    RP_AUTO(rp_vec_deinit) rp_overlaps overlaps = {0};
    assert_ok(rp_measure_overlap(window, &overlaps));
    REQUIRE(overlaps.count);
    RP_EACH (o, &overlaps)
        for (size_t activity = 0; activity < RP_ACTIVITIES; activity++) {
            int64_t active_ns = 0, hidden_ns = 0;
            for (int64_t at = window->start_ns; at < window->end_ns; at++) {
                bool active = activity == RP_COPYING ? gpu_holds(t, RP_COPIES, o->device, at)
                                                     : kernel_runs(t, 1, o->device, at);
                active_ns += active;
                hidden_ns += active && kernel_runs(t, 0, o->device, at);
            }
            assert_int_equal(o->active_ns[activity], active_ns);
            assert_int_equal(o->hidden_ns[activity], hidden_ns);
        }
}

static void check_attribution(const rp_capture *t, const rp_window *window)
{
    RP_EACH (call, &t->tracks[RP_CALLS]) {
        const rp_span *inner = NULL;
        RP_EACH (range, &t->tracks[RP_RANGES])
            if (range->place == call->place && holds(range, call->start_ns) &&
                (!inner || range->start_ns > inner->start_ns ||
                 (range->start_ns == inner->start_ns && range->end_ns <= inner->end_ns)))
                inner = range;
        assert_int_equal(rp_operator_of_call(window, (uint32_t)(call - t->tracks[RP_CALLS].at)),
                         inner ? rp_window_name(window, inner->what) : RP_NONE);
    }
}

TEST(every_nanosecond_has_one_cause_and_every_call_its_innermost_operator)
{
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round * 1000;
        RP_AUTO(rp_capture_deinit) rp_capture t = {0};
        RP_AUTO(rp_window_deinit) rp_window window = {0};
        fill_at_random(&t, &seed);
        assert_ok(
            rp_window_init(&window, &t, &(rp_options){.from_ns = 20, .to_ns = round % 2 ? 70 : 0}));
        check_idle_time(&t, &window);
        check_overlap(&t, &window);
        check_attribution(&t, &window);
    }
}

/* Steps of `length` names below 9, after `lead` names that never recur. Gives how many there are.
 */
static size_t write_steps(uint32_t *names, uint64_t *seed, size_t lead, size_t length, size_t steps)
{
    for (size_t i = 0; i < lead; i++)
        names[i] = 10 + (uint32_t)i;
    for (size_t i = 0; i < length; i++)
        names[lead + i] = (uint32_t)random_below(seed, 9);
    names[lead + random_below(seed, length)] = 9;
    for (size_t i = length; i < length * steps; i++)
        names[lead + i] = names[lead + i - length];
    return lead + length * steps;
}

TEST(a_planted_step_is_found_with_its_start)
{
    uint32_t names[1000];
    for (uint64_t seed = 0, round = 0; round < 500; round++) {
        RP_AUTO(rp_vec_deinit) rp_u32s bounds = {0};
        size_t length = 1 + random_below(&seed, 60), steps = 3 + random_below(&seed, 12);
        size_t lead = random_below(&seed, length);
        assert_ok(
            rp_find_steps(names, write_steps(names, &seed, lead, length, steps), 100, &bounds));
        REQUIRE(bounds.count == steps + 1);
        for (size_t i = 0; i <= steps; i++)
            assert_int_equal(bounds.at[i], lead + i * length);
    }
}

static void check_steps(const char *letters, const char *wanted)
{
    RP_AUTO(rp_vec_deinit) rp_u32s bounds = {0};
    RP_AUTO(rp_buf_deinit) rp_buf found = {0};
    uint32_t names[100];
    for (size_t i = 0; letters[i]; i++)
        names[i] = (uint32_t)letters[i];
    assert_ok(rp_find_steps(names, strlen(letters), 128, &bounds));
    for (size_t i = 1; i < bounds.count; i++)
        rp_buf_printf(&found, "%.*s ", (int)(bounds.at[i] - bounds.at[i - 1]),
                      letters + bounds.at[i - 1]);
    assert_string_equal(rp_buf_text(&found), wanted);
}

TEST(steps_may_hold_layers_differ_at_first_or_have_no_kernel_of_their_own)
{
    check_steps("EababababZEababababZEababababZ", "EababababZ EababababZ EababababZ ");
    check_steps("iiEtttabZEabZEabZEabZEa", "EtttabZ EabZ EabZ EabZ ");
    check_steps("aabbaabbaabbaabb", "aabb aabb aabb aabb ");
    check_steps("abcdefghijklmnopxyxyxy", "");
    check_steps("", "");
}

TEST(collectives_are_known_by_a_word_of_their_own_name)
{
    static const char *const collectives[] = {
        "ncclDevKernel_AllGather_RING_LL(ncclDevComm*)",
        "NCCL_kernel",
        "rccl_main_kernel",
        "void c10d::(anonymous namespace)::multimem_all_reduce_kernel<float, 16>(float*)",
        "_ZN5aiter26cross_device_reduce_2stageI",
        "fusedAllReduceKernel",
        "REDUCE_SCATTER"};
    static const char *const others[] = {"small_reduce",
                                         "SmallReduce",
                                         "void norm<WarpAllReduce>(float*)",
                                         "scale(ncclComm*)",
                                         "triton_poi_fused_all_reduce_add_3",
                                         "gather_kernel",
                                         ""};
    for (size_t i = 0; i < RP_COUNT(collectives); i++)
        assert_true(rp_names_a_collective(collectives[i]));
    for (size_t i = 0; i < RP_COUNT(others); i++)
        assert_false(rp_names_a_collective(others[i]));
}

RUN_TESTS(CASE(collectives_are_known_by_a_word_of_their_own_name),
          CASE(every_nanosecond_has_one_cause_and_every_call_its_innermost_operator),
          CASE(a_planted_step_is_found_with_its_start),
          CASE(steps_may_hold_layers_differ_at_first_or_have_no_kernel_of_their_own))
