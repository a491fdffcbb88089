"""Neither the threads nor the instruction set change a bit of the result."""

import gzip
import json
import sqlite3
from contextlib import closing

from support import Case, generate
from torch_traces import Trace, bf16
from workloads import launch, write_workload

SETTINGS = (["--threads", 1, "--no-simd"], ["--threads", 2], ["--threads", 7])


class Threads(Case):
    def check(self, workload, *args):
        reports = [self.analyze(workload, *args, *settings) for settings in SETTINGS]
        for report in reports[1:]:
            self.assert_same_tables(report.tables, reports[0].tables)
            self.assertEqual(report.document["inputs"], reports[0].document["inputs"])
            self.assertEqual(report.warnings, reports[0].warnings)
        return reports[0]

    def test_a_wide_file_that_is_read_in_pieces(self):
        workload = generate(self.folder / "wide", "--dispatches", 1100)
        self.assertEqual(sum(self.check(workload).column("0.1", "count")), 1100)

    def test_compressed_passes_that_are_read_in_slices(self):
        args = ("--layout", "long", "--gzip", "--dispatches", 300, "--processes", 2)
        self.check(generate(self.folder / "long", *args), "-k", 0, 1)

    def test_a_long_trace_with_false_starts_and_damage(self):
        """Threads join in after 4 MB. Each oddity lies beyond that, and across their blocks."""
        trace, padding = Trace(), {"ph": "M", "name": "x" * 2**20}
        for i in range(3000):
            with trace.slice(
                "cpu_op", "a},{b" if i % 2 else 'a"b', nested=[{"ph": "X"}, {"ts": i}]
            ):
                trace.run("aten::mm", bf16(8, i % 7), bf16(i % 7, 2), kernel=f"k{i % 5}")
        trace.events[7000]["args"]["long"] = "y" * 600_000
        document = {"traceEvents": [padding] * 5 + trace.events, "after": [padding]}
        text = json.dumps({**document, "baseTimeNanoseconds": 10**12}, indent=1)
        broken = text.replace('"correlation": 2000', '"correlation" 2000', 1)
        cases = [
            ("whole.json", text.encode(), None),
            ("broken.json", broken.encode(), "bad_records"),
            ("cut.json", text[: -(2**20) - 200_000].encode(), "cut_off"),
            ("cut.json.gz", gzip.compress(text.encode(), 1)[:-20_000], "cut_off"),
        ]
        for name, data, warning in cases:
            with self.subTest(name):
                (self.folder / name).write_bytes(data)
                report = self.check(self.folder / name, "-b", "operators", "operator_shapes")
                if warning:
                    self.assertIn(warning, report.warnings)
                else:
                    self.assertEqual(sum(report.column("operator_shapes", "count")), 3000)
        sql = "SELECT min(start_ns) > 1e12 AS moved FROM slices"
        after = self.report("query", self.folder / "whole.json", sql, "--threads", 2)
        self.assertEqual(after.column("query", "moved"), [1])

    def test_the_results_of_a_large_run_that_are_computed_side_by_side(self):
        """That starts at 32,768 kernels."""
        trace = Trace()
        for step in range(3):
            with trace.slice("user_annotation", f"ProfilerStep#{step}"):
                for i in range(11_000):
                    trace.run("aten::mm", bf16(8, i % 7), bf16(i % 7, 2), kernel=f"k{i % 5}")
        (self.folder / "run.json").write_text(json.dumps({"traceEvents": trace.events}))
        report = self.check(self.folder / "run.json")
        self.assertEqual(sum(report.column("operator_shapes", "count")), 33_000)
        self.assertAlmostEqual(sum(report.column("path", "pct")), 100)

    def test_a_large_table_gives_its_rows_in_order_up_to_any_damage(self):
        path = self.folder / "run.sqlite"
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end)")
            rows = ((10 * i + 1, 10 * i + 6) for i in range(50_000))
            db.executemany("INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (?, ?)", rows)
        sql = "SELECT count(*) AS rows, sum(start_ns != 10 * id - 9) AS misplaced FROM dispatches"

        def counts():
            tables = [self.report("query", path, sql, "--threads", n) for n in (1, 2, 7)]
            return {(*t.column("query", "rows"), *t.column("query", "misplaced")) for t in tables}

        self.assertEqual(counts(), {(50_000, 0)})
        with open(path, "r+b") as file:
            file.seek(path.stat().st_size // 4096 // 2 * 4096)
            file.write(bytes(4096))
        ((read, misplaced),) = counts()
        self.assertTrue(20_000 < read < 30_000 and not misplaced)

    def test_a_piece_that_starts_inside_a_quoted_name(self):
        name = "x" * 200 + "\n7,0,1,1,1,1,1,1,1,k,1,2,3" * 20
        rows = [launch(i, kernel=name, SQ_INSTS_LDS=i) for i in range(9000)]
        report = self.check(write_workload(self.folder, pmc_perf=rows), "-b", "10.1.2")
        self.assertEqual((report.column("0.1", "count"), report["10.1.2"]["avg"]), ([9000], 4499.5))

    def test_a_fault_in_a_late_piece_has_its_true_line(self):
        workload = generate(self.folder / "wide", "--dispatches", 500)
        lines = (workload / "pmc_perf.csv").read_text().splitlines(keepends=True)
        lines[449] = "448,0,1\n"
        (workload / "pmc_perf.csv").write_text("".join(lines))
        self.assertIn("line 450", self.check(workload, "-b", "2").warnings["bad_row"])

    def test_ranks_that_are_read_and_written_side_by_side(self):
        for rank in range(5):
            generate(self.folder / f"job/{rank}", "--dispatches", 6, "--seed", rank + 1)
        self.check(self.folder / "job", "--ranks", "-b", "sol")
        files = []
        for threads in 1, 3:
            out = self.folder / str(threads)
            self.succeed(
                "export", self.folder / "job", "--to=parquet", "-o", out, "--threads", threads
            )
            files.append({p.relative_to(out): p.read_bytes() for p in out.rglob("*.parquet")})
        self.assertTrue(files[0] == files[1] and len(files[0]) > 20)
