"""A synthetic rocprofv3: it turns its options into the tool's settings, and becomes the program."""

import os
import sys
from pathlib import Path

SETTINGS = {
    "-A": "ROCPROF_AGENT_INDEX",
    "-d": "ROCPROF_OUTPUT_PATH",
    "--output-format": "ROCPROF_OUTPUT_FORMAT",
    "--kernel-include-regex": "ROCPROF_KERNEL_FILTER_INCLUDE_REGEX",
    "--kernel-iteration-range": "ROCPROF_KERNEL_FILTER_RANGE",
}

tool = Path(os.environ["ROCM_PATH"]) / "lib/rocprofiler-sdk/librocprofiler-sdk-tool.so"
env = {**os.environ, "ROCP_TOOL_LIBRARIES": f"{tool}:"}
words = iter(sys.argv[1:])
while (option := next(words)) != "--":
    if option == "--kernel-trace":
        env["ROCPROF_KERNEL_TRACE"] = "1"
    elif option == "-i":
        env["ROCPROF_COUNTERS"] = Path(next(words)).read_text().strip()
        env["ROCPROF_COUNTER_COLLECTION"] = "1"
    else:
        env[SETTINGS[option]] = next(words)
Path("rocprofv3-ran").touch()
command = list(words)
os.execvpe(command[0], command, env)
