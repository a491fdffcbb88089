#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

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

void rp_sort(void *items, size_t count, size_t item_size,
             int (*compare)(const void *, const void *, void *), void *context)
{
    size_t in_order = 1; /* Most records come in order, and qsort_r would copy them all. */
    for (const char *at = items; in_order < count && compare(at, at + item_size, context) <= 0;
         at += item_size)
        in_order++;
    if (in_order < count)
        qsort_r(items, count, item_size, compare, context);
}
