#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool rp_parse_i64(rp_str text, int64_t *value)
{
    bool negative = text.size && text.at[0] == '-';
    size_t i = negative || (text.size && text.at[0] == '+');
    int64_t total = 0;
    if (i == text.size)
        return false;
    for (size_t safe = rp_min(text.size, 18); i < safe && rp_is_digit(text.at[i]); i++)
        total = total * 10 + (text.at[i] - '0');
    for (; i < text.size; i++)
        if (!rp_is_digit(text.at[i]) || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, text.at[i] - '0', &total))
            return false;
    *value = negative ? -total : total;
    return true;
}

bool rp_parse_double(rp_str text, double *value)
{
    int64_t whole;
    bool ends_in_zero = text.size > 2 && !memcmp(text.at + text.size - 2, ".0", 2);
    if (rp_parse_i64((rp_str){text.at, text.size - (ends_in_zero ? 2 : 0)}, &whole)) {
        *value = (double)whole;
        return true;
    }
    char copy[400], *end;
    if (!text.size || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    if (strspn(copy, "0123456789+-.eE") != text.size)
        return false;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* Static in glibc and musl. */
    if (!plain)
        return false;
    *value = strtod_l(copy, &end, plain);
    freelocale(plain);
    return end == copy + text.size && isfinite(*value);
}

bool rp_is_whole(double value)
{
    return fabs(value) <= 0x1p53 && value == (double)(int64_t)value;
}

void rp_buf_int(rp_buf *buf, int64_t value)
{
    char digits[24], *at = digits + sizeof digits;
    uint64_t left = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do
        *--at = (char)('0' + left % 10);
    while (left /= 10);
    if (value < 0)
        *--at = '-';
    rp_buf_add(buf, at, (size_t)(digits + sizeof digits - at));
}

/* A program that embeds the library may have set a locale with a decimal comma. */
static void restore_point(char *text)
{
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
}

void rp_buf_double(rp_buf *buf, double value)
{
    if (rp_is_whole(value)) {
        rp_buf_int(buf, (int64_t)value);
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        double back;
        snprintf(text, sizeof text, "%.*g", digits, value);
        restore_point(text);
        if (digits == 17 || (rp_parse_double(rp_str_of(text), &back) && back == value))
            break;
    }
    rp_buf_put(buf, text);
}

/* False where the rounding error of one product could change the last digit. */
static bool add_rounded(rp_buf *buf, double value, int decimals)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    double scaled = (size_t)decimals < RP_COUNT(powers) ? fabs(value) * powers[decimals] : NAN;
    if (!(scaled < 0x1p40))
        return false;
    uint64_t left = (uint64_t)scaled;
    double rest = scaled - (double)left;
    if (fabs(rest - 0.5) < 0x1p-10)
        return false;
    char digits[24], *at = digits + sizeof digits;
    left += rest > 0.5;
    for (int place = -decimals; left || place <= 0; place++, left /= 10) {
        if (decimals && !place)
            *--at = '.';
        *--at = (char)('0' + left % 10);
    }
    if (value < 0)
        *--at = '-';
    rp_buf_add(buf, at, (size_t)(digits + sizeof digits - at));
    return true;
}

void rp_buf_fixed(rp_buf *buf, double value, int decimals)
{
    if (add_rounded(buf, value, decimals))
        return;
    char text[400];
    snprintf(text, sizeof text, "%.*f", decimals, value + 0.0);
    restore_point(text);
    rp_buf_put(buf, text);
}

static bool scale_inexactly(rp_str text, int decimals, int64_t *value)
{
    double number;
    if (!rp_parse_double(text, &number) || !(fabs(number *= pow(10, decimals)) < 9e18))
        return false;
    *value = llround(number);
    return true;
}

bool rp_parse_scaled(rp_str text, int decimals, int64_t *value)
{
    enum { MOST_DIGITS = 19 }; /* So many cannot wrap a uint64_t. */
    if (!text.size)
        return false;
    bool negative = text.at[0] == '-';
    const char *start = text.at + negative, *at = start, *end = text.at + text.size;
    uint64_t sum = 0;
    for (; end - at >= 8 && !rp_non_digits(rp_load_digits(at)); at += 8)
        sum = sum * 100000000 + rp_join_digits(rp_load_digits(at));
    for (; at < end && rp_is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    if (at == start || at - start + decimals > MOST_DIGITS)
        return scale_inexactly(text, decimals, value);
    bool has_point = at < end && *at == '.';
    at += has_point;
    for (int place = 0; place < decimals; place++)
        sum = sum * 10 + (uint64_t)(has_point && at < end && rp_is_digit(*at) ? *at++ - '0' : 0);
    sum += at < end && rp_is_digit(*at) && *at >= '5';
    while (at < end && rp_is_digit(*at))
        at++;
    if (at < end || sum > INT64_MAX)
        return scale_inexactly(text, decimals, value);
    *value = negative ? -(int64_t)sum : (int64_t)sum;
    return true;
}
