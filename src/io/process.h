/* Runs another program, with no shell between, and waits for it. */
#ifndef RP_PROCESS_H
#define RP_PROCESS_H

#include "base/arena.h"
#include "base/vec.h"

#include <signal.h>

typedef struct {
    rp_strings words;    /* The first is looked up on PATH. */
    rp_strings settings; /* "NAME=value", over our own environment. */
    const char *output;  /* Replaced by its stdout; NULL sends that to the log. */
    const char *log;     /* Its stderr is appended. NULL drops it. */
    double timeout_s;    /* 0 for none. */
    bool shares_streams; /* It writes where we do. A file that we read, it reads from the start. */
} rp_process;

typedef struct {
    enum { RP_EXITED, RP_SIGNALLED, RP_TIMED_OUT, RP_NOT_STARTED } how;
    int code; /* The exit status, the signal, or errno. */
    double wall_s;
} rp_ending;

/*
 * It reads /dev/null, and has a process group of its own, which is ended when time runs out. If we
 * get SIGINT, SIGTERM or SIGHUP meanwhile it is ended too, and the error is RP_ERROR_CANCELLED.
 */
rp_error *rp_process_run(const rp_process *process, rp_ending *ending);

/* Those three, less any that is ignored, as under nohup. */
void rp_process_stop_signals(sigset_t *signals);

/* Runs `work` in a copy of this process, which must have one thread. Those signals are passed on to
 * it, and it starts with them blocked.
 */
rp_error *rp_process_fork(int (*work)(void *context), void *context, rp_ending *ending);

static inline bool rp_ended_well(rp_ending ending)
{
    return ending.how == RP_EXITED && !ending.code;
}

/* Such as "exited with status 7". NULL when memory runs out. */
const char *rp_ending_text(rp_arena *arena, rp_ending ending);

/* Where a shell would find the program; NULL if nowhere. */
rp_error *rp_program_find(const char *name, rp_arena *arena, const char **path);

#endif
