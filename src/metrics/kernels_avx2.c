/* The kernels for AVX2, chosen at run time. Each gives the same bits as its twin in kernels.c. */
#include "metrics/kernels.h"

#include "base/threads.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <math.h>

#define AVX2 __attribute__((target("avx2")))
#define A _mm256_loadu_pd(a + i)
#define B _mm256_loadu_pd(b + i)
#define C _mm256_loadu_pd(c + i)
#define IS_NOT_ZERO(x) _mm256_cmp_pd(x, _mm256_setzero_pd(), _CMP_NEQ_UQ)

#define APPLY_CASE(op, expression)                                                                 \
    case op:                                                                                       \
        for (size_t i = 0; i < count; i += RP_LANES)                                               \
            _mm256_storeu_pd(out + i, expression);                                                 \
        break

AVX2 static void apply(rp_op op, const double *a, const double *b, const double *c, double *out,
                       size_t count)
{
    switch (op) {
        APPLY_CASE(RP_OP_ADD, _mm256_add_pd(A, B));
        APPLY_CASE(RP_OP_SUBTRACT, _mm256_sub_pd(A, B));
        APPLY_CASE(RP_OP_MULTIPLY, _mm256_mul_pd(A, B));
        APPLY_CASE(RP_OP_DIVIDE, _mm256_div_pd(A, B));
        APPLY_CASE(RP_OP_RATIO, _mm256_blendv_pd(C, _mm256_div_pd(A, B), IS_NOT_ZERO(B)));
        APPLY_CASE(RP_OP_SELECT, _mm256_blendv_pd(C, B, IS_NOT_ZERO(A)));
    default:
        rp_scalar_kernels.apply(op, a, b, c, out, count);
    }
}

AVX2 static rp_stats stats(const double *a, size_t count)
{
    const __m256d one = _mm256_set1_pd(1);
    __m256d counts = _mm256_setzero_pd(), sums = counts;
    __m256d minimums = _mm256_set1_pd(INFINITY), maximums = _mm256_set1_pd(-INFINITY);
    for (size_t i = 0; i < count; i += RP_LANES) {
        __m256d value = A, present = _mm256_cmp_pd(value, value, _CMP_ORD_Q);
        counts = _mm256_add_pd(counts, _mm256_and_pd(present, one));
        sums = _mm256_add_pd(sums, _mm256_and_pd(present, value));
        minimums = _mm256_min_pd(value, minimums); /* NaN gives the second operand. */
        maximums = _mm256_max_pd(value, maximums);
    }
    rp_stats lanes[RP_LANES];
    for (int i = 0; i < RP_LANES; i++)
        lanes[i] = (rp_stats){counts[i], sums[i], minimums[i], maximums[i]};
    _mm256_zeroupper();
    return rp_stats_of_lanes(lanes);
}

AVX2 static rp_pool pool(const double *a, const double *b, const double *c, size_t count)
{
    const __m256d zero = _mm256_setzero_pd();
    __m256d tops = zero, bottoms = zero;
    for (size_t i = 0; i < count; i += RP_LANES) {
        __m256d finite = _mm256_cmp_pd(_mm256_mul_pd(A, zero), zero, _CMP_EQ_OQ);
        __m256d counts = _mm256_and_pd(finite, _mm256_cmp_pd(C, zero, _CMP_NEQ_OQ));
        tops = _mm256_add_pd(tops, _mm256_and_pd(counts, B));
        bottoms = _mm256_add_pd(bottoms, _mm256_and_pd(counts, C));
    }
    double top[RP_LANES], bottom[RP_LANES];
    _mm256_storeu_pd(top, tops);
    _mm256_storeu_pd(bottom, bottoms);
    _mm256_zeroupper();
    return (rp_pool){rp_sum_of_lanes(top), rp_sum_of_lanes(bottom)};
}

const rp_kernels *rp_avx2_kernels(void)
{
    static const rp_kernels kernels = {apply, stats, pool};
    return rp_cpu_has_avx2() ? &kernels : NULL;
}

#else

const rp_kernels *rp_avx2_kernels(void)
{
    return NULL;
}

#endif
