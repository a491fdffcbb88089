/* Where a roofline's parts lie, as shares of the plot's area from its lower left corner. */
#ifndef RP_PLOT_LAYOUT_H
#define RP_PLOT_LAYOUT_H

#include "base/text.h"
#include "base/vec.h"
#include "report/picture.h"

/* In decades. */
typedef struct {
    double low, high;
} rp_axis;

typedef struct {
    const rp_roof *roof;
    double x0, y0, x1, y1; /* From left to right. */
} rp_roof_line;

typedef RP_VEC(rp_roof_line) rp_roof_lines;

typedef struct {
    rp_axis x, y;
    rp_roof_lines slopes, peaks; /* The highest first. */
} rp_plot_layout;

/* Every point and a part of every roof are inside. False when memory runs out. */
bool rp_plot_layout_init(rp_plot_layout *layout, const rp_plot *plot);
void rp_plot_layout_deinit(rp_plot_layout *layout);

double rp_axis_share(rp_axis axis, double decade);

/* At most `most` ticks, at the decades from `first` to `last` in steps of `step`. */
typedef struct {
    int first, last, step;
} rp_ticks;
rp_ticks rp_axis_ticks(rp_axis axis, size_t most);

/* "0.01", "100k", "1e-6". */
void rp_spell_decade(rp_buf *out, int decade);

/* "5,325 GB/s", and " (data sheet)" if it is from there. */
void rp_spell_rate(rp_buf *out, const rp_plot *plot, const rp_roof *roof);

bool rp_level_has_points(const rp_plot *plot, size_t level);

#endif
