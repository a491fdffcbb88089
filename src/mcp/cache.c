#include "mcp/cache.h"

#include <sys/stat.h>
#include <xxhash.h>

enum { MOST_ENTRIES = 200000, DEEPEST_FOLDER = 12 };

void rp_cache_deinit(rp_cache *cache)
{
    for (size_t i = 0; i < RP_CACHE_PLACES; i++)
        rp_workspace_free(cache->places[i].workspace);
}

rp_error *rp_cache_permit(const rp_cache *cache, const char *path)
{
    RP_AUTO(rp_buf_deinit) rp_buf roots = {0};
    RP_EACH (root, &cache->setting->roots) {
        if (rp_path_is_within(path, *root))
            return NULL;
        rp_buf_join(&roots, ", ", *root);
    }
    return cache->setting->roots.count
               ? rp_bad_usage("%s is or leads outside what this server may read (%s); open with no "
                              "path lists the captures there",
                              path, rp_buf_text(&roots))
               : NULL;
}

typedef struct {
    const rp_cache *cache;
    const char *top;
    size_t entries;
    uint64_t stamp;
} walk;

/* What cannot be read is left for the importer to tell of. */
static rp_error *visit(walk *w, const char *path, int depth)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    struct stat status;
    if (!depth || (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)))
        RP_TRY(rp_cache_permit(w->cache, path));
    if (++w->entries > MOST_ENTRIES || depth > DEEPEST_FOLDER)
        return rp_bad_usage("%s holds far more than a capture; give the capture's own path",
                            w->top);
    if (stat(path, &status) != 0)
        return NULL;
    int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec};
    w->stamp = XXH3_64bits_withSeed(facts, sizeof facts, w->stamp);
    RP_TRY(S_ISDIR(status.st_mode) ? rp_error_forgive(rp_folder_list(path, &arena, &entries))
                                   : NULL);
    RP_EACH (entry, &entries)
        RP_TRY(visit(w, entry->path, depth + 1));
    return NULL;
}

rp_error *rp_cache_permit_all(const rp_cache *cache, const char *path)
{
    return cache->setting->roots.count ? visit(&(walk){cache, .top = path}, path, 0) : NULL;
}

/* An importer may go to the files beside the one that is named. */
static rp_error *stamp_input(walk *w, const rp_input *input)
{
    RP_EACH (file, &input->files)
        RP_TRY(rp_starts_with(file->path, w->top) ? NULL : visit(w, file->path, 0));
    return NULL;
}

static rp_error *read_capture(walk *w, rp_progress progress, rp_cached *place)
{
    RP_AUTO(rp_workspace_close) rp_workspace *workspace = NULL;
    RP_TRY(rp_workspace_open(w->top, &workspace));
    RP_TRY(stamp_input(w, &workspace->input));
    RP_TRY(rp_workspace_hold(
        workspace, &(rp_inquiry){.options = w->cache->setting->options, .progress = progress}));
    *place = (rp_cached){workspace, w->stamp};
    workspace = NULL;
    return NULL;
}

rp_error *rp_cache_take(rp_cache *cache, const char *path, rp_progress progress,
                        const rp_workspace **workspace)
{
    rp_cached *places = cache->places, *place = places;
    walk w = {cache, .top = path};
    RP_TRY(visit(&w, path, 0));
    while (place < places + RP_CACHE_PLACES - 1 &&
           !(place->workspace && rp_equal(place->workspace->input.path, path)))
        place++;
    walk again = w;
    bool is_held = place->workspace && rp_equal(place->workspace->input.path, path);
    RP_TRY(is_held ? stamp_input(&again, &place->workspace->input) : NULL);
    if (!is_held || again.stamp != place->stamp) {
        rp_workspace_free(place->workspace); /* First, so that both are never in memory. */
        place->workspace = NULL;
        RP_TRY(read_capture(&w, progress, place));
    }
    rp_cached taken = *place;
    memmove(places + 1, places, (size_t)(place - places) * sizeof *places);
    *places = taken;
    *workspace = taken.workspace;
    return NULL;
}
