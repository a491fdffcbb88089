#include "report/spell.h"

#include "base/number.h"

#include <math.h>

const rp_time_unit *rp_time_unit_for(const char *chosen, double ns, double least)
{
    static const rp_time_unit units[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const rp_time_unit *unit = &units[RP_COUNT(units) - 1];
    while (unit > units && (chosen ? !rp_equal(chosen, unit->name) : ns < least * unit->ns))
        unit--;
    return unit;
}

static void put_grouped(rp_buf *out, int64_t whole)
{
    if (whole < 1000) {
        rp_buf_int(out, whole);
        return;
    }
    put_grouped(out, whole / 1000);
    rp_buf_printf(out, ",%03d", (int)(whole % 1000));
}

static void put_three_digits(rp_buf *out, double size)
{
    int decimals = size >= 99.95 ? 0 : 2 - (int)floor(log10(size * 1.0005));
    rp_buf_fixed(out, size, decimals);
    while (size < 0.1 && out->size && out->at[out->size - 1] == '0')
        out->size--;
}

void rp_spell_amount(rp_buf *out, double value)
{
    double size = fabs(value);
    rp_buf_repeat(out, "-", value < 0);
    if (!isfinite(value)) {
        rp_buf_put(out, isnan(value) ? "n/a" : "inf");
    } else if (size >= 1e18 || (size > 0 && size < 1e-4)) {
        double power = fmax(floor(log10(size) + 2e-4), -307);
        rp_buf_fixed(out, size / pow(10, power), 2);
        rp_buf_printf(out, "e%d", (int)power);
    } else if (size >= 100 || rp_is_whole(size)) {
        put_grouped(out, llround(size));
    } else {
        put_three_digits(out, size);
    }
}

void rp_spell_short(rp_buf *out, double value)
{
    double size = fabs(value) / 1000;
    if (!(size >= 10 && size < 999e12)) {
        rp_spell_amount(out, value);
        return;
    }
    const char *prefix = "kMGTP";
    for (; size >= 999.5; prefix++)
        size /= 1000;
    rp_buf_repeat(out, "-", value < 0);
    put_three_digits(out, size);
    rp_buf_char(out, *prefix);
}

void rp_spell_measure(rp_buf *out, double value, const char *unit, const char *time_unit)
{
    if (rp_equal(unit, "ns")) {
        const rp_time_unit *fitting = rp_time_unit_for(time_unit, fabs(value), 0.9995);
        value /= fitting->ns;
        unit = fitting->name;
    }
    rp_spell_amount(out, value);
    if (rp_equal(unit, "pct") || rp_equal(unit, "%"))
        rp_buf_char(out, '%');
    else if (*unit)
        rp_buf_printf(out, " %s", unit);
}

const char *rp_take_text(rp_buf *scratch, rp_buf *out)
{
    const char *text = rp_buf_text(scratch);
    out->failed |= scratch->failed;
    scratch->size = 0;
    return text;
}
