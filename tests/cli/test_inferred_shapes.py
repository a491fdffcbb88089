"""Operators and sizes that a trace does not record, on synthetic traces and on real ones."""

import gzip
import json

from support import SHARED, Case, needs_shared
from torch_traces import Tensor, Trace, TraceCase, bf16, fp32

LAYER = ["norm", "gemm", "gelu", "add"]
OPERATORS = """SELECT d.operator, o.shapes, d.module FROM dispatches d
LEFT JOIN operators o ON o.id = coalesce(d.operator_id, d.twin_id) ORDER BY d.start_ns"""
NOTHING = (None, None, None)


def run_layer(trace, rows=4, module="Layer_0", **launch):
    with trace.module(module):
        for kernel in LAYER:
            name = "aten::mm" if kernel == "gemm" else "aten::" + kernel
            with trace.operator(name, bf16(rows, 8), bf16(8, 6)):
                trace.launch(kernel, **launch)


def eager(*rows, **launch):
    trace = Trace()
    for count in rows:
        run_layer(trace, count, **launch)
    return trace


def replay(trace, kernels=LAYER, duration=10, **launch):
    with trace.operator("CompiledFunction"):
        trace.call("cudaGraphLaunch")
        for kernel in kernels:
            trace.kernel(kernel, duration, **launch)
    return trace


def earlier(kernels):
    trace = Trace()
    for kernel in kernels:
        trace.kernel(kernel, 10)
    return trace


class Twins(TraceCase):
    def text(self, *args):
        return " ".join(self.succeed("analyze", *args, "-b", "categories").stdout.split())

    def test_a_replay_gets_the_operators_of_a_run_without_graphs(self):
        sql = "SELECT name, flops, gpu_ns, module FROM operators WHERE category = 'gemm'"
        product = ("aten::mm", 384, 10_000, "Layer_0")
        other = self.save(eager(4), "eager.json")
        rows = self.rows(replay(replay(Trace())), sql, "--graph-capture", other)
        self.assertEqual(rows, [product] * 2)
        self.assertEqual(self.rows(replay(eager(4)), sql), [product] * 2)

    def test_whatif_scales_a_replayed_operator(self):
        args = "--scale", "aten::mm=0.5", "--graph-capture", self.save(eager(4), "eager.json")
        for trace, flags in (replay(replay(Trace())), args), (replay(eager(4)), args[:2]):
            (row,) = self.report("whatif", self.save(trace), *flags).tables["whatif_edits"]["rows"]
            self.assertEqual(row["slices"], 2)

    def test_a_launch_after_the_replay_keeps_its_own_row(self):
        trace = replay(Trace())
        run_layer(trace)
        sql = "SELECT count(*), count(DISTINCT id), max(launches) FROM operators"
        self.assertEqual(self.rows(trace, sql), [(8, 8, 1)])

    def test_a_replay_that_differs_gets_none(self):
        for trace in [
            replay(eager(4, grid=[4, 1, 1]), grid=[8, 1, 1]),
            replay(eager(4, grid=[4, 1, 1]), grid=[4, 1, 1], duration=14),
            replay(eager(4), duration=12),
            replay(eager(4), LAYER[::-1]),
            replay(eager(4), [*LAYER, "a", "b"]),
            replay(eager(4, 8)),
        ]:
            self.assertEqual(
                self.rows(trace, OPERATORS)[-4:], [("CompiledFunction", None, None)] * 4
            )
        matched = replay(eager(4, grid=[4, 1, 1]), grid=[4, 1, 1], duration=12)
        self.assertEqual(self.rows(matched, OPERATORS)[-1][0], "aten::add")

    def test_a_run_that_fits_no_replay_is_refused(self):
        args = "--graph-capture", self.save(eager(4, duration=20), "eager.json")
        path = self.save(replay(Trace()))
        self.refuse(1, ["analyze", path, *args], "eager.json", "same model and batch size")
        self.assertIn("--graph-capture", self.text(path))

    def test_earlier_work_has_a_twin_and_no_row(self):
        trace = earlier(LAYER)
        run_layer(trace)
        rows = self.rows(trace, OPERATORS)
        self.assertEqual(rows[:4], rows[4:])
        sql = "SELECT count(operator_id), count(twin_id), (SELECT count(*) FROM operators) FROM dispatches"
        self.assertEqual(self.rows(trace, sql), [(4, 4, 4)])
        report = self.analyze(self.save(trace), "--time-range", "0:")
        self.assertEqual(report.column("gpu_operators", "count"), [1] * 4)
        self.assertIn(2 * 384, report.column("categories", "flops"))
        self.assertIn(
            "50.0% of the GPU time has its", self.text(self.save(trace), "--time-range", "0:")
        )

    def test_layers_that_look_alike_give_no_module(self):
        trace = earlier(LAYER)
        run_layer(trace, module="Layer_0")
        run_layer(trace, module="Layer_1")
        self.assertEqual(self.rows(trace, OPERATORS)[1], ("aten::mm", "[[4,8],[8,6]]", None))

    def test_the_end_of_an_operator_does_not_get_its_flops(self):
        trace = earlier(["reduce", *LAYER])
        with trace.operator("aten::mm", bf16(4, 8), bf16(8, 6)):
            trace.launch("split")
            trace.launch("reduce")
        run_layer(trace)
        rows = self.rows(trace, OPERATORS)
        self.assertEqual((rows[0], rows[1][0]), (NOTHING, "aten::norm"))


