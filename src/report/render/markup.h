/* Text in HTML and SVG, where it is safe as content and as a quoted attribute. */
#ifndef RP_MARKUP_H
#define RP_MARKUP_H

#include "base/text.h"

/* For text that has been through rp_glyphs_add. */
void rp_markup_escape(rp_buf *out, rp_str text);

/* Any text, between two pieces of our own markup. */
void rp_markup_add(rp_buf *out, const char *open, const char *text, const char *close);

/* Our own markup, with the next number, to a tenth, for each "$". */
#define RP_MARKUP(out, pattern, ...) rp_markup_fill(out, pattern, (const double[]){__VA_ARGS__})
void rp_markup_fill(rp_buf *out, const char *pattern, const double *numbers);

#endif
