/*
 * The workload's folder. It is locked while we record. Its manifest is written first, and lists all
 * that we may remove. A run writes into a hidden draft, which one rename commits.
 */
#include "profile/counters/profile.h"

#include "io/csv.h"
#include "io/files.h"
#include "io/json_writer.h"
#include "io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST = 16 << 20, OPEN_FOLDERS = 16 };

static const char manifest_name[] = "ridgepoint_manifest.txt",
                  manifest_header[] = "ridgepoint workload 1\n";
static const char config_name[] = "profiling_config.yaml", drafts_name[] = ".drafts",
                  definitions_name[] = "perfmon/definitions";

static const char *within(rp_profile *p, const char *name)
{
    return name ? rp_path_join(&p->arena, p->folder, name) : NULL;
}

static rp_error *remove_tree(const char *path)
{
    RP_NEED(path);
    errno = rp_entry_remove(AT_FDCWD, path);
    return errno ? rp_error_system(path, "remove") : NULL;
}

static void put_list(rp_buf *out, const char *key, const rp_strings *items)
{
    rp_buf_printf(out, "%s: [", key);
    RP_EACH (item, items) {
        rp_buf_put(out, item == items->at ? "" : ", ");
        rp_json_put_text(out, *item);
    }
    rp_buf_put(out, "]\n");
}

static void put_setting(rp_buf *out, const char *key, const char *text)
{
    rp_buf_printf(out, "%s: ", key);
    rp_json_put_text(out, text);
    rp_buf_char(out, '\n');
}

/* Writes the settings that --resume must match. A command may hold any bytes, so it is hashed. */
static void put_config(const rp_profile *p, rp_buf *out)
{
    const rp_profile_request *r = p->request;
    uint32_t digests[2] = {0};
    RP_EACH (word, &r->command)
        digests[0] = digests[0] * 31 + rp_hash(*word, strlen(*word));
    RP_EACH (pass, &p->passes)
        digests[1] = digests[1] * 31 + rp_hash(*pass, strlen(*pass));
    rp_buf_printf(out, "command_digest: \"%08x\"\n", digests[0]);
    put_setting(out, "gpu_model", rp_facts_text(&p->system, "gpu_model"));
    put_setting(out, "set", r->set);
    put_list(out, "blocks", &r->blocks);
    put_setting(out, "kernel", p->kernel_filter);
    put_setting(out, "dispatch", p->dispatch_filter);
    put_setting(out, "iteration_multiplexing", r->multiplexing);
    rp_buf_printf(out, "range_digest: \"%08x\"\n",
                  r->range ? rp_hash(r->range, strlen(r->range)) : 0);
    rp_buf_printf(out, "operators: [%d, %d]\n", r->torch, r->triton);
    put_setting(out, "pc_sampling_method", r->sampling_method);
    rp_buf_printf(out,
                  "pc_sampling_interval: %lld\natt: [%d, %lld, %lld, %lld]\npasses_digest: "
                  "\"%08x\"\nformat_rocprof_output: rocpd\n",
                  (long long)r->sampling_interval, r->att, (long long)r->att_cu,
                  (long long)r->att_engines, (long long)r->att_bytes, digests[1]);
}

static rp_error *write_text(rp_profile *p, const char *name, const char *text)
{
    const char *path = within(p, name), *folder = path ? rp_path_parent(&p->arena, path) : NULL;
    RP_NEED(folder && text);
    RP_TRY(rp_folder_create(folder));
    return rp_write_text(path, text);
}

static const char *text_of(rp_buf *buf)
{
    const char *text = rp_buf_text(buf);
    return buf->failed ? NULL : text;
}

/* The manifest's lines after its header; NULL without memory. */
static const char *list_own_files(rp_profile *p)
{
    RP_AUTO(rp_buf_deinit) rp_buf list = {0};
    rp_buf_printf(&list, "%s\nsysinfo.csv\nroofline.csv\n%s\n%s\n", config_name, drafts_name,
                  definitions_name);
    for (size_t pass = 0; pass < p->passes.count; pass++)
        rp_buf_printf(&list, "perfmon/pmc_perf_%zu.txt\n", pass);
    RP_EACH (replay, &p->replays)
        rp_buf_printf(&list, "%s\n", replay->folder);
    return rp_buf_move(&list, &p->arena);
}

static rp_error *write_manifest(rp_profile *p)
{
    const char *list = list_own_files(p);
    RP_NEED(list);
    return write_text(p, manifest_name, rp_arena_printf(&p->arena, "%s%s", manifest_header, list));
}

