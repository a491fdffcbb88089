/* For the tarball: glibc has this header only from 2.25. */
#ifndef RP_SYS_RANDOM_H
#define RP_SYS_RANDOM_H

#include <sys/syscall.h>
#include <unistd.h>

static inline ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    return syscall(SYS_getrandom, bytes, size, flags);
}

#endif
