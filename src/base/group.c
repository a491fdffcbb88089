#include "base/group.h"

#include "base/vec.h"

#include <stdlib.h>

bool rp_groups_init(rp_groups *groups, const uint32_t *keys, size_t count, size_t key_count)
{
    groups->order = rp_array_new(count, sizeof *groups->order);
    uint32_t *starts = groups->starts = rp_array_new(key_count + 2, sizeof *starts);
    if (!groups->order || !starts)
        return false;
    for (size_t i = 0; i < count; i++)
        if (keys[i] != RP_NONE)
            starts[keys[i] + 2]++;
    for (size_t k = 2; k < key_count + 2; k++)
        starts[k] += starts[k - 1];
    for (size_t i = 0; i < count; i++)
        if (keys[i] != RP_NONE)
            groups->order[starts[keys[i] + 1]++] = (uint32_t)i;
    return true;
}

void rp_groups_deinit(rp_groups *groups)
{
    free(groups->order);
    free(groups->starts);
    *groups = (rp_groups){0};
}
