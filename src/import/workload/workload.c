/* Recognises and opens a workload: one run's folder, or a folder of ranks or nodes. */
#include "import/workload/workload.h"

#include "import/ceilings.h"
#include "import/code/parts.h"
#include "io/source.h"

#include <stdlib.h>

static const char *const layout_names[] = {
    [RP_LAYOUT_NATIVE] = "native counter, dispatch and symbol files for each process",
    [RP_LAYOUT_LANES] = "rocpd database and native counter file for each process",
    [RP_LAYOUT_ROCPD] = "rocpd databases with counters",
    [RP_LAYOUT_RESULTS] = "long results file for each pass",
    [RP_LAYOUT_WIDE_JOINED] = "wide pmc_perf.csv with level files",
    [RP_LAYOUT_PER_PASS] = "wide file for each pass",
    [RP_LAYOUT_LONG_JOINED] = "long pmc_perf.csv",
};

static bool is_sysinfo(const char *name)
{
    return rp_str_is(rp_csv_stem(name), "sysinfo");
}

/* Plain rocprofv3 also writes a "<pid>_results.db", so of a lane only its counters tell. */
static bool is_telltale(const char *name)
{
    return is_sysinfo(name) || rp_is_workload_file(name) || rp_is_lane_counters(name);
}

/* Sets `*found` if a workload's file lies in the folder, or at most `levels_down` under it. */
static rp_error *find_workload(const char *path, int levels_down, bool *found)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_TRY(rp_folder_list(path, &arena, &entries));
    RP_EACH (entry, &entries)
        *found |= !entry->is_folder && is_telltale(entry->name);
    RP_EACH (entry, &entries)
        if (!*found && entry->is_folder && levels_down)
            RP_TRY(rp_error_forgive(find_workload(entry->path, levels_down - 1, found)));
    return NULL;
}

static rp_error *sniff_workload(const rp_file *file, bool *ours)
{
    *ours = !file->is_folder && is_telltale(file->name);
    if (file->is_folder)
        return find_workload(file->path, 3, ours);
    return *ours ? NULL : rp_sniff_joined_table(file, ours);
}

static const rp_file *find_sysinfo(const rp_files *entries)
{
    RP_EACH (entry, entries)
        if (!entry->is_folder && is_sysinfo(entry->name))
            return entry;
    return NULL;
}

static rp_error *read_system(const char *path, rp_facts *system, rp_facts *remarks)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    RP_TRY(rp_source_open_file(path, 0, &source));
    RP_TRY(rp_source_decode(&source));
    rp_source *taken = source;
    source = NULL;
    return rp_error_wrap(rp_sysinfo_read(taken, system, remarks), "%s", path);
}

/* The first sysinfo.csv describes the machine. Another rank's must describe the same GPU. */
static rp_error *add_system(rp_input *input, const rp_file *file)
{
    static const char *const must_agree[] = {"gpu_arch", "cu_per_gpu", "total_l2_chan", "num_xcd"};
    RP_NEED(rp_vec_push(&input->files, *file));
    if (!input->system.list.count) {
        input->system_path = file->path;
        return read_system(file->path, &input->system, &input->remarks);
    }
    RP_AUTO(rp_facts_deinit) rp_facts other = {0};
    RP_TRY(read_system(file->path, &other, &other));
    for (size_t i = 0; i < RP_COUNT(must_agree); i++) {
        const char *ours = rp_facts_text(&input->system, must_agree[i]);
        const char *theirs = rp_facts_text(&other, must_agree[i]);
        if (!rp_equal(ours, theirs))
            return rp_bad_input("%s: %s is \"%s\", but \"%s\" in %s; different GPUs cannot be "
                                "merged, so analyze each folder alone",
                                file->path, must_agree[i], theirs, ours, input->system_path);
    }
    return NULL;
}

/* The first that can be read stands for all ranks. */
static rp_error *add_ceilings(rp_input *input, const rp_files *entries)
{
    RP_EACH (entry, entries) {
        if (input->ceilings.list.count || !rp_is_ceilings_file(entry))
            continue;
        RP_NEED(rp_vec_push(&input->files, *entry));
        rp_error *error = rp_ceilings_read(entry->path, &input->ceilings);
        if (error)
            rp_warn_damage(&input->warnings, "unreadable_file",
                           "%s. The ceilings are the data sheet's until `ridgepoint profile "
                           "--bench-only` measures them again",
                           error->message);
        RP_TRY(rp_error_forgive(error));
    }
    return NULL;
}

static rp_error *add_rank(rp_input *input, const char *folder, const rp_files *entries)
{
    rp_workload *workload = input->state;
    const rp_file *system = find_sysinfo(entries);
    size_t before = workload->units.count;
    uint32_t rank = input->ranks.count ? (uint32_t)input->ranks.count - 1 : 0;
    if (system)
        RP_TRY(add_system(input, system));
    if (!workload->plan.count && !rank)
        RP_TRY(rp_plan_read(input, entries));
    RP_TRY(add_ceilings(input, entries));
    RP_TRY(rp_discover_units(input, entries, rank));
    if (workload->units.count == before && input->ranks.count)
        rp_warn_damage(&input->warnings, "missing_rank",
                       "%s: this rank has no counter files, so it is left out; check its log.txt",
                       folder);
    return NULL;
}

static bool is_listed(const rp_strings *names, const char *name)
{
    RP_EACH (listed, names)
        if (rp_equal(*listed, name))
            return true;
    return false;
}

