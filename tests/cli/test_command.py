"""Flags, selectors and what a person sees."""

import re
import shlex
import subprocess
import unicodedata

from support import BUILD, Case, generate
from workloads import launch, read_csv, write_workload

MANGLED = "_Z6reduceIdLi256EEvPKT_.kd"
NESTED = "void ns::tile<A<B<int>, 2>, float>(float*, int)"


class Command(Case):
    def setUp(self):
        super().setUp()
        kernels = [(NESTED, 9000, 2, 1024), (MANGLED, 500, 3, 1024), (NESTED, 3000, 3, 512)]
        kernels += [("copy(char*)", 100, 2, 1024)]
        rows = [launch(10 + i, *kernel, SQ_INSTS_LDS=2**i) for i, kernel in enumerate(kernels)]
        self.workload = write_workload(self.folder / "w", pmc_perf=rows)

    def page(self, *args, **options):
        return self.succeed("analyze", self.workload, *args, **options).stdout

    def test_selectors(self):
        cases = {
            "-k 0": [1, 4],
            "-k 1 2": [2, 8],
            "-k 1 -k 2": [2, 8],
            "-k tile": [1, 4],
            "-k 'reduce<double'": [2, 2],
            "-k 'copy(char*)'": [8, 8],
            "-k '^(copy|_Z)'": [2, 8],
            "-d 11 13": [2, 8],
            "-d 11-12": [2, 4],
            "-d 10:11,13": [1, 8],
            "-d '> 11'": [4, 8],
            "--gpu-id 3": [2, 4],
            "--gpu-id=3 -k1": [2, 2],
            "-d 11 13 -k 0": [2, 2],
            "--shape 1": [4, 4],
        }
        for args, wanted in cases.items():
            row = self.analyze(self.workload, *shlex.split(args))["10.1.2"]
            self.assertEqual([row["min"], row["max"]], wanted, args)

    def test_a_selector_that_matches_nothing_is_an_error(self):
        cases = {
            "-k 3": "from 0 to 2",
            "-k gemm": "--list-stats",
            "-d 10 99": "from 10 to 13",
            "--gpu-id 0": "2, 3",
            "--gpu-id 2 -d 11": "on the chosen GPU",
            "-k 1 --shape 0": "both",
            "-b 17.9": "--list-metrics gfx942",
            "-b vl1": "did you mean vl1d",
        }
        for args, hint in cases.items():
            self.refuse(1, ["analyze", self.workload, *args.split()], hint)

    def test_the_page_says_what_matched(self):
        self.assertIn("Selected 2 of 4 dispatches, of 1 kernel (#0)", self.page("-k", "tile"))
        selected = self.analyze(self.workload, "-k", "1").column("0.1", "selected")
        self.assertEqual(selected, [False, True, False])

    def test_blocks_by_id_alias_and_key(self):
        report = self.analyze(self.workload, "-b", "ins_cache", "7.2", "17.1.2,mix.lds", "18.2.3")
        metrics = [id for id in report.tables if id[0] in "123456789"]
        self.assertEqual(metrics, ["7.2", "10.1", "13.1", "13.2", "13.3", "17.1", "18.2"])
        self.assertEqual(report.column("18.2", "metric"), ["3"])
        self.assertIn("empty_block", self.analyze(self.workload, "-b", "16.6").warnings)

    def test_bad_usage(self):
        cases = {
            "analyse": "did you mean analyze",
            "analyze": "no workload",
            "analyze w --kernal 0": "did you mean --kernel?",
            "analyze w --list-stat": "did you mean --list-stats?",
            "analyze w -decimal 3": "did you mean --decimal?",
            "analyze w -n per_hour": "per_wave",
            "analyze w --decimal": "needs a value",
            "analyze w --decimal -1": "from 0 to 17",
            "analyze w -d x": "ranges",
            "analyze w --specs-correction max_slck:5": "did you mean max_sclk",
            "analyze w --tui": "needs a terminal",
            "analyze --list-metrics gfx1": "gfx942",
            "analyze w -o w/out.txt": "never written to",
            "info w -k 0": "not a flag of info",
            "explain": "name a metric",
        }
        for args, hint in cases.items():
            with self.subTest(args):
                self.refuse(2, args.split(), hint, cwd=self.folder)

    def test_upstreams_other_flags_are_taken(self):
        for args in (
            "-R FP32 FP64",
            "--sort dispatches -m HBM",
            "--experimental -VV",
            "--dependency",
        ):
            self.assertTrue(self.page(*args.split()))
        self.assertIn("cu_per_gpu", self.page("--specs"))
        self.assertIn("SQ_INSTS_LDS / $denom", self.page("-g", "-b", "10.1.2"))

    def test_units_digits_and_columns(self):
        page = self.page("-b", "7.2.0", "-t", "us", "--decimal", "3")
        self.assertRegex(page, r"7\.2\.0 +Kernel Time +3\.150 +0\.100 +9\.000 +us\n")
        self.assertRegex(page, r"(?s)Sum\(us\).* 12\.000 ")
        self.assertIn("3.15e-06", self.page("-b", "7.2.0", "-t", "s"))
        self.assertRegex(self.page("-b", "7.2.0", "--cols", "0", "3"), r"Kernel Time +9000\.00\n")
        self.assertIn(
            "LDS instructions.", self.page("-b", "10.1.2", "--include-cols", "Description")
        )
        report = self.analyze(self.workload, "-t", "ms", "-n", "per_second")
        self.assertEqual(
            (report["0.1.0"]["sum"], report["10.1.2"]["unit"]), (12000, "Instr per second")
        )

    def test_lists(self):
        self.assertIn("1 of 3 rows", self.page("--max-stat-num", "1"))
        stats = self.analyze(self.workload, "--list-stats")
        self.assertEqual(list(stats.tables), ["0.1", "0.2", "shapes"])
        self.assertEqual(stats.column("shapes", "workgroups"), [4, 2, 4, 4])
        for arch, id in (("gfx90a", "2.1.14"), ("gfx942", "2.1.15"), ("gfx950", "2.1.16")):
            self.assertRegex(self.succeed("analyze", "--list-metrics", arch).stdout, f"{id} +IPC ")
        self.assertRegex(self.succeed("--list-blocks", "gfx908").stdout, r"17 +l2 +L2 Cache")
        available = self.analyze(self.workload, "--list-available-metrics").column("metrics", "key")
        self.assertEqual(("mix.lds" in available, "mix.salu" in available), (True, False))

    def test_blocks_that_the_profile_left_out_are_hidden_but_kept_in_json(self):
        (self.workload / "profiling_config.yaml").write_text("filter_blocks: ['7']\n")
        self.assertNotIn("Overall Instruction Mix", self.page())
        self.assertIn("Overall Instruction Mix", self.page("-b", "10"))
        self.assertEqual(self.analyze(self.workload)["10.1.2"]["max"], 8)

    def test_two_clusters_of_times_are_flagged(self):
        rows = [launch(i, ns=ns, SQ_WAVES=1) for i, ns in enumerate([100, 104, 900, 102, 910])]
        report = self.analyze(write_workload(self.folder / "modes", pmc_perf=rows))
        self.assertEqual((report["shapes.0"]["fast"], report["shapes.0"]["slow"]), (102, 905))
        self.assertIn("multi_modal", report.warnings)

    def test_labels_are_short_and_names_are_kept(self):
        report = self.analyze(self.workload)
        self.assertEqual(report.column("0.1", "metric"), [NESTED, MANGLED, "copy(char*)"])
        self.assertEqual(report["0.1.1"]["label"], "void reduce<double, 256>(double const*)")
        for depth, label in ((1, "ns::tile"), (2, "ns::tile<A<...>, float>")):
            row = self.analyze(self.workload, "--kernel-verbose", depth)["0.1.0"]
            self.assertEqual((row["metric"], row["label"]), (NESTED, f"void {label}(float*, int)"))
        labels = self.analyze(self.workload, "--rename", "tile|reduce=hot").column("0.1", "label")
        self.assertEqual(labels, ["hot", "hot #2", "copy(char*)"])

    def test_hostile_names_stay_text(self):
        names = ["\x1b]0;title\x07\u202e\x9b2J", "=cmd()", 'a"b\\c,\nd', "宽" * 3000, "T<" * 2500]
        rows = [launch(i, name, ns=99 - i, SQ_WAVES=1) for i, name in enumerate(names)]
        self.workload = write_workload(self.folder / "hostile", pmc_perf=rows)
        self.assertEqual(self.analyze(self.workload).column("0.1", "metric"), names)
        page = self.page("--save-dfs", self.folder / "tables", env={"COLUMNS": "80"})
        self.assertIn("\\x1b]0;title\\x07\\u202e\\u009b2J", page.replace("\n", ""))
        self.assertEqual({c for c in page if unicodedata.category(c)[0] == "C"}, {"\n"})
        for line in page.splitlines():
            self.assertLessEqual(len(line) + line.count("宽"), 80)
        saved = read_csv(self.folder / "tables/0.1_Top_Kernels.csv")
        self.assertEqual([row["Recorded name"] for row in saved[1:3]], ["'=cmd()", names[2]])

    def test_pages_fit_the_width_in_any_locale(self):
        self.workload = generate(self.folder / "full", "--dispatches", 6)
        for width in (40, 80, 160):
            page = self.page("-n", "per_second", env={"COLUMNS": str(width)})
            self.assertLessEqual(max(map(len, page.splitlines())), width)
        self.assertRegex(self.page("-b", "2", env={"COLUMNS": "80"}), r"2\.1\.14 .*█")
        self.assertNotIn("█", self.page("--view", "table"))
        pages = [self.page(env={"LC_ALL": name}) for name in ("C", "de_DE.ISO-8859-1", "nonsense")]
        self.assertTrue(pages[0].isascii() and "#" * 5 in pages[0] and len(set(pages)) == 1)
        numbers = re.compile(r"\d+\.\d+")
        self.assertEqual(numbers.findall(pages[0]), numbers.findall(self.page()))

    def test_output_files_and_a_closed_pipe(self):
        self.assertEqual(
            self.page("--output-format", "txt", "--output-name", "a", cwd=self.folder), ""
        )
        page, names = (self.folder / "a.txt").read_text().split("\nKernel names\n")
        self.assertEqual(page, self.page())
        self.assertIn("copy(char*)", names)
        command = [BUILD / "ridgepoint", "analyze", self.workload, "-b", "18"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    def test_explain_shows_formula_inputs_pass_and_peak(self):
        first, second = launch(0, ns=10, TCC_REQ_sum=5), launch(0, ns=10, SQ_WAVES=1)
        workload = write_workload(self.folder / "two", pmc_perf_0=[second], pmc_perf_1=[first])
        report = self.report("explain", "l2 cache bw", "-p", workload)
        self.assertEqual(report["explain.2.1.22.cells.value"]["value"], 64)
        self.assertEqual(
            report["explain.2.1.22.terms.l2_bytes"]["formula"], "TCC_REQ_sum * $l2_line"
        )
        self.assertEqual(report["explain.2.1.22.terms.max_sclk"]["value"], 2100)
        counter = report["explain.2.1.22.inputs.0"]
        self.assertEqual(
            [counter[k] for k in ("metric", "pass", "sum")], ["TCC_REQ_sum", "pmc_perf_1", 5]
        )
        self.assertIn("2.1.14 IPC", self.succeed("explain", "sol.ipc", "--arch", "gfx90a").stdout)

    def test_the_fingerprint_follows_the_content_alone(self):
        def fingerprint(path):
            return self.report("info", path).document["inputs"][0]["fingerprint"]

        copy = self.copy(self.workload)
        self.assertEqual(fingerprint(copy), fingerprint(self.workload))
        (copy / "pmc_perf.csv").write_text((copy / "pmc_perf.csv").read_text()[:-2] + "9\n")
        self.assertNotEqual(fingerprint(copy), fingerprint(self.workload))
