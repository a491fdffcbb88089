#include "base/packed.h"

#include <stdlib.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Cells are written as words, and read from the byte at which they start"
#endif

/* Room is reserved. */
static void open_block(rp_packed *table)
{
    for (size_t i = 0; i < table->columns; i++)
        table->blocks.at[table->blocks.count++] =
            (rp_packed_column){0,
                               UINT64_MAX,
                               (uint16_t)(i * sizeof(int64_t)),
                               0,
                               (uint32_t)(table->columns * sizeof(int64_t)),
                               table->open};
}

bool rp_packed_init(rp_packed *table, size_t columns)
{
    assert(columns <= RP_PACKED_MOST_COLUMNS);
    *table = (rp_packed){.open = rp_array_new(columns * RP_PACKED_ROWS, sizeof *table->open),
                         .columns = columns};
    if (!table->open || !rp_vec_reserve(&table->blocks, columns))
        return false;
    open_block(table);
    return true;
}

void rp_packed_deinit(rp_packed *table)
{
    for (size_t i = 0; i + table->columns < table->blocks.count; i += table->columns)
        free(table->blocks.at[i].rows);
    free(table->blocks.at);
    free(table->open);
    *table = (rp_packed){0};
}

/* Lays a column out after the `*used` bits of a row, so that one word holds all of a cell. */
static rp_packed_column lay_out(const int64_t *cells, size_t columns, size_t *used)
{
    int64_t least = cells[0], most = cells[0];
    size_t row = 1;
#pragma GCC unroll 8
    for (; row < RP_PACKED_ROWS; row++)
        if (cells[row * columns] != least)
            break;
#pragma GCC unroll 4
    for (; row < RP_PACKED_ROWS; row++) {
        least = cells[row * columns] < least ? cells[row * columns] : least;
        most = cells[row * columns] > most ? cells[row * columns] : most;
    }
    if (least == most)
        return (rp_packed_column){.least = least};
    size_t unused = (size_t)__builtin_clzll((uint64_t)most - (uint64_t)least);
    size_t first = *used % 8 > unused ? (*used + 7) / 8 * 8 : *used;
    *used = first + 64 - unused;
    return (rp_packed_column){least, UINT64_MAX >> unused, (uint16_t)(first / 8),
                              .bit = (uint16_t)(first % 8)};
}

/*
 * Adds a column to the rows' words. Word w of row r is `words[w * RP_PACKED_ROWS + r]`, so that the
 * loops run on vectors.
 */
static void spread(const int64_t *restrict cells, size_t columns, rp_packed_column c,
                   uint64_t *restrict words)
{
    size_t first = c.byte * 8U + c.bit, shift = first % 64;
    uint64_t *low = words + first / 64 * RP_PACKED_ROWS, *high = low + RP_PACKED_ROWS;
    for (size_t row = 0; row < RP_PACKED_ROWS; row++)
        low[row] |= ((uint64_t)cells[row * columns] - (uint64_t)c.least) << shift;
    for (size_t row = 0; shift && c.mask >> (64 - shift) && row < RP_PACKED_ROWS; row++)
        high[row] |= ((uint64_t)cells[row * columns] - (uint64_t)c.least) >> (64 - shift);
}

/* A row's last word runs on into the next row's first, so that is written after it. */
static void pack(const int64_t *cells, size_t columns, const rp_packed_column *layout)
{
    uint64_t words[RP_PACKED_MOST_COLUMNS * RP_PACKED_ROWS];
    size_t row_bytes = layout->row_bytes, count = (row_bytes + 7) / 8;
    char *rows = layout->rows;
    memset(words, 0, count * RP_PACKED_ROWS * sizeof *words);
    for (size_t i = 0; i < columns; i++)
        if (layout[i].mask)
            spread(cells + i, columns, layout[i], words);
    for (size_t word = count; word--;)
        for (size_t row = 0; row < RP_PACKED_ROWS; row++)
            memcpy(rows + row * row_bytes + word * 8, &words[word * RP_PACKED_ROWS + row], 8);
}

bool rp_packed_close_block(rp_packed *table)
{
    size_t columns = table->columns, bits = 0;
    if (!rp_vec_reserve(&table->blocks, table->blocks.count + columns))
        return false;
    rp_packed_column *next = table->blocks.at + table->blocks.count, *last = next - columns;
    for (size_t i = 0; i < columns; i++)
        next[i] = lay_out(table->open + i, columns, &bits);
    size_t row_bytes = (bits + 7) / 8;
    void *rows = calloc(RP_PACKED_ROWS * row_bytes + sizeof(uint64_t), 1);
    if (!rows)
        return false;
    for (size_t i = 0; i < columns; i++) {
        last[i] = next[i];
        last[i].row_bytes = (uint32_t)row_bytes;
        last[i].rows = rows;
    }
    pack(table->open, columns, last);
    open_block(table);
    return true;
}

/* As -1, RP_NONE lies close to the small indexes. */
bool rp_packed_from(rp_packed *table, const uint32_t *indexes, size_t count, size_t slope)
{
    if (!rp_packed_init(table, 1))
        return false;
    table->slope = slope;
    while (table->count < count) {
        size_t rows = rp_min(count - table->count, RP_PACKED_ROWS);
        const uint32_t *from = indexes + table->count;
        int64_t *to = table->open;
        uint32_t trend = (uint32_t)(table->count * slope);
        for (size_t i = 0; i < rows; i++, trend += (uint32_t)slope)
            to[i] = (int32_t)(from[i] - trend);
        if (rows == RP_PACKED_ROWS && !rp_packed_close_block(table))
            return false;
        table->count += rows;
    }
    return true;
}
