"""The targets, each a family of inputs as fuzz.h describes them. It imports from tests/cli."""

import itertools
import json

import capture_seeds
import listings
import ncu_reports
import text_seeds
import traces
from capture_seeds import command
from support import SHARED, generate

ASKED = {
    "api/captures": "",
    "api/browse": "path=@",
    "api/report": "id=3 kernel=0 dispatch=0-1 gpu=0 block=2.1.0 unit=per_wave average=mean only=2",
    "api/blocks": "id=3",
    "api/info": "id=2 Origin=http://localhost:80 Site=same-origin",
    "api/explain": "id=3 metric=l2.hit_rate shape=0",
    "api/timeline": "id=2 from=10 to=90000 pixels=100 lane=0 lanes=4 kernel=gemm",
    "api/flame": "id=2 by=host frames=functions focus=1 from=10 to=90000",
    "api/path": "id=2 from=10 to=90000 pixels=100 window_from=1 window_to=90000 scale=gemm=2",
    "api/whatif": "id=2 scale=gemm=0.5 scale_host=cuda=0 fix=launch_gaps",
    "api/prediction": "id=2 from=10 to=90000 pixels=100 lanes=4 scale=gemm=0.5 fix=sync",
    "api/remedies": "id=2",
    "api/find": "id=2 search=ge limit=3",
    "api/slice": "id=2 slice=1 dispatch=1 way=next at=10 shape=0 window_from=1 window_to=90000",
    "api/stretch": "id=2 slice=1 from=10 to=90000",
    "api/measure": "id=3 metric=l1_load shape=0",
    "api/selection": "id=2 kernel=gemm only=dispatches order=-duration_ns search=1 offset=1",
    "api/ranking": "id=3 metric=l2.hit_rate order=label limit=2",
    "api/counterpart": "base=2 id=2 dispatch=1",
    "api/verdict": "base=3 id=2 shape=0 base_kernel=0 from=10 to=90000",
    "api/waves": "id=1 from=0 to=2000 pixels=100 lane=0 lanes=4",
    "api/compare": "base=2 id=2 threshold=5 base_kernel=gemm",
    "api/export": "id=2 to=perfetto",
    "index.html": "",
}
TOOLS = {
    "open": {"path": "@"},
    "summary": {"path": "@/trace.json", "from_ns": 10, "to_ns": 90000, "table": "kernels"},
    "findings": {"path": "@/code", "offset": 0, "limit": 2},
    "kernels": {"path": "@/trace.json", "search": "ge", "offset": 1},
    "metrics": {"path": "@/workload", "blocks": ["2.1.0"], "kernel": "0", "dispatch": "0-1"},
    "explain": {"metric": "l2.hit_rate", "arch": "gfx908", "normal_unit": "per_wave"},
    "timeline": {"path": "@/trace.json", "lane": 0, "lanes": 4, "slices": 8, "to_ns": 90000},
    "whatif": {"path": "@/trace.json", "scale": ["gemm=0.5"], "scale_host": ["step=2"]},
    "hot_instructions": {"path": "@/code", "kernel": "k", "table": "code.listing"},
    "compare": {"base": "@/trace.json", "new": "@/trace.json", "threshold_pct": 5},
    "query": {"path": "@/trace.json", "sql": "SELECT * FROM dispatches WHERE id > 0", "limit": 1},
}


def message(method, params, **id):
    return json.dumps({"jsonrpc": "2.0", **id, "method": method, "params": params}) + "\n"


def requests(folder):
    captures = folder.parent / "captures"
    listings.write_trace(captures / "code")
    traces.write_chrome(captures / "trace.json")
    generate(captures / "workload", "--dispatches", 3, "--arch", "gfx908")
    for route, parameters in ASKED.items():
        yield f"serve\nGET /!/{route} localhost:80 {parameters}"
    yield "serve\nGET /! [::1]"
    yield "serve\nGET /!/api/report localhost id=2 from=1000 to=80000 rows=3"
    yield "serve\nGET /!/api/report localhost id=3 block=roof type=FP32 level=HBM sort=kernels"
    yield "serve\nGET /!/api/compare localhost base=3 id=3 block=sol kernel=1 base_kernel=g.*"
    yield "serve\nPOST /!/api/open 127.0.0.1 path=@/code/code.json run=1 method=stochastic"
    yield "serve\nPOST /!/api/close localhost id=9"
    yield 'serve\nPOST /!/api/project localhost path=@/z.rocprof-project id=2 id=1\n{"view": 1}'
    manifest = {"version": 1, "run": 0, "codeObjects": [{"id": 7, "path": "code/code.json"}]}
    manifest = json.dumps(manifest | {"traces": [{"path": "trace.json", "shaderEngine": 1}]})
    yield f"serve\nPOST /!/api/att-setup localhost path=@/z.rocprof-att\n{manifest}"
    for id, table in enumerate(["instructions", "dispatches", "counters"], 1):
        asked = f"id={id} offset=1 limit=5\nSELECT *, 1.5, x'00' FROM {table} ORDER BY 2"
        yield f"serve\nPOST /!/api/query localhost {asked}"
    hello = message("initialize", {"protocolVersion": "2025-06-18"}, id=0)
    for tool, arguments in TOOLS.items():
        call = {"name": tool, "arguments": arguments, "_meta": {"progressToken": 7}}
        yield "mcp\n" + hello + message("tools/call", call, id="a")
    meta = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
    meta = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
    for method in ("server/discover", "tools/list", "ping"):
        cancel = message("notifications/cancelled", {"requestId": 1})
        yield "mcp\n" + message(method, meta, id=1) + cancel


def ncu(folder):
    whole = ncu_reports.write_report(folder / "a.ncu-rep", launches=1)
    ranged = ncu_reports.Writer().range(ncu_reports.metrics()).write(folder / "b.ncu-rep")
    for path in (whole, ranged):
        for line in ("analyze a --output-format json", "export a --to parquet -o out"):
            yield command(line, {"a": path.read_bytes()})


def real(*patterns):
    """Those files of ../shared that are small enough to fuzz with, where it is there."""
    for pattern in patterns:
        for path in sorted((SHARED / "corpus").glob(pattern)):
            files = capture_seeds.files_of(path)
            if sum(map(len, files.values())) < 60_000:
                yield command(f"analyze {path.name} --output-format json", files)


TARGETS = {
    "scanners": (text_seeds.scanners, ()),
    "settings": (text_seeds.settings, ()),
    "texts": (
        capture_seeds.texts,
        ("rocm/sdk-docs/*", "rocm/rocprof-v*/*", "nvidia/*.csv", "other/*.json"),
    ),
    "binaries": (capture_seeds.binaries, ("nvidia/*.sqlite", "rocm/rpd/*.rpd")),
    "requests": (requests, ()),
    "ncu": (ncu, ()),
}


def settings(scratch):
    for name in ("tmp", "captures"):
        (scratch / name).mkdir(exist_ok=True)
    return {"TMPDIR": str(scratch / "tmp"), "RP_FUZZ_CAPTURES": str(scratch / "captures")}


def write(target, scratch, with_corpus=False):
    """Returns the paths of the target's seeds."""
    make, patterns = TARGETS[target]
    (scratch / "made").mkdir()
    (scratch / "seeds").mkdir()
    paths = []
    for seed in itertools.chain(make(scratch / "made"), real(*patterns) if with_corpus else ()):
        paths.append(scratch / "seeds" / f"{len(paths):03}")
        paths[-1].write_bytes(capture_seeds.as_bytes(seed))
    return paths
