/* A workload's selected dispatches and counters in the neutral tables. */
#ifndef RP_CONVERT_H
#define RP_CONVERT_H

#include "capture/capture.h"
#include "capture/timeline.h"

/* `timeline` starts zeroed, and comes finished. A counter is from its default pass. */
rp_error *rp_timeline_from_capture(rp_timeline *timeline, const rp_capture *capture,
                                   const rp_facts *system, bool with_counters);

/* The fields of a sysinfo.csv, as far as the GPU of the timeline's first counter tells them. */
rp_error *rp_system_from_timeline(rp_facts *system, const rp_timeline *timeline);

#endif
