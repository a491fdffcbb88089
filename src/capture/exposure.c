/*
 * Totals by instruction, and how much of its waiting other waves hid. The waves of one SIMD are
 * merged in the order in which they issue. A running count of the cycles in which none issued then
 * gives each step its exposed cycles by one subtraction. O(steps x log resident waves).
 */
#include "capture/code.h"

#include <stdlib.h>

typedef struct {
    const rp_stream *stream;
    rp_stream_cursor cursor;
    int64_t reached; /* The latest end of a step so far. */
    int64_t dead;    /* The sweep's two counts when the last step issued. */
    double lost;
} runner;

typedef struct {
    int64_t issue;
    runner *runner;
} turn;

typedef struct {
    rp_cycles cycles;
    int64_t waiting, exposed;
    double lost;
} total;

typedef struct {
    total *totals; /* By instruction, and one more for steps that have none. */
    uint32_t instructions;
    turn *heap;
    size_t resident;
    int64_t now, busy_until, dead, cycles;
    double lost;
} sweep;

static inline int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t cycles_before_work(const rp_wave_step *step)
{
    const unsigned idlers = 1 << RP_STEP_IMMEDIATE | 1 << RP_STEP_CONTEXT | 1 << RP_STEP_MESSAGE;
    return idlers >> step->category & 1 ? step->duration : step->stall;
}

static inline int64_t issue_time(const rp_wave_step *step)
{
    return step->time + cycles_before_work(step);
}

/* Wraps where a damaged trace would overflow. */
static inline void add(int64_t *sum, int64_t value)
{
    *sum = (int64_t)(((uint64_t)*sum + (uint64_t)value) & INT64_MAX);
}

static inline void advance(sweep *s, int64_t time)
{
    int64_t dead = time - later(s->now, s->busy_until);
    if (dead > 0) {
        add(&s->dead, dead);
        s->lost += (double)dead / (double)s->resident;
    }
    add(&s->cycles, later(time - s->now, 0));
    s->now = later(s->now, time);
}

static inline void take_step(sweep *s, runner *r)
{
    const rp_wave_step *step = &r->cursor.step;
    total *t =
        &s->totals[step->instruction < s->instructions ? step->instruction : s->instructions];
    int64_t idle = later(step->time - r->reached, 0), end = step->time + step->duration;
    int64_t waiting = later(issue_time(step) - r->reached, 0), exposed = s->dead - r->dead;
    t->cycles.hits++;
    add(&t->cycles.latency, step->duration);
    add(&t->cycles.stall, step->stall);
    add(&t->cycles.idle, idle);
    add(&t->waiting, waiting);
    add(&t->exposed, exposed < waiting ? exposed : waiting);
    t->lost += s->lost - r->lost;
    r->dead = s->dead;
    r->lost = s->lost;
    r->reached = later(r->reached, end);
    s->busy_until = later(s->busy_until, end);
}

static inline void replace_first(sweep *s, turn next)
{
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < s->resident; at = child) {
        child += child + 1 < s->resident && s->heap[child + 1].issue < s->heap[child].issue;
        if (next.issue <= s->heap[child].issue)
            break;
        s->heap[at] = s->heap[child];
    }
    s->heap[at] = next;
}

static void run_until(sweep *s, int64_t time)
{
    while (s->resident && s->heap->issue <= time) {
        runner *r = s->heap->runner;
        advance(s, s->heap->issue);
        take_step(s, r);
        if (rp_stream_next(r->stream, &r->cursor)) {
            replace_first(s, (turn){issue_time(&r->cursor.step), r});
            continue;
        }
        if (s->resident == 1)
            advance(s, s->busy_until);
        s->resident--;
        replace_first(s, s->heap[s->resident]);
    }
}

static void admit(sweep *s, runner *r, const rp_wave *wave)
{
    *r = (runner){.stream = &wave->stream};
    if (!rp_stream_next(r->stream, &r->cursor))
        return;
    r->reached = wave->start == RP_UNKNOWN ? r->cursor.step.time : wave->start;
    run_until(s, r->reached);
    if (s->resident)
        advance(s, r->reached);
    s->now = later(s->now, r->reached);
    r->dead = s->dead;
    r->lost = s->lost;
    turn next = {issue_time(&r->cursor.step), r};
    size_t at = s->resident++;
    for (; at && next.issue < s->heap[(at - 1) / 2].issue; at = (at - 1) / 2)
        s->heap[at] = s->heap[(at - 1) / 2];
    s->heap[at] = next;
}

static int compare_simds(const rp_seat *a, const rp_seat *b)
{
    return a->se != b->se   ? RP_ORDER(a->se, b->se)
           : a->cu != b->cu ? RP_ORDER(a->cu, b->cu)
                            : RP_ORDER(a->simd, b->simd);
}

static int compare_waves(const void *a, const void *b, void *unused)
{
    (void)unused;
    const rp_wave *left = a, *right = b;
    int order = compare_simds(&left->seat, &right->seat);
    return order                         ? order
           : left->start != right->start ? RP_ORDER(left->start, right->start)
                                         : RP_ORDER(left->seat.slot, right->seat.slot);
}

rp_error *rp_code_total_streams(rp_code *code)
{
    RP_AUTO(rp_free_at) total *totals = rp_array_new(code->instructions.count + 1, sizeof *totals);
    RP_AUTO(rp_free_at) runner *runners = rp_array_new(code->waves.count, sizeof *runners);
    RP_AUTO(rp_free_at) turn *heap = rp_array_new(code->waves.count, sizeof *heap);
    sweep s = {totals, (uint32_t)code->instructions.count, .heap = heap};
    RP_NEED(totals && runners && heap);
    rp_sort(code->waves.at, code->waves.count, sizeof(rp_wave), compare_waves, NULL);
    for (size_t i = 0; i < code->waves.count; i++) {
        const rp_wave *wave = &code->waves.at[i];
        admit(&s, &runners[i], wave);
        if (i + 1 == code->waves.count || compare_simds(&wave->seat, &wave[1].seat)) {
            run_until(&s, INT64_MAX);
            s.now = s.busy_until = 0;
        }
    }
    code->simd_cycles = s.cycles;
    code->dead_cycles = s.dead;
    RP_EACH (row, &code->instructions) {
        const total *t = &totals[row - code->instructions.at];
        if (row->cycles.hits == RP_UNKNOWN)
            row->cycles = t->cycles;
        row->waiting = t->waiting;
        row->exposed = t->exposed;
        row->lost = t->lost;
    }
    return NULL;
}
