#include "workspace/capture_cache.h"

#include "import/stored/members.h"
#include "workspace/export.h"

#include <math.h>
#include <stdlib.h>

rp_error *rp_admit_file(const rp_strings *roots, const rp_input *input, const char *path)
{
    bool is_private = false;
    RP_EACH (folder, &input->wrapping.folders)
        is_private |= rp_path_is_within(path, folder->name);
    return is_private || rp_path_is_within_any(path, roots)
               ? NULL
               : rp_error_new(RP_ERROR_FORBIDDEN,
                              "%s leads outside the paths that the server was given; start it with "
                              "that folder too",
                              path);
}

rp_error *rp_admit_input(const rp_strings *roots, const rp_input *input)
{
    RP_EACH (file, &input->files)
        RP_TRY(rp_admit_file(roots, input, file->path));
    RP_EACH (file, &input->wrapping.wrappers)
        RP_TRY(rp_admit_file(roots, input, file->path));
    return NULL;
}

void rp_capture_cache_init(rp_capture_cache *cache, const rp_strings *roots,
                           const rp_inquiry *inquiry)
{
    *cache = (rp_capture_cache){roots, inquiry, .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER};
}

void rp_capture_cache_close_all(rp_capture_cache *cache)
{
    rp_cache_entry *entries[RP_MOST_OPEN];
    for (size_t i = rp_capture_cache_take_all(cache, entries); i--;) {
        rp_cache_entry_close(entries[i]);
        rp_cache_entry_release(&entries[i]);
    }
}

void rp_capture_cache_deinit(rp_capture_cache *cache)
{
    rp_capture_cache_close_all(cache);
    pthread_mutex_lock(&cache->lock);
    while (cache->alive)
        pthread_cond_wait(&cache->changed, &cache->lock);
    pthread_mutex_unlock(&cache->lock);
}

static void free_entry(rp_cache_entry *entry)
{
    rp_workspace_free(entry->workspace);
    rp_error_free(entry->error);
    rp_arguments_deinit(&entry->of_project);
    rp_marks_deinit(&entry->marks);
    free(entry->marked);
    rp_replay_lanes_deinit(&entry->recorded.lanes);
    free(entry->recorded.key);
    rp_replay_lanes_deinit(&entry->predicted.lanes);
    free(entry->predicted.key);
    free(entry->stamps.at);
    rp_intern_deinit(&entry->offered_runs);
    rp_arena_deinit(&entry->arena);
    free(entry);
}

void rp_cache_entry_release(rp_cache_entry **entry)
{
    rp_capture_cache *cache = *entry ? (*entry)->cache : NULL;
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    bool is_last = !--(*entry)->users;
    pthread_mutex_unlock(&cache->lock);
    if (!is_last)
        return;
    free_entry(*entry);
    pthread_mutex_lock(&cache->lock);
    cache->alive--;
    pthread_cond_broadcast(&cache->changed);
    pthread_mutex_unlock(&cache->lock);
}

/* The caller is a user too, so the cache's own use is never the last. */
void rp_cache_entry_close(rp_cache_entry *entry)
{
    rp_capture_cache *cache = entry->cache;
    size_t kept = 0;
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < cache->count; i++)
        if (cache->open[i] != entry)
            cache->open[kept++] = cache->open[i];
    entry->users -= cache->count - kept;
    cache->count = kept;
    entry->is_closed = true;
    pthread_mutex_unlock(&cache->lock);
}

void rp_cache_entry_wait(rp_cache_entry *entry)
{
    pthread_mutex_lock(&entry->cache->lock);
    while (entry->state == RP_OPENING)
        pthread_cond_wait(&entry->cache->changed, &entry->cache->lock);
    pthread_mutex_unlock(&entry->cache->lock);
}

static bool note_progress(void *context, uint64_t done, uint64_t total)
{
    rp_cache_entry *entry = context;
    const rp_progress *listener = &entry->cache->listener;
    entry->progress = total ? fmin((double)done / (double)total, 1) : NAN;
    return !entry->is_closed &&
           (!listener->report || listener->report(listener->context, done, total));
}

static rp_error *add_flag(rp_arguments *arguments, const rp_option *option, json_t *flag)
{
    RP_AUTO(rp_buf_deinit) rp_buf digits = {0};
    RP_TRY(rp_arguments_add(arguments, option, NULL));
    for (size_t i = 1; i < json_array_size(flag); i++)
        RP_TRY(
            rp_arguments_add(arguments, option, rp_json_as_text(json_array_get(flag, i), &digits)));
    return NULL;
}

/* Takes the flags of a project's view that hold for every question. The page applies the rest. */
static rp_error *apply_project(rp_cache_entry *entry, const char *path)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    const rp_arguments *given = entry->cache->given;
    rp_project project;
    RP_TRY(rp_project_read(path, &arena, &project));
    entry->of_project.command = RP_SERVE;
    RP_EACH_JSON (flag, project.view) {
        const char *name = json_string_value(json_array_get(flag.value, 0));
        const rp_option *option = name ? rp_option_named(RP_SERVE, name) : NULL;
        if (option && rp_option_is_for(option, RP_PROJECT_VIEW) &&
            !rp_option_is_for_opening(option) && !(given && given->given[option->id]))
            RP_TRY(add_flag(&entry->of_project, option, flag.value));
    }
    rp_inquiry applied = entry->inquiry;
    RP_TRY(rp_arguments_apply(&entry->of_project, &applied));
    entry->inquiry.options = applied.options;
    return NULL;
}

