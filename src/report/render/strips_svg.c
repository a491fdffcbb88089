/* Strips of states over time. Each colour is one path, which keeps a busy picture small. */
#include "report/render/pictures.h"

#include "report/render/markup.h"
#include "report/render/svg.h"
#include "report/spell.h"

enum { LEFT = RP_SVG_WIDTH - RP_SVG_MARGIN - RP_STRIP_CELLS, PITCH = 14, THICK = 11, TICKS = 4 };

/* They show on a light and on a dark background. */
static const char *const colours[] = {"#9aa7b7", "#009e73", "#e9b949", "#c8452b"};

static const char *colour_of(size_t kind)
{
    return colours[(kind - 1) % RP_COUNT(colours)];
}

static void draw_kind(const rp_strips *strips, size_t kind, double top, rp_buf *out)
{
    rp_buf_printf(out, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%d\" d=\"",
                  colour_of(kind), THICK);
    for (size_t row = 0; row < strips->count; row++) {
        const uint8_t *cells = strips->at[row].cells;
        for (size_t first = 0, end = 0; first < RP_STRIP_CELLS; first = end) {
            while (end < RP_STRIP_CELLS && cells[end] == cells[first])
                end++;
            if (cells[first] == kind)
                RP_MARKUP(out, "M$ $h$", (double)(LEFT + first), top + PITCH * ((double)row + 0.5),
                          (double)(end - first));
        }
    }
    rp_buf_put(out, "\"/>\n");
}

static void draw_axis(const rp_strips *strips, double top, double bottom, rp_buf *out)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    for (int tick = 0; tick <= TICKS; tick++) {
        double x = LEFT + RP_STRIP_CELLS * (double)tick / TICKS;
        text.size = 0;
        rp_spell_short(&text, strips->span * tick / TICKS);
        RP_MARKUP(out, "<path class=\"major\" d=\"M$ $V$\"/>\n", x, top, bottom + 4);
        rp_svg_text(out, tick == TICKS ? "faint end" : "faint mid", x, bottom + RP_SVG_LINE,
                    rp_buf_text(&text));
    }
    rp_svg_text(out, "mid", LEFT + RP_STRIP_CELLS / 2.0, bottom + 2 * RP_SVG_LINE + 4,
                strips->axis);
    out->failed |= text.failed;
}

double rp_draw_strips_svg(const rp_strips *strips, double top, rp_buf *out)
{
    double x = LEFT, first = top + 2 * RP_SVG_LINE, bottom = first + PITCH * (double)strips->count;
    draw_axis(strips, first, bottom, out);
    for (size_t kind = 1; kind < strips->kind_count; kind++) {
        rp_buf_printf(out, "<rect fill=\"%s\"", colour_of(kind));
        RP_MARKUP(out, " x=\"$\" y=\"$\" width=\"$\" height=\"$\"/>\n", x, top + 2, THICK, THICK);
        rp_svg_text(out, "", x + RP_SVG_LINE, top + RP_SVG_FONT, strips->kinds[kind]);
        x += rp_svg_text_width(strips->kinds[kind]) + 2.5 * RP_SVG_LINE;
        draw_kind(strips, kind, first, out);
    }
    for (size_t row = 0; row < strips->count; row++)
        rp_svg_text(out, "faint end", LEFT - 8, first + PITCH * (double)row + THICK,
                    strips->at[row].label);
    return bottom + 2 * RP_SVG_LINE + 8;
}
