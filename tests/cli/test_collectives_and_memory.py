"""What collectives move, and what holds the GPU's memory."""

from support import SHARED, Case, needs_shared
from torch_traces import Trace, bf16, fp32

NCCL = "ncclDevKernel_Generic(ncclDevKernelArgsStorage<4096ul>)"
TRACES = SHARED / "corpus/operators"


class TableCase(Case):
    def rows(self, source, table, keys, *args):
        path = source.write(self.folder / "t.json") if isinstance(source, Trace) else source
        rows = self.analyze(path, *args).tables[table]["rows"]
        return [tuple(row[key] for key in keys.split()) for row in rows]


def collect(trace, name, size_in, size_out, *durations):
    group = {"Process Group Name": "0", "Process Group Description": "default_pg", "Group size": 4}
    sizes = {"In msg nelems": size_in, "Out msg nelems": size_out, "dtype": "Float"}
    with trace.slice("cpu_op", "record_param_comms", **{"Collective name": name}, **group, **sizes):
        for duration in durations:
            trace.launch(NCCL, duration)


class Collectives(TableCase):
    KEYS = "kind ranks bytes count algorithm_gb_per_s bus_gb_per_s"

    def test_bandwidths_follow_nccl_tests(self):
        """Each moves 4 MB among four ranks."""
        trace = Trace()
        collect(trace, "allreduce", 10**6, 10**6, 1000)
        collect(trace, "_allgather_base", 250_000, 10**6, 500)
        collect(trace, "_reduce_scatter_base", 10**6, 250_000, 400)
        collect(trace, "all_to_allv", 10**6, 10**6, 200)
        collect(trace, "broadcast", 10**6, 10**6, 100)
        self.assertEqual(
            self.rows(trace, "communication", self.KEYS),
            [
                ("all_reduce", 4, 4 * 10**6, 1, 4, 6),
                ("all_gather", 4, 4 * 10**6, 1, 8, 6),
                ("reduce_scatter", 4, 4 * 10**6, 1, 10, 7.5),
                ("all_to_all", 4, 4 * 10**6, 1, 20, 15),
                ("broadcast", 4, 4 * 10**6, 1, 40, 40),
            ],
        )

    def test_two_kernels_of_one_call_move_its_bytes_once(self):
        trace = Trace()
        collect(trace, "allreduce", 10**6, 10**6, 1000, 2000)
        collect(trace, "allreduce", 10**6, 10**6, 1000)
        self.assertEqual(
            self.rows(trace, "communication", "communicator count bus_gb_per_s best_bus_gb_per_s"),
            [("0 (default_pg)", 2, 3, 6)],
        )
        sql = "SELECT sum(bytes) AS b, max(gpu_ns) AS ns FROM collectives"
        row = self.report("query", self.folder / "t.json", sql).tables["query"]["rows"][0]
        self.assertEqual((row["b"], row["ns"]), (8 * 10**6, 3 * 10**6))

    def test_without_the_group_only_shapes_and_names_tell(self):
        trace = Trace()
        with trace.slice(
            "user_annotation",
            "nccl:all_reduce",
            **{"Input Dims": [[1000]], "Input type": ["float"]},
        ):
            trace.launch(NCCL, 4)
        trace.run("c10d::_allgather_base_", bf16(8, 500), bf16(500), kernel=NCCL, duration=2)
        with trace.operator("aten::gather", fp32(5)):
            trace.launch("ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t(ncclWorkElem)", 1)
        self.assertEqual(
            self.rows(trace, "communication", self.KEYS),
            [
                ("all_reduce", None, 4000, 1, 1, None),
                ("all_gather", 8, 8000, 1, 4, 3.5),
                ("send_recv", None, None, 1, None, None),
            ],
        )

    def test_nccl_payloads_count_one_part_of_a_gather(self):
        trace, communicator = Trace(), {"NCCL communicator ID": 255}
        trace.add(
            "user_annotation", "ncclCommInitRank", 1, 1, **communicator, **{"No. of ranks": 2}
        )
        size = {"Message size [bytes]": 1000}
        with trace.slice("user_annotation", "ncclAllGather", **communicator, **size):
            trace.launch(NCCL, 1)
        self.assertEqual(
            self.rows(trace, "communication", "communicator " + self.KEYS),
            [("0xff", "all_gather", 2, 2000, 1, 2, 1)],
        )

    @needs_shared
    def test_real_gradient_buckets(self):
        """The buckets hold ResNet-18's 11,689,512 parameters, in BF16."""
        rows = self.rows(TRACES / "mi300x-resnet-ddp.json.gz", "communication", "kind ranks bytes")
        sizes = [size for kind, ranks, size in rows if (kind, ranks) == ("all_reduce", 8)]
        self.assertEqual(sum(sizes), 2 * 11_689_512)


