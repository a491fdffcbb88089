/*
 * A GPU's ceilings are kept under a name that changes with all that they depend on. A lock for each
 * GPU keeps two benchmarks apart. Without a folder for the cache, each run measures.
 */
#include "profile/ceilings/ceilings.h"

#include "io/files.h"
#include "io/process.h"
#include "io/sink.h"
#include "profile/embedded.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>

enum { LARGEST = 1 << 20, EXPLAINED = 70 };

/* Leaves `*path` NULL if there is no folder. The lock lasts as long as the process. */
static rp_error *lock_entry(const rp_ceilings_request *r, const rp_hip *hip, rp_arena *arena,
                            const char **path)
{
    static const char *const facts[] = {
        "gpu_arch", "cu_per_gpu", "compute_partition", "memory_partition", "max_sclk",
        "max_mclk", "vbios",      "rocm_version",      "hostname"};
    RP_AUTO(rp_buf_deinit) rp_buf key = {0};
    const char *chosen = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    unsigned long long uuid[2] = {0};
    RP_HIP(hip, DeviceGetUuid, uuid, r->device);
    rp_buf_put(&key, rp_embedded_text("ceilings.hip"));
    for (size_t i = 0; i < RP_COUNT(facts); i++)
        rp_buf_printf(&key, "\n%s", rp_facts_text(r->system, facts[i]));
    bool is_chosen = chosen && *chosen == '/';
    if (!is_chosen && !home)
        return NULL;
    const char *folder = rp_arena_printf(arena, "%s%s/ridgepoint/ceilings-" RP_VERSION,
                                         is_chosen ? chosen : home, is_chosen ? "" : "/.cache");
    const char *lock =
        folder ? rp_arena_printf(arena, "%s/%016llx%016llx", folder, uuid[0], uuid[1]) : NULL;
    RP_NEED(lock && !key.failed);
    rp_error_free(rp_folder_create(folder)); /* A home that is full only costs the cache. */
    int descriptor = open(lock, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return NULL;
    flock(descriptor, LOCK_EX);
    RP_NEED(*path = rp_arena_printf(arena, "%s-%08x.csv", lock, rp_hash(key.at, key.size)));
    return NULL;
}

/* An entry is roofline.csv without the device's number, which differs from job to job. */
static const char *row_of(rp_buf *entry)
{
    const char *text = rp_buf_text(entry), *end = strchr(text, '\n');
    return rp_starts_with(text, "device,") && end && end[1] == ',' && rp_ends_with(text, "\n")
               ? end + 1
               : NULL;
}

static rp_error *find_or_measure(const rp_ceilings_request *r)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_buf_deinit) rp_buf entry = {0};
    RP_AUTO(rp_buf_deinit) rp_buf row = {0};
    RP_AUTO(rp_buf_deinit) rp_buf file = {0};
    const char *cached = NULL;
    rp_hip hip;
    RP_TRY(rp_hip_open(&hip, r->device));
    RP_TRY(lock_entry(r, &hip, &arena, &cached));
    RP_TRY(cached && !r->is_fresh ? rp_error_forgive(rp_file_read(cached, LARGEST, &entry)) : NULL);
    bool is_new = !row_of(&entry);
    r->say("", is_new ? "measuring this GPU's ceilings"
                      : "this GPU's ceilings are in the cache; --bench-only measures them again");
    if (is_new) {
        entry.size = 0;
        RP_TRY(rp_ceilings_measure(&hip, r, &entry, &row));
        rp_buf_put(&entry, rp_buf_text(&row));
        RP_NEED(!row.failed && !entry.failed);
    }
    const char *cells = row_of(&entry);
    RP_NEED(cells);
    rp_buf_printf(&file, "%.*s%d%s", (int)(cells - entry.at), entry.at, r->device, cells);
    rp_error_free(cached && is_new ? rp_write_file(cached, &entry) : NULL);
    return rp_write_file(r->path, &file);
}

static int in_child(void *context)
{
    const rp_ceilings_request *r = context;
    sigset_t stops;
    rp_process_stop_signals(&stops);
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL);
    rp_error *error = find_or_measure(r);
    if (error)
        r->say("ceilings: ", error->message);
    return error ? EXPLAINED : 0;
}

rp_error *rp_ceilings_write(const rp_ceilings_request *request)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    rp_ceilings_request copy = *request;
    rp_ending ending;
    RP_TRY(rp_process_fork(in_child, &copy, &ending));
    if (rp_ended_well(ending))
        return NULL;
    const char *how = ending.how == RP_EXITED && ending.code == EXPLAINED
                          ? "failed, as it said above"
                          : rp_ending_text(&arena, ending);
    RP_NEED(how);
    bool was_stopped = ending.how == RP_SIGNALLED &&
                       (ending.code == SIGINT || ending.code == SIGTERM || ending.code == SIGHUP);
    return rp_error_new(was_stopped ? RP_ERROR_CANCELLED : RP_ERROR_INPUT,
                        "the ceilings benchmark %s", how);
}
