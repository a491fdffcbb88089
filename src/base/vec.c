#include "base/vec.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_BYTES = 4 << 20 };

void rp_return_large_arrays(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BYTES);
}

/*
 * A fault for each 4 KiB costs more than filling a large array. The advice covers the block's first
 * and last page too, as realloc can only move a mapping that is of one kind.
 */
static void *in_huge_pages(void *block, size_t size)
{

    if (!block || size < LARGE_BYTES)
        return block;
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
    return block;
}

bool rp_vec_grow(void *at_address, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t count = rp_max(rp_max(wanted, *capacity * 2), 8);
    void *at;
    memcpy(&at, at_address, sizeof at);
    if (count > SIZE_MAX / 2 / item_size || !(at = realloc(at, count * item_size)))
        return false;
    in_huge_pages(at, count * item_size);
    memcpy(at_address, &at, sizeof at);
    *capacity = count;
    return true;
}

void *rp_array_new(size_t count, size_t item_size)
{
    return in_huge_pages(calloc(rp_max(count, 1), item_size), count * item_size);
}

uint32_t *rp_indexes_new(size_t count)
{
    uint32_t *indexes = rp_array_new(count, sizeof *indexes);
    if (indexes)
        memset(indexes, 0xff, count * sizeof *indexes);
    return indexes;
}