/* The configuration is last: a folder that has it has all the rest. */
static rp_error *write_records(rp_profile *p, const char *config)
{
    RP_AUTO(rp_facts_deinit) rp_facts system = {0};
    RP_AUTO(rp_buf_deinit) rp_buf command = {0};
    RP_AUTO(rp_buf_deinit) rp_buf blocks = {0};
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    const rp_profile_request *r = p->request;
    RP_EACH (word, &r->command)
        rp_buf_join(&command, " ", *word);
    RP_EACH_MEMBER (block, rp_yaml_get(p->plan.rules, "slots")) {
        bool is_counted = false;
        RP_EACH (event, &p->plan.events)
            is_counted |= event->block == block;
        if (is_counted)
            rp_buf_join(&blocks, "|", block->key);
    }
    RP_NEED(text_of(&command) && text_of(&blocks) &&
            rp_facts_set(&system, rp_str_of("workload_name"), rp_str_of(r->name ? r->name : "")) &&
            rp_facts_set(&system, rp_str_of("command"), rp_str_of(text_of(&command))) &&
            rp_facts_set(&system, rp_str_of("ip_blocks"), rp_str_of(text_of(&blocks))) &&
            rp_facts_merge(&system, &p->system));
    rp_put_sysinfo(&system, &text);
    RP_TRY(write_manifest(p));
    RP_TRY(write_text(p, "sysinfo.csv", text_of(&text)));
    for (size_t pass = 0; pass < p->passes.count; pass++)
        RP_TRY(write_text(p, rp_arena_printf(&p->arena, "perfmon/pmc_perf_%zu.txt", pass),
                          rp_arena_printf(&p->arena, "%s\n", p->passes.at[pass])));
    /* Earlier releases of the SDK read the first name, and later ones the second. */
    static const char *const names[] = {"counter_defs.yaml", "config.yaml"};
    for (size_t i = 0; p->passes.count && i < RP_COUNT(names); i++)
        RP_TRY(write_text(p, rp_arena_printf(&p->arena, "%s/%s", definitions_name, names[i]),
                          text_of(&p->definitions)));
    return write_text(p, config_name, config);
}

/* What a link or a ".." would lead to is not ours, whatever the list says. */
static rp_error *remove_listed(rp_profile *p, const char *list)
{
    for (const char *line = list; *line; line += *line == '\n') {
        const char *name = rp_arena_copy(&p->arena, line, strcspn(line, "\n")),
                   *path = within(p, name);
        RP_NEED(path);
        line += strlen(name);
        if (rp_path_is_within(path, p->folder) && !rp_path_is_within(p->folder, path))
            RP_TRY(remove_tree(path));
    }
    return NULL;
}

/* A file of the user's must not come to be listed as ours. */
static rp_error *check_unlisted(rp_profile *p, const char *manifest)
{
    const char *line = list_own_files(p);
    RP_NEED(line);
    for (; *line; line = strchr(line, '\n') + 1) {
        const char *name = rp_arena_copy(&p->arena, line, strcspn(line, "\n")),
                   *path = within(p, name);
        const char *entry = path ? rp_arena_printf(&p->arena, "\n%s\n", name) : NULL;
        RP_NEED(entry);
        if (rp_file_exists(path) && !strstr(manifest, entry))
            return rp_bad_usage("%s is not part of the earlier workload, and this one needs its "
                                "name; move it, or name another folder",
                                path);
    }
    return NULL;
}

static bool describes_gpu(rp_str field)
{
    return rp_str_is(field, "gpu_model") || rp_str_is(field, "cu_per_gpu") ||
           rp_str_is(field, "memory_partition");
}

/* Passes or ceilings of another kind of GPU would be read as those of the one in sysinfo.csv. */
static rp_error *check_same_gpu(rp_profile *p)
{
    RP_AUTO(rp_csv_deinit) rp_csv csv = {0};
    RP_AUTO(rp_vec_deinit) rp_strings names = {0};
    const char *path = within(p, "sysinfo.csv");
    RP_NEED(path);
    RP_TRY(rp_csv_open(&csv, path));
    RP_TRY(rp_csv_find_header(&csv, describes_gpu, 1));
    RP_EACH (field, &csv.fields) {
        const char *name = rp_arena_copy(&p->arena, field->text.at, field->text.size);
        RP_NEED(name && rp_vec_push(&names, name));
    }
    RP_TRY(rp_csv_next(&csv));
    for (size_t i = 0; i < rp_min(names.count, csv.fields.count); i++) {
        rp_str recorded = csv.fields.at[i].text;
        const char *now = rp_facts_text(&p->system, names.at[i]);
        if (describes_gpu(rp_str_of(names.at[i])) && !rp_str_is(recorded, now))
            return rp_bad_usage("%s: its %s is %.*s, and this GPU's is %s; use a GPU of that kind, "
                                "or name another folder",
                                path, names.at[i], (int)recorded.size, recorded.at, now);
    }
    return NULL;
}

