"""Real thread traces and PC samples: their known answers, and what a plain count makes of them."""

import json
import shutil
from collections import Counter, defaultdict

from support import SHARED, Case, needs_shared, read_tsv

TRACES = SHARED / "corpus/thread-trace"
DECODED = sorted(path.parent for path in TRACES.glob("*/*/filenames.json"))
SAMPLES = sorted((SHARED / "corpus/rocm/sdk-docs").glob("pc_sampling*.csv"))
IDLERS = (9, 10, 11)  # Categories that do no work.


def waves_of(folder):
    return [(p.name[:7], json.loads(p.read_text())["wave"]) for p in folder.glob("se*_wv*.json")]


def count_exposed(folder):
    """Cycle by cycle."""
    waves, busy, exposed = waves_of(folder), defaultdict(set), Counter()
    for simd, wave in waves:
        for time, category, stall, duration, _ in wave["instructions"]:
            busy[simd].update(() if category in IDLERS else range(time + stall, time + duration))
    for simd, wave in waves:
        reached = wave["begin"]
        for time, category, stall, duration, index in wave["instructions"]:
            issue = time + (duration if category in IDLERS else stall)
            exposed[index] += sum(cycle not in busy[simd] for cycle in range(reached, issue))
            reached = max(reached, time + duration)
    return exposed


@needs_shared
class Corpus(Case):
    def test_every_expected_answer(self):
        rows = read_tsv(SHARED / "expected/thread-trace.tsv")
        rows = [row for row in rows if row["file"].startswith("thread-trace/")]
        self.assertGreater(len(rows), 70)
        for row in rows:
            with self.subTest(file=row["file"], sql=row["sql"]):
                output = self.succeed("query", SHARED / "corpus" / row["file"], row["sql"]).stdout
                self.assertEqual(output.splitlines()[1:], [row["value"]])

    def test_each_opens_and_has_a_finding(self):
        for path in DECODED + SAMPLES:
            self.assertIn("code.kernels", self.report("info", path).tables)
            report = self.analyze(path, "--strict")
            self.assertTrue(report.findings, path)
            self.assertAlmostEqual(sum(report.column("code.instructions", "pct")), 100)

    def test_exposed_cycles_are_those_of_a_plain_count(self):
        (folder,) = TRACES.glob("gfx950-mqa-big/ui_*")
        table = self.analyze(folder).tables["code.instructions"]
        got = {row["instruction_id"] + 1: row["exposed"] for row in table["rows"]}
        self.assertEqual(got, dict(count_exposed(folder)))

    def test_totals_and_waits_can_be_worked_out_from_the_waves(self):
        for folder in (path for path in DECODED if waves_of(path)):
            bare = self.copy(folder, folder.name)
            for path in bare.glob("se*_wv*.json"):
                path.write_text(path.read_text().replace('"waitcnt"', '"other"'))
            listing = json.loads((bare / "code.json").read_text())
            (bare / "code.json").write_text(json.dumps({"code": [r[:6] for r in listing["code"]]}))
            given, derived = self.analyze(folder), self.analyze(bare)
            for table in "code.instructions", "code.waits", "code.accesses":
                self.assertEqual(derived.tables[table]["rows"], given.tables[table]["rows"])

    def test_branches_show_the_loops_that_the_waves_ran(self):
        for folder in (path for path in DECODED if waves_of(path)):
            listing = shutil.copyfile(folder / "code.json", self.folder / "listing")
            loops = [
                self.analyze(path).column("code.loops", "latency") for path in (folder, listing)
            ]
            self.assertEqual(*loops)
