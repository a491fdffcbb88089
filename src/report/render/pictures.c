#include "report/render/pictures.h"

#include "report/render/svg.h"

bool rp_draw_picture_text(const rp_table *table, const rp_page_style *style, rp_buf *out)
{
    if (style->width < RP_NARROWEST_PICTURE)
        return false;
    if (table->plot && table->plot->point_count)
        rp_draw_plot_text(table->plot, style, out);
    else if (table->diagram)
        rp_draw_diagram_text(table->diagram, style, out);
    else
        return false;
    return true;
}

void rp_draw_picture_svg(const rp_table *table, bool with_title, rp_buf *out)
{
    RP_AUTO(rp_buf_deinit) rp_buf shapes = {0};
    double y = RP_SVG_MARGIN - 8;
    if (with_title)
        y = rp_svg_paragraph(&shapes, "title", 17, y, table->title) + 4;
    if (table->plot)
        y = rp_draw_plot_svg(table->plot, y, &shapes);
    else if (table->diagram)
        y = rp_draw_diagram_svg(table->diagram, y, &shapes);
    else if (table->strips)
        y = rp_draw_strips_svg(table->strips, y, &shapes);
    if (with_title && table->note)
        y = rp_svg_paragraph(&shapes, "faint", RP_SVG_FONT, y + 6, table->note);
    rp_svg_open(out, y + RP_SVG_MARGIN - 8, table->title);
    rp_buf_add(out, shapes.at, shapes.size);
    rp_buf_put(out, "</svg>\n");
    out->failed |= shapes.failed;
}

void rp_render_svg(const rp_table *table, rp_buf *out)
{
    rp_buf_put(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    rp_draw_picture_svg(table, true, out);
}
