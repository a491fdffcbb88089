"""A corpus file that is cut off gives a result or a message. test_cut_captures has the raw traces.

RP_CUTS=200 takes that many offsets of every file. Without it, three of every fifth file are taken.
"""

import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import BUILD, SHARED, Case, needs_shared

CUTS = int(os.environ.get("RP_CUTS", 3))
STEP = 1 if "RP_CUTS" in os.environ else 5


def distinct(*patterns):
    """Many workloads have the same file, which is cut only once."""
    paths = sorted(path for pattern in patterns for path in (SHARED / "corpus").glob(pattern))
    files = {(path.name, path.read_bytes()): path for path in paths if path.is_file()}
    return list(files.values())[::STEP]


@needs_shared
class Cuts(Case):
    def cut(self, source, home, others, command):
        """`others` of `home` stand beside it, and `command` takes the copies of the two."""
        folder = Path(tempfile.mkdtemp(dir=self.folder)) / home.name
        for path in {source, *others}:
            copy = folder / path.relative_to(home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copyfile if path == source else os.symlink)(path, copy)
        length, copy = source.stat().st_size, folder / source.relative_to(home)
        sizes = sorted(random.Random(source.name).sample(range(length), min(CUTS, length)))
        words = [copy, ",".join(map(str, reversed(sizes))), *command(folder, copy), "--threads=1"]
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            result = subprocess.run(
                [BUILD / "tests/cut_off", *words], stdout=out, stderr=errors, cwd=self.folder
            )
            errors.seek(0)
            with self.subTest(source):
                self.assertEqual(result.returncode, 0, errors.read().decode(errors="replace"))
        shutil.rmtree(folder.parent)

    def cut_workloads(self, patterns, command):
        for source in distinct(*(f"rocprof-compute/*/*/{pattern}" for pattern in patterns)):
            home = SHARED.joinpath(*source.relative_to(SHARED).parts[:4])
            self.cut(source, home, [path for path in home.rglob("*") if path.is_file()], command)

    def test_timelines_samples_and_compile_reports(self):
        for source in distinct("nvidia/*-*", "rocm/[!l]*/*", "rocm/llama*/*/*", "other/*.json"):
            self.cut(source, source.parent, [], lambda _, file: ["analyze", file])

    def test_decoded_traces(self):
        """A wave's file stands in its folder without the other waves."""
        for source in distinct("thread-trace/*/*/*.json"):
            others = source.parent.glob("[cfor]*.json")
            self.cut(source, source.parent, others, lambda _, file: ["analyze", file])

    def test_counters_and_machines(self):
        command = "analyze", "--no-plot", "-b", "sol", "roof", "findings", "-p"
        self.cut_workloads(["*.csv", "*.yaml"], lambda folder, _: [*command, folder])

    def test_plans(self):
        self.cut_workloads(["perfmon/*"], lambda folder, _: ["query", folder, "SELECT 1"])

    def test_panel_files(self):
        for source in distinct("rocprof-compute-configs/*/**/*.yaml"):
            flags = "analyze", "--list-metrics", source.parent.name, "--config-dir"
            self.cut(source, source.parents[1], [], lambda folder, _, flags=flags: [*flags, folder])
