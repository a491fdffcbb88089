#include "serve/places.h"

#include "io/json_writer.h"
#include "serve/guard.h"

#include <stdlib.h>

enum { MOST_ENTRIES = 5000, MOST_SNIFFED = 300 };

void rp_places_deinit(rp_places *places)
{
    free((void *)places->roots.at);
    rp_arena_deinit(&places->arena);
}

rp_error *rp_places_add(rp_places *places, const char *path)
{
    RP_AUTO(rp_free_at) char *real = realpath(path, NULL);
    if (!real)
        return rp_error_system(path, "open");
    const char *root = rp_arena_printf(&places->arena, "%s", real);
    RP_NEED(root && rp_vec_push(&places->roots, root));
    return NULL;
}

static bool holds(const rp_places *places, const char *path)
{
    RP_EACH (root, &places->roots)
        if (rp_path_is_within(path, *root))
            return true;
    return false;
}

rp_error *rp_places_admit(const rp_places *places, const char *path)
{
    return *path == '/' && !rp_path_climbs(path) && holds(places, path)
               ? NULL
               : rp_error_new(RP_ERROR_FORBIDDEN,
                              "%s: only whole paths under those that the server was given are "
                              "served, with no ..; start it with that folder too",
                              path);
}

rp_error *rp_places_admit_file(const rp_places *places, const rp_input *input, const rp_file *file)
{
    bool is_private = false;
    RP_EACH (folder, &input->wrapping.folders)
        is_private |= rp_path_is_within(file->path, folder->name);
    return is_private || holds(places, file->path)
               ? NULL
               : rp_error_new(RP_ERROR_FORBIDDEN,
                              "%s leads outside the paths that the server was given; start it with "
                              "that folder too",
                              file->path);
}

/* Telling a capture takes a read, so in a long folder the later entries are left unknown. */
static rp_error *put_entry(rp_json_writer *json, const rp_file *entry, bool sniffs)
{
    bool is_capture = false;
    RP_TRY(sniffs ? rp_file_is_capture(entry, &is_capture) : NULL);
    rp_json_begin(json, NULL, '{');
    rp_json_write_text(json, "name", entry->name);
    rp_json_write_text(json, "path", entry->path);
    rp_json_write_flag(json, "is_folder", entry->is_folder);
    if (sniffs)
        rp_json_write_flag(json, "is_capture", is_capture);
    else
        rp_json_write_text(json, "is_capture", NULL);
    rp_json_write_number(json, "size", entry->is_folder ? NAN : (double)entry->size);
    rp_json_finish(json, '}');
    return NULL;
}

static rp_error *list_roots(const rp_places *places, rp_files *entries)
{
    RP_EACH (root, &places->roots) {
        rp_file file;
        rp_error *error = rp_file_stat(*root, &file);
        RP_NEED(error || rp_vec_push(entries, file));
        RP_TRY(rp_error_forgive(error));
    }
    return NULL;
}

rp_error *rp_places_browse(const rp_places *places, const char *path, rp_buf *out)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    rp_json_writer json = {.out = out};
    const char *parent = path ? rp_path_parent(&arena, path) : NULL;
    RP_TRY(path ? rp_places_admit(places, path) : NULL);
    RP_TRY(path ? rp_folder_list(path, &arena, &entries) : list_roots(places, &entries));
    rp_json_begin(&json, NULL, '{');
    rp_json_write_texts(&json, "roots", &places->roots);
    rp_json_write_text(&json, "path", path);
    rp_json_write_text(&json, "parent",
                       parent && !rp_equal(parent, path) && holds(places, parent) ? parent : NULL);
    rp_json_write_number(&json, "total", (double)entries.count);
    rp_json_begin(&json, "entries", '[');
    for (size_t i = 0; i < rp_min(entries.count, MOST_ENTRIES); i++)
        RP_TRY(holds(places, entries.at[i].path)
                   ? put_entry(&json, &entries.at[i], i < MOST_SNIFFED)
                   : NULL);
    rp_json_finish(&json, ']');
    rp_json_finish(&json, '}');
    return NULL;
}
