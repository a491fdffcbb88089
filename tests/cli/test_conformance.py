"""Every cell that rocprof-compute 3.3 computes for the shared corpus."""

from later import LATER_METRICS
from support import CORPUS, SHARED, UPSTREAM, Case, close, needs_shared, read_tsv

EXPECTED = SHARED / "expected" / "metrics"


@needs_shared
class Conformance(Case):
    def check_case(self, case):
        report = self.analyze(
            SHARED / "corpus" / case["workload"], *UPSTREAM, *case["args"].split()
        )
        cells = read_tsv(EXPECTED / f"{case['case']}.tsv")
        wrong = [
            (cell, report.rows.get(cell["id"]))
            for cell in cells
            if cell["id"] not in report.rows
            or report[cell["id"]]["metric"] != cell["metric"]
            or not close(report[cell["id"]][cell["column"]], float(cell["value"] or "nan"))
        ]
        self.assertEqual(wrong[:3], [], f"{len(wrong)} of {len(cells)} cells differ")
        later = ("0.2.", "1.1.", "4.")  # Panel 4 came after 3.3.
        ours = {i for i in report.rows if i[0].isdigit() and not i.startswith(later)}
        ours -= {i for i, row in report.rows.items() if row.get("key") in LATER_METRICS}
        self.assertEqual(ours, {cell["id"] for cell in cells})
        return len(cells)

    def test_every_cell_of_every_case(self):
        cases = read_tsv(EXPECTED / "cases.tsv")
        cells = 0
        for case in cases:
            with self.subTest(case["case"]):
                cells += self.check_case(case)
        print(f"{cells} cells of {len(cases)} cases match")
        self.assertGreater(cells, 0)

    def test_row_ids_are_unique(self):
        report = self.analyze(CORPUS / "synthetic_mixed/MI300X_A1")
        self.assertEqual(len(report.rows), sum(len(t["rows"]) for t in report.tables.values()))

    def test_real_per_pass_files_give_the_joined_files_counters(self):
        workload = self.copy(CORPUS / "vcopy/MI350")
        joined = self.analyze(workload, "-b", "10", "17.3.4", "18.2")
        (workload / "pmc_perf.csv").unlink()
        per_pass = self.analyze(workload, "-b", "10", "17.3.4", "18.2")
        # Upstream averaged timestamps of 16 digits as doubles, which rounds them to quarters.
        self.assertAlmostEqual(per_pass["0.1.0"]["mean"], joined["0.1.0"]["mean"], delta=0.5)
        for table in ("10.1", "10.2", "17.3", "18.2"):
            self.assertEqual(per_pass.tables[table], joined.tables[table])

    def test_a_profile_that_matched_no_dispatch_says_so(self):
        args = ["analyze", CORPUS / "dispatch_7/MI200"]
        self.refuse(1, args, "dispatch_7/MI200", "no kernel dispatch", "profile again")

    def test_rounded_timestamps_are_called_implausible(self):
        report = self.analyze(CORPUS / "vcopy/MI300X_A1")
        self.assertIn("8.1097E+14", report.warnings["zero_durations"])
        self.assertEqual(report["sol.l2_cache_bw"]["note"], "implausible")

    def test_a_clock_of_zero_gives_no_peak(self):
        report = self.analyze(CORPUS / "vcopy/MI350", "-b", "2")
        self.assertIsNone(report["sol.valu_flops"]["peak"])
        self.assert_mentions(report.warnings["unknown_fact"], "max_sclk", "--specs-correction")

    def test_sound_workloads_pass_strict(self):
        for workload in sorted(CORPUS.glob("*/*/pmc_perf.csv")):
            with self.subTest(str(workload.parent.relative_to(CORPUS))):
                self.succeed("info", workload.parent, "--strict")
