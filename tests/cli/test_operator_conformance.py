"""The operators of real PyTorch traces, against ../shared/expected/operators.tsv."""

from collections import defaultdict

from support import SHARED, Case, close, needs_shared, read_tsv

TRACES = SHARED / "corpus" / "operators"
RUNS = SHARED / "pairs" / "runs"

# The work of a graph has no shapes in its own trace. These have a second trace with them.
WITH_SHAPES = {
    "sglang-decode.json.gz": TRACES / "sglang-decode-capture.json.gz",
    "graph-on-busy-gpu/after.json.gz": RUNS / "graph-on-busy-gpu/before.json.gz",
    "graph-whole-step/after.json.gz": RUNS / "graph-whole-step/before.json.gz",
}
# No trace has the shapes of this one's graphs, and no operator launches its optimizer.
UNRECORDED = {
    "recommender-test.json.gz": """SELECT total(duration_ns) AS ns FROM dispatches
    WHERE category NOT IN ('copy', 'communication')
    AND (call_id IN (SELECT id FROM calls WHERE name = 'cudaGraphLaunch') OR kernel LIKE '%AdamFunctor%')"""
}
HAS_SHAPES = "SELECT count(*) AS n FROM operators WHERE shapes GLOB '*[0-9]*'"
GPU_TIME = "SELECT (SELECT total(duration_ns) FROM dispatches) + (SELECT total(duration_ns) FROM copies) AS ns"


@needs_shared
class RealOperators(Case):
    def row(self, path, sql, *args):
        return self.report("query", path, sql, *args).tables["query"]["rows"][0]

    def test_expected_values(self):
        by_file = defaultdict(list)
        for row in read_tsv(SHARED / "expected" / "operators.tsv"):
            by_file[row["file"]].append(row)
        self.assertTrue(by_file)
        for file, rows in by_file.items():
            sql = "SELECT " + ", ".join(f"({row['sql']}) AS v{i}" for i, row in enumerate(rows))
            values = self.row(SHARED / "corpus" / file, sql)
            for i, row in enumerate(rows):
                got, wanted = values[f"v{i}"], float(row["value"])
                self.assertTrue(close(got, wanted, float(row["tolerance"])), (row, got))

    def test_categories_and_formulas_cover_each_trace(self):
        for path in sorted([*TRACES.rglob("*.gz"), *RUNS.rglob("*.gz")]):
            with self.subTest(path):
                name = str(path.relative_to(RUNS if RUNS in path.parents else TRACES))
                args = ("--graph-capture", WITH_SHAPES[name]) if name in WITH_SHAPES else ()
                rows = self.analyze(path, "--time-range", "0:", *args).tables["categories"]["rows"]
                times = {row["category"]: row["sum"] for row in rows}
                self.assertEqual(sum(times.values()), self.row(path, GPU_TIME)["ns"])
                self.assertLess(times.get("other", 0), 0.1 * sum(times.values()))
                if not self.row(path, HAS_SHAPES)["n"]:
                    continue
                compute = [row for row in rows if row["category"] not in ("copy", "communication")]
                unrecorded = self.row(path, UNRECORDED[name])["ns"] if name in UNRECORDED else 0
                self.assertGreaterEqual(
                    sum(row["with_formula"] for row in compute),
                    0.9 * (sum(row["sum"] for row in compute) - unrecorded),
                )

    def test_a_replayed_graph_counts_each_product_once(self):
        row = self.row(
            TRACES / "sglang-decode.json.gz",
            "SELECT count(*) AS n, sum(flops) AS flops FROM operators WHERE category = 'gemm'",
            *("--graph-capture", TRACES / "sglang-decode-capture.json.gz"),
        )
        layer = 4096 * (6144 + 4096 + 24576 + 12288)  # Qwen3-8B has 36, and then its head.
        self.assertEqual((row["n"], row["flops"]), (145, 2 * 32 * (36 * layer + 4096 * 151936)))

    def test_one_forward_pass_is_one_step(self):
        report = self.analyze(TRACES / "b200-eager.json.gz")
        self.assertEqual(report.column("steps", "count"), [1])

    def test_the_unaligned_products_are_furthest_from_the_peak(self):
        first = self.analyze(TRACES / "h100-timesformer.json.gz").tables["gemms"]["rows"][0]
        self.assertEqual(first["operator"], "aten::bmm")
        self.assertIn("3137", first["sizes"])

    def test_a_checkpointed_step_has_all_phases(self):
        path = TRACES / "mi300x-resnet-ddp.json.gz"
        self.assertEqual(self.analyze(path).column("step_times", "step"), [15, 16, 17])
        # ResNet-18 has 20 convolutions, and all but the first lie in a checkpoint.
        counts = self.row(
            path,
            "SELECT sum(phase = 'forward') AS f, sum(phase = 'recompute') AS r, sum(phase = 'backward') "
            "AS b FROM operators WHERE category = 'convolution' AND step = 16 AND module LIKE '%/Conv2d_%'",
        )
        self.assertEqual((counts["f"], counts["r"], counts["b"]), (20, 19, 20))

    def test_a_range_gets_the_work_of_autograds_thread(self):
        path = TRACES / "recommender-control.json.gz"
        launched = self.row(
            path,
            "SELECT sum(d.duration_ns) AS ns FROM dispatches d JOIN calls c ON c.id = d.call_id "
            "WHERE c.thread = 3126441",
        )
        rows = self.analyze(path).tables["gpu_ranges"]["rows"]
        (backward,) = (row["inclusive"] for row in rows if row["range"] == "## backward ##")
        self.assertTrue(launched["ns"] <= backward < 1.1 * launched["ns"], (launched, backward))
