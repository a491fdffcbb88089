/* The captures that are held, and which paths may be read. For one thread. */
#ifndef RP_MCP_CACHE_H
#define RP_MCP_CACHE_H

#include "mcp/mcp.h"
#include "workspace/held.h"

enum { RP_CACHE_PLACES = 4 };

typedef struct {
    rp_workspace *workspace;
    uint64_t stamp; /* Of the names, sizes and times of its files. */
} rp_cached;

typedef struct {
    const rp_mcp_setting *setting;
    rp_cached places[RP_CACHE_PLACES]; /* The last used is first. */
} rp_cache;

void rp_cache_deinit(rp_cache *cache);

/* An error unless the path lies under a root, once links are followed. It need not exist. */
rp_error *rp_cache_permit(const rp_cache *cache, const char *path);

/* The same for all that a folder holds, too. */
rp_error *rp_cache_permit_all(const rp_cache *cache, const char *path);

/*
 * Reads the capture, unless it is held and its files have not changed. The workspace is valid until
 * as many others have been taken as the cache has places, or this path is taken again.
 */
rp_error *rp_cache_take(rp_cache *cache, const char *path, rp_progress progress,
                        const rp_workspace **workspace);

#endif
