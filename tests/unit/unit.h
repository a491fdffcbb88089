/* What the unit tests share: cmocka, checks on errors and doubles, and seeded random numbers. */
#ifndef RP_UNIT_H
#define RP_UNIT_H

#include "base/text.h"
#include "io/csv.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }
#define CASE cmocka_unit_test

/* cmocka's own failure does not say that it never returns, which misleads the analyzer. */
#define FAIL(...)                                                                                  \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            FAIL("%s", #condition);                                                                \
    } while (0)

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        const rp_error *unexpected = (call);                                                       \
        if (unexpected)                                                                            \
            FAIL("%s", unexpected->message);                                                       \
    } while (0)

#define assert_error(call, part)                                                                   \
    do {                                                                                           \
        rp_error *expected = (call);                                                               \
        if (!expected || !strstr(expected->message, part))                                         \
            FAIL("\"%s\" lacks \"%s\"", expected ? expected->message : "success", part);           \
        rp_error_free(expected);                                                                   \
    } while (0)

/* Equal, where NaN equals NaN. */
#define assert_same(got, wanted)                                                                   \
    do {                                                                                           \
        double ours = (got), theirs = (wanted);                                                    \
        if (ours != theirs && !(isnan(ours) && isnan(theirs)))                                     \
            FAIL("%.17g is not %.17g", ours, theirs);                                              \
    } while (0)

static inline uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    uint64_t x = *seed += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return (x ^ x >> 31) % limit;
}

/* Mostly ordinary numbers, with zeros, infinities and NaN among them. */
static inline double random_double(uint64_t *seed)
{
    static const double special[] = {0, -0.0, 1, INFINITY, -INFINITY, NAN, 1e-300, 1e300};
    uint64_t pick = random_below(seed, 64);
    return pick < RP_COUNT(special) ? special[pick]
                                    : ((double)random_below(seed, 2000001) - 1e6) / 7;
}

static inline void open_csv(rp_csv *csv, const char *bytes, size_t size)
{
    rp_source *source = NULL;
    assert_ok(rp_source_open_memory(bytes, size, &source));
    assert_ok(rp_source_decode(&source));
    rp_csv_init(csv, source);
}

#endif
