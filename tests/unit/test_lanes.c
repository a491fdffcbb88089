/* Views of a timeline, against a look at every record. */
#include "unit.h"

#include "analysis/timeline/lanes.h"

enum { LENGTH = 5000, ORIGIN_NS = 1000000 };

static void add_call(rp_capture *t, int64_t start_ns, int64_t length_ns, int64_t link)
{
    rp_capture_add(t, RP_CALLS,
                   (rp_new_span){ORIGIN_NS + start_ns, ORIGIN_NS + start_ns + length_ns, RP_UNKNOWN,
                                 .correlation = link, rp_capture_name(t, rp_str_of("call")),
                                 rp_capture_thread(t, 0, 1, link % 2)});
}

static int64_t cell(const rp_report *report, size_t row, const char *key)
{
    double value = rp_table_number(rp_report_table(report, 2), row, key);
    return isnan(value) ? -1 : (int64_t)value;
}

static void check_lane(const rp_lanes *lanes, size_t number, rp_viewport view)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    const rp_lane *lane = &lanes->list.at[number];
    const rp_capture *t = lanes->capture;
    int64_t in_view = 0, wide = 0, end_ns = 0;
    int64_t pixel_ns = (view.to_ns - view.from_ns - 1) / (int64_t)view.pixels + 1;
    view.first_lane = number;
    assert_ok(rp_section_viewport(lanes, view, &report));
    for (size_t i = 0; i < lane->count; i++) {
        const rp_span *call = &t->tracks[RP_CALLS].at[lane->rows[i]];
        int64_t start_ns = call->start_ns - t->start_ns;
        bool shows = start_ns < view.to_ns &&
                     (start_ns >= view.from_ns || call->end_ns - t->start_ns > view.from_ns);
        in_view += shows;
        wide += shows && rp_span_ns(call) >= pixel_ns;
    }
    size_t spans = rp_report_table(&report, 2)->rows.count;
    assert_true(spans <= 2 * view.pixels + 1);
    for (size_t row = 0; row < spans; row++) {
        assert_true(cell(&report, row, "start") >= end_ns);
        end_ns = cell(&report, row, "end");
        in_view -= cell(&report, row, "count");
        wide -=
            cell(&report, row, "count") == 1 && end_ns - cell(&report, row, "start") >= pixel_ns;
    }
    assert_int_equal(in_view, 0);
    assert_int_equal(wide, 0); /* Each that is a pixel wide stands alone. */
}

TEST(a_view_has_each_record_once_in_few_spans)
{
    for (uint64_t round = 0, seed = 5; round < 200; round++) {
        RP_AUTO(rp_capture_deinit) rp_capture t = {0};
        RP_AUTO(rp_lanes_deinit) rp_lanes lanes = {0};
        size_t count = 1 + random_below(&seed, 600), placed = 0;
        for (size_t i = 0; i < count; i++)
            add_call(&t, (int64_t)random_below(&seed, LENGTH),
                     (int64_t)random_below(&seed, i % 20 ? 6 : 400), (int64_t)i + 1);
        assert_ok(rp_capture_finish(&t));
        assert_ok(rp_lanes_init(&lanes, &t, &(rp_options){0}));
        int64_t from_ns = (int64_t)random_below(&seed, LENGTH);
        rp_viewport view = {from_ns, from_ns + 1 + (int64_t)random_below(&seed, LENGTH),
                            1 + random_below(&seed, 300), .lane_count = 1};
        for (size_t i = 0; i < lanes.list.count; i++) {
            check_lane(&lanes, i, view);
            placed += lanes.list.at[i].count;
        }
        assert_int_equal(placed, count);
    }
}

TEST(a_kernel_points_to_its_call_and_what_is_too_deep_is_counted)
{
    RP_AUTO(rp_capture_deinit) rp_capture t = {0};
    RP_AUTO(rp_lanes_deinit) rp_lanes lanes = {0};
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    rp_shape shape = rp_capture_kernel(&t, rp_str_of("void k(int)"), (rp_str){0});
    for (int64_t i = 0; i < RP_DEEPEST_LANE + 3; i++)
        add_call(&t, i, 100, 2 * i + 2);
    rp_capture_add(&t, RP_DISPATCHES,
                   (rp_new_span){ORIGIN_NS + 200, ORIGIN_NS + 300, 9, .correlation = 6,
                                 rp_capture_shape(&t, &shape), rp_capture_stream(&t, 0, 1, 0, 7)});
    assert_ok(rp_capture_finish(&t));
    assert_ok(rp_lanes_init(&lanes, &t, &(rp_options){0}));
    assert_ok(rp_section_viewport(&lanes, (rp_viewport){.pixels = 10, .lane_count = 1}, &report));
    assert_int_equal(lanes.too_deep, 3);
    assert_string_equal(rp_table_text(rp_report_table(&report, 2), 0, "name"), "k");
    assert_int_equal(cell(&report, 0, "start"), 200);
    assert_int_equal(cell(&report, 0, "call_lane"), 3);
    assert_int_equal(cell(&report, 0, "call_start"), 2);
    assert_error(rp_section_viewport(&lanes, (rp_viewport){5, 5, 10, 0, 1}, &report),
                 "rising times");
}

RUN_TESTS(CASE(a_view_has_each_record_once_in_few_spans),
          CASE(a_kernel_points_to_its_call_and_what_is_too_deep_is_counted))
