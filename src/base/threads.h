/* Threads, and the choice of instruction set. No thread outlives the call that starts it. */
#ifndef RP_THREADS_H
#define RP_THREADS_H

#include "base/base.h"

/* What two threads write must lie this far apart, or each write takes it from the other's cache. */
enum { RP_CACHE_LINE = 128 };

/* Returns `wanted`, or for 0 the cores that this process may use, but at most 16. */
size_t rp_thread_count(size_t wanted);

bool rp_cpu_has_avx2(void);

/* Reads the monotonic clock. */
double rp_seconds_now(void);

/* One task. `worker` is below the thread count, and no two running tasks have the same one. */
typedef rp_error *rp_task(void *context, size_t worker, size_t index);

/* Runs `task` for each index below `count`, and returns the error of the lowest that failed. */
rp_error *rp_parallel(size_t threads, size_t count, rp_task *task, void *context);

/* A callback for the progress of a long read, from one thread at a time. False cancels the read. */
typedef struct {
    bool (*report)(void *context, uint64_t done, uint64_t total);
    void *context;
} rp_progress;

/* Counts one thread's progress through a known number of bytes. */
typedef struct {
    rp_progress progress;
    uint64_t done, total;
} rp_watch;

/* Reports `bytes` more. Returns RP_ERROR_CANCELLED if the callback returns false. */
rp_error *rp_watch_advance(rp_watch *watch, uint64_t bytes);

/* Does a little of job `index`, and sets `*left` to its remaining work: 0 once it is done. */
typedef rp_error *rp_step(void *context, size_t index, uint64_t *left);

/*
 * Runs jobs that cannot be split, such as gzip streams, in slices. A free thread takes the job
 * with most work left, so that all threads finish together; three equal files on two threads take
 * the time of one and a half, not two. At most four jobs a thread are open at once.
 */
rp_error *rp_run_sliced(size_t threads, size_t count, const uint64_t *sizes, rp_step *step,
                        void *context, rp_progress progress);

#endif
