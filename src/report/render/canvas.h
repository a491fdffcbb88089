/* A picture made of characters. It grows downwards, and what lies beyond its width is dropped. */
#ifndef RP_CANVAS_H
#define RP_CANVAS_H

#include "report/render/prose.h"

typedef struct {
    int32_t point; /* 0 is blank. */
    rp_ink ink;
    uint8_t strokes; /* The painter's own: which parts of a line cross it. */
    bool is_text;
} rp_canvas_cell;

/* Set the first two members. */
typedef struct {
    const rp_page_style *style;
    size_t width;
    RP_VEC(rp_canvas_cell) cells;
    rp_canvas_cell outside;
    bool failed;
} rp_canvas;

void rp_canvas_deinit(rp_canvas *canvas);

/* Never NULL. Valid until the next call. */
rp_canvas_cell *rp_canvas_at(rp_canvas *canvas, size_t x, size_t y);

void rp_canvas_write(rp_canvas *canvas, size_t x, size_t y, const char *text, rp_ink ink);
void rp_canvas_draw(const rp_canvas *canvas, rp_buf *out);

#endif
