"""Measures Ridgepoint against its targets and its peers, in one run. See docs/performance.md."""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import instructions
import serving
import traces

ROOT = Path(__file__).resolve().parent.parent
RIDGEPOINT = ROOT / "build" / "ridgepoint"
GENERATE = ROOT / "build" / "ridgepoint-generate"
REAL = ROOT.parent / "shared/corpus/rocprof-compute/kernel/MI300X_A1"
WIDE_DISPATCHES = 10_000
LONG_ROWS = 20_000_000
STEP_TABLES = ROOT / "build" / "ridgepoint-step-tables"
TRACE_KERNELS = 2_000_000
TRACE_BYTES = 10**9
PC_SAMPLES = 10**7
FEED_COLLECTOR = [
    ROOT / "build/ridgepoint-feed-collector",
    ROOT / "build/libridgepoint-collector.so",
]
COUNTERS_A_LAUNCH = 32
SERVED_KERNELS = 4_500_000  # With their calls and ranges, over 10 million events.
SERVED_DISPATCHES = 100_000

Command = Sequence[object]


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float


def run_once(command: Command) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        if status:
            errors.seek(0)
            sys.exit(f"{command[0]} failed: {errors.read()[-2000:].decode(errors='replace')}")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(rounds: int, *commands: Command) -> list[Cost]:
    """Medians, and the highest memory. The commands take turns, so that drift hits all alike."""
    turns = [[run_once(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(
            statistics.median(cost.wall_s for cost in costs),
            statistics.median(cost.cpu_s for cost in costs),
            max(cost.peak_mb for cost in costs),
        )
        for costs in zip(*turns)
    ]


def analyze(workload: Path, *flags: object) -> Command:
    return [RIDGEPOINT, "analyze", "-p", workload, *flags]


def generate(folder: Path, *flags: object) -> Path:
    if not (folder / "sysinfo.csv").exists():  # It is written last.
        shutil.rmtree(folder, ignore_errors=True)
        run_once([GENERATE, folder, *flags])
    return folder


def size_of(workload: Path) -> tuple[int, int]:
    """Dispatches and counters."""
    command = [str(RIDGEPOINT), "info", str(workload), "--output-format", "json"]
    rows = json.loads(subprocess.check_output(command))["sections"][0]["tables"][0]["rows"]
    facts = {row["id"]: row["value"] for row in rows}
    return facts["capture.dispatches"], facts["capture.counters"]


class Scoreboard:
    def __init__(self) -> None:
        self.missed = 0

    def at_most(self, what: str, figure: float, limit: float, detail: str = "") -> None:
        self.show(what, figure, f"<= {limit:.4g}", figure <= limit, detail)

    def at_least(self, what: str, figure: float, limit: float, detail: str = "") -> None:
        self.show(what, figure, f">= {limit:.4g}", figure >= limit, detail)

    def show(self, what: str, figure: float, target: str, met: bool, detail: str) -> None:
        self.missed += not met
        print(f"{'ok' if met else 'MISS':5}{what:46}{figure:8.2f}  {target:9}{detail}", flush=True)

    def skip(self, what: str, why: str) -> None:
        print(f"{'skip':5}{what:46}{why}", flush=True)


def against(ours_s: float, theirs_s: float) -> str:
    return f"{ours_s:.3f} s against {theirs_s:.3f} s"


def bench_small(board: Scoreboard) -> None:
    what = "real, 3 dispatches: ms"
    if not REAL.is_dir():
        board.skip(what, "../shared is not there")
        return
    board.at_most(what, measure(41, analyze(REAL))[0].wall_s * 1000, 30)


def bench_wide(board: Scoreboard, data: Path) -> None:
    workload = generate(data / "wide", "--dispatches", WIDE_DISPATCHES)
    (ours,) = measure(15, analyze(workload))
    dispatches, counters = size_of(workload)
    board.at_most("wide: peak MB", ours.peak_mb, 64 + dispatches * counters / 1e5)
    what, peer = (
        "wide: times faster than rocprof-compute",
        os.environ.get("RP_PEER_ROCPROF_COMPUTE"),
    )
    if not peer:
        board.skip(what, f"set RP_PEER_ROCPROF_COMPUTE; ours took {ours.wall_s:.3f} s")
        return
    with tempfile.TemporaryDirectory(dir=data) as scratch:  # The peer writes into its input.
        copy = shutil.copytree(workload, Path(scratch) / "workload")
        theirs = run_once([peer, "analyze", "-p", copy])
    detail = f"{against(ours.wall_s, theirs.wall_s)} and {theirs.peak_mb:.0f} MB"
    board.at_least(what, theirs.wall_s / ours.wall_s, 500, detail)


def bench_long_peers(board: Scoreboard, workload: Path) -> None:
    what = "long: CPU time over igzip -d's"
    if igzip := shutil.which("igzip"):
        ours, theirs = measure(7, analyze(workload), [igzip, "-dc", *workload.glob("*.gz")])
        board.at_most(what, ours.cpu_s / theirs.cpu_s, 2, against(ours.cpu_s, theirs.cpu_s))
    else:
        board.skip(what, "igzip is not on PATH")
    what = "long: times faster than DuckDB"
    if duckdb := shutil.which("duckdb"):
        files = str(workload / "*.gz").replace("'", "''")
        query = (
            "SELECT count(*), sum(total) FROM (SELECT sum(Counter_Value) AS total "
            f"FROM read_csv('{files}') GROUP BY Dispatch_ID, Counter_Name)"
        )
        ours, theirs = measure(3, analyze(workload), [duckdb, "-c", query])
        board.at_least(what, theirs.wall_s / ours.wall_s, 10, against(ours.wall_s, theirs.wall_s))
    else:
        board.skip(what, "duckdb is not on PATH")


def bench_long(board: Scoreboard, data: Path) -> None:
    large, small = (
        generate(data / f"long-{rows}", "--layout", "long", "--gzip", "--rows", rows)
        for rows in (LONG_ROWS, LONG_ROWS // 10)
    )
    dispatches, counters = size_of(large)
    bench_long_peers(board, large)
    one, two, tenth = measure(
        9,
        analyze(large, "--threads", 1),
        analyze(large, "--threads", 2),
        analyze(small, "--threads", 2),
    )
    board.at_least(
        "long: two threads over one", one.wall_s / two.wall_s, 1.7, against(two.wall_s, one.wall_s)
    )
    board.at_most(
        "long: time for ten times the rows",
        two.wall_s / tenth.wall_s,
        11,
        against(two.wall_s, tenth.wall_s),
    )
    board.at_most("long: peak MB", two.peak_mb, 64 + dispatches * counters / 1e5)
    (one_kernel,) = measure(3, analyze(large, "-k", 0))
    board.at_most(
        "long, one kernel of six: peak MB", one_kernel.peak_mb, 64 + dispatches * counters / 6e5
    )


def bench_timelines(board: Scoreboard, data: Path) -> None:
    export = traces.nsys_export(data / "trace.sqlite", TRACE_KERNELS)
    ours, alone, theirs = measure(
        5,
        analyze(export),
        analyze(export, "--threads", 1),
        [STEP_TABLES, export, *traces.NSYS_TABLES],
    )
    what = "nsys: time over stepping through its rows"
    detail = f"{against(ours.wall_s, theirs.wall_s)}; {alone.wall_s:.3f} s on one thread"
    board.at_most(what, ours.wall_s / theirs.wall_s, 1, detail)
    board.at_most("nsys: peak MB", ours.peak_mb, export.stat().st_size / 1e6)
    text = traces.chrome_trace(data / "trace.json", TRACE_BYTES)
    (ours,) = measure(5, [RIDGEPOINT, "query", text, "SELECT count(*) FROM dispatches"])
    rate = text.stat().st_size / 1e6 / ours.cpu_s
    board.at_least("trace JSON: MB a CPU second", rate, 400, f"in {ours.peak_mb:.0f} MB")


def bench_instructions(board: Scoreboard, data: Path) -> None:
    with ProcessPoolExecutor(1) as pool:  # A child's peak memory starts at that of its parent.
        inputs = {
            "host-trap CSV": pool.submit(
                instructions.sample_csv, data / "host_trap.csv", PC_SAMPLES, False
            ),
            "stochastic CSV": pool.submit(
                instructions.sample_csv, data / "stochastic.csv", PC_SAMPLES, True
            ),
            "stochastic JSON": pool.submit(
                instructions.sample_json, data / "samples.json", PC_SAMPLES // 10
            ),
            "decoded trace": pool.submit(
                instructions.decoded_trace, data / "ui_output", TRACE_BYTES
            ),
        }
    for what, made in inputs.items():
        path = made.result()
        size_mb = sum(f.stat().st_size for f in (path.iterdir() if path.is_dir() else [path])) / 1e6
        (ours,) = measure(3, analyze(path))
        detail = f"{size_mb:.0f} MB in {ours.cpu_s:.2f} s"
        board.at_least(f"{what}: MB a CPU second", size_mb / ours.cpu_s, 300, detail)
        board.at_most(f"{what}: peak MB", ours.peak_mb, size_mb / 2)


def bench_collector(board: Scoreboard, data: Path) -> None:
    data.mkdir(parents=True, exist_ok=True)
    for what, launches, instances in (("a record", 300_000, 1), ("32 records", 100_000, 32)):
        with tempfile.TemporaryDirectory(dir=data) as folder:
            feed = ["env", f"ROCPROF_OUTPUT_PATH={folder}", *FEED_COLLECTOR, launches, instances]
            (ours,) = measure(3, feed)
            path = next(Path(folder).glob("*.csv.gz"))
            with gzip.open(path) as file:
                shrinks = file.seek(0, os.SEEK_END) / path.stat().st_size
        rate = launches * COUNTERS_A_LAUNCH * instances / ours.cpu_s / 1e6
        board.at_least(f"collector, {what} a counter: million/s", rate, 5)
        board.at_least(f"collector, {what} a counter: CSV over file", shrinks, 5)


def bench_serving(board: Scoreboard, data: Path) -> None:
    data.mkdir(parents=True, exist_ok=True)
    export = traces.nsys_export(data / "served.sqlite", SERVED_KERNELS)
    with serving.serve(RIDGEPOINT, export) as client:
        times = serving.window_times_ms(client)
    detail = f"median {statistics.median(times):.1f} of {len(times)} windows"
    board.at_most("serve: slowest timeline window, ms", max(times), 50, detail)
    flags = "--layout", "native", "--gzip", "--dispatches", SERVED_DISPATCHES
    workload = generate(data / "served", *flags)
    (afresh,) = measure(1, analyze(workload, "-k", 0, "-b", 2))
    with serving.serve(RIDGEPOINT, workload) as client:
        views = serving.filter_times_ms(client, 6)
    slowest = max(views, key=lambda view: views[view])
    detail = f"panel {slowest}; median {statistics.median(views.values()):.0f}"
    detail += f"; {1000 * afresh.wall_s:.0f} without the server"
    board.at_most("serve: slowest change of kernel, ms", views[slowest], 200, detail)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, default=ROOT / "build/bench", help="kept for later runs"
    )
    parser.add_argument(
        "--only", choices=["workloads", "timelines", "serving", "instructions", "collector"]
    )
    arguments = parser.parse_args()
    data: Path = arguments.data
    board = Scoreboard()
    if arguments.only in (None, "workloads"):
        bench_small(board)
        bench_wide(board, data)
        bench_long(board, data)
    if arguments.only in (None, "timelines"):
        bench_timelines(board, data)
    if arguments.only in (None, "serving"):
        bench_serving(board, data)
    if arguments.only in (None, "instructions"):
        bench_instructions(board, data)
    if arguments.only in (None, "collector"):
        bench_collector(board, data)
    return 1 if board.missed else 0


if __name__ == "__main__":
    sys.exit(main())
