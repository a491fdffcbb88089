/* Writes an archive. The manifest comes first and has the checksums, so each file is read twice. */
#include "import/stored/capture_file.h"

#include "import/raw/manifest.h"
#include "import/stored/members.h"
#include "import/stored/project.h"
#include "io/archive.h"
#include "io/sha256.h"

#include <stdlib.h>
#include <sys/stat.h>

static void writer_deinit(rp_capture_writer *w)
{
    rp_folder_discard(w->stage);
    RP_EACH (db, &w->databases)
        rp_db_close(db);
    free(w->databases.at);
    free(w->files.at);
    rp_buf_deinit(&w->manifest);
    rp_arena_deinit(&w->arena);
}

rp_error *rp_capture_stage(rp_capture_writer *w, const char *name, rp_sink **sink)
{
    rp_fact file = {name, rp_arena_printf(&w->arena, "%s/%zu", w->stage, w->files.count)};
    RP_NEED(file.name && file.value && rp_vec_push(&w->files, file));
    return rp_sink_open_scratch(file.value, sink);
}

/* The name of `path` in the archive, where `folder` is `base`. The format bars two characters. */
static rp_error *name_member(rp_capture_writer *w, const char *base, const char *folder,
                             const char *path, const char **name)
{
    const char *inner = path + strlen(folder), *parent = rp_path_parent(&w->arena, path);
    RP_NEED(parent);
    if (!rp_starts_with(path, folder) || (*inner != '/' && !rp_ends_with(folder, "/"))) {
        RP_TRY(rp_path_resolve(parent, &w->arena, &parent));
        RP_TRY(rp_path_resolve(folder, &w->arena, &folder));
        RP_NEED((inner = rp_path_join(&w->arena, parent, basename(path))) &&
                (inner = rp_path_relative(&w->arena, folder, inner)));
    }
    char *joined = rp_arena_printf(&w->arena, "%s/%s", base, inner + strspn(inner, "/"));
    RP_NEED(*name = joined);
    for (char *at = joined; (at = strpbrk(at, "\\:"));)
        *at = '_';
    return rp_name_stays_inside(joined)
               ? NULL
               : rp_bad_input("%s lies outside the capture's folder; move it there", path);
}

/*
 * A database goes in as one file, with just what was committed. Each lock takes descriptors, so of
 * very many the later ones go unlocked, and their checksums tell if a writer came.
 */
static rp_error *hold_database(rp_capture_writer *w, const rp_file *file, const char **path)
{
    enum { MOST_LOCKED = 100 };
    RP_AUTO(rp_db_close) rp_db db = {0};
    bool is_database;
    RP_TRY(rp_db_sniff(file, &is_database));
    if (!is_database)
        return NULL;
    rp_error *error = rp_db_open(&db, file->path);
    if (error) /* Reading has warned of one that is damaged. */
        return rp_error_forgive(error);
    if (!db.is_snapshot && (db.copy_folder || w->databases.count >= MOST_LOCKED))
        return NULL;
    RP_NEED(rp_vec_push(&w->databases, db));
    *path = db.path;
    db = (rp_db){0};
    return NULL;
}

/* A link could put any file of this machine under a name that belongs to the capture. */
static rp_error *refuse_links(const char *folder, const char *path, const rp_files *members)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    bool has_link = false;
    for (const char *step = path; !has_link && strlen(step) > strlen(folder);) {
        struct stat status;
        has_link = lstat(step, &status) == 0 && S_ISLNK(status.st_mode);
        RP_NEED(step = rp_path_parent(&arena, step));
    }
    if (!has_link)
        return NULL;
    const char *target, *root;
    RP_TRY(rp_path_resolve(path, &arena, &target));
    RP_TRY(rp_path_resolve(folder, &arena, &root));
    RP_NEED((target = rp_path_relative(&arena, root, target)) &&
            (target = rp_path_join(&arena, folder, target)));
    RP_EACH (member, members)
        if (rp_equal(member->path, target))
            return NULL;
    return rp_bad_input(
        "%s is reached through a link that leads out of the capture, and an archive "
        "follows none; put the file itself there, or export a copy made by `cp -rL`",
        path);
}

static rp_error *add_members(rp_capture_writer *w, const char *base, const char *folder,
                             const rp_files *files)
{
    RP_EACH (file, files) {
        rp_fact member = {.value = file->path};
        if (rp_ends_with(file->name, "-wal"))
            continue;
        RP_TRY(name_member(w, base, folder, file->path, &member.name));
        RP_TRY(hold_database(w, file, &member.value));
        RP_NEED(rp_vec_push(&w->files, member));
    }
    return NULL;
}

