#include "unit.h"

#include "base/demangle.h"
#include "base/intern.h"
#include "base/number.h"
#include "base/packed.h"
#include "base/quantile.h"

#include <stdio.h>

TEST(counts_parse_as_strtoull_does)
{
    uint64_t seed = 1;
    for (int round = 0; round < 200000; round++) {
        char text[64] = {0};
        size_t size = random_below(&seed, 20), digits = 0;
        for (size_t i = 0; i < size; i++)
            text[i] = (char)(random_below(&seed, 30) ? '0' + random_below(&seed, 10)
                                                     : random_below(&seed, 256));
        if (random_below(&seed, 3) == 0) {
            text[size++] = '.';
            text[size++] = '0';
        }
        text[size] = ',';
        while (rp_is_digit(text[digits]))
            digits++;
        bool is_count = digits >= 1 && digits <= 16 &&
                        (digits == size || (digits + 2 == size && !memcmp(text + digits, ".0", 2)));
        uint64_t parsed = 0, scanned = 0;
        const char *cursor = text;
        assert_int_equal(rp_parse_count(text, size, &parsed), is_count);
        assert_int_equal(rp_scan_count(&cursor, &scanned) && cursor == text + size, is_count);
        if (is_count)
            assert_true(parsed == strtoull(text, NULL, 10) && scanned == parsed);
    }
}

TEST(integers_are_exact_and_bounded)
{
    int64_t value;
    assert_true(rp_parse_i64(rp_str_of("9223372036854775807"), &value) && value == INT64_MAX);
    static const char *const bad[] = {"", "-", "9223372036854775808", "12x", " 1", "1.0"};
    for (size_t i = 0; i < RP_COUNT(bad); i++)
        assert_false(rp_parse_i64(rp_str_of(bad[i]), &value));
}

TEST(doubles_read_back_as_they_were_written)
{
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        double value = random_double(&seed), back = NAN;
        if (!isfinite(value))
            continue;
        rp_buf_double(&text, value);
        assert_true(rp_parse_double((rp_str){text.at, text.size}, &back));
        assert_same(back, value);
    }
    double value;
    assert_false(rp_parse_double(rp_str_of("inf"), &value) ||
                 rp_parse_double(rp_str_of("1e999"), &value));
}

TEST(fixed_numbers_round_as_printf_does)
{
    uint64_t seed = 5;
    for (int round = 0; round < 100000; round++) {
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        char wanted[400];
        int decimals = (int)random_below(&seed, 9);
        double near_tie =
            ((double)random_below(&seed, 1ULL << round % 50) + 0.5) / pow(10, decimals);
        double value = round % 3
                           ? nextafter(near_tie, round % 3 == 1 ? near_tie : random_double(&seed))
                           : random_double(&seed) / pow(10, round % 11);
        rp_buf_fixed(&text, value, decimals);
        snprintf(wanted, sizeof wanted, "%.*f", decimals, value == 0 ? 0 : value);
        assert_string_equal(rp_buf_text(&text), wanted);
    }
}

static int rising(const void *a, const void *b)
{
    return RP_ORDER(*(const double *)a, *(const double *)b);
}

TEST(quantiles_equal_those_of_a_sort)
{
    static const double fractions[] = {0.75, 0, RP_MEDIAN_FRACTION, 0.25, 1};
    static double values[3000], sorted[3000];
    uint64_t seed = 3;
    for (int round = 0; round < 600; round++) {
        size_t count = 1 + random_below(&seed, round % 4 ? 40 : 3000),
               kinds = 1 + random_below(&seed, count);
        for (size_t i = 0; i < count; i++)
            values[i] = sorted[i] =
                4.0 * (double)(round % 3 ? random_below(&seed, kinds) : i % kinds);
        double results[RP_COUNT(fractions)];
        rp_quantiles(values, count, fractions, RP_COUNT(fractions), results);
        qsort(sorted, count, sizeof *sorted, rising);
        for (size_t i = 0; i < RP_COUNT(fractions); i++) {
            double at = (i == 2 ? 0.5 : fractions[i]) * (double)(count - 1),
                   low = sorted[(size_t)at];
            assert_same(results[i], low + (sorted[(size_t)ceil(at)] - low) * (at - floor(at)));
        }
    }
}

TEST(a_median_keeps_infinity)
{
    double values[40];
    for (size_t i = 0; i < RP_COUNT(values); i++)
        values[i] = i == 7 ? 1 : INFINITY;
    assert_same(rp_median(values, RP_COUNT(values)), INFINITY);
    assert_same(rp_median(values, 0), NAN);
}

TEST(interned_keys_keep_their_numbers_as_the_set_grows)
{
    RP_AUTO(rp_intern_deinit) rp_intern set = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < 5000; i++)
            assert_int_equal(rp_intern_add(&set, &i, sizeof i), i);
    assert_int_equal(rp_intern_find_text(&set, "absent"), RP_NONE);
}

