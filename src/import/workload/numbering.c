/*
 * The third step of merging: the dispatch table. Users compare its ids and times with what their
 * own release of rocprof-compute printed, so each layout keeps the rules of its time.
 */
#include "import/workload/merge.h"

typedef struct {
    double duration_ns;
    uint64_t lines;
} timing;

/* As if each pass's duration stood once for every one of its lines. */
static double median_of_lines(timing *timings, size_t count)
{
    uint64_t total = 0, seen = 0;
    for (size_t i = 0; i < count; i++) {
        timing t = timings[i];
        size_t j = i;
        for (; j && timings[j - 1].duration_ns > t.duration_ns; j--)
            timings[j] = timings[j - 1];
        timings[j] = t;
        total += t.lines;
    }
    double low = NAN;
    for (size_t i = 0; i < count; i++) {
        seen += timings[i].lines;
        if (isnan(low) && seen > (total - 1) / 2)
            low = timings[i].duration_ns;
        if (seen > total / 2)
            return (low + timings[i].duration_ns) / 2;
    }
    return NAN;
}

static double merged_duration(const rp_merger *m, size_t launch, timing *timings)
{
    const uint32_t *entries = rp_group_items(&m->pairing.entries_of_launch, launch);
    rp_layout layout = m->workload->layout;
    bool by_lines = layout == RP_LAYOUT_LONG_JOINED || m->workload->from_3_3;
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < rp_group_size(&m->pairing.entries_of_launch, launch); i++) {
        const rp_pass_launch *s = rp_entry_launch(m, entries[i]);
        if (isnan(rp_merge_duration(m, s)))
            continue;
        if (!by_lines && layout != RP_LAYOUT_PER_PASS)
            return s->duration_ns;
        timings[count++] = (timing){s->duration_ns, s->lines};
        sum += s->duration_ns;
    }
    return by_lines ? median_of_lines(timings, count) : count ? sum / (double)count : NAN;
}

static const rp_entry *first_entry(const rp_merger *m, size_t row)
{
    return &m->pairing.entries[rp_first_entry(&m->pairing, m->launch_of_row[row])];
}

typedef struct {
    uint32_t rank, process;
    int64_t id;
} position;

static int by_position(const void *a, const void *b, void *positions)
{
    uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
    const position *x = (const position *)positions + i, *y = (const position *)positions + j;
    if (x->rank != y->rank)
        return RP_ORDER(x->rank, y->rank);
    if (x->process != y->process)
        return RP_ORDER(x->process, y->process);
    return x->id != y->id ? RP_ORDER(x->id, y->id) : RP_ORDER(i, j);
}

/* Launches are in the first pass's order. One that it lacks goes where its own pass puts it. */
static rp_error *order_launches(rp_merger *m)
{
    rp_pairing *p = &m->pairing;
    RP_NEED(m->launch_of_row = rp_arena_new(&p->arena, p->launch_count, sizeof(uint32_t)));
    for (uint32_t i = 0; i < p->launch_count; i++)
        m->launch_of_row[i] = i;
    if (p->launch_count == m->capture->counters.passes.at[0].launch_count)
        return NULL;
    RP_AUTO(rp_free_at) position *positions = rp_array_new(p->launch_count, sizeof *positions);
    RP_NEED(positions);
    position here = {0};
    for (size_t entry = 0; entry < p->count; entry++) {
        const rp_entry *e = &p->entries[entry];
        const rp_site *site = rp_entry_site(p, entry);
        if (!entry || e->pass != e[-1].pass || site->rank != here.rank)
            here = (position){.rank = site->rank};
        else if (rp_layout_is_long(m->workload->layout))
            here.process +=
                e->part != e[-1].part || site->process != rp_entry_site(p, entry - 1)->process;
        here.id = e->id;
        if (rp_first_entry(p, p->launch[entry]) == entry)
            positions[p->launch[entry]] = here;
    }
    rp_sort(m->launch_of_row, p->launch_count, sizeof(uint32_t), by_position, positions);
    return NULL;
}

/* A wide file's ids stand. A launch from another pass gets a new one if its own is taken. */
static rp_error *keep_ids(const rp_merger *m, rp_launch *launches)
{
    RP_AUTO(rp_intern_deinit) rp_intern taken = {0};
    size_t count = m->pairing.launch_count;
    int64_t highest = 0;
    for (size_t row = 0; row < count; row++) {
        launches[row].id = first_entry(m, row)->id;
        highest = launches[row].id > highest ? launches[row].id : highest;
    }
    for (size_t turn = 0; m->capture->counters.unmatched && turn < 2 * count; turn++) {
        size_t row = turn % count;
        bool from_first_pass = first_entry(m, row)->pass == 0;
        if (from_first_pass != (turn < count))
            continue;
        uint32_t known = rp_intern_count(&taken);
        uint32_t number = rp_intern_add(&taken, &launches[row].id, sizeof(int64_t));
        RP_NEED(number != RP_NONE);
        if (number < known && !from_first_pass && highest < INT64_MAX)
            launches[row].id = ++highest;
    }
    return NULL;
}

