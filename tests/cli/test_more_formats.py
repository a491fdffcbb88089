"""rocprof 1's JSON, XLA's profiles, and rocpd with the real columns of each schema."""

import gzip
import shutil
import subprocess

import dialects
import traces
from support import BUILD, SHARED, Case, needs_shared

MORE = SHARED / "corpus/more"
LAUNCHES = """SELECT kernel, stream, grid_x, workgroup_x, d.duration_ns, d.start_ns - c.start_ns
    FROM dispatches d JOIN calls c ON c.id = call_id ORDER BY 1"""
LAUNCHED = ["gemm,7,256,64,22000,8000", "relu,8,256,64,20000,10000"]


class Formats(Case):
    def query(self, path, sql):
        return self.succeed("query", path, sql).stdout.splitlines()[1:]

    def assert_is_the_run(self, path, arch):
        self.assertEqual(self.query(path, LAUNCHES), LAUNCHED)
        self.assertEqual(
            self.query(path, "SELECT kind, bytes, duration_ns FROM copies"), ["d2h,4096,10000"]
        )
        report = self.analyze(path, "--strict")
        self.assertEqual(report["breakdown.window"]["value"], 100_000)
        self.assertEqual(report.column("attribution", "operator"), ["step"])
        self.assertEqual(report.column("hardware", "arch"), [arch])
        self.assertNotIn("unread_events", report.warnings)
        path = shutil.copy(path, self.folder / "trace.copy")  # The name tells it to use no filter.
        result = subprocess.run([BUILD / "tests/fail_allocations", path], capture_output=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)


class Rocprof1(Formats):
    def test_the_synthetic_run(self):
        self.assert_is_the_run(dialects.write_rocprof1(self.folder / "results.json"), "gfx90a")

    def test_a_kernel_that_both_tracers_recorded_counts_once(self):
        twin = dialects.rocprof1_event(6, 1, "gemm.kd", 28, 50, gpu_id=0, grd=256, wgr=64)
        path = dialects.write_rocprof1(self.folder / "results.json", [twin])
        self.assertEqual(self.query(path, "SELECT count(*) FROM dispatches"), ["2"])
        self.assertEqual(self.query(path, LAUNCHES), LAUNCHED)

    def test_copies_are_not_paired_with_more_calls_than_there_are_copies(self):
        other = dialects.rocprof1_event(
            2, 1, "hipMemcpyAsync", 11, 12, args="( sizeBytes(9) stream(7))"
        )
        path = dialects.write_rocprof1(self.folder / "results.json", [other])
        self.assertEqual(self.query(path, "SELECT kind, bytes, call_id FROM copies"), ["d2h,,"])

    @needs_shared
    def test_a_real_one(self):
        path = MORE / "rocprof-v1/results.json"
        sql = (
            "SELECT count(call_id), sum(duration_ns), max(grid_x), max(workgroup_y) FROM dispatches"
        )
        self.assertEqual(self.query(path, sql), ["11,331629655,4096,16"])
        sql = "SELECT kind, count(*), sum(bytes = 66977856) FROM copies GROUP BY 1 ORDER BY 1"
        self.assertEqual(self.query(path, sql), ["d2h,11,11", "h2d,33,33"])
        self.assertEqual(
            self.query(path, "SELECT id, arch, compute_units FROM devices"), ["2,gfx942,304"]
        )


