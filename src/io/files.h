/* Folders, paths and whole small files. */
#ifndef RP_FILES_H
#define RP_FILES_H

#include "base/arena.h"
#include "base/text.h"
#include "base/vec.h"

typedef struct {
    const char *path;
    const char *name; /* The last part of `path`. */
    uint64_t size;
    bool is_folder;
} rp_file;

typedef RP_VEC(rp_file) rp_files;

/* Follows links. `file` borrows `path`. */
rp_error *rp_file_stat(const char *path, rp_file *file);

/* Appends a folder's files and folders in natural order, without hidden ones. */
rp_error *rp_folder_list(const char *path, rp_arena *arena, rp_files *entries);

/* Creates a folder and any that are missing above it. */
rp_error *rp_folder_create(const char *path);

/* Reads a file, decoded, into `content`. One over `limit` bytes is refused. */
rp_error *rp_file_read(const char *path, size_t limit, rp_buf *content);

/* Both give NULL when memory runs out. */
const char *rp_path_join(rp_arena *arena, const char *folder, const char *name);
const char *rp_path_parent(rp_arena *arena, const char *path);

/* Whether `path`, which need not exist, is `folder` or lies under it once links are followed. */
bool rp_path_is_within(const char *path, const char *folder);

/* A digest of the files' names and stored bytes, as 32 hex digits. */
typedef struct {
    char hex[33];
} rp_fingerprint;

rp_error *rp_files_fingerprint(const rp_files *files, size_t threads, rp_fingerprint *fingerprint);

#endif
