/* The list of counters in rocprofv3's JSON, and the streamed samples of them (SPM). */
#ifndef RP_SPM_H
#define RP_SPM_H

#include "import/timeline/lookup.h"
#include "io/json.h"

/* A zeroed one is empty. Running out of memory fails the timeline. */
typedef struct {
    rp_lookup names;    /* By process and counter, whatever the agent. */
    rp_intern counters; /* Of a process, an agent and a counter. */
    rp_lookup texts; /* By one of those: an instance's dimensions, or under RP_UNKNOWN its name. */
} rp_counter_list;

void rp_counter_list_deinit(rp_counter_list *list);

/* Reads the value of "counters". */
void rp_counter_list_read(rp_counter_list *list, rp_json *json, rp_timeline *timeline,
                          int64_t scope);

/* Reads the value of "spm_counter_collection". `gpus` has devices, by process and agent. */
void rp_spm_read(const rp_counter_list *list, rp_json *json, rp_timeline *timeline, int64_t scope,
                 const rp_lookup *gpus);

#endif
