/*
 * Raw traces as files. They have no magic, so they go by rocprofv3's names or by a manifest:
 * <prefix>_shader_engine_<engine>_<run>.att and <prefix>gfx.._code_object_id_<id>.out.
 */
#include "import/raw/manifest.h"

#include "import/raw/listing.h"
#include "import/runs.h"
#include "io/json_document.h"

#include <stdlib.h>

typedef struct {
    const rp_file *file;
    rp_str prefix;
    const char *ending;
    uint64_t engine, run;
    const char *run_name;
} trace_name;

typedef RP_VEC(trace_name) trace_names;

/* What follows the last `marker` in `name`, in any case; or NULL. */
static const char *after_last(const char *name, const char *marker)
{
    const char *after = NULL;
    for (const char *at = name; (at = strcasestr(at, marker)); at++)
        after = at + strlen(marker);
    return after;
}

static bool parse_name(const rp_file *file, trace_name *name)
{
    static const char marker[] = "_shader_engine_";
    const char *engine = file->is_folder ? NULL : after_last(file->name, marker);
    const char *run = engine ? strchr(engine, '_') : NULL;
    if (!run)
        return false;
    run++;
    *name = (trace_name){file,
                         {file->name, (size_t)(engine - file->name) - strlen(marker)},
                         .ending = run + strcspn(run, ".")};
    return rp_parse_id((rp_str){engine, (size_t)(run - engine) - 1}, &name->engine) &&
           rp_parse_id((rp_str){run, (size_t)(name->ending - run)}, &name->run) &&
           name->engine <= INT32_MAX;
}

static bool ends_as(const rp_file *file, const char *ending)
{
    const char *rest = file->is_folder ? NULL : after_last(file->name, ending);
    return rest && (!*rest || rp_equal(rest, ".gz") || rp_equal(rest, ".zst"));
}

static rp_error *sniff_raw(const rp_file *file, bool *ours)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    trace_name unused;
    RP_TRY(rp_manifest_sniff(file, ours));
    *ours = *ours || ends_as(file, ".att") || parse_name(file, &unused);
    RP_TRY(file->is_folder ? rp_error_forgive(rp_folder_list(file->path, &arena, &entries)) : NULL);
    RP_EACH (entry, &entries)
        *ours |= ends_as(entry, ".att") || ends_as(entry, RP_MANIFEST_ENDING);
    return NULL;
}

static rp_error *needs_manifest(const char *path)
{
    return rp_bad_input("%s: a raw trace's name must end in _shader_engine_<engine>_<run>.att; for "
                        "other names, write a manifest with `ridgepoint att-setup` and give that",
                        path);
}

static bool has_prefix(const trace_name *name, rp_str prefix)
{
    return name->prefix.size >= prefix.size && !memcmp(name->prefix.at, prefix.at, prefix.size);
}

/* Ids restart in each process, whose files all have one prefix. */
static bool is_of_other_process(const rp_file *object, const trace_names *all,
                                const trace_name *own)
{
    const char *chip = after_last(object->name, "gfx");
    rp_str prefix = {object->name, chip ? (size_t)(chip - object->name) - 3 : 0};
    bool has_owner = false;
    RP_EACH (name, all)
        has_owner |= has_prefix(name, prefix);
    return has_owner && !has_prefix(own, prefix);
}

/* An a.out or a job's log may lie in the folder too. */
static rp_error *is_code_object(const rp_file *file, bool *is)
{
    bool is_out = ends_as(file, ".out");
    *is = ends_as(file, ".co") || ends_as(file, ".hsaco") ||
          (is_out && strcasestr(file->name, "code_object"));
    return *is || !is_out ? NULL : rp_error_forgive(rp_file_is_code_object(file, is));
}

static rp_error *add_object(rp_input *input, const rp_file *file, rp_raw_run *run)
{
    const char *digits = after_last(file->name, "code_object_id_");
    rp_raw_object object = {.name = file->path, .path = file->path};
    if (!digits || !rp_parse_id((rp_str){digits, strspn(digits, "0123456789")}, &object.id))
        return rp_bad_input(
            "%s: its name has no code_object_id_<id>, and Ridgepoint does not guess "
            "one; move it away, or give the id with `ridgepoint att-setup`",
            file->path);
    RP_EACH (other, &run->objects)
        if (other->id == object.id)
            return rp_bad_input("%s and %s both have the code object id %llu; move one away, or "
                                "choose with `ridgepoint att-setup`",
                                other->path, file->path, (unsigned long long)object.id);
    RP_NEED(rp_vec_push(&run->objects, object) && rp_vec_push(&input->files, *file));
    return NULL;
}

