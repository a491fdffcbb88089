#include "import/stored/project.h"

#include "io/sha256.h"
#include "io/sink.h"

static rp_error *add_checksums(json_t **files, const rp_input *input, rp_arena *arena)
{
    RP_AUTO(rp_vec_deinit) rp_strings paths = {0};
    RP_TRY(rp_project_watched(input, arena, &paths));
    RP_EACH (path, &paths) {
        rp_sha256 digest;
        RP_TRY(rp_sha256_of_file(*path, NULL, &digest));
        rp_json_set(files, *path,
                    json_pack("{sI ss}", "size", (json_int_t)digest.size, "sha256", digest.hex));
    }
    return NULL;
}

/* Only those that are where the capture says, since the user may edit them there. */
static rp_error *add_sources(json_t **sources, const rp_code *code)
{
    RP_EACH (source, &code->sources) {
        const char *path = rp_code_text(code, source->path);
        bool is_there;
        RP_TRY(rp_source_is_unchanged(path, source->text, &is_there));
        if (is_there)
            rp_json_set(sources, path,
                        json_pack("{so so}", "name", rp_json_new_text(basename(path)), "text",
                                  rp_json_new_text(source->text.at)));
    }
    return NULL;
}

/* The least that ROCprofGUI asks for. */
static json_t *new_state(void)
{
    return json_pack("{ss ss ss s{ss si si s[ii]} sb sb s[] si}", "view", "summary", "mode",
                     "capture", "timeline", "dispatch", "location", "waveId", "", "instruction", 0,
                     "iteration", 0, "range", 0, 1, "nonhidden", false, "includeIdle", false,
                     "history", "historyIndex", -1);
}

rp_error *rp_project_add(json_t **entries, const char *folder, const rp_input *input,
                         const rp_code *code)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(json_decrefp) json_t *files = json_object();
    RP_AUTO(json_decrefp) json_t *sources = json_object();
    const rp_project_entry *entry = input->project;
    const char *path, *relative, *method = input->choices.sampling_method;
    bool is_packed = entry && input->wrapping.unpacked &&
                     rp_path_is_within(entry->project, input->wrapping.unpacked);
    RP_TRY(rp_path_resolve(entry && !is_packed ? entry->input : input->path, &arena, &path));
    RP_NEED(relative = rp_path_relative(&arena, folder, path));
    RP_TRY(add_checksums(&files, input, &arena));
    RP_TRY(add_sources(&sources, code));
    json_t *ours = json_pack("{so ss*}", "path", rp_json_new_text(path), "method", method);
    if (input->choices.run)
        rp_json_set(&ours, "run", rp_json_new_text(input->choices.run));
    rp_json_append(entries,
                   json_pack("{so ss* s{sO} sO so so}", "input", rp_json_new_text(relative),
                             "pcSamplingMethod", rp_ends_with(path, ".json") ? method : NULL,
                             "fingerprint", "files", files, "sources", sources, "ridgepoint", ours,
                             "state", new_state()));
    return NULL;
}

rp_error *rp_project_write(const char *path, json_t *entries, const rp_strings *view, size_t count)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    json_t *flags = json_array();
    for (size_t i = 0; i < count; i++)
        rp_json_append(&flags, rp_json_new_texts(&view[i]));
    rp_json_dump(&text,
                 json_pack("{si si sO s{si so}}", "schemaVersion", RP_PROJECT_SCHEMA, "active", 0,
                           "entries", entries, "ridgepoint", "version", RP_PROJECT_VERSION, "view",
                           flags),
                 JSON_INDENT(2));
    return rp_write_file(path, &text);
}
