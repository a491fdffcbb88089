#include "report/render/grid.h"

#include "report/render/glyphs.h"

#include <math.h>
#include <stdlib.h>

enum {
    GAP = 2,
    WIDEST_BAR = 10,
    NARROWEST_BAR = 5,
    LONGEST_WHOLE_WORD = 18,
    COMFORTABLE_TEXT = 26
};

void rp_grid_deinit(rp_grid *grid)
{
    free(grid->columns.at);
    free(grid->cells.at);
    free(grid->spans.at);
    rp_buf_deinit(&grid->text);
}

void rp_grid_add_column(rp_grid *grid, rp_grid_kind kind)
{
    grid->failed |= !rp_vec_push(&grid->columns, (rp_grid_column){.kind = kind});
}

rp_str rp_grid_text(const rp_grid *grid, const rp_grid_cell *cell)
{
    return (rp_str){cell->size ? grid->text.at + cell->offset : "", cell->size};
}

void rp_grid_add_cell(rp_grid *grid, const char *text, rp_ink ink, const rp_page_style *style)
{
    rp_grid_cell cell = {.offset = grid->text.size, .ink = ink, .percent = NAN};
    rp_glyphs_add(&grid->text, text, style->unicode);
    cell.size = grid->text.size - cell.offset;
    cell.width = rp_glyphs_width(rp_grid_text(grid, &cell));
    grid->failed |= grid->text.failed || !rp_vec_push(&grid->cells, cell);
}

void rp_grid_add_bar(rp_grid *grid, double percent)
{
    grid->failed |= !rp_vec_push(&grid->cells, (rp_grid_cell){.percent = percent});
}

void rp_grid_add_tail(rp_grid *grid, const char *text)
{
    rp_buf_put(&grid->text, text);
    grid->failed |= grid->text.failed;
    if (grid->failed)
        return;
    rp_grid_cell *cell = rp_vec_last(&grid->cells);
    rp_grid_column *column = &grid->columns.at[(grid->cells.count - 1) % grid->columns.count];
    cell->tail = strlen(text);
    cell->size += cell->tail;
    cell->width += cell->tail;
    column->tail = rp_max(column->tail, cell->tail);
}

static size_t longest_word(rp_str text)
{
    size_t longest = 0;
    for (size_t start = 0, at = 0; at <= text.size; at++)
        if (at == text.size || text.at[at] == ' ' || text.at[at] == '/') {
            size_t slash = at < text.size && text.at[at] == '/';
            longest =
                rp_max(longest, rp_glyphs_width((rp_str){text.at + start, at - start + slash}));
            start = at + 1;
        }
    return longest;
}

/* Sets each column's natural width, and the least that it can be given. */
static void measure(rp_grid *grid)
{
    size_t count = grid->columns.count;
    for (size_t c = 0; c < count; c++) {
        rp_grid_column *column = &grid->columns.at[c];
        size_t widest = column->kind == RP_GRID_BAR ? WIDEST_BAR : 1;
        size_t word = column->kind == RP_GRID_BAR ? NARROWEST_BAR : 1;
        bool wraps = column->kind == RP_GRID_TEXT || column->kind == RP_GRID_BAR;
        for (size_t i = count + c; i < grid->cells.count; i += count) {
            const rp_grid_cell *cell = &grid->cells.at[i];
            widest = rp_max(widest, cell->width - cell->tail + column->tail);
            if (wraps && cell->width > word)
                word = rp_max(word,
                              rp_min(longest_word(rp_grid_text(grid, cell)), LONGEST_WHOLE_WORD));
        }
        column->width = rp_max(widest, grid->cells.at[c].width);
        column->least =
            rp_max(wraps ? word : widest, longest_word(rp_grid_text(grid, &grid->cells.at[c])));
    }
}

/* A block is the first column and those in [first, end). A column of width 0 is left out. */
typedef struct {
    size_t first, end;
} block;

static bool in_block(const rp_grid *grid, block b, size_t c)
{
    return (!c || (c >= b.first && c < b.end)) && grid->columns.at[c].width;
}

static size_t width_of(const rp_grid *grid, block b, bool least)
{
    size_t total = 0;
    for (size_t c = 0; c < b.end; c++)
        if (in_block(grid, b, c))
            total +=
                (least ? grid->columns.at[c].least : grid->columns.at[c].width) + (c ? GAP : 0);
    return total;
}

/* Narrows the columns with most to spare, text to no less than `floor`, until the block fits. */
static void squeeze(rp_grid *grid, block b, size_t width, size_t floor)
{
    for (size_t total = width_of(grid, b, false); total > width; total--) {
        rp_grid_column *loosest = NULL;
        size_t most = 0;
        for (size_t c = 0; c < b.end; c++) {
            rp_grid_column *column = &grid->columns.at[c];
            size_t least = rp_max(column->least, column->kind == RP_GRID_TEXT ? floor : 0);
            if (in_block(grid, b, c) && column->width > least + most) {
                most = column->width - least;
                loosest = column;
            }
        }
        if (!loosest)
            return;
        loosest->width--;
    }
}