static rp_error *add_run(rp_input *input, const rp_files *entries, const trace_names *all,
                         const trace_name *own, rp_raw_run *run)
{
    RP_EACH (name, all) {
        const char *path = name->file->path;
        if (!rp_equal(name->run_name, own->run_name))
            continue;
        RP_EACH (other, &run->traces)
            if (other->engine == (int64_t)name->engine)
                return rp_bad_input("%s and %s are of the same engine and run; move one away",
                                    other->path, path);
        RP_NEED(
            rp_vec_push(&run->traces, (rp_raw_trace){(int64_t)name->engine, path, .path = path}) &&
            rp_vec_push(&input->files, *name->file));
    }
    RP_EACH (entry, entries) {
        bool is_object;
        RP_TRY(is_code_object(entry, &is_object));
        RP_TRY(is_object && !is_of_other_process(entry, all, own) ? add_object(input, entry, run)
                                                                  : NULL);
    }
    RP_EACH (entry, entries)
        if (!run->objects.count && rp_equal(entry->name, "code.json")) {
            run->code_json = entry->path;
            RP_NEED(rp_vec_push(&input->files, *entry));
        }
    return NULL;
}

static const char *name_run(rp_arena *arena, const trace_name *name)
{
    return rp_arena_printf(arena, "%.*s_%llu", (int)name->prefix.size, name->prefix.at,
                           (unsigned long long)name->run);
}

/* `given` is the trace that the user named, if any. Its ending counts as that of a trace. */
static rp_error *open_named(rp_input *input, const char *folder, const rp_files *entries,
                            const trace_name *given, rp_raw_run *run)
{
    RP_AUTO(rp_vec_deinit) trace_names all = {0};
    RP_AUTO(rp_map_deinit) RP_MAP(const char *) runs = {0};
    const char *stray = NULL, *wanted = NULL;
    RP_EACH (entry, entries) {
        trace_name name;
        if (!parse_name(entry, &name)) {
            stray = ends_as(entry, ".att") ? entry->path : stray;
            continue;
        }
        if (!ends_as(entry, ".att") && !(given && rp_equal(name.ending, given->ending)))
            continue;
        RP_NEED(name.run_name = name_run(&input->arena, &name));
        RP_NEED(rp_vec_push(&all, name) &&
                rp_map_add(&runs, rp_str_of(name.run_name), name.run_name));
        wanted = given && rp_equal(entry->name, given->file->name) ? name.run_name : wanted;
    }
    size_t place = 0;
    if (!all.count || (given && !wanted))
        return needs_manifest(stray ? stray : input->path);
    RP_TRY(wanted ? NULL
                  : rp_error_wrap(rp_choose_run(&(rp_strings){runs.at, .count = runs.count},
                                                &input->choices, "raw trace", &place),
                                  "%s", folder));
    if (stray && !given)
        rp_warn(&input->warnings, "unnamed_trace",
                "%s: left out, because its name tells no engine and run", stray);
    for (wanted = wanted ? wanted : runs.at[place], place = 0;
         !rp_equal(all.at[place].run_name, wanted);)
        place++;
    return add_run(input, entries, &all, &all.at[place], run);
}

/* Adds the runs whose traces the manifest names. One that cannot be read fails when it is chosen.
 */
static rp_error *note_runs_of(const rp_file *manifest, rp_arena *arena, rp_intern *runs)
{
    json_t *root = NULL;
    RP_TRY(manifest->size <= RP_LARGEST_ATT_MANIFEST
               ? rp_error_forgive(rp_json_load(manifest->path, NULL, arena, &root))
               : NULL);
    RP_EACH_JSON (trace, json_object_get(root, "traces")) {
        const char *path = rp_json_get_text(trace.value, "path");
        rp_file file = {path, .name = path ? basename(path) : NULL};
        trace_name name;
        if (path && parse_name(&file, &name))
            RP_NEED((name.run_name = name_run(arena, &name)) &&
                    rp_intern_add_text(runs, name.run_name) != RP_NONE);
    }
    return NULL;
}

