/* Finds the stretch that a sequence of kernels repeats, with no markers to go by. */
#ifndef RP_PERIOD_H
#define RP_PERIOD_H

#include "base/vec.h"

/*
 * Gives the places at which its steps start, and then where the last one ends; none if fewer than
 * three steps make up half of the sequence. Of steps within steps, such as layers, it takes the
 * outer. Some steps may differ from the rest, as a first one does. Names are below `name_count`.
 * O(count).
 */
rp_error *rp_find_steps(const uint32_t *names, size_t count, size_t name_count, rp_u32s *bounds);

#endif
