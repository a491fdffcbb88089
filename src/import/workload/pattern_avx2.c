/* The inner loop of long.c for AVX2, chosen at run time. Its speed comes of calling nothing. */
#include "import/workload/pattern.h"

#include "base/number.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum { WIDTH = RP_PATTERN_PAD, LONGEST_COUNT = 24 };

AVX2 static inline __m256i same_bytes(const char *a, const char *b)
{
    return _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)a),
                             _mm256_loadu_si256((const void *)b));
}

AVX2 static inline bool begins_with(const char *at, const char *bytes, size_t size)
{
    if (size <= WIDTH) {
        uint64_t same = (uint32_t)_mm256_movemask_epi8(same_bytes(at, bytes));
        return (size_t)__builtin_ctzll(~same) >= size;
    }
    __m256i same = same_bytes(at + size - WIDTH, bytes + size - WIDTH);
    for (size_t i = 0; i < size - WIDTH; i += WIDTH)
        same = _mm256_and_si256(same, same_bytes(at + i, bytes + i));
    return _mm256_movemask_epi8(same) == -1;
}

AVX2 rp_pattern_run rp_pattern_scan_avx2(rp_pattern p, rp_pattern_run run)
{
    const size_t margin = p.prefix.size + RP_LONGEST_TOKEN + LONGEST_COUNT + p.suffix.size + WIDTH;
    if ((size_t)(p.end - run.line) <= margin)
        return run;
    const char *end = p.end - margin;
    const rp_tile tile = p.row.tile ? *p.row.tile : (rp_tile){0};
    for (; run.line < end && begins_with(run.line, p.prefix.at, p.prefix.size); run.lines++) {
        uint32_t column = p.tokens[run.last].follower;
        const rp_token *token = &p.tokens[column];
        const char *at = run.line + p.prefix.size;
        if (!token->size || !begins_with(at, token->at, token->size))
            break;
        at += token->size;
        uint64_t count;
        if (!rp_scan_count(&at, &count) ||
            !(p.suffix.size == 1 ? *at == '\n' : begins_with(at, p.suffix.at, p.suffix.size)))
            break;
        if (column < tile.width && tile.blocks[column].counts && count < UINT32_MAX)
            tile.blocks[column].counts[p.row.at] = (uint32_t)count;
        else if (column < tile.width && tile.blocks[column].reals)
            tile.blocks[column].reals[p.row.at] = (double)(int64_t)count;
        else if (token->stored && p.row.tile)
            break;
        run.line = at + p.suffix.size;
        run.last = column;
        run.newest = column > run.newest ? column : run.newest;
    }
    return run;
}

#else

rp_pattern_run rp_pattern_scan_avx2(rp_pattern p, rp_pattern_run run)
{
    (void)p;
    return run;
}

#endif
