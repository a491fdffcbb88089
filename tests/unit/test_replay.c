/* The edits that findings make to a run, worked out by hand; and what holds for any trace. */
#include "unit.h"

#include "analysis/graph/builder.h"
#include "analysis/graph/gaps.h"
#include "analysis/graph/path.h"

enum { US = 1000, START = 1000000 };

typedef struct {
    rp_capture capture;
    rp_window window;
    rp_run_graph graph;
    rp_scenario scenario;
    int64_t calls;
} run;

static void run_deinit(run *r)
{
    rp_scenario_deinit(&r->scenario);
    rp_run_graph_deinit(&r->graph);
    rp_window_deinit(&r->window);
    rp_capture_deinit(&r->capture);
}

static rp_new_span span_of(int64_t start_us, int64_t end_us, int64_t correlation)
{
    return (rp_new_span){START + start_us * US, START + end_us * US, RP_UNKNOWN,
                         .correlation = correlation};
}

static void add_host(run *r, int64_t thread, const char *name, int64_t start_us, int64_t end_us)
{
    rp_capture *t = &r->capture;
    bool is_call = rp_starts_with(name, "cuda");
    rp_new_span span = span_of(start_us, end_us, is_call ? ++r->calls : RP_UNKNOWN);
    span.number = is_call ? RP_UNKNOWN : rp_capture_name(t, rp_str_of("default"));
    span.what = rp_capture_name(t, rp_str_of(name));
    span.place = rp_capture_thread(t, 0, 1, thread);
    rp_capture_add(t, is_call ? RP_CALLS : RP_RANGES, span);
}

/* The last call launches it. With no name it is a copy from pageable memory. */
static void add_work(run *r, int64_t stream, const char *name, int64_t start_us, int64_t end_us)
{
    rp_capture *t = &r->capture;
    rp_new_span span = span_of(start_us, end_us, r->calls);
    rp_shape shape = rp_capture_kernel(t, rp_str_of(name ? name : "gemm"), (rp_str){0});
    span.what =
        name ? rp_capture_shape(t, &shape) : rp_capture_route(t, RP_H2D, "pageable", "device");
    span.place = rp_capture_stream(t, 0, 1, 0, stream);
    rp_capture_add(t, name ? RP_DISPATCHES : RP_COPIES, span);
}

static void build(run *r)
{
    RP_AUTO(rp_builder_deinit) rp_graph_builder builder = {0};
    assert_ok(rp_capture_finish(&r->capture));
    assert_ok(rp_window_init(&r->window, &r->capture, &(rp_options){0}));
    assert_ok(rp_start_run_graph(&builder, &r->graph, &r->window, 1));
    assert_ok(rp_finish_run_graph(&builder));
    r->scenario.graph = &r->graph;
}

static int64_t replayed_us(rp_scenario *s)
{
    assert_ok(rp_scenario_replay(s));
    return (s->end_ns - s->start_ns) / US;
}

static uint32_t first_node(const run *r, rp_node_kind kind)
{
    uint32_t id = 0;
    while (id < r->graph.nodes.count && RP_NODE(&r->graph, id)->kind != kind)
        id++;
    REQUIRE(id < r->graph.nodes.count);
    return id;
}

/* One stream runs gemm, a blocking copy, nccl and relu. Each launch takes 5 us to arrive. */
static void build_step(run *r)
{
    add_host(r, 1, "step", 0, 450);
    add_host(r, 1, "load", 0, 90);
    add_host(r, 1, "cudaLaunchKernel", 90, 95);
    add_work(r, 7, "gemm", 100, 200);
    add_host(r, 1, "cudaMemcpyAsync", 100, 242);
    add_work(r, 7, NULL, 200, 240);
    add_host(r, 1, "cudaLaunchKernel", 250, 255);
    add_work(r, 7, "ncclAllReduce", 260, 340);
    add_host(r, 1, "cudaLaunchKernel", 260, 265);
    add_work(r, 7, "relu", 340, 440);
    add_host(r, 1, "cudaDeviceSynchronize", 270, 444);
    build(r);
    assert_int_equal(replayed_us(&r->scenario), 450);
}

