#include "mcp/worker.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_WAITING = 256, MOST_KEPT = 4, LONGEST_ERROR = 4000 };

void rp_pending_call_close(rp_pending_call **job)
{
    if (*job)
        json_decref((*job)->message);
    free(*job);
}

typedef struct {
    rp_wire *wire;
    const rp_pending_call *job;
    double next_seconds;
    uint64_t before, last, told; /* A call may read several times, and progress must rise. */
} listener;

static bool tell_progress(void *context, uint64_t done, uint64_t total)
{
    listener *l = context;
    l->before += done < l->last ? l->last : 0;
    l->last = done;
    if (l->job->is_cancelled)
        return false;
    if (!l->job->progress_token || l->before + done <= l->told ||
        rp_seconds_now() < l->next_seconds)
        return true;
    l->told = l->before + done;
    l->next_seconds = rp_seconds_now() + 0.2;
    rp_wire_send(l->wire,
                 json_pack("{ss ss s{sO sI sI ss}}", "jsonrpc", "2.0", "method",
                           "notifications/progress", "params", "progressToken",
                           l->job->progress_token, "progress", (json_int_t)l->told, "total",
                           (json_int_t)l->before + (json_int_t)rp_max(total, done), "message",
                           "Reading the capture"));
    return true;
}

static void run(rp_worker *worker, const rp_pending_call *job)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    listener l = {worker->wire, .job = job};
    rp_error *error = rp_error_spell(rp_tool_run(job->tool, job->arguments, &worker->cache,
                                                 (rp_progress){tell_progress, &l}, &text),
                                     rp_spell_argument);
    if (error) {
        rp_buf_deinit(&text);
        rp_buf_add(&text, error->message, strnlen(error->message, LONGEST_ERROR));
    }
    const char *said = rp_buf_text(&text);
    if (!job->is_cancelled)
        rp_wire_answer(worker->wire, job->reply_to,
                       json_pack("{s[{ss so}] so}", "content", "type", "text", "text",
                                 text.failed ? NULL : rp_json_new_text(said),
                                 error ? "isError" : "structuredContent",
                                 error ? json_true() : json_loads(said, 0, NULL)));
    rp_error_free(error);
}

static void *work(void *context)
{
    rp_worker *worker = context;
    pthread_mutex_lock(&worker->lock);
    while (worker->jobs || !worker->is_closing) {
        RP_AUTO(rp_pending_call_close) rp_pending_call *job = worker->jobs;
        if (!job) {
            pthread_cond_wait(&worker->changed, &worker->lock);
            continue;
        }
        pthread_mutex_unlock(&worker->lock);
        if (!job->is_cancelled)
            run(worker, job);
        pthread_mutex_lock(&worker->lock);
        worker->jobs = job->next;
        pthread_cond_broadcast(&worker->changed);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

rp_error *rp_worker_start(rp_worker *worker, rp_wire *wire)
{
    *worker =
        (rp_worker){wire, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    rp_capture_cache_init(&worker->cache, &wire->setting->roots, &wire->setting->inquiry);
    worker->cache.most_kept = MOST_KEPT;
    errno = pthread_create(&worker->thread, NULL, work, worker);
    return errno ? rp_error_system("mcp", "start a thread") : NULL;
}

void rp_worker_add(rp_worker *worker, rp_pending_call **job)
{
    size_t waiting = 0;
    pthread_mutex_lock(&worker->lock);
    rp_pending_call **link = &worker->jobs;
    for (; *link; link = &(*link)->next)
        waiting++;
    if (waiting < MOST_WAITING) {
        *link = *job;
        *job = NULL;
        pthread_cond_broadcast(&worker->changed);
    }
    pthread_mutex_unlock(&worker->lock);
    if (*job)
        rp_wire_refuse(worker->wire, (*job)->reply_to, RP_RPC_INTERNAL_ERROR,
                       "too many calls are waiting; call again once some are answered", NULL);
}

void rp_worker_cancel(rp_worker *worker, const json_t *id)
{
    pthread_mutex_lock(&worker->lock);
    for (rp_pending_call *job = worker->jobs; job; job = job->next)
        if (json_equal(job->reply_to.id, id))
            job->is_cancelled = true;
    pthread_mutex_unlock(&worker->lock);
}

void rp_worker_finish(rp_worker *worker, int grace_seconds)
{
    struct timespec deadline;
    timespec_get(&deadline, TIME_UTC);
    deadline.tv_sec += grace_seconds;
    pthread_mutex_lock(&worker->lock);
    for (int late = 0; worker->jobs && !late;)
        late = pthread_cond_timedwait(&worker->changed, &worker->lock, &deadline);
    for (rp_pending_call *job = worker->jobs; job; job = job->next)
        job->is_cancelled = true;
    worker->is_closing = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    rp_capture_cache_deinit(&worker->cache);
}
