"""The replay of every real trace in ../shared."""

import statistics

from support import SHARED, Case, needs_shared

TRACES = [
    "pairs/runs/*/*.json.gz",
    "corpus/operators/**/*.json.gz",
    "corpus/rocm/pytorch/*.json.gz",
    "corpus/rocm/rpd/*",
    "corpus/rocm/rocprofv3-json/*.json.gz",
    "corpus/rocm/llama-decode/trace",
    "corpus/rocm/sdk-docs/kernel_trace.csv",
    "corpus/nvidia/*.sqlite",
    "corpus/more/rocprof-v1/results.json",
    "corpus/more/*.xplane.pb",
]
WITHOUT_GPU_WORK = {"nsys-2023.4-no-cuda.sqlite", "results.json"}


@needs_shared
class RealTraces(Case):
    def halved(self, path):
        report = self.report("whatif", path, "--scale", ".=0.5")
        return report["whatif.predicted"]["value"] / report["whatif.recorded"]["value"]

    def test_each_replays_to_its_window_and_moves_with_its_kernels(self):
        errors, unexplained = [], []
        for path in [path for pattern in TRACES for path in sorted(SHARED.glob(pattern))]:
            with self.subTest(path=path):
                edit = [] if path.name in WITHOUT_GPU_WORK else ["--scale", ".=0.5"]
                report = self.report("whatif", path, *edit)
                rows = ("recorded", "replayed", "predicted")
                recorded, replayed, predicted = (report[f"whatif.{row}"]["value"] for row in rows)
                errors.append(abs(replayed / recorded - 1))
                self.assertLess(errors[-1], 0.05)
                span = report.rows.get("whatif.step_predicted", report["whatif.predicted"])["value"]
                self.assert_close(sum(report.column("path", "time")), span)
                if edit:
                    saved, work = replayed - predicted, report["whatif_edits.0"]["time"]
                    self.assertTrue(0 <= saved <= min(work, replayed) / 2 * 1.001, (saved, work))
                    parts = report.column("path", "before")
                    unexplained.append(report["path.unexplained"]["before"] / sum(parts))
        self.assertGreater(len(errors), 40)
        self.assertLess(statistics.median(errors), 0.01)
        # A delay with no cause keeps its length, so only this shows that the edges were found.
        self.assertLess(statistics.median(unexplained), 0.001)
        self.assertLessEqual(sum(share > 0.1 for share in unexplained), 5)

    def test_kernels_of_two_streams_wait_for_room_on_the_gpu(self):
        for name in "control", "test":
            report = self.analyze(SHARED / f"corpus/operators/recommender-{name}.json.gz")
            self.assertLess(
                report["path.unexplained"]["time"], sum(report.column("path", "time")) / 100
            )

    def test_halved_kernels_halve_a_run_that_keeps_the_gpu_busy(self):
        for name in (
            "graph-on-busy-gpu/before",
            "graph-on-busy-gpu/after",
            "graph-whole-step/after",
        ):
            with self.subTest(name):
                self.assertAlmostEqual(
                    self.halved(SHARED / f"pairs/runs/{name}.json.gz"), 0.5, delta=0.02
                )

    def test_halved_kernels_gain_nothing_where_the_gpu_waits_for_the_host(self):
        for name in ("graph-whole-step", "batch-small-operators", "fold-batch-norm"):
            with self.subTest(name):
                self.assertGreater(self.halved(SHARED / f"pairs/runs/{name}/before.json.gz"), 0.99)

    def test_a_gap_is_named_by_its_function(self):
        gap = self.analyze(SHARED / "corpus/operators/h100-timesformer.json.gz")["gaps.0"]
        self.assertEqual((gap["name"], gap["line"]), ("preprocess", 235))
        self.assertTrue(gap["file"].endswith("image_processing_videomae.py"))

    def test_a_function_is_blamed_for_no_more_than_it_lasts(self):
        """In h100-timesformer, preprocess takes 178 ms of a pause of 218 ms."""
        report = self.analyze(SHARED / "corpus/operators/h100-timesformer.json.gz")
        self.assertIn("178 ms of that is in preprocess", report.findings[0]["cause"])

    def test_a_step_of_the_path_is_as_long_as_that_step_of_the_report(self):
        """mi300x-qwen starts with 13 ms of kernels from a step before the recording."""
        compared = 0
        for path in SHARED.glob("corpus/operators/*.json.gz"):
            report = self.analyze(path, "-b", "step_times", "path_steps")
            steps = {row["step"]: row["duration"] for row in report.tables["step_times"]["rows"]}
            for row in report.tables.get("path_steps", {"rows": []})["rows"]:
                with self.subTest(trace=path.name, step=row["step"]):
                    self.assertAlmostEqual(row["time"] / steps[row["step"]], 1, delta=0.01)
                    compared += 1
        self.assertGreater(compared, 10)
