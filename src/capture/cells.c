#include "capture/cells.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>

/*
 * Tiles hold 16, 16, 32, 64 and 128 rows, then 256 each, so that a thousand small files stay small.
 * A full block gets one spare cache line: a row's cells would otherwise all fall in the same sets.
 */
enum { FIRST_ROWS = 16, FULL_ROWS = 256, SMALL_TILES = 5, SPARE_BYTES = 64 };

typedef struct {
    uint32_t tile, at, tile_rows;
} place;

static place locate(uint32_t row)
{
    if (row >= FULL_ROWS)
        return (place){row / FULL_ROWS + SMALL_TILES - 1, row % FULL_ROWS, FULL_ROWS};
    if (row < FIRST_ROWS)
        return (place){0, row, FIRST_ROWS};
    uint32_t bit = 31 - (uint32_t)__builtin_clz(row);
    return (place){bit - 3, row - (1U << bit), 1U << bit};
}

void rp_cells_deinit(rp_cells *cells)
{
    RP_EACH (tile, &cells->tiles)
        free(tile->blocks);
    free(cells->tiles.at);
    free(cells->needs_reals.at);
    free((void *)cells->spare.at);
    rp_arena_deinit(&cells->arena);
    *cells = (rp_cells){0};
}

bool rp_cells_add_column(rp_cells *cells)
{
    return rp_vec_push(&cells->needs_reals, false);
}

/* Of a full tile. */
static bool pack(rp_cells *cells, rp_block *block)
{
    static const uint16_t zeros[FULL_ROWS];
    const uint32_t *counts = block->counts;
    uint32_t least = UINT32_MAX, past_most = 0, differs = 0;
    for (size_t i = 0; i < FULL_ROWS; i++) {
        uint32_t past = counts[i] + 1; /* 0 if missing. */
        least = counts[i] < least ? counts[i] : least;
        past_most = past > past_most ? past : past_most;
        differs |= counts[i] ^ counts[0];
    }
    if (!past_most || past_most - least > UINT16_MAX)
        return true;
    uint16_t *offsets = differs ? rp_arena_take(&cells->arena, sizeof zeros) : NULL;
    if ((differs && !offsets) || !rp_vec_push(&cells->spare, block->counts))
        return false;
    for (size_t i = 0; differs && i < FULL_ROWS; i++)
        offsets[i] = (uint16_t)(counts[i] == UINT32_MAX ? UINT16_MAX : counts[i] - least);
    *block = (rp_block){.offsets = differs ? offsets : zeros, .base = least};
    return true;
}

static bool add_tile(rp_cells *cells)
{
    bool follows_full = cells->tiles.count > SMALL_TILES;
    rp_tile last = follows_full ? cells->tiles.at[cells->tiles.count - 1] : (rp_tile){0};
    for (uint32_t column = 0; column < last.width; column++)
        if (last.blocks[column].counts && !pack(cells, &last.blocks[column]))
            return false;
    return rp_vec_push(&cells->tiles, (rp_tile){0});
}

bool rp_cells_add_row(rp_cells *cells)
{
    if (cells->row_count == RP_NONE - 1 || (locate(cells->row_count).at == 0 && !add_tile(cells)))
        return false;
    cells->row_count++;
    return true;
}

rp_cell_row rp_cells_open_row(rp_cells *cells, uint32_t row)
{
    place p = locate(row);
    return (rp_cell_row){&cells->tiles.at[p.tile], p.at, p.tile_rows};
}

static bool widen(const rp_cells *cells, rp_tile *tile)
{
    size_t width = rp_max(cells->needs_reals.count, (size_t)tile->width * 2);
    rp_block *blocks = realloc(tile->blocks, width * sizeof *blocks);
    if (!blocks)
        return false;
    memset(blocks + tile->width, 0, (width - tile->width) * sizeof *blocks);
    *tile = (rp_tile){blocks, (uint32_t)width};
    return true;
}

/* All bits set is missing as a count and as a double. */
static void *new_block(rp_cells *cells, size_t rows, size_t cell_size)
{
    size_t size = rows * cell_size;
    void *block = cells->spare.count && size == FULL_ROWS * sizeof(uint32_t)
                      ? cells->spare.at[--cells->spare.count]
                      : rp_arena_take(&cells->arena, size + (rows >= 64 ? SPARE_BYTES : 0));
    return block ? memset(block, 0xff, size) : NULL;
}

static double packed_at(rp_block block, size_t at)
{
    return block.offsets[at] == UINT16_MAX ? NAN : (double)block.base + block.offsets[at];
}

static bool unpack(rp_cells *cells, rp_block *block)
{
    uint32_t *counts = new_block(cells, FULL_ROWS, sizeof *counts);
    if (!counts)
        return false;
    for (size_t i = 0; i < FULL_ROWS; i++)
        if (block->offsets[i] != UINT16_MAX)
            counts[i] = block->base + block->offsets[i];
    *block = (rp_block){.counts = counts};
    return true;
}

