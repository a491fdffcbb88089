#include "workspace/export.h"

#include "import/stored/capture_file.h"

/* Of a workload's samples and traces, only the source files are needed. */
static rp_error *add_sources(const rp_input *part, const rp_import_request *all, rp_code *code,
                             rp_warnings *warnings)
{
    RP_AUTO(rp_capture_deinit) rp_capture capture = {0};
    RP_TRY(rp_error_forgive(rp_input_read(part, all, &capture)));
    RP_EACH (source, &capture.code.sources)
        rp_code_add_source(code, rp_str_of(rp_code_text(&capture.code, source->path)),
                           source->text);
    RP_EACH (warning, &capture.warnings.list)
        if (rp_equal(warning->code, "source_withheld"))
            rp_warn(warnings, "source_withheld", "%s", warning->message);
    RP_NEED(!code->failed);
    return NULL;
}

static rp_error *read_whole(const rp_export *request, const rp_input *input, rp_capture *capture,
                            rp_warnings *warnings)
{
    const rp_intern none = {0};
    rp_import_request all = {.counters = &none,
                             .threads = rp_thread_count(request->threads),
                             .progress = request->progress,
                             .skips_sample_times = true};
    size_t first = warnings->list.count;
    rp_error *error = rp_input_read(input, &all, capture);
    RP_EACH (part, &input->parts)
        error = error ? error : add_sources(part, &all, &capture->code, warnings);
    rp_warnings_append(warnings, &input->warnings);
    rp_warnings_append(warnings, &capture->warnings);
    rp_wrapping_retell_warnings(&input->wrapping, warnings, first);
    return error;
}

rp_error *rp_export_capture(const rp_export *request, rp_warnings *warnings)
{
    RP_AUTO(rp_workspace_close) rp_workspace *workspace = NULL;
    RP_AUTO(rp_capture_deinit) rp_capture capture = {0};
    RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
    RP_TRY(rp_workspace_open_capture(*request->paths.at, &request->choices, &workspace));
    const rp_input *input = &workspace->input;
    RP_TRY(rp_workspace_guard(workspace, request->output));
    if (input->obstacle)
        return rp_bad_input("%s: %s", input->path, input->obstacle);
    RP_TRY(read_whole(request, input, &capture, warnings));
    RP_TRY(rp_sink_open_by_ending(request->output, &sink));
    RP_TRY(rp_wrapping_retell(&input->wrapping, rp_capture_file_write(input, &capture, sink)));
    if (capture.code.sources.count)
        rp_warn(warnings, "holds_sources", "the archive holds the text of %zu source file%s",
                capture.code.sources.count, rp_plural(capture.code.sources.count));
    RP_NEED(!warnings->failed);
    return rp_sink_commit(sink);
}

rp_error *rp_export_project(const rp_export *request, rp_warnings *warnings)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(json_decrefp) json_t *entries = json_array();
    const char *folder = rp_path_parent(&arena, request->output);
    RP_NEED(folder);
    RP_TRY(rp_path_resolve(folder, &arena, &folder));
    RP_EACH (path, &request->paths) {
        RP_AUTO(rp_workspace_close) rp_workspace *workspace = NULL;
        RP_AUTO(rp_capture_deinit) rp_capture capture = {0};
        const rp_choices *choices = request->each_choices
                                        ? &request->each_choices[path - request->paths.at]
                                        : &request->choices;
        RP_TRY(request->each_choices
                   ? rp_workspace_open_any(*path, choices, RP_RANKS_UNLESS_MERGED, &workspace)
                   : rp_workspace_open_capture(*path, choices, &workspace));
        if (!workspace->is_folder) { /* A folder of captures passes over any project in it. */
            RP_TRY(rp_workspace_guard(workspace, request->output));
            RP_TRY(read_whole(request, &workspace->input, &capture, warnings));
        }
        RP_TRY(rp_project_add(&entries, folder, &workspace->input, &capture.code));
    }
    RP_NEED(!warnings->failed);
    return rp_project_write(request->output, entries, request->view, request->view_count);
}
