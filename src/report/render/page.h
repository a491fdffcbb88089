/* What the outputs that a person reads share. Each gives a pen, and the page is drawn with it. */
#ifndef RP_PAGE_H
#define RP_PAGE_H

#include "report/render/grid.h"

typedef struct {
    void (*heading)(const char *text, bool of_section, const rp_page_style *style, rp_buf *out);
    void (*paragraph)(const char *text, rp_ink ink, const rp_page_style *style, rp_buf *out);
    void (*footnote)(const char *text, const rp_page_style *style, rp_buf *out);
    void (*table)(rp_grid *grid, const rp_page_style *style, rp_buf *out);
    bool says_warnings; /* At its top, as it will be read apart from stderr. */
} rp_page_pen;

void rp_render_page(const rp_report *report, const rp_page_style *style, const rp_page_pen *pen,
                    rp_buf *out);

#endif
