"""Labels for the kernels of libraries. The names are shortened from real traces."""

from support import SHARED, Case, Report, needs_shared, run
from torch_traces import Trace
from workloads import launch, write_workload

ATEN = "void at::native::"
BF16 = "c10::BFloat16"
MUL = f"at::native::BinaryFunctor<{BF16}, {BF16}, {BF16}, at::native::binary_internal::MulFunctor<float> >"
LAMBDA = "(at::TensorIteratorBase&)::{lambda()#1}::operator()() const::{lambda(float)#1}"
LABELS = {
    f"{ATEN}vectorized_elementwise_kernel<4, {MUL}, std::array<char*, 3ul> >(int)": "mul (bf16)",
    f"{ATEN}elementwise_kernel<128, 4, at::native::gpu_kernel_impl_nocast<{MUL} >(at::TensorIteratorBase&)::{{lambda(int)#1}}>(int)": "mul (bf16, strided)",
    f"{ATEN}vectorized_elementwise_kernel<4, at::native::CUDAFunctorOnSelf_add<long>, std::array<char*, 2ul> >(int)": "add (int, scalar)",
    f"{ATEN}vectorized_elementwise_kernel<4, at::native::GeluBackwardCUDAKernelImpl{LAMBDA}>(int)": "gelu_backward (fp32)",
    f"{ATEN}vectorized_elementwise_kernel<4, at::native::compare_scalar_kernel<float>{LAMBDA}>(int)": "compare (fp32)",
    f"{ATEN}reduce_kernel<512, 1, at::native::ReduceOp<float, at::native::MeanOps<float, float>, float, 4> >(int)": "reduce mean (fp32)",
    f"{ATEN}(anonymous namespace)::vectorized_layer_norm_kernel<c10::Half, float>(int)": "vectorized_layer_norm (fp16)",
    # Nsight Systems and Nsight Compute spell names in their own way.
    f"{ATEN}vectorized_elementwise_kernel<(int)4, at::native::BUnaryFunctor<float, float, float, at::native::MulFunctor<float>>, at::detail::Array<char *, (int)2>>(int, T2, T3)": "mul (fp32, scalar)",
    f"{ATEN}vectorized_elementwise_kernel<(int)4, at::native::<unnamed>::sqrt_kernel_cuda(at::TensorIteratorBase &)::[lambda() (instance 1)]::operator ()() const::[lambda(float) (instance 1)]>(int, T2)": "sqrt (fp32)",
    f"{ATEN}<unnamed>::GammaBetaBackwardCUDAKernel<float, float>(long, long)": "gamma_beta_backward (fp32)",
    "void pytorch_flash::flash_fwd_kernel<Flash_fwd_kernel_traits<(int)64, (int)128, (bool)0, cutlass::half_t>>(Params)": "flash_fwd (fp16, head 64)",
    "Cijk_Ailk_Bjlk_BBS_BH_Bias_HAS_SAV_UserArgs_MT128x64x32_MI32x32x1_SN_LDSB0": "Tensile gemm 128x64x32 (bf16, NT)",
    "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize128x128x64_warpgroupsize1x1x1_execute_kernel__5x_cublas": "cuBLAS gemm 128x128x64 (bf16, TN)",
    "ampere_sgemm_128x32_nn": "cuBLAS gemm 128x32 (fp32, NN)",
    "void cutlass::Kernel2<cutlass_80_tensorop_s1688gemm_128x128_16x5_nt_align4>(Params)": "CUTLASS gemm 128x128x16 (tf32, NT)",
    "nvjet_tst_144x128_64x6_2x1_v_bz_bias_TNN": "nvjet gemm 144x128x64 (bf16, TN, bias)",
    "igemm_fwd_gtcx3_nhwc_bf16_bx0_ex1_bt128x128x32_wt32x32x8_ws1x1": "MIOpen convolution fwd 128x128x32 (bf16)",
    "sm80_xmma_fprop_implicit_gemm_tf32f32_tf32f32_f32_nhwckrsc_tilesize128x128x16_stage4_cudnn": "cuDNN fprop 128x128x16 (tf32)",
    "triton_poi_fused_gelu_view_9": "triton gelu_view (pointwise, 9)",
    "void mine::stencil<float, 3>(float*)": "mine::stencil<float, 3>",
}