static rp_error *add_ranks(rp_input *input, const rp_files *folders, const rp_choices *nodes)
{
    RP_EACH (name, &nodes->names) {
        bool found = false;
        RP_EACH (folder, folders)
            found |= rp_equal(folder->name, *name);
        if (!found)
            return rp_bad_input("%s: " RP_OPTION(nodes) " %s matches no folder here; " RP_OPTION(
                                    list_nodes) " lists them",
                                input->path, *name);
    }
    RP_EACH (folder, folders) {
        RP_AUTO(rp_vec_deinit) rp_files entries = {0};
        if (nodes->names.count && !is_listed(&nodes->names, folder->name))
            continue;
        RP_NEED(rp_vec_push(&input->ranks, folder->name));
        RP_TRY(rp_folder_list(folder->path, &input->arena, &entries));
        RP_TRY(add_rank(input, folder->path, &entries));
    }
    return NULL;
}

static rp_error *several_workloads(const char *path, const rp_files *folders)
{
    RP_AUTO(rp_buf_deinit) rp_buf names = {0};
    for (size_t i = 0; i < rp_min(folders->count, 12); i++)
        rp_buf_join(&names, ", ", folders->at[i].name);
    return rp_bad_input("%s: holds %zu workloads (%s%s); give one of them, or " RP_OPTION(
                            nodes) " to merge "
                                   "them as the nodes of one run",
                        path, folders->count, rp_buf_text(&names),
                        folders->count > 12 ? ", ..." : "");
}

static rp_error *open_folder(rp_input *input, const char *path, const rp_choices *nodes, int depth)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_AUTO(rp_vec_deinit) rp_files ranks = {0};
    RP_AUTO(rp_vec_deinit) rp_files others = {0};
    ((rp_workload *)input->state)->folder = path;
    RP_NEED(input->system_path = rp_path_join(&input->arena, path, "sysinfo.csv"));
    RP_TRY(rp_folder_list(path, &input->arena, &entries));
    const rp_file *system = find_sysinfo(&entries);
    bool has_data = ((rp_workload *)input->state)->table.path;
    RP_EACH (entry, &entries)
        has_data |=
            entry->is_folder ? rp_equal(entry->name, "out") : rp_is_workload_file(entry->name);
    RP_EACH (entry, &entries) {
        if (has_data || !entry->is_folder || rp_equal(entry->name, "perfmon"))
            continue;
        bool is_rank = rp_is_rank_name(entry->name), is_other = false;
        if (!is_rank && nodes->chosen)
            RP_TRY(rp_error_forgive(find_workload(entry->path, 3, &is_rank)));
        else if (!is_rank && !system && !rp_starts_with(entry->name, "pmc_"))
            RP_TRY(rp_error_forgive(find_workload(entry->path, 1, &is_other)));
        RP_NEED(!is_rank || rp_vec_push(&ranks, *entry));
        RP_NEED(!is_other || rp_vec_push(&others, *entry));
    }
    if (ranks.count) {
        if (system)
            RP_TRY(add_system(input, system));
        RP_TRY(rp_plan_read(input, &entries));
        RP_TRY(add_ceilings(input, &entries));
        return add_ranks(input, &ranks, nodes);
    }
    if (nodes->names.count)
        return rp_bad_input(
            "%s: has no folders of nodes or ranks for " RP_OPTION(nodes) " to choose from", path);
    if (others.count > 1)
        return several_workloads(path, &others);
    if (others.count && depth < 2)
        return open_folder(input, others.at[0].path, nodes, depth + 1);
    return add_rank(input, path, &entries);
}

static rp_error *open_workload(rp_input *input, const rp_file *file, const rp_choices *nodes)
{
    rp_workload *workload = input->state = rp_arena_new(&input->arena, 1, sizeof *workload);
    const char *folder = file->is_folder ? file->path : rp_path_parent(&input->arena, file->path);
    RP_NEED(workload && folder);
    bool is_renamed = false;
    RP_TRY(rp_is_profilers_name(file->name) ? NULL : rp_sniff_joined_table(file, &is_renamed));
    if (is_renamed)
        workload->table = *file;
    RP_TRY(open_folder(input, folder, nodes, 0));
    /* A renamed table with no sysinfo.csv beside it may lie in anyone's folder. */
    bool is_alone = workload->table.path && !input->system.list.count;
    input->folder = is_alone ? NULL : folder;
    if (!workload->units.count) {
        const rp_warning *damage = rp_warnings_damage(&input->warnings);
        return rp_bad_input(
            "%s: no counter files, such as pmc_perf.csv or results_*.csv; %s", workload->folder,
            damage ? damage->message
                   : "the profile did not finish (see its log.txt, or --resume it), or only some "
                     "of its files were copied");
    }
    workload->layout = workload->units.at[0].layout;
    RP_EACH (unit, &workload->units) {
        const rp_file *files[] = {&unit->counters, &unit->launches, &unit->symbols,
                                  &unit->operators};
        workload->layout = unit->layout < workload->layout ? unit->layout : workload->layout;
        for (size_t i = 0; i < RP_COUNT(files); i++)
            RP_NEED(!files[i]->path || rp_vec_push(&input->files, *files[i]));
    }
    workload->from_3_3 &= workload->layout == RP_LAYOUT_ROCPD;
    input->layout = layout_names[workload->layout];
    return is_alone ? NULL : rp_open_parts(input, workload->folder);
}

static void close_workload(rp_input *input)
{
    rp_workload *workload = input->state;
    if (workload) {
        free(workload->units.at);
        free(workload->plan.at);
    }
}

const rp_importer rp_importer_workload = {
    .name = "rocprof-compute",
    .has = RP_HAS_COUNTERS | RP_HAS_METRICS,
    .sniff = sniff_workload,
    .open = open_workload,
    .read = rp_workload_read,
    .close = close_workload,
};
