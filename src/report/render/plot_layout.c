#include "report/render/plot_layout.h"

#include "report/spell.h"

#include <math.h>
#include <stdlib.h>

static const rp_axis no_range = {INFINITY, -INFINITY};

static bool is_empty(rp_axis axis)
{
    return axis.low > axis.high;
}

static void include(rp_axis *axis, double low, double high)
{
    *axis = (rp_axis){fmin(axis->low, low), fmax(axis->high, high)};
}

/* A roofline is read from its ridges, so they are in view, with some of each slope below them. */
static void choose_axes(rp_plot_layout *layout, const rp_plot *plot, rp_axis slopes, rp_axis peaks)
{
    rp_axis x = no_range, y = no_range;
    for (size_t i = 0; i < plot->point_count; i++) {
        double across = log10(plot->points[i].x), up = log10(plot->points[i].y);
        include(&x, across - 0.15, across + 0.3);
        include(&y, up - 0.2, up + 0.3);
    }
    if (!is_empty(peaks))
        include(&y, peaks.low - 1.5, peaks.high + 0.3);
    if (!is_empty(peaks) && !is_empty(slopes))
        include(&x, peaks.low - slopes.high - 1, peaks.high - slopes.low + 0.3);
    x = is_empty(x) ? (rp_axis){-1, 2} : (rp_axis){floor(x.low), ceil(x.high)};
    if (is_empty(peaks) && !is_empty(slopes))
        include(&y, slopes.low + (x.low + x.high) / 2, slopes.high + x.high - 0.5);
    layout->x = x;
    layout->y = is_empty(y) ? (rp_axis){0, 3} : (rp_axis){floor(y.low), y.high};
}

static rp_roof_line line_of(const rp_plot_layout *layout, const rp_roof *roof, rp_axis slopes,
                            rp_axis peaks)
{
    double rate = log10(roof->rate), from = layout->x.low, to = layout->x.high;
    double rise = roof->level != RP_NONE;
    if (roof->level != RP_NONE) {
        from = fmax(from, layout->y.low - rate);
        to = fmin(to, (is_empty(peaks) ? layout->y.high : peaks.high) - rate);
    } else if (!is_empty(slopes)) {
        from = rate - slopes.high;
    }
    return (rp_roof_line){roof, rp_axis_share(layout->x, from),
                          rp_axis_share(layout->y, rate + rise * from),
                          rp_axis_share(layout->x, to), rp_axis_share(layout->y, rate + rise * to)};
}

static int by_falling_rate(const void *left, const void *right, void *context)
{
    (void)context;
    const rp_roof *a = ((const rp_roof_line *)left)->roof, *b = ((const rp_roof_line *)right)->roof;
    return a->rate != b->rate ? RP_ORDER(b->rate, a->rate) : RP_ORDER(a, b);
}

bool rp_plot_layout_init(rp_plot_layout *layout, const rp_plot *plot)
{
    rp_axis slopes = no_range, peaks = no_range;
    for (size_t i = 0; i < plot->roof_count; i++) {
        double rate = log10(plot->roofs[i].rate);
        include(plot->roofs[i].level == RP_NONE ? &peaks : &slopes, rate, rate);
    }
    choose_axes(layout, plot, slopes, peaks);
    for (size_t i = 0; i < plot->roof_count; i++) {
        rp_roof_line line = line_of(layout, &plot->roofs[i], slopes, peaks);
        if (!rp_vec_push(line.roof->level == RP_NONE ? &layout->peaks : &layout->slopes, line))
            return false;
    }
    rp_sort(layout->slopes.at, layout->slopes.count, sizeof(rp_roof_line), by_falling_rate, NULL);
    rp_sort(layout->peaks.at, layout->peaks.count, sizeof(rp_roof_line), by_falling_rate, NULL);
    return true;
}

void rp_plot_layout_deinit(rp_plot_layout *layout)
{
    free(layout->slopes.at);
    free(layout->peaks.at);
}

double rp_axis_share(rp_axis axis, double decade)
{
    return fmin(fmax((decade - axis.low) / (axis.high - axis.low), 0), 1);
}

rp_ticks rp_axis_ticks(rp_axis axis, size_t most)
{
    double step = ceil((axis.high - axis.low) / (double)(rp_max(most, 2) - 1));
    return (rp_ticks){(int)(ceil(axis.low / step) * step), (int)floor(axis.high), (int)step};
}

void rp_spell_decade(rp_buf *out, int decade)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    if (decade < -3 || decade >= 3 * (int)RP_COUNT(prefixes))
        rp_buf_printf(out, "1e%d", decade);
    else if (decade < 0)
        rp_buf_printf(out, "0.%0*d", -decade, 1);
    else
        rp_buf_printf(out, "%.*s%s", decade % 3 + 1, "100", prefixes[decade / 3]);
}

void rp_spell_rate(rp_buf *out, const rp_plot *plot, const rp_roof *roof)
{
    rp_spell_measure(out, roof->rate, roof->level == RP_NONE ? plot->y_unit : "GB/s", NULL);
    rp_buf_put(out, roof->is_measured ? "" : " (data sheet)");
}

bool rp_level_has_points(const rp_plot *plot, size_t level)
{
    for (size_t i = 0; i < plot->point_count; i++)
        if (plot->points[i].level == level)
            return true;
    return false;
}
