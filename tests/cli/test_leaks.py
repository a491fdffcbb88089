"""A capture cannot bring a local file's text into what Ridgepoint shows or writes."""

import json
import os
import shutil
import subprocess

import binaries
import listings
from listings import write_json, write_results, write_trace
from server import Server
from support import BUILD, Case, generate
from terminal import TerminalCase, needs_tmux
from traces import write_nsys

SECRET = "hunter2"


def name_source(trace, path):
    listing = trace / "code.json"
    listing.write_text(listing.read_text().replace(listings.SOURCE, str(path)))


class WithSecret(Case):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "home"
        self.home.mkdir()
        self.secret = self.home / "settings.py"
        self.secret.write_text(f"{SECRET}\n" * 6)
        self.trace = write_trace(self.folder / "trace")


class Sources(WithSecret):
    def shows(self, path, *flags):
        return SECRET in self.succeed("query", path, "SELECT * FROM sources", *flags).stdout

    def outputs(self, *flags):
        """The bytes that each way out gives."""
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        yield "analyze", self.succeed("analyze", self.trace, *flags).stdout.encode()
        yield (
            "query",
            self.succeed("query", self.trace, "SELECT * FROM sources", *flags).stdout.encode(),
        )
        self.succeed("report", self.trace, "-o", out / "report", *flags)
        yield "report", (out / "report/report.html").read_bytes()
        for to in "html", "capture", "project", "csv":
            self.succeed("export", self.trace, "--to", to, "-o", out / to, *flags)
            yield to, (out / to / "sources.csv" if to == "csv" else out / to).read_bytes()
        server = Server("serve", self.trace, "--port", 0, *flags)
        try:
            id = server.settled()[0]["id"]
            yield "page", server.call("query", "SELECT * FROM sources", id=id)[1]
            yield "download", server.call("export", id=id, to="capture")[1]
        finally:
            server.stop()
        yield "mcp", self.ask_agent(*flags)

    def ask_agent(self, *flags, roots=None):
        prefix = "io.modelcontextprotocol/"
        meta = {prefix + "protocolVersion": "2026-07-28", prefix + "clientCapabilities": {}}
        arguments = {"path": str(self.trace), "sql": "SELECT * FROM sources"}
        params = {"_meta": meta, "name": "query", "arguments": arguments}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        with subprocess.Popen(
            [BUILD / "ridgepoint", "mcp", *([self.trace] if roots is None else roots), *flags],
            cwd=self.home,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as server:
            server.stdin.write(json.dumps(call).encode() + b"\n")
            server.stdin.flush()
            return server.stdout.readline()

    def test_text_from_outside_goes_out_only_from_a_folder_that_was_named(self):
        name_source(self.trace, self.secret)
        for flags, wanted in ((), False), (("--source-dir", self.home), True):
            for way, output in self.outputs(*flags):
                with self.subTest(way, flags=flags):
                    self.assertEqual(SECRET.encode() in output, wanted)

    def test_the_output_says_how_to_name_the_folder(self):
        self.assertNotIn("source_withheld", self.analyze(self.trace).warnings)
        name_source(self.trace, self.secret)
        advice = f"--source-dir {self.home}"
        self.assertIn(advice, self.analyze(self.trace).warnings["source_withheld"])
        self.assertIn(advice.encode(), self.ask_agent())
        export = self.succeed("export", self.trace, "--to", "capture", "-o", self.folder / "a")
        self.assertIn(advice, export.stderr)
        self.assertNotIn("source_withheld", self.analyze(self.trace, *advice.split()).warnings)
        self.refuse(2, ("analyze", self.trace, "--source-dir", self.secret), "takes a folder")
        self.refuse(1, ("analyze", self.trace, "--source-dir", self.home / "no"), "--source-dir")

    def test_an_agent_is_kept_to_the_current_folder_unless_given_others(self):
        self.assertIn(b"outside what this server may read", self.ask_agent(roots=[]))
        self.assertNotIn(b"isError", self.ask_agent(roots=["/"]))

    def test_no_path_or_link_leads_out_of_a_named_folder(self):
        named = self.folder / "named"
        named.mkdir()
        (named / "k.hip").symlink_to(self.secret)
        for path in named / "k.hip", named / "../home/settings.py":
            name_source(write_trace(self.trace), path)
            self.assertFalse(self.shows(self.trace, "--source-dir", named))
        for path in "/build/k.hip", "/build/../home/settings.py":
            name_source(write_trace(self.trace), path)
            self.assertFalse(self.shows(self.trace, "--path-map", f"/build={named}"))

    def test_a_copy_is_no_link_and_no_other_file_of_the_folder(self):
        (self.trace / "source_0_k.hip").symlink_to(self.secret)
        shutil.copy(self.secret, self.trace / "notes")
        (self.trace / "source_1_k.hip").symlink_to("notes")
        for name in "source_0_k.hip", "source_1_k.hip", "notes":
            write_json(self.trace / "snapshots.json", {listings.SOURCE: name})
            self.assertFalse(self.shows(self.trace), name)
        shutil.copy(self.secret, self.trace / "source_2_k.hip")
        write_json(self.trace / "snapshots.json", {listings.SOURCE: "source_2_k.hip"})
        self.assertTrue(self.shows(self.trace))

    def test_only_a_workloads_own_src_has_copies(self):
        (self.home / "synthetic/src").mkdir(parents=True)
        shutil.copy(self.secret, self.home / "synthetic/src/k.hip")
        workload = generate(self.folder / "w", "--dispatches", 4)
        write_results(workload / "ps_file_results.json", listings.sampled_process())
        (workload / "src").symlink_to(self.home)
        self.assertFalse(self.shows(workload))
        (workload / "src").unlink()
        for folder in workload, self.trace:
            shutil.copytree(self.home, folder / "src")
        self.assertTrue(self.shows(workload))
        self.assertFalse(self.shows(self.trace))

    def test_a_project_cannot_name_the_folder(self):
        project = self.folder / "p.rocprof-project"
        shutil.copy(self.secret, self.home / "k.hip")
        view = [["path-map", f"/synthetic/src={self.home}"], ["source-dir", str(self.home)]]
        ours = {"version": 1, "view": view}
        write_json(
            project, {"schemaVersion": 5, "entries": [{"input": "trace"}], "ridgepoint": ours}
        )
        self.assertFalse(self.shows(project))
        self.assertIn("source_withheld", self.analyze(project).warnings)
        self.assertTrue(self.shows(project, "--source-dir", self.home))


@needs_tmux
class InTheTerminal(WithSecret, TerminalCase):
    def test_it_shows_source_only_from_a_folder_that_was_named(self):
        name_source(self.trace, self.secret)
        t = self.start("tui", self.trace, size=(250, 50))
        t.see("w 1 warning")
        t.press("w").see("source-dir")
        named = self.start(
            "tui", self.trace, "-b", "code", "--source-dir", self.home, size=(160, 90)
        )
        named.see(SECRET)


class Archives(WithSecret):
    def setUp(self):
        super().setUp()
        self.workload = generate(self.folder / "w", "--dispatches", 4)
        self.archive = self.folder / "a.rocprof-capture"

    def export(self, path):
        return "export", path, "--to", "capture", "-o", self.archive

    def members(self, path):
        self.archive.unlink(missing_ok=True)
        self.succeed(*self.export(path))
        self.assertNotIn(SECRET.encode(), self.archive.read_bytes())
        return {name for name in binaries.unpack(self.archive.read_bytes())[1] if "input" in name}

    def test_it_has_all_of_a_workloads_files_and_no_others(self):
        write_trace(self.workload / "att/ui_output_agent_1_dispatch_1")
        own = {
            f"input/{p.relative_to(self.workload)}" for p in self.workload.rglob("*") if p.is_file()
        }
        for name in "notes.txt", "keys.csv", "mine/sysinfo.csv", "perfmon/ideas.txt", "att/a.txt":
            (self.workload / name).parent.mkdir(exist_ok=True)
            shutil.copy(self.secret, self.workload / name)
        (self.workload / "timestamps.csv.gz").symlink_to("notes.txt")
        (self.workload / "pmc_x").symlink_to(self.home)
        self.assertEqual(self.members(self.workload), own)

    def test_a_file_that_is_read_through_a_link_is_refused(self):
        shutil.copy(self.secret, self.workload / "notes.txt")
        config = self.workload / "profiling_config.yaml"
        for target in self.secret, "notes.txt":
            config.unlink(missing_ok=True)
            config.symlink_to(target)
            self.refuse(1, self.export(self.workload), f"{config} is reached through a link")
            self.assertFalse(self.archive.exists())

    def manifest(self, folder, trace, code_object):
        content = {
            "version": 1,
            "run": 0,
            "traces": [{"path": trace, "shaderEngine": 0}],
            "codeObjects": [{"path": code_object, "id": "7"}],
        }
        return binaries.write(folder / "m.rocprof-att", content)

    def test_a_manifest_brings_only_traces_and_code_objects(self):
        env = {**os.environ, **binaries.stand_ins(self.folder)}
        waves = binaries.trace("wave 0 5 7 1700")
        for folder in self.home, self.workload / "att":
            capture = self.workload if folder.name == "att" else folder / "m.rocprof-att"
            for name, machine in ("gpu.elf", 224), ("host.elf", 62):
                header = binaries.fields(64, (0, "4s", b"\x7fELF"), (18, "H", machine))
                binaries.write(folder / name, header + binaries.code_object())
            for name, header in (
                ("gfx950", binaries.GFX950_HEADER),
                ("gfx1100", binaries.GFX1100_HEADER),
            ):
                binaries.write(folder / name, header + waves)
                self.manifest(folder, name, "gpu.elf")
                self.succeed(*self.export(capture), env=env)
                packed = binaries.unpack(self.archive.read_bytes())[1]
                self.assertLessEqual({name, "gpu.elf"}, {p.split("/")[-1] for p in packed})
                self.archive.unlink()
            binaries.write(folder / ".ssh/key", SECRET.encode() + waves)
            for trace, code_object, cause in [
                (".ssh/key", "gpu.elf", "key as a thread trace"),
                ("gfx950", ".ssh/key", "key as a code object"),
                ("gfx950", "host.elf", "host.elf as a code object"),
            ]:
                self.manifest(folder, trace, code_object)
                self.refuse(1, self.export(capture), "m.rocprof-att names", cause, env=env)
                self.assertFalse(self.archive.exists())

    def test_the_capture_itself_may_be_named_by_a_link_but_not_its_log(self):
        link = self.folder / "link.sqlite"
        link.symlink_to(write_nsys(self.folder / "run.sqlite"))
        (self.folder / "link.sqlite-wal").symlink_to(self.secret)
        self.assertEqual(self.members(link), {"input/link.sqlite"})


class Cases(WithSecret):
    def test_a_failure_file_that_is_a_link_fails_its_case_without_its_text(self):
        cases = self.folder / "cases"
        cases.mkdir()
        write_nsys(cases / "q1.sqlite")
        write_nsys(cases / "q2.sqlite")
        (cases / "q2_failure.txt").symlink_to(self.secret)
        shown = self.succeed("analyze", cases).stdout
        self.assertIn("its failure file says so", shown)
        self.assertNotIn(SECRET, shown)
