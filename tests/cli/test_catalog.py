"""Every chip's catalog against an independent evaluation of upstream's formulas, on random counts."""

import random

from oracle import DENOMINATORS, Oracle
from support import SHARED, Case, close, needs_shared, read_tsv
from workloads import launch, machine, write_workload

FACTS = SHARED / "spec" / "metric-facts"
CHIPS = ("gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950")
LEVELS = {
    "SQ_LEVEL_WAVES": [],
    "SQ_IFETCH_LEVEL": ["SQ_IFETCH"],
    "SQ_INST_LEVEL_LDS": ["SQ_INSTS_LDS"],
    "SQ_INST_LEVEL_SMEM": ["SQ_INSTS_SMEM"],
    "SQ_INST_LEVEL_VMEM": ["SQ_INSTS_VMEM"],
    "SQC_DCACHE_INFLIGHT_LEVEL": ["SQC_DCACHE_REQ"],
    "SQC_ICACHE_INFLIGHT_LEVEL": ["SQC_ICACHE_REQ"],
}
CHANNELS = 32


def random_tables(chip, zeros):
    """Seven dispatches. A share of the counts is 0, so that every guard is taken."""
    generator = random.Random(chip)
    names = {
        row["counter"].replace("::_1", str(channel))
        for row in read_tsv(FACTS / "counters.tsv")
        for channel in range(CHANNELS)
        if row["chip"] == chip and "ACCUM" not in row["counter"]
    } | {"SQ_WAVES", "TCP_TCP_LATENCY_sum"}

    def table(counters):
        def count(name):
            dead = generator.random() < zeros and not name.startswith("GRBM")
            return 0 if dead else generator.randrange(1, 10**7)

        return [launch(i, ns=900 + 731 * i, **{n: count(n) for n in counters}) for i in range(7)]

    levels = {name: table(["SQ_ACCUM_PREV_HIRES", *more]) for name, more in LEVELS.items()}
    main = table(sorted(names))
    if zeros:
        main[0].update(TA_TOTAL_WAVEFRONTS_sum=5, TCP_TOTAL_ACCESSES_sum=0)
    return {"pmc_perf": main, **levels}


def upstream_cells(chip):
    for cell in read_tsv(FACTS / f"{chip.replace('gfx941', 'gfx940')}.tsv"):
        for channel in ("0", "29") if "::_1" in cell["id"] else ("",):
            yield {key: text.replace("::_1", channel) for key, text in cell.items()}


@needs_shared
class Catalog(Case):
    def workload(self, chip, zeros):
        facts, tables = machine(chip, total_l2_chan=CHANNELS), random_tables(chip, zeros)
        return write_workload(self.folder / f"{chip}-{zeros}", facts, **tables), tables, facts

    def check(self, chip, unit, average, zeros):
        folder, tables, facts = self.workload(chip, zeros)
        report = self.analyze(folder, "--no-errata", "-n", unit, "--average", average)
        oracle = Oracle(tables, facts, unit, average == "pooled")
        numbers = 0
        for cell in upstream_cells(chip):
            got = report[cell["id"]][cell["column"]]
            self.assertEqual(report[cell["id"]]["metric"], cell["metric"])
            if cell["formula"].startswith('"'):
                self.assertEqual(got, cell["formula"].strip('"'))
                continue
            wanted = oracle.cell(cell["formula"], cell["coll_level"] or "pmc_perf")
            self.assertTrue(close(got, wanted), f"{cell['id']} {cell['column']}: {got}, {wanted}")
            numbers += got is not None
        self.assertGreater(numbers, 600)

    def test_means_follow_upstreams_formulas(self):
        for chip in CHIPS:
            with self.subTest(chip):
                self.check(chip, "per_wave", "mean", 0)
                self.check(chip, "per_kernel", "mean", 0.3)

    def test_pooled_averages_divide_sums(self):
        for chip, unit in zip(CHIPS, [*DENOMINATORS, *DENOMINATORS]):
            with self.subTest(chip):
                self.check(chip, unit, "pooled", 0)
                self.check(chip, "per_wave", "pooled", 0.3)

    def test_errata_change_the_known_faults_and_nothing_else(self):
        faults = read_tsv(SHARED / "expected/metrics/known-upstream-faults.tsv")
        for chip in CHIPS:
            folder = self.workload(chip, 0.3)[0]
            ours = self.analyze(folder, "--average", "mean").rows
            theirs = self.analyze(folder, "--average", "mean", "--no-errata").rows
            changed = {
                (id, key)
                for id, row in ours.items()
                for key, value in row.items()
                if value != theirs[id][key]
                and key not in ("note", "unit")
                and not id.startswith(("4.", "roofline."))  # test_roofline.py has these.
            }
            known = {(f["id"], f["column"]) for f in faults if f["arch"] in ("*", chip)}
            with self.subTest(chip):
                self.assertEqual({c for c in changed if not {c, (c[0], "*")} & known}, set())
                self.assertEqual({id for id, _ in changed}, {id for id, _ in known})
