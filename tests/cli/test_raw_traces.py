"""Raw thread traces: against a stand-in decoder always, and against AMD's where it is given."""

import ctypes
import json
import os
import shutil
import struct
import subprocess
import unittest

import binaries as b
from binaries import raw_run, trace, write
from capture_case import CaptureCase
from support import SHARED, Report, needs_shared, run

REAL_DECODER = os.environ.get("RP_TRACE_DECODER")
LISTED = "SELECT address, text, source, hits, latency, stall FROM instructions"


class Decoding(CaptureCase):
    def test_waves_are_stitched_to_their_code(self):
        folder = raw_run(self.folder / "t")
        self.assertEqual(
            self.rows(folder, LISTED),
            [
                (0x1700, "global_load_dword v1, v[0:1], off", "/synthetic/copy.hip:2", 3, 12, 0),
                (0x1708, "s_waitcnt vmcnt(0)", "/synthetic/copy.hip:3", 3, 312, 300),
                (0x170C, "s_cbranch_scc0 2", "/synthetic/copy.hip:3", 3, 12, 0),
                (0x1710, "v_add_f32_e32 v1, v1, v1", "/synthetic/copy.hip:3", 3, 12, 0),
                (0x1714, "s_endpgm", "/synthetic/copy.hip:3", 3, 12, 0),
                (0x1718, "s_endpgm", None, 0, 0, 0),
            ],
        )
        self.assertEqual(
            self.rows(folder, 'SELECT se, cu, simd, slot, start, "end" FROM waves'),
            [(0, 1, 0, 0, 1000, 1120), (0, 1, 0, 1, 1010, 1130), (1, 1, 0, 0, 2000, 2120)],
        )
        self.assertEqual(
            self.rows(folder, "SELECT DISTINCT kernel FROM occupancy"), [("copy(float*)",)]
        )
        self.assertEqual(self.report("info", folder)["capture.engines"]["value"], "0, 1")
        self.assertIn("s_waitcnt vmcnt(0)", self.succeed("analyze", folder, "--strict").stdout)

    def test_runs_are_grouped_and_chosen(self):
        folder = raw_run(self.folder / "t")
        lone = write(folder / "9_5_Shader_Engine_03_012.att", trace("wave 0 5 7 1700", "counters"))
        self.refuse(1, ["analyze", folder], "2 raw traces", "(9_5_12, 9_5_1)", "--run")
        self.refuse(1, ["analyze", folder, "--run", 2], "fits none")
        self.assertEqual(self.count(folder, "waves", "--run", 1), 3)
        self.assertEqual(self.rows(lone, "SELECT se FROM waves"), [(3,)])
        self.assertEqual(
            self.rows(lone, "SELECT name, time, value FROM series")[0], ("counter 4", 50, 1)
        )
        self.assertEqual(self.count(lone.rename(lone.with_suffix("")), "waves"), 1)
        write(folder / "9_5_shader_engine_01_1.att", trace())
        self.refuse(1, ["info", folder, "--run", 1], "same engine and run")
        self.refuse(1, ["info", write(folder / "odd.att", trace())], "odd.att", "att-setup")

    def test_code_objects_are_never_guessed(self):
        folder = raw_run(self.folder / "t")
        write(folder / "job.out", b"a log")
        own = folder / "9_gfx942_code_object_id_7.out"
        twin = write(folder / "8_gfx942_code_object_id_7.out", b"")
        self.refuse(1, ["analyze", folder], own.name, twin.name, "both have")
        write(folder / "8_5_shader_engine_0_2.att", trace())
        self.assertEqual(self.count(folder, "instructions", "--run", 1), 6)
        own.rename(folder / "kernel.hsaco")
        self.refuse(1, ["analyze", folder, "--run", 1], "kernel.hsaco", "does not guess")
        (folder / "kernel.hsaco").rename(folder / "9_gfx942_code_object_id_6.out")
        self.assertIn("code object 7", self.analyze(folder, "--run", 1).warnings["no_code_object"])
        self.assertEqual(self.rows(folder, LISTED, "--run", 1), [])
        self.assertEqual(self.count(folder, "waves", "--run", 1), 3)

    def test_an_absolute_address_matches_no_object(self):
        folder = self.folder / "t"
        write(folder / "a_shader_engine_0_1.att", trace("wave 0 5 0 1700"))
        write(folder / "gfx942_code_object_id_0.out", b.code_object())
        self.assertIn("0x1700", self.analyze(folder).warnings["no_code_object"])
        self.assertEqual(self.rows(folder, "SELECT kernel FROM occupancy"), [("0 / 0x1700",)])

    def test_a_listing_stands_in_for_the_objects(self):
        rows = [("; k", 16), ("v_mov_b32 v0, 1.5", 16), ("s_endpgm", 24)]
        code = [[text, 0, i, "", 7, at, 9, 9, 9, 9] for i, (text, at) in enumerate(rows)]
        write(self.folder / "t/code.json", {"code": code})
        path = write(self.folder / "t/a_shader_engine_0_1.att", trace("wave 0 5 7 10"))
        self.assertEqual(
            self.rows(path, "SELECT address, hits FROM instructions"), [(16, 1), (24, 1)]
        )
        self.refuse(
            1, ["info", write(path.with_name("code.json"), b"[").parent], "code.json: ", "cut off"
        )

    def test_a_decoder_that_fails_costs_only_that_engine(self):
        folder = raw_run(self.folder / "t")
        self.env["RP_TRACE_DECODER_TIMEOUT"] = "1"
        for data, cause in [
            (trace("crash"), "crashed"),
            (trace("hang"), "did not finish in time"),
            (trace("flood"), "without end"),
            (b"noise", "finds no thread trace"),
        ]:
            bad = write(folder / "9_5_shader_engine_1_1.att", data)
            report = Report(
                self.succeed(
                    "query", folder, "SELECT * FROM waves", "--output-format", "json"
                ).stdout
            )
            self.assert_mentions(report.warnings["decoder_failed"], bad.name, cause)
            self.assertEqual(report.column("query", "se"), [0, 0])
        (folder / "9_5_shader_engine_0_1.att").unlink()
        self.refuse(1, ["analyze", folder], bad.name, "again")

    def test_missing_tools_are_named_with_the_way_to_get_them(self):
        folder = raw_run(self.folder / "t")
        self.env |= {"ROCM_PATH": "/absent", "PATH": ""}
        self.assertIn("llvm-objdump", self.analyze(folder).warnings["no_disassembly"])
        doctor = Report(run("doctor", "--output-format", "json", env=self.env).stdout)
        self.assertEqual(doctor["doctor.decoder"]["detail"], self.env["RP_TRACE_DECODER"])
        self.assertIn("rocm-llvm", doctor["doctor.disassembler"]["detail"])
        self.env |= b.NO_DECODER
        self.refuse(1, ["analyze", folder], "librocprof-trace-decoder.so", "RP_TRACE_DECODER")
        self.assertIn("no_decoder", self.report("info", folder).warnings)
        self.assertIn("ROCm/rocprof-trace-decoder", run("doctor", env=self.env).stdout)
        self.env["RP_TRACE_DECODER"] = "/absent/lib.so"
        self.refuse(1, ["analyze", folder], "RP_TRACE_DECODER is no", "/absent/lib.so")

    @unittest.skipUnless(all(map(shutil.which, ("clang", "llvm-objdump"))), "no clang or LLVM")
    def test_a_real_disassembler(self):
        lines = [".type k,@function", "k: s_load_dword s0, s[0:1], 0x0", "s_cbranch_scc0 out"]
        source = write(
            self.folder / "k.s", "\n".join([*lines, "s_nop 0", "out: s_endpgm\n"]).encode()
        )
        path = write(self.folder / "t/a_shader_engine_0_1.att", trace("wave 0 5 3 0"))
        command = [
            "clang",
            "-g",
            "-c",
            "-target",
            "amdgcn-amd-amdhsa",
            "-mcpu=gfx900",
            source,
            "-o",
        ]
        if subprocess.run([*command, path.with_name("code_object_id_3.out")]).returncode:
            self.skipTest("this clang is not for AMD GPUs")
        self.env["ROCM_PATH"] = "/absent"
        self.assertEqual(
            self.rows(path, "SELECT address, text, source, hits FROM instructions")[:2],
            [
                (0, "s_load_dword s0, s[0:1], 0x0", f"{source}:2", 1),
                (8, "s_cbranch_scc0 1", f"{source}:3", 1),
            ],
        )


