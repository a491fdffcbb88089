"""Stand-ins for nsys and rocprofv3. Each refuses arguments that the real one would not take, or that
lack what a report needs; then it runs the program, and writes the synthetic trace of traces.py."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import traces

REPORT_MAGIC = b"NVIDIA Tegra Profiler Report 1."


def install(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_text(
            f'#!/bin/sh\nexec {sys.executable} -B "{__file__}" {name} "$@"\n'
        )
        (folder / name).chmod(0o755)
    return folder


def run_program(words):
    print("Collecting data...", flush=True)
    status = subprocess.run(words, env={**os.environ, "PROFILED": "1"}).returncode
    return 128 - status if status < 0 else status


def nsys_export(words):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--type", choices=["sqlite"], required=True)
    parser.add_argument("-o", type=Path, required=True)
    parser.add_argument("report", type=Path)
    options = parser.parse_args(words)
    if options.report.read_bytes() != REPORT_MAGIC:
        sys.exit("Exportation error: the report is from a later version")
    traces.write_nsys(options.o)


def nsys_profile(words):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    fixed = {
        "sample": "none",
        "cudabacktrace": "none",
        "cuda-graph-trace": "node",
        "force-overwrite": "true",
        "stats": "false",
        "export": "sqlite",
    }
    for name, value in fixed.items():
        parser.add_argument(f"--{name}", choices=[value], required=True)
    parser.add_argument("--trace", action="append", required=True)
    parser.add_argument("--output", required=True)
    parser.add_argument("--delay", type=float, default=0)
    parser.add_argument("--duration", type=float)
    parser.add_argument("--capture-range", choices=["cudaProfilerApi", "nvtx"])
    parser.add_argument("--capture-range-end", choices=["stop"])
    for name in ("nvtx-capture", "env-var", "cuda-memory-usage"):
        parser.add_argument(f"--{name}")
    parser.add_argument("program", nargs=argparse.REMAINDER)
    options = parser.parse_args(words)
    if len(options.trace) > 1 or not {"cuda", "nvtx"} <= set(options.trace[0].split(",")):
        parser.error("--trace is given once, with cuda and nvtx")
    if (options.capture_range == "nvtx") != bool(options.nvtx_capture):
        parser.error("--capture-range=nvtx and --nvtx-capture go together")
    status = run_program(options.program)
    if options.delay < 60:
        Path(options.output + ".nsys-rep").write_bytes(REPORT_MAGIC)
        traces.write_nsys(Path(options.output + ".sqlite"))
    return 143 if options.duration else status  # It stops the program with SIGTERM.


def rocprofv3(words):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in ("kernel", "memory-copy", "hip-runtime", "marker"):
        parser.add_argument(f"--{name}-trace", action="store_true", required=True)
    parser.add_argument("--output-format", choices=["csv", "json", "rocpd"], required=True)
    parser.add_argument("--output-directory", type=Path, required=True)
    parser.add_argument(
        "--collection-period", type=lambda text: [float(n) for n in text.split(":")]
    )
    parser.add_argument("--selected-regions", action="store_true")
    end = words.index("--")
    options = parser.parse_args(words[:end])
    status = run_program(words[end + 1 :])
    host = options.output_directory / "host"
    options.output_directory.mkdir()
    if options.output_format == "csv":
        traces.write_rocprof_csv(host)
        return status
    host.mkdir()
    if options.output_format == "json":
        traces.write_rocprof_json(host / f"{traces.PID}_results.json")
    else:
        traces.write_rocpd(host / f"{traces.PID}_results.db")
    return status


if __name__ == "__main__":
    tool, *arguments = sys.argv[1:]
    with open(os.environ.get("STAND_IN_LOG", os.devnull), "a") as log:
        print(json.dumps([tool, *arguments]), file=log)
    if tool == "rocprofv3":
        sys.exit(rocprofv3(arguments))
    sys.exit({"profile": nsys_profile, "export": nsys_export}[arguments[0]](arguments[1:]))
