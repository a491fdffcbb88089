"""Counters that the collector writes through Profiler Hub, and their reader."""

import csv
import gzip
import re
import sqlite3
import unittest
from contextlib import closing

from fake_rocm import Recording
from support import BUILD, ROOT

COPY, ADD = ("copy", 1024, 0), ("add", 4096, 0)
FEW = "-b l2.hit_rate sol.valu_flops"
HUB_FILES = "*_native_counter_collection.db"
HAS_HUB = re.search(
    r"(?mi)^RP_PROFILER_HUB:BOOL=(on|1|true|yes|y)$", (BUILD / "CMakeCache.txt").read_text()
)


def rewrite_as_hub(path):
    """An event for each value, which holds the dispatch id; a counter's row for each GPU."""
    with gzip.open(path, "rt") as file:
        rows = list(csv.DictReader(file))
    path.unlink()
    counters = sorted({(row["gpu_id"], row["counter_name"]) for row in rows})
    with closing(sqlite3.connect(str(path).replace(".csv.gz", ".db"))) as db, db:
        db.executescript("""
            CREATE TABLE rocpd_kernel_dispatch_x (id INTEGER PRIMARY KEY, dispatch_id INTEGER);
            CREATE TABLE rocpd_info_pmc_x (id INTEGER PRIMARY KEY, agent_id INTEGER, name TEXT);
            CREATE TABLE rocpd_event_x (id INTEGER PRIMARY KEY, correlation_id INTEGER);
            CREATE TABLE rocpd_pmc_event_x (event_id INTEGER, pmc_id INTEGER, value REAL);
        """)
        for id, counter in enumerate(counters):
            db.execute("INSERT INTO rocpd_info_pmc_x VALUES (?, ?, ?)", (id, *counter))
        for id, row in enumerate(rows):
            value = id, counters.index((row["gpu_id"], row["counter_name"])), row["counter_value"]
            db.execute("INSERT INTO rocpd_event_x VALUES (?, ?)", (id, row["dispatch_id"]))
            db.execute("INSERT INTO rocpd_pmc_event_x VALUES (?, ?, ?)", value)


class Reading(Recording):
    def setUp(self):
        super().setUp()
        self.copy(ROOT / "tests/samples/workload-1", "w")
        for path in list(self.workload.rglob("*_native_counter_collection.csv.gz")):
            rewrite_as_hub(path)
        self.first = min(self.workload.rglob(HUB_FILES))

    def test_values_join_their_launches_by_dispatch_id(self):
        self.assert_true_values([COPY] * 3 + [ADD] * 2)

    def test_a_value_of_no_known_launch_is_reported(self):
        with closing(sqlite3.connect(self.first)) as db, db:
            db.execute("UPDATE rocpd_event_x SET correlation_id = 999 WHERE id = 0")
            db.execute("DELETE FROM rocpd_event_x WHERE id = 1")
        self.assertIn("2 counter lines", self.analyze(self.workload).warnings["orphan_counters"])

    def test_a_damaged_database_is_left_out(self):
        whole = self.first.read_bytes()
        for content in (b"", whole[: len(whole) // 2], b"x" * len(whole)):
            self.first.write_bytes(content)
            self.refuse(1, ("analyze", "-p", self.workload), self.first.name, "left out")


@unittest.skipUnless(HAS_HUB, "not built with -DRP_PROFILER_HUB=ON")
class Writing(Recording):
    def test_profile_then_analyze_gives_the_true_values(self):
        self.profile(FEW, "copy:1024:3 fork add:4096:2 gpu=1 copy:1024:2")
        (written,) = self.workload.glob("out/pmc_perf_0/*_native_*")
        self.assertTrue(written.match(HUB_FILES), written)
        self.assert_true_values([COPY] * 3 + [ADD] * 2 + [("copy", 1024, 1)] * 2)
