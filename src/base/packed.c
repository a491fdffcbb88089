#include "base/packed.h"

#include <stdlib.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Cells are written as words, and read from the byte at which they start"
#endif

/* A cell is read as one word that may start up to 7 bits before it. Wider ones take all 64. */
enum { WIDEST = 57, WORDS_A_BIT = RP_PACKED_ROWS / 64 };

#define LOW(bits) ((UINT64_C(1) << (bits)) - 1)
#define LOW4(bits) LOW(bits), LOW((bits) + 1), LOW((bits) + 2), LOW((bits) + 3)
#define LOW16(bits) LOW4(bits), LOW4((bits) + 4), LOW4((bits) + 8), LOW4((bits) + 12)

const uint64_t rp_low_bits[65] = {LOW16(0), LOW16(16), LOW16(32), LOW16(48), UINT64_MAX};

/* Room is reserved. */
static void open_block(rp_packed *table)
{
    for (size_t i = 0; i < table->columns; i++)
        table->blocks.at[table->blocks.count++] =
            (rp_packed_column){table->open + i * RP_PACKED_STRIDE, 0, 64};
}

bool rp_packed_init(rp_packed *table, size_t columns)
{
    *table = (rp_packed){.open = rp_array_new(columns * RP_PACKED_STRIDE, sizeof *table->open),
                         .columns = columns};
    if (!table->open || !rp_vec_reserve(&table->blocks, columns))
        return false;
    open_block(table);
    return true;
}

void rp_packed_deinit(rp_packed *table)
{
    for (size_t i = 0; i + table->columns < table->blocks.count; i += table->columns)
        free(table->blocks.at[i].bits);
    free(table->blocks.at);
    free(table->open);
    *table = (rp_packed){0};
}

static rp_packed_column measure(const int64_t *values)
{
    int64_t least = values[0], most = values[0];
    if (!memcmp(values, values + 1, (RP_PACKED_ROWS - 1) * sizeof *values))
        return (rp_packed_column){.least = least};
    for (size_t i = 1; i < RP_PACKED_ROWS; i++) {
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    size_t width = 64 - (size_t)__builtin_clzll((uint64_t)most - (uint64_t)least);
    return (rp_packed_column){.least = least, width > WIDEST ? 64 : width};
}

/* Each store is of a whole word, so up to one word after the column's end is overwritten. */
static void pack(const int64_t *values, rp_packed_column column)
{
    char *to = column.bits;
    uint64_t word = 0;
    for (size_t i = 0, used = 0; column.width && i < RP_PACKED_ROWS; i++) {
        word |= ((uint64_t)values[i] - (uint64_t)column.least) << used;
        memcpy(to, &word, sizeof word);
        used += column.width;
        to += used / 8;
        word = used == 64 ? 0 : word >> (used & 56);
        used %= 8;
    }
}

/* The columns of a block share one allocation, which starts with the first. */
bool rp_packed_close_block(rp_packed *table)
{
    size_t columns = table->columns, words = 0;
    if (!rp_vec_reserve(&table->blocks, table->blocks.count + columns))
        return false;
    rp_packed_column *last = table->blocks.at + table->blocks.count - columns;
    rp_packed_column *measured = last + columns;
    for (size_t i = 0; i < columns; i++) {
        measured[i] = measure(last[i].bits);
        words += measured[i].width * WORDS_A_BIT;
    }
    uint64_t *bits = malloc((words + 1) * sizeof *bits);
    if (!bits)
        return false;
    bits[words] = 0;
    for (size_t i = 0; i < columns; bits += last[i++].width * WORDS_A_BIT) {
        measured[i].bits = bits;
        pack(last[i].bits, measured[i]);
        last[i] = measured[i];
    }
    open_block(table);
    return true;
}

/* As -1, RP_NONE lies close to the small indexes. */
bool rp_packed_from(rp_packed *table, const uint32_t *indexes, size_t count)
{
    if (!rp_packed_init(table, 1))
        return false;
    while (table->count < count) {
        size_t rows = rp_min(count - table->count, RP_PACKED_ROWS);
        const uint32_t *from = indexes + table->count;
        for (size_t i = 0; i < rows; i++)
            table->open[i] = (int32_t)from[i];
        if (rows == RP_PACKED_ROWS && !rp_packed_close_block(table))
            return false;
        table->count += rows;
    }
    return true;
}
