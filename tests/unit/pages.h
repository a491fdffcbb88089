/* What the tests of pages share: rendering, and checks on text and markup. */
#ifndef RP_UNIT_PAGES_H
#define RP_UNIT_PAGES_H

#include "unit.h"

#include "report/render/glyphs.h"
#include "report/render/render.h"

#define HOSTILE                                                                                    \
    "</script><img src=x onerror=alert(1)> =cmd() a|b ```\"'& \x1b[31m\n\xef\xbf\xbe\xff"          \
    "\xe2\x80\x8f"

#define assert_has(buf, part)                                                                      \
    do {                                                                                           \
        if (!strstr(rp_buf_text(buf), part))                                                       \
            FAIL("no \"%s\" in:\n%s", part, rp_buf_text(buf));                                     \
    } while (0)

#define assert_lacks(buf, part) assert_null(strstr(rp_buf_text(buf), part))

static inline rp_page_style page_style(size_t width, bool unicode)
{
    return (rp_page_style){.width = width, .decimals = 2, .unicode = unicode, .bars = true};
}

/* Replaces what `page` held, and checks that each line fits and is printable. */
static inline void draw_terminal(const rp_report *report, rp_page_style style, rp_buf *page)
{
    page->size = 0;
    rp_render_terminal(report, &style, page);
    for (const char *line = rp_buf_text(page), *end; (end = strchr(line, '\n')); line = end + 1) {
        if (rp_glyphs_width((rp_str){line, (size_t)(end - line)}) > style.width)
            FAIL("wider than %zu: %.*s", style.width, (int)(end - line), line);
        for (; line < end; line++)
            REQUIRE((uint8_t)*line >= ' ' && (style.unicode || (uint8_t)*line < 0x7f));
    }
    assert_false(page->failed);
}

static inline size_t count_in(rp_buf *page, const char *part)
{
    size_t count = 0;
    for (const char *at = rp_buf_text(page); (at = strstr(at, part)); at++)
        count++;
    return count;
}

/* Every element is closed in order, and nothing of HOSTILE is left as it was. */
static inline void assert_sound_markup(rp_buf *page)
{
    const char *open[16];
    size_t depth = 0;
    for (const char *at = rp_buf_text(page); (at = strchr(at, '<')); at++) {
        const char *end = at + 1 + strcspn(at + 1, "<>");
        REQUIRE(*end == '>');
        if (at[1] == '/') {
            REQUIRE(depth && !strncmp(open[--depth], at + 2, (size_t)(end - at - 2)));
        } else if (rp_is_alpha(at[1]) && end[-1] != '/' && !rp_starts_with(at, "<meta")) {
            REQUIRE(depth < RP_COUNT(open));
            open[depth++] = at + 1;
        }
    }
    assert_int_equal(depth, 0);
    static const char *const unsafe[] = {"<img", "script>", "\x1b",         "\xff",
                                         "\"'&", "nan",     "\xef\xbf\xbe", "\xe2\x80\x8f"};
    for (size_t i = 0; i < RP_COUNT(unsafe); i++)
        assert_lacks(page, unsafe[i]);
    assert_false(page->failed);
}

#endif
