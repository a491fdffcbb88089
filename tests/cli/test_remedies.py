"""The findings whose estimate is a replay, the plan, and `whatif --fix`."""

import loops
from loops import ADD, BF16_GEMM, REPLAYED_FAULTS, SGEMM, SOFTMAX, Loop, write_loop
from support import SHARED, Case, needs_shared


class Remedies(Case):
    def loop(self, step, **how):
        return write_loop(self.folder / "loop.json", step, **how)

    def assert_first(self, report, rule, percent):
        self.assertEqual(report.rules[:1], [rule])
        self.assertAlmostEqual(report.findings[0]["estimate_pct"], percent, delta=0.3)
        return report.findings[0]

    def saved_pct(self, path, *flags):
        return self.report("whatif", path, *flags)["whatif.step_saved_pct"]["value"]


class Textbook(Remedies):
    def test_each_fault_leads_with_operators_and_without(self):
        for rule, (step, percent) in REPLAYED_FAULTS.items():
            for operators in (True, False):
                with self.subTest(rule, operators=operators):
                    path = self.loop(step, operators=operators)
                    self.assert_first(self.analyze(path), rule, percent)
                    self.assertAlmostEqual(self.saved_pct(path, "--fix", rule), percent, delta=0.3)

    def test_a_slow_loader_is_not_blamed_on_the_wait_before_it(self):
        report = self.analyze(self.loop(loops.data_loading))
        self.assertIn("num_workers=4", report.findings[0]["advice"])
        by_rule = {f["rule"]: f["estimate_pct"] for f in report.findings}
        self.assertLess(by_rule.get("sync", 0), 16, "alone it would hide 25% of the step")

    def test_narrower_types_give_nothing_while_the_loader_binds(self):
        def step(loop):
            loop.work(30_000, loops.LOADER)
            loop.upload()
            loop.launch(SGEMM, 20_000)

        path = self.loop(step)
        self.assertEqual(self.analyze(path).rules, ["data_loading"])
        self.assertAlmostEqual(self.saved_pct(path, "--fix", "precision"), 0, delta=0.1)
        plan = self.analyze(path, "-b", "plan")
        self.assertEqual(plan.column("plan", "rule"), ["data_loading", "precision"])
        # First the GPU binds, with its copy and its product; then the rest of the loader.
        for got_ns, wanted_us in zip(plan.column("plan", "time"), (20_060, 6066)):
            self.assertAlmostEqual(got_ns / 1000, wanted_us, delta=20)
        together = self.saved_pct(path, "--fix", "precision", "data_loading", "precision")
        self.assertAlmostEqual(together, plan.column("plan", "saved_pct")[-1])

    def test_neither_a_change_of_layout_nor_sums_in_fp32_are_matrix_work_in_fp32(self):
        self.assertEqual(self.analyze(self.loop(loops.layout, operators=False)).rules, ["layout"])

    def test_a_classifier_is_no_attention(self):
        def step(loop):
            loop.launch(BF16_GEMM, 1000)
            loop.launch(SOFTMAX, 2000, "aten::_log_softmax")
            loop.launch("nll_loss_forward_reduce_cuda_kernel_2d", 10, "aten::nll_loss_forward")

        self.assertNotIn("attention", self.analyze(self.loop(step, operators=False)).rules)

    def test_a_kernel_counts_only_while_it_is_on_the_path(self):
        for think_us, fires in ((0, True), (400, False)):

            def step(loop, think_us=think_us):
                for _ in range(40):
                    loop.work(think_us)
                    loop.launch("mine", 300)
                    shape = {"grid": [4, 1, 1], "block": [256, 1, 1], "registers per thread": 32}
                    next(e for e in loop.events[::-1] if e["cat"] == "kernel")["args"].update(shape)

            rules = self.analyze(self.loop(step)).rules
            self.assertEqual("small_grid" in rules, fires, rules)


