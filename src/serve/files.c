/* The routes that make a file: an export to download, and the manifest of raw traces. */
#include "serve/call.h"

#include "export/viewers.h"
#include "workspace/export.h"
#include "workspace/output.h"

typedef enum { PAGE, TRACE, ARCHIVE, KINDS } kind;

static const char *const kind_names[KINDS] = {"html", "perfetto", "capture"};
static const char *const endings[KINDS] = {".html", ".pftrace", ".rocprof-capture"};

/* An archive has all of a workload's folder, where a link may lead out of what is served. */
static rp_error *admit_members(const rp_cache_entry *entry, rp_arena *arena)
{
    RP_AUTO(rp_vec_deinit) rp_strings paths = {0};
    const rp_input *input = &entry->workspace->input;
    RP_TRY(entry->is_trusted ? NULL : rp_project_watched(input, arena, &paths));
    RP_EACH (path, &paths)
        RP_TRY(rp_admit_file(entry->cache->roots, input, *path));
    return NULL;
}

static rp_error *write_export(const rp_call *call, const rp_cache_entry *entry, kind to,
                              const char *output)
{
    RP_AUTO(rp_warnings_deinit) rp_warnings unused = {0};
    RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
    rp_inquiry inquiry = entry->inquiry;
    const char *path = entry->path;
    inquiry.progress = inquiry.cancel_check = rp_while_client_waits(call);
    if (to != PAGE && entry->workspace->is_folder)
        return rp_bad_usage("%s holds several captures; open the one to export", path);
    if (to == ARCHIVE) {
        RP_TRY(admit_members(entry, &call->response->arena));
        return rp_export_capture(&(rp_export){{&path, 1, 1},
                                              output,
                                              entry->choices,
                                              .threads = inquiry.options.threads,
                                              inquiry.progress},
                                 &unused);
    }
    RP_TRY(rp_sink_open_file(output, &sink));
    RP_TRY(to == PAGE ? rp_export_html(entry->workspace, &inquiry, NULL, sink, &unused)
                      : rp_export_perfetto(entry->workspace, &inquiry, sink, &unused));
    return rp_sink_commit(sink);
}

/* The capture's name up to its endings, with nothing that a header or a shell would mind. */
static const char *download_name(rp_arena *arena, const char *path, const char *ending)
{
    enum { LONGEST = 100 };
    const char *stem = basename(path);
    int size = (int)rp_min(strcspn(stem, "."), LONGEST);
    char *name = rp_arena_printf(arena, "%.*s%s%s", size, stem, size ? "" : "capture", ending);
    for (int i = 0; name && i < size; i++)
        name[i] = (char)(rp_is_word(name[i]) || (i && name[i] == '-') ? name[i] : '_');
    return name;
}

rp_error *rp_route_export(const rp_call *call)
{
    RP_AUTO(rp_cache_entry_release) rp_cache_entry *entry = NULL;
    rp_http_response *response = call->response;
    const char *word = rp_parameter(call, "to"), *folder;
    kind to = word ? (kind)rp_str_find_like(rp_str_of(word), kind_names, KINDS) : KINDS;
    if (to == KINDS)
        return rp_bad_usage("to is capture, html or perfetto");
    RP_TRY(rp_take_ready(call->service, rp_parameter(call, "id"), &entry));
    RP_NEED(response->download_as = download_name(&response->arena, entry->path, endings[to]));
    RP_TRY(rp_folder_create_temporary(&response->arena, &folder));
    const char *output = rp_path_join(&response->arena, folder, response->download_as);
    rp_error *error = output ? write_export(call, entry, to, output) : rp_error_memory();
    if (error)
        rp_folder_discard(folder);
    response->type = "application/octet-stream";
    response->file = error ? NULL : output;
    return error;
}

rp_error *rp_route_att_setup(const rp_call *call)
{
    const rp_buf *body = &call->request->body;
    const char *path;
    RP_TRY(rp_call_output(call, RP_MANIFEST_ENDING, &path));
    RP_TRY(rp_output_guard(path, RP_OUTPUT_MANIFEST));
    if (rp_call_keeps_file(call, path))
        return NULL;
    RP_TRY(rp_manifest_write_text(path, (rp_str){body->size ? body->at : "", body->size}));
    rp_buf_put(&call->response->body, "{}\n");
    return NULL;
}
