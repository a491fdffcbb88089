/* The statistics of `compare`, and the parts of `trace` that need no process. */
#include "unit.h"

#include "analysis/suite/change.h"
#include "base/choice.h"
#include "profile/trace/trace.h"

TEST(the_interval_takes_students_published_values)
{
    static const double table[][2] = {{1, 12.706}, {2, 4.303},   {4, 2.776},  {8, 2.306},
                                      {30, 2.042}, {120, 1.980}, {1e6, 1.960}};
    for (size_t i = 0; i < RP_COUNT(table); i++)
        REQUIRE(fabs(rp_student_95(table[i][0]) - table[i][1]) < 0.001);
}

static double random_normal(uint64_t *seed)
{
    double u = ((double)random_below(seed, 1 << 30) + 0.5) / (1 << 30),
           v = (double)random_below(seed, 1 << 30) / (1 << 30);
    return sqrt(-2 * log(u)) * cos(2 * M_PI * v);
}

typedef struct {
    double slower, any_alarm, covered; /* Shares of the pairs. */
} shares;

static shares simulate(size_t base_count, size_t new_count, double factor, double noise)
{
    enum { PAIRS = 10000 };
    uint64_t seed = 2026;
    shares s = {0};
    for (int pair = 0; pair < PAIRS; pair++) {
        double base[10], new[10];
        for (size_t i = 0; i < 10; i++) {
            base[i] = 1 + noise * random_normal(&seed);
            new[i] = factor *(1 + noise * random_normal(&seed));
        }
        rp_change change =
            rp_change_between((rp_sample){base, base_count}, (rp_sample){new, new_count});
        rp_direction direction = rp_change_direction(change, 10);
        s.slower += (direction == RP_SLOWER) * 1.0 / PAIRS;
        s.any_alarm += (direction >= RP_SLOWER) * 1.0 / PAIRS;
        s.covered +=
            (change.low <= 100 * (factor - 1) && change.high >= 100 * (factor - 1)) * 1.0 / PAIRS;
    }
    print_message("%zu and %zu repeats, times %g, noise %g: %.4f regressions, %.4f with the "
                  "inconclusive, %.4f covered\n",
                  base_count, new_count, factor, noise, s.slower, s.any_alarm, s.covered);
    return s;
}

TEST(equal_pairs_seldom_raise_an_alarm)
{
    REQUIRE(simulate(5, 5, 1, 0.05).any_alarm <= 0.05);
    REQUIRE(simulate(5, 5, 1, 0.2).slower <= 0.05);
    REQUIRE(simulate(3, 10, 1, 0.2).slower <= 0.05);
}

TEST(nine_in_ten_slowdowns_of_15_percent_are_caught)
{
    shares s = simulate(5, 5, 1.15, 0.05);
    REQUIRE(s.slower >= 0.9);
    REQUIRE(fabs(s.covered - 0.95) < 0.01);
}

static rp_direction direction_of(double base, double new)
{
    return rp_change_direction(rp_change_between((rp_sample){&base, 1}, (rp_sample){&new, 1}), 10);
}

TEST(without_repeats_the_threshold_decides)
{
    assert_int_equal(direction_of(1, 1.1), RP_UNCHANGED);
    assert_int_equal(direction_of(1, 1.1001), RP_SLOWER);
    assert_int_equal(direction_of(1, 0.9), RP_UNCHANGED);
    assert_int_equal(direction_of(1, 0.8999), RP_FASTER);
    assert_int_equal(direction_of(0, 1e-9), RP_SLOWER);
    assert_int_equal(direction_of(0, 0), RP_UNCHANGED);
}

static rp_error *compare_results(const char *result, const char *reference, double tolerance)
{
    return rp_results_compare(rp_str_of(result), rp_str_of(reference), tolerance);
}

