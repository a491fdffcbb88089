/*
 * A table of integers that takes few bits for each, because rows that lie close have close values.
 *
 * Rows are only appended. Each block of 256 keeps the least value of each column, and the distances
 * from it in as many bits as the largest needs. So any value fits, a constant column costs nothing,
 * and a cell is read in constant time, by any number of threads.
 */
#ifndef RP_PACKED_H
#define RP_PACKED_H

#include "base/vec.h"

#include <string.h>

enum {
    RP_PACKED_ROWS = 256,
    RP_PACKED_STRIDE = RP_PACKED_ROWS + 8, /* It keeps open columns in different cache sets. */
};

/* One column of one block. */
typedef struct {
    void *bits;
    int64_t least;
    size_t width;
} rp_packed_column;

/* A zeroed struct is empty, and can be deinited. */
typedef struct {
    RP_VEC(rp_packed_column) blocks; /* Those of the last block point into `open`. */
    int64_t *open;                   /* The last block, unpacked, column after column. */
    size_t columns, count;
} rp_packed;

/* These give false when memory runs out. A row that was not added can be read until the next is. */
bool rp_packed_init(rp_packed *table, size_t columns);
bool rp_packed_close_block(rp_packed *table);
void rp_packed_deinit(rp_packed *table);

/* `columns` is the table's. As a constant, it makes these two a few instructions long. */
static inline bool rp_packed_add(rp_packed *table, size_t columns, const int64_t *row)
{
    int64_t *cell = table->open + table->count % RP_PACKED_ROWS;
#pragma GCC unroll 16
    for (size_t i = 0; i < columns; i++)
        cell[i * RP_PACKED_STRIDE] = row[i];
    if ((table->count + 1) % RP_PACKED_ROWS == 0 && !rp_packed_close_block(table))
        return false;
    table->count++;
    return true;
}

extern const uint64_t rp_low_bits[65];

__attribute__((always_inline)) static inline int64_t
rp_packed_get(const rp_packed *table, size_t columns, size_t row, size_t column)
{
    const rp_packed_column *c = table->blocks.at + row / RP_PACKED_ROWS * columns + column;
    size_t bit = row % RP_PACKED_ROWS * c->width;
    uint64_t word;
    memcpy(&word, (const char *)c->bits + bit / 8, sizeof word);
    return (int64_t)((uint64_t)c->least + (word >> bit % 8 & rp_low_bits[c->width]));
}

/* Makes a table of one column from a list of indexes, any of which may be RP_NONE. */
bool rp_packed_from(rp_packed *table, const uint32_t *indexes, size_t count);

static inline uint32_t rp_packed_index(const rp_packed *table, size_t row)
{
    return (uint32_t)rp_packed_get(table, 1, row, 0);
}

#endif
