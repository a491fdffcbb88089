"""Zips and tars, .rocprof-capture and .rocprof-project: reading them, and `export`."""

import io
import json
import shutil
import tarfile
import zipfile

import binaries as b
from binaries import raw_run, write
from capture_case import CaptureCase
from support import ROOT, generate, run
from traces import write_chrome, write_nsys, write_rocprof_csv

SOURCE = b"// synthetic\nfloat x = in[i];\nout[i] = x + x;\n"


def tar(path, members, mode="w:gz"):
    """A member is its content, or (kind, target) for a link."""
    with tarfile.open(path, mode) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                info.type, info.linkname = content
            else:
                info.size = len(content)
            archive.addfile(info, None if isinstance(content, tuple) else io.BytesIO(content))
    return path


def files_of(folder, prefix):
    return {
        f"{prefix}{path.relative_to(folder)}": path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def zip_of(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


class StoredCase(CaptureCase):
    def tables(self, path, *flags):
        return {**self.analyze(path, *flags).tables, "cases": None}

    def workload(self):
        return generate(self.folder / "w", "--dispatches", 6)

    def export(self, path, target, *flags, name="out"):
        output = self.folder / f"{name}.rocprof-{target}"
        output.unlink(missing_ok=True)
        self.succeed("export", path, *flags, "--to", target, "-o", output)
        return output


class Packed(StoredCase):
    def test_any_capture_opens_from_a_zip_or_a_tar(self):
        workload = self.workload()
        wanted = self.tables(workload, "-b", 2)
        members = files_of(workload, "home/jörg/a/b/w/")
        packed = zip_of(self.folder / "zip", {**members, "__MACOSX/._w": b"x"})
        for path in (packed, *(tar(self.folder / m[2:], members, m) for m in ("w:tar", "w:xz"))):
            self.assertEqual(self.tables(path, "-b", 2), wanted)
        self.assertEqual(
            self.tables(packed, packed, "-b", 2), self.tables(workload, workload, "-b", 2)
        )
        self.refuse(2, ["analyze", packed, "-o", packed], "never written to")
        traces = tar(self.folder / "t.tgz", files_of(raw_run(self.folder / "t"), ""))
        self.assertEqual(self.count(traces, "waves"), 3)

    def test_an_archive_beside_a_capture_is_no_second_case(self):
        trace = write_chrome(write(self.folder / "d/trace.json", b""))
        zip_of(trace.with_name("copy.zip"), {"trace.json": trace.read_bytes()})
        self.assertEqual(len(self.analyze(trace.parent).document["inputs"]), 1)
        trace.unlink()
        self.assertEqual(self.analyze(trace.parent).document["inputs"][0]["format"], "chrome-trace")

    def test_messages_name_the_archive(self):
        packed = zip_of(self.folder / "a.zip", {"d/k.json": json.dumps(b.loom_report(mode=1))})
        self.refuse(1, ["analyze", packed], f"{packed}/d/k.json: `mode`")
        self.refuse(1, ["info", zip_of(packed, {"a": "", "b": ""})], f"{packed}: not a capture")
        write(packed, zip_of(packed, {"a": bytes(range(256)) * 9}).read_bytes()[:90])
        self.refuse(1, ["info", packed], "a.zip: ", "copy it again")

    def test_nothing_leads_outside(self):
        report = json.dumps(b.loom_report()).encode()
        secret = write(self.folder / "outside/k.json", report)
        for name in ("../../outside/new", f"{secret.parent}/new", "a/../../../outside/new"):
            for packed in (
                zip_of(self.folder / "z", {name: b"x"}),
                tar(self.folder / "t", {name: b"x"}),
            ):
                self.refuse(1, ["info", packed], name, "leads outside")
        for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
            for target in (str(secret), "../../outside/k.json"):
                self.refuse(
                    1, ["info", tar(self.folder / "t", {"k.json": (kind, target)})], "not a capture"
                )
        through = {"d": (tarfile.SYMTYPE, str(secret.parent)), "d/new": report}
        self.assertIn('"d"', self.analyze(tar(self.folder / "t", through)).warnings["skipped_link"])
        self.assertEqual(list(secret.parent.iterdir()), [secret])
        inside = {".store/k": report, "d/k.json": (tarfile.SYMTYPE, "../.store/k")}
        self.assertEqual(self.count(tar(self.folder / "t", inside), "kernels"), 2)
        project = {"schemaVersion": 1, "active": 0, "entries": [{"input": str(secret)}]}
        self.refuse(1, ["info", zip_of(self.folder / "z", {"p": json.dumps(project)})], "outside")

    def test_what_would_inflate_past_the_limit_is_refused_before_it_is_written(self):
        header = tarfile.TarInfo("big")
        header.size = 257 << 20
        self.refuse(1, ["info", write(self.folder / "t", header.tobuf() + bytes(1024))], "256 MiB")
        with zipfile.ZipFile(self.folder / "z", "w") as archive:
            for name in "abc":
                archive.writestr(name, "x")
                archive.getinfo(name).file_size = 100 << 20
        data = (
            (self.folder / "z")
            .read_bytes()
            .replace(b"\1\0\0\0\1\0\0\0\1\0", b"\1\0\0\0\0\0\x40\6\1\0")
        )
        self.refuse(1, ["info", write(self.folder / "z", data)], "inflates past", "unpack it")
        nested = zip_of(self.folder / "z", {"k": json.dumps(b.loom_report())})
        for _ in range(4):
            zip_of(nested, {"z": nested.read_bytes()})
        self.refuse(1, ["info", nested], "within 4 archives")


class Archives(StoredCase):
    def test_an_export_opens_with_no_originals_and_no_decoder(self):
        home = self.folder / "home"
        source = write(home / "copy.hip", SOURCE)
        raw_run(raw_run(home / "raw", source=source), 2, source)
        traced = [b.trace("wave 0 10 0 8001700")]
        headed = b.GFX1100_HEADER + b.trace("wave 0 5 0 9")
        absolute = {"path": str(write(home / "m/a", headed)), "shaderEngine": 1}
        workload = raw_run(self.copy(self.workload(), "home/w") / "att", source=source).parent
        captures = {
            home / "raw": ["--run", 2],
            write(
                home / "m/m", {"version": 1, "run": 0, "traces": [absolute], "codeObjects": []}
            ): [],
            write(home / "a:b.rgp", b.rgp(*traced, more=b.spm_chunk())): [],
            write(
                home / "a.irpf", b.hrx_profile(b.irpf_trace(1, 0, b.trace("wave 0 1 7 1700")))
            ): [],
            write(home / "k.json", b.loom_report()): [],
            write_nsys(home / "run.sqlite"): [],
            write(write_rocprof_csv(home / "csv") / "notes", b"private").parent: [],
            workload: [],
        }
        named = "--source-dir", home
        wanted = {
            self.export(path, "capture", *flags, *named, name=f"e{i}"): self.tables(
                path, *flags, *named
            )
            for i, (path, flags) in enumerate(captures.items())
        }
        self.assertIn("out[i] = x + x;", json.dumps(wanted[self.folder / "e0.rocprof-capture"]))
        shutil.rmtree(home)
        self.env |= b.NO_DECODER
        for path, tables in wanted.items():
            self.assert_same_tables(
                *({k: t for k, t in all.items() if t} for all in (self.tables(path), tables))
            )
            self.assertNotIn(b"private", b.unpack(path.read_bytes())[1].values())

    def test_an_exported_nsys_report_needs_no_nsys(self):
        database = write_nsys(self.folder / "made.sqlite")
        nsys = write(self.folder / "bin/nsys", f'#!/bin/sh\n/bin/cp {database} "$4"\n'.encode())
        nsys.chmod(0o755)
        self.env["PATH"] = str(nsys.parent)
        path = self.export(write(self.folder / "a.nsys-rep", b"synthetic"), "capture")
        nsys.unlink()
        self.assertEqual(self.tables(path), self.tables(database))

    def test_the_view_alone_has_the_dispatches_and_waves(self):
        for path, sql in {
            write_nsys(
                self.folder / "run.sqlite"
            ): "SELECT id, kernel, start_ns, end_ns, grid_x FROM dispatches",
            write(self.folder / "a.irpf", b.hrx_profile()): "SELECT * FROM counters",
            raw_run(self.folder / "raw"): "SELECT * FROM instructions, waves, occupancy",
        }.items():
            manifest, files = b.unpack(self.export(path, "capture").read_bytes())
            del manifest["ridgepoint"]
            bare = write(self.folder / "bare", b.pack(manifest, files))
            self.assertEqual(self.rows(bare, sql), self.rows(path, sql))

    def test_rocprofguis_own_archives(self):
        launch = {"id": "7", "kernel": "k", "start": 10.4, "end": 30, "agent": "Agent 2"}
        launch |= {"queue": "ME 1 / pipe 0", "grid": "64 × 2 × 1", "workgroup": "", "vgpr": None}
        call = {"id": "c", "pid": "3", "tid": "4", "name": "hipLaunchKernel", "start": 0, "end": 5}
        row = {"index": 0, "text": "s_nop 0", "source": "", "address": "0x10", "codeObject": "1"}
        row |= {"hits": 0, "latency": 0, "stall": 0, "idle": 0, "pcSamples": 3}
        row |= {"pcIssued": 1, "pcStalled": 2, "stallReasons": [0, 0, 0, 2]}
        capture = {
            "origin": str(2**60),
            "dispatches": [launch],
            "hostCalls": [{**call, "operations": ["7"]}],
            "eventCounters": [{"name": "SQ_WAVES", "value": 2, "dispatches": ["7"]}],
            "counters": [{"name": "busy", "scope": "SE0", "points": [[1, 0.5]]}],
            "instructions": [row],
        }
        path = write(self.folder / "a.rocprof-capture", b.archive(capture, version=1))
        absurd = {**capture, "instructions": [{**row, "pcIssued": 2**40}]}
        done = run("analyze", write(self.folder / "b.rocprof-capture", b.archive(absurd)))
        self.assertEqual(done.returncode, 1)
        self.assertIn("samples, which cannot be true", done.stderr)
        for sql, wanted in {
            f"id, start_ns - {2**60}, device, grid_y, workgroup_x, call_id FROM dispatches": [
                (7, 10, 2, 2, None, 0)
            ],
            "* FROM counters": [(7, "SQ_WAVES", 2, None)],
            "name, value FROM series": [("busy", 0.5)],
            "address, hits FROM instructions": [(16, None)],
            "stall_reason FROM samples": [(None,), ("WAITCNT",), ("WAITCNT",)],
        }.items():
            self.assertEqual(self.rows(path, f"SELECT {sql}"), wanted)
        self.assert_opens_under_any_name(path, "rocprof-capture")
        self.assertEqual(self.export(path, "capture").read_bytes(), path.read_bytes())

    def test_its_chunks_of_samples_and_its_compile_reports(self):
        columns = [
            "Sample_Timestamp",
            "Exec_Mask",
            "Dispatch_Id",
            "Instruction",
            "Instruction_Comment",
        ]
        files = {"observations/0.json": [["5", "3", "1", 'v_add v0, "v1"', "k.hip:3"]] * 2}
        capture = {"pcSamplingObservations": {"columns": columns, "rows": []}}
        path = write(
            self.folder / "a", b.archive(capture, files, 3, observation_chunks=list(files))
        )
        self.assertEqual(
            self.rows(path, "SELECT instruction FROM samples"), [('v_add v0, "v1"',)] * 2
        )
        entry = {"displayName": "k", "counters": {"a": 1}, "sections": {"b": {"c": 2}}}
        write(path, b.archive({"compileReports": [{"entries": [entry]}]}))
        self.assertEqual(
            self.rows(path, "SELECT * FROM compile_facts"), [("k", "a", 1), ("k", "b.c", 2)]
        )

    def test_a_damaged_or_hostile_archive_is_refused(self):
        good = b.archive({}, {"a": b"abc"})
        huge = {"path": "a", "size": 2**40, "sha256": ""}
        for data, cause in [
            (good[:-1], "cut off"),
            (good + b"x", "goes on after"),
            (good[:-1] + b"x", "file a does not match its checksum"),
            (good.replace(b"gfx942", b"gfx950"), "manifest does not match"),
            (b"RPCAP004" + good[8:], "version 004"),
            (good[:8] + b"\xff" * 8 + good[16:], "128 MiB"),
            (b.pack({"files": [huge]}, {}), "over the limit"),
            (b.archive({}, {"../a": b""}), "leads outside"),
            (b.archive({"waves": [{"id": "/etc/hostname"}]}), "does not hold"),
            (b.archive({}, ridgepoint={"version": 1, "input": "../.."}), "does not hold"),
            (b.archive({}, ridgepoint={"version": 2}), "later Ridgepoint"),
        ]:
            self.refuse(
                1,
                ["info", write(self.folder / "x.rocprof-capture", data)],
                "x.rocprof-capture: ",
                cause,
            )

    def test_export_writes_nothing_of_what_it_cannot_read_or_must_not_touch(self):
        folder, output = raw_run(self.folder / "raw"), self.folder / "out"
        self.refuse(2, ["export", folder, "--to", "capture", "-o", folder / "x"], "never written")
        self.refuse(2, ["export", folder, "-o", output], "--to")
        self.refuse(2, ["export", folder, folder, "--to", "capture", "-o", output], "holds one")
        self.env |= b.NO_DECODER
        self.refuse(1, ["export", folder, "--to", "capture", "-o", output], "RP_TRACE_DECODER")
        self.assertFalse(output.exists())


class Projects(StoredCase):
    def test_the_view_applies_until_a_flag_overrides_it(self):
        workload = self.workload()
        view = ["-b", "2.1", "17", "-d", "1-3", "-n", "per_wave"]
        project = self.export(workload, "project", *view)
        self.assertEqual(self.tables(project, "--strict"), self.tables(workload, *view))
        self.assertEqual(self.tables(project, "-b", 7), self.tables(workload, "-b", 7, *view[3:]))
        self.assertEqual(self.count(project, "dispatches"), 6)
        self.refuse(2, ["analyze", project, "-o", project], "never written to")
        self.refuse(2, ["analyze", project, "-o", workload / "x"], "never written to")

    def test_a_view_cannot_write_files(self):
        project = self.export(write_chrome(self.folder / "trace.json"), "project")
        content = json.loads(project.read_text())
        content["ridgepoint"]["view"] = [["output", str(self.folder / "x")], ["time-unit", "ms"]]
        self.assertIn("(ms)", self.succeed("analyze", write(project, content)).stdout)
        self.assertFalse((self.folder / "x").exists())
        content["ridgepoint"]["view"] = [["time-unit", "days"]]
        self.refuse(2, ["analyze", write(project, content)], "its view: --time-unit")

    def test_a_change_is_noticed_and_a_move_is_none(self):
        source = write(self.folder / "copy.hip", SOURCE)
        raw_run(self.folder / "old/raw", source=source)
        self.export(self.folder / "old/raw", "project", "--source-dir", self.folder, name="old/p")
        home = (self.folder / "old").rename(self.folder / "new")
        project, trace = home / "p.rocprof-project", home / "raw/9_5_shader_engine_1_1.att"
        self.assertFalse({"source_changed", "source_edited"} & set(self.analyze(project).warnings))
        source.write_bytes(b"// edited\n")
        report = self.analyze(project, "--strict")
        self.assertIn("copy.hip was edited", report.warnings["source_edited"])
        self.assertIn("out[i] = x + x;", json.dumps(report.tables))
        added = write(trace.with_name("9_5_shader_engine_2_1.att"), b.trace())
        self.assertIn(f"{added} was added", self.analyze(project).warnings["source_changed"])
        write(trace, trace.read_bytes().replace(b"2000", b"2001"))
        self.assertIn(
            f"{trace} has changed", self.report("info", project).warnings["source_changed"]
        )
        self.refuse(1, ["analyze", project, "--strict"], "--strict")
        trace.unlink()
        self.assertIn(f"{trace} has gone", self.analyze(project).warnings["source_changed"])
        shutil.rmtree(home / "raw")
        self.refuse(
            1,
            ["analyze", project],
            "p.rocprof-project: ",
            "raw: cannot open",
            "put the capture back",
        )

    def test_several_captures_are_cases(self):
        first, second = write_chrome(self.folder / "a.json"), write_nsys(self.folder / "b.sqlite")
        project = self.export(first, "project", second)
        self.assertEqual(self.analyze(project).tables, self.analyze(first, second).tables)
        write_nsys(self.folder / "other").replace(first)
        self.assertIn("a.json has changed", self.analyze(project).warnings["source_changed"])
        self.refuse(2, ["analyze", project, "-o", project], "never written to")

    def test_rocprofguis_own_project(self):
        report = write(self.folder / "k.json", b.loom_report())
        stale = {"files": {str(report): {"size": report.stat().st_size, "sha256": "0" * 64}}}
        entries = [
            {"input": None},
            {"input": "absent"},
            {"input": str(report), "fingerprint": stale},
        ]
        path = write(self.folder / "p", {"schemaVersion": 5, "active": 2, "entries": entries})
        info = self.report("info", path)
        self.assertEqual(info.document["inputs"][0]["format"], "loom")
        self.assertEqual(list(info.warnings), ["several_captures", "source_changed"])
        self.refuse(1, ["info", write(path, {"schemaVersion": 6, "entries": entries})], "version")
        self.refuse(
            1, ["info", write(path, {"schemaVersion": 1, "entries": [{"input": "p"}]})], "within 4"
        )


class Samples(StoredCase):
    """What each version of the stored formats wrote must stay readable."""

    def test_version_1(self):
        self.env |= b.NO_DECODER
        for name in ("synthetic.rocprof-capture", "synthetic.rocprof-project"):
            path = ROOT / "tests/samples/stored-1" / name
            self.assertEqual(
                self.rows(
                    path, "SELECT text, hits, stall FROM instructions WHERE stall", "--strict"
                ),
                [("s_waitcnt vmcnt(0)", 3, 300)],
            )
        report = self.analyze(path)
        self.assertIn("out[i] = x + x;", json.dumps(report.tables))
        self.assertEqual(report.findings, [])  # The view's -b leaves them out.
