#include "io/json_writer.h"

#include "base/number.h"

#include <math.h>

/* All but printable ASCII is escaped, so the document reads the same in any locale and terminal. */
void rp_json_put_text(rp_buf *out, const char *text)
{
    if (!text) {
        rp_buf_put(out, "null");
        return;
    }
    rp_str all = rp_str_of(text);
    size_t done = 0;
    rp_buf_char(out, '"');
    for (size_t at = 0; at < all.size;) {
        int32_t point = (unsigned char)text[at];
        if (point >= 0x20 && point < 0x7f && point != '"' && point != '\\') {
            at++;
            continue;
        }
        rp_buf_add(out, text + done, at - done);
        done = at += rp_str_decode(all, at, &point);
        unsigned code = point < 0 ? 0xfffd : (unsigned)point;
        if (code == '"' || code == '\\')
            rp_buf_printf(out, "\\%c", (char)code);
        else if (code > 0xffff)
            rp_buf_printf(out, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff));
        else
            rp_buf_printf(out, "\\u%04x", code);
    }
    rp_buf_add(out, text + done, all.size - done);
    rp_buf_char(out, '"');
}

static void break_line(const rp_json_writer *w, size_t indent)
{
    rp_buf_char(w->out, '\n');
    rp_buf_repeat(w->out, "  ", indent);
}

static void start_value(rp_json_writer *w, const char *key)
{
    if (w->follows)
        rp_buf_put(w->out, w->depth > w->flat_depth ? ", " : ",");
    if (w->depth && w->depth <= w->flat_depth)
        break_line(w, w->depth);
    if (key) {
        rp_json_put_text(w->out, key);
        rp_buf_put(w->out, ": ");
    }
    w->follows = true;
}

void rp_json_begin(rp_json_writer *w, const char *key, char bracket)
{
    start_value(w, key);
    rp_buf_char(w->out, bracket);
    w->depth++;
    w->follows = false;
}

void rp_json_finish(rp_json_writer *w, char bracket)
{
    if (w->follows && w->depth <= w->flat_depth)
        break_line(w, w->depth - 1);
    rp_buf_char(w->out, bracket);
    rp_buf_repeat(w->out, "\n", !--w->depth);
    w->follows = true;
}

void rp_json_write_text(rp_json_writer *w, const char *key, const char *text)
{
    start_value(w, key);
    rp_json_put_text(w->out, text);
}

void rp_json_write_number(rp_json_writer *w, const char *key, double value)
{
    start_value(w, key);
    if (isfinite(value))
        rp_buf_double(w->out, value);
    else
        rp_buf_put(w->out, "null");
}
