/*
 * Changes several files of a folder in one step, so that even after a kill it holds all changes or
 * none. That takes a link to every file in it and a writable parent, so it is only for a catalog,
 * whose files depend on each other. Outputs use a draft.
 */
#ifndef RP_SWAP_H
#define RP_SWAP_H

#include "base/arena.h"
#include "base/text.h"
#include "base/vec.h"
#include "io/replace.h"

typedef struct {
    const char *name; /* The path relative to the folder. */
    rp_str content;   /* If `content.at` is NULL, the file is removed. */
} rp_file_change;

typedef RP_VEC(rp_file_change) rp_file_changes;

/* A zeroed swap is closed. */
typedef struct {
    const char *path, *parent; /* The folder and its parent, with links followed. */
    const char *draft, *aside; /* Hidden folders beside it, for the new and the old files. */
    rp_folder_lock lock;
    rp_arena arena;
} rp_swap;

/*
 * Waits for other commands on the folder, and cleans up after one that was killed. That may have
 * left no `path`. Close the swap after a failure too.
 */
rp_error *rp_swap_open(rp_swap *swap, const char *path);
void rp_swap_close(rp_swap *swap);

/*
 * Makes the changes. `outside` is NULL, or one more file anywhere, named by its path. That file is
 * renamed into place last, so it stays old only if the process is killed just before.
 */
rp_error *rp_swap_commit(rp_swap *swap, const rp_file_changes *changes,
                         const rp_file_change *outside);

#endif