class LongLists(TraceCase):
    PARAMETERS = ((512, 256), (512,), (300, 300))  # They have 2, 1 and 2 chunks.

    def updated(self, *workgroups, passes=1, parameters=PARAMETERS):
        trace = Trace()
        for _ in range(passes):
            for dims in parameters:
                with trace.node("torch::autograd::AccumulateGrad", None, fp32(*dims)):
                    pass
        with trace.operator("aten::_fused_adamw_", Tensor("TensorList")):
            for count in workgroups:
                name = "multi_tensor_apply_kernel<FusedAdamMathFunctor<float>>"
                trace.launch(name, grid=[count, 1, 1], block=[512, 1, 1])
        ((flops,),) = self.rows(trace, "SELECT flops / 12 FROM operators")
        return flops

    def test_the_gradients_give_the_sizes(self):
        matrices = 512 * 256 + 300 * 300
        self.assertEqual(self.updated(5), matrices + 512)
        self.assertEqual(self.updated(3, 2), matrices + 512)
        self.assertEqual(self.updated(5, passes=3), matrices + 512)
        self.assertEqual(self.updated(4), matrices)

    def test_another_list_stays_unknown(self):
        self.assertIsNone(self.updated(3))
        self.assertIsNone(self.updated(6))
        self.assertIsNone(self.updated(2, parameters=[(8, 8), (8,)]))


@needs_shared
class RealTraces(Case):
    def rows(self, path, sql, *args):
        rows = self.report("query", path, sql, *args).tables["query"]["rows"]
        return [tuple(row.values())[1:] for row in rows]

    def without_first_launches(self, path, share):
        """The trace as if it had begun later. ROCm then has no grids either."""
        trace = json.loads(gzip.decompress(path.read_bytes()))
        events = trace["traceEvents"]
        calls = [e for e in events if e.get("cat") in ("cuda_runtime", "cuda_driver")]
        calls.sort(key=lambda call: call["ts"])
        gone = {call["args"]["correlation"] for call in calls[: int(len(calls) * share)]}
        trace["traceEvents"] = []
        for event in events:
            args = event.get("args", {})
            if args.get("correlation") in gone and "kind" in args:
                args.pop("grid", None)
            if args.get("correlation") not in gone or not event["cat"].startswith("cuda_"):
                trace["traceEvents"].append(event)
        (self.folder / "later.json").write_text(json.dumps(trace))
        return self.folder / "later.json"

    def test_hidden_operators_are_found_again(self):
        sql = (
            "SELECT d.call_id, d.operator, o.shapes, d.phase FROM dispatches d LEFT JOIN operators o "
            "ON o.id = coalesce(d.operator_id, d.twin_id) WHERE d.category != 'communication' ORDER BY d.id"
        )
        for name in [
            "corpus/operators/h100-qwen",
            "corpus/operators/mi300x-qwen",
            "corpus/operators/mi300x-resnet-ddp",
            "pairs/runs/graph-on-busy-gpu/before",
        ]:
            with self.subTest(name):
                path = SHARED / f"{name}.json.gz"
                pairs = zip(
                    self.rows(path, sql), self.rows(self.without_first_launches(path, 0.25), sql)
                )
                hidden = [(a, b) for a, b in pairs if a[0] is not None and b[0] is None]
                found = [(a, b) for a, b in hidden if b[1]]
                self.assertGreater(len(found), max(100, 0.9 * len(hidden)))
                for truth, guess in found:
                    self.assertEqual(truth[1:3], guess[1:3])
                    self.assertIn(guess[3], (truth[3], None))

    def test_a_replayed_step_has_the_flops_of_an_eager_one(self):
        sql = (
            "SELECT sum(flops) FROM operators WHERE category IN ('gemm', 'attention') AND step = 5"
        )
        for name in "graph-on-busy-gpu", "graph-whole-step":
            before, after = (SHARED / f"pairs/runs/{name}/{s}.json.gz" for s in ("before", "after"))
            wanted = self.rows(before, sql)
            self.assertGreater(wanted[0][0], 1e10)
            self.assertEqual(self.rows(after, sql, "--graph-capture", before), wanted)

    def test_a_run_on_another_gpu_is_refused(self):
        test, control = (
            SHARED / f"corpus/operators/recommender-{s}.json.gz" for s in ("test", "control")
        )
        self.refuse(1, ["analyze", test, "--graph-capture", control], "same grids")

    def test_the_optimizer_updates_all_parameters_of_resnet_18(self):
        path = SHARED / "corpus/operators/mi300x-resnet-ddp.json.gz"
        sql = "SELECT flops FROM operators WHERE name = 'aten::_foreach_add_'"
        self.assertEqual(self.rows(path, sql), [(11_689_512,)] * 3)