static void copy_out(rp_block block, size_t at, size_t count, double *restrict out)
{
    if (block.reals) {
        memcpy(out, block.reals + at, count * sizeof *out);
    } else if (block.counts) {
        const uint32_t *counts = block.counts + at;
        uint32_t any_high = 0;
        for (size_t i = 0; i < count; i++) { /* Signed conversion is the one that vectorises. */
            out[i] = (int32_t)counts[i];
            any_high |= counts[i];
        }
        for (size_t i = 0; any_high > INT32_MAX && i < count; i++)
            out[i] = counts[i] == UINT32_MAX ? NAN : (double)counts[i];
    } else if (block.offsets) {
        const uint16_t *offsets = block.offsets + at;
        uint32_t any_missing = 0;
        for (size_t i = 0; i < count; i++) {
            out[i] = (double)block.base + offsets[i];
            any_missing |= offsets[i] + 1U;
        }
        for (size_t i = 0; any_missing > UINT16_MAX && i < count; i++)
            out[i] = packed_at(block, at + i);
    } else {
        memset(out, 0xff, count * sizeof *out);
    }
}

bool rp_cells_put(rp_cells *cells, rp_cell_row row, uint32_t column, double value)
{
    if (column >= row.tile->width && !widen(cells, row.tile))
        return false;
    rp_block *block = &row.tile->blocks[column];
    if (block->offsets && !unpack(cells, block))
        return false;
    bool is_count = isnan(value) || (value >= 0 && value < UINT32_MAX && rp_is_whole(value));
    if (!block->reals && (!is_count || (!block->counts && cells->needs_reals.at[column]))) {
        double *reals = new_block(cells, row.tile_rows, sizeof *reals);
        if (!reals)
            return false;
        if (block->counts)
            copy_out(*block, 0, row.tile_rows, reals);
        *block = (rp_block){.reals = reals};
        cells->needs_reals.at[column] = true;
    }
    if (block->reals) {
        block->reals[row.at] = value;
        return true;
    }
    if (!block->counts && !(block->counts = new_block(cells, row.tile_rows, sizeof(uint32_t))))
        return false;
    block->counts[row.at] = isnan(value) ? UINT32_MAX : (uint32_t)value;
    return true;
}

static rp_block block_of(const rp_tile *tile, uint32_t column)
{
    return column < tile->width ? tile->blocks[column] : (rp_block){0};
}

bool rp_cells_add(rp_cells *cells, rp_cell_row row, uint32_t column, double value)
{
    double before;
    copy_out(block_of(row.tile, column), row.at, 1, &before);
    return rp_cells_put(cells, row, column, isnan(before) ? value : before + value);
}

void rp_cells_get(const rp_cells *cells, uint32_t column, uint32_t row, size_t count, double *out)
{
    while (count) {
        place p = locate(row);
        size_t some = rp_min(count, p.tile_rows - p.at);
        copy_out(block_of(&cells->tiles.at[p.tile], column), p.at, some, out);
        out += some;
        row += (uint32_t)some;
        count -= some;
    }
}

/* Rows that lie close touch every cache line of their blocks, which are too short to be foreseen.
 */
static void prefetch(const rp_cells *cells, uint32_t column, uint32_t first, uint32_t last,
                     size_t count)
{
    enum { LINE = 64 / sizeof(uint32_t) };
    if (first < FULL_ROWS || last < first || last - first > count * LINE)
        return;
    for (uint32_t row = first; row <= last;) {
        place p = locate(row);
        rp_block block = block_of(&cells->tiles.at[p.tile], column);
        for (uint32_t at = p.at; at < FULL_ROWS && row + (at - p.at) <= last; at += LINE)
            if (block.counts)
                __builtin_prefetch(block.counts + at);
            else if (block.offsets)
                __builtin_prefetch(block.offsets + at);
        row += FULL_ROWS - p.at;
    }
}

void rp_cells_gather(const rp_cells *cells, uint32_t column, const uint32_t *rows, size_t count,
                     double *out)
{
    prefetch(cells, column, rows[0], rows[count - 1], count);
    for (size_t i = 0; i < count;) {
        place p = locate(rows[i]);
        rp_block block = block_of(&cells->tiles.at[p.tile], column);
        uint32_t first = rows[i] - p.at, at;
        if (block.counts)
            for (; i < count && (at = rows[i] - first) < p.tile_rows; i++)
                out[i] = block.counts[at] != UINT32_MAX ? (double)block.counts[at] : NAN;
        else if (block.offsets)
            for (; i < count && (at = rows[i] - first) < p.tile_rows; i++)
                out[i] = packed_at(block, at);
        else
            for (; i < count && (at = rows[i] - first) < p.tile_rows; i++)
                out[i] = block.reals ? block.reals[at] : NAN;
    }
}
