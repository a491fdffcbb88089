#include "serve/shelf.h"

#include <math.h>
#include <stdlib.h>

void rp_shelf_init(rp_shelf *shelf, const rp_places *places, const rp_inquiry *inquiry)
{
    *shelf =
        (rp_shelf){places, inquiry, PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

void rp_shelf_close_all(rp_shelf *shelf)
{
    rp_volume *volumes[RP_MOST_OPEN];
    for (size_t i = rp_shelf_take_all(shelf, volumes); i--;) {
        rp_volume_close(volumes[i]);
        rp_volume_release(&volumes[i]);
    }
}

void rp_shelf_deinit(rp_shelf *shelf)
{
    rp_shelf_close_all(shelf);
    pthread_mutex_lock(&shelf->lock);
    while (shelf->alive)
        pthread_cond_wait(&shelf->changed, &shelf->lock);
    pthread_mutex_unlock(&shelf->lock);
}

static void free_volume(rp_volume *volume)
{
    rp_workspace_free(volume->workspace);
    rp_error_free(volume->error);
    rp_intern_deinit(&volume->offered_runs);
    rp_arena_deinit(&volume->arena);
    free(volume);
}

void rp_volume_release(rp_volume **volume)
{
    rp_shelf *shelf = *volume ? (*volume)->shelf : NULL;
    if (!shelf)
        return;
    pthread_mutex_lock(&shelf->lock);
    bool is_last = !--(*volume)->users;
    pthread_mutex_unlock(&shelf->lock);
    if (!is_last)
        return;
    free_volume(*volume);
    pthread_mutex_lock(&shelf->lock);
    shelf->alive--;
    pthread_cond_broadcast(&shelf->changed);
    pthread_mutex_unlock(&shelf->lock);
}

/* The caller is a user too, so the shelf's own use is never the last. */
void rp_volume_close(rp_volume *volume)
{
    rp_shelf *shelf = volume->shelf;
    size_t kept = 0;
    pthread_mutex_lock(&shelf->lock);
    for (size_t i = 0; i < shelf->count; i++)
        if (shelf->open[i] != volume)
            shelf->open[kept++] = shelf->open[i];
    volume->users -= shelf->count - kept;
    shelf->count = kept;
    volume->is_closed = true;
    pthread_mutex_unlock(&shelf->lock);
}

void rp_volume_wait(rp_volume *volume)
{
    pthread_mutex_lock(&volume->shelf->lock);
    while (volume->state == RP_OPENING)
        pthread_cond_wait(&volume->shelf->changed, &volume->shelf->lock);
    pthread_mutex_unlock(&volume->shelf->lock);
}

static bool note_progress(void *context, uint64_t done, uint64_t total)
{
    rp_volume *volume = context;
    volume->progress = total ? fmin((double)done / (double)total, 1) : NAN;
    return !volume->is_closed;
}

static rp_error *read_volume(rp_volume *volume)
{
    rp_inquiry inquiry = *volume->shelf->inquiry;
    inquiry.progress = (rp_progress){note_progress, volume};
    rp_nodes choices = volume->choices;
    choices.offered_runs = &volume->offered_runs;
    RP_TRY(rp_workspace_open_nodes(volume->path, &choices, &volume->workspace));
    const rp_input *input = &volume->workspace->input;
    RP_EACH (file, &input->files)
        RP_TRY(volume->is_trusted ? NULL
                                  : rp_places_admit_file(volume->shelf->places, input, file));
    RP_EACH (file, &input->wrapping.wrappers)
        RP_TRY(volume->is_trusted ? NULL
                                  : rp_places_admit_file(volume->shelf->places, input, file));
    if (rp_intern_count(&volume->offered_runs) && !input->parts.count)
        return rp_bad_input("%s holds several runs; choose one with --run", volume->path);
    RP_TRY(rp_workspace_hold(volume->workspace, &inquiry));
    RP_EACH (warning, &volume->workspace->held->overview.warnings.list)
        volume->offers_methods |= rp_equal(warning->code, "two_sampling_methods");
    return volume->offers_methods
               ? rp_bad_input("%s holds samples of two methods; choose one with --sampling-method",
                              volume->path)
               : NULL;
}

static void *open_volume(void *context)
{
    rp_volume *volume = context;
    volume->error = read_volume(volume);
    if (volume->error) {
        rp_workspace_free(volume->workspace);
        volume->workspace = NULL;
    }
    pthread_mutex_lock(&volume->shelf->lock);
    volume->state = volume->error ? RP_FAILED : RP_READY;
    pthread_cond_broadcast(&volume->shelf->changed);
    pthread_mutex_unlock(&volume->shelf->lock);
    rp_volume_release(&volume);
    return NULL;
}

static bool keep(rp_volume *volume, const char **text)
{
    return !*text || (*text = rp_arena_printf(&volume->arena, "%s", *text));
}

static bool is_same(const rp_volume *a, const rp_volume *b)
{
    return rp_equal(a->path, b->path) && rp_equal_folded(a->choices.run, b->choices.run) &&
           rp_equal_folded(a->choices.sampling_method, b->choices.sampling_method);
}

/* Under the lock. `*volume` is `fresh` if that was added. */
static rp_error *find_or_add(rp_shelf *shelf, rp_volume *fresh, rp_volume **volume)
{
    pthread_t thread;
    for (size_t i = 0; i < shelf->count; i++)
        if (shelf->open[i]->state != RP_FAILED && is_same(shelf->open[i], fresh)) {
            (*volume = shelf->open[i])->users++;
            return NULL;
        }
    if (shelf->count == RP_MOST_OPEN)
        return rp_bad_usage("%d captures are open; close one first", RP_MOST_OPEN);
    fresh->id = ++shelf->last_id;
    fresh->users = 3; /* The shelf, the thread and the caller. */
    RP_NEED(pthread_create(&thread, NULL, open_volume, fresh) == 0);
    pthread_detach(thread);
    *volume = shelf->open[shelf->count++] = fresh;
    shelf->alive++;
    return NULL;
}

rp_error *rp_shelf_open(rp_shelf *shelf, const char *path, rp_nodes choices, bool is_trusted,
                        rp_volume **volume)
{
    rp_volume *fresh = calloc(1, sizeof *fresh);
    RP_NEED(fresh);
    *fresh = (rp_volume){shelf, .path = path, choices, is_trusted, .progress = NAN};
    bool is_kept = keep(fresh, &fresh->path) && keep(fresh, &fresh->choices.run) &&
                   keep(fresh, &fresh->choices.sampling_method) &&
                   keep(fresh, &fresh->choices.project);
    *volume = NULL;
    pthread_mutex_lock(&shelf->lock);
    rp_error *error = is_kept ? find_or_add(shelf, fresh, volume) : rp_error_memory();
    pthread_mutex_unlock(&shelf->lock);
    if (*volume != fresh)
        free_volume(fresh);
    return error;
}

rp_error *rp_shelf_take(rp_shelf *shelf, int64_t id, rp_volume **volume)
{
    *volume = NULL;
    pthread_mutex_lock(&shelf->lock);
    for (size_t i = 0; i < shelf->count; i++)
        if (shelf->open[i]->id == id)
            (*volume = shelf->open[i])->users++;
    pthread_mutex_unlock(&shelf->lock);
    return *volume ? NULL : rp_bad_usage("no capture with the id %lld is open", (long long)id);
}

size_t rp_shelf_take_all(rp_shelf *shelf, rp_volume *volumes[RP_MOST_OPEN])
{
    pthread_mutex_lock(&shelf->lock);
    size_t count = shelf->count;
    for (size_t i = 0; i < count; i++)
        (volumes[i] = shelf->open[i])->users++;
    pthread_mutex_unlock(&shelf->lock);
    return count;
}
