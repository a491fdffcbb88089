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
            (rp_packed_column){0, UINT64_MAX, (uint32_t)(i * sizeof(int64_t)),
                               (uint32_t)(table->columns * sizeof(int64_t)), table->open};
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

/* Lays a column out after the `*used` bytes of a row. */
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
    size_t unused = (size_t)__builtin_clzll((uint64_t)most - (uint64_t)least) / 8, offset = *used;
    *used += sizeof(int64_t) - unused;
    return (rp_packed_column){least, UINT64_MAX >> 8 * unused, .offset = (uint32_t)offset};
}

/* Each store is of a whole word. It runs on into the next cells, which are written after it. */
static void pack(const int64_t *cells, size_t columns, const rp_packed_column *layout)
{
    size_t varying[RP_PACKED_MOST_COLUMNS], count = 0, row_bytes = layout->row_bytes;
    char *to = layout->rows;
    for (size_t i = 0; i < columns; i++)
        if (layout[i].mask)
            varying[count++] = i;
    if (columns == 1) { /* A list of indexes, for which the loop below is twice as slow. */
        uint64_t least = (uint64_t)layout->least;
        for (size_t row = 0; count && row < RP_PACKED_ROWS; row++)
            memcpy(to + row * row_bytes, &(uint64_t){(uint64_t)cells[row] - least}, sizeof least);
        return;
    }
    for (size_t row = 0; count && row < RP_PACKED_ROWS; row++, cells += columns, to += row_bytes)
        for (size_t i = 0; i < count; i++) {
            uint64_t word = (uint64_t)cells[varying[i]] - (uint64_t)layout[varying[i]].least;
            memcpy(to + layout[varying[i]].offset, &word, sizeof word);
        }
}

bool rp_packed_close_block(rp_packed *table)
{
    size_t columns = table->columns, row_bytes = 0;
    if (!rp_vec_reserve(&table->blocks, table->blocks.count + columns))
        return false;
    rp_packed_column *next = table->blocks.at + table->blocks.count, *last = next - columns;
    for (size_t i = 0; i < columns; i++)
        next[i] = lay_out(table->open + i, columns, &row_bytes);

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
