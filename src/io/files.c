#include "io/files.h"

#include "base/threads.h"
#include "io/source.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xxhash.h>

static rp_file describe(const char *path, const struct stat *status)
{
    return (rp_file){path, basename(path), (uint64_t)status->st_size, S_ISDIR(status->st_mode)};
}

rp_error *rp_file_stat(const char *path, rp_file *file)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return rp_error_system(path, "open");
    *file = describe(path, &status);
    return NULL;
}

static int by_name(const void *a, const void *b, void *unused)
{
    (void)unused;
    return rp_compare_natural(((const rp_file *)a)->name, ((const rp_file *)b)->name);
}

static void close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

rp_error *rp_folder_list(const char *path, rp_arena *arena, rp_files *entries)
{
    RP_AUTO(close_folder) DIR *folder = opendir(path);
    if (!folder)
        return rp_error_system(path, "list");
    size_t first = entries->count;
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        const char *child = rp_path_join(arena, path, entry->d_name);
        RP_NEED(child);
        struct stat status;
        if (stat(child, &status) != 0) /* A broken link is listed; opening it will say why. */
            status = (struct stat){0};
        RP_NEED(rp_vec_push(entries, describe(child, &status)));
    }
    if (errno)
        return rp_error_system(path, "list");
    if (entries->count > first)
        rp_sort(entries->at + first, entries->count - first, sizeof(rp_file), by_name, NULL);
    return NULL;
}

rp_error *rp_folder_create(const char *path)
{
    RP_AUTO(rp_free_at) char *partial = strdup(path);
    RP_NEED(partial);
    int why_no_parent = ENOENT; /* A step may fail on a folder that exists, so the last decides. */
    for (char *slash = partial; *partial && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST && errno != ENOENT)
            why_no_parent = errno;
        *slash = '/';
    }
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return NULL;
    errno = errno == ENOENT ? why_no_parent : errno;
    return rp_error_system(path, "create");
}

/* Hosts and containers share folders, and their process ids repeat. */
rp_mark rp_own_mark(void)
{
    static const char somewhere = 0;
    char host[256] = {0};
    rp_mark mark;
    gethostname(host, sizeof host - 1);
    snprintf(mark.text, sizeof mark.text, "ridgepoint-%x-%08x-", (unsigned)getpid(),
             (unsigned)XXH3_64bits_withSeed(host, strlen(host), (uintptr_t)&somewhere));
    return mark;
}

const char *rp_path_of_draft(rp_arena *arena, const char *folder, const void *owner)
{
    return rp_arena_printf(arena, "%s/.%s%p.tmp", folder, rp_own_mark().text, owner);
}

const char *rp_temporary_home(void)
{
    const char *home = getenv("TMPDIR");
    return home && *home ? home : "/tmp";
}

rp_error *rp_folder_create_temporary(rp_arena *arena, const char **path)
{
    char *folder = rp_arena_printf(arena, "%s/%sXXXXXX", rp_temporary_home(), rp_own_mark().text);
    RP_NEED(folder);
    if (!mkdtemp(folder))
        return rp_error_system(folder, "create");
    *path = folder;
    return NULL;
}

int rp_folder_visit(int folder, const char *mark, rp_entry_visitor *visit)
{
    _Alignas(struct dirent64) char entries[1024];
    int failure = folder < 0 ? errno : 0;
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (long at = 0; at < size;) {
            unsigned short length;
            const char *entry = entries + at + offsetof(struct dirent64, d_name);
            memcpy(&length, entries + at + offsetof(struct dirent64, d_reclen), sizeof length);
            at += length;
            int status = !rp_equal(entry, ".") && !rp_equal(entry, "..") && strstr(entry, mark)
                             ? visit(folder, entry)
                             : 0;
            failure = failure ? failure : status;
        }
    rp_close_at(&folder);
    return failure;
}

/* A link is unlinked and a mount point gives EBUSY, so neither is ever entered. */
int rp_entry_remove(int folder, const char *name)
{
    int failure = unlinkat(folder, name, 0) == 0 ? ENOENT : errno;
    if (failure == ENOENT || unlinkat(folder, name, AT_REMOVEDIR) == 0)
        return 0;
    if (errno != ENOTEMPTY && errno != EEXIST)
        return errno == ENOTDIR ? failure : errno;
    failure = rp_folder_visit(openat(folder, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), "",
                              rp_entry_remove);
    return failure || unlinkat(folder, name, AT_REMOVEDIR) == 0 ? failure : errno;
}

void rp_folder_discard(const char *path)
{
    if (path)
        rp_entry_remove(AT_FDCWD, path);
}

rp_error *rp_file_remove(const char *path)
{
    return unlink(path) == 0 || errno == ENOENT ? NULL : rp_error_system(path, "remove");
}

void rp_close_at(const int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
}

rp_error *rp_file_open(const char *path, int *descriptor, size_t *size)
{
    struct stat status;
    *descriptor = -1;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) /* Opening it could end its writer. */
        return rp_bad_input("%s: not a regular file", path);
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*descriptor < 0)
        return rp_error_system(path, "open");
    if (fstat(*descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return rp_bad_input("%s: not a regular file", path);
    *size = (size_t)status.st_size;
    return NULL;
}

bool rp_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

rp_error *rp_file_head(const rp_file *file, char *into, size_t size, size_t *got)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    *got = 0;
    if (file->is_folder)
        return NULL;
    RP_TRY(rp_source_open_file(file->path, 0, &source));
    RP_TRY(rp_error_wrap(rp_source_decode(&source), "%s", file->path));
    return rp_error_wrap(rp_error_forgive(rp_source_fill(source, into, size, got)), "%s",
                         file->path);
}