class Manifests(CaptureCase):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "t"
        write(self.home / "data/a.bin", trace("wave 0 5 18446744073709551615 1700"))
        write(self.home / "k.elf", b.code_object())

    def test_setup_writes_relative_paths_that_survive_a_move(self):
        flags = ["--trace", "4=data/a.bin", "--code-object", f"{2**64 - 1}={self.home}/k.elf"]
        self.succeed("att-setup", *flags, "--run", 3, "-o", "m.rocprof-att", cwd=self.home)
        self.assertEqual(
            json.loads((self.home / "m.rocprof-att").read_text()),
            {
                "version": 1,
                "run": 3,
                "traces": [{"path": "data/a.bin", "shaderEngine": 4}],
                "codeObjects": [{"path": "k.elf", "id": "18446744073709551615"}],
            },
        )
        moved = self.home.rename(self.folder / "moved")
        self.assertEqual(self.rows(moved, "SELECT se, steps FROM waves"), [(4, 5)])
        self.assert_opens_under_any_name(moved / "m.rocprof-att", "att")

    def test_setup_refuses_what_would_not_open(self):
        outside = write(self.folder / "b.bin", trace())
        for status, flags, cause in [
            (1, ["--trace", f"0={outside}", "-o", "m"], "outside the manifest's folder"),
            (1, ["--trace", "0=data/a.bin", "0=k.elf", "-o", "m"], "of one engine"),
            (1, ["--trace", "0=absent", "-o", "m"], "absent: cannot open"),
            (2, ["--trace", "256=k.elf", "-o", "m"], "at most 255"),
            (2, ["--trace", "0=k.elf", "-o", "k.elf"], "never written to"),
            (2, ["-o", "m"], "--trace 0="),
        ]:
            self.refuse(status, ["att-setup", *flags], cause, cwd=self.home)
        self.assertEqual(sorted(p.name for p in self.home.iterdir()), ["data", "k.elf"])

    def test_no_path_leads_out_of_the_folder(self):
        def manifest(path, **changes):
            traces = [{"path": str(path), "shaderEngine": 0}]
            content = {"version": 1, "run": 0, "traces": traces, "codeObjects": [], **changes}
            return write(self.home / "m.rocprof-att", content)

        outside = write(self.folder / "b.bin", trace())
        (self.home / "link").symlink_to(outside)
        for path in ("../b.bin", outside, "link", "data/../../b.bin"):
            self.refuse(1, ["info", manifest(path)], "m.rocprof-att: ", "outside")
        self.assertEqual(self.count(manifest(self.home / "data/a.bin"), "waves"), 1)
        self.refuse(1, ["info", manifest("k.elf", extra=1)], 'unknown key "extra"')
        self.refuse(1, ["info", manifest("k.elf", version=2)], "version 2")
        self.refuse(1, ["info", manifest("data")], "no regular file")


