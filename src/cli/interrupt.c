/*
 * The library keeps no list of its temporary files, but their names all have this process's mark.
 * So the handler looks for that, with only the calls that are safe in one.
 */
#include "cli/interrupt.h"

#include "base/number.h"
#include "io/files.h"
#include "io/process.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_FOLDERS = 12, LISTING = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

static struct {
    char folders[MOST_FOLDERS][PATH_MAX];
    volatile sig_atomic_t count;
    rp_mark mark;
    pid_t owner;
    atomic_int signal;  /* The first that came. */
    atomic_int stopped; /* How many other threads wait in the handler. */
    int signalled;      /* How many the latest round of stop_threads found. */
} watched;

/* The signal brings the thread into the handler, where it writes no more. */
static int stop_thread(int folder, const char *name)
{
    int64_t id;
    (void)folder;
    if (rp_parse_i64(rp_str_of(name), &id) && id != syscall(SYS_gettid))
        watched.signalled += syscall(SYS_tgkill, watched.owner, id, watched.signal) == 0;
    return 0;
}

/* A thread may start another before it stops. One that blocks the signal is not awaited for long.
 */
static void stop_threads(void)
{
    enum { MOST_ROUNDS = 200 };
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int stopped = watched.stopped;
        watched.signalled = 0;
        rp_folder_visit(open("/proc/self/task", LISTING), "", stop_thread);
        if (watched.signalled <= stopped)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

static void end_tidily(int number)
{
    static const char message[] = "ridgepoint: interrupted\n";
    if (getpid() == watched.owner) { /* Not a child that it forked. */
        if (!atomic_compare_exchange_strong(&watched.signal, &(int){0}, number))
            for (watched.stopped++;;)
                pause();
        stop_threads();
        for (int i = 0; i < watched.count; i++)
            rp_folder_visit(open(watched.folders[i], LISTING), watched.mark.text, rp_entry_remove);
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void watch_folder(const char *path)
{
    if (strlen(path) >= PATH_MAX || watched.count == MOST_FOLDERS)
        return;
    memcpy(watched.folders[watched.count], path, strlen(path) + 1);
    watched.count++;
}

void rp_interrupt_start(void)
{
    struct sigaction action = {.sa_handler = end_tidily};
    watched.count = 0;
    watched.mark = rp_own_mark();
    watched.owner = getpid();
    watch_folder(rp_temporary_home());
    watch_folder(".");
    rp_process_stop_signals(&action.sa_mask);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&action.sa_mask, number) == 1)
            sigaction(number, &action, NULL);
}

void rp_interrupt_watch(const char *output)
{
    char target[PATH_MAX];
    if (!output)
        return;
    watch_folder(output);
    if (!realpath(output, target))
        snprintf(target, sizeof target, "%s", output);
    watch_folder(dirname(target));
}
