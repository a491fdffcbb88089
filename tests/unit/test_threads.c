#include "unit.h"

#include "base/threads.h"

enum { JOBS = 50 };

static rp_error *fail_some(void *runs, size_t worker, size_t index)
{
    (void)worker;
    ((int *)runs)[index]++;
    return index % 10 == 7 ? rp_bad_input("task %zu", index) : NULL;
}

TEST(the_first_failure_is_the_one_reported)
{
    for (size_t threads = 1; threads < 6; threads++) {
        int runs[JOBS] = {0};
        assert_error(rp_parallel(threads, JOBS, fail_some, runs), "task 7");
        for (size_t i = 0; i < JOBS; i++)
            assert_in_range(runs[i], i <= 7, 1);
    }
}

static rp_error *count_down(void *steps, size_t index, uint64_t *left)
{
    ((uint64_t *)steps)[index]++;
    --*left;
    return NULL;
}

static bool until_half(void *last, uint64_t done, uint64_t total)
{
    *(uint64_t *)last = done;
    return done < total / 2;
}

TEST(sliced_jobs_all_finish_unless_cancelled)
{
    uint64_t sizes[JOBS], steps[JOBS] = {0}, last = 0;
    for (size_t i = 0; i < JOBS; i++)
        sizes[i] = 1 + i % 7;
    assert_ok(rp_run_sliced(3, JOBS, sizes, count_down, steps, (rp_progress){0}));
    assert_memory_equal(steps, sizes, sizeof sizes);
    assert_error(rp_run_sliced(1, JOBS, sizes, count_down, steps, (rp_progress){until_half, &last}),
                 "cancelled");
    assert_int_equal(last, 197 / 2);
}

RUN_TESTS(CASE(the_first_failure_is_the_one_reported),
          CASE(sliced_jobs_all_finish_unless_cancelled))
