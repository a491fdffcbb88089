"""Filters on real captures of every vendor. SQL with no filter gives what is expected."""

import csv
import sqlite3
from contextlib import closing

from support import SHARED, Case, generate, needs_shared

TWO_GPUS = SHARED / "corpus/nvidia/nsys-2026.2-two-gpus.sqlite"
GAUSSIAN = SHARED / "corpus/nvidia/nsys-2022.4-gaussian.sqlite"
NCU = SHARED / "corpus/nvidia/ncu-details.csv"
PYTORCH = SHARED / "corpus/operators/compiled-triton.json.gz"
COUNTED = SHARED / "corpus/rocm/llama-decode/counters"
WHOLE_RUN = ("breakdown", "utilisation", "idle", "summary", "streams", "api", "cases")
INSIDE = """call_id IN (SELECT c.id FROM calls c JOIN ranges r USING (process, thread)
WHERE r.name GLOB '%s' AND r.start_ns <= c.start_ns AND c.end_ns <= r.end_ns)"""


class Filters(Case):
    def query(self, path, sql, *flags):
        return list(csv.reader(self.succeed("query", path, sql, *flags).stdout.splitlines()[1:]))

    def assert_narrows(self, path, flags, condition):
        sql = "SELECT family, count(*), sum(duration_ns) FROM dispatches WHERE in_window AND "
        wanted = self.query(path, f"{sql} {condition} GROUP BY 1")
        whole, part = self.analyze(path), self.analyze(path, *flags)
        got = [(r["kernel"], r["count"], r["sum"]) for r in part.tables["top_kernels"]["rows"]]
        self.assertCountEqual(got, [(name, int(n), int(ns)) for name, n, ns in wanted])
        self.assertLess(0, sum(row[1] for row in got))
        self.assertLess(sum(row[1] for row in got), whole["summary.count"]["value"])
        for table in WHOLE_RUN:
            self.assertEqual(part.tables[table], whole.tables[table])
        sql = "SELECT family, count(*), sum(duration_ns) FROM dispatches GROUP BY 1"
        self.assertEqual(self.query(path, sql, *flags), wanted)
        return whole, part

    @needs_shared
    def test_a_kernel_is_chosen_by_its_name_or_its_rank(self):
        whole, part = self.assert_narrows(GAUSSIAN, ["-k", "Fan1"], "family = 'Fan1'")
        self.assertEqual(set(part.column("occupancy", "kernel")), {"Fan1"})
        ranking = whole.column("top_kernels", "kernel")
        self.assertEqual(self.analyze(GAUSSIAN, "--list-stats").column("0.1", "metric"), ranking)
        self.assert_narrows(GAUSSIAN, ["-k", "0"], f"family = '{ranking[0]}'")
        self.refuse(1, ["analyze", GAUSSIAN, "-k", "gemm"], "matches no kernel name")

    @needs_shared
    def test_dispatches_gpus_and_shapes_are_chosen(self):
        self.assert_narrows(GAUSSIAN, ["-d", "3-5"], "id BETWEEN 3 AND 5")
        self.assert_narrows(TWO_GPUS, ["--gpu-id", "1"], "device = 1")
        shape = self.analyze(GAUSSIAN, "--list-stats").tables["shapes"]["rows"][1]
        threads = f"grid_x * grid_y * grid_z = {shape['threads']}"
        self.assert_narrows(
            GAUSSIAN, ["--shape", "1"], f"family = '{shape['metric']}' AND {threads}"
        )

    @needs_shared
    def test_the_operators_of_a_trace_are_the_ranges_around_a_launch(self):
        for glob in ("aten::mm", "mm"):
            self.assert_narrows(PYTORCH, ["--torch-operator", glob], INSIDE % "aten::mm")
        self.assert_narrows(PYTORCH, ["--triton-operator"], INSIDE % "triton*")
        paths = self.analyze(PYTORCH, "--list-torch-operators").column(
            "marked_operators", "operators"
        )
        self.assertTrue(any(path.endswith("/aten::mm") for path in paths), paths)
        self.refuse(1, ["analyze", NCU, "--torch-operator", "mm"], "has no operators")

    @needs_shared
    def test_counters_follow_the_filter(self):
        for path in (NCU, COUNTED):
            first = self.query(path, "SELECT min(dispatch_id) FROM counters")[0][0]
            wanted = self.query(
                path, f"SELECT name, value FROM counters WHERE dispatch_id = {first}"
            )
            rows = self.analyze(path, "-d", first).tables["counters"]["rows"]
            self.assertEqual({r["name"]: r["mean"] for r in rows}, {n: float(v) for n, v in wanted})

    def test_a_workload_keeps_the_three_dimensions_of_a_launch(self):
        folder = self.folder / "w"
        generate(folder, "--layout", "rocpd")
        for path in folder.rglob("*.db"):
            with closing(sqlite3.connect(path)) as db, db:
                sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB ?"
                for (table,) in db.execute(sql, ["rocpd_kernel_dispatch*"]).fetchall():
                    db.execute(
                        f'UPDATE "{table}" SET grid_size_x=1024, grid_size_y=512, grid_size_z=2'
                    )
        sql = "SELECT DISTINCT grid_x, grid_y, grid_z FROM dispatches"
        self.assertEqual(self.query(folder, sql), [["1024", "512", "2"]])
        self.assertEqual(set(self.analyze(folder).column("shapes", "threads")), {1048576})
