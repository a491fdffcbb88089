/* The columns of a counter CSV that describe the launch, under all the names that tools use. */
#ifndef RP_COLUMNS_H
#define RP_COLUMNS_H

#include "import/workload/part.h"
#include "io/csv.h"

/* The launch fields come first, with their own numbers. */
typedef enum {
    RP_ROLE_DISPATCH = RP_LAUNCH_FIELDS,
    RP_ROLE_GPU,
    RP_ROLE_KERNEL_NAME,
    RP_ROLE_KERNEL_ID,
    RP_ROLE_START,
    RP_ROLE_END,
    RP_ROLE_PID,
    RP_ROLE_GUID,
    RP_ROLE_COUNTER_ID,
    RP_ROLE_COUNTER_NAME,
    RP_ROLE_COUNTER_VALUE,
    RP_ROLES,
    RP_ROLE_IGNORED = RP_ROLES,
    RP_ROLE_COUNTER, /* Any other name. */
} rp_role;

rp_role rp_role_of(rp_str name);

typedef struct {
    const char *path;
    size_t width;
    uint32_t at[RP_ROLES]; /* Each role's column, or RP_NONE. */
} rp_header;

static inline bool rp_header_has(const rp_header *header, size_t role)
{
    return header->at[role] != RP_NONE;
}

/* Finds the header, and leaves it as the current record. `path` is kept for messages. */
rp_error *rp_header_read(rp_header *header, rp_csv *csv, const char *path);

/* An error that names the column, unless the header has it. */
rp_error *rp_header_require(const rp_header *header, const rp_csv *csv, size_t role);

/*
 * Reads the next record; at the end it has no fields. It is `*usable` if it is as wide as the
 * header, and is not the header again. A ragged one is counted in `part`.
 */
rp_error *rp_row_next(rp_csv *csv, const rp_header *header, rp_part *part, bool *usable);

/* The text of each role in a row; `at` is NULL for a role that the header lacks. */
typedef struct {
    rp_str of[RP_ROLES];
} rp_row_text;

void rp_row_text_init(rp_row_text *text, const rp_header *header, const rp_csv *csv);

/* Parses a row's launch. A bad row is counted in `part`, and sets `*usable` to false. */
rp_error *rp_record_parse(rp_record *record, const rp_row_text *text, const rp_csv *csv,
                          const rp_header *header, rp_part *part, bool *usable);

/* Parses a counter's cell. A bad one is counted in `part`, and gives NaN. */
rp_error *rp_value_parse(double *value, rp_str text, const char *counter, const rp_csv *csv,
                         const rp_header *header, rp_part *part);

#endif