class Memory(TableCase):
    def allocate(self, address, size, device=0):
        self.allocated += size if device == 0 else 0
        totals = {"Total Allocated": self.allocated, "Total Reserved": 2000}
        place = {"Device Id": device, "Device Type": int(device >= 0), "Addr": address}
        with self.trace.operator("aten::empty"):
            self.trace.add("", "[memory]", self.trace.now + 1, 0, Bytes=size, **place, **totals)
            self.trace.events[-1]["ph"] = "i"

    def setUp(self):
        """Of 1000 bytes that are there before, 100 are freed. The peak is 900 + 300 + 50 + 20."""
        super().setUp()
        self.trace, self.allocated = Trace(), 1000
        self.allocate(9, -100)
        with self.trace.operator("aten::linear"), self.trace.operator("aten::mm"):
            self.allocate(1, 200)
            self.allocate(1, -200)
            self.allocate(1, 300)
            self.allocate(2, 50)
            self.trace.launch()
        self.allocate(7, 10**6, device=-1)
        with self.trace.operator("mylib::step"):
            self.allocate(3, 20)
        self.allocate(1, -300)
        self.allocate(4, 10)

    def test_the_peak_and_what_holds_it(self):
        keys = "device count start_bytes peak_bytes end_bytes reserved_bytes"
        self.assertEqual(
            self.rows(self.trace, "memory_peaks", keys), [(0, 5, 1000, 1270, 980, 2000)]
        )
        self.assertEqual(
            self.rows(self.trace, "memory_holders", "operator count held_bytes largest_bytes"),
            [
                ("before the trace", None, 900, None),
                ("aten::linear", 2, 350, 300),
                ("mylib::step", 1, 20, 20),
            ],
        )

    def test_samples_keep_the_peak_however_many_events_there_are(self):
        for _ in range(1000):
            self.allocate(5, 1)
            self.allocate(5, -1)
        times, levels = zip(*self.rows(self.trace, "memory_over_time", "time allocated_bytes"))
        self.assertEqual((times[0], max(levels), levels[-1]), (0, 1270, 981))
        self.assertEqual(list(times), sorted(set(times)))
        self.assertLessEqual(len(times), 200)

    def test_a_time_range_starts_from_the_level_before_it(self):
        start = self.trace.now - 1000
        self.allocate(5, 5)
        rows = self.rows(
            self.trace,
            "memory_peaks",
            "start_bytes peak_bytes",
            "--time-range",
            f"{start / 1e6:f}:",
        )
        self.assertEqual(rows, [(980, 985)])

    def test_without_totals_the_live_allocations_are_summed(self):
        for event in self.trace.events:
            event["args"].pop("Total Allocated", None)
            event["args"].pop("Total Reserved", None)
        keys = "start_bytes peak_bytes end_bytes reserved_bytes"
        self.assertEqual(self.rows(self.trace, "memory_peaks", keys), [(None, 370, 80, None)])

    def test_without_addresses_a_release_ends_an_allocation_of_its_size(self):
        for event in self.trace.events:
            event["args"].pop("Addr", None)
        self.assertEqual(
            self.rows(self.trace, "memory_holders", "operator held_bytes"),
            [("before the trace", 900), ("aten::linear", 350), ("mylib::step", 20)],
        )

    @needs_shared
    def test_real_holders_add_up_to_the_recorded_peak(self):
        for name in "h100-qwen", "mi300x-qwen", "h100-timesformer":
            path = TRACES / f"{name}.json.gz"
            sql = "SELECT max(allocated_bytes) AS peak FROM memory WHERE device IS NOT NULL"
            peak = self.report("query", path, sql).tables["query"]["rows"][0]["peak"]
            rows = self.rows(path, "memory_holders", "held_bytes", "-b", "gpu_memory")
            self.assertEqual(sum(size for (size,) in rows), peak)
