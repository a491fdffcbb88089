/* Rows of whole numbers, which are nearly all of a thread trace. */
#include "io/json_scan.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* Gives NULL unless the row lies whole in the buffer, and has only short counts and no spaces. */
static inline const char *read_quickly(const char *at, int64_t *values, size_t most, size_t *count)
{
    for (size_t i = 0; i < most; i++) {
        uint64_t word = rp_load_digits(++at), stops = rp_non_digits(word), value;
        size_t size = stops ? (size_t)__builtin_ctzll(stops) / 8 : 8;
        if (!size)
            return NULL;
        value = rp_join_digits(word << (64 - 8 * size));
        for (at += size; !stops && size < 18 && rp_is_digit(*at); size++)
            value = 10 * value + (uint64_t)(*at++ - '0');
        values[i] = (int64_t)value;
        if (*at != ',') {
            *count = i + 1;
            return *at == ']' ? at + 1 : NULL;
        }
    }
    return NULL;
}

int64_t rp_json_integer(rp_json *json)
{
    int64_t value = INT64_MIN;
    return rp_parse_scaled(rp_json_scalar(json), 0, &value) ? value : INT64_MIN;
}

size_t rp_json_integers(rp_json *json, int64_t *values, size_t most)
{
    size_t count = 0;
    const char *end =
        rp_json_peek(json) == '[' ? read_quickly(json->next, values, most, &count) : NULL;
    if (end) {
        json->next = end;
    } else {
        count = 0;
        for (bool in = rp_json_enter(json, '['); in && rp_json_item(json);) {
            int64_t value = rp_json_integer(json);
            if (count < most)
                values[count++] = value;
        }
    }
    for (size_t i = count; i < most; i++)
        values[i] = INT64_MIN;
    return json->error ? 0 : count;
}

#if defined(__SSE2__)

enum { WINDOW = 32, BLOCK = 64, MARGIN = BLOCK + WINDOW + 16, WIDEST = 5 };

/* These two give a bit for each byte. */
static inline uint64_t mark_byte(const char *at, size_t size, char wanted)
{
    uint64_t found = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < size; i += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)(at + i));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))) << i;
    }
    return found;
}

static inline uint64_t mark_digits(const char *at, size_t size)
{
    uint64_t found = 0;
    for (size_t i = 0; i < size; i += 16) {
        __m128i values = _mm_sub_epi8(_mm_loadu_si128((const void *)(at + i)), _mm_set1_epi8('0'));
        __m128i digits = _mm_cmpeq_epi8(_mm_min_epu8(values, _mm_set1_epi8(9)), values);
        found |= (uint64_t)_mm_movemask_epi8(digits) << i;
    }
    return found;
}

/*
 * Leaves each number of a row as eight digits in a word. False unless its `size` bytes are `width`
 * numbers of up to eight digits, with commas between them.
 */
static inline bool split_row(const char *row, size_t size, int64_t *words, size_t width)
{
    size_t window = width > 2 ? WINDOW : WINDOW / 2, start = 0, spares = 0;
    uint64_t stops = ~mark_digits(row, window), others = stops ^ mark_byte(row, window, ',');
#pragma GCC unroll 5
    for (size_t i = 0; i < width; i++, stops &= stops - 1) {
        size_t stop = (unsigned)__builtin_ctzll(stops), spare = start + 8 - stop;
        uint64_t word;
        memcpy(&word, row + start, sizeof word);
        words[i] = (int64_t)(word << (8 * spare & 63));
        spares |= spare;
        start = stop + 1;
    }
    return spares < 8 && start == size + 1 && (unsigned)__builtin_ctzll(others) == size;
}

static inline __m128i join_fours(const int64_t *words)
{
    __m128i digits = _mm_and_si128(_mm_loadu_si128((const void *)words), _mm_set1_epi8(15));
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
    return _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
}

/* Turns such words into their numbers. */
static inline void join_words(int64_t *words, size_t count)
{
    for (; count >= 4; count -= 4, words += 4) {
        __m128i fours = _mm_packs_epi32(join_fours(words), join_fours(words + 2));
        __m128i eights = _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10000));
        _mm_storeu_si128((void *)words, _mm_unpacklo_epi32(eights, _mm_setzero_si128()));
        _mm_storeu_si128((void *)(words + 2), _mm_unpackhi_epi32(eights, _mm_setzero_si128()));
    }
    for (; count; count--, words++)
        *words = (int64_t)rp_join_digits((uint64_t)*words & 0x0f0f0f0f0f0f0f0fU);
}

/* The ends of rows are found a block at a time, so that no row waits for the length of the last. */
static inline __attribute__((always_inline)) size_t read_short_rows(rp_json *json, int64_t *values,
                                                                    size_t width, size_t most)
{
    const char *at = json->next, *block = at;
    size_t count = 0;
    if (width > WIDEST || json->end - at <= MARGIN)
        return 0;
    for (uint64_t ends = mark_byte(block, BLOCK, ']'); count < most; count++, ends &= ends - 1) {
        if (!ends && json->end - block > BLOCK + MARGIN) {
            block += BLOCK;
            ends = mark_byte(block, BLOCK, ']');
        }
        if (!ends || memcmp(at, ",[", 2) != 0)
            break;
        const char *end = block + __builtin_ctzll(ends);
        if (!split_row(at + 2, (size_t)(end - at - 2), values + count * width, width))
            break;
        at = end + 1;
    }
    join_words(values, count * width);
    json->next = at;
    return count;
}

#else

static inline size_t read_short_rows(rp_json *json, int64_t *values, size_t width, size_t most)
{
    (void)json, (void)values, (void)width, (void)most;
    return 0;
}

#endif

static inline __attribute__((always_inline)) size_t read_rows(rp_json *json, int64_t *values,
                                                              size_t width, size_t most)
{
    size_t count = read_short_rows(json, values, width, most), read = 0;
    for (const char *end;
         count < most && json->next[0] == ',' && json->next[1] == '[' &&
         (end = read_quickly(json->next + 1, values + count * width, width, &read)) &&
         read == width;
         count++)
        json->next = end;
    return count;
}

size_t rp_json_integer_rows(rp_json *json, int64_t *values, size_t width, size_t most)
{
    if (!rp_json_item(json))
        return 0;
    rp_json_integers(json, values, width);
    if (json->error)
        return 0;
    values += width; /* The usual widths get loops of their own, unrolled. */
    return 1 + (width == 5   ? read_rows(json, values, 5, most - 1)
                : width == 2 ? read_rows(json, values, 2, most - 1)
                             : read_rows(json, values, width, most - 1));
}
