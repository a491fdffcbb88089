"""`compare` by step, category, operator and shape."""

from support import SHARED, Case, Report, needs_shared, read_tsv, run
from torch_traces import Trace, bf16


class Steps(Case):
    def save(self, name, steps, kernel=100, host=0, earlier=0, after=0, mark="ProfilerStep#{}"):
        trace = Trace()
        if earlier:
            trace.kernel("earlier", earlier)
        for number in range(steps):
            with trace.range(mark.format(number)):
                trace.run("aten::mm", bf16(8, 4), bf16(4, 2), duration=kernel)
                trace.now += host
        if after:
            trace.run("aten::relu", bf16(8), duration=after)
        return trace.write(self.folder / f"{name}.json")

    def verdict(self, *args):
        result = run("compare", *args, "--output-format", "json")
        tables = Report(result.stdout).tables
        (row,) = tables["verdicts"]["rows"]
        return result.returncode, row["timing"], round(row["change_pct"])

    def test_the_length_of_a_recording_decides_nothing(self):
        base, step = self.save("base", 6), "profiled, step"
        self.assertEqual(self.verdict(base, self.save("new", 12)), (0, step, 0))
        self.assertEqual(self.verdict(base, self.save("new", 6, earlier=300)), (0, step, 0))
        slower = self.save("new", 3, kernel=130)
        self.assertEqual(self.verdict(base, slower), (3, step, 30))
        self.succeed("report", base, "-o", self.folder / "stored")
        self.assertEqual(self.verdict(self.folder / "stored", slower), (3, step, 30))

    def test_a_slow_host_does_not_hide_slower_kernels(self):
        paths = self.save("base", 6, host=500), self.save("new", 3, kernel=150, host=500)
        self.assertEqual(self.verdict(*paths), (3, "profiled, kernels of a step", 50))

    def test_changes_are_of_as_many_steps(self):
        report = self.report("compare", self.save("base", 6), self.save("new", 3, kernel=105))
        (row,) = report.tables["operator_changes"]["rows"]
        self.assertEqual((row["new_count"], row["change_pct"]), (6, 5))

    def test_the_window_decides_where_steps_do_not_stand_for_the_run(self):
        for base, new, args in [
            (self.save("a", 6, mark="iteration {}"), self.save("b", 12, mark="iteration {}"), []),
            (self.save("c", 6), self.save("d", 6, after=600), []),
            (self.save("e", 6), self.save("f", 12), ["--time-range", "0:"]),
        ]:
            self.assertEqual(self.verdict(base, new, *args)[:2], (3, "profiled, window"))

    @needs_shared
    def test_real_changes_are_the_measured_ones(self):
        rows = {row["name"]: row for row in read_tsv(SHARED / "pairs/runs.tsv")}
        for name in "loader-workers", "graph-whole-step", "graph-on-busy-gpu", "pin-small-copies":
            paths = (SHARED / "pairs" / rows[name][side] for side in ("before", "after"))
            _, timing, change = self.verdict(*paths)
            self.assertEqual(timing, "profiled, step")
            self.assertAlmostEqual(-change, float(rows[name]["saved_pct"]), delta=1.5)


class OperatorChanges(Case):
    def save(self, name, kernel, large, grid):
        trace = Trace()
        trace.run("aten::mm", bf16(8, 4), bf16(4, 2), kernel=kernel, duration=10)
        trace.run("aten::mm", bf16(80, 40), bf16(40, 20), kernel=kernel, duration=large)
        trace.run("aten::relu", bf16(80), kernel="relu", duration=40 // grid)
        trace.events[-2]["args"].update(grid=[grid, 1, 1], block=[64, 1, 1])
        return trace.write(self.folder / f"{name}.json")

    def compare(self, *paths):
        return self.report("compare", *paths, "--threshold", 1000)

    def rows(self, report, table, keys):
        return [tuple(row[key] for key in keys.split()) for row in report.tables[table]["rows"]]

    def test_operators_pair_though_their_kernels_differ(self):
        paths = self.save("a", "sgemm", 100, 1), self.save("b", "Cijk_", 155, 2)
        r = self.compare(*paths)
        self.assertEqual(
            self.rows(r, "category_changes", "category change"),
            [("gemm", 55_000), ("elementwise", -20_000)],
        )
        self.assertEqual(
            self.rows(r, "operator_changes", "operator new_count change_pct"),
            [("aten::mm", 2, 50), ("aten::relu", 1, -50)],
        )
        self.assertEqual(
            self.rows(r, "shape_changes", "shape change_pct"),
            [("M=80 N=20 K=40 bf16", 55), ("80 bf16", -50), ("M=8 N=2 K=4 bf16", 0)],
        )
        self.assertIn(
            ("relu", 64, 128, -20_000), self.rows(r, "moved", "name grid new_grid change")
        )
        self.assertEqual(self.rows(r, "kernel_changes", "name"), [("Cijk_",), ("sgemm",)])
        for path in paths:
            self.succeed("report", path, "-o", path.with_suffix(""))
        stored = self.compare(*(path.with_suffix("") / "summary.json" for path in paths))
        for table in "category_changes", "operator_changes", "shape_changes":
            self.assertEqual(
                self.rows(stored, table, "shape base new"), self.rows(r, table, "shape base new")
            )

    def test_a_side_with_no_operators_is_not_taken_for_zero(self):
        bare = Trace()
        bare.launch("sgemm", 100)
        r = self.compare(self.save("a", "sgemm", 100, 1), bare.write(self.folder / "b.json"))
        self.assertEqual(r.tables["operator_changes"]["rows"], [])

    @needs_shared
    def test_the_port_of_qwen(self):
        r = self.compare(
            *(SHARED / f"corpus/operators/{gpu}-qwen.json.gz" for gpu in ("h100", "mi300x"))
        )
        changes = dict(self.rows(r, "operator_changes", "operator change_pct"))
        self.assertEqual((round(changes["aten::mm"]), round(changes["aten::mul"])), (30, -33))
