/* Text as a terminal shows it: made harmless, measured in columns, and broken into lines. */
#ifndef RP_GLYPHS_H
#define RP_GLYPHS_H

#include "base/text.h"

/*
 * Adds `text` with controls and invisible marks as escapes; without `unicode`, all but ASCII
 * too.
 */
void rp_glyphs_add(rp_buf *out, const char *text, bool unicode);

/* The next two take what rp_glyphs_add made. */
size_t rp_glyphs_width(rp_str text);

/* Takes one line of at most `width` columns off the front, at a space or punctuation if it can. */
rp_str rp_glyphs_take_line(rp_str *text, size_t width);

#endif
