#include "serve/places.h"

#include "base/words.h"
#include "io/json_document.h"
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
    const char *root;
    RP_TRY(rp_path_resolve(path, &places->arena, &root));
    RP_NEED(rp_vec_push(&places->roots, root));
    return NULL;
}

bool rp_places_hold(const rp_places *places, const char *path)
{
    return rp_path_is_within_any(path, &places->roots);
}

rp_error *rp_places_admit(const rp_places *places, const char *path)
{
    return *path == '/' && !rp_path_climbs(path) && rp_places_hold(places, path)
               ? NULL
               : rp_error_new(RP_ERROR_FORBIDDEN,
                              "%s: only whole paths under those that the server was given are "
                              "served, with no ..; start it with that folder too",
                              path);
}

/* Telling a capture takes a read, so in a long folder the later entries are left unknown. */
static rp_error *add_entry(json_t **list, const rp_file *entry, bool sniffs)
{
    bool is_capture = false;
    RP_TRY(sniffs ? rp_file_is_capture(entry, &is_capture) : NULL);
    rp_json_append(
        list, json_pack("{so so sb so so}", "name", rp_json_new_text(entry->name), "path",
                        rp_json_new_text(entry->path), "is_folder", entry->is_folder, "is_capture",
                        sniffs ? json_boolean(is_capture) : json_null(), "size",
                        entry->is_folder ? json_null() : json_integer((json_int_t)entry->size)));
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

rp_error *rp_places_browse(const rp_places *places, const char *path, const char *search,
                           rp_buf *out)
{
    RP_AUTO(rp_words_deinit) rp_words words = {0};
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_AUTO(json_decrefp) json_t *list = json_array();
    const char *parent = path ? rp_path_parent(&arena, path) : NULL;
    RP_TRY(path ? rp_places_admit(places, path) : NULL);
    RP_TRY(path ? rp_folder_list(path, &arena, &entries) : list_roots(places, &entries));
    RP_TRY(rp_words_init(&words, search));
    size_t found = 0;
    RP_EACH (entry, &entries)
        if (rp_words_are_in(&words, entry->name))
            entries.at[found++] = *entry;
    entries.count = found;
    for (size_t i = 0; i < rp_min(entries.count, MOST_ENTRIES); i++)
        RP_TRY(rp_places_hold(places, entries.at[i].path)
                   ? add_entry(&list, &entries.at[i], i < MOST_SNIFFED)
                   : NULL);
    parent = parent && !rp_equal(parent, path) && rp_places_hold(places, parent) ? parent : NULL;
    rp_json_dump(out,
                 json_pack("{so so so sI sO}", "roots", rp_json_new_texts(&places->roots), "path",
                           rp_json_new_text(path), "parent", rp_json_new_text(parent), "total",
                           (json_int_t)entries.count, "entries", list),
                 JSON_COMPACT);
    return NULL;
}
