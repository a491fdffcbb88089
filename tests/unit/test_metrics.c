/* Formulas, from a catalog in memory to their values. */
#include "unit.h"

#include "metrics/compile.h"
#include "metrics/evaluate.h"
#include "metrics/kernels.h"

/* Columns A and B repeat these; N counts the rows from 10^9. Duration is like B. Any other is
 * absent. */
static const double column_a[] = {1, 2, 6, NAN, 3}, column_b[] = {2, 0, 4, 1, 10};

static void get(const void *graph, size_t input, size_t first, size_t count, double *out)
{
    char name = ((const rp_graph *)graph)->inputs.at[input].name[0];
    for (size_t i = 0; i < count; i++)
        out[i] = name == 'N' ? 1e9 + (double)(first + i) / 3
                             : (name == 'A' ? column_a : column_b)[(first + i) % 5];
}

typedef struct {
    const char *delta;
    bool pooled;
    rp_data data;
} setup;

static rp_error *evaluate(const char *formula, setup s, double *value)
{
    RP_AUTO(rp_buf_deinit) rp_buf latest = {0};
    rp_buf_printf(
        &latest,
        "terms: {twice: 2 * A, loop: $loop + 1}\n"
        "panels: {2: {title: P, tables: {1: {title: T, columns: {v: {title: V}}, metrics: {\n"
        "  gone: {}, m: {v: \"%s\"}}}}}}\n",
        formula);
    const char *chips =
        "{families: {f: {common: c, latest: l}}, architectures: {x: {family: f, delta: d}}}";
    const char *common = "denominators: {per_kernel: 1}",
               *delta = s.delta ? s.delta : "drop: [gone]";
    const rp_catalog_file files[] = {{"chips.yaml", chips, strlen(chips)},
                                     {"c", common, strlen(common)},
                                     {"l", latest.at, latest.size},
                                     {"d", delta, strlen(delta)},
                                     {0}};
    RP_AUTO(rp_catalog_deinit) rp_catalog catalog = {0};
    RP_AUTO(rp_compiler_deinit) rp_compiler compiler = {0};
    const rp_facts machine = {0};
    uint32_t node = 0;
    RP_TRY(rp_catalog_init(&catalog, files));
    RP_TRY(rp_catalog_load(&catalog, "x", false));
    RP_TRY(rp_compiler_init(&compiler, &catalog, &machine, "per_kernel", s.pooled));
    RP_TRY(rp_compile_row(&compiler, catalog.panels.at->tables.at, 0, &node));
    const rp_graph *graph = &compiler.graph;
    uint8_t missing[16] = {0}, absent[256];
    double values[256];
    for (size_t i = 0; i < graph->inputs.count; i++)
        missing[i] = !strchr("ABND", graph->inputs.at[i].name[0]);
    rp_graph_spread(graph, missing, absent);
    s.data = (rp_data){s.data.row_count ? s.data.row_count : 5, get, graph, s.data.threads,
                       s.data.no_simd};
    RP_TRY(rp_evaluate(graph, &s.data, absent, values));
    *value = values[node];
    return NULL;
}

static double value_of(const char *formula, setup s)
{
    double value = 0;
    assert_ok(evaluate(formula, s, &value));
    return value;
}

TEST(the_language)
{
    static const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"1 + 2 * 3 - 8 / 4 / 2", 6},
        {"-2 * -(1 - 4)", -6},
        {"1 if 2 > 3 else 4 if 1 <= 1 else 5", 4},
        {"AVG(A)", 3},
        {"SUM($twice)", 24},
        {"SUM(2 * $denom)", 10},
        {"MIN(A) + MAX(A)", 7},
        {"MEDIAN(A)", 2.5},
        {"QUANTILE(A, 0.25)", 1.75},
        {"STD(A * 0 + B * 0 + 1)", 0},
        {"MAX(A / B)", INFINITY},
        {"MAX(RATIO(A, B))", 1.5},
        {"MIN(RATIO(A, B, 0))", 0},
        {"SUM(A if B != 0 else None)", 10},
        {"SUM(MAX(A - B, 0))", 4},
        {"ROUND(2.5, 0) + ROUND(3.5, 0)", 6},
        {"MOD(-1, 32)", 31},
        {"SUM(NOISE_CLAMP(A - B, A))", 4},
        {"TO_INT(-2.7)", -2},
        {"MAX(A / AVG(A))", 2},
        {"CHANNELS(ch * ch, 4)", 14},
        {"AVG(7)", 7},
        {"SUM(A if B != None else C)", NAN},
        {"None + 1", NAN},
        {"$max_sclk", NAN},
        {"AVG(A * None)", NAN},
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++)
        assert_same(value_of(cases[i].formula, (setup){0}), cases[i].value);
}

TEST(pooling_divides_sums_only_for_a_quotient)
{
    const setup pooled = {.pooled = true};
    assert_same(value_of("AVG(A / B)", pooled), 10.0 / 16);
    assert_same(value_of("AVG(100 * RATIO(A, B, 0) / 2)", pooled), 500.0 / 16);
    assert_same(value_of("AVG(A / B / B if B != 0 else 0)", pooled), 10.0 / 120);
    assert_same(value_of("AVG(A / 2)", pooled), 1.5);
    assert_same(value_of("AVG(1 + RATIO(A, B))", pooled), (1.5 + 2.5 + 1.3) / 3);
}