class Labels(Case):
    def trace(self, *names):
        trace = Trace()
        for name in names:
            trace.launch(name)
        return trace.write(self.folder / "t.json")

    def labels(self, path, *args):
        rows = self.analyze(path, "-b", "top_kernels", *args).tables["top_kernels"]["rows"]
        return {row["kernel"]: row["label"] for row in rows}

    def test_each_library(self):
        self.assertEqual(self.labels(self.trace(*LABELS)), LABELS)

    def test_recorded_names_still_select_and_flags_come_first(self):
        path, name = self.trace(*LABELS), "ampere_sgemm_128x32_nn"
        self.assertEqual(self.labels(path, "-k", "ampere_sgemm"), {name: LABELS[name]})
        self.assertEqual(self.labels(path, "--rename", "ampere=mine")[name], "mine")
        self.assertEqual(self.labels(path, "--kernel-verbose", 2)[name], name)

    def test_a_label_chooses_its_kernel(self):
        twins = "ampere_sgemm_32x32_tn", "ampere_sgemm_32x32_sliced1x4_tn"
        path = self.trace(*LABELS, *twins)
        for name, label in self.labels(path).items():
            self.assertEqual(self.labels(path, "-k", label), {name: label})
        self.assertEqual(
            list(self.labels(path, "--rename", "nvjet=x y", "-k", "x y").values()), ["x y"]
        )
        self.refuse(1, ["analyze", path, "-k", "mul (fp32)"], "matches no kernel")

    def test_a_label_takes_nothing_from_a_pattern(self):
        path = self.trace("void scan(int)", "void scan(float)", "void scan_all(int)", "other")
        self.assertEqual(len(self.labels(path, "-k", "scan")), 3)
        self.assertEqual(list(self.labels(path, "-k", "scan #2")), ["void scan(float)"])

    def test_a_label_chooses_in_a_workload_and_in_a_comparison(self):
        name = next(name for name in LABELS if name.startswith("Cijk"))
        launches = [launch(0, "other", SQ_WAVES=1), launch(1, name, SQ_WAVES=8)]
        workload = write_workload(self.folder / "w", pmc_perf=launches)
        by_name = self.analyze(workload, "-k", name).tables
        self.assertEqual(self.analyze(workload, "-k", LABELS[name]).tables, by_name)
        self.assertNotEqual(self.analyze(workload).tables, by_name)
        path = self.trace(*LABELS)
        verdicts = [
            run("compare", path, path, "-k", k, "--output-format", "json")
            for k in (name, LABELS[name])
        ]
        by_name, by_label = (Report(verdict.stdout).tables["verdicts"] for verdict in verdicts)
        self.assertEqual(by_label["rows"], by_name["rows"])

    def test_like_kernels_stay_apart(self):
        labels = self.labels(self.trace("ampere_sgemm_32x32_tn", "ampere_sgemm_32x32_sliced1x4_tn"))
        label = "cuBLAS gemm 32x32 (fp32, TN)"
        self.assertEqual(list(labels.values()), [label, label + " #2"])

    def test_a_users_rule_and_its_faults(self):
        file = self.folder / "mine/operators/my_labels.yaml"
        file.parent.mkdir(parents=True)
        path, flags = (
            self.trace("void mine::stencil<float, 3>()"),
            ["--config-dir", file.parents[1]],
        )
        rule = "labels: [{words: [stencil], match: '%s', label: radius $1$7, details: [precision]}]"
        file.write_text(rule % ", ([0-9])+?>")
        self.assertEqual(list(self.labels(path, *flags).values()), ["radius 3 (fp32)"])
        file.write_text(rule % "([0-9]")
        result = run("analyze", path, *flags)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("my_labels.yaml:1:", result.stderr)

    def test_a_page_names_the_row_with_no_operator(self):
        trace = Trace()
        trace.run("aten::mm")
        trace.launch()
        trace.run("aten::mm")
        page = self.succeed("analyze", trace.write(self.folder / "t.json"), "-b", "attribution")
        self.assertRegex(page.stdout, r"\nno operator +1 ")

    @needs_shared
    def test_no_generic_kernel_of_aten_is_left_in_real_traces(self):
        for name in "h100-qwen", "mi300x-qwen", "mi300x-resnet-ddp", "recommender-test":
            for label in self.labels(SHARED / f"corpus/operators/{name}.json.gz").values():
                self.assertNotRegex(label, "elementwise|Cijk_|xmma|at::native")
