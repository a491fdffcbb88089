/* The paths that the server was given, and so all that a request may name. */
#ifndef RP_PLACES_H
#define RP_PLACES_H

#include "workspace/workspace.h"

/* A zeroed one is empty. */
typedef struct {
    rp_strings roots; /* With links resolved. */
    rp_arena arena;
} rp_places;

void rp_places_deinit(rp_places *places);
rp_error *rp_places_add(rp_places *places, const char *path);

/* An RP_ERROR_FORBIDDEN unless `path`, which need not exist, is under a root once links are
 * followed. */
rp_error *rp_places_admit(const rp_places *places, const char *path);

/* The same for a file of a capture, which may also be in the capture's private folder. */
rp_error *rp_places_admit_file(const rp_places *places, const rp_input *input, const rp_file *file);

/* A folder's entries as JSON; for NULL, the roots. */
rp_error *rp_places_browse(const rp_places *places, const char *path, rp_buf *out);

#endif
