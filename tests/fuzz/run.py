"""Runs libFuzzer on each target for an amount of CPU time, and stops at the first fault."""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import seeds  # noqa: E402
from support import BUILD  # noqa: E402

# Short stacks of allocations and a small quarantine are faster. A replay gives the whole stacks.
SANITIZERS = {
    "ASAN_OPTIONS": "malloc_context_size=2:quarantine_size_mb=32:allocator_release_to_os_interval_ms=-1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def fuzz(target, seconds, program, scratch):
    """What it has found stays in the corpus folder, so a later run goes on from there."""
    work = BUILD / "fuzz" / "runs" / target
    (work / "corpus").mkdir(parents=True, exist_ok=True)
    paths = seeds.write(target, scratch, with_corpus=True)
    longest = max(4096, *(path.stat().st_size * 5 // 4 for path in paths))
    flags = ["-timeout=0", "-entropic_scale_per_exec_time=1", "-reload=0", f"-max_len={longest}"]
    flags += ["-print_final_stats=1", "-print_coverage=1", "-print_funcs=0", "-rss_limit_mb=3000"]
    used = 0
    with open(work / "log", "w") as log:
        process = subprocess.Popen(
            [program, *flags, f"-artifact_prefix={work}/", work / "corpus", paths[0].parent],
            stderr=log,
            env={**SANITIZERS, **os.environ, **seeds.settings(scratch)},
        )
        while process.poll() is None and (used := cpu_seconds(process.pid)) < seconds:
            time.sleep(0.5)
        process.send_signal(signal.SIGUSR1)
        is_clean = process.wait() == 0 and used >= seconds
    text = (work / "log").read_text(errors="replace")
    runs = re.findall(r"number_of_executed_units: (\d+)", text)
    outcome = "nothing found" if is_clean else f"FAILED, see {work / 'log'}"
    print(f"{target}: {used:.0f} s of CPU, {runs[0] if runs else '?'} runs, {outcome}", flush=True)
    return is_clean


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=", ".join(seeds.TARGETS))
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--program", default=BUILD / "fuzz" / "tests" / "fuzz")
    args = parser.parse_args()
    for target in args.targets or seeds.TARGETS:
        with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
            if not fuzz(target, args.seconds, args.program, Path(scratch)):
                sys.exit(1)


if __name__ == "__main__":
    main()
