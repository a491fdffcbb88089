"""What is concluded from real traces: the window, idle time, collectives, copies and the GPU."""

import csv
import io

from support import SHARED, Case, needs_shared, run

CORPUS = SHARED / "corpus"


def real_traces():
    patterns = ("operators/**/*.gz", "rocm/pytorch/*.gz", "nvidia/*.sqlite", "rocm/rpd/*")
    paths = [path for pattern in patterns for path in CORPUS.glob(pattern)]
    paths += [CORPUS / "rocm/llama-decode/trace", *CORPUS.glob("rocm/rocprofv3-json/*")]
    return sorted([*paths, *SHARED.glob("pairs/runs/*/*.gz")])


def union_ns(intervals):
    total, at = 0, None
    for start, end in sorted(intervals):
        start = start if at is None else max(start, at)
        total, at = total + max(end - start, 0), max(end, start)
    return total


@needs_shared
class RealTraces(Case):
    def trace(self, name):
        return self.analyze(CORPUS / f"{name}.json.gz")

    def rows(self, path, sql):
        rows = list(csv.reader(io.StringIO(self.succeed("query", path, sql).stdout)))[1:]
        return [[int(cell) if cell else None for cell in row] for row in rows]

    def window(self, path, report):
        tables = ("dispatches", "copies", "calls", "ranges")
        starts = " UNION ALL ".join(f"SELECT min(start_ns) AS s FROM {name}" for name in tables)
        origin = (
            0
            if path.suffix == ".sqlite"
            else self.rows(path, f"SELECT min(s) FROM ({starts})")[0][0]
        )
        start = origin + int(report["breakdown.init"]["value"])
        return start, start + int(report["breakdown.window"]["value"])

    def test_busy_time_is_the_union_of_kernels_and_the_window_holds_what_it_launched(self):
        paths = real_traces()
        self.assertGreater(len(paths), 40)
        for path in paths:
            with self.subTest(str(path.relative_to(SHARED))):
                report = self.analyze(path)
                start, end = self.window(path, report)
                launched = dict(self.rows(path, "SELECT id, start_ns FROM calls"))
                columns = "SELECT device, start_ns, end_ns, call_id FROM"
                kernels = self.rows(path, f"{columns} dispatches WHERE start_ns NOT NULL")
                copies = self.rows(path, f"{columns} copies WHERE start_ns NOT NULL")
                busy = {
                    gpu: union_ns(
                        (max(s, start), min(e, end)) for d, s, e, _ in kernels if d == gpu
                    )
                    for gpu in {kernel[0] for kernel in kernels}
                }
                rows = report.tables["utilisation"]["rows"]
                self.assertEqual({row["device"]: row["busy"] for row in rows}, busy)
                self.assertEqual(bool(kernels), sum(busy.values()) > 0)
                outside = [
                    (s, e)
                    for _, s, e, call in kernels + copies
                    if start <= launched.get(call, s) < end and not start <= s <= e <= end
                ]
                self.assertEqual(outside, [])

    def test_the_window_ends_with_the_work_that_it_launched(self):
        for name, busy_ms, digits in (
            ("rocm/pytorch/vllm-graph", 10.675, 3),
            ("operators/sglang-decode", 9.76, 2),
            ("operators/compiled-triton", 12.55, 2),
        ):
            report = self.trace(name)
            self.assertEqual(round(report.column("utilisation", "busy")[0] / 1e6, digits), busy_ms)
            self.assertNotIn("starvation", report.rules)
        self.assertEqual(self.exposed_ms("mi300x-resnet-ddp"), 55.6)

    def test_a_gpu_that_runs_behind_is_a_regression(self):
        paths = [SHARED / f"cases/gpu-runs-behind/{side}.json" for side in ("base", "new")]
        windows = [self.analyze(path)["breakdown.window"]["value"] for path in paths]
        self.assertEqual(windows, [1_005_000, 2_005_000])
        self.assertEqual(run("compare", *paths).returncode, 3)

    def exposed_ms(self, name):
        rows = self.trace(f"operators/{name}").tables["overlap"]["rows"]
        return round(next(r["exposed"] for r in rows if r["activity"] == "collectives") / 1e6, 1)

    def test_a_collective_that_is_not_nccls(self):
        self.assertEqual(self.exposed_ms("b200-eager"), 2.1)

    def test_a_host_behind_earlier_work_is_blocked(self):
        report = self.trace("operators/sglang-decode")
        self.assertEqual(
            (report.rules, report.column("idle", "cause")[0]), (["blocked"], "blocked")
        )

    def test_launches_that_a_graph_captures_are_not_lost(self):
        report = self.trace("operators/sglang-decode-capture")
        self.assertEqual((report.rules, report.warnings), (["summary"], {}))
        self.assertEqual(report.column("idle", "cause")[0], "graph capture")

    def test_launches_with_no_kernel_at_the_end_do_not_hide_the_copies_before(self):
        report = self.analyze(CORPUS / "nvidia/nsys-2026.2-two-gpus.sqlite")
        self.assertIn("1714 launch calls", report.warnings["launches_without_kernels"])
        self.assertEqual(report.rules[0], "transfers")
        self.assertGreater(report.findings[0]["gain_pct"], 95)

    def test_a_trace_that_was_thinned_out_blames_no_gap(self):
        self.assertEqual(self.analyze(CORPUS / "rocm/llama-decode/trace").rules, ["summary"])

    def test_copies_are_blamed_by_their_kind(self):
        report = self.trace("operators/recommender-test")
        finding = report.findings[report.rules.index("transfers")]
        # The device copies of its five steady steps add up to 77.27 ms, and all lie on the path.
        self.assert_mentions(
            finding["cause"], "a step for 15.7 ms", "device to device take 15.5 ms"
        )
        self.assertNotIn("pin", (finding["cause"] + finding["advice"]).lower())

    def test_a_rocm_gpu_has_one_number_and_its_facts(self):
        for name, listed, gpu in (
            ("operators/mi300x-qwen", 1, (2, "AMD Instinct MI300X VF", "gfx942", 304)),
            ("operators/sglang-decode", 1, (9, "AMD Instinct MI300X", "gfx942", 304)),
            ("rocm/pytorch/mi210-gpu-only", 4, (1, "AMD Instinct MI210", "gfx90a", 104)),
        ):
            report = self.trace(name)
            keys = ("device", "name", "arch", "compute_units")
            rows = [tuple(row[key] for key in keys) for row in report.tables["hardware"]["rows"]]
            self.assertEqual(
                (len(rows), report.column("utilisation", "device")), (listed, [gpu[0]])
            )
            self.assertIn(gpu, rows)
