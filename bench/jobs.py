"""The cost of a report on many ranks, in each process."""

import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from measure import RIDGEPOINT, Command, Cost, Scoreboard, generate, run_cached
from ranks import Job

RANKS = 1024
STEPS = 500
TINY_RANKS = 10_240
WORKLOADS = 8


def each_process(time: str, launcher: Command, program: Path, job: Path) -> list[Cost]:
    """GNU time is small, and a process's peak memory starts at that of its parent."""
    with tempfile.TemporaryDirectory() as folder:
        timed = [time, "-a", "-o", f"{folder}/costs", "-f", "%e %U %S %M"]
        run_cached([*launcher, *timed, program, "report", job, "-o", f"{folder}/report"])
        rows = [
            [*map(float, row.split())] for row in Path(folder, "costs").read_text().splitlines()
        ]
    return [Cost(wall, user + system, kb * 1024 / 1e6, user) for wall, user, system, kb in rows]


def one_process(time: str, job: Path) -> Cost:
    return each_process(time, [], RIDGEPOINT, job)[0]


def write_job(board: Scoreboard, ranks: int, steps: int) -> Path:
    with ProcessPoolExecutor(1) as pool:
        job = Job(ranks, steps, late=ranks // 3)
        return pool.submit(job.write, board.data / f"job-{ranks}-{steps}").result()


def link_workloads(board: Scoreboard, ranks: int) -> Path:
    job = board.data / f"workloads-{ranks}"
    for rank in range(0 if job.exists() else ranks):
        seed = rank % WORKLOADS + 1
        workload = generate(board.data / f"rank-workload-{seed}", "--seed", seed)
        job.mkdir(exist_ok=True)
        (job / str(rank)).symlink_to(workload.resolve())
    return job


def bench_ranks(board: Scoreboard) -> None:
    time, mpirun = shutil.which("time"), shutil.which("mpirun")
    program = RIDGEPOINT.with_name("ridgepoint-mpi")
    if not time:
        board.skip("ranks", "GNU time is not on PATH")
        return
    ranks = RANKS * board.scale
    few, all_ = (write_job(board, count, STEPS) for count in (ranks // 8, ranks))
    size_mb = sum(path.stat().st_size for path in all_.iterdir()) / 1e6
    launchers: dict[str, Command] = {"no MPI": []}
    if mpirun and program.exists():
        launchers |= {f"mpirun -n {n}": [mpirun, "-n", n] for n in (1, 2, 4)}
    else:
        board.skip("ranks under MPI", "there is no MPI")
    for name, launcher in launchers.items():
        small, large = (
            each_process(time, launcher, program if launcher else RIDGEPOINT, job)
            for job in (few, all_)
        )
        less, more = (max(cost.peak_mb for cost in costs) for costs in (small, large))
        detail = f"{more:.1f} MB against {less:.1f}; {size_mb:.0f} MB in {large[0].wall_s:.2f} s"
        what = f"{ranks} ranks, {name}: kB more a rank"
        board.at_most(what, 1000 * (more - less) / (ranks - ranks // 8), 2, detail)
    board.track("ranks", 1, partial(one_process, time, all_))
    jobs: dict[str, tuple[int, float, Callable[[int], Path]]] = {
        "tiny ranks": (TINY_RANKS * board.scale, 2.0, lambda count: write_job(board, count, 1)),
        "workload ranks": (ranks // 4, 16.0, lambda count: link_workloads(board, count)),
    }
    for name, (count, limit_kb, make) in jobs.items():
        half = one_process(time, make(count // 2))
        whole = board.track(name, 3, partial(one_process, time, make(count)))
        detail = f"{1e3 * whole.cpu_s / count:.2f} ms of CPU a rank; {whole.peak_mb:.0f} MB in all"
        more_kb = 1000 * (whole.peak_mb - half.peak_mb) / (count // 2)
        board.at_most(f"{count} {name}: kB more a rank", more_kb, limit_kb, detail)