/* Up to 3.9 ids count from 0. Later files count from 1 themselves, and so does the SDK. */
static int64_t first_id(const rp_merger *m)
{
    rp_layout layout = m->workload->layout;
    if (layout == RP_LAYOUT_ROCPD || !rp_layout_is_long(layout) ||
        (layout == RP_LAYOUT_LONG_JOINED && !m->parts[m->pairing.entries->part].has_guid))
        return 0;
    for (size_t entry = 0; entry < m->pairing.count; entry++)
        if (m->pairing.entries[entry].id == 0)
            return 0;
    return 1;
}

static rp_error *give_ids(const rp_merger *m, rp_launch *launches)
{
    bool one_rank = m->parts[0].unit->rank == m->parts[m->part_count - 1].unit->rank;
    if (!rp_layout_is_long(m->workload->layout) && one_rank)
        return keep_ids(m, launches);
    int64_t id = first_id(m);
    for (size_t row = 0; row < m->pairing.launch_count; row++)
        launches[row].id = id++;
    return NULL;
}

/* The long layouts print a GPU's place among those used, not its id. */
static rp_error *list_gpus(const rp_merger *m, rp_intern *gpus)
{
    for (size_t i = 0; rp_layout_is_long(m->workload->layout) && i < m->part_count; i++)
        for (size_t site = 0; site < rp_intern_count(&m->parts[i].sites); site++) {
            int64_t gpu = ((const rp_part_site *)rp_intern_key(&m->parts[i].sites, site))->gpu;
            RP_NEED(gpu == RP_UNKNOWN || rp_intern_add(gpus, &gpu, sizeof gpu) != RP_NONE);
        }
    return NULL;
}

/* Process ids change with every pass, so a merged dispatch has none. */
static uint32_t place_of(rp_capture *t, const rp_intern *gpus, int64_t gpu)
{
    int64_t below = 0;
    for (size_t i = 0; i < rp_intern_count(gpus); i++)
        below += *(const int64_t *)rp_intern_key(gpus, i) < gpu;
    return rp_capture_stream(t, 0, RP_UNKNOWN,
                             rp_intern_count(gpus) && gpu != RP_UNKNOWN ? below : gpu, RP_UNKNOWN);
}

static rp_error *note_operators(const rp_merger *m, size_t row)
{
    const rp_pairing *p = &m->pairing;
    rp_operator_paths *marked = &m->capture->marked;
    const uint32_t *entries = rp_group_items(&p->entries_of_launch, m->launch_of_row[row]);
    for (size_t i = 0; i < rp_group_size(&p->entries_of_launch, m->launch_of_row[row]); i++) {
        const rp_part *part = &m->parts[p->entries[entries[i]].part];
        uint32_t path = part->operator_of ? part->operator_of[p->entries[entries[i]].row] : 0;
        if (!path)
            continue;
        RP_NEED(marked->of_dispatch ||
                (marked->of_dispatch = rp_array_new(p->launch_count, sizeof(uint32_t))));
        path = rp_intern_add_text(&marked->paths, rp_intern_text(&part->operators, path - 1));
        RP_NEED(path != RP_NONE);
        marked->of_dispatch[row] = path + 1;
        break;
    }
    return NULL;
}

/* A dispatch starts as in its first pass, and takes the time that all passes give it. */
static rp_error *add_dispatches(rp_merger *m, rp_launch *launches)
{
    RP_AUTO(rp_intern_deinit) rp_intern gpus = {0};
    rp_pairing *p = &m->pairing;
    rp_capture *t = m->capture;
    timing *timings = rp_arena_new(&p->arena, t->counters.passes.count, sizeof *timings);
    size_t untimed = 0;
    RP_NEED(timings);
    RP_TRY(list_gpus(m, &gpus));
    for (uint32_t row = 0; row < p->launch_count; row++) {
        uint32_t entry = rp_first_entry(p, m->launch_of_row[row]);
        const rp_site *site = rp_entry_site(p, entry);
        const rp_pass_launch *s = rp_entry_launch(m, entry);
        double duration_ns = merged_duration(m, m->launch_of_row[row], timings);
        launches[row] = (rp_launch){launches[row].id, duration_ns, row, site->rank};
        untimed += !(duration_ns > 0) && s->duration_ns <= 0;
        rp_capture_add_lasting(t, RP_DISPATCHES,
                               (rp_new_span){s->start_ns, .number = launches[row].id,
                                             .what = site->shape,
                                             .place = place_of(t, &gpus, site->gpu)},
                               duration_ns < 0 ? RP_UNKNOWN : rp_rounded(duration_ns));
        RP_TRY(note_operators(m, row));
    }
    RP_NEED(!t->failed);
    rp_warn_of_zero_durations(p, untimed);
    return NULL;
}

rp_error *rp_merge_number(rp_merger *m)
{
    rp_counters *counters = &m->capture->counters;
    RP_NEED(counters->launches =
                rp_arena_new(&counters->arena, m->pairing.launch_count, sizeof(rp_launch)));
    RP_TRY(order_launches(m));
    RP_TRY(give_ids(m, counters->launches));
    return add_dispatches(m, counters->launches);
}