TEST(a_map_keeps_the_first_value_of_each_key_in_order)
{
    RP_AUTO(rp_map_deinit) RP_MAP(uint32_t) map = {0};
    assert_null(rp_map_find(&map, rp_str_of("absent")));
    for (uint32_t i = 0; i < 3000; i++) {
        uint32_t key = i % 1000, *value = rp_map_add(&map, RP_KEY(key), i);
        assert_ptr_equal(value, &map.at[key]);
        assert_ptr_equal(value, rp_map_find(&map, RP_KEY(key)));
        assert_int_equal(map.at[key], key);
    }
    assert_int_equal(map.count, 1000);
}

TEST(names_compare_as_people_read_them)
{
    assert_true(rp_compare_natural("pmc_perf_2", "pmc_perf_10") < 0);
    assert_true(rp_compare_natural("a1b", "a1") > 0);
    assert_true(rp_str_like(rp_str_of("Dispatch ID"), "dispatch_id"));
    assert_false(rp_str_like(rp_str_of("Dispatch"), "dispatch_id"));
    rp_suggestion near = {.typed = "dsipatch"}, far = {.typed = "banana"};
    for (const char *const *word = (const char *const[]){"decimal", "dispatch", "path", NULL};
         *word; word++) {
        rp_suggest(&near, *word);
        rp_suggest(&far, *word);
    }
    assert_string_equal(near.best, "dispatch");
    assert_null(far.best);
}

TEST(stray_bytes_become_utf8)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_buf_add_utf8(&text, (rp_str){"\xe9 \xc3\xa9 \x80\0", 7});
    assert_string_equal(rp_buf_text(&text), "é é €\xef\xbf\xbd");
}

TEST(only_mangled_names_are_demangled)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_demangle(&text, "_Z4copyPd.kd");
    rp_demangle(&text, "i [clone .kd]");
    rp_demangle(&text, "_Znot");
    assert_string_equal(rp_buf_text(&text), "copy(double*)i_Znot");
}

/* Each block has values of another width, from none to all 64 bits, around any base. */
static int64_t packed_cell(size_t row, size_t column)
{
    uint64_t block = row / RP_PACKED_ROWS * 3 + column, seed = row * 3 + column;
    uint64_t mask = block % 65 ? UINT64_MAX >> (64 - block % 65) : 0;
    return (int64_t)(random_below(&block, UINT64_MAX) + (random_below(&seed, UINT64_MAX) & mask));
}

TEST(a_packed_table_gives_back_values_of_any_width)
{
    enum { COLUMNS = 3, ROWS = 66 * RP_PACKED_ROWS + 17 };
    RP_AUTO(rp_packed_deinit) rp_packed table = {0};
    REQUIRE(rp_packed_init(&table, COLUMNS));
    for (size_t row = 0; row < ROWS; row++) {
        int64_t cells[] = {packed_cell(row, 0), packed_cell(row, 1), packed_cell(row, 2)};
        REQUIRE(rp_packed_add(&table, COLUMNS, cells));
        assert_int_equal(rp_packed_get(&table, COLUMNS, row, 1), cells[1]);
    }
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
        assert_int_equal(rp_packed_get(&table, COLUMNS, i / COLUMNS, i % COLUMNS),
                         packed_cell(i / COLUMNS, i % COLUMNS));
}

TEST(packed_indexes_keep_none_and_take_the_bytes_that_they_need)
{
    RP_AUTO(rp_packed_deinit) rp_packed table = {0};
    uint32_t indexes[3 * RP_PACKED_ROWS];
    for (uint32_t i = 0; i < RP_COUNT(indexes); i++)
        indexes[i] = i < RP_PACKED_ROWS ? i % 4 - 1 : i < 2 * RP_PACKED_ROWS ? 7 : i << 22;
    REQUIRE(rp_packed_from(&table, indexes, RP_COUNT(indexes), 0));
    for (size_t i = 0; i < RP_COUNT(indexes); i++)
        assert_int_equal(rp_packed_index(&table, i), indexes[i]);
    assert_int_equal(table.blocks.at[0].row_bytes, 1);
    assert_int_equal(table.blocks.at[1].row_bytes, 0);
    rp_packed_deinit(&table);
    REQUIRE(rp_packed_from(&table, indexes, RP_COUNT(indexes) - 1, 1));
    for (size_t i = 0; i < table.count; i++)
        assert_int_equal(rp_packed_index(&table, i), indexes[i]);
}

RUN_TESTS(CASE(a_packed_table_gives_back_values_of_any_width),
          CASE(packed_indexes_keep_none_and_take_the_bytes_that_they_need),
          CASE(counts_parse_as_strtoull_does), CASE(integers_are_exact_and_bounded),
          CASE(doubles_read_back_as_they_were_written), CASE(fixed_numbers_round_as_printf_does),
          CASE(quantiles_equal_those_of_a_sort), CASE(a_median_keeps_infinity),
          CASE(interned_keys_keep_their_numbers_as_the_set_grows),
          CASE(a_map_keeps_the_first_value_of_each_key_in_order),
          CASE(names_compare_as_people_read_them), CASE(stray_bytes_become_utf8),
          CASE(only_mangled_names_are_demangled))
