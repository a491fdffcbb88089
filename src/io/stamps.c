#include "io/stamps.h"

#include "base/intern.h"

#include <dirent.h>
#include <sys/stat.h>

/* A folder changes with the names in it, but for drafts and projects, which no capture holds. */
static int64_t hash_of_names(const char *path)
{
    DIR *folder = opendir(path);
    int64_t sum = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (*entry->d_name != '.' && !rp_ends_with(entry->d_name, ".rocprof-project"))
            sum += rp_hash(entry->d_name, strlen(entry->d_name));
    if (folder)
        closedir(folder);
    return sum;
}

/* A copy can keep the size and the time of modification, but not the time of the last change. */
static rp_file_state state_of(const char *path)
{
    struct stat s;
    if (stat(path, &s) != 0)
        return (rp_file_state){0};
    return S_ISDIR(s.st_mode)
               ? (rp_file_state){(int64_t)s.st_ino, .size = hash_of_names(path)}
               : (rp_file_state){(int64_t)s.st_ino, s.st_size,        s.st_mtim.tv_sec,
                                 s.st_mtim.tv_nsec, s.st_ctim.tv_sec, s.st_ctim.tv_nsec};
}

rp_error *rp_stamps_add(rp_stamps *stamps, const char *path)
{
    RP_NEED(rp_vec_push(stamps, (rp_stamp){path, state_of(path)}));
    return NULL;
}

bool rp_stamps_are_current(const rp_stamps *stamps)
{
    RP_EACH (stamp, stamps) {
        rp_file_state now = state_of(stamp->path);
        if (memcmp(&now, &stamp->state, sizeof now) != 0)
            return false;
    }
    return true;
}

bool rp_stamps_are_live(const rp_stamps *stamps)
{
    RP_EACH (stamp, stamps)
        if (stamp->state.size && rp_ends_with(stamp->path, "-wal"))
            return true;
    return false;
}