TEST(a_blocking_call_is_as_long_as_the_replay_makes_it)
{
    RP_AUTO(run_deinit) run r = {0};
    build_step(&r);
    rp_set_work(&r.scenario, first_node(&r, RP_NODE_KERNEL), (int64_t)60 * US);
    rp_scale_work(&r.scenario, first_node(&r, RP_NODE_KERNEL), 0.5);
    assert_int_equal(replayed_us(&r.scenario), 380);
    rp_slice_times call = rp_predicted_slice(&r.scenario, rp_slice_id(&r.capture, RP_CALLS, 1));
    rp_slice_times relu =
        rp_predicted_slice(&r.scenario, rp_slice_id(&r.capture, RP_DISPATCHES, 2));
    assert_int_equal(call.start_ns, START + 100 * US);
    assert_int_equal(call.end_ns, START + 172 * US);
    assert_int_equal(relu.start_ns, START + 270 * US);
}

TEST(a_copy_that_does_not_block_can_be_prefetched)
{
    RP_AUTO(run_deinit) run r = {0};
    build_step(&r);
    rp_edit_node(&r.scenario, first_node(&r, RP_NODE_BLOCKING_COPY), RP_NO_WAIT);
    assert_int_equal(replayed_us(&r.scenario), 430);
    rp_edit_node(&r.scenario, first_node(&r, RP_NODE_COPY), RP_STARTS_EARLY);
    assert_int_equal(replayed_us(&r.scenario), 390);
    rp_set_work(&r.scenario, first_node(&r, RP_NODE_COPY), (int64_t)195 * US);
    assert_int_equal(replayed_us(&r.scenario), 490); /* What follows it still waits. */
}

TEST(an_overlapped_collective_leaves_the_path_and_a_copy_of_the_edits_is_apart)
{
    RP_AUTO(run_deinit) run r = {0};
    RP_AUTO(rp_scenario_deinit) rp_scenario other = {0};
    RP_AUTO(rp_path_totals_deinit) rp_path_totals path = {0};
    build_step(&r);
    rp_edit_node(&r.scenario, first_node(&r, RP_NODE_COLLECTIVE), RP_NOT_AWAITED);
    assert_ok(rp_scenario_copy(&other, &r.scenario));
    rp_remove_work(&other, rp_node_of_work(&r.graph, 2));
    assert_int_equal(replayed_us(&r.scenario), 380);
    assert_int_equal(replayed_us(&other), 350); /* The sync waits for the collective. */
    assert_ok(rp_path_totals_init(&path, &r.scenario, 2));
    assert_int_equal(path.part_ns[RP_PATH_COMMUNICATION], 0);
    assert_same(rp_share_on_path(&path, 0), 1);
    assert_same(rp_share_on_path(&path, 1), 0);
    assert_int_equal(path.work.at[1].least_slack_ns, 30 * US);
}

TEST(host_edits_count_once_in_a_batch_and_multiply_between_batches)
{
    RP_AUTO(run_deinit) run r = {0};
    build_step(&r);
    uint32_t step = rp_slice_id(&r.capture, RP_RANGES, 0), load = step + 1;
    rp_host_edit nested[] = {rp_scaled_slice(&r.graph, load, 2),
                             rp_scaled_slice(&r.graph, step, 2)};
    rp_edit_host(&r.scenario, &(rp_host_edits){nested, 2, 2});
    assert_int_equal(replayed_us(&r.scenario), 450 + 95 + 15 + 10);
    rp_host_edit third = rp_slice_taking(&r.graph, load, (int64_t)30 * US);
    rp_edit_host(&r.scenario, &(rp_host_edits){&third, 1, 1});
    assert_int_equal(replayed_us(&r.scenario), 570 - 120);
    rp_edit_node(&r.scenario, first_node(&r, RP_NODE_KERNEL), RP_NO_LATENCY);
    assert_int_equal(replayed_us(&r.scenario), 445);
    assert_int_equal(rp_host_time_ns(&r.graph, third.place, START, START + 450 * US), 140 * US);
}

