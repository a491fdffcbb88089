#include "pages.h"

static const char *levels[] = {"HBM", "MALL", "L2", "L1", "LDS"};

static rp_roof mi300x[] = {
    {"HBM", 5325, 0, true},
    {"L2", 34406, 2, true},
    {"L1", 81715, 3, true},
    {"LDS", 81715, 4, true},
    {"FP32 vector", 163430, RP_NONE, true},
    {"FP16 matrix", 1307443, RP_NONE, false},
};

static rp_table *add_table(rp_report *report, const char *id, const char *title)
{
    rp_report_add_section(report, id, title);
    rp_table *table = rp_report_add_table(report, id, title);
    RP_ADD_COLUMNS(report, {"row", "Row", 0});
    return table;
}

/* It has room for a point at each level of each item, and none yet. */
static rp_plot *add_plot(rp_report *report, size_t items, const char *label)
{
    rp_plot *plot = rp_report_new(report, 1, sizeof *plot);
    *plot = (rp_plot){"FLOP/byte",
                      "GFLOP/s",
                      levels,
                      mi300x,
                      rp_report_new(report, items + 1, sizeof(rp_plot_item)),
                      rp_report_new(report, items * RP_COUNT(levels) + 1, sizeof(rp_point)),
                      RP_COUNT(levels),
                      RP_COUNT(mi300x),
                      items,
                      0};
    for (size_t i = 0; i < items; i++)
        plot->items[i] =
            (rp_plot_item){(int64_t)i, label, rp_report_printf(report, "name%zu()", i)};
    add_table(report, "4", "Roofline")->plot = plot;
    return plot;
}

static double random_size(uint64_t *seed, uint64_t decades)
{
    return pow(10, (double)random_below(seed, decades * 100 + 1) / 100 - (double)decades / 3);
}

static rp_plot *add_random_plot(rp_report *report, uint64_t *seed)
{
    static const size_t counts[] = {1, 2, 10, 200};
    uint64_t decades = random_below(seed, 13);
    rp_plot *plot = add_plot(report, counts[random_below(seed, RP_COUNT(counts))], "kernel");
    for (uint32_t item = 0; item < plot->item_count; item++) {
        double y = random_size(seed, decades);
        for (uint32_t level = 0; level < RP_COUNT(levels); level++)
            if (!level || random_below(seed, 2))
                plot->points[plot->point_count++] =
                    (rp_point){item, level, random_size(seed, decades), y};
    }
    uint32_t slopes = (uint32_t)random_below(seed, 6);
    plot->roof_count = slopes + random_below(seed, 13);
    plot->roofs = rp_report_new(report, plot->roof_count + 1, sizeof(rp_roof));
    for (uint32_t i = 0; i < plot->roof_count; i++)
        plot->roofs[i] = (rp_roof){rp_report_printf(report, "Roof_%c", 'a' + i),
                                   random_size(seed, decades), i < slopes ? i : RP_NONE, i % 3 > 0};
    return plot;
}

/* Counts, for each item and level, the marks such as "o^12" in an ASCII page. */
static void count_marks(const char *page, size_t (*marks)[RP_COUNT(levels)])
{
    static const char symbols[] = "o#^*v";
    for (const char *at = page; *at; at++) {
        const char *symbol = strchr(symbols, *at), *number = at + strspn(at, symbols);
        if (symbol && rp_is_digit(*number)) {
            size_t item = strtoul(number, NULL, 10);
            REQUIRE(item < 200);
            marks[item][symbol - symbols]++;
        }
    }
}

TEST(a_plot_in_text_shows_each_point_once_and_names_each_roof)
{
    RP_AUTO(rp_buf_deinit) rp_buf page = {0};
    for (uint64_t round = 0, seed = 1; round < 400; round++) {
        RP_AUTO(rp_report_deinit) rp_report report = {0};
        const rp_plot *plot = add_random_plot(&report, &seed);
        size_t width = 30 + random_below(&seed, 140), marks[200][RP_COUNT(levels)] = {0};
        draw_terminal(&report, page_style(width, true), &page);
        draw_terminal(&report, page_style(width, false), &page);
        count_marks(page.at, marks);
        for (size_t i = 0; i < plot->point_count; i++)
            assert_int_equal(marks[plot->points[i].item][plot->points[i].level], 1);
        for (size_t i = 0; i < plot->roof_count; i++)
            assert_has(&page, plot->roofs[i].name);
    }
}

