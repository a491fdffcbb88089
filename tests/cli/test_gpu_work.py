"""Categories, phases, modules, steps, the roofline and graph replays, on synthetic traces."""

from torch_traces import H100, Trace, TraceCase, bf16, fp32

SQUARE = bf16(4096, 4096)
SQUARE_FLOPS = 2 * 4096**3


def train(trace, number):
    """Forward 300, recomputation 200, backward 400 and the optimizer 50."""
    with trace.range("## forward ##"), trace.module("Net_0"), trace.module("Linear_0"):
        with trace.operator("aten::t", sequence=number):
            pass
        with trace.operator("aten::linear", sequence=number):
            trace.run("aten::mm", SQUARE, SQUARE, sequence=number, duration=300)
    with trace.range("## backward ##"), trace.node("MmBackward0", number):
        with trace.module("Linear_0"):
            trace.run("aten::mm", SQUARE, SQUARE, sequence=1000 + number, duration=200)
        trace.run("aten::mm", SQUARE, SQUARE, duration=400)
    with trace.range("Optimizer.step#SGD.step"):
        trace.run("aten::add_", SQUARE, SQUARE, 1, duration=50)


class Training(TraceCase):
    def setUp(self):
        super().setUp()
        self.trace = Trace()
        for number in 5, 6, 7:
            with self.trace.range(f"ProfilerStep#{number}"):
                train(self.trace, number)
        with self.trace.range("ProfilerStep#8"):
            pass

    def test_backward_work_belongs_to_its_forward_operator_module_and_range(self):
        sql = "SELECT phase, category, module, forward, annotation FROM operators WHERE step = 6"
        self.assertCountEqual(
            self.rows(self.trace, sql),
            [
                ("forward", "gemm", "Net_0/Linear_0", "aten::mm", "## forward ##"),
                ("recompute", "gemm", "Net_0/Linear_0", "aten::mm", "## backward ##"),
                ("backward", "gemm", "Net_0/Linear_0", "aten::mm", "## backward ##"),
                ("optimizer", "optimizer", None, "aten::add_", "Optimizer.step#SGD.step"),
            ],
        )
        sql = "SELECT f.phase, f.step - b.step FROM operators b JOIN operators f ON f.id = b.forward_id"
        self.assertEqual(self.rows(self.trace, sql), [("forward", 0)] * 3)

    def test_own_and_inclusive_time(self):
        report = self.analyze(self.save(self.trace))

        def times(table, key, name, *columns):
            (row,) = (row for row in report.tables[table]["rows"] if row[key] == name)
            return [row[column] // 3000 for column in columns]

        self.assertEqual(times("gpu_operators", "operator", "aten::mm", "sum"), [900])
        self.assertEqual(
            times("gpu_operators", "operator", "aten::linear", "sum", "inclusive"), [0, 300]
        )
        self.assertEqual(times("modules", "module", "Net_0", "own", "inclusive"), [0, 900])
        self.assertEqual(times("module_classes", "class", "Linear", "own", "backward"), [900, 400])
        self.assertEqual(times("gpu_ranges", "range", "## backward ##", "inclusive"), [600])
        self.assertEqual(report.column("phases", "per_step"), [300e3, 200e3, 400e3, 50e3])

    def test_chosen_ranges_get_the_kernels_of_autograds_thread(self):
        report = self.analyze(self.save(self.trace), "--operators", "^## ")
        rows = report.tables["attribution"]["rows"]
        self.assertEqual((rows[0]["operator"], rows[0]["sum"]), ("## backward ##", 1800_000))

    def test_model_flops_leave_out_recomputation(self):
        report = self.analyze(self.save(self.trace))
        self.assertEqual(report.column("step_times", "step"), [5, 6, 7])
        self.assertEqual(report["steps.hot"]["median"], 950_000)
        mfu = 100 * 2 * SQUARE_FLOPS / 950e-6 / 989.4e12
        self.assertAlmostEqual(report["model_flops.mfu"]["value"], mfu)
        self.assertAlmostEqual(report["model_flops.hfu"]["value"], 1.5 * mfu)

    def test_a_forward_pass_inside_the_optimizers_closure(self):
        trace = Trace()
        with trace.range("Optimizer.step#Adam.step"):
            trace.run("aten::mul", SQUARE, 2, sequence=1)
            with trace.node("MulBackward0", 1):
                trace.run("aten::mul", SQUARE, 2)
            trace.run("aten::mul", SQUARE, 2)
        phases = self.rows(trace, "SELECT phase FROM dispatches")
        self.assertEqual(phases, [("forward",), ("backward",), ("optimizer",)])

    def test_a_gradient_gives_the_size_of_a_result_where_no_stride_was_recorded(self):
        trace = Trace()
        images, filters, gradient = fp32(2, 4, 8, 8), fp32(6, 4, 3, 3), fp32(2, 6, 4, 4)
        for number in 1, 2:
            trace.run(
                "aten::cudnn_convolution",
                images,
                filters,
                [],
                [],
                sequence=number,
                has_values=False,
            )
        with (
            trace.node("CudnnConvolutionBackward", 1, gradient),
            trace.operator("aten::cudnn_convolution_backward", images, gradient, filters),
        ):
            trace.run("aten::cudnn_convolution_backward_weight", [], gradient, images)
        self.assertEqual(
            self.rows(trace, "SELECT flops FROM operators"), [(13824,), (None,), (13824,)]
        )

    def test_operators_as_nvtx_ranges(self):
        trace = Trace()
        with trace.range(
            "aten::mm, seq = 3, op_id = 1, sizes = [[4, 8], [8, 6]], input_op_ids = [(0,0)]"
        ):
            trace.launch("ampere_bf16_s16816gemm")
        with trace.range("MmBackward0, seq = 3, op_id = 2"), trace.range("aten::mm, op_id = 3"):
            trace.launch("ampere_bf16_s16816gemm")
        self.assertEqual(
            self.rows(trace, "SELECT name, phase, precision, flops, bytes FROM operators"),
            [
                ("aten::mm", "forward", "bf16", 384, 208),
                ("aten::mm", "backward", "bf16", None, None),
            ],
        )

    def test_a_product_counts_once_where_two_nested_operators_launch(self):
        trace = Trace()
        with trace.operator("aten::linear", SQUARE, SQUARE):
            trace.launch()
            trace.run("aten::mm", SQUARE, SQUARE)
        self.assertEqual(
            self.rows(trace, "SELECT count(*), sum(flops) FROM operators"), [(2, SQUARE_FLOPS)]
        )


class Steps(TraceCase):
    def steps(self, trace, *args):
        report = self.analyze(self.save(trace), *args)
        return report.column("step_times", "step"), report.column("steps", "marked_by")

    def layers(self, trace):
        for _ in range(5):
            for kernel in "norm", "gemm":
                trace.launch(kernel)

    def test_the_optimizer_ends_steps_and_two_in_a_row_end_one(self):
        trace = Trace()
        with trace.range("ProfilerStep#0"):
            for number in range(3):
                train(trace, number)
                with trace.range("Optimizer.step#EMA.step"):
                    trace.launch()
        numbers, note = self.steps(trace)
        self.assertEqual(numbers, [1, 2, 3])
        self.assertIn("Optimizer.step#EMA.step", note)

    def test_a_users_range_comes_before_a_repeating_layer(self):
        trace = Trace()
        for number in range(2):
            with trace.range("load batch"):
                pass
            with trace.range(f"trainStep {number}"), trace.range("epoch"):
                self.layers(trace)
        self.assertEqual(self.steps(trace)[0], [1, 2])
        self.assertIn("trainStep 0", self.steps(trace)[1])
        self.assertIn("epoch", self.steps(trace, "--steps", "^epoch")[1])
        self.refuse(
            1, ["analyze", self.save(trace), "--steps", "absent"], "no range matches --steps"
        )

    def test_one_call_of_a_model_is_one_step(self):
        trace = Trace()
        with trace.module("Net_0"):
            self.layers(trace)
        report = self.analyze(self.save(trace))
        self.assertEqual(report.column("steps", "steps"), ["hot"])
        self.assertEqual(report["steps.hot"]["kernels"], 10)

    def test_layers_in_one_graph_are_no_steps(self):
        trace = Trace()
        trace.call("cudaGraphLaunch")
        for kernel in ["norm", "gemm"] * 5:
            trace.kernel(kernel, 10)
        self.assertEqual(self.steps(trace)[0], [])

    def test_work_left_from_before_the_recording_is_in_no_step(self):
        trace = Trace()
        trace.kernel("earlier", 5000)
        with trace.range("ProfilerStep#3"):
            trace.launch("own", 100)
        self.assertEqual(self.analyze(self.save(trace))["steps.hot"]["median"], 100_000)
        self.assertEqual(self.rows(trace, "SELECT step FROM dispatches"), [(None,), (3,)])


class KernelNames(TraceCase):
    def test_category_and_precision(self):
        kernels = {
            "ampere_sgemm_128x64_nn": ("gemm", "fp32"),
            "void cutlass::Kernel2<cutlass_80_tensorop_s1688gemm_64x64_nt_align4>(P)": (
                "gemm",
                "tf32",
            ),
            "ampere_fp16_s1688gemm_fp16_128x128_ldg8_f2f_nn": ("gemm", "fp16"),
            "nvjet_tst_128x64_64x8_2x1_v_bz_TNT": ("gemm", "bf16"),
            "Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV_MT256x192x64": ("gemm", "bf16"),
            "Cijk_Ailk_Bljk_HHS_BH_MT64x64x32": ("gemm", "fp16"),
            "sm90_xmma_gemm_e4m3bf16_e4m3f32_f32_tn_n": ("gemm", "fp8"),
            "sm80_xmma_fprop_implicit_gemm_tf32f32_tf32f32_f32": ("convolution", "tf32"),
            "void flash_fwd_kernel<Traits<64, cutlass::half_t>>(Params)": ("attention", "fp16"),
            "void cudnn::bn_fw_tr_1C11_kernel_NCHW<float>(float*)": ("normalisation", "fp32"),
            "void softmax_warp_forward<double>(double*)": ("softmax", "fp64"),
            "void elementwise_kernel<128, normal_kernel<float>>(int)": ("elementwise", "fp32"),
            "triton_poi_fused_addmm_all_reduce_3": ("elementwise", None),
            "triton_red_fused_add_mean_rsqrt_0": ("normalisation", None),
            "void at::native::reduce_kernel<512, ReduceOp<float>>(R)": ("reduction", "fp32"),
            "void fbgemm_gpu::_offsets_range_cuda_kernel<long>(long)": ("embedding", "int"),
            "void multi_tensor_apply_kernel<Meta<4>, AdamFunctor<float>>()": ("optimizer", "fp32"),
            "ncclDevKernel_AllReduce_Sum_bf16_RING_LL": ("communication", "bf16"),
            "__amd_rocclr_copyBuffer": ("copy", None),
            "solve": ("other", None),
        }
        trace = Trace()
        for name in kernels:
            trace.launch(name)
        rows = self.rows(trace, "SELECT kernel, category, precision FROM dispatches")
        self.assertEqual({name: tuple(kind) for name, *kind in rows}, kernels)


class Roofline(TraceCase):
    def shapes(self, *args, device=H100):
        trace = Trace(device)
        trace.run("aten::mm", SQUARE, SQUARE, duration=400)
        trace.run("aten::mul", SQUARE, 2, duration=100)
        report = self.analyze(self.save(trace), *args)
        return *report.tables["operator_shapes"]["rows"], report.tables["peaks"]["rows"][0]

    def test_each_shape_against_what_binds_it(self):
        product, scaling, peaks = self.shapes()
        self.assertEqual(
            (peaks["model"], product["bound"], scaling["bound"]), ("H100 SXM", "compute", "memory")
        )
        self.assertAlmostEqual(product["tflops"], SQUARE_FLOPS / 400e6)
        self.assertAlmostEqual(product["peak_pct"], 100 * SQUARE_FLOPS / 400e6 / 989.4)
        self.assertAlmostEqual(product["realistic"], SQUARE_FLOPS / (0.7 * 989.4e3))
        self.assertAlmostEqual(scaling["excess"], 100e3 - 4 * 4096**2 / (0.8 * 3350))

    def test_fp32_on_matrix_cores_has_their_peak(self):
        trace = Trace()
        for kernel in "sm90_xmma_gemm_f32f32_tf32f32_f32", "sm80_xmma_gemm_f32f32_f32f32_f32":
            trace.run("aten::mm", fp32(4096, 4096), fp32(4096, 4096), kernel=kernel)
        rows = self.rows(trace, "SELECT precision, round(flops / peak_ns / 1e3, 1) FROM operators")
        self.assertEqual(rows, [("tf32", 494.7), ("fp32", 66.9)])

    def test_measured_peaks_and_flags_override_the_sheet(self):
        measured = self.folder / "roofline.csv"
        measured.write_text("device,HBMBw,MFMABF16Flops\n0,2000,500000\n")
        for args, rates in [
            (["--ceilings", measured], (500, 2)),
            (["--ceilings", measured, "--peak", "bf16=600"], (600, 2)),
            (["--peak", "gpu=mi300x,memory=4"], (1307.4, 4)),
        ]:
            peaks = self.shapes(*args)[2]
            self.assertEqual((peaks["bf16"], peaks["memory"]), rates)
        for value, cause in ("bf17=1", "none of these"), ("bf16=0", "none of"), ("gpu=x", "MI300X"):
            self.refuse(2, ["analyze", self.folder / "trace.json", "--peak", value], cause)

    def test_a_gpu_is_known_by_its_name_or_its_chip(self):
        ampere = {"computeMajor": 8, "computeMinor": 0, "numSms": 108}
        for device, model in [
            ({"name": "NVIDIA GeForce RTX 3060 Ti"}, "RTX 3060 Ti"),
            ({"name": "NVIDIA L40S"}, "L40S"),
            ({"name": "NVIDIA GeForce RTX 3060 Laptop GPU"}, None),
            ({"name": "PG509", **ampere, "totalGlobalMem": 79 << 30}, "A100 80GB"),
            ({"name": "PG509", **ampere, "totalGlobalMem": 39 << 30}, "A100 40GB"),
        ]:
            product, _, peaks = self.shapes(device=device)
            self.assertEqual((peaks["model"], product["peak_pct"] is None), (model, not model))
        partition = self.shapes(device={"name": "AMD Instinct MI300X", "numSms": 38})[2]
        self.assertAlmostEqual(partition["bf16"], 1307.4 / 8)


class GraphCapture(TraceCase):
    def capture(self, *sizes, is_named=False, extra=0):
        trace = Trace()
        for size in sizes:
            trace.call("cudaStreamBeginCapture")
            for name, kernel in [("aten::mm", "gemm"), *[("aten::relu", "relu")] * (1 + extra)]:
                with trace.module("Net_0"), trace.operator(name, bf16(size, 8), bf16(8, 6)):
                    trace.call("cudaLaunchKernel", **({"kernel": kernel} if is_named else {}))
            trace.call("cudaStreamEndCapture")
        return "--graph-capture", self.save(trace, "capture.json")

    def replay(self, *kernels):
        trace = Trace()
        for number in range(2):
            with trace.range(f"step {number}"):
                trace.call("cudaGraphLaunch")
                for kernel in kernels:
                    trace.kernel(kernel, 10)
        return trace

    SQL = (
        "SELECT o.step, o.module, flops FROM dispatches JOIN operators o ON o.id = operator_id "
        "WHERE kernel = 'gemm' AND name = 'aten::mm'"
    )
    WANTED = ((1, "Net_0", 384), (2, "Net_0", 384))

    def test_each_replay_gets_the_captured_operators(self):
        self.assertCountEqual(
            self.rows(self.replay("gemm", "relu"), self.SQL, *self.capture(4)), self.WANTED
        )

    def test_only_the_drivers_kernels_stand_for_copies(self):
        for kernels in ["gemm", "memset_rows"], ["gemm", "memcpy32_post", "relu"]:
            rows = self.rows(self.replay(*kernels), self.SQL, *self.capture(4))
            self.assertCountEqual(rows, self.WANTED)

    def test_names_pair_kernels_that_ran_in_another_order(self):
        rows = self.rows(self.replay("relu", "gemm"), self.SQL, *self.capture(4, is_named=True))
        self.assertCountEqual(rows, self.WANTED)

    def test_a_replay_may_have_lost_a_kernel(self):
        capture = self.capture(4, is_named=True, extra=60)
        self.assertCountEqual(
            self.rows(self.replay("gemm", *["relu"] * 60), self.SQL, *capture), self.WANTED
        )

    def test_a_capture_that_does_not_fit_is_refused(self):
        for kernels, sizes, cause in [
            (["gemm"], [4], "none of its 1 graph"),
            (["relu", "gemm"], [4], "none of its 1 graph"),
            (["gemm", "relu"], [4, 8], "shapes differ"),
        ]:
            path = self.save(self.replay(*kernels))
            self.refuse(1, ["analyze", path, *self.capture(*sizes)], "capture.json", cause)
        report = self.analyze(self.save(self.replay()), *self.capture(4))
        self.assertIn("replays no graph", report.warnings["no_effect"])
