/* HRX's profiles: typed chunks, whose payloads are items that start with their length. */
#ifndef RP_IRPF_H
#define RP_IRPF_H

#include "import/raw/raw.h"
#include "io/bytes.h"

typedef enum {
    RP_IRPF_DEVICES,
    RP_IRPF_FUNCTIONS,
    RP_IRPF_OBJECTS,
    RP_IRPF_LOADS,
    RP_IRPF_DISPATCHES,
    RP_IRPF_OPERATIONS,
    RP_IRPF_COUNTERS,
    RP_IRPF_SAMPLES,
    RP_IRPF_TRACES,
    RP_IRPF_FAMILIES,
} rp_irpf_family;

/* Ids mean something only within one session. A device or a queue may be RP_NONE. */
typedef struct {
    rp_irpf_family family;
    uint64_t session, stream;
    uint32_t device, queue;
    rp_str producer, payload;
} rp_irpf_chunk;

/* The state of an input. Its items' lengths have been checked. */
typedef struct {
    rp_image image;
    const char *path;
    RP_VEC(rp_irpf_chunk) chunks;
    rp_raw_run run;
} rp_irpf;

/* Set `family`; the rest starts zeroed. An item has at least its family's fixed fields. */
typedef struct {
    rp_irpf_family family;
    const rp_irpf_chunk *chunk;
    rp_str item, rest;
    size_t next_chunk;
} rp_irpf_cursor;

/* chunks.c. After an item of traces, the cursor's `rest` is the trace. */
rp_error *rp_irpf_index(rp_irpf *irpf, rp_warnings *warnings);
bool rp_irpf_next(const rp_irpf *irpf, rp_irpf_cursor *cursor);

/* dispatches.c */
rp_error *rp_irpf_read_dispatches(const rp_irpf *irpf, rp_timeline *timeline);

#endif
