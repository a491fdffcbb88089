"""Times commands, and keeps the score."""

import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RIDGEPOINT = ROOT / "build" / "ridgepoint"
GENERATE = ROOT / "build" / "ridgepoint-generate"

NOISE = 1.1  # Between two timings of one command.
GROWTH_ROUNDS = 5  # One round's ratio varies by as much as NOISE allows.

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


def cache_inputs(command: Command) -> None:
    """Reads what the command's paths hold, which the system may have dropped since it was written."""
    block = bytearray(1 << 20)
    for path in (word for word in command if isinstance(word, Path)):
        for file in filter(Path.is_file, chain([path], path.rglob("*"))):
            with open(file, "rb", buffering=0) as stream:
                while stream.readinto(block):
                    pass


def run_cached(command: Command) -> Cost:
    cache_inputs(command)
    return run_once(command)


def typical(costs: Sequence[Cost]) -> Cost:
    """Medians, and the highest memory."""
    return Cost(
        statistics.median(cost.wall_s for cost in costs),
        statistics.median(cost.cpu_s for cost in costs),
        max(cost.peak_mb for cost in costs),
        statistics.median(cost.user_s for cost in costs),
    )


def extra_cpu_s(whole: Callable[[], Cost], part: Callable[[], Cost]) -> float:
    """What `whole` takes beyond `part`. If noise hides that it is NaN, which meets no target."""
    extra_s = statistics.median(whole().cpu_s - part().cpu_s for _ in range(5))
    return extra_s if extra_s > 0 else math.nan


def mean_user_s(costs: Sequence[Cost]) -> float:
    return statistics.mean(cost.user_s for cost in costs)


class Scoreboard:
    """One run of the benchmarks: at their usual size, or at `scale` times that of `usual`."""

    def __init__(self, data: Path, usual: "Scoreboard | None" = None, scale: int = 1) -> None:
        self.data, self.usual, self.scale = data, usual or self, scale
        self.missed = 0
        self.tracked: dict[str, Callable[[], Cost]] = {}
        self.data.mkdir(parents=True, exist_ok=True)

    def measure(self, rounds: int, *commands: Command) -> list[Cost]:
        """The commands take turns, so that drift hits all alike."""
        rounds = max(rounds // self.scale, min(rounds, 5))
        turns = [[run_cached(command) for command in commands] for _ in range(rounds)]
        return [typical(costs) for costs in zip(*turns)]

    def track(self, what: str, rounds: int, work: Command | Callable[[], Cost]) -> Cost:
        """Measures work whose cost may grow no faster than its input."""

        def run() -> Cost:
            return run_cached(work) if isinstance(work, Sequence) else work()

        self.tracked[what] = run
        if self.scale == 1:
            return typical([run() for _ in range(rounds)])
        small, large = [], []
        for _ in range(GROWTH_ROUNDS):  # Both sizes get the same share of a noisy neighbour.
            before = [self.usual.tracked[what]() for _ in range(self.scale // 2)]
            large += [run()]
            small += [before + [self.usual.tracked[what]() for _ in range(self.scale // 2)]]
        self.show_growth(what, small, large)
        return typical(large)

    def show_growth(self, what: str, small: list[list[Cost]], large: list[Cost]) -> None:
        """The larger inputs may not fit the page cache, so system times do not compare."""
        every_small = list(chain(*small))
        less_s, more_s = mean_user_s(every_small), mean_user_s(large)
        less, more = typical(every_small), typical(large)
        rounds = [one.user_s / mean_user_s(around) for one, around in zip(large, small)]
        detail = (
            f"{against(more_s, less_s)}; rounds {min(rounds):.1f} to {max(rounds):.1f}; "
            f"{more.cpu_s / less.cpu_s:.1f} with system time"
        )
        self.at_most(f"{what}: growth of user time", more_s / less_s, self.scale * NOISE, detail)
        detail = f"{more.peak_mb:.0f} MB against {less.peak_mb:.0f}"
        self.at_most(f"{what}: growth of memory", more.peak_mb / less.peak_mb, self.scale, detail)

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
