#include "report/render/svg.h"

#include "report/render/glyphs.h"
#include "report/render/markup.h"
#include "report/render/pictures.h"

#include <math.h>

/* No variables, which few programs but browsers know. In a page it is global, hence the prefix. */
static const char style_sheet[] =
    "<style>\n"
    ".rp{font:12px Helvetica,Arial,'Liberation Sans',sans-serif}\n"
    ".rp text{fill:#1f2933}.rp .paper{fill:#fff}\n"
    ".rp .title{font-size:17px}.rp .title,.rp .bold{font-weight:700}\n"
    ".rp .code{font-family:Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace}\n"
    ".rp .mid{text-anchor:middle}.rp .end{text-anchor:end}\n"
    ".rp .faint{fill:#5f6b7a}.rp .alert{fill:#b45309;font-weight:700}\n"
    ".rp .minor,.rp .major,.rp .axis,.rp .roof,.rp .wire{fill:none}\n"
    ".rp .minor{stroke:#64748b;stroke-opacity:.08}.rp .major{stroke:#64748b;stroke-opacity:.24}\n"
    ".rp .axis{stroke:#8793a3}.rp .roof{stroke:#3b4a5e;stroke-width:1.6;stroke-linecap:round}\n"
    ".rp .sheet{stroke-dasharray:6 5}.rp .under{fill:#3b82f6;fill-opacity:.06}\n"
    ".rp .dot{stroke:#fff;stroke-width:.8;fill-opacity:.88}.rp .key{fill:#5f6b7a}\n"
    ".rp .wire{stroke:#7a8798;stroke-width:1.6;stroke-linecap:square}.rp .head{fill:#7a8798}\n"
    "@media(prefers-color-scheme:dark){.rp text{fill:#e3e8ef}.rp .paper{fill:#161b22}\n"
    ".rp .faint,.rp .key{fill:#9aa7b7}.rp .alert{fill:#f0b354}.rp .roof{stroke:#b6c2d2}\n"
    ".rp .dot{stroke:#161b22}}\n"
    "</style>\n";

void rp_svg_open(rp_buf *out, double height, const char *title)
{
    height = ceil(height);
    RP_MARKUP(out,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"rp\" width=\"$\" height=\"$\" "
              "viewBox=\"0 0 $ $\" role=\"img\"",
              RP_SVG_WIDTH, height, RP_SVG_WIDTH, height);
    rp_markup_add(out, " aria-label=\"", title, "\">\n");
    rp_buf_put(out, style_sheet);
    rp_buf_put(out, "<rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"8\"/>\n");
}

static void open_text(rp_buf *out, const char *classes, double x, double y)
{
    rp_buf_put(out, "<text");
    if (*classes)
        rp_buf_printf(out, " class=\"%s\"", classes);
    RP_MARKUP(out, " x=\"$\" y=\"$\">", x, y);
}

void rp_svg_text(rp_buf *out, const char *classes, double x, double y, const char *text)
{
    open_text(out, classes, x, y);
    rp_markup_add(out, "", text, "</text>\n");
}

double rp_svg_text_width(const char *text)
{
    double ems = 0;
    for (; *text; text++)
        ems += strchr(" ,./()fijlrtI", *text) ? 0.35
               : strchr("MWmw%@", *text)      ? 0.96
               : *text >= 'A' && *text <= 'Z' ? 0.73
                                              : 0.59;
    return ems * RP_SVG_FONT;
}

double rp_svg_lines(rp_buf *out, const char *classes, double font, double x, double top,
                    size_t columns, const char *text)
{
    RP_AUTO(rp_buf_deinit) rp_buf safe = {0};
    rp_glyphs_add(&safe, text, true);
    for (rp_str left = {safe.at, safe.size}; left.size;) {
        open_text(out, classes, x, top + font);
        rp_markup_escape(out, rp_glyphs_take_line(&left, columns));
        rp_buf_put(out, "</text>\n");
        top += font * RP_SVG_LINE / RP_SVG_FONT;
    }
    out->failed |= safe.failed;
    return top;
}

double rp_svg_paragraph(rp_buf *out, const char *classes, double font, double top, const char *text)
{
    double bytes = (double)strlen(text) + 1;
    double letter = fmax(rp_svg_text_width(text) / bytes / RP_SVG_FONT, 0.5) * font * 1.05;
    size_t columns = (size_t)((RP_SVG_WIDTH - 2 * RP_SVG_MARGIN) / letter);
    return rp_svg_lines(out, classes, font, RP_SVG_MARGIN, top, columns, text);
}