TEST(a_plot_in_svg_has_each_point_item_and_roof)
{
    for (uint64_t round = 0, seed = 2; round < 100; round++) {
        RP_AUTO(rp_report_deinit) rp_report report = {0};
        RP_AUTO(rp_buf_deinit) rp_buf svg = {0};
        const rp_plot *plot = add_random_plot(&report, &seed);
        rp_render_svg(rp_report_table(&report, 0), &svg);
        assert_sound_markup(&svg);
        assert_int_equal(count_in(&svg, "class=\"dot\""), plot->point_count);
        assert_int_equal(count_in(&svg, "<title>name"), plot->item_count);
        for (size_t i = 0; i < plot->roof_count; i++)
            assert_has(&svg, plot->roofs[i].name);
    }
}

TEST(points_in_one_cell_share_a_mark)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_buf_deinit) rp_buf page = {0};
    static const rp_point points[] = {
        {0, 0, 1, 100}, {0, 2, 1, 100}, {1, 0, 50, 5000}, {2, 3, 50, 5000}};
    rp_plot *plot = add_plot(&report, 3, "kernel");
    memcpy(plot->points, points, sizeof points);
    plot->point_count = RP_COUNT(points);
    draw_terminal(&report, page_style(80, true), &page);
    assert_has(&page, "●▲0");
    assert_has(&page, "Shared  +A ●1 ◆2\n");
    assert_has(&page, "HBM 5,325 GB/s");
    assert_has(&page, "FP16 matrix 1,307,443 GFLOP/s (data sheet)");
    assert_int_equal(count_in(&page, "data sheet"), 1);
}

TEST(only_svg_draws_a_plot_with_no_points)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_buf_deinit) rp_buf page = {0};
    add_plot(&report, 0, "");
    draw_terminal(&report, page_style(80, true), &page);
    assert_lacks(&page, "GFLOP/s");
    rp_render_svg(rp_report_table(&report, 0), &page);
    assert_has(&page, "No kernel has a point");
    assert_has(&page, ">L1, LDS<");
    assert_int_equal(count_in(&page, "class=\"roof sheet\""), 1);
    assert_int_equal(count_in(&page, "(data sheet)"), 1);
}

TEST(labels_stay_text_in_a_plot)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_buf_deinit) rp_buf svg = {0};
    rp_plot *plot = add_plot(&report, 1, HOSTILE);
    plot->items[0].name = report.sections.at[0].tables.at[0].title = HOSTILE;
    plot->points[plot->point_count++] = (rp_point){0, 0, 1, 1};
    rp_render_svg(rp_report_table(&report, 0), &svg);
    assert_sound_markup(&svg);
    assert_has(&svg, "<title>&lt;/script&gt;&lt;img");
}

static rp_table *add_small_diagram(rp_report *report)
{
    static rp_box_line waves[] = {{RP_INSIDE, "VALU", "", 1234567, false}};
    static rp_box_line lds[] = {{RP_INFLOW, "Req", "", 0.004, false},
                                {RP_INSIDE, "Latency", "cyc", NAN, false}};
    static rp_box_line l1[] = {{RP_INFLOW, "Read", "", 16, false},
                               {RP_INSIDE, "Hit", "%", 103.2, true},
                               {RP_OUTFLOW, "Bandwidth", "GB/s", 1.5e7, false}};
    static rp_box_line l2[] = {{RP_INSIDE, "Hit", "%", 33.333, false}};
    static rp_box boxes[] = {
        {"Waves", 0, waves, 1}, {"LDS", 1, lds, 2}, {"L1", 1, l1, 3}, {"L2", 2, l2, 1}};
    static const rp_diagram diagram = {boxes, RP_COUNT(boxes), "Counts are per wave."};
    rp_table *table = add_table(report, "3", "Chart");
    table->diagram = &diagram;
    table->note = "A note.";
    return table;
}

