"""`ridgepoint mcp` on the wire: what it refuses, how it pages, and that it lives on."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time

import listings
import traces
from support import BUILD, ROOT, SHARED, Case, generate, needs_shared
from workloads import launch, write_workload

PREFIX = "io.modelcontextprotocol/"
META = {PREFIX + "protocolVersion": "2026-07-28", PREFIX + "clientCapabilities": {}}
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) "
ENDLESS = COUNTING + "SELECT count(*) FROM n"


class Mcp(Case):
    def setUp(self):
        super().setUp()
        self.trace = traces.write_nsys(self.folder / "run.sqlite")

    def start(self, *args):
        self.server = subprocess.Popen(
            [BUILD / "ridgepoint", "mcp", *map(str, args)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self.folder,
        )
        watchdog = threading.Timer(100, self.server.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.addCleanup(self.finish, self.server)

    def finish(self, server):
        self.assertEqual((*server.communicate(), server.returncode), (b"", b"", 0))

    def write(self, line):
        self.server.stdin.write(line + b"\n")
        self.server.stdin.flush()

    def send(self, method, id=1, meta=META, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": {"_meta": meta, **params}}
        self.write(
            json.dumps(message if id is None else {**message, "id": id}, default=str).encode()
        )

    def read(self):
        return json.loads(self.server.stdout.readline())

    def ask(self, method, **params):
        self.send(method, **params)
        return self.read()

    def call(self, name, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)["result"]
        self.assertNotIn("isError", result, result["content"])
        return result["structuredContent"]

    def table(self, name, **arguments):
        return self.call(name, **arguments)["tables"][0]

    def failure(self, name, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)["result"]
        self.assertTrue(result.get("isError"), result)
        return result["content"][0]["text"]

    def assert_alive(self):
        rows = self.table("query", path=self.trace, sql="SELECT count(*) n FROM dispatches")["rows"]
        self.assertEqual(rows, [{"n": 2}])

    @needs_shared
    def test_a_folder_of_ranks_is_a_job(self):
        job = SHARED / "cases/ranks-default-names"
        self.start(job)
        found = [finding["rule"] for finding in self.call("findings", path=job)["findings"]]
        self.assertEqual(found, self.analyze(job).rules)
        self.assertIn("late_rank", found)
        self.assertIn("ranks.each", [t["id"] for t in self.call("summary", path=job)["tables"]])

    def test_revisions(self):
        self.start()
        found = self.ask("server/discover")["result"]
        self.assertEqual((found["resultType"], found["cacheScope"]), ("complete", "public"))
        error = self.ask("tools/list", meta={**META, PREFIX + "protocolVersion": "2099"})["error"]
        self.assertEqual(error["code"], -32022)
        self.assertEqual(
            error["data"], {"supported": found["supportedVersions"], "requested": "2099"}
        )
        for meta in ({}, {PREFIX + "protocolVersion": "2026-07-28"}):
            self.assertEqual(self.ask("tools/list", meta=meta)["error"]["code"], -32602)
        for wanted, agreed in [(v, v) for v in found["supportedVersions"][1:]] + [
            ("1", "2025-11-25")
        ]:
            result = self.ask("initialize", meta={}, protocolVersion=wanted)["result"]
            self.assertEqual(result["protocolVersion"], agreed)
        self.assertEqual(list(self.ask("tools/list", meta={})["result"]), ["tools"])
        self.assertEqual(self.ask("ping", meta={})["result"], {})

    def test_bad_messages(self):
        self.start()
        ping = b'{"jsonrpc": "2.0", "method": "ping", "id": %s}'
        cases = {
            b"{": -32700,
            b"\xff\0": -32700,
            b"[" * 100000: -32700,
            ping % b"nope": -32700,
            ping % b"1" + b"x": -32700,
            ping % b"null": -32600,
            ping % b"1.5": -32600,
            b"[%s]" % (ping % b"1"): -32600,
            b'{"id": 1, "method": "ping"}': -32600,
            ping % b'"%s"' % (b"x" * 3_000_000): -32600,
        }
        for line, code in cases.items():
            self.write(line)
            self.assertEqual(self.read()["error"]["code"], code, line[:50])
        self.assertEqual(self.ask("resources/list")["error"]["code"], -32601)
        self.assertEqual(self.ask("tools/call", name="erase")["error"]["code"], -32602)
        self.assertEqual(self.ask("tools/call", name="open", arguments=[])["error"]["code"], -32602)
        self.send("notifications/unheard_of", id=None)
        self.write(b'\r\n{"jsonrpc": "2.0", "id": 1, "result": {}}')
        for id in (0, -(2**62) - 1, "1", 'é"\n'):
            self.assertEqual(self.ask("tools/list", id=id)["id"], id)
        self.assert_alive()

    def test_errors_say_what_to_do(self):
        self.start()
        workload = generate(self.folder / "w", "--dispatches", 6, "--arch", "gfx90a")
        cases = [
            ("summary", {}, "needs the argument path"),
            ("summary", {"file": "w"}, "it takes path,"),
            ("summary", {"path": "gone"}, "open with no path"),
            ("summary", {"path": []}, "takes a string"),
            ("summary", {"path": workload, "limit": 0}, "from 1 to 1000"),
            ("summary", {"path": workload, "table": "x"}, '"17.1"'),
            ("summary", {"path": workload, "offset": 1}, "give the id of one"),
            (
                "kernels",
                {"path": self.trace, "from_ns": 5, "to_ns": 5},
                "after the argument from_ns",
            ),
            ("metrics", {"path": workload, "kernel": "x{9}"}, "; the tool kernels lists"),
            ("metrics", {"path": workload, "normal_unit": "per_hour"}, "per_wave"),
            ("metrics", {"path": self.trace}, "query` selects from a timeline"),
            ("hot_instructions", {"path": workload}, "--att"),
            ("timeline", {"path": workload}, "ridgepoint trace"),
            ("whatif", {"path": workload}, "cannot be replayed"),
            ("whatif", {"path": self.trace, "scale_host": ["step"]}, "scale_host takes PATTERN="),
            ("query", {"path": workload, "sql": "SELECT * FROM x"}, "dispatches"),
        ]
        for name, arguments, hint in cases:
            self.assertIn(hint, self.failure(name, **arguments))

    def test_sql_that_writes_attaches_or_never_ends(self):
        self.start("--timeout", 0.2)
        before = self.trace.read_bytes()
        for sql in (
            "DELETE FROM dispatches",
            "CREATE TEMP TABLE t AS SELECT 1",
            "ATTACH 'other.db' AS o",
            "VACUUM INTO 'other.db'",
            "SELECT 1; SELECT 2",
            "SELECT zeroblob(1e9)",
        ):
            self.failure("query", path=self.trace, sql=sql)
        self.assertIn("after 0.2 s", self.failure("query", path=self.trace, sql=ENDLESS))
        self.assertEqual(
            (os.listdir(self.folder), self.trace.read_bytes()), (["run.sqlite"], before)
        )
        self.assert_alive()

    def test_cancelling_stops_the_work_and_gives_no_answer(self):
        self.start("--timeout", 0)
        for id in (7, "7"):
            self.send(
                "tools/call", id, name="query", arguments={"path": self.trace, "sql": ENDLESS}
            )
        time.sleep(0.2)
        self.assertEqual(self.ask("tools/list", id=8)["id"], 8)
        for id in ("7", 99, None, 7):
            self.send("notifications/cancelled", id=None, requestId=id)
        self.assert_alive()  # Calls run in turn, so this is answered only if both have stopped.

    def test_progress_rises_and_a_cancelled_read_leaves_nothing_held(self):
        self.start()
        big = generate(self.folder / "w", "--dispatches", 1500, "--arch", "gfx90a")
        call = {"name": "kernels", "arguments": {"path": big}}
        self.send("tools/call", meta={**META, "progressToken": "t"}, **call)
        self.send("notifications/cancelled", id=None, requestId=1)
        self.send("tools/call", id=2, meta={**META, "progressToken": 2}, **call)
        steps = []
        while "id" not in (message := self.read()):
            steps += [message["params"]] * (message["params"]["progressToken"] == 2)
        self.assertEqual(message["id"], 2)
        rows = message["result"]["structuredContent"]["tables"][0]["rows"]
        self.assertEqual(sum(row["count"] for row in rows), 1500)
        done = [step["progress"] for step in steps]
        self.assertTrue(done and done == sorted(set(done)))
        self.assertTrue(all(step["progress"] <= step["total"] for step in steps))

    def test_the_end_of_input_and_a_signal_end_it(self):
        for ending in (signal.SIGTERM, None):
            self.start("--timeout", 0)
            self.assert_alive()
            self.send("tools/call", name="query", arguments={"path": self.trace, "sql": ENDLESS})
            if ending:
                self.server.send_signal(ending)
            else:
                self.server.stdin.close()
            self.assertEqual(self.server.wait(20), 0)
            self.server.stdin.close()
            self.server.stdin = None

    def test_only_what_is_under_the_paths_is_opened(self):
        inside = self.folder / "in"
        workload = write_workload(inside / "w", pmc_perf=[launch(0, SQ_WAVES=1)])
        linked = self.copy(workload, "in/linked")
        (linked / "sysinfo.csv").rename(self.folder / "sysinfo.csv")
        (linked / "sysinfo.csv").symlink_to(self.folder / "sysinfo.csv")
        (inside / "link.sqlite").symlink_to(self.trace)
        shutil.copy(self.trace, self.folder / "in2")
        self.start("in")
        self.assertEqual([row["path"] for row in self.table("open")["rows"]], ["in/linked", "in/w"])
        self.assertEqual(self.table("kernels", path="in/w")["total_rows"], 1)
        project, archive = inside / "p.rocprof-project", inside / "a.rocprof-capture"
        self.succeed("export", self.trace, "--to", "project", "-o", project)
        self.succeed("export", self.trace, "--to", "capture", "-o", archive)
        self.assertEqual(self.table("kernels", path=archive)["total_rows"], 2)
        for path in (
            self.trace,
            "in/../run.sqlite",
            "in/link.sqlite",
            "in2",
            "gone",
            linked,
            project,
        ):
            self.assertIn("outside", self.failure("open", path=path))
            self.assertIn("outside", self.failure("query", path=path, sql="SELECT 1"))
            self.assertIn("outside", self.failure("compare", base=workload, new=path))
        self.refuse(1, ["mcp", "gone"], "gone", stdin=subprocess.DEVNULL)

    def test_open_lists_the_captures_beside_and_under_each_other(self):
        self.start()
        write_workload(self.folder / "app", pmc_perf=[launch(0, SQ_WAVES=1)])
        self.assertEqual([r["path"] for r in self.table("open")["rows"]], ["./app", "./run.sqlite"])
        write_workload(self.folder / "all/a/gpu", pmc_perf=[launch(0, SQ_WAVES=1)])
        self.assertEqual([r["path"] for r in self.table("open", path="all")["rows"]], ["all/a/gpu"])
        self.assertEqual(self.table("open", path="all/a/gpu")["id"], "capture")

    def test_one_of_several_thread_traces(self):
        self.start()
        for run, wait in ((1, 100), (2, 300)):
            listings.write_trace(self.folder / f"att/ui_output_agent_1_dispatch_{run}", wait=wait)
        self.assertIn("the argument run", self.failure("hot_instructions", path="att"))
        for run, latency in ((1, 400), (2, 1200), (1, 400)):
            hottest = self.table("hot_instructions", path="att", run=run)["rows"][0]
            self.assertEqual(
                (hottest["instruction"], hottest["latency"]), ("s_waitcnt vmcnt(0)", latency)
            )

    def test_a_capture_of_an_unknown_chip_can_still_be_described_and_queried(self):
        self.start()
        path = write_workload(self.folder / "w", pmc_perf=[launch(0, SQ_WAVES=1)])
        (path / "sysinfo.csv").write_text(
            (path / "sysinfo.csv").read_text().replace("gfx942", "gfx1")
        )
        self.assertIn("unknown_chip", [w["code"] for w in self.call("open", path=path)["warnings"]])
        self.assertEqual(
            self.table("query", path=path, sql="SELECT id FROM dispatches")["rows"], [{"id": 0}]
        )
        for name in ("findings", "timeline", "hot_instructions"):
            self.assertIn("gfx1", self.failure(name, path=path))

    def pages(self, name, **arguments):
        rows, offset = [], 0
        while offset is not None:
            table = self.table(name, offset=offset, **arguments)
            self.assertLess(len(json.dumps(table)), 48000)
            rows, offset = rows + table["rows"], table["next_offset"]
        self.assertEqual(table["total_rows"], len(rows))
        return rows

    def test_pages_join_up_and_are_bounded(self):
        self.start()
        names = [f"k{i}\x1b\n" + "é" * 2000 for i in range(25)]
        launches = [launch(i, name, ns=99 - i, SQ_WAVES=1) for i, name in enumerate(names)]
        path = write_workload(self.folder / "w", pmc_perf=launches)
        rows = self.pages("kernels", path=path, limit=1000)
        self.assertEqual([row["metric"][:20] for row in rows], [name[:20] for name in names])
        self.assertTrue(rows[0]["metric"].endswith("é..."))
        rows = self.pages("kernels", path=path, table="0.2", search="K1", limit=4)
        self.assertEqual([row["dispatch_id"] for row in rows], [1, *range(10, 20)])
        rows = self.pages("query", path=path, sql="SELECT id, kernel FROM dispatches", limit=20)
        self.assertEqual([row["id"] for row in rows], list(range(25)))
        table = self.table(
            "query", path=path, sql=COUNTING + "SELECT i FROM n", offset=5000, limit=1
        )
        self.assertEqual(
            [table[k] for k in ("rows", "total_rows", "next_offset")], [[{"i": 5000}], None, 5001]
        )
        wide = f"SELECT {', '.join(['kernel'] * 99)} FROM dispatches"
        self.assertIn("fewer columns", self.failure("query", path=path, sql=wide))

    def test_a_capture_is_read_again_when_it_changes(self):
        self.start()
        for round in (1, 22):
            for i in range(6):  # More than are held.
                write_workload(
                    self.folder / f"w{i}", pmc_perf=[launch(0, ns=round + i, SQ_WAVES=1)]
                )
            for i in (5, 4, 3, 2, 1, 0, 5)[:: 1 if round == 1 else -1]:
                self.assertEqual(self.table("kernels", path=f"w{i}")["rows"][0]["sum"], round + i)

    def test_a_case_that_joins_an_inner_folder_is_noticed(self):
        self.start()
        (self.folder / "report/profiles").mkdir(parents=True)
        for count, names in (2, "ab"), (3, "c"):
            for name in names:
                shutil.copy(self.trace, self.folder / f"report/profiles/{name}.sqlite")
            table = self.table("summary", path="report", table="cases")
            self.assertEqual(table["total_rows"], count + 1)  # The last row is their sum.

    def test_a_filter_narrows_a_query(self):
        self.start()
        table = self.table(
            "query", path=self.trace, sql="SELECT family FROM dispatches", kernel="gemm"
        )
        self.assertEqual(table["rows"], [{"family": "gemm"}])

    def test_a_verdict_rests_on_unprofiled_times(self):
        self.start()
        for name, seconds in (("base", 2), ("new", 1)):
            rows = "".join(f"gpu,q1,{i},{seconds + i / 100}\n" for i in range(1, 6))
            (self.folder / name).mkdir()
            (self.folder / name / "runtimes.csv").write_text(
                "engine,query,iteration,runtime_s\n" + rows
            )
        verdict = self.table("compare", base="base", new="new")["rows"][0]
        self.assertEqual(
            verdict, self.report("compare", "base", "new", cwd=self.folder)["verdicts.0"]
        )
        self.assertEqual((verdict["verdict"], verdict["timing"]), ("IMPROVED", "unprofiled, hot"))

    def test_the_skill_and_the_manual_name_every_tool(self):
        self.start()
        names = {tool["name"] for tool in self.ask("tools/list")["result"]["tools"]}
        for page in ("skills/ridgepoint/SKILL.md", "docs/mcp.md"):
            self.assertLessEqual(names, set(re.findall(r"`(\w+)`", (ROOT / page).read_text())))
