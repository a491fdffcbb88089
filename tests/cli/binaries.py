"""Synthetic captures in formats that have no real sample here, each built from its spec."""

import hashlib
import json
import struct

from support import BUILD

NONE = 0xFFFFFFFF

# The first bytes of real thread traces.
GFX950_HEADER, GFX1100_HEADER = bytes.fromhex("11800f00"), bytes.fromhex("91019068")

# The stand-in disassembler prints a code object as it is, so this is both.
LISTING = """
SYMBOL TABLE:
0000000000001700 g     F .text\t000000000000001c .protected _Z4copyPf
0000000000001800 g     F .text\t0000000000000004 .protected unused

Disassembly of section .text:

0000000000001700 <_Z4copyPf>:
; copy(float*)():
; {source}:2
\tglobal_load_dword v1, v[0:1], off                    // 000000001700: DC508000 017F0000
; {source}:3 (discriminator 1)
\ts_waitcnt vmcnt(0)                                   // 000000001708: BF8C0F70
\ts_cbranch_scc0 skip                                  // 00000000170C: BF840002
\tv_add_f32_e32 v1, v1, v1                             // 000000001710: 02020301
\ts_endpgm                                             // 000000001714: BF810000

0000000000001718 <skip>:
\ts_endpgm                                             // 000000001718: BF810000
\ts_nop 0                                              // 00000000171C: BF800000

0000000000001800 <unused>:
\ts_endpgm                                             // 000000001800: BF810000
"""


def code_object(source="/synthetic/copy.hip"):
    return LISTING.format(source=source).encode()


def trace(*lines):
    """For tests/fake/decoder.c."""
    return ("SYNTHETIC\n" + "\n".join(lines) + "\n").encode()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def raw_run(folder, run=1, source="/synthetic/copy.hip"):
    """Three waves on two engines, in code object 7."""
    waves = trace("wave 0 1000 7 1700", "wave 1 1010 7 1700")
    write(folder / f"9_5_shader_engine_0_{run}.att", waves)
    write(folder / f"9_5_shader_engine_1_{run}.att", trace("wave 0 2000 7 1700"))
    write(folder / "9_gfx942_code_object_id_7.out", code_object(source))
    return folder


def stand_ins(folder):
    """The environment in which both tools are stand-ins."""
    program = write(folder / "rocm/llvm/bin/llvm-objdump", b'#!/bin/sh\nexec /bin/cat "$4"\n')
    program.chmod(0o755)
    decoder = BUILD / "tests/libfake_decoder.so"
    return {"RP_TRACE_DECODER": str(decoder), "ROCM_PATH": str(folder / "rocm")}


NO_DECODER = {"RP_TRACE_DECODER": "", "ROCM_PATH": "/absent", "LD_LIBRARY_PATH": ""}


def fields(size, *values, tail=b""):
    """Each value is (offset, struct's letter, number or bytes)."""
    data = bytearray(size)
    for at, letter, *value in values:
        struct.pack_into("<" + letter, data, at, *value)
    return bytes(data) + tail


def item(size, *values, tail=b""):
    return fields(size, (0, "I", size + len(tail)), *values, tail=tail)


def record(family, payload=b"", session=1, device=0, kind=2, flags=0, status=0):
    kind_name, name = b"application/vnd.iree.hal.profile." + family.encode(), b"amd-gpu"
    tail = kind_name + name + payload
    return fields(
        104,
        (0, "4Q", 104 + len(tail), len(payload), session, 77),
        (56, "5I", 104, len(kind_name), len(name), device, 3),
        (80, "2QIH", flags, 5 * flags, status, kind),
        tail=tail,
    )


def irpf(*records, finished=True):
    body = b"".join(records)
    return b"IRPF" + struct.pack("<HHIIQ", 2, 0, 24, 0, finished * (24 + len(body))) + body


def device(ordinal, hz):
    return item(40, (4, "2I", 2 * bool(hz), ordinal), (32, "Q", hz))


def function(ordinal, name):
    return item(64, (8, "QI", 5, ordinal), (44, "I", len(name)), tail=name.encode())


def event(number, ordinal, start, end, counts=(4, 2, 1)):
    shape = (44, "7I", ordinal, *counts, 64, 1, 1)
    return item(88, (8, "Q", number), (32, "Q", 5), shape, (72, "2Q", start, end))


def counter(ordinal, name, first, slots):
    places = (16, "Q5I", 9, ordinal, first, slots, 2, len(name))
    return item(48, places, tail=b"SQ" + name.encode())


def sample(dispatch, *values, flags=1):
    tail = struct.pack(f"<{len(values)}Q", *values)
    return item(112, (4, "I", flags), (24, "2Q", 9, dispatch), (104, "I", len(values)), tail=tail)


def irpf_trace(number, engine, data):
    head = item(88, (4, "3IQ", 1, 0, engine, number), (80, "Q", len(data)))
    return record("executable-traces", head + data)


def hrx_profile(*more, elf=None, base=0x7000000):
    """At 100 MHz, gemm runs 0-1000 ns and 5000-8000, and relu 2000-2500."""
    elf = elf or code_object()
    events = event(11, 0, 900, 1000) + event(12, 1, 1100, 1150)
    return irpf(
        record("session", kind=1),
        record("devices", device(0, 100_000_000)),
        record("executable-functions", function(0, "gemm") + function(1, "relu")),
        record("executable-functions", function(0, "repeated")),
        record("executable-code-objects", item(48, (8, "3Q", 5, 7, len(elf)), tail=elf)),
        record("executable-code-object-loads", item(40, (8, "4Q", 5, 7, base, 0x4000))),
        record("clock-correlations", item(72, (4, "I", 16))),
        record("dispatch-events", events),
        record("dispatch-events", event(13, 0, 1400, 1700, counts=(0, 0, 0))),
        record("counters", counter(0, "SQ_WAVES", 0, 2) + counter(1, "SQ_BUSY", 2, 1)),
        record("counter-samples", sample(12, 3, 4, 50)),
        *more,
        record("session", kind=3),
    )


