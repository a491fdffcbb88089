#include "import/code/sources.h"

#include "capture/frames.h"

enum { LARGEST_SOURCE = 4 << 20, ALL_SOURCES = 64 << 20 };

static bool is_named_as_source(const char *path)
{
    static const char *const endings[] = {
        "c",   "cc",  "cpp", "cxx", "h",   "hh",  "hpp",  "hxx",  "inc",  "inl",  "ipp",  "tcc",
        "hip", "cu",  "cuh", "cl",  "s",   "asm", "ll",   "mlir", "py",   "rs",   "jl",   "mojo",
        "f",   "f90", "f95", "f03", "f08", "zig", "glsl", "hlsl", "comp", "vert", "frag", "loom"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < RP_COUNT(endings); i++)
        if (rp_equal_folded(dot + 1, endings[i]))
            return true;
    return false;
}

/* `file` is NULL when memory ran out. */
static bool read_source(rp_code *code, rp_str path, const char *file)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    code->failed |= !file;
    if (!file || code->arena.total > ALL_SOURCES)
        return false;
    rp_error *error = rp_file_read(file, LARGEST_SOURCE, &text);
    bool is_text = !error && text.size && !memchr(text.at, 0, text.size);
    code->failed |= error && error->kind == RP_ERROR_MEMORY;
    rp_error_free(error);
    if (is_text)
        rp_code_add_source(code, path, (rp_str){text.at, text.size});
    return is_text;
}

void rp_read_source_copy(rp_code *code, rp_str path, const char *folder, rp_str name)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    if (!name.size || name.size > LARGEST_SOURCE)
        return;
    const char *file = rp_arena_printf(&arena, "%s/%.*s", folder, (int)name.size, name.at);
    if (!file || rp_path_is_within(file, folder))
        read_source(code, path, file);
}

/* What follows OLD in `path`, if that starts with it as a whole folder or file; else NULL. */
static const char *after_old(const char *rule, const char *path)
{
    size_t size = strcspn(rule, "=");
    while (size && rule[size - 1] == '/')
        size--;
    if (strncmp(rule, path, size) != 0)
        return NULL;
    return path[size] == '/' || !path[size] || *rule == '=' ? path + size : NULL;
}

/* rocprof-compute keeps copies under src/, beside its samples. */
static void find_source(const rp_input *input, rp_code *code, const char *path, bool *rule_helped)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    const rp_strings *rules = &input->choices.path_map;
    rp_str key = rp_str_of(path);
    if (!is_named_as_source(path) || rp_code_find_source(code, key))
        return;
    RP_EACH (rule, rules) {
        const char *rest = after_old(*rule, path), *place = *rule + strcspn(*rule, "=");
        if (rest && read_source(code, key,
                                rp_arena_printf(&arena, "%s%s%s", place + (*place == '='),
                                                *rest && *rest != '/' ? "/" : "", rest))) {
            rule_helped[rule - rules->at] = true;
            return;
        }
    }
    const char *copies = input->folder ? rp_path_join(&arena, input->folder, "src") : NULL;
    if (copies)
        rp_read_source_copy(code, key, copies, key);
    if (!rp_code_find_source(code, key))
        read_source(code, key, path);
}

rp_error *rp_find_sources(const rp_input *input, rp_timeline *timeline)
{
    RP_AUTO(rp_intern_deinit) rp_intern paths = {0};
    const rp_strings *rules = &input->choices.path_map;
    RP_AUTO(rp_free_at) bool *helped = rp_array_new(rules->count, sizeof *helped);
    rp_code *code = &timeline->code;
    uint32_t last = RP_NONE;
    RP_NEED(helped);
    RP_EACH (row, &code->instructions) {
        rp_str path =
            row->source == last ? (rp_str){0} : rp_frame_of(rp_code_text(code, row->source)).path;
        RP_NEED(!path.size || rp_intern_add(&paths, path.at, path.size) != RP_NONE);
        last = row->source;
    }
    RP_EACH (path, &paths.keys)
        find_source(input, code, path->at, helped);
    RP_EACH (rule, rules)
        if (!helped[rule - rules->at] && paths.keys.count > code->sources.count)
            rp_warn(&timeline->warnings, "path_map_unused",
                    "--path-map %s leads to no source file; the capture has paths such as %s",
                    *rule, rp_intern_text(&paths, 0));
    RP_NEED(!code->failed);
    return NULL;
}
