/*
 * The program itself, but with one step spoiled. RP_FAULT is "kill N" or "fail N" for the Nth call
 * that changes the disk, or "memory N" for the Nth allocation. With RP_NO_EXCHANGE the file system
 * cannot exchange two names, and only renames count. The last line on stderr has the count.
 */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

typedef enum { ALLOCATES, WRITES, RENAMES } kind;

static long calls;

static bool is_spoiled(kind call)
{
    bool allocates = call == ALLOCATES;
    if (call != RENAMES && getenv("RP_NO_EXCHANGE"))
        return false;
    const char *fault = getenv("RP_FAULT");
    if (!fault || allocates != (*fault == 'm') || ++calls != atol(fault + strcspn(fault, " ")))
        return false;
    if (*fault == 'k')
        raise(SIGKILL);
    errno = allocates ? ENOMEM : ENOSPC;
    return true;
}

__attribute__((destructor)) static void tell_calls(void)
{
    fprintf(stderr, "%ld\n", calls);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations. */
#define WRAP(type, name, call, failure, parameters, arguments)                                     \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return is_spoiled(call) ? failure : __real_##name arguments;                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(void *, malloc, ALLOCATES, NULL, (size_t size), (size))
WRAP(void *, calloc, ALLOCATES, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, ALLOCATES, NULL, (void *old, size_t size), (old, size))
WRAP(int, mkdir, WRITES, -1, (const char *path, mode_t mode), (path, mode))
WRAP(int, link, WRITES, -1, (const char *from, const char *to), (from, to))
WRAP(ssize_t, write, WRITES, -1, (int file, const void *bytes, size_t size), (file, bytes, size))
WRAP(int, rename, RENAMES, -1, (const char *from, const char *to), (from, to))
WRAP(int, unlink, WRITES, -1, (const char *path), (path))
WRAP(int, remove, WRITES, -1, (const char *path), (path))

/* No test cuts the power, so none need wait for the disk. */
int __wrap_fsync(int file)
{
    (void)file;
    return is_spoiled(WRITES) ? -1 : 0;
}

int __real_renameat2(int from_at, const char *from, int to_at, const char *to, unsigned flags);

int __wrap_renameat2(int from_at, const char *from, int to_at, const char *to, unsigned flags)
{
    errno = EINVAL;
    return getenv("RP_NO_EXCHANGE") || is_spoiled(RENAMES)
               ? -1
               : __real_renameat2(from_at, from, to_at, to, flags);
}