/* The folders of a capture's files are stamped too, so that a file which joins them is noticed. */
static rp_error *stamp_files(rp_cache_entry *entry, const rp_input *input)
{
    RP_AUTO(rp_vec_deinit) rp_files files = {0};
    const char *archive = input->wrapping.archive.path, *last_folder = "";
    RP_TRY(archive ? NULL : rp_input_members(input, &entry->arena, &files));
    RP_NEED(!archive || rp_vec_push(&files, input->wrapping.archive));
    RP_EACH (file, &files) {
        /* The stamps of a capture that fails outlive its input. */
        const char *path = rp_arena_printf(&entry->arena, "%s", file->path);
        const char *folder = rp_path_parent(&entry->arena, file->path);
        RP_NEED(path && folder);
        RP_TRY(rp_stamps_add(&entry->stamps, path));
        if (!archive && input->folder && !rp_equal(folder, last_folder))
            RP_TRY(rp_stamps_add(&entry->stamps, last_folder = folder));
    }
    const char *log = rp_arena_printf(&entry->arena, "%s-wal", entry->path); /* It may yet come. */
    RP_NEED(log);
    return rp_stamps_add(&entry->stamps, log);
}

static rp_error *load_overview(rp_cache_entry *entry, const rp_inquiry *inquiry)
{
    if (rp_intern_count(&entry->offered_runs) && !entry->workspace->input.parts.count)
        return rp_bad_input("%s holds several runs; choose one with " RP_OPTION(run), entry->path);
    RP_TRY(rp_workspace_load(entry->workspace, inquiry));
    RP_EACH (warning, &entry->workspace->loaded->overview.warnings.list)
        entry->offers_methods |= rp_equal(warning->code, "two_sampling_methods");
    return entry->offers_methods
               ? rp_bad_input(
                     "%s holds samples of two methods; choose one with " RP_OPTION(sampling_method),
                     entry->path)
               : NULL;
}

/* A capture that is not loaded is read for each question, which gets its own answer or error. */
static rp_error *try_to_load(rp_workspace *workspace, const rp_inquiry *inquiry)
{
    rp_error *error = rp_workspace_load(workspace, inquiry);
    if (error) {
        rp_loaded_free(workspace->loaded);
        workspace->loaded = NULL;
    }
    return rp_error_forgive(error);
}

static rp_error *read_entry(rp_cache_entry *entry)
{
    RP_TRY(rp_stamps_add(&entry->stamps, entry->path));
    if (entry->choices.project && !rp_file_exists(entry->path))
        return rp_bad_input("%s is missing; put it back, or correct the `input` in %s", entry->path,
                            entry->choices.project);
    RP_TRY(entry->choices.project ? apply_project(entry, entry->choices.project) : NULL);
    rp_inquiry inquiry = entry->inquiry;
    inquiry.progress = (rp_progress){note_progress, entry};
    rp_choices choices = entry->choices;
    choices.offered_runs = &entry->offered_runs;
    RP_TRY(rp_workspace_open_any(entry->path, &choices, RP_RANKS_UNLESS_MERGED, &entry->workspace));
    const rp_input *input = &entry->workspace->input;
    RP_TRY(entry->is_trusted ? NULL : rp_admit_input(entry->cache->roots, input));
    RP_TRY(stamp_files(entry, input));
    return entry->cache->needs_overview ? load_overview(entry, &inquiry)
                                        : try_to_load(entry->workspace, &inquiry);
}

static void *open_entry(void *context)
{
    rp_cache_entry *entry = context;
    enum { LIVE_SECONDS = 10 }; /* A database that never rests would else never be shown. */
    entry->error = read_entry(entry);
    entry->kept_until = rp_stamps_are_live(&entry->stamps) ? rp_seconds_now() + LIVE_SECONDS : 0;
    if (entry->error) {
        rp_workspace_free(entry->workspace);
        entry->workspace = NULL;
    }
    pthread_mutex_lock(&entry->cache->lock);
    entry->state = entry->error ? RP_FAILED : RP_READY;
    pthread_cond_broadcast(&entry->cache->changed);
    pthread_mutex_unlock(&entry->cache->lock);
    rp_cache_entry_release(&entry);
    return NULL;
}

static bool keep(rp_cache_entry *entry, const char **text)
{
    return !*text || (*text = rp_arena_printf(&entry->arena, "%s", *text));
}

static bool is_same(const rp_cache_entry *a, const rp_cache_entry *b)
{
    return rp_equal(a->path, b->path) && rp_equal_folded(a->choices.run, b->choices.run) &&
           rp_equal_folded(a->choices.sampling_method, b->choices.sampling_method);
}

