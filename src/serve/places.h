/* The paths that the server was started with. A request may name only files under them. */
#ifndef RP_PLACES_H
#define RP_PLACES_H

#include "workspace/workspace.h"

/* A zeroed struct is empty. */
typedef struct {
    rp_strings roots; /* With links resolved. */
    rp_arena arena;
} rp_places;

void rp_places_deinit(rp_places *places);
rp_error *rp_places_add(rp_places *places, const char *path);

/* Whether `path`, or the nearest folder above it that exists, resolves to under a root. */
bool rp_places_hold(const rp_places *places, const char *path);

/* Gives RP_ERROR_FORBIDDEN unless `path`, which need not exist, resolves to under a root. */
rp_error *rp_places_admit(const rp_places *places, const char *path);

/* Writes a folder's entries that have the words of `search`. A NULL `path` lists the roots. */
rp_error *rp_places_browse(const rp_places *places, const char *path, const char *search,
                           rp_buf *out);

#endif
