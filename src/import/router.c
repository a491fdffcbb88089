/* Picks the importer for a path. A new format is one more line in the table. */
#include "import/import.h"

#include <stdlib.h>

extern const rp_importer rp_importer_workload, rp_importer_nsys, rp_importer_rocpd, rp_importer_rpd,
    rp_importer_chrome, rp_importer_rocprof_json, rp_importer_ncu, rp_importer_rocprof_csv;

/* A workload's files are also rocprof's CSV, so it comes before that. */
static const rp_importer *const importers[] = {
    &rp_importer_nsys,   &rp_importer_rocpd,    &rp_importer_rpd, &rp_importer_rocprof_json,
    &rp_importer_chrome, &rp_importer_workload, &rp_importer_ncu, &rp_importer_rocprof_csv,
};

static rp_error *unrecognised(const char *path)
{
    RP_AUTO(rp_buf_deinit) rp_buf kinds = {0};
    for (size_t i = 0; i < RP_COUNT(importers); i++)
        rp_buf_join(&kinds, "; or ", importers[i]->looks_like);
    return rp_bad_input("%s: not a capture that Ridgepoint knows; give %s", path,
                        rp_buf_text(&kinds));
}

rp_error *rp_input_open(rp_input *input, const char *path, const rp_nodes *nodes)
{
    rp_file file;
    RP_NEED(input->path = rp_arena_printf(&input->arena, "%s", path));
    RP_TRY(rp_file_stat(input->path, &file));
    for (size_t i = 0; i < RP_COUNT(importers); i++) {
        bool ours = false;
        RP_TRY(importers[i]->sniff(&file, &ours));
        if (!ours)
            continue;
        input->importer = importers[i];
        if (importers[i]->open)
            RP_TRY(importers[i]->open(input, &file, nodes));
        else
            RP_NEED(rp_vec_push(&input->files, file));
        RP_NEED(!input->warnings.failed);
        return NULL;
    }
    return unrecognised(path);
}

void rp_input_deinit(rp_input *input)
{
    if (input->importer && input->importer->close)
        input->importer->close(input);
    free(input->files.at);
    free(input->recorded_blocks.at);
    free(input->ranks.at);
    rp_facts_deinit(&input->system);
    rp_facts_deinit(&input->remarks);
    rp_warnings_deinit(&input->warnings);
    rp_arena_deinit(&input->arena);
    *input = (rp_input){0};
}

rp_error *rp_input_read(const rp_input *input, const rp_import_request *request,
                        rp_capture *capture)
{
    RP_TRY(input->importer->read(input, request, capture));
    RP_EACH (rank, &input->ranks) {
        const char *name = rp_arena_printf(&capture->arena, "%s", *rank);
        RP_NEED(name && rp_vec_push(&capture->ranks, name));
    }
    RP_NEED(!capture->warnings.failed);
    return NULL;
}

rp_error *rp_input_read_timeline(const rp_input *input, rp_timeline *timeline)
{
    RP_TRY(input->importer->read_timeline(input, timeline));
    return rp_timeline_finish(timeline);
}
