#!/usr/bin/env python3
"""Checks that an installed ridgepoint analyses a workload, and serves its page and the same values."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

PATIENCE_S = 60


def check(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}")


def fetch(address: str) -> tuple[int, str]:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(address, timeout=PATIENCE_S) as answer:
            return answer.status, answer.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""


def values_of(report: str) -> dict[str, Any]:
    """The value of each metric that has one."""
    tables = (table for section in json.loads(report)["sections"] for table in section["tables"])
    rows = (row for table in tables for row in table["rows"] if "key" in row)
    values = {row["id"]: row.get("value", row.get("avg")) for row in rows}
    return {id: value for id, value in values.items() if value is not None}


def check_page(address: str, values: dict[str, Any]) -> None:
    status, page = fetch(address)
    parts = re.findall(r'(?:src|href)="(\w+\.(?:js|css))"', page)
    check(status == 200 and "app.js" in parts, "serves the page, which names its script")
    for part in parts:
        status, text = fetch(address + part)
        check(status == 200 and text, f"serves {part}, of {len(text)} characters")
    status = fetch(address.rsplit("/", 2)[0] + "/app.js")[0]
    check(status in (403, 404), f"answers {status} without the token")
    deadline = time.monotonic() + PATIENCE_S
    while True:
        capture = json.loads(fetch(address + "api/captures")[1])["captures"][0]
        if capture["state"] != "opening" or time.monotonic() > deadline:
            break
        time.sleep(0.02)
    status, report = fetch(f"{address}api/report?id={capture['id']}")
    check(status == 200 and values_of(report) == values, "serves the values of `analyze`")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="ridgepoint, or its path")
    parser.add_argument("workload", type=Path, help="a folder of counters")
    arguments = parser.parse_args()
    workload = arguments.workload.resolve()
    program = Path(arguments.program).absolute() if "/" in arguments.program else arguments.program
    with tempfile.TemporaryDirectory() as elsewhere:
        command = [program, "analyze", workload, "--output-format", "json"]
        analysis = subprocess.run(command, cwd=elsewhere, stdout=subprocess.PIPE, text=True)
        values = values_of(analysis.stdout) if analysis.returncode == 0 else {}
        check(values, f"analyses {workload.name}: {len(values)} metrics have a value")
        command = [program, "serve", workload, "--port", "0"]
        with subprocess.Popen(command, cwd=elsewhere, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://127\S+", next(server.stdout or iter(()), ""))
                check(address, "listens on the loopback address")
                check_page(address[0] if address else "", values)
            finally:
                server.terminate()
        check(server.returncode == 0, "stops when it is told to")


if __name__ == "__main__":
    main()
