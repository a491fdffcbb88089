/*
 * What each instruction, source line and kernel cost. The cost is latency in a thread trace, and
 * else the count of samples. A missing number is NaN.
 */
#ifndef RP_LEDGER_H
#define RP_LEDGER_H

#include "analysis/code/isa.h"
#include "analysis/options.h"
#include "base/group.h"
#include "capture/timeline.h"
#include "report/report.h"

typedef struct {
    double cost, hits, stall, idle, waiting, exposed, lost;
    double caused; /* The cost of waits that is charged to it. */
    double states[RP_SAMPLE_STATES];
} rp_account;

void rp_account_add(rp_account *sum, const rp_account *more);

/* The reason of most stalled samples; RP_STALL_REASONS if none is told. */
rp_sample_state rp_main_reason(const rp_account *account);
double rp_stalled(const rp_account *account);

typedef struct {
    rp_account account;
    uint32_t kernel, line; /* The line may be RP_NONE. */
    uint32_t depth;        /* Of loops around it. */
    rp_isa_class is;
} rp_entry;

typedef struct {
    rp_account account;
    const char *path, *place; /* The second is short: "kernel.cpp:12". */
    int64_t number;           /* 0 if it is not known. */
    const char *text;         /* NULL without the file. */
} rp_line;

typedef struct {
    rp_account account;
    uint32_t rank; /* What -k takes. */
    bool is_chosen;
    double time_ns, ceiling_pct; /* From the capture's dispatches and counters. */
    const char *ceiling;
} rp_code_kernel_total;

typedef struct {
    rp_account account;
    uint32_t head, branch; /* Where an iteration starts, and the last jump back to there. */
    uint32_t size, depth;
} rp_loop;

typedef struct rp_ledger {
    const rp_timeline *timeline;
    const rp_code *code;
    const rp_options *options;
    rp_report *report;
    bool is_sampled, has_reasons;

    size_t count;      /* Of instructions. */
    rp_entry *entries; /* By instruction, and then one for unresolved samples. */
    rp_account all;
    double whole_cost;      /* Of the chosen kernels and the others. */
    double lanes, resident; /* Means over the samples. */
    rp_u32s ranked;         /* The instructions that cost anything, the costliest first. */
    rp_u32s listed;         /* Those of the chosen kernels, in the order of the program. */
    RP_VEC(rp_line) lines;
    rp_intern names, labels; /* Of the kernels. */
    rp_code_kernel_total *kernels;
    size_t busy_kernels; /* That cost anything. */

    RP_VEC(rp_loop) loops;
    RP_VEC(rp_dependency) dependencies; /* Sorted. */
    rp_groups causes;                   /* Those, by wait. */
    bool derives_waits;
    double span_cycles, span_ns; /* Of a thread trace. */
    rp_arena arena;
} rp_ledger;

/*
 * The first four members are set, and the rest zeroed. With `only`, those kernels are chosen in
 * place of what the options' filter says. Deinit after a failure too.
 */
rp_error *rp_ledger_fill(rp_ledger *ledger, const rp_intern *only);
void rp_ledger_deinit(rp_ledger *ledger);

/* The steps of filling, each in the file of its name. */
rp_error *rp_ledger_tally(rp_ledger *ledger, const rp_intern *only);
rp_error *rp_ledger_find_lines(rp_ledger *ledger);

/* Which instruction can follow which. */
typedef struct {
    rp_u32s from, to;            /* By edge. */
    rp_groups leaving, entering; /* Edges, by instruction. */
} rp_flow;

/* flow.c: as the waves went, or else as the listing's branches say; with neither it is empty. */
rp_error *rp_flow_init(rp_flow *flow, const rp_ledger *ledger);
void rp_flow_deinit(rp_flow *flow);

rp_error *rp_ledger_find_loops(rp_ledger *ledger, const rp_flow *flow);
rp_error *rp_ledger_blame(rp_ledger *ledger, const rp_flow *flow);

/* blame.c: of what a wait is for, the last to be issued; RP_NONE if nothing is known. */
uint32_t rp_last_cause(const rp_ledger *ledger, uint32_t wait);

static inline const char *rp_ledger_text(const rp_ledger *ledger, uint32_t row)
{
    return row < ledger->count ? rp_code_text(ledger->code, ledger->code->instructions.at[row].text)
                               : NULL;
}

static inline const rp_line *rp_ledger_line(const rp_ledger *ledger, uint32_t row)
{
    uint32_t line = row < ledger->count ? ledger->entries[row].line : RP_NONE;
    return line == RP_NONE ? NULL : &ledger->lines.at[line];
}

static inline double rp_ledger_pct(const rp_ledger *ledger, double cost)
{
    return 100 * cost / ledger->all.cost;
}

#endif