TEST(errors_point_at_the_place)
{
    static const char *const cases[][2] = {
        {"AVG(A +* B)", "l:3:20: character 8 of the formula, at \"* B)\": expected a number"},
        {"AVG(A", "at the end of the formula: expected \")\""},
        {"1 2", "character 3 of the formula, at \"2\": expected an operator"},
        {"1 if 2", "expected \"else\""},
        {"AVG($twise)",
         "character 5 of the formula, at \"$twise)\": $twise is not defined; did you mean $twice"},
        {"AGV(A)", "did you mean AVG"},
        {"AVG(A, B)", "does not take 2 arguments"},
        {"$loop",
         "l:1:29: character 1 of the formula, at \"$loop + 1\": $loop is defined by itself"},
        {"A + 1", "put AVG"},
        {"AVG(A[ch])", "needs a table of channels"},
        {"QUANTILE(A, B)", "must not depend on counters"},
        {"((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((1",
         "nested more than"},
    };
    double value;
    for (size_t i = 0; i < RP_COUNT(cases); i++)
        assert_error(evaluate(cases[i][0], (setup){0}, &value), cases[i][1]);
}

TEST(a_delta_renames_redefines_and_changes)
{
    double value;
    assert_same(value_of("SUM($twice)", (setup){.delta = "{drop: [gone], rename: {A: B}}"}), 34);
    assert_same(value_of("SUM($twice)", (setup){.delta = "{drop: [gone], terms: {twice: A}}"}), 12);
    assert_same(value_of("1", (setup){.delta = "change: {gone: {v: 9}}"}), 9);
    assert_error(evaluate("1", (setup){.delta = "drop: [other]"}, &value), "d:1:8: no metric");
    assert_error(evaluate("1", (setup){.delta = "change: {m: {w: 1}}"}, &value), "neither a field");
}

TEST(equal_terms_stand_once)
{
    RP_AUTO(rp_graph_deinit) rp_graph graph;
    rp_graph_init(&graph);
    for (int twice = 0; twice < 2; twice++)
        rp_graph_apply(&graph, RP_OP_ADD, rp_graph_column(&graph, "A", NULL),
                       rp_graph_column(&graph, "A", "L"), RP_NODE_NONE);
    assert_int_equal(graph.nodes.count, 4);
}

TEST(many_rows_give_the_same_bits_with_any_threads)
{
    enum { ROWS = 300001 };
    const char *formula = "STD(N) + AVG(N / B) + SUM(A * N) + QUANTILE(N * A, 0.3)";
    double wanted =
        value_of(formula, (setup){.pooled = true,
                                  .data = {.row_count = ROWS, .threads = 1, .no_simd = true}});
    for (size_t threads = 2; threads < 5; threads++)
        assert_same(value_of(formula, (setup){.pooled = true,
                                              .data = {.row_count = ROWS, .threads = threads}}),
                    wanted);
    double deviation = value_of("STD(N)", (setup){.data.row_count = ROWS});
    assert_true(isfinite(wanted) &&
                fabs(deviation / (sqrt(ROWS * (ROWS + 1.0) / 12) / 3) - 1) < 1e-11);
}

TEST(avx2_kernels_give_the_bits_of_their_twins)
{
    enum { COUNT = 32 };
    const rp_kernels *fast = rp_avx2_kernels(), *plain = &rp_scalar_kernels;
    uint64_t seed = 8;
    if (!fast) {
        skip();
        return;
    }
    for (int round = 0; round < 3000; round++) {
        double a[COUNT], b[COUNT], c[COUNT], got[COUNT];
        size_t count = RP_LANES * (1 + random_below(&seed, COUNT / RP_LANES));
        for (size_t i = 0; i < COUNT; i++) {
            a[i] = random_double(&seed);
            b[i] = random_double(&seed);
            c[i] = random_double(&seed);
        }
        for (int twin = 0; twin < 2 * RP_OP_TRUNCATE; twin++) {
            rp_op op = RP_OP_ADD + twin / 2 % (RP_OP_TRUNCATE - RP_OP_ADD + 1);
            (twin % 2 ? fast : plain)->apply(op, a, b, c, got, count);
            for (size_t i = 0; i < count; i++)
                assert_same(got[i], rp_op_apply(op, a[i], b[i], c[i]));
        }
        rp_stats x = fast->stats(a, count), y = plain->stats(a, count);
        rp_pool p = fast->pool(a, b, c, count), q = plain->pool(a, b, c, count);
        const double pairs[][2] = {{x.count, y.count},     {x.sum, y.sum}, {x.minimum, y.minimum},
                                   {x.maximum, y.maximum}, {p.top, q.top}, {p.bottom, q.bottom}};
        for (size_t i = 0; i < RP_COUNT(pairs); i++)
            assert_same(pairs[i][0], pairs[i][1]);
    }
}

RUN_TESTS(CASE(the_language), CASE(pooling_divides_sums_only_for_a_quotient),
          CASE(errors_point_at_the_place), CASE(a_delta_renames_redefines_and_changes),
          CASE(equal_terms_stand_once), CASE(many_rows_give_the_same_bits_with_any_threads),
          CASE(avx2_kernels_give_the_bits_of_their_twins))
