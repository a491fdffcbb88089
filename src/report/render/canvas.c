#include "report/render/canvas.h"

#include "report/render/glyphs.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { SECOND_HALF = -1 }; /* Of a wide character. */

void rp_canvas_deinit(rp_canvas *canvas)
{
    free(canvas->cells.at);
}

rp_canvas_cell *rp_canvas_at(rp_canvas *canvas, size_t x, size_t y)
{
    while (!canvas->failed && canvas->cells.count < (y + 1) * canvas->width)
        canvas->failed = !rp_vec_push(&canvas->cells, (rp_canvas_cell){0});
    canvas->outside = (rp_canvas_cell){.is_text = true};
    return canvas->failed || x >= canvas->width ? &canvas->outside
                                                : &canvas->cells.at[y * canvas->width + x];
}

void rp_canvas_write(rp_canvas *canvas, size_t x, size_t y, const char *text, rp_ink ink)
{
    RP_AUTO(rp_buf_deinit) rp_buf safe = {0};
    rp_glyphs_add(&safe, text, canvas->style->unicode);
    for (size_t at = 0, size; at < safe.size; at += size) {
        int32_t point;
        size = rp_str_decode((rp_str){safe.at, safe.size}, at, &point);
        size_t end = x + rp_glyphs_width((rp_str){safe.at + at, size});
        for (; x < end && end <= canvas->width; x++, point = SECOND_HALF)
            *rp_canvas_at(canvas, x, y) = (rp_canvas_cell){point, ink, 0, true};
        x = end;
    }
    canvas->failed |= safe.failed;
}

static void put_point(rp_buf *out, int32_t point)
{
    uint8_t bytes[4];
    if (point != SECOND_HALF)
        rp_buf_add(out, (char *)bytes, (size_t)utf8proc_encode_char(point ? point : ' ', bytes));
}

void rp_canvas_draw(const rp_canvas *canvas, rp_buf *out)
{
    RP_AUTO(rp_buf_deinit) rp_buf run = {0};
    for (size_t i = 0; !canvas->failed && i < canvas->cells.count; i++) {
        const rp_canvas_cell *cell = &canvas->cells.at[i];
        bool ends_line = (i + 1) % canvas->width == 0;
        put_point(&run, cell->point);
        if (ends_line || cell[1].ink != cell->ink) {
            rp_put_inked(out, (rp_str){run.at, run.size}, cell->ink, canvas->style);
            run.size = 0;
        }
        if (ends_line)
            rp_end_line(out);
    }
    out->failed |= canvas->failed || run.failed;
}
