#include "base/vec.h"

#include <malloc.h>
#include <string.h>

void rp_return_large_arrays(void)
{
    enum { LARGE_BYTES = 4 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BYTES);
}

bool rp_vec_grow(void *at_address, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t count = rp_max(rp_max(wanted, *capacity * 2), 8);
    void *at;
    memcpy(&at, at_address, sizeof at);
    if (count > SIZE_MAX / 2 / item_size || !(at = realloc(at, count * item_size)))
        return false;

    memcpy(at_address, &at, sizeof at);
    *capacity = count;
    return true;
}

void *rp_array_new(size_t count, size_t item_size)
{
    return calloc(rp_max(count, 1), item_size);
}

uint32_t *rp_indexes_new(size_t count)
{
    uint32_t *indexes = rp_array_new(count, sizeof *indexes);
    if (indexes)
        memset(indexes, 0xff, count * sizeof *indexes);
    return indexes;
}
