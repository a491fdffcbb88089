/* Tells whether files have changed on disk, without reading them. */
#ifndef RP_STAMPS_H
#define RP_STAMPS_H

#include "base/arena.h"
#include "base/vec.h"

/* It is all zero for a file that is not there. */
typedef struct {
    int64_t inode, size, modified_s, modified_ns, changed_s, changed_ns;
} rp_file_state;

typedef struct {
    const char *path;
    rp_file_state state;
} rp_stamp;

typedef RP_VEC(rp_stamp) rp_stamps;

/* Notes the file's state now. `path` is borrowed. */
rp_error *rp_stamps_add(rp_stamps *stamps, const char *path);

bool rp_stamps_are_current(const rp_stamps *stamps);

/* Whether one of them was the log of a database that is being written. */
bool rp_stamps_are_live(const rp_stamps *stamps);

#endif
