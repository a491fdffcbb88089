"""Filters and --time-range narrow the tables of `query`."""

from capture_case import CaptureCase
from listings import write_trace
from support import SHARED, needs_shared
from torch_traces import Trace
from workloads import launch, write_workload

PYTORCH = SHARED / "corpus/operators/compiled-triton.json.gz"
LOOSE_ENDS = """SELECT
  (SELECT count(*) FROM dispatches WHERE call_id NOT IN (SELECT id FROM calls)),
  (SELECT count(*) FROM slices WHERE parent_id NOT IN (SELECT id FROM slices)),
  (SELECT count(*) FROM args WHERE slice_id NOT IN (SELECT id FROM slices)),
  (SELECT count(*) FROM edges WHERE from_id NOT IN (SELECT id FROM slices)
                                 OR to_id NOT IN (SELECT id FROM slices)),
  (SELECT count(*) FROM dispatches WHERE operator_id NOT IN (SELECT id FROM operators))"""


class NarrowedQuery(CaptureCase):
    def setUp(self):
        super().setUp()
        trace = Trace()
        for name in "first", "second", "third":  # Each starts a millisecond after the last.
            start = trace.now
            with trace.operator("aten::" + name):
                trace.launch(name)
            trace.now = start + 1000
        self.trace = trace.write(self.folder / "t.json")

    def names(self, *flags):
        columns = {"dispatches": "kernel", "kernels": "name", "operators": "name", "ranges": "name"}
        return [
            " ".join(row[0] for row in self.rows(self.trace, f"SELECT {c} FROM {table}", *flags))
            for table, c in columns.items()
        ]

    def test_a_filter_keeps_its_kernels_and_all_of_the_host(self):
        wanted = ["second", "second", "aten::second", "aten::first aten::second aten::third"]
        for flags in ("-k", "second"), ("-d", 2), ("--torch-operator", "aten::second"):
            self.assertEqual(self.names(*flags), wanted)
            self.assertEqual(self.count(self.trace, "calls", *flags), 3)
            self.assertEqual(self.count(self.trace, "edges", *flags), 1)
        self.refuse(1, ["query", self.trace, "SELECT 1", "-k", "fourth"], "matches no kernel")

    def test_a_time_range_keeps_what_starts_in_it(self):
        flags = "--time-range", "0.0005:0.0015"
        self.assertEqual(self.names(*flags), ["second", "second", "aten::second", "aten::second"])
        self.assertEqual(self.count(self.trace, "slices", *flags), 3)
        self.assertEqual(self.names("--time-range", "0.0005:0.0006"), ["", "", "", ""])

    def test_an_index_finds_only_rows_that_are_kept(self):
        joined = "calls c CROSS JOIN dispatches d ON d.call_id = c.id"
        for name in "first", "second", "third":
            self.assertEqual(
                self.rows(self.trace, f"SELECT kernel FROM {joined}", "-k", name), [(name,)]
            )

    def test_a_workloads_counters_follow_its_dispatches(self):
        launches = [launch(i, name, SQ_WAVES=10 + i) for i, name in enumerate("aba")]
        path = write_workload(self.folder / "w", pmc_perf=launches)
        sql = "SELECT dispatch_id, value FROM counters WHERE name = 'SQ_WAVES'"
        self.assertEqual(self.rows(path, sql, "-k", "a"), [(0, 10), (2, 12)])
        self.assertEqual(self.rows(path, sql, "-k", "a", "-d", "1-2"), [(2, 12)])
        self.refuse(2, ["query", path, sql, "--time-range", "0:1"], "needs the timeline")

    def test_a_table_that_stays_whole_says_so(self):
        path = write_workload(self.folder / "w", pmc_perf=[launch(0, "a", SQ_WAVES=1)])
        write_trace(path / "att/ui_output_agent_1_dispatch_1")
        for table, warns in ("waves", True), ("dispatches", False):
            report = self.report("query", path, f"SELECT * FROM {table}", "-k", "a")
            self.assertEqual("no_effect" in report.warnings, warns)

    @needs_shared
    def test_a_real_trace_agrees_with_its_report_and_no_join_loses_a_row(self):
        seconds = self.analyze(PYTORCH)["breakdown.trace"]["value"] / 1e9
        flags = "--time-range", f"{seconds * 0.3:.9f}:{seconds * 0.7:.9f}"
        kernels = self.analyze(PYTORCH, *flags)["summary.count"]["value"]
        self.assertEqual(self.count(PYTORCH, "dispatches", *flags), kernels)
        self.assertTrue(0 < kernels < self.count(PYTORCH, "dispatches"))
        self.assertEqual(self.rows(PYTORCH, LOOSE_ENDS, *flags), [(0, 0, 0, 0, 0)])
