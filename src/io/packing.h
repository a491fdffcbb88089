/* Parquet's encodings of integers, as parquet-format's Encodings.md lays them out. */
#ifndef RP_PACKING_H
#define RP_PACKING_H

#include "base/text.h"

/* RLE, the hybrid of runs and bit packing, as a single one of either. */
void rp_pack_indexes(rp_buf *out, const uint32_t *values, size_t count, unsigned width);

/* Whether values within these bounds have deltas narrow enough for rp_pack_deltas. */
bool rp_deltas_fit(int64_t least, int64_t most);

/* DELTA_BINARY_PACKED, of at least one value. */
void rp_pack_deltas(rp_buf *out, const int64_t *values, size_t count);

#endif
