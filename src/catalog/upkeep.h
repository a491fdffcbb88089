/* What `ridgepoint catalog` does, on our layout and on rocprof-compute's alike. */
#ifndef RP_UPKEEP_H
#define RP_UPKEEP_H

#include "base/warnings.h"
#include "metrics/catalog.h"

/* Checks the files that only an analysis understands, for one chip. */
typedef rp_error *rp_chip_check(const rp_catalog_file *files, const char *chip);

typedef enum {
    RP_UPKEEP_VALIDATE,
    RP_UPKEEP_EXPAND,  /* CHIP */
    RP_UPKEEP_DIFF,    /* BASE NEW */
    RP_UPKEEP_DELTA,   /* BASE NEW */
    RP_UPKEEP_APPLY,   /* BASE DELTA */
    RP_UPKEEP_EDIT,    /* CHIP DELTA */
    RP_UPKEEP_PROMOTE, /* CHIP */
    RP_UPKEEP_TEMPLATE,
    RP_UPKEEP_HASH,
    RP_UPKEEP_DOCS,
    RP_UPKEEP_CHECK_HASHES,
} rp_upkeep_action;

typedef struct {
    rp_upkeep_action action;
    const char *operands[2];
    const char *folder;    /* NULL is the built-in catalog. Edit, promote and template need one. */
    const char *output;    /* A new file or folder that takes the result; or NULL. */
    const char *hash_file; /* NULL to look for it. */
    rp_chip_check *check;
} rp_upkeep_request;

/*
 * `out` gets the result unless it went to `output`. Each fault that a check finds is a warning of
 * damage, and then one error counts them. After an error the folder is as it was.
 */
rp_error *rp_upkeep(const rp_upkeep_request *request, rp_buf *out, rp_warnings *warnings);

#endif
