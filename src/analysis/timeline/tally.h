/* Counts records, and sums their durations and bytes, in groups that share a key. */
#ifndef RP_TALLY_H
#define RP_TALLY_H

#include "analysis/timeline/window.h"

#include <math.h>

enum { RP_KEY_PARTS = 5 };

typedef struct {
    int64_t part[RP_KEY_PARTS];
} rp_key;

typedef struct {
    rp_key key;
    size_t count;
    int64_t sum_ns, min_ns, max_ns;
    int64_t bytes; /* RP_UNKNOWN if the size of any record is unknown. */
} rp_tally;

/* A zeroed struct is empty. `failed` is set when memory runs out. */
typedef struct {
    RP_VEC(rp_tally) list; /* In the order in which their keys were first added. */
    rp_index index;
    rp_tally all;
    bool failed;
} rp_tallies;

void rp_tallies_deinit(rp_tallies *tallies);

/* Adds an empty tally for a new key, and returns its row; or RP_NONE when memory runs out. */
uint32_t rp_tallies_start(rp_tallies *tallies, rp_key key, uint32_t hash);

static inline void rp_tally_count_in(rp_tally *tally, const rp_tally *more)
{
    tally->min_ns = !tally->count || more->min_ns < tally->min_ns ? more->min_ns : tally->min_ns;
    tally->max_ns = more->max_ns > tally->max_ns ? more->max_ns : tally->max_ns;
    tally->count += more->count;
    tally->sum_ns = rp_add_capped(tally->sum_ns, more->sum_ns);
    tally->bytes =
        more->bytes < 0 || tally->bytes < 0 ? RP_UNKNOWN : rp_add_capped(tally->bytes, more->bytes);
}

/* This runs for every record. Inlined, it skips the parts of a key that the caller leaves at 0. */
__attribute__((always_inline)) static inline void rp_tallies_merge(rp_tallies *tallies, rp_key key,
                                                                   const rp_tally *more)
{
    uint64_t mixed = 0;
#pragma GCC unroll 8
    for (size_t i = RP_KEY_PARTS; i--;)
        mixed = (mixed ^ mixed >> 32 ^ (uint64_t)key.part[i]) * 0x9e3779b97f4a7c15U;
    uint32_t hash = (uint32_t)(mixed >> 32), cursor = 0, row;
    while ((row = rp_index_next(&tallies->index, hash, &cursor)) != RP_NONE) {
        int64_t differs = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < RP_KEY_PARTS; i++)
            differs |= tallies->list.at[row].key.part[i] ^ key.part[i];
        if (!differs)
            break;
    }
    if (row == RP_NONE && (row = rp_tallies_start(tallies, key, hash)) == RP_NONE)
        return;
    rp_tally_count_in(&tallies->list.at[row], more);
    rp_tally_count_in(&tallies->all, more);
}

__attribute__((always_inline)) static inline void rp_tallies_add(rp_tallies *tallies, rp_key key,
                                                                 int64_t ns, int64_t bytes)
{
    rp_tallies_merge(tallies, key, &(rp_tally){.count = 1, ns, ns, ns, bytes});
}

#endif
