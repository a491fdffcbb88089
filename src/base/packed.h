/*
 * A table of integers that takes few bytes for each, because rows that lie close have close values.
 *
 * Rows are only appended. Each block of 256 keeps the least value of each column, and the distances
 * from it in as many bytes as the largest needs. So any value fits, a constant column costs
 * nothing, and a cell is read in constant time, by any number of threads.
 */
#ifndef RP_PACKED_H
#define RP_PACKED_H

#include "base/vec.h"

#include <string.h>

enum { RP_PACKED_ROWS = 256, RP_PACKED_MOST_COLUMNS = 16 };

/* One column of one block. A cell is `least` plus the bits of `mask` at `offset` in its row. */
typedef struct {
    int64_t least;
    uint64_t mask;
    uint32_t offset;
    uint32_t row_bytes; /* This and the next are the same for all columns of the block. */
    void *rows;
} rp_packed_column;

/* A zeroed struct is empty, and can be deinited. */
typedef struct {
    RP_VEC(rp_packed_column) blocks; /* The rows of the last block are `open`. */
    int64_t *open;                   /* They are not packed yet. */
    size_t columns, count;
    size_t slope; /* Of a list of indexes: each is stored less so many times its row. */
} rp_packed;

/* These give false when memory runs out. A row that was not added can be read until the next is. */
bool rp_packed_init(rp_packed *table, size_t columns);
bool rp_packed_close_block(rp_packed *table);
void rp_packed_deinit(rp_packed *table);

/* `columns` is the table's. As a constant, it makes these two a few instructions long. */
static inline bool rp_packed_add(rp_packed *table, size_t columns, const int64_t *row)
{
    int64_t *cells = table->open + table->count % RP_PACKED_ROWS * columns;
#pragma GCC unroll 16
    for (size_t i = 0; i < columns; i++)
        cells[i] = row[i];
    if ((table->count + 1) % RP_PACKED_ROWS == 0 && !rp_packed_close_block(table))
        return false;
    table->count++;
    return true;
}

__attribute__((always_inline)) static inline int64_t
rp_packed_get(const rp_packed *table, size_t columns, size_t row, size_t column)
{
    const rp_packed_column *block = table->blocks.at + row / RP_PACKED_ROWS * columns;
    const rp_packed_column *c = block + column;
    const char *bytes = (const char *)block->rows + row % RP_PACKED_ROWS * block->row_bytes;
    uint64_t word;
    memcpy(&word, column ? bytes + c->offset : bytes, sizeof word);
    return (int64_t)((uint64_t)c->least + (word & c->mask));
}

/*
 * Makes a table of one column from a list of indexes, any of which may be RP_NONE. A `slope` of 1
 * suits an order of records, which lie nearly in that order already; 0 suits any other list.
 */
bool rp_packed_from(rp_packed *table, const uint32_t *indexes, size_t count, size_t slope);

static inline uint32_t rp_packed_index(const rp_packed *table, size_t row)
{
    return (uint32_t)((size_t)rp_packed_get(table, 1, row, 0) + row * table->slope);
}

#endif
