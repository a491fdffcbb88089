/* The thread that runs the tools, and the calls that wait for it. */
#ifndef RP_MCP_WORKER_H
#define RP_MCP_WORKER_H

#include "mcp/tools.h"
#include "mcp/wire.h"

typedef struct rp_pending_call {
    json_t *message; /* Owns the other JSON values here. */
    rp_reply_to reply_to;
    json_t *progress_token; /* Or NULL. */
    const rp_tool *tool;
    json_t *arguments;
    _Atomic bool is_cancelled;
    struct rp_pending_call *next;
} rp_pending_call;

/* Frees a call that came from calloc. It suits RP_AUTO. */
void rp_pending_call_close(rp_pending_call **job);

typedef struct {
    rp_wire *wire;
    rp_capture_cache cache;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    rp_pending_call *jobs; /* The first is the one that runs. */
    bool is_closing;
} rp_worker;

rp_error *rp_worker_start(rp_worker *worker, rp_wire *wire);

/* Queues the call and clears `*job`; or answers it with an error, if too many are waiting. */
void rp_worker_add(rp_worker *worker, rp_pending_call **job);

/* Cancels the call with this id, which is then never answered. An unknown id is ignored. */
void rp_worker_cancel(rp_worker *worker, const json_t *id);

/* Calls that are not answered within `grace_seconds` are cancelled. */
void rp_worker_finish(rp_worker *worker, int grace_seconds);

#endif
