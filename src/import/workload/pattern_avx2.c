/* The inner loop of long.c for AVX2, chosen at run time. Its speed comes of calling nothing. */
#include "import/workload/pattern.h"

#include "base/number.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define INLINE AVX2 __attribute__((always_inline)) static inline
#define USUALLY(condition) __builtin_expect(!!(condition), 1)

enum { WIDTH = RP_PATTERN_PAD, LONGEST_COUNT = 24, MOST_HELD = 8 };

INLINE __m256i load(const char *at)
{
    return _mm256_loadu_si256((const void *)at);
}

INLINE bool begins_with(const char *at, const char *bytes, size_t size)
{
    if (USUALLY(size <= WIDTH)) {
        uint64_t same = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(at), load(bytes)));
        return (size_t)__builtin_ctzll(~same) >= size;
    }
    __m256i differs = load(at + size - WIDTH) ^ load(bytes + size - WIDTH);
    for (size_t i = 0; i < size - WIDTH; i += WIDTH)
        differs |= load(at + i) ^ load(bytes + i);
    return _mm256_testz_si256(differs, differs);
}

/* The last of the vectors that cover a text overlaps the one before. */
INLINE __m256i load_part(const char *at, size_t size, size_t part, size_t parts)
{
    return load(at + (part + 1 < parts ? part * WIDTH : size - WIDTH));
}

INLINE bool begins_with_held(const char *at, const __m256i *held, size_t size, size_t parts)
{
    __m256i differs = _mm256_setzero_si256();
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; i++)
        differs |= load_part(at, size, i, parts) ^ held[i];
    return _mm256_testz_si256(differs, differs);
}

/* As rp_scan_count, with no branch on the number of digits. */
INLINE bool scan_count(const char **cursor, uint64_t *count)
{
    static const int8_t to_the_right[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                            -1, -1, -1, -1, -1, 0,  1,  2,  3,  4,  5,
                                            6,  7,  8,  9,  10, 11, 12, 13, 14, 15};
    const char *at = *cursor;
    __m128i digits = _mm_loadu_si128((const void *)at) ^ _mm_set1_epi8('0');
    int stops = _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10)));
    size_t size = (size_t)__builtin_ctz((unsigned)stops | 1U << 16);
    digits = _mm_shuffle_epi8(digits, _mm_loadu_si128((const void *)(to_the_right + size)));
    __m128i twos = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    uint64_t eights = (uint64_t)_mm_cvtsi128_si64(
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000)));
    *count = (eights & UINT32_MAX) * 100000000 + (eights >> 32);
    *cursor = rp_past_point_zero(at + size);
    return size;
}

/* `parts` is a constant, so that the prefix stays in as many registers; with 0 it is in memory. */
INLINE rp_pattern_run scan_rows(rp_pattern p, rp_pattern_run run, const char *end, size_t parts)
{
    const rp_tile tile = p.row.tile ? *p.row.tile : (rp_tile){0};
    __m256i held[MOST_HELD];
#pragma GCC unroll 8
    for (size_t i = 0; i < parts; i++)
        held[i] = load_part(p.prefix.at, p.prefix.size, i, parts);
    for (; run.line < end && (parts ? begins_with_held(run.line, held, p.prefix.size, parts)
                                    : begins_with(run.line, p.prefix.at, p.prefix.size));
         run.lines++) {
        uint32_t column = p.tokens[run.last].follower;
        const rp_token *token = &p.tokens[column];
        const char *at = run.line + p.prefix.size;
        if (!token->size || !begins_with(at, token->at, token->size))
            break;
        at += token->size;
        uint64_t count;
        if (!scan_count(&at, &count) ||
            !(USUALLY(p.suffix.size == 1) ? *at == '\n'
                                          : begins_with(at, p.suffix.at, p.suffix.size)))
            break;
        if (USUALLY(column < tile.width && tile.blocks[column].counts && count < UINT32_MAX))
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

AVX2 rp_pattern_run rp_pattern_scan_avx2(rp_pattern p, rp_pattern_run run)
{
    const size_t margin = p.prefix.size + RP_LONGEST_TOKEN + LONGEST_COUNT + p.suffix.size + WIDTH;
    if ((size_t)(p.end - run.line) <= margin)
        return run;
    const char *end = p.end - margin;
    switch ((p.prefix.size + WIDTH - 1) / WIDTH) {
    case 3:
        return scan_rows(p, run, end, 3);
    case 4:
        return scan_rows(p, run, end, 4);
    case 5:
        return scan_rows(p, run, end, 5);
    case 6:
        return scan_rows(p, run, end, 6);
    case 7:
        return scan_rows(p, run, end, 7);
    case MOST_HELD:
        return scan_rows(p, run, end, MOST_HELD);
    default:
        return scan_rows(p, run, end, 0);
    }
}

#else

rp_pattern_run rp_pattern_scan_avx2(rp_pattern p, rp_pattern_run run)
{
    (void)p;
    return run;
}

#endif
