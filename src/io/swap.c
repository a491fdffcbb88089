/*
 * The new folder is built beside the old from hard links, and the two are exchanged. The old one
 * then gets the same changes and goes back, so that a shell that stands in it, and its owner and
 * permissions, are not lost. Where the file system has no exchange, two renames serve: between them
 * the folder has another name, and the next rp_swap_open puts it back.
 */
#include "io/swap.h"

#include "io/files.h"
#include "io/process.h"
#include "io/sink.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not every file system can do this for a folder. */
static void sync_folder(const char *path)
{
    RP_AUTO(rp_close_at) int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        fsync(folder);
}

static const char *beside(rp_swap *swap, const char *path, const char *ending)
{
    const char *name = basename(path);
    return rp_arena_printf(&swap->arena, "%.*s.%s.ridgepoint-%s", (int)(name - path), path,
                           name + (*name == '.'), ending);
}

/* As realpath, but the last part need not exist. */
static rp_error *resolve(rp_swap *swap, const char *path, const char **real)
{
    char found[PATH_MAX];
    if (realpath(path, found)) {
        RP_NEED(*real = rp_arena_printf(&swap->arena, "%s", found));
        return NULL;
    }
    const char *parent = rp_path_parent(&swap->arena, path);
    RP_NEED(parent);
    if (errno != ENOENT || !realpath(parent, found))
        return rp_error_system(path, "open");
    size_t end = strlen(path), start;
    while (end && path[end - 1] == '/')
        end--;
    for (start = end; start && path[start - 1] != '/';)
        start--;
    RP_NEED(*real = rp_arena_printf(&swap->arena, "%s/%.*s", found[1] ? found : "",
                                    (int)(end - start), path + start));
    return NULL;
}

rp_error *rp_swap_open(rp_swap *swap, const char *path)
{
    *swap = (rp_swap){0};
    RP_TRY(resolve(swap, path, &swap->path));
    RP_NEED((swap->parent = rp_path_parent(&swap->arena, swap->path)) &&
            (swap->draft = beside(swap, swap->path, "new")) &&
            (swap->aside = beside(swap, swap->path, "old")));
    rp_folder_lock_take(&swap->lock, swap->parent, true);
    if (!rp_file_exists(swap->path) && rp_file_exists(swap->aside) &&
        rename(swap->aside, swap->path) != 0)
        return rp_error_system(swap->aside, "put back");
    rp_folder_discard(swap->aside);
    rp_folder_discard(swap->draft);
    return NULL;
}

void rp_swap_close(rp_swap *swap)
{
    rp_folder_lock_release(&swap->lock);
    rp_arena_deinit(&swap->arena);
    *swap = (rp_swap){0};
}

static rp_error *copy_file(const char *from, const char *to, const struct stat *status)
{
    RP_AUTO(rp_close_at) int in = open(from, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (in < 0)
        return rp_error_system(from, "open");
    RP_AUTO(rp_close_at)
    int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status->st_mode & 0777);
    ssize_t count = out < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(out, in, NULL, 1 << 30);
    return count < 0 || fsync(out) != 0 ? rp_error_system(to, "write") : NULL;
}

static void close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

static rp_error *mirror(rp_arena *arena, const char *from, const char *to)
{
    struct stat status;
    char target[PATH_MAX] = {0};
    RP_NEED(from && to);
    if (lstat(from, &status) != 0)
        return rp_error_system(from, "open");
    if (S_ISLNK(status.st_mode))
        return readlink(from, target, sizeof target - 1) < 0 || symlink(target, to) != 0
                   ? rp_error_system(to, "create")
                   : NULL;
    if (!S_ISDIR(status.st_mode))
        return link(from, to) == 0 ? NULL : copy_file(from, to, &status);
    if (mkdir(to, (status.st_mode & 07777) | S_IRWXU) != 0)
        return rp_error_system(to, "create");
    RP_AUTO(close_folder) DIR *folder = opendir(from);
    if (!folder)
        return rp_error_system(from, "list");
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));)
        if (!rp_equal(entry->d_name, ".") && !rp_equal(entry->d_name, ".."))
            RP_TRY(mirror(arena, rp_path_join(arena, from, entry->d_name),
                          rp_path_join(arena, to, entry->d_name)));
    if (errno)
        return rp_error_system(from, "list");
    sync_folder(to);
    return NULL;
}

/* The file appears at `path` once the sink is committed, with the permissions of `model`. */
static rp_error *stage(const char *path, const char *model, rp_str content, rp_sink **sink)
{
    RP_TRY(rp_sink_open_like(path, model, sink));
    return rp_sink_write(*sink, content.at, content.size);
}

