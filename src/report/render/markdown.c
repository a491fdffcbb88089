/* A page in GitHub's Markdown. Text from a capture cannot become markup, a link or a mention. */
#include "report/render/page.h"

#include "report/render/glyphs.h"

/* An underscore inside a word is no markup, and names are full of those. */
static bool is_markup(rp_str text, size_t at)
{
    char c = text.at[at];
    bool after_word = at && rp_is_word(text.at[at - 1]),
         before_word = at + 1 < text.size && rp_is_word(text.at[at + 1]);
    if (c == '_')
        return !after_word || !before_word || text.at[at - 1] == '_' || text.at[at + 1] == '_';
    if (c == ':')
        return at + 1 < text.size && text.at[at + 1] == '/';
    if (c == '.')
        return at >= 3 && !memcmp(text.at + at - 3, "www", 3);
    return strchr("\\`*[]|~$#@", c);
}

/* `text` has been through rp_glyphs_add, so it is one line. */
static void put_escaped(rp_buf *out, rp_str text)
{
    for (size_t at = 0; at < text.size; at++) {
        char c = text.at[at];
        if (c == '<' || c == '>' || c == '&') {
            rp_buf_put(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
            continue;
        }
        rp_buf_repeat(out, "\\", is_markup(text, at));
        rp_buf_char(out, c);
    }
}

static void put_block(rp_buf *out, const char *lead, const char *text)
{
    RP_AUTO(rp_buf_deinit) rp_buf safe = {0};
    rp_glyphs_add(&safe, text, true);
    rp_buf_repeat(out, "\n", out->size > 0);
    rp_buf_put(out, lead);
    put_escaped(out, (rp_str){safe.at, safe.size});
    rp_buf_char(out, '\n');
    out->failed |= safe.failed;
}

static void draw_heading(const char *text, bool of_section, const rp_page_style *style, rp_buf *out)
{
    (void)style;
    put_block(out, of_section ? "## " : "### ", text);
}

static void draw_paragraph(const char *text, rp_ink ink, const rp_page_style *style, rp_buf *out)
{
    (void)style;
    put_block(out, ink == RP_INK_ALERT ? "> " : "", text);
}

static void draw_footnote(const char *text, const rp_page_style *style, rp_buf *out)
{
    draw_paragraph(text, RP_INK_FAINT, style, out);
}

static void draw_table(rp_grid *grid, const rp_page_style *style, rp_buf *out)
{
    (void)style;
    size_t width = grid->columns.count;
    out->failed |= grid->failed;
    rp_buf_char(out, '\n');
    for (size_t i = 0; !grid->failed && i < grid->cells.count; i++) {
        rp_buf_put(out, "| ");
        put_escaped(out, rp_grid_text(grid, &grid->cells.at[i]));
        rp_buf_put(out, (i + 1) % width ? " " : " |\n");
        if (i + 1 != width)
            continue;
        RP_EACH (column, &grid->columns)
            rp_buf_put(out, column->kind == RP_GRID_NUMBER ? "|--:" : "|---");
        rp_buf_put(out, "|\n");
    }
}

void rp_render_markdown(const rp_report *report, const char *title, const rp_page_style *style,
                        rp_buf *out)
{
    static const rp_page_pen pen = {draw_heading, draw_paragraph, draw_footnote, draw_table, true};
    rp_page_style plain = *style;
    plain.width = SIZE_MAX;
    plain.unicode = true;
    plain.colour = plain.bars = false;
    put_block(out, "# ", title);
    rp_render_page(report, &plain, &pen, out);
}
