/* The sweeps against oracles that look at every nanosecond, and the JSON scanner. */
#include "unit.h"

#include "analysis/timeline/idle.h"
#include "base/number.h"
#include "io/json.h"

enum { LENGTH = 120, THREADS = 2, DEVICES = 2, CALLS = 14 };

static const char *const call_names[] = {"cudaLaunchKernel", "hipStreamSynchronize", "cudaFree",
                                         "hipMemcpy"};

static rp_span random_span(uint64_t *seed, uint64_t longest)
{
    int64_t start = (int64_t)random_below(seed, LENGTH);
    return (rp_span){start, start + (int64_t)random_below(seed, longest), RP_UNKNOWN,
                     .correlation = (int64_t)random_below(seed, CALLS + 3)};
}

static void fill_at_random(rp_timeline *t, uint64_t *seed)
{
    rp_shape shape = rp_timeline_kernel(t, rp_str_of("k"), (rp_str){0});
    for (int i = 0; i < CALLS; i++) {
        char name[] = {(char)('a' + i), 0};
        rp_span call = random_span(seed, 15), range = random_span(seed, 50),
                work = random_span(seed, 12);
        call.correlation = i + 1;
        call.what = rp_timeline_name(t, rp_str_of(call_names[random_below(seed, 4)]));
        call.place = rp_timeline_thread(t, 0, 1, (int64_t)random_below(seed, THREADS));
        rp_timeline_add(t, RP_CALLS, call);
        range.number = rp_timeline_name(t, rp_str_of("default"));
        range.what = rp_timeline_name(t, rp_str_of(name));
        range.place = rp_timeline_thread(t, 0, 1, (int64_t)random_below(seed, THREADS));
        if (i % 2)
            rp_timeline_add(t, RP_RANGES, range);
        work.what = i % 4 ? rp_timeline_shape(t, &shape) : rp_timeline_route(t, RP_H2D, NULL, NULL);
        work.place = rp_timeline_stream(t, 0, 1, (int64_t)random_below(seed, DEVICES), i % 3);
        rp_timeline_add(t, i % 4 ? RP_DISPATCHES : RP_COPIES, work);
    }
    assert_ok(rp_timeline_finish(t));
}

static bool holds(const rp_span *span, int64_t at)
{
    return span->start_ns <= at && at < span->end_ns;
}

static bool gpu_holds(const rp_timeline *t, rp_track track, int64_t device, int64_t at)
{
    RP_EACH (span, &t->tracks[track])
        if (rp_span_place(t, span)->device == device && holds(span, at))
            return true;
    return false;
}

/* The first kernel to start after `at`, or else the last of all. */
static const rp_span *next_kernel(const rp_timeline *t, int64_t device, int64_t at)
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

static rp_use use_at(const rp_timeline *t, int64_t device, int64_t at)
{
    static const rp_use by_call[] = {RP_IDLE_HOST, RP_IDLE_SYNC, RP_IDLE_ALLOCATION, RP_IDLE_COPY};
    if (gpu_holds(t, RP_DISPATCHES, device, at))
        return RP_BUSY;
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
            if (call->place == launch->place && holds(call, at) &&
                rp_equal(rp_intern_text(&t->names, call->what), call_names[i]))
                return by_call[i];
    return RP_IDLE_HOST;
}

static void check_idle_time(const rp_timeline *t, const rp_window *window)
{
    RP_AUTO(rp_vec_deinit) rp_device_uses uses = {0};
    assert_ok(rp_charge_idle_time(window, &uses));
    REQUIRE(uses.count);
    RP_EACH (use, &uses) {
        rp_device_use wanted = {.device = use->device};
        for (int64_t at = window->start_ns; at < window->end_ns; at++) {
            wanted.ns[use_at(t, use->device, at)]++;
            wanted.overlap_ns += gpu_holds(t, RP_DISPATCHES, use->device, at) &&
                                 gpu_holds(t, RP_COPIES, use->device, at);
        }
        assert_memory_equal(use, &wanted, sizeof wanted);
    }
}

