#include "import/raw/manifest.h"

#include "import/timeline/json_file.h"
#include "io/json_document.h"
#include "io/sink.h"

#include <elf.h>
#include <sys/stat.h>

extern const rp_importer rp_importer_raw;

enum { VERSION = 1, MOST_OBJECTS = 256 };

bool rp_parse_id(rp_str text, uint64_t *id)
{
    *id = 0;
    for (size_t i = 0; i < text.size; i++)
        if (!rp_is_digit(text.at[i]) || __builtin_mul_overflow(*id, 10, id) ||
            __builtin_add_overflow(*id, (uint64_t)(text.at[i] - '0'), id))
            return false;
    return text.size;
}

rp_error *rp_manifest_sniff(const rp_file *file, bool *is_manifest)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    char first = 0;
    RP_TRY(file->size <= RP_LARGEST_ATT_MANIFEST ? rp_json_file_start(file, &json, &first) : NULL);
    *is_manifest = (!file->is_folder && rp_ends_with(file->name, RP_MANIFEST_ENDING)) ||
                   (first == '{' && rp_json_file_has_key(&json, "codeObjects"));
    return rp_json_file_trouble(file, &json);
}

/* Changes `*path` to the file's own, which lies under `folder`. */
static rp_error *check_file(const char *folder, rp_arena *arena, const char **path)
{
    struct stat status;
    if (!rp_path_is_within(*path, folder))
        return rp_bad_input(
            "%s lies outside the manifest's folder; move it there, and name it by a "
            "relative path",
            *path);
    if (stat(*path, &status) != 0)
        return rp_error_system(*path, "open");
    if (!S_ISREG(status.st_mode) || !status.st_size)
        return rp_bad_input("%s is empty, or no regular file; copy it again", *path);
    return rp_path_resolve(*path, arena, path);
}

static rp_error *check_files(rp_raw_run *run, const char *folder, rp_arena *arena)
{
    if (!run->traces.count || run->objects.count > MOST_OBJECTS)
        return rp_bad_input("it must name a trace, and may name at most %d code objects",
                            MOST_OBJECTS);
    RP_EACH (trace, &run->traces) {
        RP_TRY(check_file(folder, arena, &trace->path));
        for (const rp_raw_trace *other = run->traces.at; other < trace; other++)
            if (other->engine == trace->engine || rp_equal(other->path, trace->path))
                return rp_bad_input("%s and %s are %s; give each engine one file of its own",
                                    other->name, trace->name,
                                    other->engine == trace->engine ? "of one engine" : "one file");
    }
    RP_EACH (object, &run->objects) {
        RP_TRY(check_file(folder, arena, &object->path));
        for (const rp_raw_object *other = run->objects.at; other < object; other++)
            if (other->id == object->id)
                return rp_bad_input("%s and %s both have the id %llu; keep the one of this run",
                                    other->name, object->name, (unsigned long long)object->id);
    }
    return NULL;
}

/* `keys` ends at a NULL. */
static rp_error *check_keys(json_t *map, const char *const *keys)
{
    RP_EACH_JSON (member, map) {
        const char *const *key = keys;
        while (*key && !(member.key && rp_equal(*key, member.key)))
            key++;
        if (!*key && member.key)
            return rp_bad_input("unknown key \"%s\"; remove it", member.key);
    }
    for (; *keys; keys++)
        if (!json_object_get(map, *keys))
            return rp_bad_input("\"%s\" is missing; `ridgepoint att-setup` writes a whole manifest",
                                *keys);
    return NULL;
}

static rp_error *read_item(json_t *item, const char *key, const char *folder, rp_arena *arena,
                           const char **path, uint64_t *number)
{
    RP_TRY(check_keys(item, (const char *[]){"path", key, NULL}));
    RP_AUTO(rp_buf_deinit) rp_buf spelled = {0};
    const char *name = rp_json_get_text(item, "path");
    const char *digits = rp_json_as_text(json_object_get(item, key), &spelled);
    RP_NEED(!spelled.failed);
    if (!name || !*name)
        return rp_bad_input("\"path\" must name a file");
    if (!rp_parse_id(rp_str_of(digits), number))
        return rp_bad_input("\"%s\" must be a whole number of 0 or more", key);
    RP_NEED(*path = *name == '/' ? name : rp_path_join(arena, folder, name));
    return NULL;
}

