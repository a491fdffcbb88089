"""Times commands, and keeps the score."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RIDGEPOINT = ROOT / "build" / "ridgepoint"
GENERATE = ROOT / "build" / "ridgepoint-generate"

Command = Sequence[object]


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float
    user_s: float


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
    return Cost(
        wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime
    )


def measure(rounds: int, *commands: Command) -> list[Cost]:
    """Medians, and the highest memory. The commands take turns, so that drift hits all alike."""
    turns = [[run_once(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(
            statistics.median(cost.wall_s for cost in costs),
            statistics.median(cost.cpu_s for cost in costs),
            max(cost.peak_mb for cost in costs),
            statistics.median(cost.user_s for cost in costs),
        )
        for costs in zip(*turns)
    ]


class Scoreboard:
    """One run of the benchmarks, on inputs of `scale` times their usual size."""

    def __init__(self, data: Path, scale: int) -> None:
        self.usual_data, self.scale = data, scale
        self.data = data if scale == 1 else data / f"times-{scale}"
        self.missed = 0
        self.costs: dict[str, Cost] = {}  # By input, to compare between scales.
        self.data.mkdir(parents=True, exist_ok=True)

    def measure(self, rounds: int, *commands: Command) -> list[Cost]:
        return measure(max(rounds // self.scale, min(rounds, 2)), *commands)

    def release(self) -> None:
        """Larger inputs than the usual ones are not kept, as together they take 80 GB."""
        if self.scale > 1:
            shutil.rmtree(self.data)
            self.data.mkdir()

    def at_most(self, what: str, figure: float, limit: float, detail: str = "") -> None:
        self.show(what, figure, f"<= {limit:.4g}", figure <= limit, detail)

    def at_least(self, what: str, figure: float, limit: float, detail: str = "") -> None:
        self.show(what, figure, f">= {limit:.4g}", figure >= limit, detail)

    def show(self, what: str, figure: float, target: str, met: bool, detail: str) -> None:
        self.missed += not met
        print(f"{'ok' if met else 'MISS':5}{what:50}{figure:9.2f}  {target:9}{detail}", flush=True)

    def skip(self, what: str, why: str) -> None:
        print(f"{'skip':5}{what:50}{why}", flush=True)


def against(ours_s: float, theirs_s: float) -> str:
    return f"{ours_s:.3f} s against {theirs_s:.3f} s"


def generate(folder: Path, *flags: object) -> Path:
    if not (folder / "sysinfo.csv").exists():  # It is written last.
        shutil.rmtree(folder, ignore_errors=True)
        run_once([GENERATE, folder, *flags])
    return folder