rp_error *rp_file_starts_with(const rp_file *file, rp_str magic, bool *starts)
{
    char start[64];
    size_t got;
    assert(magic.size <= sizeof start);
    *starts = false;
    RP_TRY(rp_file_head(file, start, magic.size, &got));
    *starts = got == magic.size && !memcmp(start, magic.at, got);
    return NULL;
}

rp_error *rp_file_read(const char *path, size_t limit, rp_buf *content)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    RP_TRY(rp_source_open_file(path, 0, &source));
    RP_TRY(rp_error_wrap(rp_source_decode(&source), "%s", path));
    char block[8192];
    for (size_t got = sizeof block; got == sizeof block;) {
        RP_TRY(rp_error_wrap(rp_source_fill(source, block, sizeof block, &got), "%s", path));
        rp_buf_add(content, block, got);
        RP_NEED(!content->failed);
        if (content->size > limit)
            return rp_bad_input("%s: over the limit of %zu KiB for a file of its kind; check that "
                                "it is the right one",
                                path, limit >> 10);
    }
    return NULL;
}

const char *rp_path_join(rp_arena *arena, const char *folder, const char *name)
{
    return rp_arena_printf(arena, "%s%s%s", folder, rp_ends_with(folder, "/") ? "" : "/", name);
}

const char *rp_path_parent(rp_arena *arena, const char *path)
{
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/')
        size--;
    while (size && path[size - 1] != '/')
        size--;
    return size ? rp_arena_copy(arena, path, rp_max(size - 1, 1)) : ".";
}

rp_error *rp_path_resolve(const char *path, rp_arena *arena, const char **resolved)
{
    RP_AUTO(rp_free_at) char *real = realpath(path, NULL);
    if (!real)
        return rp_error_system(path, "open");
    RP_NEED(*resolved = rp_arena_printf(arena, "%s", real));
    return NULL;
}

const char *rp_path_relative(rp_arena *arena, const char *folder, const char *path)
{
    RP_AUTO(rp_buf_deinit) rp_buf way = {0};
    for (size_t size; *folder && *path; folder += size, path += size) {
        size = 1 + strcspn(folder + 1, "/");
        if (strncmp(folder, path, size) != 0 || (path[size] && path[size] != '/'))
            break;
    }
    for (; *folder; folder++)
        if (*folder == '/' && folder[1])
            rp_buf_join(&way, "/", "..");
    if (*path && path[1])
        rp_buf_join(&way, "/", path + 1);
    const char *text = way.size ? rp_buf_text(&way) : ".";
    return way.failed ? NULL : rp_arena_printf(arena, "%s", text);
}

bool rp_path_is_within(const char *path, const char *folder)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_free_at) char *outer = realpath(folder, NULL);
    RP_AUTO(rp_free_at) char *inner = NULL;
    while (path && !(inner = realpath(path, NULL)) && !rp_equal(path, ".") && !rp_equal(path, "/"))
        path = rp_path_parent(&arena, path);
    if (!outer || !inner || !rp_starts_with(inner, outer))
        return false;
    char after = inner[strlen(outer)];
    return !after || after == '/' || rp_equal(outer, "/");
}

bool rp_path_is_within_any(const char *path, const rp_strings *folders)
{
    RP_EACH (folder, folders)
        if (rp_path_is_within(path, *folder))
            return true;
    return false;
}

/* Files are hashed in pieces of a fixed size, so that threads can share one large file. */
enum { HASH_BLOCK = 128 << 10, HASH_PIECE = 64 * HASH_BLOCK };

typedef struct {
    const rp_file *file;
    uint64_t offset, hash;
} piece;

static rp_error *hash_piece(void *pieces, size_t worker, size_t index)
{
    (void)worker;
    piece *p = (piece *)pieces + index;
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    RP_AUTO(rp_free_at) char *block = malloc(HASH_BLOCK);
    RP_NEED(block);
    p->hash = XXH3_64bits(p->file->name, strlen(p->file->name));
    rp_error *error = rp_source_open_file(p->file->path, p->offset, &source);
    for (size_t done = 0, got = HASH_BLOCK; !error && got == HASH_BLOCK && done < HASH_PIECE;
         done += got) {
        error = rp_source_fill(source, block, HASH_BLOCK, &got);
        p->hash = XXH3_64bits_withSeed(block, got, p->hash);
    }
    /* A file that we may not read counts by its name; its reader reports it. */
    return rp_error_wrap(rp_error_forgive(error), "%s", p->file->path);
}

static void spell(uint64_t high, uint64_t low, rp_fingerprint *fingerprint)
{
    snprintf(fingerprint->hex, sizeof fingerprint->hex, "%016" PRIx64 "%016" PRIx64, high, low);
}

rp_error *rp_files_fingerprint(const rp_files *files, size_t threads, rp_fingerprint *fingerprint)
{
    RP_AUTO(rp_vec_deinit) RP_VEC(piece) pieces = {0};
    RP_EACH (file, files)
        for (uint64_t offset = 0; offset <= file->size; offset += HASH_PIECE)
            RP_NEED(rp_vec_push(&pieces, (piece){file, offset, 0}));
    RP_TRY(rp_parallel(threads, pieces.count, hash_piece, pieces.at));
    uint64_t state[3] = {0};
    RP_EACH (p, &pieces) {
        state[2] = p->hash;
        XXH128_hash_t mixed = XXH3_128bits(state, sizeof state);
        state[0] = mixed.high64;
        state[1] = mixed.low64;
    }
    spell(state[0], state[1], fingerprint);
    return NULL;
}

void rp_bytes_fingerprint(rp_str bytes, rp_fingerprint *fingerprint)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.at, bytes.size);
    spell(hash.high64, hash.low64, fingerprint);
}