static rp_error *read_lists(json_t *root, const char *folder, rp_arena *arena, rp_raw_run *run)
{
    RP_AUTO(rp_buf_deinit) rp_buf digits = {0};
    const json_t *version = json_object_get(root, "version");
    const char *path = NULL;
    uint64_t number = 0;
    if (version && rp_json_as_number(version) != VERSION)
        return rp_bad_input("it has version %s, and only %d is known; use a later Ridgepoint",
                            rp_json_as_text(version, &digits), VERSION);
    RP_TRY(check_keys(root, (const char *[]){"version", "run", "traces", "codeObjects", NULL}));
    if (rp_json_get_integer(root, "run") < 0)
        return rp_bad_input("\"run\" must be a whole number of 0 or more");
    RP_EACH_JSON (item, json_object_get(root, "traces")) {
        RP_TRY(rp_error_wrap(read_item(item.value, "shaderEngine", folder, arena, &path, &number),
                             "traces[%zu]", run->traces.count));
        if (number >= RP_MOST_ENGINES)
            return rp_bad_input("traces[%zu]: an engine is from 0 to %d", run->traces.count,
                                RP_MOST_ENGINES - 1);
        RP_NEED(rp_vec_push(&run->traces, (rp_raw_trace){(int64_t)number, path, .path = path}));
    }
    RP_EACH_JSON (item, json_object_get(root, "codeObjects")) {
        RP_TRY(rp_error_wrap(read_item(item.value, "id", folder, arena, &path, &number),
                             "codeObjects[%zu]", run->objects.count));
        RP_NEED(rp_vec_push(&run->objects, (rp_raw_object){number, path, .path = path}));
    }
    return NULL;
}

static rp_error *list_file(rp_input *input, const char *path)
{
    rp_file file;
    RP_TRY(rp_file_stat(path, &file));
    RP_NEED(rp_vec_push(&input->files, file));
    return NULL;
}

rp_error *rp_manifest_read(rp_input *input, const rp_file *file, rp_raw_run *run)
{
    const char *folder = rp_path_parent(&input->arena, file->path);
    json_t *root;
    RP_NEED(folder && rp_vec_push(&input->files, *file));
    if (file->size > RP_LARGEST_ATT_MANIFEST)
        return rp_bad_input("%s: over 1 MiB, too large for a manifest", file->path);
    RP_TRY(rp_json_load(file->path, NULL, &input->arena, &root));
    RP_TRY(rp_error_wrap(read_lists(root, folder, &input->arena, run), "%s", file->path));
    if (input->wrapping.decoded) /* No file is needed, and an absolute path would be stale. */
        return NULL;
    RP_TRY(rp_error_wrap(check_files(run, folder, &input->arena), "%s", file->path));
    run->manifest = file->path;
    RP_EACH (trace, &run->traces)
        RP_TRY(list_file(input, trace->path));
    RP_EACH (object, &run->objects)
        RP_TRY(list_file(input, object->path));
    return NULL;
}

/*
 * A trace has no magic, but rocprof-trace-decoder tells its chip by the first 16 bits. On gfx9 they
 * are 0 or 0x11 under a version of 4 to 6. Later chips start with the token 0x11 and their version.
 */
static rp_error *is_trace(const rp_file *file, bool *is)
{
    enum { HEADER = 0x11, LATEST_VERSION = 7 };
    uint8_t head[8] = {0};
    size_t got;
    RP_TRY(rp_file_head(file, (char *)head, sizeof head, &got));
    int low = (head[0] | head[1] << 8) & 0x1fff, gfx9_version = head[1] >> 5, version = low >> 7;
    *is = version ? (low & 0x7f) == HEADER && version <= LATEST_VERSION
                  : (!low || low == HEADER) && gfx9_version >= 4 && gfx9_version <= 6;
    return NULL;
}