def chunk(kind, size, *values, tail=b""):
    return fields(size, (0, "B", kind), (8, "I", size + len(tail)), *values, tail=tail)


def spm_chunk():
    """Three samples of two counters and a component, 4096 ticks apart."""
    group = fields(16, (0, "3I", 29, 16, 5), tail=b"Cache" + struct.pack("<2I", 0, 1))
    hits = fields(24, (0, "6I", 35, 24, 6, 5, 0, 1), tail=b"L2 hitabout")
    raw = fields(24, (0, "6I", 30, 24, 6, 0, 0, 5), tail=b"SQ_RAW")
    ticks = struct.pack("<3Q", *(2**40 + 4096 * i for i in range(3)))
    values = struct.pack("<9d", 90, 80.5, 70, 0, 0, 0, 1, 2, 3)
    return chunk(128, 44, (24, "5I", 3, 1, 2, 1, 4096), tail=ticks + group + hits + raw + values)


def rgp(*traces, more=b"", elf=None, base=0x8000000, level=12, room=0x2000):
    """One pipeline, whose API hash is abc, and a trace for each engine."""
    note = b"\n.internal_pipeline_hash\x92\xcf" + struct.pack(">QBQ", 21, 0xCF, 22)
    elf = (elf or code_object()).ljust(room, b"\n") + note
    facts = [(56, "2I", 2, 20), (96, "I", level), (152, "9s", b"synthetic"), (424, "Q", 50_000_000)]
    load = fields(40, (8, "3Q", base, 21, 22))
    data = b"B00P" + fields(52, (0, "4I", 1, 6, 0, 56)) + chunk(0, 768, *facts) + chunk(7, 112)
    data += chunk(
        9, 32, (28, "I", 1), tail=struct.pack("<I", len(elf)) + elf + bytes(-len(elf) % 4)
    )
    data += chunk(10, 32, (24, "2I", 40, 1), tail=load)
    data += chunk(11, 32, (24, "2I", 88, 1), tail=fields(88, (0, "3Q", 0xABC, 21, 22)))
    for engine, stream in enumerate(traces):
        data += chunk(1, 32, (16, "I", engine))
        data += chunk(2, 24, (16, "2I", len(data) + 24, len(stream)), tail=stream)
    return data + more


def archive(capture, files=None, version=2, **more):
    """ROCprofGUI's .rocprof-capture."""
    files = {
        k: v if isinstance(v, bytes) else json.dumps(v).encode() for k, v in (files or {}).items()
    }
    whole = {"id": "", "name": "synthetic", "format": "synthetic", "architecture": "gfx942"}
    whole |= {"unit": "ns", "origin": "0", "start": 0, "end": 1, "sources": {}, "metadata": {}}
    lists = ("warnings", "waves", "intervals", "instructions", "counters", "dispatches")
    listed = [
        {"path": name, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        for name, data in files.items()
    ]
    capture = {**whole, **{key: [] for key in lists}, **capture}
    return pack({"capture": capture, "sources": {}, "files": listed, **more}, files, version)


def pack(manifest, files, version=2):
    text = json.dumps(manifest).encode()
    head = b"RPCAP00%d" % version + struct.pack("<Q", len(text)) + hashlib.sha256(text).digest()
    return head + text + b"".join(files.values())


def unpack(data):
    """The manifest and the files of an archive, which must be as its spec says."""
    end = 48 + struct.unpack_from("<Q", data, 8)[0]
    assert data[:8] == b"RPCAP002" and hashlib.sha256(data[48:end]).digest() == data[16:48]
    manifest, files = json.loads(data[48:end]), {}
    for entry in manifest["files"]:
        files[entry["path"]] = data[end : end + entry["size"]]
        assert hashlib.sha256(files[entry["path"]]).hexdigest() == entry["sha256"]
        end += entry["size"]
    assert end == len(data)
    return manifest, files


def loom_report(**changes):
    resources = {"vector": {"final": {"register_count": 24}}, "occupancy_percent": 62.5}
    first = {"index": 0, "function": "f0", "source_function": "gemm", "target_export_symbol": None}
    first |= {"allocation_spill_count": 0, "target_resources": resources, "causes": ["a", True]}
    second = {"index": 1, "function": "f1", "source_function": None, "instruction_count": 9}
    limits = [
        {"index": 0, "function": "gemm", "name": "vgpr", "units": 24, "limiting": True},
        {"index": 1, "function": "gemm", "name": "slots", "kind": "fixed_limit", "limiting": False},
    ]
    spills = [{"index": 0, "id": "<b>", "summary": {"count": 2}}]
    return {
        "kind": "loom.compile_report",
        "schema_version": 0,
        "mode": "details",
        "status": {"code": 0, "name": "OK"},
        "target_key": "gfx1151",
        "entries": {"count": 2, "rows": [first, second]},
        "residency_constraints": {"count": 2, "rows": limits},
        "spill_rows": {"count": 1, "rows": spills},
        **changes,
    }
