"""One allocation, read or write fails, the disk fills up, or Ctrl-C comes: at seeded steps of each
command. What it leaves is the old output, byte for byte, or else all of the right one.

RP_FAULT_SAMPLES tries more steps of each.
"""

import gzip
import os
import random
import re
import shutil
import signal
import subprocess
import zipfile

import binaries
import catalogs
import traces
from support import BUILD, Case, generate
from workloads import launch, write_csv, write_workload

SAMPLES = int(os.environ.get("RP_FAULT_SAMPLES", 2))
FEW = "-b 2.1.0 --no-plot"
REPORT = ("report.md", "report.html", "comparison.md", "metadata.json", "summary.json", "notes")
METADATA = '{"schema_version": 1, "run": {"window": "old"}}'
HEAD = (  # As Ridgepoint's own pages start.
    '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
)

# The files that are replaced only if they are an earlier run's.
OLD = {
    "d/report.md": "# old\n\n1 case: 1 OK, 0 FAIL.\n",
    "d/report.html": HEAD + "</head>\n<body>\n<h1>old</h1>\n<p>1 case: 1 OK, 0 FAIL.</p>\n",
    "d/comparison.md": "# Comparison\n\nBase: old\n",
    "d/metadata.json": METADATA,
    "d/summary.json": f'{{"metadata": {METADATA}}}',
    "empirRoof_gpu-0.html": HEAD + "old",
}

# Each command, and the files that are there before it. "../" leads to the inputs.
COMMANDS = {
    **{
        f"analyze ../w {FEW} --output-format {kind} -o d/out": ["d/out"]
        for kind in ("json", "txt", "markdown", "html", "db")
    },
    f"analyze ../w {FEW} --output-format csv --output-name d/out": [],
    "analyze ../w -b 3 --output-format svg --output-name d/out": [],
    f"analyze ../w {FEW} --save-dfs d -q": ["d/2.1_System_Speed-of-Light.csv", "d/notes"],
    "analyze ../lanes --list-stats --gen-pmc d/out.gz": ["d/out.gz"],
    "analyze ../w -b 4": ["empirRoof_gpu-0.html"],
    "query ../rocpd.gz SELECT*FROM(dispatches) -o d/out": ["d/out"],
    "whatif ../nsys --scale gemm=2 --scale-host step=0.5 --fix sync -o d/out": ["d/out"],
    "info ../csv --output-format json -o d/out": [],
    "report ../trace.gz ../nsys -o d": [f"d/{name}" for name in REPORT],
    "report ../nsys --compare ../nsys -o d/new": [],
    "compare ../nsys ../nsys -o d/out": ["d/out"],
    **{
        f"export ../a.zip --to {kind} -o d/out": ["d/out"]
        for kind in ("capture", "project", "html", "perfetto")
    },
    "export ../job --to parquet -o d/new": [],
    "export ../nsys --to csv -o d": [],
    "report ../job -o d": [f"d/{name}" for name in REPORT],
    "catalog expand gfx942 ../own -o d/out": ["d/out"],
    "catalog apply gfx950 ../delta ../panels -o d/new": [],
    "att-setup --trace 0=t --code-object 7=o -o out": ["out", "t", "o"],
}
CAUSES = {
    "memory": "out of memory",
    "read": "Input/output error",
    "fail": "No space left on device",
    "space": "No space left on device",
    "interrupt": "interrupted",
}


def said(result):
    return result.stdout, re.findall("ridgepoint: .*", result.stderr)


def timeless(name, data):
    data = gzip.decompress(data) if name.endswith(".gz") and data != b"old" else data
    return re.sub(rb"20\d{6}_\d{6}", b"", data)


