#include "import/timeline/owners.h"

#include <stdlib.h>

void rp_processes_deinit(rp_processes *p)
{
    free(p->pids.at);
    rp_lookup_deinit(&p->scopes);
}

int64_t rp_processes_enter(rp_processes *p, rp_capture *capture, int64_t pid)
{
    int64_t scope = rp_lookup_number(&p->scopes, 1, pid, (int64_t)p->pids.count);
    if (scope == (int64_t)p->pids.count) {
        capture->failed |= !rp_vec_push(&p->pids, pid);
        rp_lookup_set(&p->scopes, capture, 1, pid, &scope, sizeof scope);
    } else {
        p->is_shuffled |= scope != p->scope;
    }
    return p->scope = scope;
}

typedef struct {
    int64_t correlation, scope, start_ns;
} call;

typedef struct {
    const rp_processes *processes;
    rp_capture *capture;
    RP_VEC(call) calls; /* By correlation id and then scope. */
    rp_lookup votes;    /* (device, scope) to the work that this process could have launched. */
    rp_lookup owners;   /* (0, device) to a scope, and (1, scope) to a device. */
} election;

static void election_deinit(election *e)
{
    free(e->calls.at);
    rp_lookup_deinit(&e->votes);
    rp_lookup_deinit(&e->owners);
}

static int compare_calls(const void *a, const void *b, void *unused)
{
    const call *left = a, *right = b;
    (void)unused;
    return left->correlation != right->correlation ? RP_ORDER(left->correlation, right->correlation)
                                                   : RP_ORDER(left->scope, right->scope);
}