static void check_attribution(const rp_timeline *t, const rp_window *window)
{
    RP_EACH (call, &t->tracks[RP_CALLS]) {
        const rp_span *inner = NULL;
        RP_EACH (range, &t->tracks[RP_RANGES])
            if (range->place == call->place && holds(range, call->start_ns) &&
                (!inner || range->start_ns > inner->start_ns ||
                 (range->start_ns == inner->start_ns && range->end_ns <= inner->end_ns)))
                inner = range;
        assert_int_equal(window->operator_of[call - t->tracks[RP_CALLS].at],
                         inner ? rp_window_name(window, inner->what) : RP_NONE);
    }
}

TEST(every_nanosecond_has_one_cause_and_every_call_its_innermost_operator)
{
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round * 1000;
        RP_AUTO(rp_timeline_deinit) rp_timeline t = {0};
        RP_AUTO(rp_window_deinit) rp_window window = {0};
        fill_at_random(&t, &seed);
        assert_ok(
            rp_window_init(&window, &t, &(rp_options){.from_ns = 20, .to_ns = round % 2 ? 70 : 0}));
        check_idle_time(&t, &window);
        check_attribution(&t, &window);
    }
}

TEST(decimals_are_read_from_their_digits)
{
    int64_t value;
    REQUIRE(rp_parse_scaled(rp_str_of("1712195495123456.789"), 3, &value) &&
            value == 1712195495123456789);
    REQUIRE(rp_parse_scaled(rp_str_of("-1.00051"), 3, &value) && value == -1001);
    REQUIRE(rp_parse_scaled(rp_str_of("2.5e2"), 3, &value) && value == 250000);
    REQUIRE(!rp_parse_scaled(rp_str_of("9223372036854776"), 3, &value));
    REQUIRE(!rp_parse_scaled(rp_str_of("stream 7"), 0, &value));
}

/* The padding moves the end of the first block through every byte of the object. */
TEST(json_reads_alike_wherever_a_block_ends)
{
    static const char object[] = "{\"skip\": [{\"a\": \"\\\\\"}, null], \"k\" : "
                                 "\"a\\\"\\u00e9\\ud83d\\ude00\\n\", \"n\":-12.5}";
    enum { BLOCK = 256 << 10 };
    for (size_t shift = 0; shift <= sizeof object; shift++) {
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        RP_AUTO(rp_json_deinit) rp_json json = {0};
        rp_str key;
        rp_buf_repeat(&text, " ", BLOCK - shift);
        rp_buf_put(&text, object);
        assert_ok(rp_source_open_memory(text.at, text.size, &json.source));
        REQUIRE(rp_json_enter(&json, '{') && rp_json_key(&json, &key) && rp_str_is(key, "skip"));
        rp_json_skip(&json);
        REQUIRE(rp_json_key(&json, &key) && rp_str_is(rp_json_scalar(&json), "a\"é😀\n"));
        REQUIRE(rp_json_key(&json, &key) && rp_str_is(rp_json_scalar(&json), "-12.5"));
        REQUIRE(!rp_json_key(&json, &key));
        rp_json_end(&json);
        assert_ok(json.error);
    }
}

TEST(bad_json_names_the_byte)
{
    static const char *const cases[][2] = {{"[1 2]", "byte 3: expected a comma"},
                                           {"{\"a\" 1}", "byte 5: expected a colon"},
                                           {"[1,]", "byte 3: expected a value"},
                                           {"[\"ab\\", "cut off at byte 5"},
                                           {"{} x", "the end of the file"}};
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        RP_AUTO(rp_json_deinit) rp_json json = {0};
        assert_ok(rp_source_open_memory(cases[i][0], strlen(cases[i][0]), &json.source));
        rp_json_skip(&json);
        rp_json_end(&json);
        REQUIRE(json.error && strstr(json.error->message, cases[i][1]));
    }
}

RUN_TESTS(CASE(every_nanosecond_has_one_cause_and_every_call_its_innermost_operator),
          CASE(decimals_are_read_from_their_digits), CASE(json_reads_alike_wherever_a_block_ends),
          CASE(bad_json_names_the_byte))