/* Makes the changes in the draft, whose files are shared with the folder and never written to. */
static rp_error *change_draft(rp_swap *swap, const rp_file_changes *changes)
{
    RP_EACH (change, changes) {
        const char *path = rp_path_join(&swap->arena, swap->draft, change->name),
                   *model = rp_path_join(&swap->arena, swap->path, change->name),
                   *folder = path ? rp_path_parent(&swap->arena, path) : NULL;
        RP_NEED(folder && model);
        if (!rp_path_is_within(folder, swap->draft))
            return rp_bad_input("%s: a link leads it out of the tree; put a copy there", model);
        if (change->content.at) {
            RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
            RP_TRY(rp_folder_create(folder));
            RP_TRY(stage(path, model, change->content, &sink));
            RP_TRY(rp_sink_commit(sink));
        } else {
            RP_TRY(rp_replace_check(model));
            RP_TRY(rp_file_remove(path));
            if (!rp_equal(folder, swap->draft))
                rmdir(folder); /* If that left it empty. */
        }
        sync_folder(folder);
    }
    sync_folder(swap->draft);
    return NULL;
}

/* The folder and the draft change names. After an error they have not. */
static rp_error *exchange(const rp_swap *swap)
{
    if (renameat2(AT_FDCWD, swap->draft, AT_FDCWD, swap->path, RENAME_EXCHANGE) == 0)
        return NULL;
    if ((errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP) ||
        rename(swap->path, swap->aside) != 0)
        return rp_error_system(swap->path, "replace");
    if (rename(swap->draft, swap->path) != 0) {
        rp_error *error = rp_error_system(swap->path, "replace");
        rename(swap->aside, swap->path);
        return error;
    }
    if (rename(swap->aside, swap->draft) == 0)
        return NULL;
    rp_error *error = rp_error_system(swap->path, "replace");
    if (rename(swap->path, swap->draft) == 0)
        rename(swap->aside, swap->path);
    return error;
}

/* Signals wait meanwhile. One that came before the step that makes the change prevents that. */
static rp_error *check_interrupt(void)
{
    sigset_t stops, pending;
    rp_process_stop_signals(&stops);
    sigpending(&pending);
    sigandset(&pending, &pending, &stops);
    return sigisemptyset(&pending) ? NULL : rp_error_new(RP_ERROR_CANCELLED, "interrupted");
}

static rp_error *swap_in(rp_swap *swap, const rp_file_changes *changes, rp_sink *waiting)
{
    if (access(swap->path, W_OK) != 0)
        return rp_error_system(swap->path, "change");
    RP_TRY(mirror(&swap->arena, swap->path, swap->draft));
    RP_TRY(change_draft(swap, changes));
    RP_TRY(check_interrupt());
    RP_TRY(exchange(swap));
    sync_folder(swap->parent);
    rp_error *error = rp_sink_commit(waiting);
    if (error) {
        rp_error_free(exchange(swap));
        return error;
    }
    /* The change is made, whatever comes of this. */
    error = change_draft(swap, changes);
    rp_error_free(error ? error : exchange(swap));
    return NULL;
}

static rp_error *commit(rp_swap *swap, const rp_file_changes *changes,
                        const rp_file_change *outside)
{
    RP_AUTO(rp_sink_close) rp_sink *waiting = NULL;
    RP_TRY(outside ? stage(outside->name, outside->name, outside->content, &waiting) : NULL);
    RP_TRY(check_interrupt());
    rp_error *error = changes->count ? swap_in(swap, changes, waiting) : rp_sink_commit(waiting);
    sync_folder(swap->parent);
    rp_folder_discard(swap->draft);
    return error;
}

/* A mount point, or a folder of a container's image, cannot be renamed. One file in it can. */
static rp_error *commit_alone(rp_swap *swap, const rp_file_change *change, rp_error *error)
{
    const char *path = rp_path_join(&swap->arena, swap->path, change->name),
               *folder = path ? rp_path_parent(&swap->arena, path) : NULL;
    if (!folder || !change->content.at || !rp_path_is_within(folder, swap->path))
        return error;
    rp_error_free(error);
    return commit(swap, &(rp_file_changes){0}, &(rp_file_change){path, change->content});
}

/* An interrupt waits for the end, so that it leaves no draft behind. */
rp_error *rp_swap_commit(rp_swap *swap, const rp_file_changes *changes,
                         const rp_file_change *outside)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    rp_error *error = commit(swap, changes, outside);
    if (error && changes->count == 1 && !outside)
        error = commit_alone(swap, changes->at, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return rp_error_wrap(error, "nothing was changed");
}
