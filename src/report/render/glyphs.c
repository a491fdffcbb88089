#include "report/render/glyphs.h"

#include <utf8proc.h>

static bool is_harmless(int32_t point, bool unicode)
{
    if (point < 0x80)
        return point >= 0x20 && point != 0x7f;
    utf8proc_category_t category = utf8proc_category(point);
    bool breaks_xml = point == 0xfffe || point == 0xffff;
    return unicode && !breaks_xml && category != UTF8PROC_CATEGORY_CC &&
           category != UTF8PROC_CATEGORY_CF && category != UTF8PROC_CATEGORY_ZL &&
           category != UTF8PROC_CATEGORY_ZP;
}

void rp_glyphs_add(rp_buf *out, const char *text, bool unicode)
{
    enum { ARROW = 0x2192, TRADE_MARK = 0x2122 }; /* These two are in metrics' names. */
    rp_str all = rp_str_of(text);
    size_t done = 0;
    for (size_t at = 0, size; at < all.size; at += size) {
        int32_t point;
        size = rp_str_decode(all, at, &point);
        if (is_harmless(point, unicode))
            continue;
        rp_buf_add(out, text + done, at - done);
        done = at + size;
        if (point == ARROW)
            rp_buf_put(out, "->");
        else if (point < 0x80)
            rp_buf_printf(out, "\\x%02x", (unsigned char)text[at]);
        else if (point != TRADE_MARK)
            rp_buf_printf(out, "\\u%04x", (unsigned)point);
    }
    rp_buf_add(out, text + done, all.size - done);
}

static size_t columns_of(int32_t point)
{
    return point < 0x80 ? 1 : (size_t)utf8proc_charwidth(point);
}

size_t rp_glyphs_width(rp_str text)
{
    size_t width = 0;
    for (size_t at = 0; at < text.size;) {
        int32_t point;
        at += rp_str_decode(text, at, &point);
        width += columns_of(point);
    }
    return width;
}

rp_str rp_glyphs_take_line(rp_str *text, size_t width)
{
    size_t at = text->size <= width ? text->size : 0; /* Nothing has more columns than bytes. */
    size_t used = 0, after_space = 0, after_mark = 0;
    while (at < text->size) {
        int32_t point;
        size_t size = rp_str_decode(*text, at, &point);
        used += columns_of(point);
        if (used > width && at && point != ' ') {
            size_t latest = rp_max(after_space, after_mark);
            at = after_space > at / 3 ? after_space : latest ? latest : at;
            break;
        }
        at += size;
        after_space = point == ' ' ? at : after_space;
        if (point > 0 && point < 0x80 && strchr(",<(/:_-", point) && at > 1 &&
            rp_is_word(text->at[at - 2]))
            after_mark = at;
    }
    rp_str line = {text->at, at};
    *text = (rp_str){text->at + at, text->size - at};
    while (line.size && line.at[line.size - 1] == ' ')
        line.size--;
    return line;
}