/* Adds the capture's own files, and gives the name of the one to open. */
static rp_error *add_input(rp_capture_writer *w, const rp_input *input, const char **entry)
{
    RP_AUTO(rp_vec_deinit) rp_files files = {0};
    const rp_file *capture = &input->wrapping.capture;
    const char *folder = input->folder ? input->folder : rp_path_parent(&w->arena, capture->path);
    RP_NEED(folder);
    if (input->is_converted) { /* So that nobody needs the tool that converted it. */
        RP_NEED(rp_vec_push(&w->files,
                            (rp_fact){ *entry = "input/export.sqlite", input->database.path}));
        return NULL;
    }
    RP_TRY(rp_manifest_check_contents(input));
    RP_TRY(rp_input_members(input, &w->arena, &files));
    RP_EACH (file, &files) /* The user may name the capture itself by a link. */
        if (!rp_equal(file->path, input->project ? input->project->input : input->path) &&
            !rp_ends_with(file->name, "-wal"))
            RP_TRY(refuse_links(folder, file->path, &files));
    RP_TRY(add_members(w, "input", folder, &files));
    *entry = "input";
    return capture->is_folder ? NULL : name_member(w, "input", folder, capture->path, entry);
}

static rp_error *put_ours(rp_capture_writer *w, const rp_input *input)
{
    RP_AUTO(rp_vec_deinit) rp_files decoded = {0};
    const rp_choices *choices = &input->choices;
    const char *entry = NULL, *folder = input->wrapping.decoded;
    RP_TRY(add_input(w, input, &entry));
    RP_TRY(folder ? rp_files_under(folder, &w->arena, &decoded) : NULL);
    RP_TRY(add_members(w, "decoded", folder, &decoded));
    rp_json_begin(&w->json, "ridgepoint", '{');
    rp_json_write_number(&w->json, "version", RP_CAPTURE_VERSION);
    rp_json_write_text(&w->json, "input", entry);
    rp_json_write_text(&w->json, "run", choices->run);
    rp_json_write_text(&w->json, "sampling", choices->sampling_method);
    if (choices->chosen) {
        rp_json_begin(&w->json, "nodes", '[');
        RP_EACH (name, &choices->names)
            rp_json_write_text(&w->json, NULL, *name);
        rp_json_finish(&w->json, ']');
    }
    rp_json_finish(&w->json, '}');
    return NULL;
}

static rp_error *put_files(rp_capture_writer *w, rp_sha256 *digests)
{
    rp_json_begin(&w->json, "files", '[');
    RP_EACH (file, &w->files) {
        rp_sha256 *digest = &digests[file - w->files.at];
        RP_TRY(rp_sha256_of_file(file->value, NULL, digest));
        rp_json_begin(&w->json, NULL, '{');
        rp_json_write_text(&w->json, "path", file->name);
        rp_json_write_number(&w->json, "size", (double)digest->size);
        rp_json_write_text(&w->json, "sha256", digest->hex);
        rp_json_finish(&w->json, '}');
    }
    rp_json_finish(&w->json, ']');
    return NULL;
}

static rp_error *write_start(rp_buf *manifest, rp_sink *sink)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    uint8_t header[16] = "RPCAP002";
    rp_sha256 digest;
    for (size_t i = 0; i < 8; i++)
        header[8 + i] = (uint8_t)((uint64_t)manifest->size >> 8 * i);
    RP_TRY(rp_source_open_memory(manifest->at, manifest->size, &source));
    RP_TRY(rp_sha256_of_source(source, manifest->size, NULL, &digest));
    RP_TRY(rp_sink_write(sink, header, sizeof header));
    RP_TRY(rp_sink_write(sink, digest.bytes, sizeof digest.bytes));
    return rp_sink_drain(sink, manifest, 0);
}

static rp_error *write_files(rp_capture_writer *w, const rp_input *input, rp_sink *sink)
{
    RP_AUTO(rp_free_at) rp_sha256 *digests = rp_array_new(w->files.count, sizeof *digests);
    RP_NEED(digests);
    RP_TRY(put_files(w, digests));
    rp_json_finish(&w->json, '}');
    RP_NEED(!w->manifest.failed);
    if (w->files.count > RP_MOST_MEMBERS || w->manifest.size > RP_LARGEST_MANIFEST)
        return rp_bad_input("%s: it has too many files for an archive; pack it with tar",
                            input->path);
    RP_TRY(write_start(&w->manifest, sink));
    RP_EACH (file, &w->files) {
        rp_sha256 digest;
        RP_TRY(rp_sha256_of_file(file->value, sink, &digest));
        if (!rp_equal(digest.hex, digests[file - w->files.at].hex))
            return rp_bad_input("%s changed while it was exported; wait for its writer to end",
                                file->value);
    }
    return NULL;
}

rp_error *rp_capture_file_write(const rp_input *input, const rp_capture *capture, rp_sink *sink)
{
    RP_AUTO(writer_deinit) rp_capture_writer w = {0};
    if (input->importer->unwrap) { /* It is ROCprofGUI's archive already. */
        rp_sha256 unused;
        return rp_sha256_of_file(input->wrapping.capture.path, sink, &unused);
    }
    w.json.out = &w.manifest;
    RP_TRY(rp_folder_create_temporary(&w.arena, &w.stage));
    rp_json_begin(&w.json, NULL, '{');
    RP_TRY(put_ours(&w, input));
    RP_TRY(rp_view_write(&w, input, capture));
    return write_files(&w, input, sink);
}