TEST(a_diagram_is_boxes_and_arrows)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_buf_deinit) rp_buf page = {0};
    add_small_diagram(&report);
    draw_terminal(&report, page_style(51, false), &page);
    assert_string_equal(page.at, "3. Chart\n"
                                 "===================================================\n"
                                 "+ Waves ------------------------------------------+\n"
                                 "|                VALU   1,234,567                 |\n"
                                 "+-+-----------------------------------------------+\n"
                                 "  +-------------------------+\n"
                                 "  | Req   0.004             | Read   16\n"
                                 "  v                         v\n"
                                 "+ LDS ------------------+ + L1 -------------------+\n"
                                 "| Latency           n/a | | Hit            103? % |\n"
                                 "+-----------------------+ +-+---------------------+\n"
                                 "                            | Bandwidth  15.0M GB/s\n"
                                 "                            v\n"
                                 "+ L2 ---------------------------------------------+\n"
                                 "|                  Hit   33.3 %                   |\n"
                                 "+-------------------------------------------------+\n"
                                 "Counts are per wave. A value with ? needs a second\n"
                                 "look.\n"
                                 "A note.\n");
}

TEST(a_diagram_gives_way_to_its_table_on_request)
{
    RP_AUTO(rp_report_deinit) rp_report report = {0};
    RP_AUTO(rp_buf_deinit) rp_buf page = {0};
    add_small_diagram(&report);
    rp_page_style styles[] = {page_style(80, true), page_style(80, true), page_style(80, true)};
    rp_render_markdown(&report, "", styles, &page);
    assert_has(&page, "```text\n┌ Waves ─");
    assert_has(&page, "| Row |");
    styles[0].bars = false;
    styles[1].columns = (rp_u32s){(uint32_t[]){0}, 1, 1};
    styles[2].on_request = (rp_strings){(const char *[]){"Description"}, 1, 1};
    for (size_t i = 0; i < RP_COUNT(styles); i++) {
        draw_terminal(&report, styles[i], &page);
        assert_has(&page, "Row\n");
        assert_lacks(&page, "Waves");
    }
}

/* Returns how many lines it has. Each label is "<...>", and each unit ends in "!". */
static size_t add_random_diagram(rp_report *report, uint64_t *seed)
{
    static const char *const units[] = {"!", "cy!", "GB/!"};
    rp_diagram *diagram = rp_report_new(report, 1, sizeof *diagram);
    size_t total = 0;
    diagram->boxes = rp_report_new(report, 24, sizeof(rp_box));
    for (uint32_t stage = 0, stages = 1 + (uint32_t)random_below(seed, 6); stage < stages; stage++)
        for (uint64_t boxes = 1 + random_below(seed, 4); boxes--;) {
            size_t count = random_below(seed, 12);
            rp_box_line *lines = rp_report_new(report, count + 1, sizeof *lines);
            for (size_t i = 0; i < count; i++)
                lines[i] = (rp_box_line){
                    (rp_line_place)random_below(seed, 3),
                    rp_report_printf(report, "<%.*s>", (int)random_below(seed, 11), "abcdefghij"),
                    units[random_below(seed, 3)], random_size(seed, 9) * pow(100, (double)(i % 5)),
                    !random_below(seed, 9)};
            diagram->boxes[diagram->box_count++] = (rp_box){"Box", stage, lines, count};
            total += count;
        }
    add_table(report, "3", "Chart")->diagram = diagram;
    return total;
}

TEST(a_diagram_keeps_every_figure_at_any_width)
{
    RP_AUTO(rp_buf_deinit) rp_buf page = {0};
    for (uint64_t round = 0, seed = 3; round < 600; round++) {
        RP_AUTO(rp_report_deinit) rp_report report = {0};
        size_t lines = add_random_diagram(&report, &seed);
        draw_terminal(&report, page_style(30 + round % 131, round % 2), &page);
        assert_int_equal(count_in(&page, "<"), lines);
        assert_int_equal(count_in(&page, ">"), lines);
        assert_int_equal(count_in(&page, "!"), lines);
        assert_int_equal(count_in(&page, " Box "), rp_report_table(&report, 0)->diagram->box_count);
        page.size = 0;
        rp_render_svg(rp_report_table(&report, 0), &page);
        assert_sound_markup(&page);
        assert_int_equal(count_in(&page, "&lt;"), lines);
    }
}

RUN_TESTS(CASE(a_plot_in_text_shows_each_point_once_and_names_each_roof),
          CASE(a_plot_in_svg_has_each_point_item_and_roof), CASE(points_in_one_cell_share_a_mark),
          CASE(only_svg_draws_a_plot_with_no_points), CASE(labels_stay_text_in_a_plot),
          CASE(a_diagram_is_boxes_and_arrows), CASE(a_diagram_gives_way_to_its_table_on_request),
          CASE(a_diagram_keeps_every_figure_at_any_width))