static void fill_at_random(run *r, uint64_t *seed)
{
    static const char *const names[] = {"cudaLaunchKernel",
                                        "cudaLaunchKernel",
                                        "cudaGraphLaunch",
                                        "cudaMemcpy",
                                        "cudaDeviceSynchronize",
                                        "cudaStreamSynchronize",
                                        "cudaEventSynchronize",
                                        "cudaFree",
                                        "cudaEventRecord",
                                        "cudaStreamWaitEvent",
                                        "range",
                                        "other range"};
    static const char *const kernels[] = {"gemm", "ncclAllReduce", NULL};
    uint64_t length_us = 100 << random_below(seed, 8);
    for (uint64_t count = 1 + random_below(seed, 40); count--;) {
        int64_t at_us = (int64_t)random_below(seed, length_us);
        add_host(r, (int64_t)random_below(seed, 3), names[random_below(seed, RP_COUNT(names))],
                 at_us, at_us + (int64_t)random_below(seed, length_us / 10));
        while (random_below(seed, 2)) {
            at_us += (int64_t)random_below(seed, length_us / 10) - 3;
            r->calls += !random_below(seed, 6); /* The work then has no call. */
            add_work(r, (int64_t)random_below(seed, 3), kernels[random_below(seed, 3)], at_us,
                     at_us + (int64_t)random_below(seed, length_us / 10));
        }
    }
}

static void add_length(void *sum_ns, const rp_segment *segment)
{
    *(int64_t *)sum_ns += segment->end_ns - segment->start_ns;
}

static void check_path_fills_window(rp_scenario *s)
{
    int64_t sum_ns = 0;
    assert_ok(rp_scenario_replay(s));
    rp_walk_path(s, add_length, &sum_ns);
    assert_int_equal(sum_ns, s->end_ns - s->start_ns);
}

/* These traces are of no possible run: calls overlap, and work starts before its launch. */
TEST(any_trace_replays_to_its_own_times_and_has_a_whole_path)
{
    for (uint64_t round = 1; round <= 3000; round++) {
        RP_AUTO(run_deinit) run r = {0};
        RP_AUTO(rp_vec_deinit) rp_gaps gaps = {0};
        uint64_t seed = round;
        fill_at_random(&r, &seed);
        build(&r);
        check_path_fills_window(&r.scenario);
        for (uint32_t id = 0; id < r.graph.nodes.count; id++) {
            const rp_run_node *node = RP_NODE(&r.graph, id);
            if (r.scenario.node_end_ns[id] != node->end_ns)
                FAIL("round %d: node %u of kind %d moved by %d ns", (int)round, id, node->kind,
                     (int)(r.scenario.node_end_ns[id] - node->end_ns));
            if (rp_node_is_work(node))
                rp_scale_work(&r.scenario, id, (double)random_below(&seed, 5) / 2);
            unsigned half = (unsigned)random_below(&seed, 64);
            rp_edit_node(&r.scenario, id,
                         half & (unsigned)random_below(&seed, 64) &
                             (rp_node_is_work(node) ? RP_NO_WAIT - 1 : RP_NO_WAIT | RP_NO_DELAY));
        }
        assert_int_equal(r.scenario.start_ns, r.window.start_ns);
        assert_int_equal(r.scenario.end_ns, r.window.end_ns);
        check_path_fills_window(&r.scenario);
        assert_ok(rp_find_gaps(&r.graph, r.window.start_ns, r.window.end_ns, 3, &gaps));
        RP_EACH (gap, &gaps)
            for (uint32_t id = 0; id < r.graph.nodes.count; id++) {
                const rp_run_node *node = RP_NODE(&r.graph, id);
                assert_false(rp_node_is_work(node) && node->start_ns < gap->end_ns &&
                             node->end_ns > gap->start_ns);
            }
    }
}

RUN_TESTS(CASE(a_blocking_call_is_as_long_as_the_replay_makes_it),
          CASE(a_copy_that_does_not_block_can_be_prefetched),
          CASE(an_overlapped_collective_leaves_the_path_and_a_copy_of_the_edits_is_apart),
          CASE(host_edits_count_once_in_a_batch_and_multiply_between_batches),
          CASE(any_trace_replays_to_its_own_times_and_has_a_whole_path))
