"""Bad input gets file, line and remedy. What can still be analysed is, with a warning."""

import gzip
import random
import re
import resource
import shutil

from support import Case, generate, run
from workloads import launch, lengthen, machine, write_workload


def passes(first, second):
    """Two passes over the named kernels. A launch's hits and misses are its place in its kernel."""

    def rows(kernels, counter):
        return [
            launch(i, kernel, **{counter: kernels[: i + 1].count(kernel)})
            for i, kernel in enumerate(kernels)
        ]

    return {"pmc_perf_0": rows(first, "TCC_HIT_sum"), "pmc_perf_1": rows(second, "TCC_MISS_sum")}


def edit_line(path, number, change):
    lines = path.read_text().splitlines()
    lines[number - 1] = change(lines[number - 1])
    path.write_text("\n".join(lines) + "\n")


class Damage(Case):
    def hit_rates(self, report):
        return [report["l2_access.cache_hit"][key] for key in ("min", "max")]

    def counts(self, workload):
        info = self.report("info", workload)
        return [info[f"capture.{key}"]["value"] for key in ("matched", "unmatched", "doubtful")]

    def test_launches_pair_by_kernel_whatever_their_order(self):
        workload = write_workload(self.folder, **passes("abab", "bbaa"))
        self.assertEqual(self.hit_rates(self.analyze(workload, "--strict")), [50, 50])

    def test_a_kernel_that_one_pass_lacks_is_kept_and_reported(self):
        workload = write_workload(self.folder, **passes("aa", "waa"))
        report = self.analyze(workload)
        self.assertEqual(
            (report.column("0.1", "count"), self.hit_rates(report)), ([2, 1], [50, 50])
        )
        self.assertEqual(sorted(report.column("0.2", "dispatch_id")), [0, 1, 2])
        self.assert_mentions(report.warnings["unmatched_launches"], '"w"', "pmc_perf_0 has 2")
        self.assertEqual(self.counts(workload), [2, 1, 0])
        self.refuse(1, ["analyze", workload, "--strict"], "unmatched", "--strict")

    def test_a_kernel_launched_unequally_often_is_doubtful(self):
        workload = write_workload(self.folder, **passes("aab", "aaab"))
        self.assertEqual(self.counts(workload), [3, 1, 2])

    def test_a_filter_finds_launches_whose_ids_differ_between_passes(self):
        tables = passes("ab", "wwab")
        tables["pmc_perf_1"][3]["TCC_MISS_sum"] = 3
        for name, files in {
            "wide": tables,
            "long": {f"results_{k}": lengthen(v) for k, v in tables.items()},
        }.items():
            workload = write_workload(self.folder / name, **files)
            self.assertEqual(self.hit_rates(self.analyze(workload, "-k", "b")), [25, 25])

    def test_processes_pair_by_their_work_not_their_order(self):
        def rows(pids, counter):
            kernels = zip(pids, "ab", (1, 9))
            return [launch(1, k, PID=pid, **{counter: n}) for pid, k, n in sorted(kernels)]

        first, second = rows((10, 11), "TCC_HIT_sum"), rows((21, 20), "TCC_MISS_sum")
        workload = write_workload(
            self.folder, results_0=lengthen(first), results_1=lengthen(second)
        )
        self.assertEqual(self.hit_rates(self.analyze(workload, "--strict")), [50, 50])

    def test_a_ragged_row_costs_only_its_own_launch(self):
        workload = write_workload(self.folder, **passes("aaaa", "aaaa"))
        edit_line(workload / "pmc_perf_1.csv", 3, lambda line: line.rsplit(",", 2)[0])
        report = self.analyze(workload)
        self.assert_mentions(
            report.warnings["bad_row"], "pmc_perf_1.csv: line 3", "11 fields", "again"
        )
        self.assertEqual((report["0.1.0"]["count"], self.hit_rates(report)), (4, [50, 50]))

    def test_a_bad_value_is_missing_not_zero(self):
        for stem, shape in (("pmc_perf", list), ("results_0", lengthen)):
            rows = [launch(i, SQ_INSTS_LDS=n) for i, n in enumerate([4, "12x", 6, ""])]
            report = self.analyze(write_workload(self.folder / stem, **{stem: shape(rows)}))
            self.assertEqual((report["10.1.2"]["avg"], report["10.1.2"]["min"]), (5, 4))
            self.assertIn('line 3, SQ_INSTS_LDS: "12x"', report.warnings["bad_value"])

    def test_a_lost_instance_row_never_gives_a_smaller_sum(self):
        workload = generate(self.folder / "w", "--layout", "lanes", "--dispatches", 12)
        path = next(workload.glob("out/SQ_IFETCH_LEVEL/*.csv"))
        wanted = self.analyze(workload, "-d", "2-12")["sol.l1i_fetch_latency"]
        edit_line(path, 20, lambda line: line[:9])
        report = self.analyze(workload)
        self.assertEqual(report["sol.l1i_fetch_latency"], wanted)
        self.assertIn("line 20", report.warnings["bad_row"])

    def test_a_cut_off_gzip_gives_the_launches_before_the_cut(self):
        rows = lengthen([launch(i, SQ_INSTS_LDS=5, SQ_WAVES=i * 7919) for i in range(3000)])
        path = write_workload(self.folder, results_0=rows) / "results_0.csv"
        packed = gzip.compress(path.read_bytes())
        path.write_bytes(packed[: len(packed) // 2])
        report = self.analyze(self.folder)
        self.assertRegex(
            report.warnings["cut_off"], r"results_0\.csv: line \d{4}: .*cut off.*again"
        )
        self.assertTrue(1000 < report["0.1.0"]["count"] < 2000)
        self.assertEqual(report["10.1.2"]["min"], 5)
        path.write_bytes(packed[:20])
        self.refuse(1, ["analyze", self.folder], "results_0.csv", "cut off", "again")

    def test_a_corrupt_gzip_is_not_used_at_all(self):
        workload = write_workload(self.folder, **passes("aa", "aa"))
        packed = bytearray(gzip.compress((workload / "pmc_perf_1.csv").read_bytes()))
        packed[-6] ^= 1
        (workload / "pmc_perf_1.csv").write_bytes(packed)
        report = self.analyze(workload)
        self.assert_mentions(report.warnings["unreadable_file"], "pmc_perf_1.csv", "checksum")
        self.assertEqual(
            (report["l2_access.hits"]["avg"], report["l2_access.misses"]["avg"]), (1.5, None)
        )

    def test_a_missing_pass_is_named(self):
        lost = {
            "wide": "SQ_LEVEL_WAVES.csv",
            "per-pass": "pmc_perf_2.csv",
            "long": "results_SQ_LEVEL_WAVES.csv",
            "rocpd": "pmc_perf_2_*.db",
            "lanes": "out/pmc_perf_2/*.csv",
        }
        for layout, pattern in lost.items():
            with self.subTest(layout):
                workload = generate(self.folder / layout, "--layout", layout, "--dispatches", 2)
                next(workload.glob(pattern)).unlink()
                report = self.analyze(workload)
                name = "pmc_perf_2" if "pmc_perf_2" in pattern else "SQ_LEVEL_WAVES"
                self.assertIn(f"pass {name} is missing", report.warnings["missing_pass"])
                self.assertIn("not collected", {row.get("note") for row in report.rows.values()})

    def test_a_counter_that_other_passes_share_does_not_hide_a_loss(self):
        rows = [launch(0, GRBM_COUNT=1, TCC_HIT_sum=1)]
        write_workload(self.folder, pmc_perf_1=rows)
        (self.folder / "perfmon").mkdir()
        plan = {"pmc_perf_0": "TCC_MISS_sum", "pmc_perf_1": "TCC_HIT_sum", "SQ_LEVEL_WAVES": ""}
        for name, own in plan.items():
            (self.folder / f"perfmon/{name}.txt").write_text(f"pmc: GRBM_COUNT {own}\n")
        warnings = self.succeed("analyze", self.folder).stderr
        self.assertEqual(
            re.findall(r"pass (\w+) is missing", warnings), ["SQ_LEVEL_WAVES", "pmc_perf_0"]
        )

    def test_a_lost_level_file_shows_without_a_plan(self):
        workload = generate(self.folder / "w", "--dispatches", 2)
        shutil.rmtree(workload / "perfmon")
        self.succeed("info", workload, "--strict")
        (workload / "SQ_INST_LEVEL_LDS.csv").unlink()
        self.assertIn("SQ_INST_LEVEL_LDS", self.analyze(workload).warnings["missing_pass"])

    def test_a_spoiled_joined_file_gives_way_to_the_passes(self):
        (write_workload(self.folder, **passes("a", "a")) / "pmc_perf.csv").write_text("")
        report = self.analyze(self.folder)
        self.assertEqual(self.hit_rates(report), [50, 50])
        self.assertIn("pmc_perf.csv", report.warnings["unreadable_file"])

    def test_a_gap_in_the_passes_shows_without_a_plan(self):
        rows = [launch(0, SQ_WAVES=1)]
        report = self.analyze(write_workload(self.folder, pmc_perf_0=rows, pmc_perf_2=rows))
        self.assertIn("pmc_perf_1", report.warnings["missing_pass"])

    def test_counters_without_their_database_are_reported(self):
        args = ("--layout", "lanes", "--dispatches", 4, "--processes", 2)
        workload = generate(self.folder / "w", *args)
        min(workload.glob("out/pmc_perf_0/host/*.db")).unlink()
        report = self.analyze(workload)
        self.assertIn("_native_counter_collection.csv", report.warnings["orphan_counters"])
        self.assertEqual(self.counts(workload), [2, 2, 0])

    def test_without_sysinfo_only_times_or_given_facts_work(self):
        workload = write_workload(self.folder, **passes("a", "a"))
        (workload / "sysinfo.csv").unlink()
        self.refuse(1, ["analyze", workload], "sysinfo.csv: no such file", "--specs-correction")
        self.assertEqual(self.analyze(workload, "--list-stats")["0.1.0"]["count"], 1)
        report = self.analyze(workload, "--specs-correction", "gpu_arch:gfx942")
        self.assertEqual((report["17.1.2"]["value"], report["2.1.0"]["peak"]), (50, None))
        self.assertIn("unknown_chip", self.report("info", workload).warnings)

    def test_an_unknown_chip_or_a_newer_version(self):
        write_workload(self.folder, machine("gfx906"), **passes("a", "a"))
        self.refuse(1, ["analyze", self.folder], "sysinfo.csv: line 2", "gfx906", "gfx942")
        write_workload(self.folder, machine(version=4))
        self.assertIn("version 4", self.analyze(self.folder).warnings["newer_format"])

    def test_what_is_no_workload(self):
        self.refuse(1, ["analyze", self.folder / "absent"], "absent: cannot open")
        self.refuse(1, ["analyze", self.folder], "not a capture", "sysinfo.csv")
        write_workload(self.folder)
        self.refuse(1, ["analyze", self.folder], "no counter files")
        (self.folder / "pmc_perf.csv").write_bytes(b"")
        self.refuse(1, ["analyze", self.folder], "pmc_perf.csv: the file is empty")
        (self.folder / "pmc_perf.csv").write_text("Dispatch_ID,GPU_ID,SQ_WAVES\n0,0,1\n")
        self.refuse(1, ["analyze", self.folder], "line 1", "no Kernel_Name column")

    def test_a_failed_write_leaves_the_old_output(self):
        workload = write_workload(self.folder / "w", **passes("a", "a"))
        old = self.folder / "report.txt"
        old.write_text("old")

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.refuse(1, ["analyze", workload, "-o", old], "cannot write", preexec_fn=limit)
        self.assertEqual((old.read_text(), sorted(self.folder.iterdir())), ("old", [old, workload]))

    def test_random_damage_never_crashes(self):
        generator = random.Random(1)
        for layout in ("wide", "long-joined", "lanes", "native"):
            args = ("--layout", layout, "--dispatches", 3, "--arch", "gfx908")
            workload = generate(self.folder / layout, *args)
            files = sorted(path for path in workload.rglob("*") if path.is_file())
            for _ in range(25):
                saved = {path: path.read_bytes() for path in generator.sample(files, 3)}
                for path, data in saved.items():
                    changed = bytearray(data)
                    for _ in range(generator.randrange(1, 6)):
                        at = generator.randrange(len(changed))
                        piece = generator.choice(
                            [b'"', b",", b"\n", b"\0", b"\xff", b"9" * 25, b"-"]
                        )
                        changed[at : at + generator.choice([0, 1, 40])] = piece
                    path.write_bytes(changed)
                result = run("analyze", workload, *generator.choice([[], ["-k", "0"]]))
                self.assertIn(result.returncode, (0, 1), result.stderr)
                for line in result.stderr.splitlines():
                    self.assertTrue(line.startswith("ridgepoint: "), result.stderr)
                for path, data in saved.items():
                    path.write_bytes(data)
