/*
 * The captures that `serve` or `mcp` holds. Each is read on its own thread, and again when its
 * files change. These functions are thread-safe.
 */
#ifndef RP_CAPTURE_CACHE_H
#define RP_CAPTURE_CACHE_H

#include "io/stamps.h"
#include "workspace/loaded.h"
#include "workspace/request.h"

#include <pthread.h>
#include <stdatomic.h>

enum { RP_MOST_OPEN = 32 };

typedef enum { RP_OPENING, RP_READY, RP_FAILED } rp_state;

/* The last replay that was drawn. It is kept for the many requests of a drag. */
typedef struct {
    pthread_mutex_t lock; /* It guards the rest. */
    char *key;            /* The window and the edits that gave it; or NULL. */
    rp_replay_lanes lanes;
} rp_kept_replay;

/* One capture. `workspace` and `error` do not change once `state` has left RP_OPENING. */
typedef struct {
    struct rp_capture_cache *cache;
    uint32_t id;
    uint32_t revision; /* How many entries of this id it has replaced, as its files changed. */
    const char *path;
    rp_choices choices;
    bool is_trusted; /* The command line named it, so its files may lie anywhere. */
    _Atomic rp_state state;
    _Atomic double progress; /* From 0 to 1; NaN while that is unknown. */
    rp_workspace *workspace;
    rp_error *error;
    rp_inquiry inquiry; /* What its questions start from: the server's, with a project's view. */
    rp_arguments of_project;    /* That view. */
    rp_stamps stamps;           /* Its files, as they were before they were read. */
    double kept_until;          /* By rp_seconds_now: when its files are next looked at. */
    pthread_mutex_t marks_lock; /* It guards the next two. */
    rp_marks marks;             /* The kernels that the timeline last had to mark, */
    char *marked;               /* and the choice that gave them; or NULL. */
    rp_kept_replay recorded, predicted;
    rp_intern offered_runs; /* If opening failed for want of a choice: the runs to choose from. */
    bool offers_methods;    /* Likewise, a sampling method is to be chosen. */
    atomic_bool is_closed;
    uint64_t last_opening; /* The cache's `openings` when it was last asked for, under its lock. */
    size_t users;          /* A reference count, guarded by the cache's lock. */
    rp_arena arena;
} rp_cache_entry;

typedef struct rp_capture_cache {
    const rp_strings
        *roots; /* The files of a capture must lie under these, unless it is trusted. */
    const rp_inquiry *inquiry; /* What every question starts from. */

    /* The owner may set the next four while no capture is being read. */
    const rp_arguments *given; /* The options that a project's view may not change, or NULL. */
    /* If false, a capture that cannot be analysed, say for its chip, is ready but not loaded. */
    bool needs_overview;
    size_t most_kept; /* If set, a capture beyond so many replaces the one opened longest ago. */
    rp_progress listener; /* If set, it is told how far reading is, and may cancel it. */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    rp_cache_entry *open[RP_MOST_OPEN]; /* In the order of opening. */
    size_t count, alive; /* `alive` also counts closed entries that are still in use. */
    uint32_t last_id;
    uint64_t openings; /* How often a capture was asked for by its path. */
} rp_capture_cache;

/* Gives RP_ERROR_FORBIDDEN unless the file lies under a root or in the input's private folder. */
rp_error *rp_admit_file(const rp_strings *roots, const rp_input *input, const char *path);

/* Checks in the same way all files that the input uses, which may lie beside it or anywhere. */
rp_error *rp_admit_input(const rp_strings *roots, const rp_input *input);

void rp_capture_cache_init(rp_capture_cache *cache, const rp_strings *roots,
                           const rp_inquiry *inquiry);

void rp_capture_cache_close_all(rp_capture_cache *cache);

/* Closes every entry, and waits until all are freed. */
void rp_capture_cache_deinit(rp_capture_cache *cache);

/* Starts to open a capture, unless it is open with the same choices. Release `*entry`. */
rp_error *rp_capture_cache_open(rp_capture_cache *cache, const char *path, rp_choices choices,
                                bool is_trusted, rp_cache_entry **entry);

/* Takes a reference to the entry with this id. Release `*entry`. */
rp_error *rp_capture_cache_take(rp_capture_cache *cache, int64_t id, rp_cache_entry **entry);

/* Takes a reference to every open entry, and returns their count. */
size_t rp_capture_cache_take_all(rp_capture_cache *cache, rp_cache_entry *entries[RP_MOST_OPEN]);

/* Drops a reference. `*entry` may be NULL. It suits RP_AUTO. */
void rp_cache_entry_release(rp_cache_entry **entry);

/* If its files have changed, starts to read them again, and swaps `*entry` for the new one. */
rp_error *rp_cache_entry_renew(rp_cache_entry **entry);

/* Removes the entry from the cache, and cancels its opening. */
void rp_cache_entry_close(rp_cache_entry *entry);

/* Returns once the entry is ready or has failed. */
void rp_cache_entry_wait(rp_cache_entry *entry);

#endif