rp_error *rp_file_is_code_object(const rp_file *file, bool *is)
{
    Elf64_Ehdr header = {0};
    size_t got;
    RP_TRY(rp_file_head(file, (char *)&header, sizeof header, &got));
    *is = !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_machine == EM_AMDGPU;
    return NULL;
}

static rp_error *check_kind(const rp_raw_run *run, const char *path, const char *kind,
                            rp_error *(*sniff)(const rp_file *file, bool *is))
{
    bool is;
    RP_TRY(sniff(&(rp_file){.path = path}, &is));
    return is ? NULL
              : rp_bad_input("%s names %s as a %s, which it is not, so no archive may hold it; "
                             "correct the manifest",
                             run->manifest, path, kind);
}

rp_error *rp_manifest_check_contents(const rp_input *input)
{
    const rp_raw_run *run = input->importer == &rp_importer_raw ? input->state : NULL;
    RP_EACH (part, &input->parts)
        RP_TRY(rp_manifest_check_contents(part));
    if (!run || !run->manifest)
        return NULL;
    RP_EACH (trace, &run->traces)
        RP_TRY(check_kind(run, trace->path, "thread trace", is_trace));
    RP_EACH (object, &run->objects)
        RP_TRY(check_kind(run, object->path, "code object", rp_file_is_code_object));
    return NULL;
}

static rp_error *relate(const char *manifest, const char *folder, rp_arena *arena,
                        const char **path)
{
    if (rp_path_is_within(manifest, *path))
        return rp_bad_usage("it is one of the inputs, which are never written to; name another");
    RP_NEED(*path = rp_path_relative(arena, folder, *path));
    return NULL;
}

static rp_error *put_manifest(const char *path, int64_t run_number, rp_raw_run *run, rp_buf *text)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(json_decrefp) json_t *traces = json_array();
    RP_AUTO(json_decrefp) json_t *objects = json_array();
    const char *folder = rp_path_parent(&arena, path);
    RP_NEED(folder);
    RP_TRY(rp_path_resolve(folder, &arena, &folder));
    RP_TRY(check_files(run, folder, &arena));
    RP_EACH (trace, &run->traces) {
        RP_TRY(relate(path, folder, &arena, &trace->path));
        rp_json_append(&traces, json_pack("{so sI}", "path", rp_json_new_text(trace->path),
                                          "shaderEngine", (json_int_t)trace->engine));
    }
    RP_EACH (object, &run->objects) {
        RP_TRY(relate(path, folder, &arena, &object->path));
        rp_json_append(&objects, json_pack("{so so}", "path", rp_json_new_text(object->path), "id",
                                           json_sprintf("%llu", (unsigned long long)object->id)));
    }
    rp_json_dump(text,
                 json_pack("{si sI sO sO}", "version", VERSION, "run", (json_int_t)run_number,
                           "traces", traces, "codeObjects", objects),
                 JSON_INDENT(2));
    return NULL;
}

rp_error *rp_manifest_write(const char *path, int64_t run_number, const rp_raw_run *run)
{
    RP_AUTO(rp_raw_run_deinit) rp_raw_run copy = {0};
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    RP_EACH (trace, &run->traces)
        RP_NEED(rp_vec_push(&copy.traces, *trace));
    RP_EACH (object, &run->objects)
        RP_NEED(rp_vec_push(&copy.objects, *object));
    RP_TRY(rp_error_wrap(put_manifest(path, run_number, &copy, &text), "%s", path));
    return rp_write_file(path, &text);
}

rp_error *rp_manifest_write_text(const char *path, rp_str text)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_raw_run_deinit) rp_raw_run run = {0};
    const char *folder = rp_path_parent(&arena, path);
    RP_AUTO(json_decrefp) json_t *root = NULL;
    RP_NEED(folder);
    RP_TRY(rp_error_wrap(rp_json_parse(text, &root), "%s", path));
    RP_TRY(rp_error_wrap(read_lists(root, folder, &arena, &run), "%s", path));
    return rp_manifest_write(path, rp_json_get_integer(root, "run"), &run);
}
