/*
 * The PC samples and thread traces in a workload: ours under pc_sampling/ and att/, and
 * rocprof-compute's ps_file_* beside sysinfo.csv. Each is a run of its own, and opens as an input.
 * A workload that has no counters is read as the first of its parts.
 */
#include "import/code/parts.h"

#include "import/code/decoded.h"
#include "import/workload/workload.h"

extern const rp_importer rp_importer_rocprof_json, rp_importer_rocprof_csv;

static bool is_upstream_file(const rp_file *file, const char *mark)
{
    return !file->is_folder && strstr(file->name, "ps_file_") && strstr(file->name, mark);
}

static bool is_part(const rp_file *file)
{
    return file->is_folder
               ? rp_equal(file->name, "pc_sampling") || rp_equal(file->name, "att")
               : is_upstream_file(file, "_results.json") || is_upstream_file(file, "_pc_sampling_");
}

static rp_error *keep_part(rp_input *input, rp_input *part, rp_error *error)
{
    bool is_wanted = !error && !rp_input_has(part, RP_HAS_METRICS); /* No workload is a part. */
    if (is_wanted && rp_vec_push(&input->parts, *part)) {
        rp_warnings_append(&input->warnings, &part->warnings);
        input->wrapping.decoded =
            part->wrapping.decoded; /* A workload has one raw trace at most. */
        RP_EACH (file, &part->files)
            RP_NEED(rp_vec_push(&input->files, *file));
        return NULL;
    }
    rp_input_deinit(part);
    RP_NEED(!is_wanted);
    if (error && error->kind <= RP_ERROR_CUT_OFF)
        rp_warn_damage(&input->warnings, "unreadable_file",
                       "%s. The workload is read without these instructions", error->message);
    return rp_error_forgive(error);
}

static rp_error *open_part(rp_input *input, const char *path, bool of_samples)
{
    rp_input part = {.wrapping.decoded = input->wrapping.decoded};
    rp_choices choices = input->choices;
    choices.sampling_method = of_samples ? choices.sampling_method : NULL;
    return keep_part(input, &part, rp_input_open(&part, path, &choices));
}

/* The JSON has all that the CSV files have, and addresses too. */
static rp_error *add_upstream_samples(rp_input *input, const char *folder, const rp_files *entries)
{
    rp_input part = {&rp_importer_rocprof_csv, folder, .folder = folder, .choices = input->choices};
    RP_EACH (entry, entries)
        if (is_upstream_file(entry, "_results.json"))
            part.importer = &rp_importer_rocprof_json;
    rp_error *error = NULL;
    RP_EACH (entry, entries) {
        bool ours = is_upstream_file(
            entry, part.importer == &rp_importer_rocprof_csv ? ".csv" : "_results.json");
        if (!error && ours && part.importer == &rp_importer_rocprof_csv)
            error = part.importer->sniff(entry, &ours);
        if (!error && ours && !rp_vec_push(&part.files, *entry))
            error = rp_error_memory();
    }
    return keep_part(input, &part, error);
}

/* rocprofv3 may put the decoded folders under the host's name. Without any, the trace is raw. */
static rp_error *add_traces(rp_input *input, const char *folder)
{
    RP_AUTO(rp_vec_deinit) rp_files runs = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_TRY(rp_decoded_runs(folder, &input->arena, &runs));
    RP_TRY(rp_error_forgive(rp_folder_list(folder, &input->arena, &entries)));
    RP_EACH (entry, &entries)
        RP_TRY(entry->is_folder ? rp_decoded_runs(entry->path, &input->arena, &runs) : NULL);
    if (!runs.count)
        return open_part(input, folder, false);
    if (input->choices.run)
        RP_TRY(rp_error_wrap(rp_choose_decoded_run(&runs, &input->choices), "%s", folder));
    RP_EACH (run, &runs)
        RP_TRY(open_part(input, run->path, false));
    return NULL;
}

rp_error *rp_open_parts(rp_input *input, const char *folder)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    const rp_file *samples = NULL, *traces = NULL;
    RP_TRY(rp_folder_list(folder, &input->arena, &entries));
    RP_EACH (entry, &entries)
        if (is_part(entry))
            *(rp_equal(entry->name, "att") ? &traces : &samples) = entry;
    if (samples && !(traces && input->choices.run))
        RP_TRY(samples->is_folder ? open_part(input, samples->path, true)
                                  : add_upstream_samples(input, folder, &entries));
    return traces ? add_traces(input, traces->path) : NULL;
}

/* Sets `*found` to the folder, or its only sub-folder, if that is a workload with parts alone. */
static rp_error *find_workload(const char *path, rp_arena *arena, int depth, const char **found)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    bool has_system = false, has_parts = false, has_counters = false;
    RP_TRY(rp_error_forgive(rp_folder_list(path, arena, &entries)));
    RP_EACH (entry, &entries) {
        has_system |= rp_str_is(rp_csv_stem(entry->name), "sysinfo");
        has_parts |= is_part(entry);
        has_counters |= entry->is_folder
                            ? rp_equal(entry->name, "out") || rp_starts_with(entry->name, "pmc_")
                            : rp_is_workload_file(entry->name);
    }
    *found = has_system && has_parts && !has_counters ? path : NULL;
    return depth && entries.count == 1 && entries.at->is_folder
               ? find_workload(entries.at->path, arena, depth - 1, found)
               : NULL;
}

static rp_error *sniff_uncounted(const rp_file *file, bool *ours)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    const char *found = NULL;
    RP_TRY(file->is_folder ? find_workload(file->path, &arena, 2, &found) : NULL);
    *ours = found;
    return NULL;
}

static rp_error *open_uncounted(rp_input *input, const rp_file *file, const rp_choices *nodes)
{
    (void)nodes;
    RP_TRY(find_workload(file->path, &input->arena, 2, &input->folder));
    RP_TRY(input->folder ? rp_open_parts(input, input->folder) : NULL);
    const rp_warning *damage = rp_warnings_damage(&input->warnings);
    input->parts_read = 1;
    if (input->parts.count)
        return NULL;
    return rp_bad_input("%s: has no counters, and no samples or trace that can be read%s%s",
                        file->path, damage ? ": " : "", damage ? damage->message : "");
}

static rp_error *read_uncounted(rp_read_job *job)
{
    rp_read_job first = *job;
    first.input = job->input->parts.at;
    job->capture->code.is_expected = true;
    return first.input->importer->read(&first);
}

const rp_importer rp_importer_uncounted = {
    .name = "rocprof-compute",
    .sniff = sniff_uncounted,
    .open = open_uncounted,
    .read = read_uncounted,
};