TEST(results_agree_but_for_spacing_and_the_tolerance)
{
    assert_ok(compare_results("(1, 'a', 2.50)\r\n", "(1,'a',2.5e0)", 0));
    assert_ok(compare_results("sum=100.004 rest=1e-17", "sum=100 rest=0", 1e-4));
    assert_error(compare_results("a\nsum=100.02", "a\nsum=100", 1e-4), "line 2 has \"100.02\"");
    assert_error(compare_results("9007199254740993", "9007199254740992", 0), "wrong result");
    assert_error(compare_results("-1", "1", 0.5), "wrong result");
    assert_error(compare_results("nan", "1", 0.5), "wrong result");
    assert_error(compare_results("row100", "row101", 0.5), "wrong result");
    assert_error(compare_results("1 2", "12", 0), "wrong result");
    assert_error(compare_results("", "1", 0), "it ends at line 1");
    assert_error(compare_results("1\n2", "1", 0), "goes on at line 2");
}

static void check_choice(const char **names, const char **selectors, size_t count,
                         const char *wanted)
{
    RP_AUTO(rp_free_at) bool *chosen = NULL;
    assert_ok(rp_choose(&(rp_strings){names, strlen(wanted), 0}, &(rp_strings){selectors, count, 0},
                        &chosen));
    for (size_t i = 0; wanted[i]; i++)
        assert_int_equal(chosen[i], wanted[i] == '1');
}

TEST(cases_are_chosen_by_number_place_or_name)
{
    const char *numbered[] = {"q1", "q3", "q6", "q10", "q11"}, *named[] = {"load", "q7", "join"};
    RP_AUTO(rp_free_at) bool *chosen = NULL;
    check_choice(numbered, (const char *[]){"1", "6-10"}, 2, "10110");
    check_choice(named, (const char *[]){"2", "join"}, 2, "011");
    check_choice(named, NULL, 0, "111");
    assert_error(rp_choose(&(rp_strings){numbered, 5, 0},
                           &(rp_strings){(const char *[]){"2"}, 1, 0}, &chosen),
                 "they are q1, q3");
}

static rp_error *read_cases(rp_trace_plan *plan, const char *text)
{
    return rp_trace_add_cases(plan, "c.yaml", rp_str_of(text), &(rp_strings){0});
}

TEST(a_command_is_split_without_a_shell)
{
    static const char *const words[] = {"./app", "a b", "$HOME", "", "c\"d", "e f", "x;y"};
    RP_AUTO(rp_trace_plan_deinit) rp_trace_plan plan = {0};
    assert_ok(read_cases(&plan, "- command: ./app 'a b' $HOME '' \"c\\\"d\" e\\ f 'x;y'\n"));
    REQUIRE(plan.cases.count == 1 && plan.cases.at->command.count == RP_COUNT(words));
    for (size_t i = 0; i < RP_COUNT(words); i++)
        assert_string_equal(plan.cases.at->command.at[i], words[i]);
}

TEST(a_bad_file_of_cases_names_the_place)
{
    static const char *const cases[][2] = {
        {"", "c.yaml"},
        {"cases: []", "lists no cases"},
        {"- name: a", "c.yaml:1:3: a case is a map with a command"},
        {"- {command: a, comand: b}", "not \"comand\""},
        {"- {command: a, name: ../b}", "c.yaml:1:22: the name \"../b\" goes into file names"},
        {"- {command: a, name: b}\n- {command: a, name: b}", "c.yaml:2:3: two cases are named b"},
        {"- command: a\n  command: b", "given twice"},
        {"- command: a | b", "no shell runs"},
        {"- command: a 'b", "never closed"},
        {"- command: [a, {timings}]", "in quotes"},
        {"- {command: a, env: [A=1]}", "env is a map"},
        {"- {command: a, timeout: soon}", "not \"soon\""},
        {"iterations: 3\ncases: [{command: a}]", "only `cases`"},
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        RP_AUTO(rp_trace_plan_deinit) rp_trace_plan plan = {0};
        assert_error(read_cases(&plan, cases[i][0]), cases[i][1]);
    }
}

RUN_TESTS(CASE(the_interval_takes_students_published_values),
          CASE(equal_pairs_seldom_raise_an_alarm),
          CASE(nine_in_ten_slowdowns_of_15_percent_are_caught),
          CASE(without_repeats_the_threshold_decides),
          CASE(results_agree_but_for_spacing_and_the_tolerance),
          CASE(cases_are_chosen_by_number_place_or_name), CASE(a_command_is_split_without_a_shell),
          CASE(a_bad_file_of_cases_names_the_place))
