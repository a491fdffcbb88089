/* The files through which the collector tells `profile` how it fared. Each starts with a pid. */
#ifndef RP_MARKS_H
#define RP_MARKS_H

#define RP_COUNTER_FILE_ENDING "_native_counter_collection.csv.gz"
#define RP_OPERATORS_STEM "_operators"
#define RP_HUB_FILE_ENDING "_native_counter_collection.db" /* In its place, from Profiler Hub. */
#define RP_MARK_LOADED ".loaded"                           /* The SDK has started it. */
#define RP_MARK_PENDING ".pending" /* It holds records. This goes once their file is whole, */
#define RP_MARK_FAILED ".failed"   /* or is renamed to this, which needs no room on the disk. */

#endif
