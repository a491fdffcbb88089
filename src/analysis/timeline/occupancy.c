#include "analysis/timeline/occupancy.h"

#include "base/number.h"
#include "metrics/catalog.h"

#include <fnmatch.h>

static const rp_yaml *find_chip(const rp_yaml *entries, const char *arch)
{
    RP_EACH_MEMBER (entry, entries)
        RP_EACH_MEMBER (pattern, rp_yaml_get(entry, "chips"))
            if (!fnmatch(pattern->text, arch, 0))
                return entry;
    return NULL;
}

static rp_str fact_of(const rp_yaml *chip, const char *name)
{
    const char *text = rp_yaml_text(chip, name);
    text = text ? text : rp_yaml_text(rp_yaml_get(chip, "like"), name);
    return rp_str_of(text ? text : "");
}

static bool is_sane(int64_t value)
{
    return value >= 0 && value <= INT32_MAX;
}

static int64_t limit_of(const rp_yaml *chip, const char *name, int64_t recorded)
{
    int64_t value;
    if (recorded && is_sane(recorded))
        return recorded;
    return rp_parse_i64(fact_of(chip, name), &value) ? value : 0;
}

rp_error *rp_limits_of(const rp_catalog_file *files, const rp_device *device, const char *arch,
                       rp_limits *l)
{
    RP_AUTO(rp_catalog_deinit) rp_catalog catalog = {.files = files ? files : rp_embedded_catalog};
    const rp_yaml *entries = NULL;
    *l = (rp_limits){0};
    RP_TRY(arch ? rp_catalog_parse(&catalog, "occupancy.yaml", &entries) : NULL);
    const char *name = arch ? rp_arena_copy(&catalog.arena, arch, strcspn(arch, ":")) : "";
    RP_NEED(name);
    const rp_yaml *chip = find_chip(entries, name);
    if (!chip)
        return NULL;
    l->wave = limit_of(chip, "wave", 0);
    l->partitions = limit_of(chip, "partitions", 0);
    l->register_granule = limit_of(chip, "register_granule", 0);
    l->shared_granule = limit_of(chip, "shared_granule", 0);
    if (l->wave <= 0 || l->partitions <= 0 || l->register_granule <= 0 || l->shared_granule <= 0)
        return rp_yaml_error(chip, "a chip needs a wave, partitions and both granules");
    l->waves = limit_of(chip, "waves", device->most_warps);
    l->groups = limit_of(chip, "groups", device->most_blocks);
    l->registers = limit_of(chip, "registers", device->registers / (l->wave * l->partitions));
    l->scalar_registers = limit_of(chip, "scalar_registers", 0);
    l->shared_bytes = limit_of(chip, "shared_bytes", device->shared_bytes);
    l->shared_reserved = limit_of(chip, "shared_reserved", 0);
    l->is_amd = rp_starts_with(name, "gfx");
    l->accumulators_shared = rp_str_is(fact_of(chip, "accumulators"), "shared");
    l->accumulators_apart = rp_str_is(fact_of(chip, "accumulators"), "apart");
    return NULL;
}

static int64_t round_up(int64_t value, int64_t granule)
{
    return (value + granule - 1) / granule * granule;
}

/* Each partition holds whole waves. */
static int64_t groups_in(int64_t file, int64_t taken, int64_t partitions, int64_t waves)
{
    return taken ? file / taken * partitions / waves : INT64_MAX;
}

static int64_t groups_by_registers(const rp_limits *l, rp_demand d, int64_t waves)
{
    enum { ACCUMULATOR_ALIGNMENT = 4, USUAL_PARTITIONS = 4 };
    int64_t taken = d.registers;
    if (l->accumulators_shared)
        taken = round_up(taken, ACCUMULATOR_ALIGNMENT) + d.accum_registers;
    if (l->accumulators_apart && d.accum_registers > taken)
        taken = d.accum_registers;
    taken = round_up(taken, l->register_granule);
    /* sm_60 refuses what the rest of its family, with four partitions, has no room for. */
    if (!groups_in(l->registers * l->partitions / USUAL_PARTITIONS, taken, USUAL_PARTITIONS, waves))
        return 0;
    return groups_in(l->registers, taken, l->partitions, waves);
}

bool rp_occupancy_of(const rp_limits *l, rp_demand d, rp_occupancy *occupancy)
{
    enum { SCALAR_GRANULE = 16 };
    static const char *const limiters[] = {"warps", "hw_limit", "registers", "shared_mem",
                                           "scalar_registers"};
    if (!l->waves || !l->groups || !l->shared_bytes || !d.threads || !is_sane(d.threads) ||
        !is_sane(d.registers) || !is_sane(d.shared_bytes) || d.accum_registers > INT32_MAX ||
        (l->accumulators_shared && d.accum_registers < 0))
        return false;
    int64_t waves = round_up(d.threads, l->wave) / l->wave;
    int64_t scalars = l->scalar_registers && is_sane(d.scalar_registers) ? d.scalar_registers : 0;
    int64_t limits[] = {
        l->waves / waves, l->is_amd && waves == 1 ? INT64_MAX : l->groups,
        groups_by_registers(l, d, waves),
        groups_in(l->shared_bytes, round_up(d.shared_bytes + l->shared_reserved, l->shared_granule),
                  1, 1),
        groups_in(l->scalar_registers, round_up(scalars, SCALAR_GRANULE), l->partitions, waves)};
    size_t least = 0;
    for (size_t i = 1; i < RP_COUNT(limits); i++)
        least = limits[i] < limits[least] ? i : least;
    *occupancy = (rp_occupancy){
        limits[least], 100 * (double)(limits[least] * waves) / (double)l->waves, limiters[least]};
    return true;
}
