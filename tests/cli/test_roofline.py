"""The roofline, the memory chart and the replay audit."""

import re
from collections import defaultdict

from faults import HBM_BYTES, NS, hbm, healthy_kernel, write_kernel
from support import CORPUS, SHARED, UPSTREAM, Case, close, needs_shared, read_tsv, run
from workloads import launch, machine, write_csv, write_workload

MEASURED = {"device": 3, "HBMBw": 4000, "HBMBwLow": 3900, "hbmBwHigh": 4100, "FP32Flops": 90000}
NO_FLOPS = {"SQ_INSTS_VALU_ADD_F32": 0}


class Roofline(Case):
    def measured(self, name="w", **changes):
        workload = write_kernel(self.folder / name, **changes)
        write_csv(workload / "roofline.csv", [MEASURED])
        return workload

    def test_a_point_by_hand(self):
        report = self.analyze(write_kernel(self.folder / "w", **hbm(0.5)), "-b", "roof")
        point, flops = report["roofline.kernels.0"], 64 * 10**7
        self.assertEqual((point["flops"], point["hbm_bytes"]), (flops, HBM_BYTES / 2))
        self.assert_close(point["ai_hbm"], flops / (HBM_BYTES / 2))
        self.assert_close(point["gflops"], flops / NS)
        self.assertEqual((point["ceiling"], point["pct"]), ("HBM", 50))
        self.assertEqual(report["roofline.flops.0"]["ai_hbm"], point["ai_hbm"])

    def test_ceilings_say_where_they_are_from(self):
        def ceilings(*args):
            report = self.analyze(*args, "-b", "4")
            hbm, mall = report["roofline.ceilings.HBMBw"], report["roofline.ceilings.MALLBw"]
            self.assertEqual(report["roof.hbm_bandwidth"]["peak"], hbm["value"])
            self.assertEqual(mall["source"], "data sheet")
            return [hbm[key] for key in ("value", "low", "high", "source")], report.warnings

        plain, measured = write_kernel(self.folder / "plain"), self.measured()
        self.assertEqual(ceilings(plain)[0], [5324.8, None, None, "data sheet"])
        for args in (
            [measured],
            [plain, "--ceilings", measured],
            [plain, "--ceilings", measured / "roofline.csv"],
        ):
            self.assertEqual(ceilings(*args), ([4000, 3900, 4100, "measured"], {}))
        other = self.measured("other", facts=machine("gfx90a"))
        self.assertIn("other_ceilings", ceilings(plain, "--ceilings", other)[1])
        self.refuse(1, ["analyze", measured, "--ceilings", plain], "it has no roofline.csv")
        (measured / "roofline.csv").write_text("device,HBMBw\n0,fast\n")
        values, warnings = ceilings(measured)
        self.assertEqual(values[3], "data sheet")
        self.assert_mentions(warnings["unreadable_file"], "roofline.csv", "line 2")

    def test_every_kernel_is_on_a_plot_or_says_why_not(self):
        rows = [
            healthy_kernel(0, "float"),
            healthy_kernel(1, "copy", **NO_FLOPS),
            healthy_kernel(2, "int8", **NO_FLOPS, SQ_INSTS_VALU_MFMA_MOPS_I8=10**8),
            healthy_kernel(3, "scalar", **NO_FLOPS, SQ_INSTS_VALU=0),
        ]
        report = self.analyze(write_workload(self.folder / "w", pmc_perf=rows))
        self.assertEqual(
            [
                report.column(f"roofline.{plot}", "label")
                for plot in ("flops", "instructions", "iops")
            ],
            [["float"], ["copy"], ["int8"]],
        )
        unplotted = report["roofline.unplotted.0"]
        self.assertEqual(
            (unplotted["label"], unplotted["reason"]), ("scalar", "it does no vector work")
        )

    def test_points_by_shape_kernel_or_dispatch(self):
        rows = [healthy_kernel(i, Grid_Size=256 << i // 2) for i in range(4)]
        rows[2]["End_Timestamp"] += 5
        workload = write_workload(self.folder / "w", pmc_perf=rows)
        for flags, numbers in (
            ([], [0, 1]),
            (["--sort", "kernels"], [0]),
            (["--sort", "dispatches"], [2, 0, 1, 3]),
            (["--sort", "dispatches", "-d", "1", "3"], [1, 3]),
        ):
            self.assertEqual(
                self.analyze(workload, *flags).column("roofline.flops", "index"), numbers
            )

    def test_types_and_levels(self):
        workload = write_kernel(self.folder / "w")

        def roofs(*flags):
            page = self.succeed("analyze", workload, "-b", "4", *flags).stdout
            legend = page[
                page.index("\nSlopes") : page.index("\n#  Kernel", page.index("\nSlopes"))
            ]
            return set(re.findall(r"(\w+(?: vector| matrix)?) [\d,]+ G", legend))

        levels = {"HBM", "MALL", "L2", "L1", "LDS"}
        self.assertEqual(roofs(), levels | {"FP32 vector", "FP32 matrix"})
        self.assertEqual(roofs("-R", "BF16", "-m", "HBM", "vL1D"), {"HBM", "L1", "BF16 matrix"})
        self.refuse(2, ["analyze", workload, "-R", "FP128"], "FP32, FP16", 'not "FP128"')
        self.refuse(2, ["analyze", workload, "-m", "L9"], "HBM, MALL, L2")

    def test_the_page_is_written_unasked_only_with_measured_ceilings(self):
        def written(*args, cwd=None):
            here = cwd or self.folder / f"here{len(list(self.folder.iterdir()))}"
            here.mkdir(exist_ok=True)
            before = set(here.iterdir())
            self.succeed("analyze", *args, cwd=here)
            return [path.name for path in set(here.iterdir()) - before]

        workload = self.measured()
        self.assertEqual(written(workload), ["empirRoof_gpu-3.html"])
        self.assertEqual(written(workload, "-k", "0"), ["empirRoof_gpu-3_0.html"])
        for flags in ["--no-plot"], ["--output-format", "json"], ["-b", "2"], ["--list-stats"]:
            self.assertEqual(written(workload, *flags), [])
        self.assertEqual(written(write_kernel(self.folder / "plain")), [])
        self.assertEqual(written(".", cwd=workload), [])
        self.assertIn("belongs to a workload", run("analyze", ".", cwd=workload).stderr)


class Replay(Case):
    def test_passes_that_disagree_show_beside_the_value(self):
        for slow_ns, spread, shown in (1300, 30, True), (1020, 2, False):
            workload = write_workload(
                self.folder / f"w{spread}",
                pmc_perf_0=[launch(0, ns=1000, TCC_HIT_sum=3, TCC_REQ_sum=4)],
                pmc_perf_1=[launch(0, ns=slow_ns, TCC_MISS_sum=1)],
            )
            report = self.analyze(workload, "-b", "17.1")
            (audit,) = report.document["replay"]
            self.assertEqual(audit["id"], report["l2.hit_rate"]["id"])
            self.assert_close(audit["spread_pct"], spread)
            page = self.succeed("analyze", workload, "-b", "17.1").stdout
            self.assertEqual(bool(re.search(rf"75.00 .* {spread}% apart", page)), shown, page)


@needs_shared
class Conformance(Case):
    def test_points(self):
        expected = defaultdict(list)
        for row in read_tsv(SHARED / "expected" / "roofline.tsv"):
            expected[row["workload"]].append(row)
        for workload, rows in expected.items():
            report = self.analyze(CORPUS.parent / workload, "--no-errata", "-b", "4")
            points = {p["metric"]: p for p in report.tables["roofline.kernels"]["rows"]}
            for row in rows:
                got, wanted = points[row["kernel"]][row["key"]], float(row["value"])
                with self.subTest(workload, kernel=row["kernel"][:20], key=row["key"], got=got):
                    self.assertTrue(close(got, wanted) or (got is None and wanted == 0), wanted)

    def test_the_chart_draws_every_value_of_panel_3(self):
        for chip in "MI100", "MI200", "MI300X_A1_rocpd", "MI350":
            flags = CORPUS / "vcopy" / chip, "-b", "3", *UPSTREAM
            page = self.succeed("analyze", *flags, env={"COLUMNS": "160"}).stdout
            chart = page[page.index("┌") : page.rindex("┘")]
            drawn = re.findall(r"(?<= )(n/a|-?[\d,.]+)\??(?=[ \n])", chart)
            values = self.analyze(*flags).column("3.1", "value")
            numbers = sorted(float(text.replace(",", "")) for text in drawn if text != "n/a")
            self.assertEqual(drawn.count("n/a"), values.count(None), chip)
            self.assertEqual(numbers, sorted(v for v in values if v is not None), chip)
