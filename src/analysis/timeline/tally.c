#include "analysis/timeline/tally.h"

#include <stdlib.h>

void rp_tallies_deinit(rp_tallies *tallies)
{
    free(tallies->list.at);
    rp_index_deinit(&tallies->index);
}

uint32_t rp_tallies_start(rp_tallies *tallies, rp_key key, uint32_t hash)
{
    uint32_t row = (uint32_t)tallies->list.count;
    tallies->failed = tallies->failed || !rp_vec_push(&tallies->list, (rp_tally){.key = key}) ||
                      !rp_index_add(&tallies->index, hash, row);
    return tallies->failed ? RP_NONE : row;
}
