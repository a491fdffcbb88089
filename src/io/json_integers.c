/* Rows of whole numbers, which are nearly all of a thread trace. */
#include "io/json_scan.h"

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
