#include "io/packing.h"

#include "io/thrift.h"

enum { BLOCK = 128, MINIBLOCKS = 4, MINIBLOCK = BLOCK / MINIBLOCKS };
enum { WIDEST = 56 }; /* So that a value and the 7 bits before it fit in a word. */

/* `count` is a multiple of 8, and at most MINIBLOCK. */
static void put_bits(rp_buf *out, const uint64_t *values, size_t count, unsigned width)
{
    char bytes[MINIBLOCK * WIDEST / 8 + sizeof(uint64_t)], *at = bytes;
    uint64_t bits = 0;
    for (size_t i = 0, held = 0; i < count; i++) {
        bits |= values[i] << held;
        held += width;
        memcpy(at, &bits, sizeof bits);
        at += held / 8;
        bits >>= held / 8 * 8;
        held %= 8;
    }
    rp_buf_add(out, bytes, (size_t)(at - bytes));
}

void rp_pack_indexes(rp_buf *out, const uint32_t *values, size_t count, unsigned width)
{
    size_t same = 1;
    while (same < count && values[same] == *values)
        same++;
    if (same >= count) {
        if (count) {
            rp_put_varint(out, 2 * count);
            rp_buf_add(out, (const char *)values, (width + 7) / 8);
        }
        return;
    }
    rp_put_varint(out, (count + 7) / 8 * 2 + 1);
    for (size_t first = 0; first < count; first += MINIBLOCK) {
        uint64_t wide[MINIBLOCK] = {0};
        size_t taken = rp_min(MINIBLOCK, count - first);
        for (size_t i = 0; i < taken; i++)
            wide[i] = values[first + i];
        put_bits(out, wide, (taken + 7) / 8 * 8, width);
    }
}

bool rp_deltas_fit(int64_t least, int64_t most)
{
    return (uint64_t)most - (uint64_t)least < UINT64_C(1) << (WIDEST - 1);
}

/* The `count` steps that follow values[0]. */
static void put_block(rp_buf *out, const int64_t *values, size_t count)
{
    uint64_t above[BLOCK] = {0}, any[MINIBLOCKS] = {0};
    char widths[MINIBLOCKS];
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++)
        least = values[i + 1] - values[i] < least ? values[i + 1] - values[i] : least;
    for (size_t i = 0; i < count; i++) {
        above[i] = (uint64_t)(values[i + 1] - values[i] - least);
        any[i / MINIBLOCK] |= above[i];
    }
    for (size_t i = 0; i < MINIBLOCKS; i++)
        widths[i] = (char)(any[i] ? 64 - __builtin_clzll(any[i]) : 0);
    rp_put_zigzag(out, least);
    rp_buf_add(out, widths, MINIBLOCKS);
    for (size_t i = 0; i < MINIBLOCKS; i++)
        if (widths[i])
            put_bits(out, above + i * MINIBLOCK, MINIBLOCK, (unsigned)widths[i]);
}

void rp_pack_deltas(rp_buf *out, const int64_t *values, size_t count)
{
    rp_put_varint(out, BLOCK);
    rp_put_varint(out, MINIBLOCKS);
    rp_put_varint(out, count);
    rp_put_zigzag(out, *values);
    for (size_t first = 0; first + 1 < count; first += BLOCK)
        put_block(out, values + first, rp_min(BLOCK, count - 1 - first));
}
