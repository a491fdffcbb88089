#include "report/render/markup.h"

#include "base/number.h"
#include "report/render/glyphs.h"

#include <math.h>

void rp_markup_escape(rp_buf *out, rp_str text)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    for (size_t at = 0; at < text.size; at++) {
        const char *found = memchr(special, text.at[at], RP_COUNT(entities));
        if (found)
            rp_buf_put(out, entities[found - special]);
        else
            rp_buf_char(out, text.at[at]);
    }
}

void rp_markup_add(rp_buf *out, const char *open, const char *text, const char *close)
{
    RP_AUTO(rp_buf_deinit) rp_buf safe = {0};
    rp_glyphs_add(&safe, text, true);
    rp_buf_put(out, open);
    rp_markup_escape(out, (rp_str){safe.at, safe.size});
    rp_buf_put(out, close);
    out->failed |= safe.failed;
}

void rp_markup_fill(rp_buf *out, const char *pattern, const double *numbers)
{
    for (const char *slot; (slot = strchr(pattern, '$')); pattern = slot + 1) {
        double number = round(*numbers++ * 10) / 10;
        rp_buf_add(out, pattern, (size_t)(slot - pattern));
        rp_buf_fixed(out, number, !rp_is_whole(number));
    }
    rp_buf_put(out, pattern);
}
