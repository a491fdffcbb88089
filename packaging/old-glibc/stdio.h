/* For the tarball: glibc has this system call's wrapper only from 2.28. */
#include_next <stdio.h>

#ifndef RENAME_EXCHANGE
#define RENAME_EXCHANGE 2

#include <sys/syscall.h>
#include <unistd.h>

static inline int renameat2(int from_folder, const char *from, int to_folder, const char *to,
                            unsigned flags)
{
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

#endif
