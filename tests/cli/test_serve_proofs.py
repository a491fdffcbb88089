"""The routes that prove a finding: what happened in a stretch, and how a measure came about."""

import json

from ncu_reports import SAMPLES, needs_ncu, write_report
from server import Serving
from support import SHARED, needs_shared


def rows(report, table, *keys):
    return [tuple(row[key] for key in keys) for row in report.tables[table]["rows"]]


def write_two_gpus(path):
    """Times are in us. GPU 0 is idle from 30 to 100, and GPU 1 from 20 to 95 with work queued."""

    def host(category, name, start, end, **args):
        return dict(
            ph="X", cat=category, name=name, pid=9, tid=9, ts=start, dur=end - start, args=args
        )

    def launch(link, at, name, device, stream, start, end):
        args = {"correlation": link, "device": device, "stream": stream}
        kernel = {**host("kernel", name, start, end, **args), "pid": device, "tid": stream}
        return [host("cuda_runtime", "cudaLaunchKernel", at, at + 1, correlation=link), kernel]

    events = [
        host("user_annotation", "step", 0, 120),
        *launch(1, 1, "short", 0, 7, 5, 10),
        *launch(2, 2, "long", 0, 8, 6, 30),
        *launch(3, 3, "early", 1, 7, 6, 20),
        *launch(4, 4, "queued", 1, 7, 95, 99),
        host("cpu_op", "aten::div", 25, 35),
        host("cpu_op", "aten::div", 40, 48),
        host("cpu_op", "aten::stack", 50, 80),
        host("cpu_op", "aten::cat", 55, 75),
        host("cpu_op", "aten::linear", 96, 110),
        host("cpu_op", "aten::addmm", 97, 109),
        *launch(5, 98, "gemm", 0, 7, 100, 115),
    ]
    path.write_text(json.dumps({"traceEvents": events}))
    return path


class Proofs(Serving):
    def serve_one(self, path, *flags):
        return self.serve("serve", path, "--port", 0, *flags)

    def test_a_stretch_names_the_awaited_operator_and_the_outermost_ones_in_it(self):
        server = self.serve_one(write_two_gpus(self.folder / "two.json"))

        def ask(start, end, **more):
            report = server.report("stretch", id=1, to=1000 * end, **{"from": 1000 * start}, **more)
            idle = rows(report, "idle", "device", "time", "queued", "work", "operator")
            return idle, rows(report, "operators", "name", "count", "time")

        idle, operators = ask(30, 100)
        self.assertEqual(idle, [(0, 70000, False, "gemm", "aten::addmm")])
        self.assertEqual(
            operators,
            [("aten::stack", 1, 30000), ("aten::div", 2, 13000), ("aten::linear", 1, 4000)],
        )
        self.assertEqual(ask(20, 95)[0], [(1, 75000, True, "queued", None)])
        self.assertEqual(ask(50, 80)[1], [("aten::cat", 1, 20000)])
        self.assertEqual(ask(7, 9), ([], []))
        self.assertEqual(ask(500, 600), ([], []))
        for wrong in {}, {"to": 9, "slice": 999}:
            self.assertEqual(server.call("stretch", id=1, **wrong)[0], 400)

    @needs_shared
    def test_each_gap_of_a_real_trace_is_found_again(self):
        for name in "operators/mi300x-resnet-ddp.json.gz", "nvidia/nsys-2026.2-two-gpus.sqlite":
            server = self.serve_one(SHARED / "corpus" / name)
            gaps = rows(
                server.report("report", id=1, only="gaps"), "gaps", "start", "time", "device"
            )
            self.assertTrue(gaps)
            for start, time, device in gaps:
                report = server.report("stretch", id=1, to=start + time, **{"from": start})
                self.assertEqual(rows(report, "idle", "time", "device"), [(time, device)], name)

    def check_measures(self, paths):
        """Each measure in the evidence has its value again, and the counters that gave it."""
        server, checked = self.serve("serve", *paths, "--port", 0), 0
        for id in range(1, len(paths) + 1):
            for finding in server.json("report", id=id, only="findings")["findings"]:
                for evidence in finding["evidence"]:
                    if (
                        evidence["id"] != "counters"
                        or finding["launches"] != finding["kernel_launches"]
                    ):
                        continue
                    asked = {"id": id, "metric": evidence["key"], "kernel": finding["subject"]}
                    report = server.report("measure", **asked)
                    self.assert_close(rows(report, "measure", "value")[0][0], evidence["value"])
                    self.assertTrue(rows(report, "measure.inputs", "metric"), asked)
                    checked += 1
        self.assertGreater(checked, len(paths))

    @needs_shared
    def test_measures_of_exported_reports(self):
        self.check_measures(sorted(SHARED.glob("pairs/kernels/*/before.csv.gz"))[::3])

    @needs_ncu
    def test_measures_of_nvidias_samples(self):
        self.check_measures(SAMPLES[::2])

    def test_a_measure_shows_the_users_formula_and_only_the_branch_that_was_taken(self):
        rules, formula = self.folder / "rules.yaml", "FIRST(Rules_Ran, $twice) / 1000"
        rules.write_text(
            f"terms: {{twice: 2 * Duration}}\nmeasures: {{l2_load: {{value: '{formula}'}}}}\n"
        )
        write_report(self.folder / "copy.ncu-rep", launches=1)
        server = self.serve_one(self.folder / "copy.ncu-rep", "--rules", rules)
        report = server.report("measure", id=1, metric="l2_load")
        self.assertEqual(rows(report, "measure", "formula", "value"), [(formula, 8)])
        self.assertEqual(rows(report, "measure.inputs", "metric", "value"), [("Duration", 4000)])
        self.assertEqual(rows(report, "measure.terms", "metric", "value"), [("$twice", 8000)])
        for other in "nothing", "nearest_pct":
            self.assertEqual(server.call("measure", id=1, metric=other)[0], 400)
        self.assertEqual(self.serve_one(self.trace).call("measure", id=1, metric="l2_load")[0], 422)