class Naming(Remedies):
    def test_a_pause_is_named_with_its_file_and_line(self):
        def step(loop):
            with loop.within("train.py(42): augment", "python_function"):
                loop.work(1)
                loop.work(8999, "<built-in function sleep>", "python_function")
            loop.launch(BF16_GEMM, 989)
            loop.wait()

        path = self.loop(step)
        first = self.assert_first(self.analyze(path), "starvation", 0.7 * 90.1)
        self.assertIn("<built-in function sleep> in augment (train.py:42)", first["cause"])
        proof = first["proof"]
        self.assertEqual(proof["to_ns"] - proof["from_ns"], 9_011_000)
        sql = f"SELECT name FROM slices WHERE id = {proof['slice_id']:d}"
        self.assertIn("function sleep", self.succeed("query", path, sql).stdout)

    def test_the_cost_of_recording_stacks_is_told(self):
        def step(loop):
            for _ in range(20):
                for _ in range(10):
                    loop.work(3, "model.py(7): helper", "python_function")
                loop.launch(BF16_GEMM, 2)

        first = self.analyze(self.loop(step)).findings[0]
        self.assertEqual(first["rule"], "launch_gaps")
        self.assertRegex(first["cause"], r"stacks added about (199|200|201) us")

    def test_a_cold_start_is_set_apart(self):
        def first(loop):
            loop.work(2_000_000, "_compile.compile_inner (dynamo_timed)")

        report = self.analyze(self.loop(loops.fusion, first=first))
        self.assert_first(report, "fusion", REPLAYED_FAULTS["fusion"][1])
        self.assertEqual(report.rules[1:], ["cold_start"])
        self.assertIn("2.00 s of that is in _compile.compile_inner", report.findings[1]["cause"])

    def test_a_first_copy_that_starts_the_driver_is_no_slow_copy(self):
        for size in 1 << 10, 1 << 24:
            loop = Loop(operators=True)
            with loop.within("aten::to"):
                loop.api("cudaStreamIsCapturing", 50_000)
                link = loop.api("cudaMemcpyAsync", 900_000)
                loop.host -= 100
                route = "Memcpy HtoD (Pageable -> Device)"
                loop.run_on_gpu("gpu_memcpy", route, 90, link, bytes=size)
                loop.host += 100
            report = self.analyze(loop.write(self.folder / "cold.json", None))
            self.assert_first(report, "cold_start", 90)
            self.assertEqual(len(report.rules), 1)

    def test_a_fused_optimizer_is_not_told_to_fuse(self):
        for kernel, is_told in (
            (ADD, True),
            ("multi_tensor_apply_kernel<FusedAdamMathFunctor>", False),
        ):

            def step(loop, kernel=kernel):
                with loop.within("Optimizer.step#Adam.step", "user_annotation"):
                    for name in ADD, ADD, ADD, kernel:
                        loop.launch(name, 1000, "aten::add_")

            advice = self.analyze(self.loop(step)).findings[0]["advice"]
            self.assertEqual("fused=True" in advice, is_told, advice)

    def test_copies_with_no_kernel_are_judged(self):
        loop = Loop(operators=True)
        for _ in range(100):
            loop.item()
            loop.work(8, "aten::add_")
        first = self.analyze(loop.write(self.folder / "reads.json", None)).findings[0]
        self.assertEqual(first["rule"], "sync")
        self.assert_mentions(first["cause"], "100 times", "aten::item")


class Options(Remedies):
    def rules(self, text):
        (self.folder / "rules.yaml").write_text(text)
        return "--rules", self.folder / "rules.yaml"

    def test_scale_takes_a_category(self):
        def step(loop):
            loop.launch("nvjet_tst_128x256", 6000)
            loop.launch(ADD, 4000)

        path = self.loop(step, operators=False)
        self.assertAlmostEqual(self.saved_pct(path, "--scale", "gemm=0.5"), 30, delta=0.1)

    def test_the_constants_and_patterns_are_the_users_to_change(self):
        def step(loop):
            loop.work(9000, "read_shard", "user_annotation")
            loop.launch(ADD, 989, "aten::add")
            loop.wait()

        path = self.loop(step)
        flags = self.rules("remedies: {data_loading: {names: [read_*], left: [0.5, 0]}}")
        self.assert_first(self.analyze(path, *flags), "data_loading", 45)
        self.assertAlmostEqual(self.saved_pct(path, "--fix", "data_loading", *flags), 45, delta=0.1)

    def test_a_users_gain_replaces_the_replay(self):
        flags = self.rules("rules: {sync: {when: [Window > 0], gain: Window / 2, likely: 100}}")
        report = self.analyze(self.loop(loops.fusion), *flags)
        self.assertEqual(self.assert_first(report, "sync", 50)["step_ns"], None)

    def test_mistakes_are_placed(self):
        path = self.loop(loops.fusion)
        self.refuse(2, ["whatif", path, "--fix", "tail"], "--fix", '"tail"', "data_loading, ")
        for text, message in (
            ("remedies: {fusoin: {left: 1}}", 'no remedy "fusoin"'),
            ("remedies: {fusion: {lfet: 1}}", 'no constant "lfet"'),
            ("remedies: {fusion: {left: -1}}", "a number from 0 up"),
            ("remedies: {fusion: {fused_kernels: x}}", "a list of patterns"),
            ("rules: {sync: {remedy: magic}}", 'no remedy "magic"'),
        ):
            self.refuse(1, ["analyze", path, *self.rules(text)], "rules.yaml:1:", message)


@needs_shared
class Real(Case):
    def test_the_first_finding_names_what_the_trace_says(self):
        for name, rule, words in (
            ("operators/h100-timesformer.json.gz", "starvation", "videomae.py:235"),
            ("operators/mi300x-qwen.json.gz", "fusion", "aten::mul"),
            ("rocm/pytorch/a100-alexnet.json.gz", "cold_start", "starting the driver"),
            ("nvidia/nsys-2025.3-power-iteration.sqlite", "starvation", 'ranges such as "IO '),
        ):
            with self.subTest(name):
                report = self.analyze(SHARED / "corpus" / name, "-b", "findings")
                self.assertEqual(report.rules[0], rule)
                self.assertIn(words, report.findings[0]["cause"])
                if "timesformer" in name:
                    slow = report.findings[report.rules.index("slow_gemm")]
                    self.assert_mentions(slow["cause"], "aten::bmm", "N=3137")