class Xla(Formats):
    def both(self, planes=None):
        return (
            dialects.write_xplane(self.folder / "host.xplane.pb", planes),
            dialects.write_xla_json(self.folder / "host.trace.json", planes),
        )

    def test_the_synthetic_run(self):
        for path, arch in zip(self.both(), ("sm_86", None)):
            with self.subTest(path.name):
                self.assert_is_the_run(path, arch)
                sql = "SELECT name, key, value FROM slices JOIN args ON id = slice_id ORDER BY 1"
                self.assertEqual(
                    self.query(path, sql),
                    ["gemm,hlo_op,gemm", "relu,hlo_op,relu", "step,step_num,3"],
                )
                sql = "SELECT name FROM slices WHERE name LIKE 'train%' OR name LIKE 'Thread%'"
                self.assertEqual(self.query(path, sql), ["train.py(12): update"])

    def blocking_loop(self, has_pool):
        """Ten steps of 100 us to dispatch and 900 us of GPU work, each of which JAX awaits."""
        python, pool, gpu = [], [], []
        for step in range(10):
            at, launch = 1000 * step + 5000, {"correlation_id": step + 1}
            python += [("PjitFunction(update)", at, at + 100, {})]
            python += [("$api.py:30 block_until_ready", at + 101, at + 999, {})]
            python += [("$api.py:41 try_to_block", at + 102, at + 998, {})]
            python += [("$<unknown> block_until_ready", at + 103, at + 997, {})]
            (pool if has_pool else python).append(("cuLaunchKernel", at + 80, at + 90, launch))
            gpu += [("gemm", at + 95, at + 995, launch | {"kernel_details": "grid:999,1,1"})]
        python += [("PythonRefManager::CollectGarbage", 1, 2, {})]
        host = {(1, "python"): python, (2, "pool"): pool}
        return self.both({"/device:GPU:0": {(7, "Stream #7"): gpu}, "/host:CPU": host})

    def test_block_until_ready_is_a_wait_for_the_gpu(self):
        for has_pool in False, True:
            for path in self.blocking_loop(has_pool):
                with self.subTest(path.name, has_pool=has_pool):
                    sql = "SELECT name, count(*) FROM calls WHERE name LIKE 'jax%' GROUP BY 1"
                    self.assertEqual(self.query(path, sql), ["jax.block_until_ready,10"])
                    report = self.report("whatif", path, "--scale", "gemm=0.5")
                    self.assertEqual(report["whatif.step_predicted"]["value"], 550_000)
                    findings = self.analyze(path).document["findings"]
                    self.assertEqual([finding["rule"] for finding in findings], ["sync"])
                    self.assertIn("block_until_ready", findings[0]["advice"])

    def test_only_an_arrays_value_is_a_wait(self):
        planes = dialects.xla_planes()
        planes["/host:CPU"][1, "python"] += [
            ("$array.py:630 _value", 81, 85, {}),
            ("$config.py:12 _value", 86, 90, {}),
        ]
        for path in self.both(planes):
            sql = "SELECT kind, name FROM slices WHERE name LIKE '%value' ORDER BY start_ns"
            self.assertEqual(
                self.query(path, sql), ["call,jax.Array._value", "python,config.py(12): _value"]
            )

    def test_a_tpus_events_are_counted_as_left_out(self):
        planes = dialects.xla_planes()
        planes["/device:TPU:0"] = {(1, "XLA Ops"): [("fusion", 1, 2, {})] * 3}
        for path in self.both(planes):
            self.assertIn("3 of its devices' events", self.analyze(path).warnings["unread_events"])

    def test_the_profilers_own_warning_is_passed_on(self):
        path = dialects.write_xplane(
            self.folder / "a", more=dialects.message((3, "9 events dropped"))
        )
        self.assertIn("9 events dropped", self.analyze(path).warnings["profiler_remark"])

    def test_one_that_is_cut_off(self):
        path = self.both()[0]
        whole = path.read_bytes()
        path.write_bytes(whole[:-9])
        self.assertIn("only 3 records", self.analyze(path).warnings["cut_off"])
        path.write_bytes(whole[:99])
        self.refuse(1, ["analyze", path], "cut off")

    def test_the_folder_given_to_jax_opens_its_one_profile(self):
        run = self.folder / "log/plugins/profile/2026_01_01"
        run.mkdir(parents=True)
        dialects.write_xplane(run / "host.xplane.pb")
        for name in "host.trace.json.gz", "perfetto_trace.json.gz":
            (run / name).write_bytes(gzip.compress(self.both()[1].read_bytes()))
        inputs = self.analyze(self.folder / "log").document["inputs"]
        self.assertEqual([given["format"] for given in inputs], ["xplane"])

    @needs_shared
    def test_a_real_one(self):
        path = MORE / "jax-conv.xplane.pb"
        sql = "SELECT count(call_id), sum(duration_ns) FROM dispatches WHERE kernel = 'input_transpose_fusion'"
        self.assertEqual(self.query(path, sql), ["5,1950960"])
        sql = "SELECT device, count(*), sum(duration_ns) FROM copies GROUP BY 1"
        self.assertEqual(self.query(path, sql), ["0,53,889028"])
        registers = self.analyze(path).column("occupancy", "registers")
        self.assertEqual(registers, [None] * 5)  # The file claims two billion.

    @needs_shared
    def test_a_pool_of_threads_starves_the_gpu_once(self):
        """Each of its calls takes 2.8 ms to reach eight GPUs, which then work for 0.7 ms."""
        report = self.analyze(MORE / "jax-conv.xplane.pb")
        first = report.document["findings"][0]
        self.assertEqual(first["rule"], "starvation")
        self.assert_mentions(first["cause"], '"PjitFunction(forward_3d_conv)"')
        self.assertIn("jax.lax.scan", first["advice"])
        paused, _, step = (evidence["value"] for evidence in first["evidence"])
        self.assertTrue(step / 2 < paused < step, (paused, step))