static size_t place_of_oldest(const rp_capture_cache *cache)
{
    size_t oldest = 0;
    for (size_t i = 1; i < cache->count; i++)
        oldest = cache->open[i]->last_opening < cache->open[oldest]->last_opening ? i : oldest;
    return oldest;
}

/*
 * The caller holds the lock. `*entry` is `fresh` if that was added. It takes the place and the id
 * of an equal entry that is `outdated` or has failed, or else the place of the oldest in a full
 * cache. That entry is then `*replaced`.
 */
static rp_error *find_or_add(rp_cache_entry *fresh, const rp_cache_entry *outdated,
                             rp_cache_entry **entry, rp_cache_entry **replaced)
{
    rp_capture_cache *cache = fresh->cache;
    pthread_t thread;
    size_t place = 0;
    while (place < cache->count && !is_same(cache->open[place], fresh))
        place++;
    rp_cache_entry *old = place < cache->count ? cache->open[place] : NULL;
    if (old && old != outdated && (outdated || old->state != RP_FAILED)) {
        (*entry = old)->users++;
        old->last_opening = ++cache->openings;
        return NULL;
    }
    if (!old && outdated) /* It has been closed meanwhile. */
        return NULL;
    if (place == RP_MOST_OPEN)
        return rp_bad_usage("%d captures are open; close one first", RP_MOST_OPEN);
    fresh->id = old ? old->id : ++cache->last_id;
    fresh->revision = old ? old->revision + (outdated != NULL) : 0;
    fresh->last_opening = ++cache->openings;
    place = cache->most_kept && place == cache->most_kept ? place_of_oldest(cache) : place;
    fresh->users = 3; /* The cache, the thread and the caller. */
    RP_NEED(pthread_create(&thread, NULL, open_entry, fresh) == 0);
    pthread_detach(thread);
    *replaced = place < cache->count ? cache->open[place] : NULL;
    *entry = cache->open[place] = fresh;
    cache->count += !*replaced;
    cache->alive++;
    return NULL;
}

static rp_error *add_entry(rp_capture_cache *cache, const char *path, rp_choices choices,
                           bool is_trusted, const rp_cache_entry *outdated, rp_cache_entry **entry)
{
    RP_AUTO(rp_cache_entry_release) rp_cache_entry *replaced = NULL;
    rp_cache_entry *fresh = calloc(1, sizeof *fresh);
    RP_NEED(fresh);
    *fresh = (rp_cache_entry){cache,
                              .path = path,
                              choices,
                              is_trusted,
                              .progress = NAN,
                              .inquiry = *cache->inquiry,
                              .marks_lock = PTHREAD_MUTEX_INITIALIZER,
                              .recorded.lock = PTHREAD_MUTEX_INITIALIZER,
                              .predicted.lock = PTHREAD_MUTEX_INITIALIZER};
    bool is_kept = keep(fresh, &fresh->path) && keep(fresh, &fresh->choices.run) &&
                   keep(fresh, &fresh->choices.sampling_method) &&
                   keep(fresh, &fresh->choices.project);
    *entry = NULL;
    pthread_mutex_lock(&cache->lock);
    rp_error *error = is_kept ? find_or_add(fresh, outdated, entry, &replaced) : rp_error_memory();
    pthread_mutex_unlock(&cache->lock);
    if (*entry != fresh)
        free_entry(fresh);
    return error;
}

rp_error *rp_cache_entry_renew(rp_cache_entry **entry)
{
    rp_cache_entry *old = *entry, *fresh = NULL;
    if (old->state == RP_OPENING || rp_seconds_now() < old->kept_until ||
        rp_stamps_are_current(&old->stamps))
        return NULL;
    rp_choices choices = old->choices;
    choices.project = choices.project && rp_file_exists(choices.project) ? choices.project : NULL;
    RP_TRY(add_entry(old->cache, old->path, choices, old->is_trusted, old, &fresh));
    if (fresh) {
        *entry = fresh;
        rp_cache_entry_release(&old);
    }
    return NULL;
}

rp_error *rp_capture_cache_open(rp_capture_cache *cache, const char *path, rp_choices choices,
                                bool is_trusted, rp_cache_entry **entry)
{
    RP_TRY(add_entry(cache, path, choices, is_trusted, NULL, entry));
    return *entry ? rp_cache_entry_renew(entry) : NULL;
}

rp_error *rp_capture_cache_take(rp_capture_cache *cache, int64_t id, rp_cache_entry **entry)
{
    *entry = NULL;
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < cache->count; i++)
        if (cache->open[i]->id == id)
            (*entry = cache->open[i])->users++;
    pthread_mutex_unlock(&cache->lock);
    return *entry ? NULL : rp_bad_usage("no capture with the id %lld is open", (long long)id);
}

size_t rp_capture_cache_take_all(rp_capture_cache *cache, rp_cache_entry *entries[RP_MOST_OPEN])
{
    pthread_mutex_lock(&cache->lock);
    size_t count = cache->count;
    for (size_t i = 0; i < count; i++)
        (entries[i] = cache->open[i])->users++;
    pthread_mutex_unlock(&cache->lock);
    return count;
}