/* Appends the folder's runs that no manifest stands for, and the one that is asked for by name. */
static rp_error *add_other_runs(rp_input *input, const rp_files *entries, const rp_files *manifests,
                                rp_strings *names)
{
    RP_AUTO(rp_intern_deinit) rp_intern covered = {0};
    RP_AUTO(rp_intern_deinit) rp_intern added = {0};
    RP_EACH (manifest, manifests)
        RP_TRY(note_runs_of(manifest, &input->arena, &covered));
    RP_EACH (entry, entries) {
        trace_name name;
        if (!ends_as(entry, ".att") || !parse_name(entry, &name))
            continue;
        RP_NEED(name.run_name = name_run(&input->arena, &name));
        bool is_asked_for = input->choices.run && rp_equal(input->choices.run, name.run_name);
        if (rp_intern_find_text(&added, name.run_name) == RP_NONE &&
            (is_asked_for || rp_intern_find_text(&covered, name.run_name) == RP_NONE))
            RP_NEED(rp_intern_add_text(&added, name.run_name) != RP_NONE &&
                    rp_vec_push(names, name.run_name));
    }
    return NULL;
}

static rp_error *find_run(rp_input *input, const rp_file *file, rp_raw_run *run)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_AUTO(rp_vec_deinit) rp_files manifests = {0};
    RP_AUTO(rp_vec_deinit) rp_strings names = {0};
    const char *folder = file->is_folder ? file->path : rp_path_parent(&input->arena, file->path);
    trace_name given;
    bool is_manifest;
    size_t place = 0;
    RP_NEED(folder);
    RP_TRY(rp_manifest_sniff(file, &is_manifest));
    if (is_manifest)
        return rp_manifest_read(input, file, run);
    if (!file->is_folder && !parse_name(file, &given))
        return needs_manifest(file->path);
    RP_TRY(rp_folder_list(folder, &input->arena, &entries));
    input->folder = file->is_folder ? folder : NULL;
    RP_EACH (entry, &entries)
        RP_NEED(!file->is_folder || !ends_as(entry, RP_MANIFEST_ENDING) ||
                (rp_vec_push(&manifests, *entry) && rp_vec_push(&names, entry->name)));
    if (!manifests.count)
        return open_named(input, folder, &entries, file->is_folder ? NULL : &given, run);
    RP_TRY(add_other_runs(input, &entries, &manifests, &names));
    const char *noun = names.count > manifests.count ? "run" : "manifest";
    RP_TRY(rp_error_wrap(rp_choose_run(&names, &input->choices, noun, &place), "%s", folder));
    if (place < manifests.count)
        return rp_manifest_read(input, &manifests.at[place], run);
    input->choices.run = names.at[place];
    return open_named(input, folder, &entries, NULL, run);
}

static rp_error *open_raw(rp_input *input, const rp_file *file, const rp_choices *choices)
{
    RP_AUTO(rp_listing_deinit) rp_listing trial = {0};
    rp_raw_run *run = input->state = rp_arena_new(&input->arena, 1, sizeof *run);
    (void)choices;
    RP_NEED(run);
    RP_TRY(find_run(input, file, run));
    /* Check code.json here, since the decoder's process cannot report a fault in it. */
    RP_TRY(run->code_json ? rp_listing_read_json(&trial, run->code_json) : NULL);
    RP_TRY(rp_raw_decode(input, run));
    input->obstacle = run->obstacle;
    return NULL;
}

static rp_error *read_raw(rp_read_job *job)
{
    const rp_raw_run *run = job->input->state;
    rp_capture *t = job->capture;
    RP_AUTO(rp_buf_deinit) rp_buf engines = {0};
    RP_EACH (trace, &run->traces)
        rp_buf_printf(&engines, engines.size ? ", %lld" : "%lld", (long long)trace->engine);
    RP_NEED(rp_facts_set(&t->facts, rp_str_of("engines"), rp_str_of(rp_buf_text(&engines))) &&
            !engines.failed);
    t->code.is_expected = !run->obstacle;
    RP_TRY(rp_raw_read(job, run));
    const rp_warning *damage = rp_warnings_damage(&t->warnings);
    return damage && rp_code_is_empty(&t->code) ? rp_bad_input("%s", damage->message) : NULL;
}

static void close_raw(rp_input *input)
{
    if (input->state)
        rp_raw_run_deinit(input->state);
}

const rp_importer rp_importer_raw = {
    .name = "att",
    .sniff = sniff_raw,
    .open = open_raw,
    .read = read_raw,
    .close = close_raw,
};
