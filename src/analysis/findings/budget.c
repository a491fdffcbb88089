#include "analysis/findings/budget.h"

static rp_occupancy occupancy_of(const rp_limits *limits, rp_demand demand)
{
    rp_occupancy occupancy = {0};
    rp_occupancy_of(limits, demand, &occupancy);
    return occupancy;
}

/* Lowers `*amount`, a part of `demand`, as little as gives `blocks`. 0 must give that many. */
static void lower(const rp_limits *limits, rp_demand *demand, int64_t *amount, int64_t blocks)
{
    int64_t fits = 0, too_much = *amount + 1;
    while (too_much - fits > 1) {
        *amount = fits + (too_much - fits) / 2;
        *(occupancy_of(limits, *demand).blocks >= blocks ? &fits : &too_much) = *amount;
    }
    *amount = fits;
}

static rp_budget resize(const rp_limits *limits, rp_demand demand, rp_occupancy now)
{
    enum { LARGEST_ADVISED = 256 };
    rp_budget best = {NAN, NAN, NAN, NAN};
    for (demand.threads = limits->wave; demand.threads <= LARGEST_ADVISED; demand.threads *= 2) {
        double percent = occupancy_of(limits, demand).percent;
        if (percent > fmax(now.percent, best.percent))
            best = (rp_budget){percent, NAN, NAN, (double)demand.threads};
    }
    return best;
}

rp_budget rp_budget_for_more(const rp_limits *limits, rp_demand demand, rp_occupancy now)
{
    int64_t blocks = now.blocks + 1;
    rp_demand next = {.threads = demand.threads, .scalar_registers = demand.scalar_registers};
    rp_budget budget = {NAN, NAN, NAN, NAN};
    if (occupancy_of(limits, next).blocks < blocks)
        return resize(limits, demand, now);
    next.registers = demand.registers;
    next.accum_registers = demand.accum_registers;
    if (occupancy_of(limits, next).blocks < blocks) {
        next.registers += next.accum_registers > 0 ? next.accum_registers : 0;
        next.accum_registers = 0;
        lower(limits, &next, &next.registers, blocks);
        budget.registers = (double)next.registers;
    }
    next.shared_bytes = demand.shared_bytes;
    if (occupancy_of(limits, next).blocks < blocks) {
        lower(limits, &next, &next.shared_bytes, blocks);
        budget.shared_bytes = (double)next.shared_bytes;
    }
    budget.percent = occupancy_of(limits, next).percent;
    return budget;
}