static rp_error *check_resume(const rp_profile *p, const char *path, const char *config)
{
    RP_AUTO(rp_buf_deinit) rp_buf stored = {0};
    RP_TRY(rp_file_read(path, LARGEST, &stored));
    const char *old = rp_buf_text(&stored), *line = config;
    for (const char *at = config; *at == *old; at++, old++) {
        if (!*at)
            return NULL;
        line = *at == '\n' ? at + 1 : line;
    }
    return rp_bad_usage("%s was recorded with another %.*s, and passes that differ cannot be "
                        "merged; give the same options and program, or --overwrite",
                        p->folder, (int)strcspn(line, "_:"), line);
}

/* A file system without locks, as Lustre often is, goes without this check. */
static rp_error *lock_folder(rp_profile *p, bool *is_empty)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_TRY(rp_folder_create(p->folder));
    if (!rp_folder_lock_take(&p->lock, p->folder, false))
        return rp_bad_input(
            "%s: another profile is writing here; wait for it, or name another folder", p->folder);
    RP_TRY(rp_folder_list(p->folder, &p->arena, &entries));
    *is_empty = !entries.count;
    return NULL;
}

rp_error *rp_profile_open_folder(rp_profile *p)
{
    RP_AUTO(rp_buf_deinit) rp_buf config = {0};
    RP_AUTO(rp_buf_deinit) rp_buf manifest = {0};
    const rp_profile_request *r = p->request;
    const char *manifest_path = within(p, manifest_name), *config_path = within(p, config_name);
    bool is_empty = false;
    put_config(p, &config);
    RP_NEED(manifest_path && config_path && text_of(&config));
    RP_TRY(lock_folder(p, &is_empty));
    if (is_empty)
        return write_records(p, text_of(&config));
    RP_TRY(rp_file_exists(manifest_path) ? rp_file_read(manifest_path, LARGEST, &manifest) : NULL);
    if (!rp_starts_with(rp_buf_text(&manifest), manifest_header))
        return rp_bad_usage("%s holds files that this release did not record, so it is never "
                            "changed; name another folder",
                            p->folder);
    if (r->bench_only) /* It renews the ceilings, and leaves the rest. */
        return rp_file_exists(config_path) ? check_same_gpu(p) : NULL;
    if (!r->overwrite && !r->resume)
        return rp_bad_usage("%s holds a workload already; add --resume to complete it or "
                            "--overwrite to replace it, or name another",
                            p->folder);
    if (r->resume && rp_file_exists(config_path)) {
        RP_TRY(check_same_gpu(p));
        RP_TRY(check_resume(p, config_path, text_of(&config)));
        return rp_error_forgive(remove_tree(within(p, drafts_name)));
    }
    RP_TRY(check_unlisted(p, rp_buf_text(&manifest)));
    RP_TRY(remove_listed(p, rp_buf_text(&manifest) + strlen(manifest_header)));
    return write_records(p, text_of(&config));
}

/* The name is new each time, as the program of a killed profile may still be writing. */
rp_error *rp_profile_start_draft(rp_profile *p, const char **draft)
{
    const char *folder;
    RP_TRY(rp_path_resolve(p->folder, &p->arena, &folder));
    char *path = rp_arena_printf(&p->arena, "%s/%s/XXXXXX", folder, drafts_name);
    const char *parent = within(p, drafts_name);
    RP_NEED(path && parent);
    RP_TRY(rp_folder_create(parent));
    if (!mkdtemp(path))
        return rp_error_system(path, "create");
    RP_NEED(*draft = rp_path_join(&p->arena, path, "run"));
    return rp_folder_create(*draft);
}

static int flush_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)place;
    RP_AUTO(rp_close_at)
    int descriptor = kind == FTW_F ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    return descriptor >= 0 ? fsync(descriptor) : 0;
}

/* With no `replay` the draft is only removed. */
rp_error *rp_profile_commit_draft(rp_profile *p, const char *draft, const rp_replay *replay)
{
    if (replay) {
        const char *path = within(p, replay->folder),
                   *parent = path ? rp_path_parent(&p->arena, path) : NULL;
        RP_NEED(parent);
        RP_TRY(rp_folder_create(parent));
        if (nftw(draft, flush_entry, OPEN_FOLDERS, FTW_PHYS) != 0 || rename(draft, path) != 0)
            return rp_error_system(path, "write");
    }
    return rp_error_forgive(remove_tree(within(p, drafts_name)));
}
