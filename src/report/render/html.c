#include "report/render/render.h"

void rp_render_html(const rp_report *report, const char *title, const rp_page_style *style,
                    rp_buf *out)
{
    (void)report, (void)title, (void)style, (void)out;
}

void rp_render_svg(const rp_table *table, rp_buf *out)
{
    (void)table, (void)out;
}
