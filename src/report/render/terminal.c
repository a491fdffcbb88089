/* A page for a terminal, or a text file. */
#include "report/render/page.h"

static void draw_heading(const char *text, bool of_section, const rp_page_style *style, rp_buf *out)
{
    rp_buf_repeat(out, "\n", out->size > 0);
    rp_draw_paragraph(text, RP_INK_BOLD, style, out);
    if (of_section) {
        rp_buf_repeat(out, style->unicode ? "═" : "=", rp_min(style->width, 80));
        rp_buf_char(out, '\n');
    }
}

static void draw_footnote(const char *text, const rp_page_style *style, rp_buf *out)
{
    rp_buf_char(out, '\n');
    rp_draw_paragraph(text, RP_INK_FAINT, style, out);
}

void rp_render_terminal(const rp_report *report, const rp_page_style *style, rp_buf *out)
{
    static const rp_page_pen pen = {draw_heading, rp_draw_paragraph, draw_footnote, rp_grid_draw,
                                    false};
    rp_render_page(report, style, &pen, out);
}
