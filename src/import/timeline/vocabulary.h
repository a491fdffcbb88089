/* Words and habits that several trace formats share. */
#ifndef RP_VOCABULARY_H
#define RP_VOCABULARY_H

#include "import/timeline/lookup.h"

/* From "MEMORY_COPY_HOST_TO_DEVICE", "CopyHostToDevice", "Memcpy HtoD (..)" and their like. */
rp_copy_kind rp_copy_kind_in(rp_str text);

/* As that, but a copy between two different GPUs is a peer copy. */
rp_copy_kind rp_copy_kind_between(rp_str text, int64_t from, int64_t to);

/* Whether this call takes its grid in threads, where most take it in workgroups. */
bool rp_launch_counts_threads(rp_str call);

/* The domain of ranges whose tool has no domains. */
uint32_t rp_default_domain(rp_timeline *timeline);

/*
 * Adds a counter's value for the dispatch in `row`, to that of any instance before it. `seen`
 * starts zeroed, and is kept for the next call.
 */
void rp_add_counter(rp_timeline *timeline, rp_lookup *seen, int64_t row, uint32_t name,
                    double value);

#endif
