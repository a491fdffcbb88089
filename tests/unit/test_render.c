#include "unit.h"

#include "analysis/labels.h"
#include "report/render/glyphs.h"
#include "report/render/render.h"

static void build(rp_report *report, const char *name)
{
    rp_report_add_section(report, "2", "Panel");
    rp_report_add_table(report, "2.1", "Panel")->show_ids = true;
    rp_report_add_column(report, "metric", "Metric", 0);
    rp_report_add_column(report, "value", "Avg", RP_MEASURE);
    rp_report_add_column(report, "id64", "Id64", RP_DATA_ONLY);
    rp_report_add_row(report, NULL)->percent = 50;
    rp_report_text(report, name);
    rp_report_number(report, 1.0 / 3);
    rp_report_integer(report, 9007199254740993);
    rp_report_add_row(report, NULL);
    rp_report_text(report, "Gone");
    rp_report_number(report, NAN);
    assert_ok(rp_report_check(report));
}

TEST(a_narrow_page_wraps_text_and_keeps_numbers)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_buf_deinit) rp_buf page = {0};
    build(&report, "L2 Cache Hit Rate");
    rp_render_terminal(
        &report, &(rp_page_style){.width = 32, .decimals = 2, .time_unit = "ns", .bars = true},
        &page);
    assert_string_equal(rp_buf_text(&page), "2. Panel\n"
                                            "================================\n"
                                            "Id     Metric         Avg\n"
                                            "--------------------------------\n"
                                            "2.1.0  L2 Cache Hit  0.33  ###..\n"
                                            "       Rate\n"
                                            "2.1.1  Gone           n/a\n");
}

TEST(json_and_csv_keep_every_digit_and_escape_text)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_buf_deinit) rp_buf json = {0};
    RP_AUTO(rp_buf_deinit) rp_buf csv = {0};
    build(&report, "=\"\\\x1b\xc2\x9b");
    rp_render_json(&report, &(rp_page_style){0}, &json);
    rp_render_csv(rp_report_table(&report, 0), &(rp_page_style){0}, &csv);
    assert_non_null(strstr(rp_buf_text(&json),
                           "\"metric\": \"=\\\"\\\\\\u001b\\u009b\", \"value\": "
                           "0.3333333333333333, \"id64\": \"9007199254740993\"}"));
    assert_non_null(strstr(json.at, "\"value\": null, \"id64\": null}"));
    assert_string_equal(rp_buf_text(&csv),
                        "Id,Metric,Avg,Id64\n"
                        "2.1.0,\"'=\"\"\\\x1b\xc2\x9b\",0.3333333333333333,9007199254740993\n"
                        "2.1.1,Gone,,\n");
}

TEST(lines_break_by_columns_not_bytes)
{
    rp_str text = rp_str_of("宽宽宽");
    assert_int_equal(rp_glyphs_width(text), 6);
    assert_true(rp_str_is(rp_glyphs_take_line(&text, 5), "宽宽"));
    assert_true(rp_str_is(rp_glyphs_take_line(&text, 1), "宽"));
}

TEST(labels_are_distinct_and_operators_are_not_brackets)
{
    static const char *const names[] = {"void f<1>(int)", "void f<2>(int)", "f(int)",
                                        "operator<<(A<int>->b)"};
    static const char *const wanted[] = {"f", "f #2", "f #3", "operator<<"};
    RP_AUTO(rp_intern_deinit) rp_intern kernels = {0};
    RP_AUTO(rp_intern_deinit) rp_intern labels = {0};
    for (size_t i = 0; i < RP_COUNT(names); i++)
        rp_intern_add_text(&kernels, names[i]);
    assert_ok(rp_labels_init(&labels, &kernels, &(rp_options){.name_depth = 1}, true));
    for (size_t i = 0; i < RP_COUNT(names); i++)
        assert_string_equal(rp_intern_text(&labels, i), wanted[i]);
}

RUN_TESTS(CASE(a_narrow_page_wraps_text_and_keeps_numbers),
          CASE(json_and_csv_keep_every_digit_and_escape_text),
          CASE(lines_break_by_columns_not_bytes),
          CASE(labels_are_distinct_and_operators_are_not_brackets))