static void put_bar(rp_buf *out, double percent, size_t width, const rp_page_style *style)
{
    static const char *const partial[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};

    RP_AUTO(rp_buf_deinit) rp_buf bar = {0};
    size_t eighths = (size_t)lround(fmin(fmax(percent, 0), 100) * (double)width * 8 / 100);
    size_t full = style->unicode ? eighths / 8 : (eighths + 4) / 8;
    size_t rest = style->unicode ? eighths % 8 : 0, empty = width - full - (rest > 0);
    rp_buf_repeat(&bar, style->unicode ? "█" : "#", full);
    rp_buf_put(&bar, partial[rest]);
    rp_put_inked(out, rp_str_of(rp_buf_text(&bar)), percent > 100 ? RP_INK_ALERT : RP_INK_BAR,
                 style);
    bar.size = 0;
    rp_buf_repeat(&bar, style->unicode ? "·" : ".", empty);
    rp_put_inked(out, rp_str_of(rp_buf_text(&bar)), RP_INK_FAINT, style);
    out->failed |= bar.failed;
}

/* `left` is scratch room for what each cell has yet to show. */
static void draw_row(const rp_grid *grid, block b, const rp_grid_cell *cells, rp_str *left,
                     const rp_page_style *style, rp_buf *out)
{
    for (size_t c = 0; c < b.end; c++)
        left[c] = rp_grid_text(grid, &cells[c]);
    for (bool first_line = true, more = true; more; first_line = false) {
        more = false;
        for (size_t c = 0; c < b.end; c++) {
            const rp_grid_column *column = &grid->columns.at[c];
            if (!in_block(grid, b, c))
                continue;
            rp_buf_repeat(out, " ", c ? GAP : 0);
            if (first_line && isfinite(cells[c].percent)) {
                put_bar(out, cells[c].percent, rp_min(column->width, WIDEST_BAR), style);
                continue;
            }
            rp_str line = rp_glyphs_take_line(&left[c], column->width);
            size_t spare = column->width - rp_min(column->width, rp_glyphs_width(line));
            size_t after = column->kind == RP_GRID_NUMBER
                               ? rp_min(spare, column->tail - cells[c].tail)
                               : spare;
            rp_buf_repeat(out, " ", spare - after);
            rp_put_inked(out, line, cells[c].ink, style);
            rp_buf_repeat(out, " ", after);
            more |= left[c].size > 0;
        }
        rp_end_line(out);
    }
}

static void draw_block(rp_grid *grid, block b, rp_str *left, const rp_page_style *style,
                       rp_buf *out)
{
    RP_AUTO(rp_buf_deinit) rp_buf rule = {0};
    rp_buf_repeat(&rule, style->unicode ? "─" : "-", width_of(grid, b, false));
    block text = {b.first, b.end - (grid->columns.at[b.end - 1].kind == RP_GRID_BAR)};
    for (size_t i = 0, row = 0; i < grid->cells.count; i += grid->columns.count, row++) {
        size_t start = out->size;
        draw_row(grid, b, &grid->cells.at[i], left, style, out);
        if (!i) {
            rp_put_inked(out, rp_str_of(rp_buf_text(&rule)), RP_INK_FAINT, style);
            rp_end_line(out);
        }
        if (grid->notes_spans)
            out->failed |= !rp_vec_push(
                &grid->spans, (rp_grid_span){row, start, out->size, width_of(grid, text, false)});
    }
    out->failed |= rule.failed;
}

static bool has_only_bars(const rp_grid *grid, size_t column)
{
    for (size_t i = column; i < grid->cells.count; i += grid->columns.count)
        if (grid->cells.at[i].size)
            return false;
    return grid->columns.at[column].kind == RP_GRID_BAR;
}

void rp_grid_draw(rp_grid *grid, const rp_page_style *style, rp_buf *out)
{
    size_t count = grid->columns.count;
    RP_AUTO(rp_free_at) rp_str *left = rp_array_new(count, sizeof *left);
    out->failed |= grid->failed || !left;
    if (out->failed || !count)
        return;
    block whole = {1, count};
    measure(grid);

    if (width_of(grid, whole, true) > style->width && has_only_bars(grid, count - 1))
        grid->columns.at[count - 1].width = 0;
    for (block b = {1, 1}; b.first == 1 || b.first < count; b.first = rp_max(b.end, 2)) {
        b.end = rp_min(b.first + 1, count);
        while (b.end < count && width_of(grid, (block){b.first, b.end + 1}, true) <= style->width)
            b.end++;
        squeeze(grid, b, style->width, COMFORTABLE_TEXT);
        squeeze(grid, b, style->width, 0);
        rp_buf_repeat(out, "\n", b.first > 1);
        draw_block(grid, b, left, style, out);
    }
}
