/* Several files that arrive in a folder together, or not at all. Its other files are not touched.
 */
#ifndef RP_DRAFT_H
#define RP_DRAFT_H

#include "base/arena.h"

/* A zeroed one is closed. */
typedef struct {
    const char *folder; /* Write the files here. It is hidden in `path`, or beside a new one. */
    const char *path;
    const char *stale; /* The name of a file that is to go from `path`, or NULL. */
    bool is_inside;
    rp_arena arena;
} rp_draft;

/* `path` need not exist, and is borrowed. Close after a failure too. */
rp_error *rp_draft_open(rp_draft *draft, const char *path);

/*
 * Moves the files into place in the order of their names, unless writing them gave `error`. That
 * comes back with `path` for the hidden folder. Signals wait, and a failure puts the old files
 * back.
 */
rp_error *rp_draft_commit(rp_draft *draft, rp_error *error);

/* Discards what was not committed. */
void rp_draft_close(rp_draft *draft);

#endif
