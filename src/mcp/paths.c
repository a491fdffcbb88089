/* Decides which paths the tools may read, and takes their captures from the cache. */
#include "mcp/tools.h"

#include <sys/stat.h>

enum { MOST_ENTRIES = 200000, DEEPEST_FOLDER = 12 };

rp_error *rp_tool_permit(const rp_tool_call *call, const char *path)
{
    RP_AUTO(rp_buf_deinit) rp_buf roots = {0};
    if (rp_path_is_within_any(path, call->cache->roots))
        return NULL;
    RP_EACH (root, call->cache->roots)
        rp_buf_join(&roots, ", ", *root);
    return rp_bad_usage("%s is or leads outside what this server may read (%s); open with no path "
                        "lists the captures there",
                        path, rp_buf_text(&roots));
}

typedef struct {
    const rp_tool_call *call;
    const char *top;
    size_t entries;
} walk;

/* What cannot be read is left for the importer to tell of. */
static rp_error *visit(walk *w, const char *path, int depth)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    struct stat status;
    if (!depth || (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)))
        RP_TRY(rp_tool_permit(w->call, path));
    if (++w->entries > MOST_ENTRIES || depth > DEEPEST_FOLDER)
        return rp_bad_usage("%s holds far more than a capture; give the capture's own path",
                            w->top);
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        RP_TRY(rp_error_forgive(rp_folder_list(path, &arena, &entries)));
    RP_EACH (entry, &entries)
        RP_TRY(visit(w, entry->path, depth + 1));
    return NULL;
}

rp_error *rp_tool_permit_all(const rp_tool_call *call, const char *path)
{
    return visit(&(walk){call, .top = path}, path, 0);
}

rp_error *rp_tool_permit_capture(const rp_tool_call *call, const char *path)
{
    RP_AUTO(rp_workspace_close) rp_workspace *workspace = NULL;
    RP_TRY(rp_error_forgive(
        rp_workspace_open_capture(path, &call->cache->inquiry->nodes, &workspace)));
    return workspace ? rp_admit_input(call->cache->roots, &workspace->input) : NULL;
}

rp_error *rp_tool_take_path(const rp_tool_call *call, const char *path,
                            const rp_workspace **workspace)
{
    RP_AUTO(rp_cache_entry_release) rp_cache_entry *entry = NULL;
    RP_TRY(rp_tool_permit_all(call, path));
    if (!rp_file_exists(path))
        return rp_error_wrap(rp_error_system(path, "open"), "open with no path lists the captures");
    call->cache->listener = call->inquiry.progress;
    rp_error *error = rp_capture_cache_open(call->cache, path, call->inquiry.nodes, false, &entry);
    if (!entry)
        return error;
    rp_cache_entry_wait(entry);
    *workspace = entry->workspace;
    return error || !entry->error ? error
                                  : rp_error_new(entry->error->kind, "%s", entry->error->marked);
}
