"""A binary capture that is cut off or scrambled gives a result or a message.

RP_CUTS=200 takes that many offsets of every file, and all of the corpus's raw traces.
"""

import os
import random
import shutil
import subprocess

import binaries as b
from binaries import raw_run, write
from capture_case import CaptureCase
from support import BUILD, SHARED, needs_shared, run
from test_stored_captures import files_of, tar, zip_of

IS_FULL = "RP_CUTS" in os.environ
CUTS = int(os.environ.get("RP_CUTS", 8))


class Cuts(CaptureCase):
    def survive(self, path, data):
        write(path, data)
        result = run("analyze", path, env=self.env)
        self.assertIn(result.returncode, (0, 1), f"{path}, {len(data)} bytes: {result.stderr}")
        self.assertTrue(result.stderr if result.returncode else result.stdout)
        for line in result.stderr.splitlines():
            self.assertTrue(line.startswith("ridgepoint: "), result.stderr)

    def cut(self, path):
        data = path.read_bytes()
        for offset in random.Random(path.name).sample(range(len(data)), min(CUTS, len(data))):
            self.survive(path, data[:offset])
        write(path, data)

    def synthetic(self):
        raw = raw_run(self.folder / "raw")
        stream, small = b.trace("wave 0 10 7 1700"), b.code_object()[:300]
        yield write(self.folder / "a.irpf", b.hrx_profile(b.irpf_trace(1, 0, stream), elf=small))
        yield write(self.folder / "a.rgp", b.rgp(stream, more=b.spm_chunk(), room=0))
        yield write(self.folder / "a.compile-report.json", b.loom_report())
        yield zip_of(self.folder / "a.zip", files_of(raw, "raw/"))
        yield tar(self.folder / "a.tgz", files_of(raw, "raw/"))
        for target in ("capture", "project"):
            self.succeed("export", raw, "--to", target, "-o", self.folder / f"a.rocprof-{target}")
            yield self.folder / f"a.rocprof-{target}"
        self.succeed("att-setup", "--trace", f"0={min(raw.iterdir())}", "-o", raw / "a.rocprof-att")
        yield raw / "a.rocprof-att"

    def test_synthetic_files(self):
        generator = random.Random(7)
        for path in self.synthetic():
            self.cut(path)
            data = path.read_bytes()
            for _ in range(CUTS):
                self.survive(path, scramble(generator, data))

    def test_any_allocation_may_fail(self):
        for path in self.synthetic():
            if not IS_FULL and path.suffix not in (".json", ".rocprof-capture"):
                continue  # The others run the decoder, hundreds of times.
            named = path.rename(path.with_name("trace." + path.name))  # So that it gets no filter.
            result = subprocess.run(
                [BUILD / "tests/fail_allocations", named],
                capture_output=True,
                text=True,
                env={**os.environ, **self.env},
            )
            self.assertEqual(result.returncode, 0, f"{path}: {result.stdout}{result.stderr}")

    def test_what_an_archive_holds_behind_right_checksums(self):
        generator, path = random.Random(7), self.folder / "a"
        self.succeed("export", raw_run(self.folder / "raw"), "--to", "capture", "-o", path)
        manifest, files = b.unpack(path.read_bytes())
        for turn in range(2 * CUTS):
            used = ("waves/", "instructions/") if turn % 2 else "decoded/"
            changed = {
                k: scramble(generator, v) if k.startswith(used) else v for k, v in files.items()
            }
            more = {"instruction_chunks": manifest["instruction_chunks"]}
            more |= {} if turn % 2 else {"ridgepoint": manifest["ridgepoint"]}
            self.survive(path, b.archive(manifest["capture"], changed, **more))

    @needs_shared
    def test_real_files(self):
        self.env["RP_TRACE_DECODER"] = (
            os.environ.get("RP_TRACE_DECODER") or self.env["RP_TRACE_DECODER"]
        )
        traces = sorted(SHARED.glob("corpus/thread-trace/raw-*/*.att"))
        for source in [*SHARED.glob("corpus/other/*.json"), *(traces if IS_FULL else traces[::20])]:
            path = self.folder / source.name
            self.cut(shutil.copyfile(source, path))
            path.unlink()


def scramble(generator, data):
    changed = bytearray(data)
    for _ in range(generator.randrange(1, 4)):
        piece = generator.choice([b"\0", b"\xff", b"\xff" * 8, b"\x7f", b"9", b"\x80\0\0\0"])
        at = generator.randrange(len(data))
        changed[at : at + len(piece)] = piece
    return bytes(changed)
