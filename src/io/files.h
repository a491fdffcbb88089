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

/* Describes the file at `path`, following links. `file` borrows `path`. */
rp_error *rp_file_stat(const char *path, rp_file *file);

/* Appends a folder's files and folders in natural order, without hidden ones. */
rp_error *rp_folder_list(const char *path, rp_arena *arena, rp_files *entries);

/* Creates a folder and any that are missing above it. */
rp_error *rp_folder_create(const char *path);

/* A text that is unique to this process. The names of its drafts and temporary folders have it. */
typedef struct {
    char text[32];
} rp_mark;

rp_mark rp_own_mark(void);

/* Returns a hidden path in `folder` that is unique to `owner`, or NULL when memory runs out. */
const char *rp_path_of_draft(rp_arena *arena, const char *folder, const void *owner);

/* Returns $TMPDIR, or /tmp. */
const char *rp_temporary_home(void);

/* Makes a new, private folder under $TMPDIR. */
rp_error *rp_folder_create_temporary(rp_arena *arena, const char **path);

/* Removes a folder as rp_entry_remove does, ignoring errors. `path` may be NULL. */
void rp_folder_discard(const char *path);

/* The next three take a folder's descriptor, return 0 or an errno, and suit a signal handler. */
typedef int rp_entry_visitor(int folder, const char *name);

/* Removes a file, or a folder with all in it but what is mounted there. It need not exist. */
rp_entry_visitor rp_entry_remove;

/* Visits the entries whose names contain `mark`, and closes `folder`. */
int rp_folder_visit(int folder, const char *mark, rp_entry_visitor *visit);

/* Removes a file. It is not an error if the file does not exist. */
rp_error *rp_file_remove(const char *path);

bool rp_file_exists(const char *path);

/* RP_AUTO's function for a file descriptor, which is negative if it is not open. */
void rp_close_at(const int *descriptor);

/* Opens a regular file for reading. The caller closes `*descriptor` after a failure too. */
rp_error *rp_file_open(const char *path, int *descriptor, size_t *size);

/* Reads up to `size` bytes from the start of a file, decompressed. A folder gives 0 bytes. */
rp_error *rp_file_head(const rp_file *file, char *into, size_t size, size_t *got);

/* Tells whether the file, once decompressed, starts with all of `magic`. */
rp_error *rp_file_starts_with(const rp_file *file, rp_str magic, bool *starts);

/* Appends a file, decompressed, to `content`. It refuses a file of over `limit` bytes. */
rp_error *rp_file_read(const char *path, size_t limit, rp_buf *content);

/* These two return NULL when memory runs out. */
const char *rp_path_join(rp_arena *arena, const char *folder, const char *name);
const char *rp_path_parent(rp_arena *arena, const char *path);

/* Makes an existing path absolute, and follows its links. */
rp_error *rp_path_resolve(const char *path, rp_arena *arena, const char **resolved);

/* Returns `path` relative to `folder`, or NULL without memory. Both must be resolved. */
const char *rp_path_relative(rp_arena *arena, const char *folder, const char *path);

/* Returns whether `path`, which need not exist, is or lies under `folder`, following links. */
bool rp_path_is_within(const char *path, const char *folder);
bool rp_path_is_within_any(const char *path, const rp_strings *folders);

/* A digest of the files' names and stored bytes, as 32 hex digits. */
typedef struct {
    char hex[33];
} rp_fingerprint;

rp_error *rp_files_fingerprint(const rp_files *files, size_t threads, rp_fingerprint *fingerprint);
void rp_bytes_fingerprint(rp_str bytes, rp_fingerprint *fingerprint);

#endif
