/*
 * The program itself, but with one step spoiled. RP_FAULT is "kill N", "interrupt N" or "fail N"
 * for the Nth call that changes the disk; "space N" for a disk that is full from then on; "read N";
 * or "memory N" for the Nth allocation. SQLite's reads and allocations count too.
 *
 * With RP_NO_EXCHANGE the file system cannot exchange two names, and only renames count. With
 * RP_NO_NAMELESS it has no files without names, as NFS. Stderr names the step. It ends with the
 * counts of allocations, of reads, and of the kind of step that RP_FAULT names.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { ALLOCATES, READS, WRITES, RENAMES, FREES } kind;

static _Atomic long allocations, reads, calls;

static bool is_spoiled(kind call, const char *name)
{
    const char *fault = getenv("RP_FAULT");
    allocations += call == ALLOCATES;
    reads += call == READS;
    if (!fault || (call != RENAMES && getenv("RP_NO_EXCHANGE")) ||
        (call == ALLOCATES) != (*fault == 'm') || (call == READS) != (*fault == 'r'))
        return false;
    long number = ++calls, wanted = atol(fault + strcspn(fault, " "));
    if (*fault == 's' ? !wanted || number < wanted || call != WRITES : number != wanted)
        return false;
    dprintf(STDERR_FILENO, "spoiled %s\n", name);
    if (*fault == 'k' || *fault == 'i') {
        raise(*fault == 'k' ? SIGKILL : SIGINT);
        return false;
    }
    errno = call == ALLOCATES ? ENOMEM : call == READS ? EIO : ENOSPC;
    return true;
}

__attribute__((destructor)) static void tell_calls(void)
{
    fprintf(stderr, "%ld %ld %ld\n", allocations, reads, calls);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations. */
#define WRAP(type, name, call, failure, parameters, arguments)                                     \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return is_spoiled(call, #name) ? failure : __real_##name arguments;                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(void *, malloc, ALLOCATES, NULL, (size_t size), (size))
WRAP(void *, calloc, ALLOCATES, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, ALLOCATES, NULL, (void *old, size_t size), (old, size))
WRAP(char *, strdup, ALLOCATES, NULL, (const char *text), (text))
WRAP(char *, strndup, ALLOCATES, NULL, (const char *text, size_t size), (text, size))
WRAP(ssize_t, pread64, READS, -1, (int file, void *into, size_t size, off_t at),
     (file, into, size, at))
WRAP(struct dirent64 *, readdir64, READS, NULL, (DIR * folder), (folder))
WRAP(char *, mkdtemp, WRITES, NULL, (char *path), (path))
WRAP(int, linkat, WRITES, -1, (int in, const char *from, int at, const char *to, int flags),
     (in, from, at, to, flags))
WRAP(int, mkdir, WRITES, -1, (const char *path, mode_t mode), (path, mode))
WRAP(int, link, WRITES, -1, (const char *from, const char *to), (from, to))
WRAP(ssize_t, write, WRITES, -1, (int file, const void *bytes, size_t size), (file, bytes, size))
WRAP(int, rename, RENAMES, -1, (const char *from, const char *to), (from, to))
WRAP(int, unlink, FREES, -1, (const char *path), (path))
WRAP(int, unlinkat, FREES, -1, (int folder, const char *name, int flags), (folder, name, flags))

/* No test cuts the power, so none need wait for the disk. */
int __wrap_fsync(int file)
{
    struct stat status;
    bool is_folder = fstat(file, &status) == 0 && S_ISDIR(status.st_mode);
    return is_spoiled(WRITES, is_folder ? "sync_folder" : "fsync") ? -1 : 0;
}

int __wrap_fdatasync(int file)
{
    return __wrap_fsync(file);
}

int __real_close(int file);

/* As Linux does, it lets the descriptor go even when it fails. */
int __wrap_close(int file)
{
    bool was_written = (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
    int status = __real_close(file);
    return was_written && is_spoiled(FREES, "close") ? -1 : status;
}

int __real_open64(const char *path, int flags, ...);

int __wrap_open64(const char *path, int flags, ...)
{
    bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE, creates = is_nameless || flags & O_CREAT;
    va_list rest;
    va_start(rest, flags);
    mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    errno = EOPNOTSUPP;
    return (is_nameless && getenv("RP_NO_NAMELESS")) || (creates && is_spoiled(WRITES, "open"))
               ? -1
               : __real_open64(path, flags, mode);
}

int __real_renameat2(int from_at, const char *from, int to_at, const char *to, unsigned flags);

int __wrap_renameat2(int from_at, const char *from, int to_at, const char *to, unsigned flags)
{
    errno = EINVAL;
    return getenv("RP_NO_EXCHANGE") || is_spoiled(RENAMES, "rename")
               ? -1
               : __real_renameat2(from_at, from, to_at, to, flags);
}

static sqlite3_mem_methods sqlite_memory;
static bool has_sqlite_started;

static void *allocate_for_sqlite(int size)
{
    return has_sqlite_started && is_spoiled(ALLOCATES, "sqlite3_malloc")
               ? NULL
               : sqlite_memory.xMalloc(size);
}

__attribute__((constructor)) static void reach_into_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_memory);
    sqlite3_mem_methods spoiling = sqlite_memory;
    spoiling.xMalloc = allocate_for_sqlite;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &spoiling);
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "pread", (sqlite3_syscall_ptr)__wrap_pread64);
    system->xSetSystemCall(system, "pread64", (sqlite3_syscall_ptr)__wrap_pread64);
    has_sqlite_started = true;
}