/* The place of the first call that is not before this id and scope. */
static size_t find_call(const election *e, int64_t correlation, int64_t scope)
{
    size_t low = 0, high = e->calls.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_calls(&e->calls.at[middle], &(call){correlation, scope, 0}, NULL) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_id(const election *e, size_t place, const rp_span *work)
{
    return place < e->calls.count && e->calls.at[place].correlation == work->correlation;
}

static bool could_launch(const election *e, int64_t scope, const rp_span *work)
{
    size_t place = find_call(e, work->correlation, scope);
    return has_id(e, place, work) && e->calls.at[place].scope == scope;
}

static void count_votes(election *e, const rp_span *work)
{
    enum { MOST_PROCESSES = 4096 };
    int64_t device = rp_span_place(e->capture, work)->device;
    size_t first = find_call(e, work->correlation, 0);
    for (size_t i = first; has_id(e, i, work) && i < first + MOST_PROCESSES; i++) {
        const call *c = &e->calls.at[i];
        if (c->start_ns > work->start_ns)
            continue;
        int64_t *votes = (int64_t *)rp_lookup_get(&e->votes, device, c->scope);
        if (votes)
            ++*votes;
        else
            rp_lookup_set(&e->votes, e->capture, device, c->scope, &(int64_t){1}, sizeof *votes);
    }
}

/* Ranks that run in step fit each other's kernels equally well; each then takes a GPU in turn. */
static int64_t owner_of_device(election *e, int64_t device)
{
    int64_t best = rp_lookup_number(&e->owners, 0, device, RP_UNKNOWN), most = -1;
    if (best != RP_UNKNOWN)
        return best;
    for (int64_t scope = 0; scope < (int64_t)e->processes->pids.count; scope++) {
        int64_t merit = 2 * rp_lookup_number(&e->votes, device, scope, 0) +
                        !rp_lookup_get(&e->owners, 1, scope);
        if (merit > most)
            best = scope;
        most = merit > most ? merit : most;
    }
    rp_lookup_set(&e->owners, e->capture, 0, device, &best, sizeof best);
    rp_lookup_set(&e->owners, e->capture, 1, best, &device, sizeof device);
    return best;
}

/* A GPU may be shared, so work whose id the GPU's owner lacks goes to the one process that has it.
 */
static int64_t owner_by_ids(election *e, const rp_span *work)
{
    int64_t scope = owner_of_device(e, rp_span_place(e->capture, work)->device);
    size_t first = find_call(e, work->correlation, 0);
    bool is_unique = has_id(e, first, work) && !has_id(e, first + 1, work);
    return is_unique && !rp_lookup_get(&e->owners, 1, e->calls.at[first].scope)
               ? e->calls.at[first].scope
               : scope;
}

/* A kernel may stand before its call, and so before all other records of its process. */
static int64_t owner_by_position(const election *e, const rp_span *work)
{
    int64_t scope = rp_span_place(e->capture, work)->scope;
    return !could_launch(e, scope, work) && could_launch(e, scope + 1, work) &&
                   !rp_lookup_get(&e->votes, rp_span_place(e->capture, work)->device, scope)
               ? scope + 1
               : scope;
}

/* Whether whole traces follow one another, so that each process with calls has GPU work beside
 * them. */
static rp_error *check_concatenated(const election *e, bool *is_concatenated)
{
    const rp_capture *t = e->capture;
    RP_AUTO(rp_free_at) bool *has_work = rp_array_new(e->processes->pids.count, sizeof *has_work);
    RP_NEED(has_work);
    for (size_t track = RP_DISPATCHES; track <= RP_COPIES; track++)
        RP_EACH (work, &t->tracks[track])
            has_work[rp_span_place(t, work)->scope] = true;
    *is_concatenated = !e->processes->is_shuffled;
    RP_EACH (c, &e->calls)
        *is_concatenated &= has_work[c->scope];
    return NULL;
}

static const rp_track on_gpu[] = {RP_DISPATCHES, RP_COPIES, RP_GPU_RANGES, RP_TORCH_SYNCS};

static void give(const rp_processes *p, rp_capture *t, rp_span *work, int64_t scope)
{
    const rp_location *place = rp_span_place(t, work);
    work->place = rp_capture_stream(t, scope, scope < 0 ? RP_UNKNOWN : p->pids.at[scope],
                                    place->device, place->stream);
}

static rp_error *hold_election(election *e)
{
    rp_capture *t = e->capture;
    bool is_concatenated;
    RP_EACH (c, &t->tracks[RP_CALLS])
        if (c->correlation > 0)
            RP_NEED(rp_vec_push(&e->calls,
                                (call){c->correlation, rp_span_place(t, c)->scope, c->start_ns}));
    rp_sort(e->calls.at, e->calls.count, sizeof *e->calls.at, compare_calls, NULL);
    RP_TRY(check_concatenated(e, &is_concatenated));
    for (size_t track = RP_DISPATCHES; track <= RP_COPIES; track++)
        RP_EACH (work, &t->tracks[track])
            count_votes(e, work);
    for (size_t i = 0; i < RP_COUNT(on_gpu); i++)
        RP_EACH (work, &t->tracks[on_gpu[i]]) {
            give(e->processes, t, work,
                 !e->calls.count   ? RP_UNKNOWN
                 : is_concatenated ? owner_by_position(e, work)
                                   : owner_by_ids(e, work));
            RP_NEED(!t->failed);
        }
    return NULL;
}

rp_error *rp_assign_owners(const rp_processes *p, rp_capture *capture)
{
    const rp_spans *calls = &capture->tracks[RP_CALLS];
    int64_t scope = calls->count ? rp_span_place(capture, calls->at)->scope : RP_UNKNOWN;
    RP_EACH (c, calls)
        if (rp_span_place(capture, c)->scope != scope) {
            RP_AUTO(election_deinit) election e = {.processes = p, .capture = capture};
            return hold_election(&e);
        }
    RP_AUTO(rp_free_at) uint32_t *owned = rp_indexes_new(rp_intern_count(&capture->places));
    RP_NEED(owned);
    for (size_t i = 0; i < RP_COUNT(on_gpu); i++)
        RP_EACH (work, &capture->tracks[on_gpu[i]]) {
            uint32_t *place = &owned[work->place];
            if (*place == RP_NONE)
                give(p, capture, work, scope);
            work->place = *place = *place == RP_NONE ? work->place : *place;
        }
    RP_NEED(!capture->failed);
    return NULL;
}