@needs_shared
class Omniperf(Formats):
    def test_a_real_workload_of_release_1(self):
        path = MORE / "omniperf-1-gemm"
        sql = "SELECT count(*), sum(duration_ns) FROM dispatches"
        self.assertEqual(self.query(path, sql), ["6,32627696"])
        sql = "SELECT CAST(sum(value) AS INTEGER) FROM counters WHERE name = 'SQ_WAVES'"
        self.assertEqual(self.query(path, sql), ["31488"])
        sql = "SELECT arch, compute_units FROM devices"
        self.assertEqual(self.query(path, sql), ["gfx90a,104"])


class Rocpd(Formats):
    VERSIONS = ("3.0.0", "3.0.3", "4.0.0")

    def test_each_schemas_real_columns(self):
        for version in self.VERSIONS:
            with self.subTest(version):
                path = traces.write_real_rocpd(self.folder / version, version)
                self.assert_is_the_run(path, "gfx942")
                self.assertNotIn("newer_format", self.analyze(path).warnings)
                self.assertEqual(
                    self.query(path, "SELECT start_ns FROM ranges"), [str(traces.BOOT_NS)]
                )

    def test_marks_memory_and_counters(self):
        for version in self.VERSIONS:
            tables, place = traces.rocpd_rows(), {"pid": traces.PID, "tid": 1}
            tables["string"] += [{"id": 50, "string": "here"}]
            tables["event"] += [{"id": 20, "category_id": 0}]
            tables["track"] = [{"id": 1, "name_id": 50, **place}]
            tables["sample"] = [{"track_id": 1, "timestamp": traces.BOOT_NS + 7, "event_id": 20}]
            allocation = {"start": traces.BOOT_NS, "size": 64, "address": 8, "type": "ALLOC"}
            tables["memory_allocate"] = [{"agent_id": 3, "event_id": 11, **allocation, **place}]
            tables["info_pmc"] = [{"id": 1, "name": "SQ_WAVES"}]
            tables["pmc_event"] = [{"event_id": 12, "pmc_id": 1, "value": v} for v in (1, 3)]
            path = traces.write_real_rocpd(self.folder / version, version, tables)
            for sql, wanted in (
                (
                    "name, start_ns FROM ranges WHERE end_ns = start_ns",
                    f"here,{traces.BOOT_NS + 7}",
                ),
                ("bytes, device, time_ns FROM memory", f"64,0,{traces.BOOT_NS}"),
                ("name, CAST(value AS INTEGER) FROM counters", "SQ_WAVES,4"),
            ):
                self.assertEqual(self.query(path, f"SELECT {sql}"), [wanted], version)

    def test_graph_nodes_count_from_zero_in_each_graph(self):
        tables = traces.rocpd_rows()
        gemm = tables["kernel_dispatch"][0]
        tables["kernel_dispatch"] = [
            gemm | {"graph_exec_id": graph, "graph_node_id": node, "stream_id": stream}
            for stream, (graph, node) in enumerate([(0, 0), (1, 0), (1, 0), (1, 1), (2, 0)])
        ]
        report = self.analyze(traces.write_real_rocpd(self.folder / "a.db", "3.0.3", tables))
        nodes = zip(report.column("graph_nodes", "node"), report.column("graph_nodes", "count"))
        self.assertEqual(dict(nodes), {1 << 32: 2, (1 << 32) + 1: 1, 2 << 32: 1})
