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

enum { WINDOW = 32, MARGIN = WINDOW + 16 };

#if defined(__SSE2__)

typedef struct {
    uint32_t others, commas; /* A bit for each byte that is no digit; and for each comma. */
} marks;

static inline marks mark(const char *at, size_t size)
{
    marks found = {0};
    for (unsigned i = 0; i < size; i += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)(at + i));
        __m128i values = _mm_sub_epi8(bytes, _mm_set1_epi8('0'));
        __m128i digits = _mm_cmpeq_epi8(_mm_min_epu8(values, _mm_set1_epi8(9)), values);
        found.others |= ((uint32_t)_mm_movemask_epi8(digits) ^ 0xffff) << i;
        found.commas |= (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(','))) << i;
    }
    return found;
}

/* With all of a row's separators known at once, no number waits for the length of the last. */
static inline const char *read_row(const char *row, int64_t *values, size_t width)
{
    marks found = mark(++row, width > 2 ? WINDOW : WINDOW / 2);
    uint32_t ends = found.others & ~found.commas, stops = found.others;
    size_t start = 0, end = (size_t)__builtin_ctz(ends | 1U << 31);
    if (!ends || row[end] != ']')
        return NULL;
#pragma GCC unroll 5
    for (size_t i = 0; i < width; i++, stops &= stops - 1) {
        size_t stop = (size_t)__builtin_ctz(stops | 1U << 31), size = stop - start;
        uint64_t value;
        if (__builtin_expect(size - 1 < 8, true))
            value = rp_join_digits(rp_load_digits(row + start) << (64 - 8 * size));
        else if (size > WINDOW || !rp_parse_count(row + start, size, &value))
            return NULL;
        values[i] = (int64_t)value;
        start = stop + 1;
    }
    return start == end + 1 ? row + start : NULL;
}

#else

static inline const char *read_row(const char *row, int64_t *values, size_t width)
{
    size_t count = 0;
    const char *end = read_quickly(row, values, width, &count);
    return count == width ? end : NULL;
}

#endif

static inline size_t read_rows(rp_json *json, int64_t *values, size_t width, size_t most)
{
    const char *at = json->next, *end;
    size_t count = 0;
    for (; count < most && json->end - at > MARGIN && at[0] == ',' && at[1] == '[' &&
           (end = read_row(at + 1, values + count * width, width));
         count++)
        at = end;
    json->next = at;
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
