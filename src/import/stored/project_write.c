#include "import/stored/project.h"

#include "io/sha256.h"

void rp_project_start(rp_json_writer *json)
{
    rp_json_begin(json, NULL, '{');
    rp_json_write_number(json, "schemaVersion", RP_PROJECT_SCHEMA);
    rp_json_write_number(json, "active", 0);
    rp_json_begin(json, "entries", '[');
}

static rp_error *put_fingerprint(rp_json_writer *json, const rp_input *input, rp_arena *arena)
{
    RP_AUTO(rp_vec_deinit) rp_strings paths = {0};
    RP_TRY(rp_project_watched(input, arena, &paths));
    rp_json_begin(json, "fingerprint", '{');
    rp_json_begin(json, "files", '{');
    RP_EACH (path, &paths) {
        rp_sha256 digest;
        RP_TRY(rp_sha256_of_file(*path, NULL, &digest));
        rp_json_begin(json, *path, '{');
        rp_json_write_number(json, "size", (double)digest.size);
        rp_json_write_text(json, "sha256", digest.hex);
        rp_json_finish(json, '}');
    }
    rp_json_finish(json, '}');
    rp_json_finish(json, '}');
    return NULL;
}

/* Only those that are where the capture says, since the user may edit them there. */
static rp_error *put_sources(rp_json_writer *json, const rp_code *code)
{
    rp_json_begin(json, "sources", '{');
    RP_EACH (source, &code->sources) {
        const char *path = rp_code_text(code, source->path), *slash = strrchr(path, '/');
        bool is_there;
        RP_TRY(rp_source_is_unchanged(path, source->text, &is_there));
        if (!is_there)
            continue;
        rp_json_begin(json, path, '{');
        rp_json_write_text(json, "name", slash ? slash + 1 : path);
        rp_json_write_text(json, "text", source->text.at);
        rp_json_finish(json, '}');
    }
    rp_json_finish(json, '}');
    return NULL;
}

rp_error *rp_project_add(rp_json_writer *json, const char *folder, const rp_input *input,
                         const rp_code *code)
{
    /* The least that ROCprofGUI asks for. */
    static const char state[] =
        ", \"state\": {\"view\": \"summary\", \"mode\": \"capture\", \"timeline\": \"dispatch\", "
        "\"location\": {\"waveId\": \"\", \"instruction\": 0, \"iteration\": 0, \"range\": [0, "
        "1]}, "
        "\"nonhidden\": false, \"includeIdle\": false, \"history\": [], \"historyIndex\": -1}";
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    const rp_project_entry *entry = input->project;
    const char *path, *relative, *method = input->choices.sampling_method;
    bool is_packed = entry && input->wrapping.unpacked &&
                     rp_path_is_within(entry->project, input->wrapping.unpacked);
    RP_TRY(rp_path_resolve(entry && !is_packed ? entry->input : input->path, &arena, &path));
    RP_NEED(relative = rp_path_relative(&arena, folder, path));
    rp_json_begin(json, NULL, '{');
    rp_json_write_text(json, "input", relative);
    if (method && rp_ends_with(path, ".json"))
        rp_json_write_text(json, "pcSamplingMethod", method);
    RP_TRY(put_fingerprint(json, input, &arena));
    RP_TRY(put_sources(json, code));
    rp_json_begin(json, "ridgepoint", '{');
    rp_json_write_text(json, "path", path);
    if (input->choices.run)
        rp_json_write_text(json, "run", input->choices.run);
    if (method)
        rp_json_write_text(json, "method", method);
    rp_json_finish(json, '}');
    rp_buf_put(json->out, state);
    rp_json_finish(json, '}');
    return NULL;
}

void rp_project_finish(rp_json_writer *json, const rp_strings *view, size_t count)
{
    rp_json_finish(json, ']');
    rp_json_begin(json, "ridgepoint", '{');
    rp_json_write_number(json, "version", RP_PROJECT_VERSION);
    rp_json_begin(json, "view", '[');
    for (const rp_strings *flag = view; flag && flag < view + count; flag++) {
        rp_json_begin(json, NULL, '[');
        RP_EACH (word, flag)
            rp_json_write_text(json, NULL, *word);
        rp_json_finish(json, ']');
    }
    rp_json_finish(json, ']');
    rp_json_finish(json, '}');
    rp_json_finish(json, '}');
}
