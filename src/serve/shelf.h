/* The captures that are open or opening. Any thread may call any of these. */
#ifndef RP_SHELF_H
#define RP_SHELF_H

#include "serve/places.h"
#include "workspace/held.h"

#include <pthread.h>
#include <stdatomic.h>

enum { RP_MOST_OPEN = 32 };

typedef enum { RP_OPENING, RP_READY, RP_FAILED } rp_state;

/* What its state announces does not change afterwards. */
typedef struct {
    struct rp_shelf *shelf;
    uint32_t id;
    const char *path;
    rp_nodes choices;
    bool is_trusted; /* The command line named it, so its files may lie anywhere. */
    _Atomic rp_state state;
    _Atomic double progress; /* From 0 to 1; NaN while that is unknown. */
    rp_workspace *workspace;
    rp_error *error;
    rp_intern offered_runs; /* A failure may only mean that one of these, */
    bool offers_methods;    /* or a sampling method, is still to be chosen. */
    atomic_bool is_closed;
    size_t users; /* Under the shelf's lock. */
    rp_arena arena;
} rp_volume;

typedef struct rp_shelf {
    const rp_places *places;
    const rp_inquiry *inquiry; /* What every question starts from. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    rp_volume *open[RP_MOST_OPEN]; /* In the order of opening. */
    size_t count, alive;           /* Closed ones live until their last user has gone. */
    uint32_t last_id;
} rp_shelf;

void rp_shelf_init(rp_shelf *shelf, const rp_places *places, const rp_inquiry *inquiry);

void rp_shelf_close_all(rp_shelf *shelf);

/* Closes all, and waits for them to go. */
void rp_shelf_deinit(rp_shelf *shelf);

/* Starts to open a capture, unless it is open with the same choices. Release `*volume`. */
rp_error *rp_shelf_open(rp_shelf *shelf, const char *path, rp_nodes choices, bool is_trusted,
                        rp_volume **volume);

/* Release `*volume`. */
rp_error *rp_shelf_take(rp_shelf *shelf, int64_t id, rp_volume **volume);

/* Takes all that are open, and returns their count. */
size_t rp_shelf_take_all(rp_shelf *shelf, rp_volume *volumes[RP_MOST_OPEN]);

/* RP_AUTO's function for a volume, which may be NULL. */
void rp_volume_release(rp_volume **volume);

/* It cancels the opening too. */
void rp_volume_close(rp_volume *volume);

/* Returns once it is ready or has failed. */
void rp_volume_wait(rp_volume *volume);

#endif