class Faults(Case):
    def setUp(self):
        super().setUp()
        inputs, self.home = self.folder, self.folder / "home"
        write_workload(inputs / "w", pmc_perf=[launch(0, SQ_WAVES=4, SQ_INSTS_VALU_ADD_F32=9)])
        write_csv(inputs / "w/roofline.csv", [{"device": 0, "HBMBw": 4000, "FP32Flops": 90000}])
        generate(inputs / "lanes", "--layout", "lanes", "--dispatches", 2, "--arch", "gfx908")
        database = traces.write_rocpd(inputs / "rocpd").read_bytes()
        binaries.write(inputs / "rocpd.gz", gzip.compress(database))
        traces.write_nsys(inputs / "nsys")
        (inputs / "job").mkdir()
        for rank in range(2):
            traces.write_chrome(inputs / f"job/rank{rank}.json")
        traces.write_rocprof_csv(inputs / "csv")
        with zipfile.ZipFile(inputs / "a.zip", "w") as archive:
            archive.write(traces.write_chrome(inputs / "trace.gz"), "d/trace.gz")
        catalogs.write_tree(inputs / "own", catalogs.OWN)
        catalogs.write_tree(inputs / "panels", catalogs.PANELS)
        (inputs / "delta").write_text("Addition: []\n")

    def state(self):
        paths = {str(path.relative_to(self.home)): path for path in self.home.rglob("*")}
        return {n: p.is_file() and timeless(n, p.read_bytes()) for n, p in paths.items()}

    def attempt(self, command, fault, threads=1, **env):
        """Gives the result, and what the outputs' folder held before."""
        shutil.rmtree(self.home, ignore_errors=True)
        (self.home / "d").mkdir(parents=True)
        (self.home / "tmp").mkdir()
        catalogs.write_tree(self.home, {name: OLD.get(name, "old") for name in COMMANDS[command]})
        old = self.state()
        flags = [f"--threads={threads}"] * (not command.startswith(("catalog", "att-setup")))
        result = subprocess.run(
            [BUILD / "tests/fail_steps", *command.split(), *flags],
            cwd=self.home,
            env={**os.environ, "TMPDIR": str(self.home / "tmp"), "RP_FAULT": fault, **env},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            capture_output=True,
            errors="replace",
        )
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error")
        return result, old

    def check(self, kind, result, old, new):
        left, step = self.state(), re.findall(r"spoiled (\w+)", result.stderr)
        if kind == "fail" and step in (["unlinkat"], ["unlink"]):  # What it could not remove stays.
            left = {name: data for name, data in left.items() if "ridgepoint-" not in name}
        if kind == "interrupt" and step:
            self.assertEqual(result.returncode, -signal.SIGINT, result.stderr)
            is_writing = step[0] in ("mkdir", "mkdtemp", "open", "write", "fsync", "linkat")
            allowed = [old] if is_writing else [old, new]
        else:
            self.assertIn(result.returncode, (0, 1), result.stderr)
            allowed = [new] if not result.returncode else [old, new] if kind == "memory" else [old]
        self.assertTrue(left in allowed, f"{result.stderr}{list(left)}")
        if result.returncode:
            self.assertRegex(result.stderr, f"ridgepoint: .*{CAUSES[kind]}")

    def spoil(self, command, generator):
        """Gives the kinds of fault that stopped it."""
        sound, old = self.attempt(command, "fail 0")
        self.assertEqual(sound.returncode, 0, sound.stderr)
        new, stopped = self.state(), set()
        self.assertNotEqual(old, new)
        allocations, reads, writes = map(int, sound.stderr.split()[-3:])
        for kind in CAUSES:
            steps = range(1, {"memory": allocations, "read": reads}.get(kind, writes) + 1)
            steps = generator.choice([steps, steps[-100:]])  # The last ones write the output.
            for step in generator.sample(steps, min(len(steps), SAMPLES)):
                system = generator.choice([{}, {"RP_NO_NAMELESS": "1"}])
                with self.subTest(command, fault=f"{kind} {step}", **system):
                    result, _ = self.attempt(command, f"{kind} {step}", **system)
                    self.check(kind, result, old, new)
                    if result.returncode:
                        stopped.add(kind)
                    else:
                        self.assertEqual(said(result), said(sound))
        return stopped

    def test_each_command_leaves_its_old_output_or_all_of_the_new(self):
        generator = random.Random(SAMPLES)
        stopped = [kind for command in COMMANDS for kind in self.spoil(command, generator)]
        for kind in CAUSES:
            self.assertGreater(stopped.count(kind), len(COMMANDS) // 3, kind)

    def test_ctrl_c_while_several_threads_write(self):
        for rank in range(2, 24):
            traces.write_chrome(self.folder / f"job/rank{rank}.json")
        for step in range(10, 200, 100 // SAMPLES or 1):
            result, old = self.attempt(
                "export ../job --to parquet -o d/new", f"interrupt {step}", 8
            )
            self.assertEqual((result.returncode, self.state()), (-signal.SIGINT, old))