def waves_by_hand(path):
    """(cu, simd, slot, start, end, steps) of each wave, and the launches, straight from the library."""
    data, waves, launches = [path.read_bytes()], [], []
    pointer, size = ctypes.c_void_p, ctypes.c_uint64

    def give(where, count, _):
        where[0], count[0] = ctypes.cast(data[0], pointer), len(data[0]) * (len(data) == 1)
        data.append(b"")
        return count[0]

    def take(kind, at, count, _):
        for i in range(count if kind == 3 else 0):
            *wave, states, steps = struct.unpack("<3B13x2q2Q", ctypes.string_at(at + 64 * i, 48))
            if steps or states > 2:  # rocprofv3's rule.
                waves.append((*wave, steps))
        for i in range(count if kind == 1 else 0):
            launches.append(ctypes.string_at(at + 32 * i + 28, 1)[0] & 1)
        return 0

    status = ctypes.CDLL(REAL_DECODER).rocprof_trace_decoder_parse_data(
        ctypes.CFUNCTYPE(size, ctypes.POINTER(pointer), ctypes.POINTER(size), pointer)(give),
        ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, pointer, size, pointer)(take),
        ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 3),
        None,
    )
    assert status == 0
    return waves, sum(launches)


@needs_shared
@unittest.skipUnless(REAL_DECODER, "RP_TRACE_DECODER is not set")
class RealDecoder(CaptureCase):
    def test_the_real_traces_give_the_librarys_own_waves(self):
        self.env["RP_TRACE_DECODER"] = REAL_DECODER
        firsts = sorted(SHARED.glob("corpus/thread-trace/raw-*/*_engine_0_*.att"))
        self.assertEqual(len(firsts), 5)
        for first in firsts:
            wanted, launches = [], 0
            for path in first.parent.glob("*_" + first.name.rsplit("_", 1)[1]):
                waves, count = waves_by_hand(path)
                wanted += [(int(path.name.split("_")[-2]), *wave) for wave in waves]
                launches += count
            got = self.rows(first, 'SELECT se, cu, simd, slot, start, "end", steps FROM waves')
            self.assertEqual(sorted(got), sorted(wanted), first)
            self.assertEqual(self.count(first, "occupancy WHERE start >= 0"), launches)
            self.assertIn("no_code_object", self.analyze(first).warnings)

    def test_a_real_trace_in_an_rgp_needs_no_mending(self):
        self.env["RP_TRACE_DECODER"] = REAL_DECODER
        stream = SHARED / "corpus/thread-trace/raw-gfx1100-gemm/gemm_shader_engine_0_1.att"
        path = write(self.folder / "a.rgp", b.rgp(stream.read_bytes()))
        self.assertEqual(self.count(path, "occupancy"), 170)  # Its tokens that start a wave.
        self.assertNotIn("unranked", self.analyze(path, "--strict").warnings)
