/* Zip and tar, through libarchive. */
#ifndef RP_ARCHIVE_H
#define RP_ARCHIVE_H

#include "base/warnings.h"
#include "io/files.h"
#include "io/source.h"

enum { RP_MOST_MEMBERS = 100000 };

/* By its first bytes; it loads no library. */
rp_error *rp_archive_sniff(const rp_file *file, bool *is_archive);

/* Whether a name that a file gives is relative, and has no ".." in it. */
bool rp_name_stays_inside(const char *name);

/*
 * Unpacks into `folder`, which must be new, and takes the bytes written off `*room`. It makes no
 * symbolic link: one to a file in the archive becomes that file, and any other is left out.
 */
rp_error *rp_archive_unpack(const char *path, const char *folder, uint64_t *room,
                            rp_warnings *warnings);

#endif
